"""Predictions that take no look at the data, to measure detectors against."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from sktime_segmetrics.metrics.base import score_case
from sktime_segmetrics.metrics.scoring import Metrics
from sktime_segmetrics.model.case import Case, uncut
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.running import Prediction
from sktime_segmetrics.studies.scores import Entry, Row

_DRAWS = 100


class Baseline(NamedTuple):
    """A way to get the cases whose mean score is the baseline's."""

    cases: Callable[[Fold], list[Case]]
    saw_truth: bool
    # Whether it has one prediction per series, which can be shown and saved.
    predicts: bool = True


def _no_change(fold: Fold) -> list[Case]:
    return [fold.case(uncut(fold.axis))]


BASELINES = {"no change": Baseline(_no_change, saw_truth=False)}


def choose_baselines(
    baseline: bool | str | Iterable[str], folds: list[Fold]
) -> dict[str, Baseline]:
    """Return the baselines that the argument ``baseline`` asks for."""
    if isinstance(baseline, str):
        baseline = [baseline]
    names = (
        list(baseline)
        if isinstance(baseline, Iterable)
        else ["no change"] * bool(baseline)
    )
    for name in names:
        if name not in BASELINES:
            raise ValueError(f"baseline takes {list(BASELINES)}, but has {name!r}.")
    return {name: BASELINES[name] for name in names}


def baseline_entry(metrics: Metrics, folds: list[Fold], baseline: Baseline) -> Entry:
    """Score a baseline on each fold, as the mean over its cases."""
    rows = {}
    for fold in folds:
        cases = baseline.cases(fold)
        each = [score_case(metrics, case, Exception) for case in cases]
        means = [sum(s.values[name] for s in each) / len(each) for name in metrics]
        errors = {
            name: error for scores in each for name, error in scores.errors.items()
        }
        prediction = Prediction(cases[0].pred if baseline.predicts else None, 0.0, 0.0)
        rows[fold] = Row(means, prediction, errors)
    return Entry(
        rows, True, baseline.saw_truth, None if baseline.predicts else baseline.cases
    )
