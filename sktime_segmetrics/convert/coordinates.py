"""Positions, numbers and times as plain arrays that can be compared."""

import re
from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column
from sktime_segmetrics.errors import InputError, brief
from sktime_segmetrics.numerics.arrays import Array

# Positions stay below this, so that the sum of two still fits in 64 bits.
MAX_POSITION = 2**62 - 1
_NUMBER_OR_TIME = re.compile(r"\s*[\[(]?[-+]?\d([\d\s:/.,TZ+-]|days?)*[\])]?")
_START_OF_TIME = re.compile(r"\s*(\d{4}-\d\d|\d+:\d\d|-?\d+ days|\d+[./]\d+[./]\d+)")
_TIMEDELTA = re.compile(r"-?\d+ days?.*")
_CLOCK_TIME = re.compile(r"\d+(?::\d\d){1,2}(?:\.\d+)?")
_YEAR = re.compile(r"\d{4}\D")
_DATE = re.compile(r"\d{4}-")
_ZONE = re.compile(r":\d\d.*(?:Z|[+-]\d\d(?::?\d\d)?)$")


def is_number_or_time(text: str) -> bool:
    """Say whether text is a number, a time or an interval of them, and so no word.

    It need not be in a form that can be read.

    Examples
    --------
    >>> [is_number_or_time(text) for text in ("1,5", "31/03/2024 12:00", "2nd")]
    [True, True, False]
    """
    return _NUMBER_OR_TIME.fullmatch(text) is not None


def looks_like_time(text: str) -> bool:
    """Say whether text starts as a date, a clock time or a duration does."""
    return _START_OF_TIME.match(text) is not None


def as_coordinates(
    column: "Column | pd.Index[Any]", name: str
) -> tuple[Array, tzinfo | None]:
    """Return positions or times as one plain array, and their time zone.

    Whole numbers become int64, others float64, and zoned times UTC datetime64.
    """
    if isinstance(column, np.ndarray) and column.dtype.kind == "i":
        return np.asarray(column, np.int64), None
    if not len(column):
        return np.empty(0, np.int64), None
    missing = np.asarray(pd.isna(column))
    if missing.any():
        raise InputError(
            f"{name} has a missing position or time, in row {missing.argmax()}. Fill "
            "it in or drop the row."
        )
    if isinstance(column, np.ndarray) and column.dtype.kind in "uf":
        return _plain_numbers(column, name), None

    index: Any = column
    if column.dtype.kind in "OU":
        index = column.tolist()
    if not isinstance(index[0], str):
        # From a list of objects, pandas infers whether they are numbers or times.
        index = pd.Index(index)
        if isinstance(index, pd.PeriodIndex):
            index = index.to_timestamp()
    if isinstance(index, list) or index.dtype.kind not in "iufmM":
        index = _parse([str(cell).strip() for cell in index], name)
    if index.dtype.kind in "mM":
        times = time_index(index)
        return plain_times(times), getattr(times, "tz", None)
    return _plain_numbers(index.to_numpy(), name), None


def _plain_numbers(numbers: Array, name: str) -> Array:
    sizes = np.abs(numbers)
    if not sizes.max() <= MAX_POSITION:
        raise InputError(
            f"{name} has the position {numbers[sizes.argmax()]}, but positions must be "
            "finite and below 2**62."
        )
    if numbers.dtype.kind != "f":
        return numbers.astype(np.int64)
    # 0.29 * 100 is the position 29, though in floats it is a little less.
    whole = numbers.round()
    slack = np.minimum(2 * np.spacing(np.abs(whole)), 1e-4)
    if (np.abs(numbers - whole) <= slack).all():
        return whole.astype(np.int64)
    if numbers.dtype.itemsize < 8:
        # By way of text, a float32 of 0.1 becomes 0.1, and not 0.10000000149.
        numbers = numbers.astype(str)
    return numbers.astype(np.float64)


