"""The two seed metrics in sktime's evaluators, which pass no ``X``."""

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.model_selection import KFold, ShuffleSplit, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.utils import shuffle
from sktime.benchmarking.classification import ClassificationBenchmark
from sktime.classification.dummy import DummyClassifier
from sktime.classification.feature_based import SummaryClassifier
from sktime.classification.model_evaluation import evaluate
from sktime.classification.model_selection import TSCGridSearchCV
from sktime.datasets import load_unit_test
from sktime.datatypes import convert_to
from sktime.exceptions import NotFittedError
from sktime.forecasting.model_evaluation import evaluate as evaluate_forecaster
from sktime.forecasting.naive import NaiveForecaster
from sktime.split import ExpandingWindowSplitter

from sktime_segmetrics import Accuracy, RandIndex, RSquaredIndex, chance, score_all
from tests import reference

PANEL, Y = load_unit_test(return_type="numpy3D")
CV = KFold(3, shuffle=True, random_state=0)
CLASSIFIER = SummaryClassifier(estimator=KNeighborsClassifier(3))


def by_hand(X, y):
    scores = {"RandIndex": [], "RSquaredIndex": []}
    for train, test in CV.split(y):
        pred = CLASSIFIER.clone().fit(X[train], y[train]).predict(X[test])
        scores["RandIndex"].append(reference.rand(y[test], pred))
        scores["RSquaredIndex"].append(reference.r_squared(X[test, 0], pred))
    return {name: pytest.approx(each) for name, each in scores.items()}


@pytest.fixture(scope="module")
def expected():
    return by_hand(PANEL, Y)


def evaluated(X, y, metric, cv=CV):
    result = evaluate(CLASSIFIER, cv, X, y, [RandIndex(), metric])
    return {
        name: result[f"test_{name}"].tolist() for name in ("RandIndex", metric.name)
    }


@pytest.mark.parametrize(
    "form", ["numpy3D", "pd-multiindex", "nested_univ", "polars_panel"]
)
def test_evaluate(form, expected):
    X = convert_to(PANEL, form)
    assert evaluated(X, Y, RSquaredIndex(X=X, y=Y)) == expected


def test_labels_with_an_index_of_their_own(expected):
    y = pd.Series(Y, range(100, 142))
    assert evaluated(PANEL, y, RSquaredIndex(X=PANEL, y=y)) == expected
    X, y = shuffle(PANEL, pd.Series(Y), random_state=0)
    assert evaluated(X, y, RSquaredIndex(X=X, y=y)) == by_hand(X, y.to_numpy())


PART_X, _, PART_Y, _ = train_test_split(PANEL, Y, random_state=0)
HOLDS_ALL = RSquaredIndex(X=PANEL, y=Y)


@pytest.mark.parametrize(
    ("X", "y", "metric", "cv", "cause"),
    [
        (PART_X, PART_Y, HOLDS_ALL, CV, "from other data"),
        (PANEL, Y, HOLDS_ALL, ShuffleSplit(3, random_state=0), "not in the order"),
        (PANEL, pd.Series(Y, range(100, 142)), HOLDS_ALL, CV, "from other data"),
        (PANEL, Y, RSquaredIndex(X=PART_X, y=Y), CV, "has 31 rows"),
        (PANEL, Y, RSquaredIndex(X=PANEL * np.inf, y=Y), CV, "infinite"),
        (PANEL, Y, RSquaredIndex(X=PANEL), CV, r"RSquaredIndex\(X=X, y=y\)"),
        (PANEL, Y, RSquaredIndex(), CV, r"RSquaredIndex\(X=X, y=y\)"),
    ],
)
def test_a_fold_that_cannot_be_found_gets_nan(X, y, metric, cv, cause):
    with pytest.warns(UndefinedMetricWarning, match=cause):
        scores = evaluated(X, y, metric, cv)
    assert np.isnan(scores["RSquaredIndex"]).all()
    assert np.isfinite(scores["RandIndex"]).all()


def test_a_grid_search_on_other_data_chooses_nothing():
    search = TSCGridSearchCV(
        CLASSIFIER, {"estimator__n_neighbors": [3]}, HOLDS_ALL, cv=CV
    )
    with (
        pytest.warns(UndefinedMetricWarning, match="from other data"),
        pytest.raises(NotFittedError),
    ):
        search.fit(PART_X, PART_Y)


def test_the_labels_of_a_forecast_are_no_change_points():
    y = pd.Series([1.0, 2, 3] * 16)
    cv = ExpandingWindowSplitter([1, 2, 3], initial_window=36, step_length=3)

    def scores(metric):
        result = evaluate_forecaster(NaiveForecaster(sp=3), cv, y, scoring=metric)
        return result["test_RSquaredIndex"].tolist()

    assert scores(RSquaredIndex(X=y, y=y)) == [1] * 4
    with pytest.warns(UndefinedMetricWarning, match="y=y"):
        assert np.isnan(scores(RSquaredIndex(X=y))).all()


