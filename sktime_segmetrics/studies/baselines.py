"""Predictions that take no look at the data, to measure detectors against."""

import math
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from sktime_segmetrics.errors import LabelsError
from sktime_segmetrics.explaining.chance import random_alarms, random_edges
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.inputs.read_form import of_value, read_object
from sktime_segmetrics.metrics.base import score_each, view_of
from sktime_segmetrics.metrics.scoring import Metrics
from sktime_segmetrics.model.axis import ContinuousAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import cut_at
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.naming import to_json
from sktime_segmetrics.runs.running import Prediction
from sktime_segmetrics.studies.entries import Entry, ScoredRun

_DRAWS = 100
_FOR_PANELS = ["no change", "annotators", "always on"]


class Baseline(NamedTuple):
    """A way to get the predictions whose mean score is the baseline's."""

    predict: Callable[[Fold], list[Case]]
    truths_needed: int
    # With one prediction per series, that can be shown and saved.
    predicts_once: bool = True
    is_random: bool = False


def _with_events(fold: Fold, starts: Array, ends: Array) -> Case:
    events = Events(starts, ends, span=fold.axis.span, tz=fold.axis.tz)
    return fold.case(of_value(events, fold.axis))


def _with_cuts(fold: Fold, points: Array) -> Case:
    axis = fold.axis
    segmentation = cut_at(points, axis.start, axis.end, axis.tz)
    return fold.case(read_object(segmentation, axis, "y_pred"))


def _true_count(scored: Case) -> int:
    """Return how many change points the truth has, or the median annotator."""
    truths = scored.checked(View.NAMES).truths.values()
    return int(np.median([true.as_segmentation().n_segments - 1 for true in truths]))


def _no_change(fold: Fold) -> list[Case]:
    return [fold.no_change]


def _always_on(fold: Fold) -> list[Case]:
    return [_with_events(fold, np.array([fold.axis.start]), np.array([fold.axis.end]))]


def _random_cuts(fold: Fold) -> list[Case]:
    count = _true_count(fold.scored)
    draws = random_edges(fold.axis, count, _DRAWS, np.random.default_rng(0))
    return [_with_cuts(fold, edges[1:-1]) for edges in draws]


def _even_cuts(fold: Fold) -> list[Case]:
    scored = fold.scored
    parts = _true_count(scored) + 1
    start, end = scored.axis.start, scored.axis.end
    if isinstance(scored.axis, ContinuousAxis):
        points = start + (end - start) * (np.arange(1, parts) / parts)
    else:  # in Python's integers, since the product may not fit in 64 bits
        points = np.array([end * i // parts for i in range(1, parts)], dtype=np.int64)
    if scored.kept is not None:
        points = scored.kept.original(points)
    return [_with_cuts(fold, points)]


def _random_alarms(fold: Fold) -> list[Case]:
    rng = np.random.default_rng(0)
    truths = fold.no_change.checked(View.EVENTS).truths.values()
    draws_each = math.ceil(_DRAWS / len(truths))
    draws = []
    for true in truths:
        for edges in random_alarms(true.as_events(), fold.axis, draws_each, rng):
            draws.append(_with_events(fold, edges[::2], edges[1::2]))
    return draws


def _annotators(fold: Fold) -> list[Case]:
    """Return each annotator's truth as a prediction of the other annotators."""
    scored = fold.scored
    cases = []
    for name, own in scored.truths.items():
        others = {key: true for key, true in scored.truths.items() if key != name}
        cases.append(replace(scored, truths=others, pred=own))
    return cases


BASELINES = {
    "no change": Baseline(_no_change, 0),
    "random cuts": Baseline(_random_cuts, 1, predicts_once=False, is_random=True),
    "even cuts": Baseline(_even_cuts, 1),
    "annotators": Baseline(_annotators, 2, predicts_once=False),
    "always on": Baseline(_always_on, 0),
    "random alarms": Baseline(_random_alarms, 1, predicts_once=False, is_random=True),
}


def choose_baselines(
    baseline: bool | Sequence[str],
    folds: list[Fold],
    metrics: Metrics,
    saved: list[Any],
) -> dict[str, Baseline]:
    """Return the ``saved`` baselines that apply, and those asked for."""
    fewest = min(folds, key=lambda fold: len(fold.truths))
    chosen = {}
    for name in saved:
        if name in BASELINES and BASELINES[name].truths_needed <= len(fewest.truths):
            chosen[name] = BASELINES[name]
    for name in _asked_for(baseline, metrics):
        if name not in BASELINES:
            raise ValueError(f"baseline takes {list(BASELINES)}, but has {name!r}.")
        needed = BASELINES[name].truths_needed
        if len(fewest.truths) < needed:
            what = "a truth" if needed == 1 else "two or more annotators"
            raise ValueError(f"{fewest.where}the baseline {name!r} needs {what}.")
        if name not in _FOR_PANELS and any(fold.is_panel for fold in folds):
            raise ValueError(
                f"The baseline {name!r} needs an order, which the series of a panel "
                f"lack. For a panel, baseline takes {_FOR_PANELS}."
            )
        chosen[name] = BASELINES[name]
    return chosen


def _asked_for(baseline: bool | Sequence[str], metrics: Metrics) -> list[str]:
    if isinstance(baseline, str):
        return [baseline]
    if isinstance(baseline, Iterable):
        return list(baseline)
    if not baseline:
        return []
    if View.EVENTS in map(view_of, metrics.values()):
        return ["no change", "always on"]
    return ["no change"]


def baseline_entry(metrics: Metrics, folds: list[Fold], baseline: Baseline) -> Entry:
    """Score a baseline on each fold."""
    return Entry(
        {fold: _baseline_run(metrics, fold, baseline) for fold in folds},
        is_baseline=True,
        saw_truth=baseline.truths_needed > 0,
    )


def _baseline_run(metrics: Metrics, fold: Fold, baseline: Baseline) -> ScoredRun:
    """Return the mean scores of a baseline's predictions on one fold."""
    cases = baseline.predict(fold)
    draws, errors, excused = [], {}, set()
    for case in cases:
        scores, raised = score_each(metrics, case, Exception)
        draws.append(scores)
        for name, error in raised.items():
            if isinstance(error, LabelsError):  # a baseline has no names for classes
                excused.add(name)
            else:
                errors[name] = error
    means = {name: sum(draw[name] for draw in draws) / len(draws) for name in metrics}

    first = Prediction(cases[0].pred, fit_time=0.0, pred_time=0.0)
    if baseline.predicts_once:
        return ScoredRun(means, first, errors, frozenset(excused))

    run = ScoredRun(
        scores=means,
        prediction=first._replace(reading=None),
        metric_errors=errors,
        excused=frozenset(excused),
        predict_many=baseline.predict,
    )
    if not baseline.is_random:
        return run
    # Series of one length get the same draws, so each picks its own by its name.
    key = f"{to_json(fold.series)} {fold.number}"
    number = zlib.crc32(key.encode(errors="replace")) % len(draws)
    drawn = first._replace(reading=cases[number].pred)
    one_draw = replace(run, scores=draws[number], prediction=drawn, predict_many=None)
    return replace(run, one_draw=one_draw)
