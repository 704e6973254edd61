"""Positions, numbers and times as plain arrays that can be compared."""

from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column
from sktime_segmetrics.errors import InputError, Remedy
from sktime_segmetrics.numerics.arrays import Array

# Positions stay below this, so that the sum of two still fits in 64 bits.
MAX_POSITION = 2**62 - 1
_INT64 = np.dtype(np.int64)
_DATE_FORMATS = [
    (first, mark.join(parts) + clock)
    for first, parts in (("day", ["%d", "%m", "%Y"]), ("month", ["%m", "%d", "%Y"]))
    for mark in "/."
    for clock in ("", " %H:%M", " %H:%M:%S")
]


def as_coordinates(column: Column, name: str) -> tuple[Array, tzinfo | None]:
    """Return positions or times as one plain array, and their time zone.

    Whole numbers become int64, others float64, and zoned times UTC datetime64.
    """
    if isinstance(column, np.ndarray) and column.dtype.kind == "i":
        return column if column.dtype is _INT64 else column.astype(_INT64), None
    if not len(column):
        return np.empty(0, np.int64), None
    if pd.isna(column).any():
        raise InputError(
            f"{name} has a missing position or time, in row "
            f"{pd.isna(column).argmax()}. Fill it in or drop the row."
        )
    index = pd.Index(column.tolist() if column.dtype.kind == "O" else column)
    if isinstance(index, pd.PeriodIndex):
        index = index.to_timestamp()
    if index.dtype.kind not in "iufmM":
        index = _parse(index.astype(str).str.strip(), name)
    if index.dtype.kind in "mM":
        times = time_index(index)
        return plain_times(times), getattr(times, "tz", None)
    numbers = index.to_numpy()
    if not (np.abs(numbers) <= MAX_POSITION).all():
        raise ValueError(
            f"{name} has the position {numbers[np.abs(numbers).argmax()]}, but "
            "positions must be finite and below 2**62."
        )
    whole = numbers.round()
    # 0.29 * 100 is the position 29, though in floats it is a little less.
    if (
        numbers.dtype.kind != "f"
        or (
            np.abs(numbers - whole) <= np.minimum(2 * np.spacing(np.abs(whole)), 1e-4)
        ).all()
    ):
        return whole.astype(np.int64), None
    # By way of text, a float32 of 0.1 becomes 0.1, and not 0.10000000149.
    narrow = numbers.dtype.itemsize < 8
    return (numbers.astype(str) if narrow else numbers).astype(np.float64), None


def _parse(text: Any, name: str) -> Any:
    """Read back what ``to_csv`` writes. Other date formats would need a guess."""
    numbers = pd.Index(pd.to_numeric(text, errors="coerce"))
    if not numbers.hasnans:
        return numbers
    if text.str.fullmatch(r"-?\d+ days?.*").all():
        return pd.to_timedelta(text)
    if text.str.fullmatch(r"\d+(?::\d\d){1,2}(?:\.\d+)?").all():
        return _clock_times(text, name)
    zoned = text.str.contains(r":\d\d.*(?:Z|[+-]\d\d(?::?\d\d)?)$")
    times: pd.DatetimeIndex = pd.to_datetime(
        text, format="ISO8601", utc=True, errors="coerce"
    )
    # pandas would take "now" for a time, and a number among dates for a year.
    unread = times.isna() | (zoned != zoned[0]) | ~text.str.match(r"\d{4}\D")
    if not unread.any():
        return times if zoned[0] else times.tz_localize(None)
    mostly_numbers = numbers.notna().sum() > (~unread).sum()
    row = (numbers.isna() if mostly_numbers else unread).argmax()
    remedies = [
        Remedy(f"If the {first} comes first", f"pd.to_datetime(TIMES, format={form!r})")
        for first, form in _DATE_FORMATS
        if pd.to_datetime(text, format=form, errors="coerce").notna().all()
    ]
    raise InputError(
        f"{name} has {text[row]!r} where a position or a time should be. Numbers must "
        "be plain, with a decimal point. Times must look like 2024-03-31 12:00, and "
        "either all or none of them must have a time zone.",
        *remedies,
    )


