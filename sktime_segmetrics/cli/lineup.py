"""The detectors that ``python -m sktime_segmetrics`` compares.

Their settings follow each series' length and scale, and never its truth.
"""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sktime.detection.base import BaseDetector
from sktime.detection.bs import BinarySegmentation
from sktime.detection.costs import GaussianCost
from sktime.detection.ggs import GreedyGaussianSegmentation
from sktime.detection.moving_window import MovingWindow
from sktime.detection.seeded_binseg import SeededBinarySegmentation

from sktime_segmetrics.inputs.reading import read_on
from sktime_segmetrics.inputs.series import axis_of
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.runs.folds import Detector

_LONG = 700
_BLOCKS = 200


def lineup() -> dict[str, Detector]:
    """Return four sktime detectors, each as a function of ``X``."""
    makers: dict[str, Callable[[int, int], BaseDetector]] = {
        "MovingWindow": lambda n, d: MovingWindow(
            GaussianCost(), bandwidth=max(n // 10, 3), penalty=4 * d * math.log(n)
        ),
        "SeededBinarySegmentation": lambda n, d: SeededBinarySegmentation(
            GaussianCost(), penalty=8 * d * math.log(n), max_interval_length=n
        ),
        "BinarySegmentation": lambda n, d: BinarySegmentation(
            threshold=math.sqrt(2 * math.log(n)), min_cp_distance=n // 20
        ),
        "GreedyGaussianSegmentation": lambda n, d: GreedyGaussianSegmentation(
            k_max=3, max_shuffles=5, random_state=0
        ),
    }
    return {name: partial(_detect, make) for name, make in makers.items()}


def _detect(make: Callable[[int, int], BaseDetector], X: Any) -> Array:
    """Run a detector on standardised values or, for a long series, on block features.

    The detectors look for a change of level or spread. A change of shape becomes
    one in the roughness and mean of blocks, which are also fewer to search.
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
    detector = make(*frame.shape)
    data = frame if detector.get_tag("capability:multivariate") else frame.iloc[:, 0]
    y_pred = read_on(detector.fit_predict(data), axis_of(data), "y_pred")
    return y_pred.change_points * size
