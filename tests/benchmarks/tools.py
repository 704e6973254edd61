import io
from functools import partial

import numpy as np
import pandas as pd

from sktime_segmetrics import LabelledSeries, benchmark
from tests.benchmarks.timing import Row, faster, seconds, within
from tests.detectors import Fixed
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
        12,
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

    data = series(24)
    yield faster(
        "`benchmark`, compute-bound, 2 running workers",
        "serial",
        partial(mean, backend="loky", backend_params={"n_jobs": 2}),
        mean,
        1.6,
    )


def plotting():
    import matplotlib.pyplot as plt

    from sktime_segmetrics.plotting import plot_segmentation

    n = 10**7
    X = pd.Series(rng.normal(size=n), pd.date_range("2024", periods=n, freq="s"))

    def draw():
        figure, _ = plot_segmentation(
            random_points(rng, n, 200), random_points(rng, n, 200), X
        )
        figure.savefig(io.BytesIO())
        plt.close(figure)

    [time] = seconds(draw)
    yield Row(
        "`plot_segmentation`, 10⁷ dates, k = 200",
        "",
        time,
        None,
        "saved as PNG",
        "under 5 s",
        time < 5,
    )
