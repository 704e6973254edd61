"""The candidates of a parameter grid."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sktime.detection.base import BaseDetector

from sktime_segmetrics.runs.running import Detector

Params: TypeAlias = dict[str, Any]
Grid: TypeAlias = Mapping[str, Iterable[Any]] | Sequence[Mapping[str, Iterable[Any]]]


def candidates(
    detector: Callable[..., Any] | BaseDetector, grid: Grid
) -> list[tuple[Params, Detector]]:
    """Return each combination, with the detector that has it.

    A parameter that the detector lacks is an error. A value that it refuses gives a
    candidate that fails, like one that fails only as it runs.
    """
    combinations = list(ParameterGrid(grid))
    if not combinations:
        raise ValueError("param_grid is empty, so there is nothing to choose from.")
    if isinstance(detector, BaseDetector):
        return [(params, _configured(detector, params)) for params in combinations]
    for params in combinations:
        try:
            inspect.signature(detector).bind("X", **params)
        except TypeError as error:
            raise ValueError(
                f"param_grid does not fit the function: {error}."
            ) from None
    return [(params, partial(detector, **params)) for params in combinations]


def _configured(detector: BaseDetector, params: Params) -> Detector:
    # The values are cloned too, so that fitting changes no object of the grid.
    values = clone(params, safe=False)
    try:
        # The public set_params would discard what the detector was pretrained on.
        configured: Detector = detector.clone()._set_params_at("pretrained", values)
    except Exception as error:
        if str(error).startswith("Invalid parameter"):
            raise ValueError(
                f"param_grid has {list(params)}, and {type(detector).__name__} lacks "
                f"one of those. It has {list(detector.get_params())}."
            ) from error
        return partial(_fail, f"{type(error).__name__}: {error}")
    return configured


def _fail(message: str, X: object) -> None:
    raise ValueError(f"the detector refuses these parameters. {message}")
