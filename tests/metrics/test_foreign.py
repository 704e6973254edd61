"""``scoring=`` with sktime's own metrics, functions, and overridden ``evaluate``."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sktime.performance_metrics import detection

from sktime_segmetrics import (
    Covering,
    LabelledSeries,
    as_events,
    as_segmentation,
    benchmark,
    evaluate,
    score_all,
)
from tests.detectors import Fixed
from tests.forms import intervals

HOURS = pd.date_range("2024", periods=97, freq="h")


@pytest.mark.parametrize("X", [HOURS, pd.Series(0.0, HOURS)], ids=["index", "series"])
def test_delay_and_false_alarms(X):
    scoring = [
        detection.MeanDetectionOffset(max_offset="6h", time_unit="h"),
        detection.FalseAlarmRate(max_offset="6h", time_unit="D"),
        detection.EventTPR(max_offset="6h"),
    ]
    stored = {"late": {"s": [24, 40, 62, 90]}, "prompt": {"s": [20, 61]}}
    result = benchmark(stored, [LabelledSeries("s", X, [20, 60])], scoring)
    board = result.leaderboard()
    assert board.index.tolist() == ["prompt", "late", "no change"]
    assert board.loc["late", list(result.metrics)].tolist() == [3, 2 / 4, 1]


def test_a_metric_of_segments_gets_segments():
    true, pred = intervals([(0, 5), (5, 10)]), intervals([(0, 4), (4, 10)])
    expected = detection.RandIndex()(true, pred, pd.Series(np.zeros(10)))
    assert score_all([5], [4], np.zeros(10), detection.RandIndex()).item() == expected


def surplus(y_true, y_pred, X):
    return (y_pred.n_segments - y_true.n_segments) / len(X)


@pytest.mark.parametrize(("greater", "best"), [(True, "many"), (False, "few")])
def test_a_function(greater, best):
    function = partial(surplus)
    if not greater:
        function.greater_is_better = False
    series = [LabelledSeries("s", np.zeros(10), {"a": [5], "b": []})]
    stored = {"few": {"s": []}, "many": {"s": [2, 4, 6]}}
    board = benchmark(stored, series, function, baseline=False).leaderboard()
    assert board.index[0] == best
    assert board.loc["many", "surplus"] == pytest.approx(2.5 / 10)


def test_an_overridden_evaluate_is_used():
    class Percent(Covering):
        def evaluate(self, y_true=None, y_pred=None, X=None):
            return 100 * super().evaluate(y_true, y_pred, X)

    expected = pytest.approx(100 * 49 / 60)
    assert Percent()([5], [4], 10) == expected
    assert score_all([5], [4], 10, Percent())["Percent"] == expected
    assert evaluate(Fixed([4]), np.zeros(10), [5], Percent()).iloc[0, 0] == expected


def test_a_function_of_two_arguments_is_refused():
    with pytest.raises(TypeError, match="y_true, y_pred, X"):
        score_all([5], [4], 10, lambda y_true, y_pred: 1)


@pytest.mark.parametrize(
    "index", [HOURS, HOURS.to_period(), pd.RangeIndex(97), pd.Index(np.arange(97.0))]
)
def test_ignored_stretches_are_gone_for_them_too(index):
    def seen(y_true, y_pred, X):
        assert X.index.equals(index[:49])
        assert X.tolist() == [*range(24), *range(72, 97)]
        return y_pred.change_points.sum()

    true = as_segmentation(np.repeat(list("a?b"), [24, 48, 25]), ignore=["?"])
    X = pd.Series(range(97), index)
    assert score_all(true, [10, 80], X, seen).item() == 10 + 32


def test_false_alarms_are_per_day_that_is_scored():
    true = as_segmentation(np.repeat(list("a?b"), [24, 48, 25]), ignore=["?"])
    rate = detection.FalseAlarmRate(time_unit="D")
    assert score_all(true, [10, 72], HOURS, rate).item() == 1 / 2


def test_a_higher_area_under_the_curve_is_better():
    series = [LabelledSeries("s", 100, [20, 60])]
    stored = {"far": {"s": [5, 90]}, "exact": {"s": [20, 60]}}
    result = benchmark(stored, series, detection.TimeSeriesAUPRC(), baseline=False)
    assert result.leaderboard().index.tolist() == ["exact", "far"]


@pytest.mark.parametrize(
    "true",
    [
        intervals([(10, 20)]),
        [(10, 20, "fit")],
        [(0, 10, "ok"), (10, 20, "fit"), (20, 97, "ok")],
        as_events([(10, 20)], 97),
        np.repeat([0, 1, 0], [10, 10, 77]),
    ],
)
def test_a_metric_that_refuses_intervals_gets_to_refuse_them(true):
    with pytest.raises(ValueError, match="point events only"):
        score_all(true, [20], HOURS, detection.EventTPR())
    with pytest.raises(ValueError, match="point events only"):
        benchmark({}, [LabelledSeries("s", HOURS, true)], detection.EventTPR())


def test_consecutive_true_points_stay_points():
    true = as_events([10, 11, 40], 97)
    assert score_all(true, [10], HOURS, detection.EventTPR()).item() == 1 / 3
