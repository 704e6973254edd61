from fractions import Fraction
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from sktime_segmetrics import (
    Accuracy,
    Covering,
    HausdorffDistance,
    MeanBoundaryDistance,
    RandIndex,
    RSquaredIndex,
    as_segmentation,
    chance,
)
from tests import reference

TRUE = list("aaaabbbaaa")


@pytest.mark.parametrize(
    ("metric", "definition"),
    [
        (RandIndex(), reference.rand),
        (Covering(), lambda true, pred: reference.covering(true, pred, [1] * 10)),
        (
            Accuracy(),
            lambda true, pred: Fraction(sum(np.equal(true, pred).tolist()), 10),
        ),
        (
            RSquaredIndex(),
            lambda _, pred: reference.r_squared([[x % 7] for x in range(10)], pred),
        ),
        (
            MeanBoundaryDistance(),
            lambda _, pred: (
                -Fraction(
                    sum(
                        min(abs(p - 4), abs(p - 7))
                        for p in reference.change_points(pred)
                    ),
                    2,
                )
            ),
        ),
    ],
    ids=lambda value: value.__name__,
)
def test_against_all_placements(metric, definition):
    def labels(a, b):
        return np.repeat(list("aba"), [a, b - a, 10 - b]).tolist()

    own = definition(TRUE, labels(3, 6))
    every = np.array(
        [definition(TRUE, labels(*pair)) for pair in combinations(range(1, 10), 2)]
    )
    result = chance(metric, TRUE, labels(3, 6), np.arange(10) % 7, draws=4000)
    assert result.score == pytest.approx(abs(own))
    # Within four standard errors of the draws.
    assert result.expected == pytest.approx(
        abs(every.mean()), abs=4 * every.astype(float).std() / 63
    )
    assert result.p_value == pytest.approx((every >= own).mean(), abs=4 * 0.5 / 63)


def test_the_p_value_counts_the_prediction_itself():
    assert chance(HausdorffDistance(), [500], [500], 10**9, draws=9).p_value == 1 / 10
    assert chance(Covering(), [5], [], 10, draws=9) == (0.5, 0.5, 1)


def test_it_is_seeded():
    first, again, other = (
        chance(Covering(), [5], [4], 99, 20, seed) for seed in (1, 1, 2)
    )
    assert first == again != other


def test_no_draw_falls_in_an_ignored_stretch():
    true = as_segmentation(list("a" + "?" * 50 + "b"), ignore=["?"])
    assert chance(Covering(), true, [20], draws=20) == (1, 1, 1)


@pytest.mark.parametrize(
    ("origin", "second"), [(0.0, 1.0), (pd.Timestamp("2024"), pd.Timedelta("1s"))]
)
def test_on_a_continuous_axis(origin, second):
    middle, X = [origin + 5 * second], pd.Interval(origin, origin + 10 * second)
    result = chance(HausdorffDistance(), middle, middle, X)
    assert result.expected == pytest.approx(2.5, abs=0.2)


def test_bad_draws():
    with pytest.raises(ValueError, match="draws"):
        chance(Covering(), [5], [4], 10, draws=0)
