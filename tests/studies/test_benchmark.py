import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy.stats import friedmanchisquare, ttest_1samp
from sktime.benchmarking.analysis import CriticalDifferenceDiagram, FriedmanTest
from sktime.performance_metrics.detection import MeanDetectionOffset
from sktime.split import SlidingWindowSplitter

from sktime_segmetrics import (
    BIC,
    Accuracy,
    AdjustedRandIndex,
    BoundaryF1,
    Covering,
    HausdorffDistance,
    LabelledSeries,
    Pk,
    as_events,
    benchmark,
)
from tests import reference
from tests.detectors import Fixed, runs, spy

CUTS = range(40, 48)
SERIES = [
    LabelledSeries(
        f"s{cut}",
        pd.Series(np.repeat([0.0, 9], [cut, 100 - cut]) + np.sin(range(100))),
        [cut],
    )
    for cut in CUTS
]
TIMES = ["fit_time", "pred_time"]


def coverings(point):
    def labels(cut):
        return [0] * cut + [1] * (100 - cut)

    return [
        float(reference.covering(labels(cut), labels(point), [1] * 100)) for cut in CUTS
    ]


def test_scores_and_leaderboard():
    result = benchmark(
        {"far": Fixed([15]), "near": lambda X: [44]},
        iter(SERIES),
        [Covering(), HausdorffDistance()],
    )
    assert list(result.scores) == [
        "detector",
        "series",
        "Covering",
        "HausdorffDistance",
        *TIMES,
        "error",
    ]
    assert result.scores["Covering"].tolist() == pytest.approx(
        coverings(15) + coverings(44) + coverings(0)
    )
    board = result.leaderboard()
    assert board.index.tolist() == ["near", "far", "no change"]
    assert board["HausdorffDistance"].tolist() == [2, 28.5, 100]
    assert board["HausdorffDistance_rank"].tolist() == [1, 2, 3]
    assert board["failures"].tolist() == [0, 0, 0]
    expected = ttest_1samp(coverings(44), 0).confidence_interval()
    assert board.loc[
        "near", ["Covering_low", "Covering_high"]
    ].tolist() == pytest.approx(list(expected))
    assert board.equals(result.leaderboard())
    assert result.predictions["near", "s40"].change_points.tolist() == [44]


def test_the_first_metric_orders_in_its_own_direction():
    detectors = {"far": Fixed([15]), "near": Fixed([44])}
    result = benchmark(detectors, SERIES, HausdorffDistance(), baseline=False)
    assert result.leaderboard().index.tolist() == ["near", "far"]


@pytest.mark.parametrize(
    "metric", [Covering(), AdjustedRandIndex(), HausdorffDistance(), BIC()]
)
def test_failing_costs_one_row_and_never_helps(metric):
    def hard_series_fail(X):
        if X[44] < 5:
            raise RuntimeError("too hard")
        return [2]

    detectors = {
        "quits": hard_series_fail,
        "tries": Fixed([2]),
        "invalid": Fixed([500]),
    }
    result = benchmark(detectors, SERIES, metric)
    errors = result.scores.groupby("detector")["error"].first()
    assert errors["quits"] == "RuntimeError: too hard"
    assert "beyond" in errors["invalid"]
    board = result.leaderboard()
    assert board["failures"].to_dict() == {
        "quits": 3,
        "tries": 0,
        "invalid": 8,
        "no change": 0,
    }
    assert [name for name in board.index if name != "no change"] == [
        "tries",
        "quits",
        "invalid",
    ]
    assert (
        board.loc["quits", f"{metric.name}_rank"]
        > board.loc["tries", f"{metric.name}_rank"]
    )
    assert board[[metric.name, f"{metric.name}_rank"]].notna().all(axis=None)
    assert result.to_analysis().notna().all(axis=None)


def test_a_metric_that_raises_costs_only_its_own_score():
    def broken(y_true, y_pred, X):
        raise RuntimeError("no luck")

    row = benchmark({"d": Fixed()}, SERIES[:1], [broken, Covering()]).scores.iloc[0]
    assert np.isnan(row["broken"])
    assert row["Covering"] == pytest.approx(coverings(0)[0])
    assert row["error"] == "broken: no luck"


def test_a_named_metric_that_a_series_refuses_stops_all_runs(tmp_path):
    for metric in (
        BoundaryF1("5min"),
        Pk(100),
        Accuracy(),
        MeanDetectionOffset(max_offset="1h"),
    ):
        with pytest.raises(ValueError, match=r"series 's40'.*does not apply"):
            benchmark({"d": Fixed(log=tmp_path / "log")}, SERIES, metric)
    assert runs(tmp_path / "log") == 0


AUTUMN = pd.date_range("2024-10-27", periods=20, freq="15min", tz="CET")


@pytest.mark.parametrize(
    ("X", "left_out"),
    [
        (pd.Series(list("ab" * 10)), "RSquaredIndex"),
        (pd.Series(np.arange(20.0), AUTUMN.tz_localize(None)), "RandIndex"),
    ],
)
def test_a_default_metric_that_a_series_refuses_is_left_out(X, left_out):
    series = [
        LabelledSeries("odd", X, [5]),
        LabelledSeries("plain", np.arange(20), [5]),
    ]
    result = benchmark({"perfect": lambda X: [5]}, series)
    assert left_out not in result.metrics
    assert len(result.metrics) == 4
    assert result.leaderboard().loc["perfect", ["Covering", "failures"]].tolist() == [
        1,
        0,
    ]


