"""Counts that are summed over the series of a study, and their scores."""

from collections.abc import Hashable

from sktime_segmetrics.metrics.base import check_series
from sktime_segmetrics.metrics.classes import Accuracy
from sktime_segmetrics.metrics.counting import (
    CountingMetric,
    Counts,
    Tally,
    mean_counts,
    pool,
    tally,
)
from sktime_segmetrics.model.case import uncut
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.predicting import where
from sktime_segmetrics.studies.scores import Entry, Row


def tallies(metric: CountingMetric, entry: Entry) -> list[tuple[Hashable, Tally]]:
    """Return the counts of each run. One without a score has missed everything."""
    return [
        (fold.series, _tally(metric, entry, fold, row))
        for fold, row in entry.rows.items()
    ]


def _tally(metric: CountingMetric, entry: Entry, fold: Fold, row: Row) -> Tally:
    if entry.cases is not None:
        each = [tally(metric, case) for case in entry.cases(fold)]
        if all(one.keys() == each[0].keys() for one in each):
            return {name: mean_counts([one[name] for one in each]) for name in each[0]}
        return {None: mean_counts([mean_counts(one.values()) for one in each])}
    if row.prediction.segmentation is not None:
        try:
            return tally(metric, fold.case(row.prediction.segmentation))
        except ValueError:
            if row.error is None:
                raise  # no row shows this refusal, so it must not pass for a failure
    return tally(metric, fold.case(uncut(fold.axis)), failed=True)


def class_counts(entry: Entry, use_loc: bool) -> tuple[Counts, list[Segmentation]]:
    """Return the table of classes over all series, and what may know their order."""
    metric = Accuracy(use_loc)
    sides: list[Segmentation] = []
    for fold, row in entry.rows.items():
        if not fold.truths:
            raise TypeError(f"{where(fold)}classes need the truth, but y is None.")
        check_series(metric, fold.test_truths, fold.axis, fold.test_X)
        sides += fold.truths.values()
        if (pred := row.prediction.segmentation) is not None:
            sides.append(pred)
            tally(metric, fold.case(pred))  # a refusal of its labels says why
    return mean_counts(pool(metric, tallies(metric, entry))), sides
