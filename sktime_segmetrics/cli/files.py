"""From the command's files to series and stored predictions.

``read_files`` holds the steps. It opens the files, splits them into series, finds the
``X`` of each, and reads every part onto its axis.
"""

import warnings
from argparse import Namespace
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from sktime_segmetrics.cli import doubts, series
from sktime_segmetrics.cli.options import Options, check_all_used
from sktime_segmetrics.cli.reader import (
    form_of,
    has_other_order,
    named_labels,
    unknown_order,
)
from sktime_segmetrics.cli.sides import (
    Side,
    background_classes,
    line_up,
    open_sides,
    settle_ends,
)
from sktime_segmetrics.cli.sources import (
    Key,
    Part,
    detector_names,
)
from sktime_segmetrics.cli.summary import (
    account_of,
    line_on_files,
    line_on_series,
)
from sktime_segmetrics.datasets.labelled import LabelledSeries
from sktime_segmetrics.errors import (
    GapsError,
    InputError,
    NotApplicableError,
    UndefinedError,
)
from sktime_segmetrics.inputs import doubts as reader_doubts
from sktime_segmetrics.inputs.arguments import Arguments
from sktime_segmetrics.inputs.forms import Form, Labels, View, labels_in
from sktime_segmetrics.inputs.read import read, read_object
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.inputs.series import axis_of
from sktime_segmetrics.metrics.base import apply_formula, view_of
from sktime_segmetrics.metrics.scoring import Metrics
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.runs.saving import load_predictions


class Study(NamedTuple):
    """What ``benchmark`` takes, and the lines that say how it was read."""

    detectors: dict[Hashable, Any]
    series: list[LabelledSeries]
    lines: list[str]


def read_files(args: Namespace, metrics: Metrics | None) -> Study:
    """Read all files, or raise what is wrong in one. ``metrics`` are those named."""
    used: set[str] = set()
    truth, preds, data = open_sides(args, used)
    keys = line_up(truth, preds, data)
    background = background_classes(truth, preds)
    settle_ends([truth, *preds])
    for pred in preds:
        with pred.options.wording():
            parts = list(truth.parts.values()), list(pred.parts.values())
            doubts.ask(doubts.Folders(truth.folder, pred.folder, *parts))

    labelled, axes = [], []
    for name, own_keys in keys.items():
        if (name,) in background:
            continue
        # The rows of the background are not scored, but they show how long a series is.
        with truth.options.wording():
            X = _series(args, own_keys, truth, preds, data, several=len(keys) > 1)
            axes.append(axis_of(X))
        classes = [key for key in own_keys if key not in background]
        for key in classes or [(name,)]:
            true = _read_series(key, axes[-1], X, truth, preds, metrics)
            labelled.append(LabelledSeries("/".join(key), X, true))  # type: ignore[arg-type]

    # An option may have been meant for a side in which nothing happens to be found.
    if all(side.has_rows for side in (truth, *preds)):
        check_all_used(args, used)
    _check_named_labels(truth, preds, metrics)
    lines = [line_on_files(side.folder.path, side.accounts) for side in (truth, *preds)]
    detectors = _detectors(args, preds, lines)
    return Study(detectors, labelled, [*lines, line_on_series(axes, _origin(args))])


def _series(
    args: Namespace,
    keys: list[Key],
    truth: Side,
    preds: list[Side],
    data: Side | None,
    several: bool,
) -> Any:
    """Return the ``X`` of the series that has these keys."""
    name = keys[0][0]
    if data is not None:
        part = data.parts.get((name,), data.parts.get(()))
        if part is None:
            raise ValueError(f"--series {args.series} has no data for {name!r}.")
        return series.from_data(_settled(part, None), args.time)
    X = series.from_options(args)
    if X is not None:
        return X

    truths = [truth.parts[key] for key in {*keys, (name,)} if key in truth.parts]
    others = [pred.parts[key] for pred in preds for key in keys if key in pred.parts]
    with _explaining_order(truths[0]):
        return series.from_truth([_settled(t, None) for t in truths], others, several)


def _settled(part: Part, length: int | None) -> Part:
    """Return a part without the row 0 of pandas, if the length shows it to be one."""
    file = part.sheet.file
    if part.options["header"] is not None or not file.has_pandas_numbers:
        return part
    if length is not None and len(part.cells) == length + 1:
        return part._replace(cells=part.cells[1:].reset_index(drop=True))
    doubts.ask(doubts.Unsettled(part, length))
    return part


@contextmanager
def _explaining_order(part: Part) -> Iterator[None]:
    """Show the first row, if columns that were taken by their order make no sense."""
    try:
        yield
    except InputError as error:
        if type(error) is InputError and has_other_order(part):
            raise unknown_order(part, error.text.partition(". ")[0] + ".") from None
        raise


