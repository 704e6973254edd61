"""Step two of reading, for a table: what its numbers and its ends can mean."""

from datetime import tzinfo
from typing import Any

import numpy as np

from sktime_segmetrics.inputs.choice import Candidate, Reading
from sktime_segmetrics.inputs.forms import TIME_UNITS, Ends, Points, Rows
from sktime_segmetrics.inputs.labels import varies
from sktime_segmetrics.inputs.rows import log_rows
from sktime_segmetrics.inputs.rulers import Ruler, has_time_index, rulers
from sktime_segmetrics.inputs.sequences import point_reading
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, OpenAxis
from sktime_segmetrics.model.coordinates import as_index
from sktime_segmetrics.model.lazy import lazy
from sktime_segmetrics.model.segmentation import Segmentation, lay_out
from sktime_segmetrics.numerics.arrays import Array, distinct


def table_readings(
    rows: Rows, axis: Axis, name: str, continuous: bool = False
) -> list[Candidate]:
    """List the readings of a table: in each unit, with each kind of end."""
    if not len(rows.starts):
        labels = None if rows.labels is None else [None]
        span = np.array([axis.start, axis.end])
        nothing = Segmentation(span, labels, gaps=np.array([True]), tz=axis.tz)
        return [Reading(nothing, "no segments", {})]
    if isinstance(axis, OpenAxis) and not gives_span(rows):
        raise ValueError(
            f"{name} does not say where the series ends. Pass X: the series, its index "
            "or its length."
        )
    options = rulers(rows.starts, rows.unit, axis, name, continuous)
    numbers = rows.unit is None and rows.starts.dtype.kind == "i"
    rivals = _as_times(rows, axis, name) if numbers and has_time_index(axis) else []
    say_unit = len(options) + len(rivals) > 1
    usual = [each for ruler in options for each in _in_unit(rows, ruler, say_unit)]
    return usual + rivals


def gives_span(rows: Rows) -> bool:
    """Say whether a table has a first start and a last end of its own."""
    inclusive = rows.end_kind is Ends.INCLUSIVE and len(rows.starts) > 0
    return not rows.lasts_to_end and (inclusive or not rows.are_instants)


def _as_times(rows: Rows, axis: Axis, name: str) -> list[Candidate]:
    """List the readings that make positions doubtful on a time index.

    Numbers there are positions. But the rows (0, 3), (3, 9), on nine seconds at 10 Hz,
    more likely mean seconds than the first tenth of the series. Seconds need only
    fit; minutes and hours, which tables seldom hold, must cover the series.
    """
    ticks, per_second = axis.elapsed(np.array([axis.end]), name)
    duration = ticks[0] / per_second
    rivals: list[Candidate] = []
    for unit in ("s", "min", "h"):
        length = TIME_UNITS[unit]
        coarser = length * axis.end > duration or (rows.from_durations and unit == "s")
        if coarser and float(rows.ends.max()) * length <= duration:
            rivals += [
                reading._replace(doubtful=True)
                for reading in _in_unit(rows, Ruler(unit, axis, name), say_unit=True)
                if isinstance(reading, Reading) and (reading.covers or unit == "s")
            ]
    return rivals


def _in_unit(rows: Rows, ruler: Ruler, say_unit: bool) -> list[Candidate]:
    try:
        placed = _Placed(rows, ruler, {"unit": ruler.unit} if say_unit else {})
    except ValueError as misfit:
        return [misfit]
    if rows.end_kind is Ends.INCLUSIVE:
        return [placed.inclusive()]
    if rows.end_kind is not Ends.OPEN:
        return [placed.half_open()]
    if not placed.may_be_inclusive():
        if placed.may_skip_unknown_samples():
            return _without_samples(placed)
        return [placed.half_open()]
    half_open, inclusive = (
        placed.half_open(closed="left"),
        placed.inclusive(closed="both"),
    )
    if isinstance(inclusive, Reading):
        # Change points always cover the series, which is no sign in their favour.
        inclusive = inclusive._replace(covers=inclusive.covers or rows.are_instants)
    elif isinstance(half_open, Reading) and placed.looks_inclusive():
        # A last end of n is then more likely a slip than all those gaps are meant.
        half_open = half_open._replace(doubtful=True)
    return [inclusive, half_open]


