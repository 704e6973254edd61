"""Bring an object to its form, by its type, its columns and its length."""

import re
from collections.abc import Hashable, Mapping, Set
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, as_column, as_pandas
from sktime_segmetrics.convert.coordinates import as_coordinates, is_number_or_time
from sktime_segmetrics.errors import ColumnsNeeded, InputError, SeriesNeeded, brief
from sktime_segmetrics.inputs.doubts.several_series import (
    check_order_of_starts,
    check_titles_of_series,
)
from sktime_segmetrics.inputs.forms import (
    WRITTEN_INDEX,
    ColumnOrigin,
    Declared,
    Form,
    Labels,
    Points,
    Rows,
    Source,
)
from sktime_segmetrics.inputs.labels import (
    could_be_points,
    holds_stamps,
    label_codes,
    runs_of,
)
from sktime_segmetrics.inputs.parsing.series import counts_from_zero
from sktime_segmetrics.inputs.parsing.tables import (
    FrameColumns,
    holds_intervals,
    interval_rows,
    rows_until_next,
    table_rows,
)
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.model.axis import Axis, SampleAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.panel import PanelAxis, is_stacked
from sktime_segmetrics.model.segmentation import Segmentation

_CONTAINERS = list, tuple, np.ndarray, pd.Series, pd.DataFrame, Segmentation, Events
_JOINED_TITLES = re.compile(r"[;\t]|(?i:start\W+end)")


def parse(y: Any, source: Source, axis: Axis | None) -> Form:
    """Return the plain form of an argument. ``axis`` is that of ``X``, if any."""
    if isinstance(axis, PanelAxis):
        return _label_for_each_series(y, source, axis)
    if isinstance(y, (list, tuple, np.ndarray)):
        if _holds_rows(y):
            return _pairs(y, source, axis)
        return _sequence(y, source, "plain", axis)
    if isinstance(y, (Segmentation, Events)):
        return Declared(source, y)
    if isinstance(y, Reading):  # as `from_panel` leaves some for a study to look at
        return Declared(source, y.shown())
    if isinstance(y, pd.DataFrame):
        return _frame(y, source, axis)
    if isinstance(y, pd.Series):
        return _series(y, source, axis)
    if isinstance(y, pd.Index):
        return _sequence(y, source, "index", axis)
    if isinstance(y, Set):
        return _sequence(list(y), source, "set", axis)
    if isinstance(y, Mapping):
        raise TypeError(
            f"{source.name} is a mapping, and only a truth can be one, of annotators. "
            "Make a table a pd.DataFrame, and read annotators one by one."
        )
    converted = as_pandas(y)  # polars and Arrow
    if converted is not y:
        return parse(converted, source, axis)
    return _sequence(y, source, "plain", axis)


def _label_for_each_series(y: Any, source: Source, axis: PanelAxis) -> Form:
    """Parse what stands beside a panel, which can be nothing but labels."""
    if is_stacked(y) and len(y) == axis.end:  # several levels name each series
        y = y.set_axis(y.index.to_flat_index())
    form = parse(y, source, SampleAxis(0, axis.end))
    if isinstance(form, Labels) and source.keywords.form != "marks":
        keywords = source.keywords._replace(form="labels")
        return form._replace(source=form.source._replace(keywords=keywords))
    if isinstance(y, Segmentation) and y.has_labels and y.span == axis.span:
        return form
    raise InputError(
        f"X holds {axis.end} series, so {source.name} needs one label for each. To "
        "score the segments of each series, use benchmark, with datasets.from_panel."
    )


def points_or_labels(column: Points, axis: Axis | None) -> Points | Labels:
    """Return one column as labels if it has a value per sample, and else as points.

    Until its length has been looked at here, any column is held as ``Points``.
    """
    if not _is_per_sample(column, axis):
        return column
    runs = runs_of(column.values, column.source.name)
    return Labels(
        column.source, column.origin, runs, len(column.values), column.row_index
    )


