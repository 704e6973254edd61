"""Questions about text that can be read as a table, but may be meant otherwise."""

import re
from argparse import Namespace
from pathlib import Path

import pandas as pd

from sktime_segmetrics.cli.options import Options
from sktime_segmetrics.cli.text import TextFile, is_value, title_key, value_of
from sktime_segmetrics.datasets import LABEL_TITLES
from sktime_segmetrics.errors import Choice, ColumnsNeeded, InputError, brief

TITLES_OR_VALUES = (
    Choice("If it holds titles", "header", True),
    Choice("If it holds values", "header", False),
)
# Such a first line may be a title, or a value that is mistyped or missing.
_ALMOST_VALUE = re.compile(r"(?i)^\d|\b\d+\b|^(#.*[!?]|null|none|-?inf(inity)?)$")


def doubt_about_first_row(
    file: TextFile, options: Options, recurring: set[str]
) -> InputError | None:
    """Return the question that ``--header`` or ``--no-header`` would answer, if any."""
    row, args = file.first_row, options.args
    finding = f"{file.path} starts with the row {brief(row)}."
    may_have_fractions = args.span or args.time or options["unit"]
    if may_have_fractions and re.fullmatch(r"\d+,\d+(?:\s+\d+,\d+)*\s*", file.text):
        return InputError(
            f"{finding} If the comma is a decimal mark, write a point instead.",
            Choice("If these are starts and ends", "header", False),
        )

    is_lone_word = len(row) == 1 and not is_value(row[0])
    if is_lone_word and title_key(row[0]) not in _known_titles(args):
        [word] = row
        if word in recurring or value_of(word) is None or _ALMOST_VALUE.search(word):
            return InputError(finding, *TITLES_OR_VALUES)

    # A lone row such as 30,60 may be a segment, or two change points.
    is_lone_row = not file.second_row and len(row) in (2, 3)
    are_numbers = all(isinstance(value_of(cell), int | float) for cell in row)
    if is_lone_row and are_numbers and value_of(row[0]) != 0 and not options["events"]:
        return InputError(
            f"{finding} It has no other. Write change points one to a line.",
            Choice("If this is the start and the end of a segment", "header", False),
        )
    return None


def recurring_words(files: list[TextFile]) -> set[str]:
    """Return the lone first words that also stand below the first row of a column."""
    columns = [file for file in files if len(file.first_row) == 1]
    found = set()
    for word in {file.first_row[0] for file in columns}:
        cell = re.compile(rf'\n *"?{re.escape(word)}"? *(?:[,;\t\n]|$)')
        if not is_value(word) and any(cell.search(file.text) for file in columns):
            found.add(word)
    return found


def _known_titles(args: Namespace) -> set[str]:
    named = args.start, args.label, args.pred_start, args.pred_label, args.time
    return {*LABEL_TITLES, "ilocs", "start", *map(title_key, filter(None, named))}


def check_title_row(file: TextFile, n_columns: int) -> None:
    """Ask about one title above several columns: a heading, or decimal commas."""
    if len(file.first_row) == 1 and n_columns > 1:
        raise InputError(
            f"{file.path} has one cell in line 1, and several further down. If that "
            "line is a heading, remove it. If commas are decimal marks, write points "
            "instead.",
            Choice("If it is a row without its last cells", "header", False),
        )


def check_empty_lines(file: TextFile, frame: pd.DataFrame) -> None:
    """Ask about empty lines among labels, which may or may not be samples."""
    if file.has_empty_lines and frame.shape[1] == 1 and not frame.iloc[:, 0].is_unique:
        raise InputError(
            f"{file.path} has a value per line, and some empty lines. Write NA where a "
            "value is missing, or remove them."
        )


def check_spellings(file: TextFile, header: bool, number: int) -> None:
    """Refuse labels such as 1.1 and 1.10 in a column, which would be one number."""
    cells = file.read(header, as_text=[number])[number]
    spellings = cells.dropna().str.strip().drop_duplicates()
    numbers = pd.to_numeric(spellings, errors="coerce")
    twice = numbers[(numbers % 1 > 0) & numbers.duplicated()]
    if len(twice):
        first, second, *_ = spellings[numbers == twice.iloc[0]]
        raise InputError(
            f"{file.path} has the labels {first} and {second}, which are one number. "
            "Spell them alike or, if they differ, put a letter before each."
        )


def check_starts_and_ends(path: Path, frame: pd.DataFrame, titles: list[str]) -> None:
    """Refuse columns without titles that cannot be start, end and label."""
    if not len(frame) or len(titles) < 2:
        return
    starts, ends = frame[titles[0]], frame[titles[1]]
    are_numbers = [column.dtype.kind in "iuf" for column in (starts, ends)]
    is_reversed = all(are_numbers) and (starts.array > ends.array).any()
    if len(titles) > 3 or is_reversed or are_numbers[0] != are_numbers[1]:
        raise ColumnsNeeded(
            f"{path} has no header, and its columns are not start, end and label. Its "
            f"first row is {brief(frame.iloc[0].tolist())}. If a label has spaces, put "
            "it in quotes."
        )
