"""Defaults that keep a silent detector, or luck, from winning."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sktime.detection.adapters import PyODDetector
from sktime.split import SlidingWindowSplitter

from sktime_segmetrics import (
    BoundaryF1,
    Covering,
    DetectorGridSearch,
    EventF1,
    HausdorffDistance,
    LabelledSeries,
    as_events,
    benchmark,
    evaluate,
)
from tests.detectors import Fixed

# Two series have an event. The others are quiet, and four of those raise an alarm.
SENSORS = [
    LabelledSeries(i, np.full(100, i), as_events([(10, 20)] if i < 2 else [], 100))
    for i in range(10)
]


def alarms(X, on=True):
    return [12] if on and X[0] < 6 else []


def test_all_series_count_if_none_has_an_event():
    result = benchmark({"d": alarms}, SENSORS[2:], EventF1(), baseline=False)
    assert result.per_series()["d"].tolist() == [0] * 4 + [1] * 4


def test_a_search_pools_its_folds_if_one_has_no_event():
    cv = SlidingWindowSplitter(fh=range(1, 11), window_length=10, step_length=10)
    search = DetectorGridSearch(Fixed(), {"points": [[], [2]]}, EventF1(), cv=cv)
    search.fit(pd.Series(np.zeros(60)), as_events([(11, 14)], 60))
    precision = 1 / 5 * (1 - 4 / 47)
    assert search.best_params_ == {"points": [2]}
    assert search.best_score_ == pytest.approx(2 * precision / (precision + 1))


def test_a_random_baseline_is_ranked_by_one_draw():
    series = [LabelledSeries(i, 1000, [500]) for i in range(20)]
    stored = {"d": {i: [500] if i < 8 else [100] for i in range(20)}}
    result = benchmark(
        stored, series, [BoundaryF1(), Covering()], baseline="random cuts"
    )
    board = result.leaderboard()
    assert 0 < board.loc["random cuts", "BoundaryF1"] < 0.06  # 21 of 999 cuts hit
    assert board["BoundaryF1_rank"].idxmin() == result.compare()["first"][0] == "d"
    # The mean is the same on each of these series, and the draw is not.
    assert result.per_series("Covering")["random cuts"].nunique() == 1
    draws = result.to_analysis("Covering").query("model_id == 'random cuts'")
    assert draws["neg_Covering_mean"].nunique() > 10


def test_the_table_marks_who_saw_the_truth_and_keeps_names():
    series = [LabelledSeries(n, n, [n // 2]) for n in (10, 20)]
    stored = {"a --b": {10: [4], 20: [9]}, "failed": {10: [4]}}
    result = benchmark(stored, series, HausdorffDistance(), baseline="even cuts")
    lines = result.to_latex(digits=1).splitlines()
    assert r"a -{}-b & \textbf{1.0} \\" in lines
    assert r"failed & $\infty$ \\" in lines
    assert r"even cuts$^*$ & 0.0 \\" in lines


def test_pyod_costs_only_its_own_rows():
    class Adapter(PyODDetector):  # the real one would need PyOD installed
        _tags = {"python_dependencies": None}

    detectors = {"pyod": Adapter(None), "other": Fixed([10])}
    errors = benchmark(detectors, SENSORS[:1], baseline=False).scores["error"]
    assert "PyOD model in a function" in errors[0]
    assert pd.isna(errors[1])


def test_integers_with_a_null_reach_a_detector_as_floats():
    def detect(X):
        assert X.dtypes.tolist() == [np.float64]
        return [2]

    X = pl.DataFrame({"x": [1, None, 7, 9]})
    assert evaluate(detect, X, [2], Covering())["test_Covering"].item() == 1
