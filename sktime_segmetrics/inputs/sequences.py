"""Step two of reading, for a sequence: labels per sample, or change points."""

import re

import numpy as np
import pandas as pd

from sktime_segmetrics.inputs.choice import Candidate, Reading
from sktime_segmetrics.inputs.forms import Points, PointsOrLabels
from sktime_segmetrics.inputs.labels import (
    check_case,
    check_not_marks,
    check_not_scores,
    holds_stamps,
    tidy,
    unwrapped,
)
from sktime_segmetrics.inputs.rulers import (
    Ruler,
    has_numeric_index,
    has_time_index,
    rulers,
)
from sktime_segmetrics.inputs.series import check_same_index
from sktime_segmetrics.model.axis import Axis, IndexedAxis, OpenAxis, SampleAxis
from sktime_segmetrics.model.case import uncut
from sktime_segmetrics.model.columns import Column, kind_of
from sktime_segmetrics.model.coordinates import as_coordinates
from sktime_segmetrics.model.segmentation import Segmentation, cut_at
from sktime_segmetrics.numerics.arrays import Array, distinct

_NUMBER_OR_TIME = re.compile(r"\s*[-+]?\d[\d\s:/.,TZ+-]*(days?.*)?")


def could_be_points(form: PointsOrLabels) -> bool:
    """Say whether a sequence could be change points, while its length is no help."""
    values = form.values
    if form.in_ilocs:
        return True
    if form.only_labels or isinstance(values.dtype, pd.CategoricalDtype):
        return False
    text = isinstance(values[0], str) and _NUMBER_OR_TIME.fullmatch(values[0])
    if not text and kind_of(values) not in ("numbers", "times"):
        return False
    # Labels mostly repeat at once, which spares a look at all of them.
    return not any(_has_repeats(part) for part in (values[:50], values))


def _has_repeats(values: Column) -> bool:
    return len(pd.unique(values)) < len(values)


def literal_labels(runs: Segmentation, name: str) -> Segmentation:
    """Tidy the runs of values per sample that are known to be labels."""
    segmentation = tidy(runs)
    check_not_scores(segmentation, name)
    return segmentation


def per_sample(values: Column, name: str) -> Segmentation:
    """Read values per sample that are known to be labels."""
    return literal_labels(Segmentation.from_labels(unwrapped(values, name)), name)


def sequence_readings(form: PointsOrLabels, axis: Axis, name: str) -> list[Candidate]:
    """List the readings of a sequence that is not declared to be change points."""
    values, count = form.values, len(form.values)
    n = axis.samples if isinstance(axis, SampleAxis) else None
    if count == n and (not form.in_ilocs or _has_repeats(values)):
        if form.index is not None and axis.index is not None:
            check_same_index(name, form.index, "X", axis.index)
        segmentation = per_sample(values, name)
        if not form.no_marks:
            check_not_marks(segmentation, name)
        check_case(segmentation, name)
        return [Reading(segmentation, "labels per sample", {})]

    if form.only_labels:
        raise ValueError(form.only_labels)
    numbers = kind_of(values) == "numbers"
    if not numbers and not could_be_points(form) and not holds_stamps(values):
        raise _wrong_length(name, count, n, "")
    points, tz = as_coordinates(values, name)
    if np.count_nonzero(points[1:] <= points[:-1]):
        points = distinct(points)
    repeats = len(points) < count
    if isinstance(axis, OpenAxis) and (repeats or not form.in_ilocs):
        raise ValueError(
            f"{name} can be read in two ways while the length of the series is "
            "unknown: as labels per sample, or as change points whose last may be a "
            "boundary or the length. Pass X: the series, its index or its length."
        )
    if repeats and (not form.in_ilocs or count > (n or count)):
        raise _wrong_length(
            name,
            count,
            n,
            " It has repeats, so it is not change points either, unless you drop them "
            "with np.unique.",
        )
    if repeats and points.tolist() == [1]:
        raise ValueError(
            f"{name} has nothing but 1 in ilocs, {count} times. These are labels and "
            "not positions, as PyODDetector returns them. Pass the positions."
        )
    floats = points.dtype.kind == "f" or (numbers and _holds_floats(values))
    unit = None if floats and not form.in_ilocs else "position"
    readings = point_readings(Points(points, tz, unit), axis, name)
    if numbers and not (floats or form.in_ilocs or form.from_detector):
        readings += _as_seconds(points, axis, name)
    return readings


def crowd_at_start(points: Array, n: int) -> bool:
    """Say whether under 1 in 1,000 random sets of positions end as early as these."""
    last: int = points.item(-1)
    return 0 < last < n and (last / n) ** len(points) < 0.001


def _as_seconds(points: Array, axis: Axis, name: str) -> list[Candidate]:
    """List the reading that makes integers doubtful as positions, if there is one.

    On an index finer than a second, whole seconds taken for positions crowd at the
    start. Integers that do not are positions, as every library returns them.
    """
    if not (isinstance(axis, IndexedAxis) and crowd_at_start(points, axis.end)):
        return []
    if has_time_index(axis):
        unit = "s"
    elif has_numeric_index(axis) and axis.index.dtype.kind == "f":
        unit = "index"
    else:
        return []
    ruler = Ruler(unit, axis, name)
    try:
        seconds = ruler.coordinates(points, None)
    except ValueError:
        return []
    fit = not np.any(ruler.overhang(seconds))
    finer = ruler.at(seconds)[-1] > points[-1]
    return [point_reading(Points(points, None, unit), ruler)] if fit and finer else []


def _holds_floats(values: Column) -> bool:
    if values.dtype.kind == "O":
        return "float" in pd.api.types.infer_dtype(values)
    return bool(values.dtype.kind == "f")


def _wrong_length(name: str, count: int, n: int | None, more: str) -> ValueError:
    series = "a continuous axis has no samples" if n is None else f"the series has {n}"
    return ValueError(
        f"{name} has {count} values, which as labels are for {count} samples, but "
        f"{series}.{more} If rows were dropped, reindex it. If each starts a state, "
        "give a table of starts and labels to as_segmentation(y, X, end=None)."
    )


def point_readings(form: Points, axis: Axis, name: str) -> list[Candidate]:
    """List the readings of change points."""
    if not len(form.values):
        return [Reading(uncut(axis), "no change", {})]
    return [point_reading(form, r) for r in rulers(form.values, form.unit, axis, name)]


def point_reading(form: Points, ruler: Ruler) -> Candidate:
    """Read change points in one unit."""
    axis, doubtful = ruler.axis, False
    try:
        points = ruler.coordinates(form.values, form.tz)
    except ValueError as misfit:
        return misfit
    if ruler.unit != "position":
        early, late = ruler.overhang(points)
        if early.all() or late.all():
            return ruler.outside_error(points, form.tz)
        guessed = form.unit is None and points.dtype.kind == "i"
        doubtful = guessed and bool((early | late).any())
        points = distinct(ruler.at(points))
    segmentation = cut_at(points, axis.start, axis.end, axis.tz)
    return Reading(segmentation, ruler.meaning, {"unit": ruler.unit}, True, doubtful)
