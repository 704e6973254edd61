"""The first stage of a study: from detectors and folds to predictions."""

import sys
from collections.abc import Generator, Hashable, Mapping
from contextlib import chdir, closing
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias

from sktime_segmetrics.model.values import has_values
from sktime_segmetrics.runs.backends import Backend
from sktime_segmetrics.runs.cache import Cache, Run
from sktime_segmetrics.runs.copying import DetectorFactory, factories_of, local_factory
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.running import Detector, Prediction, Variant, run
from sktime_segmetrics.runs.worker import Outcome

Predictions: TypeAlias = dict[Run, Prediction]


def predict_all(
    detectors: Mapping[Hashable, Variant],
    folds: list[Fold],
    backend: Backend,
    cache_folder: str | PathLike[str] | None = None,
    progress: bool = False,
) -> Predictions:
    """Return each detector's prediction on each fold. A failure costs only its own."""
    if not detectors:
        return {}
    _check_values(folds)
    factories = factories_of(detectors, backend.leaves_process)
    make = partial(_outcomes, factories, backend, progress)
    cache = None if cache_folder is None else Cache(cache_folder, detectors, folds)

    predictions: Predictions = {}
    # Threads share one working directory, so a run cannot be sure to put it back.
    with chdir(Path.cwd()):
        if cache:
            predictions = cache.reuse(dict(make(cache.spot_checks())))
        # By series first, so that a process keeps one series for many runs.
        runs = [(name, fold) for fold in folds for name in detectors]
        if cache and cache.reused:
            line = f"Reusing {cache.reused:,} of {len(runs):,} runs from the cache."
            print(line, file=sys.stderr)
        with closing(make([run for run in runs if run not in predictions])) as outcomes:
            for each, outcome in outcomes:
                predictions[each] = outcome.prediction
                if cache:
                    cache.put(each, outcome)
    return predictions


def _outcomes(
    factories: dict[Hashable, DetectorFactory],
    backend: Backend,
    progress: bool,
    runs: list[Run],
) -> Generator[tuple[Run, Outcome], None, None]:
    """Make the runs, and yield each as it finishes."""
    if not runs:
        return
    from tqdm.auto import tqdm  # here, as importing it in a notebook can warn

    class Bar(tqdm):  # type: ignore[type-arg]
        monitor_interval = 0  # tqdm's monitor is a thread that would stay behind

    # disable=None shows the bar on terminals and in notebooks, and not in logs.
    hidden: Any = None if progress else True
    outcomes = backend.run([(factories[name], fold) for name, fold in runs])
    with (
        closing(outcomes),
        Bar(total=len(runs), disable=hidden, leave=False, unit="run") as bar,
    ):
        for number, outcome in outcomes:
            yield runs[number], outcome
            bar.update()


def predict_or_raise(detector: Detector, folds: list[Fold]) -> list[Prediction]:
    """Return one detector's predictions, and let its own exception through."""
    _check_values(folds)
    factory = local_factory(detector, "The detector")
    return [run(factory.get(), fold, Path.cwd()) for fold in folds]


def _check_values(folds: list[Fold]) -> None:
    for fold in folds:
        if not has_values(fold.X):
            raise TypeError(
                f"{fold.where}X must hold the values of the series to run a detector "
                "on. Its index or its length is enough only for stored predictions."
            )
