"""A sorted index of numbers or times, read at a few positions and never in full."""

from datetime import tzinfo
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.coordinates import (
    as_coordinates,
    as_index,
    offsets,
    per_second,
    plain_times,
    rounding_error,
    time_index,
)
from sktime_segmetrics.numerics.arrays import Array


def fault_of(index: Any) -> str | None:
    """Say why an index is no timeline. pandas checks an index's order only once."""
    if index.dtype.kind not in "iuf" and not holds_times(index):
        return f"holds neither numbers nor times (its dtype is {index.dtype})"
    if not index.is_monotonic_increasing or pd.isna(index[0]):
        if index.hasnans:
            return "has missing values"
        row = 1 + int(np.argmax(index[1:] < index[:-1]))
        return f"is not sorted (row {row} has {index[row]}, after {index[row - 1]})"
    if index.dtype.kind == "f" and not np.isfinite([index[0], index[-1]]).all():
        return "has infinite values"
    return "spans no time" if index[0] == index[-1] else None


def holds_times(index: Any) -> bool:
    """Say whether an index holds timestamps, timedeltas or periods."""
    return isinstance(index, pd.PeriodIndex) or index.dtype.kind in "mM"


class Timeline:
    """An index without a fault. Its last sample lasts as long as the step before."""

    def __init__(self, index: Any) -> None:
        self.index = index
        self.periodic = isinstance(index, pd.PeriodIndex)
        if self.periodic:
            self.values: Array = index.array.view("i8")
            self.per_unit: float = index.freq.n
        elif holds_times(index):
            self.index = time_index(index)
            self.values = plain_times(self.index)
            self.per_unit = per_second(self.values)
        else:
            self.values, self.per_unit = index.to_numpy(), 1
        # The last row with a smaller value than the very last, which may be repeated.
        self.before_last = int(self.values.searchsorted(self.values[-1])) - 1

    def ticks(self, edges: Array) -> Array:
        """Return the distance of each edge from the first sample."""
        n = len(self.values)
        origin = self.values[:1]
        ticks = offsets(self.values[np.minimum(edges, n - 1)], origin)
        # The edge n has no value of its own. It lies one step after the last sample.
        before, last = offsets(self.values[[self.before_last, n - 1]], origin)
        return np.asarray(ticks + (edges == n) * (last - before))

    def locate(self, edges: Array) -> "pd.Index[Any]":
        """Return the index value at each edge."""
        index = self.index
        found = index.take(np.minimum(edges, len(index) - 1))
        last, before = index.take([-1, self.before_last]).tolist()
        located: pd.Index[Any] = found.where(edges < len(index), last + (last - before))
        return located

    @cached_property
    def span(self) -> tuple[Array, tzinfo | None]:
        """The coordinates of the first sample and of the end, and their time zone."""
        if self.index.dtype.kind in "mM":  # numpy is much quicker at this than pandas
            first, before, last = self.values[[0, self.before_last, -1]]
            zone = getattr(self.index, "tz", None)
            return np.array([first, last + (last - before)]), zone
        ends = self.locate(np.array([0, len(self.index)]))
        return as_coordinates(ends, "X.index")

    @cached_property
    def slack(self) -> float:
        """How far a float may be from a sample's value and still name it."""
        if self.index.dtype.kind != "f":
            return 1e-9  # integers have no rounding of their own
        ends, narrow = self.span[0].astype(float), self.index.dtype == "f4"
        error = rounding_error(np.abs(ends).max(), np.ptp(ends), narrow)
        return float(min(error, np.ptp(ends) / len(self.index) / 4))

    def search(self, values: Array, side: Literal["left", "right"] = "left") -> Array:
        """Return the first sample at or after each value; with "right", after it."""
        if values.dtype.kind in "mM":
            return self._search_times(values, side)
        if self.index.dtype.kind == "f":
            shifted = values + (self.slack if side == "right" else -self.slack)
            return np.asarray(self.values.searchsorted(shifted, side))
        if values.dtype.kind == "f":
            if side == "right":
                values = np.floor(values + self.slack).astype(np.int64)
            else:
                values = np.ceil(values - self.slack).astype(np.int64)
        # Among integers, the first after 5 is the first at or after 6.
        return self._search_integers(values + 1 if side == "right" else values)

    def _search_integers(self, values: Array) -> Array:
        # Given in the index's own type, which spares converting the index.
        first, last = int(self.values[0]), int(self.values[-1])
        inside = values.clip(first, last).astype(self.values.dtype)
        found = self.values.searchsorted(inside)
        return np.where(values > last, len(self.values), found)

    def _search_times(self, times: Array, side: Literal["left", "right"]) -> Array:
        # The times are rounded down to the index's unit, which spares converting it.
        if self.periodic:
            periods: Any = pd.DatetimeIndex(times).to_period(self.index.freq)
            floors = periods.array.view("i8")
            exact = periods.to_timestamp().values == times
        else:
            floors = times.astype(self.values.dtype)
            exact = floors == times
        # A time that was rounded down lies after a sample with the rounded value.
        after = self.values.searchsorted(floors, "right")
        if_exact = self.values.searchsorted(floors, side)
        return np.asarray(np.where(exact, if_exact, after))


class _RangeTimeline(Timeline):
    """A ``RangeIndex``, whose values may be too many to write out."""

    def __init__(self, index: Any) -> None:
        self.index, self.per_unit = index, 1

    def ticks(self, edges: Array) -> Array:
        return np.asarray(edges * self.index.step)

    def locate(self, edges: Array) -> "pd.Index[Any]":
        return as_index(self.index.start + self.ticks(edges), None)

    def _search_integers(self, values: Array) -> Array:
        steps = -((self.index.start - values) // self.index.step)  # rounded up
        return np.asarray(steps.clip(0, len(self.index)))


def timeline_of(index: Any) -> Timeline:
    """Return the timeline of an index without a fault."""
    if isinstance(index, pd.RangeIndex):
        return _RangeTimeline(index)
    return Timeline(index)
