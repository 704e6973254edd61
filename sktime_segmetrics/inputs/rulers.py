"""What coordinates can mean on an axis, and where they then fall."""

from datetime import tzinfo
from typing import Any, NamedTuple

import numpy as np

from sktime_segmetrics.inputs.forms import TIME_UNITS
from sktime_segmetrics.inputs.rows import as_timedeltas
from sktime_segmetrics.inputs.series import counts_from_zero
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, IndexedAxis, OpenAxis
from sktime_segmetrics.model.coordinates import (
    as_index,
    check_positions,
    check_same_kind,
    plain_times,
    rounding_error,
    show_span,
)
from sktime_segmetrics.model.timeline import holds_times
from sktime_segmetrics.numerics.arrays import Array


class Ruler(NamedTuple):
    """One meaning of a segmentation's coordinates."""

    unit: str  # as the keyword of as_segmentation has it
    axis: Axis
    name: str

    @property
    def meaning(self) -> str:
        """The unit, in words."""
        words = {"position": "positions", "index": "values of X.index"}
        return words.get(self.unit, f"times in {self.unit!r} from the first sample")

    def coordinates(self, values: Array, tz: tzinfo | None) -> Array:
        """Return sorted values as the axis has them, or refuse them."""
        axis, name = self.axis, self.name
        if self.unit == "position":
            check_positions(values, axis.end, name, _remedy(values, axis))
            return values
        if self.unit in TIME_UNITS:
            values, tz = self._from_start(values)
        if isinstance(axis, OpenAxis):
            return values if values.dtype.kind in "mM" else values.astype(np.float64)
        span, zone = self._span()
        if values.dtype.kind in "mM" and span.dtype.kind not in "mM":
            raise ValueError(
                f"{name} holds times, but X has no time index. Give both in one form: "
                "if X has its times in a column, make that its index, or pass "
                "pd.Index(times) as X."
            )
        check_same_kind(name, values, tz, "X", span, zone)
        if isinstance(axis, ContinuousAxis):
            values = values.astype(np.result_type(values, span))
            if values.dtype.kind == "f":
                error = rounding_error(np.abs(span).max(), np.ptp(span))
                for end in span:
                    values = np.where(np.abs(values - end) <= error, end, values)
        return values

    def at(self, coordinates: Array) -> Array:
        """Return the first sample at or after each coordinate."""
        axis = self.axis
        if self.unit == "position" or isinstance(axis, OpenAxis):
            return coordinates
        if isinstance(axis, IndexedAxis):
            return axis.timeline.search(coordinates)
        return np.asarray(np.minimum(np.maximum(coordinates, axis.start), axis.end))

    def after(self, coordinates: Array, period: str | None, tz: tzinfo | None) -> Array:
        """Return the first sample after each coordinate, or after its period."""
        if self.unit == "position":
            return coordinates + 1
        if period is not None:
            local: Any = as_index(coordinates, tz)
            following = (local.tz_localize(None).to_period(period) + 1).to_timestamp()
            if tz is not None:
                summer = np.ones(len(local), dtype=bool)  # the first of two midnights
                following = following.tz_localize(tz, summer, "shift_forward")
            return self.at(plain_times(following).astype(coordinates.dtype))
        if isinstance(self.axis, IndexedAxis):
            return self.axis.timeline.search(coordinates, "right")
        return self.at(coordinates)

    def overhang(self, coordinates: Array) -> tuple[Array, Array]:
        """Return which coordinates lie before the series, and which after it."""
        if self.unit == "position" or isinstance(self.axis, OpenAxis):
            return (np.zeros(len(coordinates), dtype=bool),) * 2
        start, end = self._span()[0]
        if isinstance(self.axis, IndexedAxis) and coordinates.dtype.kind in "if":
            slack = self.axis.timeline.slack
            return coordinates - start < -slack, coordinates - end > slack
        return coordinates < start, coordinates > end

    def outside_error(self, coordinates: Array, tz: tzinfo | None) -> ValueError:
        """Return the refusal of coordinates that miss the series altogether."""
        span, zone = self._span()
        first, last = as_index(coordinates[[0, -1]], zone if tz is None else tz)
        return ValueError(
            f"{self.name} lies from {first} to {last}, where X has no sample: X spans "
            f"{show_span(span[0], span[1], zone)}. Check that the two belong "
            "together. If nothing happens in X, pass []."
        )

    def _span(self) -> tuple[Array, tzinfo | None]:
        axis = self.axis
        if isinstance(axis, ContinuousAxis):
            return np.array([axis.start, axis.end]), axis.tz
        if not isinstance(axis, IndexedAxis) or axis.fault:
            why = (
                f"X.index {axis.fault}"
                if isinstance(axis, IndexedAxis)
                else "there is none"
            )
            raise ValueError(
                f"{self.name} holds no positions but times or index values, which "
                f"need an X with a sorted numeric or time index, but {why}. Pass that "
                "or, where there are no samples, X=pd.Interval(start, end)."
            )
        return axis.timeline.span

    def _from_start(self, values: Array) -> tuple[Array, tzinfo | None]:
        """Count numbers from the first sample. An axis of numbers is in seconds."""
        axis = self.axis
        span, tz = (values, None) if isinstance(axis, OpenAxis) else self._span()
        if span.dtype.kind not in "mM":
            if isinstance(axis, IndexedAxis):
                raise ValueError(
                    f"unit={self.unit!r} needs a time index, but X.index holds "
                    f"numbers. If {self.name} is in the same numbers, use "
                    'unit="index".'
                )
            return values * TIME_UNITS[self.unit], None
        elapsed = as_timedeltas(values, self.unit)
        if isinstance(axis, IndexedAxis):
            # A third of a second falls between two ticks of the index, and the sample
            # at that time may have been rounded to either.
            if np.datetime_data(span.dtype)[0] == "ns":
                elapsed = elapsed - (elapsed.view("i8") % 1000 != 0).astype("m8[ns]")
            else:
                elapsed = elapsed.astype("m8[us]")
        return span[0] + elapsed, tz


