"""Whether the labels of two sides can be compared as names."""

from numbers import Real
from typing import Any

import pandas as pd

from sktime_segmetrics.errors import Choice, GapsError, LabelsError
from sktime_segmetrics.inputs.doubts.spelling import check_spelling_of_sides
from sktime_segmetrics.model.overlay import Overlay
from sktime_segmetrics.model.segmentation import Segmentation


def check_classes(overlay: Overlay) -> None:
    """Refuse labels that are not classes that mean the same on both sides."""
    true, pred = overlay.true, overlay.pred
    check_labelled("y_true", true)
    check_labelled("y_pred", pred)
    check_comparable(true, pred)
    if pred.has_gaps:
        _check_gaps_of_prediction(overlay)
    elif true.has_gaps:
        raise _gaps_in_truth(true, pred)


def _check_gaps_of_prediction(overlay: Overlay) -> None:
    """Ask about gaps that are mostly one class, which the prediction never has.

    A detector that lists only its 1s means 0 in between. Other gaps are simply wrong.
    """
    true, pred, table = overlay.true, overlay.pred, overlay.table
    in_gaps = pd.isna(pred.state_labels)[table.pred]
    lengths = table.lengths[in_gaps]
    [label] = true.label_of(table.true[in_gaps][[lengths.argmax()]]).tolist()
    is_most = 2 * lengths.max() > lengths.sum()
    if is_most and label is not None and label not in pred.label_set:
        # Any label will do that no side has, if it is text or a number as they are.
        labels: set[Any] = true.label_set | pred.label_set
        are_numbers = all(isinstance(each, Real) for each in labels)
        unknown = min(*labels, 0) - 1 if are_numbers else "no prediction"
        error = GapsError(
            f"y_pred has gaps, and most of them are {label!r} in y_true, which it "
            "never predicts.",
            Choice(f"If its gaps mean {label!r}", "fill", label),
            Choice("If they are to count as wrong", "fill", unknown),
        )
        error.argument = "y_pred"
        raise error


def _gaps_in_truth(true: Segmentation, pred: Segmentation) -> GapsError:
    # The class of the gaps is most likely one that only the prediction has.
    known = true.label_set
    spare = [x for x in dict.fromkeys(pred.labels.tolist()) if x not in known]
    fills = [Choice(f"If they are {x!r}", "fill", x) for x in spare[:3] or ["silence"]]
    error = GapsError(
        "y_true has gaps and y_pred has none, so all gaps would count as wrong.",
        Choice("If they are not to be scored", "ignore", [None]),
        *fills,
    )
    error.argument = "y_true"
    return error


def check_labelled(name: str, side: Segmentation) -> None:
    """Refuse a side without labels."""
    if not side.has_labels:
        raise LabelsError(
            f"{name} has no labels, and this metric compares names. Give a label per "
            "sample or per segment. If only the grouping matters, use MatchedAccuracy.",
            in_python="If a table has them in another column, name that to "
            "as_segmentation as label=.",
        )


def check_comparable(true: Segmentation, pred: Segmentation) -> None:
    """Ask about names that could never be equal, though they may well mean the same."""
    check_spelling_of_sides({"y_true": true.label_set, "y_pred": pred.label_set})
