"""A row for each true event and for each false alarm."""

from collections.abc import Hashable
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.coordinates import as_index
from sktime_segmetrics.convert.parse_margins import Margin
from sktime_segmetrics.inputs.arguments import read_arguments
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.inputs.forms import SegmentationLike, TruthLike, View
from sktime_segmetrics.inputs.parsing.series import SeriesLike
from sktime_segmetrics.metrics.base import check_params
from sktime_segmetrics.metrics.events import DetectionDelay
from sktime_segmetrics.model.detections import Detections, Intervals, Tolerances, detect
from sktime_segmetrics.model.timeline import holds_times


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
        "found", "missed" or "false", and ``start`` and ``end`` are positions. On an
        index of times, ``start_time`` and ``end_time`` are their times. A found event
        has a ``delay``, from its start to that of its first alarm. It is negative if
        the alarm came early, and is then the lead time. With several annotators there
        is also a column ``annotator``.

    See Also
    --------
    explain : The same for boundaries and states.

    Examples
    --------
    >>> from sktime_segmetrics import event_report
    >>> event_report([(10, 20), (50, 60)], [(12, 14), (80, 85)], X=100)
         kind  start  end  delay
    0   found     10   20    2.0
    1  missed     50   60    NaN
    2   false     80   85    NaN
    """
    metric = DetectionDelay(before, after, merge, split, use_loc)
    check_params(metric)
    case = read_arguments(y_true, y_pred, X, View.EVENTS).checked(View.EVENTS)
    return stacked(report_parts(case, metric.tolerances, use_loc))


class ReportPart(NamedTuple):
    """The rows of a report for one truth. A frame for each would be slow to join."""

    keys: dict[str, Hashable]  # what all its rows have, such as the annotator
    columns: "dict[str, pd.Index[Any]]"


def report_parts(case: Case, tolerances: Tolerances, use_loc: bool) -> list[ReportPart]:
    """Return the rows for each annotator."""
    parts, axis = [], case.axis
    for name, each in zip(case.truths, detections_of(case, tolerances), strict=True):
        true, alarms = in_place(each.true, case), in_place(each.alarms, case)
        n_false = int(each.false.sum())
        kinds = np.append(np.where(each.found, "found", "missed"), ["false"] * n_false)
        starts = np.append(true.starts, alarms.starts[each.false])
        ends = np.append(true.ends, alarms.ends[each.false])
        offsets = each.offsets(case.without_ignored().axis, use_loc)
        delays = np.append(offsets, [np.nan] * n_false)

        order = starts.argsort(kind="stable")
        columns = {
            "kind": pd.Index(kinds[order].tolist(), dtype=str),
            "start": as_index(starts[order], axis.tz),
            "end": as_index(ends[order], axis.tz),
            "delay": pd.Index(delays[order]),
        }
        if axis.index is not None and holds_times(axis.index):
            columns["start_time"] = axis.locate(starts[order])
            columns["end_time"] = axis.locate(ends[order])
        parts.append(ReportPart({} if name is None else {"annotator": name}, columns))
    return parts


def stacked(parts: list[ReportPart]) -> pd.DataFrame:
    """Return one frame. Where a part lacks a column, its rows have no value there."""
    sizes = np.array([len(part.columns["kind"]) for part in parts])
    report = pd.DataFrame(index=pd.RangeIndex(sizes.sum()))
    for title in dict.fromkeys(title for part in parts for title in part.keys):
        keys = pd.Series([part.keys.get(title) for part in parts])
        report[title] = keys.repeat(sizes.tolist()).array
    for title in dict.fromkeys(title for part in parts for title in part.columns):
        has_it = np.array([title in part.columns for part in parts])
        first, *others = [part.columns[title] for part in compress(parts, has_it)]
        report[title] = pd.Series(
            first.append(others), report.index[has_it.repeat(sizes)]
        )
    return report


def detections_of(case: Case, tolerances: Tolerances) -> list[Detections]:
    """Return the detections against each annotator, without the ignored stretches."""
    overlays = case.without_ignored().event_overlays(False)
    return [detect(each, tolerances) for each in overlays]


def in_place(intervals: Intervals, case: Case) -> Intervals:
    """Return scored intervals where they lie in the whole series."""
    kept = case.without_ignored().kept
    if kept is None:
        return intervals
    starts = kept.original(intervals.starts)
    return Intervals(starts, np.maximum(kept.original(intervals.ends, "left"), starts))