def _without_samples(placed: "_Placed") -> list[Candidate]:
    misfit = ValueError(
        f"The rows of {placed.ruler.name} are a step apart, as if each end were a last "
        "sample, but without X there are no samples. Pass X: the series or its index."
    )
    reading = placed.half_open(closed="left")
    return [
        misfit,
        reading._replace(doubtful=True) if isinstance(reading, Reading) else reading,
    ]


class _Placed:
    """A table's starts and ends, on the samples where one ruler puts them."""

    def __init__(self, rows: Rows, ruler: Ruler, keywords: dict[str, str]) -> None:
        self.rows, self.ruler, self.keywords = rows, ruler, keywords
        self.axis, k = ruler.axis, len(rows.starts)
        # The first and the last of these are the extremes, which the ruler checks.
        both = np.concatenate((rows.starts, rows.ends, rows.ends.max(keepdims=True)))
        self.coordinates = ruler.coordinates(both, rows.tz)
        places = ruler.at(self.coordinates)
        self.starts, self.ends = places[:k], self._to_end(places[k:-1])

    def _to_end(self, ends: Array) -> Array:
        return np.append(ends[:-1], self.axis.end) if self.rows.lasts_to_end else ends

    @lazy
    def period(self) -> tuple[str | None, tzinfo | None]:
        """What an end names if more than an instant, and in which time zone.

        Times that are all midnights are bare dates, and each names its day.
        """
        if self.rows.starts.dtype.kind == "M":
            for zone in self.rows.tz, getattr(self.axis.index, "tz", self.axis.tz):
                local: Any = as_index(self.coordinates, zone)
                if local.tz_localize(None).is_normalized:
                    return self.rows.period or "D", zone
        return None, None

    @lazy
    def after_ends(self) -> Array:
        """The ends, if each names the last sample of its row."""
        ends = self.coordinates[len(self.starts) : -1]
        return self._to_end(self.ruler.after(ends, *self.period))

    def may_be_inclusive(self) -> bool:
        """Say whether no two rows touch, and some are one sample apart."""
        if np.count_nonzero(self.rows.starts[1:] == self.rows.ends[:-1]):
            return False
        return bool(self._one_apart().any())

    def may_skip_unknown_samples(self) -> bool:
        """Say whether times or fractions, without ``X``, seem one sample apart.

        They do if all gaps are alike, or if one is exactly a unit of time.
        """
        if not isinstance(self.axis, OpenAxis) or self.ruler.unit == "position":
            return False
        gaps = self.starts[1:] - self.ends[:-1]
        if timed := gaps.dtype.kind == "m":
            gaps = gaps / np.timedelta64(1, "s")
        if not len(gaps) or not (gaps > 0).all():
            return False
        alike = len(gaps) > 1 and np.allclose(gaps, gaps[0], atol=0)
        return bool(alike or (timed and np.isin(gaps, [*TIME_UNITS.values()]).any()))

    def looks_inclusive(self) -> bool:
        """Say whether rows could count from 1, or are all one sample apart."""
        return bool(
            self.starts[0] or (len(self.starts) > 2 and self._one_apart().all())
        )

    def _one_apart(self) -> Array:
        following = self.starts[1:]
        return np.asarray(
            (self.ends[:-1] < following) & (self.after_ends[:-1] == following)
        )

    def inclusive(self, **closed: str) -> Candidate:
        """Read each end as the last sample of its row."""
        if self.ruler.unit == "position" and self.after_ends.max() > self.axis.end:
            return ValueError(
                f"{self.ruler.name} seems to have inclusive ends, but its last is "
                f"{self.axis.end}, beyond the series' last sample. If its rows count "
                "from 1, subtract 1 from start and end, and if they then have gaps, "
                'use as_segmentation(y, X, closed="both"). Otherwise mend that end.'
            )
        reading = self._segments(self.after_ends, "inclusive ends", **closed)
        names_a_sample = self.ends[-1] < self.after_ends[-1] or self.rows.lasts_to_end
        if isinstance(reading, Reading) and not names_a_sample:
            return reading._replace(covers=False)
        return reading

    def half_open(self, **closed: str) -> Candidate:
        """Read each end as a boundary."""
        if self.rows.are_instants:
            return self._instants(**closed)
        ends, axis = self.ends, self.axis
        if (
            self.rows.end_kind is not Ends.HALF_OPEN
            and not isinstance(axis, OpenAxis)
            and ends[-1] < axis.end
            and self._has_no_gap(ends)
            and self.starts[0] == axis.start
            and self.after_ends[-1] == axis.end
        ):
            ends = np.append(ends[:-1], axis.end)  # the last end names the last sample
        return self._segments(ends, "half-open ends", **closed)

    def _instants(self, **closed: str) -> Candidate:
        rows, name = self.rows, self.ruler.name
        if rows.labels is not None and varies(rows.labels):
            log = log_rows(rows.starts, rows.tz, rows.labels, name, rows.unit)
            log = log._replace(needs_first_sample=True)
            return _Placed(log, self.ruler, self.keywords).half_open(**closed)
        reading = point_reading(
            Points(distinct(rows.starts), rows.tz, rows.unit), self.ruler
        )
        if isinstance(reading, ValueError):
            return reading
        meaning = f"change points, as {reading.meaning}"
        return reading._replace(meaning=meaning, keywords=self.keywords | closed)

    def _has_no_gap(self, ends: Array) -> bool:
        return not np.count_nonzero(self.starts[1:] > np.maximum.accumulate(ends)[:-1])

    def _segments(self, ends: Array, meaning: str, **closed: str) -> Candidate:
        rows, ruler, axis, starts = self.rows, self.ruler, self.axis, self.starts
        tz = rows.tz if isinstance(axis, OpenAxis) else axis.tz
        overhangs = False
        if ruler.unit != "position":
            early, late = ruler.overhang(self.coordinates)
            if early.all() or not (starts < ends).any():
                return ruler.outside_error(self.coordinates, rows.tz)
            # A day on which the series starts does not lie before it.
            first_day = (
                self.period[0]
                and ruler.after(self.coordinates[:1], *self.period)[0] > starts[0]
            )
            overhangs = bool((early.any() and not first_day) or late.any())
        if rows.needs_first_sample and starts[0] != axis.start:
            return ValueError(
                f"{ruler.name} has labels beside its change points, so each lasts "
                "until the next, but there is no row at 0 for the first segment. Add "
                "one, or drop the labels with as_segmentation(y, X, label=None)."
            )
        try:
            segmentation = lay_out(starts, ends, tz, rows.labels, ruler.name)
        except ValueError as misfit:
            return misfit
        first, last = segmentation.edges[0], segmentation.edges[-1]
        spans = isinstance(axis, OpenAxis) or (first == axis.start and last == axis.end)
        # A stretch given as X is meant to cut what reaches beyond it.
        exact = not overhangs or isinstance(axis, ContinuousAxis)
        covers = (
            spans and exact and (segmentation.names is None or self._has_no_gap(ends))
        )
        words = [ruler.meaning] * bool(self.keywords) + [meaning] * bool(closed)
        guessed = "unit" in self.keywords
        return Reading(
            segmentation,
            " with ".join(words),
            self.keywords | closed,
            bool(covers),
            doubtful=guessed and overhangs,
        )
