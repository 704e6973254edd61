"""A length that the user gives in samples, as a share of the series, or as a time."""

import math
from fractions import Fraction

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.coordinates import MAX_POSITION
from sktime_segmetrics.convert.parse_margins import Margin, parse_margin
from sktime_segmetrics.errors import NotApplicableError
from sktime_segmetrics.model.axis import Axis, ClosedUpAxis, ContinuousAxis
from sktime_segmetrics.numerics.arrays import Array


class Length:
    """A margin on one axis. ``size`` is exact, and in the unit of ``ticks``."""

    def __init__(self, margin: Margin, axis: Axis, name: str = "margin") -> None:
        given, self.axis = parse_margin(margin, name), axis
        self.timed = isinstance(given, pd.Timedelta)
        ends = np.array([axis.start, axis.end])
        if isinstance(given, pd.Timedelta):
            self.span, per_second = axis.elapsed(
                ends, f"The duration {name}={margin!r}"
            )
            self.size = Fraction(given.value * int(per_second), 10**9)
            return
        self.span, per_unit = axis.ticks(ends, use_loc=False)
        if isinstance(given, Fraction):
            axis.check_known()
            self.size = given * Fraction((self.span[1] - self.span[0]).item())
            if not isinstance(axis, ContinuousAxis):
                self.size = Fraction(math.floor(self.size))
        else:
            _check_samples(given, axis, name)
            size = min(given, 1e300)  # a Fraction cannot be infinite
            # By way of text, 0.1 is exactly a tenth.
            exact = Fraction(repr(size)) if size % 1 else Fraction(int(size))
            self.size = exact * int(per_unit)

    def ticks(self, places: Array) -> Array:
        """Return places on the axis as numbers in the unit of this length."""
        if self.timed:
            return self.axis.elapsed(places, "")[0]
        return self.axis.ticks(places, use_loc=False)[0]

    def places(self, ticks: Array) -> Array:
        """Undo ``ticks``: return the first place at or after each, on the axis."""
        ticks = np.minimum(np.maximum(ticks, self.span[0]), self.span[1])
        if not isinstance(self.axis, ContinuousAxis):
            return self.axis.first_after(ticks) if self.timed else ticks
        return ticks if ticks.dtype.kind == "f" else np.asarray(self.axis.start + ticks)

    def before(self, places: Array) -> Array:
        """Return the first place that lies at most this length before each."""
        return self.places(self.ticks(places) - self.at_most)

    def after(self, places: Array) -> Array:
        """Return the end of what lies at most this length after each place.

        Among samples, that is the first which is too far.
        """
        step = 0 if isinstance(self.axis, ContinuousAxis) else 1
        return self.places(self.ticks(places) + self.at_most + step)

    @property
    def at_most(self) -> float:
        """The largest distance in ticks that does not exceed this length."""
        if self.span.dtype.kind == "f":
            return float(self.size)
        return min(math.floor(self.size), MAX_POSITION)

    @property
    def rounding(self) -> float:
        """How far a distance in floats may be off: 0.4 - 0.3 exceeds 0.1."""
        return self.axis.rounding


def measure(
    margin: Margin, axis: Axis, true: Array, pred: Array
) -> tuple[Array, Array, float]:
    """Return both sides' boundaries, and the margin, as numbers in one unit."""
    length = Length(margin, axis)
    ticks = length.ticks(np.concatenate((true, pred)))
    return ticks[: len(true)], ticks[len(true) :], length.at_most + length.rounding


def _check_samples(size: float, axis: Axis, name: str) -> None:
    """Refuse a number of samples that was plainly meant as something else."""
    index = (axis.whole if isinstance(axis, ClosedUpAxis) else axis).index
    if size % 1 > 0 and index is not None and index.dtype.kind == "f":
        raise NotApplicableError(
            f"{name}={size!r} counts samples, and not values of X.index. Multiply it "
            "by the sampling rate, and round."
        )
    if 0 < size < 1 and not isinstance(axis, ContinuousAxis):
        raise NotApplicableError(
            f"{name}={size!r} is less than one sample. For none pass 0, and for a "
            f"share of the series pass '{size * 100:g}%'."
        )
