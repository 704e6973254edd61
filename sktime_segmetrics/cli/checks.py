"""The command's own questions about tables, beside those that the library asks."""

import re
import warnings
from collections.abc import Hashable
from typing import Any

import pandas as pd

from sktime_segmetrics.cli.tables import SCORED_AS, SERIES, Table
from sktime_segmetrics.cli.text import has_fractions, is_value, title_key, value_of
from sktime_segmetrics.datasets import LabelledSeries
from sktime_segmetrics.errors import Choice, ColumnsNeeded, InputError, brief

_DURATION_TITLE = re.compile("dur|len|width|size|samples|frames|days")


def check_starts_are_points(table: Table) -> None:
    """Ask about the other columns of a table that has starts and no ends."""
    options, frame = table.options, table.frame
    if options["label"] == "none" or options["form"] == "points" or not len(frame):
        return
    others = [*table.spare_titles, *filter(None, [table.label_title])]
    starts = frame[table.columns["start"]]
    if not all(_holds_scores(frame[title], starts) for title in others):
        raise ColumnsNeeded(
            f"{table.name} has starts but no ends, beside {brief(others)}.",
            Choice("If the starts are points", "label", None),
        )


def _holds_scores(column: "pd.Series[Any]", starts: "pd.Series[Any]") -> bool:
    """Say whether a column beside starts is no labels, no durations and no ends."""
    if column.dtype.kind != "f" or _DURATION_TITLE.search(title_key(column.name)):
        return False
    return starts.dtype.kind not in "if" or not (column > starts)[starts.notna()].all()


def check_remarks(truth: Table) -> None:
    """Keep a heading or a remark in a file of labels from counting as a sample."""
    frame, title = truth.frame, truth.label_title
    if title is None or (frame[title].dtype.kind != "O" and not frame[title].hasnans):
        return
    rows = frame.groupby(SCORED_AS, observed=True)
    if truth.spare_titles:  # in a table, it is a last row with only one cell
        last = rows.tail(1)
        suspects = last[last.drop(columns=[SERIES, SCORED_AS]).count(axis=1) <= 1].index
    else:
        labelled = frame[frame[title].notna()].groupby(SCORED_AS, observed=True)
        suspects = pd.concat([rows.head(1), labelled.head(1), labelled.tail(1)]).index

    # A real state lasts for more than one sample, and a number is no remark.
    recurs = frame.duplicated([SCORED_AS, title], keep=False)
    for label in frame.loc[suspects[~recurs[suspects]], title]:
        if isinstance(label, str) or pd.isna(label):
            raise InputError(
                f"{truth.name} has {label!r} only once, at its very start or end. If "
                "that line is a heading or a note, remove it. If it is a sample, pass "
                "--length N or --series."
            )


def check_no_words_among_scores(table: Table) -> None:
    """Name the cell that keeps ``--threshold`` from applying to a column of scores."""
    title = table.label_title
    if "start" in table.columns or table.frame[title].dtype.kind != "O":
        return
    cells = table.frame[title].dropna().unique()
    words = [cell for cell in cells if isinstance(cell, str)]
    # Scores show by a fraction, even if it has a decimal comma. Other text is labels or
    # dates, which the threshold of another file leaves as they are.
    values = (value_of(str(cell).replace(",", ".")) for cell in cells)
    if words and any(isinstance(value, float) and value % 1 for value in values):
        raise InputError(
            f"{table.name} has {brief(words[0])} among its scores. Write a number "
            "there, with a decimal point, or NA."
        )


def check_whole_points(table: Table, series: list[LabelledSeries]) -> None:
    """Ask what whole points count. A file has no types, and R writes 30.0 as 30."""
    title = table.columns.get("start", table.columns.get("lone"))
    if title in (None, "ilocs", table.columns.get("time")) or table.options["unit"]:
        return
    if table.frame[title].dtype.kind != "i" or not len(table.frame):
        return
    for one in series:
        index: Any = getattr(one.X, "index", None)
        has_numbers = isinstance(index, pd.Index) and index.dtype.kind in "iuf"
        if has_numbers and not pd.RangeIndex(len(index)).equals(index):
            raise InputError(
                f"{table.name} has whole numbers, and the times are numbers too.",
                Choice("If they are positions", "unit", "position"),
                Choice("If they are times", "unit", "index"),
            )


