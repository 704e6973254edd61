"""The doubts of question 5, "A point, or one sample?"."""

import numpy as np

from sktime_segmetrics.convert.coordinates import as_index
from sktime_segmetrics.errors import Choice, InputError, TableQuestion
from sktime_segmetrics.inputs.placing.rows import PlacedRows
from sktime_segmetrics.model.axis import ContinuousAxis


def check_empty_rows(placed: PlacedRows) -> None:
    """Ask what a row without length is, unless it lies where two rows meet."""
    rows, axis = placed.rows, placed.axis
    if rows.closed == "both" or placed.covering_ends is not None:
        return
    empty = rows.starts == rows.ends
    if rows.open_ended:
        empty[-1] = False
    # A program's empty segments are left out, unless there is nothing else.
    is_doubtful = empty.any() if rows.origin == "table" else empty.all()
    if not is_doubtful:
        return
    places = placed.starts[empty]
    after_a_row = np.isin(places, np.append(placed.exclusive_ends[~empty], axis.start))
    before_a_row = np.isin(places, np.append(placed.starts[~empty], axis.end))
    stray = rows.starts[empty][~(after_a_row & before_a_row)]
    if not len(stray):
        return

    text = (
        f"{rows.source.name} has a row that starts and ends at "
        f"{as_index(stray, rows.tz)[0]}. It may be a point, or one sample."
    )
    if empty.all():
        text += " If the rows are change points, keep only their starts."
    choices = [Choice("If the rows are events", "events", True)]
    if rows.closed is None and not isinstance(axis, ContinuousAxis):
        choices.append(Choice("If each end is a last sample", "closed", "both"))
    raise TableQuestion(text, *choices)


def check_log_has_labels(placed: PlacedRows) -> None:
    """Ask about rows that each last until the next, and so would be all alarms."""
    rows = placed.rows
    keywords = rows.source.keywords
    is_log = rows.open_ended and keywords.end is None and keywords.duration is None
    if is_log and rows.labels is None:
        raise InputError(
            f"{rows.source.name} has no labels, and each of its rows lasts until the "
            "next. So it would be all alarms. If the rows are points, pass only their "
            "starts."
        )
