"""Which candidate of a parameter grid is the best."""

import math
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from sktime_segmetrics.metrics.base import BaseSegmentationMetric, worst_score
from sktime_segmetrics.studies.entries import Runs, by_series, folds_that_count
from sktime_segmetrics.studies.statistics import DIGITS


@dataclass(frozen=True)
class Merit:
    """A candidate's scores, summed exactly, so that one series can be taken out again.

    Higher is better, whatever the metric's direction. Infinite scores are counted
    apart from the sum, so that a series on which all candidates fail decides nothing.
    """

    infinitely_bad: int = 0
    infinitely_good: int = 0
    total: Fraction = Fraction(0)
    failures: int = 0

    @staticmethod
    def of(scores: Sequence[float], metric: BaseSegmentationMetric) -> "Merit":
        """Return the merit of one series' folds. NaN counts as the worst score."""
        gains, failures = [], 0
        for score in scores:
            if math.isnan(score):
                score = worst_score(metric)
                failures += 1
            gains.append(score if metric.greater_is_better else -score)
        mean = Fraction(math.fsum(filter(math.isfinite, gains))) / len(gains)
        return Merit(gains.count(-math.inf), gains.count(math.inf), mean, failures)

    def plus(self, other: "Merit", sign: int = 1) -> "Merit":
        """Return the sum with another merit or, with the sign -1, the difference."""
        return Merit(
            self.infinitely_bad + sign * other.infinitely_bad,
            self.infinitely_good + sign * other.infinitely_good,
            self.total + sign * other.total,
            self.failures + sign * other.failures,
        )

    @property
    def order(self) -> tuple[int, int, float, int]:
        """Larger for a better candidate. Of equal scores, fewer failures are better."""
        total = round(float(self.total), DIGITS)
        return -self.infinitely_bad, self.infinitely_good, total, -self.failures


def merits_by_series(
    runs: Runs, name: str, metric: BaseSegmentationMetric
) -> dict[Hashable, Merit]:
    """Return a candidate's merit on each series that counts under a metric."""
    merits = {}
    for series, folds in by_series(folds_that_count(runs, metric)).items():
        merits[series] = Merit.of([runs[fold].scores[name] for fold in folds], metric)
    return merits


def total_of(merits: Iterable[Merit]) -> Merit:
    """Return the sum of merits."""
    total = Merit()
    for merit in merits:
        total = total.plus(merit)
    return total


def best_of(merits: Sequence[Merit]) -> int:
    """Return the number of the best candidate, and the first among equals."""
    return max(range(len(merits)), key=lambda number: merits[number].order)
