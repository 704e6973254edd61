"""The base classes of all metrics. Only this file imports sktime's private base."""

import math
import warnings
from collections.abc import Mapping
from typing import Any, NamedTuple, cast

import numpy as np
from sklearn.exceptions import UndefinedMetricWarning
from sktime.performance_metrics.detection._base import BaseDetectionMetric

from sktime_segmetrics.inputs.arguments import Arguments, read_arguments
from sktime_segmetrics.inputs.forms import SegmentationLike, TruthLike, View
from sktime_segmetrics.inputs.series import SeriesLike
from sktime_segmetrics.model.case import Case
from sktime_segmetrics.model.errors import (
    LabelsError,
    UndefinedError,
    UnknownLengthError,
)
from sktime_segmetrics.model.values import Values


class BaseSegmentationMetric(BaseDetectionMetric):
    """Base class of all metrics. A subclass gives its tags, its range and its formula.

    The formula is the method ``_score``. It gets an :class:`Overlay` of the truth and
    the prediction, from which ignored stretches are already gone. With several
    annotators it is called for each, and the scores are averaged.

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
    # What the metric looks at, which decides how its input is read. If it is None, it
    # follows from the tags.
    _looks_at: View | None = None

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        # Input for a metric of states may come with its samples regrouped. A subclass
        # with a formula of its own might look at their order, so it must not get that.
        inherited = cls._looks_at is View.STATES and "_looks_at" not in vars(cls)
        if inherited and "_score" in vars(cls):
            cls._looks_at = None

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
        y_train, y_pred_benchmark : ignored
            sktime's forecasting evaluators pass these.

        Returns
        -------
        float
            The score. If it is undefined, you get NaN and an
            ``UndefinedMetricWarning``.
        """
        self._check_params()
        view = self._view()
        if not view.supervised:
            y_true, y_pred = None, cast(Any, y_true) if y_pred is None else y_pred
        if y_pred is None:
            raise TypeError(f"{self.name} is missing the argument y_pred.")
        X = getattr(self, "X", None) if X is None else X
        if X is None and self.get_tag("requires_X"):
            raise TypeError(f"{self.name} needs the series. Pass it as X=.")
        return score_one(self, read_arguments(y_true, y_pred, X, view))

    def _view(self) -> View:
        if self._looks_at is not None:
            return self._looks_at
        if not self.get_tag("requires_y_true"):
            return View.VALUES
        return (
            View.BOUNDARIES if self.get_tag("scitype:y") == "points" else View.SEGMENTS
        )

    def _case(self, arguments: Arguments) -> Case[Any]:
        view = self._view()
        if view.supervised and not arguments.truths:
            raise TypeError(f"{self.name} is missing the argument y_true.")
        return arguments.case(view).without_ignored(view.supervised)

    def _score_case(self, case: Case[Any]) -> float:
        if case.truths:
            self._check_labels(case)
            score = self._score_annotators(case.overlays(self._on_index))
        else:
            score = self._score(case.fit)
        low, high = self.value_range
        return float(low if score < low else high if score > high else score)

    @property
    def _on_index(self) -> bool:
        return self.use_loc

    def _score_annotators(self, overlays: list[Any]) -> float:
        if len(overlays) == 1:
            return self._score(overlays[0])
        return math.fsum(map(self._score, overlays)) / len(overlays)

    def _score(self, source: Any, /) -> float:
        """Compute the score from an ``Overlay``, ``EventOverlay`` or ``Fit``."""
        raise NotImplementedError(f"{self.name} must define _score.")

    def _check_labels(self, case: Case[Any]) -> None:
        """Refuse labels that this metric would compare in vain."""

    def _check_arguments(self, arguments: Arguments) -> None:
        self._check_series(arguments.case(self._view()))

    def _check_series(self, case: Case[Any]) -> None:
        """Raise the refusal that any prediction on this series would get."""
        if case.truths:
            case.axis.ticks(np.array([case.axis.start]), self._on_index)
        else:
            Values(case.X).check_all_finite()

    def _check_params(self) -> None:
        """Refuse bad parameters. sktime wants the constructor only to store them."""
        check_flag("use_loc", self.use_loc)

    @classmethod
    def get_test_params(cls, parameter_set: str = "default") -> list[dict[str, Any]]:
        """Return parameter sets for sktime's conformance checks."""
        defaults = cls.get_param_defaults()
        flags = [name for name, value in defaults.items() if isinstance(value, bool)]
        return [{}, *({name: not defaults[name]} for name in flags)]


