"""The contract that every metric shares. The one importer of sktime's private base."""

import math
from collections.abc import Collection, Mapping
from typing import Any, NamedTuple, cast

import numpy as np
from sklearn.exceptions import UndefinedMetricWarning
from sktime.performance_metrics.detection._base import BaseDetectionMetric

from sktime_segmetrics.inputs.arguments import Needs, read_case
from sktime_segmetrics.inputs.forms import SegmentationLike, TruthLike
from sktime_segmetrics.inputs.series import SeriesLike
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.model.case import Case, Truths, uncut
from sktime_segmetrics.model.errors import NotApplicableError, UndefinedError, warn
from sktime_segmetrics.model.overlay import Overlay
from sktime_segmetrics.model.values import Values


class BaseSegmentationMetric(BaseDetectionMetric):
    """Base class of all metrics: a subclass gives its tags, range and formula.

    The formula is ``_score``. It gets an :class:`Overlay` per annotator, and the
    scores are averaged; with the tag ``requires_y_true`` off it gets a
    :class:`Fit`. The tag ``lower_is_better`` gives the direction, and is True
    unless set. With the tag ``requires_X``, a call without ``X`` is refused.
    Ignored stretches are gone before the formula sees anything.

    Parameters
    ----------
    use_loc : bool, default=False
        Measure lengths on ``X.index``. Otherwise every sample has length 1.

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
    _needs = Needs.ORDER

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
            The series, or only its index or its length, or the stretch to score of
            a continuous axis.
        y_train, y_pred_benchmark : ignored
            sktime's forecasting evaluators pass these.

        Returns
        -------
        float
            The score. Where it is undefined: NaN, with ``UndefinedMetricWarning``.
        """
        self._check_params()
        if not self.get_tag("requires_y_true"):
            y_true, y_pred = None, cast(Any, y_true) if y_pred is None else y_pred
        if y_pred is None:
            raise TypeError(f"{self.name} is missing the argument y_pred.")
        X = getattr(self, "X", None) if X is None else X
        if X is None and self.get_tag("requires_X"):
            raise TypeError(f"{self.name} needs the series: pass it as X=.")
        case = read_case(y_true, y_pred, X, self._needs, _is_ours(self))
        return score_case({"": self}, case).values[""]

    def _score_case(self, case: Case) -> float:
        if not self.get_tag("requires_y_true"):
            score = self._score(case.fit)
        elif case.truths:
            self._check_labels(case)
            score = self._score_annotators(case.overlays(self._on_index))
        else:
            raise TypeError(f"{self.name} is missing the argument y_true.")
        low, high = self.value_range
        return float(min(max(score, low), high))

    @property
    def _on_index(self) -> bool:
        return self.use_loc

    def _score_annotators(self, overlays: list[Overlay]) -> float:
        return math.fsum(map(self._score, overlays)) / len(overlays)

    def _score(self, source: Any, /) -> float:
        """Compute the formula, from an ``Overlay`` or a ``Fit``."""
        raise NotImplementedError(f"{self.name} must define _score.")

    def _check_labels(self, case: Case) -> None:
        """Refuse labels that this metric would compare in vain."""

    def _check_series(self, case: Case) -> None:
        """Raise the refusal that any prediction on this series would get."""
        if self.get_tag("requires_y_true"):
            case.axis.ticks(case.pred.edges, self._on_index)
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


def read_for(
    metrics: Collection[BaseSegmentationMetric],
    y_true: object,
    y_pred: object,
    X: object,
) -> Case:
    """Read the arguments of a call once, in a way that suits all of these metrics."""
    needs = min(metric._needs for metric in metrics)
    return read_case(y_true, y_pred, X, needs, all(map(_is_ours, metrics)))


def _is_ours(metric: BaseSegmentationMetric) -> bool:
    """Tell ours from a subclass, which may want the order that its parent does not."""
    return type(metric).__module__.startswith("sktime_segmetrics.")


def seen_by(metric: BaseSegmentationMetric, case: Case) -> Case:
    """Return a case without the ignored stretches that this metric follows."""
    return case.without_ignored(metric.get_tag("requires_y_true"))


class Scores(NamedTuple):
    """Each metric's score by name, and the errors of those that have none."""

    values: dict[str, float]
    errors: dict[str, Exception]


def score_case(
    metrics: Mapping[str, BaseSegmentationMetric],
    case: Case,
    tolerate: type[Exception] | tuple[()] = (),
) -> Scores:
    """Score one case. Every score of the library comes from here.

    An undefined score is NaN, with a warning. An error of the kind ``tolerate``
    also gives NaN, and is returned; any other is raised.
    """
    scores = Scores(dict.fromkeys(metrics, math.nan), {})
    for name, metric in metrics.items():
        try:
            scores.values[name] = metric._score_case(seen_by(metric, case))
        except UndefinedError as error:
            if tolerate and isinstance(error, NotApplicableError):
                scores.errors[name] = error
            else:
                message = f"{metric.name} is undefined, and gives NaN. {error}"
                warn(message, UndefinedMetricWarning)
        except tolerate as error:
            scores.errors[name] = error
    return scores


def is_detection_metric(metric: object) -> bool:
    """Say whether this is one of sktime's metrics for detectors, or one of ours."""
    return isinstance(metric, BaseDetectionMetric)


def check_params(metric: BaseSegmentationMetric) -> None:
    """Refuse a metric whose parameters are bad."""
    metric._check_params()


def check_series(
    metric: BaseSegmentationMetric, truths: Truths, axis: Axis, X: object
) -> None:
    """Raise ``NotApplicableError`` if a metric can score no prediction on a series."""
    metric._check_series(Case(truths, uncut(axis), axis, X))


def scores_classes(metric: BaseSegmentationMetric) -> bool:
    """Say whether a metric takes only labels, and has no use for change points."""
    return metric._needs is Needs.NAMES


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
