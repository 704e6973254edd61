"""Any sequence as one plain column."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.numerics.arrays import Array

Column: TypeAlias = Any  # a 1-D numpy array or pandas extension array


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


def with_missing(labels: Column, rows: Array) -> Column:
    """Return ``labels[rows]``, with a missing label where a row is -1."""
    # pandas' nullable types keep large integers exact beside a missing value.
    nullable: Column = pd.array(
        labels, dtype=object if labels.dtype == object else None
    )
    return nullable.take(rows, allow_fill=True)
