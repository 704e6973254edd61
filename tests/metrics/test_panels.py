"""A panel with one label for each series, in calls and in studies."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score
from sktime.clustering.compose import SklearnClustererPipeline
from sktime.datasets import load_arrow_head
from sktime.datatypes import convert_to
from sktime.split import SingleWindowSplitter
from sktime.transformations.compose import Id

from sktime_segmetrics import (
    BoundaryF1,
    ClassF1,
    Covering,
    EventF1,
    LabelledSeries,
    RandIndex,
    RSquaredIndex,
    Tuned,
    as_segmentation,
    benchmark,
    confusion_matrix,
    evaluate,
    load_predictions,
    score_all,
)
from tests import reference
from tests.detectors import Fixed

FORMS = ["numpy3D", "pd-multiindex", "df-list", "nested_univ"]
ROWS = np.array([[0, 1], [1, 0], [8, 9], [9, 8]])
P = pd.DataFrame({"v": ROWS.ravel()}, pd.MultiIndex.from_product([[*"acbd"], [0, 1]]))
LABELS, R_SQUARED = [0, 0, 1, 1], 128 / 130


def in_form(form):
    return convert_to(ROWS[:, None], form)


def test_labels_in_another_order_than_the_series_are_asked_about():
    nested = in_form("nested_univ").set_axis([*"acbd"])
    high = P.groupby(level=0)["v"].mean() > 5
    for X in P, nested:
        for metric in RSquaredIndex(), RandIndex():
            with pytest.raises(ValueError, match="differ in their index"):
                metric(LABELS, high, X)
        for labels in LABELS, pd.Series(LABELS), high[[*"acbd"]]:
            assert RSquaredIndex()(labels, X=X) == pytest.approx(R_SQUARED)


def test_several_levels_name_a_series():
    X = pd.concat({"site": P})
    high = X.groupby(level=[0, 1], sort=False)["v"].mean() > 5
    assert RSquaredIndex()(high, X=X) == pytest.approx(R_SQUARED)
    with pytest.raises(ValueError, match="differ in their index"):
        RSquaredIndex()(high.sort_index(), X=X)


@pytest.mark.parametrize("form", FORMS)
def test_metrics_of_states_and_classes_take_a_panel(form):
    X, pred = in_form(form), [0, 0, 0, 1]
    assert RandIndex()(LABELS, pred, X) == 0.625
    assert ClassF1("binary")(LABELS, pred, X) == pytest.approx(2 / 3)
    assert confusion_matrix(LABELS, pred, X).to_numpy().tolist() == [[2, 0], [1, 1]]
    scores = score_all(LABELS, pred, X)
    assert scores["RandIndex"] == 0.625
    assert scores["RSquaredIndex"] == pytest.approx(reference.r_squared(ROWS, pred))
    assert not {"Covering", "BoundaryF1", "Pk"} & set(scores.index)


def test_each_series_counts_once_whatever_its_name():
    X = in_form("nested_univ").set_axis([0, 1, 50, 7])
    assert RandIndex()(LABELS, [0, 0, 0, 1], X) == 0.625


@pytest.mark.parametrize(
    ("metric", "y"),
    [
        (RandIndex(), [1]),
        (RandIndex(), [0] * 8),
        (RandIndex(), pd.DataFrame({"start": [0, 2], "end": [2, 4], "label": [0, 1]})),
        (RandIndex(), P["v"] > 5),
        (Covering(), LABELS),
        (BoundaryF1(), LABELS),
        (EventF1(), LABELS),
    ],
)
def test_what_needs_an_order_points_to_from_panel(metric, y):
    with pytest.raises(ValueError, match="from_panel"):
        metric(y, y, P)


def test_huge_integers_stay_exact():
    huge = P + 2**62
    frames = [huge.loc[name] for name in "acbd"]
    nested = convert_to(ROWS[:, None] + 2**62, "nested_univ")
    for X in (
        huge,
        huge.assign(w=0.5),
        frames,
        [f.assign(w=0.5) for f in frames],
        nested,
    ):
        assert RSquaredIndex()(LABELS, X=X) == pytest.approx(R_SQUARED)


def test_series_with_other_columns_are_refused():
    frames = [pd.DataFrame(ROWS, columns=[*titles]) for titles in ("ab", "ba")]
    with pytest.raises(ValueError, match="columns"):
        RSquaredIndex()([0, 1], X=frames)


def test_noise_can_be_ignored():
    labels = as_segmentation([0, -1, 1, 1], P, ignore=[-1])
    expected = reference.r_squared(ROWS[[0, 2, 3]], [0, 1, 1])
    assert RSquaredIndex()(labels, X=P) == pytest.approx(expected)


X, Y = load_arrow_head(split="train")
ARROWS = convert_to(X, "numpy3D")[:, 0]


def k_means(k=3):
    return SklearnClustererPipeline(KMeans(k, n_init=1, random_state=0), [Id()])


def test_evaluate_runs_a_clusterer():
    labels = k_means().fit_predict(X)
    expected = {
        "test_AdjustedRandIndex": adjusted_rand_score(Y, labels),
        "test_RandIndex": reference.rand(Y, labels),
        "test_RSquaredIndex": reference.r_squared(ARROWS, labels),
    }
    scores = evaluate(k_means(), X, Y).filter(like="test_").iloc[0]
    assert scores.to_dict() == pytest.approx(expected)
    assert list(evaluate(k_means(), X).filter(like="test_")) == ["test_RSquaredIndex"]


def test_a_tuned_clusterer_is_cached_and_saved(tmp_path, capsys):
    panels = [LabelledSeries("even", X[::2], Y[::2]), LabelledSeries("all", X, Y)]
    tuned = {"k": Tuned(k_means(), {"n_clusters": [2, 3]})}
    result = benchmark(tuned, panels, cache=tmp_path)
    expected = [
        np.mean(
            [
                reference.r_squared(ARROWS[::step], k_means(k).fit_predict(X[::step]))
                for step in (1, 2)
            ]
        )
        for k in (2, 3)
    ]
    assert result.tuning("k")["RSquaredIndex"].tolist() == pytest.approx(expected)

    benchmark(tuned, panels, cache=tmp_path)
    assert "Reusing 4 of 4" in capsys.readouterr().err
    result.save(tmp_path / "study.json")
    again = benchmark(load_predictions(tmp_path / "study.json"), panels)
    assert again.per_series("RandIndex").equals(result.per_series("RandIndex"))


@pytest.mark.parametrize("form", [*FORMS, "polars_panel"])
def test_a_function_gets_its_own_copy_of_the_panel_as_it_came(form):
    panel, seen = in_form(form), []

    def spoils(X):
        seen.append(type(X))
        if form == "df-list":
            X[0].iloc[:] = 99
        if form == "nested_univ":
            X.iat[0, 0].iloc[:] = 99
        return LABELS

    evaluate(spoils, panel)
    assert seen == [type(panel)]
    assert RSquaredIndex()(LABELS, X=panel) == pytest.approx(R_SQUARED)


def test_series_of_unequal_lengths_have_no_r_squared_by_default():
    panel = [pd.Series(range(length)) for length in (2, 3, 8, 9)]
    scores = evaluate(lambda X: [len(x) > 5 for x in X], panel, LABELS)
    assert scores.filter(like="test_").iloc[0].to_dict() == {
        "test_AdjustedRandIndex": 1,
        "test_RandIndex": 1,
    }


@pytest.mark.parametrize(
    ("detector", "options", "cause"),
    [
        (Fixed(), {}, "from_panel"),
        (k_means(), {"cv": SingleWindowSplitter(1)}, "cv splits"),
        (k_means(), {"baseline": "even cuts"}, "needs an order"),
        (k_means(), {"scoring": Covering()}, "needs an order"),
    ],
)
def test_a_study_refuses_what_needs_an_order(detector, options, cause):
    with pytest.raises(ValueError, match=cause):
        benchmark({"d": detector}, [LabelledSeries("p", P, LABELS)], **options)


def test_the_numbers_in_the_manual():
    X, y = load_arrow_head(return_type="numpy2D")
    fits = [KMeans(k, n_init=20, random_state=0).fit(X) for k in range(1, 7)]
    curve = {
        k: round(1 - fit.inertia_ / fits[0].inertia_, 2)
        for k, fit in enumerate(fits, 1)
    }
    page = (Path(__file__).parents[2] / "docs" / "clusters.md").read_text("utf-8")
    assert str(curve) in page
    assert (
        f"({curve[3]}, {round(float(reference.rand(y, fits[2].labels_)), 2)})" in page
    )
