"""Each remedy that a refusal gives is run on the same input, and its value checked."""

import re
from datetime import time

import numpy as np
import pandas as pd
import polars as pl
import pytest

from sktime_segmetrics import (
    Accuracy,
    BoundaryF1,
    Events,
    Segmentation,
    as_events,
    as_segmentation,
)
from tests.forms import ilocs, intervals, start_end, through_csv

ABA = np.repeat(list("aba"), 30).tolist()
THIRDS = [(0, 30), (30, 60), (60, 90)]
SECONDS = pd.Index(np.arange(90) / 10)
TEN_HERTZ = pd.date_range("2024-05-01 12:00", periods=90, freq="100ms")
MINUTE = pd.date_range("2024-05-01", periods=15000, freq="4ms")
HOURS = pd.date_range("2024-06-01", periods=720, freq="h")
DATES = pd.date_range("2024-01-01", periods=400)
NIGHT = pd.timedelta_range("22h", periods=300, freq="min")
ELAPSED = pd.timedelta_range(0, periods=200, freq="100ms")
UNIX = 1717200000  # the first of HOURS
MARKS = np.isin(np.arange(100), [30, 60, 61]) * 1
MARKED = [[30, 60, 61], [30, 31, 60, 62], [(30, 31), (60, 62)]]
STEPS = [[30, 60], [30, 31, 60, 61]]
COUNTS = pd.Series({30: 70, 60: 80}).reindex(range(90), fill_value=0)
SCORES = np.repeat([0.25, 0.75, 0.8], 30)
LOG = {"start": "time", "end": None}


def log(*times):
    return pd.DataFrame({"time": times, "label": list("abc")[: len(times)]})


def remedies(call):
    with pytest.raises(ValueError) as refusal:
        call()
    return re.findall(r"`(.*?)`", str(refusal.value))


def run(code, **names):
    scope = {"np": np, "pd": pd, "Segmentation": Segmentation}
    return eval(
        code,
        scope | {"as_segmentation": as_segmentation, "as_events": as_events} | names,
    )


def summary(value):
    if isinstance(value, Events):
        return list(zip(value.starts.tolist(), value.ends.tolist(), strict=True))
    return value.change_points.tolist()


def outcomes(y, X, keywords, read=as_segmentation):
    """Follow each remedy, and those of any further question, to its value."""
    found = []
    for code in remedies(lambda: read(y, X, **keywords)):
        mended, more = y, keywords
        if code.startswith(f"{read.__name__}(y, X, "):
            more = eval(f"dict({code.split('X, ', 1)[1]}")
        else:
            mended = run(code, y=y, X=X)
        if isinstance(mended, dict):
            found.append({k: summary(read(v, X)) for k, v in mended.items()})
        elif isinstance(mended, Segmentation | Events):
            found.append(summary(mended))
        else:
            try:
                found.append(summary(read(mended, X, **more)))
            except ValueError:
                found.append(outcomes(mended, X, more, read))
    return found


