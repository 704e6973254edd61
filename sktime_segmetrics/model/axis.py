"""The kinds of axis that segmentations lie on, and the lengths along them.

A **place** is a position on an axis of samples, and a number or a time on a continuous
one. Lengths are differences of **ticks**, which are places as exact numbers. On an
index of days, the position 2 may have the tick 172,800, which counts seconds.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.coordinates import (
    MAX_POSITION,
    as_coordinates,
    as_index,
    offsets,
    per_second,
    rounding_error,
)
from sktime_segmetrics.errors import (
    NotApplicableError,
    UndefinedError,
    UnknownLengthError,
)
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.model.timeline import (
    Timeline,
    fault_of,
    holds_times,
    timeline_of,
)
from sktime_segmetrics.numerics.arrays import Array


@dataclass(eq=False)
class Axis:
    """The stretch ``[start, end)`` that is scored."""

    start: Any
    end: Any
    index: "pd.Index[Any] | None" = None
    tz: tzinfo | None = None
    # How far a distance between two places may be off: in floats, 0.4 - 0.3 > 0.1.
    rounding: float = 0.0

    @property
    def span(self) -> tuple[Any, Any] | None:
        """The start and the end, or None if the end is unknown."""
        return self.start, self.end

    @property
    def dtype(self) -> "np.dtype[Any]":
        """The type that places on this axis have."""
        return np.array(self.start).dtype

    def no_places(self) -> Array:
        """Return an empty array of places."""
        return np.empty(0, self.dtype)

    def check_known(self) -> None:
        """Refuse to go on without the length of the series."""

    def check_samples(self) -> None:
        """Refuse to go on without samples to count."""
        self.check_known()

    @property
    def samples(self) -> int:
        """The number of samples, for a formula that must count them."""
        self.check_samples()
        return int(self.end - self.start)

    def uses_index(self, use_loc: bool) -> bool:
        """Say whether lengths come from an index, and may differ from counts."""
        return False

    def ticks(self, edges: Array, use_loc: bool) -> tuple[Array, float]:
        """Return edges as exact numbers, and how many of those make one unit.

        A unit is a sample, a step of 1 in a numeric index, a period or a second.
        """
        return edges, 1

    def elapsed(self, edges: Array, purpose: str) -> tuple[Array, float]:
        """Return edges as ticks of elapsed time, and how many make a second."""
        raise NotApplicableError(f"{purpose} needs an X with a time index.")

    def first_after(self, ticks: Array) -> Array:
        """Undo ``elapsed``: return the first position at or after each time."""
        raise NotImplementedError

    def locate(self, edges: Array) -> Any:
        """Return the index values at edges."""
        return as_index(edges, self.tz)

    def closed_up(self, kept: Stretches) -> "Axis":
        """Return the axis that is left of these stretches, laid end to end."""
        return SampleAxis(0, kept.size)


class SampleAxis(Axis):
    """Positions of samples, each of length 1."""


class OpenAxis(Axis):
    """Positions from 0 in a series of unknown length. ``end`` only bounds them."""

    def __init__(self) -> None:
        super().__init__(0, MAX_POSITION)

    @property
    def span(self) -> None:
        return None

    def check_known(self) -> None:
        raise UnknownLengthError(
            "The length of the series is needed here, and points and events do not "
            "give it. Pass X: the series, its index or its length."
        )


class ContinuousAxis(Axis):
    """Floats or times, which have lengths but no samples.

    All that is placed on it gets the dtype of its ends.
    """

    @staticmethod
    def between(ends: Array, tz: tzinfo | None) -> "ContinuousAxis":
        """Return the axis between two numbers or times."""
        if ends.dtype.kind not in "mM":
            start, end = ends.astype(np.float64)
            error = rounding_error(max(abs(start), abs(end)), end - start)
            return ContinuousAxis(start, end, rounding=float(error))
        fine = ends.astype(f"{ends.dtype.kind}8[ns]")
        # Nanoseconds reach only some 290 years from 1970, and wrap around beyond.
        fits = (fine.astype(ends.dtype) == ends).all()
        start, end = fine if fits else ends.astype(f"{ends.dtype.kind}8[us]")
        return ContinuousAxis(start, end, tz=tz)

    def check_samples(self) -> None:
        raise NotApplicableError(
            "This metric counts samples, and a continuous axis has none. Pass the "
            "series or its index as X."
        )

    def ticks(self, edges: Array, use_loc: bool) -> tuple[Array, float]:
        if edges.dtype.kind in "mM":
            return offsets(edges, np.array([self.start])), per_second(edges)
        return edges, 1

    def elapsed(self, edges: Array, purpose: str) -> tuple[Array, float]:
        if edges.dtype.kind in "mM":
            return self.ticks(edges, use_loc=False)
        return super().elapsed(edges, purpose)

    def closed_up(self, kept: Stretches) -> Axis:
        start, end = kept.closed_up(np.array([self.start, self.end]))
        return ContinuousAxis(start, end, rounding=self.rounding)


class IndexedAxis(SampleAxis):
    """Positions of samples that each have a value in an index."""

    index: "pd.Index[Any]"

    def __init__(self, index: "pd.Index[Any]", data: Any = None) -> None:
        super().__init__(0, len(index), index)
        self.data = data  # the frame or Series that has this index, if one was given

    @cached_property
    def fault(self) -> str | None:
        """Why the index gives no lengths, or None if it does."""
        return fault_of(self.index)

    @cached_property
    def timeline(self) -> Timeline:
        """The index, which must have no fault."""
        return timeline_of(self.index)

    def timeline_for(self, purpose: str) -> Timeline:
        """Return the index for a purpose that needs it to hold times."""
        if not holds_times(self.index):
            raise NotApplicableError(f"{purpose} needs an X with a time index.")
        if self.fault:
            raise NotApplicableError(
                f"{purpose} needs a time index, but X's {self.fault}."
            )
        return self.timeline

    def uses_index(self, use_loc: bool) -> bool:
        even = isinstance(self.index, pd.RangeIndex) and self.index.step == 1
        return use_loc and self.end > 1 and not even

    def ticks(self, edges: Array, use_loc: bool) -> tuple[Array, float]:
        if not self.uses_index(use_loc):
            return edges, 1
        if self.fault:
            raise NotApplicableError(
                f"X.index {self.fault}, so it gives no lengths. If the rows are in "
                "their right order, count samples with the metric's use_loc=False."
            )
        return self.timeline.ticks(edges), self.timeline.per_unit

    def elapsed(self, edges: Array, purpose: str) -> tuple[Array, float]:
        timeline = self.timeline_for(purpose)
        if not timeline.periodic:
            return timeline.ticks(edges), timeline.per_unit
        times, _ = as_coordinates(timeline.locate(np.append(0, edges)), "X.index")
        return offsets(times[1:], times[:1]), per_second(times)

    def first_after(self, ticks: Array) -> Array:
        origin = self.timeline.span[0][0]
        return self.timeline.search(origin + ticks.astype(np.int64))

    def locate(self, edges: Array) -> Any:
        """Return the index values at edges. That at n is missing if it has none."""
        if not self.fault:
            return self.timeline.locate(edges)
        found = self.index.take(np.minimum(edges, self.end - 1))
        return found.astype(object).where(edges < self.end)

    def closed_up(self, kept: Stretches) -> Axis:
        return ClosedUpAxis(self, kept)


class ClosedUpAxis(SampleAxis):
    """Some stretches of an index, end to end. Each sample keeps its own duration."""

    def __init__(self, whole: IndexedAxis, kept: Stretches) -> None:
        super().__init__(0, kept.size)
        self.whole, self.kept = whole, kept

    def uses_index(self, use_loc: bool) -> bool:
        return self.whole.uses_index(use_loc)

    def ticks(self, edges: Array, use_loc: bool) -> tuple[Array, float]:
        if not self.uses_index(use_loc):
            return edges, 1
        return self._closing_up(edges, lambda places: self.whole.ticks(places, True))

    def elapsed(self, edges: Array, purpose: str) -> tuple[Array, float]:
        return self._closing_up(
            edges, lambda places: self.whole.elapsed(places, purpose)
        )

    def first_after(self, ticks: Array) -> Array:
        starts, _ = self.whole.elapsed(self.kept.starts, "")
        ends, _ = self.whole.elapsed(self.kept.ends, "")
        on_whole_axis = Stretches(starts, ends).original(ticks)
        return self.kept.closed_up(self.whole.first_after(on_whole_axis))

    def _closing_up(
        self, edges: Array, measure: Callable[[Array], tuple[Array, float]]
    ) -> tuple[Array, float]:
        """Measure edges on the whole axis, and take out the ticks that are not kept."""
        kept = Stretches(measure(self.kept.starts)[0], measure(self.kept.ends)[0])
        if not (kept.ends > kept.starts).any():
            raise UndefinedError("What is not ignored has no length on X.index.")
        ticks, per_unit = measure(self.kept.original(edges))
        return kept.closed_up(ticks), per_unit

    @cached_property
    def closed_index(self) -> Any:
        """The kept samples' index, each moved back by what was deleted before it."""
        whole, (starts, ends) = self.whole, self.kept
        index = self.kept.cut(whole.index)
        if whole.fault:
            return index
        # What was deleted before a stretch starts where the stretch before it ends.
        previous_ends = np.append(0, ends[:-1])
        if isinstance(index, pd.PeriodIndex):
            timeline = whole.timeline
            ticks = timeline.ticks(starts) - timeline.ticks(previous_ends)
            deleted = ticks // timeline.per_unit
        else:
            deleted = np.asarray(whole.locate(starts) - whole.locate(previous_ends))
        return index - deleted.cumsum().repeat(ends - starts)
