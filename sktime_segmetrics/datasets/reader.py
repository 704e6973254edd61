"""Read the truth, or one detector's predictions, for each of many series."""

import warnings
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import as_pandas
from sktime_segmetrics.datasets.labelled import LabelledSeries
from sktime_segmetrics.datasets.long_tables import LongTable, axis_of_series
from sktime_segmetrics.datasets.x_of_truth import check_background_rows, stretch_of
from sktime_segmetrics.errors import Choice, ColumnsNeeded, InputError, brief, in_series
from sktime_segmetrics.inputs.arguments import annotators
from sktime_segmetrics.inputs.doubts import alignment
from sktime_segmetrics.inputs.forms import (
    Form,
    Keywords,
    Labels,
    Points,
    Source,
    View,
    labels_in,
    title_key,
)
from sktime_segmetrics.inputs.keywords import check_fitting, checked
from sktime_segmetrics.inputs.parsing.objects import parse
from sktime_segmetrics.inputs.placing.outside import trimmed
from sktime_segmetrics.inputs.placing.points import wrong_number_of_labels
from sktime_segmetrics.inputs.public import read_checked
from sktime_segmetrics.inputs.read_form import read, read_object
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.model.panel import is_stacked
from sktime_segmetrics.model.segmentation import Segmentation


class Parts(NamedTuple):
    """Truths or predictions by series, as they were given."""

    name: str  # what messages call them
    by_series: dict[Hashable, Any]
    keywords: Keywords
    table: LongTable | None = None  # if they were one
    are_labels: bool = False  # whether that has a label per sample

    @property
    def start_at_times(self) -> bool:
        """Whether the rows start at the column of times, which holds index values."""
        if self.table is None or not self.table.has_times:
            return False
        return title_key(self.keywords.start) == title_key(self.table.time)


