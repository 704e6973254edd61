"""Open each file as a ``Sheet``."""

from argparse import Namespace
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.cli import text_doubts
from sktime_segmetrics.cli.options import Options
from sktime_segmetrics.cli.sheets import INDEX_TITLE, Sheet, column_number
from sktime_segmetrics.cli.text import TextFile, has_fractions, value_of
from sktime_segmetrics.errors import brief


@dataclass
class Loaded:
    """What one path on the command line stands for: one file, or a folder of them."""

    path: Path
    options: Options
    is_data: bool = False
    # A file that is only data is not what --sep and --header are given for.
    is_only_data: bool = False
    sheets: list[Sheet] = field(default_factory=list)


def files_in(path: Path) -> list[Path]:
    """Return the files that a path stands for."""
    if not path.is_dir():
        return [path]
    return sorted(p for p in path.iterdir() if p.is_file() and p.name[0] != ".")


def is_saved_study(path: Path) -> bool:
    """Say whether a prediction is a file that ``BenchmarkResult.save`` has written."""
    return path.suffix.lower() == ".json"


def load(args: Namespace, used: set[str]) -> list[Loaded]:
    """Open the truth, the predictions other than saved studies, and last the data."""
    of_truth, of_preds = Options(args, True, used), Options(args, False, used)
    all_loaded = [Loaded(args.truth, of_truth)]
    all_loaded += [Loaded(p, of_preds) for p in args.pred if not is_saved_study(p)]
    # Among folders, the names of the files name the series, and --by splits those.
    by_names_series = not all(loaded.path.is_dir() for loaded in all_loaded)
    if args.series:
        # A file that is given twice is read with the same options both times.
        twins = [each for each in all_loaded if each.path.samefile(args.series)]
        options = twins[0].options if twins else of_truth
        data = Loaded(args.series, options, is_data=True, is_only_data=not twins)
        all_loaded.append(data)

    opened = [(loaded, _open(loaded)) for loaded in all_loaded]
    texts = {
        file: loaded
        for loaded, files in opened
        for file in files
        if isinstance(file, TextFile)
    }
    headers = _headers(texts)
    for loaded, files in opened:
        with loaded.options.wording():
            for file in files:
                sheet = _sheet(file, headers, loaded, by_names_series)
                loaded.sheets.append(sheet)
    return all_loaded


def _open(loaded: Loaded) -> list[TextFile | Path]:
    """Read the files of text. Those in Parquet need no look before they are read."""
    paths = files_in(loaded.path)
    if not paths:
        raise ValueError(f"{loaded.path} has no files.")
    if len({path.stem for path in paths}) < len(paths):
        raise ValueError(
            f"{loaded.path} has two files that differ only in their suffix."
        )
    files: list[TextFile | Path] = []
    for path in paths:
        if path.suffix.lower() == ".parquet":
            files.append(path)
        else:
            separator = None if loaded.is_only_data else loaded.options.use("sep")
            files.append(TextFile(path, separator))
    return files


def _headers(texts: dict[TextFile, Loaded]) -> dict[TextFile, bool]:
    """Return for each file whether its first row holds titles.

    ``--header`` and ``--no-header`` settle the files whose first row is unclear, and
    leave the others to the rule. If no file is unclear, they overrule the rule for all.
    """
    unclear = _unclear_files(texts)
    # Of --header and --pred-header, those that have an unclear file to settle.
    needed = {texts[file].options.given_as("header") for file in unclear}

    headers = {}
    for file, loaded in texts.items():
        options = loaded.options
        if options.given_as("header") in needed:
            applies = file in unclear
        else:
            applies = not loaded.is_only_data
        if applies and options["header"] is not None:
            headers[file] = options.use("header")
        else:
            headers[file] = file.seems_to_have_header
    return headers


def _unclear_files(texts: dict[TextFile, Loaded]) -> set[TextFile]:
    """Return the files whose first row is unclear. Raise a question that is open."""
    one_column_files = []
    for file, loaded in texts.items():
        if len(file.first_row) == 1 and not loaded.is_data:
            one_column_files.append(file)

    unclear = {file for file in texts if file.has_unclear_first_row}
    # Each lone title is looked for in all files, so that is done once for a folder.
    cleared_titles = set()
    for file, loaded in texts.items():
        options, first_row = loaded.options, tuple(file.first_row)
        if first_row in cleared_titles:
            continue
        question = text_doubts.first_row_question(file, options, one_column_files)
        if question is None:
            if len(first_row) == 1:
                cleared_titles.add(first_row)
        elif options["header"] is None:
            with options.wording():
                raise question
        else:
            unclear.add(file)
    return unclear


def _sheet(
    file: TextFile | Path,
    headers: dict[TextFile, bool],
    loaded: Loaded,
    by_names_series: bool,
) -> Sheet:
    """Return the table in a file, with its columns assigned."""
    if isinstance(file, Path):
        sheet = _parquet_sheet(file, loaded.options)
    else:
        sheet = _text_sheet(file, headers[file], loaded.options)

    by, args = loaded.options["by"] or [], loaded.options.args
    time = args.time
    if by and by_names_series and loaded.path.is_dir():
        # The first --by is meant for a long table elsewhere in the call. Here the
        # file's name says the same, so that column is not needed.
        sheet.frame = sheet.frame.drop(columns=sheet.find(by[0]) or [])
        by = by[1:]
    if loaded.is_data:  # all classes of a series share its data
        is_long = by and not loaded.path.is_dir() and sheet.find(by[0])
        sheet.assign_by(by[:1] if is_long else [])
        sheet.time = sheet.find(time)
        if time is not None and sheet.time is None:
            raise ValueError(
                f"--time {time}: {sheet.path} has {brief(sheet.value_titles)}."
            )
        return sheet

    sheet.assign_by(by)
    sheet.assign_roles()
    if time is not None:
        # The number of a column means something only in the file that it is given for.
        is_data_too = loaded.path.samefile(args.series)
        if is_data_too or not time.isdecimal():
            sheet.assign_time(time)
    if isinstance(file, TextFile):
        _settle_labels(sheet, file, headers[file])
    return sheet


