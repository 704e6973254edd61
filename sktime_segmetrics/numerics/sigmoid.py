"""Sums of tanh over long runs of samples, for the NAB score."""

import numpy as np

from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.numerics.intervals import expanded

# Below this slope, Euler and Maclaurin's formula is exact to about 1e-13.
_GENTLE = 0.04


def tanh_sum(slopes: Array, first: Array, stop: Array) -> float:
    """Return the sum over all runs of ``tanh(slope * j)``, for j in ``[first, stop)``.

    ``slope * stop`` must be below 10, so that a steep run has few terms, which are just
    added up. A gentle run may have billions. Its sum is the integral of tanh, with a
    correction at each end by the formula of Euler and Maclaurin.
    """
    steep = slopes > _GENTLE
    run, j = expanded(first[steep], stop[steep])
    of_steep = np.tanh(slopes[steep][run] * j).sum()

    c, first, stop = slopes[~steep], first[~steep], stop[~steep]
    t0, t1, width = np.tanh(c * first), np.tanh(c * stop), c * (stop - first)
    # The integral is a difference of two log cosh, in a form that does not cancel.
    integral = np.log1p(2 * np.sinh(width / 2) ** 2 + t0 * np.sinh(width)) / c
    gentle = integral + _correction(c, t1) - _correction(c, t0)
    return float(of_steep + gentle.sum())


def _correction(c: Array, t: Array) -> Array:
    """Return the formula's terms at one end, where tanh is t."""
    first = 1 - t**2  # the odd derivatives of tanh
    third = first * (6 * t**2 - 2)
    fifth = first * (120 * t**4 - 120 * t**2 + 16)
    return np.asarray(
        -t / 2 + c * first / 12 - c**3 * third / 720 + c**5 * fifth / 30240
    )
