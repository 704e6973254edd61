"""The value that every input form becomes."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, SequenceLike, as_column, as_plain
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
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.numerics.arrays import Array, distinct, locked, run_starts, union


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

    edges: Array
    tz: tzinfo | None
    spans_series: bool = True
    # Whether the labels were given, and are not only the segments' numbers.
    has_labels: bool = False
    # Each segment's state, numbered by first appearance. None if no state recurs.
    states: Array | None = None
    # Each state's label, with None for the background. If the whole field is None,
    # the labels are 0, 1, 2 and so on.
    names: Array | None = None
    # The labels in the order of the categorical that they came from.
    categories: tuple[Hashable, ...] = ()
    # The labels whose stretches are not scored.
    ignore: frozenset[Hashable] = frozenset()
    join: bool = True
    # Whether unlabelled segments are events on a background, even if no gap is left.
    on_background: bool = False

    def __init__(
        self,
        edges: SequenceLike,
        labels: "SequenceLike | None" = None,
        *,
        gaps: Array | None = None,
        tz: tzinfo | None = None,
        spans_series: bool = False,
        join: bool = True,
    ) -> None:
        edges, tz = _checked_edges(edges, tz)
        fields: dict[str, Any] = {"tz": tz, "spans_series": spans_series, "join": join}
        fields |= {"edges": edges, "has_labels": labels is not None}
        if labels is not None or (gaps is not None and np.any(gaps)):
            fields |= _states(edges, labels, gaps, join)
            fields["on_background"] = labels is None
        self.__setstate__(fields)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        for key, value in fields.items():
            vars(self)[key] = locked(value) if isinstance(value, np.ndarray) else value

    def replaced(self, **notes: Any) -> "Segmentation":
        """Return the same segments, with other notes on them, such as ``ignore``."""
        if notes.keys() - {"ignore", "categories", "spans_series", "on_background"}:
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
        starts = label_runs(column)
        return Segmentation(np.append(starts, n), column[starts], spans_series=True)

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
        return tuple(self.edges[[0, -1]]) if self.spans_series else None

    @property
    def n_segments(self) -> int:
        """The number of segments, gaps included."""
        return max(len(self.edges) - 1, 0)

    @property
    def n_states(self) -> int:
        """The number of states, the background included."""
        return self.n_segments if self.names is None else len(self.names)

    @property
    def segment_states(self) -> Array:
        """The state number of each segment."""
        return self.state_of(np.arange(self.n_segments))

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
        if not self.ignore:
            return None
        rows = self._in_ignore()
        if not rows.any():
            return None
        return Stretches.covering(self.edges[:-1][rows], self.edges[1:][rows])

    def _in_ignore(self) -> Array:
        labels = self.label_of(np.arange(self.n_states)).tolist()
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
        if self.names is None or not self.has_labels:
            found = np.zeros(self.n_states, dtype=bool)
            if self.names is not None and None in labels:
                found = pd.isna(self.names)
        else:
            found = np.array([name in labels for name in self.names.tolist()], bool)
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
        twin = self.replaced()
        twin.__setstate__({"edges": _checked_edges(edges, self.tz)[0]})
        return twin

    def rearranged(
        self, edges: Array, segments: Array, tz: tzinfo | None = None
    ) -> "Segmentation":
        """Return a whole series that has these segments between these edges.

        The segment -1 is the background, and those that get no length are left out.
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
        return self.rearranged(kept.closed_up(self.edges), np.arange(self.n_segments))

    def relabelled(self, labels: Array, join: bool) -> "Segmentation":
        """Return the same series with another label for each segment."""
        new = Segmentation(
            self.edges, labels, tz=self.tz, spans_series=self.spans_series, join=join
        )
        return new.replaced(ignore=self.ignore, categories=self.categories)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Segmentation):
            return NotImplemented
        kinds = [s.edges.dtype.kind.replace("i", "f") for s in (self, other)]
        return (
            kinds[0] == kinds[1]
            and str(self.tz) == str(other.tz)
            and np.array_equal(self.edges, other.edges)
            and self.labels.tolist() == other.labels.tolist()
            and np.array_equal(self._in_ignore(), other._in_ignore())
        )

    def __repr__(self) -> str:
        def some(values: Any) -> str:
            ends = values if len(values) <= 10 else values[[0, 1, 2, -2, -1]]
            shown = [show_label(value) for value in ends]
            if len(values) > 10:
                shown.insert(3, "...")
            return f"[{', '.join(shown)}]"

        text = f"edges {some(as_index(self.edges, self.tz))}"
        if self.names is not None:
            text += f", labels {some(self.labels)}"
        if self.ignore:
            text += f", ignoring {some(np.array(sorted(map(show_label, self.ignore))))}"
        return f"<Segmentation: {text}>"


def label_runs(labels: Column) -> Array:
    """Return the positions at which a run of equal labels starts."""
    if isinstance(labels, pd.Categorical):
        return run_starts(labels.codes)
    if isinstance(labels, np.ndarray) and labels.dtype != object:
        return run_starts(labels)
    return run_starts(pd.factorize(labels)[0])


