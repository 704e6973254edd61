"""Make any form a ``Segmentation`` of the whole axis."""

import numpy as np

from sktime_segmetrics.convert.coordinates import show_span
from sktime_segmetrics.errors import InputError, Remedy
from sktime_segmetrics.inputs.doubts import ask_about_labels
from sktime_segmetrics.inputs.forms import Form, Labels, Points, Rows, Source
from sktime_segmetrics.inputs.labels import (
    check_case,
    check_spelling,
    from_labels,
    tidied,
)
from sktime_segmetrics.inputs.place_points import place_points
from sktime_segmetrics.inputs.rows import place_rows, settled_ends
from sktime_segmetrics.inputs.rulers import Ruler
from sktime_segmetrics.inputs.series import check_same_index
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, SampleAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation, cut_at, lay_out
from sktime_segmetrics.model.timeline import holds_times


def to_segmentation(form: Form, axis: Axis) -> Segmentation:
    """Return the segmentation of any form but ``Events``."""
    if isinstance(form, Points):
        return cut_at(place_points(form, axis), axis.start, axis.end, axis.tz)
    if isinstance(form, Labels):
        return _of_labels(form, axis)
    if isinstance(form, Rows):
        return _of_rows(form, axis)
    assert isinstance(form.value, Segmentation)
    return _of_value(form.value, axis, form.source.name)


def _of_labels(form: Labels, axis: Axis) -> Segmentation:
    name = form.source.name
    if form.index is not None and axis.index is not None:
        check_same_index(name, form.index, "X", axis.index)
    segmentation = from_labels(form.values, name, form.edges)
    literally = Remedy("If they are two", "Segmentation.from_labels(VALUES)")
    check_case(segmentation.names, name, literally)
    return segmentation


def _of_rows(rows: Rows, axis: Axis) -> Segmentation:
    # A table's rows stay apart until it is known whether a metric must ask about that.
    join, span = rows.source.keywords.join, (axis.start, axis.end)
    join = rows.origin != "table" if join is None else join
    if not len(rows.starts):
        return lay_out(rows.starts, rows.ends, rows.labels, span, axis.tz, join)
    placed = place_rows(rows, axis)
    ends, labels = settled_ends(placed), placed.rows.labels
    if labels is not None:
        check_case(labels := tidied(labels), rows.source.name)
    segmentation = lay_out(placed.starts, ends, labels, span, axis.tz, join)
    ask_about_labels(placed, has_gaps=segmentation.on_background)
    return segmentation


def _of_value(value: Segmentation, axis: Axis, name: str) -> Segmentation:
    if not value.n_segments:
        return cut_at(axis.no_places(), axis.start, axis.end, axis.tz)
    ruler = ruler_of(value, axis, name)
    places = ruler.place(value.edges, value.tz)
    if places[0] == places[-1]:
        raise ruler.outside_error(value.edges, value.tz)
    if ruler.unit != "position":
        value = value.rearranged(places, np.arange(value.n_segments), axis.tz)
    return value.padded(axis.start, axis.end)


def ruler_of(value: Segmentation | Events, axis: Axis, name: str) -> Ruler:
    """Return the ruler of a value, and refuse one that was read for another series.

    In a value, only integers are positions.
    """
    span, tz = value.span, value.tz
    kind = np.asarray(
        span or (value.edges if len(value.edges) else axis.start)
    ).dtype.kind
    if kind == "f" and axis.index is not None and holds_times(axis.index):
        raise InputError(
            f"{name} is in numbers that are no positions, but X has a time index. Read "
            'its table again, with X and with a unit such as unit="s".'
        )
    counts_samples = span is not None or not isinstance(axis, ContinuousAxis)
    ruler = Ruler(axis, "position" if kind == "i" and counts_samples else "index", name)
    if span is None or axis.span is None:
        return ruler
    if kind == "i" and isinstance(axis, SampleAxis) and span != axis.span:
        raise InputError(
            f"{name} is for {span[1] - span[0]} samples, but the series has {axis.end}."
        )
    if tuple(ruler.place(np.array(span), tz)) != axis.span:
        raise InputError(
            f"{name} was read for the stretch {show_span(*span, tz)}, and X reaches "
            "further. Read it again, with this X."
        )
    return ruler


def with_keywords(segmentation: Segmentation, source: Source) -> Segmentation:
    """Apply the keywords ``fill`` and ``ignore``."""
    fill, ignore = source.keywords.fill, frozenset(source.keywords.ignore)
    numbered = not segmentation.has_labels and not segmentation.labelled([None]).all()
    if numbered and (
        fill is not None or ignore & {*segmentation.labels.tolist()} - {None}
    ):
        raise InputError(
            f"{source.name} has no labels, so there are none to fill in or to ignore. "
            "Its segments are only numbered.",
            Remedy("To make the numbers labels", "as_segmentation(y, X).to_frame()"),
        )
    if fill is not None:
        check_spelling([fill], segmentation.labels, "fill")
        labels = (fill if label is None else label for label in segmentation.labels)
        join = source.keywords.join is not False
        segmentation = segmentation.relabelled(np.fromiter(labels, object), join)
    if ignore and segmentation.has_labels:
        check_spelling(ignore, segmentation.labels, "ignore")
    return segmentation.replaced(ignore=segmentation.ignore | ignore)
