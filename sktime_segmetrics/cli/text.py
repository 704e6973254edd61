"""The lines and cells of a file of text, and the rules for its separator and header."""

import csv
import io
import re
import warnings
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.datasets import is_number_or_time

INDEX_TITLE = "Unnamed: 0"  # what pandas, and so the library, calls a written index
_MISSING = ["", "NA", "na", "Na", "n/a", "N/A", "#N/A", "NaN", "nan", "NAN", "Nan"]
_BOOLEANS = {"true": True, "false": False}
_NUMBER = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d+)?")
# Above the table, a line that starts with # is a comment, except a spreadsheet's error
# such as #N/A. Further down it may be a name such as #1, so a comment needs a space.
_COMMENTS_ABOVE = re.compile(r"(?:[ \t]*\n|#(?!N/A\b|[A-Z/0]+[!?]).*\n)*")
_COMMENT_BELOW = re.compile(r"\n#(?:[ \t].*)?(?=\n)")
_EMPTY_LINE = re.compile(r"\n[ \t,;\xa0]*(?=\n)")
_SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " "}


def value_of(cell: str) -> Any:
    """Return what one cell, or one option, stands for: a number, None or text."""
    if _NUMBER.fullmatch(cell):
        is_integer = cell.lstrip("+-").isdecimal() and len(cell) < 100
        return int(cell) if is_integer else float(cell)
    if cell in _MISSING:
        return None
    return _BOOLEANS.get(cell.lower(), cell)


def has_fractions(column: "pd.Series[Any]") -> bool:
    """Say whether a column has a number that is not whole, perhaps among words."""
    if column.dtype.kind == "f":
        return bool((column % 1 > 0).any())
    cells = column.unique() if column.dtype == object else []
    return any(isinstance(cell, float) and cell % 1 > 0 for cell in cells)


def is_value(cell: str) -> bool:
    """Say whether a cell is a number, a time or a boolean, and so no word."""
    is_boolean = cell.lower() in _BOOLEANS
    return is_boolean or is_number_or_time(cell) or bool(_NUMBER.fullmatch(cell))


def title_key(title: object) -> str:
    """Return a title as it is compared with another, or with an option."""
    return str(title).strip().lower()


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
        self.comments = 0
        if "#" in text:
            text, self.comments = _without_comments(text)
        text = f"\n{text.strip(chr(10))}\n"
        full_lines = _EMPTY_LINE.sub("", text)
        self.text = full_lines.strip("\n")
        # It is still one piece of the text, unless a line inside it was removed.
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

    @property
    def has_unclear_first_row(self) -> bool:
        """Whether the first row may well be other than the rule takes it to be."""
        first, second = self.first_row, self.second_row
        if self.has_pandas_numbers:
            return len(first) > 1 or self.is_csv
        if len(first) == 1 and value_of(first[0]) is None:
            return True
        # Words above words may be labels, and a number above a word may be a title.
        pairs = list(zip(map(is_value, first), map(is_value, second), strict=False))
        if self.seems_to_have_header:
            return not any(below for _, below in pairs)
        return any(above and not below for above, below in pairs)

    @property
    def is_csv(self) -> bool:
        """Whether its name says that it is CSV, which pandas may have written."""
        return self.path.suffix.lower() == ".csv"

    @property
    def titles(self) -> list[str]:
        """The first row as titles. pandas and R give their index none."""
        titles = list(self.first_row)
        if len(self.second_row) == len(titles) + 1 and self._has_row_names:
            titles.insert(0, "")  # R's write.table has no cell at all above them
        if len(titles) > 1 and not titles[0]:
            titles[0] = INDEX_TITLE
        return titles

    @property
    def _has_row_names(self) -> bool:
        """Whether the lines below the first start with R's names of rows: 1, 2, ..."""
        rows = self.text.partition("\n")[2]
        if rows.startswith('"1"'):
            return True
        if not rows.startswith(f"1{self.separator}"):
            return False
        # 1,5 may also be one and a half. So there the names must count to the last row.
        count = rows.count("\n") + 1
        return self.separator != "," or rows.rpartition("\n")[2].startswith(f"{count},")

    def read(self, header: bool, as_text: Iterable[int] = ()) -> pd.DataFrame:
        """Return the rows, with the columns numbered from 0.

        The columns ``as_text`` keep their spelling.
        """
        text = self.text.partition("\n")[2] if header else self.text
        content = text.encode()
        width = max(_most_cells(content, self.separator), len(self.first_row))
        read: Callable[..., Any] = partial(
            pd.read_csv,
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
        try:
            frame: pd.DataFrame = read(io.BytesIO(content))
        except pd.errors.ParserError:
            raise ValueError(
                f"{self.path} has a quote that is not closed, or a cell of several "
                "lines."
            ) from None

        # An empty cell makes floats of integers. pandas' nullable types keep them.
        floats = [number for number, each in frame.items() if _may_be_integers(each)]
        if floats:
            exact = read(io.BytesIO(content), dtype_backend="numpy_nullable")
            for number in floats:
                if exact[number].dtype.kind == "i":
                    frame[number] = exact[number]
        return frame


def _without_comments(text: str) -> tuple[str, int]:
    """Return the lines that are no comments, and the number of those that are."""
    text += "\n"
    above = _COMMENTS_ABOVE.match(text)
    assert above is not None  # it also matches nothing
    below, count = _COMMENT_BELOW.subn("", text[above.end() :])
    return below, count + f"\n{above[0]}".count("\n#")


def _may_be_integers(column: "pd.Series[Any]") -> bool:
    if column.dtype.kind != "f" or not column.hasnans:
        return False
    return bool(column.notna().any()) and not has_fractions(column)


def _separator(text: str, given: str | None) -> str:
    if given is not None:
        separator = _SEPARATORS.get(given, given)
        if len(separator) != 1:
            raise ValueError(f"--sep takes one character, tab or space, not {given!r}.")
        return separator

    first_line = re.sub(r'"[^"]*"', "", text.partition("\n")[0])
    for mark in "\t;,":
        if mark in first_line:
            return mark
    last_line = text[text.rfind("\n") + 1 :].strip()
    words = last_line.split(" ")
    if len(words) > 1 and words[1] not in ("day", "days"):  # as in 0 days 00:00:30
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
