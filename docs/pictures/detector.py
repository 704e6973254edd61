"""Pump A of the page on your own series, with two predictions."""

import numpy as np
import pandas as pd
from sktime.detection.moving_window import MovingWindow

from sktime_segmetrics.plotting import plot_segmentation

rng = np.random.RandomState(0)
starts = [0, rng.randint(30, 150), rng.randint(200, 370)]
lengths = np.diff([*starts, 400])
hours = pd.date_range("2024-03-01", periods=400, freq="h")
X = pd.Series(rng.normal(np.repeat([0, 1.5, 0], lengths)), hours)
y_true = np.repeat(["idle", "load", "idle"], lengths)

by_level = pd.cut(X.rolling(36).mean(), [-9, 0.75, 9], labels=["idle", "load"])
y_pred = {
    "narrow window": MovingWindow(bandwidth=10, penalty=3).fit_predict(X),
    "by level": by_level,
}
figure, axes = plot_segmentation(y_true, y_pred, X, margin="6h")
