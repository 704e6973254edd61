"""A named series with its truth."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd


@dataclass(frozen=True, eq=False)
class LabelledSeries:
    """One series of a :func:`benchmark`.

    Parameters
    ----------
    name : hashable
        Its name in the results.
    X : frame, Series, array, pd.Index or int
        Its values. Its index or its length is enough if no detector and no metric
        needs them. Side information for detectors can go in ``X.attrs``.
    y : segmentation, or mapping from annotator to segmentation, optional
        Its truth.
    """

    name: Hashable
    X: Any = field(repr=False)
    y: Any = field(default=None, repr=False)


def from_panel(X: Any, y: Any = None) -> list[LabelledSeries]:
    """Split an sktime panel into its series.

    Parameters
    ----------
    X : frame or Series on a MultiIndex, list of series, or 3-D array
        The last level of a MultiIndex is time, and the others name the series. The
        series of a list, or of an array of series by columns by time, are numbered.
    y : list, mapping, or frame or Series on a MultiIndex, optional
        The truths: in order, by name, or with the same outer levels as ``X``. In
        the last form a series without rows has no change.

    Examples
    --------
    >>> import numpy as np
    >>> from sktime_segmetrics.datasets import from_panel
    >>> from_panel(np.zeros((2, 1, 10)), y=[[5], [3, 7]])
    [LabelledSeries(name=0), LabelledSeries(name=1)]
    """
    series: dict[Hashable, Any]
    if _is_stacked(X):
        series = _unstack(X)
    elif isinstance(X, np.ndarray) and X.ndim == 3:
        series = {i: pd.DataFrame(values.T) for i, values in enumerate(X)}
    elif isinstance(X, list):
        series = dict(enumerate(X))
    else:
        raise TypeError(
            "X must be a panel: a frame on a MultiIndex, a list of series or a 3-D "
            "array. sktime.datatypes.convert_to makes these from other forms."
        )

    truths: Mapping[Any, Any]
    if y is None:
        truths = dict.fromkeys(series)
    elif _is_stacked(y):
        truths = {name: [] for name in series} | _unstack(y)
    elif isinstance(y, Mapping):
        truths = y
    elif isinstance(y, (list, tuple, np.ndarray)):
        if len(y) != len(series):
            raise ValueError(f"y has {len(y)} truths, but X has {len(series)} series.")
        truths = dict(zip(series, y, strict=True))
    else:
        raise TypeError("y must be a list, a mapping, or a frame on a MultiIndex.")
    if odd := truths.keys() ^ series.keys():
        raise ValueError(f"Only one of X and y has the series {sorted(odd, key=str)}.")
    return [
        LabelledSeries(name, values, truths[name]) for name, values in series.items()
    ]


def _is_stacked(panel: Any) -> bool:
    return isinstance(getattr(panel, "index", None), pd.MultiIndex)


def _unstack(panel: Any) -> dict[Hashable, Any]:
    outer = list(range(panel.index.nlevels - 1))
    level = outer if len(outer) > 1 else 0
    groups = panel.groupby(level=level, sort=False, observed=True, dropna=False)
    return {name: group.droplevel(outer) for name, group in groups}
