import numpy as np
import pandas as pd
import pytest

from sktime_segmetrics import BoundaryF1, HausdorffDistance, RandIndex
from tests import reference
from tests.forms import random_labels, uneven_index

INDEXES = {
    "int": lambda v: pd.Index(v),
    "int8": lambda v: pd.Index((v - 100).astype("int8")),
    "nullable": lambda v: pd.Index(v, dtype="Int64"),
    "huge": lambda v: pd.Index(v + 1_700_000_000_000_000_000),
    "unsigned": lambda v: pd.Index(v.astype("uint64") + np.uint64(2**63 - 9)),
    "float": lambda v: pd.Index(v / 8 - 3),
    "float32": lambda v: pd.Index(v.astype("float32")),
    "timedelta": lambda v: pd.to_timedelta(v, "h"),
    "period": lambda v: pd.PeriodIndex.from_ordinals(v, freq="M"),
    "zoned": lambda v: pd.to_datetime(v + 19_805, unit="D", utc=True).tz_convert("CET"),
    "centuries": lambda v: pd.DatetimeIndex(
        (v * 2 * 10**17 - 9 * 10**18).view("M8[ns]")
    ),
} | {
    unit: lambda v, unit=unit: pd.DatetimeIndex(np.datetime64("2024-01-01", unit) + v)
    for unit in ("s", "ms", "us", "ns")
}


@pytest.mark.parametrize("make", INDEXES.values(), ids=INDEXES)
def test_lengths_come_from_the_index(make, rng):
    assert RandIndex()([5], [4], make(np.arange(10))) == pytest.approx(
        41 / 50, abs=1e-12
    )
    for _ in range(20):
        n = int(rng.integers(2, 20))
        true, pred = random_labels(rng, n), random_labels(rng, n)
        index, w = uneven_index(rng, n)
        X = pd.Series(0.0, make(index.to_numpy()))
        assert RandIndex()(true, pred, X) == pytest.approx(
            reference.rand(true, pred, w), abs=1e-12
        )
        assert RandIndex(use_loc=False)(true, pred, X) == pytest.approx(
            reference.rand(true, pred), abs=1e-12
        )


@pytest.mark.parametrize(
    ("true", "pred", "index", "expected"),
    [
        ([2], [3], pd.Index([0, 1, 2, 10]), 41 / 81),
        (
            [2],
            [1],
            pd.date_range("2024-03-30", "2024-04-02", tz="Europe/Berlin"),
            5713 / 9025,
        ),
        ([2], [3], pd.Index([0, 1, 2, 2, 3]), 1),
        ([5 * 10**11], [4 * 10**11], pd.RangeIndex(7, 3 * 10**12 + 7, 3), 41 / 50),
        ([], [], pd.to_datetime(["2024-01-01"]), 1),
    ],
)
def test_cases(true, pred, index, expected):
    assert RandIndex()(true, pred, index) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("index", "cause"),
    [
        (pd.Index([0, 2, 1, 3]), "not sorted"),
        (pd.RangeIndex(4, 0, -1), "not sorted"),
        (pd.Index([0, 1, np.nan, 3]), "missing"),
        (pd.to_datetime([None, "2020", "2021", "2022"]), "missing"),
        (pd.PeriodIndex([None, "2020", "2021", "2022"], freq="Y"), "missing"),
        (pd.Index([0, 1, 2, np.inf]), "infinite"),
        (pd.Index([7, 7, 7, 7]), "no time"),
        (pd.Index(list("abcd")), "neither numbers nor times"),
    ],
)
def test_an_index_without_lengths(index, cause):
    with pytest.raises(ValueError, match=f"{cause}.*use_loc=False"):
        RandIndex()([2], [3], index)
    assert RandIndex(use_loc=False)([2], [3], index) == 5 / 8
    assert RandIndex(discrete=True)([2], [3], index) == 1 / 2


@pytest.mark.parametrize("unit", ["s", "ms", "us", "ns"])
def test_distances_and_margins_do_not_depend_on_the_unit(unit):
    index = pd.date_range("2024-01-01", periods=100, freq="min", unit=unit)
    assert HausdorffDistance(use_loc=True)([20], [25], index) == 300
    assert BoundaryF1(margin="5min")([20], [25], index) == 1
    assert BoundaryF1(margin=pd.Timedelta("299999ms"))([20], [25], index) == 0


def test_periods_are_counted_but_a_duration_is_elapsed_time():
    index = pd.period_range("2023-01", periods=12, freq="M")
    assert HausdorffDistance(use_loc=True)([1], [3], index) == 2
    assert BoundaryF1(margin="28D")([1], [2], index) == 1
    assert BoundaryF1(margin="28D")([2], [3], index) == 0
