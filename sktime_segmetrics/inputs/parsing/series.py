"""The argument ``X``: a series, or only its axis."""

from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import (
    SKTIME_INDEX,
    SequenceLike,
    as_column,
    as_pandas,
)
from sktime_segmetrics.convert.coordinates import (
    as_coordinates,
    check_length,
    check_same_kind,
    rounding_error,
)
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, IndexedAxis, SampleAxis
from sktime_segmetrics.model.panel import Panel, PanelAxis, is_panel
from sktime_segmetrics.model.values import fits_floats
from sktime_segmetrics.numerics.arrays import Array

SeriesLike: TypeAlias = "pd.DataFrame | SequenceLike | int | pd.Interval[Any]"


def series_or_panel(X: Any) -> Any:
    """Return ``X`` for a call that takes a panel too, with a label for each series."""
    if _is_polars_of_numbers(X):  # by way of one array is many times quicker
        titles = pd.Index(X.columns, dtype="object")
        return pd.DataFrame(X.to_numpy(), columns=titles, copy=False)
    table = as_pandas(X)
    return Panel(table) if is_panel(table) else table


def _is_polars_of_numbers(X: Any) -> bool:
    """Say whether this is a polars frame without an index, which floats can hold."""
    if not type(X).__module__.startswith("polars.dataframe") or X.is_empty():
        return False
    if SKTIME_INDEX in "".join(X.columns):
        return False
    first_row = X.row(0)  # which mostly shows the types, and is quicker than `dtypes`
    if set(map(type, first_row)) <= {int, float}:
        return fits_floats(np.array(first_row, float))
    return all(dtype.is_float() for dtype in X.dtypes)


def axis_of(X: object) -> Axis:
    """Return the axis of a series, of its index, of its length or of a stretch."""
    if isinstance(X, Panel):
        return PanelAxis(check_length(len(X), "X"), X)
    if isinstance(X, (int, np.integer)):
        return SampleAxis(0, check_length(X, "X"))
    if isinstance(X, pd.Interval):
        return _stretch(X)
    index = X.index if isinstance(X, (pd.DataFrame, pd.Series)) else X
    if is_panel(X) or isinstance(X, pd.MultiIndex):
        raise ValueError(
            "X has a MultiIndex, three dimensions or series as its items, so it "
            "holds several series, and a score is for one. Use benchmark, with "
            "datasets.from_panel."
        )
    if isinstance(index, pd.Index):
        check_length(len(index), "X")
        return IndexedAxis(index, None if index is X else X)
    if isinstance(X, (list, tuple)):
        return SampleAxis(0, check_length(len(X), "X"))
    shape = getattr(X, "shape", ())
    if shape:
        return SampleAxis(0, check_length(shape[0], "X"))
    raise TypeError(
        "X must be the series (a frame, Series or array), its pd.Index, its length as "
        f"an int, or a pd.Interval, but is of type {type(X).__name__}."
    )


def _stretch(X: "pd.Interval[Any]") -> ContinuousAxis:
    ends, tz = as_coordinates(as_column([X.left, X.right], "X"), "X")
    if ends[0] == ends[1]:
        raise ValueError(f"X is the empty stretch {X}, so there is nothing to score.")
    return ContinuousAxis.between(ends, tz)


def counts_from_zero(index: "pd.Index[Any]") -> bool:
    """Say whether an index is only 0, 1, ..., n - 1, and so tells nothing."""
    return bool(
        index.dtype.kind in "iu"
        and len(index)
        and index.is_monotonic_increasing
        and (index[0], index[-1]) == (0, len(index) - 1)
        and index.is_unique
    )


def has_numeric_index(axis: Axis) -> bool:
    """Say whether the index holds numbers other than the positions themselves."""
    index = axis.index
    if index is None or index.dtype.kind not in "iuf":
        return False
    return not counts_from_zero(index)


def first_difference(index: "pd.Index[Any]", other: "pd.Index[Any]") -> int | None:
    """Return the first row at which two indexes say that they are for other samples."""
    if len(index) != len(other) or index.equals(other):
        return None
    # 0, 1, 2 and so on tell nothing, unless the other has them in another order.
    for plain, rest in (index, other), (other, index):
        if counts_from_zero(plain):
            shuffled = rest.dtype.kind in "iu" and plain.equals(rest.sort_values())
            if not shuffled:
                return None
    differ = differences(index, other)
    return int(differ.argmax()) if differ.any() else None


def differences(index: "pd.Index[Any]", other: "pd.Index[Any]") -> Array:
    """Return where two indexes differ by value. One may have been through a file."""
    try:
        first, tz = as_coordinates(as_column(index, "y"), "y")
        second, other_tz = as_coordinates(as_column(other, "X"), "X")
        check_same_kind("y", first, tz, "X", second, other_tz)
    except ValueError:
        return np.asarray(index.astype(str) != other.astype(str))
    if "f" not in (first.dtype.kind, second.dtype.kind):
        return np.asarray(first != second)
    error = rounding_error(np.abs(first).max(), np.ptp(first))
    return np.asarray(np.abs(first - second) > error)
