import pickle

import numpy as np
import pandas as pd
import pytest

from sktime_segmetrics import (
    Covering,
    EventRecall,
    Events,
    RandIndex,
    Segmentation,
    as_events,
    as_segmentation,
)
from tests.forms import ilocs, intervals, start_end, through_csv

HOURS = pd.date_range("2024-06-01", periods=20, freq="h", tz="CET")
MINUTE = pd.Timedelta("1min")
STATES = [(0, 5, "ok"), (5, 8, "fit"), (8, 9, "fit"), (9, 12, "after"), (12, 20, "ok")]


def pairs(events):
    return list(zip(events.starts.tolist(), events.ends.tolist(), strict=True))


@pytest.mark.parametrize(
    ("y", "keywords", "expected"),
    [
        ([(2, 6), (6, 10), (8, 12)], {}, [(2, 6), (6, 12)]),
        ([(0, 10), (11, 19)], {}, [(0, 10), (11, 19)]),
        (start_end([(0, 19)]), {}, [(0, 19)]),
        (start_end([(2, 4), (5, 9)], note="x"), {}, [(2, 4), (5, 9)]),
        (start_end([(2, 4), (7, 7)]), {"closed": "both"}, [(2, 5), (7, 8)]),
        (start_end([(3, 3), (4, 4), (5, 9)]), {}, [(3, 5), (5, 9)]),
        ([0, 1, 7, 20], {}, [(0, 2), (7, 8)]),
        (ilocs([0], labels=1), {}, [(0, 1)]),
        (ilocs([3, 4], labels="spike"), {}, [(3, 5)]),
        (
            intervals([(2, 4), (8, 9), (9, 11)], labels=[0, 1, 2]),
            {},
            [(2, 4), (8, 9), (9, 11)],
        ),
        (
            intervals([(i, i + 1) for i in range(20)], labels=[0.0] * 17 + [1.0] * 3),
            {},
            [(17, 20)],
        ),
        (start_end([(0, 4), (4, 6), (6, 8)], label=[False, True, True]), {}, [(4, 8)]),
        (start_end([(0, 4), (5, 9), (10, 19)], label=[0, 1, 0]), {}, [(5, 10)]),
        ([0, 1, None, 1] + [0] * 16, {}, [(1, 2), (3, 4)]),
        (STATES, {"background": "ok"}, [(5, 9), (9, 12)]),
        (STATES, {"background": ["ok", "after"]}, [(5, 9)]),
        (STATES[1:3], {"background": []}, [(5, 8), (8, 9)]),
        ([1] * 18 + [-1] * 2, {"background": 1}, [(18, 20)]),
        (Segmentation.from_change_points([3, 9], 20), {}, [(3, 4), (9, 10)]),
        (Segmentation.from_intervals([2, 4], [4, 9]), {}, [(2, 4), (4, 9)]),
        (as_segmentation([(2, 4), (6, 9)], 20).to_frame(), {}, [(2, 4), (6, 9)]),
        (Events([2], [4]).to_frame(), {}, [(2, 4)]),
        # An event between two samples takes one. One outside the series is left out.
        ([(HOURS[3] + MINUTE, HOURS[3] + 2 * MINUTE)], {}, [(4, 5)]),
        ([HOURS[19] + MINUTE], {}, [(19, 20)]),
        ([(HOURS[0] - 9 * MINUTE, HOURS[0]), (HOURS[2], HOURS[4])], {}, [(2, 4)]),
        (through_csv(start_end([(HOURS[2], HOURS[4])])), {}, [(2, 4)]),
        (as_events(start_end([(HOURS[2], HOURS[4])])), {}, [(2, 4)]),
        (
            pd.DataFrame({"on": [120], "for": 60}),
            {"start": "on", "duration": "for", "unit": "min"},
            [(2, 3)],
        ),
    ],
)
def test_forms(y, keywords, expected):
    assert pairs(as_events(y, HOURS, **keywords)) == expected


def test_the_value():
    starts = np.array([5, 1])
    events = Events(starts, [7, 3], span=(0, 8))
    starts[0] = 6
    for twin in events, pickle.loads(pickle.dumps(events)):
        assert (len(twin), twin.to_mask().tolist()) == (2, [0, 1, 1, 0, 0, 1, 1, 0])
        with pytest.raises(ValueError, match="WRITEABLE"):
            twin.starts.setflags(write=True)
        with pytest.raises(AttributeError):
            twin.ends = starts
    assert as_events(events.to_mask()) == events != Events([1], [3])
    for bad in ([3], [1]), ([1, 2], [3]), ([np.nan], [1.0]):
        with pytest.raises(ValueError):
            Events(*bad)


