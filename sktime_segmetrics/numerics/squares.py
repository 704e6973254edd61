"""Sums of squares within and between states, in one pass over tiles of the values.

Each state is summed about one of its own values, its pivot. Nothing large is then
subtracted from something large, and equal values give exactly 0.

Take the values 101, 103 | 107, 109, in two states. About the pivots 101 and 107 both
are 0, 2, with the sum 2 and the squares 4. So each mean lies at an offset of 1 from its
pivot, and each state has 4 - 2 * 1 = 2 as its squares about that mean. The two means
lie 3 from the overall one, so the squares between the states are 2 * 9 + 2 * 9 = 36.

A tile is some rows of a band of neighbouring columns. It fits in the processor's cache.
Only one band at a time has tables of states by columns, so memory stays small.
"""

from collections.abc import Iterator
from typing import NamedTuple, Protocol

import numpy as np

from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.numerics.grouping import Grouping, TileStates

_TILE_VALUES = 120_000
_TABLE_VALUES = 192_000  # in a band's table of states by columns
_NARROW_BAND, _WIDE_BAND = 16, 2500  # columns
# The squares about the pivots may be this many times those about the means. Beyond
# that, too many digits cancel when the ones are turned into the others.
_MOST_CANCELLATION = 1000


class Matrix(Protocol):
    """Values that are read a part at a time."""

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows and of columns."""

    @property
    def by_column(self) -> bool:
        """Whether each column lies in one piece in memory."""

    def band(self, columns: slice) -> "Matrix":
        """Return some neighbouring columns."""

    def read(self, rows: slice | Array) -> Array:
        """Return some rows, which must not be written to."""

    def check_finite(self, part: Array) -> None:
        """Refuse rows with an infinite value."""


class Band(NamedTuple):
    """The states in some neighbouring columns. The tables are states by columns."""

    # The number of values that are not missing. If none is, one column stands for all.
    sizes: Array
    pivots: Array  # NaN where a state has no value
    offsets: Array  # from the pivot to the mean
    about_pivots: Array  # the squares of each column
    within: Array  # the same about the means

    @property
    def means(self) -> Array:
        """The means, less a constant per column. NaN where a state has no value."""
        constants = self.pivots[0]
        if np.isnan(constants).any():
            constants = np.fmax.reduce(self.pivots, axis=0)
        means = self.pivots - constants
        means += self.offsets
        return np.asarray(means)

    @property
    def between(self) -> Array:
        """Each column's squares of the states' means about the overall mean."""
        sizes, means = self.sizes, self.means
        if not sizes.all():
            means[sizes == 0] = 0
        means -= _dot(sizes, means) / np.maximum(sizes.sum(axis=0), 1)
        return _dot(sizes, np.square(means, out=means))


def bands_of(values: Matrix, grouping: Grouping) -> Iterator[Band]:
    """Sum the values in each state, for one band of columns after the other."""
    (n_rows, n_columns), by_column = values.shape, values.by_column
    # Memory is read fastest in long pieces, so a tile reaches far in that direction.
    width = max(_TILE_VALUES // n_rows, _NARROW_BAND) if by_column else _WIDE_BAND
    width = min(width, n_columns, max(_TABLE_VALUES // grouping.n_states, 1))
    along_columns = by_column or width <= _NARROW_BAND

    for start in range(0, n_columns, width):
        part = values.band(slice(start, start + width))
        pivots = part.read(grouping.examples).astype(float, order="C", copy=False)
        band = _sum_band(part, grouping, pivots, along_columns)
        if (band.about_pivots > _MOST_CANCELLATION * band.within).any():
            # Some pivot was an outlier. Now that the means are known, they do better.
            band = _sum_band(part, grouping, band.pivots + band.offsets, along_columns)
        yield band


def _sum_band(
    values: Matrix, grouping: Grouping, pivots: Array, along_columns: bool
) -> Band:
    """Sum one band about these pivots. Those that are NaN are replaced in place."""
    width = pivots.shape[1]
    sums, squares = np.zeros(pivots.shape), np.zeros(width)
    sizes = grouping.sizes[:, None]
    # Each tile costs a pass over the table of sums, so it is at least as large.
    height = max(_TILE_VALUES // width, grouping.n_states)

    for rows, states in grouping.tiles(height, along_columns):
        tile = values.read(rows)
        centred = states.centred(tile, pivots)
        tile_squares = _dot(centred, centred)
        # A missing or infinite value shows in the squares. So a tile without one, which
        # is the usual case, needs no pass of its own to look for them.
        if not np.isfinite(tile_squares).all():
            values.check_finite(tile)
            if _replace_missing_pivots(pivots, tile, states):
                centred = states.centred(tile, pivots)
            # As a 0, a missing value adds to no sum. It also leaves its state's size,
            # which from here on differs from column to column.
            missing = np.isnan(centred)
            np.copyto(centred, 0, where=missing)
            sizes = sizes - states.sums(missing)
            tile_squares = _dot(centred, centred)
        sums += states.sums(centred)
        squares += tile_squares

    offsets = sums / np.maximum(sizes, 1)
    # The squares about a mean are those about the pivot, less the sum times the offset.
    # Rounding may take that a little below 0.
    within = np.maximum(squares - _dot(sums, offsets), 0)
    return Band(sizes, pivots, offsets, squares, within)


def _replace_missing_pivots(pivots: Array, tile: Array, states: TileStates) -> bool:
    """Take values of a tile as the pivots that are NaN, and say whether any was."""
    if not np.isnan(pivots[states.present]).any():
        return False
    state_of_row = states.of_rows
    rows, columns = (np.isnan(pivots)[state_of_row] & ~np.isnan(tile)).nonzero()
    pivots[state_of_row[rows], columns] = tile[rows, columns]
    return len(rows) > 0


def _dot(first: Array, second: Array) -> Array:
    """Return each column's sum of products.

    BLAS would be a little quicker, but its rounding depends on the number of threads.
    """
    return np.asarray(np.einsum("ij,ij->j", first, second))


def mean_distances(values: Matrix, grouping: Grouping) -> Array:
    """Return each state's mean distance from its centre."""
    bands = list(bands_of(values, grouping))
    pivots = np.hstack([band.pivots for band in bands])
    offsets = np.hstack([band.offsets for band in bands])

    width = values.shape[1]
    sums, counts = np.zeros((2, grouping.n_states))
    for rows, states in grouping.tiles(max(_TILE_VALUES // width, 1), False):
        tile = values.read(rows)
        centred = states.centred(states.centred(tile, pivots), offsets)
        # fmax skips NaN, so a row's distance is taken over the values that it has.
        distances = np.sqrt(np.fmax(centred * centred, 0).sum(axis=1))
        np.add.at(sums, states.of_rows, distances)
        np.add.at(counts, states.of_rows, 1.0 - np.isnan(centred).all(axis=1))
    return np.asarray(sums / np.maximum(counts, 1))


def extremes(values: Matrix) -> tuple[Array, Array]:
    """Return each column's lowest and highest value, which are NaN if it has none."""
    n_rows, width = values.shape
    height = max(_TILE_VALUES // width, 1)
    lowest = highest = np.full(width, np.nan)
    for start in range(0, n_rows, height):
        tile = values.read(slice(start, start + height))
        lowest = np.fmin(lowest, np.fmin.reduce(tile))
        highest = np.fmax(highest, np.fmax.reduce(tile))
    return lowest, highest
