"""Read one segmentation onto an axis: normalise, list the readings, choose."""

import numpy as np

from sktime_segmetrics.inputs.choice import choose
from sktime_segmetrics.inputs.forms import Form, Keywords, Points, PointsOrLabels, Rows
from sktime_segmetrics.inputs.labels import (
    check_case,
    check_not_marks,
    check_not_scores,
    label_codes,
    tidy,
    unread_column_error,
)
from sktime_segmetrics.inputs.normalise import normalise
from sktime_segmetrics.inputs.obvious import obvious
from sktime_segmetrics.inputs.rulers import Ruler, has_time_index
from sktime_segmetrics.inputs.sequences import point_readings, sequence_readings
from sktime_segmetrics.inputs.tables import table_readings
from sktime_segmetrics.model.axis import Axis, OpenAxis, SampleAxis
from sktime_segmetrics.model.coordinates import check_positions, show_span
from sktime_segmetrics.model.segmentation import Segmentation


def read_on(
    y: object, axis: Axis, name: str, classes: bool = False, from_detector: bool = False
) -> Segmentation:
    """Read one segmentation onto an axis. ``classes`` says that labels are names."""
    if isinstance(axis, SampleAxis) and (plain := obvious(y, axis.end)):
        return plain
    form = normalise(y, name, True, Keywords())
    if from_detector and isinstance(form, PointsOrLabels):
        form = form._replace(from_detector=True)
    return on_axis(with_states(form) if classes else form, axis, name)


def with_states(form: Form) -> Form:
    """Declare that labels per sample are states, even if they look like marks."""
    return form._replace(no_marks=True) if isinstance(form, PointsOrLabels) else form


def on_axis(form: Form, axis: Axis, name: str) -> Segmentation:
    """Return a form as a segmentation of the whole axis."""
    return finished(form, placed(form, axis, name), axis, name)


def placed(form: Form, axis: Axis, name: str, continuous: bool = False) -> Segmentation:
    """Return a form in the coordinates of an axis, with no background around it."""
    if isinstance(form, Segmentation):
        return _declared(form, axis, name)
    if isinstance(form, Rows):
        return choose(table_readings(form, axis, name, continuous), name)
    if isinstance(form, Points):
        return choose(point_readings(form, axis, name), name)
    return choose(sequence_readings(form, axis, name), name)


def finished(
    form: Form, segmentation: Segmentation, axis: Axis, name: str
) -> Segmentation:
    """Pad a placed form to the ends of the axis, and check a table's labels."""
    segmentation = segmentation.padded(axis.start, axis.end)
    if not isinstance(form, Rows):
        return segmentation
    if form.labels is None:
        if form.constant_column and segmentation.names is not None:
            raise unread_column_error(name, form.constant_column)
        unread = form.distinct_column
        return segmentation.noting(unread_column=unread) if unread else segmentation
    segmentation = tidy(segmentation)
    if len(form.starts) > 1 and (label_codes(form.labels) < 0).all():
        raise ValueError(
            f"{name} has a column of labels that is empty, so all its segments would "
            "be one gap. Fill it in, or use as_segmentation(y, X, label=None)."
        )
    if form.needs_first_sample and len(form.starts) == axis.end:
        check_not_scores(segmentation, name)
        check_not_marks(segmentation, name)
    check_case(segmentation, name)
    return segmentation


def _declared(segmentation: Segmentation, axis: Axis, name: str) -> Segmentation:
    """Place a ``Segmentation``, in which only integers are positions."""
    edges, tz = segmentation.edges, segmentation.tz
    if isinstance(axis, OpenAxis):
        return segmentation
    integers = edges.dtype.kind == "i"
    if integers and isinstance(axis, SampleAxis):
        if segmentation.spans_series and (edges[0], edges[-1]) != (
            axis.start,
            axis.end,
        ):
            raise ValueError(
                f"{name} is for {edges[-1] - edges[0]} samples, but the series has "
                f"{axis.samples}."
            )
        check_positions(edges, axis.end, name)
        return segmentation
    if integers and segmentation.spans_series:
        raise ValueError(
            f"{name} counts samples, and a continuous axis has none. Pass the series, "
            "or its index, as X."
        )
    if edges.dtype.kind == "f" and has_time_index(axis):
        raise ValueError(
            f"{name} is in numbers that are no positions, but X.index holds times. "
            'Read its table with X, as in as_segmentation(y, X, unit="s").'
        )
    ruler = Ruler("index", axis, name)
    coordinates = ruler.coordinates(edges, tz)
    places = ruler.at(coordinates)
    if places[0] == places[-1]:
        raise ruler.outside_error(coordinates, tz)
    if segmentation.spans_series and (places[0], places[-1]) != (axis.start, axis.end):
        raise ValueError(
            f"{name} was read for the stretch {show_span(edges[0], edges[-1], tz)}, "
            "and X reaches further. Read it again, with this X."
        )
    return segmentation.rearranged(places, np.arange(segmentation.n_segments), axis.tz)
