"""Dates, labels, two columns and two truths."""

import numpy as np
import pandas as pd

from sktime_segmetrics.plotting import plot_segmentation

modes = ["idle", "load", "idle", "fault"]
log = np.repeat(modes, [150, 200, 150, 100])
level = np.repeat([[0, 0], [4, 1], [0, 0], [1, 5]], [150, 200, 150, 100], axis=0)
X = pd.DataFrame(
    level + np.random.default_rng(0).normal(size=(600, 2)),
    index=pd.date_range("2024-03-01", periods=600, freq="h"),
    columns=["power", "vibration"],
)
truths = {"log": log, "alarms": [500]}
y_pred = np.repeat([0, 1, 0, 2], [152, 170, 180, 98])
figure, axes = plot_segmentation(truths, y_pred, X, margin="6h")
