"""A file of text as a frame. pandas reads it; this settles its separator and header."""

import csv
import io
import re
import warnings
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.inputs.forms import WRITTEN_INDEX, title_key

INDEX_TITLE = WRITTEN_INDEX.capitalize()
_MISSING = ["", "NA", "na", "Na", "n/a", "N/A", "#N/A", "NaN", "nan", "NAN", "Nan"]
_BOOLEANS = {"true": True, "false": False}
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_TIME = re.compile(r"[-+\[(]?\d[\d\s:/.,TZ+-]*[\])]?|\d+ days?.*")
_ONE_TIME_WITH_SPACES = re.compile(
    r"\d{4}-\d\d-\d\d [\d:.]+ ?(Z|[+-][\d:]+)?|\d+ days?.*"
)
# A spreadsheet's errors, such as #N/A and #DIV/0!, are cells and not comments.
_COMMENT = re.compile(r"\n#(?!N/A\b|[A-Z/0]+[!?]).*")
_EMPTY_LINE = re.compile(r"\n[ \t,;\xa0]*(?=\n)")
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}


def value_of(cell: str) -> Any:
    """Return what one cell, or one option, stands for: a number, None or text."""
    if _NUMBER.fullmatch(cell):
        return int(cell) if cell.lstrip("+-").isdecimal() else float(cell)
    if cell in _MISSING:
        return None
    return _BOOLEANS.get(cell.lower(), cell)


def is_value(cell: str) -> bool:
    """Say whether a cell is a number, a time or a boolean, and so no word."""
    is_boolean = cell.lower() in _BOOLEANS
    return is_boolean or bool(_NUMBER.fullmatch(cell) or _TIME.fullmatch(cell))


class TextFile:
    """The lines of a file, before it is known whether the first holds titles."""

    def __init__(self, path: Path, separator: str | None) -> None:
        self.path = path
        try:
            text = path.read_text(encoding="utf-8-sig")
        except UnicodeDecodeError:
            raise ValueError(
                f"{path} is not UTF-8 text. Save it as CSV in UTF-8."
            ) from None
        if "#" in text:
            text = _COMMENT.sub("", f"\n{text}")
        text = f"\n{text.strip(chr(10))}\n"
        full_lines = _EMPTY_LINE.sub("", text)
        self.text = full_lines.strip("\n")
        self.has_empty_lines = self.text not in text
        if not self.text:  # as MATLAB and numpy write an empty list
            warnings.warn(f"{path} is empty, so nothing happens in it.", stacklevel=1)

        self.separator = _separator(self.text, separator)
        first, second, *_ = [*self.text[:100_000].split("\n", 2), ""]
        self.first_row, self.second_row = self._cells(first), self._cells(second)

    def _cells(self, line: str) -> list[str]:
        """Split one line, without the empty cells at its end."""
        if self.separator == " ":
            line = line.strip().replace("\t", " ")
        rows = csv.reader([line], delimiter=self.separator, skipinitialspace=True)
        cells = [cell.strip() for cell in next(rows, [])]
        while len(cells) > 1 and not cells[-1]:
            cells.pop()
        return cells

    @property
    def seems_to_have_header(self) -> bool:
        """Whether the first row holds titles, by the manual's rule."""
        first, second = self.first_row, self.second_row
        if not first or is_value(first[0]):
            return False
        if not first[0] or not any(map(is_value, first)):
            return True
        # It starts with a word. It is data if it has numbers just where the next has.
        for above, below in zip(first, second, strict=False):
            both_filled = above not in _MISSING and below not in _MISSING
            if both_filled and is_value(above) != is_value(below):
                return True
        return False

    @property
    def has_pandas_numbers(self) -> bool:
        """Whether the first row is 0, 1, ..., as pandas writes for unnamed columns."""
        numbers = [str(number) for number in range(len(self.first_row))]
        return bool(numbers) and self.first_row == numbers

    def read(self, header: bool, as_text: Iterable[int] = ()) -> Any:
        """Return the rows, with the columns numbered from 0.

        The columns ``as_text`` keep their spelling.
        """
        text = self.text.partition("\n")[2] if header else self.text
        content = text.encode()
        width = max(_most_cells(content, self.separator), len(self.first_row))
        try:
            return pd.read_csv(
                io.BytesIO(content),
                sep=r"\s+" if self.separator == " " else self.separator,
                header=None,
                names=range(width),
                index_col=False,
                dtype=dict.fromkeys(as_text, str) or None,
                na_values=_MISSING,
                keep_default_na=False,
                skipinitialspace=True,
                low_memory=False,
            )
        except pd.errors.ParserError:
            raise ValueError(
                f"{self.path} has a quote that is not closed, or a cell of several "
                "lines."
            ) from None


def _separator(text: str, given: str | None) -> str:
    if given is not None:
        separator = _SEPARATORS.get(given, given)
        if len(separator) != 1:
            raise ValueError(f"--sep takes one character, tab or space, not {given!r}.")
        return separator

    first_line = re.sub(r'"[^"]*"', "", text[: max(text.find("\n"), 0) or None])
    for mark in "\t;,":
        if mark in first_line:
            return mark
    last_line = text[text.rfind("\n") + 1 :].strip()
    words = last_line.split(" ")
    if len(words) > 1 and not _ONE_TIME_WITH_SPACES.fullmatch(last_line):
        is_number = [bool(_NUMBER.fullmatch(word)) for word in words]
        if is_number[0] or sum(is_number) >= 2:
            return " "
    # The first row may be a short one, or a heading.
    return next((mark for mark in "\t;" if mark in text), ",")


