"""Several series in one of sktime's forms, as a table with a row for each series."""

from collections.abc import Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple, TypeGuard

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import as_pandas
from sktime_segmetrics.errors import NotApplicableError
from sktime_segmetrics.model.axis import Axis, SampleAxis
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.model.timeline import holds_times
from sktime_segmetrics.model.values import Values, fits_floats
from sktime_segmetrics.numerics.arrays import Array, distinct, run_starts
from sktime_segmetrics.numerics.intervals import expanded

_PANDAS = (pd.DataFrame, pd.Series)


def is_stacked(X: object) -> "TypeGuard[pd.DataFrame | pd.Series[Any]]":
    """Say whether this is a frame or a Series on a ``MultiIndex``."""
    return isinstance(X, _PANDAS) and isinstance(X.index, pd.MultiIndex)


def is_nested(X: object) -> bool:
    """Say whether this is a frame with a row per series, and a Series in each cell."""
    if not isinstance(X, pd.DataFrame) or 0 in X.shape:
        return False
    return isinstance(X.iat[0, 0], pd.Series)


def is_panel(X: object) -> bool:
    """Say whether ``X`` holds several series, in one of sktime's forms."""
    if isinstance(X, (list, tuple)) and X:
        return isinstance(X[0], _PANDAS) or np.ndim(X[0]) > 1
    return getattr(X, "ndim", 1) > 2 or is_stacked(X) or is_nested(X)


class _Layout(NamedTuple):
    """Where the series of a stacked panel are, in the order of their first rows."""

    order: Array | None  # that puts the rows of each together, unless they are already
    edges: Array  # in that order: the first row of each series, and then the end


