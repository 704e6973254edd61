"""A hash of a detector as it is in memory.

Pickle stores functions and classes by name, so it misses an edit to their code.
Here the user's own are hashed by content, with all that they refer to, and those
of installed libraries by name, version and the file that defines them. What a
detector imports only as it runs is left to ``sources``.
"""

import dis
import sys
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np
from joblib.hashing import NumpyHasher

from sktime_segmetrics.runs.sources import is_library, is_own

# What Python adds to a class as it is used, or cannot pickle.
_BOOKKEEPING = {
    "__annotations__",
    "__annotations_cache__",
    "__dict__",
    "__slotnames__",
    "__weakref__",
    "_abc_impl",
}


def fingerprint(value: object) -> str:
    """Return the hash of a value. It is the same in every process."""
    return str(_Hasher(coerce_mmap=True).hash(value))


class _Hasher(NumpyHasher):
    def save(self, obj: Any) -> None:
        # joblib would hash a method without its code and a dict without its order,
        # and fails on a masked array.
        if type(obj) is MethodType:
            obj = obj.__func__, obj.__self__
        elif isinstance(obj, np.ma.MaskedArray):
            obj = obj.data, obj.mask
        elif type(obj) is dict:
            NumpyHasher.save(self, list(obj))
        NumpyHasher.save(self, obj)

    def reducer_override(self, obj: Any) -> Any:
        content = _content(obj)
        # As state, content is pickled after obj is noted, so cycles come to an end.
        return NotImplemented if content is None else (dict, (), content)


def _content(obj: Any) -> Any:
    """Return what to hash in place of ``obj``, or None if pickle does it right."""
    if isinstance(obj, FunctionType):
        return _function(obj)
    if isinstance(obj, CodeType):
        arguments = obj.co_varnames, obj.co_argcount, obj.co_kwonlyargcount
        constants = [_constant(constant) for constant in obj.co_consts]
        return obj.co_code, obj.co_exceptiontable, obj.co_names, constants, arguments
    if isinstance(obj, ModuleType):
        return _module(obj)
    if isinstance(obj, type):
        return None if obj.__module__ == "builtins" else _class(obj)
    if isinstance(obj, property):
        return "property", obj.fget, obj.fset
    if isinstance(obj, cached_property):
        return "cached_property", obj.func
    if isinstance(obj, MappingProxyType):
        return "mapping", dict(obj)
    # These are pickled by name, or not at all: functools.cache is one.
    if isinstance(obj, (staticmethod, classmethod)) or (
        "__wrapped__" in getattr(obj, "__dict__", ())
        and isinstance(obj.__reduce_ex__(4), str)
    ):
        return type(obj).__name__, obj.__wrapped__
    return None


def _constant(value: Any) -> Any:
    # The order of a set of strings differs from process to process.
    return sorted(map(repr, value)) if isinstance(value, frozenset) else value


def _function(function: FunctionType) -> Any:
    cells = []
    for cell in function.__closure__ or ():
        with suppress(ValueError):  # not assigned yet
            cells.append(cell.cell_contents)
    code = function.__code__
    if is_library(code.co_filename):
        module = function.__globals__.get("__name__", "")
        return module, code.co_qualname, _version(module), cells
    codes = [code]
    for each in codes:
        codes.extend(c for c in each.co_consts if isinstance(c, CodeType))
    used = {}
    for each in codes:
        for step in dis.get_instructions(each):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                used[step.argval] = function.__globals__.get(step.argval)
    defaults = function.__defaults__, function.__kwdefaults__
    return code, defaults, cells, vars(function), used


def _module(module: ModuleType) -> Any:
    if not is_own(module):
        return module.__name__, _version(module.__name__)
    members = vars(module).items()
    return module.__name__, {k: v for k, v in members if not k.startswith("__")}


def _class(cls: type) -> Any:
    module = sys.modules.get(cls.__module__)
    if module is not None and not is_own(module):
        return cls.__module__, cls.__qualname__, _version(cls.__module__)
    members = {k: v for k, v in vars(cls).items() if k not in _BOOKKEEPING}
    return cls.__qualname__, type(cls), cls.__bases__, members


def _version(name: str) -> tuple[str, str]:
    """Return a library's version, and a hash of one module's source."""
    version = getattr(sys.modules.get(name.partition(".")[0]), "__version__", "")
    path = Path(getattr(sys.modules.get(name), "__file__", None) or "")
    source = path.read_bytes() if path.suffix == ".py" and path.is_file() else b""
    return str(version), sha256(source).hexdigest()
