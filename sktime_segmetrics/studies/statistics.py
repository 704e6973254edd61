"""How sure a ranking is. Each table is series by detectors."""

from collections.abc import Hashable
from itertools import combinations

import numpy as np
import pandas as pd

from sktime_segmetrics.numerics.arrays import Array

DIGITS = 12  # scores that agree this far are equal, as 0.6 - 0.4 and 0.4 - 0.2 are
_EXACT_UP_TO = 25


def mean_ranks(table: pd.DataFrame, higher_is_better: bool) -> "pd.Series[float]":
    """Return each detector's mean rank, with 1 the best."""
    return table.round(DIGITS).rank(axis=1, ascending=not higher_is_better).mean()


def in_rank_order(table: pd.DataFrame, higher_is_better: bool) -> pd.DataFrame:
    """Return the detectors that have scores, best first by mean rank."""
    table = table.dropna(axis=1)
    return table.iloc[:, mean_ranks(table, higher_is_better).argsort(kind="stable")]


def half_widths(table: pd.DataFrame) -> "pd.Series[float]":
    """Return half of Student's 95% interval of each mean. One series has none."""
    from scipy.stats import t  # here, as it takes a while to import

    with np.errstate(invalid="ignore"):
        return table.sem() * float(t.ppf(0.975, len(table) - 1))


def compare_pairs(
    table: pd.DataFrame, higher_is_better: bool, control: Hashable = None
) -> pd.DataFrame:
    """Return a row per pair of detectors, with a signed-rank test."""
    ranked = in_rank_order(table, higher_is_better)
    scores = dict(zip(ranked.columns, ranked.to_numpy().T, strict=True))
    rows = []
    for first, second in combinations(ranked.columns, 2):
        if control not in (None, first, second):
            continue
        a, b = scores[first], scores[second]
        # Two infinite scores are a tie, and one is the largest of differences.
        differences = np.subtract(a, b, out=np.zeros(len(a)), where=a != b)
        gains = np.nan_to_num(differences.round(DIGITS))
        if not higher_is_better:
            gains = -gains
        wins, losses = int((gains > 0).sum()), int((gains < 0).sum())
        ties = len(gains) - wins - losses
        with np.errstate(invalid="ignore"):
            mean = differences.mean()
        p_value = _wilcoxon(gains[gains != 0])
        rows.append((first, second, wins, ties, losses, mean, p_value))
    columns = ["first", "second", "wins", "ties", "losses", "difference", "p_value"]
    pairs = pd.DataFrame(rows, columns=columns)
    return pairs.assign(p_holm=_holm(pairs["p_value"].to_numpy(float)))


def _wilcoxon(gains: Array) -> float:
    """Return the two-sided p-value of the signed-rank test on gains other than 0."""
    if len(gains) > _EXACT_UP_TO:
        from scipy.stats import wilcoxon

        return float(wilcoxon(gains).pvalue)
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


def _holm(p_values: Array) -> Array:
    """Multiply the smallest of m by m, the next by m - 1, and keep them in order."""
    order, adjusted = p_values.argsort(), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(
        p_values[order] * np.arange(len(order), 0, -1)
    )
    return np.minimum(adjusted, 1)
