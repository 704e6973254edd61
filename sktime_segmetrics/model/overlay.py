"""A truth and a prediction laid over each other: the source of supervised scores."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from sktime_segmetrics.errors import TooLargeError
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import Array, max_per_group, run_starts
from sktime_segmetrics.numerics.assignment import (
    StateTable,
    TooManyStatesError,
    best_cells,
)
from sktime_segmetrics.numerics.intervals import length_before


class Pieces:
    """The pieces between the edges of two segmentations, before they have lengths.

    The edges 0, 5, 10 and 0, 4, 10 give the pieces [0, 4), [4, 5) and [5, 10). These
    lie in the true segments 0, 0, 1 and in the predicted segments 0, 1, 1.
    """

    def __init__(self, true: Segmentation, pred: Segmentation) -> None:
        self.true, self.pred = true, pred

    @cached_property
    def _sorted(self) -> tuple[Array, Array, Array]:
        joined = np.concatenate((self.true.edges, self.pred.edges))
        # A stable sort finds the two sorted runs, and merges them in linear time.
        order = joined.argsort(kind="stable")
        joined = joined[order]
        first = run_starts(joined)
        return joined[first], order, first

    @property
    def edges(self) -> Array:
        """The distinct edges of both sides."""
        return self._sorted[0]

    @cached_property
    def segments(self) -> tuple[Array, Array]:
        """The number of each piece's true segment, and of its predicted one."""
        _, order, first = self._sorted
        # Of all edges up to a piece's start, count the true ones. The rest are
        # predicted.
        passed = first[1:]
        true = (order < len(self.true.edges)).cumsum()[passed - 1]
        return true - 1, passed - true - 1

    @cached_property
    def cells(self) -> tuple[Array, Array, Array]:
        """Each cell's true and predicted state, and each piece's cell."""
        true = self.true.state_of(self.segments[0])
        pred = self.pred.state_of(self.segments[1])
        if self.true.states is None and self.pred.states is None:
            return true, pred, np.arange(len(true))
        cell, keys = pd.factorize(true * self.pred.n_states + pred)
        true, pred = np.divmod(keys, self.pred.n_states)
        return true, pred, cell


@dataclass(eq=False)
class Overlay:
    """A true and a predicted segmentation, cut into pieces at the edges of both.

    A supervised metric's ``_score`` gets one. Each array is computed when it is
    first asked for, and is shared with the other metrics of the call, so do not
    write to it. Lengths are floats, and can be 0 on an index with repeats.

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
    def pieces(self) -> Pieces:
        """The pieces, which are the same whatever their lengths."""
        return Pieces(self.true, self.pred)

    @cached_property
    def lengths(self) -> Array:
        """The length of each piece."""
        return self._lengths(self.pieces.edges)

    @cached_property
    def total(self) -> float:
        """The length of the axis."""
        return float(np.add.reduce(self.lengths))

    @property
    def true_segment(self) -> Array:
        """The number of each piece's true segment."""
        return self.pieces.segments[0]

    @property
    def pred_segment(self) -> Array:
        """The number of each piece's predicted segment."""
        return self.pieces.segments[1]

    @cached_property
    def true_lengths(self) -> Array:
        """The length of each true segment."""
        return self._lengths(self.true.edges)

    @cached_property
    def pred_lengths(self) -> Array:
        """The length of each predicted segment."""
        return self._lengths(self.pred.edges)

    @cached_property
    def iou(self) -> Array:
        """For each piece, the intersection over union of its two segments."""
        self.axis.check_known()
        true, _ = self.axis.ticks(self.true.edges, self.use_loc)
        pred, _ = self.axis.ticks(self.pred.edges, self.use_loc)
        starts = true[self.true_segment], pred[self.pred_segment]
        ends = true[1:][self.true_segment], pred[1:][self.pred_segment]
        union = np.maximum(*ends) - np.minimum(*starts)
        shared = np.minimum(*ends) - np.maximum(*starts)
        return np.asarray(shared / np.where(union > 0, union, 1))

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

    @cached_property
    def overlaps(self) -> Array:
        """The overlap of each pair of states that has one: ``table.lengths``."""
        if self.true.states is None and self.pred.states is None:
            return self.lengths
        return np.bincount(self.piece_cell, self.lengths)

    @property
    def table(self) -> StateTable:
        """The sparse table of states, as arrays ``true``, ``pred`` and ``lengths``."""
        return StateTable(*self.pieces.cells[:2], self.overlaps)

    @cached_property
    def true_sizes(self) -> Array:
        """The length of each true state."""
        if self.true.states is None:
            return self.true_lengths
        return np.bincount(self.table.true, self.overlaps)

    @cached_property
    def pred_sizes(self) -> Array:
        """The length of each predicted state."""
        if self.pred.states is None:
            return self.pred_lengths
        return np.bincount(self.table.pred, self.overlaps)

    def in_samples(self) -> "Overlay":
        """Return the same overlay, with lengths that count samples."""
        return Overlay(self.true, self.pred, self.axis, False) if self.use_loc else self

    @cached_property
    def marginals(self) -> tuple[Array, Array]:
        """For each cell of the table, the length of its true and predicted state."""
        return self.true_sizes[self.table.true], self.pred_sizes[self.table.pred]

    @cached_property
    def matched_cells(self) -> Array:
        """Which cells of the table are on the best one-to-one map of states."""
        try:
            return best_cells(self.table)
        except TooManyStatesError as error:
            raise TooLargeError(str(error)) from None

    @property
    def piece_cell(self) -> Array:
        """The number of each piece's cell in the table."""
        return self.pieces.cells[2]

    @property
    def disagreement(self) -> Array:
        """For each piece, how much of the axis shares its state on only one side."""
        (a, b), m = self.marginals, self.overlaps
        return np.asarray((a - m) + (b - m))[self.piece_cell]

    def _lengths(self, edges: Array) -> Array:
        self.axis.check_known()
        ticks, per_unit = self.axis.ticks(edges, self.use_loc)
        lengths: Array = (ticks[1:] - ticks[:-1]).astype(np.float64)
        return lengths if per_unit == 1 else lengths / per_unit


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
    def ticks(self) -> tuple[Array, Array, Array, float]:
        """The ``edges`` of both sides and the axis' ends, in ``Axis.ticks``."""
        ends = np.array([self.axis.start, self.axis.end])
        sides = [side.edges.astype(ends.dtype) for side in (self.true, self.pred)]
        ticks, per_unit = self.axis.ticks(np.concatenate((*sides, ends)), self.use_loc)
        true, pred, whole = np.split(ticks, [len(sides[0]), -2])
        return true, pred, whole, per_unit

    @property
    def total(self) -> float:
        """The length of the axis."""
        self.axis.check_known()
        return float(self._lengths(self.ticks[2])[0])

    @property
    def true_lengths(self) -> Array:
        """The length of each true event."""
        return self._lengths(self.ticks[0])

    @property
    def pred_lengths(self) -> Array:
        """The length of each alarm."""
        return self._lengths(self.ticks[1])

    @property
    def true_covered(self) -> Array:
        """For each true event, how much of it is alarmed."""
        true, pred, *_ = self.ticks
        return self._lengths(length_before(pred[::2], pred[1::2], true))

    @property
    def pred_covered(self) -> Array:
        """For each alarm, how much of it lies in true events."""
        true, pred, *_ = self.ticks
        return self._lengths(length_before(true[::2], true[1::2], pred))

    def _lengths(self, edges: Array) -> Array:
        return np.asarray((edges[1::2] - edges[::2]) / self.ticks[3])
