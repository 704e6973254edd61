"""Detectors whose output the tests control."""

from pathlib import Path

import pandas as pd
from sktime.detection.base import BaseDetector

# For a dask cluster that no other machine can reach.
LOOPBACK = {
    "host": "127.0.0.1",
    "dashboard_address": "127.0.0.1:0",
    "worker_dashboard_address": "127.0.0.1:0",
}


class Fixed(BaseDetector):
    """Predicts ``points``, and notes each prediction in the file ``log``."""

    _tags = {"task": "change_point_detection", "learning_type": "unsupervised"}

    def __init__(self, points=(), log=None):
        self.points = points
        self.log = log
        super().__init__()

    def _fit(self, X, y=None):
        return self

    def _predict(self, X):
        if self.log:
            note(self.log)
        return pd.DataFrame({"ilocs": list(self.points)}, dtype="int64")


def spy(seen, **tags):
    """Return a detector that appends each fit's index and truth to ``seen``."""

    class Spy(Fixed):
        _tags = {"task": "change_point_detection", **tags}

        def _fit(self, X, y=None):
            seen.append((X.index.tolist(), y))
            return self

    return Spy()


def note(log):
    with Path(log).open("a") as file:
        file.write(".")


def runs(log):
    return len(Path(log).read_text()) if Path(log).exists() else 0
