"""Predictions that were made elsewhere, as detectors."""

from collections.abc import Collection, Hashable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from sktime_segmetrics.convert.coordinates import show_span
from sktime_segmetrics.errors import InputError, TableQuestion, in_series
from sktime_segmetrics.inputs import doubts
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.inputs.parsing.series import axis_of
from sktime_segmetrics.inputs.read_form import read_object
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.naming import as_saved
from sktime_segmetrics.runs.running import Prediction


class StoredRun(NamedTuple):
    """A prediction, with what it was made for."""

    prediction: Prediction
    axis: Axis  # of the whole series
    # The training and the test window, as pairs of start and end. None without cv.
    windows: list[list[list[int]]] | None

    @staticmethod
    def of(prediction: Prediction, fold: Fold) -> "StoredRun":
        """Note the series and the windows of a fold."""
        windows = [w.pairs() for w in (fold.train, fold.test) if w is not None]
        return StoredRun(prediction, axis_of(fold.X), windows or None)


@dataclass(eq=False, repr=False)
class StoredPredictions(Mapping[Hashable, Any]):
    """One detector's part of a file: a mapping from series name to prediction.

    With folds, each value maps fold numbers to predictions. Failed runs are no items,
    but their errors go back into a benchmark, as all runs' times do.
    """

    runs: dict[Hashable, list[StoredRun]]
    baseline: bool
    saw_truth: bool
    # Whether to show events where there is also a segmentation, as their study did.
    as_events: bool

    def __getitem__(self, series: Hashable) -> Any:
        runs = self.runs[as_saved(series)]
        folds = {}
        for number, run in enumerate(runs):
            if run.prediction.reading is not None:
                folds[number] = run.prediction.reading.shown(self.as_events)
        if not folds:
            raise KeyError(series)
        return folds if runs[0].windows else folds[0]

    def __iter__(self) -> Iterator[Hashable]:
        for series, runs in self.runs.items():
            if any(run.prediction.reading is not None for run in runs):
                yield series

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __or__(self, other: "StoredPredictions") -> "StoredPredictions":
        """Join one detector's predictions on two sets of series."""
        if not isinstance(other, StoredPredictions):
            return NotImplemented
        return StoredPredictions(
            self.runs | other.runs,
            self.baseline and other.baseline,
            self.saw_truth or other.saw_truth,
            self.as_events and other.as_events,
        )

    def __repr__(self) -> str:
        return f"<predictions for {len(self)} of {len(self.runs)} series>"


def look_up(
    stored: Mapping[Any, Any],
    folds: list[Fold],
    name: Hashable,
    views: Collection[View],
) -> list[Prediction]:
    """Return stored predictions for the folds of one series.

    A question about a table is raised, since it is no failure of the detector.
    """
    series = folds[0].series
    if isinstance(stored, StoredPredictions) and as_saved(series) in stored.runs:
        return _checked(stored.runs[as_saved(series)], folds, name)
    if series not in stored:
        missing = LookupError(
            f"there is no stored prediction for the series {series!r}."
        )
        return [Prediction.failed(missing)] * len(folds)
    try:
        axis = axis_of(folds[0].X)
        whole = read_object(stored[series], axis, "y_pred")
        _raise_table_questions(whole, axis, views)
    except TableQuestion as question:
        question.argument = "y_pred"
        raise in_series(question.after(f"Detector {name!r}: "), series) from None
    except (TypeError, ValueError) as error:
        return [Prediction.failed(error)] * len(folds)
    predictions = []
    for fold in folds:
        reading = whole if fold.test is None else whole.within(fold.test)
        predictions.append(Prediction(reading))
    return predictions


def _raise_table_questions(
    reading: Reading, axis: Axis, views: Collection[View]
) -> None:
    for view in views:
        try:
            reading.value(view)
            doubts.check_call([], reading, view, axis)
        except TableQuestion:
            raise
        except InputError:
            continue  # it costs only the scores of the metrics with this view


def _checked(
    runs: list[StoredRun], folds: list[Fold], name: Hashable
) -> list[Prediction]:
    wanted = [StoredRun.of(Prediction(None), fold) for fold in folds]
    what = f"The predictions of {name!r} on the series {folds[0].series!r} are for"
    own, other = np.array(runs[0].axis.span), np.array(wanted[0].axis.span)
    if own.dtype != other.dtype or (own != other).any():
        raise ValueError(
            f"{what} another length: they span {show_span(own[0], own[1])}, and the "
            f"series {show_span(other[0], other[1])}."
        )
    by_windows = {str(run.windows): run.prediction for run in runs}
    if any(str(run.windows) not in by_windows for run in wanted):
        advice = "Pass the cv that they were made with"
        if runs[0].windows is None:
            advice += ", which is None"
        raise ValueError(f"{what} other folds. {advice}.")
    return [by_windows[str(run.windows)] for run in wanted]