def _parse(text: list[str], name: str) -> Any:
    """Read back what ``to_csv`` writes. Other date formats would need a guess.

    The cells are plain text, as pandas' methods for text are slow on a few of them.
    """
    if not _DATE.match(text[0]):
        numbers = _as_numbers(text)
        if not numbers.hasnans:
            return numbers
        if all(map(_TIMEDELTA.fullmatch, text)):
            return pd.to_timedelta(text)
        if all(map(_CLOCK_TIME.fullmatch, text)):
            return _clock_times(text, name)

    zoned = np.array([_ZONE.search(cell) is not None for cell in text])
    # pandas would take "now" for a time, and a number among dates for a year.
    has_year = np.array([_YEAR.match(cell) is not None for cell in text])
    times = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce")
    unread = times.isna() | (zoned != zoned[0]) | ~has_year
    if not unread.any():
        return times if zoned[0] else times.tz_localize(None)

    numbers = _as_numbers(text)
    mostly_numbers = np.count_nonzero(numbers.notna()) > np.count_nonzero(~unread)
    row = numbers.isna().argmax() if mostly_numbers else unread.argmax()
    raise InputError(
        f"{name} has {brief(text[row])} where a position or a time should be. Write "
        "numbers plainly, with a decimal point. Write times like 2024-03-31 12:00, and "
        "give all or none of them a time zone.",
        in_python="pd.to_datetime with a format reads other times.",
    )


def _as_numbers(text: list[str]) -> "pd.Index[Any]":
    return pd.Index(pd.to_numeric(np.array(text, object), errors="coerce"))


def _clock_times(text: list[str], name: str) -> Any:
    """Read hours, minutes and seconds without a date as elapsed time."""
    short = [cell for cell in text if cell.count(":") == 1]
    if short:
        raise InputError(
            f"{name} has times such as {short[0]!r}, which may be hours and minutes, "
            "or minutes and seconds. Write all three, as in 0:12:30."
        )
    times = pd.to_timedelta(text)
    if not times.is_monotonic_increasing:
        raise InputError(
            f"{name} has clock times without a date, and they run backwards. If they "
            "pass midnight, add the dates. If they are several series, split them. "
            "Otherwise sort the rows."
        )
    return times


def segment_ends(
    starts: Column, ends: Column, name: str
) -> tuple[Array, Array, tzinfo | None]:
    """Return starts and ends as coordinates of one type, and their time zone."""
    first, tz = as_coordinates(starts, name)
    last, other_tz = as_coordinates(ends, name)
    if _describe(first, tz) != _describe(last, other_tz):
        raise InputError(
            f"{name} has {_describe(first, tz)} as starts, but "
            f"{_describe(last, other_tz)} as ends. Give both in one form."
        )
    if first.dtype == last.dtype and first.dtype.kind != "f":
        return first, last, tz
    both = np.concatenate((first, last))
    if both.dtype.kind == "f":
        both = merge_rounding(both, starts.dtype == "f4" or ends.dtype == "f4")
    return both[: len(starts)], both[len(starts) :], tz


def rounding_error(size: Any, span: float, narrow: bool = False) -> Any:
    """Return how far apart floats of this size may be and still be one point.

    That is a few roundings or, for values that were summed up along a ``span``, the
    rounding of very many. ``narrow`` says that they have been float32.
    """
    few = 2 * np.finfo(np.float32 if narrow else np.float64).eps * size
    return np.maximum(few, 1e-11 * np.minimum(size, span))


def merge_rounding(values: Array, narrow: bool = False) -> Array:
    """Make floats equal that differ only by rounding, as 0.1 + 0.2 and 0.3 do."""
    ordered, place = np.unique(values, return_inverse=True)
    # What should be 0 carries the rounding of the larger numbers that it came from.
    size = np.maximum(np.abs(ordered[1:]), np.median(np.abs(ordered)))
    apart = np.diff(ordered) > rounding_error(size, np.ptp(ordered), narrow)
    # Each group of near values takes its lowest.
    opens_group = np.append(True, apart)
    group = opens_group.cumsum() - 1
    return np.asarray(ordered[opens_group][group][place])


