"""One run of a detector: what it may see, what it returns, and how long it takes."""

from collections.abc import Callable, Hashable
from time import perf_counter
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd
from sktime.detection.base import BaseDetector

from sktime_segmetrics.inputs.arguments import annotators
from sktime_segmetrics.inputs.reading import read_on
from sktime_segmetrics.inputs.series import axis_of
from sktime_segmetrics.model.case import Case
from sktime_segmetrics.model.columns import as_pandas
from sktime_segmetrics.model.errors import warn
from sktime_segmetrics.model.segmentation import Segmentation, select
from sktime_segmetrics.model.values import has_values
from sktime_segmetrics.numerics.arrays import Array

Detector: TypeAlias = BaseDetector | Callable[[Any], Any]
Truths: TypeAlias = dict[Hashable, Segmentation]


class Prediction(NamedTuple):
    """A detector's checked output, and the seconds that it took."""

    segmentation: Segmentation
    fit_time: float
    pred_time: float


class Fold:
    """A series with its truth, and the windows to fit and to score on, if any."""

    def __init__(
        self, X: Any, truths: Truths, train: Array | None, test: Array | None
    ) -> None:
        self.X, self.truths, self.train, self.test = X, truths, train, test

    def predict(self, detector: Detector) -> Prediction:
        """Fit a clone on the training window, and run it on the test window."""
        fit_time, run = 0.0, detector
        if isinstance(detector, BaseDetector):
            clone, X = detector.clone(), self._cut(self.train).copy()
            y = truth_for(detector, self.training_truths)
            start = perf_counter()
            clone.fit(X, y)
            fit_time, run = perf_counter() - start, clone.predict
        # A copy, so that a detector that works in place spoils no other's input.
        X = self._cut(self.test)
        own = X.copy()
        start = perf_counter()
        y_pred = run(own)  # type: ignore[operator]
        pred_time = perf_counter() - start
        return Prediction(read_on(y_pred, axis_of(X), "y_pred"), fit_time, pred_time)

    @property
    def training_truths(self) -> Truths:
        """All that a detector may see of the truth: nothing, without windows."""
        return {} if self.train is None else self._select(self.train)

    def case(self, prediction: Prediction) -> Case:
        """Return the test window, ready for the metrics."""
        X = self._cut(self.test)
        truths = self.truths if self.test is None else self._select(self.test)
        return Case(truths, prediction.segmentation, axis_of(X), X)

    def _cut(self, window: Array | None) -> Any:
        return self.X if window is None else self.X.take(window, axis=0)

    def _select(self, window: Array) -> Truths:
        return {name: select(true, window) for name, true in self.truths.items()}


def make_folds(X: Any, y: Any, cv: Any) -> list[Fold]:
    """Check a series and its truth, and split them as ``cv`` says."""
    X = as_pandas(X)
    axis = axis_of(X)
    if not has_values(X):
        raise TypeError("X must hold the values of the series to run a detector on.")
    X = X if isinstance(X, (pd.DataFrame, pd.Series)) else np.asanyarray(X)
    truths = {
        key: read_on(one, axis, name) for key, (name, one) in annotators(y).items()
    }
    if cv is None:
        return [Fold(X, truths, None, None)]
    if isinstance(cv, (str, type)) or not hasattr(cv, "split"):
        raise TypeError(f"cv must be an sktime splitter, but is {cv!r}.")
    windows = list(
        cv.split(pd.RangeIndex(len(X)) if axis.index is None else axis.index)
    )
    if not windows:
        raise ValueError(f"cv gives no fold on {len(X)} samples: {cv!r}.")
    if truths and any(np.isin(test, train).any() for train, test in windows):
        raise ValueError(
            "cv has training and test windows that overlap, so a detector would see "
            f"the truth that it is scored against: {cv!r}."
        )
    if all(len(test) == 1 for _, test in windows):
        warn(
            "cv has test windows of one sample, on which every detector is perfect. "
            "Give it a longer horizon, such as fh=range(1, 501).",
        )
    return [Fold(X, truths, train, test) for train, test in windows]


def check_detector(detector: object, name: str = "detector") -> None:
    """Refuse what is neither an sktime detector nor a function of ``X``."""
    usable = isinstance(detector, BaseDetector) or callable(detector)
    if isinstance(detector, type) or not usable:
        raise TypeError(
            f"{name} must be an instance of an sktime detector, or a function from X "
            f"to a segmentation, but is {detector!r}."
        )


def truth_for(detector: BaseDetector, truths: Truths) -> Any:
    """Return the truth in the form that a detector's ``fit`` takes."""
    if not truths:
        if detector.get_tag("learning_type") == "supervised":
            raise ValueError(
                f"{type(detector).__name__} is supervised, and must not see the truth "
                "that it is scored against. Pass y and a splitter as cv."
            )
        return None
    forms: dict[Hashable, Any]
    if getattr(detector, "_takes_segmentations", False):
        forms = truths
    elif detector.get_tag("task") == "segmentation":
        forms = {name: true.to_frame() for name, true in truths.items()}
    else:
        forms = {
            name: pd.DataFrame({"ilocs": true.change_points})
            for name, true in truths.items()
        }
    return forms.get(None, forms)
