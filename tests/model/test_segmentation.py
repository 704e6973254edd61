import copy
import pickle

import numpy as np
import pandas as pd
import pytest

from sktime_segmetrics import Segmentation, as_segmentation
from tests.forms import intervals

DAYS = pd.date_range("2024-03-27", periods=10, tz="Europe/Berlin")


def test_segmentation_converts():
    gaps = Segmentation.from_intervals([5, 1], [6, 3], ["b", "a"])
    labels = pd.Series(gaps.to_labels()).fillna("-")
    assert "".join(labels) == "-aa--b"
    assert gaps.change_points.tolist() == [3, 5]
    plain = Segmentation.from_change_points([3, 0, 1], 4)
    assert plain.to_labels().tolist() == [0, 1, 1, 2]
    assert plain.to_frame().equals(
        intervals([(0, 1), (1, 3), (3, 4)], labels=[0, 1, 2])
    )
    assert (
        plain
        == Segmentation.from_labels([0, 1, 1, 2])
        == pickle.loads(pickle.dumps(plain))
    )
    assert plain != Segmentation.from_labels([0, 1, 1, 0])
    timed = Segmentation.from_intervals(DAYS[:2], DAYS[1:3]).to_frame()
    assert timed["ilocs"].array.left.equals(DAYS[:2])


def test_segmentation_owns_its_arrays():
    points = np.array([3, 5])
    segmentation = Segmentation.from_change_points(points, 10)
    points[0] = 1
    assert segmentation.change_points.tolist() == [3, 5]
    with pytest.raises(ValueError, match="read-only"):
        segmentation.change_points[0] = 1


@pytest.mark.parametrize(
    "build",
    [
        lambda: Segmentation(np.array([0, 7, 3, 10])),
        lambda: Segmentation([0, 3, 3]),
        lambda: Segmentation([4]),
        lambda: Segmentation(np.array([0, np.nan, 3])),
        lambda: Segmentation(np.array([0, np.inf])),
        lambda: Segmentation(np.arange(6).reshape(2, 3)),
        lambda: Segmentation([0, 3, 6], ["a"]),
        lambda: Segmentation([0, 3, 6]).moved(np.array([0, 6, 3])),
    ],
)
def test_it_cannot_be_built_invalid(build):
    with pytest.raises(ValueError):
        build()


def test_it_cannot_be_changed():
    edges, labels = np.array([0, 2, 4, 6]), pd.Categorical(list("aba"))
    built = Segmentation(edges, labels)
    edges[1], labels[1] = 3, "a"
    for twin in built, copy.deepcopy(built), pickle.loads(pickle.dumps(built)):
        twin.labels[0] = "z"
        for array in twin.edges, twin.states, twin.names:
            with pytest.raises(ValueError, match="WRITEABLE"):
                array.setflags(write=True)
        with pytest.raises(AttributeError):
            twin.edges = edges
        assert "".join(twin.to_labels()) == "aabbaa"


def test_equality_sees_the_time_zone():
    utc = DAYS.tz_convert("UTC")
    berlin, zoned, plain = map(Segmentation, (DAYS, utc, utc.tz_localize(None)))
    assert berlin == Segmentation(DAYS)
    assert berlin != zoned != plain


def test_the_constructors_are_literal():
    assert Segmentation.from_labels([0, 1, 0, "a", "A", "A ", 0.5]).n_segments == 7
    assert Segmentation.from_intervals([0, 5], [4, 9]).change_points.tolist() == [4, 5]
    assert as_segmentation(Segmentation([0, 5, 9]), 10).change_points.tolist() == [5, 9]
