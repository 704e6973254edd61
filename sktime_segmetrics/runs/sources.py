"""Which code is the user's own, and so may change at any time."""

import re
import sys
import sysconfig
from collections.abc import Iterable
from functools import cache
from hashlib import sha256
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

# These are libraries wherever they are installed, since a run itself depends on them.
_OURS = {"sktime_segmetrics", "sktime", "skbase", "sklearn", "scipy", "pandas", "numpy"}


def installed_packages() -> list[str]:
    """Return the name and the version of each installed package."""
    return sorted({info.name for entry in sys.path for info in _records(Path(entry))})


def is_own(name: str | None) -> bool:
    """Say whether a module is the user's own, and not Python's or a package's."""
    module = sys.modules.get(name or "")
    if name == "__main__" or module is None:
        return True
    if not isinstance(module, ModuleType) or str(name).partition(".")[0] in _OURS:
        return False
    members = _members(module)
    path = members.get("__file__") or next(iter(members.get("__path__", ())), None)
    return isinstance(path, str) and not _is_installed(path, str(name))


def own_modules(names: Iterable[str]) -> dict[str, ModuleType]:
    """Return those of these loaded modules that are the user's, the script aside."""
    script, modules = sys.modules["__main__"], {}
    for name in names:
        module = sys.modules.get(name)
        if module is not None and module is not script and is_own(name):
            modules[name] = module
    return modules


def names_in(code: CodeType) -> set[str]:
    """Return the names that code may look up, also in text like ``"v > @limit"``."""
    names = set(code.co_names)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            names |= names_in(constant)
        elif isinstance(constant, str):
            names.update(re.findall(r"@(\w+)", constant))
    return names


class OwnFiles:
    """The files of the user's modules that this process has loaded, by content."""

    def __init__(self) -> None:
        self._seen: set[str] = set()
        self._hashes: dict[str, str] = {}

    def __call__(self) -> dict[str, str]:
        """Return each file's hash, as it was when the module was first seen here."""
        new = {*sys.modules} - self._seen
        self._seen |= new
        for module in own_modules(new).values():
            if path := _members(module).get("__file__"):
                self._hashes[str(Path(path).resolve())] = file_hash(path)
        return dict(self._hashes)


def file_hash(path: str) -> str:
    """Return the hash of a file's content."""
    try:
        return sha256(Path(path).read_bytes()).hexdigest()
    except OSError:
        return "missing"


def _members(module: ModuleType) -> dict[str, Any]:
    # Not vars(module), which would wake a module that loads lazily.
    members: dict[str, Any] = object.__getattribute__(module, "__dict__")
    return members


def _records(folder: Path) -> list[Path]:
    return [*folder.glob("*.dist-info")]


@cache
def _is_installed(path: str, name: str) -> bool:
    """Say whether a module's file is Python's own, or one that pip has put there."""
    file = Path(path).resolve()
    homes = (sysconfig.get_path(key) for key in ("stdlib", "purelib", "platlib"))
    if any(file.is_relative_to(Path(home).resolve()) for home in homes):
        return True
    if "site-packages" in file.parts or "dist-packages" in file.parts:
        return True
    # The module a.b lies in a/b.py or a/b/__init__.py, below the folder that pip used.
    package, folders = name.partition(".")[0], file.parents[: name.count(".") + 2]
    return any(package in _packages_in(folder) for folder in folders)


@cache
def _packages_in(folder: Path) -> set[str]:
    """Return the packages that pip has put in a folder, as with ``--target``."""
    listed = (info / "RECORD" for info in _records(folder))
    text = "\n".join(file.read_text("utf-8") for file in listed if file.is_file())
    return set(re.findall(r"^\w+", text, re.MULTILINE))
