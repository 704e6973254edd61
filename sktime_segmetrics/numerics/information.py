"""Entropies, and their expectation by chance.

All are times the length of the axis, and are sums of terms of one sign, so that a
few samples still count on an axis of 10**12.
"""

from math import comb

import numpy as np

from sktime_segmetrics.numerics.arrays import Array

# From this expected overlap on, a series in its moments is exact to about 1e-13.
_LARGE_MEAN = 100
_MOMENTS = 16
_BLOCK = 2**13


def entropy(parts: Array, wholes: Array | float) -> float:
    """Return the sum of ``part * log(whole / part)``."""
    # log1p keeps its digits where a part is nearly the whole. A part of 0 adds 0.
    logs = np.log1p((wholes - parts) / np.where(parts > 0, parts, 1))
    return float((parts * logs).sum())


def variation(overlaps: Array, marginals: tuple[Array, Array]) -> float:
    """Return the variation of information: H(true | pred) + H(pred | true)."""
    return sum(entropy(overlaps, sizes) for sizes in marginals)


def expected_variation(true_sizes: Array, pred_sizes: Array, n: float) -> float:
    """Return the mean variation over all shuffles of the predicted labels.

    Each pair of a true state of size a and a predicted one of size b adds a term. That
    depends only on a and b, so it is computed once for each pair of distinct sizes.
    """
    a, a_repeats = np.unique(true_sizes, return_counts=True)
    b, b_repeats = np.unique(pred_sizes, return_counts=True)
    total = 0.0
    for start in range(0, len(a) * len(b), _BLOCK):
        pairs = np.arange(start, min(start + _BLOCK, len(a) * len(b)))
        i, j = np.divmod(pairs, len(b))
        large = a[i] * b[j] >= _LARGE_MEAN * n
        for method, chosen in (_by_moments, large), (_by_terms, ~large):
            if chosen.any():
                rows, cols = i[chosen], j[chosen]
                cells = method(a[rows], b[cols], n)
                total += (a_repeats[rows] * b_repeats[cols] * cells).sum()
    return total


def _by_terms(a: Array, b: Array, n: float) -> Array:
    """Return the mean of m log(ab / m²), where m is the overlap of two random states.

    This adds up the likely values of m, weighted by their hypergeometric probability.
    """
    mean = a * b / n
    # By Bernstein's inequality, terms further from the mean weigh under 1e-15.
    reach = 12 + np.sqrt(144 + 72 * mean * (1 - a / n) * (1 - b / n))
    m = np.maximum(np.ceil(mean - reach), np.maximum(a - (n - b), 0))
    last = np.minimum(mean + reach, np.minimum(a, b))
    # Each weight follows from the one before, and their sum is divided out at the end.
    # The first is tiny, so that those near the mean cannot overflow.
    weight = np.full(len(a), 1e-150)
    weights, terms = np.zeros((2, len(a)))
    product, rest = a * b, n - a - b
    for _ in range(int((last - m).max()) + 1):
        weights += weight
        terms += weight * m * np.log(product / np.maximum(m * m, 1))
        weight *= (a - m) * (b - m)
        m += 1
        weight /= m * (rest + m)
    return np.asarray(terms / weights)


def _by_moments(a: Array, b: Array, n: float) -> Array:
    """Return the same, from the Taylor series of ``m log m`` about the mean.

    A large overlap has too many likely values to add up. But it stays so near its mean
    that a few terms of the series suffice. They need the means of ``d**j``, where
    ``d = m - mean``. Each of these moments follows from the lower ones, since
    ``n E[d h(d)] = E[(a - m)(b - m)(h(d + 1) - h(d))]`` holds for ``h(d) = d**j``.
    """
    mean = a * b / n
    a_rest, b_rest = a * (n - b) / n, b * (n - a) / n
    product, both = a_rest * b_rest, a_rest + b_rest
    moments = [np.ones(len(a)), np.zeros(len(a))]
    mixed: list[Array] = []  # E[(a - m)(b - m) d**i]
    series, power = np.zeros(len(a)), -np.ones(len(a))
    for j in range(1, _MOMENTS):
        known = product * moments[j - 1] - both * moments[j]
        lower = sum(comb(j, i) * term for i, term in enumerate(mixed))
        moments.append((lower + j * known) / (n - j))
        mixed.append(known + moments[-1])
        power /= -mean
        series += moments[-1] * power / (j * (j + 1))
    logs = np.log1p((n - a) / a) + np.log1p((n - b) / b)
    return np.asarray(mean * logs - 2 * series)
