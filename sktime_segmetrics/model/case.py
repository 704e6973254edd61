"""The input of one call, read once for all of the call's metrics."""

from collections.abc import Hashable
from typing import Any, TypeAlias

from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.model.fit import Fit
from sktime_segmetrics.model.lazy import lazy
from sktime_segmetrics.model.overlay import Overlay, Pieces
from sktime_segmetrics.model.segmentation import Segmentation

Truths: TypeAlias = dict[Hashable, Segmentation]


class Case:
    """Each annotator's truth and a prediction, on one axis."""

    def __init__(
        self,
        truths: Truths,
        pred: Segmentation,
        axis: Axis,
        X: Any,
    ) -> None:
        self.truths, self.pred, self.axis, self.X = truths, pred, axis, X
        self._pieces = [Pieces(true, pred) for true in truths.values()]
        self._overlays: dict[bool, list[Overlay]] = {}

    def overlays(self, use_loc: bool) -> list[Overlay]:
        """Return one overlay per annotator."""
        use_loc = self.axis.uses_index(use_loc)
        if use_loc not in self._overlays:
            overlays = [Overlay(each, self.axis, use_loc) for each in self._pieces]
            self._overlays[use_loc] = overlays
        return self._overlays[use_loc]

    @lazy
    def fit(self) -> Fit:
        """The sums of squares of ``X`` in the predicted states."""
        return Fit.of(self.X, self.pred)
