"""A hash of a detector as it is in memory, which is the same in every process.

Pickle stores functions and classes by name, so it misses an edit to their code. Here
the user's own are hashed by content, with all that they name. What belongs to an
installed package is hashed by name, and the cache adds the package's version.
"""

import pickle
import sys
from contextlib import suppress
from functools import cached_property, partial
from hashlib import sha256
from types import CodeType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from sktime_segmetrics.runs.sources import is_own, names_in

# What Python adds to a class as it is used, or cannot pickle.
_BOOKKEEPING = {
    "__annotate_func__", "__annotations__", "__annotations_cache__",
    "__classdictcell__", "__dict__", "__firstlineno__", "__slotnames__", "__weakref__",
    "_abc_impl",
}  # fmt: skip


class Fingerprint(NamedTuple):
    """The hash of a value, and whether the value holds any of the user's code."""

    digest: str
    has_own_code: bool


def fingerprint(value: object) -> Fingerprint:
    """Hash a value by pickling it."""
    file = _HashFile()
    pickler = _Hasher(file, protocol=5)
    pickler.dump(value)
    return Fingerprint(file.hash.hexdigest()[:32], pickler.has_own_code)


class _HashFile:
    """A file that keeps only the hash of what is written to it."""

    def __init__(self) -> None:
        self.hash = sha256()
        self.write = self.hash.update


class _Hasher(pickle.Pickler):
    has_own_code = False

    def persistent_id(self, obj: Any) -> Any:
        """Stand in for the values whose pickle differs though they are equal."""
        # Pickle writes a back-reference where it meets an object again. Whether two
        # equal texts or dtypes are one object is chance, so each gets new bytes.
        if type(obj) is str:
            return b"text " + obj.encode(errors="surrogatepass")
        if isinstance(obj, np.dtype):
            return b"dtype " + repr(obj).encode()
        if type(obj) in (set, frozenset):  # their order differs between processes
            parts = sorted(map(fingerprint, obj))
            self.has_own_code |= any(part.has_own_code for part in parts)
            return type(obj).__name__, [part.digest for part in parts]
        if type(obj) in (np.ndarray, np.memmap) and not obj.dtype.hasobject:
            # By its values, however they lie in memory.
            content = np.ascontiguousarray(obj).reshape(-1).view(np.uint8)
            return obj.dtype, obj.shape, sha256(content.data).digest()
        return None

    def reducer_override(self, obj: Any) -> Any:
        content = self._content(obj)
        # Pickle remembers an object before it writes its state. Passing the content as
        # state therefore ends any cycle.
        return NotImplemented if content is None else (dict, (), content)

    def _content(self, obj: Any) -> Any:
        """Return what to hash in place of ``obj``, or None if pickle does it right."""
        if isinstance(obj, FunctionType):
            return self._function(obj)
        if isinstance(obj, MethodType):
            return obj.__func__, obj.__self__
        if isinstance(obj, CodeType):
            arguments = obj.co_varnames, obj.co_argcount, obj.co_kwonlyargcount
            return (
                obj.co_code,
                obj.co_exceptiontable,
                obj.co_names,
                obj.co_consts,
                arguments,
            )
        if isinstance(obj, ModuleType):
            return self._module(obj)
        if isinstance(obj, type):
            return self._class(obj)
        if isinstance(obj, property):
            return "property", obj.fget, obj.fset
        if isinstance(obj, cached_property):
            return "cached_property", obj.func
        if isinstance(obj, MappingProxyType):
            return "mapping", dict(obj)
        if _wraps_function(obj):
            settings = {}
            for key, value in getattr(obj, "__dict__", {}).items():
                if not key.startswith("_") and isinstance(value, int | float | str):
                    settings[key] = value
            return type(obj).__name__, obj.__wrapped__, settings
        return _name_in_library(obj)

    def _module(self, module: ModuleType) -> Any:
        if not self._is_own(module.__name__):
            return module.__name__, {}
        members = vars(module).items()
        return module.__name__, {k: v for k, v in members if not k.startswith("__")}

    def _class(self, cls: type) -> Any:
        if cls is dict:  # which `reducer_override` itself names
            return None
        if not self._is_own(cls.__module__):
            return cls.__module__, cls.__qualname__
        body = {k: v for k, v in vars(cls).items() if k not in _BOOKKEEPING}
        return cls.__qualname__, type(cls), cls.__bases__, body

    def _function(self, function: FunctionType) -> Any:
        cells, scope = [], function.__globals__
        names = function.__code__.co_freevars
        for name, cell in zip(names, function.__closure__ or (), strict=True):
            if name != "__classdict__":  # through which annotations see their class
                with suppress(ValueError):  # not assigned yet
                    cells.append(cell.cell_contents)
        if not self._is_own(scope.get("__name__")):
            return scope["__name__"], function.__qualname__, cells
        named = {
            name: scope[name]
            for name in sorted(names_in(function.__code__) & scope.keys())
        }
        defaults = function.__defaults__, function.__kwdefaults__
        return function.__code__, defaults, cells, vars(function), named

    def _is_own(self, module: str | None) -> bool:
        own = is_own(module)
        self.has_own_code |= own
        return own


def _wraps_function(obj: Any) -> bool:
    """Say whether this is a library's wrapper, which pickle may store only by name.

    A function with ``functools.cache`` is one, and so is one that numba compiles. A
    wrapper of the user's own class is hashed with all that it holds, as any object is.
    """
    if isinstance(obj, staticmethod | classmethod):
        return True
    if not callable(obj) or isinstance(obj, partial) or is_own(type(obj).__module__):
        return False
    return isinstance(getattr(obj, "__dict__", {}).get("__wrapped__"), FunctionType)


def _name_in_library(obj: object) -> tuple[str, str] | None:
    """Find an object such as ``scipy.stats.norm``, which holds a random state."""
    module = type(obj).__module__
    if module == "builtins" or is_own(module):
        return None
    members = vars(sys.modules[module]).items()
    return next(((module, name) for name, member in members if member is obj), None)
