"""The six questions that a table can raise. None of them changes a reading."""

import re
from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, kind_of
from sktime_segmetrics.convert.coordinates import as_index
from sktime_segmetrics.errors import (
    COUNT_FROM_ONE,
    InputError,
    Remedy,
    TableQuestion,
)
from sktime_segmetrics.inputs.forms import WRITTEN_INDEX, Rows, title_key
from sktime_segmetrics.inputs.labels import holds_stamps, label_codes
from sktime_segmetrics.inputs.place_rows import Placed, covers
from sktime_segmetrics.inputs.rulers import TIME_UNITS
from sktime_segmetrics.inputs.units import has_numeric_index
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, IndexedAxis
from sktime_segmetrics.model.segmentation import show_label
from sktime_segmetrics.model.timeline import holds_times
from sktime_segmetrics.numerics.arrays import Array

_SERIES_TITLES = ("file", "filename", "series", "recording", "subject", "chrom")


def ask_about_series(columns: Mapping[Hashable, Column], name: str) -> None:
    """Ask about a column that may tell several series apart."""
    for title, column in columns.items():
        if title_key(title) in _SERIES_TITLES and pd.Series(column).nunique() > 1:
            raise TableQuestion(
                f"{name} has several values in its column {title!r}, so it may hold "
                "several series, and a score is for one.",
                Remedy(
                    "To split it into series",
                    f"dict(list(FRAME.groupby({title!r})))",
                    {"by": title},
                ),
                Remedy("If it is one series", f"FRAME.drop(columns={title!r})"),
            )


def ask_about_unit(rows: Rows, axis: Axis) -> None:
    """Ask what a table's whole numbers count, if they may be other than positions."""
    whole_numbers = rows.origin == "table" and rows.starts.dtype.kind == "i"
    if whole_numbers and (has_numeric_index(axis) or _may_be_times(rows, axis)):
        raise TableQuestion(
            f"{rows.source.name} has whole numbers, and the series' index leaves open "
            "what they count."
        )


def _may_be_times(rows: Rows, axis: Axis) -> bool:
    """Say whether the index is finer than a second, or rows cover it as times."""
    if not isinstance(axis, IndexedAxis) or not holds_times(axis.index) or axis.fault:
        return False
    ticks, per_second = axis.elapsed(np.array([1, axis.end]), "")
    step = min(ticks[0] or np.inf, ticks[1] / axis.end) / per_second
    return step < 1 or any(
        step < TIME_UNITS[unit] and covers(rows, axis, unit) for unit in ("min", "h")
    )


def ask_about_ends(placed: Placed) -> None:
    """Ask whether ends are inclusive, if rows are one sample apart."""
    rows, axis = placed.rows, placed.axis
    if rows.origin != "table" or rows.closed:
        return
    in_days = rows.starts.dtype.kind == "M" and not (rows.starts.view("i8") % 60).any()
    steady = isinstance(axis, ContinuousAxis) and not in_days
    apart = placed.one_apart
    if not apart.any() or (steady and not apart.all()):
        return
    cause = f"{rows.source.name} has rows that are one step apart, and none that touch."
    remedies = [
        Remedy(
            "If each end is the last sample of its row", keywords={"closed": "both"}
        ),
        Remedy("If those steps are real gaps", keywords={"closed": "left"}),
    ]
    if placed.inclusive_ends.max() > axis.end:
        cause += f" As a last sample, its end {axis.end} would lie beyond the series."
        remedies[:1] = [COUNT_FROM_ONE] if placed.starts[0] else []
    raise TableQuestion(cause, *remedies)


def ask_about_midnights(placed: Placed) -> None:
    """Ask about the ends of times with a clock, if they cover only as whole days."""
    rows = placed.rows
    if not rows.has_clock or rows.closed or not placed.one_apart.any():
        return
    added = placed.inclusive_ends - placed.boundary_ends
    if added.dtype.kind == "i" and added.max() > 1:
        raise TableQuestion(
            f"{rows.source.name} has rows that end at midnight, a day before the next.",
            Remedy("If each includes that day", keywords={"closed": "both"}),
            Remedy("If those days are gaps", keywords={"closed": "left"}),
        )


