"""The truth, one prediction or the data, split into the rows of each series."""

from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.cli import table_doubts
from sktime_segmetrics.cli.loading import Loaded
from sktime_segmetrics.cli.sheets import Sheet
from sktime_segmetrics.cli.text import has_fractions
from sktime_segmetrics.cli.to_keywords import (
    STAND_IN_TITLE,
    columns_to_read,
    with_options,
)
from sktime_segmetrics.datasets.long_tables import LongTable
from sktime_segmetrics.inputs.forms import Form, Keywords, Points, Source
from sktime_segmetrics.inputs.labels import changes_in_most_rows
from sktime_segmetrics.inputs.parse import parse, points_or_labels
from sktime_segmetrics.model.axis import Axis, SampleAxis

# The name of a series and, if --by splits it further, the names of one class. A plain
# file, which does not say which series it is for, has the key ().
Key: TypeAlias = tuple[str, ...]


@dataclass(eq=False)
class Part:
    """The rows that a file has for one series, or for one class of it."""

    name: str  # as messages show it
    sheet: Sheet
    cells: pd.DataFrame
    keywords: Keywords = field(default_factory=Keywords)
    threshold: float | None = None
    # What the line on its file should tell, beside what it holds.
    notes: list[str] = field(default_factory=list)
    _parsed: Form | None = None

    def for_rows(self, names: Key, cells: pd.DataFrame) -> "Part":
        """Return some of its rows as a part of their own."""
        name = f"{self.name} ({', '.join(names)})" if names else self.name
        return Part(name, self.sheet, cells, self.keywords, self.threshold)

    def form(self, axis: Axis | None) -> Form:
        """Return it as the reader's form.

        The axis is None while a truth is read to find the length of the series. The
        first call parses the cells, and later calls reuse that.
        """
        if self._parsed is None:
            self._settle_first_row(None if axis is None else axis.end)
            source = Source(self.name, self.keywords)
            self._parsed = parse(self._cells_to_read(axis), source, axis)

        form = self._parsed
        if isinstance(form, Points):
            form = points_or_labels(form, axis or self._axis_of_labels(form))
        return with_options(form, self.sheet.options, axis)

    def _axis_of_labels(self, column: Points) -> Axis | None:
        """Take labels beside other columns as one per sample, unless they are a log."""
        if column.origin != "label column" or not len(column.values):
            return None
        is_declared = self.sheet.options["form"] in ("labels", "marks")
        if not is_declared and self.sheet.find(self.sheet.options["label"]) is None:
            table_doubts.labels_may_be_those_of_rows(column)
        if changes_in_most_rows(column.values) and not is_declared:
            return None
        return SampleAxis(0, len(column.values))

    def _settle_first_row(self, length: int | None) -> None:
        """Drop the row 0 of a CSV file, if the length shows it to be pandas' header."""
        if not self.sheet.starts_with_numbering or len(self.cells) == length:
            return
        if length is not None and len(self.cells) == length + 1 and not self.sheet.by:
            self.cells = self.cells[1:].reset_index(drop=True)
            self.notes.append("the 0 in the first row is taken for pandas' header")
            return
        # A 0 above change points cuts nothing, so it does not matter what it is.
        are_points = self.cells.shape[1] == 1 and self.cells.iloc[:, 0].is_unique
        if self.sheet.options["events"] or not are_points:
            table_doubts.numbers_may_be_titles(self.sheet)

    def _cells_to_read(self, axis: Axis | None) -> pd.DataFrame:
        if not self.sheet.holds_points:
            return self._with_threshold(axis)
        table_doubts.starts_may_be_no_points(self.name, self.sheet, self.cells)
        return self.cells[self.sheet.roles["start"]].to_frame(STAND_IN_TITLE)

    def _with_threshold(self, axis: Axis | None) -> pd.DataFrame:
        if self.threshold is None or not len(self.cells):
            return self.cells
        title = self.sheet.label_title
        if title is None or title not in self.cells:
            title = STAND_IN_TITLE
        scores = self.cells[title]
        # One column that is shorter than the series is points, and not scores.
        per_sample = not scores.is_unique if axis is None else len(scores) == axis.end
        if not (per_sample or "label" in self.sheet.roles):
            return self.cells
        self.sheet.options.use("threshold")
        self.notes.append(f"1 where the score is at least {self.threshold:g}")
        numbers = scores.to_numpy(float, na_value=np.nan)
        alarms = np.where(np.isnan(numbers), np.nan, numbers >= self.threshold)
        return self.cells.assign(**{title: alarms})


