"""The base classes of all metrics. Only this file imports sktime's private base."""

import math
import warnings
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic, NamedTuple, TypeVar, cast

import numpy as np
from sklearn.exceptions import UndefinedMetricWarning
from sktime.performance_metrics.detection._base import BaseDetectionMetric

from sktime_segmetrics.convert.columns import SequenceLike
from sktime_segmetrics.errors import (
    LabelsError,
    MayBePointsError,
    NotApplicableError,
    UndefinedError,
    UnknownLengthError,
)
from sktime_segmetrics.inputs.arguments import read_arguments
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.inputs.fold_rows import (
    has_form_of_fold,
    may_be_direct_call,
    rows_of_fold,
)
from sktime_segmetrics.inputs.forms import SegmentationLike, TruthLike, View
from sktime_segmetrics.inputs.labels import estimator_labels
from sktime_segmetrics.inputs.parsing.series import SeriesLike, series_or_panel
from sktime_segmetrics.metrics.frames import FrameKind, sktime_frames
from sktime_segmetrics.model.fit import Fit
from sktime_segmetrics.model.overlay import EventOverlay, Overlay
from sktime_segmetrics.model.panel import PanelAxis

# What a metric's formula gets: an Overlay, an EventOverlay or a Fit. The default is for
# annotations that mean any metric. Python's own TypeVar has defaults from 3.13 on.
if TYPE_CHECKING:
    import typing_extensions

    Subject = typing_extensions.TypeVar("Subject", default=Any)
else:
    Subject = TypeVar("Subject")

# A score that leaves its range by no more than this is off by rounding.
_ROUNDING = 1e-9


