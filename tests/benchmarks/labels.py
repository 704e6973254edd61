"""Labels per sample against scikit-learn, in every way that they may come."""

import math
from functools import partial
from itertools import product
from timeit import repeat

import numpy as np
import pandas as pd
from sklearn.metrics import accuracy_score, adjusted_rand_score

from sktime_segmetrics import Accuracy, AdjustedRandIndex
from tests.benchmarks.timing import Row, within
from tests.forms import random_points

N = 10**6
NAMES = np.array([f"class {number}" for number in range(700)])
# How each kind is stored, and the least speed-up of AdjustedRandIndex and of Accuracy.
KINDS = {
    "integers": (lambda codes: codes, 5, 2),
    "floats": (lambda codes: codes.astype(float), 3, 0.8),
    "booleans": (lambda codes: codes % 2 == 0, 1, 1),
    "text, numpy": (NAMES.take, 1.5, 1),
    "text, objects": (NAMES.astype(object).take, 1.5, 1),
    "categorical": (partial(pd.Categorical.from_codes, categories=NAMES), 1, 1),
}
NOISE = {"long runs": 0, "30% noise": 0.3, "shuffled": 1}
rng = np.random.default_rng(0)


def sides(classes, noise):
    """Return a truth and a prediction. Only shuffling also changes the truth."""
    found = []
    for share in noise // 1, noise:
        lengths = np.diff([0, *random_points(rng, N, 999), N])
        runs = rng.integers(0, classes, 1000).repeat(lengths)
        found.append(np.where(rng.random(N) < share, rng.integers(0, classes, N), runs))
    return found


def label_grid():
    """Yield the worst cell of each metric and kind of label."""
    X = pd.Series(0.0, pd.date_range("2024", periods=N, freq="s"))
    grid = {key: sides(key[0], NOISE[key[1]]) for key in product((4, 700), NOISE)}
    pairs = (AdjustedRandIndex(), adjusted_rand_score), (Accuracy(), accuracy_score)
    for kind, (store, *floors) in KINDS.items():
        for (metric, peer), floor in zip(pairs, floors, strict=True):
            cells = []
            for (classes, order), codes in grid.items():
                y = [store(side) for side in codes]
                expected = peer(*codes) if kind != "booleans" else peer(*y)
                [first] = repeat(partial(peer, *y), number=1, repeat=1)
                more = repeat(
                    partial(peer, *y), number=1, repeat=4 if first < 0.5 else 0
                )
                theirs = min([first, *more])
                for series in None, X:
                    call = partial(metric, *y, series)
                    assert math.isclose(call(), expected, abs_tol=1e-9)
                    ours = min(repeat(call, number=1, repeat=7))
                    where = f"{classes} classes, {order}"
                    cells.append((theirs / ours, ours, theirs, where))
            ratio, ours, theirs, where = min(cells)
            best = max(cells)[0]
            yield Row(
                f"`{metric.name}`, {kind}",
                "scikit-learn",
                ours,
                theirs,
                f"{ratio:.1f}x as fast at worst ({where}), {best:.0f}x at best",
                f"at least {floor}x",
                ratio >= floor,
            )


def annotators():
    index = pd.date_range("2024", periods=1000, freq="s")

    def call(count):
        truths = {
            i: pd.Series(
                np.arange(1000) // rng.integers(90, 110), index.copy(deep=True)
            )
            for i in range(count)
        }
        return partial(AdjustedRandIndex(), truths, truths[0])

    work = "`AdjustedRandIndex`, 1,000 annotators as Series on dates"
    yield within(work, "100 annotators", call(1000), call(100), 15)