class Side:
    """The truth, one prediction or the data, with a part for each series or class."""

    def __init__(self, loaded: Loaded, replace_ends: bool = False) -> None:
        self.path = loaded.path
        self.options = loaded.options
        self.sheets = loaded.sheets
        self.is_folder = self.path.is_dir()
        self.parts: dict[Key, Part] = {}
        self.was_reordered = False  # whether --time has changed the order of its rows
        self.notes: list[str] = []  # for the line on it
        self._no_rows: dict[Key, Part] = {}  # for each file, with its columns

        threshold = None if loaded.is_data else _threshold_for(loaded)
        for sheet in self.sheets:
            with self.options.wording():
                whole = Part(str(sheet.path), sheet, sheet.frame)
                if not loaded.is_data:
                    whole.cells, whole.keywords = columns_to_read(sheet, replace_ends)
                    table_doubts.words_among_scores(sheet)
                if _holds_numbers(sheet):
                    whole.threshold = threshold
                self._split(whole)

    @property
    def is_long(self) -> bool:
        """Whether it is one file, which ``--by`` splits into series."""
        return not self.is_folder and bool(self.sheets[0].by)

    @property
    def has_rows(self) -> bool:
        """Whether any of its files has a row."""
        return any(len(sheet.frame) for sheet in self.sheets)

    @property
    def series(self) -> dict[str, None]:
        """The names of the series that it has rows or a file for, in their order."""
        return dict.fromkeys(key[0] for key in self.parts if key)

    def _split(self, whole: Part) -> None:
        """Add the parts of one file."""
        sheet = whole.sheet
        stem: Key = (sheet.path.stem,) if self.is_folder else ()
        # The first --by goes alone, since a row may have only the name of its series.
        first_by, further_by = sheet.by[:1], sheet.by[1:]
        table = LongTable(whole.cells, whole.name, first_by, sheet.time)
        self.was_reordered |= table.was_reordered
        no_rows = (
            table.no_rows.drop(columns=further_by) if further_by else table.no_rows
        )
        self._no_rows[stem] = whole.for_rows((), no_rows)
        if stem and not table.parts:  # the file still shows that its series is there
            self.parts[stem] = whole.for_rows((), no_rows)

        for name, rows in table.parts.items():
            key = (str(name),) if first_by else ()
            if not further_by or not len(rows):
                self.parts[stem + key] = whole.for_rows(
                    key, rows if len(rows) else no_rows
                )
                continue
            for names, own in LongTable(rows, whole.name, further_by).parts.items():
                names = names if isinstance(names, tuple) else (names,)
                own_key = (*key, *map(str, names))
                self.parts[stem + own_key] = whole.for_rows(own_key, own)

    def part(self, key: Key) -> Part:
        """Return the part for a series or a class. If there is none, add one."""
        if key not in self.parts:
            in_file = self._no_rows.get(key[:1] if self.is_folder else ())
            like = in_file or Part(str(self.path), self.sheets[0], pd.DataFrame())
            self.parts[key] = like.for_rows(key, like.cells)
        return self.parts[key]


def _holds_numbers(sheet: Sheet) -> bool:
    title = sheet.label_title
    return title is not None and sheet.frame[title].dtype.kind in "iuf"


def _threshold_for(loaded: Loaded) -> float | None:
    """Return ``--threshold`` if a side holds scores.

    Fractions are scores. So are a prediction's whole numbers, such as counts, unless
    they are 0s and 1s that the threshold would change. Those of a truth are labels.
    """
    threshold: float | None = loaded.options["threshold"]
    if threshold is None:
        return None
    for sheet in filter(_holds_numbers, loaded.sheets):
        numbers = sheet.frame[sheet.label_title].dropna()
        if loaded.options.is_truth:
            are_scores = has_fractions(numbers)
        else:
            is_mask = numbers.isin([0, 1]).all()
            stays_the_same = (numbers == (numbers >= threshold)).all()
            are_scores = bool(not is_mask or stays_the_same)
        if are_scores:
            return threshold
    return None


def sides_of(all_loaded: list[Loaded]) -> list[Side]:
    """Split the files by series, and settle which tables ``--end none`` is for.

    It is for the tables without ends, and the others keep theirs. But if all tables
    have ends, it can only be meant to replace them. ``--pred-end`` is settled apart.
    """
    has_a_log = set()  # of --end and --pred-end, those that have a table without ends
    for loaded in all_loaded:
        if any(sheet.lacks_ends for sheet in loaded.sheets):
            has_a_log.add(loaded.options.given_as("end"))
    sides = []
    for loaded in all_loaded:
        replace_ends = loaded.options.given_as("end") not in has_a_log
        sides.append(Side(loaded, replace_ends))
    return sides
