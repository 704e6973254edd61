"""The second stage of a study: from predictions to scores."""

import math
import warnings
from dataclasses import replace

from sktime_segmetrics.errors import (
    GapsError,
    InputError,
    LabelsError,
    NotApplicableError,
    TooLargeError,
)
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.inputs.parsing.series import axis_of
from sktime_segmetrics.metrics.affiliation import AffiliationF1
from sktime_segmetrics.metrics.base import (
    BaseSegmentationMetric,
    apply_formula,
    score_each,
    view_of,
)
from sktime_segmetrics.metrics.boundary import BoundaryF1
from sktime_segmetrics.metrics.events import EventF1, EventRecall, FalseAlarms
from sktime_segmetrics.metrics.overlap import Covering
from sktime_segmetrics.metrics.partition import AdjustedRandIndex, RandIndex
from sktime_segmetrics.metrics.scoring import Metrics, Scoring, named_metrics
from sktime_segmetrics.metrics.unsupervised import BIC, RSquaredIndex
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.running import Prediction
from sktime_segmetrics.studies.entries import ScoredRun


def default_metrics(folds: list[Fold]) -> Metrics:
    """Return the metrics that suit the kind of truth, the most telling first."""
    kinds = {true.kind for fold in folds for true in fold.truths.values()}
    if not kinds and any(fold.is_panel for fold in folds):
        return named_metrics(RSquaredIndex())
    if not kinds:
        return named_metrics([BIC(), RSquaredIndex()])
    if kinds == {"events"}:
        return named_metrics([EventF1(), EventRecall(), FalseAlarms(), AffiliationF1()])
    return named_metrics(
        [Covering(), BoundaryF1(), AdjustedRandIndex(), RandIndex(), RSquaredIndex()]
    )


def choose_metrics(scoring: Scoring | None, folds: list[Fold]) -> Metrics:
    """Return the metrics to use, before any detector runs.

    If a metric cannot score some series, it is refused if the user has named it, and
    left out if it is a default.
    """
    metrics = default_metrics(folds) if scoring is None else named_metrics(scoring)
    _check_test_windows(folds, metrics)
    refusals: dict[str, Exception] = {}
    for fold in folds:
        _check_truths(fold, metrics)
        trial = _truth_against_itself(fold)
        for name, metric in metrics.items():
            if name in refusals:
                continue
            supervised = view_of(metric).supervised
            reason = _refusal(metric, trial if supervised else fold.no_change)
            if reason is not None:
                message = f"{fold.where}{name} does not apply. {reason}"
                refusals[name] = type(reason)(message)
    none_is_left = len(refusals) == len(metrics)
    may_leave_out = scoring is None and not none_is_left
    if refusals and not may_leave_out:
        raise next(iter(refusals.values()))
    return {name: metric for name, metric in metrics.items() if name not in refusals}


def _check_test_windows(folds: list[Fold], metrics: Metrics) -> None:
    """Refuse test windows of one sample, in which there is nothing to segment."""
    if not all(fold.test is not None and fold.test.size == 1 for fold in folds):
        return
    message = (
        "cv splits each series in time, and here gives test windows of one sample. "
        "Give it a longer horizon, such as fh=range(1, 501). To train on other series, "
        "use scikit-learn's cross_val_predict with groups, and split_predictions."
    )
    # One sample can still have the right name, or be a false alarm.
    if set(map(view_of, metrics.values())) - {View.NAMES, View.EVENTS}:
        raise ValueError(message)
    warnings.warn(message, stacklevel=4)


def _check_truths(fold: Fold, metrics: Metrics) -> None:
    """Refuse a truth that is missing, or that some metric cannot read."""
    if fold.number > 0:  # all folds of a series have the same truth
        return
    whole = replace(fold.no_change, truths=fold.truths, axis=axis_of(fold.X), X=fold.X)
    for name, metric in metrics.items():
        view = view_of(metric)
        if view.supervised and not fold.truths:
            raise TypeError(
                f"{fold.where}{name} needs the truth, but y is None. Pass it, or "
                "name unsupervised metrics, such as scoring=BIC()."
            )
        try:
            whole.checked(view)
        except InputError as error:
            raise error.after(fold.where) from None


def _truth_against_itself(fold: Fold) -> Case:
    scored = fold.scored
    return scored.with_prediction(next(iter(scored.truths.values()), scored.pred))


def _refusal(metric: BaseSegmentationMetric, trial: Case) -> NotApplicableError | None:
    """Score a trial, and return the refusal that any prediction would get as well."""
    try:
        apply_formula(metric, trial)
    except (TooLargeError, GapsError):
        return None  # these depend on the prediction
    except NotApplicableError as error:
        return error
    except LabelsError as error:
        return NotApplicableError(str(error))
    except Exception:
        return None  # if it comes again, it costs the score of that run
    return None


def worth_running(folds: list[Fold], metrics: Metrics) -> list[Fold]:
    """Leave out the folds whose truth ignores everything, and so blames no detector."""
    if not any(metric.get_tag("requires_y_true") for metric in metrics.values()):
        return folds
    ignored = [fold for fold in folds if fold.is_all_ignored]
    if len(ignored) == len(folds):
        raise ValueError("The truth ignores everything, so there is nothing to score.")
    if ignored:
        what = "series" if ignored[0].test is None else "folds"
        warnings.warn(
            f"{ignored[0].where}all is ignored. Such {what} are left out: "
            f"{len(ignored)} in all.",
            stacklevel=3,
        )
    return [fold for fold in folds if not fold.is_all_ignored]


def score_run(
    metrics: Metrics,
    fold: Fold,
    prediction: Prediction,
    tolerate: type[Exception] | tuple[()] = Exception,
) -> ScoredRun:
    """Score one prediction. A metric that raises costs only its own score."""
    if prediction.reading is None:
        return ScoredRun(dict.fromkeys(metrics, math.nan), prediction, {})
    scores, errors = score_each(metrics, fold.case(prediction.reading), tolerate)
    excused = [name for name, error in errors.items() if isinstance(error, GapsError)]
    return ScoredRun(scores, prediction, errors, frozenset(excused))
