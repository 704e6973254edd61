"""How well a segmentation describes the values: the source of unsupervised scores."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.values import Values
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.numerics.grouping import BySample, BySegment, Grouping
from sktime_segmetrics.numerics.squares import bands_of, extremes, mean_distances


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
    n_values : ndarray
        For each column, the number of values that are not missing.
    n_states : ndarray
        For each column, the number of states that have such a value.
    scale : float
        The factor by which ``X`` was multiplied. It is 1, unless the values are so
        large or so small that their squares do not fit in a float.
    """

    pred: Segmentation
    within: Array
    between: Array
    n_values: Array
    n_states: Array
    scale: float
    _values: Values
    _grouping: Grouping

    @staticmethod
    def of(values: Values, pred: Segmentation) -> "Fit":
        """Sum the squares of ``X`` in the states of ``pred``."""
        with np.errstate(over="ignore", invalid="ignore"):
            fit = _fit(values, pred, scale=1.0)
            if 1e-250 < fit.total.max() < 1e250:
                return fit

        # The squares may have overflowed or vanished, so look at the largest value. A
        # constant column has no squares, whatever its size, and becomes 0.
        lowest, highest = extremes(values)
        varies = lowest < highest
        peak = np.maximum(-lowest, highest)[varies].max(initial=0)
        if peak == 0 or 1e-100 < peak < 1e100:
            return fit
        # Multiplying by a power of two brings it near 1, and rounds nothing.
        _, exponent = np.frexp(peak)
        scale = 2.0 ** min(-int(exponent), 1000)
        return _fit(replace(values, factors=scale * varies), pred, scale)

    @property
    def total(self) -> Array:
        """The sum of squares about the overall mean, one per column."""
        return np.asarray(self.within + self.between)

    @property
    def counts(self) -> Array:
        """The number of values, as columns by states."""
        return self._tables[0]

    @property
    def means(self) -> Array:
        """The means, as columns by states, less a constant per column."""
        return self._tables[1]

    @cached_property
    def _tables(self) -> tuple[Array, Array]:
        # They can be nearly as large as X, so they are made only for who asks.
        counts, means = [], []
        for band in bands_of(self._values, self._grouping):
            counts.append(np.broadcast_to(band.sizes, band.pivots.shape).T)
            means.append(band.means.T)
        return np.vstack(counts), np.vstack(means)

    def mean_distances(self) -> Array:
        """Return each state's mean distance from its centre. This reads ``X`` again."""
        return mean_distances(self._values, self._grouping)


def _fit(values: Values, pred: Segmentation, scale: float) -> Fit:
    grouping: Grouping
    if pred.has_short_runs:
        grouping = BySample(pred.sample_states(), pred.n_states)
    else:
        grouping = BySegment(pred.edges, pred.segment_states, pred.n_states)

    within, between, n_values, n_states = [], [], [], []
    for band in bands_of(values, grouping):
        within.append(band.within)
        between.append(band.between)
        # If no value is missing, one column of sizes stands for all.
        each_column = np.ones(len(band.within), np.intp)
        n_values.append(each_column * band.sizes.sum(axis=0))
        n_states.append(each_column * (band.sizes > 0).sum(axis=0))
    return Fit(
        pred=pred,
        within=np.concatenate(within),
        between=np.concatenate(between),
        n_values=np.concatenate(n_values),
        n_states=np.concatenate(n_states),
        scale=scale,
        _values=values,
        _grouping=grouping,
    )
