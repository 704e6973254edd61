"""Read checkouts of two public benchmarks. Nothing is downloaded."""

import csv
import json
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.datasets.labelled import LabelledSeries
from sktime_segmetrics.model.segmentation import Segmentation


def load_tcpd(path: str | PathLike[str]) -> list[LabelledSeries]:
    """Read the Turing Change Point Dataset (van den Burg and Williams, 2020).

    Parameters
    ----------
    path : path
        A checkout of alan-turing-institute/TCPD, or its folder ``datasets``.

    Returns
    -------
    list of LabelledSeries
        By name. ``X`` is a frame, on its dates if it has any, and ``y`` maps each
        annotator to a :class:`~sktime_segmetrics.Segmentation`. Series that have no
        data file are named in one warning, and skipped.
    """
    given = Path(path).expanduser()
    folders = [given]
    if given.resolve().name == "datasets":
        folders.append(given.resolve().parent)
    listing = _find("annotations.json", given, folders)
    with _reading(listing) as text:
        annotations = {name: dict(each) for name, each in json.loads(text).items()}
    files = {
        name: listing.parent / "datasets" / name / f"{name}.json"
        for name in annotations
    }
    series = []
    for name, file in _present(files, given):
        with _reading(file) as text:
            X = _tcpd_frame(json.loads(text))
        with _blaming(f"{listing}, or {file.name},"):
            y = {
                annotator: Segmentation.from_change_points(points, len(X))
                for annotator, points in annotations[name].items()
            }
        series.append(LabelledSeries(name, X, y))
    return series


def _tcpd_frame(data: dict[str, Any]) -> pd.DataFrame:
    X = pd.DataFrame(
        np.array([column["raw"] for column in data["series"]], dtype=float).T,
        columns=[c.get("label", f"V{i}") for i, c in enumerate(data["series"], 1)],
    )
    if X.shape != (data["n_obs"], data["n_dim"]):
        raise ValueError(f"its values have the shape {X.shape}, not (n_obs, n_dim).")
    time = data["time"]
    # This is no strptime pattern: the series measles has years with a fraction.
    if time.get("format") == "%Y-%F":
        return X.set_axis([float(year) for year in time["raw"]])
    if "raw" in time and "format" in time:
        dates = [datetime.strptime(date, time["format"]) for date in time["raw"]]
        # Nanoseconds, pandas' old default, do not reach back to global_co2's 1600.
        return X.set_axis(pd.DatetimeIndex(np.array(dates, dtype="datetime64[us]")))
    return X


def load_tssb(path: str | PathLike[str]) -> list[LabelledSeries]:
    """Read the Time Series Segmentation Benchmark (Ermshaus, Schäfer and Leser, 2023).

    Parameters
    ----------
    path : path
        A checkout of ermshaua/time-series-segmentation-benchmark, or its folder
        ``tssb/datasets``.

    Returns
    -------
    list of LabelledSeries
        By name. ``X`` is a frame of one column, with the benchmark's window size in
        ``X.attrs["window_size"]``, and ``y`` a
        :class:`~sktime_segmetrics.Segmentation` with the states as labels. Series
        that have no data file are named in one warning, and skipped.
    """
    given = Path(path).expanduser()
    listing = _find(
        "desc.txt", given, [given, given / "datasets", given / "tssb" / "datasets"]
    )
    properties = _find("properties.txt", given, [listing.parent])
    windows, points, states = {}, {}, {}
    with _reading(listing) as text:
        for name, window, *change_points in _rows(text):
            windows[name] = int(window)
            points[name] = [int(point) for point in change_points]
    with _reading(properties) as text:
        for name, _, cuts, _, *numbers in _rows(text):
            # Each class was cut into parts, which are numbered one after another.
            parts_per_class = int(cuts) + 1
            states[name] = [int(number) // parts_per_class for number in numbers]
    unpaired = sorted(points.keys() ^ states.keys())
    if unpaired:
        raise ValueError(
            f"Only one of {listing} and {properties} has a row for {unpaired}."
        )

    series = []
    files = {name: listing.with_name(f"{name}.txt") for name in points}
    for name, file in _present(files, given):
        with _reading(file) as text:
            values = [float(line) for line in text.rstrip().split("\n")]
        with _blaming(f"{listing}, {properties.name} or {file.name}"):
            edges = [0, *points[name], len(values)]
            if (np.diff(edges) <= 0).any():
                raise ValueError(f"{points[name]} do not cut {len(values)} samples.")
            y = Segmentation.from_intervals(edges[:-1], edges[1:], states[name])
        X = pd.DataFrame({"value": values})
        X.attrs["window_size"] = windows[name]
        series.append(LabelledSeries(name, X, y))
    return series


def _rows(text: str) -> Iterator[list[str]]:
    """Yield rows of any length, without the empty cells that spreadsheets add."""
    for row in csv.reader(line.rstrip(", \t") for line in text.splitlines()):
        if row:
            yield [cell.strip() for cell in row]


def _find(name: str, given: Path, folders: list[Path]) -> Path:
    for folder in folders:
        if (folder / name).is_file():
            return folder / name
    raise FileNotFoundError(
        f"{given} has no {name}. Pass a checkout of the benchmark, or its data folder."
    )


def _present(files: dict[str, Path], given: Path) -> list[tuple[str, Path]]:
    missing = sorted(name for name, file in files.items() if not file.is_file())
    if len(missing) == len(files):
        raise FileNotFoundError(f"{given} has no data file for any of its series.")
    if missing:
        message = (
            f"Skipped {len(missing)} series with no data file: {', '.join(missing)}."
        )
        warnings.warn(message, stacklevel=3)
    return sorted(item for item in files.items() if item[0] not in missing)


@contextmanager
def _reading(file: Path) -> Iterator[str]:
    with _blaming(file):
        yield file.read_text(encoding="utf-8-sig")


@contextmanager
def _blaming(file: object) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise ValueError(f"{file} is damaged: it has no field {error}.") from error
    except (ArithmeticError, AttributeError, TypeError, ValueError, csv.Error) as error:
        raise ValueError(f"{file} is damaged: {error}") from error
