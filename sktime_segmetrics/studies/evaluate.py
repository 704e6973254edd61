"""Score one detector on one series."""

import math
from numbers import Real
from typing import Any, Literal

import pandas as pd
from sktime.detection.base import BaseDetector
from sktime.exceptions import FitFailedWarning

from sktime_segmetrics.metrics.base import score_case
from sktime_segmetrics.metrics.boundary import BoundaryF1
from sktime_segmetrics.metrics.overlap import Covering
from sktime_segmetrics.metrics.partition import AdjustedRandIndex, RandIndex
from sktime_segmetrics.metrics.scoring import Metrics, Scoring, named_metrics
from sktime_segmetrics.metrics.unsupervised import BIC, RSquaredIndex
from sktime_segmetrics.model.errors import warn
from sktime_segmetrics.runs.folds import (
    Detector,
    check_detector,
    make_folds,
    truth_for,
)


def evaluate(
    detector: Detector,
    X: Any,
    y: Any = None,
    scoring: Scoring | None = None,
    cv: Any = None,
    error_score: float | Literal["raise"] = "raise",
) -> pd.DataFrame:
    """Fit a clone of a detector, and score what it predicts.

    The detector never sees the truth that it is scored against.

    Parameters
    ----------
    detector : sktime detector, or function from ``X`` to a segmentation
        It gets a copy of the data.
    X : frame, Series or array
        The series.
    y : segmentation, or mapping from annotator to segmentation, optional
        The truth.
    scoring : metric, list of metrics, or mapping from name to metric, optional
        In a list, a second ``RandIndex`` is named ``RandIndex_2``. The default is
        ``Covering``, ``BoundaryF1``, ``AdjustedRandIndex``, ``RandIndex`` and
        ``RSquaredIndex`` or, without ``y``, ``BIC`` and ``RSquaredIndex``.
    cv : sktime splitter, optional
        The detector is fitted on each training window, with the truth there, and
        scored on the test window. Without ``cv`` it is fitted without ``y`` and
        scored on the whole series, so a supervised detector needs one.
    error_score : "raise" or float, default="raise"
        A number is the score of a fold that fails, with a ``FitFailedWarning``.

    Returns
    -------
    pd.DataFrame
        A row per fold, with ``test_<metric name>``, ``fit_time`` and ``pred_time``.

    Examples
    --------
    >>> from sktime_segmetrics import Covering, evaluate
    >>> evaluate(lambda X: [4], X=[0] * 5 + [1] * 5, y=[5], scoring=Covering())
       test_Covering  fit_time  pred_time
    0       0.816667       0.0   ...
    """
    check_detector(detector)
    if error_score != "raise" and not isinstance(error_score, Real):
        raise ValueError(f"error_score must be 'raise' or a number: {error_score!r}.")
    metrics = choose_metrics(scoring, unlabelled="y" if y is None else None)
    folds = make_folds(X, y, cv)
    if isinstance(detector, BaseDetector):
        # A missing cv is the caller's mistake, which error_score must not hide.
        truth_for(detector, folds[0].training_truths)
    rows = []
    for number, fold in enumerate(folds):
        try:
            prediction = fold.predict(detector)
            case = fold.case(prediction)
            scores = score_case(metrics, case).values.values()
            rows.append([*scores, prediction.fit_time, prediction.pred_time])
        except Exception as error:
            if error_score == "raise":
                raise
            message = f"Fold {number} failed, and scores {error_score}. {error!r}"
            warn(message, FitFailedWarning)
            rows.append([*[float(error_score)] * len(metrics), math.nan, math.nan])
    columns = [*(f"test_{name}" for name in metrics), "fit_time", "pred_time"]
    return pd.DataFrame(rows, columns=columns)


def choose_metrics(scoring: Scoring | None, unlabelled: str | None) -> Metrics:
    """Return the metrics to use. ``unlabelled`` names a truth that is missing."""
    if scoring is None and unlabelled:
        scoring = [BIC(), RSquaredIndex()]
    elif scoring is None:
        scoring = [
            Covering(),
            BoundaryF1(),
            AdjustedRandIndex(),
            RandIndex(),
            RSquaredIndex(),
        ]
    metrics = named_metrics(scoring)
    for name, metric in metrics.items():
        if unlabelled and metric.get_tag("requires_y_true"):
            raise TypeError(
                f"{name} needs the truth, but {unlabelled} is None. Pass it, or use "
                "unsupervised metrics such as BIC."
            )
    return metrics
