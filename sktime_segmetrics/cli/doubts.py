"""The command's doubts about files, beside those that the reader has.

As there, each looks at one subject, and either raises its question or does nothing. The
list at the end of this file is closed.
"""

import re
from argparse import Namespace
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sktime_segmetrics.cli.options import Options
from sktime_segmetrics.cli.reader import named_labels, roles_in, values_title
from sktime_segmetrics.cli.sources import Folder, Part
from sktime_segmetrics.cli.text import INDEX_TITLE, Sheet, TextFile, is_value, value_of
from sktime_segmetrics.convert.columns import as_column
from sktime_segmetrics.convert.coordinates import as_coordinates
from sktime_segmetrics.errors import Choice, InputError
from sktime_segmetrics.inputs.forms import Form, Labels, Points, labels_in, title_key
from sktime_segmetrics.inputs.labels import holds_stamps
from sktime_segmetrics.inputs.parse_tables import LABEL_TITLES
from sktime_segmetrics.inputs.series import differences, has_numeric_index
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.numerics.arrays import is_increasing


class FirstRow(NamedTuple):
    """A file, and the others of the call, before its first row is settled."""

    file: TextFile
    options: Options
    lone_columns: list[TextFile]  # the files of one column


class Table(NamedTuple):
    """A file that has been read as a table."""

    sheet: Sheet
    options: Options


class Unsettled(NamedTuple):
    """A part whose first row no option has spoken for, and the length of its series."""

    part: Part
    length: int | None


class Parsed(NamedTuple):
    """A part in its form, on the axis of its series."""

    part: Part
    form: Form
    axis: Axis


class GivesLength(NamedTuple):
    """A truth whose number of labels is about to be taken for that of the samples."""

    form: Labels


class Pair(NamedTuple):
    """A truth and a prediction for one series."""

    true: Form
    pred: Form


class Folders(NamedTuple):
    """All files of the truth, and all of one prediction."""

    true: Folder
    pred: Folder
    true_parts: list[Part]
    pred_parts: list[Part]


def ask(subject: object) -> None:
    """Raise the first question that any doubt has about this subject."""
    for doubt in DOUBTS.get(type(subject), []):
        doubt(subject)


# Is the first row a header?

# Such a first line may be a title, or a value that is mistyped or missing.
_ALMOST_VALUE = re.compile(r"(?i)\b\d+\b|^(#.*[!?]|null|none|-?inf(inity)?)$")
_TITLES_OR_VALUES = (
    Choice("If it holds titles", "header", True),
    Choice("If it holds values", "header", False),
)


def lone_word_may_be_a_value(subject: FirstRow) -> None:
    """Ask about a lone word that recurs below it or in another file."""
    file, options, lone_columns = subject
    if len(file.first_row) != 1 or is_value(file.first_row[0]):
        return
    [word] = file.first_row
    if title_key(word) in _known_titles(options.args):
        return
    cell = re.compile(rf'\n *"?{re.escape(word)}"? *(?:[,;\t\n]|$)')
    recurs = any(cell.search(each.text) for each in lone_columns)
    if recurs or value_of(word) is None or _ALMOST_VALUE.search(word):
        raise InputError(
            f"{file.path} starts with the row {file.first_row}, which may be a title "
            "or a value.",
            *_TITLES_OR_VALUES,
        )


def _known_titles(args: Namespace) -> set[str]:
    named = args.start, args.label, args.pred_start, args.pred_label, args.time
    return {*LABEL_TITLES, "ilocs", "start", *map(title_key, filter(None, named))}


def numbers_may_be_titles(subject: Unsettled) -> None:
    """Ask about the row 0 or 0,1 in a CSV file, unless the length settles it."""
    part, length = subject
    file, cells = part.sheet.file, part.cells
    if not file.has_pandas_numbers or file.path.suffix.lower() != ".csv":
        return
    if len(cells) == length:
        return
    # A 0 above change points cuts nothing, so it does not matter what it is.
    is_points = cells.shape[1] == 1 and cells.iloc[:, 0].is_unique
    if is_points and not part.options["events"]:
        return
    raise InputError(
        f"{file.path} starts with the row {file.first_row}, as pandas writes above "
        "columns without names.",
        *_TITLES_OR_VALUES,
    )


def one_row_may_be_points(subject: FirstRow) -> None:
    """Ask about a lone row such as 30,60, which may be a segment or two points."""
    file, options, _ = subject
    row = file.first_row
    if file.second_row or len(row) not in (2, 3) or options["events"]:
        return
    numbers = [value_of(cell) for cell in row]
    if all(isinstance(number, int | float) for number in numbers) and numbers[0] != 0:
        raise InputError(
            f"{file.path} has only the row {row}. Change points must be written one to "
            "a line.",
            Choice("If this is the start and the end of a segment", "header", False),
        )


