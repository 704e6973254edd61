"""Metrics in two steps: counts that add up over series, and the score of those."""

from typing import Any, TypeAlias

from sktime_segmetrics.metrics.base import BaseSegmentationMetric, Subject

Counts: TypeAlias = dict[Any, float]


class CountingMetric(BaseSegmentationMetric[Subject]):
    """Base class of the metrics that can be pooled.

    A subclass writes ``_count`` and ``_score_counts`` in place of ``_score``. To pool a
    study, its counts are added up key by key, and the sums are scored.
    """

    def _count(self, overlay: Subject) -> Counts:
        """Return what there is to count in one truth and one prediction."""
        raise NotImplementedError

    def _score_counts(self, counts: Counts) -> float:
        """Return the score of these counts."""
        raise NotImplementedError

    def _score(self, overlay: Subject) -> float:
        return self._score_counts(self._count(overlay))


def share(part: float, whole: float, other_side: float) -> float:
    """Return a precision or a recall. 0 of 0 is 1 if the other side is empty too."""
    if whole:
        return part / whole
    return 0.0 if other_side else 1.0


def f1(precision: float, recall: float) -> float:
    """Return the harmonic mean."""
    return 2 * precision * recall / (precision + recall) if precision else 0.0