def _checked_edges(edges: Any, tz: tzinfo | None) -> tuple[Array, tzinfo | None]:
    plain = type(edges) is np.ndarray and edges.ndim == 1
    if not (plain and edges.dtype.str[1:] in ("i8", "f8")):
        edges, zone = as_coordinates(as_column(edges, "edges"), "edges")
        tz = zone or tz
    if len(edges) and not (
        np.count_nonzero(edges[1:] > edges[:-1]) == len(edges) - 1 > 0
        and (
            edges.dtype.kind in "mM"
            or max(-edges.item(0), edges.item(-1)) <= MAX_POSITION
        )
    ):
        raise ValueError(
            f"edges must be two or more finite values that strictly increase: {edges}."
        )
    return edges, tz if edges.dtype.kind == "M" else None


def _states(
    edges: Array, labels: Any, gaps: Array | None, join: bool
) -> dict[str, Any]:
    """Return the fields that labels and gaps decide."""
    k = max(len(edges) - 1, 0)
    gaps = np.zeros(k, dtype=bool) if gaps is None else np.asarray(gaps, dtype=bool)
    labels = (~gaps).cumsum() - 1 if labels is None else as_column(labels, "labels")
    if not len(labels) == len(gaps) == k:
        raise ValueError(f"{k} segments need {k} labels, but have {len(labels)}.")
    states, found = pd.factorize(labels)
    plain = isinstance(found, np.ndarray) and found.dtype.kind in "iufbO"
    names = found if plain else as_plain(found)
    states[gaps] = -1
    if k and states.min() < 0:
        states, order = pd.factorize(states)
        names = np.append(names.astype(object), np.array([None]))[order]
    # Gaps are joined in any case. Without join, a number sets the others apart.
    firsts = run_starts(
        states if join else np.where(pd.isna(names)[states], -1, np.arange(k))
    )
    if len(firsts) < k:
        edges, states = np.append(edges[firsts], edges[-1]), states[firsts]
    return {
        "edges": edges,
        "states": states if len(names) < len(states) else None,
        "names": names,
        "categories": tuple(getattr(labels, "categories", ())),
    }


def cut_at(
    points: Array, start: Any, end: Any, tz: tzinfo | None = None
) -> Segmentation:
    """Cut the series ``[start, end)`` at strictly increasing points on it."""
    edges = np.empty(len(points) + 2, points.dtype)
    edges[0], edges[1:-1], edges[-1] = start, points, end
    edges.setflags(write=False)
    # A point at the start or at the end cuts nothing.
    first = 1 if edges.item(0) == edges.item(1) else 0
    stop = -1 if edges.item(-2) == edges.item(-1) else None
    # Skip the constructor, which would check and copy these new edges once more.
    new = object.__new__(Segmentation)
    new.__dict__["edges"], new.__dict__["tz"] = edges[first:stop], tz
    return new


def check_no_overlap(starts: Array, ends: Array, tz: tzinfo | None, name: str) -> None:
    """Refuse segments, sorted by start, that overlap."""
    if not np.count_nonzero(starts[1:] < ends[:-1]):
        return
    starts, ends = starts[starts < ends], ends[starts < ends]
    if (clashes := starts[1:] < ends[:-1]).any():
        first, second = (
            show_span(starts[row], ends[row], tz)
            for row in clashes.argmax() + np.arange(2)
        )
        raise InputError(
            f"{name} has overlapping segments: {first} and {second}. "
            "Each sample must be in at most one."
        )


def lay_out(
    starts: Array,
    ends: Array,
    labels: Column | None,
    span: tuple[Any, Any] | None,
    tz: tzinfo | None,
    join: bool = True,
) -> Segmentation:
    """Put sorted segments on the series ``span``, with gaps where there is none."""
    kept = (starts < ends).nonzero()[0]
    whole = 0 < len(kept) == len(starts) and span == (starts[0], ends[-1])
    if whole and labels is None and not np.count_nonzero(starts[1:] != ends[:-1]):
        return cut_at(starts, starts[0], ends[-1], tz)  # no gaps and no states to find
    outer = [] if span is None else [np.array(span)]
    edges = union([starts[kept], ends[kept], *outer] if len(kept) else outer or [kept])
    rows = np.full(max(len(edges) - 1, 0), -1)
    if len(kept):
        rows[edges.searchsorted(starts[kept])] = kept
    if labels is not None:
        labels = labels[rows] if len(labels) else [None] * len(rows)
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
    labels = []
    for side in first, second:
        labels.append(side.label_of(np.arange(side.n_states)).astype(object))
    joined = np.concatenate(labels)
    codes = pd.factorize(joined, use_na_sentinel=False)[0]
    # Taken from `joined`, since pandas would make a NaN of the background's None.
    shared = joined[np.unique(codes, return_index=True)[1]]
    return shared, codes[: first.n_states], codes[first.n_states :]


def shared_codes(first: Segmentation, second: Segmentation) -> tuple[Array, Array]:
    """Return a code per segment for each side, equal where the labels are."""
    _, first_codes, second_codes = shared_states(first, second)
    return first_codes[first.segment_states], second_codes[second.segment_states]
