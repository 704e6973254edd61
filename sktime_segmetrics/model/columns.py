"""Any sequence as one plain column."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.numerics.arrays import Array

Column: TypeAlias = Any  # a 1-D numpy array or pandas extension array
SequenceLike: TypeAlias = "Sequence[Any] | Array | pd.Series[Any] | pd.Index[Any]"


def as_column(values: object, name: str) -> Column:
    """Return a sequence as a 1-D array, with every value unchanged."""
    values = as_pandas(values)
    if isinstance(values, (list, tuple, range)):
        values = _from_python(values)
    elif isinstance(values, (pd.Series, pd.Index)):
        plain = isinstance(values.dtype, (np.dtype, pd.SparseDtype))
        values = values.to_numpy() if plain else values.array
    elif isinstance(values, pd.DataFrame) and values.shape[1] == 1:
        return as_column(values.iloc[:, 0], name)
    if not isinstance(values, (np.ndarray, pd.api.extensions.ExtensionArray)):
        raise TypeError(
            f"{name} must be a Series, a list, a tuple, an array or a frame, but is "
            f"of type {type(values).__name__}."
        )
    column: Column = values
    if column.ndim != 1 and column.shape[1:] != (1,):
        raise ValueError(f"{name} has the shape {column.shape}, but needs one column.")
    if isinstance(column, np.ma.MaskedArray):
        column = np.where(column.mask, np.array(None), column.data)
    return column if column.ndim == 1 else np.asarray(column)[:, 0]


def _from_python(values: Sequence[Any]) -> Array:
    if not len(values) or isinstance(values[0], (int, float, np.generic)):
        with suppress(ValueError):  # a later value is a sequence
            array = np.array(values)
            # numpy turns [1, "1"] into text, and large integers beside NaN into floats.
            kind = array.dtype.kind
            if not (kind in "US" or (kind == "f" and (np.abs(array) >= 2**53).any())):
                return array
    return np.fromiter(values, object, len(values))


def as_pandas(data: Any) -> Any:
    """Return polars and Arrow data as pandas', and anything else as it is."""
    if not type(data).__module__.startswith(("polars", "pyarrow")):
        return data
    import narwhals as nw  # here, as only users of those libraries should wait for it

    native = nw.from_native(data, pass_through=True, allow_series=True, eager_only=True)
    if isinstance(native, nw.DataFrame):
        return pd.DataFrame({title: _series(native[title]) for title in native.columns})
    if isinstance(native, nw.Series):
        return _series(native)
    return data.to_pandas() if hasattr(data, "to_pandas") else data


def _series(series: Any) -> "pd.Series[Any]":
    """Convert by way of numpy: polars' own ``to_pandas`` needs pyarrow installed."""
    dtype = series.dtype
    if dtype.is_nested() or (dtype.is_integer() and series.null_count()):
        values = np.fromiter(series.to_list(), object, len(series))
        return pd.Series(values, name=series.name)
    if zone := getattr(dtype, "time_zone", None):
        utc = pd.DatetimeIndex(series.to_numpy(), tz="UTC")
        return pd.Series(utc.tz_convert(zone), name=series.name)
    order = getattr(dtype, "categories", None)
    kind = order and pd.CategoricalDtype(order)
    return pd.Series(series.to_numpy(), dtype=kind, name=series.name)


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
    numeric = ("integer", "integer-na", "floating", "mixed-integer-float", "decimal")
    return "numbers" if inferred in numeric else "labels"


def with_missing(values: Column, rows: Array) -> Column:
    """Return ``values[rows]``, with a missing value where a row is -1."""
    # pandas' nullable types keep large integers exact beside a missing value.
    nullable: Column = pd.array(
        values, dtype=object if values.dtype == object else None
    )
    return nullable.take(rows, allow_fill=True)


def as_plain(column: Column) -> Array:
    """Return a column with no missing value as numpy's numbers, or as objects."""
    plain = np.asarray(column)
    if plain.dtype.kind in "iufb":
        return plain
    return np.asarray(pd.Series(column).astype(object))
