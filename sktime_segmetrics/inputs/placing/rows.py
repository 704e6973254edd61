"""Put rows on the axis: settle what their numbers count, and how their ends are meant.

Both follow from the form and the keywords, with one exception. Rows that cover the
series exactly show their own convention, since only one reading can do that. On 90
samples, the rows 0-29 and 30-89 cover the series only if each end is a last sample.
"""

from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from typing import Any

import numpy as np

from sktime_segmetrics.convert.coordinates import as_index, check_order
from sktime_segmetrics.errors import InputError, SeriesNeeded
from sktime_segmetrics.inputs.forms import FROM_SKTIME, Rows
from sktime_segmetrics.inputs.parsing.series import has_numeric_index
from sktime_segmetrics.inputs.placing.lookup import Lookup
from sktime_segmetrics.inputs.placing.units import usual_unit, with_other_units
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, OpenAxis
from sktime_segmetrics.numerics.arrays import Array


def place_rows(rows: Rows, axis: Axis) -> "PlacedRows":
    """Sort one or more rows and put them on the axis, or refuse them."""
    check_order(rows.starts, rows.ends, rows.tz, rows.source.name)
    rows = rows.in_order()
    try:
        certain = rows.source.keywords.unit or _unit_that_covers(rows, axis)
        unit = certain or usual_unit(rows, rows.starts, rows.ends, axis)
        placed = PlacedRows.of(rows, axis, unit, unit_is_certain=certain is not None)
        _check_inside(placed)
    except InputError as error:
        raise with_other_units(error, rows, rows.starts, rows.ends, axis) from None

    if rows.source.keywords.closed == "both" and isinstance(axis, ContinuousAxis):
        if np.array_equal(placed.inclusive_ends, placed.exclusive_ends):
            raise SeriesNeeded(
                "With inclusive ends, each is a last sample, but there are no samples.",
                in_python="Pass X: the series or its index.",
            )
    return placed


def _unit_that_covers(rows: Rows, axis: Axis) -> str | None:
    """Return the one unit in which rows of numbers cover a series that has an index."""
    from_sktime = rows.origin in FROM_SKTIME
    if axis.index is None or rows.starts.dtype.kind not in "if" or from_sktime:
        return None
    if has_numeric_index(axis):
        units = [unit for unit in ("position", "index") if covers(rows, axis, unit)]
        return units[0] if len(units) == 1 else None
    # Rows that last to the end cover a time index in any unit, so they show none.
    if not rows.open_ended and covers(rows, axis, "position"):
        return "position"
    return None


def covers(rows: Rows, axis: Axis, unit: str) -> bool:
    """Say whether sorted rows cover the series exactly, if read in this unit."""
    try:
        placed = PlacedRows.of(rows, axis, unit)
    except InputError:
        return False
    early, _ = placed.lookup.overhang(placed.start_coordinates)
    _, late = placed.lookup.overhang(placed.end_coordinates)
    sticks_out = early.any() or late.any()
    return not sticks_out and placed.covering_ends is not None


def _check_inside(placed: "PlacedRows") -> None:
    """Refuse rows that all lie outside the series."""
    rows, axis = placed.rows, placed.axis
    if placed.lookup.unit != "position":  # positions outside have been refused
        early, late = placed.lookup.overhang(placed.start_coordinates[:1])
        all_before = early[0] and placed.inclusive_ends.max() == axis.start
        all_after = late[0]
        if all_before or all_after:
            raise placed.lookup.outside_error(rows.extremes, rows.tz)
    if rows.closed == "both" and placed.inclusive_ends.max() > axis.end:
        raise InputError(
            f"{rows.source.name} has inclusive ends, but its last is {axis.end}, which "
            "lies beyond the last sample of the series."
        )


