"""The values of ``X``, read a part at a time."""

from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, as_column, kind_of
from sktime_segmetrics.errors import MissingValuesError, NotApplicableError
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.numerics.grouping import lies_by_column

_EXACT_AS_FLOAT = 2**52  # integers up to here, and their differences
_CHEAP_TO_COPY = 2**17  # values


def has_values(X: object) -> bool:
    """Say whether ``X`` is a series, and not only its index or its length."""
    return not (X is None or isinstance(X, (int, np.integer, pd.Index, pd.Interval)))


@dataclass(eq=False)
class Values:
    """The numeric columns of a series, which are never copied whole.

    A column of huge integers comes shifted by a constant, which no metric sees.
    """

    table: pd.DataFrame | Array
    titles: "pd.Index[Any]"
    kept: Stretches | None  # if there are any, only these rows are read
    scale: float = 1.0  # a factor on all values

    @staticmethod
    def of(X: object, kept: Stretches | None) -> "Values":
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
            return Values(table, pd.RangeIndex(table.shape[1]), kept)
        # The test on two columns spares that on a frame of thousands of arrays.
        if _is_one_array(table.iloc[:, :2]) and _is_one_array(table):
            return Values(table.to_numpy(), table.columns, kept)
        return Values(table, table.columns, kept)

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
        table, titles = self.table, self.titles[columns]
        if isinstance(table, pd.DataFrame):
            return replace(self, table=table.iloc[:, columns], titles=titles)
        return replace(self, table=table[:, columns], titles=titles)

    def read(self, rows: slice | Array) -> Array:
        """Return some rows. They may be a view of ``X``."""
        if self.kept is not None:
            if isinstance(rows, slice):
                rows = np.arange(*rows.indices(self.kept.size))
            rows = self.kept.original(rows)
        parts = [_read(block[rows], origin) for block, origin in self._blocks]
        part = parts[0] if parts[0].ndim == 2 else np.array(parts, float).T
        return part if self.scale == 1 else np.multiply(part, self.scale, dtype=float)

    @cached_property
    def _blocks(self) -> list[tuple[Column, Array | None]]:
        """One array of all values or else each column, with what to count it from."""
        table = self.table
        blocks: list[Column] = []
        if isinstance(table, np.ndarray):
            blocks.append(table)
        elif table.size <= _CHEAP_TO_COPY and _has_one_plain_dtype(table):
            blocks.append(table.to_numpy())
        else:
            for title, series in table.items():
                blocks.append(as_column(check_numeric(title, series), "X"))
        return [(block, _origin(block)) for block in blocks]

    def check_finite(self, part: Array) -> None:
        """Refuse rows with an infinite value."""
        infinite = np.isinf(part)
        if infinite.any():
            title = self.titles.tolist()[infinite.any(axis=0).argmax()]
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


def _has_one_plain_dtype(frame: pd.DataFrame) -> bool:
    dtype, *others = set(frame.dtypes)
    return not others and isinstance(dtype, np.dtype) and dtype.kind in "iufb"


def _is_one_array(frame: pd.DataFrame) -> bool:
    """Say whether ``to_numpy`` gives a frame's numbers without a copy."""
    if not _has_one_plain_dtype(frame):
        return False
    # Whether it makes a copy shows on a single row.
    return np.may_share_memory(frame.iloc[:1].to_numpy(), frame.iloc[:, 0].to_numpy())


def check_numeric(title: Hashable, series: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return a column of ``X`` with a numeric dtype, or refuse it."""
    if series.dtype == object and kind_of(series.to_numpy()) == "numbers":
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
    return first if np.abs(first.astype(float)).max() > _EXACT_AS_FLOAT else None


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
