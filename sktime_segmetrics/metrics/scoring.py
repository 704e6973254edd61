"""Name metrics, score with many at once, and wrap them as scorers."""

from collections.abc import Callable, Mapping, Sequence, Sized
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import pandas as pd
from sklearn.base import clone
from sktime.detection.base import BaseDetector

from sktime_segmetrics.errors import NotApplicableError
from sktime_segmetrics.inputs.arguments import annotators, read_arguments, read_truths
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.inputs.forms import SegmentationLike, TruthLike, View
from sktime_segmetrics.inputs.labels import estimator_labels
from sktime_segmetrics.inputs.parsing.series import SeriesLike, axis_of, series_or_panel
from sktime_segmetrics.metrics.base import (
    BaseEventMetric,
    BaseSegmentationMetric,
    score_each,
    score_one,
    view_of,
)
from sktime_segmetrics.metrics.catalogue import all_metrics
from sktime_segmetrics.metrics.estimators import read_output
from sktime_segmetrics.metrics.foreign import as_metric
from sktime_segmetrics.model.axis import SampleAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.panel import is_stacked
from sktime_segmetrics.model.values import has_values

Metrics: TypeAlias = dict[str, BaseSegmentationMetric]
# One of ours, one of sktime's detection metrics, or a function (y_true, y_pred, X).
MetricLike: TypeAlias = Callable[..., float]
Scoring: TypeAlias = MetricLike | Sequence[MetricLike] | Mapping[str, MetricLike]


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
    """Score with many metrics at once, reading the input only once.

    If the truth is :class:`Events`, these are the event metrics. Otherwise they are
    all the others, except for ``EditScore`` and the class metrics, which need labels
    that mean the same on both sides. A metric is also left out if it cannot score this
    input. For example, ``RSquaredIndex`` is left out if ``X`` is only a length.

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
    if scoring is not None:
        return _score_named(named_metrics(scoring), y_true, y_pred, X)
    if y_true is None and not has_values(X):
        raise TypeError("score_all needs y_true, or the values of the series as X.")

    truths = [y for _, y in annotators(y_true).values()]
    of_events = bool(truths) and all(isinstance(y, Events) for y in truths)
    metrics = {}
    for metric in _default_metrics(of_events):
        has_its_input = truths if metric.get_tag("requires_y_true") else has_values(X)
        if has_its_input:
            metrics[metric.name] = metric

    view = View.EVENTS if of_events else View.SEGMENTS
    case = read_arguments(y_true, y_pred, series_or_panel(X), view if truths else None)
    scores, refusals = score_each(metrics, case, tolerate=NotApplicableError)
    if len(refusals) == len(scores):
        raise next(iter(refusals.values()))
    return pd.Series(scores).drop(list(refusals))


def _score_named(
    metrics: Metrics, y_true: Any, y_pred: Any, X: Any
) -> "pd.Series[float]":
    """Score with each metric as its own call would."""
    shared = None
    scores = {}
    for name, metric in metrics.items():
        if metric.get_tag("requires_y_true"):
            shared = shared or read_arguments(y_true, y_pred, series_or_panel(X))
            scores[name] = score_one(metric, shared)
        else:  # it may bring its own X, and takes a fold
            scores[name] = metric(y_true, y_pred, X)
    return pd.Series(scores)


# Making the sktime objects would take longer than most calls do.
@lru_cache
def _default_metrics(of_events: bool) -> list[BaseSegmentationMetric]:
    metrics = []
    for cls in all_metrics():
        if issubclass(cls, BaseEventMetric) == of_events and not cls.compares_labels:
            metrics.append(cls())
    return metrics


def as_scorer(metric: MetricLike) -> Callable[..., float]:
    """Wrap a metric as a scikit-learn scorer, ``(estimator, X, y=None)``.

    It scores the estimator's ``predict(X)`` or, if there is none, a clone's
    ``fit_predict(X)``. That output is read as in :func:`evaluate`, so an outlier
    detector's -1 is an alarm. Higher is always better: other metrics are negated.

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
            output = estimator.predict(X)
        else:
            output = clone(estimator).fit_predict(X)
        # What one of sktime's detectors returns has a row for each detection.
        rows = None if isinstance(estimator, BaseDetector) else _number_of_rows(output)
        if is_stacked(X) and rows == len(X):  # so it is no panel
            X = X.reset_index(drop=True)
        X = series_or_panel(X)
        axis, view = axis_of(X), view_of(self.metric)

        are_labels = rows == axis.end
        if are_labels and view.supervised and _number_of_rows(y) == rows:
            y = estimator_labels(y, "y")
        truths = read_truths(y if view.supervised else None, axis)
        pred = read_output(estimator, output, axis, are_labels)
        if are_labels and view in (View.STATES, View.NAMES):
            # The rows of a fold may be scattered, so a hole in their index is no time.
            axis = SampleAxis(0, axis.end)

        score = score_one(self.metric, Case(truths=truths, pred=pred, axis=axis, X=X))
        return score if self.metric.greater_is_better else -score


def _number_of_rows(y: Any) -> int | None:
    has_rows = isinstance(y, Sized) and not isinstance(y, Mapping | Events)
    return len(y) if has_rows else None
