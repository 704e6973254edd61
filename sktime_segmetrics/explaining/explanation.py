"""Say which stretches and which boundaries a score is lost on."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.inputs.arguments import read_case
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.model.columns import as_column, with_missing
from sktime_segmetrics.model.coordinates import as_index
from sktime_segmetrics.model.margin import Margin, measure
from sktime_segmetrics.model.overlay import Overlay
from sktime_segmetrics.model.segmentation import show_label
from sktime_segmetrics.numerics.arrays import Array, union
from sktime_segmetrics.numerics.assignment import best_cells
from sktime_segmetrics.numerics.matching import closest_pairs

KINDS = ("exact", "early", "late", "missed", "spurious")
UNION = "(union)"


@dataclass(frozen=True, eq=False, repr=False)
class Explanation:
    """What :func:`explain` returns. Printed, it is a short summary.

    With several annotators each table has a column ``annotator``. The losses are
    then divided by their number, and ``boundaries`` also has rows for their
    "(union)", which precision is taken against.

    Attributes
    ----------
    pieces : pd.DataFrame
        A row per stretch between boundaries of either side: ``start`` and ``end``,
        the same as index values in ``start_loc`` and ``end_loc``, ``length``,
        ``true_label``, ``pred_label``, ``correct`` under the best map of states,
        and ``rand_loss``, which sums to one minus the Rand index.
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

    def _headline(self) -> list[str]:
        pieces, boundaries, against = self.pieces, self.boundaries, ""
        if "annotator" in boundaries:
            boundaries = boundaries[boundaries["annotator"] == UNION]
            against = ", against all annotators' together"
        right = pieces["length"][pieces["correct"]].sum() / pieces["length"].sum()
        counts = boundaries["kind"].value_counts()
        return [
            f"Rand index {1 - math.fsum(pieces['rand_loss']):.3f}; "
            f"{right:.1%} of the series is in the right state.",
            f"Boundaries{against}: "
            + ", ".join(f"{counts.get(kind, 0)} {kind}" for kind in KINDS)
            + ".",
        ]

    def _costliest(self) -> pd.DataFrame:
        return self.pieces[self.pieces["rand_loss"] > 0].nlargest(3, "rand_loss")

    def __repr__(self) -> str:
        lines, costliest = self._headline(), self._costliest()
        lines.append("Costliest stretches:" if len(costliest) else "Nothing is lost.")
        for row in costliest.to_dict("records"):
            true, pred = (show_label(row[f"{side}_label"]) for side in ("true", "pred"))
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
    y_true: Any, y_pred: Any, X: Any = None, margin: Margin = "1%", use_loc: bool = True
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

    Examples
    --------
    >>> from sktime_segmetrics import explain
    >>> explain([100], [92, 100], X=200, margin=10).boundaries["kind"].tolist()
    ['spurious', 'exact']
    """
    if y_true is None:
        raise TypeError("explain compares with the truth, but y_true is None.")
    case = read_case(y_true, y_pred, X)
    pieces, confusion = {}, {}
    for name, overlay in zip(case.truths, case.overlays(use_loc), strict=True):
        pieces[name], confusion[name] = _states(overlay)
        pieces[name]["rand_loss"] /= len(case.truths)
    points = {name: true.change_points for name, true in case.truths.items()}
    if list(points) != [None]:
        if UNION in points:
            raise ValueError(f"The annotator name {UNION!r} is taken. Rename it.")
        points[UNION] = union(points.values())
    boundaries = {
        name: _boundaries(true, case.pred.change_points, case.axis, margin)
        for name, true in points.items()
    }
    return Explanation(_stack(pieces), _stack(boundaries), _stack(confusion))


def _states(overlay: Overlay) -> tuple[pd.DataFrame, pd.DataFrame]:
    table, cell = overlay.table, overlay.piece_cell
    confusion = pd.DataFrame(
        {
            "true_label": overlay.true.label_of(table.true),
            "pred_label": overlay.pred.label_of(table.pred),
            "length": table.lengths,
            "matched": best_cells(table),
        }
    )
    edges = as_index(overlay.pieces.edges, overlay.axis.tz)
    locs = overlay.axis.locate(overlay.pieces.edges)
    pieces = pd.DataFrame(
        {
            "start": edges[:-1],
            "end": edges[1:],
            "start_loc": locs[:-1],
            "end_loc": locs[1:],
            "length": overlay.lengths,
            "true_label": confusion["true_label"].array[cell],
            "pred_label": confusion["pred_label"].array[cell],
            "correct": confusion["matched"].array[cell],
            "rand_loss": overlay.lengths * overlay.disagreement / overlay.total**2,
        }
    )
    order = np.lexsort((table.pred, table.true))
    return pieces, confusion.iloc[order].reset_index(drop=True)


def _boundaries(true: Array, pred: Array, axis: Axis, margin: Margin) -> pd.DataFrame:
    hit_true, hit_pred = closest_pairs(*measure(margin, axis, true, pred))
    partner = np.full(len(true), -1)
    partner[hit_true] = hit_pred
    kinds = np.full(len(true), "missed", dtype=object)
    t, p = true[hit_true], pred[hit_pred]
    kinds[hit_true] = np.select([p < t, p > t], ["early", "late"], "exact")
    spurious = np.delete(np.arange(len(pred)), hit_pred)

    order = np.concatenate((true, pred[spurious])).argsort(kind="stable")
    sides = {
        "true": (true, np.append(np.arange(len(true)), np.full(len(spurious), -1))),
        "pred": (pred, np.append(partner, spurious)),
    }
    frame = pd.DataFrame(
        {"kind": np.append(kinds, ["spurious"] * len(spurious))[order]}
    )
    for side, (points, rows) in sides.items():
        frame[side] = with_missing(
            as_column(as_index(points, axis.tz), side), rows[order]
        )
    frame["offset"] = frame["pred"] - frame["true"]
    for side, (points, rows) in sides.items():
        located = as_column(axis.locate(points), "X.index")
        frame[f"{side}_loc"] = with_missing(located, rows[order])
    return frame


def _stack(frames: dict[Hashable, pd.DataFrame]) -> pd.DataFrame:
    if list(frames) == [None]:
        return frames[None]
    for name, frame in frames.items():
        frame.insert(0, "annotator", pd.Series([name] * len(frame), dtype=object))
    return pd.concat(frames.values(), ignore_index=True)
