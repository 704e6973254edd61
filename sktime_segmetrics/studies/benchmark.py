"""Score many detectors on many series."""

import warnings
from collections.abc import Hashable, Iterable, Mapping, Sequence
from os import PathLike
from typing import Any, TypeAlias

import pandas as pd
from sktime.exceptions import FitFailedWarning

from sktime_segmetrics.datasets.labelled import LabelledSeries
from sktime_segmetrics.datasets.panels import split_predictions
from sktime_segmetrics.errors import in_series
from sktime_segmetrics.metrics.base import check_flag, view_of
from sktime_segmetrics.metrics.scoring import Metrics, Scoring
from sktime_segmetrics.model.panel import is_stacked
from sktime_segmetrics.runs.backends import Backend
from sktime_segmetrics.runs.folds import Fold, Splitter, make_folds
from sktime_segmetrics.runs.predicting import Predictions, predict_all
from sktime_segmetrics.runs.running import Detector, Variant, check_detector
from sktime_segmetrics.runs.stored import StoredPredictions, look_up
from sktime_segmetrics.studies.baselines import baseline_entry, choose_baselines
from sktime_segmetrics.studies.entries import Candidate, Entry, Params, Runs, by_series
from sktime_segmetrics.studies.grids import settings
from sktime_segmetrics.studies.results import BenchmarkResult
from sktime_segmetrics.studies.score_runs import (
    choose_metrics,
    score_run,
    worth_running,
)
from sktime_segmetrics.studies.tuned import GridPoint, Tuned, failures_of, tuned_entry

DetectorLike: TypeAlias = (
    "Detector | Tuned | Mapping[Any, Any] | pd.DataFrame | pd.Series[Any]"
)
_RESERVED = {
    "detector", "series", "fold", "fit_time", "pred_time", "error", "params",
    "failures", "time", "saw_truth",
}  # fmt: skip


def benchmark(
    detectors: Mapping[Any, DetectorLike],
    series: Iterable[LabelledSeries] | Mapping[Any, tuple[Any, Any]],
    scoring: Scoring | None = None,
    cv: Splitter | None = None,
    backend: str | None = None,
    backend_params: dict[str, Any] | None = None,
    cache: str | PathLike[str] | None = None,
    baseline: bool | Sequence[str] = True,
    timeout: float | None = None,
    pooled: bool = False,
) -> BenchmarkResult:
    """Run every detector on every series, as :func:`evaluate` does for one.

    If a run fails, its row has NaN and the error, and the study goes on. An invalid
    truth, or a metric that cannot score some series, is refused before anything runs.

    Parameters
    ----------
    detectors : mapping from name to detector
        Each is a detector as in :func:`evaluate`, or a :class:`Tuned`. It may also be
        stored predictions. Those are a mapping from series name to segmentation, as
        ``split_predictions`` returns, or a frame or Series on a MultiIndex.
    series : mapping from name to ``(X, y)``, or iterable of LabelledSeries
        The data and the truths. ``y`` is None for a series without a truth.
    scoring : metric, or list or mapping of metrics, optional
        As in :func:`evaluate`. The first metric orders the leaderboard.
    cv : sktime splitter, optional
        As in :func:`evaluate`.
    backend : {None, "loky", "threading", "dask"}, optional
        Where to run: here, in processes, in threads, or on a dask cluster. sktime's
        names "multiprocessing" and "joblib" also mean processes.
    backend_params : dict, optional
        Such as ``{"n_jobs": 2}`` or, for dask, ``{"scheduler": client}``.
    cache : str or path, optional
        A folder that keeps the predictions, so that finished runs are not repeated.
    baseline : bool or list of str, default=True
        The baselines to add. Choose from "no change", "random cuts", "even cuts",
        "annotators", "always on" and "random alarms". True adds "no change" and, if
        there is an event metric, "always on".
    timeout : float, optional
        The seconds that one run may take, once its detector is loaded. The runs then
        happen in another process, so that they can be stopped.
    pooled : bool, default=False
        Score the counts of all series together, under each metric that can be pooled.
        The leaderboard, :class:`Tuned` and ``compare`` then go by those scores. By
        default only event metrics are pooled, and only if a series has no true event.

    Returns
    -------
    BenchmarkResult

    See Also
    --------
    load_predictions : Bring back the predictions of an earlier call.

    Examples
    --------
    >>> from sktime_segmetrics import Covering, benchmark
    >>> series = {"step": ([0] * 5 + [1] * 5, [5])}
    >>> result = benchmark({"early": lambda X: [4]}, series, Covering())
    >>> result.leaderboard()["Covering"].round(3).to_dict()
    {'early': 0.817, 'no change': 0.5}
    """
    if not isinstance(detectors, Mapping):
        raise TypeError(f"detectors must map names to detectors, but is {detectors!r}.")
    check_flag("pooled", pooled)
    where_to_run = Backend(backend, backend_params, timeout)
    series = _listed(series)
    folds = _split(series, cv)
    metrics = choose_metrics(scoring, folds)
    for name in _RESERVED & metrics.keys():
        raise ValueError(f"scoring uses the name {name!r}, which is another column's.")
    folds = worth_running(folds, metrics)

    # A saved baseline is made again, as it may lack some of these series.
    saved = [name for name, each in detectors.items() if _is_saved_baseline(each)]
    baselines = choose_baselines(baseline, folds, metrics, saved)
    competitors = {}
    for name, detector in detectors.items():
        if name in saved and name in baselines:
            continue
        baselines.pop(name, None)  # the user's detector takes a baseline's name
        if is_stacked(detector):
            detector = split_predictions(detector, series)
        competitors[name] = detector
    if not competitors and not baselines:
        raise ValueError("detectors is empty, and there is no baseline to run.")
    runners, grids = _runners(competitors, folds)

    # Stored predictions are read first, so that a question about one costs no run.
    predictions = _stored_predictions(competitors, folds, metrics)
    predictions |= predict_all(runners, folds, where_to_run, cache, progress=True)

    def scored(name: Hashable) -> Runs:
        return {f: score_run(metrics, f, predictions[name, f]) for f in folds}

    entries: dict[Hashable, Entry] = {}
    for name, detector in competitors.items():
        if isinstance(detector, Tuned):
            grid = grids[name].items()
            candidates = [Candidate(params, scored(point)) for point, params in grid]
            entries[name] = tuned_entry(detector, candidates, metrics, pooled)
        elif isinstance(detector, StoredPredictions):
            entries[name] = Entry(scored(name), detector.baseline, detector.saw_truth)
        else:
            entries[name] = Entry(scored(name))
    for name, each in baselines.items():
        entries[name] = baseline_entry(metrics, folds, each)

    result = BenchmarkResult.of(entries, metrics, pooled)
    _warn_of_failures(result.scores, entries)
    return result


