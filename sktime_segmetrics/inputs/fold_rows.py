"""The rows of ``X`` that a fold of a cross-validation stands for.

sktime's evaluators call ``metric(y_true, y_pred)``, without ``X``. The index of their
``y_true`` names the fold's rows: by the index of ``y`` in ``evaluate``, and by position
in a grid search. It does not show which of the two it is, or which data were split. So
a metric holds all the labels ``y`` beside ``X``, and tries both readings against them.
"""

from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import as_column, as_pandas
from sktime_segmetrics.errors import UndefinedError
from sktime_segmetrics.inputs.forms import title_key
from sktime_segmetrics.inputs.parsing.series import series_or_panel
from sktime_segmetrics.model.panel import Panel
from sktime_segmetrics.model.values import has_values
from sktime_segmetrics.numerics.arrays import Array, is_increasing

_SAME_DATA = "Give the metric the very X and y that are split."


def has_form_of_fold(y_true: object, y_pred: Any) -> bool:
    """Say whether these are two columns of one length, the first with an index."""
    if not isinstance(y_true, pd.Series | pd.DataFrame):
        return False
    return _is_column(y_true) and _is_column(y_pred) and 0 < len(y_true) == len(y_pred)


def may_be_direct_call(y_true: Any, y_pred: Any, X: Any) -> bool:
    """Say whether two such columns could also be labels or points for all of ``X``."""
    X = series_or_panel(X)
    if not has_values(X):
        return False
    if len(y_pred) == len(X):
        return True
    return not (isinstance(X, Panel) or _has_repeat(y_true) or _has_repeat(y_pred))


def rows_of_fold(y_true: Any, X: Any, y: Any) -> Any:
    """Return the rows of ``X`` that go with those rows of ``y`` that ``y_true`` has."""
    X, y = series_or_panel(X), as_pandas(y)
    if len(X) != len(y):
        raise UndefinedError(
            f"The metric's X has {len(X)} rows or series, and its y has {len(y)} "
            f"labels. {_SAME_DATA}"
        )
    positions = _positions(y_true, y)
    if isinstance(X, Panel):
        return X.take(positions)
    if isinstance(X, pd.Series | pd.DataFrame):
        return X.iloc[positions].reset_index(drop=True)
    return np.asanyarray(X)[positions]


def _positions(y_true: Any, y: Any) -> Array:
    """Return where the rows of a fold are in ``y``, or say why that is not known."""
    indexes: list[pd.Index[Any]] = [pd.RangeIndex(len(y))]
    if isinstance(y, pd.Series | pd.DataFrame):
        indexes.append(y.index)
    readings = [np.asarray(index.get_indexer_for(y_true.index)) for index in indexes]
    fitting = [positions for positions in readings if _fits(y_true, y, positions)]
    if not fitting:
        raise UndefinedError(
            "The fold has other labels than its rows have in the metric's y, so it is "
            f"from other data. {_SAME_DATA}"
        )

    rows = np.sort(fitting[0])
    if not np.array_equal(rows, np.sort(fitting[-1])):
        raise UndefinedError(
            "The labels of the fold fit two sets of rows: by the index of the metric's "
            "y, and by position. Make y an array, for the metric and the evaluator."
        )
    if not any(map(is_increasing, fitting)):
        raise UndefinedError(
            "The rows of the fold are not in the order of the metric's y, and sktime "
            "then pairs them with the wrong predictions. Use a splitter that keeps the "
            "order, as KFold does even if it shuffles."
        )
    return rows


def _fits(y_true: Any, y: Any, positions: Array) -> bool:
    """Say whether each row of a fold was found once, and has its label in ``y``."""
    if len(positions) != len(y_true) or (positions < 0).any():
        return False
    # Equal labels get equal numbers, and so do missing ones.
    sides = as_column(y_true, "y_true"), as_column(y, "y")[positions]
    codes, _ = pd.factorize(np.concatenate([np.asarray(s, object) for s in sides]))
    return np.array_equal(codes[: len(y_true)], codes[len(y_true) :])


def _is_column(y: object) -> bool:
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
