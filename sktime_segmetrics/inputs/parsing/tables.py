"""Turn the columns of a table, or of a frame of intervals, into ``Rows``."""

import re
from collections.abc import Hashable, Iterable
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, as_column, holds_floats
from sktime_segmetrics.convert.coordinates import as_coordinates, as_index, segment_ends
from sktime_segmetrics.errors import Choice, InputError, TableQuestion, brief
from sktime_segmetrics.inputs.doubts.several_series import (
    check_order_of_starts,
    check_titles_of_series,
)
from sktime_segmetrics.inputs.forms import (
    WRITTEN_INDEX,
    Rows,
    RowsOrigin,
    Source,
    title_key,
)
from sktime_segmetrics.inputs.labels import tidied, unwrapped
from sktime_segmetrics.inputs.placing.lookup import TIME_UNITS, as_timedeltas
from sktime_segmetrics.numerics.arrays import Array

LABEL_TITLES = ("label", "labels", "cluster")
_MONTH = re.compile(r"\s*\d{4}-\d\d\s*")
_INTERVAL = re.compile(r"^\s*([\[(])([^,]+),([^,]+)([\])])\s*$")
UNTIL_THE_NEXT = Choice("If each row lasts until the next starts", "end", None)


class FrameColumns:
    """The columns of a frame while it is parsed. Each is taken for one role at most.

    A title is found whatever its case and the spaces around it.
    """

    def __init__(self, columns: dict[Any, Column], source: Source) -> None:
        self.name, self.keywords = source.name, source.keywords
        self.titles = list(columns)
        self.used: dict[str, Hashable] = {}
        self.unused = columns

    @staticmethod
    def of(frame: pd.DataFrame, source: Source) -> "FrameColumns":
        """Return the columns of a frame."""
        columns = {}
        for title, column in frame.items():
            if title in columns:
                raise InputError(f"{source.name} has two columns {title!r}. Keep one.")
            columns[title] = as_column(column, source.name)
        return FrameColumns(columns, source)

    def source(self) -> Source:
        """Return the record of which columns were taken, for the finished form."""
        return Source(self.name, self.keywords, dict(self.used), dict(self.unused))

    def has(self, key: str) -> bool:
        """Say whether a column has this title."""
        return key in map(title_key, self.titles)

    def take(self, role: str, title: Hashable) -> Column:
        """Return the column with this title, which then counts as used."""
        self.used[role] = found = self._existing(title)
        return self.unused.pop(found)

    def take_places(self, role: str, title: Hashable) -> Column:
        """Take the first column of positions or times, and drop the empty rows."""
        if len(self.titles) > 1 and _blank(self.unused[self._existing(title)]).any():
            self._drop_empty_rows()
        return self.take(role, title)

    def take_labels(self, usual: Iterable[str] = LABEL_TITLES) -> Column | None:
        """Take the labels that the user has named, or that have a usual title."""
        title = self.keywords.label
        if title == "auto":
            title = self._find(*usual)
        if title is None:
            return None
        return unwrapped(self.take("label", title), self.name)

    def _find(self, *keys: str) -> Hashable | None:
        """Return the title of the one unused column that has any of these keys."""
        found = [title for title in self.unused if title_key(title) in keys]
        if len(found) > 1:
            raise InputError(
                f"{self.name} has the columns {found}, which mean the same. Keep one."
            )
        return found[0] if found else None

    def _existing(self, title: Hashable) -> Hashable:
        found = title if title in self.unused else self._find(title_key(title))
        if found is None:
            raise InputError(
                f"{self.name} has no column {title!r}. Its columns are "
                f"{brief(self.titles)}."
            )
        return found

    def _drop_empty_rows(self) -> None:
        blanks = []
        for title, column in self.unused.items():
            if title_key(title) != WRITTEN_INDEX:
                blanks.append(_blank(column))
        filled = ~np.all(blanks, axis=0)
        for title, column in self.unused.items():
            # read_csv has made floats of the integers beside those rows' NaN.
            restored = pd.Series(column[filled]).convert_dtypes()
            self.unused[title] = as_column(restored, self.name)


