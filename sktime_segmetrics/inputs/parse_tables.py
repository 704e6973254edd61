"""Turn the columns of a table, or of a frame of intervals, into ``Rows``."""

import re
from collections.abc import Hashable, Iterable
from datetime import datetime
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, as_column, holds_floats
from sktime_segmetrics.convert.coordinates import as_coordinates, as_index, segment_ends
from sktime_segmetrics.errors import InputError, Remedy, TableQuestion
from sktime_segmetrics.inputs.doubts import ask_about_series
from sktime_segmetrics.inputs.forms import (
    WRITTEN_INDEX,
    Rows,
    RowsOrigin,
    Source,
    title_key,
)
from sktime_segmetrics.inputs.labels import unwrapped
from sktime_segmetrics.inputs.rulers import TIME_UNITS, as_timedeltas
from sktime_segmetrics.numerics.arrays import Array

LABEL_TITLES = ("label", "labels", "cluster")
_INTERVAL = re.compile(r"^\s*([\[(])([^,]+),([^,]+)([\])])\s*$")


class Columns:
    """A frame's columns, found by title whatever its case and the spaces around it."""

    def __init__(
        self, columns: dict[Any, Column], source: Source, keys: Iterable[str] = ()
    ) -> None:
        self.source, self.unread, self.titles = source, columns, [*columns]
        self.keys = [*(keys or map(title_key, columns))]

    @staticmethod
    def of(frame: pd.DataFrame, source: Source) -> "Columns":
        """Return the columns of a frame."""
        if not frame.columns.is_unique:
            raise InputError(f"{source.name} has two columns of one name. Keep one.")
        # The public `frame[title]` builds a Series, which is a sixth of a small call.
        arrays = frame._iter_column_arrays()  # type: ignore[operator]
        columns = (as_column(array, source.name) for array in arrays)
        return Columns(dict(zip(frame.columns.tolist(), columns, strict=True)), source)

    def find(self, *keys: str) -> Hashable | None:
        """Return the title of the one unread column that has any of these keys."""
        pairs = zip(self.titles, self.keys, strict=False)
        found = [title for title, key in pairs if key in keys and title in self.unread]
        if len(found) > 1:
            raise InputError(
                f"{self.source.name} has the columns {found}, which mean the same. "
                "Keep one."
            )
        return found[0] if found else None

    def take(self, title: Hashable) -> Column:
        """Return the column with this title, which then counts as read."""
        return self.unread.pop(self._existing(title))

    def take_times(self, title: Hashable) -> Column:
        """Return a column of positions or times. The first drops the empty rows."""
        found, source = self._existing(title), self.source
        if len(self.titles) > 1 and _blank(self.unread[found]).any():
            self._drop_empty_rows()
        source.time_titles = (*(source.time_titles or ()), found)
        return self.unread.pop(found)

    def take_labels(self, usual: Iterable[str] = LABEL_TITLES) -> Column | None:
        """Return the labels that the user has named, or that have a usual title."""
        label, source = self.source.keywords.label, self.source
        if label is None:
            return None
        title = self.find(*usual) if label == "auto" else self._existing(label)
        if title is None:
            return None
        source.label_title = title
        return unwrapped(self.unread.pop(title), source.name)

    def _existing(self, title: Hashable) -> Hashable:
        found = title if title in self.unread else self.find(title_key(title))
        if found is None:
            raise InputError(
                f"{self.source.name} has no column {title!r}. Its columns are "
                f"{self.titles}."
            )
        return found

    def _drop_empty_rows(self) -> None:
        if len(self.unread) < len(self.titles):
            return
        cells = [c for t, c in self.unread.items() if title_key(t) != WRITTEN_INDEX]
        filled = ~np.all([_blank(column) for column in cells], axis=0)
        # read_csv has made floats of the integers beside those rows' NaN.
        self.unread = {
            title: as_column(pd.Series(column[filled]).convert_dtypes(), "")
            for title, column in self.unread.items()
        }


def table_rows(columns: Columns, origin: RowsOrigin) -> Rows:
    """Read starts with their ends, with their durations, or alone."""
    source, keywords = columns.source, columns.source.keywords
    starts, labels = columns.take_times(keywords.start), columns.take_labels()
    ask_about_series(columns.unread, source.name)
    if keywords.duration is None and keywords.end is None:
        return log_rows(columns, starts, labels, origin)
    if keywords.duration is None:
        given = columns.take_times(keywords.end)
        missing, closed = _blank(given), keywords.closed
        ends = given
        if missing.any():
            ends = np.where(
                missing, *(pd.Series(c, dtype=object) for c in (starts, given))
            )
    else:
        given = columns.take(keywords.duration)
        missing, closed = _blank(given), "left"
        ends = _ends_after(starts, given, missing, source)
    first, last, tz = segment_ends(starts, ends, source.name)
    if missing.sum() > 1 or (missing.any() and first[missing][0] < first.max()):
        raise InputError(
            f"{source.name} has a missing end, in row {missing.argmax()}, and only the "
            "last row may lack one.",
            Remedy("If each row lasts until the next", keywords={"end": None}),
        )
    return Rows(
        first,
        last,
        tz,
        labels,
        source,
        origin,
        floats=holds_floats(starts) or (holds_floats(given) and not missing.any()),
        closed=closed,
        open_ended=bool(missing.any()),
        period=_period(ends[0]) if len(ends) else None,
        has_clock=bool(len(ends)) and _has_clock(ends[0], origin),
        other_columns=columns.unread,
    )


