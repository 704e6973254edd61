"""Which true events were found, and which alarms were false."""

import math
from typing import NamedTuple

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.coordinates import MAX_POSITION, merge_rounding
from sktime_segmetrics.convert.parse_margins import Margin, parse_margin
from sktime_segmetrics.errors import NotApplicableError
from sktime_segmetrics.model.axis import Axis, ContinuousAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.margin import Length
from sktime_segmetrics.model.overlay import EventOverlay
from sktime_segmetrics.numerics.arrays import Array, run_starts
from sktime_segmetrics.numerics.intervals import (
    expanded,
    grouped,
    in_any_range,
    overlapping,
)

MAX_PIECES = 10_000_000


class Tolerances(NamedTuple):
    """The four parameters of the metrics that count events."""

    before: Margin = 0
    after: Margin | None = 0  # with None, a window lasts until the next true event
    merge: Margin = 0
    split: Margin | None = None


class Intervals(NamedTuple):
    """Sorted half-open intervals. Unlike ``Stretches``, they may touch or overlap."""

    starts: Array
    ends: Array


class Detections(NamedTuple):
    """Both sides after merging and splitting, and how they meet."""

    true: Intervals
    windows: Intervals
    alarms: Intervals
    found: Array  # for each true event
    false: Array  # for each alarm
    # For each true event: the start of its first alarm, or else the end of its window.
    noticed: Array
    after: Margin | None

    def offsets(self, axis: Axis, use_loc: bool) -> Array:
        """Return how late each true event's first alarm is, or NaN if it has none."""
        starts, per_unit = axis.ticks(self.true.starts, use_loc)
        noticed, _ = axis.ticks(self.noticed, use_loc)
        return np.where(self.found, (noticed - starts) / per_unit, np.nan)

    def delays(self, axis: Axis, use_loc: bool) -> Array:
        """Return the time from the start of each true event until it was noticed."""
        if (self.noticed == axis.end).any():  # a window has ended with the series
            axis.check_known()
        starts, per_unit = axis.ticks(self.true.starts, use_loc)
        noticed, _ = axis.ticks(self.noticed, use_loc)
        delays = np.maximum(noticed - starts, 0) / per_unit
        after = None if self.after is None else parse_margin(self.after)
        if use_loc and isinstance(after, pd.Timedelta):
            # A window that ends in a hole of the index does not last through the hole.
            ends, _ = axis.ticks(self.true.ends, use_loc)
            _, per_second = axis.elapsed(axis.no_places(), "")
            reach = Length(after, axis).at_most / per_second
            delays = np.minimum(delays, (ends - starts) / per_unit + reach)
        return np.asarray(delays)


def detect(overlay: EventOverlay, tolerances: Tolerances) -> Detections:
    """Merge and split both sides, and look for alarms around each true event."""
    axis = overlay.axis
    true, alarms = _on_axis(overlay.true, axis), _on_axis(overlay.pred, axis)
    if tolerances.merge != 0:
        merge = Length(tolerances.merge, axis, "merge")
        true, alarms = _merged(true, merge), _merged(alarms, merge)
    if tolerances.split is not None:
        split = Length(tolerances.split, axis, "split")
        true, alarms = _split(true, split), _split(alarms, split)
    windows = _widened(true, axis, tolerances)
    if true.starts.dtype.kind == "f" and len(true.starts):
        # 0.2 + 0.1 ends where an alarm at 0.3 starts, though in floats it is later.
        edges = merge_rounding(np.concatenate((*windows, *alarms)))
        own, others = np.split(edges, [2 * len(true.starts)])
        windows, alarms = Intervals(*np.split(own, 2)), Intervals(*np.split(others, 2))

    # The alarms from `first` up to `stop` overlap each window.
    first, stop = overlapping(*windows, *alarms)
    found, noticed = first < stop, windows.ends.copy()
    noticed[found] = alarms.starts[first[found]]
    false = ~in_any_range(first, stop, len(alarms.starts))
    return Detections(
        true=true,
        windows=windows,
        alarms=alarms,
        found=found,
        false=false,
        noticed=noticed,
        after=tolerances.after,
    )


def _on_axis(events: Events, axis: Axis) -> Intervals:
    return Intervals(events.starts.astype(axis.dtype), events.ends.astype(axis.dtype))


def _merged(side: Intervals, merge: Length) -> Intervals:
    """Join the events that are less than ``merge`` apart."""
    gaps = merge.ticks(side.starts[1:]) - merge.ticks(side.ends[:-1])
    size = float(merge.size) if gaps.dtype.kind == "f" else math.ceil(merge.size)
    apart = gaps >= min(size, MAX_POSITION) - merge.rounding
    return Intervals(*grouped(side.starts, side.ends, apart))


def _split(side: Intervals, split: Length) -> Intervals:
    """Cut each event, from its start, into pieces of at most ``split``."""
    if not split.at_most:
        raise NotApplicableError("split is shorter than one sample of this series.")
    starts, ends = map(split.ticks, side)
    # Each length over the longest piece, rounded up without leaving the integers.
    counts = -((starts - ends + split.rounding) // split.at_most)
    counts = np.maximum(counts, 1)
    if counts.sum() > MAX_PIECES:
        raise NotApplicableError(
            f"split gives {counts.sum():,.0f} pieces, and at most {MAX_PIECES:,} are "
            "taken. Make it longer."
        )
    if counts.sum() == len(counts):
        return side
    counts = counts.astype(np.int64)
    # For each piece: its event, and its number within that.
    owner, number = expanded(np.zeros_like(counts), counts)
    cuts = split.places(starts[owner] + number * split.at_most)
    cuts = np.where(number == 0, side.starts[owner], cuts)
    # On an index with holes, several cuts may fall on one sample.
    kept = (number == 0) | (cuts < side.ends[owner])
    owner, cuts = owner[kept], cuts[kept]
    firsts = run_starts(cuts)
    owner, cuts = owner[firsts], cuts[firsts]
    following = np.append(cuts[1:], side.ends[-1:])
    return Intervals(cuts, np.minimum(following, side.ends[owner]))


def _widened(true: Intervals, axis: Axis, tolerances: Tolerances) -> Intervals:
    """Return the windows. Each holds the samples that are near enough to its event."""
    starts, ends = true
    if tolerances.before != 0:
        starts = Length(tolerances.before, axis, "before").before(starts)
    if tolerances.after is None:
        ends = np.append(true.starts, axis.end)[1:]
    elif tolerances.after != 0:
        # Among samples, the window counts from the event's last one.
        lasts = ends if isinstance(axis, ContinuousAxis) else ends - 1
        ends = Length(tolerances.after, axis, "after").after(lasts)
    return Intervals(np.minimum(starts, true.starts), np.maximum(ends, true.ends))
