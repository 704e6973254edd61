import math
from fractions import Fraction

import mir_eval
import numpy as np
import pandas as pd
import pytest
from ruptures.metrics import randindex
from scipy.optimize import linear_sum_assignment
from scipy.stats import entropy, hypergeom
from sklearn import metrics

from sktime_segmetrics import (
    AdjustedMutualInfo,
    AdjustedRandIndex,
    MatchedAccuracy,
    NormalizedMutualInfo,
    PairwiseF1,
    RandIndex,
    Segmentation,
)
from tests import reference
from tests.forms import intervals, random_labels, random_points, uneven_index


def exactly(value):
    return pytest.approx(value, abs=1e-12)


def dense_table(true, pred, w=1.0):
    table = np.zeros((max(true) + 1, max(pred) + 1))
    np.add.at(table, (true, pred), w)
    return table


def assigned(table):
    return table[linear_sum_assignment(table, maximize=True)].sum() / table.sum()


@pytest.mark.parametrize(
    ("true", "pred", "X", "continuous", "discrete"),
    [
        ([5], [4], 10, 41 / 50, 4 / 5),
        (
            intervals([(0, 30), (30, 60), (60, 90)]),
            intervals([(0, 10), (10, 30), (30, 60), (60, 90)]),
            None,
            77 / 81,
            3805 / 4005,
        ),
        (list("aabbaa"), list("xxyyzz"), None, 7 / 9, 11 / 15),
    ],
)
def test_rand_cases(true, pred, X, continuous, discrete):
    assert RandIndex()(true, pred, X) == exactly(continuous)
    assert RandIndex(discrete=True)(true, pred, X) == exactly(discrete)


@pytest.mark.parametrize("k", [0, 3, 18, 19, 200])
def test_rand_of_few_and_of_many_change_points(k, rng):
    true, pred = random_points(rng, 900, k), random_points(rng, 900, k)
    labels = [np.searchsorted(side, np.arange(900), "right") for side in (true, pred)]
    expected = metrics.rand_score(*labels)
    assert RandIndex(discrete=True)(true, pred, 900) == exactly(expected)
    assert RandIndex()(true / 7, true / 7, pd.Interval(0, 900 / 7)) == 1


@pytest.mark.parametrize(
    ("metric", "peer"),
    [
        (RandIndex(discrete=True), metrics.rand_score),
        (AdjustedRandIndex(), metrics.adjusted_rand_score),
        (NormalizedMutualInfo(), metrics.normalized_mutual_info_score),
        (AdjustedMutualInfo(), metrics.adjusted_mutual_info_score),
        (MatchedAccuracy(), lambda true, pred: assigned(dense_table(true, pred))),
    ],
    ids=lambda value: value.__name__,
)
def test_equals_scikit_learn_and_scipy(metric, peer, rng):
    for trial in range(120):
        n = int(rng.integers(12, 60 if trial % 3 else 3000))
        true, pred = (
            random_labels(rng, n) if rng.random() < 0.7 else rng.integers(0, 9, n)
            for _ in range(2)
        )
        assert metric(true, pred, n) == pytest.approx(peer(true, pred), abs=1e-10)


def test_discrete_rand_equals_ruptures(rng):
    for _ in range(50):
        true, pred = (
            [*random_points(rng, 500, rng.integers(9)), 500] for _ in range(2)
        )
        assert RandIndex(discrete=True)(true, pred, 500) == exactly(
            randindex(true, pred)
        )


def test_pairwise_f1_equals_mir_eval(rng):
    for _ in range(30):
        true, pred = random_labels(rng, 40), random_labels(rng, 40)
        # Shifted by half a frame, so that no frame falls on a boundary.
        spans = np.column_stack(([0, *np.arange(39) + 0.5], [*np.arange(39) + 0.5, 40]))
        _, _, expected = mir_eval.segment.pairwise(
            spans, [*map(str, true)], spans, [*map(str, pred)], frame_size=1
        )
        assert PairwiseF1()(true, pred, 40) == exactly(expected)


