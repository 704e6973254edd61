"""What a study knows about each row of its leaderboard, and the means of its scores."""

import math
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from sktime_segmetrics.inputs.arguments import Arguments
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.metrics.base import BaseSegmentationMetric, view_of, worst_score
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.running import Prediction, message_of

Params: TypeAlias = dict[str, Any]


class ScoredRun(NamedTuple):
    """One run's scores by metric, which are NaN where it failed or a metric raised."""

    scores: dict[str, float]
    prediction: Prediction
    metric_errors: dict[str, Exception]
    # The metrics under which it has no score through no fault of its own. A baseline
    # has no names for classes, and gaps in the truth are the user's to settle.
    excused: frozenset[str] = frozenset()
    # For a random baseline, whose `scores` are means: the scores of one of its draws.
    one_draw: dict[str, float] | None = None

    @property
    def error(self) -> str | None:
        """All that went wrong, as one message."""
        parts = []
        for name, error in self.metric_errors.items():
            parts.append(f"{name}: {message_of(error)}")
        return self.prediction.error or " ".join(parts) or None

    @property
    def failed(self) -> bool:
        """Whether it has an error that counts against it."""
        return bool(self.prediction.error or self.metric_errors.keys() - self.excused)


Runs: TypeAlias = dict[Fold, ScoredRun]


class Candidate(NamedTuple):
    """One setting of a parameter grid, with its runs."""

    params: Params
    runs: Runs


@dataclass(frozen=True)
class Entry:
    """One row of the leaderboard."""

    runs: Runs
    is_baseline: bool = False
    saw_truth: bool = False
    # If its score is a mean over many predictions: how to make those again.
    predict_many: Callable[[Fold], list[Arguments]] | None = None
    # If it was tuned: all candidates, and the parameters that each series got.
    candidates: list[Candidate] = field(default_factory=list)
    chosen: dict[Hashable, Params] = field(default_factory=dict)

    def on_series(self, names: Collection[Hashable]) -> "Entry":
        """Return the same row, with only its runs on these series."""

        def kept(runs: Runs) -> Runs:
            return {fold: run for fold, run in runs.items() if fold.series in names}

        candidates = [Candidate(params, kept(runs)) for params, runs in self.candidates]
        return replace(self, runs=kept(self.runs), candidates=candidates)

    def arguments(self, fold: Fold) -> list[Arguments]:
        """Return what was scored on a fold, on which the run has not failed."""
        if self.predict_many is not None:
            return self.predict_many(fold)
        reading = self.runs[fold].prediction.reading
        assert reading is not None
        return [fold.arguments(reading)]


def is_excused(runs: Runs, metric_name: str) -> bool:
    """Say whether runs have no mean under a metric, through no fault of theirs."""
    return any(metric_name in run.excused for run in runs.values())


def folds_that_count(
    folds: Collection[Fold], metric: BaseSegmentationMetric
) -> list[Fold]:
    """Return the folds that a metric's means are taken over.

    A fold without true events says nothing about finding events, so most event metrics
    leave it out. If no fold has an event, all count.
    """
    if view_of(metric) is not View.EVENTS or metric.counts_quiet_series:
        return list(folds)
    return [fold for fold in folds if not fold.is_quiet] or list(folds)


def by_series(folds: Iterable[Fold]) -> dict[Hashable, list[Fold]]:
    """Return the folds of each series."""
    grouped: dict[Hashable, list[Fold]] = {}
    for fold in folds:
        grouped.setdefault(fold.series, []).append(fold)
    return grouped


def series_means(
    runs: Runs, name: str, metric: BaseSegmentationMetric, one_draw: bool = False
) -> dict[Hashable, float]:
    """Return the mean over each series' folds. A run without a score gets the worst."""
    worst = math.nan if is_excused(runs, name) else worst_score(metric)
    means = {}
    for series, folds in by_series(folds_that_count(runs, metric)).items():
        total = 0.0
        for fold in folds:
            scores = runs[fold].scores
            if one_draw:
                scores = runs[fold].one_draw or scores
            no_score = math.isnan(scores[name]) or math.isnan(worst)
            total += worst if no_score else scores[name]
        means[series] = total / len(folds)
    return means
