"""``RSquaredIndex`` on every shape of data, and ``RandIndex`` with text as labels."""

import io
import math
from functools import partial

import numpy as np
import pandas as pd
import polars as pl
from sklearn.metrics import calinski_harabasz_score
from sktime.datatypes import convert_to

from sktime_segmetrics import RandIndex, RSquaredIndex
from tests.benchmarks.timing import Row, faster, peak_bytes, seconds, within
from tests.forms import random_points

VALUES = 5_000_000
rng = np.random.default_rng(0)
# The quickest plain way to a row for each series. The order in a row does not matter.
PANEL_AS_ARRAY = {
    "numpy3D": lambda X, count: X.reshape(count, -1),
    "pd-multiindex": lambda X, count: X.to_numpy().reshape(count, -1),
    "df-list": lambda X, count: np.array([x.to_numpy() for x in X]).reshape(count, -1),
    "nested_univ": lambda X, count: np.array(
        [cell.to_numpy() for cell in X.to_numpy().ravel()]
    ).reshape(count, -1),
}


def by_scikit_learn(X, labels, states):
    ratio = calinski_harabasz_score(X, labels) * (states - 1) / (len(X) - states)
    return ratio / (1 + ratio)


def by_pandas(X, labels, states):
    frame = pd.DataFrame(X, copy=False)
    groups = frame.groupby(labels, sort=False)
    between = ((groups.mean() - frame.mean()) ** 2).mul(groups.size(), axis=0)
    return between.to_numpy().sum() / (len(frame) * frame.var(ddof=0).sum())


def r_squared_grid():
    for columns in 1, 8, 64, 1000, 10_000:
        n = VALUES // columns
        X = rng.normal(size=(n, columns))
        forms = {
            "array": X,
            "frame": pd.DataFrame(X),
            "integers": (100 * X).astype(int),
        }
        for states in (10, 3000) if n > 3000 else (10,):
            runs = np.repeat(
                range(states), np.diff([0, *random_points(rng, n, states - 1), n])
            )
            for order, labels in ("runs", runs), ("shuffled", rng.permutation(runs)):
                for form, same in forms.items():
                    shape = f"{n:,} by {columns:,}, {states:,} states"
                    work = f"`RSquaredIndex`, {shape}, {order}, {form}"
                    yield _cell(work, same, labels, states)


def _cell(work, X, labels, states):
    ours = partial(RSquaredIndex(), labels, X=X)
    peers = {"pandas": partial(by_pandas, X, labels, states)}
    # scikit-learn goes through all labels for each state, which here takes seconds.
    if states * len(X) < 10**9:
        peers["scikit-learn"] = partial(by_scikit_learn, X, labels, states)
    for name, peer in peers.items():
        if not math.isclose(ours(), peer(), rel_tol=1e-6):
            raise AssertionError(f"{work}: {ours()} here, but {peer()} from {name}")

    time, *others = seconds(ours, *peers.values(), at_least=1)
    theirs, name = min(zip(others, peers, strict=True))
    columns, share = X.shape[1], peak_bytes(ours) / (8 * VALUES)
    floor = {8: 1.3, 64: 1.3, 10_000: 0.9}.get(columns, 1)
    result = f"{theirs / time:.1f}x as fast, memory {share:.0%} of `X`"
    met = theirs / time >= floor and (columns == 1 or share < 0.5)
    return Row(work, name, time, theirs, result, f"at least {floor}x, under 50%", met)


def small_data():
    """Time R² on the containers that most data comes in, each against its plain way."""
    for count, columns, length in (
        (40, 1, 24),
        (200, 1, 250),
        (300, 6, 100),
        (3000, 1, 150),
    ):
        array = rng.normal(size=(count, columns, length))
        for form, as_array in PANEL_AS_ARRAY.items():
            shape = f"{count:,} series of {length} by {columns}"
            X = convert_to(array, form)
            yield _small_cell(f"{shape}, {form}", X, partial(as_array, X, count), count)

    for count, columns in (100, 3), (1000, 20), (10_000, 10), (300, 300), (300, 3000):
        frame = pd.DataFrame(rng.normal(size=(count, columns))).add_prefix("column ")
        text = frame.to_csv(index=False).encode()
        for form, library in ("`read_csv`", pd), ("polars", pl):
            X = library.read_csv(io.BytesIO(text))
            yield _small_cell(f"{count:,} by {columns:,}, {form}", X, X.to_numpy, count)


def _small_cell(work, X, as_array, count):
    labels = rng.integers(0, 4, count)
    return faster(
        f"`RSquaredIndex`, {work}",
        "an array, and scikit-learn",
        partial(RSquaredIndex(), labels, X=X),
        lambda: by_scikit_learn(as_array(), labels, 4),
        # The usual result is near 1 wherever both sides mostly convert the container.
        at_least=1 if isinstance(X, np.ndarray) else 0.67,
    )


def fold():
    X, y = (
        convert_to(rng.normal(size=(1000, 1, 150)), "nested_univ"),
        np.arange(1000) % 3,
    )
    true, labels = pd.DataFrame(y)[::10], rng.integers(0, 4, 100)
    yield within(
        "`RSquaredIndex`, a fold of 100 of 1,000 nested series",
        "a call on those 100",
        partial(RSquaredIndex(X=X, y=y), true, labels),
        partial(RSquaredIndex(), labels, X=X[::10]),
        3,
    )


def panel():
    index = pd.MultiIndex.from_product([range(5000), range(200)])
    X, labels = (
        pd.DataFrame(rng.normal(size=(10**6, 2)), index),
        rng.integers(0, 5, 5000),
    )
    metric = RSquaredIndex()
    yield within(
        "`RSquaredIndex`, 5,000 series on a `MultiIndex`",
        "`unstack` and a call",
        lambda: metric(labels, X=X),
        lambda: metric(labels, X=X.unstack().to_numpy()),
        2,
    )


def text_labels():
    X = pd.Series(0.0, pd.date_range("2024", periods=10**6, freq="min"))
    for k in 2, 1000, 10_000:
        tables = []
        for _ in range(2):
            edges = [0, *random_points(rng, len(X), k - 1), len(X)]
            labels = np.resize(["idle", "load", "off"], k)
            tables.append(
                pd.DataFrame({"start": edges[:-1], "end": edges[1:], "label": labels})
            )
        yield within(
            f"`RandIndex`, tables with text as labels, k = {k:,}",
            "without labels",
            partial(RandIndex(), *tables, X),
            partial(RandIndex(), *(table[["start", "end"]] for table in tables), X),
            3,
        )
