"""What happens inside a worker process. ``processes`` is the other side."""

import os
import sys
import threading
import traceback
from contextlib import suppress
from dataclasses import replace
from multiprocessing.connection import Connection
from uuid import uuid4

from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.jobs import Job, Outcome, attempt
from sktime_segmetrics.runs.running import Prediction
from sktime_segmetrics.runs.sources import versions, watch


class Parcel:
    """A series with its truth, which is sent to a process once for all its runs."""

    def __init__(self, fold: Fold) -> None:
        self.token, self.X, self.truths = uuid4().hex, fold.X, fold.truths


class Order:
    """A job without its series. A plain class, as dask would take a tuple apart."""

    def __init__(self, job: Job, parcel: Parcel) -> None:
        self.job = job._replace(fold=replace(job.fold, X=None, truths={}))
        self.token = parcel.token


_parent: Connection
_held: Parcel | None = None


def start(parent: Connection) -> None:
    """Set up a new process."""
    global _parent
    _parent = parent
    watch()
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Keep a run that hangs from outliving a parent that was killed."""
    with suppress(EOFError, OSError):
        _parent.recv()  # nothing is ever sent, so this waits for the pipe to close
    os._exit(1)


def work(order: Order, parcel: Parcel | None, timed: bool) -> Outcome | None:
    """Run a job, or return None if its series has to be sent first."""
    global _held
    _held = parcel or _held
    if _held is None or _held.token != order.token:
        return None
    fold = replace(order.job.fold, X=_held.X, truths=_held.truths)
    try:
        detector = order.job.fresh_detector()
    except (Exception, SystemExit) as error:
        return Outcome(Prediction.failed(error), versions())
    done = threading.Event()
    clock = threading.Thread(target=_keep_clock, args=(threading.get_ident(), done))
    if timed:
        _parent.send(True)
        clock.start()
    try:
        prediction = attempt(Job(lambda: detector, fold)).prediction
    finally:
        done.set()
        if timed:
            clock.join()
    return Outcome(prediction, versions())


def _keep_clock(thread: int, done: threading.Event) -> None:
    """Tell the parent to stop its clock while the run imports, and to go on after."""
    running = True
    while not done.wait(0.01):
        stack = traceback.walk_stack(sys._current_frames()[thread])
        importing = any(
            "importlib._bootstrap" in f.f_code.co_filename for f, _ in stack
        )
        if importing == running:
            running = not importing
            _parent.send(running)
