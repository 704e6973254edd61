"""The names of series and detectors, and labels, in the types that JSON has."""

import math
from collections.abc import Callable, Hashable
from datetime import date, datetime, timedelta
from pathlib import Path, PurePath
from typing import Any

import numpy as np
import pandas as pd

# How to make each kind again from its texts. Any other name comes back as its repr.
_KINDS: dict[str, Callable[..., Hashable]] = {
    "timestamp": pd.Timestamp,
    "date": date.fromisoformat,
    "timedelta": pd.Timedelta,
    "period": pd.Period,
    "path": Path,
    "repr": str,
}


def to_json(value: Any, is_label: bool = False) -> Any:
    """Return a name or a label in JSON's types. A tuple becomes a list."""
    if isinstance(value, tuple):
        return [to_json(part, is_label) for part in value]
    if isinstance(value, datetime | np.datetime64):
        return {"timestamp": [pd.Timestamp(value).isoformat()]}
    if isinstance(value, timedelta | np.timedelta64):
        return {"timedelta": [str(pd.Timedelta(value))]}
    if isinstance(value, date):
        return {"date": [value.isoformat()]}
    if isinstance(value, pd.Period):
        return {"period": [str(value), value.freqstr]}
    if isinstance(value, PurePath):
        return {"path": [value.as_posix()]}
    if isinstance(value, np.generic):
        value = value.item()
    is_finite_float = isinstance(value, float) and math.isfinite(value)
    if is_finite_float or isinstance(value, str | int | None):
        return value
    if is_label:
        raise TypeError(
            f"The label {value!r} cannot be saved. Make it text, a finite number, or a "
            "tuple of those."
        )
    if isinstance(value, frozenset):  # its order differs from one process to the next
        value = sorted(map(repr, value))
    return {"repr": [repr(value)]}


def from_json(value: Any) -> Hashable:
    """Undo ``to_json``."""
    if isinstance(value, dict):
        [(kind, texts)] = value.items()
        return _KINDS[kind](*texts)
    return tuple(map(from_json, value)) if isinstance(value, list) else value


def as_saved(name: Hashable) -> Hashable:
    """Return a name as it comes back from a file."""
    return from_json(to_json(name))
