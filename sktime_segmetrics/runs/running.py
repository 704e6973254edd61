"""One run of a detector: what it may see, what it returns, and how long it takes."""

import math
from collections.abc import Callable, Hashable
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

import pandas as pd
from sktime.detection.base import BaseDetector

from sktime_segmetrics.inputs.reading import read_on
from sktime_segmetrics.metrics.foreign import events_frame, points_frame
from sktime_segmetrics.model.case import Truths
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.runs.folds import Fold

Detector: TypeAlias = BaseDetector | Callable[[Any], Any]


class Prediction(NamedTuple):
    """A detector's checked output and its seconds, or why there is none."""

    segmentation: Segmentation | None
    fit_time: float = math.nan
    pred_time: float = math.nan
    error: str | None = None

    @staticmethod
    def failed(error: BaseException) -> "Prediction":
        """Return the record of a run that raised or exited."""
        exited = isinstance(error, SystemExit)
        text = f"the run called sys.exit({error})" if exited else error
        return Prediction(None, error=f"{type(error).__name__}: {text}")


def run(detector: Detector, fold: Fold) -> Prediction:
    """Fit a detector on the training window, and run it on the test window.

    It gets copies of the data, so that working in place spoils no other's input.
    """
    fit_time, predict = 0.0, detector
    if isinstance(detector, BaseDetector):
        X, y = fold.train_X.copy(), truth_for(detector, fold.train_truths)
        start = perf_counter()
        detector.fit(X, y)
        fit_time, predict = perf_counter() - start, detector.predict
    X = fold.test_X.copy()
    start = perf_counter()
    y_pred = predict(X)  # type: ignore[operator]
    pred_time = perf_counter() - start
    read = read_on(y_pred, fold.axis, "y_pred", fold.classes, from_detector=True)
    return Prediction(read, fit_time, pred_time)


def check_detector(detector: object, name: str, with_folds: bool) -> None:
    """Refuse what is neither an sktime detector nor a function of ``X``."""
    usable = isinstance(detector, BaseDetector) or callable(detector)
    if isinstance(detector, type) or not usable:
        raise TypeError(
            f"{name} must be an instance of an sktime detector, or a function from X "
            f"to a segmentation, but is {detector!r}."
        )
    if getattr(detector, "tuned_on_truth_", False) and not with_folds:
        raise ValueError(
            f"{name} is a search that was tuned on a truth. A run fits it anew, "
            "without one, and would choose other parameters. Pass its "
            "best_estimator_."
        )


def truth_for(detector: BaseDetector, truths: Truths) -> Any:
    """Return the truth in the form that a detector's ``fit`` takes, if it learns."""
    learning = detector.get_tag("learning_type")
    if not truths and learning == "supervised":
        raise ValueError(
            f"{type(detector).__name__} is supervised, and must not see the truth "
            "that it is scored against. Pass y and a splitter as cv."
        )
    forms: dict[Hashable, Any] = {}
    if getattr(detector, "fits_on_segmentations", False):
        forms = truths
    elif learning != "unsupervised":
        task = detector.get_tag("task")
        forms = {name: _events(true, task) for name, true in truths.items()}
    return forms.get(None, forms) if forms else None


def _events(true: Segmentation, task: str) -> pd.DataFrame:
    """Return a row per event: a segment, an anomaly between gaps, or a change."""
    if task == "segmentation":
        return events_frame(true)
    if task == "anomaly_detection" and true.labelled([None]).any():
        events = events_frame(true)
        spans: Any = events["ilocs"].array
        return (
            pd.DataFrame({"ilocs": spans.left}) if (spans.length == 1).all() else events
        )
    return points_frame(true)
