"""The command's doubts about tables, beside those that the reader has.

As there, each either raises its question or does nothing.
"""

from collections.abc import Hashable
from contextlib import suppress

import numpy as np
import pandas as pd

from sktime_segmetrics.cli.options import Options
from sktime_segmetrics.cli.sheets import INDEX_TITLE, Sheet
from sktime_segmetrics.cli.text import value_of
from sktime_segmetrics.cli.text_doubts import TITLES_OR_VALUES
from sktime_segmetrics.cli.to_keywords import named_labels, names_only_gaps
from sktime_segmetrics.convert.columns import Column, as_column
from sktime_segmetrics.convert.coordinates import as_coordinates
from sktime_segmetrics.errors import Choice, InputError, brief
from sktime_segmetrics.inputs.doubts.inclusive_ends import DURATION_TITLE
from sktime_segmetrics.inputs.doubts.label_column import as_label_codes
from sktime_segmetrics.inputs.doubts.several_series import (
    starts_begin_anew,
    title_names_several_series,
)
from sktime_segmetrics.inputs.forms import (
    Form,
    Labels,
    Points,
    Rows,
    labels_in,
    title_key,
)
from sktime_segmetrics.inputs.labels import holds_stamps
from sktime_segmetrics.inputs.parse import (
    END_TITLE,
    START_TITLE,
    column_of_ends,
    unknown_columns,
)
from sktime_segmetrics.inputs.with_x import differences, has_numeric_index
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.numerics.arrays import is_increasing


def ask_about_length(form: Labels) -> None:
    """Doubt a truth whose number of labels is about to be taken for that of samples."""
    _remark_at_start_or_end(form)
    _sample_numbers_are_skipped(form)


def ask_about_form(form: Form, axis: Axis) -> None:
    """Doubt one part, before it is put on the axis."""
    if isinstance(form, Points):
        _words_among_points(form)
        _whole_numbers_beside_numeric_times(form, axis)
    if isinstance(form, Labels):
        _labels_out_of_order(form)


def numbers_may_be_titles(sheet: Sheet) -> None:
    """Ask about a first row of 0, or of 0,1, that the length has not settled."""
    numbering = [str(number) for number in range(len(sheet.titles))]
    raise InputError(
        f"{sheet.path} starts with the row {brief(numbering)}, as pandas writes above "
        "columns without names.",
        *TITLES_OR_VALUES,
    )


def starts_may_be_no_points(name: str, sheet: Sheet, cells: pd.DataFrame) -> None:
    """Ask about the other columns of a table that has starts and no ends."""
    start, options = sheet.roles["start"], sheet.options
    starts = as_column(cells[start], name)
    others: dict[Hashable, Column] = {}
    for title, cell_column in cells.items():
        if title not in (start, INDEX_TITLE):
            others[title] = as_column(cell_column, name)
    title_names_several_series(name, others)
    starts_begin_anew(name, starts, others)
    if not len(cells) or options["label"] == "none":
        return

    choices = []
    for title, column in others.items():
        if column.dtype.kind in "if" and DURATION_TITLE.search(title_key(title)):
            choices.append(
                Choice(f"If {title!r} is how long they last", "duration", title)
            )
        elif column_of_ends([starts, column]) is not None:
            choices.append(Choice(f"If {title!r} holds their ends", "end", title))
    # Other fractions beside the points are scores. Anything else may be their labels.
    may_be_labels = any(column.dtype.kind != "f" for column in others.values())
    if not (choices or may_be_labels):
        return
    raise InputError(
        f"{name} has the columns {brief(sheet.value_titles)}, with starts but no "
        f"ends. Name the ends with {options.flag('end')} or "
        f"{options.flag('duration')}.",
        *(choices[:2] or [Choice("If each row lasts until the next", "end", None)]),
        Choice("If the starts are points", "label", None),
    )


