"""Runs, unions and groups of plain arrays."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]

_BLOCK = 2**16


def blocks(n: int, at_least: int = 0) -> list[slice]:
    """Cut n items into blocks. Work on one block stays in the processor's cache."""
    size = max(_BLOCK, at_least)
    return [slice(start, start + size) for start in range(0, n, size)]


def run_starts(values: Array) -> Array:
    """Return the positions at which a run of equal values starts."""
    return _starts_a_run(values).nonzero()[0]


def _starts_a_run(values: Array) -> Array:
    new = np.empty(len(values), dtype=bool)
    new[:1] = True
    new[1:] = values[1:] != values[:-1]
    return new


def is_increasing(values: Array) -> bool:
    """Say whether each value is greater than the one before."""
    [out_of_order] = (values[1:] <= values[:-1]).nonzero()
    return len(out_of_order) == 0


def distinct(values: Array) -> Array:
    """Return the sorted distinct values."""
    return union([values])


def union(arrays: Iterable[Array]) -> Array:
    """Return the sorted values that are in any of these arrays."""
    values = np.concatenate(list(arrays))
    values.sort(kind="stable")  # which merges sorted runs in linear time
    return values[_starts_a_run(values)]


def max_per_group(groups: Array, values: Array, n_groups: int) -> Array:
    """Return the largest value of each group, or 0 if it has no positive one."""
    largest = np.zeros(n_groups)
    np.maximum.at(largest, groups, values)
    return largest


def locked(array: Array) -> Array:
    """Return a copy that cannot be written to. As a view, it cannot be unlocked."""
    array = array.copy()
    array.setflags(write=False)
    return array.view()
