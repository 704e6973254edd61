"""Estimators of other libraries as detectors, and sktime's pretrained ones."""

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.ensemble import IsolationForest
from sklearn.mixture import GaussianMixture
from sklearn.neighbors import LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sktime.detection.dummy import DummyPretrainedAnomalies
from sktime.split import SingleWindowSplitter

from sktime_segmetrics import (
    BoundaryF1,
    EventF1,
    EventRecall,
    LabelledSeries,
    RandIndex,
    Tuned,
    benchmark,
    evaluate,
)

STATES = np.repeat([0, 1, 0, 1], 25)
X = pd.Series(10 * STATES + np.sin(range(100)))


class Threshold:
    """Has ``fit`` and ``predict``, and refuses to be fitted twice."""

    def fit(self, X):
        assert not hasattr(self, "level")
        self.level = np.asarray(X).mean()

    def predict(self, X):
        return np.asarray(X)[:, 0] > self.level


@pytest.mark.parametrize("cv", [None, SingleWindowSplitter(range(1, 41))])
@pytest.mark.parametrize("values", [X, X.to_numpy(), X.to_frame("v")])
@pytest.mark.parametrize(
    "detector",
    [KMeans(2, n_init=2), AgglomerativeClustering(2), GaussianMixture(2), Threshold()],
)
def test_an_estimator_is_a_detector(detector, values, cv):
    before = dict(vars(detector))
    series = [LabelledSeries(name, values, STATES) for name in "ab"]
    result = benchmark({"d": detector}, series, RandIndex(), cv, baseline=False)
    assert result.scores["RandIndex"].tolist() == [1, 1]
    assert vars(detector) == before


def test_with_cv_an_estimator_learns_from_the_training_window():
    cv = SingleWindowSplitter(range(1, 21))  # all of it lies above the earlier mean
    assert evaluate(Threshold(), X, STATES, RandIndex(), cv)["test_RandIndex"][0] == 1


def test_scikit_learns_labels_need_no_explaining():
    spikes = pd.Series(np.isin(range(100), [30, 60]) * 9.0)
    forest = IsolationForest(n_estimators=20, random_state=0)
    assert evaluate(forest, spikes, [30, 60], EventF1())["test_EventF1"][0] == 1
    clusters = evaluate(KMeans(2, n_init=2), spikes, [30, 31, 60, 61], BoundaryF1(0))
    assert clusters["test_BoundaryF1"][0] == 1


def test_a_pipeline_is_read_as_its_last_step():
    outliers = make_pipeline(StandardScaler(), LocalOutlierFactor())
    ramp = np.arange(100.0)
    spike = np.where(ramp == 30, 900, ramp)
    # On the ramp it gives only 1s, which mean that all is normal.
    for values, found in (ramp, 0), (spike, 1):
        result = evaluate(outliers, values, [30], EventRecall())
        assert result["test_EventRecall"][0] == found
    clusters = make_pipeline(StandardScaler(), KMeans(2, n_init=2, random_state=0))
    result = evaluate(clusters, spike, [30, 31], BoundaryF1(0))
    assert result["test_BoundaryF1"][0] == 1


def test_an_estimator_is_tuned_by_set_params():
    series = [LabelledSeries(name, X, STATES) for name in "ab"]
    tuned = Tuned(KMeans(n_init=2), {"n_clusters": [1, 2, 5]})
    assert benchmark({"t": tuned}, series).best_params("t") == {"n_clusters": 2}
    with pytest.raises(ValueError, match="clusterz"):
        benchmark({"t": Tuned(KMeans(), {"clusterz": [1]})}, series)
    with pytest.raises(TypeError, match="set_params"):
        benchmark({"t": Tuned(Threshold(), {"level": [1]})}, series)


def test_a_pretrained_detector_keeps_what_it_learnt():
    panel = pd.DataFrame({"v": 0.0}, pd.MultiIndex.from_product([["a"], range(50)]))
    events = pd.DataFrame({"ilocs": [7]}, pd.MultiIndex.from_tuples([("a", 0)]))
    detector = DummyPretrainedAnomalies()
    with pytest.raises(ValueError, match="supervised"):
        evaluate(detector, X, [49, 99], EventF1())
    detector.pretrain(panel, events)  # one event in 50 samples
    assert evaluate(detector, X, [49, 99], EventF1())["test_EventF1"][0] == 1
