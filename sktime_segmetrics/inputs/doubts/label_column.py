"""The doubts of question 3, "Is that the label?"."""

import re
from collections.abc import Hashable

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, kind_of
from sktime_segmetrics.errors import Choice, InputError, TableQuestion
from sktime_segmetrics.inputs.forms import WRITTEN_INDEX, title_key
from sktime_segmetrics.inputs.labels import holds_stamps, label_codes
from sktime_segmetrics.inputs.placing.lookup import TIME_UNITS
from sktime_segmetrics.inputs.placing.rows import PlacedRows
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import Array


def check_other_columns(placed: PlacedRows, value: Segmentation | Events) -> None:
    """Ask about a column that would change the states, if it were the labels."""
    rows = placed.rows
    if rows.labels is not None or rows.source.keywords.label != "auto":
        return
    # Rows between gaps are events whatever else they say. Rows that leave no gap are
    # hardly all events, so any column with two values may tell which are.
    if isinstance(value, Events) and placed.covering_ends is None:
        return
    for title, column in rows.source.unused.items():
        codes = as_label_codes(title, column, rows.ends - rows.starts)
        if codes is None or codes.max() < 0:
            continue
        if _would_change(value, codes):
            raise TableQuestion(
                f"{rows.source.name} has the column {title!r}, which could be its "
                "labels.",
                Choice("If it is", "label", title),
                Choice("If it is not", "label", None),
            )


def _would_change(value: Segmentation | Events, codes: Array) -> bool:
    """Say whether these labels of the rows would give another value."""
    count = len(np.unique(codes))
    varies, repeats = count > 1, count < len(codes)
    if isinstance(value, Events):
        return varies
    # One label for all rows matters only if there are gaps between them.
    return repeats and (varies or value.on_background)


def as_label_codes(title: Hashable, column: Column, lengths: Array) -> Array | None:
    """Return a code per row, if a column is of a kind that labels are."""
    if holds_stamps(column) or kind_of(column) == "intervals":
        return None
    if kind_of(column) == "numbers":
        numbers = pd.Series(column).to_numpy(float, na_value=np.nan)
        if title_key(title) == WRITTEN_INDEX or _are_lengths(numbers, lengths):
            return None
        # Integers beside a missing value, and flags, come back from a file as floats.
        were_integers = np.isnan(numbers).any() or set(numbers) == {0, 1}
        if column.dtype.kind == "f" and not were_integers:
            return None
        has_fractions = (numbers[np.isfinite(numbers)] % 1).any()
        return None if has_fractions else label_codes(column)

    cells = []
    for cell in column:
        if isinstance(cell, list | np.ndarray):
            cell = str(np.asarray(cell).tolist())
        # Lists of numbers, such as the columns that CAPA names, are no labels.
        if not isinstance(cell, Hashable) or re.fullmatch(r"\[[\d\s,.]+\]", str(cell)):
            return None
        cells.append(cell)
    return label_codes(np.fromiter(cells, object, len(cells)))


def _are_lengths(numbers: Array, lengths: Array) -> bool:
    """Say whether numbers are the lengths of the rows, in some unit."""
    sizes = [lengths]
    if lengths.dtype.kind == "m":
        seconds = lengths / np.timedelta64(1, "s")
        sizes = [seconds / unit for unit in TIME_UNITS.values()]
    sizes += [size + 1 for size in sizes]  # as they are if the ends are inclusive
    return any(np.allclose(numbers, size, rtol=1e-9) for size in sizes)


def check_missing_labels(placed: PlacedRows, value: Segmentation | Events) -> None:
    """Ask about a column of labels that leaves the rows, or the first segment, bare."""
    rows, name = placed.rows, placed.rows.source.name
    keywords = rows.source.keywords
    if rows.labels is None:
        return
    if rows.origin == "table":
        missing = rows.labels.missing
        if missing.all():
            raise TableQuestion(
                f"{name} has a column of labels that is empty. Fill it in.",
                Choice("If there are none", "label", None),
            )
        unsaid = keywords.background is None and None not in keywords.ignore
        if isinstance(value, Events) and missing.any() and unsaid:
            raise InputError(
                f"{name} has rows without a label, beside 0s or 1s.",
                Choice("If they are no events", "background", 0),
                Choice("If every row is an event", "background", []),
            )
    as_log = rows.origin == "ilocs points" and keywords.end is not None
    as_points = isinstance(value, Events) and value.from_points
    if as_log and not as_points and placed.starts[0] != placed.axis.start:
        raise InputError(
            f"{name} has labels beside its points, so each label lasts until the next "
            "point. But there is no row at 0 for the first segment.",
            Choice("To use only the points", "label", None),
        )
