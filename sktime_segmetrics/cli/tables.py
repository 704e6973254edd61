"""The files of one path as one long table, and what the options say of its columns."""

import unicodedata
from argparse import Namespace
from collections.abc import Hashable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.cli import text_checks
from sktime_segmetrics.cli.files import File, is_folder, open_files
from sktime_segmetrics.cli.options import ROLES, Options
from sktime_segmetrics.cli.text import INDEX_TITLE, has_fractions, title_key, value_of
from sktime_segmetrics.datasets import LABEL_TITLES, LongTable
from sktime_segmetrics.errors import brief

# The title of the column that names the series of each row, and that of the column with
# the name under which the row is scored. They differ if a further --by splits a series
# into classes, as "street" into "street/car" and "street/dog".
SERIES, SCORED_AS = "(series)", "(scored as)"
# The library takes a number as a title for a misread header. So a lone column without
# a title gets this one.
UNTITLED = "values"


@dataclass(eq=False)
class Table:
    """The truth, one detector's predictions or the data, for all series."""

    path: Path
    options: Options
    files: list[File]
    frame: pd.DataFrame
    # The titles of the columns that have a role: "time", "start", "end", "duration",
    # "label", or "lone" for the only column, which may hold points or labels.
    columns: dict[str, str]
    by: list[str]  # the titles that --by has named. Those columns have left the frame.
    series: list[str]  # those that it names. A lone file without --by names none.
    keywords: dict[str, Any] = field(default_factory=dict)  # that name its columns
    holds_points: bool = False  # known once it has been read
    notes: list[str] = field(default_factory=list)  # for the line on how it was read

    @property
    def name(self) -> str:
        """The path as it is shown, alike on all systems."""
        return self.path.as_posix()

    @property
    def is_long(self) -> bool:
        """Whether it is one file, which ``--by`` splits into series."""
        return bool(self.by) and not is_folder(self.path)

    @property
    def lacks_ends(self) -> bool:
        """Whether it has a column of starts, but none of ends or of durations."""
        return "start" in self.columns and not self.columns.keys() & {"end", "duration"}

    @property
    def starts_are_points(self) -> bool:
        """Whether its rows are points, and so last no time."""
        return self.keywords.get("form") == "points"

    def is_without(self, role: str) -> bool:
        """Say whether it is read with ``--end none``, or with ``--label none``."""
        return role in self.keywords and self.keywords[role] is None

    @property
    def label_title(self) -> str | None:
        """The title of the column of labels, or that of the lone column."""
        return self.columns.get("label", self.columns.get("lone"))

    @property
    def labels(self) -> set[Hashable]:
        """The distinct values in that column."""
        title = self.label_title
        return set() if title is None else set(self.frame[title].dropna().unique())

    @property
    def owners(self) -> dict[Any, str]:
        """The series of each name under which rows are scored."""
        first_rows = self.frame[[SCORED_AS, SERIES]].drop_duplicates(SCORED_AS)
        return dict(first_rows.to_numpy().tolist())

    @property
    def places(self) -> pd.DataFrame:
        """The columns of starts, ends and durations, or the lone column."""
        roles = [role for role in self.columns if role not in ("time", "label")]
        return self.frame[[self.columns[role] for role in roles]]

    @property
    def spare_titles(self) -> list[str]:
        """The titles of the columns without a role."""
        known = {SERIES, SCORED_AS, INDEX_TITLE, *self.columns.values()}
        return [title for title in self.frame.columns if title not in known]

    def for_library(self, by: str = SCORED_AS) -> LongTable:
        """Return the rows as the library takes them, split by one of the two names."""
        hidden = [SERIES if by == SCORED_AS else SCORED_AS]
        if self.is_without("end"):  # the next starts replace the ends
            hidden += filter(None, map(self.columns.get, ("end", "duration")))
        time = self.columns.get("time", self.options.args.time)
        return LongTable(self.frame.drop(columns=hidden), by, time, self.name)


