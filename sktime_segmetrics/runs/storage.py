"""Predictions that were made elsewhere, as detectors."""

from collections.abc import Hashable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from sktime_segmetrics.inputs.reading import read_on
from sktime_segmetrics.inputs.series import axis_of
from sktime_segmetrics.model.coordinates import show_span
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.running import Prediction


class StoredRun(NamedTuple):
    """A prediction, with what it was made for."""

    prediction: Prediction
    span: list[float]
    # The training and the test window, as pairs of start and end. None without cv.
    windows: list[list[list[int]]] | None

    @staticmethod
    def of(prediction: Prediction, fold: Fold) -> "StoredRun":
        """Note the series and the windows of a fold."""
        axis = axis_of(fold.X)
        windows = [w.pairs() for w in (fold.train, fold.test) if w is not None]
        return StoredRun(
            prediction, np.array([axis.start, axis.end]).tolist(), windows or None
        )


class StoredPredictions(Mapping[Hashable, Any]):
    """One detector's part of a file: a mapping from series name to segmentation.

    With folds, each value maps fold numbers to segmentations. Failed runs are no
    items, but their errors go back into a benchmark, as all runs' times do.
    """

    def __init__(
        self, runs: dict[Hashable, list[StoredRun]], baseline: bool, saw_truth: bool
    ) -> None:
        self.runs, self.baseline, self.saw_truth = runs, baseline, saw_truth
        self._items: dict[Hashable, Any] = {}
        for series, each in runs.items():
            found = (run.prediction.segmentation for run in each)
            if folds := {i: one for i, one in enumerate(found) if one is not None}:
                self._items[series] = folds if each[0].windows else folds[0]

    def __getitem__(self, series: Hashable) -> Any:
        return self._items[series]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._items)

    def __len__(self) -> int:
        return len(self._items)

    def __or__(self, other: "StoredPredictions") -> "StoredPredictions":
        """Join one detector's predictions on two sets of series."""
        if not isinstance(other, StoredPredictions):
            return NotImplemented
        marks = self.baseline and other.baseline, self.saw_truth or other.saw_truth
        return StoredPredictions(self.runs | other.runs, *marks)

    def __repr__(self) -> str:
        return f"<predictions for {len(self)} of {len(self.runs)} series>"


def look_up(
    stored: Mapping[Any, Any], folds: list[Fold], name: str
) -> list[Prediction]:
    """Return stored predictions for the folds of one series."""
    series = folds[0].series
    if isinstance(stored, StoredPredictions) and series in stored.runs:
        return _checked(stored.runs[series], folds, name)
    try:
        if series not in stored:
            raise LookupError(
                f"there is no stored prediction for the series {series!r}."
            )
        y_pred = read_on(
            stored[series], axis_of(folds[0].X), "y_pred", folds[0].classes
        )
    except (LookupError, TypeError, ValueError) as error:
        return [Prediction.failed(error)] * len(folds)
    return [
        Prediction(y_pred if f.test is None else f.test.select(y_pred)) for f in folds
    ]


def _checked(runs: list[StoredRun], folds: list[Fold], name: str) -> list[Prediction]:
    wanted = [StoredRun.of(Prediction(None), fold) for fold in folds]
    what = f"The predictions of {name} on the series {folds[0].series!r} are for"
    if runs[0].span != wanted[0].span:
        raise ValueError(
            f"{what} another length: they span "
            f"{show_span(runs[0].span[0], runs[0].span[1])}, and the series "
            f"{show_span(wanted[0].span[0], wanted[0].span[1])}."
        )
    by_windows = {str(run.windows): run.prediction for run in runs}
    if any(str(run.windows) not in by_windows for run in wanted):
        raise ValueError(
            f"{what} other folds. Pass the cv that they were made with"
            + ("." if runs[0].windows else ", which is None.")
        )
    return [by_windows[str(run.windows)] for run in wanted]
