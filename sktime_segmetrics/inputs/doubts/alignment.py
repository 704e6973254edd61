"""The doubts of question 9, "Are the labels matched by row?"."""

from contextlib import suppress
from typing import Any

import pandas as pd

from sktime_segmetrics.convert.columns import Column, as_column
from sktime_segmetrics.convert.coordinates import as_coordinates
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.forms import Labels, title_key
from sktime_segmetrics.inputs.labels import holds_stamps
from sktime_segmetrics.inputs.parsing.series import (
    counts_from_zero,
    differences,
    first_difference,
)
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.numerics.arrays import Array, is_increasing


def check_index(labels: Labels, axis: Axis) -> None:
    """Ask about labels whose index says that they are for other samples than X's."""
    if labels.row_index is not None and axis.index is not None:
        _check_aligned(labels.source.name, labels.row_index, "X", axis.index)


def check_indexes_of_sides(sides: list[Labels]) -> None:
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
            _check_aligned(name, index, *reference)
    for other in sides[1:]:
        _check_rising_columns(sides[0], other)


def _check_rising_columns(first: Labels, second: Labels) -> None:
    """Ask about a column such as ``epoch``, which rises on both sides and differs."""
    others = {title_key(title): each for title, each in second.source.unused.items()}
    for title, column in first.source.unused.items():
        other = others.get(title_key(title))
        if other is None or len(other) != len(column):
            continue
        ours, theirs = pd.Index(column), pd.Index(other)
        if ours.equals(theirs) or not (_rises(column) and _rises(other)):
            continue
        differ = differences(ours, theirs)
        if differ.any():
            row = int(differ.argmax())
            raise InputError(
                f"{first.source.name} and {second.source.name} differ in their column "
                f"{title!r}: row {row} has {ours[row]} in the one, and {theirs[row]} "
                "in the other. Align them."
            )


def as_places(column: Column) -> Array | None:
    """Return a column as numbers or times, if it holds nothing else."""
    if column.dtype.kind in "iuf" or holds_stamps(column):
        with suppress(InputError):
            return as_coordinates(column, "y")[0]
    return None


def _rises(column: Column) -> bool:
    places = as_places(column)
    return places is not None and is_increasing(places)


def check_times_in_order(labels: Labels) -> None:
    """Ask about labels beside a column of times, or a written index, that goes back."""
    assert labels.row_index is not None
    if labels.row_index.is_monotonic_increasing:
        return
    places = as_places(as_column(labels.row_index, "y"))
    if places is not None and (places[1:] < places[:-1]).any():
        raise InputError(
            f"{labels.source.name} has a label per sample, out of order. If it holds "
            "several series, split it by their column. If not, sort it."
        )


def _check_aligned(
    name: str, index: "pd.Index[Any]", other_name: str, other: "pd.Index[Any]"
) -> None:
    row = first_difference(index, other)
    if row is not None:
        raise InputError(
            f"{name} and {other_name} differ in their index: row {row} is at "
            f"{index[row]} in the one, and at {other[row]} in the other. Align them.",
            in_python="Drop their index only if you know that the rows match.",
        )


def check_sample_numbers(labels: Labels) -> None:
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
            question = InputError(
                f"{labels.source.name} has the column {title!r}, which numbers its "
                "rows in another order. If that is the order in time, sort the rows by "
                "it. If not, drop it."
            )
            question.spare_column = title
            raise question
