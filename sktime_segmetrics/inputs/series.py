"""The argument ``X``: a series, or only its axis."""

from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import SequenceLike, as_column
from sktime_segmetrics.convert.coordinates import (
    as_coordinates,
    check_length,
    check_same_kind,
    rounding_error,
)
from sktime_segmetrics.errors import InputError, Remedy
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, IndexedAxis, SampleAxis
from sktime_segmetrics.numerics.arrays import Array

SeriesLike: TypeAlias = "pd.DataFrame | SequenceLike | int | pd.Interval[Any]"


def axis_of(X: object) -> Axis:
    """Return the axis of a series, of its index, of its length or of a stretch."""
    if isinstance(X, (int, np.integer)):
        return SampleAxis(0, check_length(X, "X"))
    if isinstance(X, pd.Interval):
        return _stretch(X)
    index = X.index if isinstance(X, (pd.DataFrame, pd.Series)) else X
    if is_panel(X):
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
    if shape := getattr(X, "shape", ()):
        return SampleAxis(0, check_length(shape[0], "X"))
    raise TypeError(
        "X must be the series (a frame, Series or array), its pd.Index, its length as "
        f"an int, or a pd.Interval, but is of type {type(X).__name__}."
    )


def is_panel(X: object) -> bool:
    """Say whether ``X`` holds several series, in one of sktime's forms."""
    if isinstance(X, (pd.DataFrame, pd.Series)):
        nested = (
            isinstance(X, pd.DataFrame)
            and X.size
            and isinstance(X.iat[0, 0], pd.Series)
        )
        return bool(nested) or isinstance(X.index, pd.MultiIndex)
    if isinstance(X, (list, tuple)) and X:
        return isinstance(X[0], (pd.DataFrame, pd.Series)) or np.ndim(X[0]) > 1
    return isinstance(X, pd.MultiIndex) or getattr(X, "ndim", 1) > 2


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


def check_same_index(
    name: str, index: "pd.Index[Any]", other_name: str, other: "pd.Index[Any]"
) -> None:
    """Refuse labels per sample whose index says that they are for other samples."""
    if index.equals(other):
        return
    # 0, 1, 2 and so on tell nothing, unless the other has them in another order.
    for plain, rest in (index, other), (other, index):
        numbers = rest.dtype.kind in "iu"
        if counts_from_zero(plain) and not (
            numbers and plain.equals(rest.sort_values())
        ):
            return
    if len(index) == len(other) and (differ := _differences(index, other)).any():
        row = int(differ.argmax())
        raise InputError(
            f"{name} and {other_name} differ in their index: row {row} is at "
            f"{index[row]} in the one, and at {other[row]} in the other. Align them.",
            Remedy("To match the labels by position instead", "VALUES.to_numpy()"),
        )


def _differences(index: "pd.Index[Any]", other: "pd.Index[Any]") -> Array:
    """Compare by value, as one of the two may have been through a CSV file."""
    with suppress(ValueError):
        first, second = (as_coordinates(as_column(i, ""), "") for i in (index, other))
        check_same_kind("", *first, "", *second)
        if "f" not in (first[0].dtype.kind, second[0].dtype.kind):
            return np.asarray(first[0] != second[0])
        error = rounding_error(np.abs(first[0]).max(), np.ptp(first[0]))
        return np.asarray(np.abs(first[0] - second[0]) > error)
    return np.asarray(index.astype(str) != other.astype(str))
