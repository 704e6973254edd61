"""The horizontal axis, and the values of a series along it."""

from typing import Any

import matplotlib.dates as mdates
import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from sktime_segmetrics.convert.coordinates import as_coordinates
from sktime_segmetrics.model.axis import Axis, ContinuousAxis
from sktime_segmetrics.model.values import check_numeric
from sktime_segmetrics.numerics.arrays import Array, distinct
from sktime_segmetrics.plotting.style import INK, literal

MAX_COLUMNS = 12
BINS = 2000  # more than a page has pixels across
_UNITS = {"days": 86400, "hours": 3600, "minutes": 60, "seconds": 1}


class Horizontal:
    """Turns positions into the numbers that matplotlib draws."""

    def __init__(self, axis: Axis, use_loc: bool) -> None:
        self.axis = axis
        uses_index = use_loc and axis.index is not None and axis.end > 1
        self.on_index = isinstance(axis, ContinuousAxis) or uses_index
        ends = np.array([axis.start, axis.end])
        span, self.tz = self._coordinates(ends)
        self.kind, self.unit = span.dtype.kind, "seconds"
        if self.kind == "m":
            seconds = (span[1] - span[0]) / np.timedelta64(1, "s")
            for unit, size in _UNITS.items():  # the largest that fits in three times
                if seconds >= 3 * size:
                    self.unit = unit
                    break
        self.limits = self(ends)

    def __call__(self, edges: Array) -> Array:
        """Return the horizontal coordinate of each edge."""
        values, _ = self._coordinates(edges)
        if values.dtype.kind == "M":
            return np.asarray(mdates.date2num(values))
        if values.dtype.kind == "m":
            return np.asarray(values / np.timedelta64(_UNITS[self.unit], "s"))
        return values.astype(float)

    def label(self, ax: Axes) -> None:
        """Give the axis its ticks and its title."""
        name = getattr(self.axis.index, "name", None) if self.on_index else None
        title = literal(name) if isinstance(name, str) else ""
        if self.kind == "M":
            locator = mdates.AutoDateLocator(tz=self.tz)
            ax.xaxis.set_major_locator(locator)
            ax.xaxis.set_major_formatter(mdates.ConciseDateFormatter(locator, self.tz))
        elif self.kind == "m":
            title = f"{title} ({self.unit})" if title else self.unit
        elif not isinstance(self.axis, ContinuousAxis):
            if not self.axis.uses_index(self.on_index):
                title = title or "sample"
        ax.set_xlabel(title)

    def _coordinates(self, edges: Array) -> tuple[Array, Any]:
        if not self.on_index:
            return edges, None
        return as_coordinates(self.axis.locate(edges), "X.index")

    def bin_starts(self) -> Array:
        """Return the first positions of bins of one width, by bisection on all."""
        targets = np.linspace(self.limits[0], self.limits[1], BINS, endpoint=False)
        low, high = np.zeros(BINS, np.int64), np.full(BINS, self.axis.end - 1)
        while (low < high).any():
            middle = (low + high) // 2
            early = (self(middle) < targets) & (low < high)
            low, high = np.where(early, middle + 1, low), np.where(early, high, middle)
        return distinct(low)


def draw_series(ax: Axes, frame: pd.DataFrame, horizontal: Horizontal) -> None:
    """Draw one column on its own scale, or several in a lane each."""
    shown = frame.iloc[:, :MAX_COLUMNS]
    thin = len(frame) > 2 * BINS
    starts = horizontal.bin_starts() if thin else np.arange(len(frame))
    x = horizontal(starts).repeat(2 if thin else 1)
    for lane, (title, column) in enumerate(shown.items()):
        y = check_numeric(title, column).to_numpy(dtype=float, na_value=np.nan)
        if thin:
            # Each bin's lowest and highest value, so that no peak is lost.
            lows, highs = np.fmin.reduceat(y, starts), np.fmax.reduceat(y, starts)
            y = np.column_stack((lows, highs)).ravel()
        if shown.shape[1] > 1:
            finite = y[np.isfinite(y)] if np.isfinite(y).any() else np.zeros(1)
            middle, height = (finite.max() + finite.min()) / 2, np.ptp(finite) or 1
            y = 0.85 * (y - middle) / height - lane
        ax.plot(x, y, color=INK, linewidth=0.6 if len(frame) > 500 else 1.1)
    if shown.shape[1] > 1:
        ax.set_yticks(
            -np.arange(shown.shape[1]), [literal(c, 20) for c in shown.columns]
        )
        ax.tick_params(axis="y", length=0)
        if frame.shape[1] > MAX_COLUMNS:
            ax.set_ylabel(f"first {MAX_COLUMNS} of {frame.shape[1]} columns")
    elif isinstance(frame.columns[0], str):
        ax.set_ylabel(literal(frame.columns[0]))
