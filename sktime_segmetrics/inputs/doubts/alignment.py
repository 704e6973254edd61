"""The doubts of question 9, "Are the labels matched by row?"."""

from typing import Any

import pandas as pd

from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.forms import (
    Labels,
)
from sktime_segmetrics.inputs.with_x import (
    counts_from_zero,
    first_difference,
)
from sktime_segmetrics.model.axis import Axis


def index_differs_from_the_series(labels: Labels, axis: Axis) -> None:
    """Ask about labels whose index says that they are for other samples than X's."""
    if labels.row_index is not None and axis.index is not None:
        _ask_to_align(labels.source.name, labels.row_index, "X", axis.index)


def indexes_differ_between_sides(sides: list[Labels]) -> None:
    """Ask the same about the labels of several sides."""
    indexed = []
    for side in sides:
        if side.row_index is not None:
            indexed.append((side.source.name, side.row_index))
    # It is enough to compare each with one index that says more than 0, 1, 2, ...
    telling = (pair for pair in indexed if not counts_from_zero(pair[1]))
    reference = next(telling, None)
    if reference is not None:
        for name, index in indexed:
            _ask_to_align(name, index, *reference)


def _ask_to_align(
    name: str, index: "pd.Index[Any]", other_name: str, other: "pd.Index[Any]"
) -> None:
    row = first_difference(index, other)
    if row is not None:
        raise InputError(
            f"{name} and {other_name} differ in their index: row {row} is at "
            f"{index[row]} in the one, and at {other[row]} in the other. Align them.",
            in_python="Drop their index only if you know that the rows match.",
        )


def sample_numbers_out_of_order(labels: Labels) -> None:
    """Ask about labels beside a column that numbers the rows in another order."""
    if "start" in (labels.source.used or {}):  # sktime's ilocs have sorted them
        return
    for title, column in labels.source.unused.items():
        if column.dtype.kind not in "iu":
            continue
        numbers = pd.Index(column)
        if numbers.is_monotonic_increasing or not numbers.is_unique:
            continue
        if int(numbers.max()) - int(numbers.min()) == len(numbers) - 1:
            raise InputError(
                f"{labels.source.name} has the column {title!r}, which numbers its "
                "rows in another order. If that is the order in time, sort the rows by "
                "it. If not, drop it."
            )