def log_rows(
    columns: Columns, times: Column, labels: Column | None, origin: RowsOrigin
) -> Rows:
    """Return rows that each last until the next, and the last one to the end."""
    starts, tz = as_coordinates(times, columns.source.name)
    order = starts.argsort(kind="stable")
    # Of two rows at one time, the later holds.
    order = order[np.append(np.diff(starts[order]).astype(bool), True)[: len(order)]]
    starts = starts[order]
    others = {t: c[order] for t, c in columns.unread.items() if title_key(t) != "end"}
    return Rows(
        starts,
        np.append(starts[1:], starts[-1:]),
        tz,
        None if labels is None else labels[order],
        columns.source,
        origin,
        floats=holds_floats(times),
        closed="left",
        open_ended=bool(len(starts)),
        other_columns=others,
    )


def interval_rows(columns: Columns, intervals: Column, origin: RowsOrigin) -> Rows:
    """Read a column of intervals, or of the text that ``to_csv`` makes of them."""
    source, labels = columns.source, columns.take_labels()
    if labels is None:
        labels = columns.take_labels(["0"])  # to_csv's title for a Series without one
    source.time_titles = None
    if isinstance(intervals.dtype, pd.IntervalDtype):
        # The public `left` and `right` build an Index each, a third of a small call.
        left, right = intervals._left, intervals._right
        both = intervals.closed == "both"
    else:
        text = pd.Series(intervals, dtype=object).astype(str)
        parts = text.str.extract(_INTERVAL)
        if (unread := parts[0].isna()).any():
            raise InputError(
                f"{source.name} has {text[unread].iloc[0]!r} among its intervals, "
                "which must look like [0, 30)."
            )
        left, right = parts[1].to_numpy(), parts[2].to_numpy()
        both = (parts[0] == "[").all() and (parts[3] == "]").all()
    starts, ends, tz = segment_ends(left, right, source.name)
    inclusive = both and not np.isin(starts, ends[starts < ends]).any()
    return Rows(
        starts,
        ends,
        tz,
        labels,
        source,
        origin,
        floats=holds_floats(left) or holds_floats(right),
        closed=source.keywords.closed or ("both" if inclusive else None),
        other_columns=columns.unread,
    )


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
    categories = isinstance(values.dtype, pd.CategoricalDtype)
    return not (may_be_labels and (categories or pd.Series(values).duplicated().any()))


def _ends_after(
    starts: Column, durations: Column, missing: Array, source: Source
) -> Column:
    name, unit = source.name, source.keywords.unit
    first, tz = as_coordinates(starts, name)
    given, _ = as_coordinates(durations[~missing], name)
    timed = first.dtype.kind in "mM"
    if timed and given.dtype.kind in "if":
        if unit not in TIME_UNITS and len(given):
            raise TableQuestion(
                f"{name} starts its rows at times, but its durations are numbers.",
                *(
                    Remedy(f"If they count {word}", keywords={"unit": each})
                    for each, word in (("s", "seconds"), ("min", "minutes"))
                ),
            )
        given = as_timedeltas(given, unit or "s")
    if given.dtype.kind == "M" or (given.dtype.kind == "m") != timed:
        raise InputError(
            f"The durations of {name} must be numbers or, beside times, timedeltas."
        )
    lengths = np.zeros(len(first), given.dtype)
    lengths[~missing] = given
    if timed and unit == "D" and not (lengths % np.timedelta64(1, "D")).any():
        # A day ends at the same time on the clock, even if it has 23 or 25 hours.
        local: Any = as_index(first, tz)
        ends = local if tz is None else local.tz_localize(None)
        ends = ends + pd.TimedeltaIndex(lengths).as_unit(ends.unit)
        summer = np.ones(len(ends), dtype=bool)
        return (ends.tz_localize(tz, summer, "shift_forward") if tz else ends).array
    ends = first + lengths
    narrow = ends.dtype.kind == "f" and "f4" in (starts.dtype, durations.dtype)
    return ends.astype("f4") if narrow else as_column(as_index(ends, tz), name)


def _period(end: object) -> str | None:
    """Return the frequency of an end that names a whole period, such as "2024-03"."""
    if isinstance(end, str) and re.fullmatch(r"\s*\d{4}-\d\d\s*", end):
        return "M"
    return end.freqstr if isinstance(end, pd.Period) else None


def _has_clock(end: object, origin: str) -> bool:
    # In a table, parse_dates makes midnights of bare dates, so only text can tell.
    if isinstance(end, str):
        return ":" in end
    return origin == "pairs" and isinstance(end, datetime)


def _blank(column: Column) -> Array:
    """Return which cells are missing, or hold nothing but spaces."""
    missing = np.asarray(pd.isna(column))
    if column.dtype.kind == "O" and not isinstance(column.dtype, pd.IntervalDtype):
        spaces = [isinstance(cell, str) and not cell.strip() for cell in column]
        return np.asarray(missing | np.array(spaces, dtype=bool))
    return missing
