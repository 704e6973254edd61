"""Step one of reading: bring any container to one of the plain forms."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.inputs.forms import Form, Keywords, Points
from sktime_segmetrics.inputs.frames import frame_form, sequence_form
from sktime_segmetrics.inputs.rows import holds_intervals
from sktime_segmetrics.model.columns import as_column, as_pandas
from sktime_segmetrics.model.segmentation import Segmentation

_SEVERAL = (
    "Several annotators go in a mapping, such as dict(enumerate(y_true)) or "
    '{"ann": [498], "bob": [500]}. Segments go in a frame with the columns start and '
    "end or, with X, in (start, end) or (start, end, label) rows."
)


def normalise(y: object, name: str, has_X: bool, said: Keywords) -> Form:
    """Return the plain form of one segmentation."""
    y = as_pandas(y)
    if isinstance(y, Segmentation):
        if said != Keywords():
            raise TypeError(f"{name} is a Segmentation, which takes only ignore=.")
        return y if y.n_segments else Points(y.edges)
    if isinstance(y, pd.Series):
        y = _series_as_frame(y)
    if isinstance(y, pd.DataFrame):
        return frame_form(y, name, said)
    if isinstance(y, Mapping):
        raise TypeError(f"{name} is a mapping, but only the truth has annotators.")
    if _is_nested(y):
        return _nested(y, name, has_X, said)
    values = as_column(y, name)
    if holds_intervals(values, may_be_labels=True):
        return frame_form(pd.DataFrame({"segments": values}), name, said)
    if said.name_columns or said.label not in ("auto", None):
        raise TypeError(f"{name} is no table, so it has no columns to name.")
    return sequence_form(values, name, said)


def _series_as_frame(series: "pd.Series[Any]") -> pd.DataFrame:
    if isinstance(series.index, pd.MultiIndex) or not holds_intervals(series.index):
        return series.to_frame("ilocs" if series.name == "ilocs" else 0)
    return series.to_frame("label")


def _is_nested(y: object) -> bool:
    if isinstance(y, np.ndarray):
        return y.ndim == 2 and y.shape[1] != 1
    if not isinstance(y, (list, tuple)) or not y:
        return False
    if isinstance(y[0], list) and len(y[0]) == 1 and isinstance(y[0][0], str):
        return False  # labels as annotation tools give them, each in a list
    kinds = list, tuple, np.ndarray, pd.Series, pd.DataFrame, Segmentation
    return isinstance(y[0], kinds)


def _nested(y: Any, name: str, has_X: bool, said: Keywords) -> Form:
    flat = all(isinstance(row, (list, tuple, np.ndarray)) for row in y)
    widths = {len(row) for row in y} if flat else {0}
    if not has_X or not (widths <= {2} or widths == {3}):
        raise ValueError(
            f"{name} is a list of lists, or has more than one column. {_SEVERAL}"
        )
    titles = ["start", "end", "label"][: max(widths, default=2)]
    columns = {t: as_column([row[i] for row in y], name) for i, t in enumerate(titles)}
    try:
        return frame_form(pd.DataFrame(columns), name, said)
    except ValueError as error:
        raise ValueError(f"{error} {_SEVERAL}") from None
