"""From the command's files to series and stored predictions.

``read_files`` holds the steps. It opens the files, splits them into series, finds the
``X`` of each, parses every part and reads it onto its axis.
"""

import warnings
from argparse import Namespace
from collections.abc import Hashable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from sktime_segmetrics.cli import find_x, table_doubts
from sktime_segmetrics.cli.accounts import line_on_files, line_on_series
from sktime_segmetrics.cli.loading import is_saved_study, load
from sktime_segmetrics.cli.options import Options, check_all_used
from sktime_segmetrics.cli.sides import Key, Side, sides_of
from sktime_segmetrics.cli.text import value_of
from sktime_segmetrics.cli.to_keywords import named_labels
from sktime_segmetrics.cli.which_series import background_classes, series_keys
from sktime_segmetrics.datasets.labelled import LabelledSeries
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.doubts.alignment import indexes_differ_between_sides
from sktime_segmetrics.inputs.forms import Form, Labels, Points, Rows, View, labels_in
from sktime_segmetrics.inputs.parse_tables import ends_meet_next_starts
from sktime_segmetrics.inputs.place_points import wrong_number_of_labels
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.inputs.steps import read, read_object
from sktime_segmetrics.inputs.with_x import axis_of
from sktime_segmetrics.metrics.base import view_of
from sktime_segmetrics.metrics.scoring import Metrics
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.runs.file_format import load_predictions

T = TypeVar("T")


class Study(NamedTuple):
    """What ``benchmark`` takes, and the lines that say how it was read."""

    detectors: dict[Hashable, Any]
    series: list[LabelledSeries]
    lines_on_files: list[str]
    line_on_series: str
    # For wording what the study refuses.
    of_truth: Options
    of_preds: Options

    @property
    def data_columns(self) -> list[str]:
        """The titles of the columns that ``--series`` gave as data."""
        titles: list[str] = []
        for one in self.series:
            titles.extend(getattr(one.X, "columns", ()))
        return list(dict.fromkeys(titles))


def read_files(args: Namespace, metrics: Metrics | None) -> Study:
    """Read all files, or raise what is wrong in one. ``metrics`` are those named."""
    used_options: set[str] = set()
    truth, *preds = sides_of(load(args, used_options))
    data = preds.pop() if args.series else None
    sides = [truth, *preds]

    # Which series there are, and the X of each.
    keys = series_keys(truth, preds, data)
    background = background_classes(sides)
    X = _X_by_key(keys, background, sides, data)
    axes = {key: axis_of(values) for key, values in X.items()}

    # The reader's two steps, with the command's questions between them.
    needs_times = data is not None and data.was_reordered
    forms = {side: _parsed(side, axes, needs_times) for side in sides}
    _limit_advice_on_ends(forms)
    for pred in preds:
        with pred.options.wording():
            _compare(truth, forms[truth], pred, forms[pred])
    readings = {side: _read(side, forms[side], axes) for side in sides}

    # An empty file uses no options, although they may have been meant for it.
    if all(side.has_rows for side in sides):
        check_all_used(args, used_options)
    _check_named_labels(forms, background, metrics)
    lines = [line_on_files(side, forms[side], readings[side], axes) for side in sides]

    # Under --span truth, the samples before the truth's first start are cut off.
    for key, form in forms[truth].items():
        kept = find_x.samples_to_score(form, axes[key], truth.options)
        if kept is not None:
            X[key], axes[key] = kept.size, axis_of(kept.size)
            for own in readings.values():
                if key in own:
                    own[key] = own[key].within(kept)

    saved = {path: load_predictions(path) for path in filter(is_saved_study, args.pred)}
    for path, names in saved.items():
        lines.append(f"{path}: a saved study of {', '.join(map(str, names))}")
    detectors = _detectors(args, [_by_name(readings[pred]) for pred in preds], saved)
    truths: dict[str, Any] = _by_name(readings[truth])
    series = [LabelledSeries(name, x, truths[name]) for name, x in _by_name(X).items()]
    return Study(
        detectors=detectors,
        series=series,
        lines_on_files=lines,
        line_on_series=line_on_series(list(axes.values()), find_x.origin(args)),
        of_truth=truth.options,
        of_preds=Options(args, False, used_options),
    )


def _X_by_key(
    keys: dict[str, list[Key]],
    background: set[Key],
    sides: list[Side],
    data: Side | None,
) -> dict[Key, Any]:
    """Return the ``X`` of each series, once for each class of it that is scored."""
    X: dict[Key, Any] = {}
    for name, own_keys in keys.items():
        if (name,) in background:
            continue
        # The rows of the background are not scored, but they show how long a series is.
        with sides[0].options.wording():
            values = find_x.X_of(own_keys, sides, data, several=len(keys) > 1)
        classes = [key for key in own_keys if key not in background]
        X |= dict.fromkeys(classes or [(name,)], values)
    return X


def _by_name(by_key: dict[Key, T]) -> dict[str, T]:
    """Give each key the name that the study shows, such as "pump 1/leak"."""
    return {"/".join(key): value for key, value in by_key.items()}


def _parsed(side: Side, axes: dict[Key, Axis], needs_times: bool) -> dict[Key, Form]:
    """Return the form of each part, unless a detector has failed on its series."""
    forms, own_series = {}, side.series
    with side.options.wording():
        for key, axis in axes.items():
            # In a table, a series without rows has had nothing. A folder lacks a file.
            if key[0] in own_series or side.options.is_truth or not side.is_folder:
                with side.part(key).sheet.explaining_order():
                    forms[key] = side.part(key).form(axis)
                    table_doubts.ask_about_form(forms[key], axis)

        per_sample = [key for key, form in forms.items() if isinstance(form, Labels)]
        for key in per_sample:
            part = side.parts[key]
            if needs_times and part.sheet.time is None:
                raise InputError(
                    f"{part.name} has a label per sample, but no times, and the rows "
                    "of --series are not in order. Add the column that --time names."
                )
        if per_sample and side.is_long:
            return _only_labels(side, forms, own_series, axes)
    return forms