def _most_cells(content: bytes, separator: str) -> int:
    """Return a number of cells that no line exceeds. pandas must know it in advance."""
    marks = b" \t" if separator == " " else separator.encode()[:1]
    others = bytes(set(range(256)) - {*marks, ord("\n")})
    # What is left of "a,b\nc,d,e" is ",\n,,", and its longest line has two marks.
    left = np.frombuffer(b"\n" + content.translate(None, others) + b"\n", np.uint8)
    return int(np.diff((left == ord("\n")).nonzero()[0]).max())


class Sheet:
    """The table in a file. A column without a title has its number as one."""

    def __init__(self, file: TextFile, header: bool, by: list[str]) -> None:
        self.file, self.path, self._header = file, file.path, header
        self.has_titles = header and not file.has_pandas_numbers
        # One title for each column of the file, also for those that the frame drops.
        self.titles = _written_titles(file) if self.has_titles else []

        # Names of series such as 007 must not become numbers.
        as_text = [number for number in map(self._number, by) if number is not None]
        frame = file.read(header, as_text) if file.text else pd.DataFrame()

        # Only now is it known how many columns there are.
        written = self.titles + [""] * (frame.shape[1] - len(self.titles))
        self.titles = [title or str(number + 1) for number, title in enumerate(written)]
        frame = _without_blank_columns(frame, written)
        kept_titles = [self.titles[int(number)] for number in frame.columns]
        frame.columns = pd.Index(kept_titles, dtype=object)
        if frame.columns.has_duplicates:
            raise ValueError(
                f"{self.path} starts with {file.first_row}, but each column needs a "
                "title of its own. Remove any lines above the table, or pass "
                "--no-header."
            )
        self.frame: pd.DataFrame = _without_row_numbers(frame)
        self._spellings: dict[str, pd.Series[str]] = {}

    @cached_property
    def with_fractions(self) -> set[str]:
        """The titles of the columns that have a number which is not whole."""
        floats = self.frame.select_dtypes(float)
        return set(floats.columns[(floats % 1 > 0).any()])

    @cached_property
    def integers_with_holes(self) -> set[str]:
        """The titles of the columns that are floats only because a cell is missing."""
        floats = self.frame.select_dtypes(float)
        return set(floats.columns[floats.isna().any()]) - self.with_fractions

    def _number(self, name: str) -> int | None:
        keys = [title_key(title) for title in self.titles]
        if title_key(name) in keys:
            return keys.index(title_key(name))
        return int(name) - 1 if name.isdecimal() and int(name) > 0 else None

    def find(self, name: str | None) -> str | None:
        """Return the title of the column that an option names, if there is one."""
        number = None if name is None else self._number(name)
        if number is None or number >= len(self.titles):
            return None
        title = self.titles[number]
        return title if title in self.frame else None

    def spellings(self, title: str) -> "pd.Series[str]":
        """Return the distinct cells of a column, as they are written."""
        if title not in self._spellings:
            number = self.titles.index(title)
            cells = self.file.read(self._header, [number])[number].dropna()
            self._spellings[title] = cells.str.strip().drop_duplicates()
        return self._spellings[title]


def _written_titles(file: TextFile) -> list[str]:
    """Return the titles in the first row. pandas and R give their index none."""
    titles = list(file.first_row)
    if _lacks_title_of_row_names(file):
        titles.insert(0, "")
    if len(titles) > 1 and not titles[0]:
        titles[0] = INDEX_TITLE
    return titles


def _without_blank_columns(frame: pd.DataFrame, titles: list[str]) -> pd.DataFrame:
    """Drop the columns with no title and no cell, which spare separators make."""
    if frame.shape[1] == 1:  # a lone NA is a prediction too
        return frame
    blank = []
    for number, title in enumerate(titles):
        if not title and frame[number].isna().all():
            blank.append(number)
    return frame.drop(columns=blank) if blank else frame


def _lacks_title_of_row_names(file: TextFile) -> bool:
    """Say whether this is a table from R, which has no title above its row names."""
    one_more = len(file.second_row) == len(file.first_row) + 1
    return one_more and file.text.partition("\n")[2].startswith(
        ('"1"', f"1{file.separator}")
    )


def _without_row_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """Drop R's row names or the index of pandas, if they only count the rows."""
    if frame.shape[1] < 2 or frame.columns[0] != INDEX_TITLE:
        return frame
    numbers = frame[INDEX_TITLE].to_numpy()
    counts = (
        np.array_equal(numbers, np.arange(len(frame)) + first) for first in (0, 1)
    )
    return frame.drop(columns=INDEX_TITLE) if any(counts) else frame


def typed_labels(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return labels with their numbers as numbers, also if some others are words.

    In a column of W, 1 and 2, pandas makes text of all. But a file with only 1 and 2
    has numbers, and the two must compare.
    """
    if column.dtype.kind != "O":
        return column
    codes, names = pd.factorize(column)
    values = [value_of(str(name).strip()) for name in names]
    if all(isinstance(value, str) for value in values):
        return column
    typed = np.array([*values, None], dtype=object)[codes]
    return pd.Series(typed, column.index, dtype=object)