def _parquet_sheet(path: Path, options: Options) -> Sheet:
    try:
        frame = pd.read_parquet(path)
    except ValueError as error:
        raise ValueError(f"{path} cannot be read as Parquet: {error}") from None
    if any(frame.index.names):  # so that options can name its levels
        frame = frame.reset_index()
    frame = frame.rename(columns=str)
    return Sheet(path, options, frame, list(frame.columns))


def _text_sheet(file: TextFile, header: bool, options: Options) -> Sheet:
    has_titles = header and not file.has_pandas_numbers
    written = _written_titles(file) if has_titles else []
    # Names of series such as 007 must not become numbers.
    by_numbers = [column_number(name, written) for name in options["by"] or []]
    as_text = [number for number in by_numbers if number is not None]
    frame = file.read(header, as_text) if file.text else pd.DataFrame()

    # Only now is it known how many columns there are.
    written += [""] * (frame.shape[1] - len(written))
    titles = [title or str(number + 1) for number, title in enumerate(written)]
    frame = _without_blank_columns(frame, written)
    frame.columns = pd.Index([titles[int(n)] for n in frame.columns], dtype=object)
    if frame.columns.has_duplicates:
        raise ValueError(
            f"{file.path} starts with {brief(file.first_row)}, but each column needs a "
            "title of its own. Remove any lines above the table, or pass --no-header."
        )
    frame = _without_row_numbers(frame)
    text_doubts.check_empty_lines(file, frame)

    sheet = Sheet(file.path, options, frame, titles, comments=file.comments)
    if has_titles:
        text_doubts.check_title_row(file, frame.shape[1] - (INDEX_TITLE in frame))
        return sheet
    first_row = brief(file.first_row)
    sheet.no_header_text = f"{file.path} has no header, and starts with {first_row}."
    if file.separator == " " and frame.iloc[:, -1:].isna().any(axis=None):
        sheet.no_header_text += " If a label has spaces, put it in quotes."
    is_unanswered = options["header"] is None
    sheet.starts_with_numbering = (
        is_unanswered and file.is_csv and file.has_pandas_numbers
    )
    return sheet


def _written_titles(file: TextFile) -> list[str]:
    """Return the titles in the first row. pandas and R give their index none."""
    titles = list(file.first_row)
    if len(file.second_row) == len(titles) + 1 and _has_row_names(file):
        titles.insert(0, "")  # R's write.table has no cell at all above them
    if len(titles) > 1 and not titles[0]:
        titles[0] = INDEX_TITLE
    return titles


def _has_row_names(file: TextFile) -> bool:
    """Say whether the lines below the first start with R's names of rows: 1, 2, ..."""
    rows = file.text.partition("\n")[2]
    if rows.startswith('"1"'):
        return True
    if not rows.startswith(f"1{file.separator}"):
        return False
    if file.separator != ",":
        return True
    # 1,5 may also be one and a half. So here the names must count up to the last row.
    count = rows.count("\n") + 1
    return rows.rpartition("\n")[2].startswith(f"{count},")


def _without_blank_columns(frame: pd.DataFrame, titles: list[str]) -> pd.DataFrame:
    """Drop the columns with no title and no cell, which spare separators make."""
    if frame.shape[1] == 1:  # a lone NA is a prediction too
        return frame
    blank = []
    for number, title in enumerate(titles):
        if not title and frame[number].isna().all():
            blank.append(number)
    return frame.drop(columns=blank) if blank else frame


def _without_row_numbers(frame: pd.DataFrame) -> pd.DataFrame:
    """Drop R's row names or the index of pandas, if they only count the rows."""
    if frame.shape[1] < 2 or frame.columns[0] != INDEX_TITLE:
        return frame
    numbers = frame[INDEX_TITLE].to_numpy()
    for first in 0, 1:
        if np.array_equal(numbers, first + np.arange(len(frame))):
            return frame.drop(columns=INDEX_TITLE)
    return frame


def _settle_labels(sheet: Sheet, file: TextFile, header: bool) -> None:
    """Make numbers of the labels that are numbers, and refuse 1.1 beside 1.10."""
    title = sheet.label_title
    if title is None:
        return
    column = sheet.frame[title]
    if column.dtype.kind == "O":
        sheet.frame[title] = column = _typed_labels(column)
    # Fractions per sample are scores, and only rows can have them as labels.
    if sheet.has_positions and has_fractions(column):
        text_doubts.check_spellings(file, header, sheet.titles.index(title))


def _typed_labels(column: "pd.Series[Any]") -> "pd.Series[Any]":
    """Return labels with their numbers as numbers, also if some others are words.

    In a column of W, 1 and 2, pandas makes text of all. But a file with only 1 and 2
    has numbers, and the two must compare.
    """
    codes, names = pd.factorize(column)
    values = [value_of(str(name).strip()) for name in names]
    if all(isinstance(value, str) for value in values):
        return column
    typed = np.array([*values, None], dtype=object)[codes]
    return pd.Series(typed, column.index, dtype=object)
