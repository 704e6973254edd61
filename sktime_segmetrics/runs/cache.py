"""Keep predictions on disk, under a key of what they are known to depend on."""

import pickle
import shutil
import sys
import warnings
from collections.abc import Hashable, Mapping
from functools import cache
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import NamedTuple, TypeAlias
from uuid import uuid4

from sktime.detection.base import BaseDetector

from sktime_segmetrics.runs.files import write_whole
from sktime_segmetrics.runs.fingerprint import fingerprint
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.running import Detector, Prediction
from sktime_segmetrics.runs.sources import OwnFiles, file_hash, installed_packages

FOLDER = "sktime-segmetrics-cache"
Run: TypeAlias = tuple[Hashable, Fold]


class _Record(NamedTuple):
    prediction: Prediction
    files: dict[str, str]  # the user's modules that were loaded, by content
    # Entries share a batch if they were made together, or after its spot check passed.
    # So a check on one of them speaks for the others.
    batch: str


class Cache:
    """A folder for each detector, with a file for each of its predictions."""

    def __init__(
        self,
        parent: str | PathLike[str],
        detectors: Mapping[Hashable, Detector],
        folds: list[Fold],
    ) -> None:
        self._root = Path(parent).expanduser().resolve() / FOLDER
        self._own_files, self._hash = OwnFiles(), cache(file_hash)
        self._batches = {name: uuid4().hex for name in detectors}
        software = sys.modules["sktime_segmetrics"].__version__, sys.version
        packages = installed_packages()
        self._keys = {
            name: key
            for name, each in detectors.items()
            if (
                key := _key(
                    f"Detector {name!r}", (software, packages, name, _unfitted(each))
                )
            )
        }
        series = {fold.series: fold.X for fold in folds}
        data = {
            name: _key(f"The series {name!r}", (name, X)) for name, X in series.items()
        }
        self._names = {
            f: _file_name(key[0], f) for f in folds if (key := data[f.series])
        }
        runs = ((name, fold) for name in self._keys for fold in self._names)
        self._found = {run: entry for run in runs if (entry := self._read(run))}

    @property
    def predictions(self) -> dict[Run, Prediction]:
        """What is stored, and has not been discarded."""
        return {run: entry.prediction for run, entry in self._found.items()}

    def spot_checks(self) -> list[Run]:
        """Return the quickest run of each batch that holds any of the user's code."""
        seconds = {run: p.fit_time + p.pred_time for run, p in self.predictions.items()}
        slowest_first = sorted(seconds, key=seconds.__getitem__, reverse=True)
        quickest = {(run[0], self._found[run].batch): run for run in slowest_first}
        return [run for (name, _), run in quickest.items() if self._keys[name][1]]

    def confirm(self, run: Run, fresh: Prediction) -> None:
        """Discard all runs of a detector, unless it has predicted the same again."""
        name, entry = run[0], self._found.get(run)
        if entry is None:
            return
        old, new = entry.prediction.reading, fresh.reading
        if old and new and old.content == new.content:
            self._batches[name] = entry.batch
        else:
            shutil.rmtree(self._root / self._keys[name][0], ignore_errors=True)
            self._found = {r: e for r, e in self._found.items() if r[0] != name}
            self._batches[name] = uuid4().hex

    def put(
        self, run: Run, prediction: Prediction, worker_files: dict[str, str]
    ) -> None:
        """Store a prediction, unless it is a failure or has no key."""
        name, fold = run
        if prediction.error or name not in self._keys or fold not in self._names:
            return
        entry = _Record(
            prediction, worker_files | self._own_files(), self._batches[name]
        )
        try:
            content, path = pickle.dumps(entry), self._path(run)
            path.parent.mkdir(parents=True, exist_ok=True)
            (self._root / ".gitignore").write_bytes(b"*\n")
            write_whole(path, sha256(content).digest() + content)
        except Exception as error:
            message = f"The cache could not keep a prediction: {type(error).__name__}."
            warnings.warn(message, stacklevel=2)

    def _path(self, run: Run) -> Path:
        return self._root / self._keys[run[0]][0] / self._names[run[1]]

    def _read(self, run: Run) -> _Record | None:
        try:
            stored = self._path(run).read_bytes()
            if sha256(stored[32:]).digest() != stored[:32]:
                return None
            entry: _Record = pickle.loads(stored[32:])
        except Exception:  # absent or damaged: either way it is made again
            return None
        current = all(self._hash(path) == known for path, known in entry.files.items())
        return entry if current else None


def _unfitted(detector: Detector) -> Detector:
    return detector.clone() if isinstance(detector, BaseDetector) else detector


def _file_name(series_key: str, fold: Fold) -> str:
    truths = {name: true.content for name, true in fold.train_truths.items()}
    return f"{fingerprint((series_key, fold.train, fold.test, truths))[0]}.pkl"


def _key(what: str, value: object) -> tuple[str, bool] | None:
    try:
        return fingerprint(value)
    except Exception as error:
        warnings.warn(
            f"{what} is not cached: it refers to something that cannot be hashed, so a "
            f"change to it would go unseen. {error!r}",
            stacklevel=2,
        )
        return None
