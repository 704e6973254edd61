"""Counts and reports that are put together over the series of a study."""

import math
from collections.abc import Hashable, Iterable
from typing import TypeGuard

import numpy as np
import pandas as pd

from sktime_segmetrics.explaining.class_tables import FAILED, Confusion
from sktime_segmetrics.explaining.event_report import report_parts, stacked
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.inputs.comparable import check_classes
from sktime_segmetrics.inputs.doubts.spelling import check_spelling_of_sides
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.inputs.read_form import of_value
from sktime_segmetrics.metrics.base import BaseSegmentationMetric, view_of
from sktime_segmetrics.metrics.classes import Marginals
from sktime_segmetrics.metrics.count_table import (
    CountTable,
    Tally,
    can_pool,
    mean_counts,
    tally,
)
from sktime_segmetrics.metrics.counting import CountingMetric
from sktime_segmetrics.model.detections import Tolerances
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.overlay import Overlay
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.numerics.intervals import sums_before
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.studies.entries import Entry, Runs, ScoredRun, by_series


def is_pooled(
    metric: BaseSegmentationMetric, folds: Iterable[Fold], pool_all: bool
) -> TypeGuard[CountingMetric]:
    """Say whether a study sums up a metric by pooling, and not by a mean.

    If some series has no true event, no mean of an event metric is right. With that
    series a silent detector wins, and without it its false alarms are free.
    """
    if not can_pool(metric):
        return False
    is_for_events = view_of(metric) is View.EVENTS
    return pool_all or (is_for_events and any(fold.is_quiet for fold in folds))


def counts_by_series(
    name: str, metric: CountingMetric, *detectors: Runs
) -> tuple[CountTable, Array]:
    """Return a table that can score counts, and those as detectors by series."""
    folds = list(detectors[0])
    tallies = [
        _tally_of(runs[fold], fold, name, metric)
        for runs in detectors
        for fold in folds
    ]
    if view_of(metric) is View.NAMES:
        _check_spellings(folds * len(detectors), tallies)
    table = CountTable.of(metric, tallies)
    by_fold = table.rows.reshape(len(detectors), len(folds), -1)
    # The folds of a series are neighbours, and are added up.
    lengths = np.array([len(own) for own in by_series(folds).values()])
    return table, np.add.reduceat(by_fold, sums_before(lengths), axis=1)


def _check_spellings(folds: list[Fold], tallies: list[Tally | None]) -> None:
    """Refuse a class that two series spell differently, as it would count as two."""
    labels: dict[str, set[Hashable]] = {}
    for fold, each in zip(folds, tallies, strict=True):
        own = labels.setdefault(f"the series {fold.series!r}", set())
        if each is not None:
            own |= set(Marginals.of(mean_counts(each.values())).labels) - {None}
    check_spelling_of_sides(labels)


def _tally_of(
    run: ScoredRun, fold: Fold, name: str, metric: CountingMetric
) -> Tally | None:
    if math.isnan(run.scores[name]):
        return None
    if name not in run.tallies:
        each = [tally(metric, case) for case in run.cases(fold)]
        run.tallies[name] = each[0] if len(each) == 1 else _mean_tally(each)
    return run.tallies[name]


def _mean_tally(tallies: list[Tally]) -> Tally:
    """Return the mean over the predictions of a baseline that makes several."""
    annotators = tallies[0].keys()
    if any(each.keys() != annotators for each in tallies):
        return {None: mean_counts([mean_counts(each.values()) for each in tallies])}
    return {name: mean_counts([each[name] for each in tallies]) for name in annotators}


def pooled_confusion(entry: Entry, use_loc: bool) -> Confusion:
    """Return the table of classes over all series, each the mean of its annotators."""
    weighted: list[tuple[Overlay, float]] = []
    labels: dict[str, set[Hashable]] = {}
    for fold, run in entry.runs.items():
        failed = run.prediction.error is not None
        overlays: list[Overlay] = []
        for case in [_failure(fold)] if failed else run.cases(fold):
            overlays += case.checked(View.NAMES).without_ignored().overlays(use_loc)
        own = labels.setdefault(f"the series {fold.series!r}", set())
        for overlay in overlays:
            if not failed:
                check_classes(overlay)
                own |= overlay.pred.label_set
            own |= overlay.true.label_set
            weighted.append((overlay, 1 / len(overlays)))
    check_spelling_of_sides(labels)
    return Confusion.of(weighted)


def _failure(fold: Fold) -> Case:
    """Return a failed run as one that gives every sample the label FAILED."""
    axis = fold.axis
    edges = np.array([axis.start, axis.end])
    pred = Segmentation(edges, [FAILED], tz=axis.tz, spans_series=True)
    return fold.case(of_value(pred, axis))


def pooled_report(runs: Runs, tolerances: Tolerances, use_loc: bool) -> pd.DataFrame:
    """Return the report of each run, one below the other."""
    parts = []
    for fold, run in runs.items():
        if not fold.truths:
            raise TypeError(f"{fold.where}event_report needs a truth, but y is None.")
        reading = run.prediction.reading
        has_failed = run.failed and not isinstance(
            getattr(reading, "events", None), Events
        )
        case = fold.no_change if has_failed else run.cases(fold)[0]
        where = {"series": fold.series}
        if fold.test is not None:
            where["fold"] = fold.number
        for part in report_parts(case.checked(View.EVENTS), tolerances, use_loc):
            parts.append(part._replace(keys=where | part.keys))
    return stacked(parts)
