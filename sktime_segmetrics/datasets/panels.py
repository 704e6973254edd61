"""Many series, with their truths or their predictions, from panels and long tables."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import as_pandas
from sktime_segmetrics.datasets.labelled import LabelledSeries
from sktime_segmetrics.datasets.long_tables import LongTable, check_names
from sktime_segmetrics.errors import InputError, brief, in_series
from sktime_segmetrics.inputs.arguments import annotators
from sktime_segmetrics.inputs.forms import (
    Keywords,
    Labels,
    Points,
    Source,
    TruthLike,
    title_key,
)
from sktime_segmetrics.inputs.panel_forms import is_table, unstacked
from sktime_segmetrics.inputs.parse import parse
from sktime_segmetrics.inputs.place_points import wrong_number_of_labels
from sktime_segmetrics.inputs.public import as_events, as_segmentation
from sktime_segmetrics.inputs.with_x import axis_of
from sktime_segmetrics.inputs.without_x import axis_of_forms
from sktime_segmetrics.model.axis import ContinuousAxis
from sktime_segmetrics.model.panel import is_stacked
from sktime_segmetrics.numerics.arrays import Array

PanelLike: TypeAlias = "pd.DataFrame | pd.Series[Any] | Array | list[Any]"
ByName: TypeAlias = dict[Hashable, Any]


def from_panel(
    X: "PanelLike | Mapping[Any, Any] | None" = None,
    y: "PanelLike | Mapping[Any, TruthLike] | None" = None,
    *,
    by: Hashable | list[Hashable] | None = None,
    time: Hashable | None = None,
    events: bool = False,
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
        a frame or Series on a MultiIndex whose last level is time, a list of series, or
        an array of series by columns by time. In a mapping, the index or the length of
        a series may stand for it. Without ``X``, each truth must show those itself.
    y : long table, frame or Series on a MultiIndex, mapping or list, optional
        The truths. A list is in the order of the series. Without ``y``, ``label=`` may
        name a column of ``X``, which is then the truth and no part of the data.
    by : column title, or list of them, optional
        The column that names the series. With several, each name is a tuple.
    time : column title, optional
        The column that becomes the index. The rows may then come in any order.
    events : bool, default=False
        Whether the truths are events.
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
    reader = _Reader("from_panel", _listed(by), time, events, keywords)
    X, y = as_pandas(X, exact=False), as_pandas(y)
    if X is None and y is not None:
        truths = reader.split(y, "y", None).parts
        data = {name: reader.axis_of_truth(name, y) for name, y in truths.items()}
    elif y is None and not reader.has_keywords:
        data, _ = reader.split_data(X)
        return [LabelledSeries(name, values) for name, values in data.items()]
    elif y is None or y is X:
        data, truths = reader.split_data_with_truth(X)
    else:
        data, was_reordered = reader.split_data(X)
        truths = reader.complete(reader.split(y, "y", data), data, was_reordered)

    unpaired = sorted(truths.keys() ^ data.keys(), key=str)
    if unpaired:
        raise ValueError(
            f"Only one of X and y has the series {brief(unpaired)}. X has "
            f"{brief(list(data))}."
        )
    return [
        LabelledSeries(name, values, reader.read(name, truths[name], values))
        for name, values in data.items()
    ]


def split_predictions(
    predictions: "PanelLike | Mapping[Any, Any]",
    series: Iterable[LabelledSeries],
    *,
    by: Hashable | list[Hashable] | None = None,
    time: Hashable | None = None,
    events: bool = False,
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
    reader = _Reader("split_predictions", _listed(by), time, events, keywords)
    data = {one.name: as_pandas(one.X) for one in series}
    split = reader.split(as_pandas(predictions), "predictions", data)
    check_names("predictions", split.parts, data)
    parts = reader.complete(split, data, needs_times=time is not None)
    return {
        name: reader.read(name, parts[name], X)
        for name, X in data.items()
        if name in parts
    }


def _listed(by: Hashable | list[Hashable] | None) -> list[Hashable]:
    if by is None:
        return []
    return list(by) if isinstance(by, list) else [by]


class _Split(NamedTuple):
    """Truths or predictions by series, as they were given."""

    name: str  # what messages call them
    parts: ByName
    no_rows: Any = None  # if they were one table: that of a series without rows
    lacks_times: bool = False  # whether that table has no column `time`


@dataclass
class _Reader:
    """The keywords of one call, and the steps that use them."""

    function: str
    by: list[Hashable]
    time: Hashable | None
    events: bool
    keywords: dict[str, Any]

    def __post_init__(self) -> None:
        if self.time is not None and not self.by:
            raise TypeError("time= names a column of a long table, which needs by=.")
        for keyword in self.keywords.keys() - Keywords._fields:
            raise TypeError(f"{self.function} has no keyword {keyword!r}.")

    def split_data(self, X: Any) -> tuple[ByName, bool]:
        """Return the data of each series, and whether its rows had to be sorted."""
        table = self._as_long_table(X)
        if table is not None:
            keep_index = self.keywords.get("unit") == "index"  # the truth refers to it
            long_table = LongTable(table, "X", self.by, self.time, keep_index)
            return dict(long_table.parts), long_table.was_reordered
        if is_stacked(X):
            return unstacked(X), False
        if isinstance(X, np.ndarray) and X.ndim == 3:
            return {i: pd.DataFrame(values.T) for i, values in enumerate(X)}, False
        if isinstance(X, Mapping):
            return dict(X), False
        if isinstance(X, list):
            return dict(enumerate(X)), False
        raise TypeError(
            "X must be a long table with by=, a mapping from name to series, or a "
            "panel: a frame on a MultiIndex, a list of series or a 3-D array."
        )

    def split_data_with_truth(self, X: Any) -> tuple[ByName, ByName]:
        """Return the data and the truths of one table, whose ``label`` is the truth."""
        label = self.keywords.get("label")
        if not isinstance(X, pd.DataFrame) or label not in X.columns:
            raise TypeError(
                "There is no truth to read. Pass it as y, or name its column in X as "
                "label=."
            )
        data, truths = {}, {}
        for name, part in self.split_data(X)[0].items():
            truths[name] = part.pop(label).to_frame()
            data[name] = part
        return data, truths

    def split(self, y: Any, name: str, data: ByName | None) -> _Split:
        """Return truths or predictions by the name of their series."""
        table = self._as_long_table(y)
        if table is not None:
            time = self.time if self._is_indexed_by_time(table) else None
            long_table = LongTable(table, name, self.by, time)
            parts = dict(long_table.parts)
            return _Split(name, parts, long_table.no_rows, lacks_times=time is None)
        if is_stacked(y):
            return _Split(name, unstacked(y), y.iloc[:0].reset_index(drop=True))
        if isinstance(y, Mapping):
            return _Split(name, dict(y))

        if not isinstance(y, (list, tuple, np.ndarray)):
            raise TypeError(
                f"{name} must be a long table with by=, a list, a mapping, or a frame "
                "or Series on a MultiIndex."
            )
        names = range(len(y)) if data is None else data
        if len(y) != len(names):
            raise ValueError(f"There are {len(names)} series, but {name} has {len(y)}.")
        return _Split(name, dict(zip(names, y, strict=True)))

    def _as_long_table(self, table: Any) -> pd.DataFrame | None:
        """Return a frame that ``by`` is meant for, with its keys as columns."""
        if not self.by or not isinstance(table, pd.DataFrame | pd.Series):
            return None
        frame = pd.DataFrame(table)
        keys = [key for key in (*self.by, self.time) if key is not None]
        in_index = [
            key for key in keys if key in frame.index.names and key not in frame
        ]
        if in_index:
            frame = frame.reset_index(in_index)
        # As in the reader, a title is found whatever its case and the spaces around it.
        for key in keys:
            alike = [title for title in frame if title_key(title) == title_key(key)]
            if len(alike) == 1 and alike != [key]:
                frame = frame.rename(columns={alike[0]: key})
        is_panel = is_stacked(frame) and self.by[0] not in frame.columns
        return None if is_panel else frame

    def _is_indexed_by_time(self, table: pd.DataFrame) -> bool:
        """Say whether ``time`` tells which sample each row is for.

        It does not in a table of segments, or if its times are points themselves.
        """
        if self.time not in table.columns or self._has_segments(table):
            return False
        has_values = table.shape[1] > len(self.by) + 1
        return has_values and self.keywords.get("label") != self.time

    def _has_segments(self, table: Any) -> bool:
        return is_table(table) or bool(self.keywords.keys() & {"start", "duration"})

    def complete(self, split: _Split, data: ByName, needs_times: bool) -> ByName:
        """Check labels per sample, or else add the series that have no row."""
        if split.no_rows is None:
            return split.parts
        axes = {name: axis_of(data[name]) for name in split.parts if name in data}
        fitting = [name for name in axes if len(split.parts[name]) == axes[name].end]
        if not self._has_labels_per_sample(split.no_rows, some_fit=bool(fitting)):
            return dict.fromkeys(data, split.no_rows) | split.parts

        if needs_times and split.lacks_times:
            raise InputError(
                f"{split.name} has a label per sample, but no column {self.time!r} to "
                "say which sample each is for. Add that column."
            )
        for name in axes.keys() - fitting:
            count = len(split.parts[name])
            raise in_series(wrong_number_of_labels(split.name, count, axes[name]), name)
        return split.parts

    def _has_labels_per_sample(self, table: Any, some_fit: bool) -> bool:
        keywords = Keywords(**self.keywords)
        if keywords.form is not None:
            return keywords.form != "points"
        if self._has_segments(table) or keywords.unit is not None:
            return False
        return some_fit or keywords.label not in ("auto", None)

    @property
    def has_keywords(self) -> bool:
        """Whether the call says anything about how to read a truth or a prediction."""
        return bool(self.events or self.keywords)

    def read(self, name: Hashable, y: Any, X: Any) -> Any:
        """Apply the keywords to one series. Without any, the study reads it later."""
        if y is None or not self.has_keywords:
            return y
        if isinstance(y, Mapping):  # several annotators
            return {key: self.read(name, own, X) for key, own in y.items()}
        read: Any = as_events if self.events else as_segmentation
        try:
            return read(y, X, **self.keywords)
        except (TypeError, ValueError) as error:
            raise self._in_series(error, name) from None

    def axis_of_truth(self, name: Hashable, y: Any) -> Any:
        """Return the index, the length or the stretch that a truth gives by itself."""
        keywords = Keywords(**self.keywords)
        try:
            sides = annotators(y).values()
            forms = [parse(one, Source(key, keywords), None) for key, one in sides]
            first = forms[0]
            if isinstance(first, Points) and first.origin == "label column":
                return first.row_index
            axis = axis_of_forms(forms)
            axis.check_known()
        except ValueError as error:
            raise self._in_series(error, name) from None

        if isinstance(first, Labels) and first.row_index is not None:
            return first.row_index
        if isinstance(axis, ContinuousAxis):
            return pd.Interval(*axis.locate(np.array([axis.start, axis.end])))
        return axis.end

    def _in_series(self, error: Exception, name: Hashable) -> Exception:
        """Name the series in an error, and show its answers as keywords of our call."""
        if isinstance(error, InputError):
            error.function, error.given = self.function, {"by": self.by}
        return in_series(error, name)
