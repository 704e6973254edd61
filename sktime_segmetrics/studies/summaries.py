"""One detector's runs under one metric, summed up over the series.

That is their mean, or their pooled score.
"""

import math
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

import numpy as np

from sktime_segmetrics.metrics.base import BaseSegmentationMetric, worst_score
from sktime_segmetrics.metrics.counting import CountingMetric
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.studies.entries import Runs, by_series, is_excused, series_means
from sktime_segmetrics.studies.pooling import counts_by_series, is_pooled
from sktime_segmetrics.studies.statistics import DIGITS, half_width

# What candidates of a parameter grid are sorted by. The larger key is the better.
SortKey: TypeAlias = tuple[float, ...]


class Mean:
    """The mean over the series, each of which is the mean of its folds."""

    def __init__(self, runs: Runs, name: str, metric: BaseSegmentationMetric) -> None:
        self._runs, self._name, self._metric = runs, name, metric

    @cached_property
    def _scores(self) -> Array:
        return np.array([*series_means(self._runs, self._name, self._metric).values()])

    @property
    def score(self) -> float:
        """What the leaderboard shows."""
        with np.errstate(invalid="ignore"):  # infinite scores of both signs
            return float(self._scores.mean())

    @property
    def half_width(self) -> float:
        """Half of the score's 95% interval."""
        return half_width(self._scores, 1 / len(self._scores))

    @property
    def tuning_score(self) -> float:
        """What a choice goes by: the score, without failures that count as infinite."""
        failed = {fold.series for fold, run in self._runs.items() if run.failed}
        has_failed = np.array([name in failed for name in by_series(self._runs)])
        kept = self._scores[np.isfinite(self._scores) | ~has_failed]
        with np.errstate(invalid="ignore"):
            return float(kept.mean()) if len(kept) else self.score

    @cached_property
    def _sums(self) -> Array:
        """A row for each series. Rows add up exactly, so one can be taken out again.

        The columns are the infinitely bad folds, the infinitely good ones, the mean of
        the others, and the failures. Infinite scores are counted apart, so that a
        series on which all candidates fail decides nothing.
        """
        sign = 1 if self._metric.greater_is_better else -1
        worst, rows = worst_score(self._metric), []
        for folds in by_series(self._runs).values():
            scores = [self._runs[fold].scores[self._name] for fold in folds]
            gains = [sign * (worst if math.isnan(each) else each) for each in scores]
            mean = Fraction(math.fsum(filter(math.isfinite, gains))) / len(gains)
            failures = sum(map(math.isnan, scores))
            rows.append((gains.count(-math.inf), gains.count(math.inf), mean, failures))
        return np.array(rows, dtype=object)

    @property
    def sort_key(self) -> SortKey:
        """How good it is on all series."""
        return self._key(self._sums.sum(axis=0))

    def keys_on_the_others(self) -> list[SortKey]:
        """Return for each series how good it is on all the other series."""
        return list(map(self._key, self._sums.sum(axis=0) - self._sums))

    def keys_on_each(self) -> list[SortKey]:
        """Return for each series how good it is on that series."""
        return list(map(self._key, self._sums))

    def _key(self, sums: Array) -> SortKey:
        infinitely_bad, infinitely_good, total, failures = sums
        return -infinitely_bad, infinitely_good, round(float(total), DIGITS), -failures


class Pooled:
    """The score of the counts of all series together."""

    def __init__(self, runs: Runs, name: str, metric: CountingMetric) -> None:
        self._table, [counts] = counts_by_series(name, metric, runs)
        self._total = counts.sum(axis=0)
        self._without_each = self._total - counts
        self._is_excused = is_excused(runs, name)

    @property
    def has_failure(self) -> bool:
        """Whether some run has no score."""
        return self._table.failures(self._total) > 0

    @property
    def score(self) -> float:
        """What the leaderboard shows."""
        return math.nan if self._is_excused else self._table.score(self._total)

    @property
    def half_width(self) -> float:
        """Half of the score's 95% interval, with the jackknife's standard error.

        The jackknife asks how much the score varies as each series is left out.
        """
        if self.has_failure:
            return math.nan
        count = len(self._without_each)
        scores = np.array([self._table.score(sums) for sums in self._without_each])
        return half_width(scores, (count - 1) ** 2 / count)

    @property
    def tuning_score(self) -> float:
        """What a choice goes by, beside the failures: the score of the other runs."""
        return self._table.score_without_failures(self._total)

    @property
    def sort_key(self) -> SortKey:
        """How good it is on all series."""
        return self._key(self._total)

    def keys_on_the_others(self) -> list[SortKey]:
        """Return for each series how good it is on all the other series."""
        return [self._key(sums) for sums in self._without_each]

    def _key(self, sums: Array) -> SortKey:
        # Any failure makes the score the worst. If all candidates have one, the other
        # runs still tell them apart.
        score = self._table.score_without_failures(sums)
        gain = score if self._table.metric.greater_is_better else -score
        return -self._table.failures(sums), round(gain, DIGITS)


def summary_of(
    runs: Runs, name: str, metric: BaseSegmentationMetric, pool_all: bool = False
) -> Mean | Pooled:
    """Sum up runs in the way that suits their series, or pool them if that is asked."""
    if is_pooled(metric, runs, pool_all):
        return Pooled(runs, name, metric)
    return Mean(runs, name, metric)
