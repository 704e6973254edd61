"""Segmentations as coloured bands, with marks at the boundaries that are wrong."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch

from sktime_segmetrics.convert.margins import Margin
from sktime_segmetrics.explaining.losses import Losses, match_boundaries
from sktime_segmetrics.model.case import Case
from sktime_segmetrics.model.segmentation import Segmentation, show_label
from sktime_segmetrics.numerics.arrays import Array, distinct, run_starts
from sktime_segmetrics.plotting.series import BINS, Horizontal
from sktime_segmetrics.plotting.style import (
    GREY,
    INK,
    STATE_COLOURS,
    VEIL,
    VERMILION,
    boxes,
    literal,
    name_rows,
)

_HALF = 0.3  # of a band's height; the rest of its row is for the marks
_UNMATCHED = -1
_BRIGHTNESS = np.array([0.3, 0.6, 0.1, 0])  # of red, green, blue and alpha
_NARROW = 0.004  # of the width: a separator would hide such a segment
_HATCHED: dict[str, Any] = {"facecolor": "white", "edgecolor": GREY, "hatch": "////"}


def draw_bands(
    ax: Axes,
    cases: dict[Hashable, Case[Segmentation]],
    losses: list[list[Losses]],
    margin: Margin,
    by_name: bool | None,
    horizontal: Horizontal,
) -> list[Artist]:
    """Draw each truth and each prediction, and return what the legend should show."""
    first = next(iter(cases.values()))
    sides = [*first.truths.values(), *(case.pred for case in cases.values())]
    colours = _colours(sides, losses, by_name)
    for row, (side, each) in enumerate(zip(sides, colours, strict=True)):
        _draw_band(ax, row, side, each, horizontal)
    handles = _draw_marks(ax, list(cases.values()), margin, horizontal)
    truths = [
        "truth" if name is None else f"truth {literal(name, 14)}"
        for name in first.truths
    ]
    name_rows(ax, [*truths, *(literal(name, 20) for name in cases)])

    scored = [each.true_state[~each.ignored] for each in losses[0]]
    scored += [each[0].pred_state[~each[0].ignored] for each in losses]
    if any(
        (c[states] == _UNMATCHED).any()
        for c, states in zip(colours, scored, strict=True)
    ):
        handles.append(Patch(**_HATCHED, label="gap or unmatched state"))
    if (ignored := losses[0][0].ignored).any():
        firsts = np.append(run_starts(ignored), len(ignored))
        x, pieces = _thinned(
            horizontal(losses[0][0].edges[firsts]), ignored[firsts[:-1]]
        )
        veils = boxes(x[:-1], x[1:], -0.5, len(sides) - 0.5)[pieces]
        ax.add_collection(PolyCollection(veils, **VEIL, zorder=2))
        handles.append(Patch(**VEIL, label="ignored"))
    return handles


def _colours(
    sides: list[Segmentation], losses: list[list[Losses]], by_name: bool | None
) -> list[Array]:
    """Return a colour's number for each state of each truth, and each prediction."""
    colours = [np.full(side.n_states, _UNMATCHED) for side in sides]
    truths, preds = colours[: len(losses[0])], colours[len(losses[0]) :]
    pairs = [
        [(e.true_state[e.correct], e.pred_state[e.correct]) for e in row]
        for row in losses
    ]
    named = _shares_names(sides, by_name)
    if any(named[len(truths) :]):
        numbers: dict[Hashable, int] = {None: _UNMATCHED}
        for i in np.flatnonzero(named):
            names: Any = sides[i].names
            colours[i][:] = [
                numbers.setdefault(n, len(numbers) - 1) for n in names.tolist()
            ]
    # The other colours start from the side that all maps share, and pass along those.
    elif len(preds) == 1:
        named = [False] * len(truths) + [True]
        matched = distinct(np.concatenate([pred for _, pred in pairs[0]]))
        preds[0][matched] = np.arange(len(matched))
    else:
        named = [True] + [False] * (len(sides) - 1)
        matched = distinct(np.concatenate([row[0][0] for row in pairs]))
        truths[0][matched] = np.arange(len(matched))
    for each, row, done in zip(preds, pairs, named[len(truths) :], strict=True):
        if not done:
            each[row[0][1]] = truths[0][row[0][0]]
    for each, (true, pred), done in zip(truths, pairs[0], named, strict=False):
        if not done:
            each[true] = preds[0][pred]
    return colours


def _shares_names(sides: list[Segmentation], by_name: bool | None) -> list[bool]:
    """Say which sides use the first truth's names. By default only text is a name."""

    def names(side: Segmentation) -> set[Hashable]:
        labels = (
            side.names.tolist() if side.has_labels and side.names is not None else []
        )
        return {
            n for n in labels if (isinstance(n, str) if by_name is None else by_name)
        }

    return [bool(names(side) & names(sides[0]) - {None}) for side in sides]