def _is_per_sample(column: Points, axis: Axis | None) -> bool:
    keywords, origin = column.source.keywords, column.origin
    if keywords.form is not None:
        return keywords.form != "points"
    if keywords.unit is not None or origin == "set":
        return False
    if axis is None:
        return origin in ("plain", "transform") and not could_be_points(column.values)
    if not isinstance(axis, SampleAxis) or len(column.values) != axis.end:
        return False
    # Positions in ilocs, and values of an index, may well name every sample.
    return origin not in ("ilocs", "index") or not could_be_points(column.values)


def _sequence(
    y: Any,
    source: Source,
    origin: ColumnOrigin,
    axis: Axis | None,
    index: "pd.Index[Any] | None" = None,
) -> Form:
    values = as_column(y, source.name)
    _check_no_segment_objects(values, source.name)
    if holds_intervals(values, may_be_labels=True):
        return interval_rows(FrameColumns({}, source), values, "intervals")
    return points_or_labels(Points(source, origin, values, index), axis)


def _check_no_segment_objects(values: Column, name: str) -> None:
    """Refuse other libraries' objects for segments, which would be taken for labels."""
    first = values[0] if values.dtype == object and len(values) else None
    if hasattr(first, "start") and hasattr(first, "end"):
        raise InputError(
            f"{name} holds objects of the type {type(first).__name__}. Pass their "
            "starts and ends as pairs, as in [(each.start, each.end) for each in y]."
        )


def _series(series: "pd.Series[Any]", source: Source, axis: Axis | None) -> Form:
    if series.name == "ilocs":
        return _frame(series.to_frame(), source, axis)
    if holds_intervals(series.index):
        return _frame(series.to_frame("label"), source, axis)
    _check_one_series(series.index, source.name)
    return _sequence(series, source, "plain", axis, series.index)


def _holds_rows(y: Any) -> bool:
    if isinstance(y, np.ndarray):
        return y.ndim == 2 and y.shape[1] != 1
    if not y or not isinstance(y[0], _CONTAINERS):
        return False
    # Annotation tools put each label in a list of its own.
    first = y[0]
    return not (isinstance(first, list) and len(first) == 1 and type(first[0]) is str)


def _pairs(y: Any, source: Source, axis: Axis | None) -> Rows:
    """Read rows of ``(start, end)`` or ``(start, end, label)``."""
    name = source.name
    if isinstance(y, tuple) and isinstance(y[0], np.ndarray):
        raise InputError(
            f"{name} is a tuple of arrays, as np.where returns. Pass only the array of "
            "points. If they are starts and ends, zip them into a list of pairs."
        )
    columns: list[Any] = []
    if isinstance(y, np.ndarray):
        columns = list(y.T)
    elif all(issubclass(kind, (list, tuple, np.ndarray)) for kind in {*map(type, y)}):
        if {*map(len, y)} in ({2}, {3}):
            for number in range(len(y[0])):
                columns.append([row[number] for row in y])

    advice = "If the lists are the truths of several annotators, make them a mapping."
    if len(columns) not in (2, 3):
        raise InputError(
            f"{name} is a list of lists, or has more than one column, and its rows are "
            "not (start, end) or (start, end, label).",
            in_python=advice,
        )
    if axis is None:
        raise SeriesNeeded(
            f"{name} is a list of pairs, which does not show how long the series is.",
            in_python=f"Pass X: the series, its index or its length. {advice}",
        )
    titled = {}
    for title, column in zip(("start", "end", "label"), columns, strict=False):
        titled[title] = as_column(column, name)
    return table_rows(FrameColumns(titled, source), "pairs")


def _frame(frame: pd.DataFrame, source: Source, axis: Axis | None) -> Form:
    """Look for sktime's ilocs, for a table, for intervals, and last for one column."""
    _check_one_series(frame.index, source.name)
    table, keywords = FrameColumns.of(frame, source), source.keywords
    other_start = keywords.start != "start" or keywords.duration is not None
    if table.has("ilocs") and not other_start:
        return _ilocs(table, axis)
    if keywords.form == "points" and (other_start or table.has("start")):
        starts = table.take_places("points", keywords.start)
        check_titles_of_series(table.name, table.unused)
        check_order_of_starts(table.name, starts, table.unused)
        return Points(table.source(), "plain", starts)
    names_columns = other_start or keywords.end != "end"
    has_usual_columns = table.has("start") and table.has("end")
    if names_columns or has_usual_columns:
        return table_rows(table, "table")
    if holds_intervals(frame.index):
        return interval_rows(table, as_column(frame.index, source.name), "intervals")

    # read_csv puts an index of intervals in the first column, or after its own.
    titles = list(table.unused)
    for title in titles[:2] if table.has(WRITTEN_INDEX) else titles[:1]:
        if holds_intervals(table.unused[title], may_be_labels=title == titles[-1]):
            return interval_rows(table, table.take("start", title), "intervals")
    return _one_column(table, frame.index, axis)


