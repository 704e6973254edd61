"""The doubts of question 8, "One class or two?"."""

from collections.abc import Hashable, Iterable, Mapping
from numbers import Number

from sktime_segmetrics.errors import InputError, LabelsError
from sktime_segmetrics.inputs.forms import Declared, Labels, Rows, labels_in
from sktime_segmetrics.inputs.labels import almost_equal
from sktime_segmetrics.inputs.reading import Reading

_SPELL_ALIKE = "which differ only in case or a final full stop. Spell them alike"


def check_spelling(form: Labels | Rows) -> None:
    """Ask about labels such as Walk and walk: mostly a slip, and seldom two classes."""
    pair = almost_equal(labels_in(form))
    if pair:
        raise InputError(
            f"{form.source.name} has the labels {pair[0]!r} and {pair[1]!r}, "
            f"{_SPELL_ALIKE}. If they are two classes, rename one."
        )


def check_spelling_of_sides(sides: Mapping[str, set[Hashable]]) -> None:
    """Ask about text against numbers, and about a name that is spelt in two ways.

    ``sides`` has each side's labels, under the name that messages give the side.
    """
    words = {}
    for name, labels in sides.items():
        words[name] = {label for label in labels if isinstance(label, str)}
    filled = [name for name, labels in sides.items() if labels]
    only_text = [name for name in filled if words[name] == sides[name]]
    no_text = [name for name in filled if not words[name]]
    if only_text and no_text:
        raise LabelsError(
            f"{only_text[0]} has text as labels, such as {min(words[only_text[0]])!r}, "
            f"and {no_text[0]} has numbers. Give both the same names. If only the "
            "grouping matters, use MatchedAccuracy."
        )

    all_words: set[str] = set().union(*words.values())
    if not all_words:
        return
    for label in set().union(*sides.values()):
        twins = {str(label), str(label).removesuffix(".0")} & all_words
        if isinstance(label, Number) and twins:
            raise LabelsError(
                f"The labels include both the number {label} and the text "
                f"{min(twins)!r}. Give them all one type."
            )

    pair = almost_equal(sorted(all_words))
    # A side that has both spellings has declared them to be two classes.
    if pair and not any(map(almost_equal, words.values())):
        owner = {word: name for name, own in words.items() for word in own}
        raise LabelsError(
            f"{owner[pair[0]]} has the label {pair[0]!r} and {owner[pair[1]]} has "
            f"{pair[1]!r}, {_SPELL_ALIKE}."
        )


def check_classes_beside_alarms(truths: list[Reading], pred: Reading) -> None:
    """Ask about true classes such as -1 and 1, beside an outlier detector's 1 and 0."""
    if pred.kind != "events" or not pred.as_segmentation().has_labels:
        return
    for true in truths:
        classes = true.as_segmentation()
        others = classes.label_set - classes.ignore - {0, 1}
        if others:
            raise LabelsError(
                "An outlier detector has the class 1 for an alarm and 0 for none, but "
                f"{true.name} has the label {min(others, key=str)!r}. Give it 1 and 0 "
                "too, as in y == -1."
            )


def check_spelling_of_keywords(form: Labels | Rows | Declared) -> None:
    """Ask about each keyword that names labels."""
    keywords = form.source.keywords
    named = {"ignore": keywords.ignore, "background": keywords.background}
    if keywords.fill is not None:
        named["fill"] = [keywords.fill]
    for keyword, labels in named.items():
        if labels:
            check_spelling_in(keyword, labels, labels_in(form))


def check_spelling_in(
    keyword: str, named: Iterable[Hashable], present: list[Hashable]
) -> None:
    """Ask about a keyword or a parameter that names a label almost as it is spelt."""

    def spelling(label: Hashable) -> str:
        text = str(label).casefold().removesuffix(".0")
        # read_csv takes these words for missing values, which are gaps.
        return "none" if text in ("na", "n/a", "#n/a", "nan", "null") else text

    # A label that is plainly absent is fine, since not every series has every label.
    for absent in set(named) - {None, *present}:
        for label in present:
            if spelling(label) == spelling(absent):
                raise InputError(
                    f"{keyword} has {absent!r}, but the label is {label!r}. Use that."
                )
