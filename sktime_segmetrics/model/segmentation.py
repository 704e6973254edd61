"""The value that every input form becomes."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from datetime import tzinfo
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, SequenceLike, as_column
from sktime_segmetrics.convert.coordinates import (
    MAX_POSITION,
    as_coordinates,
    as_index,
    check_length,
    check_order,
    check_positions,
    segment_ends,
    show_span,
)
from sktime_segmetrics.convert.numbering import NumberedLabels, numbered, with_gaps
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.numerics.arrays import Array, distinct, locked, run_starts, union

# Labels per sample are kept as they are if their runs are shorter than this on average.
_SHORT_RUN = 16
_NOTES = {"ignore", "scored_from", "categories", "spans_series", "on_background"}


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Segmentation:
    """A series cut into consecutive segments ``[start, end)``. It cannot be changed.

    Segments that share a label are one state. Metrics read frames, lists and arrays
    as they are, and :func:`as_segmentation` shows how. The ``from_`` methods take
    their arguments literally, and ask no questions.

    Parameters
    ----------
    edges : sequence of positions or times
        The start of each segment, and then the end of the last, strictly increasing.
    labels : sequence, optional
        A label per segment. A missing label makes a gap. Without labels, each segment
        is a state of its own, numbered from 0.
    gaps : array of bool, optional
        Which segments are gaps. All gaps together are one state, the background.
    tz : tzinfo, optional
        The time zone of edges that are given as ``datetime64`` in UTC.
    spans_series : bool, default=False
        Whether the first and the last edge are the ends of the series. If not, the
        rest of a longer series is a gap.
    join : bool, default=True
        Whether neighbours with the same label are one segment.

    See Also
    --------
    as_segmentation : Read any form, as the metrics do.

    Examples
    --------
    >>> from sktime_segmetrics import Segmentation
    >>> segmentation = Segmentation.from_labels(["a", "a", "b", "a"])
    >>> segmentation.change_points
    array([2, 3])
    >>> segmentation.to_frame()
        ilocs labels
    0  [0, 2)      a
    1  [2, 3)      b
    2  [3, 4)      a
    """

    # Besides these fields there are `edges` and `states`. Both are stored at once,
    # unless there are `samples` to compute them from.
    tz: tzinfo | None = None
    spans_series: bool = True
    # Whether the labels were given, and are not only the segments' numbers.
    has_labels: bool = False
    # The state of each sample, if the labels change so often that this is cheaper to
    # score than their segments. Most metrics then never ask for the segments.
    samples: Array | None = None
    # Each state's label, with None for the background. If the whole field is None,
    # the labels are 0, 1, 2 and so on.
    names: Array | None = None
    # The labels in the order of the categorical that they came from.
    categories: tuple[Hashable, ...] = ()
    # The labels whose stretches are not scored.
    ignore: frozenset[Hashable] = frozenset()
    # The samples before this position are not scored either.
    scored_from: int = 0
    join: bool = True
    # Whether unlabelled segments are events on a background, even if no gap is left.
    on_background: bool = False

    def __init__(
        self,
        edges: SequenceLike,
        labels: "SequenceLike | NumberedLabels | None" = None,
        *,
        gaps: Array | None = None,
        tz: tzinfo | None = None,
        spans_series: bool = False,
        join: bool = True,
    ) -> None:
        edges, tz = _checked_edges(edges, tz)
        has_gaps = gaps is not None and bool(np.any(gaps))
        states = names = None
        if labels is not None or has_gaps:
            edges, states, names = _states(edges, labels, gaps, join)
        self._store(
            edges=edges,
            states=states,
            names=names,
            tz=tz,
            spans_series=spans_series,
            join=join,
            has_labels=labels is not None,
            categories=_categories_of(labels),
            on_background=has_gaps and labels is None,
        )

    def _store(self, **fields: Any) -> "Segmentation":
        for key, value in fields.items():
            vars(self)[key] = locked(value) if isinstance(value, np.ndarray) else value
        return self

    def __setstate__(self, fields: dict[str, Any]) -> None:
        self._store(**fields)

    @cached_property
    def edges(self) -> Array:
        """The start of each segment, and then the end of the last."""
        assert self.samples is not None
        return locked(np.append(run_starts(self.samples), len(self.samples)))

    @cached_property
    def states(self) -> Array | None:
        """Each segment's state, numbered by first appearance. None if none recurs."""
        assert self.samples is not None
        if self.n_states == self.n_segments:
            return None
        return locked(self.samples[self.edges[:-1]].astype(np.intp))

    def replaced(self, **notes: Any) -> "Segmentation":
        """Return the same segments, with other notes on them, such as ``ignore``."""
        if notes.keys() - _NOTES:
            raise TypeError(f"Not all of {[*notes]} can be replaced.")
        twin = object.__new__(Segmentation)
        vars(twin).update(vars(self), **notes)
        return twin

    @staticmethod
    def from_change_points(points: SequenceLike, n: int) -> "Segmentation":
        """Cut a series before each of some positions.

        Parameters
        ----------
        points : sequence of int
            The first sample of each new segment, in any order. 0, n and repeats are
            dropped.
        n : int
            The number of samples.
        """
        positions = distinct(as_coordinates(as_column(points, "points"), "points")[0])
        n = check_length(n, "n")
        check_positions(positions, n, "points")
        return cut_at(positions, 0, n)

    @staticmethod
    def from_labels(labels: SequenceLike) -> "Segmentation":
        """Read one label per sample.

        Parameters
        ----------
        labels : sequence
            Any hashable values. Missing ones together form the background.
        """
        column = as_column(labels, "labels")
        n = check_length(len(column), "labels")
        # numpy compares numbers and its own text quickly. Other labels are numbered.
        found = None
        if not isinstance(column, np.ndarray) or column.dtype == object:
            found = numbered(column)
        keys = column if found is None else found[0]
        changes = np.asarray(keys[1:] != keys[:-1])
        if np.count_nonzero(changes) * _SHORT_RUN < n:
            starts = np.append(0, changes.nonzero()[0] + 1)
            return Segmentation(np.append(starts, n), column[starts], spans_series=True)

        samples, names = found or numbered(column)
        return object.__new__(Segmentation)._store(
            samples=samples.astype(np.min_scalar_type(len(names)), copy=False),
            names=names,
            has_labels=True,
            categories=_categories_of(column),
        )

    @staticmethod
    def from_intervals(
        starts: SequenceLike, ends: SequenceLike, labels: "SequenceLike | None" = None
    ) -> "Segmentation":
        """Read segments ``[start, end)``, in any order. Empty ones are left out.

        Parameters
        ----------
        starts, ends : sequence
            Whole numbers are positions. Fractions and times are values of the index.
        labels : sequence, optional
            A label per segment. Without any, each is a state of its own. Gaps, and
            segments with a missing label, form the background.
        """
        name = "the segmentation"
        columns = as_column(starts, "starts"), as_column(ends, "ends")
        names = None if labels is None else as_column(labels, "labels")
        lengths = [len(column) for column in (*columns, names) if column is not None]
        if len(set(lengths)) > 1:
            raise ValueError(
                f"starts, ends and labels must have one length, but have {lengths}."
            )
        first, last, tz = segment_ends(*columns, name)
        rows = np.lexsort((last, first))
        names = None if names is None else names[rows]
        check_order(first[rows], last[rows], tz, name.capitalize())
        check_no_overlap(first[rows], last[rows], tz, name.capitalize())
        return lay_out(first[rows], last[rows], names, None, tz)

    @property
    def change_points(self) -> Array:
        """The start of every segment but the first. Zoned times are in UTC."""
        return self.edges[1:-1]

    @property
    def span(self) -> tuple[Any, Any] | None:
        """The start and the end of the whole series, if they are known."""
        if not self.spans_series:
            return None
        if self.samples is not None:
            return 0, len(self.samples)
        return self.edges[0], self.edges[-1]

    @property
    def n_segments(self) -> int:
        """The number of segments, gaps included."""
        return max(len(self.edges) - 1, 0)

    @property
    def n_states(self) -> int:
        """The number of states, the background included."""
        return self.n_segments if self.names is None else len(self.names)

    @property
    def may_recur(self) -> bool:
        """False only if each segment is known to be a state of its own."""
        return self.samples is not None or self.states is not None

    @property
    def has_short_runs(self) -> bool:
        """Whether its samples are quicker to go through than its segments."""
        if self.samples is not None:
            return True
        return bool((self.n_segments - 1) * _SHORT_RUN >= self.edges[-1])

    @property
    def has_gaps(self) -> bool:
        """Whether any segment is background."""
        return self.names is not None and bool(pd.isna(self.names).any())

    def sample_states(self) -> Array:
        """Return the state number of each sample."""
        if self.samples is not None:
            return self.samples
        states = self.segment_states.astype(np.min_scalar_type(self.n_states))
        return states.repeat(np.diff(self.edges))

    @property
    def segment_states(self) -> Array:
        """The state number of each segment."""
        return self.state_of(np.arange(self.n_segments))

    @property
    def state_labels(self) -> Array:
        """The label of each state, with None for the background."""
        return self.label_of(np.arange(self.n_states))

    @property
    def labels(self) -> Array:
        """The label of each segment, with None for the background."""
        return self.label_of(self.segment_states)

    @property
    def label_set(self) -> set[Hashable]:
        """The labels that were given, without the background."""
        if self.names is None or not self.has_labels:
            return set()
        return set(self.names.tolist()) - {None}

    @property
    def ignored(self) -> Stretches | None:
        """The stretches that are not scored, or None if there are none."""
        if not (self.ignore or self.scored_from):
            return None
        rows = self._in_ignore()
        starts, ends = self.edges[:-1][rows], self.edges[1:][rows]
        if self.scored_from:
            starts, ends = np.append(0, starts), np.append(self.scored_from, ends)
        return Stretches.covering(starts, ends) if len(starts) else None

    def _in_ignore(self) -> Array:
        labels = self.state_labels.tolist()
        found = np.array([label in self.ignore for label in labels], dtype=bool)
        return np.asarray(found[self.segment_states])

    def segment_at(self, places: Array) -> Array:
        """Return the number of the segment that holds each place."""
        return np.asarray(self.edges.searchsorted(places, side="right") - 1)

    def state_of(self, segments: Array) -> Array:
        """Return the state numbers of the segments with these numbers."""
        return segments if self.states is None else self.states[segments]

    def label_of(self, states: Array) -> Array:
        """Return the labels of the states with these numbers."""
        return states if self.names is None else self.names[states]

    def labelled(self, labels: Collection[Hashable]) -> Array:
        """Return which segments have one of these labels. None is the background."""
        if self.names is not None and self.has_labels:
            found = np.array([name in labels for name in self.names.tolist()], bool)
        elif self.names is not None and None in labels:
            found = pd.isna(self.names)
        else:  # the numbers of unlabelled segments are no labels
            found = np.zeros(self.n_states, dtype=bool)
        return found if self.states is None else found[self.states]

    def to_frame(self) -> pd.DataFrame:
        """Return sktime's segment frame, with the columns ``ilocs`` and ``labels``."""
        breaks = as_index(self.edges, self.tz)
        ilocs = pd.IntervalIndex.from_breaks(breaks, closed="left")
        return pd.DataFrame({"ilocs": ilocs, "labels": self.labels})

    def to_labels(self) -> Array:
        """Return one label per sample, from position 0 to the last end."""
        if not self.n_segments:
            return np.empty(0, np.int64)
        check_positions(self.edges, MAX_POSITION, "The segmentation")
        padded = self.padded(0, self.edges[-1])
        return np.repeat(padded.labels, np.diff(padded.edges))

    def moved(self, edges: Array) -> "Segmentation":
        """Return the same segments and labels, between other edges."""
        if len(edges) != len(self.edges):
            raise ValueError(f"{len(self.edges)} edges cannot move to {len(edges)}.")
        edges, _ = _checked_edges(edges, self.tz)
        return self.replaced()._store(edges=edges, states=self.states, samples=None)

    def rearranged(
        self, edges: Array, segments: Array, tz: tzinfo | None = None
    ) -> "Segmentation":
        """Return a whole series that has these segments between these edges.

        The segment -1 is the background, and those that get no length are left out.
        So the edges 0, 2, 2, 5 with the segments -1, 0, 1 give a gap up to 2, and then
        this segmentation's second segment.
        """
        kept = edges[1:] > edges[:-1]
        starts, segments = edges[:-1][kept], segments[kept]
        firsts = run_starts(segments)
        edges, segments = np.append(starts[firsts], edges[-1]), segments[firsts]
        labels = self.labels[segments] if self.has_labels else None
        gaps = (segments < 0) | self.labelled([None])[segments]
        new = Segmentation(
            edges, labels, gaps=gaps, tz=tz, spans_series=True, join=self.join
        )
        ignore = self.ignore
        if ignore - {None} and not self.has_labels:  # the segments have new numbers
            places = edges[:-1][self._in_ignore()[segments] & (segments >= 0)]
            ignore = frozenset(new.labels[new.segment_at(places)].tolist())
        return new.replaced(
            ignore=ignore,
            categories=self.categories,
            on_background=self.on_background or new.on_background,
        )

    def padded(self, start: Any, end: Any) -> "Segmentation":
        """Return the series ``[start, end)``, with a gap on either side of this."""
        if self.edges[0] == start and self.edges[-1] == end:
            return self if self.spans_series else self.replaced(spans_series=True)
        segments = np.concatenate(([-1], np.arange(self.n_segments), [-1]))
        edges = np.concatenate(([start], self.edges, [end]))
        return self.rearranged(edges, segments, self.tz)

    def within(self, kept: Stretches) -> "Segmentation":
        """Return the part in these stretches, with the stretches laid end to end."""
        part = self.rearranged(kept.closed_up(self.edges), np.arange(self.n_segments))
        if not self.scored_from:
            return part
        [scored_from] = kept.closed_up(np.array([self.scored_from])).tolist()
        return part.replaced(scored_from=scored_from)

    def relabelled(self, labels: Array, join: bool) -> "Segmentation":
        """Return the same series with another label for each segment."""
        new = Segmentation(
            self.edges, labels, tz=self.tz, spans_series=self.spans_series, join=join
        )
        return new.replaced(
            ignore=self.ignore, scored_from=self.scored_from, categories=self.categories
        )

    def joined(self) -> "Segmentation":
        """Return the same series, with neighbours of one label as one segment."""
        states = self.states
        if states is None or (states[1:] != states[:-1]).all():
            return self.replaced()._store(join=True)
        return self.relabelled(self.labels, join=True)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Segmentation):
            return NotImplemented
        kinds = {self.edges.dtype.kind, other.edges.dtype.kind}
        return (
            (len(kinds) == 1 or kinds == {"i", "f"})
            and str(self.tz) == str(other.tz)
            and np.array_equal(self.edges, other.edges)
            and self.labels.tolist() == other.labels.tolist()
            and np.array_equal(self._in_ignore(), other._in_ignore())
            and self.scored_from == other.scored_from
        )

    def __repr__(self) -> str:
        text = f"edges {_some(as_index(self.edges, self.tz))}"
        if self.names is not None:
            text += f", labels {_some(self.labels)}"
        if self.ignore:
            text += (
                f", ignoring {_some(np.array(sorted(map(show_label, self.ignore))))}"
            )
        if self.scored_from:
            text += f", scored from {self.scored_from}"
        return f"<Segmentation: {text}>"