class BaseSegmentationMetric(BaseDetectionMetric, Generic[Subject]):
    """Base class of all metrics. A subclass gives its tags, its range and its formula.

    The formula is the method ``_score``. It gets an :class:`Overlay` of the truth and
    the prediction, from which ignored stretches are already gone. With several
    annotators it is called for each, and the scores are averaged. You may write
    sktime's ``_evaluate(y_true, y_pred, X)`` instead, which gets sktime's frames. If
    the metric has parameters, check them in ``_check_params``.

    The tag ``lower_is_better`` gives the direction, and is True unless you set it.
    With the tag ``requires_y_true`` off, the formula gets a :class:`Fit`. With the tag
    ``requires_X`` on, a call without ``X`` is refused.

    Parameters
    ----------
    use_loc : bool, default=False
        Weigh each sample by its duration on ``X.index``. Otherwise all count equally.

    Attributes
    ----------
    value_range : tuple of float
        The lowest and highest score. Rounding errors are clipped to it.
    symmetric : bool
        Whether truth and prediction can swap places. False unless set.
    compares_labels : bool
        Whether, by default, renaming the labels of one side can change the score.

    See Also
    --------
    Overlay : What the formula gets.

    Examples
    --------
    >>> from sktime_segmetrics import BaseSegmentationMetric
    >>> class LongestPiece(BaseSegmentationMetric):
    ...     _tags = {"lower_is_better": False}
    ...     value_range = (0.0, 1.0)
    ...
    ...     def _score(self, overlay):
    ...         return overlay.lengths.max() / overlay.total
    >>> LongestPiece()([5], [4], X=10)
    0.5
    """

    _tags: dict[str, Any] = {
        "authors": "sktime-segmetrics developers",
        "maintainers": "sktime-segmetrics developers",
        "scitype:y": "segments",
    }
    value_range: tuple[float, float] = (-math.inf, math.inf)
    symmetric = False
    compares_labels = False
    # What the metric looks at, which decides how its input is read. If it is None,
    # `view_of` takes it from the tags.
    _looks_at: View | None = None
    # The frames that `_evaluate` gets. If it is None, they follow from the view.
    _frames: FrameKind | None = None

    def __init__(self, use_loc: bool = False) -> None:
        self.use_loc = use_loc
        super().__init__()  # type: ignore[no-untyped-call]

    @property
    def name(self) -> str:
        """The name of the metric's column in results."""
        return str(type(self).__name__)

    @property
    def __name__(self) -> str:
        return self.name

    @property
    def greater_is_better(self) -> bool:
        """The direction, in the form that sktime's tuners ask for."""
        return not self.get_tag("lower_is_better")

    def __call__(
        self,
        y_true: "TruthLike | None" = None,
        y_pred: "SegmentationLike | None" = None,
        X: "SeriesLike | None" = None,
        **kwargs: Any,
    ) -> float:
        """Score a segmentation, as :meth:`evaluate` does."""
        return self.evaluate(y_true, y_pred, X, **kwargs)

    def evaluate(  # type: ignore[override]
        self,
        y_true: "TruthLike | None" = None,
        y_pred: "SegmentationLike | None" = None,
        X: "SeriesLike | None" = None,
        *,
        y_train: Any = None,
        y_pred_benchmark: Any = None,
    ) -> float:
        """Score a segmentation.

        Parameters
        ----------
        y_true : segmentation, or mapping from annotator to segmentation
            The truth. An unsupervised metric ignores it, and takes a lone
            argument as ``y_pred``.
        y_pred : segmentation
            Segments, change points or labels per sample.
        X : frame, Series, array, pd.Index, int or pd.Interval, optional
            The series, or only its index or its length. If there are no samples, it is
            the stretch of time to score.
        y_train, y_pred_benchmark : optional
            sktime's forecasting evaluators pass these. Their values are not used.

        Returns
        -------
        float
            The score. If it is undefined, you get NaN and an
            ``UndefinedMetricWarning``.
        """
        self._check_params()
        if X is None and isinstance(self, BaseUnsupervisedMetric):
            if _is_fold(self, y_true, y_pred, y_train):
                return _score_fold(self, y_true, y_pred)
        try:
            return score_one(self, read_call(self, y_true, y_pred, X))
        except MayBePointsError as error:
            # A tiny fold may have no repeat, and must not raise; see `_score_fold`.
            # sktime's classifiers predict arrays.
            is_array = isinstance(y_pred, np.ndarray)
            if not (is_array and has_form_of_fold(y_true, y_pred)):
                raise
            return _undefined(self, error, stacklevel=4)

    def _check_params(self) -> None:
        """Refuse bad parameters. sktime wants the constructor only to store them."""
        check_flag("use_loc", self.use_loc)

    def _score(self, subject: Subject, /) -> float:
        """Compute the score from an ``Overlay``, an ``EventOverlay`` or a ``Fit``."""
        raise NotImplementedError(f"{self.name} must define _score.")

    def _subjects(self, case: Case) -> list[Subject]:
        """Return what ``_score`` gets: an overlay for each annotator, or one fit."""
        subjects: list[Overlay] | list[EventOverlay] | list[Fit]
        if not case.truths:
            subjects = [case.fit]
        elif self._looks_at is View.EVENTS:
            subjects = case.event_overlays(self.use_loc)
        else:
            subjects = case.overlays(self.use_loc)
        return cast("list[Subject]", subjects)

    def _score_case(self, case: Case) -> float:
        """Return the mean of ``_score`` over the annotators, or its value on X."""
        scores = list(map(self._score, self._subjects(case)))
        return math.fsum(scores) / len(scores)

    def _evaluate(self, y_true: Any, y_pred: Any, X: Any) -> float:
        """Score sktime's frames. A subclass that overrides this may call it."""
        return self._score_case(seen_by(self, read_call(self, y_true, y_pred, X)))

    @classmethod
    def get_test_params(cls, parameter_set: str = "default") -> list[dict[str, Any]]:
        """Return parameter sets for sktime's conformance checks."""
        defaults = cls.get_param_defaults()
        sets: list[dict[str, Any]] = [{}]
        for name, value in defaults.items():
            if isinstance(value, bool):
                sets.append({name: not value})
        return sets


