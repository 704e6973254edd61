"""The two public calls that read one argument."""

from collections.abc import Hashable, Iterable, Iterator
from contextlib import contextmanager
from typing import Literal

from sktime_segmetrics.convert.columns import as_pandas
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs import doubts
from sktime_segmetrics.inputs.forms import (
    Declared,
    Form,
    Keywords,
    Points,
    Rows,
    SegmentationLike,
    Source,
    View,
)
from sktime_segmetrics.inputs.keywords import check_fitting, checked
from sktime_segmetrics.inputs.parsing.objects import parse
from sktime_segmetrics.inputs.parsing.series import SeriesLike, axis_of, series_or_panel
from sktime_segmetrics.inputs.placing.inferred_axis import (
    axis_of_forms,
    length_needed,
    span_of,
)
from sktime_segmetrics.inputs.read_form import read
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.model.axis import Axis, OpenAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation


def as_segmentation(
    y: SegmentationLike,
    X: "SeriesLike | None" = None,
    *,
    start: Hashable = "start",
    end: Hashable | None = "end",
    duration: Hashable | None = None,
    label: Hashable | None = "auto",
    form: Literal["points", "labels", "marks"] | None = None,
    closed: Literal["left", "both"] | None = None,
    unit: str | None = None,
    join: bool | None = None,
    snap: Literal["next", "nearest"] = "next",
    fill: Hashable = None,
    ignore: Iterable[Hashable] = (),
) -> Segmentation:
    """Read a segmentation as the metrics do, and answer the questions about it.

    Use it to see how your input is read, to name the columns of a table, or to say
    what a table leaves open. A keyword that cannot apply to ``y`` is an error.

    Parameters
    ----------
    y : segments, change points or labels per sample
        Any form that a metric takes.
    X : frame, Series, array, pd.Index, int or pd.Interval, optional
        The series, its index, its length, or the stretch of a continuous axis. Give
        the same ``X`` as you give the metric.
    start, end, duration : column title, optional
        The columns of a table. With ``end=None`` and no duration, each row lasts until
        the next. A last row without an end lasts to the end of ``X``.
    label : column title or None, default="auto"
        The column of labels, or None for none. By default it is the column called
        ``label``, ``labels`` or ``cluster``.
    form : {"points", "labels", "marks"}, optional
        What one column of values holds. By default it is labels if it has a value per
        sample, and otherwise points. "marks" has a value per sample, and each that is
        neither 0 nor missing is a point. With "points", ``start`` may name the one
        column of a table that is read.
    closed : {"left", "both"}, optional
        With "left", an end is where the next segment would start. With "both", it is
        the last sample of its row or, if it is a bare date, the last day.
    unit : {"position", "index", "ns", "us", "ms", "s", "min", "h", "D"}, optional
        What numbers count: positions, values of ``X.index``, or time since the first
        sample. A sequence that is given a unit is change points.
    join : bool, optional
        Whether touching rows with the same label are one segment. With False they are
        two segments in one state.
    snap : {"next", "nearest"}, default="next"
        The sample that a time falls on. Use "nearest" for times that were rounded.
    fill : label, optional
        A label for the gaps.
    ignore : list of labels, optional
        The labels whose stretches are not scored. None stands for the gaps.

    Returns
    -------
    Segmentation

    See Also
    --------
    as_events : The same for alarms and anomalies.

    Examples
    --------
    >>> import pandas as pd
    >>> from sktime_segmetrics import as_segmentation
    >>> log = pd.DataFrame({"onset": [0, 3, 6], "kind": ["a", "b", "a"]})
    >>> X = pd.timedelta_range(0, periods=90, freq="100ms")
    >>> as_segmentation(log, X, start="onset", end=None, label="kind", unit="s")
    <Segmentation: edges [0, 30, 60, 90], labels [a, b, a]>
    """
    keywords = Keywords(
        start=start,
        end=end,
        duration=duration,
        label=label,
        form=form,
        closed=closed,
        unit=unit,
        join=join,
        snap=snap,
        fill=fill,
        ignore=ignore,
    )
    keywords = checked(keywords)
    with _answers_go_to("as_segmentation", keywords):
        axis = None if X is None else axis_of(series_or_panel(X))
        parsed = parse(y, Source("y", keywords), axis)
        axis = axis or axis_of_forms([parsed])
        if isinstance(axis, OpenAxis):
            raise length_needed("y")
        # Boundaries are the view under which every question is asked.
        segmentation = read_checked(parsed, axis, View.BOUNDARIES).as_segmentation()
    if X is None and fill is None and _is_part(parsed):
        return segmentation.replaced(spans_series=False)
    return segmentation


