"""Tuning across series."""

import math
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, Literal

from sktime.detection.base import BaseDetector

from sktime_segmetrics.metrics.base import worst_score
from sktime_segmetrics.metrics.scoring import Metrics
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.predicting import Predictions
from sktime_segmetrics.studies.grids import Grid, Params
from sktime_segmetrics.studies.scores import Entry, Row, score_run


@dataclass(frozen=True, eq=False)
class Tuned:
    """A detector for :func:`benchmark`, whose parameters are chosen for each series.

    Each candidate runs once on each series. The first metric decides, a failure
    counts as its worst score, and among equals the first candidate wins.

    Parameters
    ----------
    detector : sktime detector, or function of ``X`` with keyword parameters
        What to tune.
    param_grid : dict, or list of dict
        The values to try, by parameter name, as scikit-learn takes them.
    select : {"leave-one-out", "oracle"}, default="leave-one-out"
        "leave-one-out" takes the candidate with the best mean on the other series,
        which is fair. "oracle" takes the best on the series itself, which has seen
        the truth.

    See Also
    --------
    BenchmarkResult.best_params : The candidate to use on new data.
    DetectorGridSearch : Tune on one series.

    Examples
    --------
    >>> from sktime_segmetrics import Covering, LabelledSeries, Tuned, benchmark
    >>> series = [LabelledSeries(cut, [0] * 10, y=[cut]) for cut in (4, 5, 6)]
    >>> tuned = Tuned(lambda X, at: [at], {"at": [1, 5]})
    >>> benchmark({"tuned": tuned}, series, Covering()).best_params("tuned")
    {'at': 5}
    """

    detector: BaseDetector | Callable[..., Any]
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
    tuned: Tuned,
    grid: dict[GridPoint, Params],
    predictions: Predictions,
    by_series: list[list[Fold]],
    metrics: Metrics,
) -> Entry:
    """Choose a candidate for each series, and score what those predicted."""
    name, metric = next(iter(metrics.items()))
    worst, sign = worst_score(metric), 1 if metric.greater_is_better else -1

    def gain(candidate: GridPoint, folds: list[Fold]) -> float:
        rows = [score_run({name: metric}, f, predictions[candidate, f]) for f in folds]
        scores = [worst if math.isnan(row.scores[0]) else row.scores[0] for row in rows]
        return sign * sum(scores) / len(scores)

    gains = {c: [gain(c, folds) for folds in by_series] for c in grid}
    oracle = tuned.select == "oracle"
    rows: dict[Fold, Row] = {}
    params = {}
    for i, folds in enumerate(by_series):
        chosen = _best(
            {
                c: g[i : i + 1] if oracle else g[:i] + g[i + 1 :]
                for c, g in gains.items()
            }
        )
        params[folds[0].series] = grid[chosen]
        rows |= {f: score_run(metrics, f, predictions[chosen, f]) for f in folds}
    saw_truth = oracle and metric.get_tag("requires_y_true")
    return Entry(rows, False, saw_truth, params=params, best_params=grid[_best(gains)])


def _best(gains: dict[GridPoint, list[float]]) -> GridPoint:
    """Return the first candidate with the largest sum, which is taken exactly.

    Infinities are counted apart, so that a series on which all fail decides nothing.
    """

    def total(candidate: GridPoint) -> tuple[int, int, float]:
        each = gains[candidate]
        finite = math.fsum(filter(math.isfinite, each))
        return -each.count(-math.inf), each.count(math.inf), finite

    return max(gains, key=total)
