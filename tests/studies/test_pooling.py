from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sktime.exceptions import FitFailedWarning
from sktime.split import SlidingWindowSplitter

from sktime_segmetrics import (
    Accuracy,
    BoundaryPrecision,
    BoundaryRecall,
    ClassF1,
    ClassIoU,
    CohenKappa,
    Covering,
    HausdorffDistance,
    LabelledSeries,
    SegmentalF1,
    Tuned,
    as_segmentation,
    benchmark,
    load_predictions,
)
from sktime_segmetrics.datasets import from_panel
from tests import published, reference

PEERS = {
    "Accuracy": metrics.accuracy_score,
    "CohenKappa": metrics.cohen_kappa_score,
    "ClassF1": partial(metrics.f1_score, average="macro"),
    "ClassIoU": partial(metrics.jaccard_score, average="macro"),
}
CLASS_METRICS = [Accuracy(), CohenKappa(), ClassF1(), ClassIoU()]


def test_sleep_stages(data):
    stored, nights = published.sleep(data)
    result = benchmark(stored, nights, CLASS_METRICS)
    expected = published.load(data, "sleep")["confusion"]["SimpleNet"]
    assert result.confusion_matrix("SimpleNet").to_numpy().tolist() == expected
    assert (len(nights), len(stored)) == (55, 6)
    pooled, true = result.pooled(), np.concatenate([night.y for night in nights])
    for (method, preds), (name, peer) in product(stored.items(), PEERS.items()):
        each = [peer(night.y, preds[night.name]) for night in nights]
        assert result.per_series(name)[method].tolist() == pytest.approx(
            each, abs=1e-12
        )
        pred = np.concatenate([*preds.values()])
        assert pooled.loc[method, name] == pytest.approx(peer(true, pred), abs=1e-12)


@pytest.mark.parametrize(
    ("iou", "background"), [("0.1", None), ("0.25", 0), ("0.5", None)]
)
def test_mstcn_on_sleep_stages(iou, background, data):
    stored, nights = published.sleep(data)
    metric = SegmentalF1(float(iou), background=background, convention="mstcn")
    result = benchmark(stored, nights, metric, baseline=False)
    for method, preds in stored.items():
        hits, segments = np.transpose(
            [
                reference.mstcn_counts(
                    n.y.tolist(), preds[n.name].tolist(), Fraction(iou), background
                )
                for n in nights
            ]
        )
        assert result.per_series()[method].tolist() == pytest.approx(
            2 * hits / segments
        )
        assert result.pooled().loc[method].item() == pytest.approx(
            2 * hits.sum() / segments.sum()
        )


SUBJECTS = [
    LabelledSeries("ann", 6, list("aaabbb")),
    LabelledSeries("bob", 4, list("abbc")),
]


def test_a_failed_run_has_no_pooled_score_and_a_column_in_the_matrix():
    scoring = [
        Accuracy(),
        ClassF1(),
        BoundaryRecall(0),
        BoundaryPrecision(0),
        SegmentalF1(),
        Covering(),
    ]
    result = benchmark({"d": {"ann": list("aaabbb")}}, SUBJECTS, scoring)
    assert result.pooled().loc["d"].isna().all()
    assert result.confusion_matrix("d")["(failed)"].tolist() == [1, 2, 1, 0]
    assert result.class_report("d")["recall"].to_dict() == {
        "a": 3 / 4,
        "b": 3 / 5,
        "c": 0,
    }


def test_a_crash_does_not_win():
    series = [LabelledSeries(name, 100, [50]) for name in "ab"]
    stored = {"crashes": {"a": [50]}, "tries": {"a": [50], "b": [10, 20, 30, 50]}}
    pooled = benchmark(stored, series, BoundaryPrecision(), baseline=False).pooled()
    assert pooled.index.tolist() == ["tries", "crashes"]
    assert pooled.iloc[:, 0].tolist() == pytest.approx([2 / 5, np.nan], nan_ok=True)


def test_a_baseline_has_no_classes_and_has_not_failed():
    result = benchmark(
        {"d": {s.name: s.y for s in SUBJECTS}}, SUBJECTS, [Accuracy(), Covering()]
    )
    row = result.leaderboard().loc["no change"]
    assert row[["Accuracy", "Accuracy_rank"]].isna().all()
    assert row[["Covering", "failures"]].tolist() == [(1 / 2 + 3 / 8) / 2, 0]
    assert np.isnan(result.pooled().loc["no change", "Accuracy"])
    with pytest.raises(ValueError, match="no labels"):
        result.confusion_matrix("no change")


def test_different_annotators_are_averaged_within_each_series():
    series = [
        LabelledSeries(1, 4, {"x": list("aabb"), "y": list("abbb")}),
        LabelledSeries(2, 2, list("ab")),
    ]
    result = benchmark({"d": {1: list("aabb"), 2: list("bb")}}, series, Accuracy())
    assert result.pooled().loc["d"].item() == (3.5 + 1) / 6


def test_names_must_agree_across_series():
    series = [
        LabelledSeries(1, 2, ["Walk", "sit"]),
        LabelledSeries(2, 2, ["walk", "sit"]),
    ]
    result = benchmark({"d": {s.name: s.y for s in series}}, series, ClassF1())
    with pytest.raises(ValueError, match="only in case"):
        result.pooled()


