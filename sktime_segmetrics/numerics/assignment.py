"""The one-to-one map of true to predicted states with the largest overlap."""

from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from sktime_segmetrics.numerics.arrays import Array, max_per_group


class StateTable(NamedTuple):
    """The cells of true by predicted states that overlap, as three arrays."""

    true: Array
    pred: Array
    lengths: Array


def best_share(table: StateTable) -> float:
    """Return the share of all overlap that is on the best map."""
    if _is_chain(table.true, table.pred):
        kept = _chain_totals(*table)[1][-1]
    else:
        kept = (table.lengths * best_cells(table)).cumsum()[-1]
    # Both are summed in order, so that they are equal if every cell is kept.
    return float(kept / table.lengths.cumsum()[-1])


def best_cells(table: StateTable) -> Array:
    """Return a mask of the cells on the best map.

    scipy's solver is quadratic in the number of states, so it gets only what two
    linear steps leave: cells that beat their rivals, and states in time order.
    """
    chosen = np.zeros(len(table.lengths), dtype=bool)
    cells = np.arange(len(chosen))
    true, pred, lengths = table
    shrinking = True
    while len(cells):
        if _is_chain(true, pred):
            chosen[cells[_along_chain(true, pred, lengths)]] = True
            break
        if not shrinking:
            chosen[cells[_by_solver(true, pred, lengths)]] = True
            break
        sure = lengths > _rival(true, lengths) + _rival(pred, lengths)
        chosen[cells[sure]] = True
        left = ~(np.isin(true, true[sure]) | np.isin(pred, pred[sure]))
        cells, true, pred, lengths = cells[left], true[left], pred[left], lengths[left]
        shrinking = left.mean() < 0.95
    return chosen


def _rival(states: Array, lengths: Array) -> Array:
    """Return for each cell the largest other cell of its state."""
    n_states = states.max() + 1
    best = max_per_group(states, lengths, n_states)[states]
    leads = lengths == best
    alone = leads & (np.bincount(states, leads)[states] == 1)
    second = max_per_group(states, np.where(alone, 0, lengths), n_states)[states]
    return np.where(alone, second, best)


def _is_chain(true: Array, pred: Array) -> bool:
    """Say whether cells are sorted on both sides, so that rivals are neighbours."""
    return not np.count_nonzero((true[1:] < true[:-1]) | (pred[1:] < pred[:-1]))


def _chain_totals(
    true: Array, pred: Array, lengths: Array
) -> tuple[list[int], list[float]]:
    """Return each cell's first rival, and the best overlap of the first i cells."""
    before = np.minimum(_first_equal(true), _first_equal(pred)).tolist()
    top = 0.0
    best = [top]
    for free, length in zip(before, lengths.tolist(), strict=True):
        length += best[free]
        if length > top:
            top = length
        best.append(top)
    return before, best


def _along_chain(true: Array, pred: Array, lengths: Array) -> list[int]:
    before, best = _chain_totals(true, pred, lengths)
    cells, i = [], len(before)
    while i:
        i -= 1
        if best[i] < best[i + 1]:
            cells.append(i)
            i = before[i]
    return cells


def _first_equal(states: Array) -> Array:
    counts = np.bincount(states)
    return np.asarray((counts.cumsum() - counts)[states])


def _by_solver(true: Array, pred: Array, lengths: Array) -> Array:
    sides = [np.unique(states, return_inverse=True)[1] for states in (true, pred)]
    rows, cols = sorted(sides, key=np.max)
    # A spare column per row lets a state go unmatched. The solver takes no zeros.
    spare = np.arange(rows.max() + 1)
    weights = np.concatenate((lengths, np.zeros(len(spare)))) + lengths.max() + 1e-300
    where = np.append(rows, spare), np.append(cols, cols.max() + 1 + spare)
    graph = csr_array((weights, (where[0].astype(np.int32), where[1].astype(np.int32))))
    _, partner = min_weight_full_bipartite_matching(graph, maximize=True)
    return np.asarray(partner[rows] == cols)
