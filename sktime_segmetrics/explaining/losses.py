"""Where on the series a score is lost: what ``explain`` and the plot both show.

Scores are taken without the ignored stretches, and are shown where things lie.
"""

from collections.abc import Hashable
from typing import NamedTuple

import numpy as np

from sktime_segmetrics.convert.parse_margins import Margin
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.model.axis import ContinuousAxis
from sktime_segmetrics.model.margin import Length, measure
from sktime_segmetrics.model.overlay import Overlay
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import Array, union
from sktime_segmetrics.numerics.matching import closest_pairs


class Losses:
    """The pieces between all edges of one truth and the prediction, and their loss."""

    def __init__(self, case: Case, true: Segmentation, overlay: Overlay) -> None:
        kept = case.without_ignored().kept
        pred = case.pred.as_segmentation()
        self.true, self.pred, self.overlay = true, pred, overlay
        self.edges = union((true.edges, pred.edges, *(kept or ())))
        scored = self.edges if kept is None else kept.closed_up(self.edges)
        self.ignored = scored[1:] == scored[:-1]
        # Each piece's number in the overlay. An ignored one takes a neighbour's.
        piece = overlay.edges.searchsorted(scored[:-1], side="right") - 1
        piece = np.minimum(piece, len(overlay.lengths) - 1)
        self.cell = overlay.piece_cell[piece]
        self.true_state = true.state_of(true.segment_at(self.edges[:-1]))
        self.pred_state = pred.state_of(pred.segment_at(self.edges[:-1]))
        self.matched_cells = overlay.matched_cells
        self.correct = self.matched_cells[self.cell] & ~self.ignored
        # The loss of a sample in the piece: the share of the series that the prediction
        # wrongly groups it with, or wrongly parts it from.
        self.rate = np.where(
            self.ignored, 0, overlay.disagreement[piece] / overlay.total
        )


def losses_of(case: Case, use_loc: bool) -> dict[Hashable, Losses]:
    """Return the losses against each annotator."""
    overlays = case.without_ignored().overlays(use_loc)
    return {
        name: Losses(case, true.as_segmentation(), overlay)
        for (name, true), overlay in zip(case.truths.items(), overlays, strict=True)
    }


class Matching(NamedTuple):
    """Both sides' scored boundaries, where they lie, and the numbers of the pairs."""

    true: Array
    pred: Array
    true_hits: Array
    pred_hits: Array


def match_boundaries(
    case: Case, annotators: list[Hashable], margin: Margin
) -> Matching:
    """Pair the prediction's boundaries with those that any of these annotators has."""
    scored = case.without_ignored()
    truths = [scored.truths[name].as_segmentation() for name in annotators]
    true = union(each.change_points for each in truths)
    pred = scored.pred.as_segmentation().change_points
    hits = closest_pairs(*measure(margin, scored.axis, true, pred))
    if scored.kept is not None:
        true, pred = scored.kept.original(true), scored.kept.original(pred)
    return Matching(true, pred, *hits)


def margins_around(case: Case, points: Array, margin: Margin) -> tuple[Array, Array]:
    """Return the first and the last place at which each boundary would be hit."""
    scored = case.without_ignored()
    length = Length(margin, scored.axis)
    if scored.kept is not None:
        points = scored.kept.closed_up(points)
    first, last = length.before(points), length.after(points)
    if not isinstance(scored.axis, ContinuousAxis):
        last = last - 1  # the sample before the first that is too far
    if scored.kept is None:
        return first, last
    return scored.kept.original(first), scored.kept.original(last)
