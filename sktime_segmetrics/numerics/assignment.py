"""The one-to-one map of true to predicted states with the largest overlap."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import min_weight_full_bipartite_matching

from sktime_segmetrics.numerics.arrays import Array, max_per_group
from sktime_segmetrics.numerics.table import StateTable

# scipy's solver takes a few seconds for this many pairs of true and predicted states.
MAX_CONTESTED_PAIRS = 1_000_000_000


class TooManyStatesError(ValueError):
    """The solver would take too long."""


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


def chain_share(table: StateTable) -> float | None:
    """Return the share on the best map, if states come in order on both sides."""
    if not _is_chain(table.true, table.pred):
        return None
    # Both are summed in order, so that they are equal if every cell is kept.
    return float(_chain_totals(*table)[1][-1] / table.lengths.cumsum()[-1])


def _chain_totals(
    true: Array, pred: Array, lengths: Array
) -> tuple[list[int], list[float]]:
    """Return each cell's first rival, and the best overlap of the first i cells."""
    first_rival = np.minimum(_first_equal(true), _first_equal(pred)).tolist()
    best = [top := 0.0]
    for free, length in zip(first_rival, lengths.tolist(), strict=True):
        length += best[free]
        if length > top:
            top = length
        best.append(top)
    return first_rival, best


def _along_chain(true: Array, pred: Array, lengths: Array) -> list[int]:
    first_rival, best = _chain_totals(true, pred, lengths)
    cells, i = [], len(first_rival)
    while i:
        i -= 1
        if best[i] < best[i + 1]:
            cells.append(i)
            i = first_rival[i]
    return cells


def _first_equal(states: Array) -> Array:
    counts = np.bincount(states)
    return np.asarray((counts.cumsum() - counts)[states])


def _by_solver(true: Array, pred: Array, lengths: Array) -> Array:
    sides = [np.unique(states, return_inverse=True)[1] for states in (true, pred)]
    rows, cols = sorted(sides, key=np.max)
    a, b = int(rows.max()) + 1, int(cols.max()) + 1
    if a * b > MAX_CONTESTED_PAIRS:
        raise TooManyStatesError(
            f"The best map of states takes at most {MAX_CONTESTED_PAIRS:,} pairs of "
            f"recurring states with no clear partner, but there are {a:,} by {b:,}. "
            "Use AdjustedRandIndex or NormalizedMutualInfo."
        )
    # A spare column per row lets a state go unmatched. The solver takes no zeros.
    spare = np.arange(a)
    weights = np.concatenate((lengths, np.zeros(len(spare)))) + lengths.max() + 1e-300
    where = np.append(rows, spare), np.append(cols, b + spare)
    graph = csr_array((weights, (where[0].astype(np.int32), where[1].astype(np.int32))))
    _, partner = min_weight_full_bipartite_matching(graph, maximize=True)
    return np.asarray(partner[rows] == cols)