def _thinned(x: Array, values: Array) -> tuple[Array, Array]:
    """Return steps as they are or, if too many to see, their value in each bin."""
    if len(values) <= BINS:
        return x, values
    bins = np.linspace(x[0], x[-1], BINS + 1)
    values = values[x.searchsorted((bins[1:] + bins[:-1]) / 2, side="right") - 1]
    firsts = run_starts(values)
    return np.append(bins[firsts], bins[-1]), values[firsts]


def _draw_band(
    ax: Axes,
    row: int,
    segmentation: Segmentation,
    colours: Array,
    horizontal: Horizontal,
) -> None:
    k = segmentation.n_segments
    x, colour = _thinned(
        horizontal(segmentation.edges), colours[segmentation.segment_states]
    )
    bottom, top = row - _HALF, row + _HALF
    corners, matched = boxes(x[:-1], x[1:], bottom, top), colour != _UNMATCHED
    faces = to_rgba_array(STATE_COLOURS)[colour % len(STATE_COLOURS)]
    ax.add_collection(
        PolyCollection(corners[matched], facecolors=faces[matched], linewidths=0)
    )
    ax.add_collection(PolyCollection(corners[~matched], **_HATCHED, linewidths=0))
    # White lines part wide neighbours. A narrow segment gets a line of its own colour.
    narrow = np.diff(x) < _NARROW * (x[-1] - x[0])
    ax.vlines(x[1:-1][~narrow[:-1] & ~narrow[1:]], bottom, top, "white", linewidth=0.8)
    if k <= 400:
        lines: Any = np.where(matched[:, None], faces, to_rgba_array(GREY))[narrow]
        ax.vlines((x[:-1] + x[1:])[narrow] / 2, bottom, top, lines, linewidth=1.0)
    if segmentation.names is None or k > 60:
        return
    for i, label in enumerate(segmentation.labels):
        text = show_label(label)
        if (x[i + 1] - x[i]) / (x[-1] - x[0]) > 0.012 * (min(len(text), 20) + 1):
            face = (
                STATE_COLOURS[colour[i] % len(STATE_COLOURS)]
                if colour[i] >= 0
                else "white"
            )
            ax.text(
                (x[i] + x[i + 1]) / 2,
                row,
                literal(text, 20),
                ha="center",
                va="center_baseline",
                size="x-small",
                color="white" if to_rgba_array(face)[0] @ _BRIGHTNESS < 0.5 else INK,
                bbox={"facecolor": face, "linewidth": 0, "pad": 0.5},
            )


def _draw_marks(
    ax: Axes, cases: list[Case[Segmentation]], margin: Margin, horizontal: Horizontal
) -> list[Artist]:
    """Mark missed boundaries above a band, and spurious ones below."""
    annotators = list(cases[0].truths)
    missed: dict[int, Array] = {}
    spurious: dict[int, Array] = {}
    for row, case in enumerate(cases, len(annotators)):
        anyone = match_boundaries(case, annotators, margin)
        spurious[row] = np.delete(anyone.pred, anyone.pred_hits)
        # One prediction's misses stand on each truth, and several's on their own band.
        rows = {row: anyone} if len(cases) > 1 else {0: anyone}
        if len(cases) == 1 and len(annotators) > 1:
            rows = {
                i: match_boundaries(case, [name], margin)
                for i, name in enumerate(annotators)
            }
        missed |= {i: np.delete(each.true, each.true_hits) for i, each in rows.items()}
    count = sum(map(len, [*missed.values(), *spurious.values()]))
    handles: list[Artist] = []
    for label, by_row, side, marker, colour in (
        ("missed", missed, -1, "v", VERMILION),
        ("spurious", spurious, 1, "^", INK),
    ):
        places = [
            _one_per_bin(horizontal(points), horizontal) for points in by_row.values()
        ]
        y = np.repeat(list(by_row), [len(x) for x in places]) + side * (_HALF + 0.12)
        if len(y):
            style: dict[str, Any] = {
                "marker": marker,
                "color": colour,
                "linewidths": 0,
                "clip_on": False,
            }
            size = 30 if count <= 60 else 10
            handles.append(
                ax.scatter(
                    np.concatenate(places), y, size, label=f"{label} boundary", **style
                )
            )
    return handles


def _one_per_bin(x: Array, horizontal: Horizontal) -> Array:
    low, high = horizontal.limits
    return (
        x
        if len(x) <= BINS
        else x[run_starts(np.floor((x - low) / (high - low) * BINS))]
    )
