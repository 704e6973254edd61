"""Labels as small numbers, given in the order in which the labels first appear."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, as_plain
from sktime_segmetrics.numerics.arrays import Array, blocks

_WORTH_A_SHORTCUT = 1000  # for fewer labels than this, pandas is quick enough


@dataclass(frozen=True, eq=False)
class NumberedLabels:
    """A column of labels, as numbers into its distinct ones. Text is hashed only once.

    The column b, a, NaN, b has the codes 0, 1, -1, 0 and the names b, a.
    """

    codes: Array
    names: Array
    categories: tuple[Hashable, ...] = ()  # if it was a categorical: their order
    in_order: bool = False  # whether the names are known to first appear in their order

    def __len__(self) -> int:
        return len(self.codes)

    def __getitem__(self, rows: Array) -> "NumberedLabels":
        return NumberedLabels(self.codes[rows], self.names, self.categories)

    @property
    def missing(self) -> Array:
        """Which rows have no label."""
        return self.codes < 0

    def label_of(self, row: int) -> Hashable:
        """Return the label of one row, or None if it is missing."""
        labels: list[Hashable] = [*self.names.tolist(), None]
        return labels[int(self.codes[row])]

    def among(self, wanted: Collection[Hashable]) -> Array:
        """Return which rows have one of these labels. None stands for a missing one."""
        is_wanted = [name in wanted for name in [*self.names.tolist(), None]]
        return np.asarray(np.array(is_wanted)[self.codes])  # -1 takes the None

    def distinct(self) -> list[Hashable]:
        """Return the labels of the column, with None for a missing one."""
        names = self.names.tolist()
        return [*names, None] if self.missing.any() else [*names]


def numbered(labels: "Column | NumberedLabels") -> tuple[Array, Array]:
    """Return a number for each label, and the label of each number.

    So b, a, NaN, b gives the numbers 0, 1, 2, 0 and the labels b, a, None.
    """
    if isinstance(labels, NumberedLabels):
        renumber = with_gaps if labels.in_order else _renumbered
        return renumber(labels.codes, labels.names)
    found = None
    if isinstance(labels, np.ndarray) and len(labels) > _WORTH_A_SHORTCUT:
        if labels.dtype.kind in "biuf":
            found = _by_lookup(labels)
        elif labels.dtype.kind == "U":
            found = _by_hash(labels)
    if found is not None:
        return found

    return with_gaps(*factorized(labels))


def factorized(labels: Column) -> tuple[Array, Array]:
    """Return what ``pd.factorize`` does, with the labels in one of numpy's arrays."""
    distinct: Column
    if isinstance(labels, np.ndarray):
        codes, distinct = pd.factorize(labels)
    else:  # a pandas array's own method spares the checks of the function
        codes, distinct = labels.factorize()
    is_plain = isinstance(distinct, np.ndarray) and distinct.dtype.kind in "iufbO"
    return codes, np.asarray(distinct if is_plain else as_plain(distinct))


def with_gaps(codes: Array, names: Array) -> tuple[Array, Array]:
    """Give the code -1 the label None, and number all by first appearance again."""
    return (codes, names) if codes.min(initial=0) >= 0 else _renumbered(codes, names)


def _renumbered(codes: Array, names: Array) -> tuple[Array, Array]:
    codes, order = pd.factorize(codes)
    if order.min(initial=0) < 0:
        names = np.append(names.astype(object), np.array([None]))
    return codes, names[order]


def _by_lookup(labels: Array) -> tuple[Array, Array] | None:
    """Return the same for whole numbers of a small range, and None for others.

    They can index a table, which is several times as fast as hashing them.
    """
    low, high = labels.min().item(), labels.max().item()
    if not (high - low < len(labels) and abs(low) < 2**53):  # also if one is NaN
        return None
    low, size = int(low), int(high) - int(low) + 1
    unseen = size  # in the table, the number of a label that has not appeared yet
    table = np.full(size, unseen, np.min_scalar_type(unseen))
    codes = np.empty(len(labels), table.dtype)
    names: list[int] = []

    # A block with new labels is slow. So a short one comes first, to meet most of them.
    for block in [slice(10_000), *blocks(len(labels))]:
        part = labels[block]
        if part.dtype.kind == "f" and (np.rint(part) != part).any():
            return None
        whole = part.astype(np.intp, copy=False)
        places = whole - low if low else whole
        # All places are in the table. With "wrap", numpy need not guard against others.
        found = table.take(places, out=codes[block], mode="wrap")
        if found.max() == unseen:
            new = pd.unique(places[found == unseen])
            table[new] = len(names) + np.arange(len(new))
            names += (new + low).tolist()
            codes[block] = table[places]
    return codes, np.array(names).astype(labels.dtype)


def _by_hash(labels: Array) -> tuple[Array, Array] | None:
    """Return the same for numpy's text, which pandas would first make objects.

    The hash is a weighted sum of the characters. If two labels share one, return None.
    """
    characters = np.ascontiguousarray(labels).view(np.uint32).reshape(len(labels), -1)
    rng = np.random.default_rng(0)
    weights = rng.integers(0, 2**32, characters.shape[1], dtype=np.uint32)
    codes, hashes = pd.factorize(characters @ weights)
    examples = np.empty(len(hashes), np.intp)
    examples[codes] = np.arange(len(codes))
    names = labels[examples]
    if (names.take(codes) != labels).any():
        return None
    return codes, names.astype(object)
