"""Match two sorted arrays of boundaries, one to one, within a margin."""

import numpy as np

from sktime_segmetrics.numerics.arrays import Array


def most_hits(true: Array, pred: Array, margin: float) -> int:
    """Return the size of the largest matching.

    It is optimal for each true boundary in turn to take the earliest free
    prediction in reach. With ``[first, stop)`` in reach of boundary i, the number
    of predictions used up or passed is ``p = min(max(p, first) + 1, stop)``. So
    ``p - i`` is a chain of clips, which doubling composes without a loop over i.

    With the true 20, 24, the predicted 23, 27 and a margin of 3, the ranges in reach
    are [0, 1) and [0, 2). So p is 1 and then 2, and each time one was still free.
    """
    first = pred.searchsorted(true - margin, side="left")
    stop = pred.searchsorted(true + margin, side="right")
    in_reach = first < stop
    first, stop = first[in_reach], stop[in_reach]
    steps = np.arange(len(first))
    low, high = first + 1 - steps, stop - steps
    shift = 1
    while shift < len(steps) and np.count_nonzero(low[shift:] < high[shift:]):
        floor, ceiling = low[shift:], high[shift:]
        low[shift:], high[shift:] = (
            np.minimum(np.maximum(low[:-shift], floor), ceiling),
            np.minimum(np.maximum(high[:-shift], floor), ceiling),
        )
        shift *= 2
    return len(steps) - int(np.count_nonzero((low + steps)[:-1] >= stop[1:]))


def greedy_hits(true: Array, pred: Array, margin: float) -> int:
    """Return the hits if each true boundary takes the nearest free prediction."""
    ahead = pred[::-1].tolist()  # two stacks, with the nearest free one on top
    behind: list[float] = []
    for point in true.tolist():
        while ahead and ahead[-1] < point:
            behind.append(ahead.pop())
        back = point - behind[-1] if behind else np.inf
        forth = ahead[-1] - point if ahead else np.inf
        if min(back, forth) <= margin:
            (behind if back <= forth else ahead).pop()
    return len(pred) - len(ahead) - len(behind)


def closest_pairs(true: Array, pred: Array, margin: float) -> tuple[Array, Array]:
    """Return the pairs of the largest matching that has the least total distance.

    In such a matching no pair spans an unmatched boundary. Read in time order, it
    is therefore made of blocks with as many true as predicted boundaries, paired
    in order. Only the shortest block that ends at each boundary needs trying.

    Take the true 20, 24 and the predicted 18, 23, 27, with a margin of 3. In time
    order the sides are P T P T P. Like a closing bracket, each boundary ends the
    block that the other side opened last: (18, 20), (20, 23), (23, 24), (24, 27).
    ``best[i]`` is the most hits, and then the least distance, among the first i
    boundaries: either ``best[i - 1]``, or a block added to the best before it. Here
    that gives (18, 20) and (23, 24). A block's distance is the sum of one side's
    points less the other's, which is the change in ``balance`` across it.
    """
    joined = np.concatenate((true, pred))
    order = joined.argsort(kind="stable")
    sides = (order >= len(true)).tolist()
    # How far its own side may lead before a boundary's partner is out of reach.
    needs = np.concatenate(
        [
            np.arange(len(own)) - other.searchsorted(own + margin, side="right")
            for own, other in ((true, pred), (pred, true))
        ]
    )[order].tolist()

    best = [(0, 0)]  # hits and minus the distance, for the first i boundaries
    block_starts: dict[int, int] = {}
    # Per side, the open blocks: start, lead and balance there, and largest need.
    opened: tuple[list[list[int]], list[list[int]]] = ([], [])
    lead = balance = 0
    for i, (side, point) in enumerate(zip(sides, joined[order].tolist(), strict=True)):
        sign = -1 if side else 1
        opened[side].append([i, sign * lead, balance, needs[i]])
        lead, balance = lead + sign, balance + sign * point
        best.append(best[-1])
        if stack := opened[not side]:
            start, start_lead, start_balance, need = stack.pop()
            if stack:
                stack[-1][3] = max(stack[-1][3], need)
            hits, gain = best[start]
            block = hits + (i + 1 - start) // 2, gain - abs(balance - start_balance)
            if need < start_lead and block > best[-1]:
                best[-1], block_starts[i + 1] = block, start

    matched, end = np.zeros(len(joined), dtype=bool), len(joined)
    while end:
        start = block_starts.get(end, end)
        matched[order[start:end]] = True
        end = min(start, end - 1)
    return matched[: len(true)].nonzero()[0], matched[len(true) :].nonzero()[0]


def nearest_distances(points: Array, others: Array) -> Array:
    """Return the distance from each point to the nearest of the sorted others."""
    after = others.searchsorted(points)
    left, right = others.take(after - 1, mode="clip"), others.take(after, mode="clip")
    return np.asarray(np.minimum(np.abs(points - left), np.abs(right - points)))