# The input, X, the keywords that it comes with, and the change points after each
# remedy in turn. A further list is a further question, and pairs are events.
REFUSALS = [
    # What do the numbers count?
    (start_end([(3, 6)]), SECONDS, {}, [[3, 6], [30, 60]]),
    (start_end([(2003, 2010)]), pd.RangeIndex(2000, 2020), {}, [[3, 10]]),
    (start_end([(2, 5)]), TEN_HERTZ, {}, [[2, 5], [20, 50]]),
    (start_end([(2000, 4500)]), MINUTE, {}, [[2000, 4500], [500, 1125]]),
    (start_end([(0, 2), (2, 5)]), NIGHT, {}, [[2, 5], [2, 5], [120]]),
    (log(0, 3, 6), TEN_HERTZ, LOG, [[3, 6], [30, 60]]),
    ([2.5], TEN_HERTZ, {}, [[25]]),
    ([2.0, 6.0], TEN_HERTZ, {}, [[2, 6], [20, 60]]),
    ([2005], pd.RangeIndex(2000, 2020), {}, [[5]]),
    ([30.0, 60.0], SECONDS, {}, [[30, 60]]),
    (pd.Index([3, 6]), pd.RangeIndex(20, 40), {}, [[3, 6]]),
    ([UNIX + 7200], HOURS, {}, [[478], [2]]),
    ([(UNIX + 7200, UNIX + 14400)], HOURS.tz_localize("UTC"), {}, [[], [2, 4]]),
    (
        pd.DataFrame({"start": TEN_HERTZ[[0, 30]], "lasts": 2}),
        TEN_HERTZ,
        {"duration": "lasts"},
        [[20, 30, 50], []],
    ),
    # Are the ends inclusive?
    (start_end([(0, 9), (10, 19), (30, 39)]), 40,
     {}, [[10, 20, 30], [9, 10, 19, 30, 39]]),
    (start_end([(10, 20), (21, 30)]), 40, {}, [[10, 21, 31], [10, 20, 21, 30]]),
    (start_end([(1, 30), (31, 90)]), 90, {}, [[30], [1, 30, 31]]),
    (start_end([(1, 30), (41, 90)]), 90, {"closed": "both"}, [[30, 40]]),
    (start_end([(1, 31), (31, 91)]), 90, {}, [[30]]),
    (start_end([(0, 29), (30, 90)]), 90, {}, [[29, 30]]),
    (
        start_end([("2024-06-01", "2024-06-10"), ("2024-06-11", "2024-06-20")]),
        HOURS,
        {},
        [[240, 480], [216, 240, 456]],
    ),
    (
        start_end([(0, 4.999), (5, 9.999), (10, 15)]),
        pd.Interval(0, 15),
        {},
        [[5, 10], [4.999, 5, 9.999, 10]],
    ),
    # Is that the label, and are touching rows one segment?
    (start_end(THIRDS, state=list("aba")), 90, {}, [[30, 60], [30, 60]]),
    (start_end(THIRDS, state=[1, 1, 2]), 90, {}, [[[60], [30, 60]], [30, 60]]),
    (start_end(THIRDS, s=[["a"], ["a"], ["b"]]), 90, {}, [[[60], [30, 60]], [30, 60]]),
    (through_csv(start_end(THIRDS, s=[1, 1, None])), 90,
     {}, [[[60], [30, 60]], [30, 60]]),
    (intervals(THIRDS, state=list("aab")), 90, {}, [[60], [30, 60]]),
    (start_end([(5, 9), (20, 30)], s="x"), 90, {}, [[5, 9, 20, 30]] * 2),
    (start_end(THIRDS, label=None), 90, {}, [[30, 60]]),
    (start_end([(2, 6), (6, 10)], label="a"), 12, {}, [[2, 10], [2, 6, 10]]),
    (log(0, 30, 60).assign(label=list("aab")), 90, LOG, [[60], [30, 60]]),
    (ilocs([30, 60], labels=list("ab")), 90, {}, [[30, 60]]),
    # A point, or one sample?
    (
        start_end([(30, 30), (70, 70)]),
        100,
        {},
        [[(30, 31), (70, 71)], [30, 31, 70, 71], [30, 70]],
    ),
    (start_end([(10, 20), (50, 50)]), 100,
     {}, [[(10, 20), (50, 51)], [10, 21, 50, 51]]),
    ([(30, 30)], 100, {}, [[(30, 31)], [30, 31], [30]]),
    (
        pd.DataFrame({"at": [3, 6], "lasts": 0}),
        TEN_HERTZ,
        {"start": "at", "duration": "lasts", "unit": "s", "label": None},
        [[(30, 31), (60, 61)], [30, 60]],
    ),
    # Several series?
    (
        start_end([(0, 30), (40, 90)], label=list("ab"), file=list("xy")),
        90,
        {},
        [{"x": [30], "y": [40]}, [30, 40]],
    ),
    (ilocs([30, 60]).set_index([[1, 1], [0, 1]]), 90, {}, [[30, 60]]),
    # Labels.
    (list("aaAAbb"), 6, {}, [[4], [2, 4]]),
    (pd.DataFrame({"stage": list("aaAAbb")}), 6, {}, [[4], [2, 4]]),
    (start_end(THIRDS, label=list("abA")), 90, {}, [[30, 60], [30, 60]]),
    ([(0, 30, "a"), (30, 60, "A"), (60, 90, "b")], 90, {}, [[60], [30, 60]]),
    (through_csv(pd.Series(list("aAb"), pd.IntervalIndex.from_tuples(THIRDS))), 90,
     {}, [[60], [30, 60]]),
    (np.repeat([1, np.nan], 30), 90, {}, []),
    (Segmentation(HOURS[[0, 24]]), HOURS.tz_localize("CET"), {}, []),
    (intervals(THIRDS, label=[["a", "b"], ["a"], ["a"]]), 90, {}, [[30], []]),
    *((form(MARKS), 100, {}, MARKED)
     for form in (list, np.array, pd.Series, ilocs, pl.Series)),
    (np.diff(np.repeat([0, 1, 0], 30), prepend=0), 90, {}, STEPS),
    (pd.Series(np.repeat([1, 3, 0], 30)).diff(), 90, {}, [[30, 60], [1, *STEPS[1]]]),
    (COUNTS[COUNTS > 10], COUNTS, {}, [[30, 60], [70, 80]]),
    (COUNTS[COUNTS > 75].to_frame("v"), COUNTS.to_frame("v").assign(w="a"),
     {}, [[60], [80]]),
    (["a", "a", "A.", "A.", "b", "b"], 6, {}, [[4], [2, 4]]),
    (MARKS.astype(bool).tolist(), 100, {}, MARKED),
    (pd.DataFrame({"value": 0.5, "label": MARKS}), 100, {}, MARKED),
    *((form(SCORES), 90, {}, [[30], [30, 60]])
     for form in (list, np.array, pd.DataFrame)),
    (pd.Series(ABA, DATES[2:92]), DATES[:90], {}, [[30, 60]]),
    (through_csv(pd.Series(ABA, DATES[2:92])), DATES[:90], {}, [[30, 60]]),
    (pd.Series(ABA, DATES[:90]).drop(DATES[5:9]), DATES[:90],
     {}, [[5, 9, 30, 60], [30, 60]]),
    (pd.Series(ABA).drop(range(5, 9)), 90, {}, [[5, 9, 30, 60], [30, 60]]),
    ([30, 30, 60], 90, {}, [[30, 60]]),
    ((np.array([30, 60]), {"heights": [2, 3]}), 90, {}, [[30, 60]]),
    ((np.array([10, 20]), np.array([30, 40])), 90,
     {}, [[10, 20], [10, 20, 30, 40], []]),
    ((np.array([10, 50]), np.array([20, 60])), 90,
     {}, [[10, 50], [], [10, 20, 50, 60]]),
    (ilocs([1, 2, 2, 2, 2], labels=7), 4, {}, [[1, 2]]),
    (ilocs([1, 2, 2]), pd.Interval(0, 90), {}, [[1, 2]]),
    ([30, 60], 90, {"ignore": [0]}, [[30, 60]]),
    # Times.
    (start_end([(0, None), (30, None)]), 90, {}, [[30]]),
    (["02/01/2024"], DATES, {}, [[1], [31]]),
    (start_end([("13.01.2024", "20.01.2024")]), DATES, {}, [[12, 19]]),
    (["2024-06-02"], HOURS.tz_localize("CET"), {}, [[24]]),
    ([("2024-06-02", "2024-06-04")], HOURS.tz_localize("CET"), {}, [[24, 72]]),
    (HOURS[[24]].tz_localize("CET"), HOURS, {}, [[24]]),
    (["0:12.500"], ELAPSED, {}, [[125]]),
    (log("22:00", "23:30", "01:15"), NIGHT, LOG, [[90, 195], [], [90]]),
    (log(time(22), time(23, 30), time(1, 15)), NIGHT, LOG, [[90, 195], [90]]),
]  # fmt: skip


