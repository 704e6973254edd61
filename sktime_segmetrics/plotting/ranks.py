"""The critical-difference diagram."""

from itertools import combinations
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from sktime_segmetrics.plotting.style import BLUE, INK, literal
from sktime_segmetrics.studies.results import BenchmarkResult
from sktime_segmetrics.studies.statistics import in_rank_order

_LEVEL = 0.05
_BAR_STEP = 0.45  # in rows of names


def plot_ranks(
    result: BenchmarkResult, metric: str | None = None, ax: Axes | None = None
) -> tuple[Any, Axes]:
    """Draw the detectors' mean ranks, and join those that cannot be told apart.

    This is a critical-difference diagram. The best detector is on the left. A bar joins
    a run of neighbours that :meth:`BenchmarkResult.compare` cannot tell apart: every
    ``p_holm`` among them is above 0.05.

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
    table, name = result.per_series(metric), metric or next(iter(result.metrics))
    higher = result.metrics[name].greater_is_better
    in_order = in_rank_order(table, higher).columns
    board = result.leaderboard()
    ranks = board[f"{name}_rank"].loc[in_order].sort_values(kind="stable")
    if (k := len(ranks)) < 2:
        raise ValueError(
            f"A diagram of ranks needs two detectors with a score in {name}."
        )
    bars = _runs_that_tie([*ranks.index], result.compare(name))
    top, left = 0.9 + _BAR_STEP * len(bars), (k + 1) // 2
    if ax is None:
        _, ax = plt.subplots(
            figsize=(7.5, 0.85 + 0.24 * (top + left)), layout="constrained"
        )
    margin = 0.04 * (k - 1)
    for i, (detector, rank) in enumerate(ranks.items()):
        on_left = i < left
        y, x = (
            top + (i if on_left else k - 1 - i),
            1 - margin if on_left else k + margin,
        )
        ax.plot([rank, rank, x], [0, y, y], color=INK, linewidth=0.8, clip_on=False)
        ax.annotate(
            f"{literal(detector, 28)} ({rank:.2f})",
            (x, y),
            xytext=(-4 if on_left else 4, 0),
            textcoords="offset points",
            ha="right" if on_left else "left",
            va="center",
            size="small",
            annotation_clip=False,
        )
    for level, (first, last) in enumerate(bars):
        ends, y = ranks.iloc[[first, last]].to_numpy(), 0.5 + _BAR_STEP * level
        ax.plot(
            ends,
            [y, y],
            color=BLUE,
            linewidth=4,
            solid_capstyle="round",
            marker="o",
            markersize=4,
            markeredgewidth=0,
            clip_on=False,
        )
    ax.set(xlim=(1, k), ylim=(top + left - 0.5, 0), yticks=[])
    ax.set_xticks(range(1, k + 1, 1 + k // 13))
    ax.xaxis.tick_top()
    ax.xaxis.set_label_position("top")
    ax.set_xlabel(f"mean rank by {literal(name)} on {len(table)} series (1 is best)")
    ax.spines[["left", "right", "bottom"]].set_visible(False)
    return ax.figure, ax


def _runs_that_tie(names: list[Any], pairs: Any) -> list[tuple[int, int]]:
    """Return the first and the last place of each longest run in which none differ."""
    differing = pairs[pairs["p_holm"] <= _LEVEL]
    differ = set(zip(differing["first"], differing["second"], strict=True))
    runs: list[tuple[int, int]] = []
    last = 0
    for first in range(len(names)):
        reached = last = max(last, first)
        while last + 1 < len(names) and differ.isdisjoint(
            combinations(names[first : last + 2], 2)
        ):
            last += 1
        if last > reached:
            runs.append((first, last))
    return runs
