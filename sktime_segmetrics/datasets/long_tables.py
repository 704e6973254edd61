"""A table with the rows of many series: which series, and which sample, each is for."""

from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import as_column, as_pandas
from sktime_segmetrics.convert.coordinates import as_coordinates, as_index
from sktime_segmetrics.datasets.labelled import LabelledSeries
from sktime_segmetrics.errors import InputError, brief
from sktime_segmetrics.inputs.forms import WRITTEN_INDEX, Keywords, Source, title_key
from sktime_segmetrics.inputs.keywords import fitting_keywords
from sktime_segmetrics.inputs.labels import could_be_points, tidied
from sktime_segmetrics.inputs.parsing.objects import parse
from sktime_segmetrics.inputs.parsing.series import axis_of, series_or_panel
from sktime_segmetrics.model.axis import Axis, ContinuousAxis
from sktime_segmetrics.model.panel import can_be_time, is_stacked, out_of_order
from sktime_segmetrics.numerics.arrays import Array, is_increasing


class LongTable:
    """A table with the rows of many series, and the columns that tell them apart.

    :func:`from_panel` and :func:`split_predictions` make one of each table that they
    get. Make it yourself if your tables differ in the titles of those columns, to have
    errors name the table, or to see how it will be read.

    Parameters
    ----------
    table : frame or Series
        All rows. Without ``by`` it must be stacked: on a ``MultiIndex``, whose last
        level is time.
    by : column title, or list of them, optional
        The column that names the series. With several, each name is a tuple.
    time : column title, optional
        The column that holds values of the series' index. A table may lack it.
    name : str, default="y"
        What errors call the table.

    Attributes
    ----------
    sizes : dict
        The number of rows of each series, in the order in which they first appear.

    Examples
    --------
    >>> import pandas as pd
    >>> from sktime_segmetrics.datasets import LongTable, from_panel
    >>> alarms = pd.DataFrame({"pump": ["a", "a", "b"], "sample": [4, 7, 2]})
    >>> table = LongTable(alarms, by="pump")
    >>> table.sizes, table.holds_labels(from_panel({"a": 10, "b": 10}))
    ({'a': 2, 'b': 1}, False)
    """

    def __init__(
        self,
        table: Any,
        by: Hashable | list[Hashable] | None = None,
        time: Hashable | None = None,
        name: str = "y",
    ) -> None:
        self.name, self.time = name, time
        self.by = [] if by is None else list(by) if isinstance(by, list) else [by]
        self.rows, keys = _without_keys(as_pandas(table), self.by, time, name)
        self.is_stacked = keys[0].name not in self.by
        self.titles = list(pd.DataFrame(self.rows.iloc[:0]).columns)
        self.has_times = time is not None and time in self.titles

        self._series, names = _series_of_rows(keys, name)
        counts = np.bincount(self._series, minlength=len(names))
        self.sizes = dict(zip(names, counts.tolist(), strict=True))

    def holds_labels(
        self, series: Iterable[LabelledSeries] | None = None, **keywords: Any
    ) -> bool:
        """Say whether it has a label per sample, and not points or segments.

        Parameters
        ----------
        series : iterable of LabelledSeries, optional
            The series that it is for. Without them, only its own cells can tell.
        **keywords
            As in :func:`from_panel`.
        """
        given = Keywords(**keywords)
        if given.form is not None:
            return given.form != "points"
        if self.has_starts(given) or self.has_only_times(given) or given.unit:
            return False
        names_labels = given.label not in ("auto", None)
        if series is None:
            if names_labels or len(self.value_titles) != 1 or self.has_times:
                return True
            [title] = self.value_titles
            columns = (pd.DataFrame(part)[title] for part in self.parts().values())
            return not all(could_be_points(as_column(c, self.name)) for c in columns)

        for one in series:
            axis = axis_of_series(one)
            has_samples = not isinstance(axis, ContinuousAxis)
            if has_samples and self.sizes.get(one.name) == axis.end:
                return True
        return names_labels and not self.has_times

    def fitting_keywords(
        self, series: Iterable[LabelledSeries] | None = None, **keywords: Any
    ) -> set[str]:
        """Return the keywords that apply to its form. Any other would be an error.

        Parameters
        ----------
        series, **keywords
            As in :meth:`holds_labels`. The keywords must name its columns.
        """
        series = None if series is None else list(series)
        given = Keywords(**keywords)
        if self.holds_labels(series, **keywords):
            given = given._replace(form="labels")
        elif self.has_times and not self.has_starts(given):
            given = given._replace(start=self.time, form="points")
        filled = [part for part in self.parts().values() if len(part)]
        if not filled:
            return set()
        form = parse(filled[0], Source(self.name, given), None)
        return fitting_keywords(form, axis_of_series(series[0]) if series else None)

    @property
    def value_titles(self) -> list[Hashable]:
        """The titles of the columns that say neither which series nor which sample."""
        titles = [title for title in self.titles if title != self.time]
        return [title for title in titles if title_key(title) != WRITTEN_INDEX]

    def has_starts(self, keywords: Keywords) -> bool:
        """Say whether each row has a place of its own, and so is not for a sample."""
        is_named = keywords.start != "start" or keywords.duration is not None
        return is_named or bool({"ilocs", "start"} & set(map(title_key, self.titles)))

    def has_only_times(self, keywords: Keywords) -> bool:
        """Say whether the column of times is all that there is to read."""
        is_picked = title_key(keywords.label) == title_key(self.time)
        return self.has_times and (is_picked or not self.value_titles)

    @property
    def needs_sorting(self) -> bool:
        """Whether the rows of some series are not in the order of their times."""
        return self.has_times and not np.array_equal(self._in_time, self._together)

    def parts(
        self, as_samples: bool = False, keep_index: bool = False
    ) -> dict[Hashable, Any]:
        """Return the rows of each series.

        With ``as_samples``, the times become the index and give the order. An index of
        integers without a name numbers the rows of the whole table. So it starts anew
        in each part, unless ``keep_index`` is set.
        """
        # One sort puts the rows of each series together, so that each part is a slice.
        # That is much quicker than a groupby, which would copy each part.
        rows, order = self.rows, self._together
        if as_samples and self.has_times:
            rows = rows.drop(columns=self.time).set_axis(self._times)
            order = self._in_time
        if not is_increasing(order):
            rows = rows.take(order)

        has_row_numbers = rows.index.name is None and rows.index.dtype.kind in "iu"
        renumber = has_row_numbers and not (keep_index or self.is_stacked)
        must_rise = as_samples and self.is_stacked and can_be_time(rows.index)
        parts, start = {}, 0
        for name, size in self.sizes.items():
            part, start = rows.iloc[start : start + size], start + size
            # A lone row with only the name of its series says that nothing happens.
            is_lone = size == 1 and self.titles and not as_samples
            if is_lone and pd.isna(part.to_numpy()).all():
                part = part.iloc[:0]
            if must_rise and not part.index.is_monotonic_increasing:
                raise out_of_order(name)
            if renumber:
                part.index = pd.RangeIndex(len(part))
            parts[name] = part
        return parts

    @cached_property
    def _together(self) -> Array:
        return self._series.argsort(kind="stable")

    @cached_property
    def _times(self) -> "pd.Index[Any]":
        """The column of times or numbers as an index. Text is read as either."""
        where = f"The column {self.time!r} of {self.name}"
        index: pd.Index[Any] = pd.Index(self.rows[self.time])
        if index.hasnans or not can_be_time(index):  # this also refuses a missing time
            index = as_index(*as_coordinates(as_column(index, where), where))
        return index.rename(self.time)

    @cached_property
    def _in_time(self) -> Array:
        """The rows by series, and then by time."""
        series, ranks = self._series, pd.factorize(self._times, sort=True)[0]
        order = np.lexsort((ranks, series))
        # Rows of one time have only the order that they came in. That says nothing in a
        # series that has to be sorted.
        rows, before = order[1:], order[:-1]
        tied = rows[(series[rows] == series[before]) & (ranks[rows] == ranks[before])]
        moved = order[order != self._together]
        for row in tied[np.isin(series[tied], series[moved])][:1]:
            raise InputError(
                f"{self.name} has several rows at {self._times[row]} in the series "
                f"{brief(list(self.sizes)[series[row]])}, and its rows are not in the "
                "order of their times. So their order is unclear. Give each row a time "
                "of its own. If the clocks were put back, write the times with zones."
            )
        return order