def rulers(
    values: Array, unit: str | None, axis: Axis, name: str, continuous: bool = False
) -> list[Ruler]:
    """List what these coordinates may mean, the most usual first."""
    if values.dtype.kind in "mM":
        units = ["index"]
    elif isinstance(axis, ContinuousAxis) or continuous:
        units = [unit if unit in TIME_UNITS else "index"]
    elif unit is not None:
        units = [unit]
    elif has_numeric_index(axis):
        units = ["position", "index"] if values.dtype.kind == "i" else ["index"]
    else:
        units = ["position"]
    return [Ruler(each, axis, name) for each in units]


def has_numeric_index(axis: Axis) -> bool:
    """Say whether numbers could be values of the index, other than positions."""
    return (
        isinstance(axis, IndexedAxis)
        and axis.index.dtype.kind in "iuf"
        and not counts_from_zero(axis.index)
        and not axis.fault
    )


def has_time_index(axis: Axis) -> bool:
    """Say whether times can be looked up in the index."""
    return isinstance(axis, IndexedAxis) and holds_times(axis.index) and not axis.fault


def _remedy(values: Array, axis: Axis) -> str:
    """Say what to do about numbers that are no positions. Nothing, if they are."""
    if values.dtype.kind == "i" and (
        not len(values) or 0 <= values[0] <= values[-1] <= axis.end
    ):
        return ""
    remedy = ""
    if values.dtype.kind == "i" and values[0] >= 1 and values[-1] == axis.end + 1:
        remedy = " If these count from 1, subtract 1 from each."
    if has_numeric_index(axis):
        return (
            remedy + ' For values of X.index, use as_segmentation(y, X, unit="index").'
        )
    if has_time_index(axis):
        return remedy + ' For seconds, use as_segmentation(y, X, unit="s").'
    return remedy or (
        " For seconds, multiply by the sampling rate and round, or score on a "
        "continuous axis, with X=pd.Interval(start, end)."
    )
