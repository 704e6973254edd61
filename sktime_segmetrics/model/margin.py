"""How far apart two boundaries may be and still match."""

import re
from contextlib import suppress
from datetime import timedelta
from fractions import Fraction
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.model.axis import Axis, ClosedUpAxis, ContinuousAxis
from sktime_segmetrics.model.coordinates import MAX_POSITION
from sktime_segmetrics.model.errors import NotApplicableError
from sktime_segmetrics.numerics.arrays import Array

Margin: TypeAlias = float | str | timedelta | np.timedelta64


def parse_margin(margin: Any) -> float | Fraction | pd.Timedelta:
    """Return a number of units, a share of the axis or a duration."""
    if isinstance(margin, str) and (
        share := re.fullmatch(r"\s*(\d*\.?\d+)\s*%\s*", margin)
    ):
        return Fraction(share[1]) / 100
    # pandas would read text with no unit as nanoseconds, and "1,5s" as 15 seconds.
    worded = isinstance(margin, str) and re.fullmatch(r"[^,]*[a-zA-Z:][^,]*", margin)
    if worded or isinstance(margin, (timedelta, np.timedelta64)):
        with suppress(ValueError):
            duration: pd.Timedelta = pd.Timedelta(margin)
            if duration >= pd.Timedelta(0):
                return duration
    elif (
        isinstance(margin, Real) and not isinstance(margin, bool) and float(margin) >= 0
    ):
        return float(margin)
    raise ValueError(
        "margin must be a number of samples, a share such as '1%' or a duration such "
        f"as '5min', and not negative, but is {margin!r}."
    )


def measure(
    margin: Margin, axis: Axis, true: Array, pred: Array
) -> tuple[Array, Array, float]:
    """Return both sides' boundaries, and the margin, as numbers in one unit."""
    size = parse_margin(margin)
    points = np.concatenate(([axis.start, axis.end], true, pred))
    reach: float | Fraction
    if isinstance(size, pd.Timedelta):
        ticks, per_second = axis.elapsed(points, f"The duration margin={margin!r}")
        reach = Fraction(size.value * int(per_second), 10**9)
    else:
        ticks, per_unit = axis.ticks(points, use_loc=False)
        if isinstance(size, Fraction):
            axis.check_known()
            reach = size * (ticks[1] - ticks[0]).item()
        elif size % 1 > 0 and _has_float_index(axis):
            raise NotApplicableError(
                f"margin={margin!r} counts samples, and not values of X.index. "
                "Multiply it by the sampling rate, and round."
            )
        elif 0 < size < 1 and not isinstance(axis, ContinuousAxis):
            raise ValueError(
                f"margin={margin!r} is less than one sample. For exact hits pass 0, "
                f"and for a share of the series '{size * 100:g}%'."
            )
        else:
            reach = Fraction(repr(min(size, 1e300))) * int(per_unit)
    if ticks.dtype.kind == "f":
        # 0.4 - 0.3 exceeds 0.1 in floats, but the margin is inclusive.
        reach = float(reach) + 2 * np.spacing(np.abs(ticks[:2]).max())
    else:
        reach = min(int(reach), MAX_POSITION)
    return ticks[2 : 2 + len(true)], ticks[2 + len(true) :], reach


def _has_float_index(axis: Axis) -> bool:
    index = (axis.whole if isinstance(axis, ClosedUpAxis) else axis).index
    return index is not None and index.dtype.kind == "f"
