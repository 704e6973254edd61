"""Several series in one object."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.model.timeline import holds_times
from sktime_segmetrics.model.values import check_numeric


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
            ordered = each.index.dtype.kind in "iuf" or holds_times(each.index)
            if ordered and not each.index.is_monotonic_increasing:
                raise ValueError(
                    f"The rows of the series {name!r} are not in the order of the last "
                    "level of their index, which is time. Use .sort_index() or, if the "
                    "order is right, number the rows."
                )
    return series


def is_table(panel: Any) -> bool:
    """Say whether a stacked panel has a row per event, and not per sample."""
    titles = panel.columns if isinstance(panel, pd.DataFrame) else [panel.name]
    return bool({"ilocs", "start"} & {str(title).strip().lower() for title in titles})


def as_rows(panel: Any) -> Any:
    """Return a panel with one row per series, which holds all its values."""
    if isinstance(panel, np.ndarray):
        return panel.reshape(len(panel), -1)
    names: Any = None
    if is_stacked(panel):
        by_name = unstacked(panel)
        names, panel = list(by_name), by_name.values()
    elif isinstance(panel, pd.DataFrame):  # each cell holds a Series
        names = panel.index
        panel = [pd.DataFrame(row.to_dict()) for _, row in panel.iterrows()]
    frames = [pd.DataFrame(each) for each in panel]
    first = frames[0]
    for frame in frames:
        if frame.shape != first.shape:
            raise ValueError(
                f"X has series of the shapes {first.shape} and {frame.shape}. Each is "
                "one row of its values, so they need equal lengths: pad, cut or "
                "resample them."
            )
        if frame.shape[1] > 1 and not frame.columns.equals(first.columns):
            raise ValueError(
                f"X has series with the columns {list(first)} and {list(frame)}. Give "
                "all the same, in one order."
            )
    rows = [
        np.concatenate(
            [
                check_numeric(*item).to_numpy(float, na_value=np.nan)
                for item in frame.items()
            ]
        )
        for frame in frames
    ]
    index = None if names is None else pd.Index(names, tupleize_cols=False)
    return pd.DataFrame(np.array(rows), index)