def commas_may_be_decimal(subject: FirstRow) -> None:
    """Ask about lines such as 10,25 where the numbers may have fractions."""
    file, options, _ = subject
    may_have_fractions = options.args.span or options.args.time or options["unit"]
    if may_have_fractions and re.fullmatch(r"(?:\d+,\d+\s*)+", file.text):
        raise InputError(
            f"{file.path} starts with the row {file.first_row}. If the comma is a "
            "decimal mark, write a point instead.",
            Choice("If these are starts and ends", "header", False),
        )


# Is each line a row of the table?


def one_title_above_several_columns(subject: Table) -> None:
    """Ask about a heading above a table, or decimal commas under a title."""
    sheet, file = subject.sheet, subject.sheet.file
    columns = [title for title in sheet.frame.columns if title != INDEX_TITLE]
    if sheet.has_titles and len(file.first_row) == 1 and len(columns) > 1:
        raise InputError(
            f"{file.path} has one cell in line 1, and several further down. If that "
            "line is a heading, remove it. If commas are decimal marks, write points "
            "instead.",
            Choice("If it is a row without its last cells", "header", False),
        )


def empty_lines_among_labels(subject: Table) -> None:
    """Ask about empty lines in one column, which may or may not be samples."""
    frame, file = subject.sheet.frame, subject.sheet.file
    if file.has_empty_lines and frame.shape[1] == 1 and not frame.iloc[:, 0].is_unique:
        raise InputError(
            f"{file.path} has a value per line, and some empty lines. Write NA where a "
            "value is missing, or remove them."
        )


def note_at_start_or_end(subject: GivesLength) -> None:
    """Keep a heading or a note in a file of labels from counting as a sample."""
    form, runs = subject.form, subject.form.runs
    states, is_missing = runs.segment_states, runs.labelled([None])

    # The first row may be a note, and so may the first and the last that have a label.
    present = states[~is_missing]
    suspects = [states[0], *present[:1], *present[-1:]]
    other_columns = form.source.unused.values()
    if other_columns:
        # In a table, a note is a last row with only one cell. If that cell stands in
        # another column, the note shows as a missing label.
        last_cells = sum(not pd.isna(column[-1]) for column in other_columns)
        if not is_missing[-1]:
            last_cells += 1
        if last_cells > 1:
            return
        suspects.append(states[-1])

    # A real state lasts for more than one sample, and a number is no note.
    samples_per_state = np.bincount(states, weights=np.diff(runs.edges))
    for state in suspects:
        [label] = runs.label_of(np.array([state])).tolist()
        if isinstance(label, str | None) and samples_per_state[state] == 1:
            shown = "a missing label" if label is None else repr(label)
            raise InputError(
                f"{form.source.name} has {shown} only once, at its very start or end. "
                "If that line is a heading or a note, remove it. If it is a sample, "
                f"pass --length {form.length}."
            )


def words_among_points(subject: Parsed) -> None:
    """Name a note in a list of numbers, which would else be called a label."""
    form = subject.form
    if (
        isinstance(form, Points)
        and form.origin == "plain"
        and form.values.dtype == object
    ):
        words = [cell for cell in pd.unique(form.values) if isinstance(cell, str)]
        if 0 < 2 * len(words) <= len(pd.unique(form.values)):
            raise InputError(
                f"{form.source.name} has {words[0]!r} among its numbers. Mend that "
                "line, or remove it. At most one title may stand above the numbers."
            )


def sample_numbers_are_skipped(subject: GivesLength) -> None:
    """Keep the rows of a file from counting as the samples, if some were dropped."""
    form = subject.form
    for title, column in form.source.unused.items():
        if column.dtype.kind != "i" or len(column) < 2:
            continue
        steps = np.diff(column)
        if steps.min() == np.median(steps) == 1 < steps.max():
            raise InputError(
                f"{form.source.name} numbers its rows in the column {title!r}, and "
                "skips some. Add the missing rows, with NA as their label. If the rows "
                f"are all the samples, pass --length {form.length}."
            )


# What do the numbers mean?


def whole_numbers_beside_numeric_times(subject: Parsed) -> None:
    """Ask what whole points count. A file has no types, and R writes 30.0 as 30."""
    form = subject.form
    if not isinstance(form, Points) or form.origin == "ilocs" or not len(form.values):
        return
    whole = form.values.dtype.kind == "i"
    if whole and form.source.keywords.unit is None and has_numeric_index(subject.axis):
        raise InputError(
            f"{form.source.name} has whole numbers, and the times are numbers too.",
            Choice("If they are positions", "unit", "position"),
            Choice("If they are times", "unit", "index"),
        )


