"""One detector's runs under one metric, summed up over the series.

That is their mean, or their pooled score.
"""

import math
import operator
from collections.abc import Hashable, Iterable, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from sktime_segmetrics.metrics.base import BaseSegmentationMetric, worst_score
from sktime_segmetrics.metrics.counting import CountingMetric
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.studies.entries import Runs, by_series, is_excused, series_means
from sktime_segmetrics.studies.pooling import counts_by_series, is_pooled
from sktime_segmetrics.studies.statistics import DIGITS, half_width

# Of two candidates of a parameter grid, the one with the larger standing is better.
Standing: TypeAlias = tuple[float, ...]


class _Merit(NamedTuple):
    """Scores that are summed exactly, so that one series can be taken out again.

    Higher is better, whatever the metric's direction. Infinite scores are counted
    apart from the sum, so that a series on which all candidates fail decides nothing.
    """

    infinitely_bad: int
    infinitely_good: int
    total: Fraction
    failures: int

    @staticmethod
    def of(scores: Sequence[float], metric: BaseSegmentationMetric) -> "_Merit":
        """Return the merit of one series' folds. NaN counts as the worst score."""
        gains, failures = [], 0
        for score in scores:
            if math.isnan(score):
                score = worst_score(metric)
                failures += 1
            gains.append(score if metric.greater_is_better else -score)
        mean = Fraction(math.fsum(filter(math.isfinite, gains))) / len(gains)
        return _Merit(gains.count(-math.inf), gains.count(math.inf), mean, failures)

    @staticmethod
    def sum_of(merits: Iterable["_Merit"]) -> "_Merit":
        return _Merit._make(map(sum, zip(*merits, strict=True)))

    def without(self, part: "_Merit") -> "_Merit":
        return _Merit._make(map(operator.sub, self, part))

    @property
    def standing(self) -> Standing:
        """Of equal scores, the one with fewer failures is better."""
        total = round(float(self.total), DIGITS)
        return -self.infinitely_bad, self.infinitely_good, total, -self.failures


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
    def _merits(self) -> dict[Hashable, _Merit]:
        merits = {}
        for series, folds in by_series(self._runs).items():
            scores = [self._runs[fold].scores[self._name] for fold in folds]
            merits[series] = _Merit.of(scores, self._metric)
        return merits

    @property
    def standing(self) -> Standing:
        """How good it is on all series."""
        return _Merit.sum_of(self._merits.values()).standing

    def standings_on_the_others(self) -> list[Standing]:
        """Return for each series how good it is on all the other series."""
        total = _Merit.sum_of(self._merits.values())
        return [total.without(own).standing for own in self._merits.values()]

    def standings_on_each(self) -> list[Standing]:
        """Return for each series how good it is on that series."""
        return [own.standing for own in self._merits.values()]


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
    def standing(self) -> Standing:
        """How good it is on all series."""
        return self._standing(self._total)

    def standings_on_the_others(self) -> list[Standing]:
        """Return for each series how good it is on all the other series."""
        return [self._standing(sums) for sums in self._without_each]

    def _standing(self, sums: Array) -> Standing:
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


def best_of(standings: Sequence[Standing]) -> int:
    """Return the number of the best candidate, and the first among equals."""
    return standings.index(max(standings))
