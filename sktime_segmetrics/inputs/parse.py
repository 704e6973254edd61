"""Name the form of an object, from its type and its columns."""

import re
from collections.abc import Mapping, Set
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, as_column, as_pandas
from sktime_segmetrics.convert.coordinates import as_coordinates
from sktime_segmetrics.errors import InputError, Remedy
from sktime_segmetrics.inputs.forms import (
    NO_KEYWORDS,
    WRITTEN_INDEX,
    Declared,
    Form,
    Keywords,
    Labels,
    Origin,
    Points,
    Source,
)
from sktime_segmetrics.inputs.labels import could_be_points, holds_stamps, label_codes
from sktime_segmetrics.inputs.parse_tables import (
    Columns,
    holds_intervals,
    interval_rows,
    log_rows,
    table_rows,
)
from sktime_segmetrics.inputs.series import counts_from_zero
from sktime_segmetrics.inputs.wording import worded
from sktime_segmetrics.model.axis import Axis, SampleAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation

_CONTAINERS = list, tuple, np.ndarray, pd.Series, pd.DataFrame, Segmentation, Events


def name_form(
    y: Any, name: str, axis: Axis | None = None, keywords: Keywords = NO_KEYWORDS
) -> Form:
    """Return the plain form of an argument. ``axis`` is that of ``X``, if any."""
    source = Source(name, keywords)
    try:
        return _form(y, source, axis)
    except InputError as error:
        raise worded(error, source) from None


def _form(y: Any, source: Source, axis: Axis | None) -> Form:
    origin: Origin = "plain"
    if isinstance(y, (list, tuple, np.ndarray)):
        if _is_nested(y):
            return _nested(y, source, axis)
    elif isinstance(y, (Segmentation, Events)):
        source.time_titles = None
        return Declared(y, source)
    elif isinstance(y, pd.DataFrame):
        source.container = "frame"
        return _frame(y, source, axis)
    elif isinstance(y, pd.Series):
        source.container = "series"
        title = "label" if holds_intervals(y.index) else 0
        return _frame(y.to_frame("ilocs" if y.name == "ilocs" else title), source, axis)
    elif isinstance(y, pd.Index):
        origin = "index"
    elif isinstance(y, Set):
        source.container, source.spelling = "series", "pd.Series(list(y))"
        y, origin = [*y], "set"
    elif isinstance(y, Mapping):
        raise TypeError(
            f"{source.name} is a mapping, and only a truth can be one, of annotators. "
            "Make a table a pd.DataFrame, and read annotators one by one."
        )
    elif (converted := as_pandas(y)) is not y:
        source.spelling = "y.to_pandas()"
        return _form(converted, source, axis)
    values = as_column(y, source.name)
    if holds_intervals(values, may_be_labels=True):
        return _frame(pd.DataFrame({"segments": values}), source, axis)
    return sequence(values, source, axis, origin)


def sequence(
    values: Column,
    source: Source,
    axis: Axis | None,
    origin: Origin,
    index: "pd.Index[Any] | None" = None,
) -> Labels | Points:
    """Return labels if there is a value per sample, and otherwise points."""
    if axis is None:
        per_sample = origin in ("plain", "transform") and not could_be_points(values)
    else:
        per_sample = len(values) == axis.end and isinstance(axis, SampleAxis)
    if not per_sample or origin == "set" or source.keywords.unit is not None:
        return Points(values, source, origin, index)
    # Positions in ilocs, and values of an index, may well name every sample.
    named = origin in ("ilocs", "index") and could_be_points(values)
    return (Points if named else Labels)(values, source, origin, index)


def _is_nested(y: Any) -> bool:
    if isinstance(y, np.ndarray):
        return y.ndim == 2 and y.shape[1] != 1
    if not y or isinstance(y[0], int) or not isinstance(y[0], _CONTAINERS):
        return False
    # Annotation tools put each label in a list of its own.
    return not (isinstance(y[0], list) and len(y[0]) == 1 and isinstance(y[0][0], str))


def _nested(y: Any, source: Source, axis: Axis | None) -> Form:
    """Read ``(start, end)`` or ``(start, end, label)`` rows."""
    name, columns, source.container = source.name, [], "nested"
    if isinstance(y, tuple) and isinstance(y[0], np.ndarray):
        raise _tuple_of_arrays(y, name)
    if isinstance(y, np.ndarray):
        columns = list(y.T)
    elif all(issubclass(kind, (list, tuple, np.ndarray)) for kind in {*map(type, y)}):
        with suppress(ValueError):  # rows of unequal lengths are refused below
            columns = list(zip(*y, strict=True))
    if axis is None or len(columns) not in (2, 3):
        condition = ", but only if X is given" if axis is None else ""
        raise InputError(
            f"{name} is a list of lists, or has more than one column. Only rows of "
            f"(start, end) or (start, end, label) are read as segments{condition}."
        )
    found = {number: as_column(c, name) for number, c in enumerate(columns)}
    return table_rows(Columns(found, source, ("start", "end", "label")), "pairs")


def _tuple_of_arrays(y: tuple[Any, ...], name: str) -> InputError:
    """Return the refusal of numpy's way to give several results, or several columns."""
    remedies = [Remedy("If the first is all that counts", "y[0]")]
    if len(y) > 1 and all(isinstance(part, np.ndarray) for part in y):
        remedies += [Remedy("If each is a row, or an annotator", "list(y)")]
        if len(y) <= 3 and len({part.shape for part in y}) == 1:
            remedies += [Remedy("If they are the starts and the ends", "list(zip(*y))")]
    return InputError(f"{name} is a tuple of arrays, as np.where returns.", *remedies)


