"""Count the pairs of times on which two lists of boundaries disagree."""

import numpy as np

from sktime_segmetrics.numerics.arrays import FEW, Array


def count_pairs(first: Array, second: Array) -> tuple[float, float]:
    """Count all pairs, and those that share a segment in only one of two sets of edges.

    Take a time in a piece between the edges of both sides. Its two segments end at the
    end of the piece, and at a farther end. The sides disagree about just those later
    times that lie between these two ends. Each pair counts in both of its orders.

    So the edges 0, 5, 10 and 0, 4, 10 disagree on 2 * (4 * 1 + 1 * 5) = 18 pairs.
    """
    if len(first) + len(second) <= 2 * FEW:
        return _by_walking(first.tolist(), second.tolist())
    both = np.concatenate((first, second))
    order = both.argsort(kind="stable")  # which merges two sorted runs in linear time
    edges = both[order]
    # Each edge starts a segment that ends at the next edge of its own side.
    far = np.maximum.accumulate(both[1:][order[:-1]])
    lengths = (edges[1:] - edges[:-1]).astype(float)
    lengths *= far - edges[1:]
    return float(first[-1] - first[0]) ** 2, 2 * float(lengths.sum())


def _by_walking(first: list[float], second: list[float]) -> tuple[float, float]:
    start, stop, pairs = first[0], first[-1], 0.0
    i, j, total = 1, 1, stop - start
    while start < stop:
        end, far = first[i], second[j]
        if end < far:
            i += 1
        else:
            end, far = far, end
            j += 1
        pairs += (end - start) * (far - end)
        start = end
    return total * total, 2 * pairs
