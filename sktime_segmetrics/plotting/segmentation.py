"""A series, its true and predicted states, and where they part."""

from collections.abc import Hashable, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.patches import Patch

from sktime_segmetrics.inputs.arguments import read_case
from sktime_segmetrics.model.case import Case
from sktime_segmetrics.model.margin import Margin, measure
from sktime_segmetrics.model.overlay import Overlay
from sktime_segmetrics.model.segmentation import Segmentation, show_label
from sktime_segmetrics.model.values import has_values
from sktime_segmetrics.numerics.arrays import Array, union
from sktime_segmetrics.numerics.assignment import best_cells
from sktime_segmetrics.numerics.matching import closest_pairs
from sktime_segmetrics.plotting.series import MAX_COLUMNS, Horizontal, draw_series
from sktime_segmetrics.plotting.style import (
    BLUE,
    GREEN,
    GREY,
    INK,
    STATE_COLOURS,
    VERMILION,
    literal,
)

_HALF = 0.3  # of a band's height; the rest of its row is for the marks


def plot_segmentation(
    y_true: Any,
    y_pred: Any,
    X: Any = None,
    margin: Margin = "1%",
    use_loc: bool = True,
    ax: Axes | Sequence[Axes] | None = None,
) -> tuple[Any, Any]:
    """Draw a series, a band for each truth and for the prediction, and the loss.

    States that the best map pairs have one colour, out of six, and those it leaves
    over are hatched. The mean height of the loss is one minus the Rand index. A long
    series is drawn as the extremes of 2,000 bins, and a wide one as 12 columns.

    Parameters
    ----------
    y_true, y_pred, X, margin, use_loc
        As in :func:`~sktime_segmetrics.explain`.
    ax : matplotlib Axes, or three of them, optional
        Where to draw. One subplot is split into three. By default in a new figure.

    Returns
    -------
    figure, axes
        The axes are an array of three: the series, the bands and the loss.
    """
    if y_true is None:
        raise TypeError("plot_segmentation draws the truth, but y_true is None.")
    case = read_case(y_true, y_pred, X)
    overlays = case.overlays(use_loc)
    rates = [overlay.disagreement / overlay.total for overlay in overlays]
    missed, spurious = _unmatched(case, margin)
    horizontal = Horizontal(case.axis, use_loc)
    frame = pd.DataFrame(X if has_values(X) else None, copy=False)
    columns = min(frame.shape[1], MAX_COLUMNS)
    heights = [
        1.5 + 0.3 * columns if columns else 0.01,
        0.36 * (len(overlays) + 1),
        0.7,
    ]
    series, bands, loss = axes = _three_axes(ax, heights)

    if columns:
        draw_series(series, frame, horizontal)
    else:
        series.set_axis_off()
    _draw_bands(bands, list(case.truths), overlays, horizontal)
    _draw_marks(bands, [horizontal(points) for points in missed], horizontal(spurious))
    _draw_loss(loss, overlays, rates, horizontal)
    for each in axes:
        each.set_xlim(*horizontal.limits)
        each.spines[["top", "right"]].set_visible(False)
        each.tick_params(axis="x", bottom=each is loss, labelbottom=each is loss)
    series.spines["bottom"].set_visible(False)
    horizontal.label(loss)
    handles = bands.get_legend_handles_labels()[0]
    if any(
        collection.get_hatch() and collection.get_paths()
        for collection in bands.collections
    ):
        handles.append(
            Patch(
                facecolor="white", edgecolor=GREY, hatch="////", label="unmatched state"
            )
        )
    if handles:
        loss.legend(
            handles=handles,
            loc="lower right",
            bbox_to_anchor=(1, 1),
            ncols=3,
            frameon=False,
            fontsize="small",
            borderpad=0,
            borderaxespad=0.2,
            handletextpad=0.4,
        )
    return series.figure, axes


def _three_axes(ax: Any, heights: list[float]) -> Any:
    if ax is None:
        _, ax = plt.subplots(figsize=(9, sum(heights) + 1), layout="constrained")
    if isinstance(ax, Axes) and (place := ax.get_subplotspec()):
        grid = place.subgridspec(3, 1, height_ratios=heights)
        ax.set_subplotspec(grid[0])
        return np.array(
            [ax, *(ax.figure.add_subplot(grid[i], sharex=ax) for i in (1, 2))]
        )
    if np.size(ax) != 3:
        raise ValueError(
            "ax must be one subplot, or three axes: series, bands and loss."
        )
    return np.ravel(ax)