def ask_about_instants(placed: Placed) -> None:
    """Ask what a row without length is, unless it lies where two rows meet."""
    rows, axis, source = placed.rows, placed.axis, placed.rows.source
    instant = rows.starts == rows.ends
    instant[-1] &= not rows.open_ended
    # A program's empty segments are left out, unless there is nothing else.
    fewest = 1 if rows.origin == "table" else len(instant)
    if rows.closed == "both" or np.count_nonzero(instant) < fewest:
        return
    places = placed.starts[instant]
    meeting = np.isin(places, np.append(placed.boundary_ends[~instant], axis.start))
    meeting &= np.isin(places, np.append(placed.starts[~instant], axis.end))
    if meeting.all():
        return
    shown = as_index(rows.starts[instant][~meeting], rows.tz)[0]
    remedies = [Remedy("If the rows are events", keywords={"events": True})]
    if rows.closed is None and not isinstance(axis, ContinuousAxis):
        remedies += [
            Remedy("If each end is a last sample", keywords={"closed": "both"})
        ]
    if instant.all() and source.time_titles:
        starts = code_of_starts(placed, "as_segmentation")
        remedies += [
            Remedy("If they are change points", starts, by_hand="keep only the starts")
        ]
    raise TableQuestion(
        f"{source.name} has a row that starts and ends at {shown}. It may be a point, "
        "or one sample.",
        *remedies,
    )


def code_of_starts(placed: Placed, reader: str) -> str:
    """Return a remedy's code that takes the starts of the rows as points."""
    source, unit = placed.rows.source, placed.ruler.unit
    starts = "[row[0] for row in y]"
    if source.container == "frame" and source.time_titles:
        starts = f"FRAME[{source.time_titles[0]!r}]"
    needs_unit = unit != "position" and placed.rows.starts.dtype.kind in "if"
    return f'{reader}({starts}, X, unit="{unit}")' if needs_unit else starts


def ask_about_labels(placed: Placed, has_gaps: bool, of_events: bool = False) -> None:
    """Ask about a column that would change the states, if it were the labels."""
    rows, name = placed.rows, placed.rows.source.name
    no_labels = Remedy("If there are none", keywords={"label": None})
    if rows.labels is not None:
        if rows.origin == "table" and pd.isna(rows.labels).all():
            cause = f"{name} has a column of labels that is empty. Fill it in."
            raise TableQuestion(cause, no_labels)
        is_log = rows.origin == "ilocs points" and rows.source.keywords.end is not None
        if is_log and placed.starts[0] != placed.axis.start:
            raise InputError(
                f"{name} has labels beside its points, so each label lasts until the "
                "next point. But there is no row at 0 for the first segment.",
                no_labels._replace(when="To use only the points"),
            )
    elif rows.source.keywords.label == "auto":
        for title, column in rows.other_columns.items():
            codes = _as_codes(title, column, rows.ends - rows.starts)
            count = len(np.unique(codes))
            # Distinct labels change no state, but they may say what is an event.
            matters = count < len(codes) or of_events
            if matters and (count > 1 or has_gaps) and codes.max(initial=-1) >= 0:
                raise TableQuestion(
                    f"{name} has the column {title!r}, which could be its labels.",
                    Remedy("If it is", keywords={"label": title}),
                    no_labels._replace(when="If it is not"),
                )


def _as_codes(title: Hashable, column: Column, lengths: Array) -> Array:
    """Return a code per row if a column is of a kind that labels are, or else none."""
    none = np.empty(0, np.int64)
    if holds_stamps(column) or kind_of(column) == "intervals":
        return none
    if kind_of(column) == "numbers":
        numbers = pd.Series(column).to_numpy(float, na_value=np.nan)
        # Integers beside a missing value come back from a file as floats.
        typed = column.dtype.kind != "f" or np.isnan(numbers).any()
        typed |= {*numbers} == {0, 1}
        whole = typed and not (numbers[np.isfinite(numbers)] % 1).any()
        other = title_key(title) == WRITTEN_INDEX or _are_lengths(numbers, lengths)
        return label_codes(column) if whole and not other else none
    cells = [
        str(np.asarray(cell).tolist()) if isinstance(cell, list | np.ndarray) else cell
        for cell in column
    ]
    # Lists of numbers, such as the columns that CAPA names, are no labels.
    if any(
        not isinstance(c, Hashable) or re.fullmatch(r"\[[\d\s,.]+\]", str(c))
        for c in cells
    ):
        return none
    return label_codes(np.fromiter(cells, object, len(cells)))


def _are_lengths(numbers: Array, lengths: Array) -> bool:
    sizes = [lengths]
    if lengths.dtype.kind == "m":
        seconds = lengths / np.timedelta64(1, "s")
        sizes = [seconds / unit for unit in TIME_UNITS.values()]
    return any(
        np.allclose(numbers, size + inclusive, rtol=1e-9)
        for size in sizes
        for inclusive in (0, 1)
    )


def join_question(labels: Array, name: str) -> TableQuestion:
    """Return the question about touching rows, given the label of each segment."""
    label = labels[1:][labels[1:] == labels[:-1]][0]
    return TableQuestion(
        f"{name} has rows that touch and share the label {show_label(label)!r}.",
        Remedy(
            "If they are one segment, like two epochs of sleep", keywords={"join": True}
        ),
        Remedy("If they are two, like two verses of a song", keywords={"join": False}),
    )
