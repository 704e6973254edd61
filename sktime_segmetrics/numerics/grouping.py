"""Which state each row is in, and the sums of a tile of rows by state."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np
from scipy.sparse import csc_array

from sktime_segmetrics.numerics.arrays import Array, blocks, union

_FEW_VALUES = 5000
_FEW_RUNS = 4  # up to here, a call per run costs less than a copy of the table per row


def lies_by_column(tile: Array) -> bool:
    """Say whether each column lies in one piece in memory, as a frame's mostly do."""
    return tile.strides[0] == tile.itemsize


def _sums_by_state(rows: Array, states: Array, n_states: int) -> Array:
    """Add up the rows of each state.

    That is a product with a matrix that has a 1 for each row's state. The states
    0, 1, 0 have the matrix [[1, 0, 1], [0, 1, 0]]. For a few values, it is quicker to
    add each to its cell of the result than to make that matrix.
    """
    count, width = rows.shape
    if rows.size > _FEW_VALUES:
        content = np.ones(count), states, np.arange(count + 1)
        return np.asarray(csc_array(content, shape=(n_states, count)) @ rows)
    cells = states.astype(np.intp)[:, None] * width + np.arange(width)
    sums = np.bincount(cells.ravel(), rows.ravel(), n_states * width)
    return sums.reshape(n_states, width)


class RowStates(NamedTuple):
    """The states of a tile, row by row. This suits any tile."""

    of_rows: Array
    n_states: int

    @property
    def present(self) -> slice:
        """The states that may be in the tile, which are all."""
        return slice(None)

    def centred(self, tile: Array, table: Array) -> Array:
        """Subtract from each row its state's row of a table."""
        if lies_by_column(tile):
            tile = np.asfortranarray(tile)  # once in the cache, it is quick to turn
        spread = table.take(self.of_rows, axis=0)
        return np.asarray(np.subtract(tile, spread, out=spread))

    def sums(self, tile: Array) -> Array:
        """Add up the rows of each state."""
        return _sums_by_state(tile, self.of_rows, self.n_states)


class RunStates(NamedTuple):
    """The same for a tile with long runs, which is added up along each column.

    That is twice as fast if the tile is narrow, or lies in memory column by column.
    """

    of_runs: Array
    starts: Array
    lengths: Array
    n_states: int

    @property
    def present(self) -> Array:
        """The states that are in the tile."""
        return self.of_runs

    @property
    def of_rows(self) -> Array:
        """The state of each row."""
        return self.of_runs.repeat(self.lengths)

    def centred(self, tile: Array, table: Array) -> Array:
        """Subtract from each row its state's row of a table."""
        # Transposed, so that each column of the result lies in one piece.
        by_run = table[self.of_runs].T
        if len(self.lengths) > _FEW_RUNS:
            spread = by_run.repeat(self.lengths, axis=1)
            return np.asarray(np.subtract(tile.T, spread, out=spread).T)
        centred = np.empty(tile.T.shape)
        for run, start in enumerate(self.starts.tolist()):
            rows = slice(start, start + self.lengths[run])
            np.subtract(tile[rows].T, by_run[:, run, None], out=centred[:, rows])
        return centred.T

    def sums(self, tile: Array) -> Array:
        """Add up the rows of each state."""
        by_run = np.add.reduceat(tile, self.starts, axis=0)
        return _sums_by_state(by_run, self.of_runs, self.n_states)


TileStates: TypeAlias = RowStates | RunStates


class BySample:
    """A state for each row, as for labels in no order."""

    def __init__(self, states: Array, n_states: int) -> None:
        self.states, self.n_states = states, n_states
        self.sizes, self.examples = np.zeros(n_states), np.zeros(n_states, np.intp)
        for block in blocks(len(states), at_least=n_states):
            part = states[block]
            if not self.sizes.all():  # some state has no example yet
                self.examples[part] = block.start + np.arange(len(part))
            self.sizes += np.bincount(part, minlength=n_states)

    def tiles(
        self, height: int, along_columns: bool
    ) -> Iterator[tuple[slice, TileStates]]:
        """Yield the rows of each tile, with their states."""
        for start in range(0, len(self.states), height):
            rows = slice(start, start + height)
            yield rows, RowStates(self.states[rows].astype(np.intp), self.n_states)


class BySegment:
    """A state for each segment between edges, as for long runs."""

    def __init__(self, edges: Array, states: Array, n_states: int) -> None:
        self.edges, self.states, self.n_states = edges, states, n_states
        self.sizes = np.bincount(states, np.diff(edges), n_states)
        self.examples = np.empty(n_states, np.intp)
        self.examples[states] = edges[:-1]

    def tiles(
        self, height: int, along_columns: bool
    ) -> Iterator[tuple[slice, TileStates]]:
        """Yield the rows of each tile, with their states."""
        # A run is the part of a segment that lies in one tile.
        tile_starts = np.arange(0, self.edges[-1], height)
        cuts = union((self.edges, tile_starts))
        states = self.states[self.edges.searchsorted(cuts[:-1], side="right") - 1]
        starts, lengths = cuts[:-1] % height, np.diff(cuts)

        first_runs = [*cuts.searchsorted(tile_starts).tolist(), len(states)]
        for number, (first, stop) in enumerate(pairwise(first_runs)):
            rows = slice(number * height, (number + 1) * height)
            own = slice(first, stop)
            runs = RunStates(states[own], starts[own], lengths[own], self.n_states)
            if along_columns:
                yield rows, runs
            else:
                yield rows, RowStates(runs.of_rows, self.n_states)


# The states of all rows. Both kinds have `n_states`, the number of rows in each state
# as `sizes`, one row of each state as `examples`, and `tiles`.
Grouping: TypeAlias = BySample | BySegment
