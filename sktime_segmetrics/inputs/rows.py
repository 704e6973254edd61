"""Turn the columns of a table of segments into sorted ``Rows``."""

import re
from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.inputs.forms import TIME_UNITS, Ends, Form, Keywords, Rows
from sktime_segmetrics.inputs.header import Columns
from sktime_segmetrics.inputs.labels import (
    blank,
    label_column,
    unread_labels,
    unwrapped,
)
from sktime_segmetrics.model.columns import Column, as_column
from sktime_segmetrics.model.coordinates import (
    MAX_POSITION,
    as_coordinates,
    as_index,
    segment_ends,
)
from sktime_segmetrics.model.segmentation import are_consecutive, check_segments
from sktime_segmetrics.numerics.arrays import Array

_INTERVAL = re.compile(r"^\s*([\[(])([^,]+),([^,]+)([\])])\s*$")
_CLOSED = {"left": Ends.HALF_OPEN, "both": Ends.INCLUSIVE}


def table_rows(columns: Columns, starts: Column, said: Keywords) -> Form:
    """Read starts with their ends, with their durations, or alone."""
    name, labels = columns.name, label_column(columns, said)
    if said.duration is None and said.end is None:
        rows = log_rows(*as_coordinates(starts, name), labels, name, said.unit)
        return _with_unread(rows, columns, said)
    given = columns.get(said.end if said.duration is None else said.duration)
    if not len(starts):
        return _no_segments(labels)
    missing = blank(given)
    if said.duration is None:
        ends = _filled(given, starts, missing)
        kind = _CLOSED.get(said.closed or "", Ends.OPEN)
    else:
        ends, kind = _ends_after(starts, given, missing, said, name), Ends.HALF_OPEN
    rows = Rows(
        *segment_ends(starts, ends, name),
        labels,
        kind,
        said.unit,
        lasts_to_end=bool(missing.any()),
        from_durations=said.duration is not None,
        period=_period(ends),
    )
    if rows.lasts_to_end and (
        missing.sum() > 1 or rows.starts[missing.argmax()] < rows.starts.max()
    ):
        raise ValueError(
            f"{name} has a missing end, in row {missing.argmax()}, and only the last "
            "segment may lack one. If each lasts until the next, use "
            "as_segmentation(y, X, end=None). If the columns have slipped, as a comma "
            "at the end of each line makes them, read the file with index_col=False."
        )
    return _sorted(_with_unread(rows, columns, said), name)


def interval_rows(
    columns: Columns, intervals: Column, said: Keywords, default_unit: str | None = None
) -> Form:
    """Read a column of intervals, or of the text that ``to_csv`` makes of them."""
    name, labels = columns.name, label_column(columns, said)
    if labels is None and said.label == "auto" and "0" in map(str, columns.unread()):
        # to_csv's title for the values of a Series that has no name.
        labels = unwrapped(columns.get("0"), name)
    if not len(intervals):
        return _no_segments(labels)
    if isinstance(intervals.dtype, pd.IntervalDtype):
        left, right = interval_ends(intervals)
        closed = intervals.closed == "both"
    else:
        text = pd.Series(intervals, dtype=object).astype(str)
        parts = text.str.extract(_INTERVAL)
        if (unread := parts[0].isna()).any():
            raise ValueError(
                f"{name} has {text[unread].iloc[0]!r} among its intervals, which "
                "must look like [0, 30)."
            )
        left, right = parts[1].to_numpy(), parts[2].to_numpy()
        closed = (parts[0] == "[").all() and (parts[3] == "]").all()
    kind = _CLOSED.get(said.closed or "", Ends.BOUNDARIES)
    rows = Rows(
        *segment_ends(left, right, name), labels, kind, said.unit or default_unit
    )
    rows = _sorted(_with_unread(rows, columns, said), name)
    if closed and not said.closed and (rows.starts[1:] != rows.ends[:-1]).all():
        return rows._replace(end_kind=Ends.INCLUSIVE)
    return rows


def interval_ends(intervals: Any) -> tuple[Column, Column]:
    """Return the left and the right ends of pandas' array of intervals."""
    # The public `left` and `right` build an Index each, a third of a small call.
    return intervals._left, intervals._right


