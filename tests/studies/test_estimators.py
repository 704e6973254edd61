"""Estimators of other libraries as detectors, and sktime's pretrained ones."""

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, OutlierMixin, clone
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.covariance import EllipticEnvelope
from sklearn.ensemble import IsolationForest
from sklearn.frozen import FrozenEstimator
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier, LocalOutlierFactor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sktime.detection.dummy import DummyPretrainedAnomalies
from sktime.split import SingleWindowSplitter

from sktime_segmetrics import (
    BIC,
    Accuracy,
    BoundaryF1,
    EventF1,
    EventRecall,
    LabelledSeries,
    RandIndex,
    Tuned,
    as_scorer,
    benchmark,
    evaluate,
    load_predictions,
)
from tests import reference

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


MASK = np.isin(range(200), range(100, 110)).astype(int)
FAULTY = np.random.default_rng(0).normal(size=(200, 1)) + 20 * MASK[:, None]
HEALTHY = np.random.default_rng(1).normal(size=(200, 1))


def score(detector, metric, X=FAULTY, y=MASK):
    return evaluate(detector, X, y, metric)[f"test_{metric.name}"][0]


class Gives(BaseEstimator):
    def __init__(self, output=None):
        self.output = output

    def fit(self, X, y=None):
        self.fitted_ = True
        return self

    def predict(self, X):
        return (
            np.resize(self.output, len(X)) if np.isscalar(self.output) else self.output
        )


class GivesOutliers(OutlierMixin, Gives):
    pass


class LikePyOD(Gives):
    """Has the tag of an outlier detector, and gives 1 for an alarm."""

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.estimator_type = "outlier_detector"
        return tags


def test_class_metrics_see_1_for_an_outlier(tmp_path):
    perfect = EllipticEnvelope(contamination=0.05)
    assert score(perfect, Accuracy()) == 1
    fitted = clone(perfect).fit(FAULTY)
    assert as_scorer(Accuracy())(fitted, FAULTY, MASK) == 1
    with pytest.raises(ValueError, match="has the label -1"):
        as_scorer(Accuracy())(fitted, FAULTY, 1 - 2 * MASK)

    series = [LabelledSeries("x", FAULTY, MASK)]
    benchmark({"d": perfect}, series, EventF1()).save(tmp_path / "study.json")
    again = benchmark(load_predictions(tmp_path / "study.json"), series, Accuracy())
    assert again.per_series()["d"].item() == 1


def test_an_outlier_detector_without_alarms_finds_nothing():
    scorer = as_scorer(EventRecall())
    assert scorer(GivesOutliers(1), FAULTY, MASK) == 0
    search = GridSearchCV(GivesOutliers(), {"output": [1]}, scoring=as_scorer(BIC()))
    assert score(search, EventRecall()) == 0
    with pytest.raises(ValueError, match="gives 0"):
        scorer(GivesOutliers(MASK), FAULTY, MASK)


@pytest.mark.parametrize("output", [MASK, 1])
def test_a_1_of_pyod_is_an_alarm(output):
    assert score(LikePyOD(output), EventRecall()) == 1
    assert as_scorer(EventRecall())(LikePyOD(output), FAULTY, MASK) == 1


def test_a_scorer_reads_labels_only_if_each_row_has_one():
    scorer = as_scorer(RandIndex())
    true, pred = np.repeat([0, 1, 2], [5, 105, 10]), np.repeat([0, 1, 2], 40)
    assert scorer(Gives([40, 80]), FAULTY[:120], [5, 110]) == pytest.approx(
        reference.rand(true, pred)
    )
    classifier = KNeighborsClassifier(1).fit([[0], [1]], [40, 80])
    assert scorer(classifier, [[0], [1]], [5, 110]) == 1


@pytest.mark.parametrize(
    "index",
    [
        [0, 1, 2, 50],
        pd.to_datetime(["2024", "2025", "2026", "2099"]),
        pd.MultiIndex.from_product([["a", "b"], [0, 1]]),
    ],
)
def test_a_scorer_counts_the_rows_of_a_fold(index):
    X = pd.DataFrame(FAULTY[:4], index)
    assert as_scorer(RandIndex())(Gives([0, 0, 0, 1]), X, [0, 0, 1, 1]) == 0.625


def test_a_trained_outlier_detector_must_be_frozen_or_cloned():
    model = LocalOutlierFactor(novelty=True)
    trained = clone(model).fit(HEALTHY)
    pipeline = make_pipeline(StandardScaler(), model).fit(HEALTHY)
    for each in trained, pipeline, LikePyOD(1).fit(HEALTHY):
        with pytest.raises(ValueError, match=r"FrozenEstimator.*clone"):
            score(each, EventRecall())
        assert score(FrozenEstimator(each), EventRecall()) == 1
    assert score(make_pipeline(FrozenEstimator(trained)), EventRecall()) == 1
    assert score(clone(EllipticEnvelope().fit(HEALTHY)), EventRecall()) == 1


def test_other_fitted_estimators_run():
    assert score(KMeans(2, n_init=2).fit(HEALTHY), RandIndex()) == 1
    assert score(Gives(MASK).fit(HEALTHY), RandIndex()) == 1
    cannot_predict = LocalOutlierFactor(30, contamination=0.05).fit(HEALTHY)
    assert score(cannot_predict, EventRecall()) == 1


@pytest.mark.parametrize("model", [KMeans(2, n_init=2), GaussianMixture(2)])
def test_no_cluster_is_an_alarm_until_a_function_picks_it(model):
    with pytest.raises(ValueError, match="by chance") as refusal:
        score(model, EventF1())
    with pytest.raises(ValueError, match="by chance"):
        as_scorer(EventF1())(clone(model).fit(FAULTY), FAULTY, MASK)
    advice = eval(
        str(refusal.value).split("`")[1], {"model": model, "pd": pd, "np": np}
    )
    for X in FAULTY, pd.Series(FAULTY[:, 0]), pd.DataFrame(FAULTY):
        assert score(advice, EventF1(), X) == 1


def test_the_lone_spikes_of_a_mixture_are_a_state():
    spikes = np.isin(range(200), [30, 90, 150])
    X, y = HEALTHY + 30 * spikes[:, None], np.where(spikes, "spike", "calm")
    assert score(GaussianMixture(2, random_state=0), RandIndex(), X, y) == 1
