from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics

from sktime_segmetrics import (
    Accuracy,
    AdjustedRandIndex,
    ClassF1,
    ClassIoU,
    CohenKappa,
    HausdorffDistance,
    as_segmentation,
    class_report,
    confusion_matrix,
)
from tests.forms import intervals, random_labels, start_end

PEERS = [
    (Accuracy, {}, metrics.accuracy_score),
    (CohenKappa, {}, metrics.cohen_kappa_score),
    *(
        (cls, {"average": average}, partial(peer, average=average))
        for cls, peer in (
            (ClassF1, metrics.f1_score),
            (ClassIoU, metrics.jaccard_score),
        )
        for average in ("macro", "weighted")
    ),
]


@pytest.mark.parametrize(("cls", "params", "peer"), PEERS)
def test_equals_scikit_learn(cls, params, peer, rng):
    for _ in range(25):
        n = int(rng.integers(8, 40))
        true, pred = rng.integers(2, 6, n), np.array(random_labels(rng, n)) + 2
        steps = rng.integers(1, 9, n - 1)
        index, w = pd.Index(np.append(0, steps.cumsum())), [*steps, steps[-1]]
        assert cls(**params)(true, pred, index) == pytest.approx(peer(true, pred))
        assert cls(**params, use_loc=True)(true, pred, index) == pytest.approx(
            peer(true, pred, sample_weight=w)
        )


@pytest.mark.parametrize(
    "names",
    [
        np.arange(5),
        np.int8([0, 90, 100, 120, 127]),
        np.arange(-2, 3),
        np.array([*"abcde"]),
        np.arange(5.0),
    ],
)
def test_labels_that_change_at_every_sample(names, rng):
    true, pred = rng.choice(names, 5000), rng.choice(names[1:], 5000)
    pred[::2] = true[::2]
    for metric, peer in (
        (CohenKappa(), metrics.cohen_kappa_score),
        (AdjustedRandIndex(), metrics.adjusted_rand_score),
    ):
        assert metric(true, pred) == pytest.approx(peer(true, pred))


def test_swapped_names_are_wrong():
    assert Accuracy()(list("WWRR"), list("RRWW")) == 0
    assert CohenKappa()(list("WWRR"), list("RRWW")) == -1


def test_a_classifier_fold_is_taken_as_it_is():
    assert Accuracy()([3, 5], np.array([3, 7])) == 1 / 2
    with pytest.raises(ValueError, match="final full stop"):
        Accuracy()(["walk", "walk"], ["walk.", "walk."])
    with pytest.raises(ValueError, match="only in case"):
        Accuracy()(["Walk", "sit"], ["walk", "sit"])


GAPS = intervals([(0, 2), (4, 6)], label=list("ab"))


@pytest.mark.parametrize(
    ("true", "pred", "message", "mended"),
    [
        ([3], list("aaabbb"), "y_true has no labels", (list("aaabbb"), list("aaabbb"))),
        (
            list("aaabbb"),
            [2] * 3 + [3] * 3,
            r"text.*same names",
            (list("aaabbb"), pd.Series([2] * 3 + [3] * 3).map({2: "a", 3: "b"})),
        ),
        (
            list("AAAbbb"),
            list("aaabbb"),
            "case.*alike",
            (pd.Series(list("AAAbbb")).str.lower(), list("aaabbb")),
        ),
        (
            GAPS,
            list("aaabbb"),
            r"ignore=\[None\]",
            (as_segmentation(GAPS, 6, ignore=[None]), list("aaabbb")),
        ),
    ],
)
def test_refusals_and_their_remedies(true, pred, message, mended):
    for call in Accuracy(), confusion_matrix:
        with pytest.raises(ValueError, match=message):
            call(true, pred, 6)
    assert Accuracy()(*mended, 6) == 1


def test_the_background_is_a_class():
    pred = intervals([(0, 3), (4, 6)], label=list("ab"))
    assert Accuracy()(GAPS, pred) == 5 / 6
    matrix = confusion_matrix(GAPS, pred)
    assert matrix.index.tolist() == ["a", "b", None]
    assert matrix.to_numpy().tolist() == [[2, 0, 0], [0, 2, 0], [1, 0, 1]]


def test_the_tables_equal_scikit_learn(rng):
    true, other, pred = (
        rng.integers(2, 5, 40),
        rng.integers(2, 7, 40),
        rng.integers(3, 7, 40),
    )
    peer = partial(metrics.confusion_matrix, y_pred=pred, labels=range(2, 7))
    assert (confusion_matrix(true, pred).to_numpy() == peer(true)).all()
    both = confusion_matrix({"a": true, "b": other}, pred).to_numpy()
    assert (both == (peer(true) + peer(other)) / 2).all()
    report = class_report(true, pred)
    expected = metrics.precision_recall_fscore_support(true, pred, zero_division=0)
    assert pytest.approx(np.array(expected)) == report.drop(columns="iou").to_numpy().T
    assert report["iou"].tolist() == pytest.approx(
        metrics.jaccard_score(true, pred, average=None)
    )


def test_a_categorical_gives_the_order():
    true = pd.Categorical(["rem", "wake", "deep"], ["wake", "light", "deep", "rem"])
    assert confusion_matrix(true, ["rem", "odd", "deep"]).columns.tolist() == [
        "wake",
        "deep",
        "rem",
        "odd",
    ]


def test_the_limit_of_a_matrix():
    with pytest.raises(ValueError, match="at most 5,000"):
        confusion_matrix(np.arange(5001), np.arange(5001))


@pytest.mark.parametrize(
    ("ignore", "error", "message"),
    [
        ("?", TypeError, "list"),
        (None, TypeError, r"\[None\]"),
        (["B"], ValueError, "'b'"),
        ([7], ValueError, "'7'"),
    ],
)
def test_what_to_ignore_must_be_plain(ignore, error, message):
    with pytest.raises(error, match=message):
        as_segmentation(list("aa77bb"), ignore=ignore)


def test_ignoring_on_a_continuous_axis():
    true = as_segmentation(
        start_end([(0.5, 2), (3, 4.5)], label=list("ab")), ignore=[None]
    )
    pred = start_end([(0, 3.5), (3.5, 5)], label=list("ab"))
    assert Accuracy()(true, pred, pd.Interval(0, 5)) == pytest.approx(2.5 / 3)
    assert HausdorffDistance()(true, pred, pd.Interval(0, 5)) == pytest.approx(0.5)
