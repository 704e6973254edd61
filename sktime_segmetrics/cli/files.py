"""From the command's files to series and stored predictions."""

import warnings
from argparse import Namespace
from collections.abc import Hashable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from sktime_segmetrics.cli.reader import FileReader
from sktime_segmetrics.cli.remedies import as_flags
from sktime_segmetrics.datasets.series import LabelledSeries
from sktime_segmetrics.errors import (
    InputError,
    UndefinedError,
)
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.inputs.series import axis_of
from sktime_segmetrics.metrics.base import case_of, score_each, view_of
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.saving import load_predictions
from sktime_segmetrics.studies.scores import choose_metrics


def read_files(
    args: Namespace, scoring: Any
) -> tuple[dict[Hashable, Any], list[LabelledSeries]]:
    """Return the detectors and the series, or raise what is wrong in a file."""
    reader = FileReader(args)
    truths = reader.parts(args.truth, [args.truth.stem])
    data = reader.parts(args.series, [*truths], is_data=True) if args.series else {}
    if (
        args.series
        and reader.is_long(args.truth)
        and (args.series.is_dir() or reader.is_long(args.series))
    ):
        truths = reader.parts(args.truth, [*data, *truths])
    if not truths:
        raise ValueError(f"{args.truth} holds no series.")
    series, folds = [], {}
    with as_flags("--unit"):
        for name, part in truths.items():
            if args.series and name not in data:
                raise ValueError(f"--series {args.series} has no data for {name!r}.")
            X = reader.series(part, data.get(name))
            truth = reader.reading(name, part, axis_of(X), True)
            series.append(LabelledSeries(name, X, truth))  # type: ignore[arg-type]
            folds[name] = Fold(name, X, {None: truth})
        metrics = choose_metrics(scoring, [*folds.values()])
    others = [name for name, m in metrics.items() if view_of(m) is not View.EVENTS]
    if args.background and others and not args.events:
        raise ValueError(
            f"--background is for events, and {others[0]} is no event metric. To give "
            "it the events, add --events."
        )
    detectors: dict[Hashable, Any] = {}
    stems = [path.resolve().name if path.is_dir() else path.stem for path in args.pred]
    for path, stem in zip(args.pred, stems, strict=True):
        if path.suffix.lower() == ".json":
            found: Mapping[Any, Any] = load_predictions(path)
        else:
            with as_flags("--pred-unit"):
                stored = _predictions(reader, path, folds, metrics)
            found = {stem if stems.count(stem) == 1 else str(path): stored}
        for name, each in found.items():
            if name in detectors and not getattr(each, "baseline", False):
                raise ValueError(
                    f"{path} has the detector {name!r}, and so has another PRED."
                )
            detectors[name] = each
    reader.check_finished()
    return detectors, series


def _predictions(
    reader: FileReader, path: Path, folds: dict[str, Fold], metrics: Mapping[str, Any]
) -> dict[str, Reading]:
    parts, stored = reader.parts(path, [*folds]), {}
    if extra := sorted(parts.keys() - folds.keys()):
        message = f"{path} has series that the truth lacks, such as {extra[0]!r}."
        example = f"The truth has {next(iter(folds))!r}. Name the series alike."
        if len(extra) == len(parts):
            raise ValueError(f"{message} {example}")
        # In one long table, the truth may have no row for a series without events.
        if reader.is_long(reader.args.truth):
            raise ValueError(
                f"{message} {example} If nothing happens in one, give the truth a row "
                "that has only its name."
            )
        warnings.warn(f"{message} They are left out.", stacklevel=1)
    for name in (name for name in folds if name in parts):
        stored[name] = reader.reading(name, parts[name], folds[name].axis, False)
        arguments = folds[name].arguments(stored[name])
        for metric in metrics.values():
            with suppress(UndefinedError):
                case_of(metric, arguments)
        for error in score_each(metrics, arguments, ValueError).errors.values():
            if isinstance(error, InputError):
                names = (
                    f"{folds[name].truths[None].source.name} against {parts[name].name}"
                )
                raise InputError(f"In {names}: {error.cause}", *error.remedies)
    return stored
