"""Whether the labels of two sides can be compared as names."""

from collections.abc import Hashable, Mapping

import numpy as np

from sktime_segmetrics.inputs.labels import differing_in_case, unread_column_error
from sktime_segmetrics.model.case import Case
from sktime_segmetrics.model.errors import (
    GapsError,
    LabelsError,
    UndefinedError,
)
from sktime_segmetrics.model.segmentation import Segmentation

_INSTEAD = "If only the grouping matters, use MatchedAccuracy."


def check_comparable(true: Segmentation, pred: Segmentation, literal: bool) -> None:
    """Refuse names that could never be equal, though they may well mean the same."""
    for name, side in ("y_true", true), ("y_pred", pred):
        if side.unread_column:
            raise LabelsError(str(unread_column_error(name, side.unread_column)))
    check_same_spelling({"y_true": _names(true), "y_pred": _names(pred)}, literal)


def check_same_spelling(
    sides: Mapping[str, set[Hashable]], literal: bool = False
) -> None:
    """Refuse text against numbers, and a name that is spelt in two cases."""
    text = {
        name: [isinstance(label, str) for label in labels]
        for name, labels in sides.items()
        if labels
    }
    words = next((name for name, kinds in text.items() if all(kinds)), None)
    numbers = next((name for name, kinds in text.items() if not any(kinds)), None)
    if words and numbers:
        raise LabelsError(
            f"{words} has text as labels, such as {min(map(str, sides[words]))!r}, and "
            f"{numbers} has numbers or none. Give both the same names, as with .map() "
            f"or .astype(). {_INSTEAD}"
        )
    if literal or any(differing_in_case(labels) for labels in sides.values()):
        return  # a side that has both spellings has declared them to be two classes
    if pair := differing_in_case(set().union(*sides.values())):
        first, second = (
            next(n for n, s in sides.items() if each in s) for each in pair
        )
        raise LabelsError(
            f"{first} has the label {pair[0]!r} and {second} has {pair[1]!r}, which "
            "differ only in case. Spell them alike, as with .str.lower()."
        )


def check_classes(case: Case) -> None:
    """Refuse a case whose labels are not classes that mean the same on both sides."""
    pred = case.pred
    for true in case.truths.values():
        kind = UndefinedError if case.must_give_float else LabelsError
        check_labelled("y_true", true, kind)
        check_labelled("y_pred", pred, kind)
        check_comparable(true, pred, case.literal)
        if true.labelled([None]).any() and not pred.labelled([None]).any():
            raise GapsError(
                "y_true has gaps and y_pred has none, so they would all count as "
                "wrong. To leave them unscored, use as_segmentation(y_true, X, "
                "ignore=[None]). If they are a class, give them its label."
            )


def check_labelled(name: str, side: Segmentation, kind: type[ValueError]) -> None:
    """Refuse a side without labels, with this kind of error."""
    if side.unread_column:
        raise kind(str(unread_column_error(name, side.unread_column)))
    if not side.has_labels:
        raise kind(
            f"{name} has no labels, and classes are compared by name. Give a label per "
            f"sample or per segment. {_INSTEAD}"
        )


def _names(side: Segmentation) -> set[Hashable]:
    if not side.has_labels:
        return {0} if not side.labelled([None]).all() else set()
    return set(side.label_of(np.arange(side.n_states)).tolist()) - {None}