class Reader:
    """The keywords of one call of ``from_panel`` or ``split_predictions``.

    A call without any keyword on how to read leaves each part as it came, and the study
    reads it. Only a part that would then be misunderstood is read here.
    """

    def __init__(
        self,
        function: str,
        by: Hashable | list[Hashable] | None,
        time: Hashable | None,
        events: bool | None,
        keywords: dict[str, Any],
    ) -> None:
        if time is not None and by is None:
            raise TypeError("time= names a column of a long table, which needs by=.")
        known = set(Keywords._fields)
        if events is not None:
            known -= {"join", "fill"} if events else {"background"}
        for keyword in keywords.keys() - known:
            raise TypeError(f"{function} has no keyword {keyword!r} with {events=}.")
        self.function, self.time, self.events = function, time, events
        self.by = [] if by is None else list(by) if isinstance(by, list) else [by]
        self.keywords = checked(Keywords(**keywords))
        self.has_keywords = bool(keywords) or events is not False

    def as_table(self, table: Any, name: str) -> LongTable | None:
        """Return a long or a stacked table as a ``LongTable``, and else None."""
        if isinstance(table, LongTable):
            return table
        table = as_pandas(table)
        is_long = self.by and isinstance(table, pd.DataFrame | pd.Series)
        if is_long or is_stacked(table):
            return LongTable(table, self.by, self.time, name)
        return None

    def split(self, y: Any, name: str, series: list[LabelledSeries] | None) -> Parts:
        """Return truths or predictions by the name of their series."""
        table, keywords = self.as_table(y, name), self.keywords
        if table is None:
            return Parts(name, _by_name(y, name, series), keywords)
        are_labels = table.holds_labels(series, **keywords.given)
        if table.has_times and not (are_labels or table.has_starts(keywords)):
            keywords = self._for_points_at_times(table, series)
        return Parts(table.name, table.parts(are_labels), keywords, table, are_labels)

    def _for_points_at_times(
        self, table: LongTable, series: list[LabelledSeries] | None
    ) -> Keywords:
        """Return the keywords that read the column of times, and no other."""
        keywords = self.keywords._replace(start=table.time, form="points")
        if table.has_only_times(self.keywords):
            return keywords._replace(label="auto")
        has_rows = series is None or any(one.name in table.sizes for one in series)
        if self.keywords.form == "points" or not has_rows:
            return keywords
        error = ColumnsNeeded(
            f"{table.name} has the columns {brief(table.value_titles)} beside its "
            "times, but no series has a row for each sample. So it is a log.",
            Choice("If its rows are instants", "form", "points"),
            in_python=f"If each lasts until the next, pass start={table.time!r} with "
            "end=None.",
        )
        error.function = self.function
        raise error

    def series_of(self, truths: Parts) -> list[LabelledSeries]:
        """Return the series that the truths show, for a call without ``X``."""
        forms, series = [], []
        for name, y in truths.by_series.items():
            with self._naming(name):
                own = [
                    parse(each, Source(truths.name, truths.keywords), None)
                    for _, each in annotators(y).values()
                ]
                series.append(LabelledSeries(name, stretch_of(own)))
            forms += own
        if self.events:
            check_background_rows(forms)
        return series

    def read(
        self, parts: Parts, series: list[LabelledSeries], is_truth: bool
    ) -> list[LabelledSeries]:
        """Return the series that have a truth or a prediction, with that as ``y``."""
        given = parts.by_series
        if parts.table is not None and not parts.are_labels:
            # A table of segments or points needs no row for a series without any.
            no_rows = parts.table.rows.iloc[:0].reset_index(drop=True)
            given = {one.name: given.get(one.name, no_rows) for one in series}
        items = [_Item(one, given[one.name]) for one in series if one.name in given]

        if parts.table is not None:
            for item in items:
                with self._leaving_errors_to_the_study(item.series.name):
                    item.form = _parsed(item.y, parts, item.axis)
                    item.is_changed = parts.start_at_times
            if parts.are_labels:
                items = self._with_labels(items, parts, is_truth)
            else:
                self._leave_out_rows_outside(items, parts, is_truth)
        return [self._finished(item, parts) for item in items]

    def _with_labels(
        self, items: list["_Item"], parts: Parts, is_truth: bool
    ) -> list["_Item"]:
        """Check labels per sample, and return the series that have any."""
        assert parts.table is not None
        time = parts.table.time
        lacks_times = time is not None and not parts.table.has_times
        for item in items:
            if lacks_times and item.series._was_sorted:
                raise InputError(
                    f"{parts.name} has a label per sample, but no column {time!r} to "
                    "say which sample each is for, and the data had to be sorted. Add "
                    "that column."
                )
            with self._naming(item.series.name):
                self._check_rows(item, parts.name, is_truth)

        labels = [set(labels_in(item.form)) if item.form else set() for item in items]
        values = set().union(*labels) - {None}
        if len(values) < 2 and 0 not in values:  # such as 1s among blanks
            return items
        return [item for item, own in zip(items, labels, strict=True) if own != {None}]

    def _check_rows(self, item: "_Item", name: str, is_truth: bool) -> None:
        """Refuse labels that are not for the samples of their series."""
        form, truth = item.form, item.series._true_labels
        if len(item.y) != item.axis.end:
            error = wrong_number_of_labels(name, len(item.y), item.axis)
            if is_truth or self.has_keywords:
                raise error
            if isinstance(form, Points):  # as labels, they make the run fail
                item.y, item.form = Segmentation.from_labels(form.values), None
        elif isinstance(form, Labels):
            if form.row_index is not item.y.index:  # so it came from a column
                alignment.check_times_in_order(form)
            if is_truth:
                item.series = replace(item.series, _true_labels=form)
            elif truth is not None:
                alignment.check_indexes_of_sides([truth, form])

    def _leave_out_rows_outside(
        self, items: list["_Item"], parts: Parts, is_truth: bool
    ) -> None:
        """Leave out the rows outside their series, unless no row lies inside any."""
        found = [(item, trimmed(item.form, item.axis)) for item in items if item.form]
        if not any(each.has_rows_inside for _, each in found):
            return
        count = 0
        for item, each in found:
            # A segment outside is mostly the end of a longer annotation, and no loss.
            if self.events or not each.has_rows_inside:
                count += each.events_outside
            item.is_changed |= each.form is not item.form
            item.form = each.form
        if count and is_truth:
            what = "true event lies" if count == 1 else "true events lie"
            warnings.warn(
                f"In {parts.name}, {count:,} {what} wholly outside the series, and "
                "cannot be scored.",
                stacklevel=4,
            )

    def _finished(self, item: "_Item", parts: Parts) -> LabelledSeries:
        one, y = item.series, item.y
        first = one.X.start if isinstance(one.X, range) else 0
        if self.has_keywords or item.is_changed or first:
            with self._leaving_errors_to_the_study(one.name):
                y = self._value(item.form or y, parts, item.axis, first)
        return replace(one, X=one.X.stop if isinstance(one.X, range) else one.X, y=y)

    def _value(self, y: Any, parts: Parts, axis: Axis, first: int) -> Any:
        """Read one series' truth or prediction. No sample before ``first`` counts."""
        if y is None:
            return None
        if isinstance(y, Mapping):  # several annotators
            return {key: self._value(own, parts, axis, first) for key, own in y.items()}
        form = y if isinstance(y, Form) else _parsed(y, parts, axis)
        if self.has_keywords and self.events is not None:
            view = View.EVENTS if self.events else View.BOUNDARIES
            return read_checked(form, axis, view).scored_from(first).value(view)
        check_fitting(form, axis)
        reading = read(form, axis).scored_from(first)
        return read_object(reading, axis, parts.name) if self.has_keywords else reading

    @contextmanager
    def _naming(self, series: Hashable) -> Iterator[None]:
        """Name the series in an error, and show its answers as keywords of our call."""
        try:
            yield
        except (TypeError, ValueError) as error:
            if isinstance(error, InputError):
                error.function, error.given = self.function, {"by": self.by}
            raise in_series(error, series) from None

    def _leaving_errors_to_the_study(self, series: Hashable) -> Any:
        if self.has_keywords:
            return self._naming(series)
        return suppress(TypeError, ValueError)


class _Item:
    """One series while its truth or its prediction is read."""

    def __init__(self, series: LabelledSeries, y: Any) -> None:
        self.series, self.y = series, y
        self.form: Form | None = None  # of `y`, if that is part of a table
        self.is_changed = False  # whether the form says more than `y` would alone

    @cached_property
    def axis(self) -> Axis:
        return axis_of_series(self.series)


def _by_name(
    y: Any, name: str, series: list[LabelledSeries] | None
) -> dict[Hashable, Any]:
    if isinstance(y, Mapping):
        return dict(y)
    if not isinstance(y, (list, tuple, np.ndarray)):
        raise TypeError(
            f"{name} must be a long table with by=, a list, a mapping, or a frame or "
            "Series on a MultiIndex."
        )
    names = range(len(y)) if series is None else [one.name for one in series]
    if len(y) != len(names):
        raise ValueError(f"There are {len(names)} series, but {name} has {len(y)}.")
    return dict(zip(names, y, strict=True))


def _parsed(y: Any, parts: Parts, axis: Axis) -> Form:
    keywords = parts.keywords
    if parts.start_at_times and axis.index is not None:
        keywords = keywords._replace(unit=keywords.unit or "index")
    return parse(y, Source(parts.name, keywords), axis)