def _unmatched(case: Case, margin: Margin) -> tuple[list[Array], Array]:
    """Return each annotator's missed boundaries, and those that are no one's."""
    pred = case.pred.change_points

    def left_over(true: Array) -> tuple[Array, Array]:
        in_true, in_pred = closest_pairs(*measure(margin, case.axis, true, pred))
        return np.delete(true, in_true), np.delete(pred, in_pred)

    truths = [true.change_points for true in case.truths.values()]
    each = [left_over(true) for true in truths]
    _, spurious = left_over(union(truths)) if len(truths) > 1 else each[0]
    return [missed for missed, _ in each], spurious


def _draw_bands(
    ax: Axes, names: list[Hashable], overlays: list[Overlay], horizontal: Horizontal
) -> None:
    pred = overlays[0].pred
    # Predicted states are the one thing that all annotators' maps share.
    matched = np.zeros(pred.n_states, dtype=bool)
    maps = []
    for overlay in overlays:
        table = overlay.table
        cells = best_cells(table)
        matched[table.pred[cells]] = True
        maps.append((table.true[cells], table.pred[cells]))
    colours = np.where(matched, matched.cumsum() - 1, -1)
    for row, (overlay, (true, partner)) in enumerate(zip(overlays, maps, strict=True)):
        true_colours = np.full(overlay.true.n_states, -1)
        true_colours[true] = colours[partner]
        _draw_band(ax, row, overlay.true, true_colours, horizontal)
    _draw_band(ax, len(overlays), pred, colours, horizontal)
    titles = [
        "truth" if name is None else f"truth {literal(name, 14)}" for name in names
    ]
    ax.set_yticks(range(len(titles) + 1), [*titles, "prediction"])
    ax.set_ylim(len(titles) + 0.7, -0.7)
    ax.tick_params(axis="y", length=0)
    ax.spines[:].set_visible(False)


def _draw_band(
    ax: Axes,
    row: int,
    segmentation: Segmentation,
    colours: Array,
    horizontal: Horizontal,
) -> None:
    x = horizontal(segmentation.edges)
    boxes: Any = np.empty((segmentation.n_segments, 4, 2))
    boxes[:, :, 0] = np.column_stack((x[:-1], x[:-1], x[1:], x[1:]))
    boxes[:, :, 1] = row + _HALF * np.array([-1, 1, 1, -1])
    colour = colours[segmentation.state_of(np.arange(segmentation.n_segments))]
    faces = to_rgba_array(STATE_COLOURS)[colour[colour >= 0] % len(STATE_COLOURS)]
    # White lines part neighbours, until there are so many that they hide them.
    width = 0.8 if len(boxes) <= 60 else 0.25 if len(boxes) <= 400 else 0
    ax.add_collection(
        PolyCollection(
            boxes[colour >= 0], facecolors=faces, edgecolors="white", linewidths=width
        )
    )
    ax.add_collection(
        PolyCollection(
            boxes[colour < 0],
            facecolors="white",
            edgecolors=GREY,
            linewidths=width,
            hatch="////",
        )
    )
    if segmentation.names is None or len(boxes) > 60:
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
                color="white" if face in (BLUE, GREEN) else INK,
                bbox={"facecolor": face, "linewidth": 0, "pad": 0.5},
            )


def _draw_marks(ax: Axes, missed: list[Array], spurious: Array) -> None:
    rows = np.repeat(np.arange(len(missed)), [len(points) for points in missed])
    size = 30 if len(rows) + len(spurious) <= 60 else 10
    for label, x, y, marker, colour in (
        ("missed", np.concatenate(missed), rows - _HALF - 0.14, "v", VERMILION),
        (
            "spurious",
            spurious,
            np.full(len(spurious), len(missed) + _HALF + 0.14),
            "^",
            INK,
        ),
    ):
        if len(x):
            ax.scatter(
                x,
                y,
                s=size,
                marker=marker,
                color=colour,
                linewidths=0,
                label=f"{label} boundary",
                clip_on=False,
            )


def _draw_loss(
    ax: Axes, overlays: list[Overlay], rates: list[Array], horizontal: Horizontal
) -> None:
    """Draw for each time the share of all times that it is wrongly paired with."""
    edges = union([overlay.pieces.edges for overlay in overlays])
    mean = np.mean(
        [
            rate[overlay.pieces.edges.searchsorted(edges[:-1], side="right") - 1]
            for overlay, rate in zip(overlays, rates, strict=True)
        ],
        axis=0,
    )
    ax.fill_between(
        horizontal(edges), np.append(mean, 0), step="post", color="#777777", linewidth=0
    )
    ax.set_ylim(0, 1.1 * mean.max() or 1)
    ax.set_ylabel("Rand loss")