def log_rows(
    starts: Array, tz: tzinfo | None, labels: Column | None, name: str, unit: str | None
) -> Rows:
    """Return rows that each last until the next, and the last one to the end."""
    if not len(starts):
        raise ValueError(f"{name} has no rows, so no state lasts from any.")
    order = starts.argsort(kind="stable")
    starts, labels = starts[order], None if labels is None else labels[order]
    if (repeated := starts[1:] == starts[:-1]).any():
        raise ValueError(
            f"{name} has two rows that start at "
            f"{as_index(starts, tz)[int(repeated.argmax())]}. If it holds several "
            "annotators or series, split it, as with groupby. Otherwise keep one row "
            "of the two, as with drop_duplicates."
        )
    ends = np.append(starts[1:], starts[-1])
    return Rows(starts, ends, tz, labels, Ends.HALF_OPEN, unit, lasts_to_end=True)


def holds_intervals(values: Any, may_be_labels: bool = False) -> bool:
    """Say whether a column or an index holds intervals, or their text.

    Alone, categories or repeats of them are labels, such as ``pd.cut`` gives.
    """
    if isinstance(values.dtype, pd.IntervalDtype):
        return True
    if values.dtype.kind not in "OU" or not len(values):
        return False
    first = values[0]
    if not (
        _INTERVAL.match(first)
        if isinstance(first, str)
        else isinstance(first, pd.Interval)
    ):
        return False
    categories = isinstance(values.dtype, pd.CategoricalDtype)
    return not (may_be_labels and (categories or pd.Series(values).duplicated().any()))


def _no_segments(labels: Column | None) -> Rows:
    none = np.empty(0, np.int64)
    return Rows(none, none, None, labels, Ends.HALF_OPEN, None)


def _filled(ends: Column, starts: Column, missing: Array) -> Column:
    """Put a row's start in the place of its missing end."""
    if not missing.any():
        return ends
    both = [np.asarray(pd.Series(column).astype(object)) for column in (starts, ends)]
    return np.where(missing, *both)


def _ends_after(
    starts: Column, durations: Column, missing: Array, said: Keywords, name: str
) -> Column:
    first, tz = as_coordinates(starts, name)
    given, _ = as_coordinates(durations[~missing], name)
    if first.dtype.kind in "mM" and given.dtype.kind in "if":
        if said.unit not in TIME_UNITS and len(given):
            raise ValueError(
                f"{name} starts its rows at times, but its durations are numbers. Give "
                'their unit, such as unit="s".'
            )
        given = as_timedeltas(given, said.unit or "s")
    if given.dtype.kind == "M" or (given.dtype.kind == "m") != (
        first.dtype.kind in "mM"
    ):
        raise ValueError(
            f"{name} needs numbers as durations beside numbers as starts, and numbers "
            "or timedeltas beside times."
        )
    lengths = np.zeros(len(first), given.dtype)
    lengths[~missing] = given
    ends = first + lengths
    narrow = ends.dtype.kind == "f" and durations.dtype == "f4"
    return ends.astype("f4") if narrow else as_column(as_index(ends, tz), name)


def as_timedeltas(numbers: Array, unit: str) -> Array:
    """Return numbers of a unit of time, to the nearest nanosecond."""
    nanoseconds = round(TIME_UNITS[unit] * 1e9)
    if (np.abs(numbers.astype(float)) * nanoseconds > MAX_POSITION).any():
        raise ValueError(f"{np.abs(numbers).max()} {unit} is too long a time.")
    return np.asarray(np.round(numbers * nanoseconds).astype("m8[ns]"))


def _period(ends: Column) -> str | None:
    """Return the frequency of ends that name whole periods, such as "2024-03"."""
    first = ends[0]
    if isinstance(first, str) and re.fullmatch(r"\s*\d{4}-\d\d\s*", first):
        return "M"
    return first.freqstr if isinstance(first, pd.Period) else None


def _with_unread(rows: Rows, columns: Columns, said: Keywords) -> Rows:
    if rows.labels is not None or said.label != "auto":
        return rows
    constant, varied = unread_labels(columns, rows.ends - rows.starts)
    return rows._replace(constant_column=constant, distinct_column=varied)


def _sorted(rows: Rows, name: str) -> Rows:
    if are_consecutive(rows.starts, rows.ends):
        return rows
    # Of rows with one start, that which lasts to the end has no length yet.
    by_end = -(rows.ends > rows.starts).astype(int) if rows.lasts_to_end else rows.ends
    order = np.lexsort((by_end, rows.starts))
    labels = None if rows.labels is None else rows.labels[order]
    rows = rows._replace(
        starts=rows.starts[order], ends=rows.ends[order], labels=labels
    )
    check_segments(rows.starts, rows.ends, rows.tz, name)
    return rows