def table_rows(table: FrameColumns, origin: RowsOrigin) -> Rows:
    """Read starts with their ends, with their durations, or alone."""
    keywords = table.keywords
    starts = table.take_places("start", keywords.start)
    labels = table.take_labels()
    given = None
    if keywords.duration is not None:
        given = table.take("duration", keywords.duration)
    elif keywords.end is not None:
        given = table.take("end", keywords.end)
    check_titles_of_series(table.name, table.unused)
    check_order_of_starts(table.name, starts, table.unused)
    if given is None:
        return rows_until_next(table, starts, labels, origin)

    # A row without an end gets its start as one, until it is placed on the axis.
    if keywords.duration is None:
        ends, missing, closed = given, _blank(given), keywords.closed
        if missing.any():
            as_objects = pd.Series(starts, dtype=object), pd.Series(given, dtype=object)
            ends = np.where(missing, *as_objects)
    else:
        missing, closed = _blank(given), "left"
        ends = _ends_after(starts, given, missing, table)
    first, last, tz = segment_ends(starts, ends, table.name)

    open_ended = bool(missing.any())
    if open_ended:
        only_the_last = missing.sum() == 1 and first[missing][0] == first.max()
        if not only_the_last:
            raise _missing_ends(table, missing, set(last) <= set(first))
    # Beside a missing end, read_csv makes floats of integers too.
    has_float_ends = holds_floats(given) and not open_ended
    return Rows(
        source=table.source(),
        origin=origin,
        starts=first,
        ends=last,
        tz=tz,
        labels=None if labels is None else tidied(labels),
        floats=holds_floats(starts) or has_float_ends,
        closed=closed,
        open_ended=open_ended,
        period=_period(ends),
        has_clock=_has_clock(ends, origin),
    )


def _missing_ends(table: FrameColumns, missing: Array, rows_touch: bool) -> InputError:
    """Return the refusal of rows without an end, other than the last."""
    if missing.all():  # so its cells have probably slipped into other columns
        title = table.used.get("end", table.used.get("duration"))
        return InputError(
            f"The column {title!r} of {table.name} is empty. Check the separators, or "
            "drop that column."
        )
    return InputError(
        f"{table.name} has a missing end, in row {missing.argmax()}, and only the last "
        "row may lack one. Fill it in.",
        *([UNTIL_THE_NEXT] if rows_touch else []),
    )


def rows_until_next(
    table: FrameColumns, times: Column, labels: Column | None, origin: RowsOrigin
) -> Rows:
    """Return rows that each last until the next, and the last one to the end."""
    starts, tz = as_coordinates(times, table.name)
    order = starts.argsort(kind="stable")
    # Of two rows at one time, the later holds.
    holds = np.ones(len(order), dtype=bool)
    holds[:-1] = starts[order][1:] != starts[order][:-1]
    order = order[holds]
    starts = starts[order]

    unused = {}
    for title, column in table.unused.items():
        if title_key(title) != "end":
            unused[title] = column[order]
    return Rows(
        source=table.source()._replace(unused=unused),
        origin=origin,
        starts=starts,
        ends=np.append(starts[1:], starts[-1:]),
        tz=tz,
        labels=None if labels is None else tidied(labels[order]),
        floats=holds_floats(times),
        closed="left",
        open_ended=len(starts) > 0,
    )


def interval_rows(table: FrameColumns, intervals: Column, origin: RowsOrigin) -> Rows:
    """Read a column of intervals, or of the text that ``to_csv`` makes of them."""
    labels = table.take_labels()
    if labels is None and table.unused:
        labels = table.take_labels(["0"])  # to_csv's title for a Series without one
    if isinstance(intervals, pd.arrays.IntervalArray):
        left = as_column(intervals.left, table.name)
        right = as_column(intervals.right, table.name)
        closed_both = str(intervals.closed) == "both"
    else:
        left, right, closed_both = _split_intervals(intervals, table.name)
    starts, ends, tz = segment_ends(left, right, table.name)

    closed = table.keywords.closed
    # Intervals such as [0, 5] and [5, 10] share an end, so that cannot be a sample.
    if (
        closed is None
        and closed_both
        and not np.isin(starts, ends[starts < ends]).any()
    ):
        closed = "both"
    return Rows(
        source=table.source(),
        origin=origin,
        starts=starts,
        ends=ends,
        tz=tz,
        labels=None if labels is None else tidied(labels),
        floats=holds_floats(left) or holds_floats(right),
        closed=closed,
    )


