"""Make any form ``Events``."""

from collections.abc import Collection, Hashable

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column
from sktime_segmetrics.errors import InputError, LabelsError, Remedy
from sktime_segmetrics.inputs.build_segments import ruler_of, to_segmentation
from sktime_segmetrics.inputs.doubts import ask_about_labels, code_of_starts
from sktime_segmetrics.inputs.forms import Declared, Form, Points, Rows, Source
from sktime_segmetrics.inputs.labels import (
    check_case,
    check_spelling,
    label_codes,
    tidied,
    tidy_label,
)
from sktime_segmetrics.inputs.place_points import place_points
from sktime_segmetrics.inputs.place_rows import Placed
from sktime_segmetrics.inputs.rows import declared_ends, place_rows
from sktime_segmetrics.model.axis import Axis, ContinuousAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.numerics.intervals import grouped


def to_events(form: Form, axis: Axis) -> Events:
    """Return the events of a form."""
    source = form.source
    if isinstance(form, Points):
        _check_no_labels_named(source)
        return _of_points(place_points(form, axis, as_samples=True), axis)
    if isinstance(form, Declared) and isinstance(form.value, Events):
        return _of_value(form.value, axis, source)
    if not isinstance(form, Rows):
        return _of_segmentation(to_segmentation(form, axis), axis, source)
    if not len(form.starts):
        return _of_points(axis.no_places(), axis)
    placed = place_rows(form, axis)
    beside_points = form.origin == "ilocs points" and source.keywords.end is not None
    if beside_points and not np.ptp(label_codes(form.labels)):
        return _of_points(placed.starts, axis)  # labels that do not vary say nothing
    return _of_rows(placed)


def _of_points(points: Array, axis: Axis, ignored: Stretches | None = None) -> Events:
    if not isinstance(axis, ContinuousAxis):
        points = points[points < axis.end]  # ruptures ends its lists with n
    events = _events(points, points, np.ones(len(points), bool), axis, ignored)
    return events.replaced(from_points=True)


def _of_value(events: Events, axis: Axis, source: Source) -> Events:
    if events.span == axis.span and events.starts.dtype == axis.dtype:
        return events
    ruler, tz, ignored = ruler_of(events, axis, source.name), events.tz, events.ignored
    if ignored is not None:
        ignored = Stretches.covering(*(ruler.place(side, tz) for side in ignored))
    if not len(events):
        return _of_points(axis.no_places(), axis, ignored)
    placed = Placed(Rows(events.starts, events.ends, tz, None, source, "pairs"), ruler)
    starts, ends, instant, inside = _stretches(placed, placed.boundary_ends)
    if not inside.any():
        raise ruler.outside_error(events.edges, tz)
    moved = _events(starts[inside], ends[inside], instant[inside], axis, ignored)
    return moved.replaced(from_points=events.from_points)


def _of_segmentation(side: Segmentation, axis: Axis, source: Source) -> Events:
    starts, ends = side.edges[:-1], side.edges[1:]
    chosen, ignored = ~side.labelled([None]), side.ignored
    if side.has_labels:
        ignore = {*side.ignore, *source.keywords.ignore}
        chosen &= _are_events(side.labels, ignore, source)
        unscored = side.labelled(ignore)
        ignored = Stretches.covering(starts[unscored], ends[unscored])
    else:
        _check_no_labels_named(source)
        if not side.on_background:
            return _of_points(side.change_points, axis, ignored)
    instant = np.zeros(chosen.sum(), dtype=bool)
    return _events(starts[chosen], ends[chosen], instant, axis, ignored)


