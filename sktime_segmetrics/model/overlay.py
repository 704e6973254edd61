"""A truth and a prediction laid over each other: the source of supervised scores."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import Array, max_per_group, run_starts, union
from sktime_segmetrics.numerics.assignment import best_cells
from sktime_segmetrics.numerics.intervals import length_before
from sktime_segmetrics.numerics.state_table import StateTable, count_table


@dataclass(eq=False)
class Overlay:
    """A true and a predicted segmentation, cut into pieces at the edges of both.

    The edges 0, 5, 10 and 0, 4, 10 give the pieces [0, 4), [4, 5) and [5, 10). These
    lie in the true segments 0, 0, 1 and in the predicted segments 0, 1, 1.

    A supervised metric's ``_score`` gets one. Its arrays are shared with the other
    metrics of the call, so do not write to them. Lengths are floats, and can be 0 on an
    index with repeats.

    Attributes
    ----------
    true, pred : Segmentation
        The true and the predicted segmentation.
    """

    true: Segmentation
    pred: Segmentation
    axis: Axis
    use_loc: bool

    @cached_property
    def edges(self) -> Array:
        """The start of each piece, and then the end of the last."""
        return union((self.true.edges, self.pred.edges))

    @cached_property
    def lengths(self) -> Array:
        """The length of each piece."""
        return self._lengths(self.edges)

    @cached_property
    def total(self) -> float:
        """The length of the axis."""
        return float(self.lengths.sum())

    @property
    def true_segment(self) -> Array:
        """The number of each piece's true segment."""
        return self._segments_of_pieces[0]

    @property
    def pred_segment(self) -> Array:
        """The number of each piece's predicted segment."""
        return self._segments_of_pieces[1]

    @property
    def true_lengths(self) -> Array:
        """The length of each true segment."""
        return self._lengths(self.true.edges)

    @property
    def pred_lengths(self) -> Array:
        """The length of each predicted segment."""
        return self._lengths(self.pred.edges)

    @cached_property
    def iou(self) -> Array:
        """For each piece, the intersection over union of its two segments."""
        self.axis.check_known()
        true, _ = self.axis.ticks(self.true.edges, self.use_loc)
        pred, _ = self.axis.ticks(self.pred.edges, self.use_loc)
        i, j = self.true_segment, self.pred_segment
        starts, ends = (true[i], pred[j]), (true[i + 1], pred[j + 1])
        either = np.maximum(*ends) - np.minimum(*starts)
        both = np.minimum(*ends) - np.maximum(*starts)
        return np.asarray(both / np.where(either > 0, either, 1))

    @cached_property
    def iou_rounding(self) -> Array:
        """How far each ``iou`` may be off, since 0.3 - 0.2 is not quite 0.1."""
        if not self.axis.rounding:
            return np.zeros(len(self.iou))
        return 2 * self.axis.rounding / self.true_lengths[self.true_segment]

    def max_per_true_segment(self, values: Array) -> Array:
        """Given a value of at least 0 per piece, return each true segment's largest."""
        return max_per_group(self.true_segment, values, self.true.n_segments)

    def max_per_pred_segment(self, values: Array) -> Array:
        """Given a value of at least 0 per piece, return each predicted segment's."""
        return max_per_group(self.pred_segment, values, self.pred.n_segments)

    @property
    def overlaps(self) -> Array:
        """The overlap of each pair of states that has one: ``table.lengths``."""
        if self.true.may_recur or self.pred.may_recur:
            return self.table.lengths
        return self.lengths

    @cached_property
    def table(self) -> StateTable:
        """The sparse table of states, as arrays ``true``, ``pred`` and ``lengths``."""
        true, pred = self.true, self.pred
        if not (true.may_recur or pred.may_recur):  # then each piece is a cell
            return StateTable(*self._piece_states(), self.lengths)
        shape = true.n_states, pred.n_states
        if true.samples is None and pred.samples is None:
            return count_table(*self._piece_states(), self.lengths, shape)
        # With so many pieces, it is quicker to count the samples themselves.
        lengths = self._lengths(np.arange(self.axis.end + 1)) if self.use_loc else None
        return count_table(true.sample_states(), pred.sample_states(), lengths, shape)

    @property
    def true_sizes(self) -> Array:
        """The length of each true state."""
        return self._state_sizes[0] if self.true.may_recur else self.true_lengths

    @property
    def pred_sizes(self) -> Array:
        """The length of each predicted state."""
        return self._state_sizes[1] if self.pred.may_recur else self.pred_lengths

    @cached_property
    def _state_sizes(self) -> tuple[Array, Array]:
        true, pred, lengths = self.table
        # The table is sorted by its true states, so each of those is one run of cells.
        return np.add.reduceat(lengths, run_starts(true)), np.bincount(pred, lengths)

    def in_samples(self) -> "Overlay":
        """Return the same overlay, with lengths that count samples."""
        return replace(self, use_loc=False) if self.use_loc else self

    @cached_property
    def marginals(self) -> tuple[Array, Array]:
        """For each cell of the table, the length of its true and predicted state."""
        table = self.table
        return self.true_sizes.take(table.true), self.pred_sizes.take(table.pred)

    @cached_property
    def matched_cells(self) -> Array:
        """Which cells of the table are on the best one-to-one map of states."""
        return best_cells(self.table)

    @cached_property
    def piece_cell(self) -> Array:
        """The number of each piece's cell in the table."""
        true, pred = self._piece_states()
        columns = self.pred.n_states
        cells = self.table.true * columns + self.table.pred
        return np.asarray(cells.searchsorted(true * columns + pred))

    @property
    def disagreement(self) -> Array:
        """For each piece, how much of the axis shares its state on only one side."""
        true_sizes, pred_sizes = self.marginals
        only_true, only_pred = true_sizes - self.overlaps, pred_sizes - self.overlaps
        return np.asarray(only_true + only_pred)[self.piece_cell]

    @cached_property
    def _segments_of_pieces(self) -> tuple[Array, Array]:
        # Walk along the edges of both sides, and count those of each that are passed.
        both = np.concatenate((self.true.edges, self.pred.edges))
        order = both.argsort(kind="stable")  # which merges sorted runs in linear time
        merged = both[order]
        [piece_starts] = (merged[:-1] != merged[1:]).nonzero()
        true_passed = (order < len(self.true.edges)).cumsum()[piece_starts]
        pred_passed = piece_starts + 1 - true_passed
        return true_passed - 1, pred_passed - 1

    def _piece_states(self) -> tuple[Array, Array]:
        true = self.true.state_of(self.true_segment)
        return true, self.pred.state_of(self.pred_segment)

    def _lengths(self, edges: Array) -> Array:
        self.axis.check_known()
        ticks, per_unit = self.axis.ticks(edges, self.use_loc)
        lengths: Array = (ticks[1:] - ticks[:-1]).astype(np.float64)
        return lengths if per_unit == 1 else lengths / per_unit


