"""sktime's ``parallelize``, with a progress bar."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from sktime.utils.parallel import parallelize

T = TypeVar("T")
_JOBLIB = ("loky", "threading")


def run_all(
    jobs: Sequence[Callable[[], T]],
    backend: str | None,
    backend_params: dict[str, Any] | None,
    progress: bool = True,
) -> list[T]:
    """Call each job, and return the results in order."""
    from tqdm.auto import tqdm  # here, as importing it in a notebook can warn

    if backend not in (None, "None", "dask", *_JOBLIB):
        raise ValueError(
            f"backend must be None, 'loky', 'threading' or 'dask', but is {backend!r}."
        )
    params = dict(backend_params or {})
    # disable=None shows the bar on terminals and in notebooks, and not in logs.
    style: dict[str, Any] = {
        "disable": None if progress else True,
        "leave": False,
        "unit": "run",
    }
    if backend == "dask":
        lazy = parallelize(_call, jobs, backend="dask_lazy")
        with tqdm(total=len(jobs), **style) as bar:
            return _compute(lazy, params, bar.update)
    if backend in _JOBLIB:
        # joblib would size batches by a quick detector, and hand one worker all the
        # runs of a slow one that follows.
        params = {"batch_size": 1, **params, "return_as": "generator"}
        results = parallelize(_call, jobs, backend=backend, backend_params=params)
        return list(tqdm(results, total=len(jobs), **style))
    return list(parallelize(_call, tqdm(jobs, **style)))


def _call(job: Callable[[], T], meta: object) -> T:
    return job()


def _compute(
    lazy: list[Any], params: dict[str, Any], tick: Callable[[], Any]
) -> list[Any]:
    from dask.base import compute, get_scheduler
    from dask.callbacks import Callback

    # A cluster reports through futures, and dask's local schedulers by callback.
    scheduler = get_scheduler(scheduler=params.get("scheduler"))
    client: Any = getattr(scheduler, "__self__", None)
    if not hasattr(client, "gather"):
        with Callback(posttask=lambda *_: tick()):
            return list(compute(*lazy, **params))
    from distributed import as_completed

    params.pop("scheduler", None)
    futures = client.compute(lazy, **params)
    for _ in as_completed(futures, loop=client.loop):
        tick()
    return list(client.gather(futures))