def _read_series(
    key: Key,
    axis: Axis,
    X: Any,
    truth: Side,
    preds: list[Side],
    metrics: Metrics | None,
) -> Reading:
    """Read the truth and each prediction of one series, and raise their questions."""
    with truth.options.wording():
        true_form, true = _read_part(truth, key, axis)
        views = _views(true, metrics)
        for view in views - {View.VALUES}:
            reader_doubts.ask(reader_doubts.Sides([true], None, view), axis)
            true.value(view)

    for pred in preds:
        # A folder without a file for this series has failed on it.
        if pred.folder.path.is_dir() and key[0] not in pred.folder.stems:
            continue
        with pred.options.wording():
            form, reading = _read_part(pred, key, axis)
            doubts.ask(doubts.Pair(true_form, form))
            if isinstance(true_form, Labels) and isinstance(form, Labels):
                reader_doubts.ask(reader_doubts.RowsOfSides([true_form, form]), axis)
            arguments = Arguments({None: true}, reading, axis, X)
            for view in views:
                arguments.case(view)
        _compare_labels(arguments, metrics or {}, truth.options, pred.options)
    return true


def _views(true: Reading, metrics: Metrics | None) -> set[View]:
    """Return what the metrics look at. The default ones follow the kind of truth."""
    if metrics is not None:
        return set(map(view_of, metrics.values()))
    return {View.EVENTS} if true.kind == "events" else {View.BOUNDARIES, View.SEGMENTS}


def _read_part(side: Side, key: Key, axis: Axis) -> tuple[Form, Reading]:
    part = side.parts.get(key)
    if part is None:  # a table has no row for it, so nothing happens in it
        part = side.folder.empty_part(key)
    part = _settled(part, axis.end)
    with _explaining_order(part):
        form = form_of(part, axis, side.replace_ends)
        doubts.ask(doubts.Parsed(part, form, axis))
        as_events = bool(side.options["events"])
        reading = read(form, axis, View.EVENTS if as_events else None)
        reading = read_object(reading, axis, part.name, as_events)
    side.readings["/".join(key)] = reading
    side.accounts.append(account_of(part, form, reading, axis))
    side.labels |= set(labels_in(form)) - {None}
    return form, reading


def _compare_labels(
    arguments: Arguments, metrics: Metrics, of_truth: Options, of_pred: Options
) -> None:
    """Raise a question on two files' labels, which a study would call a failure."""
    for metric in metrics.values():
        if not (metric.compares_labels or hasattr(metric, "background")):
            continue
        try:
            apply_formula(metric, arguments)
        except (NotApplicableError, UndefinedError):
            continue  # the study says so itself
        except InputError as error:
            names = f"{arguments.truths[None].name} against {arguments.pred.name}"
            options = of_truth if isinstance(error, GapsError) else of_pred
            with options.wording():
                raise error.after(f"In {names}: ") from None


def _check_named_labels(
    truth: Side, preds: list[Side], metrics: Metrics | None
) -> None:
    """Refuse a ``--background`` that does nothing or too much."""
    args = truth.options.args
    others = [
        name for name, m in (metrics or {}).items() if view_of(m) is not View.EVENTS
    ]
    if (args.background or args.pred_background) and not (
        args.events or args.pred_events
    ):
        if others or metrics is None:
            raise ValueError(
                "--background is for events, and not all metrics are event metrics. To "
                "give them the events, add --events."
            )

    sides = [truth, *preds]
    present = set().union(*(side.labels for side in sides))
    for side in sides:
        background = named_labels(side.options["background"])
        for label in background - present - {0}:  # a file may list only its 1s
            raise ValueError(f"--background {label} is a label in no file.")
        shared = side.options.source("background") == "background"
        if shared and 1 in background and side.labels == {0, 1} and present != {0, 1}:
            advice = "--pred-background 0"
            if side is truth:
                advice = "--pred-background 1 in its place"
            raise ValueError(
                "--background 1 would also make events of the 0s in "
                f"{side.folder.path}. If its 1s are the events, pass {advice}."
            )
    # Not every recording has an artefact, so this is no error.
    for label in named_labels(args.ignore) - truth.labels:
        warnings.warn(f"--ignore {label} is no label of the truth.", stacklevel=1)


def _detectors(
    args: Namespace, preds: list[Side], lines: list[str]
) -> dict[Hashable, Any]:
    """Return the stored predictions by name, and add a line for each saved study."""
    detectors: dict[Hashable, Any] = {}
    read_sides = iter(preds)
    for path, name in zip(args.pred, detector_names(args), strict=True):
        found: Mapping[Any, Any]
        if path.suffix.lower() == ".json":
            found = load_predictions(path)
            lines.append(f"{path}: a saved study of {', '.join(map(str, found))}")
        else:
            found = {name: next(read_sides).readings}
        for own_name, stored in found.items():
            if own_name in detectors and not getattr(stored, "baseline", False):
                raise ValueError(
                    f"{path} has the detector {own_name!r}, and so has another PRED."
                )
            detectors[own_name] = stored
    return detectors


def _origin(args: Namespace) -> str:
    if args.series:
        return "--series"
    if args.span:
        return "--span truth" if series.spans_truth(args) else "--span"
    return "--length" if args.length else "the truth"
