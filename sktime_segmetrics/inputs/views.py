"""The value that a metric gets, and the two refusals that depend on its view."""

from collections.abc import Collection, Hashable, Mapping
from numbers import Real
from typing import Any

import numpy as np

from sktime_segmetrics.errors import InputError, Remedy, TableQuestion
from sktime_segmetrics.inputs.doubts import join_question
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.inputs.labels import is_binary
from sktime_segmetrics.inputs.reading import Kind, Reading
from sktime_segmetrics.inputs.wording import worded
from sktime_segmetrics.model.segmentation import Segmentation


def seen_as(
    reading: Reading,
    view: View,
    truths: Mapping[Hashable, Segmentation] | None = None,
    label_pair: bool = False,
) -> Any:
    """Return the segmentation or the events of an argument, or raise why it has none.

    ``truths`` are given for a prediction. ``label_pair`` says that this is the call
    that scikit-learn makes, with labels on both sides and no ``X``.
    """
    value = reading.events if view.of_events else reading.segmentation
    if isinstance(value, InputError):
        raise type(value)(*value.args)
    if not isinstance(value, Segmentation) or not value.has_labels:
        return value
    if reading.kind == "table":
        joined = reading.shown()
        counted = view in (View.SEGMENTS, View.BOUNDARIES)
        if counted and joined.n_segments < value.n_segments:
            question = join_question(value.labels, reading.source.name)
            raise worded(question, reading.source)
        return joined
    if reading.per_sample and _may_be_marks(value):
        # Differences are no alarms, whatever the truth is.
        beside = (truths or {}) if is_binary(value) else {}
        if not _marks_are_labels(reading.kind, view, beside, label_pair):
            raise worded(_marks_error(reading, is_binary(value)), reading.source)
    return value


def ask(reading: Reading, views: Collection[View]) -> None:
    """Raise a question about a table that is open in any of these views."""
    for view in views:
        try:
            seen_as(reading, view)
        except InputError as error:
            if isinstance(error, TableQuestion):
                raise


def _may_be_marks(side: Segmentation) -> bool:
    """Say whether under a fifth of the samples are not 0, and those stand alone.

    They may be 1s, or the steps up and down that ``np.diff`` makes of labels. Other
    numbers are labels, such as a clusterer's -1 for noise.
    """
    signed = _has_both_signs(side)
    if not (signed or is_binary(side)):
        return False
    runs = np.diff(side.edges)[~side.labelled([0, None])]
    few = 0 < 5 * runs.sum() < side.edges[-1]
    return bool(few and (runs == 1).mean() >= (1 if signed else 0.5))


def _has_both_signs(side: Segmentation) -> bool:
    """Say whether the labels are 0, and numbers both below and above it."""
    names: Any = side.names
    if names.dtype == object:  # as numbers are, beside a missing value
        names = np.array([name for name in names if isinstance(name, Real)], float)
    negative = names.dtype.kind in "if" and names.min(initial=0) < 0
    return bool(negative and 0 in names and names.max() > 0)


def _marks_are_labels(
    kind: Kind, view: View, truths: Mapping[Hashable, Segmentation], label_pair: bool
) -> bool:
    """Say whether a view takes a few isolated marks as labels."""
    if view in (View.NAMES, View.BOUNDARIES):
        return view is View.NAMES
    if view is View.VALUES:
        return kind == "labels"
    # A truth of 0s and 1s, or one with gaps, shows that the 1s are alarms.
    alarms = any(is_binary(t) or t.labelled([None]).any() for t in truths.values())
    return label_pair or (alarms and kind == "labels")


def _marks_error(reading: Reading, binary: bool) -> InputError:
    marks = "1s" if binary else "steps up and down"
    where = "VALUES.isin([1])" if binary else "VALUES.astype(float).fillna(0)"
    return InputError(
        f"{reading.source.name} is 0s with a few isolated {marks}. These may mark "
        "change points, or they may be a state.",
        Remedy(
            "If they mark change points",
            f"np.flatnonzero({where})",
            by_hand="write their positions instead",
        ),
        Remedy(
            "If they are a state",
            "Segmentation.from_labels(VALUES)",
            {"label": reading.source.label_title},
        ),
        *[Remedy("If they are alarms", keywords={"events": True})] * binary,
    )