def test_one_series_without_a_truth():
    with pytest.raises(TypeError, match="'bare'"):
        benchmark({}, [*SERIES, LabelledSeries("bare", SERIES[0].X)])


def test_a_result_shows_its_means():
    result = benchmark({"near": Fixed([44])}, SERIES, Covering())
    assert f"{np.mean(coverings(44)):.3f}" in repr(result)


def test_folds_and_the_hidden_truth():
    seen = []
    detectors = {"learner": spy(seen, learning_type="supervised")}
    assert "cv" in benchmark(detectors, SERIES[:1]).scores["error"][0]
    assert not seen
    cv = SlidingWindowSplitter(fh=range(1, 31), window_length=30, step_length=30)
    result = benchmark(detectors, SERIES[:1], Covering(), cv)
    assert [y["ilocs"].tolist() for _, y in seen] == [[], [10]]
    assert result.scores["fold"].tolist() == [0, 1, 0, 1]
    assert result.leaderboard()["Covering"].tolist() == pytest.approx(
        [(5 / 9 + 1) / 2] * 2
    )


@pytest.mark.parametrize("metric", ["Covering", "HausdorffDistance"])
def test_sktime_analysis_ranks_in_the_right_direction(metric):
    result = benchmark(
        {"far": Fixed([15]), "near": Fixed([44])},
        SERIES,
        [Covering(), HausdorffDistance()],
    )
    frame = result.to_analysis(metric)
    expected = friedmanchisquare(
        *{
            "Covering": map(coverings, (15, 44, 0)),
            "HausdorffDistance": [
                np.abs(np.array(CUTS) - 15),
                np.abs(np.array(CUTS) - 44),
                [100] * 8,
            ],
        }[metric]
    )
    assert FriedmanTest().evaluate(frame)["p_value"][0] == pytest.approx(
        expected.pvalue
    )
    assert CriticalDifferenceDiagram().evaluate(frame)["model_id"].tolist() == [
        "near",
        "far",
        "no change",
    ]
    CriticalDifferenceDiagram().plot(frame)
    assert "near" in {text.get_text() for text in plt.gca().texts}
    plt.close("all")


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"detectors": [Fixed()]}, TypeError, "names"),
        ({"detectors": {"odd": 5}}, TypeError, "odd"),
        ({"series": []}, ValueError, "empty"),
        ({"series": [SERIES[0].X]}, TypeError, "from_panel"),
        ({"series": SERIES[:1] * 2}, ValueError, "s40"),
        ({"series": [LabelledSeries("bad", [1, 2], [9])]}, ValueError, "'bad'.*beyond"),
        (
            {"series": [LabelledSeries("bare", [1, 2])], "scoring": Covering()},
            TypeError,
            "'bare'",
        ),
        ({"scoring": {"error": Covering()}}, ValueError, "'error'"),
        ({"scoring": BoundaryF1(-1)}, ValueError, "margin"),
        ({"backend": "spark"}, ValueError, "backend"),
        ({"backend": "threading", "timeout": 5}, ValueError, "cannot be stopped"),
        ({"backend_params": {"n_jobs": 2}}, ValueError, "'n_jobs'.*no effect"),
        ({"backend": "loky", "backend_params": {"n_job": 2}}, ValueError, "'n_job'"),
        (
            {"backend": "dask", "backend_params": {"scheduler": "threads"}},
            ValueError,
            "Client",
        ),
        ({"timeout": 0}, ValueError, "timeout"),
        ({"baseline": ["none"]}, ValueError, "no change"),
        (
            {"detectors": {"d": Fixed()}, "series": [LabelledSeries("n", 9, [5])]},
            TypeError,
            "'n'.*values",
        ),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        benchmark(**{"detectors": {}, "series": SERIES} | arguments)


def test_series_may_be_a_mapping_of_pairs():
    series = {"a": (np.zeros(10), [4]), "b": (np.zeros(20), [5])}
    result = benchmark({"at 5": lambda X: [5]}, series, Covering(), baseline=False)
    expected = {"a": (4 * 4 / 5 + 5) / 10, "b": 1}
    assert result.per_series()["at 5"].to_dict() == pytest.approx(expected)


@pytest.mark.parametrize("series", [{"a": np.zeros(10)}, {"a": [1, 2]}, [(10, [4])]])
def test_other_series_are_shown_the_two_forms(series):
    with pytest.raises(TypeError, match=r"\(X, y\).*LabelledSeries"):
        benchmark({"at 5": lambda X: [5]}, series)


def test_the_event_report_names_the_fold_of_each_event():
    cv = SlidingWindowSplitter(fh=range(1, 11), window_length=10, step_length=10)
    series = {"a": (np.zeros(40), as_events([13, 32, 35], 40))}
    report = benchmark({"none": lambda X: []}, series, cv=cv).event_report("none")
    assert report[["fold", "start"]].to_numpy().tolist() == [[0, 3], [2, 2], [2, 5]]
