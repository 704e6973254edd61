"""What the pictures have in common."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.backend_bases import FigureCanvasBase

from sktime_segmetrics.numerics.arrays import Array

# Okabe and Ito's colours, which stay apart under each kind of colour blindness.
BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW, VERMILION = (
    "#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#F0E442", "#D55E00",
)  # fmt: skip
# Past the first six come darker and paler ones, which are harder to tell apart.
STATE_COLOURS = (
    BLUE, ORANGE, GREEN, PURPLE, SKY, YELLOW,
    "#332288", "#882255", "#999933", "#AADDCC", "#663300", "#FFCCCC",
)  # fmt: skip
INK, GREY = "#222222", "#B0B0B0"
VEIL: dict[str, Any] = {"facecolor": "#DDDDDD", "alpha": 0.85, "linewidth": 0}
FORMATS = sorted(FigureCanvasBase.get_supported_filetypes())


def literal(text: object, width: int = 32) -> str:
    """Return users' text, cut to a width, so that a $ in it starts no mathematics."""
    text = str(text)
    return (text if len(text) <= width else text[: width - 1] + "…").replace("$", r"\$")


def boxes(left: Array, right: Array, bottom: float, top: float) -> Any:
    """Return the corners of rectangles of one height."""
    corners = np.empty((len(left), 4, 2))
    corners[:, :, 0] = np.column_stack((left, left, right, right))
    corners[:, :, 1] = bottom, top, top, bottom
    return corners


def name_of_truth(annotator: object) -> str:
    """Return the name of an annotator's row."""
    return "truth" if annotator is None else f"truth {literal(annotator, 14)}"


def name_rows(ax: Axes, names: list[str]) -> None:
    """Label an axes that has a row at each whole number, from the top down."""
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.3, -0.7)
    ax.tick_params(axis="y", length=0)
    ax.spines[:].set_visible(False)
