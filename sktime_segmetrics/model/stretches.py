"""A part of an axis, kept as its runs and never as an array of positions."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import Array


class Stretches(NamedTuple):
    """Sorted half-open stretches that do not touch.

    Closed up, they are laid end to end: of the stretches [2, 4) and [7, 10), the
    position 8 is then the position 3.
    """

    starts: Array
    ends: Array

    @staticmethod
    def of(positions: Array) -> "Stretches":
        """Return the stretches that hold these positions."""
        positions = np.asarray(positions, dtype=np.int64)
        if (positions[1:] <= positions[:-1]).any():
            positions = np.unique(positions)
        breaks = (np.diff(positions) > 1).nonzero()[0]
        starts = np.append(positions[:1], positions[breaks + 1])
        return Stretches(starts, np.append(positions[breaks], positions[-1:]) + 1)

    @property
    def size(self) -> int:
        """The number of samples in them."""
        return int((self.ends - self.starts).sum())

    def pairs(self) -> list[list[int]]:
        """Return each start with its end."""
        pairs: list[list[int]] = np.column_stack(self).tolist()
        return pairs

    def _offsets(self) -> Array:
        lengths = self.ends - self.starts
        return np.concatenate((np.zeros(1, lengths.dtype), lengths.cumsum()))

    def closed_up(self, edges: Array) -> Array:
        """Return how much of the stretches lies before each edge."""
        i = np.maximum(self.starts.searchsorted(edges, side="right") - 1, 0)
        inside = np.minimum(np.maximum(edges, self.starts[i]), self.ends[i])
        return np.asarray(self._offsets()[i] + (inside - self.starts[i]))

    def original(self, edges: Array) -> Array:
        """Undo ``closed_up``. Where two stretches meet, take the later one's start."""
        offsets = self._offsets()[:-1]
        i = offsets.searchsorted(edges, side="right") - 1
        return np.asarray(self.starts[i] + (edges - offsets[i]))

    def overlap(self, other: "Stretches") -> bool:
        """Say whether any position is in both."""
        return bool((self.closed_up(other.ends) > self.closed_up(other.starts)).any())

    def select(self, segmentation: Segmentation) -> Segmentation:
        """Return the segmentation of what these stretches hold, closed up."""
        edges = self.closed_up(segmentation.edges)
        return segmentation.rearranged(edges, np.arange(segmentation.n_segments))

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