def _only_labels(
    side: Side,
    forms: dict[Key, Form],
    own_series: Mapping[str, None],
    axes: dict[Key, Axis],
) -> dict[Key, Form]:
    """Return the parts of a long table of labels per sample, for the series it has.

    A series that it lacks is an error in the truth, and a failure in a prediction.
    """
    for key, form in forms.items():
        is_missing = key[0] not in own_series
        if is_missing and side.options.is_truth:
            raise InputError(
                f"{side.path} has a label per sample, but none for the series "
                f"{key[0]!r}. If it was not annotated, pass --unlisted skip."
            )
        if isinstance(form, Points) and len(form.values):
            raise wrong_number_of_labels(form.source.name, len(form.values), axes[key])
    return {key: form for key, form in forms.items() if key[0] in own_series}


def _limit_advice_on_ends(forms: dict[Side, dict[Key, Form]]) -> None:
    """Do not offer ``--end none`` for one table, if it would close gaps in another."""
    truth = next(iter(forms))
    for side, own in forms.items():
        tables = (f.in_order() for f in own.values() if isinstance(f, Rows))
        if not all(ends_meet_next_starts(rows.starts, rows.ends) for rows in tables):
            # The truth's option also holds for the predictions.
            side.options.offers_end_none = truth.options.offers_end_none = False


def _compare(
    truth: Side,
    true_forms: dict[Key, Form],
    pred: Side,
    pred_forms: dict[Key, Form],
) -> None:
    """Raise the questions that need the columns of both sides."""
    table_doubts.both_sides_have_classes(
        list(true_forms.values()),
        truth.options,
        list(pred_forms.values()),
        pred.options,
    )
    for key, form in pred_forms.items():
        true = true_forms[key]
        if isinstance(true, Labels) and isinstance(form, Labels):
            table_doubts.rising_columns_differ(true, form)
            indexes_differ_between_sides([true, form])


def _read(
    side: Side, forms: dict[Key, Form], axes: dict[Key, Axis]
) -> dict[Key, Reading]:
    """Put each part on its axis."""
    as_events = bool(side.options["events"])
    view = View.EVENTS if as_events else None
    readings = {}
    with side.options.wording():
        for key, form in forms.items():
            part, axis = side.parts[key], axes[key]
            with part.sheet.explaining_order():
                reading = read(form, axis, view)
                readings[key] = read_object(reading, axis, part.name, as_events)
    return readings


def _check_named_labels(
    forms: dict[Side, dict[Key, Form]],
    background_keys: set[Key],
    metrics: Metrics | None,
) -> None:
    """Refuse a wrong ``--background``, and warn of an ``--ignore`` that is absent."""
    truth = next(iter(forms))
    args = truth.options.args
    has_background = args.background or args.pred_background
    if not (has_background or args.ignore):
        return
    only_event_metrics = metrics and {*map(view_of, metrics.values())} == {View.EVENTS}
    reads_events = args.events or args.pred_events or only_event_metrics
    if has_background and not reads_events:
        raise ValueError(
            "--background is for events, and not all metrics are event metrics. To "
            "give them the events, add --events."
        )

    labels = {
        side: {label for form in own.values() for label in labels_in(form)} - {None}
        for side, own in forms.items()
    }
    present = {value_of(key[-1]) for key in background_keys}.union(*labels.values())
    for side in forms:
        background = named_labels(side.options["background"])
        absent = background - present - {0}  # a file may list only its 1s
        if absent:
            raise ValueError(
                f"--background {min(map(str, absent))} is a label in no file."
            )
        # In a file of the classes 1, 2 and 3, the 1 may be normal. In a mask of 0s and
        # 1s beside it, the same option would turn the alarms upside down.
        is_shared = side.options.given_as("background") == "background"
        is_only_mask = labels[side] == {0, 1} and present != {0, 1}
        if is_shared and 1 in background and is_only_mask:
            advice = "--pred-background 0"
            if side is truth:
                advice = "--pred-background 1 in its place"
            raise ValueError(
                f"--background 1 would also make events of the 0s in {side.path}. If "
                f"its 1s are the events, pass {advice}."
            )
    # Not every recording has an artefact, so this is no error.
    for label in named_labels(args.ignore) - labels[truth]:
        warnings.warn(f"--ignore {label} is no label of the truth.", stacklevel=1)


def _detectors(
    args: Namespace,
    stored: list[dict[str, Reading]],
    saved: Mapping[Path, Mapping[Any, Any]],
) -> dict[Hashable, Any]:
    """Return the predictions of the files and of the saved studies, by name."""
    # Each is named after its file or folder, or after its path if two are alike.
    stems = [path.resolve().name if path.is_dir() else path.stem for path in args.pred]
    detectors: dict[Hashable, Any] = {}
    from_files = iter(stored)
    for path, stem in zip(args.pred, stems, strict=True):
        found: Mapping[Any, Any]
        if path in saved:
            found = saved[path]
        else:
            found = {stem if stems.count(stem) == 1 else str(path): next(from_files)}
        for name, own in found.items():
            if name in detectors and not getattr(own, "baseline", False):
                raise ValueError(
                    f"{path} has the detector {name!r}, and so has another PRED."
                )
            detectors[name] = own
    return detectors
