"""Read the command's files, giving each option to the files that it fits."""

import warnings
from argparse import Namespace
from collections.abc import Hashable
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sktime_segmetrics.cli.main import READER_FLAGS
from sktime_segmetrics.cli.text import TextFile, typed, value_of, with_positional_titles
from sktime_segmetrics.convert.coordinates import as_coordinates, as_index
from sktime_segmetrics.errors import InputError, Remedy
from sktime_segmetrics.inputs.forms import (
    WRITTEN_INDEX,
    Form,
    Keywords,
    Labels,
    Points,
    Rows,
    title_key,
)
from sktime_segmetrics.inputs.keywords import checked, fitting_keywords
from sktime_segmetrics.inputs.labels import tidied, tidy_label
from sktime_segmetrics.inputs.parse import name_form
from sktime_segmetrics.inputs.parse_tables import LABEL_TITLES
from sktime_segmetrics.inputs.reading import Reading, read, read_object
from sktime_segmetrics.inputs.rows import place_rows
from sktime_segmetrics.inputs.series import axis_of, check_same_index
from sktime_segmetrics.inputs.units import has_numeric_index
from sktime_segmetrics.inputs.without_x import axis_of_forms, span_of
from sktime_segmetrics.model.axis import Axis, ContinuousAxis

_COLUMN_FLAGS = "start", "end", "duration", "label"


class SeriesCells(NamedTuple):
    """The cells that a file has for one series, and its name in messages."""

    name: str
    cells: pd.DataFrame