@pytest.mark.parametrize(("y", "X", "keywords", "expected"), REFUSALS)
def test_each_remedy_gives_its_value(y, X, keywords, expected):
    assert outcomes(y, X, keywords) == expected


@pytest.mark.parametrize(("y", "X"), [row[:2] for row in REFUSALS if not row[2]])
def test_a_metric_gives_the_same_remedies(y, X):
    asked = remedies(lambda: as_segmentation(y, X))
    assert remedies(lambda: BoundaryF1()(y, [], X)) == asked
    assert remedies(lambda: BoundaryF1()([], y, X)) == asked


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        (
            [(0, 30, "normal"), (30, 40, "fit"), (40, 90, "normal")],
            [[(30, 40)], [(0, 30), (40, 90)], [(0, 30), (30, 40), (40, 90)]],
        ),
        (start_end([(0, 90)], label="bckg"), [[], [(0, 90)]]),
        (
            np.repeat([1, -1, 1], 30),
            [[(30, 60)], [(0, 30), (60, 90)], THIRDS],
        ),
        (start_end(THIRDS, anomaly=[0, 1, 0]), [[(30, 60)], THIRDS]),
    ],
)
def test_the_remedies_of_events(y, expected):
    assert outcomes(y, 90, {}, as_events) == expected


def test_a_log_without_labels_is_no_list_of_alarms():
    y = pd.DataFrame({"time": DATES[[50, 150]], "kind": "spike"})
    [code] = remedies(lambda: as_events(y, DATES, **LOG))
    assert as_events(run(code, y=y), DATES) == Events([50, 150], [51, 151])
    y = pd.DataFrame({"time": [3, 6]})
    [code] = remedies(lambda: as_events(y, TEN_HERTZ, **LOG, unit="s"))
    assert run(code, y=y, X=TEN_HERTZ) == Events([30, 60], [31, 61])


def test_gaps_are_filled_with_a_class_of_the_prediction():
    true, pred = start_end([(30, 60)], label=1), np.repeat([0, 1, 0], 30)
    _, code = remedies(lambda: Accuracy()(true, pred, 90))
    assert Accuracy()(run(code, y_true=true, X=90), pred, 90) == 1


def test_gaps_in_a_truth_of_classes():
    true, pred = start_end([(0, 10)], label="speech"), ["speech"] * 100
    codes = remedies(lambda: Accuracy()(true, pred, 100))
    assert [Accuracy()(run(c, y_true=true, X=100), pred, 100) for c in codes] == [
        1,
        0.1,
    ]


def test_dropped_rows_add_no_class():
    y = pd.Series(ABA, DATES[:90]).drop(DATES[5:9])
    X = pd.Series(0.0, DATES[:90])
    for code in remedies(lambda: Accuracy()(y, ABA, X)):
        assert Accuracy()(run(code, y=y, X=X), ABA, X) == 1


@pytest.mark.parametrize(
    "y", [[[498], [500], [502]], [[400, 700], [402, 705]], [[5], [4, 6]]]
)
def test_annotators_as_a_list(y):
    [code] = remedies(lambda: BoundaryF1(5)(y, y[0], 1000))
    assert BoundaryF1(5)(run(code, y=y), y[0], 1000) > 0.8
