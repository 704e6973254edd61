"""Read one form: check it, place it on the axis, and build its values."""

from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs import doubts
from sktime_segmetrics.inputs.building import events as build_events
from sktime_segmetrics.inputs.building import segments as build_segments
from sktime_segmetrics.inputs.forms import (
    Declared,
    Form,
    Labels,
    Points,
    Rows,
    Source,
    View,
)
from sktime_segmetrics.inputs.parsing.objects import parse
from sktime_segmetrics.inputs.placing.points import place_points
from sktime_segmetrics.inputs.placing.rows import place_rows
from sktime_segmetrics.inputs.reading import Kind, Reading
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation


def read(form: Form, axis: Axis, view: View | None = None) -> Reading:
    """Build a form as a segmentation and as events, or only as one view needs it.

    A doubt about the form itself is raised at once. An error in building either value
    is kept in its place, and ``Reading.value`` raises it.
    """
    doubts.check_form(form, axis)
    name, kind = form.source.name, _kind(form)
    if kind == "events":
        return of_events(_events(form, axis), axis, name)

    reading = Reading(name, kind, None, None, came_as_rows=isinstance(form, Rows))
    # Labels per sample are their segmentation already, and a doubt may want to see it.
    needs_segments = view is not View.EVENTS or isinstance(form, Labels)
    needs_events = view is None or view is View.EVENTS
    if needs_segments:
        try:
            built = _segmentation(form, axis)
            reading.segmentation = build_segments.with_fill_and_ignore(
                built, form.source
            )
        except InputError as error:
            reading.segmentation = error.with_traceback(None)
    if needs_events:
        try:
            reading.events = _events(form, axis)
        except InputError as error:
            error.function = "as_events"
            reading.events = error.with_traceback(None)
    return reading


def _segmentation(form: Form, axis: Axis) -> Segmentation:
    if isinstance(form, Points):
        return build_segments.of_points(place_points(form, axis), axis)
    if isinstance(form, Labels) and form.source.keywords.form == "marks":
        return build_segments.of_points(build_segments.marked_places(form, axis), axis)
    if isinstance(form, Labels):
        return build_segments.of_labels(form, axis)
    if isinstance(form, Declared):
        assert isinstance(form.value, Segmentation)
        return build_segments.of_declared(form.value, axis, form.source.name)
    if not len(form.starts):
        return build_segments.of_no_rows(form, axis)
    placed = place_rows(form, axis)
    segmentation = build_segments.of_rows(placed)
    doubts.check_segments(placed, segmentation)
    return segmentation


def _events(form: Form, axis: Axis) -> Events:
    source = form.source
    if isinstance(form, Points):
        build_events.check_no_labels_named(source)
        return build_events.of_points(place_points(form, axis, as_samples=True), axis)
    if isinstance(form, Labels) and source.keywords.form == "marks":
        build_events.check_no_labels_named(source)
        return build_events.of_points(build_segments.marked_places(form, axis), axis)
    if isinstance(form, Declared) and isinstance(form.value, Events):
        return build_events.of_declared(form.value, axis, source)
    if isinstance(form, Labels):
        build_events.check_no_transform(form)
    if not isinstance(form, Rows):
        return build_events.of_segmentation(_segmentation(form, axis), axis, source)
    if not len(form.starts):
        return build_events.of_points(axis.no_places(), axis)
    placed = place_rows(form, axis)
    events = build_events.of_rows(placed)
    doubts.check_events(placed, events)
    return events


def _kind(form: Form) -> Kind:
    keywords = form.source.keywords
    if isinstance(form, Points) or keywords.form == "marks":
        return "points"
    if isinstance(form, Labels) and keywords.form is None:
        return "transform" if form.origin == "transform" else "labels"
    if isinstance(form, Rows) and form.origin == "table" and keywords.join is None:
        return "table"
    if isinstance(form, Declared) and isinstance(form.value, Events):
        return "events"
    return "segments"


def read_object(y: object, axis: Axis, name: str, as_events: bool = False) -> Reading:
    """Read an object in both ways, or declare it to be events. One way must work."""
    reading = y if isinstance(y, Reading) else read(parse(y, Source(name), axis), axis)
    if as_events:
        return of_events(reading.as_events(), axis, reading.name)
    if isinstance(reading.segmentation, InputError):
        if not isinstance(reading.events, Events):
            raise reading.segmentation
    return reading


def of_events(events: Events, axis: Axis, name: str) -> Reading:
    """Return declared events. As a segmentation they are segments between gaps."""
    if (events.starts == events.ends).any():
        no_segments = InputError(
            f"{name} has events without a length, which only event metrics can score. "
            "If they are change points, do not declare them to be events."
        )
        return Reading(name, "events", no_segments, events)
    return Reading(name, "events", events.to_segmentation(axis.start, axis.end), events)


def of_value(value: Segmentation | Events, axis: Axis) -> Reading:
    """Return a value of our own making, which lies on the axis, as a prediction."""
    if isinstance(value, Events):
        return of_events(value, axis, "y_pred")
    return Reading("y_pred", "segments", value, None)
