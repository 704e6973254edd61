import os
import subprocess
import sys
import tempfile
from contextlib import nullcontext
from functools import partial
from pathlib import Path
from time import perf_counter

import mir_eval
import numpy as np
import pandas as pd
import pytest
from ruptures.metrics import randindex
from sklearn.metrics import (
    accuracy_score,
    adjusted_mutual_info_score,
    adjusted_rand_score,
    cohen_kappa_score,
)
from sktime.performance_metrics.detection import RandIndex as SktimeRandIndex

from sktime_segmetrics import (
    Accuracy,
    AdjustedMutualInfo,
    AdjustedRandIndex,
    BaseEventMetric,
    BoundaryF1,
    CohenKappa,
    Covering,
    MatchedAccuracy,
    RandIndex,
    RSquaredIndex,
    Segmentation,
    all_metrics,
    chance,
)
from tests.benchmarks.timing import Row, faster, peak_bytes, seconds, within
from tests.forms import ilocs, random_points

N = 10**6
COSTLY = ("AdjustedMutualInfo", "DaviesBouldin", "EditScore")
rng = np.random.default_rng(0)


def points(k, n=N):
    return random_points(rng, n, k - 1)


def frame(k):
    return ilocs(pd.IntervalIndex.from_breaks([0, *points(k), N], closed="left"))


def labels(k):
    return np.repeat(np.arange(k), np.diff([0, *points(k), N]))


def permetrics_rsi(X, y):
    from permetrics import ClusteringMetric  # GPL: only ever called, and only here

    return ClusteringMetric(X=X, y_pred=y).RSI()


def mir_eval_f1(true, pred, margin):
    return (
        2
        * len(mir_eval.util.match_events(true, pred, margin))
        / (len(true) + len(pred))
    )


def peers():
    for k, goal in (10, 7), (1000, 430):
        y = frame(k), frame(k)
        yield faster(
            f"`RandIndex`, segment frames, k = {k:,}",
            "sktime",
            partial(RandIndex(), *y),
            partial(SktimeRandIndex(), *y),
            goal,
            same=False,
        )
    for k, goal in (3, 16), (10, None), (100, 1.4), (1000, 7.6):
        y = [*points(k).tolist(), N], [*points(k).tolist(), N]
        yield (within if k == 3 else faster)(
            f"`RandIndex`, lists, k = {k:,}",
            "ruptures",
            partial(RandIndex(discrete=True), *y, N),
            partial(randindex, *y),
            goal,
        )
    runs, shuffled = (labels(100), labels(100)), rng.integers(0, 10, (2, N))
    for metric, peer, goals in (
        (AdjustedRandIndex(), adjusted_rand_score, (32, 7)),
        (AdjustedMutualInfo(), adjusted_mutual_info_score, (40, 1)),
        (Accuracy(), accuracy_score, (12, 1)),
        (CohenKappa(), cohen_kappa_score, (40, 1)),
    ):
        for form, y, goal in (
            ("labels, k = 100", runs, goals[0]),
            ("10 shuffled labels", shuffled, goals[1]),
        ):
            yield faster(
                f"`{metric.name}`, {form}",
                "scikit-learn",
                partial(metric, *y),
                partial(peer, *y),
                goal,
            )
    for k, goal in (10, None), (10_000, 7):
        y = points(k), points(k)
        yield faster(
            f"`BoundaryF1(margin=30)`, k = {k:,}",
            "mir_eval",
            partial(BoundaryF1(margin=30), *y, N),
            partial(mir_eval_f1, *y, 30),
            goal,
        )
    X = rng.normal(size=(N, 8))
    for form, y, goal in (
        ("labels, k = 100", runs[0], 25),
        ("10 shuffled labels", shuffled[0], 1),
    ):
        yield faster(
            f"`RSquaredIndex`, 8 columns, {form}",
            "permetrics",
            partial(RSquaredIndex(), y, X=X),
            partial(permetrics_rsi, X, y),
            goal,
        )


