"""The scores of a benchmark, series by series."""

from itertools import cycle
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sktime_segmetrics.plotting.style import INK, SKY, VERMILION, literal
from sktime_segmetrics.studies.results import BenchmarkResult


def plot_leaderboard(
    result: BenchmarkResult, metric: str | None = None, ax: Axes | None = None
) -> tuple[Any, Axes]:
    """Draw each detector's scores per series, with their mean and its interval.

    Each baseline is a vertical line at its mean. If the study has pooled the metric,
    the pooled scores stand in place of the means.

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
    """
    per_series = result.per_series(metric)
    name = next(iter(result.metrics)) if metric is None else metric
    higher = result.metrics[name].greater_is_better
    board = result.leaderboard().sort_values(name, ascending=not higher, kind="stable")
    references, board = board.loc[result.baselines], board.drop(result.baselines)
    summary = "pooled" if result.is_pooled(name) else "mean"
    scores = per_series[board.index].to_numpy()
    if ax is None:
        _, ax = plt.subplots(
            figsize=(7.5, 1.6 + 0.45 * len(board)), layout="constrained"
        )
    rows = np.arange(len(board))
    # A series has the same height in every row, so that equal scores stay apart.
    spread = (np.arange(len(scores))[:, None] + 0.5) / len(scores) * 0.5 - 0.25
    ax.scatter(scores, rows + spread, s=16, color=SKY, linewidths=0, label="one series")
    ends = board[f"{name}_low"], board[f"{name}_high"]
    ax.hlines(rows, *ends, color=INK, linewidth=1.6, label="95% interval")
    ax.scatter(
        board[name],
        rows,
        marker="D",
        s=40,
        color=INK,
        edgecolors="white",
        zorder=3,
        label=summary,
    )

    styles = cycle(["--", ":", "-.", (0, (7, 2, 1, 2, 1, 2))])
    for (baseline, row), style in zip(references.iterrows(), styles, strict=False):
        if np.isfinite(row[name]):
            label = literal(baseline)
            if row["saw_truth"]:
                label += " (saw the truth)"
            ax.axvline(
                row[name], color=VERMILION, linestyle=style, linewidth=1.1, label=label
            )

    labels = [_row_label(detector, row, name) for detector, row in board.iterrows()]
    ax.set_yticks(rows, labels)
    ax.set_ylim(max(len(board), 1) - 0.5, -0.5)
    ax.set_xlabel(f"{literal(name)} ({'higher' if higher else 'lower'} is better)")
    ax.tick_params(axis="y", length=0)
    ax.spines[["top", "right", "left"]].set_visible(False)
    ax.grid(axis="x", color="#E8E8E8")
    ax.set_axisbelow(True)
    ax.legend(
        loc="lower right",
        bbox_to_anchor=(1, 1),
        ncols=3,
        frameon=False,
        fontsize="small",
    )
    return ax.figure, ax


def _row_label(detector: object, row: "pd.Series[Any]", metric: str) -> str:
    notes = []
    if row["failures"]:
        notes.append(f"{row['failures']} failed")
    if not np.isfinite(row[metric]):
        notes.append(f"score {row[metric]}")
    if row["saw_truth"]:
        notes.append("saw the truth")
    if not notes:
        return literal(detector)
    return f"{literal(detector)}\n({', '.join(notes)})"
