"""A series with its truth, and the windows to fit and to score on."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol, TypeAlias

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import as_pandas
from sktime_segmetrics.errors import UndefinedError
from sktime_segmetrics.inputs.arguments import read_truths
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.inputs.forms import Points, Source
from sktime_segmetrics.inputs.parsing.series import axis_of
from sktime_segmetrics.inputs.read_form import read
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.panel import Panel, is_panel
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.model.values import has_values
from sktime_segmetrics.numerics.arrays import Array

Truths: TypeAlias = dict[Hashable, Reading]


class Splitter(Protocol):
    """What is asked of ``cv``. sktime's splitters have it."""

    def split(self, y: Any) -> Iterable[tuple[Array, Array]]:
        """Yield the positions of each training window and of its test window."""


@dataclass(frozen=True, eq=False)
class Fold:
    """One thing to run a detector on: a whole series, or two windows of it."""

    series: Hashable
    X: Any
    truths: Truths
    number: int = 0
    train: Stretches | None = None
    test: Stretches | None = None

    @property
    def is_panel(self) -> bool:
        """Whether it holds several series, each of which gets one label."""
        return isinstance(self.X, Panel)

    @property
    def train_X(self) -> Any:
        """The data to fit on."""
        return self.X if self.train is None else self.train.cut(self.X)

    @property
    def test_X(self) -> Any:
        """The data to predict and score on."""
        return self.X if self.test is None else self.test.cut(self.X)

    @property
    def train_truths(self) -> Truths:
        """All that a detector may see of the truth: nothing, without windows."""
        return {} if self.train is None else self._within(self.train)

    @cached_property
    def test_truths(self) -> Truths:
        """The truth that is scored against."""
        return self.truths if self.test is None else self._within(self.test)

    @cached_property
    def axis(self) -> Axis:
        """The axis of the test window."""
        return axis_of(self.test_X)

    @property
    def no_change(self) -> Case:
        """The test window, with the prediction that finds nothing."""
        return self.case(self._nothing_found)

    @cached_property
    def _nothing_found(self) -> Reading:
        no_points = Points(Source("y_pred"), "plain", self.axis.no_places())
        return read(no_points, self.axis)

    @cached_property
    def is_all_ignored(self) -> bool:
        """Whether the annotators leave nothing of the test window to score."""
        try:
            self.no_change.without_ignored()
        except UndefinedError:
            return True
        return False

    @property
    def scored(self) -> Case:
        """``no_change`` without the ignored stretches, unless nothing would be left."""
        case = self.no_change
        return case if self.is_all_ignored else case.without_ignored()

    @cached_property
    def is_quiet(self) -> bool:
        """Whether no annotator has an event in what is scored of the test window."""
        truths = self.scored.truths.values()
        return all(isinstance(t.events, Events) and not len(t.events) for t in truths)

    @property
    def where(self) -> str:
        """The start of a message about the series, if it has a name."""
        return "" if self.series is None else f"In series {self.series!r}: "

    def case(self, prediction: Reading) -> Case:
        """Return the test window, ready for the metrics."""
        return Case(
            truths=self.test_truths, pred=prediction, axis=self.axis, X=self.test_X
        )

    def _within(self, window: Stretches) -> Truths:
        # Labels are checked on the whole series, because in a short window even true
        # labels may look like marks of change points.
        parts = {}
        for name, true in self.truths.items():
            part = true.within(window)
            parts[name] = replace(part, kind="segments") if part.per_sample else part
        return parts


def make_folds(series: Hashable, X: Any, y: object, cv: Splitter | None) -> list[Fold]:
    """Check a series and its truth, and split them as ``cv`` says."""
    table = as_pandas(X, exact=False)
    X = Panel(X) if is_panel(table) else table
    axis = axis_of(X)
    if has_values(X) and not isinstance(X, (pd.DataFrame, pd.Series, Panel)):
        X = np.asanyarray(X)
    truths = read_truths(y, axis)
    if cv is None:
        return [Fold(series, X, truths)]
    if isinstance(X, Panel):
        raise ValueError(
            "cv splits a series in time, and X holds several series, which have no "
            "order. Leave out cv or, to segment each series, use datasets.from_panel."
        )
    if isinstance(cv, (str, type)) or not hasattr(cv, "split"):
        raise TypeError(f"cv must be an sktime splitter, but is {cv!r}.")
    index = pd.RangeIndex(axis.samples) if axis.index is None else axis.index
    windows = [
        (Stretches.of(train), Stretches.of(test)) for train, test in cv.split(index)
    ]
    sizes = [window.size for pair in windows for window in pair]
    if min(sizes, default=0) == 0:
        raise ValueError(
            f"cv gives no fold, or an empty window, on {len(index)} samples: {cv!r}."
        )
    if truths and any(train.overlap(test) for train, test in windows):
        raise ValueError(
            "cv has training and test windows that overlap, so a detector would see "
            f"the truth that it is scored against: {cv!r}."
        )
    return [Fold(series, X, truths, i, *pair) for i, pair in enumerate(windows)]
