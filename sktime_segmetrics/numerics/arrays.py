"""Users' sequences as arrays, and their positions and times as coordinates."""

from collections.abc import Iterable
from datetime import tzinfo
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Column: TypeAlias = Any  # a 1-D numpy array or pandas extension array

# Positions stay below this, so that the sum of two still fits in 64 bits.
MAX_POSITION = 2**62 - 1


def as_column(values: object, name: str) -> Column:
    """Return a sequence as a 1-D array, with every value unchanged."""
    if isinstance(values, (list, tuple, range)):
        values = _from_python(values, name)
    elif isinstance(values, (pd.Series, pd.Index)):
        plain = isinstance(values.dtype, (np.dtype, pd.SparseDtype))
        values = values.to_numpy() if plain else values.array
    if not isinstance(values, (np.ndarray, pd.api.extensions.ExtensionArray)):
        raise TypeError(
            f"{name} must be a pandas frame or Series, a list, a tuple, an array or a "
            f"Segmentation, but is of {type(values)}."
        )
    column: Column = values
    if column.ndim != 1 and column.shape[1:] != (1,):
        raise ValueError(
            f"{name} has the shape {column.shape}, but must have one column. For "
            "segments, use a frame with the columns start and end."
        )
    if isinstance(column, np.ma.MaskedArray):
        column = np.where(column.mask, np.array(None), column.data)
    return column if column.ndim == 1 else np.asarray(column)[:, 0]


def _from_python(values: list[Any] | tuple[Any, ...] | range, name: str) -> Array:
    try:
        array = np.array(values)
    except ValueError:
        raise ValueError(
            f"{name} holds sequences of different lengths. Several annotators go in "
            "a mapping from name to segmentation."
        ) from None
    # numpy turns [1, "1"] into text, and large integers beside NaN into floats.
    kind = array.dtype.kind
    if kind in "US" or (kind == "f" and (np.abs(array) >= 2**53).any()):
        return np.array(values, dtype=object)
    return array


def kind_of(column: Column) -> str:
    """Say whether a column holds "numbers", "times", "intervals" or "labels"."""
    dtype = column.dtype
    if dtype.kind in "iuf":
        return "numbers"
    if dtype.kind in "mM":
        return "times"
    if dtype.kind != "O" or isinstance(dtype, pd.CategoricalDtype):
        return "labels"
    inferred = pd.api.types.infer_dtype(column)
    if inferred.startswith(("date", "timedelta", "period")):
        return "times"
    if inferred.startswith("interval"):
        return "intervals"
    numeric = ("integer", "integer-na", "floating", "mixed-integer-float")
    return "numbers" if inferred in numeric else "labels"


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


def run_starts(values: Array) -> Array:
    """Return the positions at which a run of equal values starts."""
    new = np.empty(len(values), dtype=bool)
    new[:1] = True
    np.not_equal(values[1:], values[:-1], out=new[1:])
    return new.nonzero()[0]


def distinct(values: Array) -> Array:
    """Return the sorted distinct values, in linear time if they are sorted runs."""
    ordered = np.sort(values, kind="stable")
    return ordered[run_starts(ordered)]


def union(arrays: Iterable[Array]) -> Array:
    """Return the sorted values that are in any of these sorted arrays."""
    return distinct(np.concatenate(list(arrays)))


def with_missing(labels: Column, rows: Array) -> Column:
    """Return ``labels[rows]``, with a missing label where a row is -1."""
    # pandas' nullable types keep large integers exact beside a missing value.
    nullable: Column = pd.array(
        labels, dtype=object if labels.dtype == object else None
    )
    return nullable.take(rows, allow_fill=True)