class BaseUnsupervisedMetric(BaseSegmentationMetric[Fit]):
    """Base class of metrics that judge a segmentation by the values of ``X``.

    Parameters
    ----------
    X : frame, Series or array, optional
        The series to use in calls that pass none. A panel, with one label per
        series, is scored as a clustering of whole series.
    y : Series or array, optional
        The true label of each row or series of ``X``. Pass both to use the metric as
        ``scoring=`` in a cross-validation. ``y`` only shows which rows are in a fold.

    See Also
    --------
    Fit : What the formula gets.

    Examples
    --------
    >>> from sktime_segmetrics import BaseUnsupervisedMetric
    >>> class ResidualSquares(BaseUnsupervisedMetric):
    ...     def _score(self, fit):
    ...         return fit.within.sum() / fit.scale**2
    >>> ResidualSquares()([2], X=[1, 3, 7, 9])
    4.0
    """

    _tags = {"requires_X": True, "requires_y_true": False}

    def __init__(
        self, X: "SeriesLike | None" = None, y: "SequenceLike | None" = None
    ) -> None:
        self.X = X
        self.y = y
        super().__init__()
        if X is not None:
            self.set_tags(requires_X=False)

    @classmethod
    def get_test_params(cls, parameter_set: str = "default") -> list[dict[str, Any]]:
        """Return parameter sets that bind ``X``, which one of sktime's checks omits."""
        values = np.array([8.0, 4, 3, 7, 10, 12])
        return [{"X": values}, {"X": np.column_stack((values, values**2))}]


class BaseEventMetric(BaseSegmentationMetric[EventOverlay]):
    """Base class of metrics that compare alarms with true events.

    Both sides are read as :class:`Events`, and ``_score`` gets an
    :class:`EventOverlay` of them.

    Parameters
    ----------
    use_loc : bool, default=False
        Weigh each sample by its duration on ``X.index``. Otherwise all count equally.

    See Also
    --------
    EventOverlay : What the formula gets.

    Examples
    --------
    >>> from sktime_segmetrics import BaseEventMetric
    >>> class FalseTime(BaseEventMetric):
    ...     def _score(self, overlay):
    ...         return (overlay.pred_lengths - overlay.pred_covered).sum()
    >>> FalseTime()([(10, 20)], [(15, 30)], X=100)
    10.0
    """

    _looks_at = View.EVENTS


def view_of(metric: BaseSegmentationMetric) -> View:
    """Return what a metric looks at."""
    if metric._looks_at is not None:
        return metric._looks_at
    if not metric.get_tag("requires_y_true"):
        return View.VALUES
    if metric.get_tag("scitype:y") == "points":
        return View.BOUNDARIES
    return View.SEGMENTS


def read_call(metric: BaseSegmentationMetric, y_true: Any, y_pred: Any, X: Any) -> Case:
    """Read the arguments of a call of this metric."""
    view = view_of(metric)
    supervised = view.supervised
    if y_pred is None and not supervised:
        y_true, y_pred = None, y_true
    if y_pred is None:
        raise TypeError(f"{metric.name} is missing the argument y_pred.")

    if X is None:
        X = getattr(metric, "X", None)
    if X is None and metric.get_tag("requires_X"):
        raise TypeError(f"{metric.name} needs the series. Pass it as X= in the call.")
    if not supervised:
        y_true = None
    X = series_or_panel(X)
    # sktime's frames need each side both as a segmentation and as events.
    return read_arguments(y_true, y_pred, X, None if _takes_frames(metric) else view)


def _is_fold(
    metric: BaseUnsupervisedMetric, y_true: Any, y_pred: Any, y_train: Any
) -> bool:
    """Say whether a call without ``X`` asks a metric without truth to score a fold."""
    if not has_form_of_fold(y_true, y_pred):
        return False
    if metric.y is not None or y_train is not None:
        return True
    return not may_be_direct_call(y_true, y_pred, metric.X)


def _score_fold(metric: BaseUnsupervisedMetric, y_true: Any, y_pred: Any) -> float:
    """Score the rows of one fold, or give NaN.

    It must not raise, as sktime would then report another metric's score as ours.
    """
    try:
        if metric.X is None or metric.y is None:
            raise UndefinedError(
                "It is called on a fold of a cross-validation. To find the fold's "
                f"rows, it needs all the data and labels: {metric.name}(X=X, y=y)."
            )
        rows = rows_of_fold(y_true, metric.X, metric.y)
        labels = estimator_labels(y_pred, "y_pred")
        return apply_formula(metric, read_call(metric, None, labels, rows))
    except (TypeError, ValueError) as error:
        return _undefined(metric, error)


