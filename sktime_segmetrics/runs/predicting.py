"""The first stage of a study: from detectors and folds to predictions."""

from collections.abc import Callable, Hashable, Mapping
from contextlib import closing
from itertools import groupby
from typing import Any, TypeAlias

from sktime_segmetrics.model.values import has_values
from sktime_segmetrics.runs.backends import Backend
from sktime_segmetrics.runs.cache import Cache, detector_keys, fold_keys
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.jobs import Job
from sktime_segmetrics.runs.running import Detector, Prediction, run
from sktime_segmetrics.runs.snapshot import copier, copier_for_another_process
from sktime_segmetrics.runs.storage import look_up

Predictions: TypeAlias = dict[tuple[Hashable, Fold], Prediction]


def predict_all(
    detectors: Mapping[Hashable, Detector | Mapping[Any, Any]],
    folds: list[Fold],
    backend: Backend,
    cache: Cache | None = None,
    progress: bool = False,
) -> Predictions:
    """Return each detector's prediction on each fold. A failure costs only its own."""
    from tqdm.auto import tqdm  # here, as importing it in a notebook can warn

    predictions: Predictions = {}
    live = {}
    for name, detector in detectors.items():
        if isinstance(detector, Mapping):
            for _, group in groupby(folds, lambda fold: fold.series):
                found = look_up(detector, own := list(group), repr(name))
                predictions |= {(name, f): p for f, p in zip(own, found, strict=True)}
        else:
            live[name] = detector
    if live:
        check_values(folds)
    # By series first, so that a process keeps one series for many runs.
    runs = [(name, fold) for fold in folds for name in live]
    keys = _cache_keys(live, folds) if cache and live else {}
    for key_of, key in keys.items():
        if cache and (stored := cache.get(key)):
            predictions[key_of] = stored
    runs = [each for each in runs if each not in predictions]

    fresh = {
        name: _fresh(live[name], name, backend) for name in {name for name, _ in runs}
    }
    outcomes = backend.run([Job(fresh[name], fold) for name, fold in runs])
    # disable=None shows the bar on terminals and in notebooks, and not in logs.
    bar = tqdm(
        total=len(runs),
        disable=None if progress and runs else True,
        leave=False,
        unit="run",
    )
    with closing(outcomes), bar:
        for number, (prediction, files) in outcomes:
            predictions[runs[number]] = prediction
            if cache and runs[number] in keys:
                cache.put(keys[runs[number]], prediction, files)
            bar.update()
    return predictions


def predict_or_raise(detector: Detector, folds: list[Fold]) -> list[Prediction]:
    """Return one detector's predictions, and let its own exception through."""
    check_values(folds)
    fresh = _fresh(detector, "detector", Backend())
    return [run(fresh(), fold) for fold in folds]


def check_values(folds: list[Fold]) -> None:
    """Refuse series that are only an index or a length."""
    for fold in folds:
        if not has_values(fold.X):
            raise TypeError(
                f"{where(fold)}X must hold the values of the series to run a detector "
                "on. Its index or its length is enough only for stored predictions."
            )


def where(fold: Fold) -> str:
    """Return the start of a message about a series, if it has a name."""
    return "" if fold.series is None else f"In series {fold.series!r}: "


def _fresh(
    detector: Detector, name: Hashable, backend: Backend
) -> Callable[[], Detector]:
    what = f"Detector {name!r}"
    if backend.leaves_process:
        return copier_for_another_process(detector, what)
    return copier(detector, what)


def _cache_keys(
    detectors: dict[Hashable, Detector], folds: list[Fold]
) -> dict[tuple[Hashable, Fold], str]:
    data = fold_keys(folds)
    own = detector_keys(detectors)
    return {(name, f): key + data[f] for name, key in own.items() for f in folds}