def _split_intervals(intervals: Column, name: str) -> tuple[Array, Array, bool]:
    """Return the two ends of text such as "[0, 30)", and whether both are included."""
    text = pd.Series(intervals, dtype=object).astype(str)
    parts = text.str.extract(_INTERVAL)
    opening, left, right, closing = (parts[number] for number in range(4))
    if opening.isna().any():
        raise InputError(
            f"{name} has {text[opening.isna()].iloc[0]!r} among its intervals, which "
            "must look like [0, 30)."
        )
    closed_both = bool((opening == "[").all() and (closing == "]").all())
    return left.to_numpy(), right.to_numpy(), closed_both


def holds_intervals(values: Any, may_be_labels: bool = False) -> bool:
    """Say whether a column or an index holds intervals, or their text.

    In a lone column, categories or repeats of them are labels, as ``pd.cut`` gives.
    """
    if values.dtype.kind not in "OU":
        return False
    if isinstance(values.dtype, pd.IntervalDtype):
        return True
    first = values[0] if len(values) else None
    is_text = isinstance(first, str) and _INTERVAL.match(first)
    if not (is_text or isinstance(first, pd.Interval)):
        return False
    if not may_be_labels:
        return True
    is_categorical = isinstance(values.dtype, pd.CategoricalDtype)
    return not (is_categorical or pd.Series(values).duplicated().any())


def _ends_after(
    starts: Column, durations: Column, missing: Array, table: FrameColumns
) -> Column:
    """Add durations to starts. A missing duration counts as 0."""
    name, unit = table.name, table.keywords.unit
    first, tz = as_coordinates(starts, name)
    given, _ = as_coordinates(durations[~missing], name)
    timed = first.dtype.kind in "mM"
    if timed and given.dtype.kind in "if":
        if unit not in TIME_UNITS and len(given):
            raise TableQuestion(
                f"{name} starts its rows at times, but its durations are numbers.",
                Choice("If they are seconds", "unit", "s"),
                Choice("If they are minutes", "unit", "min"),
            )
        given = as_timedeltas(given, unit or "s")
    if given.dtype.kind == "M" or (given.dtype.kind == "m") != timed:
        raise InputError(
            f"The durations of {name} must be numbers or, beside times, timedeltas."
        )
    lengths = np.zeros(len(first), given.dtype)
    lengths[~missing] = given

    if timed and unit == "D" and not (lengths % np.timedelta64(1, "D")).any():
        return _days_later(as_index(first, tz), lengths)
    ends = first + lengths
    if ends.dtype.kind == "f" and "f4" in (starts.dtype, durations.dtype):
        return ends.astype("f4")  # so that they are allowed the rounding of float32
    return as_column(as_index(ends, tz), name)


def _days_later(starts: Any, days: Array) -> Column:
    """Add whole days by the clock, on which a day may have 23 or 25 hours."""
    tz = getattr(starts, "tz", None)
    on_clock = starts if tz is None else starts.tz_localize(None)
    ends = on_clock + pd.TimedeltaIndex(days).as_unit(on_clock.unit)
    if tz is not None:
        summer = np.ones(len(ends), dtype=bool)  # the first, if a time comes twice
        ends = ends.tz_localize(tz, summer, "shift_forward")
    return as_column(ends, "ends")


def _period(ends: Column) -> str | None:
    """Return the frequency of ends that all name a whole period, such as "2024-03"."""
    if isinstance(ends, pd.arrays.PeriodArray):
        return str(ends.freqstr)
    if ends.dtype.kind not in "OU":
        return None
    frequencies = set()
    for end in ends.tolist():
        if isinstance(end, pd.Period):
            frequencies.add(end.freqstr)
        elif isinstance(end, str) and _MONTH.fullmatch(end):
            frequencies.add("M")
        else:
            return None
    return frequencies.pop() if len(frequencies) == 1 else None


def _has_clock(ends: Column, origin: str) -> bool:
    """Say whether any end is written with a time of day."""
    if ends.dtype.kind not in "OU":
        return False
    for end in ends.tolist():
        # In a table, parse_dates makes midnights of bare dates, so only text can tell.
        if isinstance(end, datetime) and origin == "pairs":
            return True
        if isinstance(end, str) and ":" in end:
            return True
    return False


def _blank(column: Column) -> Array:
    """Return which cells are missing, or hold nothing but spaces."""
    missing = np.asarray(pd.isna(column))
    if column.dtype.kind != "O" or isinstance(column.dtype, pd.IntervalDtype):
        return missing
    spaces = [isinstance(cell, str) and not cell.strip() for cell in column.tolist()]
    return np.asarray(missing | np.array(spaces, bool))
