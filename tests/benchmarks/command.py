"""The command against a script that reads the files by hand, as whole processes."""

import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.timing import within

METRICS = " ".join(
    f"--metric={name}"
    for name in ("Covering", "BoundaryF1", "AdjustedRandIndex", "RandIndex")
)
IMPORTS = """
import pathlib, pandas as pd
from sktime_segmetrics import AdjustedRandIndex, BoundaryF1, Covering, RandIndex
from sktime_segmetrics import score_all
metrics = [Covering(), BoundaryF1(), AdjustedRandIndex(), RandIndex()]
"""
ONE_PAIR = """
X, true, pred = (pd.read_csv(f"{name}.csv") for name in ("series", "true", "pred"))
print(*score_all(true, pred, X, metrics))
"""
MANY_PAIRS = """
scores = []
for path in pathlib.Path("true").iterdir():
    true, pred = pd.read_csv(path), pd.read_csv(f"pred/{path.name}")
    scores.append(score_all(true, pred, int(true["end"].max()), metrics))
print(*pd.DataFrame(scores).mean())
"""


def command():
    rng = np.random.default_rng(0)
    with tempfile.TemporaryDirectory() as name:
        folder, n = Path(name), 10**6
        pd.DataFrame({"x": rng.normal(size=n)}).to_csv(
            folder / "series.csv", index=False
        )
        for side in "true", "pred":
            lengths = np.diff(_edges(rng, 1000, n))
            labels = np.repeat(rng.choice(["sit", "walk", "run"], 1000), lengths)
            pd.DataFrame({"label": labels}).to_csv(folder / f"{side}.csv", index=False)
        yield against_script(
            "the command, 10⁶ labels with `--series`",
            folder,
            f"true.csv pred.csv --series series.csv {METRICS}",
            IMPORTS + ONE_PAIR,
            2,
        )

        for side in "true", "pred":
            (folder / side).mkdir()
            for number in range(1000):
                edges = _edges(rng, 8, 5000)
                table = {"start": edges[:-1], "end": edges[1:], "label": [*"abcabcab"]}
                pd.DataFrame(table).to_csv(folder / side / f"{number}.csv", index=False)
        yield against_script(
            "the command, 1,000 pairs of small files",
            folder,
            f"true pred {METRICS}",
            IMPORTS + MANY_PAIRS,
            2,
        )


def _edges(rng, k, n):
    return np.r_[0, np.sort(rng.choice(np.arange(1, n), k - 1, replace=False)), n]


def against_script(work, folder, arguments, script, at_most):
    def run(*words):
        argv = [sys.executable, *words]
        return subprocess.check_output(argv, cwd=folder, text=True)

    def ours():
        return run("-m", "sktime_segmetrics", *arguments.split(), "--quiet")

    def by_hand():
        return run("-c", script)

    expected = [f"{float(score):z.3f}" for score in by_hand().split()]
    if ["pred", *expected, "0"] not in [line.split() for line in ours().splitlines()]:
        raise AssertionError(f"{work}: the script gives {expected}, but we do not")
    return within(work, "`read_csv` and the library", ours, by_hand, at_most)