def seen_by(metric: BaseSegmentationMetric, case: Case) -> Case:
    """Return a case as a metric gets it: checked, and without the ignored stretches."""
    view = view_of(metric)
    if view.supervised and not case.truths:
        raise TypeError(f"{metric.name} is missing the argument y_true.")
    if isinstance(case.axis, PanelAxis) and _needs_order(metric, view):
        raise NotApplicableError(
            f"X holds several series, and {metric.name} needs an order, which they "
            "lack. To score the segments of each series, use benchmark, with "
            "datasets.from_panel."
        )
    return case.checked(view).without_ignored()


def _needs_order(metric: BaseSegmentationMetric, view: View) -> bool:
    if view is View.EVENTS:  # a class metric of events only counts their samples
        return not metric.compares_labels
    return view in (View.SEGMENTS, View.BOUNDARIES)


def _takes_frames(metric: BaseSegmentationMetric) -> bool:
    return type(metric)._evaluate is not BaseSegmentationMetric._evaluate


def apply_formula(metric: BaseSegmentationMetric, case: Case) -> float:
    """Return a score, and let every error through. Every score comes from here."""
    case = seen_by(metric, case)
    if not _takes_frames(metric):
        return in_range(metric, metric._score_case(case))
    kind = metric._frames or FrameKind.of(view_of(metric), metric.get_tag("scitype:y"))
    scores = []
    for y_true, y_pred, X in sktime_frames(case, kind):
        scores.append(float(metric._evaluate(y_true, y_pred, X)))
    return in_range(metric, sum(scores) / len(scores))


def in_range(metric: BaseSegmentationMetric, score: float) -> float:
    """Return a score without a rounding error that takes it out of its range."""
    low, high = metric.value_range
    if low - _ROUNDING <= score < low:
        return float(low)
    if high < score <= high + _ROUNDING:
        return float(high)
    return float(score)


def score_one(
    metric: BaseSegmentationMetric,
    case: Case,
    let_through: type[Exception] | tuple[()] = (),
) -> float:
    """Return a score or, if it is undefined, NaN with a warning."""
    try:
        return apply_formula(metric, case)
    except (UnknownLengthError, LabelsError) as error:
        if isinstance(error, let_through) or not case.must_give_float:
            raise
        return _undefined(metric, error)
    except UndefinedError as error:
        return _undefined(metric, error)


def _undefined(
    metric: BaseSegmentationMetric, reason: Exception, stacklevel: int = 5
) -> float:
    message = f"{metric.name} is undefined, and gives NaN. {reason}"
    warnings.warn(message, UndefinedMetricWarning, stacklevel=stacklevel)
    return math.nan


class Scores(NamedTuple):
    """Each metric's score by name, and the errors of those that have none."""

    values: dict[str, float]
    errors: dict[str, Exception]


def score_each(
    metrics: Mapping[str, BaseSegmentationMetric],
    case: Case,
    tolerate: type[Exception] | tuple[()] = (),
) -> Scores:
    """Score with several metrics. An error of the kind ``tolerate`` gives NaN."""
    scores = Scores(dict.fromkeys(metrics, math.nan), {})
    for name, metric in metrics.items():
        try:
            scores.values[name] = score_one(metric, case, tolerate)
        except tolerate as error:
            scores.errors[name] = error
    return scores


def is_detection_metric(metric: object) -> bool:
    """Say whether this is one of sktime's metrics for detectors, or one of ours."""
    return isinstance(metric, BaseDetectionMetric)


def check_params(metric: BaseSegmentationMetric) -> None:
    """Refuse a metric whose parameters are bad."""
    metric._check_params()


def worst_score(metric: BaseSegmentationMetric) -> float:
    """Return what a failure counts as."""
    low, high = metric.value_range
    return low if metric.greater_is_better else high


def check_choice(name: str, value: object, *choices: str) -> None:
    """Refuse a parameter that is none of its choices."""
    if value not in choices:
        options = " or ".join(map(repr, choices))
        raise ValueError(f"{name} must be {options}, but is {value!r}.")


def check_flag(name: str, value: object) -> None:
    """Refuse a flag that is no boolean: the text "False" would count as true."""
    if value not in (True, False):
        raise ValueError(f"{name} must be True or False, but is {value!r}.")