@pytest.mark.parametrize("metric", [RandIndex(), HOLDS_ALL])
def test_grid_search(metric, expected):
    grid = {"estimator__n_neighbors": [3]}
    search = TSCGridSearchCV(CLASSIFIER, grid, metric, cv=CV, error_score="raise")
    results = search.fit(PANEL, Y).cv_results_
    folds = [results[f"split{i}_test_score"][0] for i in range(3)]
    assert folds == expected[metric.name]


def test_classification_benchmark(expected):
    benchmark = ClassificationBenchmark()
    benchmark.add_estimator(CLASSIFIER)
    benchmark.add_task((PANEL, Y), CV, [RandIndex(), HOLDS_ALL])
    benchmark.add_task((PART_X, PART_Y), CV, [RandIndex(), HOLDS_ALL], "other")
    with pytest.warns(UndefinedMetricWarning, match="from other data"):
        row, other = benchmark.run().to_dict("records")
    assert np.isnan(other["RSquaredIndex_mean"])
    for name, scores in expected.items():
        assert [row[f"{name}_fold_{i}_test"] for i in range(3)] == scores


VALUES = np.array([1.0, 3, 7, 9, 20, 50])
LABELS = [0, 0, 1, 1]


@pytest.mark.parametrize(
    ("index", "fold", "rows"),
    [
        (range(6), [0, 2, 3, 5], [0, 2, 3, 5]),
        (range(1, 7), [1, 3, 4, 6], [0, 2, 3, 5]),
        (list("abcdef"), list("abdf"), [0, 1, 3, 5]),
    ],
)
def test_the_index_of_the_truth_names_the_rows(index, fold, rows):
    # X goes with y by position, whatever its own index.
    y = pd.Series(list("xyxyxy"), index)
    metric = RSquaredIndex(X=pd.Series(VALUES, range(6, 0, -1)), y=y)
    expected = pytest.approx(reference.r_squared(VALUES[rows, None], LABELS))
    assert metric(y.loc[fold], LABELS) == expected
    assert score_all(y.loc[fold], LABELS, scoring=metric).item() == expected


def test_a_fold_that_fits_two_sets_of_rows_is_not_guessed():
    y = pd.Series(list("xyxyxy"), [2, 3, 4, 5, 0, 1])
    with pytest.warns(UndefinedMetricWarning, match="two sets of rows"):
        assert np.isnan(RSquaredIndex(X=VALUES, y=y)(y[:4], LABELS))


def test_a_row_that_is_twice_in_the_index_is_not_guessed():
    y = pd.Series(list("xyyxyx"), [0, 1, 2, 0, 1, 2])
    with pytest.warns(UndefinedMetricWarning, match="from other data"):
        assert np.isnan(RSquaredIndex(X=VALUES, y=y)(y[2:], LABELS))


@pytest.mark.parametrize("form", ["numpy3D", "nested_univ"])
def test_a_grid_search_takes_labels_in_pandas(form):
    X, _, y, _ = train_test_split(convert_to(PANEL, form), pd.Series(Y), random_state=0)
    metric = RSquaredIndex(X=X, y=y)
    search = TSCGridSearchCV(CLASSIFIER, {"estimator__n_neighbors": [3]}, metric, cv=CV)
    results = search.fit(X, y).cv_results_
    folds = [results[f"split{i}_test_score"][0] for i in range(3)]
    assert folds == by_hand(PANEL[y.index], y.to_numpy())["RSquaredIndex"]


def test_a_fold_reads_only_its_own_series():
    X = [pd.Series(each) for each in PANEL[:6, 0]] + [pd.Series(["not a number"])]
    y = pd.Series(list("xyxyxyx"))
    expected = reference.r_squared(PANEL[1:5, 0], LABELS)
    assert RSquaredIndex(X=X, y=y)(y[1:5], LABELS) == pytest.approx(expected)


def test_labels_for_all_rows_keep_their_meaning():
    labels = [0, 0, 1, 1, 2, 2]
    expected = pytest.approx(reference.r_squared(VALUES[:, None], labels))
    assert RSquaredIndex(X=VALUES)(pd.Series(labels), labels) == expected
    assert RSquaredIndex(X=VALUES, y=labels)(labels) == expected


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


def test_a_fold_that_could_be_change_points_gets_no_other_metrics_score():
    # The folds are 0 : 1 and 1 : 0, as the commoner class is never the one left out.
    X, y, cv = PANEL[:4], np.array([0, 1, 0, 1]), KFold(4)
    with pytest.warns(UndefinedMetricWarning, match="change points or labels"):
        result = evaluate(DummyClassifier(), cv, X, y, [Accuracy(), RandIndex()])
    assert result["test_Accuracy"].tolist() == [0] * 4
    assert result["test_RandIndex"].isna().all()
    with pytest.raises(ValueError, match="change points or labels"):
        RandIndex()([30, 60], [31, 59])