def check_classes_of_events(truth: Table, prediction: Table) -> None:
    """Ask about classes that both sides have, since event metrics do not see them."""
    options = prediction.options
    are_all_events = options["background"] and not options.labels("background")
    if options["label"] == "none" or are_all_events:
        return
    predicted = _classes(prediction)
    for key, (title, classes) in _classes(truth).items():
        other_title, other_classes = predicted.get(key, (title, set()))
        shared = sorted(map(str, classes & other_classes))
        if len(shared) < 2:
            continue
        raise InputError(
            f"Both sides have the classes {shared[0]} and {shared[1]}, in the columns "
            f"{title!r} and {other_title!r}. To score each class on its own, add --by "
            f"{title}. To score all as one, pass --label none or --drop {title}. If a "
            "label is no event, name it with --background."
        )


def _classes(table: Table) -> dict[str | None, tuple[str, set[Hashable]]]:
    """Return the title and the values of each column that may hold classes of events.

    The key is the title as it is compared, or None for the column of labels.
    """
    options, found = table.options, dict[str | None, tuple[str, set[Hashable]]]()
    has_rows = "start" in table.columns and not table.starts_are_points
    if not (options["events"] and has_rows):
        return found
    if "label" in table.columns:
        no_events = {0} | options.labels("background") | options.labels("ignore")
        found[None] = table.columns["label"], table.labels - no_events
    for title in table.spare_titles:
        if _may_be_classes(table, title):
            cells = table.frame[title].dropna().astype(str).unique()
            found[title_key(title)] = title, {value_of(cell.strip()) for cell in cells}
    return found


def _may_be_classes(table: Table, title: str) -> bool:
    """Say whether a column is no time, measurement, length or count of the rows."""
    column = table.frame[title].dropna()
    if column.dtype.kind != "i":
        is_text = column.dtype.kind in "Ob" and not has_fractions(column)
        first = str(column.iloc[0]) if len(column) else "0"
        is_time = is_value(first) and isinstance(value_of(first), str)
        return is_text and not is_time
    places = table.places.select_dtypes("number")
    lengths = places.iloc[:, -1] - places.iloc[:, 0] if places.shape[1] == 2 else 0
    are_lengths = (column - lengths).isin([0, 1]).all()
    if are_lengths or _DURATION_TITLE.search(title_key(title)):
        return False
    steps = column.groupby(table.frame[SCORED_AS], observed=True).diff()
    return bool((steps <= 0).any())


def check_named_labels(tables: list[Table], are_events: bool, in_names: bool) -> None:
    """Refuse a wrong ``--background``, and warn of an ``--ignore`` that is absent.

    ``in_names`` says that ``--by`` has made names of series of the background's label.
    """
    truth, args = tables[0], tables[0].options.args
    if (args.background or args.pred_background) and not are_events:
        raise ValueError(
            "--background is for events, and not all metrics are event metrics. To "
            "give them the events, add --events."
        )
    labelled = [table for table in tables if not table.holds_points]
    present: set[Hashable] = set().union(*(table.labels for table in labelled))
    for table in labelled:
        background = table.options.labels("background")
        absent = background - present - {0}  # a file may list only its 1s
        if absent and not in_names:
            raise ValueError(f"--background {absent.pop()} is a label in no file.")
        # In a file of the classes 1, 2 and 3, the 1 may be normal. In a mask of 0s and
        # 1s beside it, the same option would turn the alarms upside down.
        is_only_mask = table.labels == {0, 1} and present != {0, 1}
        is_shared = not table.options.has_twin("background")
        if 1 in background and is_only_mask and is_shared:
            advice = "1 in its place" if table is truth else "0"
            raise ValueError(
                f"--background 1 would also make events of the 0s in {table.name}. If "
                f"its 1s are the events, pass --pred-background {advice}."
            )
    # Not every recording has an artefact, so this is no error.
    for label in truth.options.labels("ignore") - truth.labels:
        warnings.warn(f"--ignore {label} is no label of the truth.", stacklevel=1)
