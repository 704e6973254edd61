"""The segmentations of one call on one axis, with what its metrics share."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.model.axis import Axis, ClosedUpAxis
from sktime_segmetrics.model.coordinates import as_index
from sktime_segmetrics.model.errors import UndefinedError
from sktime_segmetrics.model.fit import Fit
from sktime_segmetrics.model.lazy import lazy
from sktime_segmetrics.model.overlay import Overlay, Pieces
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.model.values import Values, has_values
from sktime_segmetrics.numerics.arrays import run_starts, union

Truths: TypeAlias = dict[Hashable, Segmentation]


@dataclass(eq=False)
class Case:
    """Each annotator's truth and a prediction, on one axis."""

    truths: Truths
    pred: Segmentation
    axis: Axis
    X: Any
    # If ignored stretches were deleted: the rest, where it lay. X still has all rows.
    kept: Stretches | None = None
    # Whether labels stand as they were given, so that "a" and "A" are two classes.
    literal: bool = False
    # Whether both sides were sktime's change points, for which it demands a float.
    must_give_float: bool = False
    _overlays: dict[bool, list[Overlay]] = field(default_factory=dict, init=False)

    def with_prediction(self, pred: Segmentation) -> "Case":
        """Return the same case with another prediction."""
        return Case(self.truths, pred, self.axis, self.X, self.kept, self.literal)

    def without_ignored(self, supervised: bool) -> "Case":
        """Return the case that a metric of either kind is to see."""
        for side in self.pred, *self.truths.values():
            if side.ignore:
                return self._by_truth if supervised else self._by_prediction
        return self

    @lazy
    def _by_truth(self) -> "Case":
        if kept_stretches([self.pred]) is not None:
            raise ValueError(
                "y_pred has ignored stretches, and a supervised metric follows only "
                "the truth's: a detector must not choose what it is scored on. Read "
                "y_pred without ignore=."
            )
        return self.keeping(kept_stretches(self.truths.values()))

    @lazy
    def _by_prediction(self) -> "Case":
        return self.keeping(kept_stretches([self.pred]))

    def keeping(self, kept: Stretches | None) -> "Case":
        """Return the case with all but these stretches deleted, and closed up."""
        if kept is None:
            return self
        if not len(kept.starts):
            raise UndefinedError("All of the series is ignored.")
        *truths, pred = (
            kept.select(side).noting(ignore=())
            for side in (*self.truths.values(), self.pred)
        )
        named, axis = (
            dict(zip(self.truths, truths, strict=True)),
            self.axis.closed_up(kept),
        )
        return replace(self, truths=named, pred=pred, axis=axis, kept=kept)

    def overlays(self, use_loc: bool) -> list[Overlay]:
        """Return one overlay per annotator."""
        use_loc = self.axis.uses_index(use_loc)
        if use_loc not in self._overlays:
            # The merge of the edges is the same, whatever their lengths.
            other = self._overlays.get(not use_loc)
            pieces = (
                [o.pieces for o in other]
                if other
                else [Pieces(true, self.pred) for true in self.truths.values()]
            )
            self._overlays[use_loc] = [Overlay(p, self.axis, use_loc) for p in pieces]
        return self._overlays[use_loc]

    @lazy
    def fit(self) -> Fit:
        """The sums of squares of ``X`` in the predicted states."""
        return Fit.of(Values(self.X, self.kept), self.pred)

    @lazy
    def kept_X(self) -> Any:
        """A copy of ``X`` without the deleted rows, for code that is not ours."""
        if self.kept is None or self.X is None:
            return self.X
        if isinstance(self.X, pd.Interval):
            return pd.Interval(
                *as_index(np.array([self.axis.start, self.axis.end]), None)
            )
        if not isinstance(self.axis, ClosedUpAxis):
            return self.kept.cut(self.X)
        index = self.axis.closed_index
        return self.kept.cut(self.X).set_axis(index) if has_values(self.X) else index


def kept_stretches(sides: Iterable[Segmentation]) -> Stretches | None:
    """Return the stretches that no side ignores, or None if that is everything."""
    ignoring = [side for side in sides if side.ignore]
    if not ignoring:
        return None
    edges = union(side.edges for side in ignoring)
    kept = np.ones(len(edges) - 1, dtype=bool)
    for side in ignoring:
        kept &= ~side.labelled(side.ignore)[side.segment_at(edges[:-1])]
    if kept.all():
        return None
    firsts = run_starts(kept)
    bounds, kept = np.append(edges[firsts], edges[-1]), kept[firsts]
    return Stretches(bounds[:-1][kept], bounds[1:][kept])


def uncut(axis: Axis) -> Segmentation:
    """Return the prediction that finds nothing."""
    return Segmentation(np.array([axis.start, axis.end]), tz=axis.tz, spans_series=True)