def axis_of_series(series: LabelledSeries) -> Axis:
    """Return the axis of a series, whose ``X`` may be the range of samples to score."""
    X = series.X
    return axis_of(X.stop if isinstance(X, range) else series_or_panel(X))


def _without_keys(
    table: Any, by: list[Hashable], time: Hashable | None, name: str
) -> tuple[Any, list[Any]]:
    """Return a table without the columns or levels that name the series, and those."""
    frame = pd.DataFrame(table)
    for key in [*by, time] if by and time is not None else by:
        if key in frame.index.names and key not in frame:
            frame = frame.reset_index([key])
        # As in the reader, a title is found whatever its case and the spaces around it.
        alike = [title for title in frame if title_key(title) == title_key(key)]
        if len(alike) == 1 and alike != [key]:
            frame = frame.rename(columns={alike[0]: key})

    if is_stacked(frame) and not (by and by[0] in frame):
        levels = list(range(table.index.nlevels - 1))
        keys = [table.index.get_level_values(level).rename(None) for level in levels]
        return table.droplevel(levels), keys
    for title in by or [None]:
        if title not in frame:
            raise InputError(
                f"{name} has no column {title!r} to name its series. Its columns are "
                f"{brief(list(frame.columns))}."
            )
    return frame.drop(columns=by), [frame[title] for title in by]


def _series_of_rows(keys: list[Any], name: str) -> tuple[Array, list[Hashable]]:
    """Return a number for the series of each row, and the name of each number."""
    series, columns = np.zeros(len(keys[0]), np.int64), []
    for key in keys:
        column = tidied(as_column(key, name))
        if column.missing.any():
            raise InputError(f"{name} has a row with nothing under {key.name!r}.")
        # Each pair of the earlier columns' number and this one's gets its own number.
        series = pd.factorize(series * len(column.names) + column.codes)[0]
        columns.append(column)

    _, first_rows = np.unique(series, return_index=True)
    names = [column.names[column.codes[first_rows]].tolist() for column in columns]
    return series, names[0] if len(keys) == 1 else list(zip(*names, strict=True))
