"""Open files of text and of Parquet as frames."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from sktime_segmetrics.cli import text_checks
from sktime_segmetrics.cli.options import Options
from sktime_segmetrics.cli.text import INDEX_TITLE, TextFile, title_key
from sktime_segmetrics.errors import brief


@dataclass(eq=False)
class File:
    """The table in one file. A column without a title has its number as one."""

    path: Path
    frame: pd.DataFrame
    titles: list[str]  # of all columns in the file, also of those that are dropped
    index_titles: list[str] = field(default_factory=list)  # of the index pandas wrote
    text: TextFile | None = None
    has_header: bool = True
    has_titles: bool = True  # a header that says more than pandas' 0, 1, 2

    def find(self, name: str | None) -> str | None:
        """Return the title of the column that an option names, if there is one."""
        number = None if name is None else _column_number(name, self.titles)
        if number is None or number >= len(self.titles):
            return None
        return self.titles[number] if self.titles[number] in self.frame else None


def is_folder(path: Path) -> bool:
    """Say whether a path holds a file for each series. x.parquet is one table."""
    return path.is_dir() and not _is_parquet(path)


def files_in(path: Path) -> list[Path]:
    """Return the files that a path stands for."""
    if not is_folder(path):
        return [path]
    found = [p for p in path.iterdir() if not is_folder(p) and p.name[0] != "."]
    if not found or len({file.stem for file in found}) < len(found):
        raise ValueError(
            f"{path} must hold a file for each series, and no two that differ only in "
            "their suffix."
        )
    return sorted(found)


def open_files(
    paths: list[tuple[Path, Options]], data: Path | None
) -> list[list[File]]:
    """Open the files of each path. ``data`` is the path that is only ``--series``.

    ``--sep`` is not meant for that one.
    """
    texts: dict[tuple[Path, Options], TextFile] = {}
    for path, options in paths:
        for file in files_in(path):
            if not _is_parquet(file):
                separator = None if path is data else options.use("sep")
                texts[file, options] = TextFile(file, separator)
    of_data = set(files_in(data)) if data else set()
    sides = [(text, key[1]) for key, text in texts.items() if text.path not in of_data]
    words = text_checks.recurring_words([text for text, _ in sides])
    # --header may say what is clear anyway. But if a clear first row contradicts it, it
    # may be meant for that row. It then needs an unclear one, or is refused as unused.
    if all(own["header"] in (None, text.seems_to_have_header) for text, own in sides):
        for _, options in sides:
            options.use("header")

    opened = []
    for path, options in paths:
        files = []
        for file in files_in(path):
            text = texts.get((file, options))
            with options.wording():
                files.append(_text(text, options, words) if text else _parquet(file))
        opened.append([_without_dropped(file, options) for file in files])
    return opened


def _has_header(text: TextFile, options: Options, words: set[str]) -> bool:
    """Say whether the first row holds titles. The options settle only a doubt."""
    doubt = text_checks.doubt_about_first_row(text, options, words)
    if options["header"] is not None and (doubt or text.has_unclear_first_row):
        return bool(options.use("header"))
    if doubt:
        raise doubt
    return text.seems_to_have_header


def _text(text: TextFile, options: Options, words: set[str]) -> File:
    header = _has_header(text, options, words)
    has_titles = header and not text.has_pandas_numbers
    written = text.titles if has_titles else []
    # Names of series such as 007 must not become numbers.
    by = [_column_number(name, written) for name in options["by"] or []]
    as_text = [number for number in by if number is not None]
    frame = text.read(header, as_text) if text.text else pd.DataFrame()

    # Only now is it known how many columns there are. Spare separators make some that
    # have no title and no cell. A lone NA is a prediction, though.
    written += [""] * (frame.shape[1] - len(written))
    titles = [title or str(number + 1) for number, title in enumerate(written)]
    untitled = [number for number, title in enumerate(written) if not title]
    blank = [n for n in untitled if len(written) > 1 and frame[n].isna().all()]
    frame = frame.drop(columns=blank) if blank else frame
    frame.columns = pd.Index([titles[int(n)] for n in frame.columns], dtype=object)
    if frame.columns.has_duplicates:
        raise ValueError(
            f"{text.path} starts with {brief(text.first_row)}, but each column needs a "
            "title of its own. Remove any lines above the table, or pass --no-header."
        )

    if INDEX_TITLE in frame and _counts_the_rows(frame[INDEX_TITLE]):
        frame = frame.drop(columns=INDEX_TITLE)
    index_titles = [INDEX_TITLE] if INDEX_TITLE in frame else []
    text_checks.check_empty_lines(text, frame)
    if has_titles:
        text_checks.check_title_row(text, frame.shape[1] - len(index_titles))
    return File(text.path, frame, titles, index_titles, text, header, has_titles)


def _counts_the_rows(column: "pd.Series[int]") -> bool:
    """Say whether a column is only the row numbers of pandas, or of R."""
    numbers = np.arange(len(column))
    return any(np.array_equal(column, numbers + first) for first in (0, 1))


def _is_parquet(path: Path) -> bool:
    return path.suffix.lower() == ".parquet"


def _parquet(path: Path) -> File:
    """Return the table, with its stored index as columns that options can name."""
    try:
        frame = pd.read_parquet(path).rename(columns=str)
    except ImportError:
        raise ImportError(
            f"{path} is a Parquet file, which needs pyarrow. Install this package with "
            "its extra [parquet], or run: pip install pyarrow"
        ) from None
    except ValueError as error:
        raise ValueError(f"{path} cannot be read as Parquet: {error}") from None

    index = {}
    for number, name in enumerate(frame.index.names):
        level = frame.index.get_level_values(number)
        is_row_numbers = name is None and level.dtype.kind in "iu"
        if not is_row_numbers and str(name) not in frame:
            index[INDEX_TITLE if name is None else str(name)] = level
    frame = pd.concat([pd.DataFrame(index), frame.reset_index(drop=True)], axis=1)
    return File(path, frame, list(frame.columns), list(index))


def _without_dropped(file: File, options: Options) -> File:
    titles = [title for title in map(file.find, options["drop"] or []) if title]
    if titles:
        options.use("drop")
        file.frame = file.frame.drop(columns=titles)
    return file


def _column_number(name: str, titles: list[str]) -> int | None:
    """Return the place from 0 of a column that is named by title, or by number."""
    keys = [title_key(title) for title in titles]
    if title_key(name) in keys:
        return keys.index(title_key(name))
    return int(name) - 1 if name.isdecimal() and int(name) > 0 else None
