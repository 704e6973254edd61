"""A short cut for the two forms that loops pass most, where no rule has a say.

Listing and choosing readings takes longer than most scores do. A test holds that
what is returned here is what the three steps would give.
"""

from array import array
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.inputs.rows import interval_ends
from sktime_segmetrics.inputs.sequences import crowd_at_start
from sktime_segmetrics.model.coordinates import MAX_POSITION
from sktime_segmetrics.model.segmentation import Segmentation, are_consecutive, cut_at


def obvious(y: Any, n: int | None) -> Segmentation | None:
    """Read sorted change points, or sktime's segments from 0 to n. Otherwise None."""
    if type(y) is pd.DataFrame:
        return _consecutive_intervals(y, n)
    if n is None or type(y) not in (list, np.ndarray):
        return None
    if type(y) is list:
        if not (0 < len(y) < n and type(y[0]) is int):
            return None
        try:
            y = np.frombuffer(array("q", y), np.int64)  # quicker than np.array
        except (OverflowError, TypeError):  # not all of it is integers
            return None
    if y.ndim != 1 or y.dtype != np.int64 or not 0 < len(y) < n:
        return None
    if y[0] < 0 or y[-1] > n or np.count_nonzero(y[1:] <= y[:-1]):
        return None
    return None if crowd_at_start(y, n) else cut_at(y, 0, n)


def _consecutive_intervals(frame: pd.DataFrame, n: int | None) -> Segmentation | None:
    titles = frame.columns
    if (
        len(titles) != 1
        or titles[0] != "ilocs"
        or type(frame.index) is not pd.RangeIndex
    ):
        return None
    intervals: Any = frame["ilocs"].array
    if type(intervals.dtype) is not pd.IntervalDtype or intervals.closed != "left":
        return None
    starts, ends = interval_ends(intervals)
    if (
        starts.dtype != np.int64
        or not len(starts)
        or starts[0]
        or n not in (None, ends[-1])
    ):
        return None
    if ends[-1] >= MAX_POSITION or not are_consecutive(starts, ends):
        return None
    return cut_at(starts, 0, ends[-1])
