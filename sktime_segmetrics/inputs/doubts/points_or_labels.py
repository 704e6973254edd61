"""The doubts of question 7, "Points, labels or marks?"."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import kind_of
from sktime_segmetrics.errors import Choice, InputError, MayBePointsError
from sktime_segmetrics.inputs.forms import Points, View
from sktime_segmetrics.inputs.labels import (
    could_be_points,
    is_binary,
    mark_lengths,
    with_digits_as_numbers,
)
from sktime_segmetrics.inputs.parsing.series import counts_from_zero
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.model.axis import Axis, IndexedAxis
from sktime_segmetrics.model.segmentation import Segmentation


def check_no_marks(
    reading: Reading, against: list[Reading], view: View, label_pair: bool
) -> None:
    """Ask about 0s with a few isolated 1s, or with the steps that ``np.diff`` makes.

    If the reading is a prediction, ``against`` holds the truths.
    """
    if not (reading.per_sample and isinstance(reading.segmentation, Segmentation)):
        return
    side = with_digits_as_numbers(reading.segmentation)
    is_plain = reading.kind == "labels"  # and not from sktime's transform
    if view is View.BOUNDARIES:
        are_labels = False
    elif view is View.VALUES:
        are_labels = is_plain
    elif label_pair:
        are_labels = True
    else:
        are_labels = is_plain and is_binary(side) and any(map(_has_events, against))
    if are_labels or not _looks_like_marks(side):
        return

    marks = "1s" if is_binary(side) else "steps up and down"
    choices = [
        Choice("If they mark change points", "form", "marks"),
        Choice("If they are a state", "form", "labels"),
    ]
    if is_binary(side):
        choices.append(Choice("If they are alarms", "events", True))
    raise InputError(f"{reading.name} is 0s with a few isolated {marks}.", *choices)


def _has_events(true: Reading) -> bool:
    """Say whether a truth is 0s and 1s, or has gaps. Predicted 1s are then alarms."""
    side = true.segmentation
    if not isinstance(side, Segmentation):
        return False
    return side.has_gaps or is_binary(with_digits_as_numbers(side))


def _looks_like_marks(side: Segmentation) -> bool:
    """Say whether under a fifth of the samples are not 0, and those stand alone."""
    if is_binary(side):
        share_alone = 0.5
    else:
        # Steps go both up and down. A clusterer's -1 for noise is a label.
        numbers: list[Any] = [
            label for label in side.label_set if isinstance(label, Real)
        ]
        if 0 not in numbers or not min(numbers) < 0 < max(numbers):
            return False
        share_alone = 1
    lengths = mark_lengths(side)
    few = 0 < 5 * lengths.sum() < side.edges[-1]
    return bool(few and (lengths == 1).mean() >= share_alone)


def check_labels_repeat(sides: list[Reading], axis: Axis, label_pair: bool) -> None:
    """Ask about distinct numbers that are labels only by their count."""
    distinct = []
    for reading in sides:
        side = reading.segmentation
        if reading.per_sample and isinstance(side, Segmentation):
            if side.n_states < axis.end or side.categories:
                return
            if not could_be_points(side.labels):
                return
            distinct.append(side.labels)
    if not distinct:
        return
    if len(distinct) > 1 and all(set(each) == set(distinct[0]) for each in distinct):
        return  # both sides name the same classes

    as_labels = Choice("If they are labels", "form", "labels")
    if label_pair and len(distinct) == len(sides):
        raise MayBePointsError(
            "No value repeats on either side, so they may be change points or labels.",
            as_labels,
            in_python="Pass X, the series or its length, for change points. In "
            "scikit-learn, use as_scorer.",
        )
    numbers = pd.to_numeric(np.concatenate(distinct).astype(str), errors="coerce")
    if not label_pair and (numbers > axis.end).any():
        raise InputError(
            f"The series has the length {axis.end}, so as many values are taken for "
            "labels. But none repeats, and some exceed that length.",
            as_labels,
            in_python="If they are change points, check X. It may be a shape, or "
            "transposed.",
        )


def check_no_selection(points: Points, axis: Axis) -> None:
    """Ask about numbers whose index may hold the points, as that of X[X > 10] does."""
    index, name = points.row_index, points.source.name
    if index is None or points.origin != "plain" or points.source.keywords.form:
        return
    if not len(index) or kind_of(points.values) != "numbers":
        return
    if not could_be_points(points.values):  # they are labels of the wrong length
        return
    as_points = Choice("If its numbers are the points", "form", "points")
    if isinstance(index, pd.DatetimeIndex):
        raise InputError(
            f"{name} has numbers on an index of times, and not one for each sample. If "
            "its times are the points, pass its index.",
            as_points,
        )

    # Rows of some other table have an index too, so only the values of X can tell.
    if not isinstance(axis, IndexedAxis) or axis.data is None:
        return
    can_look_up = index.is_unique and axis.index.is_unique
    if counts_from_zero(index) or not can_look_up:
        return
    rows, values = axis.index.get_indexer(index), np.asarray(points.values)
    if (rows < 0).any() or np.array_equal(rows, values):
        return
    equal = pd.DataFrame(axis.data.iloc[rows]).eq(values, axis=0).fillna(False)
    if equal.all().any():
        raise InputError(
            f"{name} has the values of some rows of X, and not one for each sample. If "
            "those rows are the points, pass their positions.",
            as_points,
        )


def check_no_ones_in_ilocs(points: Points) -> None:
    """Ask about the output of a detector that puts a label where a position belongs."""
    values = points.values
    if points.origin != "ilocs" or points.source.keywords.form or len(values) < 2:
        return
    if set(values.tolist()) == {1}:
        raise InputError(
            f"{points.source.name} has nothing but 1 in ilocs, {len(values)} times. "
            "These are labels and not positions. Pass the positions."
        )
