"""Open the files of the truth and of each prediction, and split them into series."""

from argparse import Namespace
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, TypeAlias

import pandas as pd

from sktime_segmetrics.cli.options import Options
from sktime_segmetrics.cli.text import Sheet, TextFile, is_value, value_of

# The name of a series and, if --by splits it further, the values that name one part.
Key: TypeAlias = tuple[str, ...]


class Part(NamedTuple):
    """The rows that a file has for one series, without the columns of ``--by``."""

    name: str  # as messages show it
    cells: pd.DataFrame
    sheet: Sheet
    options: Options


@dataclass
class Folder:
    """What one path on the command line stands for: a folder of files, or one file."""

    path: Path
    options: Options
    files: list[TextFile]
    is_data: bool = False
    sheets: list[Sheet] = field(default_factory=list)

    @staticmethod
    def open(path: Path, options: Options, is_data: bool = False) -> "Folder":
        """Read the text of each file."""
        paths = [path]
        if path.is_dir():
            paths = sorted(
                p for p in path.iterdir() if p.is_file() and p.name[0] != "."
            )
            if len({each.stem for each in paths}) < len(paths):
                raise ValueError(
                    f"{path} has two files that differ only in their suffix."
                )
        separator = None if is_data else options.use("sep")
        return Folder(path, options, [TextFile(p, separator) for p in paths], is_data)

    @property
    def is_long(self) -> bool:
        """Whether it is one file, which ``--by`` splits into series."""
        by = self.options["by"]
        return bool(by) and not self.path.is_dir() and bool(self.sheets[0].find(by[0]))

    @cached_property
    def stems(self) -> set[str]:
        """The names of its files, without their suffixes."""
        return {file.path.stem for file in self.files}

    def empty_part(self, key: Key) -> Part:
        """Return the part of a series for which there is no row."""
        name = f"{self.path} ({', '.join(key)})"
        return Part(name, pd.DataFrame(), self.sheets[0], self.options)

    def parts(self, names_series: bool) -> dict[Key, Part]:
        """Return the parts of all files. One plain file has the key ``()``.

        ``names_series`` says whether the first ``--by`` names the series. Among folders
        it does not, as the files' names do that.
        """
        by = self.options["by"] or []
        if self.is_data:  # all classes of a series share its data
            by = by[:1] if self.is_long else []

        parts = {}
        for sheet in self.sheets:
            cells, split_by = sheet.frame, by
            stem: Key = (sheet.path.stem,) if self.path.is_dir() else ()
            if stem and names_series and by:
                # The first --by is meant for a long table elsewhere in the call. Here
                # the file's name says the same, so that column is not needed.
                split_by = by[1:]
                title = sheet.find(by[0])
                if title is not None:
                    cells = cells.drop(columns=title)
            for key, rows in self._split(sheet, cells, split_by):
                name = f"{sheet.path} ({', '.join(key)})" if key else str(sheet.path)
                parts[stem + key] = Part(name, rows, sheet, self.options)
        return parts

    def _split(
        self, sheet: Sheet, cells: pd.DataFrame, by: list[str]
    ) -> Iterable[tuple[Key, pd.DataFrame]]:
        if not len(cells) and by and self.is_long:
            return []  # a long table without rows names no series
        if not len(cells) or not by:
            return [((), cells)]
        titles = []
        for name in by:
            title = sheet.find(name)
            if title is None:
                raise ValueError(
                    f"{sheet.path} has no column {name!r} to be split by. Its columns "
                    f"are {list(cells)}. If it has another name there, pass "
                    f"{self.options.flag('by')}."
                )
            titles.append(title)
        self.options.use("by")

        keys = [cells[title].fillna("").astype(str).str.strip() for title in titles]
        groups = []
        for key, rows in cells.drop(columns=titles).groupby(keys, sort=False):
            names: Key = tuple(map(str, key))
            # A row with only the name of its series says that nothing happens in it.
            only_name = names[0] != "" and rows.isna().all(axis=None)
            if "" in names and not only_name:
                title = titles[names.index("")]
                raise ValueError(
                    f"{sheet.path} has a row with nothing under {title!r}."
                )
            groups.append((names[:1] if "" in names else names, rows))
        return groups


def is_unclear(file: TextFile) -> bool:
    """Say whether the first row may well be other than the rule takes it to be."""
    first, second = file.first_row, file.second_row
    if file.has_pandas_numbers:
        return len(first) > 1 or file.path.suffix.lower() == ".csv"
    if len(first) == 1:  # a lone word above words may be a label
        above_word = not second or not is_value(second[0])
        return not is_value(first[0]) and (above_word or value_of(first[0]) is None)
    return False


def settle_headers(folders: list[Folder], in_doubt: set[TextFile]) -> None:
    """Read each file as a sheet, with or without a header.

    ``--header`` and ``--no-header`` answer for the files whose first row is unclear. If
    there is none, they overrule the rule for all.
    """
    unclear: dict[str, set[TextFile]] = {"header": set(), "pred_header": set()}
    for folder in folders:
        own = unclear[folder.options.source("header")]
        own.update(f for f in folder.files if f in in_doubt or is_unclear(f))
    for folder in folders:
        options = folder.options
        answered = unclear[options.source("header")]
        for file in folder.files:
            header = file.seems_to_have_header
            applies = file in answered or not (answered or folder.is_data)
            if options["header"] is not None and applies:
                header = options.use("header")
            folder.sheets.append(Sheet(file, header, options["by"] or []))


def detector_names(args: Namespace) -> list[str]:
    """Name each prediction after its file or folder, or its path if two are alike."""
    stems = [path.resolve().name if path.is_dir() else path.stem for path in args.pred]
    pairs = zip(args.pred, stems, strict=True)
    return [stem if stems.count(stem) == 1 else str(path) for path, stem in pairs]
