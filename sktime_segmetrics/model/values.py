"""The values of ``X``, read a part at a time."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, as_column
from sktime_segmetrics.errors import MissingValuesError, NotApplicableError
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.numerics.grouping import lies_by_column

_EXACT_AS_FLOAT = 2**52  # integers up to here, and their differences
_CHEAP_TO_COPY = 2**20  # values


def has_values(X: object) -> bool:
    """Say whether ``X`` is a series, and not only its index or its length."""
    return not (X is None or isinstance(X, (int, np.integer, pd.Index, pd.Interval)))


def fits_floats(numbers: Array) -> bool:
    """Say whether no number is missing, or so large that a float may round it."""
    return bool(np.abs(numbers, dtype=float).max(initial=0) <= _EXACT_AS_FLOAT)


@dataclass(eq=False)
class Values:
    """The numeric columns of a series. A large one is never copied whole.

    A column of huge integers comes shifted by a constant, which no metric sees.
    """

    table: pd.DataFrame | Array
    titles: "Sequence[Hashable] | pd.Index[Any]"
    kept: Stretches | None  # if there are any, only these rows are read
    factors: Array | None = None  # if there are any, each column is multiplied by one

    @staticmethod
    def of(X: object, kept: Stretches | None = None) -> "Values":
        """Return the values of a series, or refuse it."""
        if not has_values(X):
            raise MissingValuesError(
                "X must hold the values of the series for this metric, as a frame, "
                "Series or array. Its index or its length is not enough."
            )
        table = _as_table(X)
        if not table.shape[1]:
            raise NotApplicableError("X has no columns, so there is nothing to score.")
        if isinstance(table, np.ndarray):
            return Values(table, range(table.shape[1]), kept)
        return Values(_as_array_if_cheap(table), table.columns, kept)

    @property
    def shape(self) -> tuple[int, int]:
        """The number of rows that are read, and of columns."""
        n_rows, width = self.table.shape
        return n_rows if self.kept is None else self.kept.size, width

    @property
    def by_column(self) -> bool:
        """Whether each column lies in one piece in memory."""
        return isinstance(self.table, pd.DataFrame) or lies_by_column(self.table)

    def band(self, columns: slice) -> "Values":
        """Return some neighbouring columns."""
        table = self.table
        if columns.stop - columns.start >= table.shape[1]:
            return self
        if isinstance(table, pd.DataFrame):
            table = _as_array_if_cheap(table.iloc[:, columns])
        else:
            table = table[:, columns]
        factors = None if self.factors is None else self.factors[columns]
        return Values(table, self.titles[columns], self.kept, factors)

    def read(self, rows: slice | Array) -> Array:
        """Return some rows. They may be a view of ``X``."""
        if self.kept is not None:
            if isinstance(rows, slice):
                rows = np.arange(*rows.indices(self.kept.size))
            rows = self.kept.original(rows)
        parts = [_read(block[rows], origin) for block, origin in self._blocks]
        part = parts[0] if parts[0].ndim == 2 else np.array(parts, float).T
        return part if self.factors is None else part * self.factors

    @cached_property
    def _blocks(self) -> list[tuple[Column, Array | None]]:
        """One array of all values or else each column, with what to count it from."""
        if isinstance(self.table, np.ndarray):
            return [(self.table, _origin(self.table))]
        columns = [as_column(check_numeric(*item), "X") for item in self.table.items()]
        return [(column, _origin(column)) for column in columns]

    def check_finite(self, part: Array) -> None:
        """Refuse rows with an infinite value."""
        infinite = np.isinf(part)
        if infinite.any():
            title = list(self.titles)[infinite.any(axis=0).argmax()]
            raise NotApplicableError(
                f"Column {title!r} of X has an infinite value. Replace it with NaN to "
                "have it skipped."
            )


def _as_table(X: Any) -> pd.DataFrame | Array:
    """Return ``X`` as a frame, or as a 2-D array of numbers."""
    if isinstance(X, pd.DataFrame):
        return X
    if isinstance(X, pd.Series):
        return X.to_frame()
    # pandas turns masked values into NaN, and finds the numbers among objects.
    if isinstance(X, np.ma.MaskedArray):
        return pd.DataFrame(X)
    try:
        array = np.asarray(X)
    except ValueError:
        raise ValueError("X has rows, or series, of unequal lengths.") from None
    if array.dtype.kind not in "iufb":
        return pd.DataFrame(array)
    return array.reshape(len(array), -1)


def _as_array_if_cheap(frame: pd.DataFrame) -> pd.DataFrame | Array:
    """Return a frame as one array, unless that takes much memory or rounds a number."""
    dtypes = set(frame.dtypes.to_numpy().tolist())
    if not all(isinstance(each, np.dtype) and each.kind in "iufb" for each in dtypes):
        return frame
    if frame.size > _CHEAP_TO_COPY:
        # Whether `to_numpy` makes a copy shows on a single row. The test on two columns
        # spares that on a frame of thousands of arrays.
        first_column = frame.iloc[:, 0].to_numpy()
        for part in frame.iloc[:1, :2], frame:
            if not np.may_share_memory(part.iloc[:1].to_numpy(), first_column):
                return frame
    if len(dtypes) == 1:
        return frame.to_numpy()
    array = frame.to_numpy(float)
    return array if fits_floats(np.nan_to_num(array[:1])) else frame


def check_numeric(title: Hashable, series: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return a column of ``X`` with a numeric dtype, or refuse it."""
    if series.dtype == object:  # as numbers or booleans beside a missing value may be
        series = series.convert_dtypes()
    if series.dtype.kind not in "iufb":
        raise NotApplicableError(
            f"Column {title!r} of X is not numeric: its dtype is {series.dtype}. Drop "
            "it, or turn it into numbers."
        )
    return series


def _origin(block: Column) -> Array | None:
    """Return the first values, if they are integers that floats are too coarse for.

    Floats cannot tell 1.7e18 + 1 from 1.7e18 + 3. Counted from the first, they can.
    """
    if block.dtype.kind not in "iu":
        return None
    row = 0 if isinstance(block, np.ndarray) else int(block.isna().argmin())
    first = np.asarray(block[row : row + 1])
    if first.dtype.kind not in "iu":  # all values are missing
        return None
    return None if fits_floats(first) else first


def _read(part: Column, origin: Array | None) -> Array:
    """Return some rows of a block as numpy's numbers, with NaN where missing."""
    if isinstance(part, np.ndarray):
        return part if origin is None else _less_origin(part, origin)
    if origin is None:
        return np.asarray(part.to_numpy(float, na_value=np.nan))
    shifted = _less_origin(part.to_numpy(origin.dtype, na_value=0), origin)
    return np.where(part.isna(), np.nan, shifted)


def _less_origin(integers: Array, origin: Array) -> Array:
    """Subtract integers of 64 bits, and round only the difference to a float.

    The difference itself may overflow. That of the upper 32 bits and that of the lower
    32 bits cannot, and each is exact as a float.
    """
    difference = np.subtract(integers >> 32, origin >> 32, dtype=float)
    difference *= 2.0**32
    difference += integers.astype(np.uint32) - origin.astype(np.uint32).astype(float)
    return np.asarray(difference)