def test_a_frame_of_subjects_needs_no_loop():
    frame = pd.DataFrame(
        {
            "subject": list("xxxyyy"),
            "epoch": [0, 1, 2] * 2,
            "true": list("aabbba"),
            "pred": list("abbbba"),
        }
    ).set_index(["subject", "epoch"])
    result = benchmark({"d": frame["pred"]}, from_panel(y=frame["true"]), Accuracy())
    assert result.pooled().loc["d"].item() == 5 / 6


ROWS = pd.MultiIndex.from_product([["x", "y"], range(6)])


def test_rows_out_of_time_order_are_refused():
    labels = pd.Series(list("aaabbb" * 2), ROWS).sample(frac=1, random_state=0)
    with pytest.raises(ValueError, match="sort_index"):
        from_panel(y=labels)
    assert from_panel(y=labels.sort_index())[0].y.tolist() == list("aaabbb")


def test_a_gap_in_one_truth_is_no_failure_and_gives_no_number():
    pred = pd.Series(list("aaabbb" * 2), ROWS)
    series = from_panel(y=pred.mask(np.arange(12) == 7))
    with pytest.warns(FitFailedWarning, match=r"series y.*ignore=\[None\]"):
        result = benchmark({"d": pred}, series, Accuracy(), baseline=False)
    assert np.isnan(
        [result.leaderboard()["Accuracy"].item(), result.pooled().iloc[0, 0]]
    ).all()
    assert result.leaderboard()["failures"].item() == 0


@pytest.mark.parametrize("cv", [None, SlidingWindowSplitter(range(1, 4), 3, 3)])
def test_what_is_wholly_ignored_is_left_out(cv, tmp_path):
    truths = {"x": list("aaa???abb"), "y": list("?" * 9)}
    series = [
        LabelledSeries(k, 9, as_segmentation(y, ignore=["?"]))
        for k, y in truths.items()
    ]
    stored = {"d": dict.fromkeys(truths, tuple("aaaaaaabb"))}
    for _ in "given", "saved":
        with pytest.warns(UserWarning, match="left out"):
            result = benchmark(stored, series, [Covering(), HausdorffDistance()], cv)
        assert result.leaderboard().loc["d"].tolist()[:2] == [1, 0]
        result.save(tmp_path / "saved.json")
        stored = load_predictions(tmp_path / "saved.json")


def test_rare_positives_are_a_class():
    true = pd.Series([0, 1, 1, 0, 0, 0, 0, 0, 1, 0, 0, 0], ROWS)
    pred = pd.Series([0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 1, 0], ROWS)
    result = benchmark({"d": pred}, from_panel(y=true), CohenKappa())
    assert result.pooled().loc["d"].item() == pytest.approx(
        metrics.cohen_kappa_score(true, pred)
    )


def test_stacked_labels_with_dropped_rows_are_no_change_points():
    true = pd.Series([1, 1, 2, 2, 3, 3] * 2, ROWS)
    scores = benchmark({"d": true.iloc[[*range(7), 8, 10]]}, from_panel(y=true)).scores
    assert "3 samples, but the series has 6" in scores["error"][1]


def test_pooling_can_be_asked_for():
    # The setting "short" is right on the two short series, and "long" on the long one.
    series = [
        LabelledSeries(i, np.zeros(n), ["a"] * n) for i, n in enumerate([2, 2, 20])
    ]

    def guess(X, good_on):
        is_right = (len(X) > 2) == (good_on == "long")
        return ["a" if is_right else "b"] * len(X)

    detectors = {
        "tuned": Tuned(guess, {"good_on": ["short", "long"]}),
        "short": partial(guess, good_on="short"),
        "long": partial(guess, good_on="long"),
    }
    scoring = [Accuracy(), Covering()]
    means = benchmark(detectors, series, scoring)
    assert means.best_params("tuned") == {"good_on": "short"}

    result = benchmark(detectors, series, scoring, pooled=True)
    assert result.heading() == "Means over 3 series, but pooled for Accuracy."
    assert result.best_params("tuned") == {"good_on": "long"}
    assert result.tuning("tuned")["Accuracy"].tolist() == [4 / 24, 20 / 24]
    board = result.select(["short", "long", "no change"]).leaderboard()
    np.testing.assert_equal(board["Accuracy"].tolist(), [20 / 24, 4 / 24, np.nan])
    assert board["Covering"].tolist() == [1, 1, 1]
    # Each series gets the setting that is best on the other two, and so the wrong one.
    assert result.leaderboard().loc["tuned", "Accuracy"] == 0
    pair = result.select(["short", "long"]).compare().iloc[0]
    assert (pair["first"], pair["difference"]) == ("long", pytest.approx(16 / 24))


@pytest.mark.filterwarnings("ignore::sktime.exceptions.FitFailedWarning")
@pytest.mark.parametrize(
    ("metric", "expected"),
    [(BoundaryRecall(0), [0, 1]), (HausdorffDistance(), [3, 0])],
)
def test_tuning_shows_the_scores_that_it_chose_by(metric, expected):
    series = [LabelledSeries(n, np.zeros(n), [1]) for n in (2, 10, 20)]
    tuned = Tuned(lambda X, at: [at] if len(X) > 2 else None, {"at": [4, 1]})
    result = benchmark({"t": tuned}, series, metric, pooled=True)
    assert result.tuning("t")[metric.name].tolist() == expected
    assert result.tuning("t")["failures"].tolist() == [1, 1]
    assert result.best_params("t") == {"at": 1}
