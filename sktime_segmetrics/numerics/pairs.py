"""Count the pairs of times on which two lists of boundaries disagree."""

from operator import mul, sub

import numpy as np

from sktime_segmetrics.numerics.arrays import Array

_FEW_EDGES = 40  # up to here, numpy's calls cost more than the sums themselves


def disagreeing_pairs(first: Array, second: Array) -> float:
    """Count the pairs that share a segment on only one of two sides.

    Each side is its sorted edges. A segment has its squared length of pairs, and so
    has a piece between the edges of both sides. So the edges 0, 5, 10 and 0, 4, 10
    disagree on (25 + 25) + (16 + 36) - 2 * (16 + 1 + 25) = 18 pairs.
    """
    if len(first) + len(second) <= _FEW_EDGES:
        a, b = first.tolist(), second.tolist()
        return _of_list(a) + _of_list(b) - 2 * _of_list(sorted(a + b))
    both = np.concatenate((first, second))
    both.sort(kind="stable")  # which merges two sorted runs in linear time
    return _of_array(first) + _of_array(second) - 2 * _of_array(both)


def _of_list(edges: list[float]) -> float:
    lengths = [*map(sub, edges[1:], edges)]
    pairs: float = sum(map(mul, lengths, lengths))
    return pairs


def _of_array(edges: Array) -> float:
    lengths = (edges[1:] - edges[:-1]).astype(float)
    lengths *= lengths
    # cumsum adds in order, so empty pieces do not change the rounding, and equal sides
    # come to exactly 0.
    return float(lengths.cumsum(out=lengths)[-1])
