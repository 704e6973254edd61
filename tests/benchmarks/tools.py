import io
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from timeit import timeit

import numpy as np
import pandas as pd
import psutil
from sktime.split import ExpandingWindowSplitter

from sktime_segmetrics import (
    AdjustedRandIndex,
    BoundaryF1,
    Covering,
    LabelledSeries,
    RandIndex,
    Tuned,
    benchmark,
    evaluate,
)
from tests import published
from tests.benchmarks.timing import Row, peak_bytes, seconds, within
from tests.detectors import LOOPBACK, Fixed
from tests.forms import random_points

rng = np.random.default_rng(0)


def series(count):
    return [
        LabelledSeries(i, pd.Series(rng.normal(size=1000)), [300, 600])
        for i in range(count)
    ]


def busy(X):
    return [1 + sum(i * i for i in range(3_000_000)) % 900]


def benchmarking():
    def run(data):
        return benchmark({"fixed": Fixed([310, 640])}, data, baseline=False)

    row = within(
        "`benchmark`, 1,000 series",
        "100 series",
        partial(run, series(1000)),
        partial(run, series(100)),
        14,
    )
    each = row.ours / 1000
    yield Row(
        "`benchmark`, per detector and series, 5 metrics",
        "",
        each,
        None,
        "a trivial sktime detector included",
        "under 5 ms",
        each < 0.005,
    )
    yield row

    def mean(**options):
        return benchmark({"busy": busy}, data, **options).scores["Covering"].mean()

    data = series(240)
    parallel = timeit(
        partial(mean, backend="loky", backend_params={"n_jobs": 2}), number=1
    )
    serial = timeit(mean, number=1)
    yield Row(
        "`benchmark`, compute-bound, 2 workers with their start",
        "serial",
        parallel,
        serial,
        f"{serial / parallel:.1f}x faster; one call",
        "at least 1.1x",
        serial / parallel >= 1.1,
    )


def studies():
    X = pd.Series(rng.normal(size=10**6))
    cv = ExpandingWindowSplitter(range(1, 2001), initial_window=2000, step_length=2000)
    folds = []
    peak = peak_bytes(lambda: folds.append(evaluate(Fixed([5]), X, [10**5], cv=cv)))
    share = peak / X.nbytes
    work = f"`evaluate`, {len(folds[0])} expanding folds of 8 MB"
    yield Row(
        work, "", None, None, f"memory {share:.1f}x the series", "under 10x", share < 10
    )

    if folder := os.environ.get("SEGMETRICS_DATA"):
        stored, data = published.tssb(Path(folder))
        metrics = [Covering(), BoundaryF1(), AdjustedRandIndex(), RandIndex()]
        yield within(
            "`benchmark`, TSSB's 1,200 stored predictions, 4 metrics",
            "a loop of calls",
            partial(benchmark, stored, data, metrics, baseline=False),
            lambda: [
                m(s.y, each[s.name], s.X)
                for each in stored.values()
                for s in data
                for m in metrics
            ],
            1.5,
        )


def summaries():
    tuned = {"tuned": Tuned(lambda X, at: [at], {"at": [250, 300, 350]})}
    large, small = (
        partial(benchmark, tuned, series(count), Covering(), baseline=False)
        for count in (4000, 1000)
    )
    yield within("`Tuned`, 4,000 series", "1,000 series", large, small, 5.8)

    def study(count):
        stored = {
            name: {i: [300 + 10 * rng.integers(1, 4), 600] for i in range(count)}
            for name in "abcde"
        }
        return benchmark(stored, series(count), Covering(), baseline=False)

    few, many = study(13).compare, study(40).compare
    yield within(
        "`compare`, 5 detectors, 13 series with ties", "40 series", few, many, 1.25
    )


def cluster():
    from distributed import Client, LocalCluster

    data = [LabelledSeries("s", pd.Series(rng.normal(size=2 * 10**6)), [500])]
    with (
        LocalCluster(n_workers=1, threads_per_worker=1, **LOOPBACK) as workers,
        Client(workers, set_as_default=False) as client,
        ThreadPoolExecutor(1) as beside,
    ):
        [worker] = map(psutil.Process, client.run(os.getpid).values())

        def peak(runs):
            """Return the most MB that the worker and its children hold together."""
            detectors = dict.fromkeys(range(runs), Fixed([400]))
            params = {"backend": "dask", "backend_params": {"scheduler": client}}
            study, most = (
                beside.submit(benchmark, detectors, data, Covering(), **params),
                0,
            )
            while not study.done():
                with suppress(psutil.NoSuchProcess):  # the child ends with the study
                    family = [worker, *worker.children()]
                    most = max(most, sum(each.memory_info().rss for each in family))
                time.sleep(0.005)
            assert study.result().scores["error"].isna().all()
            return most / 1e6

        peak(10)  # the first study also imports
        few, many = peak(10), peak(80)
    result = f"{many:.0f} MB with its child; {few:.0f} MB for 10 runs"
    yield Row(
        "A dask worker, 80 runs on 16 MB",
        "",
        None,
        None,
        result,
        "no growth",
        many < few + 50,
    )


def plotting():
    import matplotlib.pyplot as plt

    from sktime_segmetrics.plotting import plot_segmentation

    n = 10**7
    X = pd.Series(rng.normal(size=n), pd.date_range("2024", periods=n, freq="s"))

    def draw(*y):
        figure, _ = plot_segmentation(*y, X)
        figure.savefig(io.BytesIO())
        plt.close(figure)

    for k in 200, 100_000:
        [taken] = seconds(
            partial(draw, random_points(rng, n, k), random_points(rng, n, k))
        )
        work = f"`plot_segmentation`, 10⁷ dates, k = {k:,}"
        yield Row(work, "", taken, None, "saved as PNG", "under 5 s", taken < 5)
