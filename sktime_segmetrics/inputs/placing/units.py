"""What numbers count if no keyword says so, and what else they could count."""

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import holds_floats
from sktime_segmetrics.errors import Choice, InputError, SeriesNeeded, TableQuestion
from sktime_segmetrics.inputs.forms import FROM_SKTIME, Points, Rows
from sktime_segmetrics.inputs.parsing.series import has_numeric_index
from sktime_segmetrics.inputs.placing.lookup import TIME_UNITS, Lookup
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, SampleAxis
from sktime_segmetrics.model.timeline import holds_times
from sktime_segmetrics.numerics.arrays import Array

# The units that a message may offer, the likeliest first.
MEANINGS = {
    "position": "positions",
    "index": "values of the index",
    "s": "seconds",
    "ms": "milliseconds",
    "min": "minutes",
    "h": "hours",
    "us": "microseconds",
}
_MOST_CHOICES = 3
COUNT_FROM_ONE = "If they count from 1, subtract 1 from each."


def usual_unit(form: Points | Rows, starts: Array, ends: Array, axis: Axis) -> str:
    """Return what a form's numbers count, by their type and by the kind of index.

    Integers are positions, even on an index of years. Floats are values of a numeric
    index. This applies if no keyword gives the unit, and if rows do not show theirs by
    covering the series, which ``place_rows`` tries first.
    """
    if starts.dtype.kind in "mM" or isinstance(axis, ContinuousAxis):
        return "index"
    if axis.index is None or form.origin in FROM_SKTIME:
        return "position"
    floats = form.floats if isinstance(form, Rows) else holds_floats(form.values)
    if floats and holds_times(axis.index):
        raise TableQuestion(
            f"{form.source.name} holds floats, and the series has a time index, so "
            "they need a unit."
        )
    if not has_numeric_index(axis):
        return "position"
    # A file may write 30 as 30.0, so whole floats in a table may be positions.
    if form.origin == "table" and fits("position", starts, ends, axis):
        return "position"
    from_index = form.origin == "index" and axis.index.dtype.kind in "iu"
    return "index" if floats or from_index else "position"


def fits(unit: str, starts: Array, ends: Array, axis: Axis) -> bool:
    """Say whether numbers could count this unit.

    Positions must all lie in the series. In other units, an end may lie beyond it.
    """
    lookup = Lookup(axis, unit, "y")
    try:
        reach = lookup.place(np.array([starts.min(), ends.max()]), None)[-1]
        early, late = lookup.overhang(lookup.coordinates(np.sort(starts), None))
    except InputError:
        return False
    too_fine = unit in TIME_UNITS and reach == 1  # it puts all on the first sample
    return not (early.any() or late.any() or too_fine)


def unit_choices(units: list[str]) -> list[Choice]:
    """Return units as the answers to a question."""
    return [Choice(f"For {MEANINGS[u]}", "unit", u) for u in units[:_MOST_CHOICES]]


def with_other_units(
    error: InputError, form: Points | Rows, starts: Array, ends: Array, axis: Axis
) -> InputError:
    """Add to the refusal of numbers each way in which they would fit the series."""
    if starts.dtype.kind in "mM":
        return error
    units = [unit for unit in MEANINGS if fits(unit, starts, ends, axis)]
    sentences = [error.text]

    inclusive = isinstance(form, Rows) and form.closed == "both"
    last_end = ends.max() + 1 if inclusive else ends.max()
    if starts.dtype.kind == "i" and last_end == axis.end + 1:  # one too far
        units = [unit for unit in units if unit != "position"]
        if starts.min() > 0:
            sentences.append(COUNT_FROM_ONE)
    has_dates = axis.dtype.kind == "M" or isinstance(axis.index, pd.DatetimeIndex)
    if has_dates and starts.max() > 1e8:  # seconds from 1970 to 1973
        sentences.append("If they are Unix times, make them dates.")

    if starts.dtype.kind == "f" and type(axis) is SampleAxis:
        sentences.append(
            "If they are seconds, multiply by the sampling rate and round."
        )
        return SeriesNeeded(
            " ".join(sentences),
            in_python="Or score them as they are, with X=pd.Interval(start, end).",
        )
    kind = TableQuestion if units and form.origin == "table" else type(error)
    advice = "" if units else error.in_python
    return kind(" ".join(sentences), *unit_choices(units), in_python=advice)
