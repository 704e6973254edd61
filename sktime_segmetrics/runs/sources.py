"""Which of the user's own Python files this process has run, and in which version."""

import os
import site
import sys
import sysconfig
import time
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import ModuleType
from typing import Any, TypeAlias
from uuid import uuid4

SITE_FOLDERS = (*site.getsitepackages(), site.getusersitepackages())
_FOLDERS = (*SITE_FOLDERS, sysconfig.get_path("stdlib"), Path(__file__).parents[1])
_LIBRARIES = (*(f"{folder}{os.sep}" for folder in _FOLDERS), "<frozen")
_STARTED, _PROCESS = time.time(), uuid4().hex

Versions: TypeAlias = frozenset[tuple[str, str]]
_loaded: dict[str, str] = {}  # each file's hash when it was run


def is_library(path: str) -> bool:
    """Say whether a file is part of Python or of an installed package."""
    return path.startswith(_LIBRARIES)


def is_own(module: ModuleType) -> bool:
    """Say whether a module is the user's, and so may be edited at any time."""
    if module.__name__ == "__main__":
        return True
    path = getattr(module, "__file__", None) or next(
        iter(getattr(module, "__path__", ())), None
    )
    return path is not None and not is_library(path)


@cache
def watch() -> None:
    """From now on, note each of the user's files as Python runs it.

    Every way of importing ends in ``exec``, also those that leave no trace in
    ``sys.modules``. Python lets no one remove such a hook, so it is added on demand.
    """
    for module in list(sys.modules.values()):
        # Not getattr, which would wake a module that loads lazily.
        members = (
            object.__getattribute__(module, "__dict__")
            if isinstance(module, ModuleType)
            else {}
        )
        if path := _own_file(members.get("__file__")):
            # One that was saved since this process began may not be what it runs.
            recent = Path(path).stat().st_mtime > _STARTED
            _loaded[path] = "unknown" if recent else _hash(path)

    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "exec" and (
            path := _own_file(getattr(arguments[0], "co_filename", None))
        ):
            _loaded[path] = _hash(path)

    sys.addaudithook(note)


def versions() -> Versions:
    """Return each file that has been run, with its version."""
    return frozenset((path, _version(path)) for path in list(_loaded))


def are_current(files: Versions) -> bool:
    """Say whether none of these files has been edited."""
    return all(version in (_hash(path), _version(path)) for path, version in files)


def _version(path: str) -> str:
    """Return a file's hash, made void elsewhere if this process runs other code."""
    saved = _hash(path)
    loaded = _loaded.get(path, saved)
    return saved if loaded == saved else f"{saved} as {loaded} in {_PROCESS}"


def _own_file(name: object) -> str | None:
    own = isinstance(name, str) and not is_library(name) and not name.startswith("<")
    return (
        str(Path(str(name)).absolute())
        if own and os.access(str(name), os.R_OK)
        else None
    )


def _hash(path: str) -> str:
    try:
        status = Path(path).stat()
        return _hash_once(path, status.st_mtime_ns, status.st_ctime_ns, status.st_size)
    except OSError:
        return "missing"


@cache
def _hash_once(path: str, *status: int) -> str:
    return sha256(Path(path).read_bytes()).hexdigest()
