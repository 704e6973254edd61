"""What is kept of an argument once it is read."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, TypeAlias, TypeVar

import numpy as np

from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.numerics.arrays import Array

# What an argument was, as far as the last doubts need to know. Saved predictions keep
# these names, in their field "form".
#   "points"     change points, or alarms
#   "labels"     a label per sample, with no `form=` to confirm it
#   "transform"  the same, in the frame that sktime's transform returns
#   "table"      a table that came without `join=`
#   "events"     declared `Events`, or the alarms of an outlier detector
#   "segments"   anything else, about which no question is open
Kind: TypeAlias = Literal[
    "segments", "points", "labels", "transform", "table", "events"
]
Value = TypeVar("Value", Segmentation, Events)


@dataclass(eq=False, repr=False)
class Reading:
    """One argument on one axis, as a segmentation and as events.

    A study does not know yet which of the two its metrics will want. So if one of them
    cannot be built, the refusal is kept in its place, and raised when it is asked for.
    A value that nobody will ask for is None. The readings of one call make a ``Case``.
    """

    name: str
    kind: Kind
    segmentation: Segmentation | InputError | None
    events: Events | InputError | None
    came_as_rows: bool = False

    def __repr__(self) -> str:
        return repr(self.events if self.kind == "events" else self.segmentation)

    def as_segmentation(self) -> Segmentation:
        """Return the segmentation, or raise the refusal."""
        return _or_raise(self._joined if self.kind == "table" else self.segmentation)

    def as_events(self) -> Events:
        """Return the events, or raise the refusal."""
        return _or_raise(self.events)

    def value(self, view: View) -> Segmentation | Events:
        """Return what a metric with this view gets, or raise the refusal."""
        return self.as_events() if view is View.EVENTS else self.as_segmentation()

    @cached_property
    def _joined(self) -> Segmentation | InputError | None:
        """The segmentation, with a table's touching rows of one label joined."""
        side = self.segmentation
        if isinstance(side, Segmentation) and side.has_labels:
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

    @property
    def ignored(self) -> Stretches | None:
        """The stretches that are not scored, or None if there are none."""
        for value in self.segmentation, self.events:
            if isinstance(value, Segmentation | Events):
                return value.ignored
        return None

    def shown(self, as_events: bool = False) -> Segmentation | Events:
        """Return the one value to hand to the user, if possible the one asked for."""
        _, segmentation, events = self.content
        wants_events = as_events or self.kind == "events"
        if wants_events and events is not None:
            return events
        return self.as_events() if segmentation is None else self.as_segmentation()

    def with_edges(self, edges: Array, view: View) -> "Reading":
        """Return only what this view gets, with its edges at these places."""
        if view is View.EVENTS:
            return Reading(self.name, "events", None, self.as_events().moved(edges))
        side = self.as_segmentation()
        moved = side.rearranged(edges, np.arange(side.n_segments))
        return Reading(self.name, "segments", moved, None, self.came_as_rows)

    def scored_from(self, start: int) -> "Reading":
        """Return the same, with the samples before a position not to be scored."""
        if not start:
            return self
        _, segmentation, events = self.content
        twin = replace(self)
        if segmentation is not None:
            twin.segmentation = segmentation.replaced(scored_from=start)
        if events is not None:
            starts, ends = events.ignored or (events.starts[:0], events.ends[:0])
            ignored = Stretches.covering(np.append(0, starts), np.append(start, ends))
            twin.events = events.replaced(ignored=ignored)
        return twin

    def within(self, kept: Stretches) -> "Reading":
        """Return the part in these stretches, with the stretches laid end to end."""
        _, segmentation, events = self.content
        part = replace(self)
        if segmentation is not None:
            part.segmentation = segmentation.within(kept)
        if events is not None:
            part.events = events.within(kept)
        return part


def _or_raise(value: Value | InputError | None) -> Value:
    assert value is not None, "The argument was read for another view."
    if isinstance(value, InputError):
        raise value.after("")  # a copy, since raising it attaches a traceback
    return value
