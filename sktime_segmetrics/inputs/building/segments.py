"""Make a ``Segmentation`` of the whole axis, from each of the forms."""

from datetime import tzinfo

import numpy as np

from sktime_segmetrics.convert.coordinates import show_span
from sktime_segmetrics.errors import Choice, InputError, brief
from sktime_segmetrics.inputs.forms import Labels, Rows, Source
from sktime_segmetrics.inputs.labels import check_no_scores
from sktime_segmetrics.inputs.parsing.tables import UNTIL_THE_NEXT
from sktime_segmetrics.inputs.placing.lookup import Lookup
from sktime_segmetrics.inputs.placing.points import wrong_number_of_labels
from sktime_segmetrics.inputs.placing.rows import PlacedRows
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, SampleAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation, cut_at, lay_out
from sktime_segmetrics.model.timeline import holds_times
from sktime_segmetrics.numerics.arrays import Array


def of_points(places: Array, axis: Axis) -> Segmentation:
    """Cut the series at these places."""
    return cut_at(places, axis.start, axis.end, axis.tz)


def of_labels(form: Labels, axis: Axis) -> Segmentation:
    """Return the runs of labels per sample."""
    _check_length(form, axis)
    check_no_scores(form.runs, form.source.name)
    return form.runs


def marked_places(form: Labels, axis: Axis) -> Array:
    """Return the positions of the values that are neither 0 nor missing."""
    _check_length(form, axis)
    runs = form.runs
    is_mark = ~runs.labelled([0, "0", None])
    return is_mark.repeat(np.diff(runs.edges)).nonzero()[0]


def _check_length(form: Labels, axis: Axis) -> None:
    if not isinstance(axis, SampleAxis) or form.length != axis.end:
        raise wrong_number_of_labels(form.source.name, form.length, axis)


def of_no_rows(rows: Rows, axis: Axis) -> Segmentation:
    """Return a table without rows, which is all background."""
    return lay_out(rows.starts, rows.ends, rows.labels, (axis.start, axis.end), axis.tz)


def of_rows(placed: PlacedRows) -> Segmentation:
    """Make each row a segment, with gaps where there is no row."""
    rows, axis, ends = placed.rows, placed.axis, placed.segment_ends
    _check_overlaps(rows, rows.starts, rows.ends, rows.tz)
    if rows.closed == "both":
        _check_overlaps(rows, placed.starts, ends, axis.tz)
    if rows.labels is not None:
        ends = _touching(placed.starts, ends)

    join = rows.source.keywords.join
    if join is None:
        # A table's rows stay apart for now, so that a doubt can still see them. They
        # are joined when a metric gets them, in `Reading.as_segmentation`.
        join = rows.origin != "table"
    span = axis.start, axis.end
    return lay_out(placed.starts, ends, rows.labels, span, tz=axis.tz, join=join)


def _check_overlaps(rows: Rows, starts: Array, ends: Array, tz: tzinfo | None) -> None:
    """Refuse sorted rows that overlap, unless they have the same label."""
    if not np.count_nonzero(starts[1:] < ends[:-1]):
        return
    filled = (starts < ends).nonzero()[0]
    reached = np.maximum.accumulate(ends[filled])
    clashes = starts[filled][1:] < reached[:-1]
    if rows.labels is not None:
        codes = rows.labels.codes[filled]
        clashes &= codes[1:] != codes[:-1]
    if not clashes.any():
        return

    second = filled[clashes.argmax() + 1]
    first = ends[:second].argmax()
    shown = []
    for row in first, second:
        shown.append(show_span(starts[row], ends[row], tz))
        if rows.labels is not None:
            shown[-1] += f" with the label {brief(rows.labels.label_of(int(row)))}"
    error = InputError(
        f"{rows.source.name} has overlapping segments: {shown[0]} and {shown[1]}."
    )
    has_ends = "end" in (rows.source.used or {}) and rows.closed is None
    if has_ends and _ends_meet_next_starts(starts, ends):
        error.choices += (UNTIL_THE_NEXT,)
    else:
        error.text += " A sample can be in only one. Keep one kind of row."
    # Labelled rows that leave no gap are layers of states, and hardly alarms.
    if rows.labels is None or (starts[filled][1:] > reached[:-1]).any():
        error.choices += (Choice("If the rows are events", "events", True),)
    raise error