class BaseUnsupervisedMetric(BaseSegmentationMetric):
    """Base class of metrics that judge a segmentation by the values of ``X``.

    Parameters
    ----------
    X : frame, Series or array, optional
        The series to use in calls that pass none. A panel, with one label per
        series, is scored as a clustering of whole series.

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

    def __init__(self, X: "SeriesLike | None" = None) -> None:
        self.X = X
        super().__init__()
        if X is not None:
            self.set_tags(requires_X=False)

    @classmethod
    def get_test_params(cls, parameter_set: str = "default") -> list[dict[str, Any]]:
        """Return parameter sets that bind ``X``, which one of sktime's checks omits."""
        values = np.array([8.0, 4, 3, 7, 10, 12])
        return [{"X": values}, {"X": np.column_stack((values, values**2))}]


class BaseEventMetric(BaseSegmentationMetric):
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
    return metric._view()


def seen_by(metric: BaseSegmentationMetric, arguments: Arguments) -> Case[Any]:
    """Return the values that a metric gets, without the ignored stretches."""
    return metric._case(arguments)


def score_one(
    metric: BaseSegmentationMetric,
    arguments: Arguments,
    let_through: type[Exception] | tuple[()] = (),
) -> float:
    """Return a score, or NaN with a warning. Every score comes from here."""
    try:
        return metric._score_case(metric._case(arguments))
    except (UnknownLengthError, LabelsError) as error:
        if isinstance(error, let_through) or not arguments.must_give_float:
            raise
        message = f"{metric.name} is undefined, and gives NaN. {error}"
    except UndefinedError as error:
        message = f"{metric.name} is undefined, and gives NaN. {error}"
    warnings.warn(message, UndefinedMetricWarning, stacklevel=4)
    return math.nan


class Scores(NamedTuple):
    """Each metric's score by name, and the errors of those that have none."""

    values: dict[str, float]
    errors: dict[str, Exception]


def score_each(
    metrics: Mapping[str, BaseSegmentationMetric],
    arguments: Arguments,
    tolerate: type[Exception] | tuple[()] = (),
) -> Scores:
    """Score with several metrics. An error of the kind ``tolerate`` gives NaN."""
    scores = Scores(dict.fromkeys(metrics, math.nan), {})
    for name, metric in metrics.items():
        try:
            scores.values[name] = score_one(metric, arguments, tolerate)
        except tolerate as error:
            scores.errors[name] = error
    return scores


def is_detection_metric(metric: object) -> bool:
    """Say whether this is one of sktime's metrics for detectors, or one of ours."""
    return isinstance(metric, BaseDetectionMetric)


def check_params(metric: BaseSegmentationMetric) -> None:
    """Refuse a metric whose parameters are bad."""
    metric._check_params()


def check_series(metric: BaseSegmentationMetric, arguments: Arguments) -> None:
    """Raise the refusal that a metric would give to any prediction on this series."""
    metric._check_arguments(arguments)


def worst_score(metric: BaseSegmentationMetric) -> float:
    """Return what a failure counts as."""
    return metric.value_range[not metric.greater_is_better]


def check_choice(name: str, value: object, *choices: str) -> None:
    """Refuse a parameter that is none of its choices."""
    if value not in choices:
        options = " or ".join(map(repr, choices))
        raise ValueError(f"{name} must be {options}, but is {value!r}.")


def check_flag(name: str, value: object) -> None:
    """Refuse a flag that is no boolean: the text "False" would count as true."""
    if value not in (True, False):
        raise ValueError(f"{name} must be True or False, but is {value!r}.")
