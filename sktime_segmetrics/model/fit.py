"""How well a segmentation describes the values: the source of unsupervised scores."""

from dataclasses import dataclass

import numpy as np

from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.values import Values
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.numerics.squares import Groups, mean_distances, sums_of_squares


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
        The factor by which ``X`` was multiplied. It is 1, unless the values are so
        large or so small that their squares do not fit in a float.
    """

    pred: Segmentation
    within: Array
    between: Array
    _states: Groups
    _values: Values

    @staticmethod
    def of(values: Values, pred: Segmentation) -> "Fit":
        """Sum the squares of ``X`` in the states of ``pred``."""
        with np.errstate(over="ignore", invalid="ignore"):
            fit = _fit(values, pred)
            if 1e-250 < fit.total.max() < 1e250:
                return fit

        # The squares may have overflowed or vanished, so look at the largest value.
        peak = 0.0
        for start in range(0, values.n, values.step):
            peak = np.fmax.reduce(np.abs(values.chunk(start)), axis=None, initial=peak)
        if peak == 0 or 1e-100 < peak < 1e100:
            return fit
        # Multiplying by a power of two brings it near 1, and rounds nothing.
        _, exponent = np.frexp(peak)
        values.scale = 2.0 ** min(-int(exponent), 1000)
        return _fit(values, pred)

    @property
    def scale(self) -> float:
        """The factor by which ``X`` was multiplied."""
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
        pred = self.pred
        return mean_distances(
            self._values, pred.edges, pred.segment_states, self._states
        )


def _fit(values: Values, pred: Segmentation) -> Fit:
    sums = sums_of_squares(values, pred.edges, pred.segment_states, pred.n_states)
    return Fit(pred, *sums, values)
