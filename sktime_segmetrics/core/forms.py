"""Recognise the form of one argument: segments, change points or labels."""

import re
from datetime import tzinfo
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sktime_segmetrics.core.arrays import (
    Array,
    Column,
    as_column,
    as_coordinates,
    kind_of,
)
from sktime_segmetrics.core.segmentation import (
    Segmentation,
    interval_ends,
    per_sample,
    tile,
)

_LABEL_COLUMNS = ("label", "labels", "cluster")
_INTERVAL = re.compile(r"^\s*([\[(])([^,]+),([^,]+)([\])])\s*$")


class Points(NamedTuple):
    """Change points or labels per sample: the series' length decides which."""

    values: Column
    bare: bool  # a plain sequence of numbers, with no `ilocs` to say what it holds


_NO_DETECTIONS = Points(np.empty(0, np.int64), bare=False)


def recognise(y: object, n: int | None, name: str) -> Segmentation | Points:
    """Read ``y`` as far as is possible without the other argument."""
    form: Segmentation | Points
    if isinstance(y, Segmentation):
        form = y
    elif isinstance(y, pd.DataFrame):
        form = _frame(y, n, name)
    elif isinstance(y, pd.Series) and _holds_intervals(y.index):
        form = _intervals(as_column(y.index, name), as_column(y, name), name)
    else:
        form = _sequence(as_column(y, name), name)
    if isinstance(form, Segmentation) and not form.n_segments:
        return _NO_DETECTIONS
    return form


def _sequence(values: Column, name: str) -> Segmentation | Points:
    if not len(values):
        return _NO_DETECTIONS
    kind = kind_of(values)
    if kind == "intervals":
        return _intervals(values, None, name)
    if kind == "labels":
        return per_sample(values, name)
    return Points(values, bare=kind == "numbers")


def _frame(frame: pd.DataFrame, n: int | None, name: str) -> Segmentation | Points:
    if not len(frame):
        return _NO_DETECTIONS
    titles = frame.columns.tolist()
    keys = [str(title).strip().lower() for title in titles]

    def column(*wanted: str) -> Column | None:
        found = [t for t, key in zip(titles, keys, strict=True) if key in wanted]
        if len(found) > 1:
            raise ValueError(
                f"{name} has the columns {found}, which mean the same. Keep one."
            )
        return as_column(frame[found[0]], name) if found else None

    if "ilocs" in keys:
        ilocs = column("ilocs")
        if _holds_intervals(ilocs):
            return _intervals(ilocs, column(*_LABEL_COLUMNS), name)
        return Points(ilocs, bare=False)
    if "start" in keys and "end" in keys:
        starts, ends, tz = interval_ends(column("start"), column("end"), name)
        if _written_inclusively(starts, ends, n):
            ends = ends + 1
        return tile(starts, ends, tz, column(*_LABEL_COLUMNS), name)

    # read_csv makes the index a first column, and calls an unnamed Series "0".
    labels = column(*_LABEL_COLUMNS)
    if _holds_intervals(frame.index):
        labels = column("0") if labels is None else labels
        return _intervals(as_column(frame.index, name), labels, name)
    first = as_column(frame.iloc[:, 0], name) if keys else None
    if (len(keys) > 1 or keys == ["unnamed: 0"]) and _holds_intervals(first):
        return _intervals(first, column("0") if labels is None else labels, name)

    named = [key for key in keys if not key.startswith("unnamed: ")] or keys
    if len(named) == 1:
        return _label_column(column(*named), named[0], name)
    if labels is not None and len(frame) == n:
        return _label_column(labels, next(k for k in keys if k in _LABEL_COLUMNS), name)
    raise ValueError(
        f"{name} has the columns {titles}. A frame needs a column ilocs, the columns "
        "start and end, an IntervalIndex, or only one column, of labels per sample."
    )


def _label_column(labels: Column, key: str, name: str) -> Segmentation:
    if isinstance(labels.dtype, pd.IntervalDtype):
        return _intervals(labels, None, name)
    segmentation = per_sample(labels, name)
    if key == "labels" and _marks_points(segmentation):
        raise ValueError(
            f"{name} looks like a detector's `transform`: a column `labels` of 0s "
            "with isolated 1s, which mark change points and are no states. Score "
            "what `predict` returns or, if these are states, use "
            "Segmentation.from_labels."
        )
    return segmentation


def _marks_points(segmentation: Segmentation) -> bool:
    if segmentation.n_states != 2 or kind_of(segmentation.names) != "numbers":
        return False
    labels = pd.Series(segmentation.labels).to_numpy(dtype=float, na_value=np.nan)
    marks = (labels == 1) & (np.diff(segmentation.edges) == 1)
    return bool((marks | (labels == 0)).all())


def _holds_intervals(values: Any) -> bool:
    if isinstance(values.dtype, pd.IntervalDtype):
        return True
    if values.dtype.kind != "O" or not len(values):
        return False
    first = values[0]
    if isinstance(first, str):
        return _INTERVAL.match(first) is not None
    return isinstance(first, pd.Interval)


def _intervals(values: Column, labels: Column | None, name: str) -> Segmentation:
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
    if closed and _whole_numbers(starts, ends) and _steps(starts, ends).all():
        ends = ends + 1
    return tile(starts, ends, tz, labels, name)


def _written_inclusively(starts: Array, ends: Array, n: int | None) -> bool:
    if not _whole_numbers(starts, ends):
        return False
    if len(starts) == 1:
        # One row has no neighbour to go by, but (0, n - 1) is the whole series.
        return bool(starts[0] == 0 and ends[0] + 1 == n)
    return bool((_steps(starts, ends) == 1).all())


def _whole_numbers(starts: Array, ends: Array) -> bool:
    """Say if the ends can be inclusive. Reversed rows stay so, to be refused."""
    return starts.dtype.kind == ends.dtype.kind == "i" and bool((starts <= ends).all())


def _steps(starts: Array, ends: Array) -> Array:
    """Return the distance from each segment's end to the next one's start."""
    steps: Array = np.sort(starts)[1:] - np.sort(ends)[:-1]
    return steps


def sorted_points(points: Points, name: str) -> tuple[Array, tzinfo | None, bool]:
    """Return the distinct change points, their zone, and whether any was repeated."""
    values, tz = as_coordinates(points.values, name)
    if not np.count_nonzero(values[1:] <= values[:-1]):
        return values, tz, False
    unique = np.unique(values)
    return unique, tz, len(unique) < len(values)