class FileReader:
    """Gives each flag to the files that it fits, and notes which flags were used."""

    def __init__(self, args: Namespace) -> None:
        self.args, self.used = args, set[str]()
        self._cells: dict[Path, pd.DataFrame] = {}
        # The labels of the truth, under True, and those of the predictions.
        self._labels: dict[bool, set[Hashable]] = {True: set(), False: set()}
        self._true_indexes: dict[str, tuple[str, pd.Index[Any]]] = {}
        named = [getattr(args, flag) for flag in (*_COLUMN_FLAGS, "by", "time")]
        self._titles = {
            *LABEL_TITLES,
            "ilocs",
            "start",
            *map(title_key, filter(None, named)),
        }

    def cells(self, path: Path) -> pd.DataFrame:
        """Return the table in a file, as text."""
        if path not in self._cells:
            args = self.args
            file = TextFile(
                path, bool(args.span or args.time or args.unit or args.pred_unit)
            )
            self._cells[path] = file.cells(
                self.args.header, self._titles, self.args.events
            )
            self.used |= {"header"} if file.asked_for_header else set()
        return self._cells[path]

    def is_long(self, path: Path) -> bool:
        """Say whether ``--by`` splits a file into series."""
        return not path.is_dir() and _column(self.cells(path), self.args.by) is not None

    def parts(
        self, path: Path, expected: list[str], is_data: bool = False
    ) -> dict[str, SeriesCells]:
        """Return what a file or a folder has for each series."""
        if path.is_dir():
            files = sorted(
                f for f in path.iterdir() if f.is_file() and f.name[0] != "."
            )
            if len({file.stem for file in files}) < len(files):
                raise ValueError(
                    f"{path} has two files that differ only in their suffix."
                )
            return {
                file.stem: SeriesCells(str(file), self.cells(file)) for file in files
            }
        cells = self.cells(path)
        if not self.is_long(path):
            if len(expected) > 1 or (self.args.by and path == self.args.truth):
                raise ValueError(
                    f"{path} must hold several series. Give a folder, or name the "
                    "column that tells them apart with --by. Its columns are "
                    f"{[*cells]}."
                )
            return {name: SeriesCells(str(path), cells) for name in expected}
        self.used.add("by")
        by = _column(cells, self.args.by)
        if (cells[by] == "").any():
            raise ValueError(f"{path} has a row with nothing in its column {by!r}.")
        # A series without rows, or whose row has only its name, has no detections.
        unlisted = [] if is_data or expected == [path.stem] else expected
        groups = dict.fromkeys(unlisted, cells[:0]) | dict(
            list(cells.groupby(by, sort=False))
        )
        return {
            str(name): SeriesCells(f"{path} ({name})", rows.drop(columns=by))
            for name, rows in groups.items()
        }

    def series(self, truth: SeriesCells, data: SeriesCells | None) -> Any:
        """Return the ``X`` of a series, from the options or else from its truth."""
        args = self.args
        if data is not None:
            frame = typed(data.cells).infer_objects()
            if title_key(args.time) != WRITTEN_INDEX:  # pandas' index is no feature
                frame = frame.drop(columns=WRITTEN_INDEX.capitalize(), errors="ignore")
            if args.time is None:
                return frame
            if (title := _column(frame, args.time)) is None:
                raise ValueError(f"--time {args.time}: {data.name} has {[*frame]}.")
            self.used.add("time")
            times, zone = as_coordinates(frame.pop(title).to_numpy(), data.name)
            return frame.set_axis(as_index(times, zone))
        if args.span:
            ends = as_index(*as_coordinates(np.array(args.span), "--span"))
            if not ends[0] < ends[1]:
                raise ValueError("--span must start before it ends.")
            return pd.Interval(*ends)
        if args.length is not None and args.length < 1:
            raise ValueError(f"--length must be 1 or more, but is {args.length}.")
        return args.length or self._series_of_truth(truth)

    def _series_of_truth(self, truth: SeriesCells) -> Any:
        form = self._form(truth, None, True)
        if isinstance(form, Labels):
            _refuse_stray_lines(form)
        if isinstance(form, Points) and form.origin == "column":
            # Beside other columns, labels that mostly change from row to row are a log.
            runs = np.count_nonzero(form.values[1:] != form.values[:-1]) + 1
            if 2 * runs <= len(form.values):
                _refuse_missing_rows(truth)
                return len(form.values)
        if span := span_of(form):
            axis = axis_of_forms([form])
            whole = isinstance(form, Labels) or (
                isinstance(form, Rows)
                and not (self.args.events and form.labels is None)
                and span.ends.dtype.kind != "M"
                and not span.ends[:1].astype(float).any()
                and place_rows(form, axis).covering_ends() is not None
            )
            if whole and isinstance(axis, ContinuousAxis):
                return pd.Interval(*as_index(np.array(axis.span), None))
            if whole:
                return axis.end
        raise ValueError(
            f"{truth.name} does not say how long the series is. Pass --length N for N "
            "samples, --span START END if there are no samples, or --series with the "
            "data."
        )

    def reading(
        self, series: str, part: SeriesCells, axis: Axis, is_truth: bool
    ) -> Reading:
        """Read a truth or a prediction onto the axis of its series."""
        form = self._form(part, axis, is_truth)
        if isinstance(form, Points) and has_numeric_index(axis):
            _ask_about_unit(form)
        if isinstance(form, Labels) and form.index is not None:
            _check_in_order(part.name, form.index)
            if is_truth:
                self._true_indexes[series] = part.name, form.index
            elif series in self._true_indexes:
                check_same_index(part.name, form.index, *self._true_indexes[series])
        return read_object(read(form, axis), axis, part.name, bool(self.args.events))

    def _form(self, part: SeriesCells, axis: Axis | None, is_truth: bool) -> Form:
        args = self.args
        cells = with_positional_titles(part.cells, Path(part.name))
        frame = typed(cells)
        if len(frame) == 1 and frame.isna().to_numpy().all():
            frame = frame[:0]  # as R writes "no detection"
        frame, keywords = self._columns(frame, part.name, axis)
        unit_flag = "pred_unit" if args.pred_unit and not is_truth else "unit"
        if "duration" in keywords:  # the unit is needed to read the durations
            keywords["unit"] = getattr(args, unit_flag)
        form = name_form(frame, part.name, axis, Keywords(**keywords))
        self._check_form(form)
        if form.source.label_title in cells and not isinstance(form, Points):
            _check_distinct(part.name, cells[form.source.label_title])
        for key in self._fitting_keywords(form, axis, is_truth):
            self.used.add(flag := unit_flag if key == "unit" else key)
            if (value := getattr(args, flag)) is not None:
                keywords[key] = _keyword(key, value)
        return name_form(frame, part.name, axis, checked(Keywords(**keywords)))

    def _columns(
        self, frame: pd.DataFrame, name: str, axis: Axis | None
    ) -> tuple[pd.DataFrame, dict[str, Any]]:
        """Return the columns to read, and the keywords that name them."""
        args = self.args
        found = {flag: _column(frame, getattr(args, flag)) for flag in _COLUMN_FLAGS}
        keywords = {flag: title for flag, title in found.items() if title}
        self.used |= keywords.keys()
        start = found["start"] or _column(frame, "start")
        has_ends = found["end"] or found["duration"] or _column(frame, "end")
        # It answers a question about other columns, so it leaves usual labels alone.
        usual = (_column(frame, title) for title in LABEL_TITLES)
        labelled = any(title and frame[title].notna().any() for title in usual)
        if args.label == "none" and not labelled and (start or "ilocs" in frame):
            self.used.add("label")
            keywords["label"] = None
        if frame.shape[1] == 1 and axis and len(frame) != axis.end:
            return frame, {}  # a list of points has no columns to name
        if not start or frame.shape[1] == 1:
            return frame, {key: keywords[key] for key in keywords.keys() & {"label"}}
        if has_ends:
            return frame, keywords
        if args.end == "none":
            self.used.add("end")
            return frame, keywords | {"end": None}
        # Fractions beside the points are scores. Anything else may be their labels.
        others = frame.drop(
            columns=[start, WRITTEN_INDEX.capitalize()], errors="ignore"
        )
        declined = "label" in keywords and keywords["label"] is None
        if len(frame) and not declined and {*others.dtypes} - {np.dtype(float)}:
            raise ValueError(
                f"{name} has the columns {[*frame]}, with starts but no ends. Name the "
                "ends with --end or --duration. If each row lasts until the next, pass "
                "--end none. If the starts are points, pass --label none."
            )
        return frame[[start]], {}

    def _check_form(self, form: Form) -> None:
        name = form.source.name
        if isinstance(form, Points) and form.origin == "plain":
            texts = [cell for cell in form.values if isinstance(cell, str)]
            if 0 < 2 * len(texts) <= len(form.values):
                raise ValueError(f"{name} has {texts[0]!r} among its numbers.")

    def _fitting_keywords(
        self, form: Form, axis: Axis | None, is_truth: bool
    ) -> set[str]:
        """Return the keywords, other than names of columns, that a file is given."""
        fitting = {*fitting_keywords(form, axis or axis_of(1))} - {*_COLUMN_FLAGS}
        labels, background = _labels_of(form), self.args.background or []
        self._labels[is_truth] |= labels
        if not labels:
            fitting -= {"fill", "background"}
        if not is_truth or not (labels or self.args.ignore == ["NA"]):
            fitting -= {"ignore"}
        # In 0s and 1s the background is 0, whatever the other files call theirs.
        is_mask = 0 in labels and labels <= {0, 1}
        if is_mask and not {0, 1} & {*map(value_of, background)}:
            fitting -= {"background"}
        if getattr(form, "origin", "").startswith("ilocs"):
            fitting -= {"unit", "closed"}  # sktime's ilocs say both themselves
        return fitting

    def _check_named_labels(self) -> None:
        true, predicted = self._labels[True], self._labels[False]
        background = {*map(value_of, self.args.background or [])} - {None}
        if absent := background - true - predicted - {0}:  # a file may list only 1s
            raise ValueError(f"--background {absent.pop()} is a label in no file.")
        for one, other in (true, predicted), (predicted, true):
            if 1 in background and one == {0, 1} and other - {1} and 0 not in other:
                raise ValueError(
                    "--background 1 would also make events of the 0s in the files of "
                    "0s and 1s. Use the same labels in all files."
                )
        # Not every recording has an artefact, so this is no error.
        for label in {*map(value_of, self.args.ignore or [])} - true - {None}:
            warnings.warn(f"--ignore {label} is no label of the truth.", stacklevel=1)

    def check_finished(self) -> None:
        """Refuse a flag that fits no file, and a title that is a label elsewhere."""
        for flag in *READER_FLAGS, "time":
            if getattr(self.args, flag) is not None and flag not in self.used:
                raise ValueError(
                    f"--{flag.replace('_', '-')} applies to none of the files."
                )
        self._check_named_labels()
        columns = {
            path: c.iloc[:, 0] for path, c in self._cells.items() if c.shape[1] == 1
        }
        values = {cell for column in columns.values() for cell in column.unique()}
        for path, column in columns.items() if self.args.header is None else ():
            if column.name in values - {"0"}:
                raise ValueError(
                    f"{path} starts with {column.name!r}, which is a label in another "
                    "file. Pass --header if it is a title, or --no-header if it is a "
                    "label."
                )


