"""Run tasks in processes that can be stopped, and whose death costs only one run."""

import os
import pickle
import queue
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import cloudpickle

from sktime_segmetrics.runs.running import Prediction
from sktime_segmetrics.runs.worker import LOADED, READY, Outcome, SharedSeries, Task

# Seconds for starting a process and loading a detector, which a timeout leaves out.
START_UP_LIMIT = 120
_THREAD_LIMITS = (
    "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
)  # fmt: skip


def thread_limits(count: int) -> dict[str, str]:
    """Return the environment variables that limit the threads of numeric libraries."""
    return dict.fromkeys(_THREAD_LIMITS, str(count))


class WorkerPool:
    """The worker processes of one study. They start when needed, and end with it.

    ``variables`` are added to the environment of each.
    """

    def __init__(
        self, timeout: float | None, variables: dict[str, str] | None = None
    ) -> None:
        self.timeout, self.variables = timeout, variables or {}
        self._idle: queue.SimpleQueue[_Worker] = queue.SimpleQueue()

    def __reduce__(self) -> tuple[Any, ...]:
        # A copy has processes of its own.
        return WorkerPool, (self.timeout, self.variables)

    def run(
        self, task: Task, series: SharedSeries, cancelled: Callable[[], bool]
    ) -> Outcome:
        """Run a task in an idle worker, or else in a new one."""
        with suppress(queue.Empty):
            outcome = self._run_in(self._idle.get_nowait(), task, series, cancelled)
            # An earlier run may have leaked the memory, so a new worker tries again.
            if not outcome.out_of_memory:
                return outcome
        return self._run_in(_Worker(self.variables), task, series, cancelled)

    def _run_in(
        self,
        worker: "_Worker",
        task: Task,
        series: SharedSeries,
        cancelled: Callable[[], bool],
    ) -> Outcome:
        """Run a task. The worker is kept only if it answers and seems unharmed."""
        keep = False
        try:
            outcome = worker.run(task, series, self.timeout, cancelled)
            keep = not outcome.may_have_harmed
            return outcome
        except ChildProcessError as crash:
            return Outcome(Prediction(None, error=str(crash)))
        except Exception as error:
            return Outcome(Prediction.failed(error))
        finally:
            if keep:
                self._idle.put(worker)
            else:
                worker.stop()

    def close(self) -> None:
        """Stop the workers that have no task."""
        while not self._idle.empty():
            self._idle.get().stop()

    __del__ = close  # on a cluster, the study ends when dask drops its pool


class _Worker:
    """A process that runs tasks, and a second one that guards it."""

    def __init__(self, variables: dict[str, str]) -> None:
        path = os.pathsep.join(str(Path(entry).absolute()) for entry in sys.path)
        options: dict[str, Any] = {
            "stdin": subprocess.PIPE,
            "env": os.environ | variables | {"PYTHONPATH": path},
        }
        # Ctrl-C must reach only the caller, which then has the guard stop the worker.
        if sys.platform == "win32":
            options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
        else:
            options["start_new_session"] = True

        python = [sys.executable, "-P"]
        serve = "from sktime_segmetrics.runs.worker import serve; serve()"
        self.process: Any = subprocess.Popen(
            [*python, "-c", serve], stdout=subprocess.PIPE, **options
        )
        guard = [*python, str(Path(__file__).with_name("guard.py"))]
        self.guard = subprocess.Popen(
            [*guard, str(self.process.pid)], stdout=subprocess.DEVNULL, **options
        )
        self.is_ready = False
        self.series_token = ""  # of the series that the process holds
        self.messenger = threading.Thread()

    def run(
        self,
        task: Task,
        series: SharedSeries,
        timeout: float | None,
        cancelled: Callable[[], bool],
    ) -> Outcome:
        request = task, None if series.token == self.series_token else series
        self.series_token = series.token
        # Pipes block, so a thread does the talking while this one keeps the time.
        replies: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self.messenger = threading.Thread(
            target=self._exchange, args=(request, replies), daemon=True
        )
        self.messenger.start()

        limit = None if timeout is None else START_UP_LIMIT
        reply = self._wait(replies, limit, "start-up", cancelled)
        if reply == LOADED:  # otherwise loading has failed, and this is the outcome
            reply = self._wait(replies, timeout, "the run", cancelled)
        self.messenger.join()
        outcome: Outcome = reply
        return outcome

    def _wait(
        self,
        replies: "queue.SimpleQueue[Any]",
        limit: float | None,
        what: str,
        cancelled: Callable[[], bool],
    ) -> Any:
        """Return the next reply, or raise why there is none."""
        start = time.monotonic()
        while not cancelled():
            with suppress(queue.Empty):
                reply = replies.get(timeout=0.02)
                if isinstance(reply, Exception):
                    raise reply
                return reply
            code = self.process.poll()
            if code is not None:
                raise ChildProcessError(
                    f"Crashed: the run ended its process, with the code {code}."
                )
            if limit is not None and time.monotonic() - start > limit:
                raise TimeoutError(f"{what} hit its timeout of {limit:g} s.")
        raise InterruptedError("the study was stopped.")

    def _exchange(self, request: object, replies: "queue.SimpleQueue[Any]") -> None:
        try:
            while not self.is_ready:
                line = self.process.stdout.readline()
                if not line:
                    raise EOFError
                self.is_ready = line.endswith(READY)
            cloudpickle.dump(request, self.process.stdin)
            self.process.stdin.flush()
            reply = pickle.load(self.process.stdout)
            replies.put(reply)
            if reply == LOADED:
                replies.put(pickle.load(self.process.stdout))
        except (EOFError, OSError):
            pass  # the process has ended, which `_wait` sees
        except Exception as error:
            replies.put(error)

    def stop(self) -> None:
        self.guard.communicate(b".")
        self.process.kill()
        self.process.wait()
        self.messenger.join(1)
        if not self.messenger.is_alive():
            for pipe in self.process.stdin, self.process.stdout:
                with suppress(OSError):
                    pipe.close()
