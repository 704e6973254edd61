"""Give each run its detector, here or in another process."""

import copy
import io
import json
import sys
import warnings
from collections.abc import Callable, Hashable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from functools import cache, lru_cache, partial
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle
from sktime.detection.base import BaseDetector

from sktime_segmetrics.runs.running import Detector, Variant, message_of
from sktime_segmetrics.runs.sources import is_own, own_modules

_CACHED_FUNCTION = type(cache(len))


@dataclass(frozen=True)
class DetectorFactory:
    """Makes the detector for each run, mostly as a new copy."""

    get_base: Callable[[], Detector]
    # Whether runs may share an object through it, and so must not run at one time.
    shares_state: bool = False
    # For a variant of a grid: how to get the function that sets its parameters.
    get_configure: Callable[[], Any] | None = None

    def get(self) -> Detector:
        """Return the detector for one run."""
        base = self.get_base()
        return base if self.get_configure is None else self.get_configure()(base)


def factories_of(
    detectors: Mapping[Hashable, Variant], leave_process: bool
) -> dict[Hashable, DetectorFactory]:
    """Return each detector's factory. The variants of one detector share its copy."""
    factory = pickled_factory if leave_process else local_factory
    factories: dict[Hashable, DetectorFactory] = {}
    of_bases: dict[int, DetectorFactory] = {}
    for key, (base, configure) in detectors.items():
        name = f"Detector {key!r}"
        if id(base) not in of_bases:
            of_bases[id(base)] = factory(base, name)
        get_configure = None if configure is None else factory(configure, name).get_base
        factories[key] = replace(of_bases[id(base)], get_configure=get_configure)
    return factories


def local_factory(detector: Detector, name: str) -> DetectorFactory:
    """Clone an sktime detector, leave a plain function as it is, and copy the rest."""
    if isinstance(detector, BaseDetector):
        return DetectorFactory(detector.clone)
    try:
        copy.deepcopy(detector)
    except Exception as error:
        warnings.warn(
            f"{name} cannot be copied, so whatever state it keeps passes from one run "
            f"to the next. {message_of(error)}",
            stacklevel=2,
        )
        return DetectorFactory(lambda: detector, shares_state=True)
    # deepcopy returns a function itself, with its own globals and closure.
    function = detector.func if isinstance(detector, partial) else detector
    shares_state = isinstance(function, FunctionType)
    return DetectorFactory(partial(copy.deepcopy, detector), shares_state)


def pickled_factory(detector: Detector, name: str) -> DetectorFactory:
    """Pickle a detector, so that each run in another process can load its own."""
    try:
        if isinstance(detector, BaseDetector):
            detector = detector.clone()
        return DetectorFactory(_packed(detector, name))
    except MemoryError:
        raise
    except Exception as error:
        raise TypeError(
            f"{name} cannot be sent to another process: {message_of(error)}. Make that "
            "object inside the function, or run with no backend and no timeout."
        ) from error


def _packed(detector: Detector, name: str) -> Callable[[], Detector]:
    try:
        with _own_modules_by_value():
            return partial(cloudpickle.loads, _pickled(detector))
    except MemoryError:
        raise
    except Exception as error:  # a module holds a lock, say, or imports itself
        reason = message_of(error)

    settings = {}
    for module_name, module in own_modules(list(sys.modules)).items():
        settings[module_name] = _plain_variables(module)
    packed = partial(_load_by_name, _pickled(detector), settings)
    warnings.warn(
        f"{name} uses a module of yours that cannot be pickled, so workers import it. "
        "They get its numbers and texts as they are now, also in lists and dicts, but "
        f"no change to its other objects. {reason}",
        stacklevel=2,
    )
    return packed


def _pickled(detector: Detector) -> bytes:
    file = io.BytesIO()
    _Pickler(file).dump(detector)
    return file.getvalue()


class _Pickler(cloudpickle.Pickler):
    """Sends a function under ``functools.cache`` as it sends a plain one.

    cloudpickle would send only its name, and the worker would read it from its file.
    """

    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, _CACHED_FUNCTION) and is_own(obj.__module__):
            return _cached_again, (obj.__wrapped__, obj.cache_parameters())
        return super().reducer_override(obj)  # type: ignore[no-untyped-call]


def _cached_again(function: Callable[..., Any], parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)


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
