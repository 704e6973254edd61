"""What holds for every metric. A new one is picked up from ``all_metrics``."""

import copy
import math
import pickle
import tracemalloc
import warnings

import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import UndefinedMetricWarning
from sktime.utils import check_estimator

import sktime_segmetrics
from sktime_segmetrics import (
    Accuracy,
    BaseEventMetric,
    BaseSegmentationMetric,
    ClassF1,
    ClassIoU,
    CohenKappa,
    EditScore,
    LabelledSeries,
    Segmentation,
    all_metrics,
    as_segmentation,
    benchmark,
    score_all,
)
from sktime_segmetrics.metrics.counting import CountingMetric
from tests.forms import forms, ilocs, random_labels, random_points, uneven_index

pytestmark = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.UndefinedMetricWarning"
)


def over(classes):
    return pytest.mark.parametrize("cls", classes, ids=lambda cls: cls.__name__)


BY_NAME = Accuracy, CohenKappa, ClassF1, ClassIoU, EditScore
# Labels are no events, so test_events.py holds the like for the event metrics.
OF_STATES = [cls for cls in all_metrics() if not issubclass(cls, BaseEventMetric)]
SUPERVISED = [cls for cls in OF_STATES if cls.get_class_tag("requires_y_true")]
all_families = over(all_metrics())
every = over(OF_STATES)
supervised = over(SUPERVISED)
unsupervised = over(all_metrics(requires_y_true=False))


def best(metric):
    return metric.value_range[metric.greater_is_better]


def named(points, n):
    """Return change points as labelled segments, which every metric takes."""
    return Segmentation([0, *points, n], range(len(points) + 1))


def variants(cls):
    """Return the metric by default, and with lengths from the index if it can."""
    flipped = (
        [cls(use_loc=not cls().use_loc)] if "use_loc" in cls.get_param_names() else []
    )
    return [cls(), *flipped]


def test_all_metrics_lists_what_the_package_exports():
    exported = {
        member
        for name in sktime_segmetrics.__all__
        if isinstance(member := getattr(sktime_segmetrics, name), type)
        and issubclass(member, BaseSegmentationMetric)
        and not name.startswith("Base")
    }
    assert set(all_metrics()) == exported
    assert sktime_segmetrics.Pk in all_metrics(
        {"scitype:y": "points"}, lower_is_better=True
    )
    assert sktime_segmetrics.Pk not in all_metrics(lower_is_better=False)
    with pytest.raises(ValueError, match="lower_is_beter"):
        all_metrics(lower_is_beter=True)


@all_families
def test_conformance(cls):
    results = check_estimator(cls, raise_exceptions=True, verbose=False)
    assert any("test_evaluate_output" in name for name in results)


@unsupervised
def test_conformance_unbound(cls):
    """sktime's test_evaluate_output omits X where it is required; this does not."""
    metric = cls()
    check_estimator(
        metric,
        raise_exceptions=True,
        verbose=False,
        tests_to_exclude="test_evaluate_output",
    )
    true, pred, X = (
        ilocs([0, 2, 3]),
        ilocs([0, 1, 3, 4, 5]),
        pd.Series([8, 4, 3, 7, 10, 12]),
    )
    score = metric(true, pred, X)
    assert isinstance(score, float)
    assert metric(pred, X=X) == metric(y_pred=pred, X=X) == cls(X=X)(pred) == score
    assert cls(X=X[::-1])(pred, X=X) == score
    assert metric.get_tag("requires_X")
    assert not cls(X=X).get_tag("requires_X")
    for missing in None, 6, X.index:
        with pytest.raises(TypeError, match="X"):
            metric(true, pred, missing)


@supervised
def test_identical_input_gets_the_best_score(cls, rng):
    for n in [2, 4, *rng.integers(2, 30, 12)]:
        index = pd.Index(uneven_index(rng, n)[0] * 0.1)
        for labels in random_labels(rng, n), [0] * n, list(range(2, n + 2)):
            for metric in variants(cls):
                assert metric(labels, labels, index) == best(metric)


@every
def test_range_and_type(cls, rng):
    # The range is read from the formula, before the base class clips to it.
    unclipped = type("Unclipped", (cls,), {"value_range": (-math.inf, math.inf)})
    low, high = cls.value_range
    for _ in range(30):
        n = int(rng.integers(4, 15))
        true, pred = rng.integers(2, 5, n), random_labels(rng, n)
        X = pd.Series(rng.normal(size=n), uneven_index(rng, n)[0])
        for metric in variants(unclipped):
            score = metric(true, pred, X)
            assert type(score) is float
            assert math.isnan(score) or low - 1e-12 <= score <= high + 1e-12


