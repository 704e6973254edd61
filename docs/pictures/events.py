"""A pump with two faults, and the alarms of two detectors."""

import numpy as np
import pandas as pd

from sktime_segmetrics import as_events
from sktime_segmetrics.plotting import plot_segmentation

times = pd.date_range("2024-03-01", periods=1008, freq="10min")
vibration = pd.Series(
    np.random.RandomState(0).normal(size=1008), times, name="vibration"
)
shape = np.r_[np.linspace(0, 1, 12), np.ones(24)]
for start, height in (255, 1.8), (542, 5):
    vibration.iloc[start - 12 : start + 24] += height * shape
vibration.iloc[800] = 4.5

truth = as_events([(255, 279), (542, 566)], times)
alarms = {"hourly mean": vibration.rolling(6).mean() > 2, "old alarm": vibration > 4}
figure, axes = plot_segmentation(truth, alarms, vibration, before="2h", merge="1h")
