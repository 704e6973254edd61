"""The doubts of question 2, "Are the ends inclusive?"."""

import re

import numpy as np
import pandas as pd

from sktime_segmetrics.errors import Choice, TableQuestion
from sktime_segmetrics.inputs.forms import title_key
from sktime_segmetrics.inputs.placing.rows import PlacedRows, bare_period
from sktime_segmetrics.inputs.placing.units import COUNT_FROM_ONE
from sktime_segmetrics.model.axis import ContinuousAxis

DURATION_TITLE = re.compile("dur|len|width|size|samples|frames|days")


def check_steps_between_rows(placed: PlacedRows) -> None:
    """Ask about a table whose rows are one sample apart, such as 10-19 and 20-29."""
    rows, axis = placed.rows, placed.axis
    if rows.origin != "table" or rows.closed:
        return
    if placed.covering_ends is not None or not placed.one_apart.any():
        return
    # Without samples or whole days, a step is known only if all rows have the same.
    if isinstance(axis, ContinuousAxis) and not placed.one_apart.all():
        period, _ = bare_period(rows, axis.tz)
        if period is None:
            return

    text = f"{rows.source.name} has rows that are one step apart, and none that touch."
    as_gaps = Choice("If those steps are real gaps", "closed", "left")
    if placed.inclusive_ends.max() <= axis.end:
        inclusive = Choice(
            "If each end is the last sample of its row", "closed", "both"
        )
        raise TableQuestion(text, inclusive, as_gaps)
    text += f" As a last sample, its end {axis.end} would lie beyond the series."
    if placed.starts[0] > 0:
        text += f" {COUNT_FROM_ONE}"
    raise TableQuestion(text, as_gaps)


def check_durations(placed: PlacedRows) -> None:
    """Ask about a table whose durations are each one more than end less start."""
    rows = placed.rows
    if not rows.may_be_inclusive or placed.covering_ends is not None:
        return
    lengths = rows.ends - rows.starts
    if lengths.dtype.kind == "m":
        lengths = lengths / np.timedelta64(1, "D")
    for title, column in rows.source.unused.items():
        if column.dtype.kind not in "iuf" or pd.isna(column).any():
            continue
        # One number beside rows of one length could also be a label, or a channel.
        is_telling = DURATION_TITLE.search(title_key(title)) or np.ptp(lengths) > 0
        if is_telling and np.array_equal(np.asarray(column), lengths + 1):
            raise TableQuestion(
                f"In {rows.source.name}, each {title!r} is one more than the end less "
                "the start.",
                Choice("If each end is the last sample of its row", "closed", "both"),
                Choice("If it is not", "closed", "left"),
            )


def check_midnights(placed: PlacedRows) -> None:
    """Ask about times with a clock, if they cover the series only as whole days."""
    rows = placed.rows
    if not rows.has_clock or rows.closed:
        return
    if placed.covering_ends is None or not placed.one_apart.any():
        return
    added = placed.inclusive_ends - placed.exclusive_ends
    if added.dtype.kind == "i" and added.max() > 1:
        raise TableQuestion(
            f"{rows.source.name} has rows that end at midnight, a day before the next.",
            Choice("If each includes that day", "closed", "both"),
            Choice("If those days are gaps", "closed", "left"),
        )
