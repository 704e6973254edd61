"""What numbers count if no keyword says so, and what else they could count."""

from contextlib import suppress

import numpy as np

from sktime_segmetrics.errors import (
    COUNT_FROM_ONE,
    InputError,
    Remedy,
    TableQuestion,
)
from sktime_segmetrics.inputs.forms import Points, Rows
from sktime_segmetrics.inputs.rulers import TIME_UNITS, Ruler
from sktime_segmetrics.inputs.series import counts_from_zero
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, SampleAxis
from sktime_segmetrics.model.timeline import holds_times
from sktime_segmetrics.numerics.arrays import Array

_MEANINGS = {
    "position": "positions of samples",
    "index": "values of the series' index",
    "s": "seconds",
    "ms": "milliseconds",
    "min": "minutes",
    "h": "hours",
}


def usual_unit(form: Points | Rows, values: Array, axis: Axis) -> str:
    """Return what a form's values count, by their type and by the kind of index."""
    if values.dtype.kind in "mM" or isinstance(axis, ContinuousAxis):
        return "index"
    if axis.index is None or form.origin.startswith("ilocs"):
        return "position"
    if form.floats and holds_times(axis.index):
        raise TableQuestion(
            f"{form.source.name} holds floats, and the series has a time index, so "
            "they need a unit."
        )
    from_index = form.origin == "index" and axis.index.dtype.kind in "iu"
    are_values = has_numeric_index(axis) and (form.floats or from_index)
    return "index" if are_values else "position"


def has_numeric_index(axis: Axis) -> bool:
    """Say whether the index holds numbers other than the positions themselves."""
    index = axis.index
    return (
        index is not None and index.dtype.kind in "iuf" and not counts_from_zero(index)
    )


def with_units(
    error: InputError, values: Array, starts: Array, axis: Axis, inclusive: bool = False
) -> InputError:
    """Add to the refusal of sorted numbers each unit in which they fit the series.

    ``starts`` are those of them that must lie within it, as an end need not.
    """
    if values.dtype.kind in "mM":
        return error
    from_one = values.dtype.kind == "i" and values[-1] + inclusive - 1 == axis.end
    remedies = [*error.remedies]
    for unit, meaning in _MEANINGS.items():
        ruled_out = from_one and unit == "position"
        if not ruled_out and _fit(Ruler(axis, unit, "y"), values, starts):
            remedies += [Remedy(f"If they are {meaning}", keywords={"unit": unit})]
    remedies += _as_unix_times(values, axis)
    if from_one and values[0] > 0:
        remedies += [COUNT_FROM_ONE]
    if values.dtype.kind == "f" and axis.index is None and isinstance(axis, SampleAxis):
        advice = (
            "If these are seconds, multiply them by the sampling rate and round, or "
            "score on a continuous axis, with X=pd.Interval(start, end)."
        )
        remedies += [Remedy(advice, None, {"span": None})]
    return type(error)(error.cause, *remedies)


def _fit(ruler: Ruler, values: Array, starts: Array) -> bool:
    with suppress(InputError):
        reach = ruler.place(values, None)[-1]
        inside = not np.any(ruler.overhang(ruler.coordinates(starts, None)))
        # A unit is too fine if it puts everything on the first sample.
        return inside and (ruler.unit not in TIME_UNITS or reach != 1)
    return False


def _as_unix_times(values: Array, axis: Axis) -> list[Remedy]:
    remedies = []
    with suppress(InputError):
        span, zone = Ruler(axis, "index", "y").span()
        for unit in ("s", "ms") if span.dtype.kind == "M" else ():
            first, last = (span - np.datetime64(0, "s")) / np.timedelta64(1, unit)
            if ((first <= values) & (values <= last)).any():
                code = f"pd.to_datetime(TIMES, unit={unit!r}, utc={zone is not None})"
                remedies += [Remedy("If they are Unix times", code, {}, "write dates")]
    return remedies
