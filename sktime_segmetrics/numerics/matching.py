"""Match two sorted arrays of boundaries, one to one, within a margin."""

from dataclasses import dataclass

import numpy as np

from sktime_segmetrics.numerics.arrays import Array


def most_hits(true: Array, pred: Array, margin: float) -> int:
    """Return the size of the largest matching.

    Each true boundary in turn takes the earliest free prediction in its reach, since
    that is the one that later boundaries can use least. With the true 20, 24, the
    predicted 18, 21 and a margin of 3, the 20 takes 18 and leaves 21 for the 24.
    """
    firsts = pred.searchsorted(true - margin, side="left").tolist()
    stops = pred.searchsorted(true + margin, side="right").tolist()
    hits = 0
    free = 0  # the predictions before this one are taken, or too early
    for first, stop in zip(firsts, stops, strict=True):
        if free < first:
            free = first
        if free < stop:
            hits += 1
            free += 1
    return hits


def greedy_hits(true: Array, pred: Array, margin: float) -> int:
    """Return the hits if each true boundary takes the nearest free prediction.

    This may find fewer than ``most_hits``. It is how TCPD's published scores count.
    """
    ahead = pred[::-1].tolist()  # two stacks, with the nearest free one on top
    behind: list[float] = []
    for point in true.tolist():
        while ahead and ahead[-1] < point:
            behind.append(ahead.pop())
        back = point - behind[-1] if behind else np.inf
        forth = ahead[-1] - point if ahead else np.inf
        if min(back, forth) > margin:
            continue
        if back <= forth:
            behind.pop()
        else:
            ahead.pop()
    return len(pred) - len(ahead) - len(behind)


@dataclass(slots=True)
class _OpenBlock:
    """The start of a block, which a later boundary of the other side will end."""

    start: int
    lead: int  # how many more boundaries its side has had than the other, before it
    balance: float  # the sum of the true boundaries before it, less the predicted
    too_far: int  # with a lead of at most this, some pair in it exceeds the margin


def closest_pairs(true: Array, pred: Array, margin: float) -> tuple[Array, Array]:
    """Return the largest matching that has the least total distance.

    The two arrays hold the numbers of the true and of the predicted boundaries in it.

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
    points, is_pred = joined[order].tolist(), (order >= len(true)).tolist()
    # In a block, a side's boundary j is paired with the other's boundary j - lead. That
    # partner is within the margin only if the lead exceeds this limit.
    limits = []
    for own, other in (true, pred), (pred, true):
        out_of_reach = other.searchsorted(own + margin, side="right")
        limits.append(np.arange(len(own)) - out_of_reach)
    too_far = np.concatenate(limits)[order].tolist()

    best: list[tuple[int, float]] = [(0, 0)]  # the hits, and minus their distance
    block_starts: dict[int, int] = {}  # by where they stop, for the blocks in `best`
    open_true: list[_OpenBlock] = []
    open_pred: list[_OpenBlock] = []
    true_lead = balance = 0
    for i, point in enumerate(points):
        if is_pred[i]:
            own_open, other_open, sign = open_pred, open_true, -1
        else:
            own_open, other_open, sign = open_true, open_pred, 1
        own_open.append(_OpenBlock(i, sign * true_lead, balance, too_far[i]))
        true_lead += sign
        balance += sign * point
        best.append(best[-1])
        if not other_open:
            continue

        block = other_open.pop()
        if other_open:  # the block around this one holds all of its boundaries
            other_open[-1].too_far = max(other_open[-1].too_far, block.too_far)
        hits, closeness = best[block.start]
        hits += (i + 1 - block.start) // 2
        closeness -= abs(balance - block.balance)
        if block.lead > block.too_far and (hits, closeness) > best[-1]:
            best[-1] = hits, closeness
            block_starts[i + 1] = block.start

    # Walk back through the blocks that made the best result.
    matched, stop = np.zeros(len(joined), dtype=bool), len(joined)
    while stop:
        if stop in block_starts:
            matched[order[block_starts[stop] : stop]] = True
            stop = block_starts[stop]
        else:
            stop -= 1
    return matched[: len(true)].nonzero()[0], matched[len(true) :].nonzero()[0]


def nearest_distances(points: Array, others: Array) -> Array:
    """Return the distance from each point to the nearest of the sorted others."""
    after = others.searchsorted(points)
    left, right = others.take(after - 1, mode="clip"), others.take(after, mode="clip")
    return np.asarray(np.minimum(np.abs(points - left), np.abs(right - points)))
