"""Sums of squares within and between states, in one pass over ``X``.

Every group of values is summed about one of its own values, its pivot. Nothing
large is then subtracted from something large, and equal values give exactly 0.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sktime_segmetrics.core.arrays import Array, run_starts
from sktime_segmetrics.core.segmentation import Segmentation
from sktime_segmetrics.core.values import Values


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
        peak = max(np.fmax.reduce(abs(c), None, initial=0) for _, c in values.chunks())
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
        for start, chunk in self._values.chunks():
            states, _, lengths = _runs(self.pred, start, chunk.shape[1])
            states = states.repeat(lengths)
            chunk -= self._states.pivot.take(states, axis=1)
            chunk -= self._states.offset.take(states, axis=1)
            np.add.at(sums, states, np.sqrt(np.fmax(chunk * chunk, 0).sum(axis=0)))
            np.add.at(counts, states, 1.0 - np.isnan(chunk).all(axis=0))
        return np.asarray(sums / np.maximum(counts, 1))


def _fit(values: Values, pred: Segmentation) -> Fit:
    within = np.zeros(len(values.columns))
    owners, parts = [], []
    for start, chunk in values.chunks():
        states, starts, lengths = _runs(pred, start, chunk.shape[1])
        if len(states) > pred.n_states:
            # States recur, as cluster labels do: one run each keeps the parts few.
            states = states.astype(np.min_scalar_type(pred.n_states)).repeat(lengths)
            order = states.argsort(kind="stable")
            chunk, starts = chunk.take(order, axis=1), run_starts(states[order])
            states, lengths = states[order[starts]], np.diff(starts, append=len(order))
        part, squares = _sum_runs(chunk, starts, lengths, values)
        within += squares
        owners.append(states)
        parts.append(part)
    runs = Groups(
        *(np.concatenate(arrays, axis=1) for arrays in zip(*parts, strict=True))
    )
    by_state, among_runs = _pool(runs, np.concatenate(owners), pred.n_states)
    _, between = _pool(by_state, np.zeros(pred.n_states, np.intp), 1)
    return Fit(pred, within + among_runs, between, by_state, values)


def _runs(pred: Segmentation, start: int, size: int) -> tuple[Array, Array, Array]:
    """Return the states, starts and lengths of the segments' parts in a chunk."""
    first, last = pred.edges.searchsorted((start + 1, start + size))
    edges = pred.edges[first - 1 : last + 1] - start
    edges[0], edges[-1] = 0, size
    states = pred.state_of(np.arange(first - 1, last))
    return states, edges[:-1], edges[1:] - edges[:-1]


def _sum_runs(
    chunk: Array, starts: Array, lengths: Array, values: Values
) -> tuple[Groups, Array]:
    """Return each run's mean, and each column's squares about those means."""
    if np.isfinite(np.einsum("ij->", chunk)):
        missing = None
        pivot = chunk.take(starts, axis=1)
        count = np.empty(pivot.shape)
        count[:] = lengths
    else:
        values.check_finite(chunk)
        missing = np.isnan(chunk)
        pivot = np.fmax.reduceat(chunk, starts, axis=1)
        count = lengths - np.add.reduceat(missing, starts, axis=1, dtype=float)
    chunk -= pivot if len(starts) == 1 else pivot.repeat(lengths, axis=1)
    if missing is not None:
        chunk[missing] = 0
    sums = np.add.reduceat(chunk, starts, axis=1)
    offset = sums / np.maximum(count, 1)
    squares = np.einsum("ij,ij->i", chunk, chunk) - np.einsum("ij,ij->i", sums, offset)
    return Groups(count, pivot, offset), squares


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
