"""The columns of a frame, and the signs that its file was read wrongly."""

import re
from collections.abc import Hashable
from typing import Any

import pandas as pd

from sktime_segmetrics.model.columns import Column, as_column

LABEL_TITLES = ("label", "labels", "cluster")
# What read_csv calls the index that to_csv wrote.
WRITTEN_INDEX = "unnamed: 0"
_DATA = re.compile(r"\s*[\[(]?[-+]?\d[\d\s:/.,TZ+-]*[\])]?\s*")


class Columns:
    """A frame's columns, found by title whatever its case and surrounding spaces."""

    def __init__(self, frame: pd.DataFrame, name: str) -> None:
        self.frame, self.name = frame, name
        self.titles: list[Any] = frame.columns.tolist()
        self.keys = [_key(title) for title in self.titles]
        self._read: set[int] = set()

    def at(self, number: int) -> Column:
        """Return the column with this number, which then counts as read."""
        self._read.add(number)
        title = self.titles[number]
        # By title where that is enough, which is twice as fast.
        alone = self.titles.count(title) == 1
        column = self.frame[title] if alone else self.frame.iloc[:, number]
        return as_column(column, self.name)

    def find(self, *titles: Hashable) -> Column | None:
        """Return the one column that has any of these titles, or None."""
        keys = [_key(title) for title in titles]
        found = [i for i, key in enumerate(self.keys) if key in keys]
        if len(titles) == 1 and self.titles.count(titles[0]) == 1:
            found = [self.titles.index(titles[0])]
        if len(found) > 1:
            raise ValueError(
                f"{self.name} has the columns {[self.titles[i] for i in found]}, which "
                "mean the same. Keep one."
            )
        return self.at(found[0]) if found else None

    def get(self, title: Hashable) -> Column:
        """Return the column that a user has named."""
        if (column := self.find(title)) is None:
            self.check_header()
            raise ValueError(
                f"{self.name} has no column {title!r}. Its columns are {self.titles}."
            )
        return column

    def unread(self) -> dict[Hashable, Column]:
        """Return the columns that nothing has asked for."""
        numbers = [i for i in range(len(self.titles)) if i not in self._read]
        return {
            self.titles[i]: as_column(self.frame.iloc[:, i], self.name) for i in numbers
        }

    def check_header(self) -> None:
        """Refuse a frame that shows the wrong separator or the wrong header row."""
        for title in self.titles:
            words = set(re.split(r"\W+", _key(title)))
            names_both = {"start", "end"} <= words
            parted = re.search(r"[;\t|,]", str(title)) or (
                names_both and re.search(r"\s", str(title))
            )
            if parted and (names_both or self._parts_values(parted[0])):
                raise ValueError(
                    f"{self.name} has the column {title!r}, so its file was read with "
                    f"the wrong separator. Read it again with sep={parted[0]!r}."
                )
        if _may_hold_text(self.frame):
            for row in self.frame.head(20).itertuples():
                words = set(re.split(r"\W+", " ".join(map(str, row)).lower()))
                if {"start", "end"} <= words or "ilocs" in words:
                    raise ValueError(
                        f"{self.name} has the titles of its columns in a row, under "
                        f"{self.titles}, so its file was read with the wrong header "
                        "row. Read it again with skiprows= or header=."
                    )
        if len(self.titles) > 1 and (fault := self.header_is_data()):
            raise ValueError(fault)

    def header_is_data(self) -> str | None:
        """Return the error for titles that look like a first row of values."""
        # "0" is how to_csv heads a column that has no name.
        texts = [t for t in self.titles if isinstance(t, str) and _DATA.fullmatch(t)]
        if not texts or (texts == ["0"] and len(set(self.keys) - {WRITTEN_INDEX}) == 1):
            return None
        return (
            f"{self.name} has the columns {self.titles}, which look like values, so "
            "its file has no header row. Read it again with header=None, and names= "
            'such as ["start", "end", "label"] or ["ilocs"].'
        )

    def _parts_values(self, separator: str) -> bool:
        """Say whether the first row has the separator too, outside an interval."""
        cells = [str(c) for row in self.frame.head(1).itertuples() for c in row]
        return any(separator in cell and cell[0] not in "[(" for cell in cells)


def _may_hold_text(frame: pd.DataFrame) -> bool:
    return any(dtype.kind == "O" for dtype in (frame.index.dtype, *frame.dtypes))


def _key(title: Hashable) -> str:
    return str(title).strip().lower()
