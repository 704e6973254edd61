"""What is kept of an argument once it is read."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, TypeAlias

from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.stretches import Stretches

# What an argument was, as far as the last doubts need to know. Saved predictions keep
# these names, in their field "form".
#   "points"     change points, or alarms
#   "labels"     a label per sample, with no `form=` to confirm it
#   "transform"  the same, in the frame that sktime's transform returns
#   "table"      a table that came without `join=`
#   "events"     declared `Events`
#   "segments"   anything else, about which no question is open
Kind: TypeAlias = Literal[
    "segments", "points", "labels", "transform", "table", "events"
]


@dataclass(eq=False)
class Reading:
    """One argument on one axis, as a segmentation and as events.

    A study does not know yet which of the two its metrics will want. So if one of them
    cannot be built, the refusal is kept in its place, and raised when it is asked for.
    A value that nobody will ask for is None.

    The readings of one call together are its ``Arguments``. From those, a metric gets a
    ``Case``, which holds only the one kind of value that the metric looks at.
    """

    name: str
    kind: Kind
    segmentation: Segmentation | InputError | None
    events: Events | InputError | None
    came_as_rows: bool = False

    def value(self, view: View) -> Any:
        """Return the value that a metric with this view gets, or raise the refusal."""
        value: object = self.segmentation
        if view is View.EVENTS:
            value = self.events
        elif self.kind == "table":
            value = self.joined
        if isinstance(value, InputError):
            raise value.after("")  # a copy, since raising it attaches a traceback
        return value

    @cached_property
    def joined(self) -> Segmentation | InputError | None:
        """The segmentation, with a table's touching rows of one label joined."""
        side = self.segmentation
        if self.kind == "table" and isinstance(side, Segmentation) and side.has_labels:
            return side.joined()
        return side

    @property
    def per_sample(self) -> bool:
        """Whether it is taken for labels only because it has a value per sample."""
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
        _, segmentation, events = self.content
        wants_events = as_events or self.kind == "events"
        if segmentation is None or (wants_events and events is not None):
            return events
        return self.joined

    def within(self, kept: Stretches) -> "Reading":
        """Return the part in these stretches, with the stretches laid end to end."""
        _, segmentation, events = self.content
        part = replace(self)
        if segmentation is not None:
            part.segmentation = segmentation.within(kept)
        if events is not None:
            part.events = events.within(kept)
        return part
