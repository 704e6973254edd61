"""Give other kinds of metric the interface of ours."""

import inspect
from typing import Any

import pandas as pd
from sktime.base import BaseObject
from sktime.performance_metrics.detection import TimeSeriesAUPRC

from sktime_segmetrics.errors import NotApplicableError
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.metrics.base import (
    BaseSegmentationMetric,
    check_params,
    is_detection_metric,
    view_of,
)
from sktime_segmetrics.metrics.frames import FrameKind

_SHARED_TAGS = ["requires_y_true", "lower_is_better", "scitype:y"]


class _Wrapper(BaseSegmentationMetric):
    """Holds a metric of another kind, and has its name and its range."""

    def __init__(self, metric: Any) -> None:
        self.metric = metric
        super().__init__()
        self.value_range = getattr(metric, "value_range", self.value_range)

    @property
    def name(self) -> str:
        named = getattr(self.metric, "func", self.metric)  # a functools.partial
        return str(getattr(named, "__name__", type(named).__name__))


class _Function(_Wrapper):
    """A function ``(y_true, y_pred, X)``, which gets two segmentations."""

    def __init__(self, metric: Any) -> None:
        super().__init__(metric)
        self.set_tags(lower_is_better=not getattr(metric, "greater_is_better", True))

    def _score_case(self, case: Case) -> float:
        case.axis.check_known()
        pred, scores = case.pred.as_segmentation(), []
        for true in case.truths.values():
            scores.append(float(self.metric(true.as_segmentation(), pred, case.kept_X)))
        return sum(scores) / len(scores)


class _WithOwnCall(_Wrapper):
    """One of ours with a call of its own, which gets all annotators at once."""

    def __init__(self, metric: BaseSegmentationMetric) -> None:
        super().__init__(metric)
        self.clone_tags(metric, _SHARED_TAGS)
        self._looks_at = view_of(metric)
        self.X = getattr(metric, "X", None)

    def _score_case(self, case: Case) -> float:
        view = view_of(self)
        truths = {name: true.value(view) for name, true in case.truths.items()}
        y_true = truths[None] if list(truths) == [None] else truths or None
        return float(self.metric(y_true, case.pred.value(view), case.kept_X))


class _Sktime(_Wrapper):
    """One of sktime's detection metrics, which gets frames of points or of segments."""

    def __init__(self, metric: Any) -> None:
        super().__init__(metric)
        self.clone_tags(metric, _SHARED_TAGS)
        if isinstance(metric, TimeSeriesAUPRC):
            # It sets no direction, and so inherits the wrong one.
            self.set_tags(lower_is_better=False)
        if self.get_tag("scitype:y") == "points":
            self._frames = FrameKind.AS_GIVEN

    def _evaluate(self, y_true: Any, y_pred: Any, X: Any) -> float:
        if not isinstance(X, pd.DataFrame):
            raise NotApplicableError(
                "sktime's metrics count samples. Pass the series, its index or its "
                "length as X."
            )
        try:
            return float(self.metric(y_true, y_pred, X))
        except (TypeError, ValueError) as error:
            # Some fail on a side without rows, which is no refusal of the series.
            if y_pred.empty:
                raise
            raise NotApplicableError(str(error)) from error


def as_metric(metric: object) -> BaseSegmentationMetric:
    """Return one item of ``scoring=`` as a checked metric of ours."""
    if isinstance(metric, BaseSegmentationMetric):
        check_params(metric)
        return _WithOwnCall(metric) if _has_own_call(metric) else metric
    if is_detection_metric(metric):
        return _Sktime(metric)
    if _takes_three_arguments(metric):
        return _Function(metric)
    raise TypeError(
        "scoring takes instances of metrics, such as Covering() or sktime's detection "
        f"metrics, and functions of (y_true, y_pred, X). It got {metric!r}."
    )


def _has_own_call(metric: BaseSegmentationMetric) -> bool:
    cls, base = type(metric), BaseSegmentationMetric
    return cls.evaluate is not base.evaluate or cls.__call__ is not base.__call__


def _takes_three_arguments(function: object) -> bool:
    if not callable(function) or isinstance(function, type | BaseObject):
        return False
    try:
        inspect.signature(function).bind("y_true", "y_pred", "X")
    except TypeError:
        return False
    return True
