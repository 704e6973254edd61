"""A method that a user overrides is never ignored."""

import numpy as np
import pandas as pd
import pytest

from sktime_segmetrics import (
    Accuracy,
    BoundaryF1,
    EventRecall,
    LabelledSeries,
    RandIndex,
    RSquaredIndex,
    all_metrics,
    benchmark,
    score_all,
)
from tests import reference

TRUE, PRED, X = [0, 0, 0, 1, 1, 1], [0, 0, 1, 1, 1, 1], np.arange(6.0)


@pytest.mark.parametrize("method", ["_score", "_evaluate", "evaluate", "__call__"])
@pytest.mark.parametrize("cls", all_metrics())
def test_each_method_gives_its_value_everywhere(cls, method):
    metric = type("Mine", (cls,), {method: lambda *args, **kwargs: 420.0})()
    for true in TRUE, {"ann": TRUE, "bob": PRED}:
        assert metric(true, PRED, X) == score_all(true, PRED, X, metric).item() == 420
    series = [LabelledSeries("s", X, TRUE)]
    result = benchmark({"d": {"s": PRED}}, series, metric, baseline=False)
    assert result.scores["Mine"].item() == 420
    with pytest.raises(ValueError, match="can be pooled"):
        result.pooled()


@pytest.mark.parametrize(
    ("cls", "true", "pred"),
    [
        (RandIndex, [(0, 3), (3, 6)], [(0, 2), (2, 6)]),
        (BoundaryF1, [3], [2]),
        (EventRecall, [(3, 6)], [(2, 6)]),
        (RSquaredIndex, None, [(0, 2), (2, 6)]),
    ],
)
def test_sktimes_hook_gets_frames_and_may_call_its_parent(cls, true, pred):
    def rows(frame):
        if isinstance(frame["ilocs"].dtype, pd.IntervalDtype):
            return [(each.left, each.right) for each in frame["ilocs"]]
        return frame["ilocs"].tolist()

    class Percent(cls):
        def _evaluate(self, y_true, y_pred, X):
            assert (y_true if true is None else rows(y_true)) == true
            assert (rows(y_pred), X.shape) == (pred, (6, 1))
            return 100 * super()._evaluate(y_true, y_pred, X)

    assert Percent()(TRUE, PRED, X) == pytest.approx(100 * cls()(TRUE, PRED, X))


@pytest.mark.parametrize("cls", [RandIndex, Accuracy])
def test_a_formula_from_a_mixin_sees_the_samples_in_their_order(cls, rng):
    class FirstChanges:
        def _score(self, overlay):
            return overlay.pred.change_points[:50].sum()

    class Mine(FirstChanges, cls):
        pass

    true, pred = rng.integers(0, 5, (2, 3000))
    assert Mine()(true, pred) == sum(reference.change_points(pred)[:50])


@pytest.mark.parametrize("method", ["_score", "_evaluate", "evaluate"])
def test_a_subclass_takes_the_same_input_as_its_parent(method):
    def parents(self, *args):
        return getattr(RandIndex, method)(self, *args)

    mine = type("Mine", (RandIndex,), {method: parents})()
    touching = pd.DataFrame({"start": [0, 1, 3], "end": [1, 3, 6], "label": [*"aab"]})
    same = [
        [TRUE[i] == TRUE[j], PRED[i] == PRED[j]] for i in range(6) for j in range(6)
    ]
    expected = np.mean([true == pred for true, pred in same])
    assert mine(touching, PRED, X) == pytest.approx(expected)
    assert score_all(touching, PRED, X, mine).item() == pytest.approx(expected)
