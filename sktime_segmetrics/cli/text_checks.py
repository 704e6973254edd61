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


def check_first_row(file: TextFile, options: Options, values: set[str]) -> None:
    """Raise the question that ``--header`` or ``--no-header`` would answer, if any.

    ``values`` are the lone first words that some file has further down too.
    """
    _check_commas(file, options)
    _check_lone_word(file, options, values)
    _check_lone_row(file, options)


def recurring_words(files: list[TextFile]) -> set[str]:
    """Return the lone first words that also stand below the first row of a column."""
    columns = [file for file in files if len(file.first_row) == 1]
    found = set()
    for word in {file.first_row[0] for file in columns}:
        cell = re.compile(rf'\n *"?{re.escape(word)}"? *(?:[,;\t\n]|$)')
        if not is_value(word) and any(cell.search(file.text) for file in columns):
            found.add(word)
    return found


def _check_commas(file: TextFile, options: Options) -> None:
    """Ask about lines such as 10,25 where the numbers may have fractions."""
    may_have_fractions = options.args.span or options.args.time or options["unit"]
    if may_have_fractions and re.fullmatch(r"\d+,\d+(?:\s+\d+,\d+)*\s*", file.text):
        raise InputError(
            f"{file.path} starts with the row {brief(file.first_row)}. If the comma is "
            "a decimal mark, write a point instead.",
            Choice("If these are starts and ends", "header", False),
        )


def _check_lone_word(file: TextFile, options: Options, values: set[str]) -> None:
    """Ask about a lone word that recurs below it or in another file."""
    if len(file.first_row) != 1 or is_value(file.first_row[0]):
        return
    [word] = file.first_row
    if title_key(word) in _known_titles(options.args):
        return
    if word in values or value_of(word) is None or _ALMOST_VALUE.search(word):
        raise InputError(
            f"{file.path} starts with the row {brief(file.first_row)}, which may be a "
            "title or a value.",
            *TITLES_OR_VALUES,
        )


def _known_titles(args: Namespace) -> set[str]:
    named = args.start, args.label, args.pred_start, args.pred_label, args.time
    return {*LABEL_TITLES, "ilocs", "start", *map(title_key, filter(None, named))}


def _check_lone_row(file: TextFile, options: Options) -> None:
    """Ask about a lone row such as 30,60, which may be a segment or two points."""
    row = file.first_row
    if file.second_row or len(row) not in (2, 3) or options["events"]:
        return
    numbers = [value_of(cell) for cell in row]
    if all(isinstance(number, int | float) for number in numbers) and numbers[0] != 0:
        raise InputError(
            f"{file.path} has only the row {brief(row)}. Change points must be written "
            "one to a line.",
            Choice("If this is the start and the end of a segment", "header", False),
        )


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
