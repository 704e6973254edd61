"""Whether the labels of two sides can be compared as names."""

from sktime_segmetrics.errors import Choice, GapsError, LabelsError
from sktime_segmetrics.inputs.doubts import NamesOfSides, ask
from sktime_segmetrics.model.segmentation import Segmentation


def check_classes(true: Segmentation, pred: Segmentation) -> None:
    """Refuse labels that are not classes that mean the same on both sides."""
    check_labelled("y_true", true)
    check_labelled("y_pred", pred)
    check_comparable(true, pred)
    if not true.has_gaps or pred.has_gaps:
        return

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
    raise error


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
    ask(NamesOfSides({"y_true": true.label_set, "y_pred": pred.label_set}))
