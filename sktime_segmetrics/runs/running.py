"""One run of a detector: what it may see, what it returns, and how long it takes."""

import math
import os
import pickle
from collections.abc import Callable
from contextlib import chdir, suppress
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple, Protocol, TypeAlias

import pandas as pd
from sklearn.base import BaseEstimator, is_outlier_detector
from sklearn.exceptions import NotFittedError
from sklearn.frozen import FrozenEstimator
from sklearn.utils.validation import check_is_fitted
from sktime.detection.adapters import PyODDetector
from sktime.detection.base import BaseDetector

from sktime_segmetrics.errors import brief
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.metrics.estimators import read_output, unwrapped_estimators
from sktime_segmetrics.metrics.frames import points_frame, samples_frame, segments_frame
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.panel import Panel
from sktime_segmetrics.runs.folds import Fold, Truths


class FitsAndPredicts(Protocol):
    """An estimator of another library, with ``fit`` and ``predict``."""

    def fit(self, X: Any, /) -> object:
        """Learn from the data alone."""


class PredictsAsItFits(Protocol):
    """An estimator of another library, with ``fit_predict``."""

    def fit_predict(self, X: Any, /) -> object:
        """Return a segmentation of the data."""


Detector: TypeAlias = (
    BaseDetector | Callable[..., Any] | FitsAndPredicts | PredictsAsItFits
)


class Variant(NamedTuple):
    """A detector, perhaps with other parameters. They are set when a run needs it.

    So the many variants of a grid share one detector, however large that is.
    """

    base: Detector
    configure: Callable[[Detector], Detector] | None = None  # it may change its copy


class Prediction(NamedTuple):
    """A detector's output as it was read, and its seconds, or why there is none."""

    reading: Reading | None
    fit_time: float = math.nan
    pred_time: float = math.nan
    error: str | None = None

    @staticmethod
    def failed(error: BaseException) -> "Prediction":
        """Return the record of a run that raised or exited."""
        text = message_of(error)
        if isinstance(error, SystemExit):
            text = f"the run called sys.exit({text})"
        return Prediction(None, error=f"{type(error).__name__}: {text}")

    @property
    def seconds(self) -> float:
        """The time of the whole run."""
        return self.fit_time + self.pred_time


def message_of(error: BaseException) -> str:
    """Return the message of a user's error, whose ``__str__`` may itself raise."""
    try:
        return str(error)
    except Exception:
        return "(its message cannot be shown)"


def run(detector: Detector, fold: Fold, folder: Path) -> Prediction:
    """Fit a detector on the training window, and run it on the test window.

    It gets copies of the data, so that working in place spoils no other's input. It
    starts in ``folder``, and the working directory is put back after it.
    """
    with chdir(folder):
        fit_time, predict = _fitted(detector, fold)
        X = _data_for(detector, fold.test_X)
        start = perf_counter()
        y_pred = predict(X)
        pred_time = perf_counter() - start
    return Prediction(read_output(detector, y_pred, fold.axis), fit_time, pred_time)


def _fitted(detector: Any, fold: Fold) -> tuple[float, Callable[[Any], Any]]:
    """Return the seconds that fitting took, and what to call on the test window."""
    truth = []
    if isinstance(detector, BaseDetector):
        _refuse_pyod(detector)
        truth.append(truth_for(detector, fold.train_truths))
    elif callable(detector):
        return 0.0, detector
    elif isinstance(detector, FrozenEstimator):  # it keeps what it has learnt
        return 0.0, detector.predict
    elif hasattr(detector, "fit_predict"):
        if fold.train is None or not _fits_and_predicts(detector):
            return 0.0, detector.fit_predict

    X = _data_for(detector, fold.train_X)
    start = perf_counter()
    detector.fit(X, *truth)
    return perf_counter() - start, detector.predict


def _data_for(detector: Detector, X: Any) -> Any:
    """Return a copy of the data. Other libraries' estimators want rows by columns."""
    if isinstance(X, Panel):  # its `copy` would not reach the series inside it
        return pickle.loads(pickle.dumps(X.data, protocol=4))
    if X.ndim == 1 and is_foreign_estimator(detector):
        X = X.to_frame() if isinstance(X, pd.Series) else X[:, None]
    return X.copy()


def is_foreign_estimator(detector: object) -> bool:
    """Say whether this is an object of another library that can fit and predict."""
    if isinstance(detector, BaseDetector) or callable(detector):
        return False
    return hasattr(detector, "fit_predict") or _fits_and_predicts(detector)


def _fits_and_predicts(detector: object) -> bool:
    return hasattr(detector, "fit") and hasattr(detector, "predict")


