"""A part of an axis, kept as its runs and never as an array of positions."""

from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from sktime_segmetrics.numerics.arrays import Array, is_increasing
from sktime_segmetrics.numerics.intervals import (
    grouped,
    length_before,
    sums_before,
    united,
)


class Stretches(NamedTuple):
    """A part of an axis, as sorted half-open stretches that do not touch.

    Closed up, they are laid end to end: of the stretches [2, 4) and [7, 10), the
    position 8 is then the position 3.
    """

    starts: Array
    ends: Array

    @staticmethod
    def of(positions: Array) -> "Stretches":
        """Return the stretches that hold these positions."""
        positions = np.asarray(positions, dtype=np.int64)
        if not is_increasing(positions):
            positions = np.unique(positions)
        breaks = (np.diff(positions) > 1).nonzero()[0]
        starts = np.append(positions[:1], positions[breaks + 1])
        return Stretches(starts, np.append(positions[breaks], positions[-1:]) + 1)

    @staticmethod
    def covering(starts: Array, ends: Array) -> "Stretches":
        """Return all that lies in any of these intervals, which may overlap."""
        starts, ends = united(starts[starts < ends], ends[starts < ends])
        return Stretches(*grouped(starts, ends, starts[1:] > ends[:-1]))

    @property
    def size(self) -> int:
        """The number of samples in them."""
        return int((self.ends - self.starts).sum())

    def pairs(self) -> list[list[int]]:
        """Return each start with its end."""
        pairs: list[list[int]] = np.column_stack(self).tolist()
        return pairs

    def hold(self, places: Array) -> Array:
        """Return which places lie in a stretch."""
        begun = self.starts.searchsorted(places, side="right")
        return np.asarray(begun > self.ends.searchsorted(places, side="right"))

    def rest(self, start: Any, end: Any) -> "Stretches":
        """Return what these stretches leave of ``[start, end)``."""
        return Stretches.covering(
            np.append(start, self.ends), np.append(self.starts, end)
        )

    def closed_up(self, edges: Array) -> Array:
        """Return how much of the stretches lies before each edge."""
        return length_before(self.starts, self.ends, edges)

    def original(self, edges: Array, side: Literal["left", "right"] = "right") -> Array:
        """Undo ``closed_up``. Where two stretches meet, take the one on this side."""
        offsets = sums_before(self.ends - self.starts)
        i = np.maximum(offsets.searchsorted(edges, side) - 1, 0)
        return np.asarray(self.starts[i] + (edges - offsets[i]))

    def within(self, kept: "Stretches") -> "Stretches":
        """Return what is left of these stretches once ``kept`` is closed up."""
        return Stretches.covering(*map(kept.closed_up, self))

    def overlap(self, other: "Stretches") -> bool:
        """Say whether any position is in both."""
        return bool((self.closed_up(other.ends) > self.closed_up(other.starts)).any())

    def cut(self, X: Any) -> Any:
        """Return these rows of a series, of an index or of a length."""
        if isinstance(X, (int, np.integer)):
            return self.size
        rows: Any = slice(int(self.starts[0]), int(self.ends[0]))
        if len(self.starts) > 1:
            rows = self.original(np.arange(self.size))
        if isinstance(X, (pd.DataFrame, pd.Series)):
            return X.iloc[rows]
        return (X if isinstance(X, pd.Index) else np.asanyarray(X))[rows]
