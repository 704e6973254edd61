"""The list of all metrics."""

from collections.abc import Mapping
from typing import Any

from sktime_segmetrics.metrics import (
    affiliation,
    boundary,
    classes,
    events,
    nab,
    overlap,
    partition,
    ranges,
    unsupervised,
)
from sktime_segmetrics.metrics.base import BaseSegmentationMetric

_METRICS: list[type[BaseSegmentationMetric]] = [
    partition.RandIndex,
    partition.AdjustedRandIndex,
    partition.PairwiseF1,
    partition.NormalizedMutualInfo,
    partition.AdjustedMutualInfo,
    partition.MatchedAccuracy,
    overlap.Covering,
    overlap.Coverage,
    overlap.Purity,
    overlap.SegmentalF1,
    overlap.EditScore,
    classes.Accuracy,
    classes.CohenKappa,
    classes.ClassF1,
    classes.ClassIoU,
    boundary.BoundaryPrecision,
    boundary.BoundaryRecall,
    boundary.BoundaryF1,
    boundary.HausdorffDistance,
    boundary.MeanBoundaryDistance,
    boundary.AnnotationError,
    boundary.Pk,
    boundary.WindowDiff,
    events.EventRecall,
    events.EventPrecision,
    events.EventF1,
    events.FalseAlarms,
    events.DetectionDelay,
    affiliation.AffiliationPrecision,
    affiliation.AffiliationRecall,
    affiliation.AffiliationF1,
    ranges.RangeRecall,
    ranges.RangePrecision,
    ranges.RangeF1,
    nab.NABScore,
    unsupervised.RSquaredIndex,
    unsupervised.CalinskiHarabasz,
    unsupervised.DaviesBouldin,
    unsupervised.BIC,
]


def all_metrics(
    filter_tags: Mapping[str, Any] | None = None, **tags: Any
) -> list[type[BaseSegmentationMetric]]:
    """List the library's metric classes, by family.

    Parameters
    ----------
    filter_tags : mapping, optional
        Keep the classes whose tags have these values.
    **tags
        The same, as keywords.

    See Also
    --------
    score_all : Score with all that apply.

    Examples
    --------
    >>> from sktime_segmetrics import all_metrics
    >>> [metric.__name__ for metric in all_metrics(requires_y_true=False)]
    ['RSquaredIndex', 'CalinskiHarabasz', 'DaviesBouldin', 'BIC']
    """
    wanted = {**(filter_tags or {}), **tags}
    found = list(_METRICS)
    for tag, value in wanted.items():
        if tag not in BaseSegmentationMetric.get_class_tags():
            raise ValueError(
                f"Metrics have no tag {tag!r}. Filter by scitype:y, requires_X, "
                "requires_y_true or lower_is_better."
            )
        found = [metric for metric in found if metric.get_class_tag(tag) == value]
    return found