def test_on_an_uneven_index(rng):
    for _ in range(60):
        n = int(rng.integers(2, 20))
        true, pred = random_labels(rng, n), random_labels(rng, n)
        index, w = uneven_index(rng, n)
        pairs = reference.pair_weights(true, pred, w)
        both, total = pairs[True, True], sum(pairs.values())
        a, b = both + pairs[True, False], both + pairs[False, True]
        chance = a * b / total
        table = dense_table(true, pred, np.array(w, float))
        h = entropy(table.sum(0)) + entropy(table.sum(1))
        for cls, expected in (
            (
                AdjustedRandIndex,
                1 if a == b == both else (both - chance) / ((a + b) / 2 - chance),
            ),
            (PairwiseF1, 2 * both / (a + b)),
            (NormalizedMutualInfo, 2 * (h - entropy(table.ravel())) / h if h else 1),
            (MatchedAccuracy, assigned(table)),
        ):
            assert cls(use_loc=True)(true, pred, index) == exactly(expected)


def test_pair_counts_do_not_overflow():
    assert AdjustedRandIndex()([100_000], [50_000], 200_000) == exactly(
        0.24999718747539
    )


def test_a_few_samples_count_among_a_trillion():
    n = 10**12
    both, a, b = (
        sum(math.comb(s, 2) for s in sizes)
        for sizes in ([1, 1, n - 2], [1, n - 1], [2, n - 2])
    )
    chance = Fraction(a * b, math.comb(n, 2))
    assert AdjustedRandIndex()([1], [2], n) == exactly(
        (both - chance) / (Fraction(a + b, 2) - chance)
    )

    def h(*small):  # n times the entropy; the large state adds sum(small), to 1e-12
        return sum(s * math.log(n / s) + s for s in small)

    expected = 2 * (h(1) + h(2) - h(1, 1)) / (h(1) + h(2))
    assert NormalizedMutualInfo()([1], [2], n) == exactly(expected)
    assert AdjustedMutualInfo()([1], [2], n) == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize("n", [420, 900, 2000, 6000])
def test_ami_on_both_sides_of_the_switch_to_moments(n, rng):
    for true, pred in (
        ([n // 2], [n // 2 + 9]),
        ([3], [n // 3]),
        (random_points(rng, n, 4), random_points(rng, n, 5)),
    ):
        a, b = np.diff([0, *true, n]), np.diff([0, *pred, n])
        cells = np.diff(sorted({0, *true, *pred, n}))
        chance = 0
        for i in a:
            for j in b:
                m = np.arange(1, min(i, j) + 1)
                chance += (
                    hypergeom.pmf(m, n, i, j) * m / n * np.log(n * m / (i * j))
                ).sum()
        mean = (entropy(a) + entropy(b)) / 2
        expected = (2 * mean - entropy(cells) - chance) / (mean - chance)
        assert AdjustedMutualInfo()(true, pred, n) == exactly(expected)


def test_matched_accuracy_with_many_states(rng):
    for states in 30, 100, 300:
        true, pred = (
            np.repeat(
                rng.integers(0, states, 400), rng.multinomial(4000, [1 / 400] * 400)
            )
            for _ in range(2)
        )
        assert MatchedAccuracy()(true, pred) == exactly(
            assigned(dense_table(true, pred))
        )


def test_matched_accuracy_on_a_long_chain_of_ties():
    edges = np.arange(0, 200_001, 2)
    true = Segmentation.from_intervals(edges[:-1], edges[1:])
    assert MatchedAccuracy()(true, edges[1:] - 1, 200_000) == 0.5


def test_the_limit_of_matched_accuracy(rng):
    edges = np.arange(0, 400_001, 4)
    true, pred = (
        Segmentation(edges + shift, rng.permutation(100_000) % 50_000)
        for shift in (0, 2)
    )
    with pytest.raises(ValueError, match="at most 1,000,000,000"):
        MatchedAccuracy()(true, pred, 400_002)
