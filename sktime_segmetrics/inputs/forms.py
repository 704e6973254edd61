"""The plain forms that users' objects are brought to, before they meet an axis."""

from collections.abc import Hashable, Mapping, Set
from dataclasses import dataclass, field, replace
from datetime import tzinfo
from enum import StrEnum, auto
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, SequenceLike, holds_floats
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import Array, is_increasing

SegmentationLike: TypeAlias = (
    "Segmentation | Events | pd.DataFrame | SequenceLike | Set[Any]"
)
TruthLike: TypeAlias = "SegmentationLike | Mapping[Any, SegmentationLike]"

WRITTEN_INDEX = "unnamed: 0"  # what read_csv calls the index that to_csv wrote


class View(StrEnum):
    """All that the reader knows about a metric."""

    STATES = auto()  # which samples belong together, in whatever order
    NAMES = auto()  # which label each sample has, in whatever order
    SEGMENTS = auto()
    BOUNDARIES = auto()
    VALUES = auto()  # how well the predicted states describe X
    EVENTS = auto()

    def __init__(self, value: str) -> None:
        self.supervised, self.of_events = value != "values", value == "events"


class Keywords(NamedTuple):
    """What a user has declared. ``as_segmentation`` and ``as_events`` describe them."""

    start: Hashable = "start"
    end: Hashable | None = "end"
    duration: Hashable | None = None
    label: Hashable | None = "auto"
    closed: str | None = None
    unit: str | None = None
    join: bool | None = None
    snap: str = "next"
    fill: Hashable = None
    background: Any = None
    ignore: Any = ()

    @property
    def given(self) -> dict[str, Any]:
        """The keywords that differ from their defaults."""
        defaults = self._field_defaults
        return {k: v for k, v in self._asdict().items() if v != defaults[k]}


NO_KEYWORDS = Keywords()


class Source:
    """What a message needs to know about an argument, to word a remedy for it."""

    # Naming the form of the argument fills these in.
    container: Literal["flat", "series", "frame", "nested"] = "flat"
    spelling = "y"  # the argument as a pandas or numpy object
    time_titles: tuple[Hashable, ...] | None = ()  # None if they are no columns
    label_title: Hashable | None = None
    frame_titles: list[Hashable] | None = None

    def __init__(self, name: str, keywords: Keywords = NO_KEYWORDS) -> None:
        self.name, self.keywords = name, keywords


# Where one column of values came from. "index" is a pd.Index, "column" the labels of a
# wider frame, and "transform" a lone column `labels`, as sktime's transform returns.
Origin: TypeAlias = Literal["plain", "ilocs", "index", "set", "column", "transform"]


@dataclass(slots=True)
class OneColumn:
    """One column of values. It is either ``Labels`` or ``Points``."""

    values: Column
    source: Source
    origin: Origin
    index: "pd.Index[Any] | None"


@dataclass(slots=True)
class Labels(OneColumn):
    """A label per sample or, with ``edges``, for each run of samples between them."""

    edges: Array | None = None


class Points(OneColumn):
    """Change points, or alarms of one sample each."""

    @property
    def floats(self) -> bool:
        """Whether they are floats by their type, even if all of them are whole."""
        return holds_floats(self.values)


# A "table" comes from a person's file, and is checked. The others come from programs.
RowsOrigin: TypeAlias = Literal["table", "pairs", "ilocs", "intervals", "ilocs points"]


@dataclass(slots=True)
class Rows:
    """Segments or events, in the order and in the numbers that they came in."""

    starts: Array
    ends: Array
    tz: tzinfo | None
    labels: Column | None
    source: Source
    origin: RowsOrigin
    floats: bool = False
    # How the ends are meant, if the form or a keyword says so: "left" or "both".
    closed: str | None = None
    # Whether the last row lasts to the end of the series, whatever its end is here.
    open_ended: bool = False
    # If the ends name periods, such as months: their frequency.
    period: str | None = None
    # Whether the times came with a clock, and so a midnight need not name a whole day.
    has_clock: bool = False
    other_columns: Mapping[Hashable, Column] = field(default_factory=dict)

    @property
    def may_be_inclusive(self) -> bool:
        """Whether no keyword or type of interval says how the ends are meant."""
        return self.closed is None and self.origin in ("table", "pairs")

    @property
    def extremes(self) -> Array:
        """The first start and the last end."""
        return np.array([self.starts.min(), self.ends.max()])

    def in_order(self) -> "Rows":
        """Return the rows sorted by start, and then by end."""
        if is_increasing(self.starts):
            return self
        # The row that lasts to the end has no length yet, and must come last.
        last = self.open_ended & (self.starts == self.ends)
        order = np.lexsort((self.ends, last, self.starts))
        return replace(
            self,
            starts=self.starts[order],
            ends=self.ends[order],
            labels=None if self.labels is None else self.labels[order],
            other_columns={t: c[order] for t, c in self.other_columns.items()},
        )


class Declared(NamedTuple):
    """A ``Segmentation`` or ``Events``, which is taken as it is."""

    value: Segmentation | Events
    source: Source


Form: TypeAlias = Labels | Points | Rows | Declared


def title_key(title: Hashable) -> str:
    """Return the title of a column as it is compared."""
    return str(title).strip().lower()