@dataclass(frozen=True, eq=False)
class PlacedRows:
    """Sorted rows on the axis, with their ends in each way that they may be meant.

    All ends here are places after a row. They differ in how the input is taken: for the
    row 10-19, the exclusive end is 19 and the inclusive end is 20.
    """

    rows: Rows
    lookup: Lookup
    # Whether a keyword gave the unit, or the rows showed it by covering the series.
    unit_is_certain: bool
    # The rows' numbers in the terms of the axis, such as times. See `Lookup`.
    start_coordinates: Array
    end_coordinates: Array
    starts: Array

    @staticmethod
    def of(
        rows: Rows, axis: Axis, unit: str, unit_is_certain: bool = False
    ) -> "PlacedRows":
        """Place sorted rows in one unit."""
        source, count = rows.source, len(rows.starts)
        lookup = Lookup(axis, unit, source.name, source.keywords.snap == "nearest")
        # The lookup takes the last number for the largest, so that one is repeated.
        numbers = np.concatenate((rows.starts, rows.ends, rows.extremes[1:]))
        coordinates = lookup.coordinates(numbers, rows.tz)
        return PlacedRows(
            rows=rows,
            lookup=lookup,
            unit_is_certain=unit_is_certain,
            start_coordinates=coordinates[:count],
            end_coordinates=coordinates[count:-1],
            starts=lookup.at(coordinates[:count]),
        )

    @property
    def axis(self) -> Axis:
        """The axis that they lie on."""
        return self.lookup.axis

    @cached_property
    def exclusive_ends(self) -> Array:
        """The ends, if each is where the next row would start."""
        return self._with_open_end(self.lookup.at(self.end_coordinates))

    @cached_property
    def inclusive_ends(self) -> Array:
        """The ends, if each names the last sample of its row, or its last day."""
        axis = self.axis
        period, zone = bare_period(self.rows, getattr(axis.index, "tz", axis.tz))
        if period is None and isinstance(axis, ContinuousAxis):
            return self._with_open_end(self._small_gaps_closed())
        return self._with_open_end(
            self.lookup.after(self.end_coordinates, period, zone)
        )

    @property
    def declared_ends(self) -> Array:
        """The ends as a keyword or the form has them."""
        if self.rows.closed == "both":
            return self.inclusive_ends
        return self.exclusive_ends

    @cached_property
    def covering_ends(self) -> Array | None:
        """The ends with which the rows cover the series exactly, if any do."""
        axis, rows, starts, ends = self.axis, self.rows, self.starts, self.declared_ends
        if isinstance(axis, OpenAxis):  # any series that the rows cover will do
            inclusive = rows.may_be_inclusive and len(starts) > 1
            return self.inclusive_ends if inclusive and self.one_apart.all() else None
        if starts[0] != axis.start:
            return None
        touching = not np.count_nonzero(starts[1:] != ends[:-1])
        if touching and ends[-1] == axis.end:
            return ends

        # Otherwise the last end must name the last sample, as 89 does among 90.
        names_last_sample = ends[-1] < axis.end <= self.inclusive_ends[-1]
        reaches_the_end = names_last_sample or rows.open_ended
        if rows.closed is not None or not reaches_the_end:
            return None
        if touching:
            return np.append(ends[:-1], axis.end)
        if rows.may_be_inclusive and self.one_apart.all():
            return self.inclusive_ends
        return None

    @property
    def segment_ends(self) -> Array:
        """The ends that count if the rows are segments."""
        if self.covering_ends is not None:
            return self.covering_ends
        return self.declared_ends

    @cached_property
    def one_apart(self) -> Array:
        """Which rows end one sample before the next. None does if any two touch."""
        rows, following = self.rows, self.starts[1:]
        if np.count_nonzero(rows.starts[1:] == rows.ends[:-1]):
            return np.zeros(len(following), dtype=bool)
        apart = self.exclusive_ends[:-1] < following
        return np.asarray(apart & (self.inclusive_ends[:-1] == following))

    def inside(self, ends: Array) -> Array:
        """Return which rows reach into the series. To touch it is not enough."""
        if self.lookup.unit == "position":  # positions outside have been refused
            return np.ones(len(ends), dtype=bool)
        (_, series_end), _ = self.lookup.span()
        starts_early, _ = self.lookup.overhang(self.start_coordinates)
        _, ends_late = self.lookup.overhang(self.end_coordinates)
        is_before = starts_early & (ends == self.axis.start)
        is_after = ends_late & (self.start_coordinates >= series_end)
        return np.asarray(~(is_before | is_after))

    def _with_open_end(self, ends: Array) -> Array:
        return np.append(ends[:-1], self.axis.end) if self.rows.open_ended else ends

    def _small_gaps_closed(self) -> Array:
        """Return inclusive ends where there are no samples to say what a step is.

        The step is the smallest gap, if that is under 1% of the shortest row. So the
        rows 0-4.999 and 5-9.999 end at 5 and 10.
        """
        axis, ends = self.axis, self.exclusive_ends
        first, last = self.start_coordinates, self.end_coordinates
        if len(ends) < 2:
            return ends
        step, shortest = (first[1:] - last[:-1]).min(), (last - first).min()
        if step <= 0 * step or shortest <= 100 * step:
            return ends
        longer, following = ends + step, np.append(self.starts[1:], axis.end)
        if longer.dtype.kind == "f":
            # Four roundings have gone into this difference.
            longer = np.where(
                following - longer <= 4 * axis.rounding, following, longer
            )
        return np.asarray(np.minimum(longer, following))


def bare_period(rows: Rows, zone: tzinfo | None) -> tuple[str | None, tzinfo | None]:
    """Return the period that each end names, and its zone. Midnights name their day."""
    if rows.starts.dtype.kind == "M":
        for tz in rows.tz, zone:
            local: Any = as_index(np.append(rows.starts, rows.ends), tz)
            if local.tz_localize(None).is_normalized:
                return rows.period or "D", tz
    return None, None