def _some(values: Any) -> str:
    """Show up to ten values, or else the first three and the last two."""
    if len(values) <= 10:
        shown = list(map(show_label, values))
    else:
        shown = [*map(show_label, values[:3]), "...", *map(show_label, values[-2:])]
    return f"[{', '.join(shown)}]"


def _categories_of(labels: object) -> tuple[Hashable, ...]:
    if isinstance(labels, NumberedLabels):
        return labels.categories
    return tuple(getattr(getattr(labels, "dtype", None), "categories", ()))


def _checked_edges(edges: Any, tz: tzinfo | None) -> tuple[Array, tzinfo | None]:
    # An array of floats stays one even if they are whole, for a continuous axis.
    is_array = type(edges) is np.ndarray and edges.ndim == 1
    if not (is_array and edges.dtype in (np.int64, np.float64)):
        edges, zone = as_coordinates(as_column(edges, "edges"), "edges")
        tz = zone or tz
    if len(edges):
        rising = len(edges) > 1 and (edges[1:] > edges[:-1]).all()
        finite = edges.dtype.kind in "mM" or max(-edges[0], edges[-1]) <= MAX_POSITION
        if not (rising and finite):
            raise ValueError(
                f"edges must be two or more finite values that increase: {edges}."
            )
    return edges, tz if edges.dtype.kind == "M" else None


