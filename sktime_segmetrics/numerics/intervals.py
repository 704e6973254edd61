"""Sorted half-open intervals, each given as an array of starts and one of ends.

An interval without length is an instant. It overlaps whatever contains it, ends
included.
"""

import numpy as np

from sktime_segmetrics.numerics.arrays import Array, is_increasing


def united(starts: Array, ends: Array) -> tuple[Array, Array]:
    """Sort intervals, and unite those that overlap. Those that touch stay apart."""
    if not len(starts):
        return starts, ends
    if not is_increasing(starts):
        order = np.lexsort((starts == ends, starts))  # of equal starts, instants last
        starts, ends = starts[order], ends[order]
    reached = np.maximum.accumulate(ends)
    instant = starts[1:] == ends[1:]
    apart = (starts[1:] > reached[:-1]) | ((starts[1:] == reached[:-1]) & ~instant)
    return grouped(starts, reached, apart)


def grouped(starts: Array, ends: Array, apart: Array) -> tuple[Array, Array]:
    """Join each interval with the next, except where ``apart`` is true."""
    if not len(starts):
        return starts, ends
    return starts[np.append(True, apart)], ends[np.append(apart, True)]


def overlapping(
    starts: Array, ends: Array, other_starts: Array, other_ends: Array
) -> tuple[Array, Array]:
    """Return for each interval the range ``[first, stop)`` of others that it overlaps.

    The others must not overlap each other.
    """
    first = other_ends.searchsorted(starts, side="right")
    stop = other_starts.searchsorted(ends, side="left")
    instant, other_instant = starts == ends, other_starts == other_ends
    # Intervals that only touch do not overlap, unless one of them is an instant.
    has_instants = instant.any() or other_instant.any()
    if len(other_starts) and has_instants:
        before, after = np.maximum(first - 1, 0), np.minimum(stop, len(other_ends) - 1)
        meets = (other_ends[before] == starts) & (instant | other_instant[before])
        first = np.where(meets, before, first)
        meets = (other_starts[after] == ends) & (instant | other_instant[after])
        stop = np.where(meets, after + 1, stop)
    return first, np.maximum(stop, first)


def expanded(first: Array, stop: Array) -> tuple[Array, Array]:
    """List every number of every range ``[first, stop)``, after its range's number.

    The ranges [2, 4) and [7, 8) give the ranges 0, 0, 1 and the numbers 2, 3, 7.
    """
    counts = stop - first
    owners = np.arange(len(first)).repeat(counts)
    return owners, np.arange(len(owners)) + (stop - counts.cumsum())[owners]


def in_any_range(first: Array, stop: Array, count: int) -> Array:
    """Return which of the numbers below ``count`` are in some ``[first, stop)``."""
    opened = np.bincount(first, minlength=count + 1)
    closed = np.bincount(stop, minlength=count + 1)
    return np.asarray((opened - closed).cumsum()[:count] > 0)


def length_before(starts: Array, ends: Array, places: Array) -> Array:
    """Return how much of the intervals lies before each place. None may overlap."""
    lengths = ends - starts
    if not len(lengths):
        return np.zeros(len(places), lengths.dtype)
    i = np.maximum(starts.searchsorted(places, side="right") - 1, 0)
    inside = np.minimum(np.maximum(places, starts[i]), ends[i])
    return np.asarray(sums_before(lengths)[i] + (inside - starts[i]))


def sums_before(lengths: Array) -> Array:
    """Return for each length the sum of those before it: 2, 3, 4 give 0, 2, 5.

    In floats too, a sum plus its length is exactly the next sum. So the end of one
    interval and the start of the next leave no sliver between them.
    """
    sums = np.zeros_like(lengths)
    np.cumsum(lengths[:-1], out=sums[1:])
    return sums
