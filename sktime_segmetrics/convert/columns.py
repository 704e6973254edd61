"""Any sequence as one plain column."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from sktime_segmetrics.numerics.arrays import Array

Column: TypeAlias = Array | ExtensionArray  # with one dimension
SequenceLike: TypeAlias = "Sequence[Any] | Column | pd.Series[Any] | pd.Index[Any]"

# polars has no index, so sktime keeps one in columns whose titles start with this.
SKTIME_INDEX = "__index__"
_PLAIN = (int, list, np.ndarray, pd.Series, pd.Index, pd.DataFrame)


def as_column(values: object, name: str) -> Column:
    """Return a sequence as a 1-D array, with every value unchanged."""
    if isinstance(values, (list, tuple, range)):
        return _from_python(values)
    column: Column = as_pandas(values)
    if isinstance(column, (pd.Series, pd.Index)):
        if isinstance(column.dtype, np.dtype):
            return _in_usual_dtype(np.asarray(column.values))
        column = column.array
    elif isinstance(column, pd.DataFrame) and column.shape[1] == 1:
        return as_column(column.iloc[:, 0], name)
    if isinstance(column, ExtensionArray):
        if not isinstance(column.dtype, (np.dtype, pd.SparseDtype)):
            return column
        column = column.to_numpy()
    if not isinstance(column, np.ndarray):
        raise TypeError(
            f"{name} must be a Series, a list, a tuple, an array or a frame, but is "
            f"of type {type(column).__name__}."
        )

    if column.ndim != 1 and column.shape[1:] != (1,):
        raise ValueError(f"{name} has the shape {column.shape}, but needs one column.")
    if isinstance(column, np.ma.MaskedArray):
        column = np.where(column.mask, np.array(None), column.data)
    if column.ndim != 1:
        column = np.asarray(column)[:, 0]
    return _in_usual_dtype(column)


def _in_usual_dtype(array: Array) -> Array:
    """Convert the dtypes that pandas cannot index or hash."""
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    if array.dtype.kind == "f" and array.dtype.itemsize not in (4, 8):
        return array.astype(np.float64)
    return array


def _from_python(values: Sequence[Any]) -> Array:
    """Return a list as numbers if that changes no value, and otherwise as objects."""
    if not values or isinstance(values[0], (int, float, np.generic)):
        try:
            array = np.array(values)
        except ValueError:  # a later value is a sequence
            return np.fromiter(values, object, len(values))
        # numpy turns [1, "1"] into text, and large integers beside NaN into floats.
        kind = array.dtype.kind
        is_inexact = kind == "f" and (abs(array) >= 2**53).any()
        if kind not in "US" and not is_inexact:
            return _in_usual_dtype(array)
    return np.fromiter(values, object, len(values))


def as_pandas(data: Any, exact: bool = True) -> Any:
    """Return polars and Arrow data as pandas data, and anything else as it is.

    With ``exact``, integers beside a null become objects, so that large ones stay
    apart. Otherwise they become floats, which is what a detector expects.
    """
    if isinstance(data, _PLAIN) or not hasattr(data, "to_pandas"):
        return data
    is_arrow = hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__")
    if not is_arrow:
        return data
    converted = data.to_pandas(integer_object_nulls=exact)
    titles = getattr(converted, "columns", [])
    levels = [title for title in titles if str(title).startswith(SKTIME_INDEX)]
    return converted.set_index(levels) if levels else converted


def holds_floats(column: Column) -> bool:
    """Say whether numbers are floats by their type, even if all of them are whole."""
    if column.dtype.kind not in "OU":
        return bool(column.dtype.kind == "f")
    for cell in column:
        if isinstance(cell, float | np.floating):
            return True
        if isinstance(cell, str) and "." in cell:
            return True
    return False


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
    dtype: Any = object if values.dtype == object else None
    nullable: ExtensionArray = pd.array(values, dtype=dtype)
    return nullable.take(rows, allow_fill=True)


def as_plain(column: Column) -> Array:
    """Return a column with no missing value as numpy's numbers, or as objects."""
    plain = np.asarray(column)
    if plain.dtype.kind in "iufb" or isinstance(column.dtype, pd.StringDtype):
        return plain
    return np.asarray(pd.Series(column).astype(object))
