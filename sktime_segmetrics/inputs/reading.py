"""One argument on one axis, as a segmentation and as events."""

from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.build_events import to_events
from sktime_segmetrics.inputs.build_segments import to_segmentation, with_keywords
from sktime_segmetrics.inputs.forms import (
    NO_KEYWORDS,
    Form,
    Labels,
    Points,
    Rows,
    Source,
    View,
)
from sktime_segmetrics.inputs.parse import name_form
from sktime_segmetrics.inputs.wording import worded
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.stretches import Stretches

# What an argument was. "transform" is labels in the frame that sktime's transform
# returns, "table" one that no `join=` came with, and "events" declared ``Events``.
Kind: TypeAlias = Literal[
    "segments", "points", "labels", "transform", "table", "events"
]


@dataclass(eq=False, slots=True)
class Reading:
    """Both values of an argument. In place of either there may be why it has none."""

    kind: Kind
    segmentation: Segmentation | InputError | None
    events: Events | InputError | None
    source: Source
    came_as_rows: bool = False

    @property
    def per_sample(self) -> bool:
        """Whether it came as a label per sample."""
        return self.kind in ("labels", "transform")

    @property
    def content(self) -> tuple[Kind, Segmentation | None, Events | None]:
        """All that a score depends on, with None in place of a refusal."""
        segmentation, events = self.segmentation, self.events
        return (
            self.kind,
            segmentation if isinstance(segmentation, Segmentation) else None,
            events if isinstance(events, Events) else None,
        )

    def shown(self, as_events: bool = False) -> Any:
        """Return the one value to hand to the user, if possible the one asked for."""
        kind, segmentation, events = self.content
        wanted = as_events or kind == "events"
        if segmentation is None or (wanted and events is not None):
            return events
        if kind == "table" and segmentation.has_labels:
            return segmentation.relabelled(segmentation.labels, join=True)
        return segmentation

    def within(self, kept: Stretches) -> "Reading":
        """Return the part in these stretches, with the stretches laid end to end."""
        kind, segmentation, events = self.content
        return Reading(
            kind,
            self.segmentation if segmentation is None else segmentation.within(kept),
            self.events if events is None else events.within(kept),
            self.source,
            self.came_as_rows,
        )


def read(form: Form, axis: Axis, only: View | None = None) -> Reading:
    """Read a form in both ways, or only as one view needs it."""
    source, kind = form.source, _kind(form)
    reading = Reading(kind, None, None, source, isinstance(form, Rows))
    if only is None or only.of_events or kind == "events":
        try:
            reading.events = to_events(form, axis)
        except InputError as error:
            reading.events = worded(error, source, "as_events")
        if kind == "events":
            return of_events(reading.events, axis, source)
    if only is None or not only.of_events:
        try:
            reading.segmentation = to_segmentation(form, axis)
            if source.keywords is not NO_KEYWORDS:
                reading.segmentation = with_keywords(reading.segmentation, source)
        except InputError as error:
            reading.segmentation = worded(error, source)
    return reading


def read_object(y: object, axis: Axis, name: str, as_events: bool = False) -> Reading:
    """Read an object in both ways, or declare it to be events. One way must work."""
    reading = y if isinstance(y, Reading) else read(name_form(y, name, axis), axis)
    if as_events and reading.events is not None:
        reading = of_events(reading.events, axis, reading.source)
    refusal = reading.segmentation
    if isinstance(refusal, InputError) and not isinstance(reading.events, Events):
        raise refusal
    return reading


def of_events(events: Events | InputError, axis: Axis, source: Source) -> Reading:
    """Return declared events. As a segmentation they are segments between gaps."""
    if isinstance(events, InputError):
        return Reading("events", events, events, source)
    if (events.starts == events.ends).any():
        no_segments = InputError(
            f"{source.name} has events without a length, which only event metrics can "
            "score. If they are change points, do not declare them to be events."
        )
        return Reading("events", no_segments, events, source)
    segmentation = events.to_segmentation(axis.start, axis.end)
    return Reading("events", segmentation, events, source)


def of_value(value: Segmentation | Events, axis: Axis) -> Reading:
    """Return a value of our own making, which lies on the axis, as a prediction."""
    if isinstance(value, Events):
        return of_events(value, axis, Source("y_pred"))
    return Reading("segments", value, None, Source("y_pred"))


def _kind(form: Form) -> Kind:
    if isinstance(form, Points):
        return "points"
    if isinstance(form, Labels):
        if form.source.keywords.label != "auto":
            return "segments"  # to name a column is to declare it to be labels
        return "transform" if form.origin == "transform" else "labels"
    if isinstance(form, Rows):
        unanswered = form.origin == "table" and form.source.keywords.join is None
        return "table" if unanswered else "segments"
    return "events" if isinstance(form.value, Events) else "segments"
