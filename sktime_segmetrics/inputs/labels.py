"""Which values are labels, and which labels are one."""

import re
import unicodedata
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.inputs.forms import TIME_UNITS, Keywords
from sktime_segmetrics.inputs.header import LABEL_TITLES, WRITTEN_INDEX, Columns
from sktime_segmetrics.model.columns import Column, kind_of
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import Array

_LISTED = re.compile(r"""\[(['"])([^'"]*)\1\]""")  # what to_csv makes of ["walk"]
_STAMP = re.compile(r"\s*(\d{4}-\d\d|\d+:\d\d|-?\d+ days|\d+[./]\d+[./]\d+)")


def label_column(columns: Columns, said: Keywords) -> Column | None:
    """Return the labels that a user has named, or that have a usual title."""
    if said.label is None:
        return None
    auto = said.label == "auto"
    labels = columns.find(*LABEL_TITLES) if auto else columns.get(said.label)
    return None if labels is None else unwrapped(labels, columns.name)


def unwrapped(labels: Column, name: str) -> Column:
    """Take each label out of its list of one, where annotation tools put it."""
    if labels.dtype.kind != "O" or pd.api.types.infer_dtype(labels) in (
        "string",
        "categorical",
    ):
        return labels

    def unwrap(label: Any) -> Any:
        if not isinstance(label, (list, np.ndarray)):
            return label
        if len(label) > 1:
            raise ValueError(
                f"{name} has the several labels {label!r} in one row. Keep one, or "
                "join them into one text."
            )
        return label[0] if len(label) else None

    return np.fromiter(map(unwrap, labels), object, len(labels))


def tidy_label(label: Any) -> Any:
    """Return a label without what typing and files add to it. No text is missing."""
    if not isinstance(label, str):
        return label
    text = label.strip()
    if listed := _LISTED.fullmatch(text):
        text = listed[2].strip()
    return unicodedata.normalize("NFC", text) or None


def label_codes(labels: Column) -> Array:
    """Return a number per label, equal where the tidied labels are, -1 if missing."""
    codes, names = pd.factorize(labels)
    tidied = np.fromiter([*map(tidy_label, names), None], object)
    return np.asarray(pd.factorize(tidied)[0][codes])


def varies(labels: Column) -> bool:
    """Say whether a column has more than one label."""
    return bool(np.ptp(label_codes(labels)))


def tidy(segmentation: Segmentation) -> Segmentation:
    """Join the labels that differ only in spaces around them, or in Unicode form."""
    names = segmentation.names
    if not segmentation.has_labels or names is None or names.dtype != object:
        return segmentation
    tidied = np.fromiter(map(tidy_label, names), object, len(names))
    if tidied.tolist() == names.tolist():
        return segmentation
    return Segmentation(
        segmentation.edges,
        tidied[segmentation.segment_states],
        tz=segmentation.tz,
        spans_series=segmentation.spans_series,
    ).noting(categories=dict.fromkeys(map(tidy_label, segmentation.categories)))


def differing_in_case(labels: Iterable[Hashable]) -> tuple[str, str] | None:
    """Return two of these labels that differ only in case, if there are any."""
    seen: dict[str, str] = {}
    for label in labels:
        if isinstance(label, str):
            # Full-width letters, which some keyboards type, count as another case.
            first = seen.setdefault(
                unicodedata.normalize("NFKC", label).casefold(), label
            )
            if first != label:
                return first, label
    return None


def check_case(segmentation: Segmentation, name: str) -> None:
    """Refuse labels that differ only in case: mostly a slip, seldom two classes."""
    names = segmentation.names
    if (
        names is not None
        and names.dtype == object
        and (pair := differing_in_case(names))
    ):
        raise ValueError(
            f"{name} has the labels {pair[0]!r} and {pair[1]!r}, which differ only in "
            "case. If they are one, use .str.lower() or .replace(). If they are two, "
            "use Segmentation.from_labels or Segmentation.from_intervals."
        )


def check_named(
    wanted: Iterable[Hashable], segmentation: Segmentation, parameter: str
) -> None:
    """Refuse a label that is absent but for its case, or for being text or a number.

    One that is plainly absent is fine: not every series has every label.
    """
    if not segmentation.has_labels or segmentation.names is None:
        return
    names = segmentation.names.tolist()
    for label in set(wanted) - {None, *names}:
        for name in names:
            if _spelling(name) == _spelling(label):
                raise ValueError(
                    f"{parameter} has {label!r}, but the label is {name!r}. Use that."
                )


def _spelling(label: object) -> str:
    text = str(label).casefold().removesuffix(".0")
    # read_csv takes these words for missing values, which are the background.
    return "none" if text in ("na", "n/a", "#n/a", "nan", "null") else text


