"""Sums of squares within and between states, in one pass over chunks of rows.

Every group of values is summed about one of its own values, its pivot. Nothing
large is then subtracted from something large, and equal values give exactly 0.

Take the values 101, 103 | 107, 109, in two states. About the pivots 101 and 107
both are 0, 2, with the sum 2 and the squares 4. So each mean lies at an offset of
1 from its pivot, and each has 4 - 2 * 1 = 2 as its squares about that mean. Where
a state has several runs, because it recurs or a chunk ends inside it, ``_pool``
adds the squares of the runs' means about the state's. Pooling once more, all states
into one, gives the squares between the states: 2 * 3**2 + 2 * 3**2 = 36.
"""

import math
from collections.abc import Iterator
from itertools import accumulate, pairwise
from typing import NamedTuple, Protocol

import numpy as np

from sktime_segmetrics.numerics.arrays import Array, run_starts, union

_FEW_RUNS = 4  # up to here, a call per run costs less than a pivot per row


class Chunks(Protocol):
    """``n`` rows of values, to be read ``step`` at a time."""

    n: int
    step: int
    buffer: Array  # room for one chunk, which is free to be written to

    def chunk(self, start: int) -> Array:
        """Return the rows from ``start`` as columns by rows. They may be a view."""

    def check_finite(self, chunk: Array) -> None:
        """Refuse a chunk with an infinite value."""


class Groups(NamedTuple):
    """Arrays of columns by groups. A mean is ``pivot + offset``, NaN if empty."""

    count: Array  # type: ignore[assignment]
    pivot: Array
    offset: Array


class _Runs(NamedTuple):
    """The parts of the segments in the chunk at ``position``."""

    position: int
    states: Array
    starts: Array  # counted from the chunk's start
    lengths: Array


class _Sums(NamedTuple):
    """What one chunk gives. Except for the states, each array has a row per column."""

    states: Array  # of each run
    counts: Array
    pivots: Array
    sums: Array  # of each run, about its pivot
    squares: Array  # of all runs together, each about its pivot


def sums_of_squares(
    values: Chunks, edges: Array, states: Array, n_states: int
) -> tuple[Array, Array, Groups]:
    """Return each column's squares within and between states, and the states."""
    parts = []
    complete = True  # X is taken to have no missing value until a sum shows one
    for runs in _runs(values, edges, states):
        part = _sum_chunk(values, runs, n_states, complete)
        if complete and not all(map(math.isfinite, part.squares.flat)):
            complete = False
            part = _sum_chunk(values, runs, n_states, complete)
        parts.append(part)
    joined = [np.concatenate(arrays, axis=-1) for arrays in zip(*parts, strict=True)]
    owners, count, pivot, sums, squares = joined

    offset = sums / np.maximum(count, 1)
    in_runs = squares.sum(axis=1) - (sums * offset).sum(axis=1)
    by_state, among_runs = _pool(Groups(count, pivot, offset), owners, n_states)
    _, between = _pool(by_state, np.zeros(n_states, np.intp), 1)
    return in_runs + among_runs, between, by_state


def mean_distances(
    values: Chunks, edges: Array, states: Array, centres: Groups
) -> Array:
    """Return each state's mean distance from its centre."""
    sums, counts = np.zeros((2, centres.count.shape[1]))
    for runs in _runs(values, edges, states):
        chunk = values.chunk(runs.position)
        owners = runs.states.repeat(runs.lengths)
        chunk = chunk - centres.pivot.take(owners, axis=1)
        chunk -= centres.offset.take(owners, axis=1)
        np.add.at(sums, owners, np.sqrt(np.fmax(chunk * chunk, 0).sum(axis=0)))
        np.add.at(counts, owners, 1.0 - np.isnan(chunk).all(axis=0))
    return np.asarray(sums / np.maximum(counts, 1))


def _runs(values: Chunks, edges: Array, states: Array) -> Iterator[_Runs]:
    """Cut the segments where the chunks start, and give the parts of each chunk."""
    positions = np.arange(0, values.n, values.step)
    cuts = union((edges, positions))
    bounds = [*cuts.searchsorted(positions).tolist(), len(cuts) - 1]
    states = states[edges.searchsorted(cuts[:-1], side="right") - 1]
    starts, lengths = cuts[:-1] % values.step, np.diff(cuts)
    for position, (i, j) in zip(positions.tolist(), pairwise(bounds), strict=True):
        yield _Runs(position, states[i:j], starts[i:j], lengths[i:j])


def _sum_chunk(values: Chunks, runs: _Runs, n_states: int, complete: bool) -> _Sums:
    """Sum one chunk. Unless it is ``complete``, it may have missing values."""
    position, states, starts, lengths = runs
    chunk = values.chunk(position)
    if len(states) > n_states:
        # States recur, as cluster labels do. Sorted by state, each is only one run.
        states = states.astype(np.min_scalar_type(n_states)).repeat(lengths)
        order = states.argsort(kind="stable")
        chunk, starts = chunk.take(order, axis=1), run_starts(states[order])
        states, lengths = states[order[starts]], np.diff(starts, append=len(order))

    centred = values.buffer[:, : chunk.shape[1]]
    count = lengths[None].repeat(len(chunk), axis=0)
    if complete:
        pivot = chunk[:, starts]
    else:
        centred[:] = chunk  # a copy, since the chunk may be the user's own array
        chunk = centred
        values.check_finite(chunk)
        # A run's first value may be missing, so its largest is the pivot. A missing
        # value is replaced by the pivot, and then adds nothing to any sum.
        pivot = np.nan_to_num(np.fmax.reduceat(chunk, starts, axis=1))
        missing = np.isnan(chunk)
        count -= np.add.reduceat(missing, starts, axis=1, dtype=np.int16)
        np.copyto(chunk, pivot.repeat(lengths, axis=1), where=missing)
    _centre(chunk, pivot, lengths, centred)
    sums = np.add.reduceat(centred, starts, axis=1)
    # Each column times itself as a matrix, which needs no array of the squares.
    squares = (centred[:, None, :] @ centred[:, :, None])[:, 0]
    return _Sums(states, count, pivot, sums, squares)


def _centre(chunk: Array, pivot: Array, lengths: Array, out: Array) -> None:
    """Subtract each run's pivot."""
    if len(lengths) > _FEW_RUNS:
        np.subtract(chunk, pivot.repeat(lengths, axis=1), out=out)
        return
    for i, (start, end) in enumerate(pairwise([0, *accumulate(lengths.tolist())])):
        np.subtract(chunk[:, start:end], pivot[:, i : i + 1], out=out[:, start:end])


def _pool(groups: Groups, owner: Array, n_owners: int) -> tuple[Groups, Array]:
    """Join groups by owner, and return the squares of their means about the owner's."""
    pooled = Groups(*np.full((3, len(groups.count), n_owners), np.nan))
    squares = np.empty(len(groups.count))
    for column, (count, pivot, offset) in enumerate(zip(*groups, strict=True)):
        seen = count > 0
        count, pivot, offset, ids = count[seen], pivot[seen], offset[seen], owner[seen]
        pooled.count[column] = np.bincount(ids, count, n_owners)
        pooled.pivot[column][ids] = pivot  # any one of an owner's pivots will do
        mean = pivot - pooled.pivot[column][ids] + offset
        weight = count / pooled.count[column][ids]
        pooled.offset[column] = np.bincount(ids, weight * mean, n_owners)
        squares[column] = (count * (mean - pooled.offset[column][ids]) ** 2).sum()
    return pooled, squares
