"""One detector on one fold, as a unit of work that fails alone."""

import math
from typing import NamedTuple

from sktime_segmetrics.core.segmentation import Segmentation
from sktime_segmetrics.evaluation.cache import Cache
from sktime_segmetrics.evaluation.folds import Detector, Fold
from sktime_segmetrics.metrics.scoring import Metrics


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
    ) -> None:
        self.detector, self.fold = detector, fold
        self.metrics, self.cached = metrics, cached

    def __call__(self) -> Outcome:
        """Predict and score. A metric that raises costs only its own score."""
        try:
            if self.cached:
                cache, key = self.cached
                prediction = cache.predict(key, self.detector, self.fold)
            else:
                prediction = self.fold.predict(self.detector)
        except Exception as error:
            scores = [math.nan] * len(self.metrics)
            message = f"{type(error).__name__}: {error}"
            return Outcome(scores, math.nan, math.nan, message, None)
        case, scores, errors = self.fold.case(prediction), [], []
        for name, metric in self.metrics.items():
            try:
                scores.append(metric._score_or_nan(case))
            except Exception as error:
                scores.append(math.nan)
                errors.append(f"{name}: {error}")
        segmentation, fit_time, pred_time = prediction
        return Outcome(
            scores, fit_time, pred_time, " ".join(errors) or None, segmentation
        )
