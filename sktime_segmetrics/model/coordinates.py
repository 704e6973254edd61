"""Positions, numbers and times as plain arrays that can be compared."""

from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.model.columns import Column
from sktime_segmetrics.numerics.arrays import Array

# Positions stay below this, so that the sum of two still fits in 64 bits.
MAX_POSITION = 2**62 - 1


def as_coordinates(column: Column, name: str) -> tuple[Array, tzinfo | None]:
    """Return positions or times as one plain array, and their time zone.

    Whole numbers become int64, others float64, and zoned times UTC datetime64.
    """
    if not len(column):
        return np.empty(0, np.int64), None
    if isinstance(column, np.ndarray) and column.dtype.kind == "i":
        return column.astype(np.int64, copy=False), None
    if pd.isna(column).any():
        raise ValueError(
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
    return numbers.astype(np.float64 if (numbers % 1).any() else np.int64), None


def _parse(text: Any, name: str) -> Any:
    """Read back what ``to_csv`` writes. Other date formats would need a guess."""
    numbers = pd.Index(pd.to_numeric(text, errors="coerce"))
    if not numbers.hasnans:
        return numbers
    if text.str.contains("day").all():
        return pd.to_timedelta(text)
    zoned = text.str.contains(r"(?:Z|[+-]\d\d:?\d\d)$")
    times: pd.DatetimeIndex = pd.to_datetime(
        text, format="ISO8601", utc=True, errors="coerce"
    )
    unread = times.isna() | (zoned != zoned[0])
    if unread.any():
        row = (numbers.isna() if numbers.notna().any() else unread).argmax()
        raise ValueError(
            f"{name} has {text[row]!r} where a position or time should be. Give "
            "numbers, or times like 2024-03-31 12:00, all with or all without a zone."
        )
    return times if zoned[0] else times.tz_localize(None)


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


def describe(coordinates: Array, tz: tzinfo | None) -> str:
    """Name the kind of coordinates. Only those of one kind can be compared."""
    if coordinates.dtype.kind == "M":
        return f"timestamps {'without' if tz is None else 'with'} a time zone"
    return "timedeltas" if coordinates.dtype.kind == "m" else "numbers"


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
