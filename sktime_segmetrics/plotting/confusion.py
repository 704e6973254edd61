"""A confusion matrix as a picture."""

import math
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

from sktime_segmetrics.model.segmentation import show_label
from sktime_segmetrics.plotting.style import GREY, INK, literal

_MAX_WRITTEN = 15  # with more labels than this, cells have no room for numbers
_MAX_TICKS = 60


def plot_confusion(matrix: pd.DataFrame, ax: Axes | None = None) -> tuple[Any, Axes]:
    """Draw a confusion matrix, each row shaded by its shares of the true label.

    Parameters
    ----------
    matrix : pd.DataFrame
        What :func:`~sktime_segmetrics.confusion_matrix` returned, or a benchmark
        result's method of that name.
    ax : matplotlib Axes, optional
        Where to draw. By default in a new figure.

    Returns
    -------
    figure, ax
    """
    if not (isinstance(matrix, pd.DataFrame) and matrix.index.equals(matrix.columns)):
        raise TypeError(
            "plot_confusion takes what confusion_matrix(y_true, y_pred) returns."
        )
    lengths, k = matrix.to_numpy(float), len(matrix)
    totals = lengths.sum(axis=1, keepdims=True)
    shares = lengths / np.where(totals, totals, 1)
    if ax is None:
        side = min(2.4 + 0.55 * k, 10)
        _, ax = plt.subplots(figsize=(side + 1, side), layout="constrained")
    image = ax.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    ax.figure.colorbar(
        image,
        ax=ax,
        shrink=0.8,
        format=PercentFormatter(1),
        label="share of the true label",
    )
    for (row, column), length in np.ndenumerate(lengths if k <= _MAX_WRITTEN else []):
        share = shares[row, column]
        amount = f"{length:,.0f}" if length >= 100 else f"{length:.3g}"
        ax.text(
            column,
            row,
            f"{share:.0%}\n{amount}" if length else "",
            ha="center",
            va="center",
            size="small",
            color="white" if share > 0.55 else INK,
        )
    ticks = np.arange(0, k, math.ceil(k / _MAX_TICKS))
    labels = [literal(show_label(label), 20) for label in matrix.index[ticks]]
    slanted = k > _MAX_WRITTEN or max(map(len, labels)) > 6
    ax.set_xticks(
        ticks,
        labels,
        rotation=45 if slanted else 0,
        ha="right" if slanted else "center",
        rotation_mode="anchor",
    )
    ax.set_yticks(ticks, labels)
    ax.set(xlabel="predicted", ylabel="true")
    ax.tick_params(length=0)
    ax.spines[:].set_color(GREY)
    return ax.figure, ax
