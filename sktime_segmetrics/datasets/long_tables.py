"""Split a long table, which has the rows of many series, by the columns that name them.

``from_panel``, ``split_predictions`` and the command all split their tables here.
"""

from collections.abc import Collection, Hashable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import as_column
from sktime_segmetrics.convert.coordinates import as_coordinates, as_index
from sktime_segmetrics.errors import InputError, brief
from sktime_segmetrics.inputs.labels import tidied
from sktime_segmetrics.model.timeline import holds_times
from sktime_segmetrics.numerics.arrays import Array, is_increasing


class LongTable:
    """The rows of each series in a table, without the columns ``by`` and ``time``.

    Parameters
    ----------
    table : pd.DataFrame
        All rows.
    name : str
        What messages call the table.
    by : list of titles
        The columns that name the series. With none, the one series has the name ``()``.
    time : title, optional
        The column that becomes the index, and orders the rows of each series.
    keep_index : bool, default=False
        Whether an index of integers without a name stays. Otherwise it is taken for the
        table's row numbers, and the rows of each series are numbered from 0.

    Attributes
    ----------
    parts : dict
        The rows of each series, in the order in which the series first appear.
    no_rows : pd.DataFrame
        The same columns, for a series that is not in the table.
    was_reordered : bool
        Whether the rows of some series were not in the order of their times.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        name: str,
        by: Sequence[Hashable],
        time: Hashable | None = None,
        keep_index: bool = False,
    ) -> None:
        keys = [*by] if time is None else [*by, time]
        for title in keys:
            if title not in table.columns:
                raise InputError(
                    f"{name} has no column {title!r}. Its columns are "
                    f"{brief(list(table.columns))}."
                )
        series, names = _series_of_rows(table, by, name)
        rest = table.drop(columns=keys) if keys else table

        # One sort puts the rows of each series together, so that each part is a slice.
        # That is much quicker than a groupby, which would copy each part.
        order = series.argsort(kind="stable")
        self.was_reordered = False
        if time is not None:
            rest = rest.set_axis(_time_index(table[time], name))
            ranks = _as_sortable(rest.index)
            in_time = np.lexsort((ranks, series))  # by series, and then by time
            moved = in_time[in_time != order]
            self.was_reordered = len(moved) > 0
            # Rows of one time have only the order that they came in. That says nothing
            # in a series that had to be sorted.
            tied = _repeats(in_time, series, ranks)
            unclear = tied[np.isin(series[tied], series[moved])]
            if len(unclear):
                row = unclear[0]
                raise _unclear_order(name, names[series[row]], rest.index[row])
            order = in_time
        if not is_increasing(order):
            rest = rest.take(order)

        # Row numbers of the whole table mean nothing within one series.
        has_row_numbers = rest.index.name is None and rest.index.dtype.kind in "iu"
        renumber = has_row_numbers and len(by) > 0 and not keep_index
        self.no_rows = rest.iloc[:0]
        self.parts: dict[Hashable, pd.DataFrame] = {}
        ends = np.bincount(series, minlength=len(names)).cumsum().tolist()
        for own_name, start, end in zip(names, [0, *ends], ends, strict=False):
            part = rest.iloc[start:end]
            # A lone row with only the name of its series says that nothing happens.
            if end - start == 1 and time is None and _is_blank(part):
                part = part.iloc[:0]
            if renumber:
                part.index = pd.RangeIndex(len(part))
            self.parts[own_name] = part


def _repeats(order: Array, series: Array, times: Array) -> Array:
    """Return the rows that have the series and the time of the row before them."""
    rows, before = order[1:], order[:-1]
    return np.asarray(
        rows[(series[rows] == series[before]) & (times[rows] == times[before])]
    )


def _unclear_order(name: str, series: Hashable, time: object) -> InputError:
    where = "" if series == () else f" in the series {brief(series)}"
    return InputError(
        f"{name} has several rows at {time}{where}, and its rows are not in the order "
        "of their times. So their order is unclear. Give each row a time of its own. "
        "If the clocks were put back, write the times with their zones."
    )


def _series_of_rows(
    table: pd.DataFrame, by: Sequence[Hashable], name: str
) -> tuple[Array, list[Hashable]]:
    """Return a number for the series of each row, and the name of each number."""
    series = np.zeros(len(table), np.int64)
    if not by:
        return series, [()]
    columns = []
    for title in by:
        column = tidied(as_column(table[title], name))
        if column.missing.any():
            raise InputError(f"{name} has a row with nothing under {title!r}.")
        # Each pair of the earlier columns' number and this one's gets its own number.
        series = pd.factorize(series * len(column.names) + column.codes)[0]
        columns.append(column)

    _, first_rows = np.unique(series, return_index=True)
    names = [column.names[column.codes[first_rows]].tolist() for column in columns]
    return series, names[0] if len(by) == 1 else list(zip(*names, strict=True))


def _time_index(times: "pd.Series[Any]", name: str) -> "pd.Index[Any]":
    """Return a column of times or numbers as an index. Text is read as either."""
    where = f"The column {times.name!r} of {name}"
    index: pd.Index[Any] = pd.Index(times)
    is_typed = index.dtype.kind in "iuf" or holds_times(index)
    if index.hasnans or not is_typed:  # this parses text, and refuses a missing time
        index = as_index(*as_coordinates(as_column(times, where), where))
    index.name = times.name
    return index


def _as_sortable(index: "pd.Index[Any]") -> Array:
    return np.asarray(pd.factorize(index, sort=True)[0])


def _is_blank(row: pd.DataFrame) -> bool:
    # A look at one cell mostly settles it, and is much quicker.
    if not row.shape[1] or not pd.isna(row.iat[0, 0]):
        return False
    return bool(row.isna().to_numpy().all())


def check_names(
    name: str, own: Collection[Hashable], series: Collection[Hashable]
) -> None:
    """Refuse a table that lacks some series and has other names, as P1 and p1.

    Otherwise a series that is misspelt would count as one without detections.
    """
    lacking = [each for each in series if each not in own]
    others = [each for each in own if each not in series]
    if lacking and others:
        raise InputError(
            f"{name} has no row for the series {brief(lacking)}, and has rows for "
            f"{brief(others)}, which are no series. If they are the same, name them "
            "alike. If not, drop those rows."
        )
