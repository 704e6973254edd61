"""Segmentations and events as the frames that sktime's metrics and detectors take."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.errors import NotApplicableError
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.inputs.labels import is_binary
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.model.axis import SampleAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.values import has_values
from sktime_segmetrics.numerics.intervals import expanded


class FrameKind(Enum):
    """What the rows of a frame are."""

    SEGMENTS = auto()
    POINTS = auto()
    EVENTS = auto()
    # Points, unless the user gave intervals. sktime's own metrics of points convert or
    # refuse those themselves.
    AS_GIVEN = auto()

    @staticmethod
    def of(view: View, scitype: str) -> "FrameKind":
        """Return the kind that suits a metric's view and its tag ``scitype:y``."""
        if view is View.EVENTS:
            return FrameKind.EVENTS
        return FrameKind.POINTS if scitype == "points" else FrameKind.SEGMENTS


def sktime_frames(
    case: Case, kind: FrameKind
) -> Iterator[tuple[pd.DataFrame | None, pd.DataFrame, Any]]:
    """Yield ``y_true``, ``y_pred`` and ``X`` for each annotator, or once if none."""
    if kind is FrameKind.SEGMENTS:
        case.axis.check_known()
    X = _series_frame(case)
    y_pred = _frame(case.pred, kind, is_truth=False)
    if not case.truths:
        yield None, y_pred, X
    for true in case.truths.values():
        yield _frame(true, kind, is_truth=True), y_pred, X


def _series_frame(case: Case) -> Any:
    """Return ``X`` as a frame, which has no columns if there are no values."""
    X = case.kept_X
    if has_values(X):
        return pd.DataFrame(X)
    if isinstance(X, pd.Index):
        return pd.DataFrame(index=X)
    if isinstance(case.axis, SampleAxis) and case.axis.start == 0:
        return pd.DataFrame(index=pd.RangeIndex(case.axis.end))
    return X


def _frame(reading: Reading, kind: FrameKind, is_truth: bool) -> pd.DataFrame:
    if kind is FrameKind.EVENTS:
        return reading.as_events().to_frame()
    side = reading.as_segmentation()
    if kind is FrameKind.SEGMENTS:
        return segments_frame(side)
    if kind is FrameKind.POINTS:
        return points_frame(side)

    # Change points would lack a point at 0, and include the ends of events.
    events = reading.events
    if reading.kind in ("points", "events") and isinstance(events, Events):
        # Each alarmed sample is an alarm, but a long true event is still one event.
        if not is_truth or events.are_points:
            return samples_frame(events)
        return segments_frame(side)
    # The runs of 1s in 0s and 1s are intervals too.
    if reading.came_as_rows or side.has_gaps or is_binary(side):
        return segments_frame(side)
    return points_frame(side)


def points_frame(segmentation: Segmentation) -> pd.DataFrame:
    """Return sktime's frame of points, with a row for each change point."""
    return pd.DataFrame({"ilocs": segmentation.change_points})


def samples_frame(events: Events) -> pd.DataFrame:
    """Return sktime's frame of points, with a row for each sample in an event."""
    if events.starts.dtype.kind != "i":
        raise NotApplicableError("sktime's points are samples, and this axis has none.")
    _, samples = expanded(events.starts, events.ends)
    return pd.DataFrame({"ilocs": samples}, dtype=np.int64)


def segments_frame(segmentation: Segmentation) -> pd.DataFrame:
    """Return sktime's frame of segments, which has no row for a gap."""
    rows = ~segmentation.labelled({None})
    ignored = segmentation.ignored
    if ignored is not None:
        rows &= ~ignored.hold(segmentation.edges[:-1])
    return segmentation.to_frame()[rows].infer_objects().reset_index(drop=True)
