"""Which values are labels, and which labels are the same."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, as_column, kind_of
from sktime_segmetrics.errors import InputError, Remedy
from sktime_segmetrics.model.segmentation import Segmentation, label_runs
from sktime_segmetrics.numerics.arrays import Array

_LISTED = re.compile(r"""\[(['"])([^'"]*)\1\]""")  # what to_csv makes of ["walk"]
_NUMBER_OR_TIME = re.compile(r"\s*[-+]?\d[\d\s:/.,TZ+-]*(days?.*)?")
_STAMP = re.compile(r"\s*(\d{4}-\d\d|\d+:\d\d|-?\d+ days|\d+[./]\d+[./]\d+)")


def unwrapped(labels: Column, name: str) -> Column:
    """Take each label out of its list of one, where annotation tools put it."""
    plain = ("string", "categorical")
    if labels.dtype.kind != "O" or pd.api.types.infer_dtype(labels) in plain:
        return labels

    def unwrap(label: Any) -> Any:
        if not isinstance(label, (list, np.ndarray)):
            return label
        if len(label) > 1:
            raise InputError(
                f"{name} has several labels in one row: {label!r}.",
                Remedy("To make them one label", "LABELS.str.join('+')"),
                Remedy("To keep the first", "LABELS.str[0]"),
            )
        return label[0] if len(label) else None

    return np.fromiter(map(unwrap, labels), object, len(labels))


def tidy_label(label: Any) -> Any:
    """Return a label without what typing and files add to it. None is no label."""
    if not isinstance(label, str):
        return None if pd.isna([label]).all() else label
    text = label.strip()
    if listed := _LISTED.fullmatch(text):
        text = listed[2].strip()
    return unicodedata.normalize("NFC", text) or None


def tidied(labels: Column) -> Column:
    """Make labels equal that differ only in spaces around them, or in Unicode form."""
    if labels.dtype.kind not in "OU":
        return labels
    codes, names = pd.factorize(labels)
    tidy = [tidy_label(name) if isinstance(name, str) else name for name in names]
    if tidy == list(names):
        return labels
    column = np.fromiter([*tidy, None], object)[codes]
    if isinstance(labels, pd.Categorical):
        order = dict.fromkeys(map(tidy_label, labels.categories))
        return pd.Categorical(column, [name for name in order if name is not None])
    return column


def label_codes(labels: Column) -> Array:
    """Return a number per label, equal where the tidied labels are, -1 if missing."""
    return np.asarray(pd.factorize(tidied(labels))[0])


def from_labels(values: object, name: str, edges: Array | None = None) -> Segmentation:
    """Read labels per sample, or between ``edges``. Fractions are refused as scores."""
    column = unwrapped(as_column(values, name), name)
    starts = label_runs(column)
    cuts = np.append(starts, len(column))
    segmentation = Segmentation(
        cuts if edges is None else edges[cuts],
        tidied(column[starts]),
        spans_series=True,
    )
    names: Any = segmentation.names
    for label in names.tolist() if names.dtype.kind in "fO" else ():
        if isinstance(label, (float, np.floating)) and not label.is_integer():
            raise InputError(
                f"{name} has a fraction per sample, such as {label}. Fractions are "
                "scores, not labels.",
                Remedy(
                    "To apply a threshold such as 0.5",
                    "VALUES > 0.5",
                    by_hand="write 1 above it and 0 below",
                ),
                Remedy("If they are states", "Segmentation.from_labels(VALUES)"),
            )
    return segmentation


def differing_in_case(labels: Iterable[Hashable]) -> tuple[str, str] | None:
    """Return two of these labels that differ only in case or a final full stop."""
    seen: dict[str, str] = {}
    for label in labels:
        if isinstance(label, str):
            # Full-width letters, which some keyboards type, count as another case.
            key = unicodedata.normalize("NFKC", label).casefold()
            key = key.removesuffix(".") if key.strip(".") else key
            if seen.setdefault(key, label) != label:
                return seen[key], label
    return None


def slip_between(first: str, second: str) -> tuple[str, str]:
    """Return how two such labels differ, and the method that spells them alike."""
    if first.endswith(".") == second.endswith("."):
        return "case", ".str.lower()"
    return "case or a final full stop", ".str.lower().str.removesuffix('.')"


def check_case(labels: Column | None, name: str, *remedies: Remedy) -> None:
    """Refuse labels that are almost equal: mostly a slip, and seldom two classes."""
    if labels is None or labels.dtype.kind not in "OU":
        return
    if pair := differing_in_case(pd.unique(labels)):
        first, second = map(str, pair)
        slip, method = slip_between(first, second)
        rename = Remedy("If they are two", f"LABELS.replace({second!r}, '{second} 2')")
        raise InputError(
            f"{name} has the labels {first!r} and {second!r}, which differ only in "
            f"{slip}.",
            Remedy("If they are one", f"LABELS{method}", by_hand="spell them alike"),
            *(remedies or [rename]),
        )


def check_spelling(wanted: Iterable[Hashable], labels: Column, keyword: str) -> None:
    """Refuse a label that is absent only for its case, or for being text or a number.

    One that is plainly absent is fine, since not every series has every label.
    """
    names = [tidy_label(name) for name in pd.unique(labels).tolist()]
    for label in set(wanted) - {None, *names}:
        for name in names:
            if _spelling(name) == _spelling(label):
                raise InputError(
                    f"{keyword} has {label!r}, but the label is {name!r}. Use that."
                )


def _spelling(label: object) -> str:
    text = str(label).casefold().removesuffix(".0")
    # read_csv takes these words for missing values, which are gaps.
    return "none" if text in ("na", "n/a", "#n/a", "nan", "null") else text


def is_binary(side: Segmentation) -> bool:
    """Say whether a side has no labels other than 0 and 1, or False and True."""
    return (
        side.has_labels
        and side.n_states <= 3
        and bool(side.labelled([0, 1, None]).all())
    )


def could_be_points(values: Column) -> bool:
    """Say whether values are numbers or times, none of which repeats."""
    if not len(values):
        return True
    if isinstance(values.dtype, pd.CategoricalDtype):
        return False
    is_text = isinstance(values[0], str) and _NUMBER_OR_TIME.fullmatch(values[0])
    if not is_text and kind_of(values) not in ("numbers", "times"):
        return False
    # Labels mostly repeat at once, which spares a look at all of them.
    head = values[:50].tolist()
    return len({*head}) == len(head) and len(pd.unique(values)) == len(values)


def holds_stamps(column: Column) -> bool:
    """Say whether a column holds times or durations, also as text."""
    first = next((cell for cell in column if not pd.isna([cell]).all()), None)
    is_text = isinstance(first, str) and _STAMP.match(first)
    return bool(is_text) or kind_of(column) == "times"
