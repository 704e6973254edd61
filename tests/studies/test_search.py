import numpy as np
import pandas as pd
import pytest
from sktime.detection.costs import GaussianCost, L2Cost
from sktime.detection.dummy import DummyPretrainedAnomalies
from sktime.detection.moving_window import MovingWindow
from sktime.split import SlidingWindowSplitter
from sktime.utils import check_estimator

from sktime_segmetrics import (
    CalinskiHarabasz,
    Covering,
    DaviesBouldin,
    DetectorGridSearch,
    HausdorffDistance,
    LabelledSeries,
    RandIndex,
    benchmark,
    evaluate,
)
from tests import reference
from tests.detectors import Fixed, runs, spy
from tests.forms import ilocs

X = pd.Series(np.repeat([0.0, 9, 4], 30) + np.random.default_rng(0).normal(size=90))
GRID = {"points": [[], [500], [10], [30, 60], [15, 30, 45, 60, 75]]}


def test_conformance():
    results = check_estimator(DetectorGridSearch, raise_exceptions=True, verbose=False)
    assert any("test_predict_segments" in name for name in results)


def test_covering_with_the_truth_and_bic_without():
    search = DetectorGridSearch(Fixed(), GRID).fit(X, [10])
    assert (search.best_params_, search.best_score_) == ({"points": [10]}, 1)
    assert search.cv_results_["rank_test_Covering"].tolist() == [2, 5, 1, 3, 4]
    assert "beyond" in search.cv_results_["error"][1]
    assert search.fit(X).predict(X)["ilocs"].tolist() == [30, 60]
    labels = np.repeat([0, 1, 2], 30).tolist()
    assert search.best_score_ == pytest.approx(reference.bic([[x] for x in X], labels))


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.UndefinedMetricWarning")
@pytest.mark.parametrize(
    "metric", [Covering(), HausdorffDistance(), CalinskiHarabasz(), DaviesBouldin()]
)
def test_direction_and_never_nan(metric):
    search = DetectorGridSearch(Fixed(), GRID, metric, backend="threading")
    assert search.fit(X, [30, 60]).best_estimator_.points == [30, 60]


def test_a_real_detector_with_nested_parameters():
    grid = {"change_score": [L2Cost(), GaussianCost()], "penalty": [1e-3, 30, 1e6]}
    search = DetectorGridSearch(MovingWindow(bandwidth=10), grid).fit(X, [30, 60])
    assert search.best_params_["penalty"] == 30
    assert not search.detector.is_fitted


def test_a_value_that_the_detector_refuses_costs_one_candidate():
    search = DetectorGridSearch(MovingWindow(), {"bandwidth": [0, 10]}).fit(X, [30, 60])
    assert search.best_params_ == {"bandwidth": 10}
    assert "bandwidth" in search.cv_results_["error"][0]


def test_no_usable_candidate():
    with pytest.raises(ValueError, match=r"No candidate.*beyond"):
        DetectorGridSearch(Fixed(), {"points": [[500]]}).fit(X)
    with pytest.raises(ValueError, match="pointz"):
        DetectorGridSearch(Fixed(), {"pointz": [[5]]}).fit(X)


def test_in_a_benchmark_it_never_sees_the_truth_that_scores_it():
    series = [LabelledSeries("s", X, [10])]
    detectors = {
        "free": DetectorGridSearch(Fixed(), GRID),
        "told": DetectorGridSearch(Fixed(), GRID, Covering()),
    }
    result = benchmark(detectors, series)
    assert result.predictions["free", "s"].change_points.tolist() == [30, 60]
    assert "cv" in result.scores["error"][1]


def test_with_cv_it_is_tuned_on_the_training_states():
    # Against the states "aba" no cut beats two cuts; against "abc" it would not.
    labels = [*"a" * 14, *"b" * 2, *"a" * 14, *"c" * 60]
    search = DetectorGridSearch(Fixed(), {"points": [[14, 16], []]}, RandIndex())
    cv = SlidingWindowSplitter(fh=range(1, 61), window_length=30)
    result = benchmark({"d": search}, [LabelledSeries("s", X, labels)], cv=cv)
    assert result.predictions["d", "s", 0].n_segments == 1


def test_a_supervised_detector_is_tuned_by_folds():
    seen = []
    detector = spy(seen, learning_type="supervised")
    with pytest.raises(ValueError, match="cv"):
        DetectorGridSearch(detector, {"points": [[10]]}).fit(X, [40])
    cv = SlidingWindowSplitter(fh=range(1, 31), window_length=30, step_length=30)
    search = DetectorGridSearch(detector, {"points": [[20], [10]]}, cv=cv).fit(
        X, [40, 70]
    )
    assert search.best_params_ == {"points": [10]}
    assert seen[-1][1]["ilocs"].tolist() == [40, 70]


def test_folds_are_averaged():
    cv = SlidingWindowSplitter(fh=range(1, 31), window_length=30, step_length=30)
    grid = {"points": [[10], [14]]}
    search = DetectorGridSearch(Fixed(), grid, HausdorffDistance(), cv=cv).fit(
        X, [40, 80]
    )
    assert search.cv_results_["mean_test_HausdorffDistance"].tolist() == [5, 5]


def test_a_misspelt_parameter_in_one_dict_stops_all_runs(tmp_path):
    grid = [{"points": [[30]]}, {"pointz": [[60]]}]
    with pytest.raises(ValueError, match="pointz"):
        DetectorGridSearch(Fixed(log=tmp_path / "log"), grid).fit(X)
    assert runs(tmp_path / "log") == 0


def test_a_search_that_has_seen_a_truth_is_not_tuned_again():
    search = DetectorGridSearch(Fixed(), GRID).fit(X, [10])
    with pytest.raises(ValueError, match="best_estimator_"):
        evaluate(search, X, [10])
    assert evaluate(search.best_estimator_, X, [10]).iloc[0, 0] == 1


def test_a_panel_points_to_tuned():
    for panel in np.zeros((3, 1, 20)), pd.concat({"a": X, "b": X}), [X.to_frame()] * 2:
        with pytest.raises(ValueError, match="Tuned"):
            DetectorGridSearch(Fixed(), GRID).fit(panel)


@pytest.mark.parametrize("pretrain_the_search", [False, True])
def test_pretraining_is_kept(pretrain_the_search):
    panel = pd.concat({"a": X.to_frame(), "b": X.to_frame()})
    events = ilocs([9] * 6).set_index(
        [np.array(["a", "b"] * 3), np.arange(6)]
    )  # one in 30 samples
    detector = DummyPretrainedAnomalies()
    cv = SlidingWindowSplitter(fh=range(1, 46), window_length=45)
    search = DetectorGridSearch(detector, {"random_state": [0, 1]}, cv=cv)
    (search if pretrain_the_search else detector).pretrain(panel, events)
    assert search.clone().fit(X, [50]).predict(X)["ilocs"].tolist() == [29, 59, 89]
