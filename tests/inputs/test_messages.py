"""Each call that a refusal shows is run on the same input, and its value checked."""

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
YEARS = pd.RangeIndex(2000, 2020)
TEN_HERTZ = pd.date_range("2024-05-01 12:00", periods=90, freq="100ms")
MINUTE = pd.date_range("2024-05-01", periods=15000, freq="4ms")
HOURS = pd.date_range("2024-06-01", periods=720, freq="h")
DATES = pd.date_range("2024-01-01", periods=400)
NIGHT = pd.timedelta_range("22h", periods=300, freq="min")
UNIX = 1717200000  # the first of HOURS
MARKS = np.isin(np.arange(100), [30, 60, 61]) * 1
MARKED = [[30, 60, 61], [30, 31, 60, 62], [(30, 31), (60, 62)]]
COUNTS = pd.Series({30: 70, 60: 80}).reindex(range(90), fill_value=0)
LOG = {"start": "time", "end": None}


def log(*times):
    return pd.DataFrame({"time": times, "label": list("abc")[: len(times)]})


def message_of(call):
    with pytest.raises(ValueError) as refusal:
        call()
    assert len(str(refusal.value).split()) <= 60
    return str(refusal.value)


def calls_in(message):
    return re.findall(r"`(.*?)`", message)


def run(code, **names):
    return eval(
        code, {"as_segmentation": as_segmentation, "as_events": as_events} | names
    )


def outcomes(message, y, X):
    """Follow each call of a message, and any further question, to its value."""
    found = []
    for code in calls_in(message):
        try:
            value = run(code, y=y, X=X)
        except ValueError as error:
            found.append(outcomes(str(error), y, X))
            continue
        if isinstance(value, Events):
            found.append(
                [*zip(value.starts.tolist(), value.ends.tolist(), strict=True)]
            )
        elif isinstance(value, Segmentation):
            found.append(value.change_points.tolist())
        else:
            found.append(
                {k: as_segmentation(v, X).change_points.tolist() for k, v in value}
            )
    return found


# The input, X, the keywords that it comes with, and the change points after each answer
# in turn. A further list is a further question, and pairs are events.
QUESTIONS = [
    # What do the numbers count?
    (start_end([(3, 6)]), SECONDS, {}, [[3, 6], [30, 60]]),
    (start_end([(1, 3), (5, 8)]), pd.Index([0, 1, 2, 4, 8, 16, 20, 21, 22, 30]),
     {}, [[1, 3, 5, 8], [1, 3]]),
    ([100.0, 200.0], pd.RangeIndex(50, 350), {}, [[100, 200], [50, 150]]),
    ([(100.0, 200.0)], pd.RangeIndex(50, 350), {}, [[100, 200], [50, 150]]),
    (start_end([(2003, 2010)]), YEARS, {}, [[3, 10]]),
    (start_end([(2, 5)]), TEN_HERTZ, {}, [[2, 5], [20, 50]]),
    (start_end([(2000, 4500)]), MINUTE, {}, [[2000, 4500], [500, 1125], [1, 2]]),
    (start_end([(0, 2), (2, 5)]), NIGHT, {}, [[2, 5], [120]]),
    (log(0, 3, 6), TEN_HERTZ, LOG, [[3, 6], [30, 60]]),
    ([2.5], TEN_HERTZ, {}, [[25]]),
    ([2.0, 6.0], TEN_HERTZ, {}, [[2, 6], [20, 60]]),
    ([2005], YEARS, {}, [[5]]),
    ([30.0, 60.0], SECONDS, {}, [[30, 60]]),
    (pd.Index([3, 6]), pd.RangeIndex(20, 40), {}, [[3, 6]]),
    (pd.DataFrame({"start": TEN_HERTZ[[0, 30]], "lasts": 2}), TEN_HERTZ,
     {"duration": "lasts"}, [[20, 30, 50], [[(0, 90)]]]),
    # Are the ends inclusive?
    (start_end([(0, 9), (10, 19), (30, 39)]), 40,
     {}, [[10, 20, 30], [9, 10, 19, 30, 39]]),
    (start_end([(10, 20), (21, 30)]), 40, {}, [[10, 21, 31], [10, 20, 21, 30]]),
    (start_end([(1, 30), (31, 90)]), 90, {}, [[1, 30, 31]]),
    (start_end([(0, 29), (30, 90)]), 90, {}, [[29, 30]]),
    (start_end([("2024-06-01", "2024-06-10"), ("2024-06-11", "2024-06-20")]), HOURS,
     {}, [[240, 480], [216, 240, 456]]),
    (start_end([(0, 4.999), (5, 9.999), (10, 15)]), pd.Interval(0, 15),
     {}, [[5, 10], [4.999, 5, 9.999, 10]]),
    *((form([(0, 2.004), (2.003, 4.001)]), pd.Interval(0, 4.001),
       {}, [[2.003], [(0, 4.001)]]) for form in (list, start_end)),
    (start_end([(0, 30), (30, None), (60, None)]), 90, {}, [[30, 60]]),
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
    (start_end([(30, 30), (70, 70)]), 100,
     {}, [[(30, 31), (70, 71)], [30, 31, 70, 71]]),
    (start_end([(10, 20), (50, 50)]), 100,
     {}, [[(10, 20), (50, 51)], [10, 21, 50, 51]]),
    ([(30, 30)], 100, {}, [[(30, 31)], [30, 31]]),
    (pd.DataFrame({"at": [3, 6], "lasts": 0}), TEN_HERTZ,
     {"start": "at", "duration": "lasts", "unit": "s", "label": None},
     [[(30, 31), (60, 61)]]),
    # One series or many?
    (start_end([(0, 30), (40, 90)], label=list("ab"), file=list("xy")), 90,
     {}, [{"x": [30], "y": [40]}]),
    # Points, labels or marks?
    *((form(MARKS), 100, {}, MARKED)
      for form in (list, np.array, pd.Series, ilocs, pl.Series)),
    (MARKS.astype(bool).tolist(), 100, {}, MARKED),
    (pd.DataFrame({"labels": MARKS}), 100, {}, MARKED),
    (pd.DataFrame({"value": 0.5, "label": MARKS}), 100, {}, MARKED),
    (pd.DataFrame({"value": 0.5, "cp": MARKS}), 100, {"label": "cp"}, MARKED),
    (np.diff(np.repeat([0, 1, 0], 30), prepend=0), 90,
     {}, [[30, 60], [30, 31, 60, 61]]),
    (pd.Series(np.repeat([1, 3, 0], 30)).diff(), 90,
     {}, [[30, 60], [1, 30, 31, 60, 61]]),
    (COUNTS[COUNTS > 10], COUNTS, {}, [[70, 80]]),
    (COUNTS[COUNTS > 75].to_frame("v"), COUNTS.to_frame("v").assign(w="a"), {}, [[80]]),
    ([10, 30, 20], 3, {}, [[1, 2]]),
    ([30, 30, 60], 90, {}, [[30, 60]]),
    (ilocs([1, 2, 2]), pd.Interval(0, 90), {}, [[1, 2]]),
]  # fmt: skip