def _frame(frame: pd.DataFrame, source: Source, axis: Axis | None) -> Form:
    columns, keywords = Columns.of(frame, source), source.keywords
    if isinstance(frame.index, pd.MultiIndex):
        raise InputError(
            f"{source.name} has a MultiIndex, so it holds several series, and a score "
            "is for one. Score them with benchmark and datasets.from_panel.",
            Remedy("If it is one series", "FRAME.reset_index(drop=True)"),
        )
    if "ilocs" in columns.keys and keywords.start == "start" and not keywords.duration:
        return _ilocs(columns, axis)
    if keywords[:3] != NO_KEYWORDS[:3] or {"start", "end"} <= {*columns.keys}:
        return table_rows(columns, "table")
    if holds_intervals(frame.index):
        return interval_rows(columns, as_column(frame.index, source.name), "intervals")
    # read_csv puts an index of intervals in the first column, or after its own.
    for title in columns.titles[: 2 if columns.keys[:1] == [WRITTEN_INDEX] else 1]:
        if holds_intervals(columns.unread[title], title == columns.titles[-1]):
            return interval_rows(columns, columns.take(title), "intervals")
    return _one_column(columns, frame.index, axis)


def _ilocs(columns: Columns, axis: Axis | None) -> Form:
    source, ilocs = columns.source, columns.take_times("ilocs")
    if holds_intervals(ilocs):
        return interval_rows(columns, ilocs, "ilocs")
    labels = columns.take_labels()
    if labels is not None and len(labels):
        points, _ = as_coordinates(ilocs, source.name)
        order = points.argsort(kind="stable")
        every_sample = np.array_equal(points[order], np.arange(len(order)))
        if every_sample and axis is not None and axis.end == len(order):
            return sequence(labels[order], source, axis, "column")
        # A lone row at 0 is a series in one state.
        is_log = every_sample and (axis is None or len(order) == 1)
        if is_log or np.ptp(label_codes(labels)) or source.keywords.end is None:
            return log_rows(columns, ilocs, labels, "ilocs points")
    source.label_title = columns.titles[columns.keys.index("ilocs")]
    return sequence(ilocs, source, axis, "ilocs")


def _one_column(columns: Columns, index: "pd.Index[Any]", axis: Axis | None) -> Form:
    """Read a frame that is no table: labels per sample, or change points."""
    source, titles = columns.source, columns.titles
    if WRITTEN_INDEX in columns.keys and len(titles) > 1:
        index = pd.Index(columns.take(WRITTEN_INDEX))
    labels = columns.take_labels()
    if labels is not None and (columns.unread or source.keywords.label != "auto"):
        times = {t: c for t, c in columns.unread.items() if holds_stamps(c)}
        if len(times) == 1 and counts_from_zero(index):
            index = pd.Index(*times.values())
        _check_sample_numbers(columns)
        source.frame_titles = titles
        return sequence(labels, source, axis, "column", index)
    if labels is None and len(columns.unread) == 1:
        [(source.label_title, labels)] = columns.unread.items()
    title = source.label_title
    # A title such as "30" or "start;end" shows that a file was not read as it is meant.
    misread = isinstance(title, str) and title != "0" and _NO_TITLE.search(title)
    if misread or (labels is None and len(index)):
        raise unknown_columns(source.name, titles)
    if labels is None:
        return Points(np.empty(0, np.int64), source, "plain", None)
    source.time_titles = (title,)
    origin: Origin = "transform" if titles == ["labels"] else "plain"
    return sequence(labels, source, axis, origin, index)


def _check_sample_numbers(columns: Columns) -> None:
    """Refuse labels beside a column that numbers the rows in another order."""
    for title, column in columns.unread.items():
        if column.dtype.kind not in "iu" or len(column) < 2:
            continue
        numbers = pd.Index(column)
        if numbers.is_monotonic_increasing or not numbers.is_unique:
            continue
        if int(numbers.max()) - int(numbers.min()) == len(numbers) - 1:
            raise InputError(
                f"{columns.source.name} has the column {title!r}, which numbers its "
                "rows in another order.",
                Remedy(
                    "If that is the order in time",
                    f"FRAME.sort_values({title!r}, ignore_index=True)",
                    by_hand="sort the rows by it",
                ),
                Remedy("If not", f"FRAME.drop(columns={title!r})", by_hand="remove it"),
            )


_NO_TITLE = re.compile(
    r"[;\t]|(?i:start\W+end)|^\s*[\[(]?[-+]?\d[\d\s:/.,TZ+-]*[\])]?$"
)


def unknown_columns(name: str, titles: list[Any]) -> InputError:
    """Return the refusal of a frame that is no table and no column of labels."""
    return InputError(
        f"{name} is neither a table with the columns start and end, nor one label per "
        f"sample. Its columns are {titles}. If it came from a file, the separator or "
        "the header row may be wrong.",
        Remedy(
            "See sep=, header=None and skiprows= of pd.read_csv. If the columns have "
            "other names, give them to as_segmentation as start=, end= or duration=, "
            "and label=. With end=None, each row lasts until the next. If the rows "
            "are points, pass only their column.",
            None,
            {"columns": None},
        ),
    )
