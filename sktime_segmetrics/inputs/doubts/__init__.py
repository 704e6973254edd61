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


def about_form(form: Form, axis: Axis) -> None:
    """Ask about one argument, before it is placed on the axis."""
    if isinstance(form, Points):
        which_unit.points_fit_two_units(form, axis)
        points_or_labels.selection_of_the_series(form, axis)
        points_or_labels.only_ones_in_ilocs(form)
        return
    if isinstance(form, Labels | Rows):
        spelling.labels_almost_equal(form)
    spelling.keyword_misspells_a_label(form)
    if isinstance(form, Labels):
        alignment.index_differs_from_the_series(form, axis)
        alignment.sample_numbers_out_of_order(form)


def about_segments(placed: PlacedRows, segmentation: Segmentation) -> None:
    """Ask about rows that have become a segmentation."""
    which_unit.rows_fit_two_units(placed)
    inclusive_ends.rows_one_step_apart(placed)
    inclusive_ends.durations_count_the_ends(placed)
    inclusive_ends.rows_end_at_midnight(placed)
    empty_rows.row_without_length(placed)
    label_column.another_column_may_be_the_label(placed, segmentation)
    label_column.labels_are_missing(placed, segmentation)


def about_events(placed: PlacedRows, events: Events) -> None:
    """Ask about rows that have become events."""
    which_unit.rows_fit_two_units(placed)
    inclusive_ends.durations_count_the_ends(placed)
    empty_rows.log_without_labels_as_events(placed)
    label_column.another_column_may_be_the_label(placed, events)
    label_column.labels_are_missing(placed, events)


def about_call(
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
            touching_rows.share_a_label(side)
    if view is View.NAMES and pred is not None:
        spelling.check_classes_beside_alarms(truths, pred)
    # The other doubts are about columns that are labels only by their length.
    if view is View.NAMES or not any(side.per_sample for side in sides):
        return
    points_or_labels.no_repeat_on_either_side(sides, axis, label_pair)
    if view is View.EVENTS:
        return
    for side in sides:
        against = truths if side is pred else []
        points_or_labels.zeros_with_isolated_marks(side, against, view, label_pair)
