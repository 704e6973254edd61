"""Several series in one object."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.inputs.forms import title_key
from sktime_segmetrics.model.timeline import holds_times
from sktime_segmetrics.model.values import check_numeric
from sktime_segmetrics.numerics.arrays import Array


def is_stacked(panel: object) -> bool:
    """Say whether this is a frame or a Series on a ``MultiIndex``."""
    return isinstance(getattr(panel, "index", None), pd.MultiIndex)


def unstacked(panel: Any) -> dict[Hashable, Any]:
    """Split a stacked panel. The last level is time, and the others name the series."""
    outer = list(range(panel.index.nlevels - 1))
    level = outer if len(outer) > 1 else 0
    groups = panel.groupby(level=level, sort=False, observed=True, dropna=False)
    series = {name: group.droplevel(outer) for name, group in groups}
    if not is_table(panel):
        for name, each in series.items():
            if _can_be_time(each.index) and not each.index.is_monotonic_increasing:
                raise _out_of_order(name)
    return series


def _can_be_time(index: "pd.Index[Any]") -> bool:
    return index.dtype.kind in "iuf" or holds_times(index)


def _out_of_order(name: Hashable) -> ValueError:
    return ValueError(
        f"The rows of the series {name!r} are not in the order of the last level of "
        "their index, which is time. Use .sort_index() or, if the order is right, "
        "number the rows."
    )


def is_table(panel: Any) -> bool:
    """Say whether a stacked panel has a row per event, and not per sample."""
    titles = panel.columns if isinstance(panel, pd.DataFrame) else [panel.name]
    return bool({"ilocs", "start"} & set(map(title_key, titles)))


def as_rows(panel: Any) -> Array:
    """Return a panel with one row per series, which holds one column after another."""
    if isinstance(panel, np.ndarray):
        return panel.reshape(len(panel), -1)
    if is_stacked(panel):
        return _stacked_as_rows(pd.DataFrame(panel))
    if isinstance(panel, pd.DataFrame):  # each cell holds a Series
        panel = [pd.DataFrame(row.to_dict()) for _, row in panel.iterrows()]

    frames = [pd.DataFrame(each) for each in panel]
    _check_one_length(np.array([len(frame) for frame in frames]))
    titles = frames[0].columns
    for frame in frames:
        are_single = len(titles) == frame.shape[1] == 1  # their titles may be names
        if not (are_single or frame.columns.equals(titles)):
            raise ValueError(
                f"X has series with the columns {list(titles)} and {list(frame)}. Give "
                "all the same, in one order."
            )
    return np.array([np.concatenate(_numbers(frame)) for frame in frames])


def _stacked_as_rows(panel: pd.DataFrame) -> Array:
    index: Any = panel.index
    # A number for the series of each row, in the order in which they first appear.
    series = pd.factorize(index.codes[0])[0]
    for codes, level in zip(index.codes[1:-1], index.levels[1:-1], strict=True):
        series = pd.factorize(series * (len(level) + 1) + codes)[0]
    lengths = np.bincount(series)
    _check_one_length(lengths)
    rows: slice | Array = slice(None)
    if (series[1:] < series[:-1]).any():  # the rows of the series take turns
        rows = series.argsort(kind="stable")

    if _can_be_time(index.levels[-1]):
        ranks = index.levels[-1].argsort().argsort()
        times = ranks[index.codes[-1][rows]].reshape(len(lengths), -1)
        backwards = (times[:, 1:] < times[:, :-1]).any(axis=1)
        if backwards.any():
            raise _out_of_order(index.droplevel(-1).unique()[backwards.argmax()])
    return np.hstack([each[rows].reshape(len(lengths), -1) for each in _numbers(panel)])


def _numbers(frame: pd.DataFrame) -> list[Array]:
    columns = []
    for title, column in frame.items():
        columns.append(check_numeric(title, column).to_numpy(float, na_value=np.nan))
    return columns


def _check_one_length(lengths: Array) -> None:
    if lengths.min() != lengths.max():
        raise ValueError(
            f"X has series of {lengths.min()} and of {lengths.max()} samples. Each is "
            "one row of its values, so they need equal lengths: pad, cut or resample "
            "them."
        )
