"""The plain forms that users' objects are brought to, before they meet an axis."""

from collections.abc import Hashable, Mapping, Set
from datetime import tzinfo
from enum import StrEnum, auto
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, SequenceLike
from sktime_segmetrics.convert.numbering import NumberedLabels
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import Array, is_increasing

SegmentationLike: TypeAlias = (
    "Segmentation | Events | pd.DataFrame | SequenceLike | Set[Any]"
)
TruthLike: TypeAlias = "SegmentationLike | Mapping[Any, SegmentationLike]"

WRITTEN_INDEX = "unnamed: 0"  # what read_csv calls the index that to_csv wrote


class View(StrEnum):
    """What a metric looks at. This is all that the reader knows about it."""

    STATES = auto()  # which samples belong together
    NAMES = auto()  # which label each sample has
    SEGMENTS = auto()  # where each segment starts and ends
    BOUNDARIES = auto()  # only the change points
    VALUES = auto()  # how well the predicted states describe X
    EVENTS = auto()  # alarms and true events

    @property
    def supervised(self) -> bool:
        """Whether the metric needs a truth."""
        return self is not View.VALUES


class Keywords(NamedTuple):
    """What a user has declared. ``as_segmentation`` and ``as_events`` describe them."""

    start: Hashable = "start"
    end: Hashable | None = "end"
    duration: Hashable | None = None
    label: Hashable | None = "auto"
    form: str | None = None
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


class Source(NamedTuple):
    """Where a form came from."""

    name: str  # as messages show it, such as "y_true"
    keywords: Keywords = NO_KEYWORDS
    # If it was a frame: the titles of the columns that were read, by their role (start,
    # end, duration, label or points), and the other columns, by title.
    used: Mapping[str, Hashable] | None = None
    unused: Mapping[Hashable, Column] = {}


# What one column of values was. "ilocs" is sktime's column of that name, "index" a
# pd.Index, "label column" the labels of a wider frame, and "transform" a lone column
# `labels`, as sktime's transform returns.
ColumnOrigin: TypeAlias = Literal[
    "plain", "ilocs", "index", "set", "label column", "transform"
]


class Points(NamedTuple):
    """Change points, or alarms of one sample each."""

    source: Source
    origin: ColumnOrigin
    values: Column
    row_index: "pd.Index[Any] | None" = None  # that of the Series or frame


class Labels(NamedTuple):
    """A label per sample."""

    source: Source
    origin: ColumnOrigin
    runs: Segmentation  # the runs of equal labels
    length: int
    row_index: "pd.Index[Any] | None" = None


# What rows were. A "table" has columns of starts and ends, and may follow any of the
# conventions of people's files. The others come from programs: a list of "pairs",
# pandas' "intervals", sktime's "ilocs" of intervals, or its points with a label each.
#
#                 its numbers count    ends may be inclusive    touching equal labels
#   table         see `usual_unit`     yes                      are asked about
#   pairs         see `usual_unit`     yes                      are joined
#   intervals     see `usual_unit`     only by their type       are joined
#   ilocs ...     positions            only by their type       are joined
RowsOrigin: TypeAlias = Literal["table", "pairs", "intervals", "ilocs", "ilocs points"]
FROM_SKTIME = "ilocs", "ilocs points"


class Rows(NamedTuple):
    """Segments or events, in the numbers that they came in."""

    source: Source
    origin: RowsOrigin
    starts: Array
    ends: Array
    tz: tzinfo | None = None
    labels: NumberedLabels | None = None
    # Whether the numbers were floats by their type, even if all of them are whole.
    floats: bool = False
    # "both" if the ends are inclusive, and "left" if they are sure not to be. It is set
    # by `closed=`, by durations, by rows without ends, and by intervals such as [0, 4].
    closed: str | None = None
    # Whether the last row lasts to the end of the series, whatever its end is here.
    open_ended: bool = False
    # If the ends name periods, such as months: their frequency.
    period: str | None = None
    # Whether the times came with a clock, and so a midnight need not name a whole day.
    has_clock: bool = False

    @property
    def may_be_inclusive(self) -> bool:
        """Whether no keyword or type of interval says how the ends are meant."""
        return self.closed is None and self.origin in ("table", "pairs")

    @property
    def extremes(self) -> Array:
        """The first start and the last end."""
        first, last = self.starts.argmin(), self.ends.argmax()
        return np.array([self.starts[first], self.ends[last]])

    def in_order(self) -> "Rows":
        """Return the rows sorted by start, and then by end."""
        if is_increasing(self.starts):
            return self
        # The row that lasts to the end has no length yet, and must come last.
        is_open = self.open_ended & (self.starts == self.ends)
        return self.take(np.lexsort((self.ends, is_open, self.starts)))

    def take(self, rows: Array) -> "Rows":
        """Return some of the rows, by their numbers or by a mask."""
        unused = {title: each[rows] for title, each in self.source.unused.items()}
        return self._replace(
            source=self.source._replace(unused=unused),
            starts=self.starts[rows],
            ends=self.ends[rows],
            labels=None if self.labels is None else self.labels[rows],
        )


class Declared(NamedTuple):
    """A ``Segmentation`` or ``Events``, which is taken as it is."""

    source: Source
    value: Segmentation | Events


Form: TypeAlias = Points | Labels | Rows | Declared


def labels_in(form: Form) -> list[Hashable]:
    """Return the distinct labels of a form, with None for a missing one."""
    if isinstance(form, Rows) and form.labels is not None:
        return form.labels.distinct()
    side = None
    if isinstance(form, Labels):
        side = form.runs
    elif isinstance(form, Declared) and isinstance(form.value, Segmentation):
        side = form.value
    if side is None or side.names is None or not side.has_labels:
        return []
    return [*side.names.tolist()]


def title_key(title: Hashable) -> str:
    """Return the title of a column as it is compared."""
    return str(title).strip().lower()