def _clock_times(text: Any, name: str) -> Any:
    """Read hours, minutes and seconds without a date as elapsed time."""
    short = (text.str.count(":") == 1).any()
    times = pd.to_timedelta(text.where(text.str.count(":") == 2, "0:" + text))
    if times.is_monotonic_increasing and not short:
        return times
    as_text = "TIMES.astype(str)"
    readings = {"hours, minutes and seconds": f"pd.to_timedelta({as_text})"}
    if short:
        padded = f"{as_text}.str.replace(r'^(\\d+:[\\d.]+)$', r'0:\\1', regex=True)"
        readings = {"minutes and seconds": f"pd.to_timedelta({padded})"}
        if text.str.fullmatch(r"\d+:\d\d").all():
            readings["hours and minutes"] = f"pd.to_timedelta({as_text} + ':00')"
    remedies = [Remedy(f"If they are {how}", code) for how, code in readings.items()]
    if times.is_monotonic_increasing:
        cause = f"{name} has times such as {text[0]!r}, which do not say their unit."
        raise InputError(cause, *remedies)
    # A clock that reads earlier than the first row's has passed midnight.
    clock = [*readings.values()][-1]
    first = text[0] + ":00" * (text[0].count(":") == 1)
    next_day = f"pd.to_timedelta(1 * ({clock} < pd.Timedelta({first!r})), unit='D')"
    raise InputError(
        f"{name} has clock times without a date, and they run backwards. Either they "
        "pass midnight, or the rows are out of order. It is best to add the dates.",
        Remedy("If they pass midnight, within 24 hours", f"{clock} + {next_day}"),
        *(r._replace(when=f"{r.when}, out of order") for r in remedies),
    )


def segment_ends(
    starts: Column, ends: Column, name: str
) -> tuple[Array, Array, tzinfo | None]:
    """Return starts and ends as coordinates of one type, and their time zone."""
    first, last = as_coordinates(starts, name), as_coordinates(ends, name)
    if _describe(*first) != _describe(*last):
        raise InputError(
            f"{name} has {_describe(*first)} as starts, but {_describe(*last)} as "
            "ends. Give both in one form."
        )
    if first[0].dtype == last[0].dtype and first[0].dtype.kind != "f":
        return first[0], last[0], first[1]
    both = np.concatenate((first[0], last[0]))
    if both.dtype.kind == "f":
        both = merge_rounding(both, starts.dtype == "f4" or ends.dtype == "f4")
    return both[: len(starts)], both[len(starts) :], first[1]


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
    firsts = np.append(True, apart)
    return np.asarray(ordered[firsts][firsts.cumsum() - 1][place])


def time_index(index: Any) -> Any:
    """Return times as pandas' own kind of index, also if Arrow holds them."""
    kind = pd.DatetimeIndex if index.dtype.kind == "M" else pd.TimedeltaIndex
    return index if isinstance(index, kind) else kind(index)


def plain_times(index: Any) -> Array:
    """Return a view of a time index as a numpy array, in UTC if it has a zone."""
    return np.asarray(index.array.view("i8")).view(f"{index.dtype.kind}8[{index.unit}]")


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
    if np.count_nonzero(backwards := starts > ends):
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
    remedies = []
    if values.dtype.kind == others.dtype.kind:
        zone = None if other_tz is None else str(other_tz)
        local = f"TIMES.map(lambda time: pd.Timestamp(time).tz_localize({zone!r}))"
        remedies = [Remedy("If both show the same local clock", local)]
    raise InputError(
        f"{name} holds {first}, but {other_name} holds {second}. Give both in one "
        "form.",
        *remedies,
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
        floats = positions.dtype.kind == "f"
        odd = positions[(positions % 1).argmax() if floats else 0]
        fault = f"has {odd}, which is not a position"
    elif len(positions) and positions.item(0) < 0:
        fault = f"has the negative position {positions[0]}"
    elif len(positions) and positions.item(-1) > n:
        fault = f"reaches position {positions[-1]}, beyond the series' {n} samples"
    else:
        return
    raise InputError(
        f"{name} {fault}. Positions are whole numbers that count samples from 0."
    )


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