@all_families
def test_direction(cls, rng):
    X = np.repeat([0, 5, 10], 30) + rng.normal(size=90)
    metric, side = cls(), named if cls in BY_NAME else Segmentation.from_change_points
    good, bad = (
        metric(side([30, 60], 90), side(pred, 90), X)
        for pred in ([30, 60], [3, 8, 14, 80])
    )
    assert good != bad
    assert (good < bad) == metric.get_tag("lower_is_better") != metric.greater_is_better


@over([cls for cls in all_metrics() if cls.symmetric])
def test_symmetry(cls, rng):
    for _ in range(20):
        a, b = random_labels(rng, 20), random_labels(rng, 20)
        assert cls()(a, b, 20) == pytest.approx(cls()(b, a, 20), abs=1e-12)


@over([cls for cls in OF_STATES if not cls.compares_labels])
def test_label_names_do_not_matter(cls, rng):
    X = rng.normal(size=20)
    for _ in range(10):
        true, pred = random_labels(rng, 20), random_labels(rng, 20)
        renamed = [f"state {-label}" for label in pred]
        assert cls()(true, renamed, X) == pytest.approx(
            cls()(true, pred, X), nan_ok=True
        )


@every
@pytest.mark.parametrize("labels", [[0, 0, 1, 1, 1, 2, 2, 2], [4, 4, 4, 1, 1, 4, 4, 2]])
def test_every_form_gives_one_value_and_is_left_alone(cls, labels, rng):
    metric, X, other = cls(), rng.normal(size=8), [0, 0, 0, 1, 1, 2, 2, 2]
    before = copy.deepcopy(vars(metric)), X.tolist()
    expected = metric(other, labels, X), metric(labels, other, X)
    for name, form in forms(labels).items():
        if cls in BY_NAME and not as_segmentation(form, X).has_labels:
            with pytest.raises(ValueError, match="y_pred has no labels"):
                metric(other, form, X)
            continue
        shown = repr(form)
        assert (metric(other, form, X), metric(form, other, X)) == expected, name
        assert repr(form) == shown
    assert (vars(metric), X.tolist()) == before


@all_families
def test_no_detections_and_one_sample(cls):
    metric = cls()
    for true, X in ([5], np.arange(10.0)), ([], np.zeros(1)):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            sides = (
                named(side, len(X)) if cls in BY_NAME else side for side in (true, [])
            )
            score = metric(*sides, X)
        assert [w.category for w in caught] == [UndefinedMetricWarning] * math.isnan(
            score
        )
        if metric.get_tag("requires_y_true"):
            assert math.isfinite(score)
            assert true or score == best(metric)


@supervised
def test_a_trillion_samples(cls):
    true, pred = np.array([30, 60]), np.array([10, 31, 60])
    small, large = (
        cls()(named(true * f, 100 * f), named(pred * f, 100 * f))
        for f in (10**7, 10**10)
    )
    scale = 1000 if cls.__name__.endswith("Distance") else 1
    assert large == pytest.approx(small * scale, rel=1e-6)


@supervised
def test_many_segments_take_little_memory_or_are_refused(cls, rng):
    true, pred = (named(random_points(rng, 10**9, 100_000), 10**9) for _ in range(2))
    tracemalloc.start()
    try:
        if cls.__name__ in ("AdjustedMutualInfo", "EditScore"):
            with pytest.raises(ValueError, match="at most"):
                cls()(true, pred, 10**9)
        else:
            assert math.isfinite(cls()(true, pred, 10**9))
        assert tracemalloc.get_traced_memory()[1] < 200e6
    finally:
        tracemalloc.stop()


@over(
    [
        cls
        for cls in SUPERVISED
        if cls.__name__ not in ("BoundaryPrecision", "BoundaryF1")
    ]
)
def test_annotators_are_averaged(cls, rng):
    truths = {name: random_labels(rng, 30) for name in "abc"}
    pred = random_labels(rng, 30)
    mean = np.mean([cls()(true, pred, 30) for true in truths.values()])
    assert cls()(truths, pred, 30) == pytest.approx(mean)


@all_families
def test_clone_and_pickle(cls):
    arguments = named([2], 6), named([3], 6), np.array([1.0, 3, 7, 9, 4, 2])
    for metric in cls.create_test_instances_and_names()[0]:
        for twin in metric.clone(), pickle.loads(pickle.dumps(metric)):
            assert twin(*arguments) == metric(*arguments)
            assert twin.name == twin.__name__ == cls.__name__


