"""Put the arguments of one call on one axis, or say why they do not fit."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from sktime_segmetrics.inputs.forms import PointsOrLabels, recognise, sorted_points
from sktime_segmetrics.inputs.series import axis_of, look_up
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, OpenAxis, SampleAxis
from sktime_segmetrics.model.case import Case
from sktime_segmetrics.model.coordinates import MAX_POSITION, as_index, describe
from sktime_segmetrics.model.segmentation import (
    Segmentation,
    check_positions,
    cut_at,
    pad,
    per_sample,
    without_empty,
)
from sktime_segmetrics.numerics.arrays import distinct

Form = Segmentation | PointsOrLabels


def annotators(y_true: Any) -> dict[Hashable, tuple[str, Any]]:
    """Return each annotator's name in messages, and their segmentation."""
    if y_true is None:
        return {}
    if not isinstance(y_true, Mapping):
        return {None: ("y_true", y_true)}
    if not y_true:
        raise ValueError("y_true is an empty mapping, but needs an annotator.")
    if {str(key).lower() for key in y_true} & {"ilocs", "start", "end"}:
        raise TypeError(
            f"y_true is a mapping with the keys {list(y_true)}, and would be read as "
            "several annotators. Make it a pd.DataFrame."
        )
    return {key: (f"y_true[{key!r}]", y) for key, y in y_true.items()}


def read_case(y_true: Any, y_pred: Any, X: Any) -> Case:
    """Read users' arguments. A lone truth gets the annotator name None."""
    named = annotators(y_true)
    (*truths, pred), axis = read([*named.values(), ("y_pred", y_pred)], X)
    return Case(dict(zip(named, truths, strict=True)), pred, axis, X)


def read(named: list[tuple[str, Any]], X: Any) -> tuple[list[Segmentation], Axis]:
    """Read named segmentations onto the axis of ``X`` or, without it, their own."""
    if X is not None:
        axis = axis_of(X)
        return [read_on(y, axis, name) for name, y in named], axis
    forms = [(name, recognise(y, None, name)) for name, y in named]
    axis = _shared_axis(forms)
    place = _place_continuous if isinstance(axis, ContinuousAxis) else _place
    return [place(form, axis, name) for name, form in forms], axis


def read_on(y: Any, axis: Axis, name: str) -> Segmentation:
    """Read one segmentation onto the axis of a series."""
    return _place(recognise(y, axis, name), axis, name)


def _shared_axis(forms: list[tuple[str, Form]]) -> Axis:
    """Find the one axis of arguments that come without ``X``."""
    spans = [(name, form) for name, form in forms if isinstance(form, Segmentation)]
    if not spans:
        # Plain numbers with repeats are no change points, so they give the length.
        for i, (name, form) in enumerate(forms):
            if isinstance(form, PointsOrLabels) and form.bare:
                labels = per_sample(form.values, name)
                if labels.n_states < len(form.values):
                    forms[i] = name, labels
                    return SampleAxis(0, len(form.values))
        return OpenAxis()

    name, first = spans[0]
    for other_name, other in spans[1:]:
        _check_same_kind(name, first.edges, first.tz, other_name, other.edges, other.tz)
        if first.edges[0] != other.edges[0] or first.edges[-1] != other.edges[-1]:
            raise ValueError(
                f"{name} spans {_span(first)} but {other_name} spans {_span(other)}. "
                "If what is left out is a gap, pass X: the series, its index or its "
                "length."
            )
    dtype = np.result_type(*[form.edges for _, form in spans])
    if dtype.kind != "i":
        start, end = first.edges[[0, -1]].astype(dtype)
        return ContinuousAxis(start, end, tz=first.tz)
    check_positions(first.edges, MAX_POSITION - 1, name)
    return SampleAxis(int(first.edges[0]), int(first.edges[-1]))


def _span(segmentation: Segmentation) -> str:
    start, end = as_index(segmentation.edges[[0, -1]], segmentation.tz)
    return f"[{start}, {end})"


def _check_same_kind(
    name: str, edges: Any, tz: Any, other_name: str, other: Any, other_tz: Any
) -> None:
    if describe(edges, tz) != describe(other, other_tz):
        raise ValueError(
            f"{name} holds {describe(edges, tz)}, but {other_name} holds "
            f"{describe(other, other_tz)}. Give both in one form, or pass an X whose "
            "index relates times to positions."
        )


def _place(form: Form, axis: Axis, name: str) -> Segmentation:
    if isinstance(form, PointsOrLabels):
        return _place_points(form, axis, name)
    edges, n = form.edges, axis.end
    if edges.dtype.kind == "i" and edges[0] == axis.start and edges[-1] == n:
        return form
    if form.spans_series:
        raise ValueError(
            f"{name} is for {edges[-1]} samples, but the series has {n}. Labels need "
            "one entry per sample; change points and segments go in a column ilocs."
        )
    if edges.dtype.kind in "mM":
        edges = look_up(axis, edges, form.tz, name)
        if edges[0] == edges[-1]:
            raise ValueError(f"{name} spans {_span(form)}, where X has no sample.")
        form = without_empty(edges, None if form.names is None else form.labels)
    check_positions(form.edges, n, name)
    return pad(form, n)


def _place_points(form: PointsOrLabels, axis: Axis, name: str) -> Segmentation:
    n, count = axis.end, len(form.values)
    if axis.start and count:
        raise ValueError(
            f"{name} counts samples from 0, but the other segments start at "
            f"{axis.start}. Pass X: the series, its index or its length."
        )
    if form.bare and count == n:
        return per_sample(form.values, name)
    points, tz, repeats = sorted_points(form, name)
    if points.dtype.kind in "mM":
        return cut_at(distinct(look_up(axis, points, tz, name)), 0, n)
    if repeats and count == n:
        return per_sample(form.values, name)
    if n == MAX_POSITION and (form.bare or repeats):
        raise ValueError(
            f"{name} can be read in several ways while the length of the series is "
            "unknown: as labels per sample, or as change points whose last may be a "
            "boundary or the length. Pass X: the series, its index or its length."
        )
    if repeats and (form.bare or count > n):
        raise ValueError(
            f"{name} has {count} values, so it is not labels per sample, which needs "
            f"{n}; and it has repeats, so it is not change points. "
            "Segmentation.from_change_points drops repeats."
        )
    check_positions(points, n, name)
    return cut_at(points, axis.start, n)


def _place_continuous(form: Form, axis: Axis, name: str) -> Segmentation:
    span = np.array([axis.start, axis.end])
    if isinstance(form, Segmentation):
        return replace(form, edges=form.edges.astype(span.dtype))
    if not len(form.values):
        return Segmentation(span)
    points, tz, repeats = sorted_points(form, name)
    _check_same_kind(name, points, tz, "the other argument", span, axis.tz)
    if (repeats and form.bare) or points[0] < span[0] or points[-1] > span[1]:
        raise ValueError(
            f"{name} must be distinct change points within the other argument's "
            f"{_span(Segmentation(span, tz=axis.tz))}. Otherwise, pass X."
        )
    return cut_at(points.astype(np.result_type(points, span)), *span)