def as_events(
    y: SegmentationLike,
    X: "SeriesLike | None" = None,
    *,
    start: Hashable = "start",
    end: Hashable | None = "end",
    duration: Hashable | None = None,
    label: Hashable | None = "auto",
    form: Literal["points", "labels", "marks"] | None = None,
    closed: Literal["left", "both"] | None = None,
    unit: str | None = None,
    snap: Literal["next", "nearest"] = "next",
    background: Hashable | Iterable[Hashable] = None,
    ignore: Iterable[Hashable] = (),
) -> Events:
    """Read alarms or anomalies as the event metrics do.

    Each row of a table is an event, and so is each run of 1s in a mask. Each point is
    an event of one sample, and consecutive points are one event.

    Parameters
    ----------
    y : rows, points or labels per sample
        Any form that a metric takes.
    X, start, end, duration, label, form, closed, unit, snap, ignore
        As in :func:`as_segmentation`.
    background : label or list of labels, optional
        The labels that are no event. It is needed for labels other than 0 and 1.
        Touching rows with the same label are then one event. With ``[]``, every row
        is an event of its own.

    Returns
    -------
    Events

    See Also
    --------
    as_segmentation : The same for states and change points.

    Examples
    --------
    >>> from sktime_segmetrics import as_events
    >>> as_events([0, 40, 41], X=100)
    <Events: [0, 1), [40, 42)>
    >>> rows = [(0, 30, "normal"), (30, 40, "fit"), (40, 90, "normal")]
    >>> as_events(rows, X=90, background="normal")
    <Events: [30, 40)>
    """
    keywords = Keywords(
        start=start,
        end=end,
        duration=duration,
        label=label,
        form=form,
        closed=closed,
        unit=unit,
        snap=snap,
        background=background,
        ignore=ignore,
    )
    keywords = checked(keywords)
    with _answers_go_to("as_events", keywords):
        axis = None if X is None else axis_of(as_pandas(X))
        parsed = parse(y, Source("y", keywords), axis)
        # Without X, the series may go on around rows and points. Gaps can be ignored
        # only in a series that has ends.
        is_part = X is None and _is_part(parsed) and None not in keywords.ignore
        if is_part and _in_positions(parsed):
            axis = OpenAxis()
        axis = axis or axis_of_forms([parsed])
        events = read_checked(parsed, axis, View.EVENTS).as_events()
    return events.replaced(span=None) if is_part else events


def read_checked(form: Form, axis: Axis, view: View) -> Reading:
    """Read a form with its keywords, and ask all that a metric with this view would."""
    check_fitting(form, axis)
    reading = read(form, axis, view)
    doubts.check_call([reading], None, view, axis)
    return reading


@contextmanager
def _answers_go_to(function: str, keywords: Keywords) -> Iterator[None]:
    """Have a question show the user's own call, with one more keyword."""
    try:
        yield
    except InputError as error:
        error.function, error.given = function, keywords.given
        raise


def _in_positions(form: Form) -> bool:
    if isinstance(form, Rows) and form.open_ended:
        return False
    span = span_of(form)
    return span is None or span.ends.dtype.kind == "i"


def _is_part(form: Form) -> bool:
    """Say whether the series may go on around a form."""
    if isinstance(form, Declared):
        return form.value.span is None
    return isinstance(form, Rows | Points)