def _states(
    edges: Array, labels: Any, gaps: Array | None, join: bool
) -> tuple[Array, Array | None, Array]:
    """Return the edges, the states and their names, with equal neighbours joined."""
    count = max(len(edges) - 1, 0)
    gaps = np.zeros(count, bool) if gaps is None else np.asarray(gaps, bool)
    if labels is None:  # the segments between the gaps get the numbers 0, 1, 2, ...
        labels = (~gaps).cumsum() - 1
    if not isinstance(labels, NumberedLabels):
        labels = as_column(labels, "labels")
    if not len(labels) == len(gaps) == count:
        raise ValueError(f"{count} segments need as many labels, not {len(labels)}.")

    states, names = numbered(labels)
    states = states.astype(np.intp, copy=False)
    if gaps.any():
        gaps = gaps | pd.isna(names)[states]
        states, names = with_gaps(np.where(gaps, -1, states), names)

    # Neighbours with equal keys are joined. Gaps are joined in any case.
    keys = states
    if not join:
        keys = np.where(pd.isna(names)[states], -1, np.arange(count))
    firsts = run_starts(keys)
    if len(firsts) < count:
        edges, states = np.append(edges[firsts], edges[-1]), states[firsts]
    recurs = len(names) < len(states)
    return edges, states if recurs else None, names


