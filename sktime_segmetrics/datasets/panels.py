"""Many series, with their truths or their predictions, from panels and long tables."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import as_pandas
from sktime_segmetrics.datasets.labelled import LabelledSeries
from sktime_segmetrics.datasets.long_tables import LongTable
from sktime_segmetrics.datasets.reader import Reader
from sktime_segmetrics.errors import InputError, brief
from sktime_segmetrics.inputs.forms import TruthLike, title_key
from sktime_segmetrics.inputs.parsing.tables import LABEL_TITLES
from sktime_segmetrics.model.panel import is_nested
from sktime_segmetrics.numerics.arrays import Array

PanelLike: TypeAlias = "LongTable | pd.DataFrame | pd.Series[Any] | Array | list[Any]"


def from_panel(
    X: "PanelLike | Mapping[Any, Any] | None" = None,
    y: "PanelLike | Mapping[Any, TruthLike] | None" = None,
    *,
    by: Hashable | list[Hashable] | None = None,
    time: Hashable | None = None,
    events: bool | None = False,
    **keywords: Any,
) -> list[LabelledSeries]:
    """Split long tables, or an sktime panel, into series with their truths.

    ``X`` says which series there are. One that has no row in a table of segments or
    points has had none. One that lacks its labels per sample is an error, and so is a
    truth for a series that ``X`` lacks.

    Parameters
    ----------
    X : long table, panel, or mapping from name to series, optional
        The data. A long table has the rows of all series, and needs ``by``. A panel is
        a frame or Series on a MultiIndex whose last level is time, a nested frame, a
        list of series, or an array of series by columns by time. In a mapping or a list
        of :class:`~sktime_segmetrics.LabelledSeries`, the index or the length of a
        series may stand for it. So may a ``range`` of the samples to score. Without
        ``X``, each series is the stretch that its truth covers.
    y : long table, frame or Series on a MultiIndex, mapping or list, optional
        The truths. A list is in the order of the series. Without ``y``, ``label=`` may
        name a column of ``X``, which is then the truth. A column that ``label`` names
        is never part of the data.
    by : column title, or list of them, optional
        The column that names the series. With several, each name is a tuple.
    time : column title, optional
        The column that becomes the index. The rows may then come in any order. In ``y``
        it holds values of that index, unless ``unit`` says otherwise.
    events : bool or None, default=False
        Whether the truths are events. With None, each metric of a study reads them in
        its own way, and asks only the questions that matter to it.
    **keywords
        How to read each truth, as in :func:`~sktime_segmetrics.as_segmentation` or,
        for events, :func:`~sktime_segmetrics.as_events`.

    Returns
    -------
    list of LabelledSeries

    See Also
    --------
    split_predictions : The same for a table of predictions.

    Examples
    --------
    >>> import pandas as pd
    >>> from sktime_segmetrics.datasets import from_panel
    >>> readings = pd.DataFrame({"pump": list("aaaabbbb"), "flow": range(8)})
    >>> log = pd.DataFrame({"pump": ["a"], "from": [1], "to": [3]})
    >>> a, b = from_panel(readings, log, by="pump", events=True, start="from", end="to")
    >>> a.y, b.y
    (<Events: [1, 3)>, <Events: none>)
    """
    reader = Reader("from_panel", by, time, events, keywords)
    if X is None and y is not None:
        truths = reader.split(y, "y", None)
        series = reader.series_of(truths)
    else:
        is_in_X = y is X or (y is None and reader.has_keywords)
        X = as_pandas(X, exact=False)
        y = _column_of_truth(X, reader) if is_in_X else y
        series = _split_data(X, reader)
        if y is None:
            return series
        truths = reader.split(y, "y", series)
        hidden = _titles_of_truth(y if truths.are_labels else None, reader)
        series = [_without(hidden, one) for one in series] if hidden else series

    names = [one.name for one in series]
    unpaired = truths.by_series.keys() ^ set(names)
    if truths.table is not None:  # which may need no row for a series
        unpaired -= set(names)
    if not unpaired:
        series = reader.read(truths, series, is_truth=True)
        unpaired = set(names) - {one.name for one in series}
    if unpaired:
        raise ValueError(
            f"Only one of X and {truths.name} has rows or labels for the series "
            f"{brief(sorted(unpaired, key=str))}. X has {brief(names)}."
        )
    return series


def split_predictions(
    predictions: "PanelLike | Mapping[Any, Any]",
    series: Iterable[LabelledSeries],
    *,
    by: Hashable | list[Hashable] | None = None,
    time: Hashable | None = None,
    events: bool | None = False,
    **keywords: Any,
) -> dict[Hashable, Any]:
    """Split one detector's predictions by series, ready for ``benchmark``.

    A series that has no row in a table of segments or points has had no detection. One
    that lacks its labels per sample is left out, and so fails in the study.

    Parameters
    ----------
    predictions : long table, frame or Series on a MultiIndex, mapping or list
        Those for other series are left out. But it is an error if there are such
        predictions while some series has none, since its name may be misspelt.
    series : iterable of LabelledSeries
        What :func:`from_panel` has returned.
    by, time, events, **keywords
        As in :func:`from_panel`.

    Returns
    -------
    dict
        The prediction for each series, by its name.

    Examples
    --------
    >>> import pandas as pd
    >>> from sktime_segmetrics.datasets import from_panel, split_predictions
    >>> series = from_panel({"a": 10, "b": 10})
    >>> alarms = pd.DataFrame({"pump": ["b", "b"], "sample": [4, 7]})
    >>> split_predictions(alarms, series, by="pump", events=True)
    {'a': <Events: none>, 'b': <Events: [4, 5), [7, 8)>}
    """
    reader = Reader("split_predictions", by, time, events, keywords)
    series = list(series)
    parts = reader.split(predictions, "predictions", series)

    # A series whose name is misspelt must not count as one without detections.
    names = dict.fromkeys(one.name for one in series)
    lacking = [name for name in names if name not in parts.by_series]
    others = [name for name in parts.by_series if name not in names]
    if lacking and others:
        raise InputError(
            f"{parts.name} has no row for the series {brief(lacking)}, and has rows "
            f"for {brief(others)}, which are no series. If they are the same, name "
            "them alike. If not, drop those rows."
        )
    return {one.name: one.y for one in reader.read(parts, series, is_truth=False)}


def _column_of_truth(X: Any, reader: Reader) -> pd.DataFrame:
    """Return the column that ``label`` names, with those of series and time."""
    label = title_key(reader.keywords.label)
    if not isinstance(X, pd.DataFrame) or label not in map(title_key, X.columns):
        raise TypeError(
            "There is no truth to read. Pass it as y, or name its column in X as "
            "label=."
        )
    wanted = {label, *map(title_key, [*reader.by, reader.time])}
    return X[[title for title in X.columns if title_key(title) in wanted]]


def _split_data(X: Any, reader: Reader) -> list[LabelledSeries]:
    """Return each series, without a truth so far."""
    table = None if is_nested(X) else reader.as_table(X, "X")
    was_sorted = table is not None and table.needs_sorting
    data: Mapping[Any, Any]
    if table is not None:
        if table.time is not None and not (table.has_times or table.is_stacked):
            raise InputError(
                f"{table.name} has no column {table.time!r} of times. Its columns are "
                f"{brief(table.titles)}."
            )
        keep_index = reader.keywords.unit == "index"  # the truth refers to it
        data = table.parts(as_samples=True, keep_index=keep_index)
    elif is_nested(X):
        data = {name: pd.DataFrame(row.to_dict()) for name, row in X.iterrows()}
    elif isinstance(X, np.ndarray) and X.ndim == 3:
        data = {i: pd.DataFrame(values.T) for i, values in enumerate(X)}
    elif isinstance(X, list) and all(isinstance(one, LabelledSeries) for one in X):
        return X
    elif isinstance(X, Mapping | list):
        data = X if isinstance(X, Mapping) else dict(enumerate(X))
    else:
        raise TypeError(
            "X must be a long table with by=, a mapping from name to series, or a "
            "panel: a frame on a MultiIndex, a nested frame, a list or a 3-D array."
        )
    return [LabelledSeries(*item, _was_sorted=was_sorted) for item in data.items()]


def _titles_of_truth(labels: Any, reader: Reader) -> set[str]:
    """Return the titles under which the data may hold a copy of the truth.

    ``labels`` is the truth, if it has a label per sample. The titles in a table of
    segments say nothing about the data, unless ``label=`` names one.
    """
    label = reader.keywords.label
    if label not in ("auto", None):
        return {title_key(label)}
    titles = getattr(labels, "columns", [getattr(labels, "name", None)])
    return set(map(title_key, titles)) & set(LABEL_TITLES)


def _without(hidden: set[str], series: LabelledSeries) -> LabelledSeries:
    table = as_pandas(series.X, exact=False)
    titles = [t for t in getattr(table, "columns", []) if title_key(t) in hidden]
    return replace(series, X=table.drop(columns=titles)) if titles else series
