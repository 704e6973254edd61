"""Add up the counts of many series, and score the sums."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable
from dataclasses import dataclass
from typing import TypeAlias, TypeGuard

import numpy as np

from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.metrics.base import (
    BaseSegmentationMetric,
    in_range,
    seen_by,
    worst_score,
)
from sktime_segmetrics.metrics.boundary import HitMetric
from sktime_segmetrics.metrics.counting import CountingMetric, Counts
from sktime_segmetrics.numerics.arrays import Array

Tally: TypeAlias = dict[Hashable, Counts]  # the counts against each annotator


def can_pool(metric: BaseSegmentationMetric) -> TypeGuard[CountingMetric]:
    """Say whether a metric's score comes from counts, and not from a user's formula."""
    if not isinstance(metric, CountingMetric):
        return False
    cls = type(metric)
    keeps_score = cls._score is CountingMetric._score
    return keeps_score and cls._evaluate is CountingMetric._evaluate


def tally(metric: CountingMetric, case: Case) -> Tally:
    """Return the counts of one prediction."""
    case = seen_by(metric, case)
    if _joins_annotators(metric):
        counts = metric.count_together(case.overlays(False))
    else:
        counts = list(map(metric._count, metric._subjects(case)))
    return dict(zip(case.truths, counts, strict=True))


@dataclass(frozen=True, eq=False)
class CountTable:
    """One metric's counts, with a row for each run. Any sum of rows has a score.

    The first column is 1 for a run that has failed, and the second for one that has
    not. Then come the counts against each annotator. If the runs have different
    annotators, each row has only the mean over its own.
    """

    metric: CountingMetric
    keys: list[Hashable]
    rows: Array

    @staticmethod
    def of(metric: CountingMetric, tallies: list[Tally | None]) -> "CountTable":
        """Lay out the tallies of some runs, with None for a run that has failed."""
        made = [each for each in tallies if each is not None]
        if any(each.keys() != made[0].keys() for each in made):
            made = [{None: mean_counts(each.values())} for each in made]
        annotators = list(made[0]) if made else []
        keys: dict[Hashable, None] = {}
        for each in made:
            for counts in each.values():
                keys |= dict.fromkeys(counts)

        failed = np.array([each is None for each in tallies])
        rows = np.zeros((len(tallies), 2 + len(annotators) * len(keys)))
        rows[:, 0], rows[:, 1] = failed, ~failed
        for row, each in zip((~failed).nonzero()[0], made, strict=True):
            own = [each[name] for name in annotators]
            rows[row, 2:] = [counts.get(key, 0) for counts in own for key in keys]
        return CountTable(metric, list(keys), rows)

    def failures(self, sums: Array) -> int:
        """Return the number of failed runs in a sum of rows."""
        return int(sums[0])

    def score(self, sums: Array) -> float:
        """Return the score of a sum of rows. One failed run makes it the worst."""
        if self.failures(sums):
            return worst_score(self.metric)
        return self.score_without_failures(sums)

    def score_without_failures(self, sums: Array) -> float:
        """Return the score of those runs in a sum that have not failed."""
        metric = self.metric
        if not sums[1]:
            return worst_score(metric)
        by_annotator = []
        for own in sums[2:].reshape(-1, len(self.keys)).tolist():
            by_annotator.append(dict(zip(self.keys, own, strict=True)))
        if _joins_annotators(metric):
            return in_range(metric, metric.score_together(by_annotator))
        scores = list(map(metric._score_counts, by_annotator))
        return in_range(metric, math.fsum(scores) / len(scores))


def _joins_annotators(metric: CountingMetric) -> TypeGuard[HitMetric]:
    return isinstance(metric, HitMetric) and metric.joins_annotators


def mean_counts(counts: Collection[Counts]) -> Counts:
    """Return the mean of several counts."""
    sums: Counts = defaultdict(float)
    for each in counts:
        for key, value in each.items():
            sums[key] += value
    return {key: total / len(counts) for key, total in sums.items()}
