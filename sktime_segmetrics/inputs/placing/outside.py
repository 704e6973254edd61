"""The points and rows that lie wholly outside their series.

For one series, the reader refuses them if nothing else is left, since they may be for
another. In a long table, the other series show whether the table fits at all.
"""

from typing import NamedTuple

import numpy as np

from sktime_segmetrics.convert.coordinates import as_coordinates
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.forms import Form, Points, Rows
from sktime_segmetrics.inputs.labels import could_be_points
from sktime_segmetrics.inputs.placing.lookup import Lookup
from sktime_segmetrics.inputs.placing.rows import PlacedRows
from sktime_segmetrics.inputs.placing.units import usual_unit
from sktime_segmetrics.model.axis import Axis


class Trimmed(NamedTuple):
    """A form that the reader will accept, and what lay outside its series."""

    form: Form
    has_rows_inside: bool
    events_outside: int = 0


def trimmed(form: Form, axis: Axis) -> Trimmed:
    """Find the rows outside. A form with some other fault is left to the reader."""
    try:
        if isinstance(form, Points) and len(form.values):
            # Values that repeat may be labels, and the reader must see them all.
            if form.source.keywords.form or could_be_points(form.values):
                return _trimmed_points(form, axis)
        if isinstance(form, Rows) and len(form.starts):
            return _trimmed_rows(form, axis)
    except InputError:
        pass
    return Trimmed(form, has_rows_inside=False)


def _trimmed_points(points: Points, axis: Axis) -> Trimmed:
    name = points.source.name
    values, tz = as_coordinates(points.values, name)
    unit = points.source.keywords.unit or usual_unit(points, values, values, axis)
    if unit == "position":  # a position outside is always an error
        return Trimmed(points, has_rows_inside=True)
    lookup = Lookup(axis, unit, name)
    early, late = lookup.overhang(lookup.coordinates(values, tz))
    outside = early | late
    if outside.any():
        points = points._replace(values=points.values[~outside], row_index=None)
    return Trimmed(points, not outside.all(), len(np.unique(values[outside])))


def _trimmed_rows(rows: Rows, axis: Axis) -> Trimmed:
    keywords, ordered = rows.source.keywords, rows.in_order()
    unit = keywords.unit or usual_unit(rows, rows.starts, rows.ends, axis)
    if unit == "position":
        return Trimmed(rows, has_rows_inside=True)
    placed = PlacedRows.of(ordered, axis, unit)
    inside = placed.inside(placed.segment_ends)

    is_event = np.ones(len(inside), dtype=bool)
    if ordered.labels is not None and keywords.background != ():
        no_events = [None, *(keywords.background or [0]), *keywords.ignore]
        is_event = ~ordered.labels.among(no_events)
    if not inside.any():  # beside a row inside, the reader cuts off the others itself
        rows = ordered.take(inside)
    return Trimmed(rows, bool(inside.any()), int((is_event & ~inside).sum()))
