"""Put rows on the axis, with their ends read both as boundaries and as last samples."""

from datetime import tzinfo
from functools import cached_property
from typing import Any

import numpy as np

from sktime_segmetrics.convert.coordinates import as_index, rounding_error
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.forms import Rows
from sktime_segmetrics.inputs.rulers import Ruler
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, OpenAxis
from sktime_segmetrics.numerics.arrays import Array


class Placed:
    """Sorted rows on the axis, in the unit of one ruler."""

    def __init__(self, rows: Rows, ruler: Ruler) -> None:
        self.rows, self.ruler, self.axis = rows, ruler, ruler.axis
        # The ruler checks the first and the last, which must be the extremes.
        both = np.concatenate((rows.starts, rows.ends, rows.ends.max(keepdims=True)))
        self.coordinates, k = ruler.coordinates(both, rows.tz)[:-1], len(rows.starts)
        self.first, self.last = self.coordinates[:k], self.coordinates[k:]
        self.starts = ruler.at(self.first)
        # If each end is where the next row would start.
        self.boundary_ends = self._with_open_end(ruler.at(self.last))

    @cached_property
    def inclusive_ends(self) -> Array:
        """The ends, if each names the last sample of its row, or its last day."""
        axis = self.axis
        period, zone = bare_period(self.rows, getattr(axis.index, "tz", axis.tz))
        if period is None and isinstance(axis, ContinuousAxis):
            return self._with_open_end(self._small_gaps_closed())
        return self._with_open_end(self.ruler.after(self.last, period, zone))

    @property
    def declared_ends(self) -> Array:
        """The ends as a keyword or the form has them."""
        return self.inclusive_ends if self.rows.closed == "both" else self.boundary_ends

    @property
    def one_apart(self) -> Array:
        """Which rows end one sample before the next. None does if any two touch."""
        following, rows = self.starts[1:], self.rows
        apart = self.boundary_ends[:-1] < following
        touching = np.count_nonzero(rows.starts[1:] == rows.ends[:-1])
        return np.asarray(
            apart & (self.inclusive_ends[:-1] == following) & (not touching)
        )

    def covering_ends(self) -> Array | None:
        """Return the ends with which the rows cover the series exactly, if any do."""
        axis, rows, starts, ends = self.axis, self.rows, self.starts, self.declared_ends
        if isinstance(axis, OpenAxis):  # any series that the rows cover will do
            apart = len(starts) > 1 and self.one_apart.all()
            return self.inclusive_ends if apart and rows.may_be_inclusive else None
        if starts[0] != axis.start:
            return None
        touching = not np.count_nonzero(starts[1:] != ends[:-1])
        if touching and ends[-1] == axis.end:
            return ends
        names_last_sample = ends[-1] < axis.end <= self.inclusive_ends[-1]
        if rows.closed is not None or not (names_last_sample or rows.open_ended):
            return None
        if touching:
            return np.append(ends[:-1], axis.end)
        inclusive = rows.may_be_inclusive and self.one_apart.all()
        return self.inclusive_ends if inclusive else None

    def _with_open_end(self, ends: Array) -> Array:
        return np.append(ends[:-1], self.axis.end) if self.rows.open_ended else ends

    def _small_gaps_closed(self) -> Array:
        """Lengthen each row by the smallest gap, if under 1% of the shortest row."""
        axis, ends = self.axis, self.boundary_ends
        if len(ends) < 2:
            return ends
        gap = (self.first[1:] - self.last[:-1]).min()
        if not 0 < gap / (self.last - self.first).min().clip(gap) < 0.01:
            return ends
        longer, following = ends + gap, np.append(self.starts[1:], axis.end)
        if longer.dtype.kind == "f":
            size, span = np.abs(self.coordinates).max(), axis.end - axis.start
            rounded = following - longer <= 4 * rounding_error(size, span)
            longer = np.where(rounded, following, longer)
        return np.asarray(np.minimum(longer, following))


def covers(rows: Rows, axis: Axis, unit: str) -> bool:
    """Say whether sorted rows cover the series exactly, if read in this unit."""
    ruler = Ruler(axis, unit, "y", rows.source.keywords.snap == "nearest")
    try:
        placed = Placed(rows, ruler)
    except InputError:
        return False
    inside = not np.any(ruler.overhang(placed.coordinates))
    return inside and placed.covering_ends() is not None


def bare_period(rows: Rows, zone: tzinfo | None) -> tuple[str | None, tzinfo | None]:
    """Return the period that each end names, and its zone. Midnights name their day."""
    if rows.starts.dtype.kind == "M":
        for tz in rows.tz, zone:
            local: Any = as_index(np.append(rows.starts, rows.ends), tz)
            if local.tz_localize(None).is_normalized:
                return rows.period or "D", tz
    return None, None
