"""List metrics, name them, score with many at once, and wrap them as scorers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, TypeAlias

import pandas as pd
from sklearn.base import clone
from sktime.detection.base import BaseDetector

from sktime_segmetrics.inputs.arguments import read_case
from sktime_segmetrics.inputs.forms import SegmentationLike, TruthLike
from sktime_segmetrics.inputs.sequences import per_sample
from sktime_segmetrics.inputs.series import SeriesLike
from sktime_segmetrics.metrics import (
    boundary,
    classes,
    overlap,
    partition,
    unsupervised,
)
from sktime_segmetrics.metrics.base import BaseSegmentationMetric, read_for, score_case
from sktime_segmetrics.metrics.foreign import as_metric
from sktime_segmetrics.model.columns import as_column
from sktime_segmetrics.model.errors import NotApplicableError
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.values import has_values

Metrics: TypeAlias = dict[str, BaseSegmentationMetric]
# One of ours, one of sktime's detection metrics, or a function (y_true, y_pred, X).
MetricLike: TypeAlias = Callable[..., float]
Scoring: TypeAlias = MetricLike | Sequence[MetricLike] | Mapping[str, MetricLike]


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
    known = BaseSegmentationMetric.get_class_tags() if wanted else {}
    if unknown := [tag for tag in wanted if tag not in known]:
        raise ValueError(
            f"Metrics have no tag {unknown[0]!r}. Filter by scitype:y, requires_X, "
            "requires_y_true or lower_is_better."
        )
    return [
        member
        for family in (partition, overlap, classes, boundary, unsupervised)
        for name, member in vars(family).items()
        if isinstance(member, type)
        and issubclass(member, BaseSegmentationMetric)
        and member.__module__ == family.__name__
        and not name.startswith("_")
        and all(member.get_class_tag(tag) == value for tag, value in wanted.items())
    ]


def named_metrics(scoring: Scoring) -> Metrics:
    """Check ``scoring=``, and give each of its metrics a name of its own."""
    if isinstance(scoring, Mapping):
        pairs = [(name, as_metric(metric)) for name, metric in scoring.items()]
    else:
        listed = scoring if isinstance(scoring, (list, tuple)) else [scoring]
        pairs = [(metric.name, metric) for metric in map(as_metric, listed)]
    if not pairs:
        raise ValueError("scoring is empty, but needs at least one metric.")
    metrics: Metrics = {}
    for name, metric in pairs:
        free, number = str(name), 1
        while free in metrics:
            number += 1
            free = f"{name}_{number}"
        metrics[free] = metric
    return metrics


def score_all(
    y_true: "TruthLike | None",
    y_pred: SegmentationLike,
    X: "SeriesLike | None" = None,
    scoring: Scoring | None = None,
) -> "pd.Series[float]":
    """Score with every metric that applies, reading the input only once.

    Left out are ``EditScore`` and the class metrics, which compare the labels'
    values, and each metric that lacks something: the truth, numeric values in ``X``,
    an index that gives lengths, the series' length, samples to count, or room under
    its stated limit.

    Parameters
    ----------
    y_true, y_pred, X
        As in the call of a metric. ``y_true`` may be None.
    scoring : metric, or list or mapping of metrics, optional
        Use exactly these, each as if it were called alone.

    Returns
    -------
    pd.Series
        The scores, by metric name.

    See Also
    --------
    all_metrics : The classes.

    Examples
    --------
    >>> from sktime_segmetrics import score_all
    >>> score_all([5], [4], X=10)[["RandIndex", "Covering", "Pk"]].round(3)
    RandIndex    0.820
    Covering     0.817
    Pk           0.286
    dtype: float64
    """
    if y_true is None and not has_values(X):
        raise TypeError("score_all needs y_true, or the values of the series as X.")
    if scoring is not None:
        metrics = named_metrics(scoring)
        case = read_for(metrics.values(), y_true, y_pred, X)
        return pd.Series(score_case(metrics, case).values)
    case = read_case(y_true, y_pred, X)
    metrics = {
        metric.name: metric
        for metric in _default_metrics()
        if (case.truths if metric.get_tag("requires_y_true") else has_values(X))
    }
    scores, refusals = score_case(metrics, case, tolerate=NotApplicableError)
    if len(refusals) == len(scores):
        raise next(iter(refusals.values()))
    return pd.Series({name: s for name, s in scores.items() if name not in refusals})


# Making the sktime objects would take longer than most calls do.
@lru_cache
def _default_metrics() -> list[BaseSegmentationMetric]:
    return [metric() for metric in all_metrics() if not metric.compares_labels]


def as_scorer(metric: MetricLike) -> Callable[..., float]:
    """Wrap a metric as a scikit-learn scorer, ``(estimator, X, y=None)``.

    It scores the estimator's ``predict(X)`` or, if there is none, a clone's
    ``fit_predict(X)``. Higher is always better: other metrics are negated.

    See Also
    --------
    DetectorGridSearch : A search for detectors.

    Examples
    --------
    >>> from sklearn.cluster import KMeans
    >>> from sktime_segmetrics import RSquaredIndex, as_scorer
    >>> X = [[1], [3], [7], [9]]
    >>> as_scorer(RSquaredIndex())(KMeans(2, n_init=5, random_state=0).fit(X), X)
    0.9
    """
    return _Scorer(as_metric(metric))


@dataclass(frozen=True)
class _Scorer:
    metric: BaseSegmentationMetric

    def __call__(self, estimator: Any, X: Any, y: Any = None) -> float:
        if hasattr(estimator, "predict"):
            y_pred = estimator.predict(X)
        else:
            y_pred = clone(estimator).fit_predict(X)
        # Other estimators give a label per row, and rows are often shuffled, so a
        # table's index is no time axis.
        if isinstance(estimator, BaseDetector):
            score = self.metric(y, y_pred, X)
        else:
            pred = per_sample(as_column(y_pred, "y_pred"), "y_pred")
            if self.metric.get_tag("requires_y_true"):
                X = int(pred.edges[-1])
                if (
                    not isinstance(y, (Mapping, Segmentation, type(None)))
                    and len(y) == X
                ):
                    y = per_sample(as_column(y, "y"), "y")
            else:
                y = None
            case = replace(read_case(y, pred, X), literal=True)
            [score] = score_case({"": self.metric}, case).values.values()
        return score if self.metric.greater_is_better else -score
