"""Say which stretches and which boundaries a score is lost on."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from html import escape

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import as_column, with_missing
from sktime_segmetrics.convert.coordinates import as_index
from sktime_segmetrics.convert.parse_margins import Margin
from sktime_segmetrics.explaining.losses import (
    Losses,
    Matching,
    losses_of,
    match_boundaries,
)
from sktime_segmetrics.inputs.arguments import read_arguments
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.inputs.forms import SegmentationLike, TruthLike, View
from sktime_segmetrics.inputs.parsing.series import SeriesLike
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.model.segmentation import show_label
from sktime_segmetrics.model.timeline import holds_times

KINDS = ("exact", "early", "late", "missed", "spurious")
UNION = "(union)"


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """What :func:`explain` returns. Printed, it is a short summary.

    With several annotators, each table has a column ``annotator``, and the losses are
    divided by the number of annotators. ``boundaries`` then also has rows for the
    annotator "(union)", who stands for all their boundaries together.

    Attributes
    ----------
    pieces : pd.DataFrame
        The series, cut at the boundaries of both sides, with a row for each piece.
        ``start`` and ``end`` are positions, and ``start_loc`` and ``end_loc`` are index
        values. Each piece has a ``length``, a ``true_label`` and a ``pred_label``. It
        is ``correct`` if :class:`MatchedAccuracy` pairs these two labels. The column
        ``rand_loss`` sums to one minus the Rand index. If the truth ignores stretches,
        the column ``ignored`` marks them.
    boundaries : pd.DataFrame
        A row per matched pair or unmatched boundary: ``kind`` (exact, early, late,
        missed or spurious), the positions ``true`` and ``pred``, their ``offset``
        (``pred - true``), and the index values ``true_loc`` and ``pred_loc``.
    confusion : pd.DataFrame
        A row per pair of states that overlap: ``true_label``, ``pred_label``,
        ``length``, and whether the best map has ``matched`` them.
    """

    pieces: pd.DataFrame
    boundaries: pd.DataFrame
    confusion: pd.DataFrame
    _notes: tuple[str, ...] = ()

    def _headline(self) -> list[str]:
        pieces, boundaries, against = self.pieces, self.boundaries, ""
        if "annotator" in boundaries:
            boundaries = boundaries[boundaries["annotator"] == UNION]
            against = ", against all annotators' together"
        if "ignored" in pieces:
            pieces = pieces[~pieces["ignored"]]
        right = pieces["length"][pieces["correct"]].sum() / pieces["length"].sum()
        counts = boundaries["kind"].value_counts()
        kinds = ", ".join(f"{counts.get(kind, 0)} {kind}" for kind in KINDS)
        rand = 1 - math.fsum(pieces["rand_loss"])
        return [
            f"Rand index {rand:.3f}; {right:.1%} of the series is in the right state.",
            *self._notes,
            f"Boundaries{against}: {kinds}.",
        ]

    def _costliest(self) -> pd.DataFrame:
        return self.pieces[self.pieces["rand_loss"] > 0].nlargest(3, "rand_loss")

    def __repr__(self) -> str:
        lines, costliest = self._headline(), self._costliest()
        lines.append("Costliest stretches:" if len(costliest) else "Nothing is lost.")
        for row in costliest.to_dict("records"):
            true, pred = show_label(row["true_label"]), show_label(row["pred_label"])
            by = f" (annotator {row['annotator']})" if "annotator" in row else ""
            where = f"[{row['start']}, {row['end']})"
            if (row["start"], row["end"]) != (row["start_loc"], row["end_loc"]):
                where += f", index {row['start_loc']} to {row['end_loc']}"
            lines.append(
                f"  {where}: true {true}{by}, predicted {pred}, "
                f"costs {row['rand_loss']:.3g}"
            )
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        text = "<br>".join(map(escape, self._headline()))
        table = self._costliest().to_html(index=False, escape=True)
        # The classes keep MathJax from reading a $ in a label as mathematics.
        return (
            f'<div class="tex2jax_ignore mathjax_ignore"><p>{text}<br>'
            f"Costliest stretches:</p>{table}</div>"
        )


def explain(
    y_true: TruthLike,
    y_pred: SegmentationLike,
    X: "SeriesLike | None" = None,
    margin: Margin = "1%",
    use_loc: bool = True,
) -> Explanation:
    """Split the errors of a segmentation into stretches, boundaries and states.

    Parameters
    ----------
    y_true, y_pred, X
        As in the call of a metric.
    margin : number, str or timedelta, default="1%"
        As in :class:`BoundaryF1`. Of the matchings with the most hits, the one
        with the least total distance is shown.
    use_loc : bool, default=True
        As in :class:`RandIndex`.

    Returns
    -------
    Explanation

    See Also
    --------
    chance : Whether the score is better than luck.
    confusion_matrix : For labels that are names.

    Examples
    --------
    >>> from sktime_segmetrics import explain
    >>> explain([100], [92, 100], X=200, margin=10).boundaries["kind"].tolist()
    ['spurious', 'exact']
    """
    case = read_arguments(y_true, y_pred, X, View.SEGMENTS).checked(View.SEGMENTS)
    losses = losses_of(case, use_loc)
    pieces, confusion = {}, {}
    for name, each in losses.items():
        pieces[name] = _pieces(case.axis, each)
        pieces[name]["rand_loss"] /= len(losses)
        confusion[name] = _confusion(pieces[name], each)
    against = {name: [name] for name in case.truths}
    if list(against) != [None]:
        if UNION in against:
            raise ValueError(f"The annotator name {UNION!r} is taken. Rename it.")
        against[UNION] = list(case.truths)
    boundaries = {
        name: _boundaries(match_boundaries(case, annotators, margin), case.axis)
        for name, annotators in against.items()
    }
    notes = (*_swaps(losses, confusion), *_measure(case, next(iter(losses.values()))))
    return Explanation(
        stack_annotators(pieces),
        stack_annotators(boundaries),
        stack_annotators(confusion),
        notes,
    )


def _pieces(axis: Axis, losses: Losses) -> pd.DataFrame:
    edges, locs = as_index(losses.edges, axis.tz), axis.locate(losses.edges)
    ticks, per_unit = axis.ticks(losses.edges, losses.overlay.use_loc)
    lengths = np.diff(ticks) / per_unit
    pieces = pd.DataFrame(
        {
            "start": edges[:-1],
            "end": edges[1:],
            "start_loc": locs[:-1],
            "end_loc": locs[1:],
            "length": lengths,
            "true_label": losses.true.label_of(losses.true_state),
            "pred_label": losses.pred.label_of(losses.pred_state),
            "correct": losses.correct,
            "rand_loss": lengths * losses.rate / losses.overlay.total,
        }
    )
    return pieces.assign(ignored=losses.ignored) if losses.ignored.any() else pieces


def _confusion(pieces: pd.DataFrame, losses: Losses) -> pd.DataFrame:
    table = losses.overlay.table
    example = np.empty(len(table.lengths), np.intp)  # a piece of each cell
    example[losses.cell[~losses.ignored]] = (~losses.ignored).nonzero()[0]
    confusion = pieces[["true_label", "pred_label"]].take(example)
    confusion = confusion.assign(length=table.lengths, matched=losses.matched_cells)
    return confusion.take(np.lexsort((table.pred, table.true))).reset_index(drop=True)


def _swaps(
    losses: dict[Hashable, Losses], confusion: dict[Hashable, pd.DataFrame]
) -> Iterator[str]:
    """Say so if the best map pairs different names, one of which both sides use."""
    for name, table in confusion.items():
        if not (losses[name].true.has_labels and losses[name].pred.has_labels):
            continue
        true = table["true_label"].map(show_label)
        pred = table["pred_label"].map(show_label)
        # As values 1 equals 1.0, and as text a gap equals a gap.
        differ = (table["true_label"] != table["pred_label"]) & (true != pred)
        on_both_sides = true.isin(pred) | pred.isin(true)
        swapped = table["matched"] & differ & on_both_sides
        pairs = list(pred[swapped] + " as " + true[swapped]) if swapped.any() else []
        if len(pairs) > 4:
            pairs[4:] = ["..."]
        if pairs:
            yield (
                "These figures pair states regardless of their names, and count "
                f"predicted {', '.join(pairs)}. To compare the names, use Accuracy."
            )
            return


def _measure(case: Case, losses: Losses) -> Iterator[str]:
    """Say what shares are of, where that is not plainly the samples."""
    if losses.ignored.any():
        yield "Ignored stretches are left out."
    if not losses.overlay.use_loc:
        return
    per_sample = np.diff(case.axis.ticks(losses.edges, True)[0]) / np.diff(losses.edges)
    if holds_times(case.axis.index):
        yield "Shares are of elapsed time. With use_loc=False they count samples."
    elif not np.allclose(per_sample, per_sample[0], atol=0):
        yield "Shares are of lengths on X.index. With use_loc=False they count samples."


def _boundaries(matching: Matching, axis: Axis) -> pd.DataFrame:
    """Return a row for each true boundary and for each spurious one, in time order."""
    true, pred, true_hits, pred_hits = matching
    spurious = np.delete(np.arange(len(pred)), pred_hits)
    count = len(true) + len(spurious)

    # Each row's kind, and the numbers of its two boundaries, with -1 for none.
    kinds = np.full(count, "missed", dtype=object)
    true_rows, pred_rows = np.full(count, -1), np.full(count, -1)
    true_rows[: len(true)] = np.arange(len(true))
    pred_rows[true_hits] = pred_hits
    early, late = pred[pred_hits] < true[true_hits], pred[pred_hits] > true[true_hits]
    kinds[true_hits] = np.select([early, late], ["early", "late"], "exact")
    kinds[len(true) :], pred_rows[len(true) :] = "spurious", spurious

    order = np.concatenate((true, pred[spurious])).argsort(kind="stable")
    sides = {"true": (true, true_rows[order]), "pred": (pred, pred_rows[order])}
    frame = pd.DataFrame({"kind": kinds[order]})
    for side, (points, rows) in sides.items():
        frame[side] = with_missing(as_column(as_index(points, axis.tz), side), rows)
    frame["offset"] = frame["pred"] - frame["true"]
    for side, (points, rows) in sides.items():
        located = as_column(axis.locate(points), "X.index")
        frame[f"{side}_loc"] = with_missing(located, rows)
    return frame


def stack_annotators(frames: dict[Hashable, pd.DataFrame]) -> pd.DataFrame:
    """Return one frame, with a column ``annotator`` unless there is only one truth."""
    if list(frames) == [None]:
        return frames[None]
    for name, frame in frames.items():
        frame.insert(0, "annotator", pd.Series([name] * len(frame), dtype=object))
    return pd.concat(frames.values(), ignore_index=True)
