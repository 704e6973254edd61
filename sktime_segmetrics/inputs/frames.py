"""Find what a frame holds: segments, change points or labels per sample."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.inputs.forms import Form, Keywords, Points, PointsOrLabels
from sktime_segmetrics.inputs.header import WRITTEN_INDEX, Columns
from sktime_segmetrics.inputs.labels import (
    blank,
    holds_stamps,
    label_column,
    unread_labels,
    varies,
)
from sktime_segmetrics.inputs.rows import (
    holds_intervals,
    interval_rows,
    log_rows,
    table_rows,
)
from sktime_segmetrics.inputs.series import counts_from_zero
from sktime_segmetrics.model.columns import Column, as_column
from sktime_segmetrics.model.coordinates import as_coordinates
from sktime_segmetrics.numerics.arrays import distinct


def frame_form(frame: pd.DataFrame, name: str, said: Keywords) -> Form:
    """Return the plain form of a frame."""
    columns = Columns(frame, name)
    if isinstance(frame.index, pd.MultiIndex):
        columns.check_header()
        raise ValueError(
            f"{name} has a MultiIndex, so it holds several series, and a score is for "
            "one. Use benchmark, with datasets.from_panel; for one, use reset_index()."
        )
    keys = columns.keys
    if "ilocs" in keys and (said.start == "start" and said.duration is None):
        return _ilocs(columns, said)
    if said.name_columns or ("start" in keys and "end" in keys):
        return table_rows(*_without_empty_rows(columns, said.start), said)
    if (intervals := _untitled_intervals(columns)) is not None:
        return interval_rows(columns, intervals, said)
    columns.check_header()
    return _one_column(columns, said)


def sequence_form(
    values: Column, name: str, said: Keywords, **details: Any
) -> Points | PointsOrLabels:
    """Return the plain form of one column. With a unit, it is change points."""
    if said.unit is None and len(values):
        return PointsOrLabels(values, **details)
    if details.get("only_labels"):
        raise ValueError(details["only_labels"])
    points, tz = as_coordinates(values, name)
    return Points(distinct(points), tz, said.unit)


def _without_empty_rows(columns: Columns, title: Hashable) -> tuple[Columns, Column]:
    """Return the rows that have any value, and their column with this title."""
    column = columns.get(title)
    if len(columns.titles) > 1 and blank(column).any():
        frame = columns.frame
        cells = [
            blank(as_column(frame.iloc[:, i], columns.name))
            for i, key in enumerate(columns.keys)
            if key != WRITTEN_INDEX
        ]
        # read_csv has made floats of the integers beside those rows' NaN.
        frame = frame[~np.all(cells, axis=0)].convert_dtypes()
        columns = Columns(frame, columns.name)
        column = columns.get(title)
    return columns, column


def _ilocs(columns: Columns, said: Keywords) -> Form:
    columns, ilocs = _without_empty_rows(columns, "ilocs")
    if holds_intervals(ilocs):
        return interval_rows(columns, ilocs, said, default_unit="position")
    labels, name = label_column(columns, said), columns.name
    if labels is None:
        if said.label == "auto":
            unread_labels(columns)
    elif len(labels):
        points, tz = as_coordinates(ilocs, name)
        per_sample = np.array_equal(np.sort(points), np.arange(len(points)))
        if varies(labels) or per_sample or said.end is None:
            rows = log_rows(points, tz, labels, name, said.unit or "position")
            return rows._replace(needs_first_sample=said.end is not None)
    return sequence_form(ilocs, name, said, in_ilocs=True)


def _untitled_intervals(columns: Columns) -> Column | None:
    """Find intervals in the index, or in the first column, where read_csv puts it."""
    if holds_intervals(columns.frame.index):
        return as_column(columns.frame.index, columns.name)
    for number in range(2 if columns.keys[:1] == [WRITTEN_INDEX] else 1):
        if number < len(columns.keys):
            column = as_column(columns.frame.iloc[:, number], columns.name)
            if holds_intervals(column, may_be_labels=number + 1 == len(columns.keys)):
                return columns.at(number)
    return None


def _one_column(columns: Columns, said: Keywords) -> Form:
    """Read a frame that is no table: labels per sample, or change points."""
    name, index = columns.name, columns.frame.index
    labels = label_column(columns, said)
    others = columns.unread()
    if WRITTEN_INDEX in columns.keys and len(columns.keys) > 1:
        index = pd.Index(others.pop(columns.titles[columns.keys.index(WRITTEN_INDEX)]))
    if not len(columns.frame) and not columns.header_is_data():
        return Points(np.empty(0, np.int64))
    if labels is None and len(others) == 1:
        [values], fault = others.values(), columns.header_is_data()
        return sequence_form(values, name, said, index=index, only_labels=fault)

    fault = (
        f"{name} has the columns {columns.titles} and {len(index)} rows, and is "
        "neither a table with ilocs or with start and end, nor a label per sample. "
        "Name its columns: as_segmentation(y, X, start=..., end=... or duration=..., "
        'label=...), with end=None if a row lasts until the next, and unit="s" for '
        "seconds."
    )
    if labels is None:
        raise ValueError(fault)
    times = [column for column in others.values() if holds_stamps(column)]
    if len(times) == 1 and counts_from_zero(index):
        index = pd.Index(times[0])
    declared = others or said.label != "auto"
    return sequence_form(
        labels, name, said, index=index, only_labels=fault if declared else None
    )
