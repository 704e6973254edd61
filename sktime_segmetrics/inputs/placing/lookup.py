"""Where numbers and times fall on an axis, once it is known what they count."""

from datetime import tzinfo
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.coordinates import (
    MAX_POSITION,
    as_coordinates,
    as_index,
    check_positions,
    check_same_kind,
    plain_times,
    show_span,
)
from sktime_segmetrics.errors import InputError, SeriesNeeded
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, IndexedAxis
from sktime_segmetrics.numerics.arrays import Array

TIME_UNITS = {
    "ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "min": 60, "h": 3600, "D": 86400,
}  # fmt: skip


def positions(values: Array, axis: Axis, name: str) -> Array:
    """Return sorted numbers that count samples, or refuse them."""
    if isinstance(axis, ContinuousAxis):
        raise SeriesNeeded(
            f"{name} counts samples, and a continuous axis has none.",
            in_python="Pass the series, or its index, as X.",
        )
    check_positions(values, axis.end, name)
    return values


class Lookup(NamedTuple):
    """Finds numbers or times on an axis. ``unit`` is as in ``as_segmentation``.

    Placing takes two steps. ``coordinates`` turns the numbers into the terms of the
    axis, as 3 seconds into the time 12:00:03. ``at`` then finds the sample at that
    time. For positions, both steps change nothing.
    """

    axis: Axis
    unit: str
    name: str
    nearest: bool = False

    def coordinates(self, values: Array, tz: tzinfo | None) -> Array:
        """Return sorted values in the terms of the axis, or refuse them."""
        axis, name = self.axis, self.name
        if self.unit == "position":
            return positions(values, axis, name)
        span, zone = self.span()
        if self.unit in TIME_UNITS and values.dtype.kind not in "mM":
            values, tz = self._from_start(values, span[0]), zone
        if values.dtype.kind in "mM" and span.dtype.kind not in "mM":
            raise SeriesNeeded(
                f"{name} holds times, but the series has no time index.",
                in_python="If X has its times in a column, make that its index.",
            )
        if values.dtype.kind == "m" and span.dtype.kind == "M":
            raise InputError(
                f"{name} holds timedeltas, but the series holds timestamps. Add the "
                "date, or the time that they count from."
            )
        check_same_kind(name, values, tz, "the series", span, zone)
        if isinstance(axis, ContinuousAxis) and span.dtype.kind == "f":
            for end in span:  # what misses an end only by rounding is that end
                values = np.where(np.abs(values - end) <= axis.rounding, end, values)
        return values

    def at(self, coordinates: Array) -> Array:
        """Return the first sample at or after each coordinate, or the nearest."""
        axis = self.axis
        if self.unit == "position":
            return coordinates
        if not isinstance(axis, IndexedAxis):
            inside = np.minimum(np.maximum(coordinates, axis.start), axis.end)
            return np.asarray(inside.astype(axis.start.dtype))
        later = axis.timeline.search(coordinates)
        if not self.nearest:
            return later
        earlier = np.maximum(later - 1, 0)
        before, _ = as_coordinates(axis.timeline.locate(earlier), "X.index")
        after, _ = as_coordinates(axis.timeline.locate(later), "X.index")
        return np.where(coordinates - before < after - coordinates, earlier, later)

    def place(self, values: Array, tz: tzinfo | None) -> Array:
        """Return where sorted values fall on the axis, or refuse them."""
        return self.at(self.coordinates(values, tz))

    def holding(self, coordinates: Array) -> Array:
        """Return the sample of an instant. A period holds all the times within it."""
        if self.unit != "position" and isinstance(self.axis.index, pd.PeriodIndex):
            return np.asarray(np.maximum(self.after(coordinates, None, None) - 1, 0))
        return self.at(coordinates)

    def after(self, coordinates: Array, period: str | None, tz: tzinfo | None) -> Array:
        """Return where rows end whose last sample, or last period, is a coordinate."""
        if self.unit == "position":
            return coordinates + 1
        if period is not None:
            return self.at(following_periods(coordinates, period, tz))
        if not isinstance(self.axis, IndexedAxis):
            return self.at(coordinates)
        if self.nearest:
            return np.asarray(np.minimum(self.at(coordinates) + 1, self.axis.end))
        return self.axis.timeline.search(coordinates, "right")

    def overhang(self, coordinates: Array) -> tuple[Array, Array]:
        """Return which coordinates lie before the series, and which after it."""
        if self.unit == "position":
            none = np.zeros(len(coordinates), dtype=bool)
            return none, none
        start, end = self.span()[0]
        if isinstance(self.axis, IndexedAxis) and coordinates.dtype.kind in "if":
            slack = self.axis.timeline.slack
            return coordinates - start < -slack, coordinates - end > slack
        return coordinates < start, coordinates > end

    def outside_error(self, values: Array, tz: tzinfo | None) -> InputError:
        """Return the refusal of sorted values that lie outside the series."""
        span, zone = self.span()
        first, last = as_index(values[[0, -1]], tz)
        return InputError(
            f"{self.name} reaches from {first} to {last}, where the series has no "
            f"sample: it spans {show_span(span[0], span[1], zone)}. Check that it is "
            "for this series.",
            in_python="If it is, and nothing happens in the series, pass [].",
        )

    def span(self) -> tuple[Array, tzinfo | None]:
        """Return the coordinates of the ends of the series, and their time zone."""
        axis = self.axis
        if isinstance(axis, ContinuousAxis):
            return np.array([axis.start, axis.end]), axis.tz
        if isinstance(axis, IndexedAxis) and not axis.fault:
            return axis.timeline.span
        why = "it has none"
        if isinstance(axis, IndexedAxis):
            why = f"its index {axis.fault}"
        raise SeriesNeeded(
            f"{self.name} holds times or index values, and not positions. For these "
            f"the series needs a sorted numeric or time index, but {why}.",
            in_python="Where there are no samples, pass X=pd.Interval(start, end).",
        )

    def _from_start(self, values: Array, start: Any) -> Array:
        """Count numbers from the first sample. A continuous axis is in seconds."""
        indexed = isinstance(self.axis, IndexedAxis)
        if start.dtype.kind not in "mM":
            if indexed:
                raise InputError(
                    f"unit={self.unit!r} needs a time index, but the series' index "
                    "holds numbers."
                )
            return values * TIME_UNITS[self.unit]

        # A third of a second falls between two ticks of the index, and the sample at
        # that time may have been rounded either way. So such a time is rounded down.
        elapsed = as_timedeltas(values, self.unit)
        if np.datetime_data(start.dtype)[0] != "ns":
            elapsed = elapsed.astype("m8[us]")
        elif indexed:
            is_inexact = elapsed != elapsed.astype("m8[us]")
            elapsed = elapsed - is_inexact.astype("m8[ns]")
        return np.asarray(start + elapsed)