def labels_are_one_number(subject: Parsed) -> None:
    """Refuse labels such as 1.1 and 1.10, which would become one number."""
    part, form, _ = subject
    if not any(isinstance(x, float) and x % 1 for x in labels_in(form)[:1000]):
        return
    title = values_title(part, roles_in(part))
    if isinstance(form, Labels) or title is None:  # the reader refuses those as scores
        return
    spellings = part.sheet.spellings(title)
    numbers = pd.to_numeric(spellings, errors="coerce")
    twice = numbers[(numbers % 1 > 0) & numbers.duplicated()]
    if len(twice):
        first, second, *_ = spellings[numbers == twice.iloc[0]]
        raise InputError(
            f"{part.name} has the labels {first} and {second}, which are one number. "
            "Spell them alike or, if they differ, put a letter before each."
        )


# Are the labels matched by row?


def labels_out_of_order(subject: Parsed) -> None:
    """Ask about labels per sample whose times or row numbers fall somewhere."""
    form = subject.form
    if not isinstance(form, Labels) or form.row_index is None:
        return
    if form.row_index.is_monotonic_increasing:
        return
    try:
        places, _ = as_coordinates(as_column(form.row_index, "y"), "y")
    except InputError:  # names of rows have no order
        return
    if (places[1:] < places[:-1]).any():
        raise InputError(
            f"{form.source.name} has a label per sample, out of order. Sort it."
        )


def rising_columns_differ(pair: Pair) -> None:
    """Ask about a column such as epoch or time, which rises in both and differs."""
    true, pred = pair
    if not (isinstance(true, Labels) and isinstance(pred, Labels)):
        return
    others = {title_key(title): each for title, each in pred.source.unused.items()}
    for title, column in true.source.unused.items():
        other = others.get(title_key(title))
        if other is None or true.length != pred.length:
            continue
        first, second = pd.Index(column), pd.Index(other)
        if first.equals(second) or not (_rises(column) and _rises(other)):
            continue
        differ = differences(first, second)
        if differ.any():
            row = int(differ.argmax())
            raise InputError(
                f"{true.source.name} and {pred.source.name} differ in their column "
                f"{title!r}: one row has {first[row]} in the first and {second[row]} "
                "in the second. Align them, so that a row is the same sample in both."
            )


def _rises(column: Any) -> bool:
    if column.dtype.kind not in "iuf" and not holds_stamps(column):
        return False
    try:
        return is_increasing(as_coordinates(column, "y")[0])
    except InputError:
        return False


# Should events be told apart by class?


def both_sides_have_classes(subject: Folders) -> None:
    """Ask about classes that both sides have, since event metrics do not see them."""
    options = subject.pred.options
    if not (options["events"] and subject.true.options["events"]):
        return
    if options["label"] == "none" or options["background"] == ["NA"]:
        return
    true, pred = _classes(subject.true_parts), _classes(subject.pred_parts)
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


def _classes(parts: list[Part]) -> dict[str | None, tuple[str, set[Hashable]]]:
    """Return the title and the values of each column that may hold classes of events.

    The key is the title as it is compared, or None for the column of labels.
    """
    found: dict[str | None, tuple[str, set[Hashable]]] = {}
    for part in parts:
        roles, options = roles_in(part), part.options
        if "start" not in roles:
            continue
        no_events = {
            0,
            *named_labels(options["background"]),
            *named_labels(options["ignore"]),
        }
        for title in part.cells.columns:
            is_label = title == roles.get("label")
            if title == INDEX_TITLE or (title in roles.values() and not is_label):
                continue
            column = part.cells[title].dropna()
            counts_rows = column.dtype.kind == "i" and is_increasing(column.to_numpy())
            is_score = column.dtype.kind == "f" and (column % 1).any()
            if is_score or holds_stamps(column.array) or (counts_rows and not is_label):
                continue
            values = {value_of(str(cell).strip()) for cell in column.unique()}
            key = None if is_label else title_key(title)
            _, classes = found.setdefault(key, (title, set()))
            classes |= values - no_events if is_label else values
    return found


# The doubts about each kind of subject, in the order in which they are asked.
DOUBTS: dict[type, list[Callable[[Any], None]]] = {
    FirstRow: [commas_may_be_decimal, lone_word_may_be_a_value, one_row_may_be_points],
    Unsettled: [numbers_may_be_titles],
    Table: [one_title_above_several_columns, empty_lines_among_labels],
    GivesLength: [note_at_start_or_end, sample_numbers_are_skipped],
    Parsed: [
        words_among_points,
        whole_numbers_beside_numeric_times,
        labels_are_one_number,
        labels_out_of_order,
    ],
    Pair: [rising_columns_differ],
    Folders: [both_sides_have_classes],
}
