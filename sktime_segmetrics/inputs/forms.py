"""Recognise the form of one argument: segments, change points or labels."""

import re
from datetime import tzinfo
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sktime_segmetrics.inputs.series import look_up
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.model.columns import Column, as_column, kind_of
from sktime_segmetrics.model.coordinates import as_coordinates
from sktime_segmetrics.model.segmentation import (
    Segmentation,
    interval_ends,
    lay_out,
    per_sample,
)
from sktime_segmetrics.numerics.arrays import Array

_LABEL_COLUMNS = ("label", "labels", "cluster")
_INTERVAL = re.compile(r"^\s*([\[(])([^,]+),([^,]+)([\])])\s*$")


class PointsOrLabels(NamedTuple):
    """Change points or labels per sample: the series' length decides which."""

    values: Column
    bare: bool  # a plain sequence of numbers, with no `ilocs` to say what it holds


_NO_DETECTIONS = PointsOrLabels(np.empty(0, np.int64), bare=False)


def recognise(y: object, axis: Axis | None, name: str) -> Segmentation | PointsOrLabels:
    """Read ``y`` as far as is possible without the other argument."""
    form: Segmentation | PointsOrLabels
    if isinstance(y, Segmentation):
        form = y
    elif isinstance(y, pd.DataFrame):
        form = _frame(y, axis, name)
    elif isinstance(y, pd.Series) and _holds_intervals(y.index):
        form = _intervals(as_column(y.index, name), as_column(y, name), axis, name)
    else:
        form = _sequence(as_column(y, name), axis, name)
        if (
            isinstance(form, PointsOrLabels)
            and form.bare
            and getattr(y, "name", None) == "labels"
        ):
            _refuse_marks(per_sample(form.values, name), name)
    if isinstance(form, Segmentation) and not form.n_segments:
        return _NO_DETECTIONS
    return form


def _sequence(
    values: Column, axis: Axis | None, name: str
) -> Segmentation | PointsOrLabels:
    if not len(values):
        return _NO_DETECTIONS
    kind = kind_of(values)
    if kind == "intervals":
        return _intervals(values, None, axis, name)
    if kind == "labels":
        return per_sample(values, name)
    return PointsOrLabels(values, bare=kind == "numbers")


class _Columns:
    """A frame's columns, by their titles in lower case."""

    def __init__(self, frame: pd.DataFrame, name: str) -> None:
        self.frame, self.name, self.titles = frame, name, frame.columns.tolist()
        self.keys = [str(title).strip().lower() for title in self.titles]

    def get(self, *wanted: str) -> Column:
        """Return the one column that has any of these titles, or None."""
        found = [t for t, k in zip(self.titles, self.keys, strict=True) if k in wanted]
        if len(found) > 1:
            raise ValueError(
                f"{self.name} has the columns {found}, which mean the same. Keep one."
            )
        return as_column(self.frame[found[0]], self.name) if found else None


def _frame(
    frame: pd.DataFrame, axis: Axis | None, name: str
) -> Segmentation | PointsOrLabels:
    if not len(frame):
        return _NO_DETECTIONS
    columns, n = _Columns(frame, name), None if axis is None else axis.end
    labels = columns.get(*_LABEL_COLUMNS)
    if "ilocs" in columns.keys:
        ilocs = columns.get("ilocs")
        if _holds_intervals(ilocs):
            return _intervals(ilocs, labels, axis, name)
        if (
            labels is not None
            and len(frame) == n
            and np.array_equal(ilocs, np.arange(n))
        ):
            return per_sample(labels, name)
        return PointsOrLabels(ilocs, bare=False)
    if "start" in columns.keys and "end" in columns.keys:
        starts, ends, tz = interval_ends(columns.get("start"), columns.get("end"), name)
        samples = _samples(starts, ends, tz, axis, name)
        if samples and _rows_are_inclusive(*samples, n):
            starts, ends, tz = samples[0], samples[1] + 1, None
        return lay_out(starts, ends, tz, labels, name)
    if (intervals := _untitled_intervals(columns)) is not None:
        # to_csv calls the values of an unnamed Series "0".
        if labels is None and "0" in columns.keys:
            labels = None if _holds_intervals(columns.get("0")) else columns.get("0")
        return _intervals(intervals, labels, axis, name)

    keys = [k for k in columns.keys if not k.startswith("unnamed: ")] or columns.keys
    if labels is not None and len(frame) == n:
        keys = [key for key in keys if key in _LABEL_COLUMNS]
    if len(keys) != 1:
        raise ValueError(
            f"{name} has the columns {columns.titles}. A frame needs a column ilocs, "
            "the columns start and end, an IntervalIndex, or only one column, of "
            "labels per sample."
        )
    segmentation = per_sample(columns.get(*keys), name)
    if keys == ["labels"]:
        _refuse_marks(segmentation, name)
    return segmentation