@pytest.mark.parametrize(("y", "X", "keywords", "expected"), QUESTIONS)
def test_each_answer_gives_its_value(y, X, keywords, expected):
    message = message_of(lambda: as_segmentation(y, X, **keywords))
    assert outcomes(message, y, X) == expected


@pytest.mark.parametrize(("y", "X"), [row[:2] for row in QUESTIONS if not row[2]])
def test_a_metric_shows_the_same_calls(y, X):
    asked = calls_in(message_of(lambda: as_segmentation(y, X)))
    assert calls_in(message_of(lambda: BoundaryF1()(y, [], X))) == asked
    assert calls_in(message_of(lambda: BoundaryF1()([], y, X))) == asked


@pytest.mark.parametrize(
    ("y", "X", "keywords", "advice"),
    [
        ([UNIX + 7200], HOURS, {}, "Unix times"),
        (start_end([(1, 30), (31, 90)]), 90, {}, "subtract 1"),
        (start_end([(1, 30), (41, 90)]), 90, {"closed": "both"}, "subtract 1"),
        (start_end([(1, 31), (31, 91)]), 90, {}, "subtract 1"),
        (start_end([(30, 30)]), 90, {}, "only their starts"),
        (ilocs([30, 60]).set_index([[1, 1], [0, 1]]), 90, {}, "MultiIndex"),
        (list("aaAAbb"), 6, {}, "'a' and 'A'.*Spell them alike"),
        (["a", "a", "A.", "A.", "b", "b"], 6, {}, "full stop"),
        (start_end(THIRDS, label=list("abA")), 90, {}, "Spell them alike"),
        (np.repeat([1, np.nan], 30), 90, {}, "60 labels.*90 samples.*missing"),
        (intervals(THIRDS, label=[["a", "b"], ["a"], ["a"]]), 90, {}, "several labels"),
        (np.repeat([0.25, 0.75, 0.8], 30), 90, {}, "threshold"),
        (pd.Series(ABA, DATES[2:92]), DATES[:90], {}, "Align them"),
        (through_csv(pd.Series(ABA, DATES[2:92])), DATES[:90], {}, "Align them"),
        (pd.Series(ABA).drop(range(5, 9)), 90, {}, "86 labels.*90 samples"),
        ((np.array([10, 20]), np.array([30, 40])), 90, {}, "zip them"),
        (ilocs([1, 1, 1]), 90, {}, "labels and not positions"),
        ([30, 60], 90, {"ignore": [0]}, "no labels"),
        (["02/01/2024"], DATES, {}, "2024-03-31.*to_datetime"),
        (["2024-06-02"], HOURS.tz_localize("CET"), {}, "tz_localize"),
        (Segmentation(HOURS[[0, 24]]), HOURS.tz_localize("CET"), {}, "time zone"),
        (log("22:00", "23:30"), NIGHT, LOG, "Write all three"),
        (log(time(22), time(23, 30), time(1, 15)), NIGHT, LOG, "add the dates"),
        (pd.DataFrame({"from": [0], "to": [2]}), 90, {}, "'from', 'to'.*start="),
    ],
)
def test_other_advice_is_a_plain_sentence(y, X, keywords, advice):
    assert re.search(advice, message_of(lambda: as_segmentation(y, X, **keywords)))


