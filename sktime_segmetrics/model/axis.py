"""The axis that segmentations lie on, and the lengths along it."""

from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.model.errors import NotApplicableError, UnknownLengthError
from sktime_segmetrics.model.lazy import lazy
from sktime_segmetrics.model.segmentation import check_length
from sktime_segmetrics.model.timeline import (
    Timeline,
    fault_of,
    holds_times,
    offsets,
    per_second,
)
from sktime_segmetrics.numerics.arrays import (
    MAX_POSITION,
    Array,
    as_coordinates,
    as_index,
)


@dataclass(frozen=True, eq=False)
class Axis:
    """The stretch ``[start, end)`` of positions or, if continuous, of coordinates."""

    start: Any
    end: Any  # MAX_POSITION if the length is unknown
    index: "pd.Index[Any] | None" = None
    continuous: bool = False
    tz: tzinfo | None = None

    @staticmethod
    def of(X: Any) -> "Axis":
        """Return the axis of a series, of its index or of its length."""
        if isinstance(X, (int, np.integer)):
            return Axis(0, check_length(X, "X"))
        index = X.index if isinstance(X, (pd.DataFrame, pd.Series)) else X
        if isinstance(index, pd.MultiIndex) or getattr(X, "ndim", 1) > 2:
            raise ValueError(
                "X has a MultiIndex or three dimensions, so it holds several series, "
                "and a score is for one. Use benchmark, with datasets.from_panel."
            )
        if isinstance(index, pd.Index):
            return Axis(0, check_length(len(index), "X"), index)
        if isinstance(X, (list, tuple)) or len(getattr(X, "shape", ())):
            return Axis(0, check_length(len(X), "X"))
        raise TypeError(
            "X must be the series (a frame, Series or array), its pd.Index or its "
            f"length as an int, but is of type {type(X).__name__}."
        )

    def check_known(self) -> None:
        """Refuse to go on without the length of the series."""
        if not self.continuous and self.end == MAX_POSITION:
            raise UnknownLengthError(
                "Change points do not give the length of the series, which is needed "
                "here. Pass X: the series, its index or its length."
            )

    @property
    def samples(self) -> int:
        """The number of samples, for a formula that must count them."""
        self.check_known()
        if self.continuous:
            raise NotApplicableError(
                "This metric counts samples, but segments in fractional numbers or "
                "times lie on a continuous axis, which has none. Pass X."
            )
        return int(self.end - self.start)

    def uses_index(self, use_loc: bool) -> bool:
        """Say whether lengths come from the index, and may differ from counts."""
        if not use_loc or self.index is None or self.end == 1:
            return False
        return not (isinstance(self.index, pd.RangeIndex) and self.index.step == 1)

    def ticks(self, edges: Array, use_loc: bool) -> tuple[Array, float]:
        """Return edges as exact numbers, and how many of those make one unit.

        A unit is a sample, a step of 1 in a numeric index, a period or a second.
        """
        if edges.dtype.kind in "mM":
            return offsets(edges, np.array([self.start])), per_second(edges)
        if not self.uses_index(use_loc):
            return edges, 1
        if isinstance(self.index, pd.RangeIndex) and self.index.step > 0:
            return edges * self.index.step, 1
        if self._fault:
            raise NotApplicableError(
                f"X.index {self._fault}, so it gives no lengths. With the metric's "
                "use_loc=False, every sample has the length 1."
            )
        return self._timeline.ticks(edges), self._timeline.per_unit

    def elapsed(self, edges: Array, purpose: str) -> tuple[Array, float]:
        """Return edges as ticks of elapsed time, and how many make a second."""
        if edges.dtype.kind in "mM":
            return self.ticks(edges, use_loc=False)
        located = self._times(purpose).locate(np.append(0, edges))
        times, _ = as_coordinates(located, "X.index")
        return offsets(times[1:], times[:1]), per_second(times)

    def look_up(self, times: Array, tz: tzinfo | None, name: str) -> Array:
        """Return the position of the first sample at or after each time."""
        return self._times(f"Looking up the times in {name}").look_up(times, tz, name)

    def _times(self, purpose: str) -> Timeline:
        """Return the index for a purpose that needs it to hold times."""
        if self.index is None or not holds_times(self.index):
            raise ValueError(f"{purpose} needs an X with a time index.")
        if self._fault:
            raise ValueError(f"{purpose} needs a time index, but X's {self._fault}.")
        return self._timeline

    def locate(self, edges: Array) -> Any:
        """Return the index values at edges. That at n is missing if it has none."""
        if self.index is None:
            return as_index(edges, self.tz)
        if isinstance(self.index, pd.RangeIndex):
            return pd.Index(self.index.start + edges * self.index.step)
        if not self._fault:
            return self._timeline.locate(edges)
        found = self.index.take(np.minimum(edges, self.end - 1))
        return found.astype(object).where(edges < self.end)

    @lazy
    def _fault(self) -> str | None:
        return fault_of(self.index)

    @lazy
    def _timeline(self) -> Timeline:
        return Timeline(self.index)
