"""The critical-difference diagram."""

from itertools import combinations
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes

from sktime_segmetrics.plotting.style import BLUE, INK, literal
from sktime_segmetrics.studies.results import BenchmarkResult, check_has_ranks
from sktime_segmetrics.studies.statistics import in_rank_order

_LEVEL = 0.05
_BAR_STEP = 0.45  # in rows of names
_BAR: dict[str, Any] = {
    "color": BLUE,
    "linewidth": 4,
    "solid_capstyle": "round",
    "marker": "o",  # so that a bar between equal ranks can be seen
    "markersize": 4,
    "markeredgewidth": 0,
    "clip_on": False,
}


def plot_ranks(
    result: BenchmarkResult, metric: str | None = None, ax: Axes | None = None
) -> tuple[Any, Axes]:
    """Draw the detectors' mean ranks, and join those that cannot be told apart.

    This is a critical-difference diagram. The best detector is on the left. A bar joins
    a run of neighbours that :meth:`BenchmarkResult.compare` cannot tell apart: every
    ``p_holm`` among them is above 0.05. A star marks a row that has seen the truth.

    If the series are too few for any pair to pass the test, the diagram says so and has
    no bars. A metric that the study has pooled has no ranks, and is refused.

    Parameters
    ----------
    result : BenchmarkResult
        What :func:`~sktime_segmetrics.benchmark` returned.
    metric : str, optional
        The metric's name. By default the first.
    ax : matplotlib Axes, optional
        Where to draw. By default in a new figure.

    Returns
    -------
    figure, ax

    References
    ----------
    J. Demšar, "Statistical Comparisons of Classifiers over Multiple Data Sets", Journal
    of Machine Learning Research 7, 2006.
    """
    name = metric or next(iter(result.metrics))
    check_has_ranks(result, name)
    table, board = result.per_series(metric), result.leaderboard()
    in_order = in_rank_order(table, result.metrics[name].greater_is_better).columns
    ranks = board[f"{name}_rank"].loc[in_order].sort_values(kind="stable")
    count = len(ranks)
    if count < 2:
        raise ValueError(
            f"A diagram of ranks needs two detectors with a score in {name}."
        )
    pairs = result.compare(name)
    # To win on all n series has the p-value 2 / 2**n, and no other result has less.
    too_few = len(pairs) * 2.0 ** (1 - len(table)) > _LEVEL
    bars = [] if too_few else _runs_that_tie(list(ranks.index), pairs)
    saw_truth = board["saw_truth"].loc[ranks.index]

    # From the top down come the axis, the bars, and the names in two columns.
    first_row = 0.9 + _BAR_STEP * len(bars)
    height = first_row + (count + 1) // 2
    if ax is None:
        _, ax = plt.subplots(figsize=(7.5, 1.2 + 0.24 * height), layout="constrained")
    _draw_names(ax, ranks, saw_truth.tolist(), first_row)
    for number, (first, last) in enumerate(bars):
        y = 0.5 + _BAR_STEP * number
        ax.plot([ranks.iloc[first], ranks.iloc[last]], [y, y], **_BAR)
    _write_key(ax, too_few, bool(bars), bool(saw_truth.any()))

    ax.set(xlim=(1, count), ylim=(height - 0.5, 0), yticks=[])
    ax.set_xticks(range(1, count + 1, 1 + count // 13))
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    ax.set_xlabel(f"mean rank by {literal(name)} on {len(table)} series (1 is best)")
    ax.spines[["left", "right", "bottom"]].set_visible(False)
    return ax.figure, ax


def _draw_names(
    ax: Axes, ranks: "pd.Series[float]", saw_truth: list[bool], first_row: float
) -> None:
    """Lead a line from each rank to its name: the better half left, the rest right."""
    count = len(ranks)
    margin = 0.04 * (count - 1)
    for place, (detector, rank) in enumerate(ranks.items()):
        if place < (count + 1) // 2:
            x, y, shift, align = 1 - margin, first_row + place, -4, "right"
        else:
            x, y, shift, align = (
                count + margin,
                first_row + count - 1 - place,
                4,
                "left",
            )
        ax.plot([rank, rank, x], [0, y, y], color=INK, linewidth=0.8, clip_on=False)
        star = "*" if saw_truth[place] else ""
        ax.annotate(
            f"{literal(detector, 28)}{star} ({rank:.2f})",
            (x, y),
            xytext=(shift, 0),
            textcoords="offset points",
            ha=align,
            va="center",
            size="small",
            annotation_clip=False,
        )


def _write_key(ax: Axes, too_few: bool, has_bars: bool, has_stars: bool) -> None:
    test = f"(Wilcoxon's test with Holm's correction, level {_LEVEL})"
    lines = [f"A bar joins detectors that do not differ significantly {test}."]
    if too_few:
        lines = [f"The series are too few to tell so many detectors apart {test}."]
    elif not has_bars:
        lines = [f"There is no bar, as all neighbours differ significantly {test}."]
    if has_stars:
        lines.append("* This row has seen the truth.")
    ax.annotate(
        "\n".join(lines),
        (0.5, 0),
        xycoords="axes fraction",
        xytext=(0, -6),
        textcoords="offset points",
        ha="center",
        va="top",
        size="x-small",
    )


def _runs_that_tie(names: list[Any], pairs: pd.DataFrame) -> list[tuple[int, int]]:
    """Return the first and the last place of each longest run in which none differ."""
    differing = pairs[pairs["p_holm"] <= _LEVEL]
    differ = set(zip(differing["first"], differing["second"], strict=True))

    def all_tie(first: int, last: int) -> bool:
        return differ.isdisjoint(combinations(names[first : last + 1], 2))

    runs: list[tuple[int, int]] = []
    for first in range(len(names)):
        last = first
        while last + 1 < len(names) and all_tie(first, last + 1):
            last += 1
        lies_in_previous = bool(runs) and last <= runs[-1][1]
        if last > first and not lies_in_previous:
            runs.append((first, last))
    return runs
