"""Marks at the boundaries that are wrong: above a band if missed, below if spurious."""

from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from sktime_segmetrics.convert.parse_margins import Margin
from sktime_segmetrics.explaining.losses import margins_around, match_boundaries
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.numerics.arrays import Array, run_starts
from sktime_segmetrics.plotting.curves import BINS, Horizontal
from sktime_segmetrics.plotting.style import INK, VERMILION

_OFFSET = 0.42  # from the middle of a band to its marks, in rows
_FEW = 60  # with more marks than this, they are small and show no margin
_MISSED = {"label": "missed boundary", "marker": "v", "color": VERMILION}
_SPURIOUS = {"label": "spurious boundary", "marker": "^", "color": INK}
_MARGIN: dict[str, Any] = {"color": VERMILION, "linewidth": 1.2}


def draw_marks(
    ax: Axes, cases: list[Case], margin: Margin, horizontal: Horizontal
) -> list[Artist]:
    """Draw the marks of each prediction, and return what the legend should show."""
    missed, spurious = _wrong_boundaries(cases, margin)
    are_few = sum(map(len, [*missed.values(), *spurious.values()])) <= _FEW
    size = 30 if are_few else 10

    handles = _scatter(ax, missed, -_OFFSET, size, _MISSED, horizontal)
    has_margin = False
    if are_few:
        for row, points in missed.items():
            first, last = margins_around(cases[0], points, margin)
            if (first < last).any():
                y = np.full(len(points), row - _OFFSET)
                ax.hlines(y, horizontal(first), horizontal(last), **_MARGIN)
                has_margin = True
    if has_margin:
        handles.append(Line2D([], [], label="its margin", **_MARGIN))
    return handles + _scatter(ax, spurious, _OFFSET, size, _SPURIOUS, horizontal)


def _wrong_boundaries(
    cases: list[Case], margin: Margin
) -> tuple[dict[int, Array], dict[int, Array]]:
    """Return the missed and the spurious boundaries, by the row that shows them.

    What one prediction misses is marked on each truth. With several predictions, it is
    marked on each one's own band.
    """
    annotators = list(cases[0].truths)
    missed, spurious = {}, {}
    for row, case in enumerate(cases, len(annotators)):
        matching = match_boundaries(case, annotators, margin)
        spurious[row] = np.delete(matching.pred, matching.pred_hits)
        if len(cases) > 1:
            missed[row] = np.delete(matching.true, matching.true_hits)
    if len(cases) == 1:
        for row, annotator in enumerate(annotators):
            if len(annotators) > 1:  # a lone annotator's matching is the one above
                matching = match_boundaries(cases[0], [annotator], margin)
            missed[row] = np.delete(matching.true, matching.true_hits)
    return missed, spurious


def _scatter(
    ax: Axes,
    by_row: dict[int, Array],
    offset: float,
    size: int,
    style: dict[str, Any],
    horizontal: Horizontal,
) -> list[Artist]:
    x: list[float] = []
    y: list[float] = []
    for row, points in by_row.items():
        places = _one_per_bin(horizontal(points), horizontal).tolist()
        x += places
        y += [row + offset] * len(places)
    if not x:
        return []
    return [ax.scatter(x, y, size, linewidths=0, clip_on=False, **style)]


def _one_per_bin(x: Array, horizontal: Horizontal) -> Array:
    if len(x) <= BINS:
        return x
    low, high = horizontal.limits
    return x[run_starts(np.floor((x - low) / (high - low) * BINS))]
