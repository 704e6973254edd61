import numpy as np
import pandas as pd
import pytest
from sklearn.exceptions import UndefinedMetricWarning

from sktime_segmetrics import BoundaryF1, HausdorffDistance, RandIndex, Segmentation
from tests import reference
from tests.forms import forms, ilocs, intervals, random_labels, start_end, through_csv

DAYS = pd.date_range("2024-03-27", periods=10, tz="Europe/Berlin")


def test_every_form_gives_the_definition(rng):
    for _ in range(25):
        n = int(rng.integers(2, 20))
        true, pred = random_labels(rng, n), random_labels(rng, n)
        expected = pytest.approx(reference.rand(true, pred), abs=1e-12)
        for name, form in forms(true).items():
            assert RandIndex()(form, pred, n) == expected, name
            assert RandIndex()(pred, form, np.zeros(n)) == expected, name


@pytest.mark.parametrize(
    ("true", "pred", "X", "expected"),
    [
        ([5], [], 10, 1 / 2),
        ([5], ilocs(np.array([], "int64")), 10, 1 / 2),
        ([5], pd.DataFrame(columns=["ilocs"]), 10, 1 / 2),
        ([5], Segmentation.from_intervals([], []), 10, 1 / 2),
        (intervals([(0, 5), (5, 10)]), pd.DataFrame(), None, 1 / 2),
        (intervals([(2, 4)]), intervals([(3, 5)]), 10, 17 / 25),
        (start_end([(2, 4)]), start_end([(3, 5)]), 10, 17 / 25),
        (
            start_end([(0, 4), (5, 9)]).rename(columns=str.title),
            start_end([(0, 3), (4, 9)]),
            None,
            41 / 50,
        ),
        (start_end([(0, 4), (5, 9)]), start_end([(0, 9)]), 10, 1 / 2),
        (intervals([(0, 5), (5, 10)], "both"), [4], 10, 41 / 50),
        (intervals([(0, 5), (7, 7), (5, 10)]), [4], 10, 41 / 50),
        (np.int32([100_000]), np.int32([50_000]), 200_000, 5 / 8),
        ([5, 10], [4, 10], 10, 41 / 50),
        ([0, 5.0], ilocs([4, 4, 0]), 10, 41 / 50),
        (list("aabbaa"), list("xxyyzz"), None, 7 / 9),
        ([0, 0, 1, 1, 0, 0], [5, 5, 6, 6, 7, 7], None, 7 / 9),
        ([True] * 5 + [False] * 5, [4], None, 41 / 50),
        ([0] * 5 + [1] * 5, [4], None, 41 / 50),
        (intervals([(0, 5), (5, 10)]), ilocs([4]), None, 41 / 50),
        (
            intervals([(100, 105), (105, 110)]),
            intervals([(100, 104), (104, 110)]),
            None,
            41 / 50,
        ),
        (
            start_end([(0, 0.5), (0.5, 1)]),
            start_end([(0, 0.4), (0.4, 1)]),
            None,
            41 / 50,
        ),
        (
            start_end([(-1, 0), (0, 1)]),
            start_end([(-1, -0.2), (-0.2, 1)]),
            None,
            41 / 50,
        ),
        (start_end([(0, 0.5), (0.5, 1)]), [0.4], None, 41 / 50),
        ([0, 0, None, np.nan, 0, 0], list("xxyyzz"), None, 7 / 9),
        ([np.nan, np.nan, 1, 1, np.nan, np.nan], list("xxyyzz"), None, 7 / 9),
        (intervals([(0, 2), (2, 4)], label=[None, "a"]), list("xxyyzz"), 6, 7 / 9),
        (
            np.ma.masked_array([1, 2, 3, 3, 4, 5], [1, 1, 0, 0, 1, 1]),
            list("xxyyzz"),
            6,
            7 / 9,
        ),
        ([1, 1, "1", "1", 1, 1], list("xxyyzz"), None, 7 / 9),
        (pd.DataFrame({"labels": [0] * 10}), [5], 10, 1 / 2),
        (pd.DataFrame({"labels": [0] * 4 + [1] * 6}), [5], 10, 41 / 50),
    ],
)
def test_cases(true, pred, X, expected):
    assert RandIndex()(true, pred, X) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    "names",
    [
        (2**53, 2**53 + 1, 2**53 + 2),
        (-1, -2, -3),
        (2**63 + 1, 2**63 + 2, -1),
        (2**60, 2**60 + 1, np.nan),
    ],
)
def test_labels_are_neither_floats_nor_positions(names):
    labels = [name for name in names for _ in range(2)]
    assert RandIndex()(list("aabbaa"), labels) == pytest.approx(7 / 9)