def cut_at(
    points: Array, start: Any, end: Any, tz: tzinfo | None = None
) -> Segmentation:
    """Cut the series ``[start, end)`` at strictly increasing points on it."""
    edges = np.empty(len(points) + 2, points.dtype)
    edges[0], edges[1:-1], edges[-1] = start, points, end
    edges.setflags(write=False)
    # A point at the start or at the end cuts nothing.
    first = 1 if edges[1] == start else 0
    stop = -1 if edges[-2] == end else None
    # These edges are new and valid, so the constructor need not check and copy them.
    new = object.__new__(Segmentation)
    vars(new).update(edges=edges[first:stop], states=None, tz=tz)
    return new


def check_no_overlap(starts: Array, ends: Array, tz: tzinfo | None, name: str) -> None:
    """Refuse segments, sorted by start, that overlap."""
    starts, ends = starts[starts < ends], ends[starts < ends]
    clashes = starts[1:] < ends[:-1]
    if clashes.any():
        row = clashes.argmax()
        first = show_span(starts[row], ends[row], tz)
        second = show_span(starts[row + 1], ends[row + 1], tz)
        raise InputError(f"{name} has overlapping segments: {first} and {second}.")


def lay_out(
    starts: Array,
    ends: Array,
    labels: "Column | NumberedLabels | None",
    span: tuple[Any, Any] | None,
    tz: tzinfo | None,
    join: bool = True,
) -> Segmentation:
    """Put sorted rows on the series ``span``, with gaps where there is no row."""
    kept = (starts < ends).nonzero()[0]  # rows without length are left out
    if 0 < len(kept) == len(starts):
        touching = not np.count_nonzero(starts[1:] != ends[:-1])
        if touching and span == (starts[0], ends[-1]):  # there are no gaps to find
            if labels is None:
                return cut_at(starts, starts[0], ends[-1], tz)
            edges = np.append(starts, ends[-1])
            return Segmentation(edges, labels, tz=tz, spans_series=True, join=join)

    parts = [starts[kept], ends[kept]] if len(kept) else []
    if span is not None:
        parts.append(np.array(span))
    edges = union(parts) if parts else np.empty(0, np.int64)
    # For each segment between the edges: its row, or -1 if it is a gap.
    rows = np.full(max(len(edges) - 1, 0), -1)
    if len(kept):
        rows[edges.searchsorted(starts[kept])] = kept
    if labels is not None:
        labels = labels[rows] if len(labels) else np.full(len(rows), None)
    return Segmentation(
        edges, labels, gaps=rows < 0, tz=tz, spans_series=span is not None, join=join
    )


def show_label(label: object) -> str:
    """Return a label as text, with a word for the background."""
    return "(gap)" if pd.isna(np.array([label], object)).all() else str(label)


def shared_states(
    first: Segmentation, second: Segmentation
) -> tuple[Array, Array, Array]:
    """Return the labels of two sides together, and each state's number among them."""
    joined = np.concatenate((first.state_labels, second.state_labels), dtype=object)
    codes = pd.factorize(joined, use_na_sentinel=False)[0]
    # Taken from `joined`, since pandas would make a NaN of the background's None.
    shared = joined[np.unique(codes, return_index=True)[1]]
    return shared, codes[: first.n_states], codes[first.n_states :]


def shared_codes(first: Segmentation, second: Segmentation) -> tuple[Array, Array]:
    """Return a code per segment for each side, equal where the labels are."""
    _, first_codes, second_codes = shared_states(first, second)
    return first_codes[first.segment_states], second_codes[second.segment_states]
