"""Make ``Events``, from each of the forms."""

from collections.abc import Collection, Hashable
from typing import NamedTuple

import numpy as np

from sktime_segmetrics.convert.numbering import NumberedLabels, factorized
from sktime_segmetrics.errors import Choice, InputError, LabelsError
from sktime_segmetrics.inputs.building.segments import lookup_for
from sktime_segmetrics.inputs.forms import Labels, Rows, Source
from sktime_segmetrics.inputs.labels import tidy_label
from sktime_segmetrics.inputs.placing.rows import PlacedRows
from sktime_segmetrics.model.axis import Axis, ContinuousAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.numerics.intervals import grouped


class _Candidates(NamedTuple):
    """Stretches on the axis that may become events."""

    starts: Array
    ends: Array
    is_instant: Array  # as a point is, or a row that starts where it ends

    def where(self, chosen: Array) -> "_Candidates":
        return _Candidates(*(array[chosen] for array in self))


def of_points(places: Array, axis: Axis, ignored: Stretches | None = None) -> Events:
    """Make an event of each point."""
    if not isinstance(axis, ContinuousAxis):
        places = places[places < axis.end]  # ruptures ends its lists with n
    points = _Candidates(places, places, np.ones(len(places), dtype=bool))
    return _events(points, axis, ignored).replaced(from_points=True)


def of_declared(events: Events, axis: Axis, source: Source) -> Events:
    """Put ``Events`` on this axis, which may be longer or have times."""
    if events.span == axis.span and events.starts.dtype == axis.dtype:
        return events
    lookup = lookup_for(events, axis, source.name)
    tz, ignored = events.tz, events.ignored
    if ignored is not None:
        starts, ends = lookup.place(ignored.starts, tz), lookup.place(ignored.ends, tz)
        ignored = Stretches.covering(starts, ends)
    if not len(events):
        return of_points(axis.no_places(), axis, ignored)

    rows = Rows(source, "pairs", events.starts, events.ends, tz)
    placed = PlacedRows.of(rows, axis, lookup.unit)
    candidates, inside = _candidates(placed, placed.exclusive_ends)
    if not inside.any():
        raise lookup.outside_error(events.edges, tz)
    moved = _events(candidates.where(inside), axis, ignored)
    return moved.replaced(from_points=events.from_points)


def of_segmentation(side: Segmentation, axis: Axis, source: Source) -> Events:
    """Make an event of each segment that is no background, or of each change point."""
    starts, ends = side.edges[:-1], side.edges[1:]
    chosen, ignored = ~side.labelled([None]), side.ignored
    if side.has_labels:
        ignore = {*side.ignore, *source.keywords.ignore}
        labels = NumberedLabels(*factorized(side.state_labels))
        chosen &= _are_events(labels, ignore, source)[side.segment_states]
        unscored = side.labelled(ignore)
        ignored = Stretches.covering(starts[unscored], ends[unscored])
    else:
        check_no_labels_named(source)
        if not side.on_background:
            return of_points(side.change_points, axis, ignored)
    segments = _Candidates(starts, ends, np.zeros(len(starts), dtype=bool))
    return _events(segments.where(chosen), axis, ignored)


def of_rows(placed: PlacedRows) -> Events:
    """Make an event of each row or, if the rows have labels, of those that say so."""
    rows, axis = placed.rows, placed.axis
    keywords = rows.source.keywords
    if rows.labels is None:
        check_no_labels_named(rows.source)
        candidates, inside = _candidates(placed, placed.declared_ends)
        return _events(candidates.where(inside), axis)

    # Labels that do not vary say nothing about sktime's points.
    beside_points = rows.origin == "ilocs points" and keywords.end is not None
    if beside_points and not np.ptp(rows.labels.codes):
        return of_points(placed.starts, axis)

    candidates, inside = _candidates(placed, placed.segment_ends)
    if rows.origin == "ilocs" and keywords.background is None and not keywords.ignore:
        # sktime's intervals that leave gaps are events, and some detectors number them.
        unlabelled = rows.labels.missing
        if placed.covering_ends is None or unlabelled.any():
            return _events(candidates.where(inside & ~unlabelled), axis)

    chosen = _are_events(rows.labels, keywords.ignore, rows.source) & inside
    ignored = _ignored(candidates, rows.labels, keywords.ignore, axis)
    candidates = candidates.where(chosen)
    if keywords.background != ():  # with background=[], each row is an event of its own
        candidates = _runs(candidates, rows.labels[chosen])
    return _events(candidates, axis, ignored)