def _check_one_series(index: "pd.Index[Any]", name: str) -> None:
    if isinstance(index, pd.MultiIndex):
        raise InputError(
            f"{name} has a MultiIndex, so it holds several series, and a score is for "
            "one. Score them with benchmark and datasets.from_panel. If it is one "
            "series, drop the index."
        )


def _ilocs(table: FrameColumns, axis: Axis | None) -> Form:
    """Read sktime's frame, which has intervals or points, and perhaps labels."""
    ilocs = table.take_places("start", "ilocs")
    if holds_intervals(ilocs):
        return interval_rows(table, ilocs, "ilocs")
    labels = table.take_labels()
    if labels is not None and len(labels) and table.keywords.form != "points":
        points, _ = as_coordinates(ilocs, table.name)
        order = points.argsort(kind="stable")
        every_sample = np.array_equal(points[order], np.arange(len(order)))
        if every_sample and axis is not None and axis.end == len(order):
            column = Points(table.source(), "label column", labels[order])
            return points_or_labels(column, axis)
        # Labels that do not vary say nothing, unless the series has just one state.
        may_be_whole = axis is None or len(order) == 1
        one_state = every_sample and may_be_whole
        is_log = table.keywords.end is None
        if one_state or np.ptp(label_codes(labels)) or is_log:
            return rows_until_next(table, ilocs, labels, "ilocs points")
    return points_or_labels(Points(table.source(), "ilocs", ilocs), axis)


def _one_column(table: FrameColumns, index: "pd.Index[Any]", axis: Axis | None) -> Form:
    """Read a frame that is no table: labels per sample, or change points."""
    if table.has(WRITTEN_INDEX) and len(table.titles) > 1:
        index = pd.Index(table.take("index", WRITTEN_INDEX))
    values = table.take_labels()
    is_picked = table.unused or table.keywords.label != "auto"  # and no lone column
    if values is not None and is_picked:
        check_titles_of_series(table.name, table.unused)
        if table.keywords.form == "points":
            check_order_of_starts(table.name, values, table.unused)
        times = [title for title, each in table.unused.items() if holds_stamps(each)]
        if len(times) == 1 and counts_from_zero(index):
            index = pd.Index(table.unused[times[0]])
        return points_or_labels(
            Points(table.source(), "label column", values, index), axis
        )

    if values is None and len(table.unused) == 1:
        values = table.take("label", next(iter(table.unused)))
    titles = table.titles if values is None else [table.used["label"]]
    misread = any(map(_is_no_title, titles))
    if values is None and not len(index) and not misread:
        return Points(table.source(), "plain", np.empty(0, np.int64))
    if values is None or misread:
        raise unknown_columns(table.name, table.titles)
    origin: ColumnOrigin = "transform" if table.titles == ["labels"] else "plain"
    return points_or_labels(Points(table.source(), origin, values, index), axis)


def _is_no_title(title: Hashable) -> bool:
    """Say whether a title such as "30" or "start;end" shows that a file was misread."""
    if not isinstance(title, str) or title == "0":
        return False
    return is_number_or_time(title) or bool(_JOINED_TITLES.search(title))


def unknown_columns(name: str, titles: list[Hashable]) -> InputError:
    """Return the refusal of a frame that is no table and no column of labels."""
    return ColumnsNeeded(
        f"{name} has the columns {brief(titles[:8])}, and so neither start and end, "
        "nor one label per sample.",
        in_python="Name them to as_segmentation as start=, end=, duration= or label=. "
        "If no column holds ends, and each row lasts until the next, pass end=None. If "
        "read_csv has misread a file, check its separator, header=None and skiprows.",
    )