def labels_may_be_those_of_rows(labels: Points) -> None:
    """Keep labels beside columns such as start_time and stop_time from being samples.

    Only rows that follow each other in even steps, as epochs do, may count as samples.
    """
    spare = labels.source.unused
    starts = [title for title in spare if START_TITLE.search(title_key(title))]
    if not (starts and any(END_TITLE.search(title_key(title)) for title in spare)):
        return
    with suppress(InputError):
        steps = np.diff(as_coordinates(spare[starts[0]], "y")[0]).astype(float)
        if len(steps) > 1 and steps.min() > 0 and np.ptp(steps) <= steps.min() / 100:
            return
    titles = [*spare, *(labels.source.used or {}).values()]
    raise unknown_columns(labels.source.name, titles, spare.values())


def _remark_at_start_or_end(form: Labels) -> None:
    """Keep a heading or a remark in a file of labels from counting as a sample."""
    runs = form.runs
    states, is_missing = runs.segment_states, runs.labelled([None])

    # Stray text stands in the first row, or in the first or last row that has a label.
    present = states[~is_missing]
    suspects = [states[0], *present[:1], *present[-1:]]
    other_columns = form.source.unused.values()
    if other_columns:
        # In a table, a remark is a last row with only one cell. If that cell stands in
        # another column, the remark shows as a missing label.
        last_cells = sum(not pd.isna(column[-1]) for column in other_columns)
        if not is_missing[-1]:
            last_cells += 1
        if last_cells > 1:
            return
        suspects.append(states[-1])

    # A real state lasts for more than one sample, and a number is no remark.
    samples_per_state = np.bincount(states, weights=np.diff(runs.edges))
    for state in suspects:
        [label] = runs.label_of(np.array([state])).tolist()
        if isinstance(label, str | None) and samples_per_state[state] == 1:
            shown = "a missing label" if label is None else brief(label)
            raise InputError(
                f"{form.source.name} has {shown} only once, at its very start or end. "
                "If that line is a heading or a note, remove it. If it is a sample, "
                f"pass --length {form.length}."
            )


def _sample_numbers_are_skipped(form: Labels) -> None:
    """Keep the rows of a file from counting as the samples, if some were dropped."""
    for title, column in form.source.unused.items():
        if column.dtype.kind != "i" or len(column) < 2 or pd.isna(column).any():
            continue
        steps = np.diff(np.asarray(column))
        counts_up = steps.min() == 1 and np.median(steps) == 1
        skips_some = steps.max() > 1
        if counts_up and skips_some:
            raise InputError(
                f"{form.source.name} numbers its rows in the column {title!r}, and "
                "skips some. Add the missing rows, with NA as their label. If the rows "
                f"are all the samples, pass --length {form.length}."
            )


def _words_among_points(form: Points) -> None:
    """Name a remark in a list of numbers, which would else be called a label."""
    if form.origin != "plain" or form.values.dtype != object:
        return
    cells = pd.unique(form.values)
    words = [cell for cell in cells if isinstance(cell, str)]
    if 0 < 2 * len(words) <= len(cells):
        raise InputError(
            f"{form.source.name} has {brief(words[0])} among its numbers. Mend that "
            "line, or remove it. At most one title may stand above the numbers."
        )


def words_among_scores(sheet: Sheet) -> None:
    """Name the cell that keeps ``--threshold`` from applying to a column of scores."""
    title = sheet.label_title
    if sheet.options["threshold"] is None or title is None or sheet.has_positions:
        return
    if sheet.frame[title].dtype.kind != "O":
        return
    cells = sheet.frame[title].dropna().unique()
    words = [cell for cell in cells if isinstance(cell, str)]
    # Scores show by a fraction, even if it has a decimal comma. Other text is labels or
    # dates, which the threshold of another file leaves as they are.
    values = (value_of(str(cell).replace(",", ".")) for cell in cells)
    if words and any(isinstance(value, float) and value % 1 for value in values):
        raise InputError(
            f"{sheet.path} has {brief(words[0])} among its scores. Write a number "
            "there, with a decimal point, or NA."
        )


def _whole_numbers_beside_numeric_times(form: Points, axis: Axis) -> None:
    """Ask what whole points count. A file has no types, and R writes 30.0 as 30."""
    if form.origin == "ilocs" or not len(form.values):
        return
    whole = form.values.dtype.kind == "i"
    if whole and form.source.keywords.unit is None and has_numeric_index(axis):
        raise InputError(
            f"{form.source.name} has whole numbers, and the times are numbers too.",
            Choice("If they are positions", "unit", "position"),
            Choice("If they are times", "unit", "index"),
        )


