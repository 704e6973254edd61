"""A row for each true event and for each false alarm."""

from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.coordinates import as_index
from sktime_segmetrics.convert.margins import Margin
from sktime_segmetrics.explaining.explanation import stack_annotators
from sktime_segmetrics.inputs.arguments import read_arguments
from sktime_segmetrics.inputs.forms import SegmentationLike, TruthLike, View
from sktime_segmetrics.inputs.series import SeriesLike
from sktime_segmetrics.metrics.base import check_params
from sktime_segmetrics.metrics.events import DetectionDelay
from sktime_segmetrics.model.case import Case
from sktime_segmetrics.model.detections import Detections, Intervals, Tolerances, detect
from sktime_segmetrics.model.events import Events


def event_report(
    y_true: TruthLike,
    y_pred: SegmentationLike,
    X: "SeriesLike | None" = None,
    before: Margin = 0,
    after: Margin | None = 0,
    merge: Margin = 0,
    split: Margin | None = None,
    use_loc: bool = False,
) -> pd.DataFrame:
    """List the events that were found or missed, and the false alarms.

    Parameters
    ----------
    y_true, y_pred, X
        As in the call of an event metric.
    before, after, merge, split
        Which alarms count for which event, as in :class:`EventF1`. With ``after=None``,
        a window lasts until the next true event, as in :class:`DetectionDelay`.
    use_loc : bool, default=False
        Measure the delay on ``X.index``. Otherwise count samples.

    Returns
    -------
    pd.DataFrame
        In order of time, a row per true event and per false alarm. ``kind`` is
        "found", "missed" or "false", and ``start`` and ``end`` are positions. ``delay``
        is what the event adds to a :class:`DetectionDelay` with the same parameters,
        and is NaN for a false alarm. With several annotators there is also a column
        ``annotator``.

    See Also
    --------
    explain : The same for boundaries and states.

    Examples
    --------
    >>> from sktime_segmetrics import event_report
    >>> event_report([(10, 20), (50, 60)], [(12, 14), (80, 85)], X=100)
         kind  start  end  delay
    0   found     10   20    2.0
    1  missed     50   60   10.0
    2   false     80   85    NaN
    """
    if y_true is None:
        raise TypeError("event_report compares with the truth, but y_true is None.")
    metric = DetectionDelay(before, after, merge, split, use_loc)
    check_params(metric)
    case = read_arguments(y_true, y_pred, X, View.EVENTS).case(View.EVENTS)
    reports, axis = {}, case.without_ignored().axis
    detections = detections_of(case, metric.tolerances)
    for name, each in zip(case.truths, detections, strict=True):
        true, alarms = in_place(each.true, case), in_place(each.alarms, case)
        starts = np.append(true.starts, alarms.starts[each.false])
        ends = np.append(true.ends, alarms.ends[each.false])
        n_false = int(each.false.sum())
        kinds = np.where(each.found, "found", "missed").tolist() + ["false"] * n_false
        report = pd.DataFrame(
            {
                "kind": kinds,
                "start": as_index(starts, case.axis.tz),
                "end": as_index(ends, case.axis.tz),
                "delay": np.append(each.delays(axis, use_loc), [np.nan] * n_false),
            }
        )
        reports[name] = report.sort_values("start", kind="stable", ignore_index=True)
    return stack_annotators(reports)


def detections_of(case: Case[Events], tolerances: Tolerances) -> list[Detections]:
    """Return the detections against each annotator, without the ignored stretches."""
    return [detect(each, tolerances) for each in case.without_ignored().overlays(False)]


def in_place(intervals: Intervals, case: Case[Any]) -> Intervals:
    """Return scored intervals where they lie in the whole series."""
    kept = case.without_ignored().kept
    if kept is None:
        return intervals
    starts = kept.original(intervals.starts)
    return Intervals(starts, np.maximum(kept.original(intervals.ends, "left"), starts))
