"""Run jobs on a dask cluster. Each task hands its job to a child process."""

import queue
import time
import warnings
from collections.abc import Iterator
from typing import Any

from sktime_segmetrics.runs.jobs import Outcome
from sktime_segmetrics.runs.processes import Limits, run_apart
from sktime_segmetrics.runs.running import Prediction
from sktime_segmetrics.runs.worker import Order, Parcel

# Seconds to wait for a cluster that has no worker: enough for one to restart.
NO_WORKER_LIMIT = 15


def client_of(params: dict[str, Any]) -> Any:
    """Return the client that dask would use, or None if that is this machine alone."""
    from dask.base import get_scheduler

    client = getattr(get_scheduler(scheduler=params.get("scheduler")), "__self__", None)
    return client if hasattr(client, "gather") else None


def run_on_cluster(
    client: Any,
    work: list[tuple[Order, Parcel]],
    limits: Limits,
    params: dict[str, Any],
) -> Iterator[tuple[int, Outcome]]:
    """Yield each job's number and outcome, as they finish."""
    from distributed import KilledWorker

    params = {key: value for key, value in params.items() if key != "scheduler"}
    finished: queue.SimpleQueue[Any] = queue.SimpleQueue()
    series, pending = {}, {}
    with warnings.catch_warnings():
        # dask advises scattering large data, but that is lost with its worker.
        warnings.filterwarnings("ignore", "Sending large graph")
        for number, (order, parcel) in enumerate(work):
            if parcel not in series:
                series[parcel] = client.submit(_hold, parcel, pure=False, **params)
            future = client.submit(
                run_apart, order, series[parcel], limits, pure=False, **params
            )
            future.add_done_callback(finished.put)
            pending[future] = number
    series.clear()  # dask now drops each series after its last run
    last_seen = time.monotonic()
    try:
        while pending:
            try:
                future = finished.get(timeout=1)
                outcome = future.result(timeout=1)
            except KilledWorker:
                outcome = Outcome(Prediction(None, error="Crashed: its workers died."))
            except (queue.Empty, TimeoutError) as wait:
                if isinstance(wait, TimeoutError):
                    finished.put(future)  # its worker died with it, so it is run again
                if client.nthreads():
                    last_seen = time.monotonic()
                elif time.monotonic() - last_seen > NO_WORKER_LIMIT:
                    raise RuntimeError(
                        f"The dask cluster has had no workers for {NO_WORKER_LIMIT} s, "
                        f"with {len(pending)} runs left. Start some, and call "
                        "client.wait_for_workers(1). With cache=, finished runs are "
                        "kept."
                    ) from None
                continue
            last_seen = time.monotonic()
            yield pending.pop(future), outcome
    finally:
        if pending and client.status == "running":
            client.cancel(list(pending))


def _hold(parcel: Parcel) -> Parcel:
    return parcel