def _labels_out_of_order(form: Labels) -> None:
    """Ask about labels per sample whose times or row numbers fall somewhere."""
    if form.row_index is None or form.row_index.is_monotonic_increasing:
        return
    try:
        places, _ = as_coordinates(as_column(form.row_index, "y"), "y")
    except InputError:  # names of rows have no order
        return
    if (places[1:] < places[:-1]).any():
        raise InputError(
            f"{form.source.name} has a label per sample, out of order. If it has "
            "several series, name their column with --by. If not, sort it."
        )


def rising_columns_differ(true: Labels, pred: Labels) -> None:
    """Ask about a column such as epoch or time, which rises in both and differs."""
    others = {title_key(title): each for title, each in pred.source.unused.items()}
    for title, column in true.source.unused.items():
        other = others.get(title_key(title))
        if other is None or true.length != pred.length:
            continue
        first, second = pd.Index(column), pd.Index(other)
        if first.equals(second) or not _rises(column) or not _rises(other):
            continue
        differ = differences(first, second)
        if differ.any():
            row = int(differ.argmax())
            raise InputError(
                f"{true.source.name} and {pred.source.name} differ in their column "
                f"{title!r}: one row has {first[row]} in the first and {second[row]} "
                "in the second. Align them, so that a row is the same sample in both."
            )


def _rises(column: Column) -> bool:
    if column.dtype.kind not in "iuf" and not holds_stamps(column):
        return False
    try:
        return is_increasing(as_coordinates(column, "y")[0])
    except InputError:
        return False


def both_sides_have_classes(
    true_forms: list[Form], of_truth: Options, pred_forms: list[Form], options: Options
) -> None:
    """Ask about classes that both sides have, since event metrics do not see them."""
    if not (options["events"] and of_truth["events"]):
        return
    if options["label"] == "none" or names_only_gaps(options["background"]):
        return
    true = _classes(true_forms, of_truth)
    pred = _classes(pred_forms, options) if true else {}
    for key, (title, classes) in true.items():
        pred_title, pred_classes = pred.get(key, (None, set()))
        shared = sorted(map(str, classes & pred_classes))
        if len(shared) < 2:
            continue
        by = f"--by {title}"
        if title_key(pred_title) != title_key(title) or options.has_twin("by"):
            earlier = [] if options.has_twin("by") else options["by"] or []
            by += "".join(f" --pred-by {name}" for name in [*earlier, pred_title])
        text = (
            f"Both sides have the classes {shared[0]} and {shared[1]} in the column "
            f"{title!r}, and event metrics do not tell classes apart. To score each on "
            f"its own, add {by}. To score all as one, pass --label none."
        )
        if key is None and not options["background"]:
            text += " If a label is no event, name it with --background."
        raise InputError(text)


def _classes(
    forms: list[Form], options: Options
) -> dict[str | None, tuple[Hashable, set[Hashable]]]:
    """Return the title and the values of each column that may hold classes of events.

    The key is the title as it is compared, or None for the column of labels.
    """
    no_events = {0, None}.union(
        *map(named_labels, (options["background"], options["ignore"]))
    )
    found: dict[str | None, tuple[Hashable, set[Hashable]]] = {}
    for form in forms:
        if not isinstance(form, Rows) or form.origin != "table" or not len(form.starts):
            continue
        used = form.source.used or {}
        if "label" in used:
            _, classes = found.setdefault(None, (used["label"], set()))
            classes |= set(labels_in(form)) - no_events
        for title, column in form.source.unused.items():
            if as_label_codes(title, column, form.ends - form.starts) is None:
                continue
            cells = np.asarray(column[~pd.isna(column)])
            if cells.dtype.kind == "i" and is_increasing(cells):  # it counts the rows
                continue
            _, classes = found.setdefault(title_key(title), (title, set()))
            classes |= {value_of(str(cell).strip()) for cell in pd.unique(cells)}
    return found
