"""The truths and the prediction of one call, with what its metrics share."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Generic, TypeAlias, TypeVar

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.coordinates import as_index
from sktime_segmetrics.errors import UndefinedError
from sktime_segmetrics.model.axis import Axis, ClosedUpAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.fit import Fit
from sktime_segmetrics.model.overlay import EventOverlay, Overlay
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.model.values import Values, has_values

Value: TypeAlias = Segmentation | Events
V = TypeVar("V", Segmentation, Events)


@dataclass(eq=False)
class Case(Generic[V]):
    """What a formula sees: each annotator's truth and a prediction, on one axis.

    All are segmentations, or all are events.
    """

    truths: dict[Hashable, V]
    pred: V
    axis: Axis
    X: Any
    # The stretches that are left after the ignored ones were cut out, in their original
    # positions. X still has all its rows.
    kept: Stretches | None = None
    _overlays: dict[bool, list[Any]] = field(default_factory=dict, init=False)

    def without_ignored(self, supervised: bool = True) -> "Case[V]":
        """Return the case that a supervised or an unsupervised metric is to see."""
        sides: list[Value] = [self.pred, *self.truths.values()]
        for side in sides:
            if side.ignored is not None:
                return self._by_truth if supervised else self._by_prediction
        return self

    @cached_property
    def _by_truth(self) -> "Case[V]":
        if self.pred.ignored is not None:
            raise ValueError(
                "y_pred has ignored stretches. Only the truth can say what is not "
                "scored, since a detector must not choose that. Read y_pred without "
                "ignore=."
            )
        return self._keeping(kept_stretches(self.truths.values(), self.axis))

    @cached_property
    def _by_prediction(self) -> "Case[V]":
        return self._keeping(kept_stretches([self.pred], self.axis))

    def _keeping(self, kept: Stretches | None) -> "Case[V]":
        """Return the case with all but these stretches deleted, and closed up."""
        if kept is None:
            return self
        if not len(kept.starts):
            raise UndefinedError("All of the series is ignored.")
        return replace(
            self,
            truths={name: true.within(kept) for name, true in self.truths.items()},
            pred=self.pred.within(kept),
            axis=self.axis.closed_up(kept),
            kept=kept,
        )

    def overlays(self, use_loc: bool) -> list[Any]:
        """Return an ``Overlay`` or an ``EventOverlay`` for each annotator."""
        use_loc = self.axis.uses_index(use_loc)
        if use_loc not in self._overlays:
            kind: Any = EventOverlay if isinstance(self.pred, Events) else Overlay
            overlays = []
            for true in self.truths.values():
                overlays.append(kind(true, self.pred, self.axis, use_loc))
            self._overlays[use_loc] = overlays
        return self._overlays[use_loc]

    @cached_property
    def fit(self: "Case[Segmentation]") -> Fit:
        """The sums of squares of ``X`` in the predicted states."""
        return Fit.of(Values.of(self.X, self.kept), self.pred)

    @cached_property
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


def kept_stretches(sides: Iterable[Value], axis: Axis) -> Stretches | None:
    """Return the stretches that no side ignores, or None if that is everything."""
    ignored = [side.ignored for side in sides if side.ignored is not None]
    if not ignored:
        return None
    starts, ends = map(np.concatenate, zip(*ignored, strict=True))
    return Stretches.covering(starts, ends).rest(axis.start, axis.end)
