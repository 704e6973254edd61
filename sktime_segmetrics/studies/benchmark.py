"""Score many detectors on many series."""

from collections.abc import Hashable, Iterable, Mapping
from os import PathLike
from typing import Any

import pandas as pd

from sktime_segmetrics.datasets.series import LabelledSeries
from sktime_segmetrics.metrics.scoring import Scoring
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.runs.backends import run_all
from sktime_segmetrics.runs.cache import Cache, detector_key, fold_keys
from sktime_segmetrics.runs.folds import (
    Detector,
    Fold,
    check_detector,
    make_folds,
)
from sktime_segmetrics.runs.jobs import Job
from sktime_segmetrics.studies.evaluate import choose_metrics
from sktime_segmetrics.studies.results import BenchmarkResult

BASELINE = "no change"
_RESERVED = {"detector", "series", "fold", "fit_time", "pred_time", "error", "failures"}


def benchmark(
    detectors: Mapping[str, Detector],
    series: Iterable[LabelledSeries],
    scoring: Scoring | None = None,
    cv: Any = None,
    backend: str | None = None,
    backend_params: dict[str, Any] | None = None,
    cache: str | PathLike[str] | None = None,
    baseline: bool = True,
) -> BenchmarkResult:
    """Run every detector on every series, as :func:`evaluate` does for one.

    A detector that raises, or returns something invalid, costs only its own row.
    An invalid truth is refused before any detector runs.

    Parameters
    ----------
    detectors : mapping from name to sktime detector or function
        The competitors.
    series : iterable of LabelledSeries
        The data, with distinct names.
    scoring, cv : optional
        As in :func:`evaluate`. The first metric orders the leaderboard.
    backend : {None, "loky", "threading", "dask"}, optional
        Where to run: here, in processes, in threads, or with dask.
    backend_params : dict, optional
        For joblib, such as ``{"n_jobs": 2}``, or for dask, such as
        ``{"scheduler": client}``.
    cache : path, optional
        A folder that keeps predictions, so that finished work is not redone.
    baseline : bool, default=True
        Add the detector "no change", which finds nothing.

    Returns
    -------
    BenchmarkResult

    Examples
    --------
    >>> from sktime_segmetrics import Covering, LabelledSeries, benchmark
    >>> series = [LabelledSeries("step", [0] * 5 + [1] * 5, y=[5])]
    >>> result = benchmark({"early": lambda X: [4]}, series, Covering())
    >>> result.leaderboard()["Covering"].round(3).to_dict()
    {'early': 0.817, 'no change': 0.5}
    """
    if not isinstance(detectors, Mapping):
        raise TypeError(f"detectors must map names to detectors, but is {detectors!r}.")
    detectors = dict(detectors)
    if baseline:
        detectors.setdefault(BASELINE, _no_change)
    if not detectors:
        raise ValueError("detectors is empty, and there is no baseline to run.")
    for name, detector in detectors.items():
        check_detector(detector, f"detectors[{name!r}]")
    folds = _split(series, cv)
    unlabelled = (f"y of series {k!r}" for k, f in folds.items() if not f[0].truths)
    metrics = choose_metrics(scoring, next(unlabelled, None))
    if taken := sorted(_RESERVED & metrics.keys()):
        raise ValueError(
            f"scoring uses the name {taken[0]!r}, which is another column's."
        )

    cached = {} if cache is None else _cache_entries(Cache(cache), detectors, folds)
    threaded = backend in ("threading", "dask")
    jobs = {
        (name, key, i): Job(
            detector, fold, metrics, cached.get((name, key, i)), threaded
        )
        for name, detector in detectors.items()
        for key, series_folds in folds.items()
        for i, fold in enumerate(series_folds)
    }
    outcomes = dict(
        zip(jobs, run_all([*jobs.values()], backend, backend_params), strict=True)
    )
    scores = pd.DataFrame(
        [
            (*run, *o.scores, o.fit_time, o.pred_time, o.error)
            for run, o in outcomes.items()
        ],
        columns=[
            "detector",
            "series",
            "fold",
            *metrics,
            "fit_time",
            "pred_time",
            "error",
        ],
    )
    predictions: dict[tuple[Hashable, ...], Segmentation] = {
        run[:2] if cv is None else run: outcome.prediction
        for run, outcome in outcomes.items()
        if outcome.prediction is not None
    }
    scores = scores.drop(columns="fold") if cv is None else scores
    return BenchmarkResult(scores, metrics, predictions)


def _no_change(X: Any) -> list[int]:
    return []


def _split(series: Iterable[LabelledSeries], cv: Any) -> dict[Hashable, list[Fold]]:
    folds = {}
    for one in series if isinstance(series, Iterable) else [series]:
        if not isinstance(one, LabelledSeries):
            raise TypeError(
                f"series must hold LabelledSeries, but has a {type(one).__name__}. "
                "datasets.from_panel makes them from a panel."
            )
        if one.name in folds:
            raise ValueError(f"Two series have the name {one.name!r}. Rename one.")
        try:
            folds[one.name] = make_folds(one.X, one.y, cv)
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"In series {one.name!r}: {error}") from error
    if not folds:
        raise ValueError("series is empty, so there is nothing to run on.")
    return folds


def _cache_entries(
    cache: Cache, detectors: dict[str, Detector], folds: dict[Hashable, list[Fold]]
) -> dict[tuple[str, Hashable, int], tuple[Cache, str]]:
    # Keys are made here and once, before any run can change a detector's state.
    data = {series: fold_keys(each) for series, each in folds.items()}
    entries = {}
    for name, detector in detectors.items():
        if own := detector_key(name, detector):
            for series, keys in data.items():
                for i, key in enumerate(keys):
                    entries[name, series, i] = cache, own + key
    return entries
