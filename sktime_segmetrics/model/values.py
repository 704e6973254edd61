"""The values of ``X``, read as float64 in chunks that stay in the processor's cache."""

from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, as_column, kind_of
from sktime_segmetrics.errors import MissingValuesError, NotApplicableError
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.numerics.arrays import Array

# A chunk of this many values fits in the processor's cache.
_CHUNK_VALUES = 64_000
# BLAS would sum more rows in several threads, and its rounding would then depend on the
# number of threads.
_MAX_CHUNK_ROWS = 8000


def has_values(X: Any) -> bool:
    """Say whether ``X`` is a series, and not only its index or its length."""
    return not (X is None or isinstance(X, (int, np.integer, pd.Index, pd.Interval)))


class Values:
    """The numeric columns of a series, which are never copied whole.

    A column of integers may come shifted by a constant, which no metric sees.
    With ``kept``, only those rows are read.
    """

    def __init__(self, X: Any, kept: Stretches | None = None) -> None:
        if not has_values(X):
            raise MissingValuesError(
                "X must hold the values of the series for this metric, as a frame, "
                "Series or array. Its index or its length is not enough."
            )
        if not isinstance(X, (pd.DataFrame, pd.Series, np.ma.MaskedArray)):
            X = _as_array(X)
        # pandas turns masked values into NaN, and finds the numbers among objects.
        is_masked = isinstance(X, np.ma.MaskedArray)
        if is_masked or (isinstance(X, np.ndarray) and X.dtype.kind not in "iufb"):
            X = pd.DataFrame(X)

        # A block is a 2-D array with a row per column of X, or one nullable column.
        self._blocks: list[Column]
        if isinstance(X, pd.DataFrame):
            self.columns: list[Any] = X.columns.tolist()
            self._blocks = [_block(title, column) for title, column in X.items()]
        elif isinstance(X, pd.Series):
            self.columns = [0 if X.name is None else X.name]
            self._blocks = [_block(self.columns[0], X)]
        else:
            self._blocks = [X.reshape(len(X), -1).T]
            self.columns = list(range(len(self._blocks[0])))
        if not self.columns:
            raise NotApplicableError("X has no columns, so there is nothing to score.")

        self.n = len(X) if kept is None else kept.size
        self.scale = 1.0  # a factor on all values, which `Fit` may set
        self._kept = kept
        self._origins = [_origin(block) for block in self._blocks]
        # An array of float64 needs no conversion, and is read where it lies.
        self._plain = kept is None and isinstance(X, np.ndarray) and X.dtype == float
        rows_that_fit = max(_CHUNK_VALUES // len(self.columns), 64)
        self.step = min(rows_that_fit, _MAX_CHUNK_ROWS, self.n)
        self.buffer = np.empty((len(self.columns), self.step))

    def chunk(self, start: int) -> Array:
        """Return up to ``step`` rows of X, with a row per column."""
        rows: slice | Array = slice(start, start + self.step)
        if self._plain and self.scale == 1:
            return np.asarray(self._blocks[0][:, rows])
        chunk, row = self.buffer[:, : self.n - start], 0
        if self._kept is not None:
            rows = self._kept.original(start + np.arange(chunk.shape[1]))
        for block, origin in zip(self._blocks, self._origins, strict=True):
            height = len(block) if block.ndim == 2 else 1
            _load(chunk[row : row + height], block, rows, origin)
            row += height
        if self.scale != 1:
            chunk *= self.scale
        return chunk

    def check_finite(self, chunk: Array) -> None:
        """Refuse a chunk with an infinite value."""
        infinite = np.isinf(chunk).any(axis=1)
        if infinite.any():
            raise NotApplicableError(
                f"Column {self.columns[infinite.argmax()]!r} of X has an infinite "
                "value. Replace it with NaN to have it skipped."
            )


def _as_array(X: Any) -> Array:
    try:
        return np.asarray(X)
    except ValueError:
        raise ValueError("X has rows, or series, of unequal lengths.") from None


def check_numeric(title: Any, series: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return a column of ``X`` with a numeric dtype, or refuse it."""
    if series.dtype == object and kind_of(series) == "numbers":
        series = series.convert_dtypes()
    if series.dtype.kind not in "iufb":
        raise NotApplicableError(
            f"Column {title!r} of X is not numeric: its dtype is {series.dtype}. Drop "
            "it, or turn it into numbers."
        )
    return series


def _block(title: Any, series: "pd.Series[Any]") -> Column:
    column = as_column(check_numeric(title, series), "X")
    return column[None] if isinstance(column, np.ndarray) else column


def _origin(block: Column) -> Array | None:
    """Return each column's first value, if it holds integers of 64 bits.

    Floats cannot tell 1.7e18 + 1 from 1.7e18 + 3. Counted from the first, they can.
    """
    if block.dtype.kind not in "iu" or block.dtype.itemsize < 8:
        return None
    first = block[:, :1] if block.ndim == 2 else block[block.isna().argmin()]
    return None if first is pd.NA else np.array(first, dtype=f"{block.dtype.kind}8")


def _load(out: Array, block: Column, rows: slice | Array, origin: Array | None) -> None:
    """Write some rows of a block into ``out``, as floats that count from the origin."""
    missing = None
    if block.ndim == 2:
        part = block[:, rows]
    else:
        missing = block[rows].isna()
        dtype = float if origin is None else origin.dtype
        part = block[rows].to_numpy(dtype, na_value=0)
    if origin is None:
        out[:] = part
    else:
        # The difference of two integers may overflow. That of their upper and of their
        # lower 32 bits cannot, and is exact as a float.
        high, low = np.divmod(part, part.dtype.type(2**32))
        origin_high, origin_low = np.divmod(origin, origin.dtype.type(2**32))
        out[:] = np.subtract(high, origin_high, dtype=float) * 2.0**32
        out += np.subtract(low, origin_low, dtype=float)
    if missing is not None:
        out[:, missing] = np.nan
