"""Any sequence as one plain column."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.numerics.arrays import Array

Column: TypeAlias = Any  # a 1-D numpy array or pandas extension array
SequenceLike: TypeAlias = "Sequence[Any] | Array | pd.Series[Any] | pd.Index[Any]"

_PLAIN = (list, int, np.ndarray, pd.DataFrame, pd.Series)


def as_column(values: object, name: str) -> Column:
    """Return a sequence as a 1-D array, with every value unchanged."""
    if isinstance(values, (list, tuple, range)):
        return _in_usual_dtype(_from_python(values))
    values = as_pandas(values)
    if isinstance(values, (pd.Series, pd.Index, pd.api.extensions.ExtensionArray)):
        if isinstance(values.dtype, (np.dtype, pd.SparseDtype)):
            values = values.to_numpy()
        values = getattr(values, "array", values)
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
    if isinstance(column, np.ndarray):
        column = _in_usual_dtype(column)
    return column if column.ndim == 1 else np.asarray(column)[:, 0]


def _in_usual_dtype(array: Array) -> Array:
    """Convert the dtypes that pandas cannot index or hash."""
    if not array.dtype.isnative:
        array = array.astype(array.dtype.newbyteorder("="))
    if array.dtype.kind == "f" and array.dtype.itemsize not in (4, 8):
        return array.astype(np.float64)
    return array


def _from_python(values: Sequence[Any]) -> Array:
    if not values or isinstance(values[0], (int, float, np.generic)):
        try:
            array = np.array(values)
        except ValueError:
            pass  # a later value is a sequence
        else:
            # numpy turns [1, "1"] into text, and large integers beside NaN into floats.
            kind = array.dtype.kind
            if kind not in "USf" or (kind == "f" and not (abs(array) >= 2**53).any()):
                return array
    return np.fromiter(values, object, len(values))


def as_pandas(data: Any, exact: bool = True) -> Any:
    """Return polars and Arrow data as pandas data, and anything else as it is.

    With ``exact``, integers beside a null become objects, so that large ones stay
    apart. Otherwise they become floats, which is what a detector expects.
    """
    if isinstance(data, _PLAIN) or not hasattr(data, "to_pandas"):
        return data
    is_arrow = hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__")
    return data.to_pandas(integer_object_nulls=exact) if is_arrow else data


def holds_floats(column: Column) -> bool:
    """Say whether numbers are floats by their type, even if all of them are whole."""
    if column.dtype.kind not in "OU":
        return bool(column.dtype.kind == "f")
    return any(
        "." in cell if isinstance(cell, str) else isinstance(cell, float | np.floating)
        for cell in column
    )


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
