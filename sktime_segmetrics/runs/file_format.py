"""The file of saved predictions. The manual describes its format."""

import json
import math
from collections.abc import Hashable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, get_args

import numpy as np

from sktime_segmetrics.convert.coordinates import as_coordinates, as_index, check_length
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.read_form import of_events, read_object
from sktime_segmetrics.inputs.reading import Kind, Reading
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, SampleAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.runs.naming import from_json, to_json
from sktime_segmetrics.runs.running import Prediction
from sktime_segmetrics.runs.stored import StoredPredictions, StoredRun
from sktime_segmetrics.runs.writing import write_whole

FORMAT, VERSION = "sktime-segmetrics predictions", 2


def save_predictions(
    path: str | PathLike[str], detectors: Mapping[Hashable, StoredPredictions]
) -> None:
    """Write a file that ``load_predictions`` reads."""
    content = []
    for name, stored in detectors.items():
        records = []
        for series, runs in stored.runs.items():
            for run in runs:
                records.append({"series": to_json(series)} | _run_to_json(run))
        content.append(
            {
                "name": to_json(name),
                "baseline": stored.baseline,
                "saw_truth": stored.saw_truth,
                "as_events": stored.as_events,
                "runs": records,
            }
        )
    text = json.dumps({"format": FORMAT, "version": VERSION, "detectors": content})
    write_whole(Path(path).expanduser(), text.encode())


def load_predictions(path: str | PathLike[str]) -> dict[Hashable, StoredPredictions]:
    """Read what :meth:`BenchmarkResult.save` wrote, ready for :func:`benchmark`.

    Parameters
    ----------
    path : str or path
        The JSON file, from this release or an earlier one.

    Returns
    -------
    dict
        For each detector, a mapping from series name to :class:`Segmentation` or
        :class:`Events`. If you pass it to ``benchmark`` as it is, it also brings back
        the times and the errors.

    See Also
    --------
    benchmark : Score them again, or beside other detectors.
    """
    content = Path(path).expanduser().read_bytes()
    try:
        file = json.loads(content)
        _require(isinstance(file, dict) and file.get("format") == FORMAT, "its format")
        version = file["version"]
        _require(type(version) is int and version > 0, "its version")
        if version <= VERSION:
            loaded = {from_json(d["name"]): _detector(d) for d in file["detectors"]}
            if len(loaded) < len(file["detectors"]):
                raise ValueError("a detector stands twice.")
            return loaded
    except (
        AttributeError,
        LookupError,
        ArithmeticError,
        RecursionError,
        TypeError,
        ValueError,
    ) as error:
        fault = f"it has no field {error}." if isinstance(error, KeyError) else error
        raise ValueError(f"{path} is no saved study, or is damaged: {fault}") from error
    raise ValueError(
        f"{path} has the newer format version {version}, and this release reads up to "
        f"{VERSION}. Upgrade sktime-segmetrics."
    )


def _run_to_json(run: StoredRun) -> dict[str, Any]:
    prediction, axis = run.prediction, run.axis
    reading = prediction.reading
    record = {"span": _listed(np.array(axis.span), axis), "windows": run.windows}
    if reading is None:
        return record | {"error": prediction.error}
    times = {"fit_time": prediction.fit_time, "pred_time": prediction.pred_time}
    for key, seconds in times.items():
        record[key] = None if math.isnan(seconds) else seconds
    record["form"] = reading.kind

    # These fields are left out if they are empty or false.
    optional: dict[str, Any] = {"from_rows": reading.came_as_rows}
    events, segmentation = reading.events, reading.segmentation
    if isinstance(events, Events):
        record["events"] = _listed(events.edges, axis)
        if events.ignored is not None:
            optional["unscored"] = _listed(np.column_stack(events.ignored), axis)
    else:
        record["no_events"] = str(events)

    if not isinstance(segmentation, Segmentation):
        record["no_edges"] = str(segmentation)
    elif reading.kind != "events" or segmentation.has_labels:
        record["edges"] = _listed(segmentation.edges, axis)
        record["labels"] = None
        if segmentation.has_labels:
            record["labels"] = to_json(tuple(segmentation.labels), is_label=True)
        record["gaps"] = segmentation.labelled([None]).nonzero()[0].tolist()
        ignore = tuple(sorted(segmentation.ignore, key=repr))
        optional["ignore"] = to_json(ignore, is_label=True)
        optional["categories"] = to_json(segmentation.categories, is_label=True)
        optional["apart"] = not segmentation.join
        optional["on_background"] = segmentation.on_background
    return record | {key: value for key, value in optional.items() if value}


def _listed(places: Array, axis: Axis) -> Any:
    """Return places as a flat list, with times as text."""
    if places.dtype.kind in "mM":
        return as_index(places.ravel(), axis.tz).astype(str).tolist()
    return places.ravel().tolist()


