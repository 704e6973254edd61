"""Find the one axis of arguments that come without ``X``."""

from datetime import tzinfo
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column
from sktime_segmetrics.convert.coordinates import (
    MAX_POSITION,
    as_coordinates,
    check_positions,
    check_same_kind,
    merge_rounding,
    show_span,
)
from sktime_segmetrics.errors import InputError, SeriesNeeded
from sktime_segmetrics.inputs.forms import Declared, Form, Labels, Points, Rows
from sktime_segmetrics.inputs.labels import could_be_points, holds_stamps
from sktime_segmetrics.inputs.parsing.series import counts_from_zero, has_numeric_index
from sktime_segmetrics.inputs.placing.lookup import (
    TIME_UNITS,
    Lookup,
    following_periods,
)
from sktime_segmetrics.inputs.placing.points import unequal_lengths
from sktime_segmetrics.inputs.placing.rows import bare_period
from sktime_segmetrics.model.axis import (
    Axis,
    ContinuousAxis,
    IndexedAxis,
    OpenAxis,
    SampleAxis,
)
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.numerics.arrays import Array

_PASS_X = (
    "Pass X: the series, its index or its length. Where there are no samples, pass "
    "pd.Interval(start, end)."
)


class Span(NamedTuple):
    """The first start and the last end of one argument."""

    name: str
    ends: Array
    tz: tzinfo | None = None
    counts_samples: bool = False  # as labels do, whose length is exact
    row_index: "pd.Index[Any] | None" = None  # that of the labels


def is_label_pair(forms: list[Form]) -> bool:
    """Say whether all sides are sequences of one length, as scikit-learn passes."""
    if len(forms) < 2 or _sequence_length(forms[0]) == 0:
        return False
    return len(set(map(_sequence_length, forms))) == 1


def _sequence_length(form: Form) -> int:
    """Return the length of a plain sequence, and 0 for any other form."""
    if isinstance(form, (Points, Labels)) and form.origin in ("plain", "transform"):
        return form.length if isinstance(form, Labels) else len(form.values)
    return 0


def length_needed(name: str) -> InputError:
    """Return the refusal of a form that does not give the length of the series."""
    return SeriesNeeded(
        f"{name} does not show how long the series is.", in_python=_PASS_X
    )


def axis_of_forms(forms: list[Form]) -> Axis:
    """Return the axis that all forms span, or refuse them."""
    if is_label_pair(forms):
        return SampleAxis(0, _sequence_length(forms[0]))
    spans = [span_of(form) for form in forms]
    known = [span for span in spans if span is not None]
    if any(span.counts_samples for span in known):
        return _axis_of_labels(forms, spans)
    axis = _common_axis(known) if known else OpenAxis()
    for form, span in zip(forms, spans, strict=True):
        if span is None:
            _check_fits(form, axis)
    return axis


def span_of(form: Form) -> Span | None:
    """Return the stretch that a form spans by itself, if it does."""
    name = form.source.name
    if isinstance(form, Points):
        return None
    if isinstance(form, Labels):
        ends = np.array([0, form.length])
        return Span(name, ends, counts_samples=True, row_index=form.row_index)
    if isinstance(form, Rows):
        if form.open_ended or not len(form.starts):
            return None
        return _span_of_rows(form)
    value = form.value
    if isinstance(value, Events):
        if value.span is None:
            return None
        return Span(name, np.array(value.span), value.tz)
    if value.samples is not None:
        return Span(name, np.array([0, len(value.samples)]), None, value.spans_series)
    if not value.n_segments:
        return None
    whole = value.spans_series and value.edges.dtype.kind == "i"
    return Span(name, value.edges[[0, -1]], value.tz, whole)


def _span_of_rows(rows: Rows) -> Span | None:
    ends, unit = rows.extremes, rows.source.keywords.unit
    if ends.dtype.kind in "if" and unit not in (None, "position"):
        ends = ends * float(TIME_UNITS.get(unit or "", 1))

    # The span is one step longer if the ends are last samples, or last days. Rows that
    # are all one step apart show that they are.
    is_inclusive = rows.closed == "both"
    may_show_it = rows.may_be_inclusive and len(rows.ends) > 1
    may_include = is_inclusive or may_show_it
    period, zone = bare_period(rows, None) if may_include else (None, None)
    has_steps = period or ends.dtype.kind == "i"
    if may_include and has_steps:
        after = following_periods(rows.ends, period, zone) if period else rows.ends + 1
        one_apart = np.array_equal(np.sort(after)[:-1], np.sort(rows.starts)[1:])
        if is_inclusive or one_apart:
            ends = np.array([ends[0], after.max()])
    return Span(rows.source.name, ends, rows.tz) if ends[0] < ends[1] else None