def _candidates(placed: PlacedRows, ends: Array) -> tuple[_Candidates, Array]:
    """Return the rows with these ends, and which of them reach into the series."""
    rows, lookup, starts = placed.rows, placed.lookup, placed.starts
    is_instant = (starts == ends) & (rows.starts == rows.ends)
    # An event takes each period that it touches, so also the one that holds its start.
    held = lookup.holding(placed.start_coordinates)
    candidates = _Candidates(held, np.where(is_instant, held, ends), is_instant)
    return candidates, placed.inside(ends)


def _runs(rows: _Candidates, labels: NumberedLabels) -> _Candidates:
    """Join touching rows with one label, since their labels name states."""
    starts, ends, is_instant = rows
    codes = labels.codes
    apart = (starts[1:] != ends[:-1]) | (codes[1:] != codes[:-1])
    apart |= is_instant[1:] | is_instant[:-1]
    is_instant, _ = grouped(is_instant, is_instant, apart)
    return _Candidates(*grouped(starts, ends, apart), is_instant)


def _ignored(
    rows: _Candidates, labels: NumberedLabels, ignore: Collection[Hashable], axis: Axis
) -> Stretches:
    starts, ends, _ = rows.where(labels.among(ignore))
    if None in ignore:
        gaps = Stretches.covering(rows.starts, rows.ends).rest(axis.start, axis.end)
        starts, ends = np.append(starts, gaps.starts), np.append(ends, gaps.ends)
    return Stretches.covering(starts, ends)


def _are_events(
    labels: NumberedLabels, ignore: Collection[Hashable], source: Source
) -> Array:
    """Return which labels are neither background nor ignored."""
    background = source.keywords.background
    if background == ():
        return ~labels.among(ignore)
    if background is None:
        if not labels.among([0, 1, None, *ignore]).all():
            raise _background_needed(labels, ignore, source.name)
        background = (0,)
    return ~labels.among([None, *background, *ignore])


def _background_needed(
    labels: NumberedLabels, ignore: Collection[Hashable], name: str
) -> LabelsError:
    names = [tidy_label(label) for label in labels.distinct()]
    names = [label for label in names if label is not None and label not in ignore]
    choices = [Choice(f"If {x!r} is no event", "background", x) for x in names[:3]]
    return LabelsError(
        f"{name} has labels other than 0 and 1, so it does not say which are events.",
        *choices,
        Choice("If all are events", "background", []),
    )


def check_no_transform(form: Labels) -> None:
    """Refuse what an anomaly detector's ``transform`` returns.

    It has -1 for normal samples, but only 0s if nothing is found. So no one label is
    its background.
    """
    is_unanswered = form.source.keywords.background is None
    if form.origin == "transform" and is_unanswered and -1 in form.runs.label_set:
        raise InputError(
            f"{form.source.name} looks like the output of a detector's transform, "
            "whose labels do not say reliably what is normal. Score the output of its "
            "predict. If it comes from elsewhere, give its column another title."
        )


def check_no_labels_named(source: Source) -> None:
    """Refuse keywords that name labels, for a form that has none."""
    if source.keywords.background or source.keywords.ignore:
        raise InputError(
            f"{source.name} has no labels, so none can be background or ignored.",
            in_python="If a column holds them, name it as label=.",
        )


def _events(
    candidates: _Candidates, axis: Axis, ignored: Stretches | None = None
) -> Events:
    """Give each event at least one sample, and make consecutive instants one event."""
    starts, ends, is_instant = candidates
    if not isinstance(axis, ContinuousAxis):
        starts = np.minimum(starts, axis.end - 1)
        ends = np.maximum(ends, starts + 1)
        if is_instant.any():
            runs = Stretches.covering(starts[is_instant], ends[is_instant])
            starts = np.append(starts[~is_instant], runs.starts)
            ends = np.append(ends[~is_instant], runs.ends)
    return Events(starts, ends, span=axis.span, tz=axis.tz, ignored=ignored)
