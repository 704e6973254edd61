"""The plain forms that users' objects are brought to, before they meet an axis."""

from collections.abc import Hashable, Mapping
from datetime import tzinfo
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.model.columns import Column, SequenceLike
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import Array

SegmentationLike: TypeAlias = "Segmentation | pd.DataFrame | SequenceLike"
TruthLike: TypeAlias = "SegmentationLike | Mapping[Any, SegmentationLike]"

TIME_UNITS = {
    "ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1, "min": 60, "h": 3600, "D": 86400,
}  # fmt: skip


class Keywords(NamedTuple):
    """What a user has declared. ``as_segmentation`` describes them."""

    start: Hashable = "start"
    end: Hashable | None = "end"
    duration: Hashable | None = None
    label: Hashable | None = "auto"
    closed: str | None = None
    unit: str | None = None

    @property
    def name_columns(self) -> bool:
        """Whether they say which columns hold the segments."""
        return (self.start, self.end, self.duration) != ("start", "end", None)


class Ends(Enum):
    """What is known about the ends of a table's rows."""

    OPEN = auto()  # they may be boundaries, or each row's last sample
    BOUNDARIES = auto()  # but for the very last, which may name the last sample
    HALF_OPEN = auto()  # declared to be boundaries, all of them
    INCLUSIVE = auto()


class Rows(NamedTuple):
    """A table of segments, sorted, that neither overlap nor run backwards."""

    starts: Array
    ends: Array
    tz: tzinfo | None
    labels: Column | None
    end_kind: Ends
    unit: str | None
    # Whether the last row lasts to the end of the series, whatever its end is here.
    lasts_to_end: bool = False
    # Whether the first row must be at the first sample, as nothing declares a gap.
    needs_first_sample: bool = False
    # Whether the ends came from durations, which are seldom counts of samples.
    from_durations: bool = False
    # If the table held periods, such as months: their frequency.
    period: str | None = None
    # Columns that were not read: one of a single value, and one of distinct values.
    constant_column: str | None = None
    distinct_column: str | None = None

    @property
    def are_instants(self) -> bool:
        """Whether no row has a length, so that they may be change points."""
        return not self.lasts_to_end and not np.count_nonzero(self.starts < self.ends)


class Points(NamedTuple):
    """Change points, sorted and distinct."""

    values: Array
    tz: tzinfo | None = None
    unit: str | None = None


class PointsOrLabels(NamedTuple):
    """Change points or labels per sample: the length of the series decides."""

    values: Column
    index: "pd.Index[Any] | None" = None  # type: ignore[assignment]
    in_ilocs: bool = False
    # Why these can only be labels, as the error to give if there are not n of them.
    only_labels: str | None = None
    # Whether something says that 0s with isolated 1s are states here.
    no_marks: bool = False
    # Whether a detector has just returned these, whose integers are never seconds.
    from_detector: bool = False


Form: TypeAlias = Segmentation | Rows | Points | PointsOrLabels
