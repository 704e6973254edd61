"""Several series in one object."""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from sktime_segmetrics.inputs.forms import title_key
from sktime_segmetrics.model.panel import can_be_time, out_of_order


def unstacked(panel: Any) -> dict[Hashable, Any]:
    """Split a stacked panel. The last level is time, and the others name the series."""
    outer = list(range(panel.index.nlevels - 1))
    level = outer if len(outer) > 1 else 0
    groups = panel.groupby(level=level, sort=False, observed=True, dropna=False)
    series = {name: group.droplevel(outer) for name, group in groups}
    if not is_table(panel):
        for name, each in series.items():
            if can_be_time(each.index) and not each.index.is_monotonic_increasing:
                raise out_of_order(name)
    return series


def is_table(panel: Any) -> bool:
    """Say whether a stacked panel has a row per event, and not per sample."""
    titles = panel.columns if isinstance(panel, pd.DataFrame) else [panel.name]
    return bool({"ilocs", "start"} & set(map(title_key, titles)))
