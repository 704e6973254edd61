"""Settle what the numbers of rows count, and how their ends are meant.

Both follow from the form. Only rows that cover the series exactly show a convention of
their own.
"""

import numpy as np

from sktime_segmetrics.convert.coordinates import check_order
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.doubts import (
    ask_about_ends,
    ask_about_instants,
    ask_about_midnights,
    ask_about_unit,
)
from sktime_segmetrics.inputs.forms import Rows
from sktime_segmetrics.inputs.place_rows import Placed, covers
from sktime_segmetrics.inputs.rulers import Ruler
from sktime_segmetrics.inputs.units import has_numeric_index, usual_unit, with_units
from sktime_segmetrics.model.axis import Axis, ContinuousAxis
from sktime_segmetrics.model.segmentation import check_no_overlap
from sktime_segmetrics.numerics.arrays import Array


def place_rows(rows: Rows, axis: Axis) -> Placed:
    """Sort rows and put them on the axis, or refuse those that do not fit it."""
    name, keywords = rows.source.name, rows.source.keywords
    check_order(rows.starts, rows.ends, rows.tz, name)
    rows, inclusive = rows.in_order(), rows.closed == "both"
    try:
        unit = keywords.unit or _unit(rows, axis)
        placed = Placed(rows, Ruler(axis, unit, name, keywords.snap == "nearest"))
        early, late = placed.ruler.overhang(placed.coordinates)
        # The rows are sorted, so if the first starts too late, all do.
        if late[0] or (early[0] and placed.inclusive_ends.max() == axis.start):
            raise placed.ruler.outside_error(rows.extremes, rows.tz)
        if inclusive and placed.inclusive_ends.max() > axis.end:
            raise InputError(
                f"{name} has inclusive ends, but its last is {axis.end}, which lies "
                "beyond the last sample of the series."
            )
    except InputError as error:
        raise with_units(error, rows.extremes, rows.starts, axis, inclusive) from None
    return placed


def _unit(rows: Rows, axis: Axis) -> str:
    numbers = rows.starts.dtype.kind in "if" and not rows.origin.startswith("ilocs")
    if numbers and axis.index is not None:
        numeric = has_numeric_index(axis)
        units = ("position", "index") if numeric else ("position",)
        covering = [unit for unit in units if covers(rows, axis, unit)]
        # Rows that last to the end cover a time index in any unit, so they show none.
        if len(covering) == 1 and (numeric or not rows.open_ended):
            return covering[0]
        ask_about_unit(rows, axis)
    return usual_unit(rows, rows.starts, axis)


def settled_ends(placed: Placed) -> Array:
    """Return the ends of rows that are segments, which must not overlap."""
    rows, name = placed.rows, placed.rows.source.name
    check_no_overlap(rows.starts, rows.ends, rows.tz, name)
    declared, covering = declared_ends(placed), placed.covering_ends()
    if covering is None:
        ask_about_ends(placed)
        ask_about_instants(placed)
    else:
        ask_about_midnights(placed)
    ends = declared if covering is None else covering
    if rows.closed == "both":
        check_no_overlap(placed.starts, ends, placed.axis.tz, name)
    return ends


def declared_ends(placed: Placed) -> Array:
    """Return the ends that a keyword or the form declares, or refuse the keyword."""
    ends, closed = placed.declared_ends, placed.rows.source.keywords.closed
    without_samples = closed == "both" and isinstance(placed.axis, ContinuousAxis)
    if without_samples and np.array_equal(ends, placed.boundary_ends):
        raise InputError(
            'closed="both" makes each end a last sample, but there are no samples. '
            "Pass X: the series or its index."
        )
    return ends
