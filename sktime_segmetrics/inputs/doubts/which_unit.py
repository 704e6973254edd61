"""The doubts of question 1, "What do the numbers count?"."""

import numpy as np

from sktime_segmetrics.convert.columns import holds_floats
from sktime_segmetrics.convert.coordinates import as_coordinates
from sktime_segmetrics.errors import TableQuestion
from sktime_segmetrics.inputs.forms import FROM_SKTIME, Points, Rows
from sktime_segmetrics.inputs.labels import could_be_points
from sktime_segmetrics.inputs.parsing.series import has_numeric_index
from sktime_segmetrics.inputs.placing.lookup import TIME_UNITS, Lookup
from sktime_segmetrics.inputs.placing.rows import PlacedRows, covers
from sktime_segmetrics.inputs.placing.units import MEANINGS, fits, unit_choices
from sktime_segmetrics.model.axis import Axis, IndexedAxis
from sktime_segmetrics.model.timeline import holds_times
from sktime_segmetrics.numerics.arrays import Array


def check_unit_of_rows(placed: PlacedRows) -> None:
    """Ask about whole numbers in a table, and about floats on an index of integers."""
    rows, axis = placed.rows, placed.axis
    are_whole_numbers = rows.starts.dtype.kind == "i"
    if placed.unit_is_certain or axis.index is None or not are_whole_numbers:
        return
    if rows.origin == "table":
        unclear = has_numeric_index(axis) or _invites_times(rows, axis)
    else:
        own_floats = rows.floats and rows.origin not in FROM_SKTIME
        unclear = own_floats and _has_other_integers(axis)
    if unclear:
        _check_one_unit_fits(
            rows.source.name, placed.lookup.unit, rows.starts, rows.ends, axis
        )


def check_unit_of_points(points: Points, axis: Axis) -> None:
    """Ask about whole floats on an index of integers."""
    if axis.index is None or points.source.keywords.unit or points.origin == "ilocs":
        return
    if not (_has_other_integers(axis) and holds_floats(points.values)):
        return
    if points.source.keywords.form or could_be_points(points.values):
        numbers, _ = as_coordinates(points.values, points.source.name)
        if len(numbers) and fits("index", numbers, numbers, axis):
            _check_one_unit_fits(points.source.name, "index", numbers, numbers, axis)


def _has_other_integers(axis: Axis) -> bool:
    index = axis.index
    return index is not None and index.dtype.kind in "iu" and has_numeric_index(axis)


def _invites_times(rows: Rows, axis: Axis) -> bool:
    """Say whether the index is finer than a second, or the rows cover it as times."""
    if not isinstance(axis, IndexedAxis) or not holds_times(axis.index) or axis.fault:
        return False
    (first_step, whole), per_second = axis.elapsed(np.array([1, axis.end]), "")
    seconds_per_step = min(first_step or np.inf, whole / axis.end) / per_second
    if seconds_per_step < 1:
        return True
    for unit in "min", "h":
        if seconds_per_step < TIME_UNITS[unit] and covers(rows, axis, unit):
            return True
    return False


def _check_one_unit_fits(
    name: str, usual: str, starts: Array, ends: Array, axis: Axis
) -> None:
    """Raise the question, if another unit fits and puts some number elsewhere."""
    numbers = np.union1d(starts, ends)

    def places(unit: str) -> Array:
        return Lookup(axis, unit, name).place(numbers, None)

    def is_other_reading(unit: str) -> bool:
        return fits(unit, starts, ends, axis) and (places(unit) != places(usual)).any()

    units = [unit for unit in MEANINGS if unit == usual or is_other_reading(unit)]
    if len(units) > 1:
        raise TableQuestion(
            f"{name} has whole numbers that fit the series in more than one unit.",
            *unit_choices(units),
        )
