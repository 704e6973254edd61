"""Put change points, or alarms of one sample, on the axis."""

from datetime import tzinfo

import pandas as pd

from sktime_segmetrics.convert.coordinates import as_coordinates
from sktime_segmetrics.errors import Choice, InputError, SeriesNeeded, brief
from sktime_segmetrics.inputs.forms import Points
from sktime_segmetrics.inputs.labels import changes_in_most_rows, could_be_points
from sktime_segmetrics.inputs.parsing.objects import unknown_columns
from sktime_segmetrics.inputs.parsing.series import has_numeric_index
from sktime_segmetrics.inputs.placing.lookup import Lookup, positions
from sktime_segmetrics.inputs.placing.units import usual_unit, with_other_units
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, IndexedAxis, SampleAxis
from sktime_segmetrics.numerics.arrays import Array, distinct, is_increasing


def place_points(form: Points, axis: Axis, as_samples: bool = False) -> Array:
    """Return sorted distinct places on the axis, without times that lie outside.

    With ``as_samples``, a time that lies within the last sample takes that sample.
    """
    name, keywords = form.source.name, form.source.keywords
    values, tz = _sorted_points(form, axis)
    if not len(values):
        return axis.no_places()
    try:
        unit = keywords.unit or usual_unit(form, values, values, axis)
        if unit == "position":
            return positions(values, axis, name)
        lookup = Lookup(axis, unit, name, keywords.snap == "nearest")
        coordinates = _inside(values, tz, lookup)
    except InputError as error:
        raise with_other_units(error, form, values, values, axis) from None

    if not as_samples:
        return distinct(lookup.at(coordinates))
    places = lookup.holding(coordinates)
    if isinstance(axis, IndexedAxis):
        (_, end), _ = lookup.span()
        places[(places == axis.end) & (coordinates < end)] -= 1
    return distinct(places)


def _inside(values: Array, tz: tzinfo | None, lookup: Lookup) -> Array:
    """Return the coordinates that lie in the series."""
    coordinates = lookup.coordinates(values, tz)
    early, late = lookup.overhang(coordinates)
    outside = early | late
    # Times may be for a longer recording. Numbers outside are in some other unit.
    on_numbers = lookup.unit == "index" and has_numeric_index(lookup.axis)
    is_misplaced = outside.any() if on_numbers else outside.all()
    if is_misplaced:
        raise lookup.outside_error(values[outside], tz)
    return coordinates[~outside]


def _sorted_points(form: Points, axis: Axis) -> tuple[Array, tzinfo | None]:
    """Return the distinct points in order, and refuse labels of the wrong length."""
    values, declared = form.values, form.source.keywords.form == "points"
    if not declared:
        # Integers show their repeats further down, where that costs nothing.
        look_later = values.dtype.kind == "i" or form.origin == "ilocs"
        may_be_points = look_later or could_be_points(values)
        if form.origin == "label column" or not may_be_points:
            raise _wrong_length(form, axis)

    points, tz = as_coordinates(values, form.source.name)
    if not is_increasing(points):
        points = distinct(points)
    if len(points) < len(values) and not declared:
        # A detector may name a position twice, but not more positions than there are.
        too_many = isinstance(axis, ContinuousAxis) or len(values) > axis.end
        are_labels = too_many and points.dtype.kind == "i"
        if form.origin != "ilocs" or are_labels:
            raise _wrong_length(form, axis)
    return points, tz


def _wrong_length(form: Points, axis: Axis) -> InputError:
    """Return the refusal of a column that is neither points nor a label per sample."""
    source, values = form.source, form.values
    if form.origin == "label column" and source.unused and changes_in_most_rows(values):
        titles = [*source.unused, *(source.used or {}).values()]
        return unknown_columns(source.name, titles)

    error = wrong_number_of_labels(source.name, len(values), axis)
    mostly_distinct = 2 * len(pd.unique(values)) > len(values)
    words = [value for value in values if isinstance(value, str)]
    if pd.isna(values).any():
        error.text += " Some are missing, so they are not points either."
    elif mostly_distinct and 0 < 2 * len(words) <= len(values):
        error.text += f" If they are points, mend or remove {brief(words[0])}."
    elif mostly_distinct and could_be_points(values[:1]):
        error.choices = (Choice("If they are points", "form", "points"),)
    elif mostly_distinct and values.dtype.kind != "b":
        error.text += " If they are times, write them like 2024-03-31 12:00."
    return error


def wrong_number_of_labels(name: str, count: int, axis: Axis) -> InputError:
    """Return the refusal of labels that are not one for each sample."""
    if not isinstance(axis, SampleAxis):
        return SeriesNeeded(
            f"{name} has {count} labels, but there are no samples.",
            in_python="Pass X: the series, its index or its length.",
        )
    return unequal_lengths(
        f"{name} has {count} labels, but the series has {axis.end} samples."
    )


def unequal_lengths(finding: str) -> InputError:
    """Return the refusal of too many or too few labels, with how to mend them.

    To cut or pad them at their end would shift all that follow a missing row.
    """
    return InputError(
        f"{finding} Find out which samples the labels are for, and give each one.",
        in_python="If their index shows that, use reindex with the full index.",
    )
