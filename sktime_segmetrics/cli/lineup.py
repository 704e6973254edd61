"""The detectors that the command compares, and the series it has without a checkout.

The detectors' settings follow each series' length and scale, and never its truth.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sktime.datasets import (
    load_electric_devices_segmentation,
    load_gun_point_segmentation,
)
from sktime.detection.base import BaseDetector
from sktime.detection.costs import GaussianCost, L2Cost
from sktime.detection.ggs import GreedyGaussianSegmentation
from sktime.detection.moving_window import MovingWindow
from sktime.detection.seeded_binseg import SeededBinarySegmentation

from sktime_segmetrics import LabelledSeries, as_segmentation
from sktime_segmetrics.runs.running import Detector

_LONG = 700
_BLOCKS = 200


def lineup() -> dict[str, Detector]:
    """Return four sktime detectors, each as a function of ``X``."""
    makers: dict[str, Callable[[int, float], BaseDetector]] = {
        "MovingWindow": lambda n, price: MovingWindow(
            GaussianCost(), bandwidth=max(n // 10, 3), penalty=4 * price
        ),
        "MovingWindow, level only": lambda n, price: MovingWindow(
            L2Cost(), bandwidth=max(n // 10, 3), penalty=price
        ),
        "SeededBinarySegmentation": lambda n, price: SeededBinarySegmentation(
            GaussianCost(), penalty=8 * price, max_interval_length=n
        ),
        "GreedyGaussianSegmentation": lambda n, price: GreedyGaussianSegmentation(
            k_max=3, max_shuffles=5, random_state=0
        ),
    }
    return {name: partial(_detect, make) for name, make in makers.items()}


def _detect(make: Callable[[int, float], BaseDetector], X: Any) -> NDArray[Any]:
    """Run a detector on standardised values or, for a long series, on block features.

    The detectors look for a change of level or spread. A change of shape becomes
    one in the roughness and mean of blocks, which are also fewer to search. All of
    them take several columns, whatever their tag ``capability:multivariate`` says.
    """
    frame = pd.DataFrame(X).reset_index(drop=True).interpolate(limit_direction="both")
    size = len(frame) // _BLOCKS if len(frame) > _LONG else 1
    if size > 1:
        blocks = np.arange(len(frame)) // size
        roughness = frame.diff().bfill().abs().groupby(blocks).mean()
        frame = pd.concat(
            [roughness, frame.groupby(blocks).mean()], axis=1, ignore_index=True
        )
    frame = ((frame - frame.mean()) / frame.std()).fillna(0)
    n, d = frame.shape
    y_pred = make(n, d * math.log(n)).fit_predict(frame)
    return as_segmentation(y_pred, n).change_points * size


def bundled_series() -> list[LabelledSeries]:
    """Return sktime's two series, which change in shape, and one of changing level."""
    series = [
        LabelledSeries(name, X.rename(name), change_points)
        for name, (X, _, change_points) in (
            ("GunPoint", load_gun_point_segmentation()),
            ("ElectricDevices", load_electric_devices_segmentation()),
        )
    ]
    lengths = np.array([600, 1400, 800, 1200])
    values = np.random.default_rng(0).normal(np.repeat([0, 2, -1, 1], lengths))
    name = "Levels (generated)"
    return [
        *series,
        LabelledSeries(name, pd.Series(values, name=name), lengths.cumsum()),
    ]
