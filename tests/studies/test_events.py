from collections import Counter
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from sktime.detection.adapters import PyODDetector
from sktime.detection.hampel import HampelDetector
from sktime.detection.hmm import HMM
from sktime.performance_metrics import detection
from sktime.split import SingleWindowSplitter

from sktime_segmetrics import (
    BoundaryF1,
    Covering,
    DetectionDelay,
    DetectorGridSearch,
    EventF1,
    EventRecall,
    FalseAlarms,
    LabelledSeries,
    RandIndex,
    SegmentalF1,
    as_events,
    as_scorer,
    benchmark,
    chance,
    evaluate,
    load_predictions,
    score_all,
)
from sktime_segmetrics.explaining.chance import random_alarms
from sktime_segmetrics.inputs.parsing.series import axis_of
from tests import reference_events as reference
from tests.detectors import Fixed, runs, spy
from tests.forms import ilocs, start_end

SPIKES = pd.Series(np.sin(np.arange(100) / 5) + 20 * np.isin(np.arange(100), [30, 70]))
TRUE = [(10, 20), (50, 60)]


def test_an_anomaly_detector_raises_alarms():
    truth, scoring = [(30, 31), (70, 71)], [RandIndex(), SegmentalF1(), EventF1()]
    assert (
        evaluate(HampelDetector(), SPIKES, truth, scoring).iloc[0, :3].tolist()
        == [1] * 3
    )
    assert as_scorer(RandIndex())(HampelDetector().fit(SPIKES), SPIKES, truth) == 1
    search = DetectorGridSearch(HampelDetector(), {"n_sigma": [10**6, 3]})
    assert search.fit(SPIKES, as_events(truth, 100)).best_params_ == {"n_sigma": 3}
    assert "mean_test_EventF1" in search.cv_results_


def test_pyod_is_refused_with_a_way_out():
    detector = object.__new__(PyODDetector)  # making one would need PyOD installed
    vars(detector).update(estimator=None, labels="indicator")
    with pytest.raises(ValueError, match="PyOD model in a function"):
        evaluate(detector, SPIKES, [30])


def test_an_hmm_gives_an_event_per_run():
    from scipy.stats import norm

    X = pd.Series(np.repeat([0.0, 9, 0, 9], 10))
    emissions = [(norm.pdf, {"loc": mean}) for mean in (0, 9)]
    y_pred = HMM(emissions, np.full((2, 2), 0.5)).fit_predict(X)
    assert as_events(y_pred, X) == as_events([(10, 20), (30, 40)], X)


@pytest.mark.parametrize("cls", [detection.EventTPR, detection.FalseAlarmRate])
def test_sktime_metrics_give_what_they_give_alone(cls):
    X = SPIKES.set_axis(pd.date_range("2024", periods=100, freq="h")).to_frame()
    true, pred = ilocs([0, 40]), ilocs([7, 8, 41])
    for y_pred in pred, ilocs([40]), ilocs([0, 1]):
        expected = cls()(true, y_pred, X)
        assert score_all(true, y_pred, X, cls()).item() == expected
        assert (
            score_all(as_events(true, X), as_events(y_pred, X), X, cls()).item()
            == expected
        )
        assert (
            evaluate(Fixed(y_pred["ilocs"].tolist()), X, true, cls()).iloc[0, 0]
            == expected
        )


def test_the_defaults_for_events():
    series = [LabelledSeries("s", 100, as_events(TRUE, 100))]
    board = benchmark({}, series).leaderboard().iloc[:, :4]
    assert [*board] == ["EventF1", "EventRecall", "FalseAlarms", "AffiliationF1"]
    assert board.loc["no change"].tolist() == [0, 0, 0, 0]
    always = reference.affiliation(TRUE, [(0, 100)], 100)["AffiliationF1"]
    assert board.loc["always on"].tolist() == pytest.approx([0, 1, 0, always])
    undeclared = benchmark({}, [*series, LabelledSeries("t", 100, TRUE)])
    assert (next(iter(undeclared.metrics)), undeclared.baselines) == (
        "Covering",
        ["no change"],
    )


def test_no_change_is_no_long_alarm():
    series = [LabelledSeries("s", 10, [0] + [1] * 9)]
    assert benchmark({}, series, SegmentalF1(background=0)).per_series().iloc[0, 0] == 0


def placements(lengths, n):
    """List every way for events of these lengths to lie in this order."""
    for starts in combinations(range(n), len(lengths)):
        events = [(s, s + length) for s, length in zip(starts, lengths, strict=True)]
        if all(
            a[1] <= b[0] for a, b in zip(events, [*events[1:], (n, n)], strict=True)
        ):
            yield events


