import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
import ruptures
from sklearn.model_selection import LeaveOneOut
from sktime.detection.compose import DetectorPipeline
from sktime.detection.moving_window import MovingWindow
from sktime.exceptions import FitFailedWarning
from sktime.split import (
    ExpandingWindowSplitter,
    SingleWindowSplitter,
    SlidingWindowSplitter,
)
from sktime.split import TestPlusTrainSplitter as PlusTrain
from sktime.transformations.detrend import Detrender

from sktime_segmetrics import (
    Accuracy,
    Covering,
    DetectorGridSearch,
    EventRecall,
    RandIndex,
    RSquaredIndex,
    evaluate,
    score_all,
)
from sktime_segmetrics.model import overlay
from tests import reference
from tests.detectors import Fixed, spy
from tests.forms import intervals

X = pd.Series(np.repeat([0.0, 9, 0], 30) + np.random.default_rng(0).normal(size=90))
CV = SlidingWindowSplitter(fh=range(1, 21), window_length=40, step_length=30)


def test_a_clone_is_fitted_and_scored():
    detector = MovingWindow(bandwidth=10)
    result = evaluate(detector, X, [30, 60], RandIndex())
    assert list(result) == ["test_RandIndex", "fit_time", "pred_time"]
    assert result["test_RandIndex"].tolist() == [1]
    assert (result[["fit_time", "pred_time"]] > 0).all(axis=None)
    assert not detector.is_fitted


def test_ruptures_in_one_line():
    result = evaluate(
        lambda X: ruptures.Binseg().fit_predict(X, n_bkps=2), X.to_numpy(), [30, 60]
    )
    assert result["test_Covering"].tolist() == [1]


def test_names_of_metrics():
    both = [RandIndex(), RandIndex(discrete=True)]
    listed = evaluate(Fixed([4]), X[:10], [5], both).iloc[0, :2]
    assert listed.to_dict() == pytest.approx(
        {"test_RandIndex": 0.82, "test_RandIndex_2": 0.8}
    )
    assert "test_mine" in evaluate(Fixed(), X, [5], {"mine": Covering()})
    assert list(evaluate(Fixed(), X))[:2] == ["test_BIC", "test_RSquaredIndex"]


def test_without_cv_the_truth_is_hidden():
    seen = []
    evaluate(spy(seen), X, [30, 60])
    assert seen == [(list(range(90)), None)]
    with pytest.raises(ValueError, match="cv"):
        evaluate(spy(seen, learning_type="supervised"), X, [30, 60], error_score=0)


def test_with_cv_the_truth_is_cut():
    seen = []
    detector = spy(seen, learning_type="supervised").set_params(points=[5])
    result = evaluate(detector, X, [30, 50, 60, 85], RandIndex(), CV)
    assert [(index[0], index[-1], y["ilocs"].tolist()) for index, y in seen] == [
        (0, 39, [30]),
        (30, 69, [20, 30]),
    ]
    pred = [0] * 5 + [1] * 15
    expected = [reference.rand([0] * cut + [1] * (20 - cut), pred) for cut in (10, 15)]
    assert result["test_RandIndex"].tolist() == pytest.approx(expected)


def test_a_segmenter_is_given_segments_and_a_window_may_have_holes():
    seen, labels = [], list("aabbaabbac")
    cv = SingleWindowSplitter(fh=[1, 4, 5], window_length=5)
    result = evaluate(
        spy(seen, task="segmentation", learning_type="supervised"),
        X[:10],
        labels,
        RandIndex(use_loc=False),
        cv,
    )
    assert seen[0][1].equals(intervals([(0, 2), (2, 4), (4, 5)], labels=list("aba")))
    assert result["test_RandIndex"].tolist() == pytest.approx([5 / 9])


def test_a_detector_cannot_spoil_the_series():
    def in_place(values):
        values[:] = 0
        return [2]

    values = np.array([1.0, 3, 7, 9])
    assert evaluate(in_place, values, scoring=RSquaredIndex()).iloc[0, 0] == 0.9
    assert values.tolist() == [1, 3, 7, 9]


@pytest.mark.parametrize("cv", [SingleWindowSplitter(fh=1), LeaveOneOut()])
def test_test_windows_of_one_sample_have_no_segments(cv):
    with pytest.raises(ValueError, match="splits each series in time"):
        evaluate(Fixed(), X, [30], Covering(), cv=cv)
    with pytest.warns(UserWarning, match="splits each series in time"):
        result = evaluate(lambda X: [True], X, X > -1e9, EventRecall(), cv=cv)
    assert (result["test_EventRecall"] == 1).all()