def test_score_all_equals_the_single_calls(rng):
    X = pd.Series(rng.normal(size=40), uneven_index(rng, 40)[0])
    true, pred = {"a": [9, 20], "b": random_labels(rng, 40)}, list("aabbbaccaa" * 4)
    expected = {
        cls.__name__: cls()(true, pred, X)
        for cls in OF_STATES
        if not cls.compares_labels
    }
    assert len(expected) == 22
    assert score_all(true, pred, X).to_dict() == expected


def test_score_all_keeps_to_what_applies():
    assert "BIC" not in score_all([5], [4], 10)
    assert list(score_all(None, [2], [1, 3, 7, 9]).index) == [
        c.__name__ for c in all_metrics(requires_X=True)
    ]
    assert set(score_all(ilocs([5]), ilocs([4])).index) == {
        "HausdorffDistance",
        "MeanBoundaryDistance",
        "AnnotationError",
    }
    halves = Segmentation.from_intervals([0, 0.5], [0.5, 1])
    left_out = set(score_all([5], [4], 10).index) - set(score_all(halves, halves).index)
    assert left_out == {"AdjustedMutualInfo", "Pk", "WindowDiff"}
    with pytest.warns(UndefinedMetricWarning):
        assert np.isnan(score_all([2], [], [1, 3, 7, 9])["CalinskiHarabasz"])
    text = pd.Series(list("aabb"), list("wxyz"))
    assert set(score_all([2], [3], 4).index) - set(score_all([2], [3], text).index) == {
        "RandIndex"
    }
    with pytest.raises(ValueError, match="not numeric"):
        score_all(None, [3], text)
    with pytest.raises(TypeError, match="y_true"):
        score_all(None, [4], 10)


def ignoring_variants(cls):
    timed = [cls(margin="3s")] if "margin" in cls.get_param_names() else []
    return [*variants(cls), *timed]


@every
def test_ignoring_a_stretch_equals_deleting_its_samples(cls, rng):
    for _ in range(15):
        n = int(rng.integers(12, 30))
        true, pred = (np.array(random_labels(rng, n)) + 2 for _ in range(2))
        kept = np.array(random_labels(rng, n)) % 2 == 0
        kept[rng.choice(n, 4, replace=False)] = True
        steps = rng.integers(1, 6, n + 1)
        steps[-1] = steps[-2]  # the last sample lasts as long as the one before
        X = pd.Series(rng.normal(size=n), pd.to_timedelta(steps[:-1].cumsum(), "s"))
        # An index cannot say how long its last sample lasts, so that one is kept with
        # a neighbour of the same duration.
        kept[-2:] = True
        rest = np.append(0, steps[1:][kept][:-1]).cumsum()
        short_X = X[kept].set_axis(pd.to_timedelta(rest, "s"))
        for metric in ignoring_variants(cls):
            expected = metric(true[kept], pred[kept], short_X)
            sides = [true, pred]
            marked = not metric.get_tag("requires_y_true")
            sides[marked] = as_segmentation(
                np.where(kept, sides[marked], -1), X, ignore=[-1]
            )
            assert metric(*sides, X) == pytest.approx(expected, abs=1e-12, nan_ok=True)


@supervised
def test_only_the_truth_can_ignore(cls):
    true, pred = as_segmentation(list("aa??bb"), ignore=["?"]), list("aaabbb")
    assert cls()(true, pred) == best(cls())
    assert cls()({"ann": true, "bob": list("aababb")}, pred) == best(cls())
    with pytest.raises(ValueError, match="y_pred has ignored"):
        cls()(pred, true)
    with pytest.warns(UndefinedMetricWarning, match="ignored"):
        assert math.isnan(cls()(as_segmentation(pred, ignore=list("ab")), pred))


@over([cls for cls in OF_STATES if issubclass(cls, CountingMetric)])
def test_pooling_one_series_gives_its_own_score(cls, rng):
    for trial in range(20):
        X = uneven_index(rng, 20)[0]
        y = {name: random_labels(rng, 20) for name in "abc"[: trial % 3 + 1]}
        pred, series = random_labels(rng, 20), [LabelledSeries("s", X, y)]
        for metric in variants(cls):
            pooled = benchmark({"d": {"s": pred}}, series, metric).pooled()
            assert pooled.loc["d"].item() == pytest.approx(
                metric(y, pred, X), abs=1e-12
            )
