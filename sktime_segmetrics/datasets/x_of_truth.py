"""The series that a truth shows by itself, if there is no ``X``."""

from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.errors import SeriesNeeded
from sktime_segmetrics.inputs.doubts.alignment import as_places
from sktime_segmetrics.inputs.forms import (
    Form,
    Labels,
    Points,
    Rows,
    labels_in,
    title_key,
)
from sktime_segmetrics.inputs.labels import changes_in_most_rows
from sktime_segmetrics.inputs.parsing.objects import unknown_columns
from sktime_segmetrics.inputs.placing.inferred_axis import axis_of_forms, length_needed
from sktime_segmetrics.model.axis import ContinuousAxis, OpenAxis
from sktime_segmetrics.numerics.arrays import is_increasing

_START_TITLES = "start", "onset", "begin"
_END_TITLES = "end", "stop", "offset", "dur"


def stretch_of(forms: list[Form]) -> Any:
    """Return the index, the range of samples or the interval that annotators cover."""
    first = forms[0]
    if isinstance(first, Points) and first.origin == "label column":
        _check_rows_are_samples(first)
        return first.row_index
    axis = axis_of_forms(forms)
    if isinstance(axis, OpenAxis):
        raise length_needed(first.source.name)
    if isinstance(first, Labels) and first.row_index is not None:
        return first.row_index
    if isinstance(axis, ContinuousAxis):
        return pd.Interval(*axis.locate(np.array([axis.start, axis.end])))
    return range(axis.start, axis.end)


def check_background_rows(forms: Iterable[Form]) -> None:
    """Refuse events that stand alone, since later false alarms would be cut off."""
    tables = [form for form in forms if isinstance(form, Rows)]
    for rows in tables:
        keywords = rows.source.keywords
        background = [0] if keywords.background is None else keywords.background
        if set(background) & set(labels_in(rows)):
            return
    if tables:
        raise SeriesNeeded(
            f"{tables[0].source.name} holds events, which do not show how long a "
            "series is, unless there are rows for the background too.",
            in_python="Pass X: the series, their indexes, lengths or stretches.",
        )


def _check_rows_are_samples(labels: Points) -> None:
    """Refuse labels whose other columns show a log, segments, or dropped samples."""
    source = labels.source
    has_ends = any(title_key(title).startswith(_END_TITLES) for title in source.unused)
    may_be_segments = has_ends and source.keywords.label == "auto"
    for title, column in source.unused.items():
        places = as_places(column)
        if places is None:
            continue
        steps = np.diff(places).astype(float)
        are_epochs = len(steps) > 1 and np.ptp(steps) <= steps.min() / 100
        are_starts = may_be_segments and title_key(title).startswith(_START_TITLES)
        is_log = is_increasing(places) and changes_in_most_rows(labels.values)
        if is_log or (are_starts and not are_epochs):
            titles = [*source.unused, *(source.used or {}).values()]
            raise unknown_columns(source.name, titles)

        counts_rows = places.dtype.kind == "i" and len(steps) and steps.min() == 1
        if counts_rows and np.median(steps) == 1 and steps.max() > 1:
            raise SeriesNeeded(
                f"{source.name} numbers its rows in the column {title!r}, and skips "
                "some. Add the missing rows, without a label. If the rows are all the "
                "samples, give the length of the series."
            )
