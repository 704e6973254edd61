"""The list of all metrics."""

from collections.abc import Mapping
from types import ModuleType
from typing import Any

from sktime_segmetrics import __all__ as PUBLIC_NAMES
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


def _public_metrics(*families: ModuleType) -> list[type[BaseSegmentationMetric]]:
    """Return the classes that these files define and the package exports, in order."""
    return [
        member
        for family in families
        for name, member in vars(family).items()
        if name in PUBLIC_NAMES and member.__module__ == family.__name__
    ]


_METRICS = _public_metrics(partition, overlap, classes, boundary)
_METRICS += _public_metrics(events, affiliation, ranges, nab, unsupervised)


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
