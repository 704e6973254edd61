"""Split a panel into its series."""

from collections.abc import Hashable, Mapping
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.datasets.labelled import LabelledSeries
from sktime_segmetrics.errors import in_series
from sktime_segmetrics.inputs.arguments import annotators
from sktime_segmetrics.inputs.forms import Labels, Source, TruthLike
from sktime_segmetrics.inputs.panels import is_stacked, unstacked
from sktime_segmetrics.inputs.parse import parse
from sktime_segmetrics.inputs.without_x import axis_of_forms
from sktime_segmetrics.model.axis import ContinuousAxis
from sktime_segmetrics.numerics.arrays import Array

PanelLike: TypeAlias = "pd.DataFrame | pd.Series[Any] | Array | list[Any]"


def from_panel(
    X: "PanelLike | None" = None, y: "PanelLike | Mapping[Any, TruthLike] | None" = None
) -> list[LabelledSeries]:
    """Split an sktime panel into its series.

    Parameters
    ----------
    X : frame or Series on a MultiIndex, list of series, or 3-D array, optional
        The last level of a MultiIndex is time, and the others name the series. The
        series of a list, or of an array of series by columns by time, are numbered.
        Without it, each series is only the index or the length that its truth gives.
    y : list, mapping, or frame or Series on a MultiIndex, optional
        The truths. Give a list in the order of the series, a mapping by name, or a
        frame with the same outer levels as ``X``. If that frame is a table of segments
        or points, a series without rows has no change. If it has a label per sample,
        every series must be in it.

    Examples
    --------
    >>> import numpy as np
    >>> from sktime_segmetrics.datasets import from_panel
    >>> from_panel(np.zeros((2, 1, 10)), y=[[5], [3, 7]])
    [LabelledSeries(name=0), LabelledSeries(name=1)]
    """
    series: dict[Hashable, Any]
    if X is None and y is not None:
        truths = _truths_by_name(y, None)
        series = {name: _axis_of_truth(name, one) for name, one in truths.items()}
    elif is_stacked(X):
        series = unstacked(X)
    elif isinstance(X, np.ndarray) and X.ndim == 3:
        series = {i: pd.DataFrame(values.T) for i, values in enumerate(X)}
    elif isinstance(X, list):
        series = dict(enumerate(X))
    else:
        raise TypeError(
            "X must be a panel: a frame on a MultiIndex, a list of series or a 3-D "
            "array. sktime.datatypes.convert_to makes these from other forms."
        )
    if X is not None:
        truths = dict.fromkeys(series) if y is None else _truths_by_name(y, series)
    unpaired = sorted(truths.keys() ^ series.keys(), key=str)
    if unpaired:
        raise ValueError(f"Only one of X and y has the series {unpaired}.")
    return [
        LabelledSeries(name, values, truths[name]) for name, values in series.items()
    ]


def _truths_by_name(y: Any, series: dict[Hashable, Any] | None) -> Mapping[Any, Any]:
    if isinstance(y, Mapping):
        return y
    if is_stacked(y):
        truths = unstacked(y)
        if series is None:
            return truths
        per_sample = any(
            len(truths.get(name, ())) == len(X) for name, X in series.items()
        )
        # In a table of events, a series without rows has had none.
        nothing = y.iloc[:0].reset_index(drop=True)
        return truths if per_sample else dict.fromkeys(series, nothing) | truths
    if not isinstance(y, (list, tuple, np.ndarray)):
        raise TypeError(
            "y must be a list, a mapping, or a frame or Series on a MultiIndex, such "
            'as frame.set_index(["subject", "time"])["label"].'
        )
    if series is not None and len(y) != len(series):
        raise ValueError(f"y has {len(y)} truths, but X has {len(series)} series.")
    return dict(zip(range(len(y)) if series is None else series, y, strict=True))


def _axis_of_truth(name: Hashable, y: Any) -> Any:
    """Return the index, the length or the stretch that a truth gives by itself."""
    try:
        forms = [parse(one, Source(key), None) for key, one in annotators(y).values()]
        axis = axis_of_forms(forms)
        axis.check_known()
    except ValueError as error:
        raise in_series(error, name) from error
    if isinstance(forms[0], Labels) and forms[0].row_index is not None:
        return forms[0].row_index
    if isinstance(axis, ContinuousAxis):
        return pd.Interval(*axis.locate(np.array([axis.start, axis.end])))
    return axis.end