def following_periods(times: Array, period: str, tz: tzinfo | None) -> Array:
    """Return the start of the day, or other period, after that of each time."""
    local: Any = as_index(times, tz)
    following = local.tz_localize(None)
    if period == "D":  # pandas 2 takes periods to nanoseconds, which end in 2262
        following = following.normalize() + np.timedelta64(1, "D")
    else:
        following = (following.to_period(period) + 1).to_timestamp()
    if tz is not None:
        summer = np.ones(len(local), dtype=bool)  # the first of two midnights
        following = following.tz_localize(tz, summer, "shift_forward")
    return plain_times(following).astype(times.dtype)


def as_timedeltas(numbers: Array, unit: str) -> Array:
    """Return numbers of a unit of time, to the nearest nanosecond."""
    nanoseconds = round(TIME_UNITS[unit] * 1e9)
    if (np.abs(numbers.astype(float)) * nanoseconds > MAX_POSITION).any():
        raise InputError(f"{np.abs(numbers).max()} {unit} is too long a time.")
    elapsed = np.round(numbers * nanoseconds).astype("m8[ns]")
    # Added to a time, nanoseconds would confine it to the centuries around 1970.
    coarse = elapsed.astype("m8[us]")
    return np.asarray(coarse if (coarse == elapsed).all() else elapsed)
