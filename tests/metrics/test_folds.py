"""The two seed metrics in sktime's evaluators, which pass no ``X``."""

import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import KFold
from sklearn.neighbors import KNeighborsClassifier
from sktime.benchmarking.classification import ClassificationBenchmark
from sktime.classification.feature_based import SummaryClassifier
from sktime.classification.model_evaluation import evaluate
from sktime.classification.model_selection import TSCGridSearchCV
from sktime.datasets import load_unit_test

from sktime_segmetrics import RandIndex, RSquaredIndex, chance, score_all
from tests import reference

PANEL, Y = load_unit_test(return_type="numpy3D")
CV = KFold(3, shuffle=True, random_state=0)
CLASSIFIER = SummaryClassifier(estimator=KNeighborsClassifier(3))


@pytest.fixture(scope="module")
def expected():
    scores = {"RandIndex": [], "RSquaredIndex": []}
    for train, test in CV.split(Y):
        pred = CLASSIFIER.clone().fit(PANEL[train], Y[train]).predict(PANEL[test])
        scores["RandIndex"].append(reference.rand(Y[test], pred))
        scores["RSquaredIndex"].append(reference.r_squared(PANEL[test, 0], pred))
    return {name: pytest.approx(each) for name, each in scores.items()}


@pytest.mark.parametrize("form", ["numpy3D", "pd-multiindex", "nested_univ"])
def test_evaluate(form, expected):
    X, _ = load_unit_test(return_type=form)
    scoring = [RandIndex(), RSquaredIndex(X=X)]
    result = evaluate(CLASSIFIER, CV, X, Y, scoring, error_score="raise")
    assert {name: result[f"test_{name}"].tolist() for name in expected} == expected


@pytest.mark.parametrize("metric", [RandIndex(), RSquaredIndex(X=PANEL)])
def test_grid_search(metric, expected):
    grid = {"estimator__n_neighbors": [3]}
    search = TSCGridSearchCV(CLASSIFIER, grid, metric, cv=CV, error_score="raise")
    results = search.fit(PANEL, Y).cv_results_
    folds = [results[f"split{i}_test_score"][0] for i in range(3)]
    assert folds == expected[metric.name]


def test_classification_benchmark(expected):
    benchmark = ClassificationBenchmark()
    benchmark.add_estimator(CLASSIFIER)
    benchmark.add_task((PANEL, Y), CV, [RandIndex(), RSquaredIndex(X=PANEL)])
    [row] = benchmark.run().to_dict("records")
    for name, scores in expected.items():
        assert [row[f"{name}_fold_{i}_test"] for i in range(3)] == scores


def test_without_data_the_error_shows_how_to_hold_it():
    with pytest.raises(TypeError, match=r"RSquaredIndex\(X=X\)"):
        evaluate(CLASSIFIER, CV, PANEL, Y, RSquaredIndex(), error_score="raise")


VALUES = np.array([1.0, 3, 7, 9, 20, 50])
LABELS = [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("index", "fold", "rows"),
    [
        (range(6), [0, 2, 3, 5], [0, 2, 3, 5]),
        (range(1, 7), [0, 2, 3, 5], [0, 2, 3, 5]),  # 0 can only be a position
        (range(1, 7), [1, 3, 4, 6], [0, 2, 3, 5]),  # and 6 only a label
        (list("abcdef"), list("fbad"), [5, 1, 0, 3]),
    ],
)
def test_the_index_of_the_truth_names_the_rows(index, fold, rows):
    metric = RSquaredIndex(X=pd.Series(VALUES, index))
    expected = reference.r_squared(VALUES[rows, None], LABELS)
    assert metric(pd.Series(list("xyxy"), fold), LABELS) == pytest.approx(expected)


@pytest.mark.parametrize("fold", [[1, 2, 3, 5], [1, 2, 3, 50]])
def test_an_index_with_two_readings_or_none_is_refused(fold):
    metric = RSquaredIndex(X=pd.Series(VALUES, range(1, 7)))
    with pytest.raises(ValueError, match="from 0"):
        metric(pd.Series(LABELS, fold), LABELS)


def test_change_points_keep_their_meaning():
    expected = reference.r_squared(VALUES[:, None], [0, 0, 1, 1, 2, 2])
    for true in pd.Series([1, 3]), pd.DataFrame({"ilocs": [3, 3]}):
        assert RSquaredIndex(X=VALUES)(true, [2, 4]) == pytest.approx(expected)


def test_score_all_and_chance_call_a_metric_as_it_is_called_alone():
    expected = pytest.approx(reference.r_squared(VALUES[:, None], [0] * 4 + [1] * 2))
    assert score_all(None, [4], scoring=RSquaredIndex(X=VALUES)).item() == expected
    assert chance(RSquaredIndex(X=VALUES), None, [4], draws=5).score == expected
    expected = pytest.approx(reference.r_squared(PANEL[:, 0], Y))
    assert score_all(Y, Y, PANEL, RSquaredIndex()).item() == expected
