"""Segmentations as coloured bands, one to a row."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch

from sktime_segmetrics.convert.parse_margins import Margin
from sktime_segmetrics.explaining.losses import Losses
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.model.segmentation import Segmentation, show_label
from sktime_segmetrics.numerics.arrays import Array, run_starts
from sktime_segmetrics.plotting.colours import GAP, UNMATCHED, state_colours
from sktime_segmetrics.plotting.curves import BINS, Horizontal
from sktime_segmetrics.plotting.marks import draw_marks
from sktime_segmetrics.plotting.style import (
    GREY,
    INK,
    STATE_COLOURS,
    VEIL,
    boxes,
    literal,
    name_of_truth,
    name_rows,
)

_HALF = 0.3  # of a band's height; the rest of its row is for the marks
_BRIGHTNESS = np.array([0.3, 0.6, 0.1, 0])  # of red, green, blue and alpha
_NARROW = 0.004  # of the width: a separator would hide such a segment
_LETTER = 0.012  # of the width: the room that one letter of a label needs
_MAX_LINES = 400  # with more segments than this, narrow ones get no line
_MAX_LABELS = 60
_HATCHED: dict[str, Any] = {"facecolor": "white", "edgecolor": GREY, "hatch": "////"}


def draw_bands(
    ax: Axes,
    cases: dict[Hashable, Case],
    losses: list[list[Losses]],
    margin: Margin,
    by_name: bool | None,
    horizontal: Horizontal,
) -> list[Artist]:
    """Draw each truth and each prediction, and return what the legend should show."""
    truths = [each.true for each in losses[0]]
    preds = [each[0].pred for each in losses]
    colours = state_colours(truths, preds, losses, by_name)
    for row, side in enumerate([*truths, *preds]):
        _draw_band(ax, row, side, colours[row], horizontal)
    annotators = next(iter(cases.values())).truths
    names = list(map(name_of_truth, annotators))
    name_rows(ax, names + [literal(name, 20) for name in cases])

    handles = draw_marks(ax, list(cases.values()), margin, horizontal)
    # The legend names only what can be seen outside the ignored stretches.
    scored = [each.true_state[~each.ignored] for each in losses[0]]
    scored += [each.pred_state[~each.ignored] for each, *_ in losses]
    seen = np.concatenate([colours[row][states] for row, states in enumerate(scored)])
    if UNMATCHED in seen:
        handles.append(Patch(color=GREY, label="matches no true state"))
    if GAP in seen:
        handles.append(Patch(**_HATCHED, label="gap"))
    if losses[0][0].ignored.any():
        _draw_veils(ax, losses[0][0], len(colours), horizontal)
        handles.append(Patch(**VEIL, label="ignored"))
    return handles


def _draw_band(
    ax: Axes, row: int, side: Segmentation, of_states: Array, horizontal: Horizontal
) -> None:
    x, colours = _thinned(horizontal(side.edges), of_states[side.segment_states])
    bottom, top = row - _HALF, row + _HALF
    corners, gaps = boxes(x[:-1], x[1:], bottom, top), colours == GAP
    faces: Any = to_rgba_array(STATE_COLOURS)[colours % len(STATE_COLOURS)]
    faces[gaps | (colours == UNMATCHED)] = to_rgba_array(GREY)
    ax.add_collection(
        PolyCollection(corners[~gaps], facecolors=faces[~gaps], linewidths=0)
    )
    ax.add_collection(PolyCollection(corners[gaps], **_HATCHED, linewidths=0))

    # White lines part wide neighbours. A narrow segment gets a line of its own colour.
    narrow = np.diff(x) < _NARROW * (x[-1] - x[0])
    ax.vlines(x[1:-1][~narrow[:-1] & ~narrow[1:]], bottom, top, "white", linewidth=0.8)
    if side.n_segments <= _MAX_LINES:
        middles = (x[:-1] + x[1:]) / 2
        ax.vlines(middles[narrow], bottom, top, faces[narrow], linewidth=1.0)
    if side.names is not None and side.n_segments <= _MAX_LABELS:
        faces[gaps] = to_rgba_array("white")
        _write_labels(ax, row, side.labels, x, faces)


def _write_labels(ax: Axes, row: int, labels: Array, x: Array, faces: Array) -> None:
    """Write each label on its segment, if there is room."""
    widths = np.diff(x) / (x[-1] - x[0])
    for i, label in enumerate(labels):
        text = literal(show_label(label), 20)
        if widths[i] > _LETTER * (len(text) + 1):
            ax.text(
                (x[i] + x[i + 1]) / 2,
                row,
                text,
                ha="center",
                va="center_baseline",
                size="x-small",
                color="white" if faces[i] @ _BRIGHTNESS < 0.5 else INK,
                bbox={"facecolor": faces[i], "linewidth": 0, "pad": 0.5},
            )


def _draw_veils(ax: Axes, losses: Losses, rows: int, horizontal: Horizontal) -> None:
    """Cover the ignored stretches, across all rows."""
    firsts = run_starts(losses.ignored)
    edges = np.append(losses.edges[firsts], losses.edges[-1])
    x, ignored = _thinned(horizontal(edges), losses.ignored[firsts])
    veils = boxes(x[:-1], x[1:], -0.5, rows - 0.5)[ignored]
    ax.add_collection(PolyCollection(veils, **VEIL, zorder=2))


def _thinned(x: Array, values: Array) -> tuple[Array, Array]:
    """Return steps as they are or, if too many to see, their value in each bin."""
    if len(values) <= BINS:
        return x, values
    bins = np.linspace(x[0], x[-1], BINS + 1)
    values = values[x.searchsorted((bins[1:] + bins[:-1]) / 2, side="right") - 1]
    firsts = run_starts(values)
    return np.append(bins[firsts], bins[-1]), values[firsts]
