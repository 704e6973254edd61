"""The table of true by predicted states."""

from typing import NamedTuple

import numpy as np

from sktime_segmetrics.numerics.arrays import Array, blocks


class StateTable(NamedTuple):
    """The cells of true by predicted states that overlap, sorted, as three arrays."""

    true: Array
    pred: Array
    lengths: Array


def count_table(
    true: Array, pred: Array, lengths: Array | None, shape: tuple[int, int]
) -> StateTable:
    """Add up the lengths of items that have the same pair of states.

    The items are pieces of the series or, without ``lengths``, single samples.
    """
    rows, columns = shape
    size = rows * columns

    def cell_of(items: slice) -> Array:
        cells: Array = np.multiply(true[items], columns, dtype=np.intp)
        cells += pred[items]
        return cells

    everything = slice(None)
    if size > 4 * len(true):  # most cells of the whole table would be empty
        cells, item_cells = np.unique(cell_of(everything), return_inverse=True)
        sums = np.bincount(item_cells, lengths)
    else:
        # Each block costs a pass over the whole table, so it is at least that large.
        counts = np.zeros(size, np.intp)
        for block in blocks(len(true), at_least=size):
            counts += np.bincount(cell_of(block), minlength=size)
        cells = (counts > 0).nonzero()[0]
        sums = counts if lengths is None else np.bincount(cell_of(everything), lengths)
        sums = sums.take(cells)

    # The cells are sorted, so those of one true state are neighbours.
    row_starts = np.arange(rows + 1) * columns
    per_row = np.diff(cells.searchsorted(row_starts))
    cells -= row_starts[:-1].repeat(per_row)
    return StateTable(np.arange(rows).repeat(per_row), cells, sums.astype(float))
