"""From the command's files to the series and predictions that ``benchmark`` takes."""

from argparse import Namespace
from collections.abc import Hashable
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from sktime_segmetrics import load_predictions
from sktime_segmetrics.cli import checks, lengths, summary
from sktime_segmetrics.cli.files import is_folder
from sktime_segmetrics.cli.keywords import (
    add_column_keywords,
    apply_threshold,
    keywords_for,
)
from sktime_segmetrics.cli.parser import READING_OPTIONS, TWINS
from sktime_segmetrics.cli.series import (
    background_classes,
    names_to_score,
    series_names,
)
from sktime_segmetrics.cli.tables import Table, open_tables
from sktime_segmetrics.datasets import (
    LabelledSeries,
    LongTable,
    from_panel,
    split_predictions,
)
from sktime_segmetrics.errors import brief
from sktime_segmetrics.metrics.base import view_of
from sktime_segmetrics.metrics.scoring import Metrics


class Study(NamedTuple):
    """What ``benchmark`` takes, and the lines that say how it was read."""

    detectors: dict[Hashable, Any]
    series: list[LabelledSeries]
    lines: list[str]  # the last is on the series


def read_files(args: Namespace, metrics: Metrics | None) -> Study:
    """Read all files, or raise what is wrong in one. ``metrics`` are those named."""
    used_options = {"events", "pred_events"}  # these two fit any file
    paths = [path for path in args.pred if not _is_saved_study(path)]
    tables, data = open_tables(args, paths, used_options)
    truth, *predictions = tables
    add_column_keywords(tables)
    for_events = [view_of(metric) == "events" for metric in (metrics or {}).values()]

    # Which series there are, and how long each is.
    names = series_names(truth, predictions, data)
    background = background_classes(tables)
    lacks_background = (truth.options["events"] or any(for_events)) and not background
    with truth.options.wording():
        whole, origin = _series(names, tables, data, lacks_background)
    # A further --by makes a series of each class, and all of those have the same X.
    by_name = {one.name: one for one in whole}
    owners = names_to_score(names, tables, background)
    series = [replace(by_name[owner], name=name) for name, owner in owners.items()]

    with truth.options.wording():
        series, line = _read_truth(truth, series)
    lines, detectors = [line], {}
    for path, table in zip(paths, predictions, strict=True):
        with table.options.wording():
            detectors[path], line = _read_predictions(table, series, owners)
            checks.check_classes_of_events(truth, table)
        lines.append(line)

    _check_options_are_used(tables, used_options)
    are_events = args.events or args.pred_events or (for_events and all(for_events))
    checks.check_named_labels(tables, bool(are_events), in_names=bool(background))
    named = _named_detectors(args.pred, detectors, lines)
    return Study(named, series, [*lines, summary.line_on_series(whole, origin)])


def _series(
    names: list[str], tables: list[Table], data: Table | None, as_events: bool
) -> tuple[list[LabelledSeries], str]:
    """Return the series without their truth, and words on where they come from."""
    truth, *predictions = tables
    args = truth.options.args
    if data is not None:
        series = lengths.from_data(data, names, tables)
        return series, "; ".join(["--series", *data.notes])
    if args.length or (args.span and not args.spans_truth):
        X = args.length or lengths.from_span(args.span)
        origin = "--length" if args.length else "--span"
        return [LabelledSeries(name, X) for name in names], origin

    # The truth must be readable to show the lengths. When `_prepared` repeats these two
    # steps, they change nothing more.
    lengths.settle_pandas_header(truth, [])
    apply_threshold(truth, None)
    series = lengths.from_truth(truth, names, predictions, as_events)
    origin = "--span truth" if args.spans_truth else "the truth"
    if truth.lacks_ends and not truth.starts_are_points:
        origin += "; the last row is not scored"
    return series, origin


