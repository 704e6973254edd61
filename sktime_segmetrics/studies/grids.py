"""The detectors that a parameter grid stands for."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, TypeAlias

from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sktime.detection.base import BaseDetector

from sktime_segmetrics.runs.running import Detector, Prediction, Variant
from sktime_segmetrics.studies.entries import Params

Grid: TypeAlias = Mapping[str, Iterable[Any]] | Sequence[Mapping[str, Iterable[Any]]]


def settings(detector: Detector, grid: Grid) -> list[tuple[Params, Variant]]:
    """Return each combination of parameters, with the detector that has it.

    A parameter that the detector lacks is an error. A value that it refuses gives a
    variant whose runs fail.
    """
    combinations = list(ParameterGrid(grid))
    if not combinations:
        raise ValueError("param_grid is empty, so there is nothing to choose from.")
    return [
        (own, Variant(detector, _configurer(detector, own))) for own in combinations
    ]


def _configurer(detector: Any, params: Params) -> Callable[[Any], Detector]:
    """Check the names of parameters, and return the function that sets them."""
    if isinstance(detector, BaseDetector):
        return partial(_configured_detector, _by_full_name(detector, params))
    if callable(detector):
        try:
            inspect.signature(detector).bind("X", **params)
        except TypeError as error:
            raise ValueError(
                f"param_grid does not fit the function: {error}."
            ) from None
        return partial(_configured_function, params)
    if not hasattr(detector, "set_params"):
        raise TypeError(
            f"{type(detector).__name__} has no set_params, so it cannot be tuned. Tune "
            "a function that makes it from its parameters."
        )
    if hasattr(detector, "get_params"):
        params = _by_full_name(detector, params)
    return partial(_configured_estimator, params)


def _configured_function(params: Params, function: Callable[..., Any]) -> Detector:
    return partial(function, **params)


def _configured_estimator(params: Params, estimator: Any) -> Any:
    estimator.set_params(**params)
    return estimator


def _configured_detector(params: Params, detector: BaseDetector) -> Any:
    try:
        # The values are cloned too, so that fitting changes no object of the grid.
        _set_params(detector, clone(params, safe=False))
        # This runs each constructor with the new parameters, and keeps pretraining.
        return detector.clone()
    except Exception as error:
        cause = Prediction.failed(error).error
        raise ValueError(f"the detector refuses these parameters. {cause}") from error


def _by_full_name(detector: BaseDetector, params: Params) -> Params:
    """Spell out nested names. As in sktime, ``param`` may mean ``cost__param``."""
    known = set(detector.get_params())
    for key, value in params.items():  # a new component brings parameters of its own
        if hasattr(value, "get_params") and not isinstance(value, type):
            known = {name for name in known if not name.startswith(f"{key}__")}
            known |= {f"{key}__{name}" for name in value.get_params()}
    spelt = {}
    for key, value in params.items():
        names = [name for name in known if name.endswith(f"__{key}")]
        if key in known:
            names = [key]
        if len(names) != 1:
            fault = "has several such parameters" if names else "lacks that parameter"
            raise ValueError(
                f"param_grid has {key!r}, and {type(detector).__name__} {fault}. It "
                f"has {sorted(known)}."
            )
        spelt[names[0]] = value
    return spelt


def _set_params(estimator: Any, params: Params) -> None:
    """Do what ``set_params`` does, but keep the pretraining that it discards."""
    own: Params = {}
    of_parts: dict[str, Params] = {}
    for key, value in params.items():
        part, _, inner = key.partition("__")
        if inner:
            of_parts.setdefault(part, {})[inner] = value
        else:
            own[key] = value

    if getattr(estimator, "state", None) == "pretrained":
        for key, value in own.items():
            setattr(estimator, key, value)
    else:
        estimator.set_params(**own)
    for part, inner_params in of_parts.items():
        _set_params(estimator.get_params()[part], inner_params)
