"""How sure a ranking is. Each table is series by detectors."""

from itertools import combinations

import numpy as np
import pandas as pd

from sktime_segmetrics.numerics.arrays import Array

_RESAMPLES = 2000


def mean_ranks(table: pd.DataFrame, higher_is_better: bool) -> "pd.Series[float]":
    """Return each detector's mean rank, with 1 the best."""
    return table.rank(axis=1, ascending=not higher_is_better).mean()


def in_rank_order(table: pd.DataFrame, higher_is_better: bool) -> pd.DataFrame:
    """Return the detectors that have scores, best first by mean rank."""
    table = table.dropna(axis=1)
    return table.iloc[:, mean_ranks(table, higher_is_better).argsort(kind="stable")]


def bootstrap_intervals(scores: Array, seed: int) -> Array:
    """Return both ends of the 95% interval of each mean along the last axis."""
    rng, n = np.random.default_rng(seed), scores.shape[-1]
    draws = (rng.integers(n, size=n) for _ in range(_RESAMPLES))
    means = [scores.take(draw, axis=-1).mean(axis=-1) for draw in draws]
    # Without interpolation, which would turn an infinite mean into NaN.
    return np.quantile(means, [0.025, 0.975], axis=0, method="nearest")


def compare_pairs(table: pd.DataFrame, higher_is_better: bool) -> pd.DataFrame:
    """Return a row per pair of detectors, with a signed-rank test."""
    from scipy.stats import wilcoxon  # here, as it takes a while to import

    rows = []
    for (first, a), (second, b) in combinations(
        in_rank_order(table, higher_is_better).items(), 2
    ):
        # Two infinite scores are a tie, and one is the largest of differences.
        differences = np.subtract(
            a.to_numpy(), b.to_numpy(), out=np.zeros(len(a)), where=(a != b).to_numpy()
        )
        gains = np.nan_to_num(differences if higher_is_better else -differences)
        wins, losses = int((gains > 0).sum()), int((gains < 0).sum())
        p_value = float(wilcoxon(gains).pvalue) if wins or losses else 1.0
        with np.errstate(invalid="ignore"):
            mean = differences.mean()
        rows.append(
            (first, second, wins, len(a) - wins - losses, losses, mean, p_value)
        )
    pairs = pd.DataFrame(
        rows,
        columns=["first", "second", "wins", "ties", "losses", "difference", "p_value"],
    )
    return pairs.assign(p_holm=_holm(pairs["p_value"].to_numpy(float)))


def _holm(p_values: Array) -> Array:
    """Multiply the smallest of m by m, the next by m - 1, and keep them in order."""
    order, adjusted = p_values.argsort(), np.empty(len(p_values))
    adjusted[order] = np.maximum.accumulate(
        p_values[order] * np.arange(len(order), 0, -1)
    )
    return np.minimum(adjusted, 1)
