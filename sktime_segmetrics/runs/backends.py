"""Where jobs run: here, in threads, in processes or on a cluster."""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass
from functools import partial
from numbers import Real
from typing import Any

from joblib import Parallel, cpu_count, delayed, effective_n_jobs

from sktime_segmetrics.runs.cluster import client_of, run_on_cluster
from sktime_segmetrics.runs.jobs import Job, Outcome, attempt
from sktime_segmetrics.runs.processes import Limits, run_apart
from sktime_segmetrics.runs.worker import Order, Parcel


@dataclass(frozen=True)
class Backend:
    """The arguments ``backend``, ``backend_params`` and ``timeout``, checked."""

    name: str | None = None
    params: dict[str, Any] | None = None
    timeout: float | None = None

    def __post_init__(self) -> None:
        if self.name not in (None, "None", "loky", "threading", "dask"):
            raise ValueError(
                "backend must be None, 'loky', 'threading' or 'dask', but is "
                f"{self.name!r}."
            )
        timeout: Any = self.timeout
        if timeout is None:
            return
        if isinstance(timeout, bool) or not (
            isinstance(timeout, Real) and float(timeout) > 0
        ):
            raise ValueError(f"timeout must be seconds above 0, but is {timeout!r}.")
        if self.name == "threading":
            raise ValueError(
                "Threads cannot be stopped, so timeout needs another backend than "
                "'threading'. Use 'loky'."
            )

    @property
    def leaves_process(self) -> bool:
        """Whether jobs run in other processes."""
        return self.name in ("loky", "dask") or self.timeout is not None

    def run(self, jobs: list[Job]) -> Generator[tuple[int, Outcome], None, None]:
        """Yield each job's number and outcome, as they finish."""
        params = self.params or {}
        if self.name in (None, "None"):
            params = {"n_jobs": 1}
        n_jobs = effective_n_jobs(params.get("n_jobs", params.get("num_workers", -1)))
        if not self.leaves_process:
            yield from _in_threads([partial(attempt, job) for job in jobs], n_jobs)
            return
        a_fold_of = {job.fold.series: job.fold for job in jobs}
        parcels = {series: Parcel(fold) for series, fold in a_fold_of.items()}
        work = [(Order(j, p := parcels[j.fold.series]), p) for j in jobs]
        if self.name == "dask" and (client := client_of(params)):
            yield from run_on_cluster(client, work, Limits(self.timeout), params)
            return
        # The workers share the cores, as joblib's do.
        share = max(cpu_count() // n_jobs, 1) if n_jobs > 1 else None
        limits = Limits(self.timeout, params.get("inner_max_num_threads", share))
        try:
            yield from _in_threads(
                [partial(run_apart, *w, limits) for w in work], n_jobs
            )
        finally:
            limits.cancelled = True


def _in_threads(
    calls: list[Callable[[], Outcome]], n_jobs: int
) -> Iterator[tuple[int, Outcome]]:
    def numbered(number: int) -> tuple[int, Outcome]:
        return number, calls[number]()

    if n_jobs == 1:
        yield from map(numbered, range(len(calls)))
        return
    pool = Parallel(n_jobs, "threading", return_as="generator_unordered", batch_size=1)
    yield from pool(map(delayed(numbered), range(len(calls))))
