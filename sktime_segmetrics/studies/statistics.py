"""How sure a ranking is. A table of scores is series by detectors."""

import math
from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from sktime_segmetrics.numerics.arrays import Array

DIGITS = 12  # scores that agree this far are equal, as 0.6 - 0.4 and 0.4 - 0.2 are
_EXACT_UP_TO = 50
_ALL_SWAPS_UP_TO = 14  # series; beyond, there are more ways than draws
_DRAWS = 9999


def mean_ranks(table: pd.DataFrame, higher_is_better: bool) -> "pd.Series[float]":
    """Return each detector's mean rank, with 1 the best."""
    return table.round(DIGITS).rank(axis=1, ascending=not higher_is_better).mean()


def in_rank_order(table: pd.DataFrame, higher_is_better: bool) -> pd.DataFrame:
    """Return the detectors that have scores, best first by mean rank."""
    table = table.dropna(axis=1)
    return table.iloc[:, mean_ranks(table, higher_is_better).argsort(kind="stable")]


def half_width(scores: Array, variance_factor: float) -> float:
    """Return half of Student's 95% interval, from one score for each series.

    The squared standard error is their variance times the factor. Scores that are all
    equal show nothing of how much they may vary, and so give no interval.
    """
    if not np.isfinite(scores).all():
        return math.nan
    if np.ptp(scores) <= 10.0**-DIGITS * max(np.abs(scores).max(), 1):
        return math.nan
    standard_error = math.sqrt(scores.var(ddof=1) * variance_factor)
    return float(standard_error * stdtrit(len(scores) - 1, 0.975))


def differences_of(first: Array, second: Array) -> Array:
    """Subtract scores. Two infinite ones are a tie."""
    return np.subtract(first, second, out=np.zeros(len(first)), where=first != second)


def swap_test(
    first: Array, second: Array, score: Callable[[Array], float]
) -> tuple[float, float]:
    """Return the difference of two pooled scores, and its two-sided p-value.

    Each detector has a row of counts per series, and ``score`` takes a sum of rows. If
    the two were alike, each series' rows could as well be swapped. The p-value is the
    share of the ways to swap them that give at least as large a difference.
    """
    # To swap equal rows changes nothing, so those are added up once.
    differ = (first != second).any(axis=1)
    shared = first[~differ].sum(axis=0)
    first, second = first[differ], second[differ]

    def scores(own: Array, other: Array, swapped: Array) -> Array:
        """Score one detector for each way, with the other's rows where it swaps."""
        sums = shared + ((1 - swapped) @ own + swapped @ other)
        return np.array([score(row) for row in sums])

    blocks = []
    for swapped in _swaps(len(first)):
        pair = scores(first, second, swapped), scores(second, first, swapped)
        blocks.append(differences_of(*pair))
    differences = np.concatenate(blocks)

    observed = differences[0]  # the first way swaps nothing
    # A difference that falls short only by rounding counts as equally large.
    least = abs(observed) * (1 - 1e-9) - 10.0**-DIGITS
    return float(observed), float((np.abs(differences) >= least).mean())


def _swaps(count: int) -> Iterator[Array]:
    """Yield blocks of ways to swap some series, as 0s and 1s. The first swaps none."""
    if count <= _ALL_SWAPS_UP_TO:
        # To swap all series only turns the sign, so the last one can stay.
        ways = np.arange(2 ** max(count - 1, 0))
        yield ((ways[:, None] >> np.arange(count)) & 1).astype(float)
        return
    yield np.zeros((1, count))
    rng, block = np.random.default_rng(0), max(2**18 // count, 1)
    for done in range(0, _DRAWS, block):
        shape = min(block, _DRAWS - done), count
        yield rng.integers(0, 2, shape, dtype=bool).astype(float)


def wilcoxon(gains: Array) -> float:
    """Return the two-sided p-value of the signed-rank test on gains other than 0."""
    if len(gains) > _EXACT_UP_TO:
        from scipy import stats  # here, as it takes a while to import

        return float(stats.wilcoxon(gains, correction=False, method="approx").pvalue)
    # scipy's exact test wants distinct sizes. So count, for each sum of ranks, the
    # choices of signs that give it. Ranks are doubled, as equal sizes share a half.
    sizes = np.abs(gains)
    ordered = np.sort(sizes)
    ranks = ordered.searchsorted(sizes) + ordered.searchsorted(sizes, "right") + 1
    ways = np.zeros(ranks.sum() + 1)
    ways[0] = 1
    for rank in ranks.tolist():
        ways[rank:] = ways[rank:] + ways[:-rank]
    smaller = min(ranks[gains > 0].sum(), ranks[gains < 0].sum())
    return float(min(2 * ways[: smaller + 1].sum() / ways.sum(), 1))


def holm(p_values: Array) -> Array:
    """Multiply the smallest of m by m, the next by m - 1, and keep them in order."""
    order, adjusted = p_values.argsort(), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(
        p_values[order] * np.arange(len(order), 0, -1)
    )
    return np.minimum(adjusted, 1)
