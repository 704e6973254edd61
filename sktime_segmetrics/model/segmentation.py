"""The value that every input form becomes."""

from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.model.columns import Column, SequenceLike, as_column, as_plain
from sktime_segmetrics.model.coordinates import (
    MAX_POSITION,
    as_coordinates,
    as_index,
    check_length,
    check_positions,
    segment_ends,
    show_span,
)
from sktime_segmetrics.numerics.arrays import Array, distinct, run_starts, union


@dataclass(frozen=True, eq=False, repr=False, init=False)
class Segmentation:
    """Consecutive half-open segments, each in a state. It cannot be changed.

    Metrics read frames, lists and arrays as they are, and :func:`as_segmentation`
    shows how. The ``from_`` methods take their arguments literally.

    Parameters
    ----------
    edges : sequence of positions or times
        The k + 1 ends of the segments, strictly increasing.
    labels : sequence, optional
        A label per segment, missing for the background. Neighbours with one label
        are joined. Without labels each segment is a state, numbered from 0.
    gaps : array of bool, optional
        Which segments are the background.
    tz : tzinfo, optional
        The time zone of edges that are given as ``datetime64`` in UTC.
    spans_series : bool, default=False
        Whether the edges are the ends of the series. If not, a longer series has
        the background around them.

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
    spans_series: bool
    # Whether the labels were given, and are not only the segments' numbers.
    has_labels: bool
    # Each segment's state, numbered by first appearance. None if no state recurs.
    states: Array | None = None
    # Each state's label, with None for the background. None for 0, 1, 2 and so on.
    names: Array | None = None
    # The labels in the order of the categorical that they came from.
    categories: tuple[Hashable, ...] = ()
    # The labels whose stretches are not scored.
    ignore: frozenset[Hashable] = frozenset()
    # A column that may have held labels. Only a metric that compares names minds.
    unread_column: str | None = None

    def __init__(
        self,
        edges: SequenceLike,
        labels: "SequenceLike | None" = None,
        *,
        gaps: Array | None = None,
        tz: tzinfo | None = None,
        spans_series: bool = False,
    ) -> None:
        edges, tz = _checked_edges(edges, tz)
        fields: dict[str, Any] = {"tz": tz, "spans_series": spans_series}
        fields |= {"edges": edges, "has_labels": labels is not None}
        if labels is not None or (gaps is not None and np.any(gaps)):
            fields |= _states(edges, labels, gaps)
        self.__setstate__(fields)

    def __setstate__(self, fields: dict[str, Any]) -> None:
        for key, value in fields.items():
            vars(self)[key] = (
                _locked(value.copy()) if isinstance(value, np.ndarray) else value
            )

    def _with(self, **fields: Any) -> "Segmentation":
        twin = object.__new__(Segmentation)
        vars(twin).update(vars(self))
        twin.__setstate__(fields)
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
        if isinstance(column, pd.Categorical):
            starts = run_starts(column.codes)
        elif isinstance(column, np.ndarray) and column.dtype != object:
            starts = run_starts(column)
        else:
            starts = run_starts(pd.factorize(column)[0])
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
        return lay_out(first[rows], last[rows], tz, names, name.capitalize())

    @property
    def change_points(self) -> Array:
        """The start of every segment but the first. Zoned times are in UTC."""
        return self.edges[1:-1]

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
        return self._with(edges=_checked_edges(edges, self.tz)[0])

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
        if self.has_labels:
            labels, gaps = self.labels[segments], segments < 0
        else:
            labels, gaps = None, (segments < 0) | self.labelled([None])[segments]
        new = Segmentation(edges, labels, gaps=gaps, tz=tz, spans_series=True)
        return new.noting(self.ignore, self.unread_column, self.categories)

    def padded(self, start: Any, end: Any) -> "Segmentation":
        """Return the series ``[start, end)``, with the background around this."""
        if self.edges[0] == start and self.edges[-1] == end:
            return self if self.spans_series else self._with(spans_series=True)
        segments = np.concatenate(([-1], np.arange(self.n_segments), [-1]))
        edges = np.concatenate(([start], self.edges, [end]))
        return self.rearranged(edges, segments, self.tz)

    def as_part(self) -> "Segmentation":
        """Return the same segments, as part of a series that may be longer."""
        return self._with(spans_series=False)

    def noting(
        self,
        ignore: Iterable[Hashable] | None = None,
        unread_column: str | None = None,
        categories: Iterable[Hashable] | None = None,
    ) -> "Segmentation":
        """Return the same segments, with these notes in place of their own."""
        return self._with(
            ignore=self.ignore if ignore is None else frozenset(ignore),
            unread_column=unread_column or self.unread_column,
            categories=self.categories if categories is None else tuple(categories),
        )

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Segmentation):
            return NotImplemented
        kinds = [s.edges.dtype.kind.replace("i", "f") for s in (self, other)]
        return (
            kinds[0] == kinds[1]
            and str(self.tz) == str(other.tz)
            and np.array_equal(self.edges, other.edges)
            and self.labels.tolist() == other.labels.tolist()
            and np.array_equal(self.labelled(self.ignore), other.labelled(other.ignore))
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


def _locked(array: Array) -> Array:
    """Return a view of a read-only array, which unlike that cannot be unlocked."""
    array.setflags(write=False)
    return array.view()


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


def _states(edges: Array, labels: Any, gaps: Array | None) -> dict[str, Any]:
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
    firsts = run_starts(states)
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
    if len(points) and points[0] == start:
        points = points[1:]
    if len(points) and points[-1] == end:
        points = points[:-1]
    edges = np.empty(len(points) + 2, points.dtype)
    edges[0], edges[1:-1], edges[-1] = start, points, end
    # Past the constructor, which would check and copy these new edges once more.
    new = object.__new__(Segmentation)
    vars(new).update(edges=_locked(edges), tz=tz, spans_series=True, has_labels=False)
    return new


def check_segments(starts: Array, ends: Array, tz: tzinfo | None, name: str) -> None:
    """Refuse segments, sorted by start, that are reversed or overlap."""
    if (backwards := starts > ends).any():
        row = backwards.argmax()
        raise ValueError(
            f"{name} has the reversed segment {show_span(starts[row], ends[row], tz)}. "
            "A segment must not end before it starts."
        )
    starts, ends = starts[starts < ends], ends[starts < ends]
    if (clashes := starts[1:] < ends[:-1]).any():
        first, second = (
            show_span(starts[row], ends[row], tz)
            for row in clashes.argmax() + np.arange(2)
        )
        raise ValueError(
            f"{name} has overlapping segments: {first} and {second}. "
            "Each sample must be in at most one."
        )


def are_consecutive(starts: Array, ends: Array) -> bool:
    """Say whether each segment has a length, and ends where the next starts."""
    return not (
        np.count_nonzero(starts >= ends) or np.count_nonzero(starts[1:] != ends[:-1])
    )


def lay_out(
    starts: Array, ends: Array, tz: tzinfo | None, labels: Column | None, name: str
) -> Segmentation:
    """Join segments that are sorted by start, with the background between them."""
    if are_consecutive(starts, ends):
        return Segmentation(np.concatenate((starts, ends[-1:])), labels, tz=tz)
    check_segments(starts, ends, tz, name)
    kept = (starts < ends).nonzero()[0]
    edges = union((starts[kept], ends[kept]))
    rows = np.full(max(len(edges) - 1, 0), -1)
    rows[edges.searchsorted(starts[kept])] = kept
    labels = None if labels is None else labels[rows]
    return Segmentation(edges, labels, gaps=rows < 0, tz=tz)


def show_label(label: object) -> str:
    """Return a label as text, with a word for the background."""
    return "(gap)" if pd.isna(np.array([label], object)).all() else str(label)


def shared_codes(first: Segmentation, second: Segmentation) -> tuple[Array, Array]:
    """Return a code per segment for each side, equal where the labels are."""
    labels = [side.labels.astype(object) for side in (first, second)]
    codes = pd.factorize(np.concatenate(labels))[0]
    return codes[: first.n_segments], codes[first.n_segments :]
