import math

import mir_eval
import numpy as np
import pytest
from nltk.metrics.segmentation import pk, windowdiff
from ruptures.metrics import hausdorff, meantime

from sktime_segmetrics import (
    AnnotationError,
    BoundaryF1,
    BoundaryPrecision,
    BoundaryRecall,
    HausdorffDistance,
    MeanBoundaryDistance,
    Pk,
    RandIndex,
    WindowDiff,
    score_all,
)
from tests.forms import random_points, start_end


@pytest.mark.parametrize(
    ("metric", "true", "pred", "expected"),
    [
        (BoundaryF1(margin=3), [20, 24], [23, 27], 1),
        (BoundaryF1(margin=3, convention="tcpd"), [20, 24], [23, 27], 1),
        (BoundaryF1(margin=3, convention="tcpd"), [20, 24], [17, 22], 2 / 3),
        (BoundaryPrecision(margin=2), [20, 23], [22], 1),
        (BoundaryRecall(margin=2), [20, 23], [22], 1 / 2),
        (BoundaryF1(margin=0), [20], [20], 1),
        (BoundaryF1(margin=math.inf), [20], [90], 1),
        (BoundaryF1(), [], [], 1),
        (BoundaryF1(), [20], [], 0),
        (BoundaryPrecision(), [20], [], 0),
        (BoundaryRecall(), [], [20], 0),
        (BoundaryF1(margin=2), [20], [40], 0),
        (BoundaryF1(margin=2, convention="tcpd"), [20], [40], 1 / 2),
        (BoundaryF1(margin=1), {"a": [10], "b": [10, 30]}, [11], 6 / 7),
        (BoundaryPrecision(margin=1), {"a": [10], "b": [30]}, [11, 30, 50], 2 / 3),
        (BoundaryF1(margin="29%"), [20], [49], 1),  # 0.29 * 100 < 29 in floats
        (BoundaryF1(margin="2.9 %"), [20], [23], 0),
        (HausdorffDistance(), [20], [], 100),
        (MeanBoundaryDistance(), [], [20], 100),
        (AnnotationError(), [], [20, 30], 2),
        (Pk(), [], [50], 1),
        (WindowDiff(), [], [10], 1 / 5),
    ],
)
def test_cases(metric, true, pred, expected):
    assert metric(true, pred, 100) == pytest.approx(expected, abs=1e-12)


def test_hits_equal_mir_eval(rng):
    for _ in range(300):
        true, pred = (random_points(rng, 200, rng.integers(1, 70)) for _ in range(2))
        margin = int(rng.integers(0, 15))
        hits = len(mir_eval.util.match_events(true, pred, margin))
        assert BoundaryPrecision(margin)(true, pred, 200) == hits / len(pred)
        assert BoundaryRecall(margin)(true, pred, 200) == hits / len(true)
        assert BoundaryF1(margin)(true, pred, 200) == pytest.approx(
            2 * hits / (len(true) + len(pred))
        )


def test_distances_equal_ruptures(rng):
    for _ in range(100):
        true, pred = (
            [*random_points(rng, 200, rng.integers(1, 9)), 200] for _ in range(2)
        )
        assert HausdorffDistance()(true, pred, 200) == hausdorff(true, pred)
        assert MeanBoundaryDistance()(true, pred, 200) == pytest.approx(
            meantime(true, pred)
        )


def test_windows_equal_nltk(rng):
    for _ in range(200):
        n = int(rng.integers(2, 60))
        true, pred = (random_points(rng, n, rng.integers(9)) for _ in range(2))
        gaps = ["".join("01"[i in side] for i in range(1, n)) for side in (true, pred)]
        default = max(math.floor(n / (len(true) + 1) / 2 + 0.5), 1)
        for window in None, int(rng.integers(1, n)):
            w = window or default
            assert Pk(window)(true, pred, n) == pytest.approx(pk(*gaps, w))
            assert WindowDiff(window)(true, pred, n) == pytest.approx(
                windowdiff(*gaps, w)
            )


def test_margins_on_a_continuous_axis():
    true, pred = (start_end([(0, c), (c, 2)]) for c in (0.3, 0.4))
    scores = [BoundaryF1(margin)(true, pred) for margin in (0.1, "5%", 0.099, "4.9%")]
    assert scores == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        *(
            (BoundaryF1(margin=m), "margin")
            for m in (-1, "-1%", "-5min", "5", "1,5s", "soon", np.nan, None, True)
        ),
        (BoundaryF1(margin=0.05), "margin.*'5%'"),
        (BoundaryF1(margin="5min"), "margin.*time index"),
        (BoundaryF1(convention="TCPD!"), "convention"),
        *((Pk(window=w), "window") for w in (0, -1, 2.5, 100)),
        (WindowDiff(window=101), "window"),
        (RandIndex(use_loc="False"), "use_loc"),
    ],
)
def test_bad_parameters_are_named(metric, message):
    for true in [20], []:
        with pytest.raises(ValueError, match=message):
            metric(true, [], 100)


def test_two_margins_in_one_call():
    scores = score_all([20], [23], 100, [BoundaryF1(2), BoundaryF1(3), Pk(2), Pk(5)])
    assert scores.tolist() == pytest.approx([0, 1, 4 / 98, 6 / 95])


def test_tcpd_gives_a_tie_to_the_earlier_prediction():
    # 20 takes 18, which leaves 22 for 24. The other way, 24 would find none.
    assert BoundaryF1(2, "tcpd")([20, 24], [18, 22], 100) == 1
