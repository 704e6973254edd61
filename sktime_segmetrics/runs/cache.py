"""Keep predictions on disk, under a key of all that they depend on."""

import sys
from os import PathLike
from pathlib import Path

import sktime
from joblib import Memory
from sktime.detection.base import BaseDetector

from sktime_segmetrics.model.errors import warn
from sktime_segmetrics.runs.fingerprint import fingerprint
from sktime_segmetrics.runs.folds import Detector, Fold, Prediction


class Cache:
    """Predictions in a folder. joblib writes each in one step, so a kill is safe."""

    def __init__(self, folder: str | PathLike[str]) -> None:
        memory = Memory(Path(folder).expanduser().resolve(), verbose=0)
        self._predict = memory.cache(_predict, ignore=["detector", "fold"])
        # joblib's first look writes a file that workers must not race to write.
        self._predict.check_call_in_cache("", None, None)

    def predict(self, key: str, detector: Detector, fold: Fold) -> Prediction:
        """Return the stored prediction, or make and store it. Errors store nothing."""
        prediction: Prediction = self._predict(key, detector, fold)
        return prediction


def _predict(key: str, detector: Detector, fold: Fold) -> Prediction:
    return fold.predict(detector)


def detector_key(name: str, detector: Detector) -> str | None:
    """Return the detector's part of a key, or None if it cannot have one."""
    versions = sktime.__version__, sys.modules["sktime_segmetrics"].__version__
    try:
        fresh = detector.clone() if isinstance(detector, BaseDetector) else detector
        return fingerprint((versions, name, fresh))
    except Exception as error:
        warn(
            f"Detector {name!r} is not cached: it refers to something that cannot be "
            f"hashed, so a change to it would go unseen. {error!r}",
        )
        return None


def fold_keys(folds: list[Fold]) -> list[str]:
    """Return the data's part of a key, for each fold of one series."""
    series = fingerprint(folds[0].X)
    return [fingerprint((series, f.train, f.test, f.training_truths)) for f in folds]
