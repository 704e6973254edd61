"""Alarms and anomalies: stretches on a background, which need not cover anything."""

from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, SequenceLike, as_column
from sktime_segmetrics.convert.coordinates import (
    MAX_POSITION,
    as_index,
    check_order,
    check_positions,
    segment_ends,
    show_span,
)
from sktime_segmetrics.model.segmentation import Segmentation, lay_out
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.numerics.arrays import Array, locked, union
from sktime_segmetrics.numerics.intervals import united

_UNITS_OF_PANDAS = "s", "ms", "us", "ns"
_PLAIN_DTYPES = ["i8", "f8", *(f"{k}8[{u}]" for k in "mM" for u in _UNITS_OF_PANDAS)]


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Events:
    """Alarms or anomalies, as sorted stretches ``[start, end)``. It cannot be changed.

    Two events may touch, and they never overlap. Event metrics read tables, points
    and masks as they are, and :func:`as_events` shows how.

    Parameters
    ----------
    starts, ends : sequence of positions or times
        The events, in any order. Those that overlap are united. In positions, an
        event whose end equals its start is that one sample.
    span : pair of positions or times, optional
        The start and the end of the whole series, if they are known.
    tz : tzinfo, optional
        The time zone of times that are given as ``datetime64`` in UTC.
    ignored : pair of arrays, optional
        The starts and the ends of the stretches that are not scored.

    Attributes
    ----------
    starts, ends : ndarray
        The first position of each event, and the position after its last.

    See Also
    --------
    as_events : Read any form, as the event metrics do.

    Examples
    --------
    >>> from sktime_segmetrics import Events
    >>> events = Events([1, 2, 5], [3, 4, 5])
    >>> events
    <Events: [1, 4), [5, 6)>
    >>> events.to_mask().astype(int)
    array([0, 1, 1, 1, 0, 1])
    """

    starts: Array
    ends: Array
    span: tuple[Any, Any] | None
    tz: tzinfo | None
    ignored: Stretches | None
    # Whether they were read from points. A run of samples is then several points.
    from_points: bool = False

    def __init__(
        self,
        starts: SequenceLike,
        ends: SequenceLike,
        *,
        span: tuple[Any, Any] | None = None,
        tz: tzinfo | None = None,
        ignored: Stretches | None = None,
    ) -> None:
        columns = as_column(starts, "starts"), as_column(ends, "ends")
        if len(columns[0]) != len(columns[1]):
            raise ValueError("starts and ends must have the same length.")
        if _are_coordinates(*columns):
            first, last = map(np.asarray, columns)
        else:
            first, last, zone = segment_ends(*columns, "Events")
            tz = zone or tz
        check_order(first, last, tz, "Events")
        if first.dtype.kind == "i":
            last = np.maximum(last, first + 1)
        first, last = united(first, last)
        if span is not None and len(first):
            if first[0] < span[0] or last[-1] > span[1]:
                shown = show_span(*span, tz)
                raise ValueError(f"The events reach beyond the span {shown}.")
        if ignored is not None:
            ignored = Stretches(*map(locked, ignored)) if len(ignored[0]) else None
        fields = {"span": span, "tz": tz, "ignored": ignored}
        self.__setstate__({"starts": first, "ends": last, **fields})

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        vars(self).update(starts=locked(self.starts), ends=locked(self.ends))

    def __len__(self) -> int:
        return len(self.starts)

    @property
    def edges(self) -> Array:
        """Each start, followed by its end."""
        return np.column_stack((self.starts, self.ends)).ravel()

    @property
    def are_points(self) -> bool:
        """Whether each event is one sample, or stands for consecutive points."""
        return self.from_points or bool((self.ends - self.starts == 1).all())

    def to_frame(self) -> pd.DataFrame:
        """Return sktime's frame, with an interval per event in the column ``ilocs``."""
        left, right = as_index(self.starts, self.tz), as_index(self.ends, self.tz)
        return pd.DataFrame(
            {"ilocs": pd.IntervalIndex.from_arrays(left, right, "left")}
        )

    def to_mask(self) -> Array:
        """Return True for each sample in an event, and False for the others.

        The mask is as long as the series. If that length is unknown, it stops at the
        end of the last event.
        """
        edges = np.concatenate(([0], self.edges))
        edges = np.append(edges, edges[-1] if self.span is None else self.span[1])
        check_positions(np.sort(edges), MAX_POSITION, "Events")
        is_event = np.arange(len(edges) - 1) % 2 == 1  # gaps and events take turns
        return np.repeat(is_event, np.diff(edges))

    def to_segmentation(self, start: Any, end: Any) -> Segmentation:
        """Return the series ``[start, end)``, with an unlabelled segment per event."""
        whole = lay_out(self.starts, self.ends, None, (start, end), self.tz)
        if self.ignored is None:
            return whole.replaced(on_background=True)
        # An ignored stretch becomes a segment, whose number is then ignored.
        edges = union((whole.edges, *self.ignored))
        unscored = self.ignored.hold(edges[:-1])
        gaps = whole.labelled([None])[whole.segment_at(edges[:-1])] & ~unscored
        cut = Segmentation(edges, gaps=gaps, tz=self.tz, spans_series=True)
        numbers = cut.labels[cut.segment_at(edges[:-1][unscored])]
        return cut.replaced(on_background=True, ignore=frozenset(numbers.tolist()))

    def replaced(self, **notes: Any) -> "Events":
        """Return the same events, with another ``span`` or ``from_points``."""
        twin = object.__new__(Events)
        vars(twin).update(vars(self), **notes)
        return twin

    def moved(self, edges: Array) -> "Events":
        """Return other events on the same series, given as ``edges`` has them."""
        return Events(
            edges[::2], edges[1::2], span=self.span, tz=self.tz, ignored=self.ignored
        )

    def within(self, kept: Stretches) -> "Events":
        """Return the events in these stretches, with the stretches laid end to end.

        Two events that come to touch only in this way are one, as in a mask.
        """
        starts, ends = kept.closed_up(self.starts), kept.closed_up(self.ends)
        kept_instants = (self.starts == self.ends) & kept.hold(self.starts)
        left = (starts < ends) | kept_instants
        starts, ends = starts[left], ends[left]
        were_apart = self.ends[left][:-1] < self.starts[left][1:]
        joined = (were_apart & (ends[:-1] == starts[1:])).nonzero()[0]
        whole = kept.closed_up(np.array([kept.starts[0], kept.ends[-1]]))
        ignored = None if self.ignored is None else self.ignored.within(kept)
        return Events(
            np.delete(starts, joined + 1),
            np.delete(ends, joined),
            span=tuple(whole),
            ignored=ignored,
        ).replaced(from_points=self.from_points)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Events):
            return NotImplemented
        return self._shown() == other._shown() and str(self.tz) == str(other.tz)

    def _shown(self) -> list[list[Any]]:
        arrays = self.starts, self.ends, *(self.ignored or ())
        return [as_index(array, self.tz).tolist() for array in arrays]

    def __repr__(self) -> str:
        rows = range(len(self)) if len(self) <= 6 else [0, 1, 2, -2, -1]
        shown = [show_span(self.starts[i], self.ends[i], self.tz) for i in rows]
        if len(self) > 6:
            shown.insert(3, "...")
        return f"<Events: {', '.join(shown) or 'none'}>"


def _are_coordinates(starts: Column, ends: Column) -> bool:
    """Say whether two columns need no conversion. Whole floats then stay floats."""
    if not (isinstance(starts, np.ndarray) and isinstance(ends, np.ndarray)):
        return False
    if starts.dtype != ends.dtype or starts.dtype not in _PLAIN_DTYPES:
        return False
    return bool(np.isfinite(starts).all() and np.isfinite(ends).all())
