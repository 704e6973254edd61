"""What happens inside a worker process. ``processes`` is the other side."""

import os
import pickle
import sys
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import cloudpickle

from sktime_segmetrics.runs.copying import DetectorFactory
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.running import Detector, Prediction, attempt
from sktime_segmetrics.runs.sources import OwnFiles

# The line before the first reply. Python's start-up may have printed other things.
READY = b"sktime-segmetrics worker ready\n"
LOADED = "loaded"  # the reply at which the calling process starts its clock
# After an error of memory, of open files or of a GPU, which libraries raise as a
# RuntimeError, the process may be unfit for the next run.
_HARMFUL = MemoryError, OSError, RuntimeError, SystemError
_ORDINARY = FileNotFoundError, NotImplementedError  # although they are of those kinds


class Outcome(NamedTuple):
    """A prediction and, if a worker made it, what became of that worker."""

    prediction: Prediction
    files: dict[str, str] = {}  # the user's files that it has loaded, by content
    may_have_harmed: bool = False
    out_of_memory: bool = False


class SharedSeries:
    """A series with its truth, which is sent to a process once for all its runs."""

    def __init__(self, fold: Fold) -> None:
        self.token, self.X, self.truths = uuid4().hex, fold.X, fold.truths


class Task:
    """One run, without its series. A plain class, as dask would take a tuple apart."""

    def __init__(self, factory: DetectorFactory, fold: Fold) -> None:
        self.factory = factory
        self.fold = replace(fold, X=None, truths={})
        self.folder = Path.cwd()
        self.path = [str(Path(entry).absolute()) for entry in sys.path]


def serve() -> None:
    """Run the tasks that come on standard input, until that ends."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # What a detector reads or prints must not get between the messages.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    replies.write(READY)
    replies.flush()

    def reply(message: object) -> None:
        sys.stdout.flush()
        replies.write(cloudpickle.dumps(message))
        replies.flush()

    def load() -> Detector:
        detector: Detector = task.factory.get()
        reply(LOADED)
        return detector

    own_files = OwnFiles()
    series: Any = None  # it is sent only when it changes
    while requests.peek(1):
        task, new_series = pickle.load(requests)
        series = new_series or series
        sys.path += [entry for entry in task.path if entry not in sys.path]
        # A cluster's machines may lack the caller's folder.
        os.chdir(task.folder if task.folder.is_dir() else ".")
        fold = replace(task.fold, X=series.X, truths=series.truths)
        prediction, error = attempt(load, fold, Path.cwd())
        harmful = _may_have_harmed(error)
        reply(Outcome(prediction, own_files(), harmful, isinstance(error, MemoryError)))


def _may_have_harmed(error: BaseException | None) -> bool:
    if isinstance(error, Exception):
        return isinstance(error, _HARMFUL) and not isinstance(error, _ORDINARY)
    return error is not None  # the run was broken off, as by sys.exit
