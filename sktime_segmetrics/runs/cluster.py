"""Run tasks on a dask cluster. Each dask task hands its run to a child process."""

import time
from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from functools import cache
from typing import Any

import dask
from distributed import KilledWorker, as_completed, get_worker

from sktime_segmetrics.runs.processes import WorkerPool
from sktime_segmetrics.runs.running import Prediction
from sktime_segmetrics.runs.worker import Outcome, SharedSeries, Task

# Seconds to wait for a cluster that has no worker: enough for one to restart.
NO_WORKER_LIMIT = 15


def run_on_cluster(
    client: Any,
    work: list[tuple[Task, SharedSeries]],
    pool: WorkerPool,
    options: dict[str, Any],
) -> Iterator[tuple[int, Outcome]]:
    """Yield each task's number and outcome, as they finish."""
    pending = _submit(client, work, pool, options)
    finished, last_seen = as_completed(pending, loop=client.loop), time.monotonic()
    try:
        while pending:
            for future in finished.next_batch(block=False):
                try:
                    outcome = future.result(timeout=1)
                except KilledWorker:
                    outcome = Outcome(
                        Prediction(None, error="Crashed: its workers died.")
                    )
                except TimeoutError:
                    finished.add(future)  # its worker died with it, so it is run again
                    continue
                yield pending.pop(future), outcome
            time.sleep(0.02)
            if client.nthreads():
                last_seen = time.monotonic()
            elif pending and time.monotonic() - last_seen > NO_WORKER_LIMIT:
                raise RuntimeError(
                    f"The dask cluster has had no workers for {NO_WORKER_LIMIT} s, "
                    f"with {len(pending)} runs left. Start some, and call "
                    "client.wait_for_workers(1). With cache=, finished runs are kept."
                )
    finally:
        if pending and client.status == "running":
            client.cancel(list(pending))


def _submit(
    client: Any,
    work: list[tuple[Task, SharedSeries]],
    pool: WorkerPool,
    options: dict[str, Any],
) -> dict[Any, int]:
    """Return each run's future. dask drops a series when its runs are done."""
    # dask advises scattering large data, but that is lost with its worker.
    with dask.config.set({"distributed.admin.large-graph-warning-threshold": "1 PB"}):

        @cache
        def held(value: object) -> Any:
            """Send what many runs share only once."""
            return client.submit(_hold, _Opaque(value), pure=False, **options)

        futures = {}
        for number, (task, series) in enumerate(work):
            bare = copy(task)
            bare.factory = replace(task.factory, get_base=_nothing)
            shared = held(pool), held(task.factory.get_base), held(series)
            futures[client.submit(_run, bare, *shared, pure=False, **options)] = number
    return futures


class _Opaque:
    """Keeps dask from looking into a value, or from calling it."""

    def __init__(self, value: object) -> None:
        self.value = value


def _hold(opaque: _Opaque) -> object:
    return opaque.value


def _nothing() -> Any:
    """Stand in for a detector that is sent on its own."""


def _run(
    bare: Task, pool: WorkerPool, get_base: Callable[[], Any], series: SharedSeries
) -> Outcome:
    task = copy(bare)
    task.factory = replace(bare.factory, get_base=get_base)
    # dask cannot stop a running task. It only marks it as cancelled.
    worker = get_worker()
    own = worker.state.tasks[worker.get_current_task()]
    return pool.run(task, series, lambda: own.state == "cancelled")
