"""The detectors that a parameter grid stands for."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import Any, TypeAlias

from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sktime.detection.base import BaseDetector

from sktime_segmetrics.runs.running import Detector, Prediction
from sktime_segmetrics.studies.entries import Params

Grid: TypeAlias = Mapping[str, Iterable[Any]] | Sequence[Mapping[str, Iterable[Any]]]


def settings(detector: Detector, grid: Grid) -> list[tuple[Params, Detector]]:
    """Return each combination of parameters, with the detector that has it.

    A parameter that the detector lacks is an error. A value that it refuses gives a
    detector that fails, like one that fails only as it runs.
    """
    combinations = list(ParameterGrid(grid))
    if not combinations:
        raise ValueError("param_grid is empty, so there is nothing to choose from.")
    if isinstance(detector, BaseDetector):
        return [(params, _configured(detector, params)) for params in combinations]
    if not callable(detector):
        return [(params, _copy_with(detector, params)) for params in combinations]
    for params in combinations:
        try:
            inspect.signature(detector).bind("X", **params)
        except TypeError as error:
            raise ValueError(
                f"param_grid does not fit the function: {error}."
            ) from None
    return [(params, partial(detector, **params)) for params in combinations]


def _copy_with(estimator: Any, params: Params) -> Detector:
    """Return a copy of another library's estimator, with these parameters."""
    if not hasattr(estimator, "set_params"):
        raise TypeError(
            f"{type(estimator).__name__} has no set_params, so it cannot be tuned. "
            "Tune a function that makes it from its parameters."
        )
    twin = deepcopy(estimator)
    twin.set_params(**deepcopy(params))
    configured: Detector = twin
    return configured


def _configured(detector: BaseDetector, params: Params) -> Detector:
    # The values are cloned too, so that fitting changes no object of the grid.
    values = clone(_by_full_name(detector, params), safe=False)
    try:
        twin = detector.clone()
        _set_params(twin, values)
        # This runs each constructor with the new parameters, and keeps pretraining.
        configured: Detector = twin.clone()
    except Exception as error:
        return partial(_fail, Prediction.failed(error).error)
    return configured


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


def _fail(message: str | None, X: object) -> None:
    raise ValueError(f"the detector refuses these parameters. {message}")
