"""A length as users write it: a number, a share such as "1%", or a duration."""

import re
from contextlib import suppress
from datetime import timedelta
from fractions import Fraction
from numbers import Real
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

Margin: TypeAlias = float | str | timedelta | np.timedelta64


_CALENDAR_UNIT = re.compile(r"[\d.\s]*([MQYA][SE]?|y|(?i:months?|quarters?|years?))\s*")


def parse_margin(margin: Any, name: str = "margin") -> float | Fraction | pd.Timedelta:
    """Return a number of units, a share of the axis or a duration."""
    if isinstance(margin, str):
        share = re.fullmatch(r"\s*(\d*\.?\d+)\s*%\s*", margin)
        if share:
            return Fraction(share[1]) / 100
    if _is_duration(margin):
        with suppress(ValueError):
            duration: pd.Timedelta = pd.Timedelta(margin)
            if duration >= pd.Timedelta(0):
                return duration
    elif isinstance(margin, Real) and not isinstance(margin, bool):
        if float(margin) >= 0:
            return float(margin)
    if isinstance(margin, str) and _CALENDAR_UNIT.fullmatch(margin):
        raise ValueError(
            f"{name} is {margin!r}, but a duration must have a fixed length, which "
            "months, quarters and years do not. Give days, such as '90D', or a number "
            "of samples."
        )
    raise ValueError(
        f"{name} must be a number of samples, a share such as '1%' or a duration such "
        f"as '5min', and it must not be negative. It is {margin!r}."
    )


def _is_duration(margin: Any) -> bool:
    if isinstance(margin, str):
        # pandas would read text with no unit as nanoseconds, and "1,5s" as 15 seconds.
        return bool(re.search(r"[a-zA-Z:]", margin)) and "," not in margin
    return isinstance(margin, timedelta | np.timedelta64)
