import numpy as np
import pytest
import ruptures
from sktime.exceptions import FitFailedWarning
from sktime.split import SlidingWindowSplitter

from sktime_segmetrics import (
    BoundaryF1,
    Covering,
    DetectorGridSearch,
    HausdorffDistance,
    LabelledSeries,
    Tuned,
    benchmark,
)
from tests import reference
from tests.detectors import Fixed, runs

CUTS = [20, 22, 70, 71, 72]
SERIES = [LabelledSeries(f"s{cut}", np.arange(100.0) >= cut, [cut]) for cut in CUTS]
POINTS = [21, 50, 71]


def at(X, point):
    return [point]


@pytest.mark.parametrize("select", ["leave-one-out", "oracle"])
@pytest.mark.parametrize("metric", [HausdorffDistance(), Covering()])
def test_each_series_gets_the_candidate_of_the_definition(select, metric, rng):
    def loss(cut, point):
        if isinstance(metric, HausdorffDistance):
            return abs(cut - point)
        sides = ([0] * c + [1] * (100 - c) for c in (cut, point))
        return -reference.covering(*sides, [1] * 100)

    for _ in range(5):
        cuts, points = (
            rng.choice(range(1, 100), 4, replace=False).tolist() for _ in "ab"
        )
        series = [LabelledSeries(cut, np.zeros(100), [cut]) for cut in cuts]
        result = benchmark(
            {"t": Tuned(at, {"point": points}, select)}, series, metric, baseline=False
        )
        for cut, params, score in result.scores[
            ["series", "params", metric.name]
        ].to_numpy():
            others = [c for c in cuts if (c == cut) == (select == "oracle")]
            best = min(
                points, key=lambda p, others=others: sum(loss(c, p) for c in others)
            )
            assert params == {"point": best}
            assert score == pytest.approx(abs(loss(cut, best)))
        overall = min(points, key=lambda p, cuts=cuts: sum(loss(c, p) for c in cuts))
        assert result.best_params("t") == {"point": overall}


def test_each_candidate_runs_once_on_each_series(tmp_path):
    tuned = Tuned(Fixed(log=tmp_path / "log"), {"points": [[500], [21], [71]]})
    for _ in range(2):
        result = benchmark({"t": tuned}, SERIES, cache=tmp_path)
    # The one that fails is not cached, and each of the others has a spot check.
    assert runs(tmp_path / "log") == 15 + 5 + 2
    assert result.leaderboard().index.tolist() == ["t", "no change"]
    assert result.best_params("t") == {"points": [71]}
    with pytest.raises(ValueError, match="not a Tuned"):
        result.best_params("no change")


def test_a_series_on_which_all_fail_decides_nothing():
    def fussy(X, point):
        return [point] if not X[20] else None

    tuned = Tuned(fussy, {"point": POINTS})
    assert benchmark({"t": tuned}, SERIES, HausdorffDistance()).best_params("t") == {
        "point": 71
    }


def test_a_ruptures_function():
    def binseg(X, count):
        return ruptures.Binseg(jump=1).fit_predict(X * 1.0, n_bkps=count)

    result = benchmark({"t": Tuned(binseg, {"count": [3, 1]})}, SERIES, Covering())
    assert result.per_series()["t"].tolist() == [1] * 5


@pytest.mark.parametrize(
    ("detector", "grid", "series", "message"),
    [
        (at, [{"point": [5]}, {"pont": [5]}], SERIES, "param_grid"),
        (Fixed(), {"pointz": [[5]]}, SERIES, "pointz"),
        (at, {"point": [5]}, SERIES[:1], "DetectorGridSearch"),
    ],
)
def test_refusals(detector, grid, series, message):
    with pytest.raises(ValueError, match=message):
        benchmark({"t": Tuned(detector, grid)}, series)


def test_a_series_counts_as_the_mean_of_its_folds():
    # The true cuts lie at 1, 1 and 9 of their windows: nearer 1 on average, 5 at worst.
    cv = SlidingWindowSplitter(fh=range(1, 11), window_length=10, step_length=10)
    series = [LabelledSeries("s", np.zeros(40), [11, 21, 39])]
    tuned = Tuned(at, {"point": [9, 5, 1]}, "oracle")
    result = benchmark({"t": tuned}, series, HausdorffDistance(), cv)
    assert result.best_params("t") == {"point": 1}
    assert result.per_series()["t"].item() == pytest.approx(8 / 3)


def test_candidates_that_fail_are_named():
    def detect(X, point):
        return [100 // point]

    with pytest.warns(
        FitFailedWarning, match=r"'t' failed: {'point': 0} in 5 runs.*ZeroDiv"
    ):
        result = benchmark({"t": Tuned(detect, {"point": [0, 2]})}, SERIES)
    assert result.best_params("t") == {"point": 2}
    result = benchmark({"t": Tuned(detect, {"point": [0]})}, SERIES)
    with pytest.raises(ValueError, match="Every candidate"):
        result.best_params("t")


def test_scores_that_differ_by_rounding_are_equal():
    def score(y_true, y_pred, X):
        return {1: 0.3, 2: 0.1 + 0.2}[y_pred.change_points[0]]

    grid = {"points": [[1], [2]]}
    assert benchmark(
        {"t": Tuned(Fixed(), grid)}, SERIES, score, baseline=False
    ).best_params("t") == {"points": [1]}
    assert DetectorGridSearch(Fixed(), grid, score).fit(
        SERIES[0].X, [5]
    ).best_params_ == {"points": [1]}


def test_of_equal_scores_the_candidate_with_fewer_failures_wins():
    def misses(X, fails):
        return None if fails else [1]

    tuned = Tuned(misses, {"fails": [True, False]})
    result = benchmark({"t": tuned}, SERIES, BoundaryF1(), baseline=False)
    assert result.scores["BoundaryF1"].tolist() == [0] * 5
    assert result.best_params("t") == {"fails": False}