def time_index(index: Any) -> Any:
    """Return times as pandas' own kind of index, also if Arrow holds them."""
    kind = pd.DatetimeIndex if index.dtype.kind == "M" else pd.TimedeltaIndex
    return index if isinstance(index, kind) else kind(index)


def plain_times(index: Any) -> Array:
    """Return a view of a time index as a numpy array, in UTC if it has a zone."""
    return np.asarray(index.array, f"{index.dtype.kind}8[{index.unit}]")


def as_index(coordinates: Array, tz: tzinfo | None) -> "pd.Index[Any]":
    """Undo ``as_coordinates``, for showing coordinates to the user."""
    if tz is None:
        return pd.Index(coordinates)
    return pd.DatetimeIndex(coordinates).tz_localize("UTC").tz_convert(tz)


def show_span(start: Any, end: Any, tz: tzinfo | None = None) -> str:
    """Return a stretch as messages show it."""
    first, last = as_index(np.array([start, end]), tz)
    return f"[{first}, {last})"


def check_order(starts: Array, ends: Array, tz: tzinfo | None, name: str) -> None:
    """Refuse a row that ends before it starts."""
    backwards = starts > ends
    if np.count_nonzero(backwards):
        row = backwards.argmax()
        raise InputError(
            f"{name} has the reversed row {show_span(starts[row], ends[row], tz)}. "
            "A row must not end before it starts."
        )


def check_same_kind(
    name: str,
    values: Array,
    tz: tzinfo | None,
    other_name: str,
    others: Array,
    other_tz: tzinfo | None,
) -> None:
    """Refuse coordinates that cannot be compared."""
    first, second = _describe(values, tz), _describe(others, other_tz)
    if first == second:
        return
    raise InputError(
        f"{name} holds {first}, but {other_name} holds {second}. Give both in one "
        "form.",
        in_python="To give timestamps their true time zone, use tz_localize.",
    )


def _describe(coordinates: Array, tz: tzinfo | None) -> str:
    if coordinates.dtype.kind == "M":
        return f"timestamps {'without' if tz is None else 'with'} a time zone"
    return "timedeltas" if coordinates.dtype.kind == "m" else "numbers"


def check_length(n: object, name: str) -> int:
    """Return the length of a series, or refuse it."""
    if isinstance(n, bool) or not isinstance(n, (int, np.integer)):
        raise TypeError(f"{name} must be an int to give a length, but is {n!r}.")
    if not 0 < n < MAX_POSITION:
        raise ValueError(
            f"{name} gives the series {n} samples. It must not be empty, and must "
            "have fewer than 2**62."
        )
    return int(n)


def check_positions(positions: Array, n: int, name: str) -> None:
    """Refuse sorted positions that are not whole numbers from 0 to ``n``."""
    if positions.dtype.kind != "i":
        odd = (positions % 1).argmax() if positions.dtype.kind == "f" else 0
        fault = f"has {positions[odd]}, which is not a position"
    elif len(positions) and positions[0] < 0:
        fault = f"has the negative position {positions[0]}"
    elif len(positions) and positions[-1] > n:
        fault = f"reaches position {positions[-1]}, beyond the series' {n} samples"
    else:
        return
    raise InputError(f"{name} {fault}. Positions count whole samples from 0.")


def offsets(values: Array, origin: Array) -> Array:
    """Subtract in integers: floats are too coarse for nanoseconds since 1970."""
    if values.dtype.kind == "f":
        return np.asarray(values.astype(np.float64) - origin)
    # Centuries of nanoseconds wrap around in int64, but are right as unsigned.
    unsigned = (values.astype(np.int64) - origin.astype(np.int64)).view(np.uint64)
    wide = unsigned.max(initial=0) > MAX_POSITION
    return unsigned.astype(np.float64 if wide else np.int64)


def per_second(times: Array) -> float:
    """Return how many steps of these times' resolution make a second."""
    return {"s": 1, "ms": 1e3, "us": 1e6, "ns": 1e9}[np.datetime_data(times.dtype)[0]]
