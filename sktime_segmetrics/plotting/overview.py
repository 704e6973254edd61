"""A series, its true and predicted states, and where they part."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sktime_segmetrics.convert.columns import as_pandas
from sktime_segmetrics.convert.parse_margins import Margin
from sktime_segmetrics.explaining.losses import Losses, losses_of
from sktime_segmetrics.inputs.arguments import annotators, read_arguments
from sktime_segmetrics.inputs.forms import SegmentationLike, TruthLike, View
from sktime_segmetrics.inputs.parsing.series import SeriesLike
from sktime_segmetrics.model.detections import Tolerances
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.values import has_values
from sktime_segmetrics.numerics.arrays import Array, union
from sktime_segmetrics.plotting.bands import draw_bands
from sktime_segmetrics.plotting.curves import BINS, MAX_COLUMNS, Horizontal, draw_series
from sktime_segmetrics.plotting.event_bars import draw_events
from sktime_segmetrics.plotting.style import GREY, literal


def plot_segmentation(
    y_true: TruthLike,
    y_pred: "SegmentationLike | Mapping[Any, SegmentationLike]",
    X: "SeriesLike | None" = None,
    margin: Margin = "1%",
    use_loc: bool = True,
    ax: Axes | Sequence[Axes] | None = None,
    *,
    by_name: bool | None = None,
    before: Margin = 0,
    after: Margin | None = 0,
    merge: Margin = 0,
    split: Margin | None = None,
) -> tuple[Any, Any]:
    """Draw a series, with its truth and one or more predictions under it.

    Each segmentation is a band, with a colour per state, and gaps are hatched. A missed
    boundary has a mark, on a line as wide as its margin. The lowest panel shows where
    the Rand index was lost: its mean height is one minus that index.

    If the truth or a prediction is :class:`~sktime_segmetrics.Events`, all are drawn as
    events: found, missed or false. There is then no panel of loss.

    Parameters
    ----------
    y_true, X, margin, use_loc
        As in :func:`~sktime_segmetrics.explain`.
    y_pred : segmentation, or mapping from name to segmentation
        One prediction, or several to compare.
    ax : matplotlib Axes, or three of them, optional
        Where to draw. One subplot is split into three. By default in a new figure.
    by_name : bool, optional
        Whether equal labels get equal colours. By default they do if they are text that
        both sides use. Otherwise a predicted state gets the colour of the true state
        that the best one-to-one map gives it, and is grey if there is none.
    before, after, merge, split
        For events, as in :class:`~sktime_segmetrics.EventF1`.

    Returns
    -------
    figure, axes
        The axes are an array of three: the series, the bands and the loss.

    Notes
    -----
    There are 12 colours, which then repeat. More than 2,000 segments are drawn in as
    many bins, and of a wide series only the first 12 columns are drawn.
    """
    X = as_pandas(X)
    preds = y_pred if isinstance(y_pred, Mapping) else {"prediction": y_pred}
    if not preds:
        raise ValueError("y_pred is an empty mapping, so there is nothing to draw.")
    sides = [*(y for _, y in annotators(y_true).values()), *preds.values()]
    of_events = any(isinstance(side, Events) for side in sides)
    view = View.EVENTS if of_events else View.SEGMENTS
    cases = {
        name: read_arguments(y_true, y, X, view).checked(view)
        for name, y in preds.items()
    }
    case = next(iter(cases.values()))
    case.axis.check_known()
    horizontal = Horizontal(case.axis, use_loc)
    frame = pd.DataFrame(X if has_values(X) else None, copy=False)
    columns, truths = min(frame.shape[1], MAX_COLUMNS), len(case.truths)
    heights = [1.5 + 0.3 * columns if columns else 0.01]
    if of_events:
        heights += [0.3 * (truths + 1) * len(cases), 0.01]
    else:
        heights += [0.36 * truths + 0.42 * len(cases), 0.2 + 0.5 * len(cases)]
    series, bands, loss = axes = _three_axes(ax, heights)

    if columns:
        draw_series(series, frame, horizontal)
    else:
        series.set_axis_off()
    if of_events:
        handles = draw_events(
            bands, cases, Tolerances(before, after, merge, split), horizontal
        )
        loss.set_axis_off()
    else:
        losses = [list(losses_of(case, use_loc).values()) for case in cases.values()]
        handles = draw_bands(bands, cases, losses, margin, by_name, horizontal)
        _draw_loss(loss, list(cases), losses, horizontal)
    lowest = bands if of_events else loss
    for each in axes:
        each.set_xlim(*horizontal.limits)
        each.spines[["top", "right"]].set_visible(False)
        each.tick_params(axis="x", bottom=each is lowest, labelbottom=each is lowest)
    series.spines["bottom"].set_visible(False)
    horizontal.label(lowest)
    if handles:
        lowest.legend(
            handles=handles,
            loc="lower right",
            bbox_to_anchor=(1, 1),
            ncols=5,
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
    place = ax.get_subplotspec() if isinstance(ax, Axes) else None
    if place is not None:
        grid = place.subgridspec(3, 1, height_ratios=heights)
        ax.set_subplotspec(grid[0])
        bands = ax.figure.add_subplot(grid[1], sharex=ax)
        loss = ax.figure.add_subplot(grid[2], sharex=ax)
        return np.array([ax, bands, loss])
    if np.size(ax) != 3:
        raise ValueError(
            "ax must be one subplot, or three axes: series, bands and loss."
        )
    return np.ravel(ax)


def _draw_loss(
    ax: Axes, names: list[Hashable], losses: list[list[Losses]], horizontal: Horizontal
) -> None:
    """Draw for each time the share of all times that it is wrongly paired with."""
    curves = [_loss_curve(each, horizontal) for each in losses]
    highest = max(rates.max() for _, rates in curves) or 1
    height = highest * (1.1 if len(curves) == 1 else 1.5)  # with room for a name
    floors = height * np.arange(len(curves))[::-1]  # a lane each, on one scale
    for (x, rates), floor in zip(curves, floors, strict=True):
        ax.fill_between(
            x,
            floor + np.append(rates, 0),
            floor,
            step="post",
            color="#777777",
            linewidth=0,
        )
    ax.set_ylim(0, height * len(curves))
    ax.set_ylabel("Rand loss")
    if len(curves) > 1:
        # Each lane has one tick, at the highest loss rounded down to one digit.
        step = float(f"{highest:.1g}")
        if step > highest:
            step -= 10 ** np.floor(np.log10(highest))
        ticks = np.add.outer(floors, [0, step]).ravel()
        ax.set_yticks(ticks, ["0", f"{step:.2g}"] * len(floors), size="x-small")
        ax.hlines(floors, *horizontal.limits, color=GREY, linewidth=0.5)
        for name, floor in zip(names, floors, strict=True):
            place = horizontal.limits[0], floor + height
            ax.annotate(
                literal(name, 20),
                place,
                (4, -2),
                textcoords="offset points",
                va="top",
                size="x-small",
            )


def _loss_curve(losses: list[Losses], horizontal: Horizontal) -> tuple[Array, Array]:
    """Return the steps of the mean loss over annotators, and its value on each."""
    edges = union(each.edges for each in losses)
    by_annotator = []
    for each in losses:
        pieces = each.edges.searchsorted(edges[:-1], side="right") - 1
        by_annotator.append(each.rate[pieces])
    rates = np.mean(by_annotator, axis=0)
    x = horizontal(edges)
    if len(rates) <= BINS:
        return x, rates
    # Each bin gets its mean, from the area under the steps.
    bins = np.linspace(x[0], x[-1], BINS + 1)
    area = np.interp(bins, x, np.append(0, (rates * np.diff(x)).cumsum()))
    return bins, np.diff(area) / np.diff(bins)
