"""Whether the labels of two sides can be compared as names."""

from collections.abc import Hashable, Mapping
from numbers import Number

from sktime_segmetrics.errors import GapsError, LabelsError, Remedy
from sktime_segmetrics.inputs.labels import differing_in_case, slip_between
from sktime_segmetrics.model.segmentation import Segmentation

_INSTEAD = "If only the grouping matters, use MatchedAccuracy."


def check_classes(true: Segmentation, pred: Segmentation) -> None:
    """Refuse labels that are not classes that mean the same on both sides."""
    check_labelled("y_true", true)
    check_labelled("y_pred", pred)
    check_comparable(true, pred)
    if true.labelled([None]).any() and not pred.labelled([None]).any():
        # The class is most likely one that only the prediction has.
        spare = pred.labels[~pred.labelled({*true.labels.tolist()})]
        fills = [*dict.fromkeys(spare.tolist())][:3] or ["silence"]
        raise GapsError(
            "y_true has gaps and y_pred has none, so all of the gaps would count as "
            "wrong. A gap may be unscored time, or a class such as silence.",
            Remedy(
                "If the gaps are not to be scored",
                "as_segmentation(y_true, X, ignore=[None])",
                {"ignore": [None]},
            ),
            *(
                Remedy(
                    f"If they are the class {fill!r}",
                    f"as_segmentation(y_true, X, fill={fill!r})",
                    {"fill": fill},
                )
                for fill in fills
            ),
        )


def check_labelled(name: str, side: Segmentation) -> None:
    """Refuse a side without labels."""
    if not side.has_labels:
        raise LabelsError(
            f"{name} has no labels, and this metric compares names. Give a label per "
            "sample or per segment. If a table has them in another column than label, "
            f"name it to as_segmentation as label=. {_INSTEAD}"
        )


def check_comparable(true: Segmentation, pred: Segmentation) -> None:
    """Refuse names that could never be equal, though they may well mean the same."""
    check_same_spelling(
        {
            name: {*side.names.tolist()} - {None}
            for name, side in (("y_true", true), ("y_pred", pred))
            if side.names is not None
        }
    )


def check_same_spelling(sides: Mapping[str, set[Hashable]]) -> None:
    """Refuse text against numbers, and a name that is spelt in two ways."""
    words = {
        name: {x for x in side if isinstance(x, str)} for name, side in sides.items()
    }
    text = next(
        (name for name, side in sides.items() if side and side == words[name]), None
    )
    other = next(
        (name for name, side in sides.items() if side and not words[name]), None
    )
    if text and other:
        raise LabelsError(
            f"{text} has text as labels, such as {min(words[text])!r}, and {other} has "
            f"numbers. Give both the same names, as with .map(). {_INSTEAD}"
        )
    everything, all_words = set().union(*sides.values()), set().union(*words.values())
    for number in (
        x for x in everything - all_words if all_words and isinstance(x, Number)
    ):
        if twins := {str(number), str(number).removesuffix(".0")} & all_words:
            raise LabelsError(
                f"The labels include both the number {number} and the text "
                f"{min(twins)!r}. Give them all one type, as with .astype(str)."
            )
    pair = differing_in_case(sorted(all_words))
    # A side that has both spellings has declared them to be two classes.
    if pair and not any(map(differing_in_case, words.values())):
        first, second = (next(n for n in words if x in words[n]) for x in pair)
        slip, method = slip_between(*pair)
        raise LabelsError(
            f"{first} has the label {pair[0]!r} and {second} has {pair[1]!r}, which "
            f"differ only in {slip}. Spell them alike, as with {method}."
        )