def open_tables(
    args: Namespace, predictions: list[Path], used: set[str]
) -> tuple[list[Table], Table | None]:
    """Return the tables of the truth and of the predictions, and that of the data."""
    of_truth, of_predictions = Options(args, True, used), Options(args, False, used)
    paths = [(args.truth, of_truth), *((path, of_predictions) for path in predictions)]
    # Among folders, the names of the files name the series, and --by splits those.
    by_names_series = not all(is_folder(path) for path, _ in paths)
    only_data = None
    if args.series:
        # A file that is given twice is read with the same options both times.
        twice = [each for each in paths if each[0].samefile(args.series)]
        only_data = None if twice else args.series
        paths.append(twice[0] if twice else (args.series, of_truth))

    tables: list[Table] = []
    for number, files in enumerate(open_files(paths, only_data)):
        path, options = paths[number]
        by = options["by"] or []
        if by_names_series and by and is_folder(path):
            # The first --by is for a long table elsewhere in the call, and says what
            # the name of each file says here.
            for file in files:
                file.frame = file.frame.drop(columns=file.find(by[0]) or [])
            by = by[1:]
        is_data = number > len(predictions)  # the truth comes first, and the data last
        with options.wording():
            tables.append(_table(path, options, files, by, is_data))
    return (tables[:-1], tables[-1]) if args.series else (tables, None)


def _table(
    path: Path, options: Options, files: list[File], by: list[str], is_data: bool
) -> Table:
    """Put files together. Their columns get the titles that the first file has."""
    filled = [file for file in files if len(file.frame)] or files[:1]
    if is_data:  # all classes of a series share its data
        by = by[:1] if by and not is_folder(path) and files[0].find(by[0]) else []
    # `columns` maps a role to its title in one file, as in {"start": "onset"}. The
    # roles of --by are "by 0", "by 1" and so on. `first` is that of the first file.
    frames, first = [], dict[str, str]()
    for file in filled:
        columns = _by_columns(file, by, options)
        if is_data:
            columns |= _time_of_data(file, options.args.time, columns)
        else:
            columns |= _roles(file, options, columns, path)
            _make_numbers_of_labels(file, columns)
        first = first or columns
        if columns.keys() != first.keys():
            raise ValueError(
                f"{filled[0].path} and {file.path} hold different kinds of table. Give "
                "all files of a folder the same columns."
            )
        titles = {title: first[role] for role, title in columns.items()}
        is_alike = columns == first  # to rename takes time, with thousands of files
        frames.append(file.frame if is_alike else file.frame.rename(columns=titles))
    frame = pd.concat(frames, ignore_index=True)

    # The names of the series are those of the files, and then the columns of --by.
    by_titles = [first.pop(role) for role in list(first) if role.startswith("by")]
    keys = [_names(frame.pop(title)) for title in by_titles]
    series = []
    if is_folder(path):
        stems = pd.Series([file.path.stem for file in filled])
        keys.insert(0, _names(stems).repeat([len(each) for each in frames]))
        series = [series_name(file.path.stem) for file in files]
    elif keys:
        series = list(keys[0].dropna().unique())
    frame = _with_names(frame, keys, path)

    # The library knows a stored index, and a lone column, under these titles.
    without_role = set(frame.columns) - set(first.values())
    stored = [title for title in filled[0].index_titles if title in without_role]
    frame = frame.drop(columns=stored[1:])
    frame = frame.rename(columns=dict.fromkeys(stored, INDEX_TITLE))
    if first.get("lone", "").isdecimal():
        frame, first["lone"] = frame.rename(columns={first["lone"]: UNTITLED}), UNTITLED
    return Table(path, options, files, frame, first, by_titles, series)


def _by_columns(file: File, by: list[str], options: Options) -> dict[str, str]:
    columns: dict[str, str] = {}
    for number, name in enumerate(by):
        title = file.find(name)
        if title in columns.values():
            raise ValueError(f"--by names the column {title!r} twice.")
        if title is not None:
            columns[f"by {number}"] = title
            options.use("by")
        elif len(file.frame):
            raise ValueError(
                f"{file.path} has no column {name!r} to be split by. Its columns are "
                f"{brief(list(file.frame))}. If it has another name there, pass "
                f"{options.flag('by')}."
            )
    return columns