def values():
    X, y, metric = rng.normal(size=(N, 8)), labels(100), RSquaredIndex()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        np.save(Path(folder) / "X.npy", X)
        for form, same in {
            "array": X,
            "frame": pd.DataFrame(X),
            "Fortran order": np.asfortranarray(X),
            "float32": X.astype("float32"),
            "1% missing": np.where(rng.random(X.shape) < 0.01, np.nan, X),
            "memory map": np.load(Path(folder) / "X.npy", mmap_mode="r"),
        }.items():
            call = partial(metric, y, X=same)
            row = within(
                f"`RSquaredIndex`, 8 columns, k = 100, {form}",
                "`X.sum()` of the array",
                call,
                X.sum,
                10 if same is X else None,
            )
            share = peak_bytes(call) / np.asarray(same).nbytes
            goal = f"{row.goal}, under 10%".lstrip(", ")
            yield row._replace(
                result=f"{row.result}, memory {share:.0%} of `X`",
                goal=goal,
                met=row.met and share < 0.1,
            )


def scaling():
    metric = RandIndex()
    large, small = (
        partial(metric, points(100, n), points(100, n), n) for n in (10**12, 1000)
    )
    yield within("`RandIndex`, k = 100, n = 10¹²", "n = 1,000", large, small, 1.5)
    y = points(100, 1000), points(100, 1000)
    large, small = (
        partial(metric, *y, pd.to_datetime(rng.integers(1, 9, n).cumsum(), unit="s"))
        for n in (10**7, 1000)
    )
    yield within("`RandIndex`, k = 100, 10⁷ dates", "1,000 dates", large, small, 1.5)
    for k in 10**5, 10**6:
        y = points(k, 10**9), points(k, 10**9)
        yield within(
            f"`RandIndex`, arrays, n = 10⁹, k = {k:,}",
            "stable `argsort` of both",
            partial(metric, *y, 10**9),
            partial(np.concatenate(y).argsort, kind="stable"),
            6,
        )
    y = points(10), points(10)
    metric = Covering()
    yield within(
        "`chance`, 1,000 draws of `Covering`, k = 10",
        "1,000 calls",
        partial(chance, metric, *y, N),
        lambda: [metric(*y, N) for _ in range(1000)],
        1,
    )


def many_segments():
    def with_states(states):
        edges = np.array([0, *points(10**5, 10**9), 10**9])
        return Segmentation.from_intervals(
            edges[:-1], edges[1:], states and rng.integers(0, states, 10**5)
        )

    def attempt(metric, y):
        try:
            metric(*y, 10**9)
        except ValueError:
            if metric.name not in COSTLY:
                raise

    for states in None, 1000:
        y = with_states(states), with_states(states)
        calls = {
            cls.__name__: partial(attempt, cls(), y)
            for cls in all_metrics(requires_y_true=True)
            if not issubclass(cls, BaseEventMetric)
            and (states or not cls.compares_labels)
        }
        time, name = max(zip(seconds(*calls.values()), calls, strict=True))
        peak = max(map(peak_bytes, calls.values())) / 1e6
        work = f"Slowest metric, n = 10⁹, k = 10⁵, {states or 'no'} labels"
        yield Row(
            work,
            "",
            time,
            None,
            f"`{name}`; all within {peak:.0f} MB",
            "about 1 s, 200 MB",
            time < 1.2 and peak < 200,
        )


def many_states():
    def side(states, shift):
        edges = np.arange(0, 8 * states + 1, 4) + shift
        return Segmentation(edges, rng.permutation(2 * states) % states)

    for states, result, limit in (30_000, "scored", 10), (100_000, "refused", 1):
        y = side(states, 0), side(states, 2)
        start = perf_counter()
        with pytest.raises(ValueError) if result == "refused" else nullcontext():
            MatchedAccuracy()(*y, 8 * states + 2)
        time = perf_counter() - start
        work = f"`MatchedAccuracy`, {states:,} recurring states, all tied"
        yield Row(
            work,
            "",
            time,
            None,
            f"{result}; one call",
            f"under {limit} s",
            time < limit,
        )


def importing():
    script = (
        "import sys, time, sktime.performance_metrics.detection\n"
        "start = time.perf_counter()\n"
        "from sktime_segmetrics import RandIndex\n"
        "assert not {'matplotlib', 'dask'} & sys.modules.keys()\n"
        "print(time.perf_counter() - start)"
    )
    # The first round writes the bytecode, as installing does.
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | {
            "PYTHONDONTWRITEBYTECODE": "",
            "PYTHONPYCACHEPREFIX": folder,
        }
        command = [sys.executable, "-c", script]
        time = min(float(subprocess.check_output(command, env=env)) for _ in range(4))
    yield Row(
        "Import, after sktime's metrics",
        "",
        time,
        None,
        "no matplotlib or dask",
        "under 0.2 s",
        time < 0.2,
    )