def test_random_alarms_are_uniform_among_the_ways_that_fit(rng):
    events = as_events([(0, 2), (4, 7)], 8)
    counts = Counter(map(tuple, random_alarms(events, axis_of(8), 5000, rng)))
    assert counts.keys() == {tuple(np.ravel(way)) for way in placements([2, 3], 8)}
    assert max(counts.values()) < 1.25 * min(counts.values())


def test_random_alarms_and_chance():
    true, pred = [(2, 4), (10, 15)], [(3, 5)]

    def recalls(lengths):
        return [
            reference.counting(true, way, 20)["EventRecall"]
            for way in placements(lengths, 20)
        ]

    result = benchmark(
        {}, [LabelledSeries("s", 20, true)], EventRecall(), baseline=["random alarms"]
    )
    assert result.per_series().iloc[0, 0] == pytest.approx(
        np.mean(recalls([2, 5])), abs=0.08
    )
    luck = chance(EventRecall(), true, pred, 20, draws=2000)
    assert luck.expected == pytest.approx(np.mean(recalls([2])), abs=0.02)
    assert luck.p_value == pytest.approx(
        np.mean(np.array(recalls([2])) >= 0.5), abs=0.04
    )


PREDICTIONS = {
    "points": [0, 12, 13, 55],
    "ruptures": [12, 100],
    "overlapping": [(10, 30), (20, 40)],
    "whole": [(0, 100)],
    "mask": reference.mask([(12, 13), (70, 71)], 100),
    "names": ["a"] * 50 + ["b"] * 50,
    "declared": as_events([0, 12], 100),
    "none": start_end([]),
}


def test_each_score_is_that_of_the_direct_call_also_from_a_file(tmp_path):
    metrics = [
        BoundaryF1(2),
        Covering(),
        SegmentalF1(),
        EventF1(),
        DetectionDelay(after=5),
    ]
    series = [LabelledSeries("s", np.zeros(100), TRUE)]
    live = {name: lambda X, y=y: y for name, y in PREDICTIONS.items()}
    stored = {name: {"s": y} for name, y in PREDICTIONS.items()}
    benchmark(live, series, RandIndex(), baseline=False).save(tmp_path / "saved.json")
    for detectors in live, stored, load_predictions(tmp_path / "saved.json"):
        scores = benchmark(detectors, series, metrics).scores.set_index("detector")
        refusals = 0
        for metric in metrics:
            for name, y in PREDICTIONS.items():
                try:
                    assert scores.loc[name, metric.name] == metric(TRUE, y, 100)
                except ValueError:
                    assert np.isnan(scores.loc[name, metric.name])
                    refusals += 1
        assert refusals == 3 + 1 + 2  # overlapping, marks, and names


def test_a_question_about_a_stored_table_comes_before_any_run(tmp_path):
    verses = start_end([(2, 6), (6, 10)], label="a")
    detectors = {"live": Fixed(log=tmp_path / "log"), "paper": {"s": verses}}
    with pytest.raises(ValueError, match=r"series 's'.*'paper'.*join"):
        benchmark(detectors, [LabelledSeries("s", SPIKES, [5])], Covering())
    with pytest.raises(ValueError, match=r"series 's'.*y_true.*join"):
        benchmark({"live": detectors["live"]}, [LabelledSeries("s", SPIKES, verses)])
    assert runs(tmp_path / "log") == 0
    benchmark(detectors, [LabelledSeries("s", SPIKES, [5])], RandIndex()).save(
        tmp_path / "f"
    )
    again = benchmark(load_predictions(tmp_path / "f"), [LabelledSeries("s", 100, [5])])
    assert "join" in again.scores.set_index("detector").loc["paper", "error"]


@pytest.mark.parametrize(
    ("truth", "expected"),
    [
        ([0, 30, 31, 95], [0, 30, 31]),
        (reference.mask([(0, 1), (30, 31), (95, 96)], 100), [0, 30]),
        (
            as_events([(10, 20), (85, 95)], 100),
            [pd.Interval(10, 20, "left"), pd.Interval(85, 90, "left")],
        ),
    ],
)
def test_a_supervised_detector_learns_from_the_events_of_its_window(truth, expected):
    seen = []
    detector = spy(seen, task="anomaly_detection", learning_type="supervised")
    evaluate(detector, SPIKES, truth, FalseAlarms(), SingleWindowSplitter(range(1, 11)))
    assert seen[0][1]["ilocs"].tolist() == expected