def _time_of_data(
    file: File, name: str | None, taken: dict[str, str]
) -> dict[str, str]:
    """Find the column that ``--time`` names, or else a stored index of times."""
    if name is not None:
        return {"time": file.find(name) or name}  # the library refuses a wrong one
    stored = list(set(file.index_titles) & set(file.frame) - set(taken.values()))
    if file.text is None and len(stored) == 1:
        if stored == [INDEX_TITLE] or file.frame[stored[0]].dtype.kind in "mM":
            return {"time": stored[0]}
    return {}


def _roles(
    file: File, options: Options, taken: dict[str, str], path: Path
) -> dict[str, str]:
    """Find the columns of times, starts, ends, durations and labels."""
    args, roles = options.args, {}
    titles = [title for title in file.frame.columns if title not in taken.values()]
    # The number of a column means something only in the file that it is given for.
    if args.time and (not args.time.isdecimal() or path.samefile(args.series)):
        if time := file.find(args.time):
            roles["time"] = time
    named = {role: file.find(options[role]) for role in ROLES}
    named = {role: title for role, title in named.items() if title in titles}

    values = [t for t in titles if t not in file.index_titles or t in named.values()]
    if len(values or titles) == 1:  # it is points or labels, whatever other files have
        for role in named.keys() & {"start", "label"}:
            options.use(role)
        return roles | {"lone": (values or titles)[0]}
    is_by_number = any(str(options[role]).isdecimal() for role in ROLES)
    if not file.has_titles and not is_by_number:
        text_checks.check_starts_and_ends(file.path, file.frame, values)
        return roles | dict(zip(("start", "end", "label"), values, strict=False))

    for role in named:
        roles[role] = str(named[role])
        options.use(role)
    usual = {"start": ["start"], "end": ["end"], "label": LABEL_TITLES}
    for role, keys in usual.items():
        found = [t for t in titles if title_key(t) in keys and t not in named.values()]
        if role not in roles and len(found) == 1:  # the library refuses several
            roles[role] = found[0]
    if "duration" in roles and "end" not in named:
        roles.pop("end", None)
    beside_time = [title for title in values if title != roles.get("time")]
    if roles.keys() == {"time"} and len(beside_time) == 1:
        roles["lone"] = beside_time[0]
    return roles


def _make_numbers_of_labels(file: File, columns: dict[str, str]) -> None:
    """Make numbers of the labels that are numbers, also if some others are words.

    A column of W, 1 and 2 is all text. But a file with only 1 and 2 has numbers, and
    the two must compare.
    """
    title = columns.get("label", columns.get("lone"))
    if title is None:
        return
    if pd.api.types.infer_dtype(file.frame[title]) in ("string", "categorical"):
        codes, names = pd.factorize(file.frame[title])
        values = [value_of(str(name).strip()) for name in names]
        if not all(isinstance(value, str) for value in values):
            typed = np.array([*values, None], dtype=object)[codes]
            file.frame[title] = pd.Series(typed, dtype=object)
    # Fractions per sample are scores, and only rows can have them as labels.
    if file.text and "start" in columns and has_fractions(file.frame[title]):
        text_checks.check_spellings(
            file.text, file.has_header, file.titles.index(title)
        )


def series_name(name: object) -> str:
    """Return the name of a series as text, without what typing adds to it."""
    return unicodedata.normalize("NFC", str(name).strip())


def _names(column: "pd.Series[Any]") -> pd.Categorical:
    codes, names = pd.factorize(column)
    tidy = pd.Categorical([series_name(name) or None for name in names])
    return tidy.take(codes, allow_fill=True)


def _with_names(frame: pd.DataFrame, keys: list[Any], path: Path) -> pd.DataFrame:
    """Add the two columns of names. A lone file's one series is named later."""
    if not keys:
        keys = [pd.Categorical([path.name]).repeat(len(frame))]
    series, *classes = keys
    scored_as = series
    for names in classes:
        scored_as = (
            pd.Series(scored_as, dtype=object) + "/" + pd.Series(names, dtype=object)
        )
    # A row may have only the name of its series, to say that nothing happens there.
    unnamed = pd.isna(scored_as)
    if series.isna().any() or frame[unnamed].notna().any(axis=None):
        raise ValueError(f"{path} has an empty cell, or NA, in a column of --by.")
    named = frame.assign(**{SERIES: series, SCORED_AS: scored_as})
    return named[~unnamed] if unnamed.any() else named
