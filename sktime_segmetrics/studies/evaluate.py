"""Score one detector on one series."""

import warnings
from numbers import Real
from typing import Literal

import pandas as pd
from sktime.detection.base import BaseDetector
from sktime.exceptions import FitFailedWarning

from sktime_segmetrics.inputs.forms import TruthLike
from sktime_segmetrics.inputs.parsing.series import SeriesLike
from sktime_segmetrics.metrics.scoring import Scoring
from sktime_segmetrics.runs.backends import Backend
from sktime_segmetrics.runs.folds import Splitter, make_folds
from sktime_segmetrics.runs.predicting import predict_all, predict_or_raise
from sktime_segmetrics.runs.running import Detector, Variant, check_detector, truth_for
from sktime_segmetrics.studies.score_runs import choose_metrics, score_run


def evaluate(
    detector: Detector,
    X: SeriesLike,
    y: "TruthLike | None" = None,
    scoring: Scoring | None = None,
    cv: Splitter | None = None,
    error_score: float | Literal["raise"] = "raise",
) -> pd.DataFrame:
    """Fit a clone of a detector, and score what it predicts.

    The detector never sees the truth that it is scored against.

    Parameters
    ----------
    detector : sktime detector, other estimator, or function
        It gets a copy of the data. An estimator of another library needs
        ``fit_predict``, or ``fit`` and ``predict``, and never gets a truth. A function
        takes ``X`` and returns a segmentation.
    X : frame, Series or array
        The series. It may also be a panel, if the detector gives one label for each of
        its series, as sktime's clusterers do.
    y : segmentation, or mapping from annotator to segmentation, optional
        The truth.
    scoring : metric, list of metrics, or mapping from name to metric, optional
        The default is ``Covering``, ``BoundaryF1``, ``AdjustedRandIndex``,
        ``RandIndex`` and ``RSquaredIndex``, as far as they apply to the series. If
        ``y`` is :class:`Events`, it is ``EventF1``, ``EventRecall``, ``FalseAlarms``
        and ``AffiliationF1``. Without ``y`` it is ``BIC`` and ``RSquaredIndex``, and
        for a panel only the second.

        You may also pass sktime's detection metrics, or a function
        ``(y_true, y_pred, X)`` of two segmentations. In a list, a second ``RandIndex``
        is named ``RandIndex_2``.
    cv : sktime splitter, optional
        The detector is fitted on each training window, and scored on the test window.
        A supervised detector gets the truth of the training window, so it needs a
        ``cv``, unless it is pretrained. Without one, the detector is fitted and scored
        on the whole series.
    error_score : "raise" or float, default="raise"
        With a number, a score that fails is replaced by it, and you get a
        ``FitFailedWarning``.

    Returns
    -------
    pd.DataFrame
        A row per fold, with ``test_<metric name>``, ``fit_time`` and ``pred_time``.

    See Also
    --------
    benchmark : Many detectors on many series.

    Examples
    --------
    >>> from sktime_segmetrics import Covering, evaluate
    >>> evaluate(lambda X: [4], X=[0] * 5 + [1] * 5, y=[5], scoring=Covering())
       test_Covering  fit_time  pred_time
    0       0.816667       0.0   ...
    """
    if error_score != "raise" and not isinstance(error_score, Real):
        raise ValueError(f"error_score must be 'raise' or a number: {error_score!r}.")
    check_detector(detector, "detector", [])  # first, as the others may be swapped too
    folds = make_folds(None, X, y, cv)
    check_detector(detector, "detector", folds)
    metrics = choose_metrics(scoring, folds)
    if isinstance(detector, BaseDetector):
        # A missing cv is the caller's mistake, which error_score must not hide.
        truth_for(detector.clone(), folds[0].train_truths)
    if error_score == "raise":
        pairs = zip(folds, predict_or_raise(detector, folds), strict=True)
        runs = [score_run(metrics, *pair, tolerate=()) for pair in pairs]
    else:
        predictions = predict_all({"detector": Variant(detector)}, folds, Backend())
        runs = [score_run(metrics, f, predictions["detector", f]) for f in folds]

    rows = []
    for number, run in enumerate(runs):
        prediction, row = run.prediction, {}
        if run.error is not None:
            warnings.warn(
                f"Fold {number} failed, and scores {error_score} there. {run.error}",
                FitFailedWarning,
                stacklevel=2,
            )
        for name, score in run.scores.items():
            failed = prediction.error is not None or name in run.metric_errors
            row[f"test_{name}"] = float(error_score) if failed else score
        row["fit_time"], row["pred_time"] = prediction.fit_time, prediction.pred_time
        rows.append(row)
    return pd.DataFrame(rows)
