"""Questions about text that can be read as a table, but may be meant otherwise."""

import re
from argparse import Namespace

import pandas as pd

from sktime_segmetrics.cli.options import Options
from sktime_segmetrics.cli.text import TextFile, is_value, value_of
from sktime_segmetrics.errors import Choice, InputError, brief
from sktime_segmetrics.inputs.forms import title_key
from sktime_segmetrics.inputs.parse_tables import LABEL_TITLES

TITLES_OR_VALUES = (
    Choice("If it holds titles", "header", True),
    Choice("If it holds values", "header", False),
)
# Such a first line may be a title, or a value that is mistyped or missing.
_ALMOST_VALUE = re.compile(r"(?i)^\d|\b\d+\b|^(#.*[!?]|null|none|-?inf(inity)?)$")


def first_row_question(
    file: TextFile, options: Options, one_column_files: list[TextFile]
) -> InputError | None:
    """Return the question that ``--header`` or ``--no-header`` would answer, if any."""
    try:
        _commas_may_be_decimal(file, options)
        _lone_word_may_be_a_value(file, options, one_column_files)
        _one_row_may_be_points(file, options)
    except InputError as question:
        return question
    return None


def _commas_may_be_decimal(file: TextFile, options: Options) -> None:
    """Ask about lines such as 10,25 where the numbers may have fractions."""
    may_have_fractions = options.args.span or options.args.time or options["unit"]
    if may_have_fractions and re.fullmatch(r"\d+,\d+(?:\s+\d+,\d+)*\s*", file.text):
        raise InputError(
            f"{file.path} starts with the row {brief(file.first_row)}. If the comma is "
            "a decimal mark, write a point instead.",
            Choice("If these are starts and ends", "header", False),
        )


def _lone_word_may_be_a_value(
    file: TextFile, options: Options, one_column_files: list[TextFile]
) -> None:
    """Ask about a lone word that recurs below it or in another file."""
    if len(file.first_row) != 1 or is_value(file.first_row[0]):
        return
    [word] = file.first_row
    if title_key(word) in _known_titles(options.args):
        return
    cell = re.compile(rf'\n *"?{re.escape(word)}"? *(?:[,;\t\n]|$)')
    recurs = any(cell.search(each.text) for each in one_column_files)
    if recurs or value_of(word) is None or _ALMOST_VALUE.search(word):
        raise InputError(
            f"{file.path} starts with the row {brief(file.first_row)}, which may be a "
            "title or a value.",
            *TITLES_OR_VALUES,
        )


def _known_titles(args: Namespace) -> set[str]:
    named = args.start, args.label, args.pred_start, args.pred_label, args.time
    return {*LABEL_TITLES, "ilocs", "start", *map(title_key, filter(None, named))}


def _one_row_may_be_points(file: TextFile, options: Options) -> None:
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
