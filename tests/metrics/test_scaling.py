"""A score without a unit does not depend on the unit of the axis."""

import numpy as np
import pandas as pd
import pytest

import sktime_segmetrics as ours
from sktime_segmetrics import Accuracy, BoundaryF1, as_events, as_segmentation


def test_an_ignored_stretch_leaves_no_sliver():
    X = pd.Interval(0, 8.0)
    true = as_segmentation([(0, 0.2, "a"), (0.6, 8, "b")], X, ignore=[None])
    pred = [(0, 0.2, "a"), (0.2, 8, "b")]
    assert BoundaryF1(margin=0.1)(true, pred, X) == Accuracy()(true, pred, X) == 1


def of_segments(step):
    return [
        ours.RandIndex(), ours.NormalizedMutualInfo(), ours.MatchedAccuracy(),
        ours.Covering(), ours.Purity(), ours.Coverage(), ours.SegmentalF1(),
        ours.SegmentalF1(0.25, convention="mstcn"), ours.EditScore(), ours.Accuracy(),
        ours.CohenKappa(), ours.ClassF1(), ours.ClassIoU(), ours.BoundaryF1(0),
        ours.BoundaryF1(2 * step), ours.BoundaryF1(3 * step, "tcpd"),
        ours.AnnotationError(),
    ]  # fmt: skip


def of_events(step):
    return [
        ours.EventF1(), ours.EventF1(step, 2 * step, 2 * step, 3 * step),
        ours.FalseAlarms(), ours.RangeF1(cardinality="reciprocal"), ours.RangeRecall(1),
        ours.AffiliationF1(), ours.ClassF1("binary"),
    ]  # fmt: skip


def random_rows(rng, n, labels):
    edges = [0, *np.sort(rng.choice(range(1, n), 7, replace=False)).tolist(), n]
    return [*zip(edges[:-1], edges[1:], rng.choice(labels, 8).tolist(), strict=True)]


@pytest.mark.parametrize(("origin", "step"), [(0, 0.1), (0, 1 / 3), (5000.7, 0.01)])
@pytest.mark.parametrize("events", [False, True])
def test_scaling_the_axis_changes_no_score(origin, step, events, rng):
    def scores(X, origin, step):
        true_rows, pred_rows = (
            [(origin + a * step, origin + b * step, label) for a, b, label in rows]
            for rows in (true, pred)
        )
        read = as_events if events else as_segmentation
        sides = read(true_rows, X, ignore=[2]), read(pred_rows, X)
        metrics = of_events(step) if events else of_segments(step)
        return [metric(*sides, X) for metric in metrics]

    for _ in range(60):
        n = int(rng.integers(10, 40))
        true, pred = random_rows(rng, n, [0, 1, 2]), random_rows(rng, n, [0, 1])
        scaled = scores(pd.Interval(origin, origin + n * step), origin, step)
        assert scaled == pytest.approx(scores(n, 0, 1), abs=1e-7), (true, pred)
