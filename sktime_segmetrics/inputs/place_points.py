"""Put change points, or alarms of one sample, on the axis."""

from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import kind_of
from sktime_segmetrics.convert.coordinates import as_coordinates
from sktime_segmetrics.errors import InputError, Remedy
from sktime_segmetrics.inputs.forms import Points
from sktime_segmetrics.inputs.labels import could_be_points
from sktime_segmetrics.inputs.parse import unknown_columns
from sktime_segmetrics.inputs.rulers import Ruler, positions
from sktime_segmetrics.inputs.series import counts_from_zero
from sktime_segmetrics.inputs.units import has_numeric_index, usual_unit, with_units
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, IndexedAxis, SampleAxis
from sktime_segmetrics.numerics.arrays import Array, distinct, is_increasing


def place_points(form: Points, axis: Axis, as_samples: bool = False) -> Array:
    """Return sorted distinct places on the axis, without those that lie outside.

    With ``as_samples``, a time that lies within the last sample takes that sample.
    """
    name, keywords = form.source.name, form.source.keywords
    values, tz = _sorted_points(form, axis)
    if not len(values):
        return axis.no_places()
    try:
        unit = keywords.unit or usual_unit(form, values, axis)
        if unit == "position":
            return positions(values, axis, name)
        ruler = Ruler(axis, unit, name, keywords.snap == "nearest")
        coordinates = ruler.coordinates(values, tz)
        outside = np.logical_or(*ruler.overhang(coordinates))
        on_numbers = unit == "index" and has_numeric_index(axis)
        if outside.all() or (on_numbers and outside.any()):
            raise ruler.outside_error(values[outside], tz)
    except InputError as error:
        raise with_units(error, values, values, axis) from None
    coordinates = coordinates[~outside]
    places = ruler.holding(coordinates) if as_samples else ruler.at(coordinates)
    if as_samples and isinstance(axis, IndexedAxis):
        places -= (places == axis.end) & (coordinates < ruler.span()[0][1])
    return distinct(places)


def _sorted_points(form: Points, axis: Axis) -> tuple[Array, tzinfo | None]:
    """Return the points in order, and refuse what can only be labels."""
    values, name, origin = form.values, form.source.name, form.origin
    # Integers show their repeats further down, where that costs nothing.
    fitting = values.dtype.kind == "i" or origin == "ilocs" or could_be_points(values)
    if not fitting or origin == "column":
        raise _wrong_length(form, axis)
    points, tz = as_coordinates(values, name)
    if not is_increasing(points):
        points = distinct(points)
        if len(points) < len(values):
            _check_repeats(form, points, axis)
    if form.index is not None and origin == "plain" and len(values):
        _check_no_selection(form, form.index, axis)
    return points, tz


def _check_no_selection(form: Points, index: "pd.Index[Any]", axis: Axis) -> None:
    """Refuse numbers whose index may hold the points, as that of ``X[X > 10]`` does."""
    name = form.source.name
    numbers = Remedy("If its numbers are the points", "VALUES.to_numpy()")
    if kind_of(form.values) != "numbers":
        return
    if isinstance(index, pd.DatetimeIndex):
        raise InputError(
            f"{name} has numbers on an index of times, and not one for each sample.",
            Remedy("If its times are the points", "FRAME.index"),
            numbers,
        )
    # Rows of some other table have an index too, so only the values of X can tell.
    if (
        not isinstance(axis, IndexedAxis)
        or axis.data is None
        or counts_from_zero(index)
    ):
        return
    if not _lacks_rows(index, axis):
        return
    rows, values = axis.index.get_indexer(index), np.asarray(form.values)
    selected = pd.DataFrame(axis.data.iloc[rows]).eq(values, axis=0).fillna(False)
    if selected.all().any() and not np.array_equal(rows, values):
        raise InputError(
            f"{name} has the values of some rows of X, and not one for each sample.",
            Remedy("If those rows are the points", "X.index.get_indexer(FRAME.index)"),
            numbers,
        )


def _check_repeats(form: Points, points: Array, axis: Axis) -> None:
    """Refuse repeats, but for those of a detector that names a position twice."""
    count = len(form.values)
    too_many = isinstance(axis, ContinuousAxis) or count > axis.end
    if form.origin != "ilocs" or (too_many and points.dtype.kind == "i"):
        raise _wrong_length(form, axis)
    if points.tolist() == [1]:
        raise InputError(
            f"{form.source.name} has nothing but 1 in ilocs, {count} times. These are "
            "labels and not positions. Pass the positions."
        )


def _wrong_length(form: Points, axis: Axis) -> InputError:
    name, count = form.source.name, len(form.values)
    series = f"the series has {axis.end}"
    if not isinstance(axis, SampleAxis):
        series = "there are no samples. Pass X: the series, its index or its length"
    cause = (
        f"{name} has {count} values. As labels they are for {count} samples, "
        f"but {series}."
    )
    remedies = []
    if titles := form.source.frame_titles:
        other = unknown_columns(name, titles)
        cause, remedies = f"{cause} {other.cause}", [*other.remedies]
    if kind_of(form.values) == "labels" and not titles:
        if form.values.dtype.kind != "b":
            cause += " If they are times, they must look like 2024-03-31 12:00."
    elif not titles and pd.isna(form.values).any():
        cause += " Some are missing, so they are not points either."
    elif not titles:
        cause += " As points they must have no repeats."
        remedies += [
            Remedy(
                "If they are points that were listed twice",
                "np.unique(VALUES)",
                by_hand="remove the repeats",
            )
        ]
    if isinstance(axis, SampleAxis) and _lacks_rows(form.index, axis):
        spelt = f"range({axis.end})"
        if isinstance(axis, IndexedAxis):
            spelt = "X" if axis.data is None else "X.index"
        whole = f"VALUES.reindex({spelt})"
        remedies += [
            Remedy(
                "If rows of a truth were dropped, and are not to be scored",
                f"as_segmentation({whole}, X, ignore=[None])",
            ),
            Remedy("If each label lasts until the next", f"{whole}.ffill().bfill()"),
        ]
    return InputError(cause, *remedies)


def _lacks_rows(own: "pd.Index[Any] | None", axis: Axis) -> bool:
    """Say whether the index of some labels is a part of that of the series."""
    index = pd.RangeIndex(axis.end) if axis.index is None else axis.index
    if own is None or not (own.is_unique and index.is_unique):
        return False
    return bool((index.get_indexer(own) >= 0).all())
