"""The one public call that reads a segmentation."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Literal

import pandas as pd

from sktime_segmetrics.inputs.arguments import read_all
from sktime_segmetrics.inputs.forms import TIME_UNITS, Keywords, Rows, SegmentationLike
from sktime_segmetrics.inputs.labels import check_named, tidy_label, unread_column_error
from sktime_segmetrics.inputs.normalise import normalise
from sktime_segmetrics.inputs.reading import with_states
from sktime_segmetrics.inputs.series import SeriesLike
from sktime_segmetrics.model.axis import OpenAxis
from sktime_segmetrics.model.columns import as_pandas
from sktime_segmetrics.model.segmentation import Segmentation


def as_segmentation(
    y: SegmentationLike,
    X: "SeriesLike | None" = None,
    *,
    start: Hashable = "start",
    end: Hashable | None = "end",
    duration: Hashable | None = None,
    label: Hashable | None = "auto",
    closed: Literal["left", "both"] | None = None,
    unit: str | None = None,
    ignore: Iterable[Hashable] = (),
) -> Segmentation:
    """Read a segmentation as the metrics do, and settle what is ambiguous.

    Parameters
    ----------
    y : segmentation
        A table of segments, change points or labels per sample.
    X : frame, Series, array, pd.Index, int or pd.Interval, optional
        The series, or its index, or its length, or the stretch of a continuous axis.
    start, end, duration : column title, optional
        A table's columns. With ``end=None`` and no duration, a row lasts until the
        next. A last row without an end lasts to the end of ``X``.
    label : column title or None, default="auto"
        The column of labels. By default ``label``, ``labels`` or ``cluster``.
    closed : {"left", "both"}, optional
        "left": an end is where the next segment would start. "both": it is the last
        sample or, if it is a bare date, the last day.
    unit : {"position", "index", "ns", "us", "ms", "s", "min", "h", "D"}, optional
        What numbers are: positions, values of ``X.index``, or times from the first
        sample. An axis of numbers without samples is in seconds. A sequence with a
        unit is change points.
    ignore : list of labels, optional
        The labels whose stretches are not scored. None in it stands for the gaps.
        They are deleted from both sides and from the axis, and the rest closes up.

    Returns
    -------
    Segmentation

    See Also
    --------
    Segmentation : Constructors that take their arguments literally.

    Examples
    --------
    >>> import pandas as pd
    >>> from sktime_segmetrics import as_segmentation
    >>> log = pd.DataFrame({"onset": [0, 3, 6], "kind": ["a", "b", "a"]})
    >>> X = pd.timedelta_range(0, periods=90, freq="100ms")
    >>> as_segmentation(log, X, start="onset", end=None, label="kind", unit="s")
    <Segmentation: edges [0, 30, 60, 90], labels [a, b, a]>
    """
    said = Keywords(start, end, duration, label, closed, unit)
    _check(said)
    if isinstance(y, Mapping):
        raise TypeError(
            "y is a mapping. Make a table a pd.DataFrame, and read annotators one by "
            "one: {name: as_segmentation(each, X) for name, each in y.items()}."
        )
    X = as_pandas(X)
    form = normalise(y, "y", X is not None, said)
    if label not in ("auto", None):
        form = with_states(form)
    [segmentation], axis = read_all({"y": form}, X)
    if isinstance(axis, OpenAxis):
        raise ValueError(
            "y does not give the length of the series. Pass X: the series, its index "
            "or its length."
        )
    if X is None and isinstance(form, Segmentation):
        segmentation = form
    elif X is None and isinstance(form, Rows):
        if closed == "both" and segmentation.edges[-1] == form.ends.max():
            raise ValueError(
                'closed="both" makes each end a last sample, but without X there are '
                "no samples. Pass X: the series or its index."
            )
        segmentation = segmentation.as_part()  # the series may go on around a table
    return _ignoring(segmentation, ignore)


def _ignoring(segmentation: Segmentation, ignore: Iterable[Hashable]) -> Segmentation:
    if isinstance(ignore, str) or not isinstance(ignore, Iterable):
        raise TypeError(f"ignore takes a list of labels: ignore=[{ignore!r}].")
    labels = {None if pd.isna([one]).all() else tidy_label(one) for one in ignore}
    if not labels:
        return segmentation
    if segmentation.unread_column and labels != {None}:
        raise unread_column_error("y", segmentation.unread_column)
    if not segmentation.has_labels and labels & {*segmentation.labels.tolist()} - {
        None
    }:
        raise ValueError(
            "ignore names labels, but y has none: its segments are only numbered. To "
            "use those numbers as labels, pass as_segmentation(y, X).to_frame()."
        )
    check_named(labels, segmentation, "ignore")
    return segmentation.noting(ignore=segmentation.ignore | labels)


def _check(said: Keywords) -> None:
    if said.closed not in (None, "left", "both"):
        raise ValueError(f"closed must be 'left' or 'both', but is {said.closed!r}.")
    units = ["position", "index", *TIME_UNITS]
    if said.unit not in (None, *units):
        raise ValueError(f"unit must be one of {units}, but is {said.unit!r}.")
    if said.duration is not None and said.end not in ("end", None):
        raise ValueError("Give end or duration, and not both.")
    if said.closed == "both" and (said.duration is not None or said.end is None):
        raise ValueError('closed="both" describes a column of ends, and there is none.')
