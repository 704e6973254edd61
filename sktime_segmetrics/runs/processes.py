"""Run a job in a process that can be stopped, and whose death costs only that job.

Each process is a loky pool of one, since in a larger pool one crash fails every job.
"""

import multiprocessing
import os
import re
import sys
import threading
import time
from concurrent.futures import BrokenExecutor, Future
from contextlib import suppress
from multiprocessing.util import Finalize
from pathlib import Path

from joblib.externals.loky import ProcessPoolExecutor

from sktime_segmetrics.runs import worker
from sktime_segmetrics.runs.jobs import Outcome
from sktime_segmetrics.runs.running import Prediction
from sktime_segmetrics.runs.sources import Versions, are_current
from sktime_segmetrics.runs.worker import Order, Parcel

# Seconds for a run's start-up and imports, which its own time limit leaves out.
START_UP_LIMIT = 120
_IDLE_LIMIT = 300
_THREAD_LIMITS = (
    "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)  # fmt: skip
# Processes take seconds to start, so they are kept for the next job and the next call.
_idle: list["_Process"] = []
_lock = threading.Lock()


class Limits:
    """What a run is allowed. ``threads`` is for the numeric libraries in it."""

    def __init__(self, timeout: float | None, threads: int | None = None) -> None:
        self.timeout, self.threads = timeout, threads
        self.cancelled = False


def run_apart(order: Order, parcel: Parcel, limits: Limits) -> Outcome:
    """Run a job in another process."""
    process = _borrow(limits.threads)
    try:
        outcome = process.run(order, parcel, limits)
    except BaseException as error:
        process.stop()
        if isinstance(error, BrokenExecutor):
            code = re.search(r"exit codes of the workers are {(.*?)}", str(error))
            how = f", with {code[1]}" if code else ""
            return Outcome(
                Prediction(None, error=f"Crashed: the run ended its process{how}.")
            )
        if isinstance(error, Exception):
            return Outcome(Prediction.failed(error))
        raise
    with _lock:
        _idle.append(process)
    return outcome


def _borrow(threads: int | None) -> "_Process":
    """Return a process that would run the same code as a new one."""
    setting = Path.cwd(), list(sys.path), dict(os.environ), threads
    while True:
        with _lock:
            process = _idle.pop() if _idle else None
        if process is None:
            return _Process(setting, threads)
        if (
            process.setting == setting
            and are_current(process.files)
            and process.lives()
        ):
            return process
        process.stop()


class _Process:
    def __init__(self, setting: object, threads: int | None) -> None:
        self.setting, self.token = setting, ""
        self.files: Versions = frozenset()
        # A dask worker is a daemon, and those may not have children, lest they be
        # left behind. Ours ends with its parent.
        multiprocessing.current_process().daemon = False
        self.pipe, theirs = multiprocessing.Pipe()
        limits = {name: os.environ.get(name, str(threads)) for name in _THREAD_LIMITS}
        self.pool = ProcessPoolExecutor(
            max_workers=1,
            timeout=_IDLE_LIMIT,
            initializer=worker.start,
            initargs=(theirs,),
            env=limits if threads else None,
        )
        # A parent that is itself a worker would otherwise wait for it at exit.
        self.stop = Finalize(
            None, self.pool.shutdown, kwargs={"kill_workers": True}, exitpriority=20
        )

    def lives(self) -> bool:
        """Say whether it has survived its idle time. If not, no job is to blame."""
        try:
            return self.pool.submit(bool, 1).result(START_UP_LIMIT) is True
        except (BrokenExecutor, RuntimeError, TimeoutError):
            return False

    def run(self, order: Order, parcel: Parcel, limits: Limits) -> Outcome:
        outcome, send = None, parcel.token != self.token
        # loky may have replaced the process, and the new one lacks the series.
        while outcome is None:
            while self.pipe.poll():
                self.pipe.recv()
            arguments = order, parcel if send else None, limits.timeout is not None
            outcome = self._wait(self.pool.submit(worker.work, *arguments), limits)
            send = True
        self.token, self.files = parcel.token, outcome.files
        return outcome

    def _wait(self, future: "Future[Outcome | None]", limits: Limits) -> Outcome | None:
        running, last = False, time.monotonic()
        spent = {True: 0.0, False: 0.0}  # running, and starting up or importing
        while not limits.cancelled:
            with suppress(TimeoutError):
                return future.result(0.02)
            now = time.monotonic()
            spent[running], last = spent[running] + now - last, now
            while self.pipe.poll():
                running = self.pipe.recv()
            if limits.timeout is not None and spent[True] > limits.timeout:
                raise TimeoutError(f"the run hit its timeout of {limits.timeout:g} s.")
            if limits.timeout is not None and spent[False] > START_UP_LIMIT:
                raise TimeoutError(f"start-up and imports took {START_UP_LIMIT} s.")
        raise InterruptedError("the study was stopped.")
