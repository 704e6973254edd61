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
    return float(_surprise(parts, wholes).sum())


def variation(overlaps: Array, marginals: tuple[Array, Array]) -> float:
    """Return the variation of information: H(true | pred) + H(pred | true)."""
    return sum(entropy(overlaps, sizes) for sizes in marginals)


def expected_variation(true_sizes: Array, pred_sizes: Array, n: float) -> float:
    """Return the mean variation over all shuffles of the predicted labels."""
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


def _surprise(parts: Array, wholes: Array | float) -> Array:
    return np.asarray(parts * np.log1p((wholes - parts) / np.where(parts, parts, 1)))


def _by_terms(a: Array, b: Array, n: float) -> Array:
    """Return E[m log(ab / m²)] for the hypergeometric overlap m, term by term."""
    mean = a * b / n
    # By Bernstein's inequality, terms further from the mean weigh under 1e-15.
    reach = 12 + np.sqrt(144 + 72 * mean * (1 - a / n) * (1 - b / n))
    m = np.maximum(np.ceil(mean - reach), np.maximum(a - (n - b), 0))
    last = np.minimum(mean + reach, np.minimum(a, b))
    # Each weight follows from the one before. Starting low leaves room to grow.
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

    The central moments come from ``n E[d h(d)] = E[(a - m)(b - m)(h(d + 1) - h(d))]``
    with ``d = m - mean`` and ``h(d) = d**j``.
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