def test_error_score():
    with pytest.raises(ValueError, match="beyond"):
        evaluate(Fixed([500]), X, [30])
    with pytest.warns(FitFailedWarning, match="beyond"):
        assert evaluate(Fixed([500]), X, [30], error_score=-1).iloc[0, 0] == -1
    with pytest.raises(ValueError, match="y_true"):
        evaluate(Fixed(), X, [500], error_score=-1)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"detector": Fixed}, TypeError, "instance"),
        ({"X": 90}, TypeError, "values"),
        ({"scoring": Covering}, TypeError, "instances"),
        ({"scoring": []}, ValueError, "empty"),
        ({"scoring": Covering(), "y": None}, TypeError, "y is None"),
        ({"cv": 3}, TypeError, "cv"),
        ({"cv": PlusTrain(CV)}, ValueError, "overlap"),
        ({"error_score": "ignore"}, ValueError, "error_score"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        evaluate(**{"detector": Fixed(), "X": X, "y": [30]} | arguments)


def test_several_metrics_share_one_merge(monkeypatch):
    merges, union = [], overlay.union
    monkeypatch.setattr(overlay, "union", lambda e: merges.append(e) or union(e))
    score_all([30], [20], X)
    assert len(merges) == 1


def test_fit_gets_a_copy():
    class Spoils(Fixed):
        def _fit(self, X, y=None):
            X.iloc[:] = 0
            return self

    values = pd.DataFrame({"x": [1.0, 3, 7, 9]})
    assert evaluate(Spoils([2]), values, scoring=RSquaredIndex()).iloc[0, 0] == 0.9
    DetectorGridSearch(Spoils(), {"points": [[2]]}).fit(values)
    assert values["x"].tolist() == [1, 3, 7, 9]


@pytest.mark.parametrize(
    ("task", "events", "expected"),
    [
        (
            "segmentation",
            [(5, 9), (20, 30)],
            [pd.Interval(5, 9, "left"), pd.Interval(20, 30, "left")],
        ),
        ("anomaly_detection", [(5, 6), (20, 21)], [5, 20]),
        ("change_point_detection", [(5, 9), (20, 30)], [5, 9, 20, 30]),
    ],
)
def test_fit_gets_a_row_per_event(task, events, expected):
    seen = []
    evaluate(
        spy(seen, task=task, learning_type="supervised"), X, intervals(events), cv=CV
    )
    assert [y["ilocs"].tolist() for _, y in seen] == [expected, []]


def test_an_unsupervised_pipeline_gets_no_truth():
    pipeline = DetectorPipeline([Detrender(), Fixed([20])])
    cv = SingleWindowSplitter(fh=range(1, 51))
    assert evaluate(pipeline, X, [30, 60], Covering(), cv).iloc[0, 0] == 1


def test_a_polars_series_reaches_a_detector_with_its_columns():
    frame = pl.DataFrame({"level": X.tolist()})
    result = evaluate(lambda X: [X["level"].diff().idxmax()], frame, [30])
    assert result["test_Covering"].tolist() == [1]


def test_expanding_windows_take_no_array_each():
    values = pd.Series(np.zeros(100_000))
    cv = ExpandingWindowSplitter(
        fh=range(1, 101), initial_window=1000, step_length=1000
    )
    tracemalloc.start()
    assert len(evaluate(lambda X: [], values, [], Covering(), cv)) == 99
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 10 * values.nbytes


def test_error_score_replaces_only_the_score_that_failed():
    with pytest.warns(FitFailedWarning, match="Accuracy"):
        result = evaluate(
            Fixed([4]),
            np.zeros(10),
            list("aaaaabbbbb"),
            [Covering(), Accuracy()],
            error_score=0,
        )
    assert result.iloc[0, :2].tolist() == pytest.approx([49 / 60, 0])


@pytest.mark.parametrize("y_pred", [[5], pd.DataFrame({"start": [0], "end": [5]})])
def test_a_segmentation_in_place_of_the_detector_is_sent_to_score_all(y_pred):
    # A user may also have passed the arguments in the order of a metric's call.
    for arguments in (y_pred, np.zeros(10), [4]), ([4], y_pred, np.zeros(10)):
        with pytest.raises(TypeError, match="score_all"):
            evaluate(*arguments)
