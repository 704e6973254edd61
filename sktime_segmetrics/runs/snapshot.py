"""Give each run the detector as it was passed, so that no state leaks between runs."""

import io
import pickle
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FunctionType, ModuleType
from typing import Any, cast

import cloudpickle
from sktime.detection.base import BaseDetector

from sktime_segmetrics.model.errors import warn
from sktime_segmetrics.runs.running import Detector
from sktime_segmetrics.runs.sources import is_own

_SHARED = (
    type, ModuleType, io.IOBase, type(threading.Lock()), type(threading.RLock()),
)  # fmt: skip


def copier(detector: Detector, name: str) -> Callable[[], Detector]:
    """Return a function that makes copies. They share classes, locks and files."""
    if isinstance(detector, BaseDetector):
        return detector.clone
    shared: list[object] = []
    try:
        pickled = _dumps(detector, shared)
    except Exception as error:
        warn(
            f"{name} cannot be copied, so whatever state it keeps passes from "
            f"one run to the next. {error!r}"
        )
        return lambda: detector
    return partial(_copy, detector, pickled, shared)


def copier_for_another_process(detector: Detector, name: str) -> Callable[[], Detector]:
    """Return such a function, which itself can be sent to another process."""
    if isinstance(detector, BaseDetector):
        detector = detector.clone()
    with suppress(Exception):  # its module has a lock, say, and must be imported
        return partial(pickle.loads, _dumps(detector, None))
    try:
        return partial(pickle.loads, cloudpickle.dumps(detector))
    except Exception as error:
        raise TypeError(
            f"{name} cannot be sent to another process: {error}. Make that "
            "object inside the function, or run with no backend and no timeout."
        ) from error


class _Pickler(cloudpickle.Pickler):
    """Copies the functions of one module with the globals that they use.

    cloudpickle does so only for a script's, and otherwise stores just the name.
    """

    def __init__(
        self, file: io.BytesIO, module: ModuleType | None, shared: list[object] | None
    ) -> None:
        super().__init__(file)  # type: ignore[no-untyped-call]
        self.module, self.shared = module, shared

    def persistent_id(self, obj: object) -> int | None:
        if self.shared is None or not isinstance(obj, _SHARED):
            return None
        self.shared.append(obj)
        return len(self.shared) - 1

    def reducer_override(self, obj: object) -> Any:
        module, reduce = self.module, cast(Any, super()).reducer_override
        if not (
            module
            and isinstance(obj, FunctionType)
            and obj.__module__ == module.__name__
        ):
            return reduce(obj)
        cloudpickle.register_pickle_by_value(module)
        try:
            return reduce(obj)
        finally:
            cloudpickle.unregister_pickle_by_value(module)


def _dumps(detector: Detector, shared: list[object] | None) -> bytes:
    function = _function_in(detector)
    module = sys.modules.get(function.__module__) if function else None
    by_value = cloudpickle.list_registry_pickle_by_value()
    if module and (not is_own(module) or module.__name__ in by_value):
        module = None
    _Pickler(file := io.BytesIO(), module, shared).dump(detector)
    return file.getvalue()


def _function_in(detector: object) -> FunctionType | None:
    function = detector.func if isinstance(detector, partial) else detector
    return function if isinstance(function, FunctionType) else None


class _Unpickler(pickle.Unpickler):
    shared: list[object]

    def persistent_load(self, pid: int) -> object:
        return self.shared[pid]


def _copy(detector: Detector, pickled: bytes, shared: list[object]) -> Detector:
    unpickler = _Unpickler(io.BytesIO(pickled))
    unpickler.shared = shared
    copy: Detector = unpickler.load()
    if (function := _function_in(detector)) and (twin := _function_in(copy)):
        # For the globals that it names only in text, as pandas' query does.
        twin.__globals__.update(function.__globals__ | twin.__globals__)
    return copy
