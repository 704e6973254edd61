"""Keep predictions on disk, under a key of what they are known to depend on.

A key cannot cover everything: a detector may load a model from a file. So before stored
runs are reused, one of them is made again and compared. That is the spot check.

One check cannot speak for all of a detector's runs. Say a study on the series A is
followed by a new model file, and then by a study on B. If B's run passes a check, A's
is still stale. So runs are kept in batches, which are believed to come from one and the
same model. Each batch gets a check of its own. A study's new runs join a batch that has
just passed its check, or else start a new one.
"""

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

from sktime_segmetrics import __version__
from sktime_segmetrics.runs.fingerprint import Fingerprint, fingerprint
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.running import Prediction, Variant, message_of
from sktime_segmetrics.runs.sources import OwnFiles, file_hash, installed_packages
from sktime_segmetrics.runs.worker import Outcome
from sktime_segmetrics.runs.writing import write_whole

FOLDER = "sktime-segmetrics-cache"
_CHECKSUM_BYTES = 32
Run: TypeAlias = tuple[Hashable, Fold]  # the name of a detector, and what it runs on


class _Record(NamedTuple):
    prediction: Prediction
    files: dict[str, str]  # the user's modules that were loaded, by content
    batch: str


class Cache:
    """A folder for each detector, with a file for each of its predictions."""

    def __init__(
        self,
        parent: str | PathLike[str],
        detectors: Mapping[Hashable, Variant],
        folds: list[Fold],
    ) -> None:
        self._root = Path(parent).expanduser().resolve() / FOLDER
        self._own_files, self._file_hash = OwnFiles(), cache(file_hash)
        self._keys = _detector_keys(detectors)
        self._file_names = _file_names(folds)
        # The batch that each detector's new runs go into.
        self._batches = {name: uuid4().hex for name in detectors}
        self.reused = 0  # the number of runs that `reuse` has spared
        self._stored: dict[Run, _Record] = {}
        for name in self._keys:
            for fold in self._file_names:
                record = self._read((name, fold))
                if record is not None:
                    self._stored[name, fold] = record

    def spot_checks(self) -> list[Run]:
        """Return the quickest run of each batch that holds any of the user's code."""
        batches: dict[tuple[Hashable, str], list[Run]] = {}
        for (name, fold), record in self._stored.items():
            if self._keys[name].has_own_code:
                batches.setdefault((name, record.batch), []).append((name, fold))
        return [min(runs, key=self._seconds) for runs in batches.values()]

    def reuse(self, checks: Mapping[Run, Outcome]) -> dict[Run, Prediction]:
        """Return the predictions that need no new run, given the spot checks."""
        failed, changed = set(), set()
        for (name, fold), outcome in checks.items():
            record, new = self._stored[name, fold], outcome.prediction.reading
            old = record.prediction.reading
            if new is None:
                failed.add(name)
            elif old is None or old.content != new.content:
                changed.add(name)
            else:
                self._batches[name] = record.batch

        # A check that raised proves nothing, so those entries stay for a later study.
        for name in changed:
            shutil.rmtree(self._root / self._keys[name].digest, ignore_errors=True)
        distrusted = failed | changed
        for name in distrusted:
            self._batches[name] = uuid4().hex

        predictions = {}
        for (name, fold), record in self._stored.items():
            if name not in distrusted:
                predictions[name, fold] = record.prediction
                self.reused += 1
            elif (name, fold) in checks:  # it has just been made again
                predictions[name, fold] = checks[name, fold].prediction
                self.put((name, fold), checks[name, fold])
        return predictions

    def put(self, run: Run, outcome: Outcome) -> None:
        """Store a prediction, unless it is a failure or has no key."""
        name, fold = run
        has_key = name in self._keys and fold in self._file_names
        if outcome.prediction.error or not has_key:
            return
        files = outcome.files | self._own_files()
        record = _Record(outcome.prediction, files, self._batches[name])
        try:
            content, path = pickle.dumps(record), self._path(run)
            path.parent.mkdir(parents=True, exist_ok=True)
            (self._root / ".gitignore").write_bytes(b"*\n")
            write_whole(path, sha256(content).digest() + content)
        except Exception as error:
            message = f"The cache could not keep a prediction: {type(error).__name__}."
            warnings.warn(message, stacklevel=2)

    def _seconds(self, run: Run) -> float:
        return self._stored[run].prediction.seconds

    def _path(self, run: Run) -> Path:
        name, fold = run
        return self._root / self._keys[name].digest / self._file_names[fold]

    def _read(self, run: Run) -> _Record | None:
        """Return an entry, unless it is absent, damaged or from other source files."""
        try:
            stored = self._path(run).read_bytes()
            checksum, content = stored[:_CHECKSUM_BYTES], stored[_CHECKSUM_BYTES:]
            if sha256(content).digest() != checksum:
                return None
            record: _Record = pickle.loads(content)
        except Exception:
            return None
        for path, known in record.files.items():
            if self._file_hash(path) != known:
                return None
        return record


def _detector_keys(
    detectors: Mapping[Hashable, Variant],
) -> dict[Hashable, Fingerprint]:
    software = __version__, sys.version, installed_packages()
    keys = {}
    of_bases: dict[int, Fingerprint | None] = {}  # the variants of a grid share one
    for name, (base, configure) in detectors.items():
        what = f"Detector {name!r}"
        if id(base) not in of_bases:
            # What an sktime detector was fitted to does not matter.
            unfitted = base.clone() if isinstance(base, BaseDetector) else base
            of_bases[id(base)] = _key(what, unfitted)
        shared = of_bases[id(base)]
        own = shared and _key(what, (software, name, shared.digest, configure))
        if shared and own:
            has_own_code = shared.has_own_code or own.has_own_code
            keys[name] = Fingerprint(own.digest, has_own_code)
    return keys


def _file_names(folds: list[Fold]) -> dict[Fold, str]:
    series_keys: dict[Hashable, Fingerprint | None] = {}
    names = {}
    for fold in folds:
        series = fold.series
        if series not in series_keys:
            series_keys[series] = _key(f"The series {series!r}", (series, fold.X))
        key = series_keys[series]
        if key is not None:
            truths = {name: true.content for name, true in fold.train_truths.items()}
            parts = key.digest, fold.train, fold.test, truths
            names[fold] = f"{fingerprint(parts).digest}.pkl"
    return names


def _key(what: str, value: object) -> Fingerprint | None:
    try:
        return fingerprint(value)
    except Exception as error:
        warnings.warn(
            f"{what} is not cached: it refers to something that cannot be hashed, so a "
            f"change to it would go unseen. {message_of(error)}",
            stacklevel=2,
        )
        return None
