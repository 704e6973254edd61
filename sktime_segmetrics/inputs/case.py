"""The sides of one call, with the work that its metrics share."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.coordinates import as_index, merge_rounding
from sktime_segmetrics.errors import UndefinedError
from sktime_segmetrics.inputs import doubts
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.model.axis import Axis, ClosedUpAxis
from sktime_segmetrics.model.fit import Fit
from sktime_segmetrics.model.overlay import EventOverlay, Overlay
from sktime_segmetrics.model.panel import Panel
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.model.values import Values, has_values


@dataclass(eq=False, kw_only=True)
class Case:
    """Each annotator's truth and a prediction, read onto one axis.

    A metric gets ``case.checked(view).without_ignored()``. Those steps keep their
    results, so that the metrics of one call share the work.
    """

    truths: dict[Hashable, Reading]  # a lone truth has the name None
    pred: Reading
    axis: Axis
    X: Any
    # If the ignored stretches have been cut out: those that are left, in their original
    # positions. X still has all its rows.
    kept: Stretches | None = None
    # Whether all sides are sequences of one length, and there is no X.
    label_pair: bool = False
    # Whether all sides are sktime's points. Its checks demand a float for those, even
    # from a metric that cannot score them.
    must_give_float: bool = False

    _checked_for: set[View] = field(default_factory=set, init=False)
    _overlays: dict[bool, list[Overlay]] = field(default_factory=dict, init=False)
    _event_overlays: dict[bool, list[EventOverlay]] = field(
        default_factory=dict, init=False
    )

    def with_prediction(self, pred: Reading) -> "Case":
        """Return the same case with another prediction."""
        return replace(self, pred=pred, must_give_float=False)

    def checked(self, view: View) -> "Case":
        """Return the case as a metric with this view sees it, or refuse it."""
        if self.truths and not view.supervised:
            return self._without_truths.checked(view)
        if view not in self._checked_for:
            truths = list(self.truths.values())
            doubts.check_call(truths, self.pred, view, self.axis, self.label_pair)
            for side in self._sides:
                side.value(view)  # which raises if the side cannot be read in that way
            self._checked_for.add(view)
        if not self.axis.rounding:
            return self
        return self._events_aligned if view is View.EVENTS else self._segments_aligned

    @property
    def _sides(self) -> list[Reading]:
        return [*self.truths.values(), self.pred]

    def _with_sides(self, sides: list[Reading]) -> "Case":
        *truths, pred = sides
        return replace(
            self, truths=dict(zip(self.truths, truths, strict=True)), pred=pred
        )

    @cached_property
    def _without_truths(self) -> "Case":
        return replace(self, truths={})

    @cached_property
    def _segments_aligned(self) -> "Case":
        return self._aligned(View.SEGMENTS)

    @cached_property
    def _events_aligned(self) -> "Case":
        return self._aligned(View.EVENTS)

    def _aligned(self, view: View) -> "Case":
        """Make edges of different sides equal that differ only by rounding."""
        edges = [side.value(view).edges for side in self._sides]
        counts = list(map(len, edges))
        if not sum(counts):
            return self
        merged = merge_rounding(np.concatenate(edges))
        parts = np.split(merged, np.cumsum(counts)[:-1])
        pairs = zip(self._sides, parts, strict=True)
        return self._with_sides([side.with_edges(own, view) for side, own in pairs])

    def without_ignored(self) -> "Case":
        """Return the case with the ignored stretches deleted, and the rest closed up.

        The truths say what is ignored. Only if there are none does the prediction.
        """
        for side in self._sides:
            if side.ignored is not None:
                return self._closed_up
        return self

    @cached_property
    def _closed_up(self) -> "Case":
        if self.truths and self.pred.ignored is not None:
            raise ValueError(
                "y_pred has ignored stretches. Only the truth can say what is not "
                "scored, since a detector must not choose that. Read y_pred without "
                "ignore=."
            )
        ignored = [side.ignored for side in self._sides if side.ignored is not None]
        starts, ends = map(np.concatenate, zip(*ignored, strict=True))
        kept = Stretches.covering(starts, ends).rest(self.axis.start, self.axis.end)
        if not len(kept.starts):
            raise UndefinedError("All of the series is ignored.")
        cut = self._with_sides([side.within(kept) for side in self._sides])
        return replace(cut, axis=self.axis.closed_up(kept), kept=kept)

    def overlays(self, use_loc: bool) -> list[Overlay]:
        """Return the predicted segments laid over those of each annotator."""
        use_loc = self.axis.uses_index(use_loc)
        if use_loc not in self._overlays:
            pred = self.pred.as_segmentation()
            self._overlays[use_loc] = [
                Overlay(true.as_segmentation(), pred, self.axis, use_loc)
                for true in self.truths.values()
            ]
        return self._overlays[use_loc]

    def event_overlays(self, use_loc: bool) -> list[EventOverlay]:
        """Return the alarms laid over the events of each annotator."""
        use_loc = self.axis.uses_index(use_loc)
        if use_loc not in self._event_overlays:
            pred = self.pred.as_events()
            self._event_overlays[use_loc] = [
                EventOverlay(true.as_events(), pred, self.axis, use_loc)
                for true in self.truths.values()
            ]
        return self._event_overlays[use_loc]

    @cached_property
    def fit(self) -> Fit:
        """The sums of squares of ``X`` in the predicted states."""
        return Fit.of(Values.of(self._rows, self.kept), self.pred.as_segmentation())

    @cached_property
    def kept_X(self) -> Any:
        """A copy of ``X`` without the deleted rows, for code that is not ours."""
        X = self._rows
        if self.kept is None or X is None:
            return X
        if isinstance(X, pd.Interval):
            return pd.Interval(
                *as_index(np.array([self.axis.start, self.axis.end]), None)
            )
        if not isinstance(self.axis, ClosedUpAxis):
            return self.kept.cut(X)
        index = self.axis.closed_index
        return self.kept.cut(X).set_axis(index) if has_values(X) else index

    @property
    def _rows(self) -> Any:
        return self.X.rows if isinstance(self.X, Panel) else self.X
