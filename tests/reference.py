"""The definitions by brute force, on one label per sample, in exact fractions."""

import math
from fractions import Fraction
from functools import cache
from itertools import groupby, pairwise, product


def weights(index):
    steps = [Fraction(b) - Fraction(a) for a, b in pairwise(index)]
    return [*steps, [step for step in steps if step][-1]]


def pair_weights(true, pred, w):
    """Weigh all pairs of samples by (same true state, same predicted state)."""
    sums = dict.fromkeys(product([True, False], repeat=2), Fraction(0))
    for s, t in product(range(len(true)), repeat=2):
        sums[true[s] == true[t], pred[s] == pred[t]] += w[s] * w[t]
    return sums


def rand(true, pred, w=None):
    sums = pair_weights(true, pred, w or [1] * len(true))
    return (sums[True, True] + sums[False, False]) / sum(sums.values())


def r_squared(rows, labels):
    def squares(values):
        values = [Fraction(v) for v in values if v == v]
        mean = sum(values) / max(len(values), 1)
        return sum((v - mean) ** 2 for v in values)

    total = within = 0
    for column in zip(*rows, strict=True):
        total += squares(column)
        for state in set(labels):
            within += squares(
                v for v, s in zip(column, labels, strict=True) if s == state
            )
    return 1 - within / total if total else 0


def segments(labels):
    """Return each segment as its label and the set of its samples."""
    runs = groupby(range(len(labels)), labels.__getitem__)
    return [(label, set(samples)) for label, samples in runs]


def change_points(labels):
    return [i for i in range(1, len(labels)) if labels[i] != labels[i - 1]]


def size(samples, w):
    return sum((w[i] for i in samples), Fraction(0))


def iou(a, b, w):
    return size(a & b, w) / (size(a | b, w) or 1)


def covering(true, pred, w):
    return sum(
        size(a, w) * max(iou(a, b, w) for _, b in segments(pred))
        for _, a in segments(true)
    ) / sum(w)


def coverage(true, pred, w):
    return sum(
        max(size(a & b, w) for _, b in segments(pred)) for _, a in segments(true)
    ) / sum(w)


def best_matching(costs):
    """Try every matching. Return the most hits, and their least total cost."""

    @cache
    def best(row, taken):
        if row == len(costs):
            return 0, 0
        options = [best(row + 1, taken)]
        for column, cost in enumerate(costs[row]):
            if cost is not None and column not in taken:
                hits, gain = best(row + 1, taken | {column})
                options.append((hits + 1, gain - cost))
        return max(options)

    hits, gain = best(0, frozenset())
    return hits, -gain


def segmental_f1(true, pred, w, threshold, match_labels):
    true, pred = ([s for s in segments(side) if size(s[1], w)] for side in (true, pred))
    costs = [
        [
            0 if iou(a, b, w) >= threshold and (x == y or not match_labels) else None
            for y, b in pred
        ]
        for x, a in true
    ]
    return Fraction(2 * best_matching(costs)[0], len(true) + len(pred))


def edit_score(true, pred):
    a, b = ([label for label, _ in segments(side)] for side in (true, pred))

    @cache
    def distance(i, j):
        if not i or not j:
            return i + j
        swap = distance(i - 1, j - 1) + (a[i - 1] != b[j - 1])
        return min(swap, distance(i - 1, j) + 1, distance(i, j - 1) + 1)

    return 1 - Fraction(distance(len(a), len(b)), max(len(a), len(b)))


def bic(rows, labels):
    n, states, fit, d = len(rows), set(labels), 0, 0
    for column in zip(*rows, strict=True):
        if len(set(column)) > 1:
            within = 0
            for state in states:
                values = [v for v, s in zip(column, labels, strict=True) if s == state]
                within += sum((v - sum(values) / len(values)) ** 2 for v in values)
            if 2 * len(states) > n:
                within = sum((v - sum(column) / n) ** 2 for v in column)
            fit, d = fit + n * math.log(within / n), d + 1
    s, b = len(states), len(change_points(labels))
    by_boundaries = b * math.log(n) + (2 * b * math.log(s - 1) if b >= s else 0)
    entropy = -sum(labels.count(x) / n * math.log(labels.count(x) / n) for x in states)
    by_samples = 2 * n * entropy + (s - 1) * math.log(n)
    return fit + math.log(n) * (s * d + d) + min(by_boundaries, by_samples)


def mstcn_counts(true, pred, threshold, background=None):
    """Return the hits, and the segments of both sides, as action segmentation does."""
    true, pred = ([s for s in segments(y) if s[0] != background] for y in (true, pred))
    chosen = set()
    for label, b in pred:
        ious = [
            Fraction(len(a & b), len(a) + len(b) - len(a & b)) if x == label else 0
            for x, a in true
        ]
        if max(ious, default=0) >= threshold:
            chosen.add(ious.index(max(ious)))
    return len(chosen), len(true) + len(pred)