def _prepared(
    table: Table, series: list[LabelledSeries]
) -> tuple[LongTable, dict[str, Any], bool]:
    """Return the rows, their keywords, and whether they are a label per sample."""
    lengths.settle_pandas_header(table, series)
    apply_threshold(table, series)
    rows, keywords = table.for_library(), keywords_for(table, series)
    are_labels = bool(rows.sizes) and rows.holds_labels(series, **keywords)
    has_ends = "start" in table.columns and "form" not in keywords
    table.holds_points = keywords.get("form") == "marks" or not (are_labels or has_ends)
    if table.holds_points and not are_labels:
        checks.check_whole_points(table, series)
    if are_labels and rows.needs_sorting:
        table.notes.append("sorted by time")

    # Without --events, each metric reads the table in its own way.
    keywords["events"] = table.options["events"]
    if keywords["events"]:  # which have no gaps to fill, and no segments to join
        keywords.pop("fill", None)
        keywords.pop("join", None)
    return rows, keywords, are_labels


def _read_truth(
    truth: Table, series: list[LabelledSeries]
) -> tuple[list[LabelledSeries], str]:
    """Return the series with their truths, and the line on how those were read."""
    rows, keywords, are_labels = _prepared(truth, series)
    lacking = [one for one in series if one.name not in rows.sizes]
    if lacking and are_labels and truth.is_long:
        raise ValueError(
            f"{truth.name} has a label per sample, but none for the series "
            f"{brief([one.name for one in lacking])}. If they were not annotated, pass "
            "--unlisted skip."
        )
    # In a folder of labels, nothing happens in a series whose file is empty or quiet.
    empty: dict[Hashable, Any] = {one.name: [] for one in lacking if are_labels}
    with_rows = [one for one in series if one.name not in empty]
    read = from_panel(with_rows, rows, **keywords)
    if empty:
        read += from_panel(lacking, empty, events=keywords["events"])
    return read, summary.line_on_table(truth, [one.y for one in read], are_labels)


def _read_predictions(
    table: Table, series: list[LabelledSeries], owners: dict[Any, str]
) -> tuple[dict[Hashable, Any], str]:
    """Return the prediction for each series, and the line on how they were read."""
    if is_folder(table.path):
        # A series without a file has failed. If that holds for all, the names differ.
        in_folder = set(table.series)
        series = [one for one in series if owners[one.name] in in_folder] or series
    rows, keywords, are_labels = _prepared(table, series)
    read = split_predictions(rows, series, **keywords)
    if are_labels and is_folder(table.path):  # where an empty file has no detections
        empty = [one for one in series if one.name not in rows.sizes]
        nothing = dict.fromkeys((one.name for one in empty), ())
        read |= split_predictions(nothing, empty, events=keywords["events"])
    return read, summary.line_on_table(table, list(read.values()), are_labels)


def _check_options_are_used(tables: list[Table], used: set[str]) -> None:
    # An empty file uses no options, although they may have been meant for it.
    if not all(len(table.frame) for table in tables):
        return
    args = tables[0].options.args
    spare = list({title: None for table in tables for title in table.spare_titles})
    for name in *READING_OPTIONS, *TWINS:
        if getattr(args, name) is not None and name not in used:
            text = f"--{name.replace('_', '-')} applies to none of the files."
            if spare:
                text += f" These columns were not read: {brief(spare)}."
            raise ValueError(text)


def _is_saved_study(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def _named_detectors(
    paths: list[Path], from_files: dict[Path, Any], lines: list[str]
) -> dict[Hashable, Any]:
    """Return the predictions by name, and add a line for each saved study."""
    # Each is named after its file or folder, or after its path if two are alike.
    stems = [path.resolve().name if is_folder(path) else path.stem for path in paths]
    detectors: dict[Hashable, Any] = {}
    for path, stem in zip(paths, stems, strict=True):
        found: dict[Hashable, Any]
        if _is_saved_study(path):
            found = load_predictions(path)
            lines.append(f"{path.as_posix()}: a saved study of {brief(list(found))}")
        else:
            is_unique = stems.count(stem) == 1
            found = {stem if is_unique else path.as_posix(): from_files[path]}
        for name, own in found.items():
            if name in detectors and not getattr(own, "baseline", False):
                raise ValueError(
                    f"{path} has the detector {name!r}, and so has another PRED."
                )
            detectors[name] = own
    return detectors
