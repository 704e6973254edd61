"""Tuning across series."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal

from sktime_segmetrics.metrics.scoring import Metrics
from sktime_segmetrics.runs.running import Detector
from sktime_segmetrics.studies.entries import Candidate, Entry, Params, Runs, by_series
from sktime_segmetrics.studies.grids import Grid
from sktime_segmetrics.studies.summaries import Mean, SortKey, summary_of


@dataclass(frozen=True, eq=False)
class Tuned:
    """A detector for :func:`benchmark`, whose parameters are chosen from a grid.

    By default, each series is scored with the candidate that is best on all the others.
    Each candidate runs once on each series, and the first metric decides. Where a
    candidate fails it gets the worst score, and the study's closing warning names it.
    Among equal candidates the first wins.

    Parameters
    ----------
    detector : detector, or function of ``X`` with keyword parameters
        What to tune. An object gets its parameters through ``set_params``.
    param_grid : dict, or list of dict
        The values to try, by parameter name, as scikit-learn takes them.
    select : {"leave-one-out", "oracle"}, default="leave-one-out"
        "leave-one-out" takes the candidate that would lead the leaderboard of the other
        series, which is fair. "oracle" takes the best on the series itself, which has
        seen the truth.

    See Also
    --------
    BenchmarkResult.best_params : The candidate to use on new data.
    BenchmarkResult.tuning : How each candidate did.
    DetectorGridSearch : Tune on one series.

    Examples
    --------
    >>> from sktime_segmetrics import Covering, LabelledSeries, Tuned, benchmark
    >>> series = [LabelledSeries(cut, [0] * 10, y=[cut]) for cut in (4, 5, 6)]
    >>> tuned = Tuned(lambda X, at: [at], {"at": [1, 5]})
    >>> benchmark({"tuned": tuned}, series, Covering()).best_params("tuned")
    {'at': 5}
    """

    detector: Detector
    param_grid: Grid
    select: Literal["leave-one-out", "oracle"] = "leave-one-out"

    def __post_init__(self) -> None:
        if self.select not in ("leave-one-out", "oracle"):
            raise ValueError(
                f"select must be 'leave-one-out' or 'oracle', but is {self.select!r}."
            )


@dataclass(frozen=True)
class GridPoint:
    """The name under which one combination of a ``Tuned`` runs."""

    detector: Hashable
    number: int


def tuned_entry(
    tuned: Tuned, candidates: list[Candidate], metrics: Metrics, pool_all: bool
) -> Entry:
    """Choose a candidate for each series, by the first metric, and take its runs."""
    name, metric = next(iter(metrics.items()))
    keys = []  # for each candidate, on each series
    for _, own in candidates:
        if tuned.select == "oracle":
            keys.append(Mean(own, name, metric).keys_on_each())
        else:
            summary = summary_of(own, name, metric, pool_all)
            keys.append(summary.keys_on_the_others())

    runs: Runs = {}
    chosen = {}
    for number, (series, folds) in enumerate(by_series(candidates[0].runs).items()):
        best = candidates[_best([own[number] for own in keys])]
        chosen[series] = best.params
        for fold in folds:
            runs[fold] = best.runs[fold]

    saw_truth = tuned.select == "oracle" and metric.get_tag("requires_y_true")
    return Entry(runs, saw_truth=saw_truth, candidates=candidates, chosen=chosen)


def best_overall(
    candidates: list[Candidate], metrics: Metrics, pool_all: bool
) -> Params | None:
    """Return the parameters that are best over all series, or None if all failed."""
    name, metric = next(iter(metrics.items()))
    totals, has_a_score = [], False
    for _, runs in candidates:
        totals.append(summary_of(runs, name, metric, pool_all).sort_key)
        has_a_score |= any(not math.isnan(run.scores[name]) for run in runs.values())
    return candidates[_best(totals)].params if has_a_score else None


def _best(keys: list[SortKey]) -> int:
    return keys.index(max(keys))  # the first among equals


def failures_of(candidates: list[Candidate]) -> str:
    """Name the candidates that failed on some series, each with its first error."""
    messages = []
    for params, runs in candidates:
        errors = [run.error for run in runs.values() if run.failed]
        if errors:
            messages.append(f"{params} in {len(errors)} runs ({errors[0]})")
    return "; ".join(messages)