def _ask_about_unit(form: Points) -> None:
    """Ask what whole numbers count. A file has no types, and R writes 30.0 as 30."""
    whole = len(form.values) and form.values.dtype.kind == "i"
    if whole and form.origin != "ilocs" and form.source.keywords.unit is None:
        raise InputError(
            f"{form.source.name} has whole numbers, and the times are numbers too.",
            Remedy("If they are positions", keywords={"unit": "position"}),
            Remedy("If they are times", keywords={"unit": "index"}),
        )


def _check_in_order(name: str, index: "pd.Index[Any]") -> None:
    with suppress(InputError):  # names of rows have no order
        places, _ = as_coordinates(index.to_numpy(), name)
        if (places[1:] < places[:-1]).any():
            raise ValueError(f"{name} has a label per sample, out of order. Sort it.")


def _check_distinct(name: str, labels: "pd.Series[str]") -> None:
    """Refuse labels such as 1.1 and 1.10, which would become one number."""
    seen: dict[float, str] = {}
    for cell in labels.unique():
        value = value_of(cell)
        if (
            isinstance(value, float)
            and value % 1
            and seen.setdefault(value, cell) != cell
        ):
            raise ValueError(
                f"{name} has the labels {seen[value]} and {cell}, which are one "
                "number. Spell them alike or, if they differ, put a letter before each."
            )


