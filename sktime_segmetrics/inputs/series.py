"""The argument ``X``: a series, or only its axis."""

from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.model.axis import Axis, IndexedAxis, SampleAxis
from sktime_segmetrics.model.segmentation import check_length
from sktime_segmetrics.numerics.arrays import Array


def axis_of(X: Any) -> Axis:
    """Return the axis of a series, of its index or of its length."""
    if isinstance(X, (int, np.integer)):
        return SampleAxis(0, check_length(X, "X"))
    index = X.index if isinstance(X, (pd.DataFrame, pd.Series)) else X
    if isinstance(index, pd.MultiIndex) or getattr(X, "ndim", 1) > 2:
        raise ValueError(
            "X has a MultiIndex or three dimensions, so it holds several series, "
            "and a score is for one. Use benchmark, with datasets.from_panel."
        )
    if isinstance(index, pd.Index):
        check_length(len(index), "X")
        return IndexedAxis(index)
    if isinstance(X, (list, tuple)) or len(getattr(X, "shape", ())):
        return SampleAxis(0, check_length(len(X), "X"))
    raise TypeError(
        "X must be the series (a frame, Series or array), its pd.Index or its "
        f"length as an int, but is of type {type(X).__name__}."
    )


def look_up(axis: Axis, times: Array, tz: tzinfo | None, name: str) -> Array:
    """Return the position of the first sample at or after each time."""
    purpose = f"Looking up the times in {name}"
    if not isinstance(axis, IndexedAxis):
        raise ValueError(f"{purpose} needs an X with a time index.")
    return axis.timeline_for(purpose).look_up(times, tz, name)
