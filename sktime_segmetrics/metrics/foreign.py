"""Give other kinds of metric the interface of ours."""

import inspect
from contextlib import suppress
from typing import Any

import pandas as pd
from sktime.base import BaseObject

from sktime_segmetrics.metrics.base import (
    BaseSegmentationMetric,
    check_params,
    check_series,
    is_detection_metric,
    seen_by,
)
from sktime_segmetrics.model.case import Case
from sktime_segmetrics.model.errors import NotApplicableError, UndefinedError
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.values import has_values


class _Foreign(BaseSegmentationMetric):
    """A metric that is called with segmentations, and not with an overlay."""

    def __init__(self, metric: Any) -> None:
        self.metric = metric
        super().__init__()
        self.value_range = getattr(metric, "value_range", self.value_range)
        if is_detection_metric(metric):
            self.clone_tags(metric, ["requires_y_true", "lower_is_better", "scitype:y"])
        else:
            self.set_tags(
                lower_is_better=not getattr(metric, "greater_is_better", True)
            )

    @property
    def name(self) -> str:
        named = getattr(self.metric, "func", self.metric)  # a functools.partial
        return str(getattr(named, "__name__", type(named).__name__))

    def _score_case(self, case: Case) -> float:
        case.axis.check_known()
        if not self.get_tag("requires_y_true"):
            return float(self._call(None, case))
        if not case.truths:
            raise TypeError(f"{self.name} is missing the argument y_true.")
        scores = [float(self._call(true, case)) for true in case.truths.values()]
        return sum(scores) / len(scores)

    def _call(self, true: Segmentation | None, case: Case) -> Any:
        return self.metric(true, case.pred, case.kept_X)


class _Overriding(_Foreign):
    """One of ours with an ``evaluate`` of its own, which gets all annotators."""

    def _check_series(self, case: Case) -> None:
        check_series(self.metric, case.truths, case.axis, case.X)

    def _score_case(self, case: Case) -> float:
        y_true = case.truths.get(None, case.truths) or None
        return float(self.metric.evaluate(y_true, case.pred, case.kept_X))


class _Sktime(_Foreign):
    def _call(self, true: Segmentation | None, case: Case) -> Any:
        X = case.kept_X
        if not has_values(X):
            index = X if isinstance(X, pd.Index) else None
            X = pd.DataFrame(
                index=pd.RangeIndex(case.axis.samples) if index is None else index
            )
        as_frame = (
            points_frame if self.get_tag("scitype:y") == "points" else events_frame
        )
        y_true = None if true is None else as_frame(true)
        return self.metric(y_true, as_frame(case.pred), pd.DataFrame(X))

    def _check_series(self, case: Case) -> None:
        with suppress(UndefinedError):
            case = seen_by(self, case)
        # Some fail on a side without events, so the test is the truth against itself.
        for true in case.truths.values():
            if true.n_segments > 1:
                try:
                    self._call(true, case.with_prediction(true))
                except (TypeError, ValueError) as error:
                    raise NotApplicableError(str(error)) from error
                return


def points_frame(segmentation: Segmentation) -> pd.DataFrame:
    """Return sktime's frame of change points."""
    return pd.DataFrame({"ilocs": segmentation.change_points})


def events_frame(segmentation: Segmentation) -> pd.DataFrame:
    """Return sktime's frame of segments, which has no row for a gap."""
    events = ~segmentation.labelled({None, *segmentation.ignore})
    return segmentation.to_frame()[events].infer_objects().reset_index(drop=True)


def as_metric(metric: object) -> BaseSegmentationMetric:
    """Return one item of ``scoring=`` as a checked metric of ours."""
    if isinstance(metric, BaseSegmentationMetric):
        check_params(metric)
        plain = type(metric).evaluate is BaseSegmentationMetric.evaluate
        return metric if plain else _Overriding(metric)
    if is_detection_metric(metric):
        return _Sktime(metric)
    if callable(metric) and not isinstance(metric, (type, BaseObject)):
        with suppress(TypeError):
            inspect.signature(metric).bind("y_true", "y_pred", "X")
            return _Foreign(metric)
    raise TypeError(
        "scoring takes instances of metrics, such as Covering() or sktime's detection "
        f"metrics, and functions of (y_true, y_pred, X), but got {metric!r}."
    )
