"""Sums of squares within and between states, in one pass over ``X``.

Every group of values is summed about one of its own values, its pivot. Nothing
large is then subtracted from something large, and equal values give exactly 0.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.values import Values
from sktime_segmetrics.numerics.arrays import Array, run_starts, union

_FEW_RUNS = 4  # up to here, a call per run costs less than a pivot per row


class Groups(NamedTuple):
    """Arrays of columns by groups. A mean is ``pivot + offset``, NaN if empty."""

    count: Array  # type: ignore[assignment]
    pivot: Array
    offset: Array


@dataclass(frozen=True, eq=False)
class Fit:
    """How well one mean per predicted state describes ``X``.

    An unsupervised metric's ``_score`` gets one. Missing values are skipped.

    Attributes
    ----------
    pred : Segmentation
        The predicted segmentation.
    within, between : ndarray
        The sums of squares within and between states, one per column.
    scale : float
        What ``X`` was multiplied by. It is 1 unless squares would leave float64.
    """

    pred: Segmentation
    within: Array
    between: Array
    _states: Groups
    _values: Values

    @staticmethod
    def of(X: Any, pred: Segmentation) -> "Fit":
        """Sum the squares of ``X`` in the states of ``pred``."""
        values = Values(X)
        with np.errstate(over="ignore", invalid="ignore"):
            fit = _fit(values, pred)
            if 1e-250 < fit.total.max() < 1e250:
                return fit
        peak = max(
            np.fmax.reduce(abs(c), None, initial=0)
            for c in map(values.chunk, range(0, values.n, values.step))
        )
        if peak == 0 or 1e-100 < peak < 1e100:
            return fit
        values.scale = 2.0 ** min(-int(np.frexp(peak)[1]), 1000)
        return _fit(values, pred)

    @property
    def scale(self) -> float:  # noqa: D102
        return self._values.scale

    @property
    def total(self) -> Array:
        """The sum of squares about the overall mean, one per column."""
        return np.asarray(self.within + self.between)

    @property
    def counts(self) -> Array:
        """The number of values, as columns by states."""
        return self._states.count

    @property
    def means(self) -> Array:
        """The means, as columns by states, less a constant per column."""
        pivot, offset = self._states.pivot, self._states.offset
        return np.asarray(pivot - np.fmax.reduce(pivot, axis=1, keepdims=True) + offset)

    def mean_distances(self) -> Array:
        """Return each state's mean distance from its centre, by a second pass."""
        sums, counts = np.zeros((2, self.pred.n_states))
        for runs in _runs(self.pred, self._values):
            chunk = self._values.chunk(runs.position)
            states = runs.states.repeat(runs.lengths)
            chunk -= self._states.pivot.take(states, axis=1)
            chunk -= self._states.offset.take(states, axis=1)
            np.add.at(sums, states, np.sqrt(np.fmax(chunk * chunk, 0).sum(axis=0)))
            np.add.at(counts, states, 1.0 - np.isnan(chunk).all(axis=0))
        return np.asarray(sums / np.maximum(counts, 1))


class _Runs(NamedTuple):
    """The parts of the segments in the chunk at ``position``."""

    position: int
    states: Array
    starts: Array  # counted from the chunk's start
    lengths: Array


def _runs(pred: Segmentation, values: Values) -> Iterator[_Runs]:
    positions = np.arange(0, values.n, values.step)
    edges = union((pred.edges, positions))
    bounds = [*edges.searchsorted(positions).tolist(), len(edges) - 1]
    # Each edge starts a segment, but for the chunks' starts that lie inside one.
    opens = np.ones(len(edges) - 1, np.intp)
    opens[bounds[:-1]] = pred.edges[pred.edges.searchsorted(positions)] == positions
    states = pred.state_of(opens.cumsum() - 1)
    starts, lengths = edges[:-1] % values.step, np.diff(edges)
    for position, (i, j) in zip(positions.tolist(), pairwise(bounds), strict=True):
        yield _Runs(position, states[i:j], starts[i:j], lengths[i:j])


