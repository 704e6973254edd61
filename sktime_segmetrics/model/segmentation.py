"""The value that every input form becomes."""

from dataclasses import dataclass, replace
from datetime import tzinfo
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.model.columns import Column, as_column, with_missing
from sktime_segmetrics.model.coordinates import (
    MAX_POSITION,
    as_coordinates,
    as_index,
    describe,
)
from sktime_segmetrics.numerics.arrays import Array, distinct, run_starts, union


@dataclass(frozen=True, eq=False, repr=False)
class Segmentation:
    """Consecutive half-open segments, each in a state.

    Metrics read frames, lists and arrays as they are. Build a ``Segmentation``
    with one of its ``from_`` methods to say what you mean where a form is
    ambiguous, or to convert between forms.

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

    # The k + 1 ends of the segments, strictly increasing. Zoned times are in UTC.
    edges: Array
    # Each segment's state, numbered by first appearance. None if no state recurs.
    states: Array | None = None
    # Each state's label, missing for the background. None for 0, 1, 2 and so on.
    names: Column | None = None
    # Whether the edges are known to span the series, or may leave gaps at its ends.
    spans_series: bool = True
    tz: tzinfo | None = None

    def __post_init__(self) -> None:
        self.edges.setflags(write=False)

    @staticmethod
    def from_change_points(points: Any, n: int) -> "Segmentation":
        """Cut ``n`` samples before each of ``points``; 0, n and repeats are dropped."""
        positions = distinct(as_coordinates(as_column(points, "points"), "points")[0])
        n = check_length(n, "n")
        check_positions(positions, n, "points")
        return cut_at(positions, 0, n)

    @staticmethod
    def from_labels(labels: Any) -> "Segmentation":
        """Read one label per sample. Missing labels form one background state."""
        if isinstance(labels, pd.DataFrame):
            labels = labels.to_numpy()
        return per_sample(as_column(labels, "labels"), "labels")

    @staticmethod
    def from_intervals(starts: Any, ends: Any, labels: Any = None) -> "Segmentation":
        """Read segments ``[start, end)``, in positions or times, in any order.

        Without ``labels`` each segment is a state of its own. Gaps, and segments
        with a missing label, form one background state.
        """
        name = "The segmentation"
        columns = as_column(starts, "starts"), as_column(ends, "ends")
        labels = None if labels is None else as_column(labels, "labels")
        lengths = [len(column) for column in (*columns, labels) if column is not None]
        if len(set(lengths)) > 1:
            raise ValueError(
                f"starts, ends and labels must have one length, but have {lengths}."
            )
        return lay_out(*interval_ends(*columns, name), labels, name)

    @property
    def change_points(self) -> Array:
        """The start of every segment but the first."""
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
    def labels(self) -> Column:
        """The label of each segment."""
        return self.label_of(self.state_of(np.arange(self.n_segments)))

    def state_of(self, segments: Array) -> Array:
        """Return the state numbers of the segments with these numbers."""
        return segments if self.states is None else self.states[segments]

    def label_of(self, states: Array) -> Column:
        """Return the labels of the states with these numbers."""
        return states if self.names is None else self.names[states]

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
        padded = pad(self, int(self.edges[-1]))
        labels = padded.labels
        if not isinstance(labels, np.ndarray):
            labels = np.array(labels.tolist(), dtype=object)
        return np.repeat(labels, np.diff(padded.edges))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Segmentation):
            return NotImplemented
        if not np.array_equal(self.edges, other.edges):
            return False
        return np.array_equal(*shared_codes(self, other))

    def __repr__(self) -> str:
        edges = np.array2string(self.edges, separator=", ", threshold=12)
        return f"<Segmentation: {self.n_states} states, edges {edges}>"


def check_length(n: object, name: str) -> int:
    """Return the length of a series, or refuse it."""
    if isinstance(n, bool) or not isinstance(n, (int, np.integer)):
        raise TypeError(f"{name} must be an int to give a length, but is {n!r}.")
    if not 0 < n < MAX_POSITION:
        raise ValueError(
            f"{name} gives the series {n} samples. It must not be empty, and must "
            "have fewer than 2**62."
        )
    return int(n)


def check_positions(positions: Array, n: int, name: str) -> None:
    """Refuse sorted positions that are not whole numbers from 0 to ``n``."""
    if positions.dtype.kind != "i":
        floats = positions.dtype.kind == "f"
        odd = positions[(positions % 1).argmax() if floats else 0]
        raise ValueError(
            f"{name} has {odd}, which is not a position: positions are whole numbers "
            "that count the samples of X from 0."
        )
    if len(positions) and positions[0] < 0:
        raise ValueError(
            f"{name} has the negative position {positions[0]}. Positions count "
            "samples from 0."
        )
    if len(positions) and positions[-1] > n:
        raise ValueError(
            f"{name} reaches position {positions[-1]}, beyond the series' {n} "
            "samples. Numbers are positions counted from 0, not values of X.index."
        )


def cut_at(points: Array, start: Any, end: Any) -> Segmentation:
    """Cut ``[start, end)`` at strictly increasing points of ``[start, end]``."""
    if len(points) and points[0] == start:
        points = points[1:]
    if len(points) and points[-1] == end:
        points = points[:-1]
    edges = np.empty(len(points) + 2, points.dtype)
    edges[0], edges[1:-1], edges[-1] = start, points, end
    return Segmentation(edges)


def per_sample(labels: Column, name: str) -> Segmentation:
    """Read labels per sample, touching all of them only to find the runs."""
    n = check_length(len(labels), name)
    if isinstance(labels, pd.Categorical):
        starts = run_starts(labels.codes)
    elif isinstance(labels, np.ndarray) and labels.dtype != object:
        starts = run_starts(labels)
    else:
        starts = run_starts(pd.factorize(labels)[0])
    return labelled(np.append(starts, n), labels[starts])


def labelled(edges: Array, labels: Column) -> Segmentation:
    """Give labelled segments their states, and join touching ones of one state."""
    states, names = pd.factorize(labels, use_na_sentinel=False)
    starts = run_starts(states)
    if len(starts) < len(states):
        edges, states = np.append(edges[starts], edges[-1]), states[starts]
    return Segmentation(edges, states if len(names) < len(states) else None, names)


def interval_ends(
    starts: Column, ends: Column, name: str
) -> tuple[Array, Array, tzinfo | None]:
    """Return starts and ends as coordinates of one kind, and their time zone."""
    first, last = as_coordinates(starts, name), as_coordinates(ends, name)
    if describe(*first) != describe(*last):
        raise ValueError(
            f"{name} starts its segments at {describe(*first)}, but ends them at "
            f"{describe(*last)}. Give both in one form."
        )
    return first[0], last[0], first[1]


def lay_out(
    starts: Array, ends: Array, tz: tzinfo | None, labels: Column | None, name: str
) -> Segmentation:
    """Put intervals in order, and fill the gaps between them with the background."""

    def show(row: Any) -> str:
        start, end = as_index(np.array([starts[row], ends[row]]), tz)
        return f"[{start}, {end})"

    if np.count_nonzero(starts >= ends) or np.count_nonzero(starts[1:] != ends[:-1]):
        if (starts > ends).any():
            raise ValueError(
                f"{name} has the reversed segment {show((starts > ends).argmax())}. "
                "A segment must not end before it starts."
            )
        rows = starts.argsort(kind="stable")
        rows = rows[(starts < ends)[rows]]
        starts, ends = starts[rows], ends[rows]
        labels = None if labels is None else labels[rows]
        if (clashes := starts[1:] < ends[:-1]).any():
            row = clashes.argmax()
            raise ValueError(
                f"{name} has overlapping segments: {show(row)} and {show(row + 1)}. "
                "Each sample must be in at most one."
            )
        if (starts[1:] > ends[:-1]).any():
            edges = union((starts, ends))
            rows = np.full(len(edges) - 1, -1)
            rows[edges.searchsorted(starts)] = np.arange(len(starts))
            labels = np.arange(len(starts)) if labels is None else labels
            return replace(
                labelled(edges, with_missing(labels, rows)), spans_series=False, tz=tz
            )
    edges = np.concatenate((starts, ends[-1:]))
    if labels is None:
        return Segmentation(edges, spans_series=False, tz=tz)
    return replace(labelled(edges, labels), spans_series=False, tz=tz)


def pad(segmentation: Segmentation, n: int) -> Segmentation:
    """Extend a segmentation to ``[0, n)`` with the background."""
    edges = segmentation.edges
    if edges[0] == 0 and edges[-1] == n:
        return segmentation
    rows = np.concatenate(([-1], np.arange(segmentation.n_segments), [-1]))
    labels = with_missing(segmentation.labels, rows)
    return without_empty(np.concatenate(([0], edges, [n])), labels)


def without_empty(edges: Array, labels: Column | None) -> Segmentation:
    """Build a segmentation from sorted edges, of which some may coincide."""
    kept = edges[1:] > edges[:-1]
    edges = np.append(edges[:-1][kept], edges[-1])
    return Segmentation(edges) if labels is None else labelled(edges, labels[kept])


def select(segmentation: Segmentation, positions: Array) -> Segmentation:
    """Return the segmentation of the series ``X.iloc[positions]``."""
    segments = segmentation.edges.searchsorted(positions, side="right") - 1
    starts = run_starts(segments)
    edges = np.append(starts, len(positions))
    if segmentation.names is None:
        return Segmentation(edges)
    return labelled(edges, segmentation.labels[segments[starts]])


def show_label(label: object) -> str:
    """Return a label as text, with a word for the background."""
    return "(gap)" if pd.isna([label]).all() else str(label)


def shared_codes(first: Segmentation, second: Segmentation) -> tuple[Array, Array]:
    """Return a code per segment for each side, equal where the labels are."""
    labels = [pd.Index(side.labels).to_numpy(dtype=object) for side in (first, second)]
    codes = pd.factorize(np.concatenate(labels))[0]
    return codes[: first.n_segments], codes[first.n_segments :]
