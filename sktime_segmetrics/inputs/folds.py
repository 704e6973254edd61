"""The rows of ``X`` that a fold of a cross-validation stands for.

sktime's evaluators call ``metric(y_true, y_pred)``, without ``X``. But their ``y_true``
keeps the index of the fold's rows, so a metric that holds all of ``X`` can find them.
"""

from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import as_column, as_pandas
from sktime_segmetrics.inputs.forms import title_key
from sktime_segmetrics.inputs.labels import estimator_labels
from sktime_segmetrics.inputs.panels import as_rows
from sktime_segmetrics.inputs.series import is_panel
from sktime_segmetrics.model.values import has_values
from sktime_segmetrics.numerics.arrays import Array


def fold_of(y_true: Any, y_pred: Any, X: Any) -> tuple[Any, Any]:
    """Return the labels and the rows of a fold, or else ``y_pred`` and ``X`` as is."""
    from_pandas = isinstance(y_true, pd.Series | pd.DataFrame)
    if not (from_pandas and _is_column(y_true) and _is_column(y_pred)):
        return y_pred, X
    X = as_pandas(X)
    if not has_values(X) or len(y_true) != len(y_pred):
        return y_pred, X

    all_rows = as_rows(X) if is_panel(X) else X
    if not 0 < len(y_true) < len(all_rows):
        return y_pred, X
    # On a single series, two columns without a repeat are change points.
    if not (is_panel(X) or _has_repeat(y_true) or _has_repeat(y_pred)):
        return y_pred, X

    positions = _positions(y_true.index, all_rows)
    if isinstance(all_rows, pd.Series | pd.DataFrame):
        rows = all_rows.iloc[positions].reset_index(drop=True)
    else:
        rows = np.asanyarray(all_rows)[positions]
    return estimator_labels(y_pred, "y_pred"), rows


def _is_column(y: Any) -> bool:
    """Say whether this is one column of values, other than sktime's ``ilocs``."""
    if isinstance(y, pd.Series):
        return title_key(y.name) != "ilocs"
    if isinstance(y, pd.DataFrame):
        return y.shape[1] == 1 and title_key(y.columns[0]) != "ilocs"
    if isinstance(y, list | tuple):
        return all(map(pd.api.types.is_scalar, y))
    return isinstance(y, np.ndarray | pd.Categorical) and y.shape[1:] in ((), (1,))


def _has_repeat(y: Any) -> bool:
    return len(pd.unique(as_column(y, "y"))) < len(y)


def _positions(index: "pd.Index[Any]", all_rows: Any) -> Array:
    """Return the positions of the rows that an index names, in the one way it can."""
    readings = []
    if index.dtype.kind in "iu" and index.min() >= 0 and index.max() < len(all_rows):
        readings.append(index.to_numpy())
    if isinstance(all_rows, pd.Series | pd.DataFrame):
        found, missing = all_rows.index.get_indexer_non_unique(index)
        if len(found) == len(index) and not len(missing):
            readings.append(found)

    advice = "Number the rows of both X and y from 0, or pass both as arrays."
    if not readings:
        raise ValueError(
            f"y_true has {len(index)} rows, so it is taken for a fold of the metric's "
            f"X. But its index does not name rows of X. {advice}"
        )
    if not np.array_equal(readings[0], readings[-1]):
        raise ValueError(
            "The index of y_true names the rows of a fold. It could hold positions in "
            f"the metric's X, or labels of its index, and these differ. {advice}"
        )
    return readings[0]