def _ends_meet_next_starts(starts: Array, ends: Array) -> bool:
    """Say whether each end is within 1% of a typical row's length of the next start."""
    typical = np.sort(ends - starts)[len(starts) // 2]
    return bool((np.abs(ends[:-1] - starts[1:]) <= typical / 100).all())


def _touching(starts: Array, ends: Array) -> Array:
    """Return ends with which rows touch where they overlap.

    So the rows 0-4 and 1-2, which have one label, become 0-1 and 1-4.
    """
    if not np.count_nonzero(starts[1:] < ends[:-1]):
        return ends
    filled, ends = (starts < ends).nonzero()[0], ends.copy()
    reached = np.maximum.accumulate(ends[filled])
    ends[filled] = np.append(np.minimum(reached[:-1], starts[filled][1:]), reached[-1:])
    return ends


def of_declared(value: Segmentation, axis: Axis, name: str) -> Segmentation:
    """Put a ``Segmentation`` on this axis, which may be longer or have times."""
    if value.samples is not None and isinstance(axis, SampleAxis):
        if value.span == axis.span:
            return value
    if not value.n_segments:
        return of_points(axis.no_places(), axis)
    lookup = lookup_for(value, axis, name)
    places = lookup.place(value.edges, value.tz)
    if places[0] == places[-1]:
        raise lookup.outside_error(value.edges, value.tz)
    if lookup.unit != "position":
        value = value.rearranged(places, np.arange(value.n_segments), axis.tz)
    return value.padded(axis.start, axis.end)


def lookup_for(value: Segmentation | Events, axis: Axis, name: str) -> Lookup:
    """Return the lookup of a value, and refuse one that was read for another series.

    In a value, only integers are positions.
    """
    span, tz = value.span, value.tz
    if span is not None:
        kind = np.asarray(span).dtype.kind
    else:
        kind = value.edges.dtype.kind if len(value.edges) else axis.dtype.kind
    if kind == "f" and axis.index is not None and holds_times(axis.index):
        raise InputError(
            f"{name} is in numbers that are no positions, but X has a time index. Read "
            'its table again, with X and with a unit such as unit="s".'
        )

    # Integers that were read without any series also suit a continuous axis.
    is_free = span is None and isinstance(axis, ContinuousAxis)
    lookup = Lookup(axis, "position" if kind == "i" and not is_free else "index", name)
    if span is None or axis.span is None:
        return lookup
    if kind == "i" and isinstance(axis, SampleAxis) and span != axis.span:
        raise InputError(
            f"{name} is for {span[1] - span[0]} samples, but the series has {axis.end}."
        )
    if tuple(lookup.place(np.array(span), tz)) != axis.span:
        raise InputError(
            f"{name} was read for the stretch {show_span(*span, tz)}, and X reaches "
            "further. Read it again, with this X."
        )
    return lookup


def with_fill_and_ignore(segmentation: Segmentation, source: Source) -> Segmentation:
    """Apply the keywords ``fill`` and ``ignore``."""
    fill, ignore = source.keywords.fill, source.keywords.ignore
    if fill is None and not ignore:
        return segmentation
    ignore = frozenset(ignore)
    if not segmentation.has_labels:
        numbers = set(segmentation.labels.tolist()) - {None}
        names_a_label = fill is not None or ignore & numbers
        if numbers and names_a_label:
            raise InputError(
                f"{source.name} has no labels, so there are none to fill in or to "
                "ignore. Give its segments labels first."
            )
    if fill is not None:
        labels = [fill if label is None else label for label in segmentation.labels]
        join = source.keywords.join is not False
        segmentation = segmentation.relabelled(np.fromiter(labels, object), join)
    return segmentation.replaced(ignore=segmentation.ignore | ignore)