class EventTicks(NamedTuple):
    """Each start followed by its end, in the numbers of ``Axis.ticks``."""

    true: Array
    pred: Array
    span: Array
    per_unit: float


@dataclass(eq=False)
class EventOverlay:
    """The true events and the alarms, on one axis.

    An event metric's ``_score`` gets one. Its arrays are shared with the other metrics
    of the call, so do not write to them.

    Attributes
    ----------
    true, pred : Events
        The true events, and the alarms.
    """

    true: Events
    pred: Events
    axis: Axis
    use_loc: bool

    @cached_property
    def ticks(self) -> EventTicks:
        """Both sides and the axis, as exact numbers to measure lengths with."""
        ends = np.array([self.axis.start, self.axis.end])
        true = self.true.edges.astype(ends.dtype)
        pred = self.pred.edges.astype(ends.dtype)
        places = np.concatenate((true, pred, ends))
        ticks, per_unit = self.axis.ticks(places, self.use_loc)
        return EventTicks(
            ticks[: len(true)], ticks[len(true) : -2], ticks[-2:], per_unit
        )

    @property
    def total(self) -> float:
        """The length of the axis."""
        self.axis.check_known()
        return float(self._lengths(self.ticks.span)[0])

    @property
    def true_lengths(self) -> Array:
        """The length of each true event."""
        return self._lengths(self.ticks.true)

    @property
    def pred_lengths(self) -> Array:
        """The length of each alarm."""
        return self._lengths(self.ticks.pred)

    @property
    def true_covered(self) -> Array:
        """For each true event, how much of it is alarmed."""
        true, pred = self.ticks.true, self.ticks.pred
        return self._lengths(length_before(pred[::2], pred[1::2], true))

    @property
    def pred_covered(self) -> Array:
        """For each alarm, how much of it lies in true events."""
        true, pred = self.ticks.true, self.ticks.pred
        return self._lengths(length_before(true[::2], true[1::2], pred))

    def _lengths(self, edges: Array) -> Array:
        return np.asarray((edges[1::2] - edges[::2]) / self.ticks.per_unit)
