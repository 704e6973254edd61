"""Predictions that take no look at the data, to measure detectors against."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from sktime_segmetrics.explaining.chance import random_alarms, random_edges
from sktime_segmetrics.inputs.arguments import Arguments
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.inputs.reading import read_object
from sktime_segmetrics.inputs.views import seen_as
from sktime_segmetrics.metrics.base import score_each, view_of
from sktime_segmetrics.metrics.scoring import Metrics
from sktime_segmetrics.model.axis import ContinuousAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import cut_at
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.running import Prediction
from sktime_segmetrics.studies.scores import Entry, ScoredRun, kept_in

_DRAWS = 100


class Baseline(NamedTuple):
    """A way to get the predictions whose mean score is the baseline's."""

    cases: Callable[[Fold], list[Arguments]]
    # How many truths it has to see.
    annotators: int
    # Whether it has one prediction per series, which can be shown and saved.
    predicts: bool = True


def _predicting(fold: Fold, predictions: Iterable[object]) -> list[Arguments]:
    return [fold.arguments(read_object(y, fold.axis, "y_pred")) for y in predictions]


def _no_change(fold: Fold) -> list[Arguments]:
    return _predicting(fold, [[]])


def _always_on(fold: Fold) -> list[Arguments]:
    start, end = np.array([[fold.axis.start], [fold.axis.end]])
    return _predicting(fold, [Events(start, end, span=fold.axis.span, tz=fold.axis.tz)])


def _cuts(fold: Fold, placements: Iterable[Array]) -> list[Arguments]:
    axis = fold.axis
    return _predicting(
        fold, (cut_at(p, axis.start, axis.end, axis.tz) for p in placements)
    )


def _true_count(scored: Arguments) -> int:
    """Return how many change points the truth has, or the median annotator."""
    truths = scored.truths.values()
    return int(np.median([seen_as(true, View.NAMES).n_segments - 1 for true in truths]))


def _random_cuts(fold: Fold) -> list[Arguments]:
    count = _true_count(_annotators_together(fold))
    draws = random_edges(fold.axis, count, _DRAWS, np.random.default_rng(0))
    return _cuts(fold, (edges[1:-1] for edges in draws))


def _even_cuts(fold: Fold) -> list[Arguments]:
    scored = _annotators_together(fold)
    parts = _true_count(scored) + 1
    start, end = scored.axis.start, scored.axis.end
    if isinstance(scored.axis, ContinuousAxis):
        points = start + (end - start) * (np.arange(1, parts) / parts)
    else:
        points = np.array([end * i // parts for i in range(1, parts)], dtype=np.int64)
    return _cuts(
        fold, [points if scored.kept is None else scored.kept.original(points)]
    )


def _random_alarms(fold: Fold) -> list[Arguments]:
    rng, truths = (
        np.random.default_rng(0),
        [seen_as(true, View.EVENTS) for true in fold.test_truths.values()],
    )
    draws = (
        Events(edges[::2], edges[1::2], span=fold.axis.span, tz=fold.axis.tz)
        for true in truths
        for edges in random_alarms(true, fold.axis, -(-_DRAWS // len(truths)), rng)
    )
    return _predicting(fold, draws)


def _annotators_together(fold: Fold) -> Arguments:
    """Return the truths without what any of them ignores."""
    [whole], kept = _no_change(fold), kept_in(fold)
    if kept is None or not len(kept.starts):
        return whole
    truths = {name: true.within(kept) for name, true in whole.truths.items()}
    return Arguments(truths, whole.pred, whole.axis.closed_up(kept), whole.X, kept)


def _annotators(fold: Fold) -> list[Arguments]:
    scored = _annotators_together(fold)
    return [
        Arguments(
            {k: v for k, v in scored.truths.items() if k != name},
            own,
            scored.axis,
            scored.X,
            scored.kept,
        )
        for name, own in scored.truths.items()
    ]


BASELINES = {
    "no change": Baseline(_no_change, annotators=0),
    "random cuts": Baseline(_random_cuts, annotators=1, predicts=False),
    "even cuts": Baseline(_even_cuts, annotators=1),
    "annotators": Baseline(_annotators, annotators=2, predicts=False),
    "always on": Baseline(_always_on, annotators=0),
    "random alarms": Baseline(_random_alarms, annotators=1, predicts=False),
}


def choose_baselines(
    baseline: bool | Sequence[str],
    folds: list[Fold],
    metrics: Metrics,
    saved: list[Any],
) -> dict[str, Baseline]:
    """Return the ``saved`` baselines that apply, and those asked for."""
    if not isinstance(baseline, Iterable):
        of_events = View.EVENTS in map(view_of, metrics.values())
        baseline = ["no change", *["always on"] * of_events] if baseline else []
    names = [baseline] if isinstance(baseline, str) else list(baseline)
    fewest = min(folds, key=lambda fold: len(fold.truths))
    for name in names:
        if name not in BASELINES:
            raise ValueError(f"baseline takes {list(BASELINES)}, but has {name!r}.")
        if len(fewest.truths) < (needed := BASELINES[name].annotators):
            raise ValueError(
                f"{fewest.where}the baseline {name!r} needs "
                + ("a truth." if needed == 1 else "two or more annotators.")
            )
    usable = [
        n for n, each in BASELINES.items() if each.annotators <= len(fewest.truths)
    ]
    return {name: BASELINES[name] for name in [*saved, *names] if name in usable}


def baseline_entry(metrics: Metrics, folds: list[Fold], baseline: Baseline) -> Entry:
    """Score a baseline on each fold, as the mean over its predictions."""
    rows = {}
    for fold in folds:
        cases = baseline.cases(fold)
        each = [score_each(metrics, case, Exception) for case in cases]
        means = [sum(s.values[name] for s in each) / len(each) for name in metrics]
        errors = {
            name: error for scores in each for name, error in scores.errors.items()
        }
        prediction = Prediction(cases[0].pred if baseline.predicts else None, 0.0, 0.0)
        rows[fold] = ScoredRun(means, prediction, errors)
    cases_of = None if baseline.predicts else baseline.cases
    return Entry(
        rows, is_baseline=True, saw_truth=baseline.annotators > 0, cases=cases_of
    )