@pytest.mark.parametrize(
    ("y", "expected"),
    [
        (
            [(0, 30, "normal"), (30, 40, "fit"), (40, 90, "normal")],
            [[(30, 40)], [(0, 30), (40, 90)], [(0, 30), (30, 40), (40, 90)]],
        ),
        (start_end([(0, 90)], label="bckg"), [[], [(0, 90)]]),
        (np.repeat([1, -1, 1], 30), [[(30, 60)], [(0, 30), (60, 90)], THIRDS]),
        (start_end(THIRDS, anomaly=[0, 1, 0]), [[(30, 60)], THIRDS]),
    ],
)
def test_the_answers_about_events(y, expected):
    assert outcomes(message_of(lambda: as_events(y, 90)), y, 90) == expected


def test_a_log_without_labels_is_no_list_of_alarms():
    y = pd.DataFrame({"time": DATES[[50, 150]], "kind": "spike"})
    assert "only their starts" in message_of(lambda: as_events(y, DATES, **LOG))


@pytest.mark.parametrize(
    ("true", "pred", "expected"),
    [
        (start_end([(30, 60)], label=1), np.repeat([0, 1, 0], 30), [1, 1]),
        (start_end([(0, 9)], label="speech"), ["speech"] * 90, [1, 0.1]),
    ],
)
def test_gaps_in_a_truth_of_classes(true, pred, expected):
    calls = calls_in(message_of(lambda: Accuracy()(true, pred, 90)))
    assert [Accuracy()(run(c, y_true=true, X=90), pred, 90) for c in calls] == expected


@pytest.mark.parametrize("y", [[[498], [500], [502]], [[5], [4, 6]]])
def test_annotators_as_a_list(y):
    assert "mapping" in message_of(lambda: BoundaryF1(5)(y, y[0], 1000))


@pytest.mark.parametrize(
    ("y", "X", "keywords", "points"),
    [
        (start_end([(1, 3), (5, 8)]), YEARS[:10], {}, [1, 3, 5, 8]),
        (start_end([(1.0, 3.0), (5.0, 8.0)]), YEARS[:10], {}, [1, 3, 5, 8]),
        (start_end([(2003.0, 2010.0)]), YEARS, {}, [3, 10]),
        (start_end([(10, 20), (40, 50)]), TEN_HERTZ, {}, [10, 20, 40, 50]),
        (start_end([(3, 6)]), pd.Index(np.arange(9.0)), {}, [3, 6]),
        ([2005.0], YEARS, {}, [5]),
        ([1, 2, 3], 3, {"form": "points"}, [1, 2]),
        ([7, 5, 6], None, {"form": "labels"}, [1, 2]),
        ([0, None, 2.5, 0, -1], None, {"form": "marks"}, [2, 4]),
        (
            pd.DataFrame({"cp": [3, 6], "p": 0.5}),
            9,
            {"label": "cp", "form": "points"},
            [3, 6],
        ),
    ],
)
def test_what_has_one_answer_is_not_asked(y, X, keywords, points):
    assert as_segmentation(y, X, **keywords).change_points.tolist() == points
    if keywords.get("form") == "marks":
        assert as_events(y, X, **keywords).starts.tolist() == points


@pytest.mark.parametrize("form", ["labels", "marks"])
def test_a_declared_form_must_have_its_length(form):
    with pytest.raises(ValueError, match=r"100 labels.*90 samples"):
        as_segmentation(MARKS, 90, form=form)
    with pytest.raises(TypeError, match="form="):
        as_segmentation(start_end(THIRDS), 90, form=form)