class Panel:
    """A panel, whose series are the rows of a table. Only ``rows`` reads its values.

    ``data`` is what the user gave: an array of series by columns by time, a list of
    series, a nested frame, or a stacked frame whose last level is time.
    """

    def __init__(self, data: Any) -> None:
        self.data = data

    def __reduce__(self) -> tuple[Any, ...]:
        return Panel, (self.data,)  # without what has been computed from it

    def __len__(self) -> int:
        return len(self._layout.edges) - 1 if self._is_stacked else len(self.data)

    @cached_property
    def _table(self) -> Any:
        return as_pandas(self.data)

    @cached_property
    def _is_stacked(self) -> bool:
        return is_stacked(self._table) and not is_nested(self._table)

    @cached_property
    def names(self) -> "pd.Index[Any] | None":
        """The names of the series. An array and a list have none."""
        if not self._is_stacked:
            is_frame = isinstance(self._table, pd.DataFrame)
            return self._table.index.to_flat_index() if is_frame else None
        order, edges = self._layout
        first_rows = edges[:-1] if order is None else order[edges[:-1]]
        names: pd.Index[Any] = self._table.index[first_rows].droplevel(-1)
        return names.to_flat_index()

    @cached_property
    def _layout(self) -> _Layout:
        index = self._table.index
        series = index.codes[0]  # a number for the series of each row
        for codes, level in zip(index.codes[1:-1], index.levels[1:-1], strict=True):
            series = pd.factorize(series)[0] * (len(level) + 1) + codes
        starts, order = run_starts(series), None
        take_turns = len(distinct(series[starts])) < len(starts)
        if take_turns:
            series = pd.factorize(series)[0]
            order = series.argsort(kind="stable")
            starts = run_starts(series[order])
        return _Layout(order, np.append(starts, len(series)))

    def take(self, positions: Array) -> "Panel":
        """Return some of the series. The values of the others are not read."""
        table = self._table
        if self._is_stacked:
            order, edges = self._layout
            _, rows = expanded(edges[positions], edges[positions + 1])
            return Panel(table.iloc[rows if order is None else order[rows]])
        if isinstance(table, pd.DataFrame):
            return Panel(table.iloc[positions])
        if isinstance(table, (list, tuple)):
            return Panel([table[position] for position in positions.tolist()])
        return Panel(table[positions])

    @cached_property
    def rows(self) -> Array:
        """A row for each series, which holds one of its columns after the other."""
        table, count = self._table, len(self)
        if self._is_stacked:
            samples = self._stacked_samples()
        elif isinstance(table, pd.DataFrame):
            columns = [_end_to_end(cells.tolist()) for cells in table.to_numpy().T]
            parts = [column.reshape(count, -1) for column in columns]
            return parts[0] if len(parts) == 1 else np.hstack(parts)
        elif isinstance(table, (list, tuple)):
            series = [x if isinstance(x, _PANDAS) else pd.DataFrame(x) for x in table]
            _check_same_columns(series)
            samples = _end_to_end(series)
        else:
            array: Array = table.reshape(count, -1)
            return array
        by_series = samples.reshape(count, len(samples) // count, -1)
        return by_series.swapaxes(1, 2).reshape(count, -1)

    def _stacked_samples(self) -> Array:
        """Return the samples of one series after the other, by columns."""
        (order, edges), index = self._layout, self._table.index
        _check_one_length((edges[1:] - edges[:-1]).tolist())
        rows = slice(None) if order is None else order

        level, times = index.levels[-1], index.codes[-1][rows]
        if can_be_time(level):
            if not level.is_monotonic_increasing:
                times = level.argsort().argsort()[times]  # the rank of each time
            times = times.reshape(len(self), -1)
            backwards = times[:, 1:] < times[:, :-1]
            if backwards.any():
                assert self.names is not None
                raise out_of_order(self.names[backwards.any(axis=1).argmax()])
        return Values.of(self._table).read(rows)


class PanelAxis(SampleAxis):
    """Positions of whole series. They have no order, and their names no lengths."""

    def __init__(self, count: int, panel: Panel | None = None) -> None:
        self.start, self.end, self._panel = 0, count, panel

    @property
    def index(self) -> "pd.Index[Any] | None":  # type: ignore[override]
        """The names of the series, which are found only if something asks for them."""
        return None if self._panel is None else self._panel.names

    def closed_up(self, kept: Stretches) -> Axis:
        """Return the axis of the series that are kept."""
        return PanelAxis(kept.size)


def _end_to_end(series: Sequence[Any]) -> Array:
    """Return the samples of one series after the other, by columns."""
    arrays = [each.to_numpy() for each in series]
    _check_one_length(list(map(len, arrays)))
    samples: Array = np.concatenate(arrays)
    if samples.dtype.kind in "iufb" and fits_floats(samples[:1]):
        return samples
    # Objects, missing values and huge integers are rare, and need the columns' types.
    frames = [pd.DataFrame(each) for each in series]
    alike = [frame.set_axis(frames[0].columns, axis=1) for frame in frames]
    return Values.of(pd.concat(alike, ignore_index=True)).read(slice(None))


def _check_same_columns(series: Sequence[Any]) -> None:
    if series[0].ndim == 1 or series[0].shape[1] == 1:
        return  # a lone title may be the name of its series
    first = series[0].columns.array
    for each in series:
        own = each.columns.array if each.ndim > 1 else [each.name]
        # `equals` is quick, but also tells equal titles of two types apart.
        if not first.equals(own) and list(first) != list(own):
            raise ValueError(
                f"X has series with the columns {list(first)} and {list(own)}. Give "
                "all the same, in one order."
            )


def _check_one_length(lengths: list[int]) -> None:
    if min(lengths) != max(lengths):
        raise NotApplicableError(
            f"X has series of {min(lengths)} and of {max(lengths)} samples. Each is "
            "one row of its values, so they need equal lengths: pad, cut or resample "
            "them."
        )


def can_be_time(index: "pd.Index[Any]") -> bool:
    """Say whether the last level of a stacked panel has an order to check."""
    return index.dtype.kind in "iuf" or holds_times(index)


def out_of_order(name: Hashable) -> ValueError:
    """Return the refusal of a series whose time runs backwards."""
    return ValueError(
        f"The rows of the series {name!r} are not in the order of the last level of "
        "their index, which is time. Use .sort_index() or, if the order is right, "
        "number the rows."
    )