def test_large_labels_stay_apart_beside_a_gap():
    pred = intervals([(0, 2), (2, 4)], label=[2**60, 2**60 + 1])
    assert RandIndex()(list("aabbaa"), pred, 6) == pytest.approx(7 / 9)


@pytest.mark.parametrize(
    ("true", "pred", "X", "message"),
    [
        ([5, 10], [4, 10], None, "Pass X"),
        (ilocs([5]), [4], None, "Pass X"),
        (ilocs([5]), ilocs([4, 4]), None, "Pass X"),
        (intervals([(0, 10)]), intervals([(0, 9)]), None, r"\[0, 10\).*\[0, 9\)"),
        (intervals([(0, 10)]), intervals([(1, 10)]), None, r"\[0, 10\).*\[1, 10\)"),
        (intervals([(2, 10)]), ilocs([5]), None, "start at 2"),
        ([5], intervals([(0, 6), (4, 10)]), 10, r"y_pred.*\[0, 6\) and \[4, 10\)"),
        ([5], intervals([(0, 10), (0, 10)]), 10, "overlapping"),
        (start_end([(6, 2)]), [5], 10, r"y_true.*reversed.*\[6, 2\)"),
        (start_end([(0, 4), (5, 4)]), [5], 10, "reversed"),
        ([5], [-1], 10, "negative position -1"),
        (start_end([(-2, 4)]), start_end([(-2, 4)]), None, "negative position -2"),
        ([5], [11], 10, "11.*10"),
        ([5], intervals([(0, 11)]), 10, "11.*10"),
        ([5], [2.5], 10, "2.5"),
        ([5], [2, 4.5, 7], 10, "4.5"),
        ([5], start_end([(0, 2.5)]), 10, "2.5"),
        ([5], [3, np.nan], 10, "missing"),
        ([5], ilocs([3, np.inf]), 10, "finite"),
        ([5], ilocs(np.uint64([2**63 + 5])), 10, "below"),
        ([5], start_end([(0, None), (5, 10)]), 10, "missing"),
        ([5], start_end([("0", "five")]), 10, "five"),
        ([5], ilocs(["[0, 2)", "2 to 5"]), 10, "2 to 5"),
        ([3], [0, 0, 0, 1, 1, 1], 7, "6 labels.*7 samples"),
        ([3], list("aaabbb"), 7, "6 labels.*7 samples"),
        ([3], ilocs([0, 1] * 7), 7, "14 labels"),
        ([0, 0, 2], [0, 0, 2, 2], None, "3 labels and y_pred has 4"),
        (np.zeros(960), np.zeros(959), None, "960 labels and y_pred has 959"),
        (np.zeros(960), np.arange(959) // 9, 960, "959 labels.*960 samples[^`]*$"),
        ([100], [50], (300,), "length 1,"),
        ([100], [], (300,), "length 1,"),
        ([100, 200], [50, 260], np.zeros((2, 300)), "length 2,.*transposed"),
        ([(10, 20)], [(12, 14)], None, "pairs.*Pass X"),
        ([0, 1], np.full((2, 5), 0.5), None, "one column"),
        (Segmentation.from_change_points([5], 10), [4], 12, "10 samples.*12"),
        ([0, 1], np.full((2, 2), 0.5), None, "pairs"),
        ([[5], [4, 6]], [4], 10, "mapping"),
        ({}, [4], 10, "empty mapping"),
        ({"a": [5], "b": [50]}, [4], 10, r"y_true\['b'\]"),
        ([], [], 0, "empty"),
        ([], [], pd.Series([], dtype=float), "empty"),
        ([2], pd.DataFrame({"from": [0], "to": [2], "label": [1]}), 4, "'from', 'to'"),
        ([2], intervals([(0, 4)], label=1, cluster=2), 4, "Keep one"),
        ([2], [2], pd.Series(0, pd.MultiIndex.from_product([[0, 1]] * 2)), "benchmark"),
        ([2], [2], np.zeros((4, 1, 4)), "benchmark"),
        ([5], [DAYS[4]], 10, "time index"),
        ([5], [DAYS[4].tz_localize(None)], DAYS, "without a time zone"),
        ([5], [pd.Timedelta("1D")], DAYS, "timedeltas"),
        ([5], [DAYS[4] + pd.DateOffset(years=1)], DAYS, "no sample"),
        ([5], start_end([(DAYS[0], DAYS[2])]), DAYS[4:], "no sample"),
        ([5], start_end([("01/04/2024", "02/04/2024")]), DAYS, "01/04/2024"),
        ([5], start_end([(0, DAYS[4])]), DAYS, "one form"),
        (start_end([(0, 5)]), start_end([(DAYS[0], DAYS[4])]), None, "one form"),
        (start_end([(0, 0.5)]), [0.7], None, "within"),
    ],
)
def test_refusals_name_the_cause_and_change_nothing(true, pred, X, message):
    def state():
        return repr(true), repr(pred), repr(X)

    before = state()
    with pytest.raises(ValueError, match=message):
        RandIndex()(true, pred, X)
    assert state() == before


@pytest.mark.parametrize(
    "arguments",
    [
        ("5", [4], 10),
        ([5], 4, 10),
        ([5], {"a": [4]}, 10),
        ({"ilocs": [5]}, [4], 10),
        ([5], [4], 10.0),
        ([5], [4], True),
        ([5], [4], "X"),
        ([5], None, 10),
        (None, [4], 10),
    ],
)
def test_wrong_kinds_of_object(arguments):
    with pytest.raises(TypeError):
        RandIndex()(*arguments)


def test_change_points_without_a_length():
    true, pred = ilocs([20, 60]), ilocs([22])
    for metric in RandIndex(), BoundaryF1():
        with pytest.warns(UndefinedMetricWarning, match="X"):
            assert np.isnan(metric(true, pred))
    assert BoundaryF1(margin=2)(true, pred) == pytest.approx(2 / 3)
    assert HausdorffDistance()(true, pred) == 38


@pytest.mark.parametrize(
    "index",
    [
        DAYS,
        DAYS.tz_localize(None).as_unit("s"),
        pd.to_timedelta(range(10), "min"),
        pd.period_range("2024-01", periods=10, freq="M"),
    ],
    ids=["zoned", "seconds", "timedeltas", "periods"],
)
def test_times_are_looked_up(index):
    metric = RandIndex(use_loc=False)
    rows = start_end(
        [(index[0], index[4]), (index[4], index[9] + (index[1] - index[0]))]
    )
    for pred in [index[4]], index[4:5], ilocs(index[4:5]), rows, through_csv(rows):
        assert metric([5], pred, index) == pytest.approx(41 / 50)
    inclusive = start_end([(index[0], index[3]), (index[4], index[9])])
    for pred in inclusive, through_csv(inclusive):
        assert metric([5], pred, index) == pytest.approx(41 / 50)
    assert metric([5], start_end([(index[0], index[9])]), index) == 1 / 2
    # Between two samples, and finer than the index: the later sample.
    start = index[3].start_time if isinstance(index, pd.PeriodIndex) else index[3]
    assert metric([5], [start + pd.Timedelta("1ms")], index) == pytest.approx(41 / 50)


def test_closed_intervals_of_times_hold_the_samples_at_their_ends():
    closed = intervals([(DAYS[0], DAYS[3]), (DAYS[4], DAYS[9])], "both")
    assert RandIndex()([4], closed, DAYS) == 1
    early = start_end([(DAYS[0], DAYS[3] - pd.Timedelta("1h")), (DAYS[4], DAYS[9])])
    assert RandIndex()(list("aaa-bbbbb-"), early, DAYS) == 1


def test_times_without_X_are_coordinates():
    true = intervals([(DAYS[3], DAYS[5]), (DAYS[5], DAYS[7])])
    pred = start_end([(DAYS[3], DAYS[4]), (DAYS[4], DAYS[7])])
    for form in pred, through_csv(pred), [DAYS[4].tz_convert("UTC")]:
        assert RandIndex()(through_csv(true), form) == pytest.approx(5713 / 9025)
        assert HausdorffDistance()(true, form) == 23 * 3600
    with pytest.raises(ValueError, match="counts samples"):
        RandIndex(discrete=True)(true, pred)


@pytest.mark.parametrize("dtype", ["f2", "g", ">i4", ">f8", ">u2"])
def test_rare_dtypes(dtype):
    labels = np.array([2] * 3 + [5] * 7, dtype)
    for y in np.array([3], dtype), labels, pd.Series(labels), np.array([(0, 3)], dtype):
        assert RandIndex()([3], y, 10) == 1
