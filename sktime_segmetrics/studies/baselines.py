"""Predictions that take no look at the data, to measure detectors against."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sktime_segmetrics.explaining.chance import random_edges
from sktime_segmetrics.metrics.base import score_case
from sktime_segmetrics.metrics.scoring import Metrics
from sktime_segmetrics.model.axis import Axis, ContinuousAxis
from sktime_segmetrics.model.case import Case, uncut
from sktime_segmetrics.model.errors import UndefinedError
from sktime_segmetrics.model.segmentation import cut_at
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.predicting import where
from sktime_segmetrics.runs.running import Prediction
from sktime_segmetrics.studies.scores import Entry, Row

_DRAWS = 100


class Baseline(NamedTuple):
    """A way to get the cases whose mean score is the baseline's."""

    cases: Callable[[Fold], list[Case]]
    # How many truths it has to see.
    annotators: int
    # Whether it has one prediction per series, which can be shown and saved.
    predicts: bool = True


def _no_change(fold: Fold) -> list[Case]:
    return [fold.case(uncut(fold.axis))]


def _random_cuts(fold: Fold) -> list[Case]:
    rng = np.random.default_rng(0)
    return _blind_cuts(fold, lambda axis, k: random_edges(axis, k, _DRAWS, rng))


def _even_cuts(fold: Fold) -> list[Case]:
    def even(axis: Axis, k: int) -> list[Array]:
        if isinstance(axis, ContinuousAxis):
            return [np.linspace(axis.start, axis.end, k + 2)]
        return [np.array([axis.end * i // (k + 1) for i in range(k + 2)])]

    return _blind_cuts(fold, even)


def _blind_cuts(
    fold: Fold, place: Callable[[Axis, int], Iterable[Array]]
) -> list[Case]:
    """Cut what is scored as often as the truth does, or the median annotator."""
    case = fold.case(uncut(fold.axis))
    scored = case.without_ignored(supervised=True)
    count = int(np.median([true.n_segments - 1 for true in scored.truths.values()]))
    cases = []
    for edges in place(scored.axis, count):
        points = (
            edges[1:-1] if scored.kept is None else scored.kept.original(edges[1:-1])
        )
        cases.append(
            case.with_prediction(cut_at(points, fold.axis.start, fold.axis.end))
        )
    return cases


def _annotators(fold: Fold) -> list[Case]:
    case = fold.case(uncut(fold.axis))
    scored = case.without_ignored(supervised=True)
    truths = scored.truths
    return [
        replace(scored, truths={k: v for k, v in truths.items() if k != name}, pred=own)
        for name, own in truths.items()
    ]


BASELINES = {
    "no change": Baseline(_no_change, annotators=0),
    "random cuts": Baseline(_random_cuts, annotators=1, predicts=False),
    "even cuts": Baseline(_even_cuts, annotators=1),
    "annotators": Baseline(_annotators, annotators=2, predicts=False),
}


def choose_baselines(
    baseline: bool | Sequence[str], folds: list[Fold], saved: list[Any]
) -> dict[str, Baseline]:
    """Return the ``saved`` baselines that apply, and those asked for."""
    if not isinstance(baseline, Iterable):
        baseline = ["no change"] if baseline else []
    names = [baseline] if isinstance(baseline, str) else list(baseline)
    fewest = min(folds, key=lambda fold: len(fold.truths))
    for name in names:
        if name not in BASELINES:
            raise ValueError(f"baseline takes {list(BASELINES)}, but has {name!r}.")
        if len(fewest.truths) < (needed := BASELINES[name].annotators):
            raise ValueError(
                f"{where(fewest)}the baseline {name!r} needs "
                + ("a truth." if needed == 1 else "two or more annotators.")
            )
    again = [
        n
        for n in saved
        if n in BASELINES and BASELINES[n].annotators <= len(fewest.truths)
    ]
    return {name: BASELINES[name] for name in again + names}


def baseline_entry(metrics: Metrics, folds: list[Fold], baseline: Baseline) -> Entry:
    """Score a baseline on each fold, as the mean over its cases."""
    rows = {}
    for fold in folds:
        try:
            cases = baseline.cases(fold)
        except UndefinedError:  # the truth ignores it all, and no metric asks for it
            cases = _no_change(fold)
        each = [score_case(metrics, case, Exception) for case in cases]
        means = [sum(s.values[name] for s in each) / len(each) for name in metrics]
        errors = {
            name: error for scores in each for name, error in scores.errors.items()
        }
        prediction = Prediction(cases[0].pred if baseline.predicts else None, 0.0, 0.0)
        rows[fold] = Row(means, prediction, errors)
    return Entry(
        rows,
        True,
        baseline.annotators > 0,
        None if baseline.predicts else baseline.cases,
    )