def _of_rows(placed: Placed) -> Events:
    rows, source, axis = placed.rows, placed.rows.source, placed.axis
    background, ignore = source.keywords.background, source.keywords.ignore
    labels = None if rows.labels is None else tidied(rows.labels)
    covering = placed.covering_ends()
    # Unlabelled rows that leave no gap are hardly events, so their labels are missed.
    if labels is not None or covering is not None:
        ask_about_labels(placed, has_gaps=False, of_events=True)
    ends = declared_ends(placed) if labels is None or covering is None else covering
    starts, ends, instant, inside = _stretches(placed, ends)
    if labels is not None and rows.origin == "ilocs" and background is None:
        # Intervals that leave gaps are events, and some detectors number them.
        missing = np.asarray(pd.isna(labels))
        if not ignore and (covering is None or missing.any()):
            labels, inside = None, inside & ~missing
    if labels is None:
        _check_no_labels_named(source)
        _check_no_log(placed)
        return _events(starts[inside], ends[inside], instant[inside], axis)

    check_case(labels, source.name)
    chosen = _are_events(labels, ignore, source) & inside
    unsaid = background is None and None not in ignore
    if unsaid and rows.origin == "table" and pd.isna(labels).any():
        raise InputError(
            f"{source.name} has rows without a label, beside 0s or 1s.",
            Remedy("If they are no events", keywords={"background": 0}),
            Remedy("If every row is an event", keywords={"background": []}),
        )
    unscored = _have(labels, ignore)
    ignored = Stretches.covering(starts[unscored], ends[unscored])
    if None in ignore:
        gaps = Stretches.covering(starts, ends).rest(axis.start, axis.end)
        ignored = Stretches.covering(*map(np.append, ignored, gaps))
    starts, ends, instant = starts[chosen], ends[chosen], instant[chosen]
    if background != ():
        # The labels name states, so touching rows with one label are one run.
        codes = pd.factorize(labels[chosen])[0]
        apart = (starts[1:] != ends[:-1]) | (codes[1:] != codes[:-1])
        apart |= instant[1:] | instant[:-1]
        starts, ends = grouped(starts, ends, apart)
        instant = grouped(instant, instant, apart)[0]
    return _events(starts, ends, instant, axis, ignored)


def _stretches(placed: Placed, ends: Array) -> tuple[Array, Array, Array, Array]:
    """Return the rows' starts and ends, which are instants, and which are inside."""
    ruler, starts, short = placed.ruler, placed.starts, placed.starts == ends
    instant = short & (placed.rows.starts == placed.rows.ends)
    if ruler.unit == "position":  # positions outside the series are refused
        return starts, ends, instant, np.ones(len(starts), dtype=bool)
    # A row must reach into the series. To touch it is not enough.
    before = ruler.overhang(placed.first)[0] & (ends == placed.axis.start)
    after = ruler.overhang(placed.last)[1] & (placed.first >= ruler.span()[0][1])
    # One that got no length goes to the sample that holds its start.
    held = ruler.holding(placed.first)
    starts, ends = np.where(short, held, starts), np.where(short, held, ends)
    return starts, ends, instant, ~(before | after)


def _are_events(labels: Column, ignore: Collection[Hashable], source: Source) -> Array:
    """Return which labels are neither background nor ignored."""
    background = source.keywords.background
    check_spelling(ignore, labels, "ignore")
    if background == ():
        return ~_have(labels, ignore)
    if background is None:
        background = (0,)
        if not _have(labels, [0, 1, None, *ignore]).all():
            raise _background_error(labels, ignore, source.name)
    check_spelling(background, labels, "background")
    return ~_have(labels, [None, *background, *ignore])


def _have(labels: Column, wanted: Collection[Hashable]) -> Array:
    """Return which labels are among those wanted. None stands for a missing one."""
    codes, names = pd.factorize(labels)
    return np.array([name in wanted for name in [*names.tolist(), None]])[codes]


def _background_error(
    labels: Column, ignore: Collection[Hashable], name: str
) -> LabelsError:
    names = [tidy_label(label) for label in pd.unique(labels).tolist()]
    names = [label for label in names if label is not None and label not in ignore]
    return LabelsError(
        f"{name} has labels other than 0 and 1, such as {names[:4]}, so it does not "
        "say which of them are events.",
        *(
            Remedy(f"If {label!r} is the background", keywords={"background": label})
            for label in names[:4]
        ),
        Remedy("If all of them are events", keywords={"background": []}),
    )


def _check_no_labels_named(source: Source) -> None:
    if source.keywords.background or source.keywords.ignore:
        raise InputError(
            f"{source.name} has no labels, so background= and ignore= have nothing to "
            "name."
        )


def _check_no_log(placed: Placed) -> None:
    rows, keywords = placed.rows, placed.rows.source.keywords
    if rows.open_ended and keywords.end is None and keywords.duration is None:
        starts = code_of_starts(placed, "as_events")
        raise InputError(
            f"{rows.source.name} has no labels, and each of its rows lasts until the "
            "next. So it would be all alarms.",
            Remedy("If the rows are points", starts, by_hand="leave out --end none"),
        )


def _events(
    starts: Array,
    ends: Array,
    instant: Array,
    axis: Axis,
    ignored: Stretches | None = None,
) -> Events:
    """Give each event at least one sample, and make consecutive instants one event."""
    if not isinstance(axis, ContinuousAxis):
        starts = np.minimum(starts, axis.end - 1)
        ends = np.maximum(ends, starts + 1)
        if instant.any():
            runs = Stretches.covering(starts[instant], ends[instant])
            starts = np.append(starts[~instant], runs.starts)
            ends = np.append(ends[~instant], runs.ends)
    return Events(starts, ends, span=axis.span, tz=axis.tz, ignored=ignored)