def test_events_are_segments_with_gaps_to_other_metrics():
    rows = [(2, 4), (4, 9), (15, 16)]
    assert as_segmentation(as_events(rows, 20), 20) == as_segmentation(rows, 20)
    assert RandIndex()(as_events([15], 20), [(15, 16)], 20) == 1
    true = as_events([(0, 4, "?"), (6, 9, 1)], 20, ignore=["?"])
    assert Covering()(true, [(1, 3), (6, 9)], 20) == 1


@pytest.mark.parametrize(
    ("y", "X", "keywords", "message"),
    [
        (STATES, 20, {"background": "OK"}, "'OK', but the label is 'ok'"),
        ([(2, 4)], 20, {"background": "ok"}, "no labels"),
        (start_end([(2, 4), (5, 9)], file=list("ab")), 20, {}, "'file'"),
        (start_end([(2, 4)]), pd.Index(np.arange(90) / 10), {}, "unit="),
        ([(2, 40)], 20, {}, "beyond"),
        ([HOURS[0] - MINUTE], HOURS, {}, "no sample"),
        (as_events([0, 1, 0, 0]), 20, {}, "for 4 samples"),
        (np.linspace(0, 1, 20), 20, {}, "scores"),
    ],
)
def test_refusals(y, X, keywords, message):
    with pytest.raises(ValueError, match=message):
        as_events(y, X, **keywords)


def test_what_might_be_labels_needs_x():
    with pytest.raises(ValueError, match="Pass X"):
        EventRecall()([10, 50], [12])


@pytest.mark.parametrize("declare", [False, True])
def test_an_event_counts_if_any_of_it_is_in_the_series(declare):
    hours = pd.date_range("2024-01-01", periods=24, freq="h")
    for start, expected in (23.25, [(3, 5), (23, 24)]), (24, [(3, 5)]):
        starts, ends = (
            hours[0] + pd.to_timedelta(each, unit="h") for each in ([3, start], [5, 25])
        )
        table = pd.DataFrame({"start": starts, "end": ends})
        events = as_events(as_events(table) if declare else table, hours)
        assert [*zip(events.starts, events.ends, strict=True)] == expected


def test_instants_are_not_lost_on_a_metric_of_segments():
    X = pd.Interval(0.0, 10.0)
    with pytest.raises(ValueError, match="without a length"):
        Covering()(as_events([2.0, 7.0], X), as_events([4.0], X), X)


@pytest.mark.parametrize("flags", [[0.0, 1.0, 0.0], [False, True]])
def test_a_column_that_may_say_what_is_an_event_is_asked_about(flags):
    edges = [0, 30, 40, 90][: len(flags) + 1]
    table = pd.DataFrame({"start": edges[:-1], "end": edges[1:], "bad": flags})
    with pytest.raises(ValueError, match="label='bad'"):
        as_events(table, edges[-1])
    assert as_events(table, edges[-1], label="bad").edges.tolist() == [30, 40]


def test_a_selection_is_not_taken_for_its_points():
    X = pd.Series(1, pd.date_range("2024", periods=90))
    X.iloc[[30, 60]] = [12, 85]
    selected, found = X[X > 10], np.where(X > 10)
    for y, advice, mended in (
        (selected, "its index", selected.index),
        (found, "only the array", found[0]),
    ):
        with pytest.raises(ValueError, match=advice):
            as_events(y, X)
        assert as_events(mended, X).starts.tolist() == [30, 60]


def test_an_event_inside_a_period_takes_that_period():
    X = pd.period_range("2020-01", periods=12, freq="M")
    start, end = pd.to_datetime(["2020-07-15", "2020-07-20"])
    for y in [start], [(start, end)], Events([start], [end]):
        assert as_events(y, X).edges.tolist() == [6, 7]


def test_rows_without_a_label_beside_ones_are_asked_about():
    table = pd.DataFrame({"start": [1, 5], "end": [2, 6], "label": [None, 1]})
    with pytest.raises(ValueError, match="without a label"):
        as_events(table, 9)
    assert as_events(table, 9, background=0).starts.tolist() == [5]
    assert as_events(table, 9, background=[]).starts.tolist() == [1, 5]
