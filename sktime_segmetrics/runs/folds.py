"""A series with its truth, and the windows to fit and to score on."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd

from sktime_segmetrics.inputs.arguments import annotators
from sktime_segmetrics.inputs.reading import read_on
from sktime_segmetrics.inputs.series import axis_of
from sktime_segmetrics.model.axis import Axis, ContinuousAxis
from sktime_segmetrics.model.case import Case, Truths
from sktime_segmetrics.model.columns import as_pandas
from sktime_segmetrics.model.errors import warn
from sktime_segmetrics.model.lazy import lazy
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.model.values import has_values
from sktime_segmetrics.numerics.arrays import Array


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
    # Whether the study scores classes, so that a rare 1 among 0s marks no change.
    classes: bool = False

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
        return {} if self.train is None else self._select(self.train)

    @lazy
    def test_truths(self) -> Truths:
        """The truth that is scored against."""
        return self.truths if self.test is None else self._select(self.test)

    @lazy
    def axis(self) -> Axis:
        """The axis of the test window."""
        return axis_of(self.test_X)

    def case(self, prediction: Segmentation) -> Case:
        """Return the test window, ready for the metrics."""
        return Case(self.test_truths, prediction, self.axis, self.test_X)

    def _select(self, window: Stretches) -> Truths:
        return {name: window.select(true) for name, true in self.truths.items()}


def make_folds(
    series: Hashable, X: Any, y: object, cv: Splitter | None, classes: bool = False
) -> list[Fold]:
    """Check a series and its truth, and split them as ``cv`` says."""
    X = as_pandas(X)
    axis = axis_of(X)
    if isinstance(axis, ContinuousAxis) and not isinstance(axis.start, float):
        raise TypeError(
            "X is a stretch of times. Give its index, or seconds as numbers."
        )
    if has_values(X) and not isinstance(X, (pd.DataFrame, pd.Series)):
        X = np.asanyarray(X)
    truths = {
        key: read_on(one, axis, name, classes)
        for key, (name, one) in annotators(y).items()
    }
    if cv is None:
        return [Fold(series, X, truths, classes=classes)]
    if isinstance(cv, (str, type)) or not hasattr(cv, "split"):
        raise TypeError(f"cv must be an sktime splitter, but is {cv!r}.")
    index = pd.RangeIndex(axis.samples) if axis.index is None else axis.index
    windows = [
        (Stretches.of(train), Stretches.of(test)) for train, test in cv.split(index)
    ]
    if not windows or not all(train.size and test.size for train, test in windows):
        raise ValueError(
            f"cv gives no fold, or an empty window, on {len(index)} samples: {cv!r}."
        )
    if truths and any(train.overlap(test) for train, test in windows):
        raise ValueError(
            "cv has training and test windows that overlap, so a detector would see "
            f"the truth that it is scored against: {cv!r}."
        )
    if all(test.size == 1 for _, test in windows):
        warn(
            "cv has test windows of one sample, on which every detector is perfect. "
            "Give it a longer horizon, such as fh=range(1, 501)."
        )
    return [
        Fold(series, X, truths, i, train, test, classes)
        for i, (train, test) in enumerate(windows)
    ]