def _is_saved_baseline(detector: object) -> bool:
    return isinstance(detector, StoredPredictions) and detector.baseline


def _warn_of_failures(scores: pd.DataFrame, entries: dict[Hashable, Entry]) -> None:
    sentences = []
    failed = scores.dropna(subset="error")
    if len(failed):
        detector, series, error = failed[["detector", "series", "error"]].iloc[0]
        sentences.append(
            f"{len(failed)} of {len(scores)} runs have an error in result.scores. The "
            f"first is {detector!r} on the series {series}: {error}"
        )
    for name, entry in entries.items():
        if failures := failures_of(entry.candidates):
            sentences.append(f"Candidates of {name!r} failed: {failures}.")
    if sentences:
        warnings.warn(" ".join(sentences), FitFailedWarning, stacklevel=3)


def _stored_predictions(
    detectors: Mapping[Hashable, DetectorLike], folds: list[Fold], metrics: Metrics
) -> Predictions:
    views = {view_of(metric) for metric in metrics.values()}
    predictions: Predictions = {}
    for name, stored in detectors.items():
        if not isinstance(stored, Mapping):
            continue
        for own in by_series(folds).values():
            found = look_up(stored, own, name, views)
            for fold, prediction in zip(own, found, strict=True):
                predictions[name, fold] = prediction
    return predictions


def _runners(
    detectors: Mapping[Hashable, Any], folds: list[Fold]
) -> tuple[dict[Hashable, Any], dict[Hashable, dict[GridPoint, Params]]]:
    """Return all that has to run, with a ``Tuned``'s candidates in place of it."""
    runners: dict[Hashable, Any] = {}
    grids: dict[Hashable, dict[GridPoint, Params]] = {}
    for name, detector in detectors.items():
        what = f"detectors[{name!r}]"
        if isinstance(detector, Mapping):
            continue
        if not isinstance(detector, Tuned):
            check_detector(detector, what, folds)
            runners[name] = Variant(detector)
            continue
        check_detector(detector.detector, what, folds)
        if detector.select == "leave-one-out" and len(by_series(folds)) < 2:
            raise ValueError(
                f"{what} is tuned on the other series, and there are none. For one "
                "series, use DetectorGridSearch, or Tuned with 'oracle'."
            )
        grids[name] = {}
        configured = settings(detector.detector, detector.param_grid)
        for number, (params, runner) in enumerate(configured):
            grids[name][GridPoint(name, number)] = params
            runners[GridPoint(name, number)] = runner
    return runners, grids


def _listed(series: Any) -> list[LabelledSeries]:
    if isinstance(series, Mapping):
        if all(isinstance(pair, tuple) and len(pair) == 2 for pair in series.values()):
            return [LabelledSeries(name, *pair) for name, pair in series.items()]
    listed = list(series) if isinstance(series, Iterable) else [series]
    if not all(isinstance(one, LabelledSeries) for one in listed):
        raise TypeError(
            "series must look like {'name': (X, y)}, where y may be None, or be a list "
            "of LabelledSeries, which datasets.from_panel makes from long tables."
        )
    return listed


def _split(series: list[LabelledSeries], cv: Splitter | None) -> list[Fold]:
    folds = {}
    for one in series:
        if one.name in folds:
            raise ValueError(f"Two series have the name {one.name!r}. Rename one.")
        try:
            folds[one.name] = make_folds(one.name, one.X, one.y, cv)
        except (TypeError, ValueError) as error:
            raise in_series(error, one.name) from error
    if not folds:
        raise ValueError("series is empty, so there is nothing to run on.")
    return [fold for each in folds.values() for fold in each]
