"""Counts that are summed over the series of a study, and their scores."""

import math
from collections.abc import Hashable

import numpy as np

from sktime_segmetrics.explaining.tables import FAILED, Confusion
from sktime_segmetrics.inputs.arguments import Arguments
from sktime_segmetrics.inputs.classes import check_classes
from sktime_segmetrics.inputs.doubts import NamesOfSides, ask
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.inputs.read import of_value
from sktime_segmetrics.metrics.counting import CountingMetric
from sktime_segmetrics.metrics.pooling import Tally, mean_counts, pooled_score, tally
from sktime_segmetrics.model.overlay import Overlay
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.studies.entries import Entry


def pooled_entry(entry: Entry, name: str, metric: CountingMetric) -> float:
    """Return the pooled score, or NaN if any run has none: failing could raise it."""
    if any(math.isnan(run.scores[name]) for run in entry.runs.values()):
        return math.nan
    tallies = []
    for fold in entry.runs:
        each = [tally(metric, arguments) for arguments in entry.arguments(fold)]
        tallies.append((fold.series, _mean_tally(each)))
    return pooled_score(metric, tallies)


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
        for arguments in [_failure(fold)] if failed else entry.arguments(fold):
            overlays += arguments.case(View.NAMES).without_ignored().overlays(use_loc)
        own = labels.setdefault(f"the series {fold.series!r}", set())
        for overlay in overlays:
            if not failed:
                check_classes(overlay.true, overlay.pred)
                own |= overlay.pred.label_set
            own |= overlay.true.label_set
            weighted.append((overlay, 1 / len(overlays)))
    ask(NamesOfSides(labels))
    return Confusion.of(weighted)


def _failure(fold: Fold) -> Arguments:
    """Return a failed run as one that gives every sample the label FAILED."""
    axis = fold.axis
    edges = np.array([axis.start, axis.end])
    pred = Segmentation(edges, [FAILED], tz=axis.tz, spans_series=True)
    return fold.arguments(of_value(pred, axis))
