"""Which values are labels, and which labels are the same."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, as_column, kind_of
from sktime_segmetrics.convert.coordinates import is_number_or_time, looks_like_time
from sktime_segmetrics.convert.numbering import NumberedLabels, factorized
from sktime_segmetrics.errors import InputError, ScoresError
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import Array, run_starts

_LISTED = re.compile(r"""\[(['"])([^'"]*)\1\]""")  # what to_csv makes of ["walk"]
_INTEGER = re.compile(r"-?\d{1,18}")


def unwrapped(labels: Column, name: str) -> Column:
    """Take each label out of its list of one, where annotation tools put it."""
    if labels.dtype.kind != "O" or isinstance(labels.dtype, pd.StringDtype):
        return labels
    if pd.api.types.infer_dtype(labels) in ("string", "categorical"):
        return labels

    def unwrap(label: Any) -> Any:
        if not isinstance(label, (list, np.ndarray)):
            return label
        if len(label) > 1:
            raise InputError(
                f"{name} has several labels in one row: {label!r}. Join them into one "
                "label, or keep only one."
            )
        return label[0] if len(label) else None

    return np.fromiter(map(unwrap, labels), object, len(labels))


def tidy_label(label: Any) -> Any:
    """Return a label without what typing and files add to it. None is no label."""
    if not isinstance(label, str):
        is_missing = pd.api.types.is_scalar(label) and pd.isna(label)
        return None if is_missing else label
    text = label.strip()
    listed = _LISTED.fullmatch(text)
    if listed:
        text = listed[2].strip()
    return unicodedata.normalize("NFC", text) or None


def tidied(labels: Column) -> NumberedLabels:
    """Give one number to labels that differ only in spaces around, or Unicode form."""
    codes, names = factorized(labels)
    if names.dtype == object:
        tidy = _tidy_names(names)
        if tidy != list(names):
            new_codes, names = factorized(np.fromiter(tidy, object))
            codes = np.append(new_codes, -1)[codes]
    categories = _tidy_categories(getattr(labels.dtype, "categories", ()))
    return NumberedLabels(codes, names, tuple(categories), in_order=True)


def _tidy_names(names: Iterable[Any]) -> list[Any]:
    return [tidy_label(name) if isinstance(name, str) else name for name in names]


def _tidy_categories(categories: Iterable[Any]) -> list[Any]:
    distinct = dict.fromkeys(map(tidy_label, categories))
    return [name for name in distinct if name is not None]


def label_codes(labels: Column) -> Array:
    """Return a number per label, equal where the tidied labels are, -1 if missing."""
    return tidied(labels).codes


def runs_of(labels: Column, name: str) -> Segmentation:
    """Return the runs of labels per sample, with the labels tidied."""
    runs = Segmentation.from_labels(unwrapped(labels, name))
    names: Any = runs.names
    if names.dtype != object:
        return runs
    tidy = _tidy_names(names)
    if tidy == list(names):
        return runs
    runs = runs.relabelled(np.fromiter(tidy, object)[runs.segment_states], join=True)
    return runs.replaced(categories=tuple(_tidy_categories(runs.categories)))


def check_no_scores(runs: Segmentation, name: str) -> None:
    """Refuse fractions as labels per sample."""
    names: Any = runs.names
    if names.dtype.kind == "f":  # only those that are not whole need a closer look
        names = names[np.isinf(names) | (names != names.round())]
    elif names.dtype != object:
        return
    for label in names.tolist():
        if isinstance(label, float | np.floating) and not label.is_integer():
            raise ScoresError(
                f"{name} has a fraction per sample, such as {label}. Fractions are "
                "scores, not labels.",
                in_python="Apply a threshold, as in y > 0.5. If they are states after "
                "all, use Segmentation.from_labels.",
            )


def estimator_labels(labels: object, name: str) -> Segmentation:
    """Read what is known to be a label per row, as a classifier's output is."""
    runs = runs_of(as_column(labels, name), name)
    check_no_scores(runs, name)
    return runs


def spelling_key(label: str) -> str:
    """Return what is equal for labels that differ only in case or a final full stop."""
    # Full-width letters, which some keyboards type, count as another case.
    key = unicodedata.normalize("NFKC", label).casefold()
    return key.removesuffix(".") if key.strip(".") else key


def almost_equal(labels: Iterable[Hashable]) -> tuple[str, str] | None:
    """Return two of these labels that differ only in case or a final full stop."""
    seen: dict[str, str] = {}
    for label in labels:
        if isinstance(label, str):
            first = seen.setdefault(spelling_key(label), label)
            if first != label:
                return first, label
    return None


def is_binary(side: Segmentation) -> bool:
    """Say whether a side has no labels other than 0 and 1, or False and True."""
    return side.has_labels and side.n_states <= 3 and side.label_set <= {0, 1}


def with_digits_as_numbers(side: Segmentation) -> Segmentation:
    """Return labels such as "0" and "1" as numbers, if all labels are like that."""
    if side.names is None or side.names.dtype != object:
        return side
    names = side.names.tolist()
    for name in names:
        is_digits = isinstance(name, str) and _INTEGER.fullmatch(name)
        if name is not None and not is_digits:
            return side
    numbers = np.array([name and int(name) for name in names], object)
    return side.relabelled(numbers[side.segment_states], join=True)


def could_be_points(values: Column) -> bool:
    """Say whether values are numbers or times, none of which repeats."""
    if not len(values):
        return True
    if isinstance(values.dtype, pd.CategoricalDtype):
        return False
    is_text = isinstance(values[0], str) and is_number_or_time(values[0])
    if not is_text and kind_of(values) not in ("numbers", "times"):
        return False
    # Labels mostly repeat at once, which spares a look at all of them.
    head = values[:50].tolist()
    return len({*head}) == len(head) and len(pd.unique(values)) == len(values)


def mark_lengths(side: Segmentation) -> Array:
    """Return the length of each run of a label other than 0."""
    return np.asarray(np.diff(side.edges)[~side.labelled([0, "0", None])])


def changes_in_most_rows(labels: Column) -> bool:
    """Say whether labels change as often as in a log, which has a row per change."""
    codes, _ = pd.Series(labels, copy=False).factorize()
    return 2 * len(run_starts(codes)) > len(codes)


def holds_stamps(column: Column) -> bool:
    """Say whether a column holds times or durations, also as text."""
    first = next((cell for cell in column if tidy_label(cell) is not None), None)
    is_text = isinstance(first, str) and looks_like_time(first)
    return is_text or kind_of(column) == "times"