def _untitled_intervals(columns: _Columns) -> Column | None:
    """Find intervals in the index, or in the first column, where read_csv puts it."""
    if _holds_intervals(columns.frame.index):
        return as_column(columns.frame.index, columns.name)
    if not columns.keys:
        return None
    first = as_column(columns.frame.iloc[:, 0], columns.name)
    if len(columns.keys) == 1 and columns.keys != ["unnamed: 0"]:
        # A lone column of text or categories, as pd.cut gives, holds labels.
        return first if kind_of(first) == "intervals" else None
    return first if _holds_intervals(first) else None


def _refuse_marks(segmentation: Segmentation, name: str) -> None:
    if segmentation.n_states != 2 or kind_of(segmentation.names) != "numbers":
        return
    labels = pd.Series(segmentation.labels).to_numpy(dtype=float, na_value=np.nan)
    if ((labels == 0) | (labels == 1) & (np.diff(segmentation.edges) == 1)).all():
        raise ValueError(
            f"{name} looks like a detector's `transform`: a column `labels` of 0s "
            "with isolated 1s, which mark change points and are no states. Score "
            "what `predict` returns or, if these are states, use "
            "Segmentation.from_labels."
        )


def _holds_intervals(values: Any) -> bool:
    if isinstance(values.dtype, pd.IntervalDtype):
        return True
    if values.dtype.kind not in "OU" or not len(values):
        return False
    first = values[0]
    if isinstance(first, str):
        return _INTERVAL.match(first) is not None
    return isinstance(first, pd.Interval)


def _intervals(
    values: Column, labels: Column | None, axis: Axis | None, name: str
) -> Segmentation:
    if isinstance(values.dtype, pd.IntervalDtype):
        # The public `left` and `right` build an Index each, a third of a small call.
        left, right = values._left, values._right
        closed = values.closed == "both"
    else:
        text = pd.Series(values, dtype=object).astype(str)
        parts = text.str.extract(_INTERVAL)
        if (unread := parts[0].isna()).any():
            raise ValueError(
                f"{name} has {text[unread].iloc[0]!r} among its intervals, which "
                "must look like [0, 30)."
            )
        left, right = parts[1].to_numpy(), parts[2].to_numpy()
        closed = (parts[0] == "[").all() and (parts[3] == "]").all()
    starts, ends, tz = interval_ends(left, right, name)
    samples = _samples(starts, ends, tz, axis, name) if closed else None
    if samples and _steps(*samples).all():
        starts, ends, tz = samples[0], samples[1] + 1, None
    return lay_out(starts, ends, tz, labels, name)


def _samples(
    starts: Array, ends: Array, tz: tzinfo | None, axis: Axis | None, name: str
) -> tuple[Array, Array] | None:
    """Return positions if each end names a sample, as only then can it be inclusive."""
    if (starts > ends).any():
        return None
    if ends.dtype.kind in "mM" and axis is not None:
        starts, last = np.split(look_up(axis, np.append(starts, ends), tz, name), 2)
        named, _ = as_coordinates(axis.locate(last), name)
        return (starts, last) if ((named == ends) & (last < axis.end)).all() else None
    return (starts, ends) if starts.dtype.kind == ends.dtype.kind == "i" else None


def _rows_are_inclusive(starts: Array, ends: Array, n: int | None) -> bool:
    if len(starts) == 1:
        # One row has no neighbour to go by, but (0, n - 1) is the whole series.
        return bool(starts[0] == 0 and ends[0] + 1 == n)
    return bool((_steps(starts, ends) == 1).all())


def _steps(starts: Array, ends: Array) -> Array:
    """Return the distance from each segment's end to the next one's start."""
    steps: Array = np.sort(starts)[1:] - np.sort(ends)[:-1]
    return steps


def sorted_points(
    points: PointsOrLabels, name: str
) -> tuple[Array, tzinfo | None, bool]:
    """Return the distinct change points, their zone, and whether any was repeated."""
    values, tz = as_coordinates(points.values, name)
    if not np.count_nonzero(values[1:] <= values[:-1]):
        return values, tz, False
    unique = np.unique(values)
    return unique, tz, len(unique) < len(values)
