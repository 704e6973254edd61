"""Keep predictions on disk, under a key of all that they depend on."""

import pickle
import sys
from collections.abc import Hashable, Mapping
from os import PathLike
from pathlib import Path

import sktime
from sktime.detection.base import BaseDetector

from sktime_segmetrics.model.errors import warn
from sktime_segmetrics.runs.files import write_whole
from sktime_segmetrics.runs.fingerprint import fingerprint
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.running import Detector, Prediction
from sktime_segmetrics.runs.sources import (
    SITE_FOLDERS,
    Versions,
    are_current,
    versions,
    watch,
)

FOLDER = "sktime-segmetrics-cache"


class Cache:
    """A file per prediction, with the versions of the user's files that made it."""

    def __init__(self, parent: str | PathLike[str]) -> None:
        self.folder = Path(parent).expanduser().resolve() / FOLDER
        self.folder.mkdir(parents=True, exist_ok=True)
        write_whole(self.folder / ".gitignore", b"*\n")
        watch()

    def get(self, key: str) -> Prediction | None:
        """Return a prediction, unless a file has been edited since it was made."""
        try:
            files, prediction = pickle.loads((self.folder / f"{key}.pkl").read_bytes())
        except Exception:  # absent or damaged: either way it is made again
            return None
        return prediction if are_current(files) else None

    def put(self, key: str, prediction: Prediction, worker_files: Versions) -> None:
        """Store a prediction, unless it is a failure."""
        if prediction.error is None:
            entry = versions() | worker_files, prediction
            write_whole(self.folder / f"{key}.pkl", pickle.dumps(entry))


def detector_keys(detectors: Mapping[Hashable, Detector]) -> dict[Hashable, str]:
    """Return the detectors' part of a key, for those that can have one."""
    ours = sys.modules["sktime_segmetrics"].__version__
    # The names of these folders hold the version of every installed package.
    installed = sorted(
        each.name for site in SITE_FOLDERS for each in Path(site).glob("*.dist-info")
    )
    software = sktime.__version__, ours, installed
    keys = {name: _key(name, each, software) for name, each in detectors.items()}
    return {name: key for name, key in keys.items() if key}


def _key(
    name: Hashable, detector: Detector, software: tuple[object, ...]
) -> str | None:
    try:
        fresh = detector.clone() if isinstance(detector, BaseDetector) else detector
        return fingerprint((*software, name, fresh))
    except Exception as error:
        warn(
            f"Detector {name!r} is not cached: it refers to something that cannot be "
            f"hashed, so a change to it would go unseen. {error!r}"
        )
        return None


def fold_keys(folds: list[Fold]) -> dict[Fold, str]:
    """Return the data's part of a key, for each fold."""
    series = {fold.series: fold.X for fold in folds}
    hashes = {name: fingerprint(X) for name, X in series.items()}
    return {
        f: fingerprint(
            (f.series, hashes[f.series], f.train, f.test, f.train_truths, f.classes)
        )
        for f in folds
    }
