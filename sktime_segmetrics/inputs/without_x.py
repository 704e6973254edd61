"""Find the one axis of arguments that come without ``X``."""

from itertools import combinations

import numpy as np

from sktime_segmetrics.inputs.forms import Form, PointsOrLabels, Rows
from sktime_segmetrics.inputs.reading import finished, placed
from sktime_segmetrics.inputs.rulers import Ruler
from sktime_segmetrics.inputs.sequences import could_be_points
from sktime_segmetrics.inputs.series import check_same_index
from sktime_segmetrics.inputs.tables import gives_span
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, OpenAxis, SampleAxis
from sktime_segmetrics.model.coordinates import (
    MAX_POSITION,
    as_coordinates,
    check_positions,
    check_same_kind,
    merge_rounding,
    show_span,
)
from sktime_segmetrics.model.segmentation import Segmentation

_PASS_X = (
    "If what is left out is a gap, pass X: the series, its index or its length or, "
    "where there are no samples, pd.Interval(start, end), the stretch to score."
)


def read_together(forms: dict[str, Form]) -> tuple[dict[str, Segmentation], Axis]:
    """Read forms by name onto the axis that they give each other."""
    tables = {name: form for name, form in forms.items() if _has_span(form)}
    counted = next(((name, n) for name, f in forms.items() if (n := _length(f))), None)
    spans: dict[str, Segmentation] = {}
    axis: Axis = OpenAxis()
    if counted is not None:
        axis = SampleAxis(0, counted[1])
        spans = {name: placed(form, axis, name) for name, form in tables.items()}
        _check_spans({counted[0]: Segmentation(np.array([0, axis.end]))} | spans)
    elif tables:
        continuous = any(map(_is_continuous, tables.values()))
        spans = {name: placed(f, axis, name, continuous) for name, f in tables.items()}
        spans = _as_one_type(spans) if continuous else spans
        axis = _check_spans(spans)
    for name, form in forms.items():
        if name not in spans:
            _check_placeable(form, axis, name)
            spans[name] = placed(form, axis, name)
    check_indexes(forms, axis)
    return {
        name: finished(f, spans[name], axis, name) for name, f in forms.items()
    }, axis


def _length(form: Form) -> int | None:
    """Return the number of samples, if a form leaves no doubt about it."""
    if isinstance(form, PointsOrLabels):
        if form.only_labels or could_be_points(form):
            return None
        return len(form.values)
    if (
        isinstance(form, Segmentation)
        and form.spans_series
        and not _is_continuous(form)
    ):
        return int(form.edges[-1]) if form.edges[0] == 0 else None
    return None


def _has_span(form: Form) -> bool:
    return isinstance(form, Segmentation) or (
        isinstance(form, Rows) and gives_span(form)
    )


def _is_continuous(form: Form) -> bool:
    if isinstance(form, Rows):
        return form.starts.dtype.kind != "i" or form.unit not in (None, "position")
    return isinstance(form, Segmentation) and form.edges.dtype.kind != "i"


def _as_one_type(spans: dict[str, Segmentation]) -> dict[str, Segmentation]:
    (name, first), *others = spans.items()
    for other_name, other in others:
        check_same_kind(name, first.edges, first.tz, other_name, other.edges, other.tz)
    dtype = np.result_type(*[each.edges for each in spans.values()])
    joined = joined_by_rounding(
        [each.moved(each.edges.astype(dtype)) for each in spans.values()]
    )
    return dict(zip(spans, joined, strict=True))


def joined_by_rounding(sides: list[Segmentation]) -> list[Segmentation]:
    """Make edges of different sides equal that differ only by rounding."""
    if len(sides) == 1 or sides[0].edges.dtype.kind != "f":
        return sides
    merged = merge_rounding(np.concatenate([side.edges for side in sides]))
    parts = np.split(merged, np.cumsum([len(side.edges) for side in sides])[:-1])
    return [
        side
        if np.array_equal(edges, side.edges)
        else side.rearranged(edges, np.arange(side.n_segments))
        for side, edges in zip(sides, parts, strict=True)
    ]


def _check_spans(spans: dict[str, Segmentation]) -> Axis:
    """Return the stretch that all sides span, or refuse them."""
    (name, first), *others = spans.items()
    start, end = first.edges[0], first.edges[-1]
    for other_name, other in others:
        if other.edges[0] != start or other.edges[-1] != end:
            raise ValueError(
                f"{name} spans {show_span(start, end, first.tz)} but {other_name} "
                f"spans {show_span(other.edges[0], other.edges[-1], other.tz)}. "
                f"{_PASS_X}"
            )
    if first.edges.dtype.kind != "i":
        return ContinuousAxis(start, end, tz=first.tz)
    check_positions(first.edges, MAX_POSITION - 1, name)
    return SampleAxis(int(start), int(end))


def _check_placeable(form: Form, axis: Axis, name: str) -> None:
    """Refuse what another side's span cannot hold, where X could cut or pad."""
    values = form.starts if isinstance(form, Rows) else form.values  # type: ignore[union-attr]
    if not len(values):
        return
    if isinstance(axis, SampleAxis) and axis.start:
        raise ValueError(
            f"{name} counts samples from 0, but the other segments start at "
            f"{axis.start}. Pass X: the series, its index or its length."
        )
    if isinstance(axis, ContinuousAxis) and (
        not isinstance(form, PointsOrLabels) or could_be_points(form)
    ):
        points, tz = as_coordinates(values, name)
        ruler = Ruler("index", axis, name)
        if np.any(ruler.overhang(ruler.coordinates(points, getattr(form, "tz", tz)))):
            raise ValueError(
                f"{name} does not lie within the other side's "
                f"{show_span(axis.start, axis.end, axis.tz)}. {_PASS_X}"
            )


def check_indexes(forms: dict[str, Form], axis: Axis) -> None:
    """Refuse labels per sample whose indexes disagree with each other."""
    indexes = [
        (name, form.index)
        for name, form in forms.items()
        if isinstance(form, PointsOrLabels)
        and form.index is not None
        and isinstance(axis, SampleAxis)
        and len(form.index) == axis.end
    ]
    for first, second in combinations(indexes, 2):
        check_same_index(*first, *second)