def check_not_scores(segmentation: Segmentation, name: str) -> None:
    """Refuse fractional numbers as labels per sample."""
    names = segmentation.names
    if names is None or names.dtype.kind not in "fO":
        return
    for label in names.tolist():
        if isinstance(label, (float, np.floating)) and not label.is_integer():
            raise ValueError(
                f"{name} has a fractional number per sample, such as {label}, so it "
                "holds scores and not labels. Make labels of them with a threshold or, "
                "if they are states, use Segmentation.from_labels."
            )


def check_not_marks(segmentation: Segmentation, name: str) -> None:
    """Refuse 0s with isolated 1s, which may mark change points or be two states."""
    if not (2 <= segmentation.n_states <= 3 and segmentation.has_labels):
        return
    ones, zeros = segmentation.labelled([1]), segmentation.labelled([0, None])
    if ones.any() and (zeros | ones & (np.diff(segmentation.edges) == 1)).all():
        raise ValueError(
            f"{name} is 0s with isolated 1s, which may mark change points or be "
            "states. For change points pass np.flatnonzero(y == 1), or what a "
            "detector's predict returns. For states pass Segmentation.from_labels(y)."
        )


def blank(column: Column) -> Array:
    """Return which cells are missing, or hold nothing but spaces."""
    if isinstance(column, np.ndarray) and column.dtype.kind == "i":
        return np.zeros(len(column), dtype=bool)
    missing = np.asarray(pd.isna(column))
    if column.dtype.kind == "O" and not isinstance(column.dtype, pd.IntervalDtype):
        missing = missing | np.array(
            [isinstance(c, str) and not c.strip() for c in column], bool
        )
    return missing


def holds_stamps(column: Column) -> bool:
    """Say whether a column holds times or durations, also as text."""
    first = next((cell for cell in column if not pd.isna([cell]).all()), None)
    return kind_of(column) == "times" or bool(
        isinstance(first, str) and _STAMP.match(first)
    )


def unread_labels(
    columns: Columns, lengths: Array | None = None
) -> tuple[str | None, str | None]:
    """Refuse a table in which another column could be labels that join segments.

    Return the title of a constant column, which could only beside gaps, and that of
    one with distinct values, which could change only the names.
    """
    constant = varied = None
    for title, column in columns.unread().items():
        if (labels := _as_labels(title, column, lengths)) is None:
            continue
        codes = label_codes(labels)
        count = len(np.unique(codes))
        if (codes < 0).all():
            continue
        if count == len(codes):
            varied = repr(title)
        elif count == 1:
            constant = repr(title)
        else:
            raise unread_column_error(columns.name, repr(title))
    return constant, varied


def unread_column_error(name: str, title: str) -> ValueError:
    """Return the refusal of a column that could be the labels."""
    return ValueError(
        f"{name} has the column {title}, which could be its labels. If it is, use "
        f"as_segmentation(y, X, label={title}); if not, "
        "as_segmentation(y, X, label=None)."
    )


def _as_labels(title: Hashable, column: Column, lengths: Array | None) -> Column | None:
    """Return a column if it is of a kind that labels are, and None if not."""
    if not len(column) or holds_stamps(column) or kind_of(column) == "intervals":
        return None
    if kind_of(column) == "numbers":
        numbers = pd.Series(column).to_numpy(float, na_value=np.nan)
        # Integers beside a missing value come back from a file as floats.
        whole = column.dtype.kind != "f" or np.isnan(numbers).any()
        if not whole or (numbers[np.isfinite(numbers)] % 1).any():
            return None
        written_index = str(title).lower() == WRITTEN_INDEX
        return None if written_index or _are_lengths(numbers, lengths) else column
    cells = []
    for cell in column:
        if isinstance(cell, (list, np.ndarray)):
            if not all(isinstance(part, str) for part in cell):
                return None
            cell = ", ".join(cell)
        elif not isinstance(cell, Hashable) or re.fullmatch(
            r"\[[\d\s,.]+\]", str(cell)
        ):
            return None  # such as the numbers of columns, which CAPA lists
        cells.append(cell)
    return np.fromiter(cells, object, len(cells))


def _are_lengths(numbers: Array, lengths: Array | None) -> bool:
    if lengths is None:
        return False
    sizes = [lengths]
    if lengths.dtype.kind == "m":
        seconds = lengths / np.timedelta64(1, "s")
        sizes = [seconds / unit for unit in TIME_UNITS.values()]
    return any(
        np.allclose(numbers, size + extra, rtol=1e-9)
        for size in sizes
        for extra in (0, 1)
    )