def _axis_of_labels(forms: list[Form], spans: list[Span | None]) -> Axis:
    """Return the axis that a label per sample shows, on which the other forms lie."""
    first, *others = [span for span in spans if span and span.counts_samples]
    for other in others:
        if other.ends[1] != first.ends[1]:
            raise unequal_lengths(
                f"{first.name} has {first.ends[1]} labels and {other.name} has "
                f"{other.ends[1]}."
            )

    index = first.row_index
    if index is not None and not counts_from_zero(index):
        axis = IndexedAxis(index)
        if any(map(partial(_may_refer_to_index, axis), forms, spans)):
            return axis
    return SampleAxis(*first.ends.tolist())


def _may_refer_to_index(axis: IndexedAxis, form: Form, span: Span | None) -> bool:
    """Say whether a form may hold values of the labels' index, and not positions."""
    if isinstance(form, Labels):
        return False
    if isinstance(form, Points):
        return holds_stamps(form.values)
    places = form.starts if isinstance(form, Rows) else form.value.edges
    if places.dtype.kind != "i":
        return True
    # Rows from the first to the last position show that they count samples.
    spans_all = span is not None and span.ends[0] == 0 and span.ends[1] >= axis.end - 1
    return isinstance(form, Rows) and has_numeric_index(axis) and not spans_all


def _common_axis(spans: list[Span]) -> Axis:
    """Return the axis of rows, which must all span the same stretch."""
    first = spans[0]
    for span in spans[1:]:
        check_same_kind(span.name, span.ends, span.tz, first.name, first.ends, first.tz)
    ends = np.array([span.ends for span in spans])
    if ends.dtype.kind == "f":
        ends = merge_rounding(ends.ravel()).reshape(-1, 2)

    for other, own_ends in zip(spans, ends, strict=True):
        if (own_ends != ends[0]).any():
            raise SeriesNeeded(
                f"{first.name} spans {_shown(first)}, but "
                f"{other.name} spans {_shown(other)}.",
                in_python=_PASS_X,
            )
    if ends.dtype.kind != "i":
        return ContinuousAxis.between(ends[0], first.tz)
    check_positions(first.ends, MAX_POSITION - 1, first.name)
    return SampleAxis(*first.ends.tolist())


def _shown(span: Span) -> str:
    return show_span(span.ends[0], span.ends[1], span.tz)


def _check_fits(form: Form, axis: Axis) -> None:
    """Refuse a form without a span of its own, if the others' span cannot hold it."""
    name = form.source.name
    values: Column
    if isinstance(form, Declared):
        values, tz = form.value.edges, form.value.tz
    elif isinstance(form, Rows):
        values, tz = form.starts, form.tz
    else:
        assert isinstance(form, Points)
        values, tz = form.values, None
    if not len(values):
        return

    if isinstance(axis, OpenAxis):
        # Some metrics can do without the length, if these are sure to be positions.
        is_declared = isinstance(form, Declared) and values.dtype.kind == "i"
        is_ilocs = isinstance(form, Points) and form.origin == "ilocs"
        are_points = is_ilocs and could_be_points(values)
        if not (is_declared or are_points):
            raise length_needed(name)
    elif isinstance(axis, ContinuousAxis):
        if isinstance(form, Points):
            values, tz = as_coordinates(values, name)
        values = np.asarray(values)
        lookup = Lookup(axis, "index", name)
        if np.any(lookup.overhang(lookup.coordinates(values, tz))):
            raise SeriesNeeded(
                f"{name} does not lie within the other side's "
                f"{show_span(axis.start, axis.end, axis.tz)}.",
                in_python=_PASS_X,
            )
    elif axis.start != 0:
        raise SeriesNeeded(
            f"{name} counts samples from 0, but the other segments start at "
            f"{axis.start}.",
            in_python=_PASS_X,
        )