def _labels_of(form: Form) -> set[Hashable]:
    labels = form.values if isinstance(form, Labels) else getattr(form, "labels", None)
    return set() if labels is None else {*map(tidy_label, pd.unique(labels))} - {None}


def _refuse_missing_rows(truth: SeriesCells) -> None:
    """Keep the rows of a file from counting as the samples, if some were dropped."""
    for title, column in typed(truth.cells).select_dtypes("integer").items():
        steps = np.diff(column)
        if len(steps) and steps.min() == np.median(steps) == 1 < steps.max():
            raise ValueError(
                f"{truth.name} numbers its rows in the column {title!r}, and skips "
                "some. Add the missing rows, with NA as their label. If the rows are "
                f"all the samples, pass --length {len(column)}."
            )


def _refuse_stray_lines(form: Labels) -> None:
    """Keep a heading or a note in a file of labels from counting as a sample."""
    labels = tidied(form.values).tolist()
    present = [label for label in labels if label is not None]
    for label in labels[:1] + present[:1] + present[-1:]:
        if isinstance(label, str | None) and labels.count(label) == 1:
            shown = "a missing label" if label is None else repr(label)
            raise ValueError(
                f"{form.source.name} has {shown} only once, at its very start or end. "
                "If that line is a heading or a note, remove it. If it is a sample, "
                f"pass --length {len(labels)}."
            )


def _column(frame: pd.DataFrame, name: str | None) -> Any:
    """Return the title of the column with this name, in any letter case, or None."""
    return next((t for t in frame if name and title_key(t) == title_key(name)), None)


def _keyword(key: str, value: Any) -> Any:
    if key not in ("fill", "ignore", "background"):
        return value
    if key == "fill":
        return value_of(value)
    labels = [value_of(text) for text in value]
    return [] if key == "background" and labels == [None] else labels