def _detector(record: dict[str, Any]) -> StoredPredictions:
    runs: dict[Hashable, dict[str, StoredRun]] = {}
    for run in record["runs"]:
        own, windows = runs.setdefault(from_json(run["series"]), {}), run["windows"]
        if str(windows) in own:
            raise ValueError(f"the run on the series {run['series']!r} stands twice.")
        whole = axis = _axis(run["span"])
        if windows is not None:
            _, test = [_starts_and_ends(window, whole) for window in windows]
            axis = whole.closed_up(Stretches(*test))
        _require(all(other.axis.span == whole.span for other in own.values()), "a span")
        own[str(windows)] = StoredRun(_prediction(run, axis), whole, windows)
    marks = record["baseline"], record["saw_truth"], record.get("as_events", False)
    _require(all(isinstance(mark, bool) for mark in marks), "a detector's mark")
    return StoredPredictions({s: [*each.values()] for s, each in runs.items()}, *marks)


def _axis(span: list[Any]) -> Axis:
    start, end = span
    _require(start != end and type(start) is type(end), "a span")
    if isinstance(end, int):
        _require(start == 0, "a span")
        return SampleAxis(0, check_length(end, "a span"))
    return ContinuousAxis.between(*as_coordinates(np.array(span), "a span"))


def _places(values: list[Any], axis: Axis) -> Array:
    """Return sorted places on an axis, or refuse them."""
    places, dtype = np.ravel(values), axis.dtype
    if places.dtype.kind == "U" and dtype.kind in "mM":
        places = as_coordinates(places, "a run")[0]
    _require(
        not len(places) or places.dtype.kind == dtype.kind, f"the type of {values}"
    )
    ordered = np.concatenate(([axis.start], places.astype(dtype), [axis.end]))
    _require(bool((ordered[1:] >= ordered[:-1]).all()), f"the order of {places}")
    return ordered[1:-1]


def _prediction(run: dict[str, Any], axis: Axis) -> Prediction:
    if "error" in run:
        _require(isinstance(run["error"], str) and "edges" not in run, "an error")
        return Prediction(None, error=run["error"])
    fit = math.nan if run["fit_time"] is None else run["fit_time"]
    predict = math.nan if run["pred_time"] is None else run["pred_time"]
    _require(not (fit < 0 or predict < 0), "a time")
    return Prediction(read_object(_reading(run, axis), axis, "y_pred"), fit, predict)


def _reading(run: dict[str, Any], axis: Axis) -> Reading | Segmentation:
    kind = run.get("form")
    if kind is None:  # version 1, which holds only segmentations
        return _segmentation(run, axis)
    _require(kind in get_args(Kind), "a form")
    if kind == "events" and "edges" not in run:
        return of_events(_events(run, axis), axis, "y_pred")
    events = _refusal(run, "no_events") or _events(run, axis)
    segmentation = _refusal(run, "no_edges") or _segmentation(run, axis)
    came_as_rows = bool(run.get("from_rows"))
    return Reading("y_pred", kind, segmentation, events, came_as_rows=came_as_rows)


def _refusal(run: dict[str, Any], field: str) -> InputError | None:
    if field not in run:
        return None
    _require(isinstance(run[field], str), f"the field {field}")
    return InputError(run[field])


def _events(run: dict[str, Any], axis: Axis) -> Events:
    starts, ends = _starts_and_ends(run["events"], axis)
    unscored = Stretches(*_starts_and_ends(run.get("unscored", []), axis))
    return Events(starts, ends, span=axis.span, tz=axis.tz, ignored=unscored)


def _starts_and_ends(values: list[Any], axis: Axis) -> tuple[Array, Array]:
    places = _places(values, axis).reshape(-1, 2)
    return places[:, 0], places[:, 1]


def _segmentation(run: dict[str, Any], axis: Axis) -> Segmentation:
    edges, labels = _places(run["edges"], axis), run["labels"]
    _require(tuple(edges[[0, -1]]) == axis.span, f"the edges of {run['series']!r}")
    gaps = np.isin(np.arange(len(edges) - 1), run["gaps"])
    _require(gaps.nonzero()[0].tolist() == run["gaps"], "a list of gaps")
    if labels is not None:
        _require(
            [label is None for label in labels] == gaps.tolist(), "a list of labels"
        )
        labels = np.fromiter(map(from_json, labels), object)
    join = not run.get("apart")
    read = Segmentation(
        edges, labels, gaps=gaps, tz=axis.tz, spans_series=True, join=join
    )
    return read.replaced(
        ignore=frozenset(map(from_json, run.get("ignore", ()))),
        categories=tuple(map(from_json, run.get("categories", ()))),
        on_background=read.on_background or bool(run.get("on_background")),
    )


def _require(condition: bool, what: str) -> None:
    if not condition:
        raise ValueError(f"{what} is not as BenchmarkResult.save writes it.")