def attempt(
    get: Callable[[], Detector], fold: Fold, folder: Path
) -> tuple[Prediction, BaseException | None]:
    """Get a detector and run it. An error is returned, and not raised."""
    process, failure = os.getpid(), None
    try:
        prediction = run(get(), fold, folder)
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # sys.exit and asyncio's CancelledError too
        prediction, failure = Prediction.failed(error), error
    finally:
        # If the detector has forked, its child may come back here too. It must not go
        # on with the study, or its results would be taken for those of other runs.
        if os.getpid() != process:
            os._exit(_exit_code(failure))
    return prediction, failure


def _exit_code(error: BaseException | None) -> int:
    if isinstance(error, SystemExit) and isinstance(error.code, int | None):
        return error.code or 0
    return 0 if error is None else 1


def _refuse_pyod(detector: BaseDetector) -> None:
    parts = detector, *detector.get_params().values()
    if any(isinstance(part, PyODDetector) for part in parts):
        raise ValueError(
            "The output of a PyODDetector has a 1 for each anomaly where its position "
            "should be. Call the PyOD model in a function instead: "
            "`lambda X: as_events(model.fit(pd.DataFrame(X)).labels_, X)`."
        )


def check_detector(detector: object, name: str, folds: list[Fold]) -> None:
    """Refuse what is neither a detector nor a function of ``X``."""
    is_estimator = isinstance(detector, BaseDetector) or is_foreign_estimator(detector)
    is_usable = is_estimator or callable(detector)
    if isinstance(detector, type) or not is_usable:
        raise TypeError(
            f"{name} must be an instance of an sktime detector, an object with "
            "fit_predict or with fit and predict, or a function from X to a "
            f"segmentation. It is {brief(detector)}. To score a segmentation that you "
            "already have, use score_all(y_true, y_pred, X) or, in benchmark, map each "
            "series' name to its segmentation."
        )
    if _is_trained_outlier_detector(detector):
        raise ValueError(
            f"{name} is an outlier detector that has been fitted, and a run would fit "
            "it anew on the series with its faults. To keep what it has learnt, pass "
            "FrozenEstimator(model), from sklearn.frozen. To fit it anew, pass "
            "clone(model), from sklearn.base."
        )
    if isinstance(detector, BaseDetector) and any(fold.is_panel for fold in folds):
        raise ValueError(
            f"{name} segments one series, and X holds several. Split them with "
            "datasets.from_panel, and use benchmark."
        )
    lacks_cv = any(fold.test is None for fold in folds)
    if lacks_cv and getattr(detector, "tuned_on_truth_", False):
        raise ValueError(
            f"{name} is a search that was tuned on a truth. A run fits it anew, "
            "without one, and would choose other parameters. Pass its "
            "best_estimator_."
        )


def _is_trained_outlier_detector(detector: object) -> bool:
    *wrappers, last = unwrapped_estimators(detector)
    is_frozen = any(isinstance(each, FrozenEstimator) for each in wrappers)
    if is_frozen or not isinstance(last, BaseEstimator) or not hasattr(last, "predict"):
        return False
    with suppress(NotFittedError):
        if is_outlier_detector(last):
            check_is_fitted(last)
            return True
    return False


def truth_for(detector: BaseDetector, truths: Truths) -> Any:
    """Return the truth in the form that a detector's ``fit`` takes, if it learns."""
    learning = detector.get_tag("learning_type")
    has_learnt = detector.state == "pretrained"
    if not truths and learning == "supervised" and not has_learnt:
        raise ValueError(
            f"{type(detector).__name__} is supervised, and must not see the truth "
            "that it is scored against. Pass y and a splitter as cv, or pretrain it."
        )
    if not truths:
        return None
    forms: dict[Any, Any]
    if getattr(detector, "fits_on_readings", False):
        forms = truths
    elif learning == "unsupervised":
        return None
    else:
        task = detector.get_tag("task")
        forms = {name: _training_frame(true, task) for name, true in truths.items()}
    return forms.get(None, forms)  # a lone truth has the name None


def _training_frame(true: Reading, task: str) -> pd.DataFrame:
    """Return a row per segment, per change or per anomaly, as the task asks."""
    if task == "anomaly_detection" and isinstance(true.events, Events):
        events = true.events
        return samples_frame(events) if events.are_points else events.to_frame()
    segmentation = true.as_segmentation()
    if task == "change_point_detection":
        return points_frame(segmentation)
    if task == "anomaly_detection" and not segmentation.has_gaps:
        # Without gaps, the labels must say what is an anomaly. This checks that.
        true.as_events()
    return segments_frame(segmentation)
