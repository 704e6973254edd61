"""The second stage of a study: from predictions to scores."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from sktime_segmetrics.metrics.base import (
    BaseSegmentationMetric,
    check_series,
    score_case,
)
from sktime_segmetrics.metrics.boundary import BoundaryF1
from sktime_segmetrics.metrics.overlap import Covering
from sktime_segmetrics.metrics.partition import AdjustedRandIndex, RandIndex
from sktime_segmetrics.metrics.scoring import Metrics, Scoring, named_metrics
from sktime_segmetrics.metrics.unsupervised import BIC, RSquaredIndex
from sktime_segmetrics.model.case import Case, kept_stretches
from sktime_segmetrics.model.errors import (
    GapsError,
    LabelsError,
    NotApplicableError,
    warn,
)
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.predicting import where
from sktime_segmetrics.runs.running import Prediction


class Row(NamedTuple):
    """One run's scores, which are NaN where it failed or a metric raised."""

    scores: list[float]
    prediction: Prediction
    metric_errors: dict[str, Exception]

    @property
    def error(self) -> str | None:
        """All that went wrong, as one message."""
        each = (f"{name}: {error}" for name, error in self.metric_errors.items())
        return self.prediction.error or " ".join(each) or None


def choose_metrics(scoring: Scoring | None, folds: list[Fold]) -> Metrics:
    """Return the metrics to use, and refuse those that a series does not allow."""
    unlabelled = [fold for fold in folds if not fold.truths]
    if scoring is not None:
        metrics = named_metrics(scoring)
    elif len(unlabelled) == len(folds):
        metrics = named_metrics([BIC(), RSquaredIndex()])
    else:
        metrics = named_metrics(
            [
                Covering(),
                BoundaryF1(),
                AdjustedRandIndex(),
                RandIndex(),
                RSquaredIndex(),
            ]
        )
    usable, refusals = {}, []
    for name, metric in metrics.items():
        if unlabelled and metric.get_tag("requires_y_true"):
            raise TypeError(
                f"{where(unlabelled[0])}{name} needs the truth, but y is None. Pass "
                "it, or name unsupervised metrics, such as scoring=BIC()."
            )
        if refusal := _refusal(name, metric, folds):
            refusals.append(refusal)
        else:
            usable[name] = metric
    if refusals and (scoring is not None or not usable):
        raise refusals[0]
    return usable


def worth_running(folds: list[Fold], metrics: Metrics) -> list[Fold]:
    """Leave out the folds whose truth ignores everything, and so blames no detector."""
    if not any(metric.get_tag("requires_y_true") for metric in metrics.values()):
        return folds
    kept = {fold: kept_stretches(fold.test_truths.values()) for fold in folds}
    empty = {fold for fold, each in kept.items() if each and not len(each.starts)}
    if len(empty) == len(folds):
        raise ValueError("The truth ignores everything, so there is nothing to score.")
    if empty:
        first = next(fold for fold in folds if fold in empty)
        what = "series" if first.test is None else "folds"
        warn(
            f"{where(first)}all is ignored. Such {what} are left out: {len(empty)} in "
            "all."
        )
    return [fold for fold in folds if fold not in empty]


def _refusal(
    name: str, metric: BaseSegmentationMetric, folds: list[Fold]
) -> Exception | None:
    for fold in folds:
        try:
            check_series(metric, fold.test_truths, fold.axis, fold.test_X)
        except NotApplicableError as error:
            return type(error)(f"{where(fold)}{name} does not apply. {error}")
    return None


def score_run(
    metrics: Metrics,
    fold: Fold,
    prediction: Prediction,
    tolerate: type[Exception] | tuple[()] = Exception,
) -> Row:
    """Score one prediction. A metric that raises costs only its own score."""
    if prediction.segmentation is None:
        return Row([math.nan] * len(metrics), prediction, {})
    scores, errors = score_case(metrics, fold.case(prediction.segmentation), tolerate)
    return Row([*scores.values()], prediction, errors)


@dataclass(frozen=True)
class Entry:
    """All that a study knows about one row of its leaderboard."""

    rows: dict[Fold, Row]
    is_baseline: bool = False
    saw_truth: bool = False
    # If it has no one prediction per fold: the cases that its scores are means of.
    cases: Callable[[Fold], list[Case]] | None = None
    # If it was tuned: the parameters for each series, and the best over all.
    params: dict[Hashable, dict[str, Any]] = field(default_factory=dict)
    best_params: dict[str, Any] | None = None

    # The metrics under which it has no score, through no fault of its own: a baseline
    # has no names for classes, and gaps in the truth are the user's to settle.
    lacks: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        blameless = LabelsError if self.is_baseline else GapsError
        for row in self.rows.values():
            for name, error in list(row.metric_errors.items()):
                if isinstance(error, blameless):
                    self.lacks.add(name)
                    if self.is_baseline:
                        del row.metric_errors[name]

    @property
    def failures(self) -> int:
        """The number of runs with an error that counts against it."""
        return sum(
            bool(row.prediction.error or row.metric_errors.keys() - self.lacks)
            for row in self.rows.values()
        )
