"""The doubts of question 6, "One series or many?".

It is asked while a frame is parsed, since only then are its rows still in their order.
"""

from collections.abc import Hashable, Mapping

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column
from sktime_segmetrics.convert.coordinates import as_coordinates
from sktime_segmetrics.errors import Choice, TableQuestion
from sktime_segmetrics.inputs.forms import title_key
from sktime_segmetrics.inputs.labels import label_codes
from sktime_segmetrics.numerics.arrays import Array

_SERIES_TITLES = ("file", "filename", "series", "recording", "subject", "chrom")


def check_titles_of_series(name: str, spare: Mapping[Hashable, Column]) -> None:
    """Ask about a spare column such as ``subject``, if it has several values."""
    for title, column in spare.items():
        if title_key(title) in _SERIES_TITLES and pd.Series(column).nunique() > 1:
            text = (
                f"{name} has several values in its column {title!r}, and a score is "
                "for one series. If it is one series, drop that column."
            )
            raise _question(text, title)


def check_order_of_starts(
    name: str, starts: Column, spare: Mapping[Hashable, Column]
) -> None:
    """Ask about a spare column that changes wherever the starts go back.

    The starts 0, 4, 1, 7 beside A, A, B, B look like two series. One series whose rows
    are shuffled or reversed also goes back, but has no column that lies in blocks.
    """
    if not spare or len(starts) < 4:
        return
    filled = ~np.asarray(pd.isna(starts))
    places, _ = as_coordinates(starts[filled], name)
    goes_back = places[1:] < places[:-1]
    if not goes_back.any():
        return

    candidates = []
    for number, (title, column) in enumerate(spare.items()):
        codes = _codes(column[filled])
        changes = codes[1:] != codes[:-1]
        blocks = 1 + np.count_nonzero(changes)
        if changes[goes_back].all() and 2 * blocks <= len(places):
            # The likeliest has each of its values in one block, and the fewest blocks.
            recurs = len(np.unique(codes)) < blocks
            candidates.append((recurs, blocks, number, title))
    if candidates:
        *_, title = min(candidates)
        text = (
            f"The starts of {name} begin anew where its column {title!r} changes, so "
            "it may hold several series. If it is one series, sort its rows by their "
            "starts, or drop that column."
        )
        raise _question(text, title)


def _question(text: str, title: Hashable) -> TableQuestion:
    question = TableQuestion(text, Choice("To split it into series", "by", title))
    question.spare_column = title
    return question


def _codes(column: Column) -> Array:
    if column.dtype == object:  # its cells may be lists, which cannot be hashed
        column = np.array(list(map(str, column)), object)
    return label_codes(column)
