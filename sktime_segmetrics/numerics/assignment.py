"""The one-to-one map of true to predicted states with the largest overlap."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from sktime_segmetrics.errors import TooLargeError
from sktime_segmetrics.numerics.arrays import Array, max_per_group
from sktime_segmetrics.numerics.state_table import StateTable

# scipy's solver takes a few seconds for this many pairs of true and predicted states.
MAX_CONTESTED_PAIRS = 1_000_000_000


def best_cells(table: StateTable) -> Array:
    """Return a mask of the cells on the best map.

    Two cells are rivals if they have the same true or the same predicted state. The map
    is the set of cells without rivals in it that has the largest overlap.

    scipy's solver is quadratic in the number of states, so two quicker steps come
    first. A cell that outweighs its two largest rivals together is surely on the map.
    And if the states come in time order, one pass along the cells finds the map.
    """
    chosen = np.zeros(len(table.lengths), dtype=bool)
    cells = np.arange(len(chosen))  # those that are still undecided
    true, pred, lengths = table
    is_shrinking = True
    while len(cells):
        if _is_chain(true, pred):
            chosen[cells[_along_chain(true, pred, lengths)]] = True
            break
        if not is_shrinking:
            chosen[cells[_by_solver(true, pred, lengths)]] = True
            break
        sure = lengths > _largest_rival(true, lengths) + _largest_rival(pred, lengths)
        chosen[cells[sure]] = True
        left = ~(np.isin(true, true[sure]) | np.isin(pred, pred[sure]))
        cells, true, pred, lengths = cells[left], true[left], pred[left], lengths[left]
        is_shrinking = left.mean() < 0.95
    return chosen


def _largest_rival(states: Array, lengths: Array) -> Array:
    """Return for each cell the largest other cell of its state."""
    n_states = states.max() + 1
    largest = max_per_group(states, lengths, n_states)[states]
    leads = lengths == largest
    leads_alone = leads & (np.bincount(states, leads)[states] == 1)
    second = max_per_group(states, np.where(leads_alone, 0, lengths), n_states)[states]
    return np.where(leads_alone, second, largest)


def _is_chain(true: Array, pred: Array) -> bool:
    """Say whether cells are sorted on both sides, so that rivals are neighbours."""
    return not np.count_nonzero((true[1:] < true[:-1]) | (pred[1:] < pred[:-1]))


def _along_chain(true: Array, pred: Array, lengths: Array) -> list[int]:
    """Return the cells of the best map, if they are sorted on both sides.

    ``best[i]`` is the largest overlap among the first i cells. A cell is either left
    out, or added to the best before its first rival. The cells (0, 0), (0, 1), (1, 1)
    with the lengths 4, 5, 3 give 4, then 5, and then 4 + 3.
    """
    first_rival = np.minimum(_first_equal(true), _first_equal(pred)).tolist()
    best = [0.0]
    for rival, length in zip(first_rival, lengths.tolist(), strict=True):
        with_cell = best[rival] + length
        best.append(with_cell if with_cell > best[-1] else best[-1])

    # Walk back, and collect the cells that raised the total.
    cells, i = [], len(first_rival) - 1
    while i >= 0:
        if best[i + 1] > best[i]:
            cells.append(i)
            i = first_rival[i]
        i -= 1
    return cells


def _first_equal(states: Array) -> Array:
    """Return for each of some sorted states where the first that equals it is."""
    return states.searchsorted(states)


def _by_solver(true: Array, pred: Array, lengths: Array) -> Array:
    """Return a mask of the cells on the best map, from scipy's sparse solver."""
    rows = np.unique(true, return_inverse=True)[1]
    columns = np.unique(pred, return_inverse=True)[1]
    if rows.max() > columns.max():  # the solver is quicker with the fewer rows
        rows, columns = columns, rows
    n_rows, n_columns = int(rows.max()) + 1, int(columns.max()) + 1
    if n_rows * n_columns > MAX_CONTESTED_PAIRS:
        raise TooLargeError(
            f"The best map of states takes at most {MAX_CONTESTED_PAIRS:,} pairs of "
            f"recurring states with no clear partner, but there are {n_rows:,} by "
            f"{n_columns:,}. Use AdjustedRandIndex or NormalizedMutualInfo."
        )
    # The solver matches every row. So each gets a spare column, with an overlap of 0.
    spare = np.arange(n_rows)
    all_rows = np.append(rows, spare).astype(np.int32)
    all_columns = np.append(columns, n_columns + spare).astype(np.int32)
    # It takes a 0 for a missing cell. Raising all weights alike keeps the best map.
    weights = np.append(lengths, np.zeros(n_rows)) + lengths.max() + 1e-300
    graph = csr_array((weights, (all_rows, all_columns)))
    _, partner = min_weight_full_bipartite_matching(graph, maximize=True)
    return np.asarray(partner[rows] == columns)
