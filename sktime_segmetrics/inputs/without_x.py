"""Find the one axis of arguments that come without ``X``."""

from datetime import tzinfo
from typing import NamedTuple

import numpy as np

from sktime_segmetrics.convert.coordinates import (
    MAX_POSITION,
    as_coordinates,
    check_positions,
    check_same_kind,
    merge_rounding,
    show_span,
)
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.forms import (
    Declared,
    Form,
    Labels,
    OneColumn,
    Points,
    Rows,
)
from sktime_segmetrics.inputs.labels import could_be_points
from sktime_segmetrics.inputs.parse import sequence
from sktime_segmetrics.inputs.place_rows import bare_period
from sktime_segmetrics.inputs.rulers import TIME_UNITS, Ruler, following_periods
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, OpenAxis, SampleAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.numerics.arrays import Array

_PASS_X = (
    "Pass X: the series, its index or its length. Where there are no samples, pass "
    "pd.Interval(start, end), the stretch to score."
)


class Span(NamedTuple):
    """The first start and the last end of one argument."""

    name: str
    ends: Array
    tz: tzinfo | None = None
    counts_samples: bool = False  # as labels do, whose length is exact


def is_label_pair(forms: list[Form]) -> bool:
    """Say whether all sides are sequences of one length, as scikit-learn passes."""
    lengths = {
        len(form.values)
        if isinstance(form, OneColumn) and form.origin in ("plain", "transform")
        else 0
        for form in forms
    }
    return len(forms) > 1 and len(lengths) == 1 and lengths != {0}


def needs_x(name: str) -> InputError:
    """Return the refusal of a sequence that does not give the length of the series."""
    return InputError(
        f"{name} does not give the length of the series. Without it, numbers may be "
        "labels or change points, and a last one may be a boundary or the end. "
        f"{_PASS_X} For the labels of an estimator, use as_scorer."
    )


def axis_of_forms(forms: list[Form]) -> Axis:
    """Return the axis that all forms span, or refuse them."""
    if is_label_pair(forms):
        return SampleAxis(0, len(forms[0].values))  # type: ignore[union-attr]
    found = [span_of(form) for form in forms]
    spans = sorted(filter(None, found), key=lambda span: not span.counts_samples)
    axis = _common_axis(spans) if spans else OpenAxis()
    for form, span in zip(forms, found, strict=True):
        if span is None:
            _check_fits(form, axis)
    return axis


def with_length(forms: list[Form], axis: Axis) -> list[Form]:
    """Tell labels from points again, now that the length of the series is known."""
    return [
        sequence(form.values, form.source, axis, form.origin, form.index)
        if isinstance(form, Points)
        else form
        for form in forms
    ]


def span_of(form: Form) -> Span | None:
    """Return the stretch that a form spans by itself, if it does."""
    name = form.source.name
    if isinstance(form, Points):
        return None
    if isinstance(form, Labels):
        return Span(name, np.array([0, len(form.values)]), counts_samples=True)
    if isinstance(form, Rows):
        return _span_of_rows(form) if len(form.starts) and not form.open_ended else None
    value = form.value
    if isinstance(value, Events):
        return value.span and Span(name, np.array(value.span), value.tz)
    if not value.n_segments:
        return None
    whole = value.spans_series and value.edges.dtype.kind == "i"
    return Span(name, value.edges[[0, -1]], value.tz, whole)


def _span_of_rows(rows: Rows) -> Span | None:
    ends, unit = rows.extremes, rows.source.keywords.unit
    period, zone = bare_period(rows, None)
    if ends.dtype.kind in "if" and unit not in (None, "position"):
        ends = ends * float(TIME_UNITS.get(unit or "", 1))
    may_include = rows.closed == "both" or (
        rows.may_be_inclusive and len(rows.ends) > 1
    )
    if may_include and (period or ends.dtype.kind == "i"):
        after = following_periods(rows.ends, period, zone) if period else rows.ends + 1
        one_apart = np.array_equal(np.sort(after)[:-1], np.sort(rows.starts)[1:])
        if rows.closed == "both" or one_apart:
            ends = np.array([ends[0], after.max()])
    return Span(rows.source.name, ends, rows.tz) if ends[0] < ends[1] else None


def _common_axis(spans: list[Span]) -> Axis:
    first = spans[0]
    for span in spans[1:]:
        check_same_kind(span.name, span.ends, span.tz, first.name, first.ends, first.tz)
    ends = np.concatenate([span.ends for span in spans])
    if ends.dtype.kind == "f":
        ends = merge_rounding(ends)
    for other, start, end in zip(spans[1:], ends[2::2], ends[3::2], strict=True):
        # Beside labels, a last end may name the last sample.
        short = first.counts_samples and not other.counts_samples and end == ends[1] - 1
        if start != ends[0] or (end != ends[1] and not short):
            raise InputError(
                f"{first.name} spans "
                f"{show_span(first.ends[0], first.ends[1], first.tz)}, but "
                f"{other.name} spans {show_span(start, end, other.tz)}. {_PASS_X}"
            )
    if ends.dtype.kind != "i" and not first.counts_samples:
        return ContinuousAxis.between(ends[:2], first.tz)
    check_positions(first.ends, MAX_POSITION - 1, first.name)
    return SampleAxis(*first.ends.tolist())


def _check_fits(form: Form, axis: Axis) -> None:
    """Refuse a form that the others' span cannot hold, where X could cut or pad it."""
    name = form.source.name
    if isinstance(form, Declared):
        values, tz = form.value.edges, form.value.tz
    elif isinstance(form, Rows):
        values, tz = form.starts, form.tz
    else:
        values, tz = form.values, None
    if not len(values):
        return
    if isinstance(axis, OpenAxis):
        points = isinstance(form, Points) and form.origin == "ilocs"
        if isinstance(form, Declared) and values.dtype.kind == "i":
            return
        if not (points and could_be_points(values)):
            raise needs_x(name)
    elif isinstance(axis, ContinuousAxis):
        if isinstance(form, OneColumn):
            values, tz = as_coordinates(values, name)
        ruler = Ruler(axis, "index", name)
        if np.any(ruler.overhang(ruler.coordinates(values, tz))):
            raise InputError(
                f"{name} does not lie within the other side's "
                f"{show_span(axis.start, axis.end, axis.tz)}. {_PASS_X}"
            )
    elif axis.start:
        raise InputError(
            f"{name} counts samples from 0, but the other segments start at "
            f"{axis.start}. {_PASS_X}"
        )
