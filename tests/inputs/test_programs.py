"""What programs return is taken at its word, whatever the values and whoever asks."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator
from sklearn.metrics import accuracy_score, f1_score, make_scorer

from sktime_segmetrics import (
    Accuracy,
    BoundaryF1,
    ClassF1,
    Covering,
    Events,
    LabelledSeries,
    RandIndex,
    RSquaredIndex,
    Segmentation,
    as_events,
    as_segmentation,
    benchmark,
    evaluate,
    score_all,
)
from tests import reference
from tests.forms import AXES, ilocs, intervals, random_points

HUNDRED_HERTZ = pd.Series(0.0, pd.date_range("2024", periods=6000, freq="10ms"))
MASK = [0] * 10 + [1] + [0] * 20 + [1] + [0] * 8


def index_of(X):
    return X if isinstance(X, pd.Index) else None


@pytest.mark.parametrize("axis", AXES)
def test_any_change_points(axis, rng):
    for _ in range(30):
        n = int(rng.integers(4, 200))
        X = AXES[axis](n, rng)
        # Often crowded at the start, as whole seconds would be.
        points = random_points(rng, rng.choice([n // 2, n - 2]), rng.integers(0, 6))
        forms = [
            points,
            points.tolist(),
            tuple(points),
            {*points.tolist()},
            points[::-1],
        ]
        forms += [pd.Series(points), pd.DataFrame({"cp": points}), ilocs(points)]
        forms += [[*points.tolist(), n], points.astype("int16"), ilocs(points * 1.0)]
        if isinstance(X, pd.Index):
            forms += [X[points], *[X[points].tolist()] * (X.dtype.kind != "i")]
        for y in forms:
            assert as_segmentation(y, X) == Segmentation.from_change_points(
                points, n
            ), y
            assert as_events(y, X).to_mask().nonzero()[0].tolist() == points.tolist(), y


@pytest.mark.parametrize("axis", AXES)
def test_any_segments(axis, rng):
    for _ in range(30):
        n = int(rng.integers(8, 40))
        X = AXES[axis](n, rng)
        edges = np.sort(rng.choice(n + 1, rng.integers(2, 8), replace=False))
        chosen = rng.random(len(edges) - 1) < 0.7
        chosen[rng.integers(len(chosen))] = True
        starts, ends = edges[:-1][chosen], edges[1:][chosen]
        steps = set(starts[1:] - ends[:-1])
        if steps in ({0}, {1}, set()) and starts[0] <= 1 and ends[-1] >= n - 1 - 4:
            continue  # rows that may cover the series exactly show their own convention
        labels = rng.choice(list("ab"), len(starts)).tolist()
        pairs = list(zip(starts.tolist(), ends.tolist(), strict=True))
        spans = pd.IntervalIndex.from_tuples(pairs, str(rng.choice(["left", "right"])))
        plain = [pairs, np.array(pairs), pairs[::-1], spans, ilocs(spans), list(spans)]
        if isinstance(X, pd.Index) and X.dtype.kind != "i":
            at = [*X, X[-1] + (X[-1] - X[-2])]
            plain += [[(at[start], at[end]) for start, end in pairs]]
        for y in plain:
            expected = Segmentation.from_intervals(starts, ends).padded(0, n)
            assert as_segmentation(y, X) == expected, y
            assert as_events(y, X) == Events(starts, ends), y
        triples = [(*pair, label) for pair, label in zip(pairs, labels, strict=True)]
        for y in triples, pd.Series(labels, spans), ilocs(spans, labels=labels):
            expected = Segmentation.from_intervals(starts, ends, labels).padded(0, n)
            assert as_segmentation(y, X) == expected, y


@pytest.mark.parametrize("width", [2, 3])
def test_an_array_of_pairs_may_have_no_rows(width):
    nothing = np.empty((0, width))
    assert as_events(nothing, 10) == Events([], [])
    assert as_segmentation(nothing, 10).change_points.tolist() == []


@pytest.mark.parametrize("axis", AXES)
def test_any_labels(axis, rng):
    for _ in range(20):
        labels = np.repeat(rng.integers(2, 5, 6), rng.integers(1, 5, 6))
        X = AXES[axis](len(labels), rng)
        series = pd.Series(labels, index_of(X))
        forms = (
            labels,
            labels.tolist(),
            series,
            series.to_frame("labels"),
            ilocs(labels),
        )
        for y in *forms, series.astype("category"), labels[:, None], labels * 1.0:
            assert as_segmentation(y, X) == Segmentation.from_labels(labels), y


@pytest.mark.parametrize(
    ("y", "points"), [([5], [5]), ([20, 45], [20, 45]), ([(200, 700)], [200, 700])]
)
def test_direct_stored_and_live_are_alike(y, points):
    series = [LabelledSeries("s", HUNDRED_HERTZ, ilocs(points))]
    detectors = {"stored": {"s": y}, "live": lambda X: y}
    result = benchmark(detectors, series, BoundaryF1(0), baseline=False)
    assert result.scores["BoundaryF1"].tolist() == [1, 1]
    assert BoundaryF1(0)(y, ilocs(points), HUNDRED_HERTZ) == 1


@pytest.mark.parametrize(
    ("y", "X", "points"),
    [
        ([(10, 20), (21, 30), (50, 60)], 100, [10, 20, 21, 30, 50, 60]),
        ([2.0, 6.0], pd.Index(np.arange(20) / 2), [4, 12]),
        (pd.RangeIndex(20, 120)[[10, 40]], pd.RangeIndex(20, 120), [10, 40]),
        (pd.Index([10, 40]), HUNDRED_HERTZ, [10, 40]),
        (ilocs([30, 60], direction="up"), 90, [30, 60]),
        ([(0, 4), (5, 9)], 10, [5]),
        (intervals([(0, 4), (5, 9)]), 10, [4, 5, 9]),
    ],
)
def test_cases(y, X, points):
    assert as_segmentation(y, X).change_points.tolist() == points


@pytest.mark.parametrize("X", [None, 40])
def test_a_mask_with_one_sample_alarms_is_classes(X):
    pred = np.roll(MASK, 21)
    assert Accuracy()(MASK, pred, X) == accuracy_score(MASK, pred)
    assert ClassF1()(MASK, pred, X) == pytest.approx(
        f1_score(MASK, pred, average="macro")
    )


def test_where_isolated_ones_are_labels(rng):
    X, covering = rng.normal(size=(40, 1)), reference.covering
    expected = pytest.approx(reference.r_squared(X, MASK))
    assert RSquaredIndex()(MASK, X=X) == expected
    true = [0] * 9 + [1] * 3 + [0] * 28
    for y_true, n in (true, 40), (true, None):
        assert Covering()(y_true, MASK, n) == pytest.approx(
            covering(true, MASK, [1] * 40)
        )
    assert Covering()([(9, 12)], MASK, 40) == Covering()(true, MASK, 40)
    short = [0, 0, 1, 1, 1, 0, 0, 0], [0, 0, 0, 1, 0, 0, 0, 0]
    assert Covering()(*short, 8) == pytest.approx(covering(*short, [1] * 8))
    transformed = pd.DataFrame({"labels": MASK})
    for call in (
        lambda: RSquaredIndex()(transformed, X=X),
        lambda: Covering()(true, transformed, 40),
        lambda: Covering()([20], MASK, 40),
        lambda: Covering()(MASK, true, 40),
        lambda: BoundaryF1()(true, MASK),
    ):
        with pytest.raises(ValueError, match="isolated 1s"):
            call()


class Echo(BaseEstimator):
    def predict(self, X):
        return X[:, 0]


def test_noise_and_rare_classes_are_no_marks_of_changes():
    for rare in [-1, 0, -1], [1, 0, 2], [-1, 1, 1]:
        labels = np.array([0] * 20 + rare + [0] * 20)
        assert as_segmentation(labels, 43) == Segmentation.from_labels(labels)


def test_points_may_come_from_some_rows_of_another_table():
    points, X = pd.Series([30, 60], [4, 7]), pd.Series(np.arange(90))
    assert as_segmentation(points, X).change_points.tolist() == [30, 60]
    assert as_segmentation(X[X % 40 == 30], X).change_points.tolist() == [30, 70]


def test_the_caller_does_not_matter():
    true, pred = np.array(MASK), np.roll(MASK, 1)
    expected = pytest.approx(reference.covering(true, pred, [1] * 40))
    for metric in Covering(), lambda a, b: Covering()(a, b):
        assert make_scorer(metric)(Echo(), pred[:, None], true) == expected


def test_the_other_metrics_do_not_matter():
    X, series = np.arange(40.0), [LabelledSeries("s", np.arange(40.0), MASK)]
    for scoring in [Accuracy()], [Accuracy(), RSquaredIndex()]:
        assert score_all(MASK, MASK, X, scoring)["Accuracy"] == 1
        assert evaluate(lambda X: MASK, X, MASK, scoring)["test_Accuracy"][0] == 1
        assert (
            benchmark({"d": lambda X: MASK}, series, scoring).scores["Accuracy"][0] == 1
        )
    for scoring in [RandIndex()], [Accuracy(), RandIndex()]:
        with pytest.raises(ValueError, match="isolated 1s"):
            benchmark({}, series, scoring)
