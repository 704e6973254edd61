"""What a study knows about each row of its leaderboard, and the means of its scores."""

import math
from collections.abc import Callable, Collection, Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, TypeAlias

from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.metrics.base import BaseSegmentationMetric, worst_score
from sktime_segmetrics.metrics.count_table import Tally
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.running import Prediction, message_of

Params: TypeAlias = dict[str, Any]


@dataclass(frozen=True, eq=False)
class ScoredRun:
    """One run's scores by metric, which are NaN where it failed or a metric raised."""

    scores: dict[str, float]
    prediction: Prediction
    metric_errors: dict[str, Exception]
    # The metrics under which it has no score through no fault of its own. A baseline
    # has no names for classes, and gaps in the truth are the user's to settle.
    excused: frozenset[str] = frozenset()
    # For a random baseline, whose `scores` are means: one of its draws.
    one_draw: "ScoredRun | None" = None
    # If its scores are means over many predictions: how to make those again.
    predict_many: Callable[[Fold], list[Case]] | None = None
    # Its counts by metric, which are kept once a summary has asked for them.
    tallies: dict[str, Tally] = field(default_factory=dict, init=False)

    def cases(self, fold: Fold) -> list[Case]:
        """Return what was scored. The run must not have failed."""
        if self.predict_many is not None:
            return self.predict_many(fold)
        assert self.prediction.reading is not None
        return [fold.case(self.prediction.reading)]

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
    # If it was tuned: all candidates, and the parameters that each series got.
    candidates: list[Candidate] = field(default_factory=list)
    chosen: dict[Hashable, Params] = field(default_factory=dict)

    def on_series(self, names: Collection[Hashable]) -> "Entry":
        """Return the same row, with only its runs on these series."""

        def kept(runs: Runs) -> Runs:
            return {fold: run for fold, run in runs.items() if fold.series in names}

        candidates = [Candidate(params, kept(runs)) for params, runs in self.candidates]
        return replace(self, runs=kept(self.runs), candidates=candidates)

    @property
    def predicts_once(self) -> bool:
        """Whether each run has one prediction, which can be shown and saved."""
        return all(run.predict_many is None for run in self.runs.values())


def drawn_once(runs: Runs) -> Runs:
    """Return runs as a real detector would have them: one draw of a random baseline."""
    return {fold: run.one_draw or run for fold, run in runs.items()}


def is_excused(runs: Runs, metric_name: str) -> bool:
    """Say whether runs have no mean under a metric, through no fault of theirs."""
    return any(metric_name in run.excused for run in runs.values())


def by_series(folds: Iterable[Fold]) -> dict[Hashable, list[Fold]]:
    """Return the folds of each series."""
    grouped: dict[Hashable, list[Fold]] = {}
    for fold in folds:
        grouped.setdefault(fold.series, []).append(fold)
    return grouped


def series_means(
    runs: Runs, name: str, metric: BaseSegmentationMetric
) -> dict[Hashable, float]:
    """Return the mean over each series' folds. A run without a score gets the worst."""
    if is_excused(runs, name):
        return dict.fromkeys(by_series(runs), math.nan)
    worst, means = worst_score(metric), {}
    for series, folds in by_series(runs).items():
        total = 0.0
        for fold in folds:
            score = runs[fold].scores[name]
            total += worst if math.isnan(score) else score
        means[series] = total / len(folds)
    return means
