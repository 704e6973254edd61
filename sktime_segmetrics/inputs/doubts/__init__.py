"""The doubts about input that can be read, but may be meant otherwise.

A doubt either does nothing, or asks its question: it raises an ``InputError`` whose
choices are the answers. None changes a value. This folder has a file for each of the
nine questions on the manual's page about inputs, and no more are to be added.

The functions here say which doubts are asked at each step of a reading, and in which
order. A few are asked where their subject is at hand: ``several_series`` by the parser
of tables, and some of ``spelling`` by the metrics that compare names.
"""

from sktime_segmetrics.inputs.doubts import (
    alignment,
    empty_rows,
    inclusive_ends,
    label_column,
    points_or_labels,
    spelling,
    touching_rows,
    which_unit,
)
from sktime_segmetrics.inputs.forms import Form, Labels, Points, Rows, View
from sktime_segmetrics.inputs.placing.rows import PlacedRows
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation


def check_form(form: Form, axis: Axis) -> None:
    """Ask about one argument, before it is placed on the axis."""
    if isinstance(form, Points):
        which_unit.check_unit_of_points(form, axis)
        points_or_labels.check_no_selection(form, axis)
        points_or_labels.check_no_ones_in_ilocs(form)
        return
    if isinstance(form, Labels | Rows):
        spelling.check_spelling(form)
    spelling.check_spelling_of_keywords(form)
    if isinstance(form, Labels):
        alignment.check_index(form, axis)
        alignment.check_sample_numbers(form)


def check_segments(placed: PlacedRows, segmentation: Segmentation) -> None:
    """Ask about rows that have become a segmentation."""
    which_unit.check_unit_of_rows(placed)
    inclusive_ends.check_steps_between_rows(placed)
    inclusive_ends.check_durations(placed)
    inclusive_ends.check_midnights(placed)
    empty_rows.check_empty_rows(placed)
    label_column.check_other_columns(placed, segmentation)
    label_column.check_missing_labels(placed, segmentation)


def check_events(placed: PlacedRows, events: Events) -> None:
    """Ask about rows that have become events."""
    which_unit.check_unit_of_rows(placed)
    inclusive_ends.check_durations(placed)
    empty_rows.check_log_has_labels(placed)
    label_column.check_other_columns(placed, events)
    label_column.check_missing_labels(placed, events)


def check_call(
    truths: list[Reading],
    pred: Reading | None,
    view: View,
    axis: Axis,
    label_pair: bool = False,
) -> None:
    """Ask about the sides of a call, as one kind of metric is about to see them.

    ``label_pair`` says that this is scikit-learn's call: sequences of one length, and
    no ``X``.
    """
    sides = truths if pred is None else [*truths, pred]
    if view in (View.SEGMENTS, View.BOUNDARIES):
        for side in sides:
            touching_rows.check_shared_labels(side)
    if view is View.NAMES and pred is not None:
        spelling.check_classes_beside_alarms(truths, pred)
    # The other doubts are about columns that are labels only by their length.
    if view is View.NAMES or not any(side.per_sample for side in sides):
        return
    points_or_labels.check_labels_repeat(sides, axis, label_pair)
    if view is View.EVENTS:
        return
    for side in sides:
        against = truths if side is pred else []
        points_or_labels.check_no_marks(side, against, view, label_pair)
