"""Where runs happen: here, in threads, in processes or on a cluster."""

import os
import queue
import sys
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, nullcontext, suppress
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any

from joblib import cpu_count, effective_n_jobs

from sktime_segmetrics.runs.copying import DetectorFactory
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.processes import WorkerPool, thread_limits
from sktime_segmetrics.runs.running import Prediction, attempt
from sktime_segmetrics.runs.worker import Outcome, SharedSeries, Task

# sktime's other names for the same thing.
_ALIASES = {"None": None, "multiprocessing": "loky"}
# The keys of backend_params that have an effect.
_KEYS: dict[str | None, tuple[str, ...]] = {
    None: (),
    "threading": ("n_jobs",),
    "loky": ("n_jobs", "inner_max_num_threads"),
    "dask": ("n_jobs", "num_workers", "inner_max_num_threads"),
}
_CLUSTER_KEYS = "resources", "priority", "workers", "allow_other_workers", "retries"


class Backend:
    """The arguments ``backend``, ``backend_params`` and ``timeout``, checked."""

    def __init__(
        self,
        name: str | None = None,
        params: dict[str, Any] | None = None,
        timeout: Any = None,
    ) -> None:
        self.params, self.timeout = dict(params or {}), timeout
        if name == "joblib":  # as in sktime, its parameters may name joblib's backend
            name = self.params.pop("backend", "loky")
        self.name = _ALIASES.get(name or "None", name)
        if self.name not in _KEYS:
            raise ValueError(f"backend must be one of {[*_KEYS]}, but is {name!r}.")

        self.client = None
        if self.name == "dask":
            self.client = _client(self.params.pop("scheduler", None))
        keys = _CLUSTER_KEYS if self.client else _KEYS[self.name]
        for key in self.params:
            if key not in keys:
                raise ValueError(
                    f"backend_params has {key!r}, which has no effect with "
                    f"backend={name!r}. That takes {[*keys] or 'none'}."
                )
        if timeout is not None:
            self._check_timeout(timeout)

    def _check_timeout(self, timeout: Any) -> None:
        is_number = isinstance(timeout, Real) and not isinstance(timeout, bool)
        if not (is_number and timeout > 0):
            raise ValueError(f"timeout must be seconds above 0, but is {timeout!r}.")
        if self.name == "threading":
            raise ValueError(
                "Threads cannot be stopped, so timeout needs another backend than "
                "'threading'. Use 'loky'."
            )

    @property
    def leaves_process(self) -> bool:
        """Whether runs happen in other processes."""
        return self.name in ("loky", "dask") or self.timeout is not None

    def run(
        self, runs: list[tuple[DetectorFactory, Fold]]
    ) -> Generator[tuple[int, Outcome], None, None]:
        """Yield each run's number and outcome, as they finish."""
        asked = self.params.get("n_jobs", self.params.get("num_workers", -1))
        n_jobs = 1 if self.name is None else effective_n_jobs(asked)
        stopped = threading.Event()
        if not self.leaves_process:
            turn = threading.Lock()
            calls = [partial(_here, *run, Path.cwd(), turn, stopped) for run in runs]
            yield from _in_threads(calls, n_jobs, stopped)
            return

        series = {fold.series: SharedSeries(fold) for _, fold in runs}
        work = [(Task(factory, fold), series[fold.series]) for factory, fold in runs]
        if self.client:
            from sktime_segmetrics.runs.cluster import run_on_cluster  # needs dask

            pool = WorkerPool(self.timeout)
            yield from run_on_cluster(self.client, work, pool, self.params)
            return
        with closing(WorkerPool(self.timeout, self._thread_limits(n_jobs))) as pool:
            calls = [partial(pool.run, *each, stopped.is_set) for each in work]
            yield from _in_threads(calls, n_jobs, stopped)

    def _thread_limits(self, n_jobs: int) -> dict[str, str]:
        """Return the limit that was passed. Otherwise the workers share the cores."""
        if self.params.get("inner_max_num_threads"):
            return thread_limits(self.params["inner_max_num_threads"])
        if n_jobs == 1:
            return {}
        share = thread_limits(max(cpu_count() // n_jobs, 1))
        return {key: value for key, value in share.items() if key not in os.environ}


def _client(scheduler: Any) -> Any:
    """Return the client that was given, or else dask's default one, if there is any."""
    if scheduler is None and "distributed" in sys.modules:
        with suppress(ValueError):
            return sys.modules["distributed"].default_client()
    if scheduler in (None, "processes"):
        return None
    if not hasattr(scheduler, "submit"):
        raise ValueError(
            f"scheduler must be a dask Client or 'processes', but is {scheduler!r}. "
            "For threads, use backend='threading'."
        )
    return scheduler


def _here(
    factory: DetectorFactory,
    fold: Fold,
    folder: Path,
    turn: "threading.Lock",
    stopped: threading.Event,
) -> Outcome:
    # Two runs of `lambda X: model.fit_predict(X)` at one time would share the model.
    with turn if factory.shares_state else nullcontext():
        if stopped.is_set():  # while this run waited for its turn
            return Outcome(Prediction(None, error="The study was stopped."))
        prediction, _ = attempt(factory.get, fold, folder)
    return Outcome(prediction)


def _in_threads(
    calls: list[partial[Outcome]], n_jobs: int, stopped: threading.Event
) -> Iterator[tuple[int, Outcome]]:
    if n_jobs == 1:
        yield from enumerate(call() for call in calls)
        return
    threads = ThreadPoolExecutor(n_jobs)
    finished: queue.SimpleQueue[Future[Outcome]] = queue.SimpleQueue()
    try:
        numbers = {threads.submit(call): i for i, call in enumerate(calls)}
        for future in numbers:
            future.add_done_callback(finished.put)
        while numbers:
            # Ctrl-C cannot always interrupt a wait that has no limit.
            with suppress(queue.Empty):
                done = finished.get(timeout=0.1)
                yield numbers.pop(done), done.result()
    finally:
        stopped.set()
        threads.shutdown(cancel_futures=True)
