"""One detector on one fold, as a unit of work that fails alone."""

import math
import pickle
from contextlib import suppress
from typing import NamedTuple

from joblib import wrap_non_picklable_objects
from sktime.detection.base import BaseDetector

from sktime_segmetrics.metrics.base import score_case
from sktime_segmetrics.metrics.scoring import Metrics
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.runs.cache import Cache
from sktime_segmetrics.runs.folds import Detector, Fold


class Outcome(NamedTuple):
    """What a job gives: NaN and a message stand for what failed."""

    scores: list[float]
    fit_time: float
    pred_time: float
    error: str | None
    prediction: Segmentation | None


class Job:
    """A plain class, as dask would take a tuple or a dataclass apart."""

    def __init__(
        self,
        detector: Detector,
        fold: Fold,
        metrics: Metrics,
        cached: tuple[Cache, str] | None = None,
        threaded: bool = False,
    ) -> None:
        self.detector, self.fold = detector, fold
        self.metrics, self.cached, self.threaded = metrics, cached, threaded

    def __call__(self) -> Outcome:
        """Predict and score. A metric that raises costs only its own score."""
        detector = _own_copy(self.detector) if self.threaded else self.detector
        try:
            if self.cached:
                cache, key = self.cached
                prediction = cache.predict(key, detector, self.fold)
            else:
                prediction = self.fold.predict(detector)
        except Exception as error:
            scores = [math.nan] * len(self.metrics)
            message = f"{type(error).__name__}: {error}"
            return Outcome(scores, math.nan, math.nan, message, None)
        scores, errors = score_case(self.metrics, self.fold.case(prediction), Exception)
        message = " ".join(f"{name}: {error}" for name, error in errors.items())
        segmentation, *times = prediction
        return Outcome([*scores.values()], *times, message or None, segmentation)


def _own_copy(detector: Detector) -> Detector:
    """Keep threads from fitting one model that a function holds, all at once."""
    if not isinstance(detector, BaseDetector):
        with suppress(Exception):  # it holds something like a lock, meant for sharing
            wrapped = wrap_non_picklable_objects(detector, keep_wrapper=False)
            detector = pickle.loads(pickle.dumps(wrapped))
    return detector
