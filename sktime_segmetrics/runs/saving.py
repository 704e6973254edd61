"""The file of saved predictions. The manual describes its format."""

import json
import math
from collections.abc import Hashable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.runs.files import write_whole
from sktime_segmetrics.runs.running import Prediction
from sktime_segmetrics.runs.storage import StoredPredictions, StoredRun

FORMAT, VERSION = "sktime-segmetrics predictions", 1


def save_predictions(
    path: str | PathLike[str], detectors: Mapping[Hashable, StoredPredictions]
) -> None:
    """Write a file that ``load_predictions`` reads."""
    content = [
        {
            "name": _to_json(name),
            "baseline": stored.baseline,
            "saw_truth": stored.saw_truth,
            "runs": [
                {"series": _to_json(series), **_run_to_json(run)}
                for series, runs in stored.runs.items()
                for run in runs
            ],
        }
        for name, stored in detectors.items()
    ]
    text = json.dumps({"format": FORMAT, "version": VERSION, "detectors": content})
    write_whole(Path(path).expanduser(), text.encode())


def load_predictions(path: str | PathLike[str]) -> dict[Hashable, StoredPredictions]:
    """Read what :meth:`BenchmarkResult.save` wrote, ready for :func:`benchmark`.

    Parameters
    ----------
    path : str or path
        The JSON file.

    Returns
    -------
    dict
        By detector, a mapping from series name to :class:`Segmentation`. Passed on
        as it is, it also brings back the times and the errors.

    See Also
    --------
    benchmark : Score them again, or beside other detectors.
    """
    content = Path(path).expanduser().read_bytes()
    try:
        file = json.loads(content)
        if not isinstance(file, dict) or file.get("format") != FORMAT:
            raise ValueError("it is not what BenchmarkResult.save writes.")
        if (version := file["version"]) <= VERSION:
            if version != VERSION:
                raise ValueError(f"there is no version {version}.")
            return {_from_json(d["name"]): _detector(d) for d in file["detectors"]}
    except (LookupError, OverflowError, TypeError, ValueError) as error:
        fault = f"it has no field {error}." if isinstance(error, KeyError) else error
        raise ValueError(f"{path} is damaged: {fault}") from error
    raise ValueError(
        f"{path} has the newer format version {version}, and this release reads up to "
        f"{VERSION}. Upgrade sktime-segmetrics."
    )


def _run_to_json(run: StoredRun) -> dict[str, Any]:
    segmentation, fit_time, pred_time, error = run.prediction
    record: dict[str, Any] = {"span": run.span, "windows": run.windows}
    if segmentation is None:
        return record | {"error": error}
    labelled = segmentation.has_labels
    record |= {
        "fit_time": None if math.isnan(fit_time) else fit_time,
        "pred_time": None if math.isnan(pred_time) else pred_time,
        "edges": segmentation.edges.tolist(),
        "labels": _to_json(tuple(segmentation.labels)) if labelled else None,
        "gaps": segmentation.labelled([None]).nonzero()[0].tolist(),
    }
    notes = {
        "ignore": _to_json(tuple(sorted(segmentation.ignore, key=repr))),
        "categories": _to_json(segmentation.categories),
        "unread_column": segmentation.unread_column,
    }
    return record | {key: value for key, value in notes.items() if value}


def _detector(record: dict[str, Any]) -> StoredPredictions:
    runs: dict[Hashable, list[StoredRun]] = {}
    for run in record["runs"]:
        start, end = run["span"]
        stored = StoredRun(_prediction(run), [start, end], run["windows"])
        runs.setdefault(_from_json(run["series"]), []).append(stored)
    return StoredPredictions(runs, bool(record["baseline"]), bool(record["saw_truth"]))


def _prediction(run: dict[str, Any]) -> Prediction:
    if "error" in run:
        return Prediction(None, error=str(run["error"]))
    edges, labels, span = np.array(run["edges"]), run["labels"], run["span"]
    if run["windows"] is not None:
        span = [0, sum(end - start for start, end in run["windows"][1])]
    if edges[[0, -1]].tolist() != span or edges.dtype != np.array(span).dtype:
        raise ValueError(f"the edges {edges} of {run['series']!r} do not cut {span}.")
    gaps = np.zeros(len(edges) - 1, dtype=bool)
    gaps[run["gaps"]] = True
    if labels is not None:
        labels = np.fromiter(map(_from_json, labels), object)
    segmentation = Segmentation(edges, labels, gaps=gaps, spans_series=True).noting(
        map(_from_json, run.get("ignore", ())),
        run.get("unread_column"),
        map(_from_json, run.get("categories", ())),
    )
    fit_time, pred_time = (
        math.nan if run[key] is None else float(run[key])
        for key in ("fit_time", "pred_time")
    )
    return Prediction(segmentation, fit_time, pred_time)


def _to_json(value: object) -> Any:
    """Return a name or a label in JSON's types. A tuple becomes a list."""
    if isinstance(value, tuple):
        return [_to_json(part) for part in value]
    if isinstance(value, (np.number, np.bool_, np.str_)) and value.dtype.kind != "m":
        value = value.item()
    if value is None or isinstance(value, (str, int)):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    raise TypeError(
        f"{value!r} cannot be saved: names and labels must be text, finite numbers or "
        "tuples of those. Convert it, as with str()."
    )


def _from_json(value: Any) -> Hashable:
    return tuple(map(_from_json, value)) if isinstance(value, list) else value
