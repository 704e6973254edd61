"""Give each run its detector, here or in another process."""

import copy
import json
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle
from sktime.detection.base import BaseDetector

from sktime_segmetrics.runs.running import Detector, message_of
from sktime_segmetrics.runs.sources import own_modules


class Supply(NamedTuple):
    """How a run gets its detector."""

    get: Callable[[], Detector]
    # Whether runs may share an object through it, and so must not run at one time.
    shares_state: bool = False


def supply_here(detector: Detector, name: str) -> Supply:
    """Clone an sktime detector, leave a plain function as it is, and copy the rest."""
    if isinstance(detector, BaseDetector):
        return Supply(detector.clone)
    try:
        copy.deepcopy(detector)
    except Exception as error:
        warnings.warn(
            f"{name} cannot be copied, so whatever state it keeps passes from one run "
            f"to the next. {message_of(error)}",
            stacklevel=2,
        )
        return Supply(lambda: detector, shares_state=True)
    # deepcopy returns a function itself, with its own globals and closure.
    function = detector.func if isinstance(detector, partial) else detector
    return Supply(partial(copy.deepcopy, detector), isinstance(function, FunctionType))


def supply_elsewhere(detector: Detector, name: str) -> Supply:
    """Pickle a detector, so that each run in another process can load its own."""
    try:
        if isinstance(detector, BaseDetector):
            detector = detector.clone()
        return Supply(_packed(detector, name))
    except Exception as error:
        raise TypeError(
            f"{name} cannot be sent to another process: {message_of(error)}. Make that "
            "object inside the function, or run with no backend and no timeout."
        ) from error


def _packed(detector: Detector, name: str) -> Callable[[], Detector]:
    try:
        with _own_modules_by_value():
            return partial(cloudpickle.loads, cloudpickle.dumps(detector))
    except Exception as error:  # a module holds a lock, say, or imports itself
        reason = message_of(error)

    settings = {}
    for module_name, module in own_modules(list(sys.modules)).items():
        settings[module_name] = _plain_variables(module)
    packed = partial(_load_by_name, cloudpickle.dumps(detector), settings)
    warnings.warn(
        f"{name} uses a module of yours that cannot be pickled, so workers import it. "
        "They get its numbers and texts as they are now, also in lists and dicts, but "
        f"no change to its other objects. {reason}",
        stacklevel=2,
    )
    return packed


def _plain_variables(module: ModuleType) -> dict[str, Any]:
    variables = {}
    for key, value in vars(module).items():
        # JSON takes just what is made of numbers, texts, lists and dicts.
        with suppress(TypeError, ValueError):
            if not key.startswith("__") and json.dumps(value):
                variables[key] = value
    return variables


def _load_by_name(content: bytes, settings: dict[str, dict[str, Any]]) -> Detector:
    detector: Detector = cloudpickle.loads(content)
    for name in settings.keys() & sys.modules.keys():
        vars(sys.modules[name]).update(settings[name])
    return detector


@contextmanager
def _own_modules_by_value() -> Iterator[None]:
    """Have cloudpickle send the user's modules as they are now, and not their names.

    A worker that imported the file anew would miss a setting that the script has made.
    """
    already = cloudpickle.list_registry_pickle_by_value()
    modules = []
    for name, module in own_modules(list(sys.modules)).items():
        # Compiled modules can only be imported. A namespace package has no file.
        file = getattr(module, "__file__", None)
        is_python = file is None or file.endswith(".py")
        if is_python and module.__name__ == name and name not in already:
            modules.append(module)
    try:
        for module in modules:
            cloudpickle.register_pickle_by_value(module)
        yield
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
