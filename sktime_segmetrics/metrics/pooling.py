"""Add up the counts of many series, and score the sums."""

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Iterable
from typing import TypeAlias, TypeGuard

from sktime_segmetrics.inputs.arguments import Arguments
from sktime_segmetrics.inputs.doubts import NamesOfSides, ask
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.metrics.base import (
    BaseSegmentationMetric,
    case_of,
    in_range,
    overrides,
    view_of,
)
from sktime_segmetrics.metrics.boundary import HitMetric
from sktime_segmetrics.metrics.classes import Marginals
from sktime_segmetrics.metrics.counting import CountingMetric, Counts

Tally: TypeAlias = dict[Hashable, Counts]  # the counts against each annotator


def can_pool(metric: BaseSegmentationMetric) -> TypeGuard[CountingMetric]:
    """Say whether a metric's score comes from counts, and not from a user's formula."""
    if not isinstance(metric, CountingMetric):
        return False
    return not overrides(metric, "_score", "_evaluate")


def tally(metric: CountingMetric, arguments: Arguments) -> Tally:
    """Return the counts of one prediction."""
    case = case_of(metric, arguments)
    overlays = case.overlays(metric.use_loc)
    if _joins_annotators(metric):
        counts = metric.count_together(overlays)
    else:
        counts = [metric._count(overlay) for overlay in overlays]
    return dict(zip(case.truths, counts, strict=True))


def pooled_score(
    metric: CountingMetric, tallies: list[tuple[Hashable, Tally]]
) -> float:
    """Return the score of the tallies of several series, which come with their names.

    If all series have the same annotators, the counts are added up for each annotator.
    Otherwise each series first takes the mean over its own annotators.
    """
    means = [(series, mean_counts(each.values())) for series, each in tallies]
    if view_of(metric) is View.NAMES:
        labels = {}
        for series, counts in means:
            labels[f"the series {series!r}"] = set(Marginals.of(counts).labels) - {None}
        ask(NamesOfSides(labels))

    annotators = tallies[0][1].keys()
    if all(each.keys() == annotators for _, each in tallies):
        sums = [_sum(each[name] for _, each in tallies) for name in annotators]
    else:
        sums = [_sum(counts for _, counts in means)]

    if _joins_annotators(metric):
        return in_range(metric, metric.score_together(sums))
    return in_range(metric, math.fsum(map(metric._score_counts, sums)) / len(sums))


def _joins_annotators(metric: CountingMetric) -> TypeGuard[HitMetric]:
    return isinstance(metric, HitMetric) and metric.joins_annotators


def mean_counts(counts: Collection[Counts]) -> Counts:
    """Return the mean of several counts."""
    return {key: total / len(counts) for key, total in _sum(counts).items()}


def _sum(counts: Iterable[Counts]) -> Counts:
    total: Counts = defaultdict(float)
    for each in counts:
        for key, value in each.items():
            total[key] += value
    return dict(total)