def _fit(values: Values, pred: Segmentation) -> Fit:
    parts = []
    complete = True  # X is taken to have no missing value until a sum shows one
    for runs in _runs(pred, values):
        part = _sum_chunk(values, runs, pred.n_states, complete)
        if complete and not math.isfinite(sum(part[-1].ravel().tolist())):
            complete = False
            part = _sum_chunk(values, runs, pred.n_states, complete)
        parts.append(part)
    states, count, pivot, sums, squares = (
        np.concatenate(each, axis=-1) for each in zip(*parts, strict=True)
    )
    offset = sums / np.maximum(count, 1)
    in_runs = squares.sum(axis=1) - (sums * offset).sum(axis=1)
    by_state, among_runs = _pool(Groups(count, pivot, offset), states, pred.n_states)
    _, between = _pool(by_state, np.zeros(pred.n_states, np.intp), 1)
    return Fit(pred, in_runs + among_runs, between, by_state, values)


def _sum_chunk(
    values: Values, runs: _Runs, n_states: int, complete: bool
) -> tuple[Array, ...]:
    """Return each run's state, count, pivot and sum, and each column's squares."""
    position, states, starts, lengths = runs
    chunk = values.chunk(position)
    if len(states) > n_states:
        # States recur, as cluster labels do: one run each keeps the parts few.
        states = states.astype(np.min_scalar_type(n_states)).repeat(lengths)
        order = states.argsort(kind="stable")
        chunk, starts = chunk.take(order, axis=1), run_starts(states[order])
        states, lengths = states[order[starts]], np.diff(starts, append=len(order))

    count = lengths[None].repeat(len(chunk), axis=0)
    if complete:
        pivot = chunk[:, starts]
    else:
        values.check_finite(chunk)
        pivot = np.nan_to_num(np.fmax.reduceat(chunk, starts, axis=1))
        missing = np.isnan(chunk)
        count -= np.add.reduceat(missing, starts, axis=1, dtype=np.int16)
        np.copyto(chunk, pivot.repeat(lengths, axis=1), where=missing)
    sums = _centre(chunk, pivot, starts, lengths)
    return states, count, pivot, sums, (chunk[:, None] @ chunk[:, :, None])[:, 0]


def _centre(chunk: Array, pivot: Array, starts: Array, lengths: Array) -> Array:
    """Subtract each run's pivot in place, and return the run's sum."""
    if len(starts) > _FEW_RUNS:
        chunk -= pivot.repeat(lengths, axis=1)
        return np.add.reduceat(chunk, starts, axis=1)
    sums = np.empty(pivot.shape)
    for i, (start, length) in enumerate(
        zip(starts.tolist(), lengths.tolist(), strict=True)
    ):
        run = chunk[:, start : start + length]
        run -= pivot[:, i : i + 1]
        np.einsum("ij->i", run, out=sums[:, i])
    return sums


def _pool(groups: Groups, owner: Array, n_owners: int) -> tuple[Groups, Array]:
    """Join groups by owner, and return the squares of their means about the owner's."""
    pooled = Groups(*np.full((3, len(groups.count), n_owners), np.nan))
    squares = np.empty(len(groups.count))
    for column, (count, pivot, offset) in enumerate(zip(*groups, strict=True)):
        seen = count > 0
        count, pivot, offset, ids = count[seen], pivot[seen], offset[seen], owner[seen]
        pooled.count[column] = np.bincount(ids, count, n_owners)
        pooled.pivot[column][ids] = pivot
        mean = pivot - pooled.pivot[column][ids] + offset
        weight = count / pooled.count[column][ids]
        pooled.offset[column] = np.bincount(ids, weight * mean, n_owners)
        squares[column] = (count * (mean - pooled.offset[column][ids]) ** 2).sum()
    return pooled, squares
