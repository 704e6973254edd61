from fractions import Fraction

import pytest

from sktime_segmetrics import Coverage, Covering, EditScore, Purity, SegmentalF1
from tests import reference
from tests.forms import intervals, random_labels, uneven_index


@pytest.mark.parametrize("use_loc", [False, True])
def test_equals_the_definitions(use_loc, rng):
    for _ in range(100):
        n = int(rng.integers(2, 25))
        true, pred = random_labels(rng, n), random_labels(rng, n)
        index, w = uneven_index(rng, n)
        w = w if use_loc else [1] * n
        expected = [
            (Covering(use_loc), reference.covering(true, pred, w)),
            (Coverage(use_loc), reference.coverage(true, pred, w)),
            (Purity(use_loc), reference.coverage(pred, true, w)),
            (EditScore(), reference.edit_score(true, pred)),
        ]
        for iou in "0.1", "0.3", "0.5", "1":
            for match in False, True:
                value = reference.segmental_f1(true, pred, w, Fraction(iou), match)
                expected.append((SegmentalF1(float(iou), match, use_loc), value))
        for metric, value in expected:
            assert metric(true, pred, index) == pytest.approx(value, abs=1e-12), metric


def test_covering_case():
    assert Covering()([5], [4], 10) == pytest.approx(49 / 60, abs=1e-12)


def test_labels_are_compared_by_value():
    assert EditScore()(list("aabb"), list("bbaa")) == 0
    assert EditScore()([1, 1, 2, 2], [1.0, 2.0, 2.0, 2.0]) == 1
    assert (
        EditScore()(["a", None, "b"], intervals([(0, 1), (2, 3)], label=["a", "b"]))
        == 1
    )


@pytest.mark.parametrize("iou", [0, -1, 1.5, "half", float("nan")])
def test_bad_iou(iou):
    with pytest.raises(ValueError, match="iou"):
        SegmentalF1(iou=iou)([5], [4], 10)
