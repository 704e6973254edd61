"""Long tables, which have the rows of many series."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from sktime_segmetrics import Accuracy, Covering, benchmark
from sktime_segmetrics.datasets import from_panel, split_predictions
from tests.forms import through_csv

HOURS = pd.date_range("2024-01-01", periods=6, freq="h")
READINGS = pd.DataFrame(
    {
        "machine": np.repeat(["P1", "P2", "P3"], 6),
        "time": np.tile(HOURS, 3),
        "flow": np.arange(18.0),
        "stage": list("aabbbb" + "aaaaab" + "bbbaaa"),
    }
)
LOG = pd.DataFrame(
    {"machine": ["P3", "P1"], "from": HOURS[[0, 2]], "to": HOURS[[1, 5]]}
)
KEYS = {"by": "machine", "time": "time"}
EVENTS = KEYS | {"events": True, "start": "from", "end": "to"}


def shuffled(table):
    return table.sample(frac=1, random_state=1)


def as_text(table):
    return table.astype(dict.fromkeys(table.select_dtypes("datetime"), str))


@pytest.mark.parametrize(
    "form",
    [
        pd.DataFrame,
        shuffled,
        as_text,
        pl.from_pandas,
        pa.Table.from_pandas,
        lambda table: table.set_index("machine"),
        lambda table: table.astype({"machine": "category"}),
    ],
)
def test_readings_and_a_log(form):
    series = {s.name: s for s in from_panel(form(READINGS), form(LOG), **EVENTS)}
    edges = {name: one.y.edges.tolist() for name, one in series.items()}
    assert edges == {"P1": [2, 5], "P2": [], "P3": [0, 1]}
    assert series["P2"].X.index.tolist() == HOURS.tolist()
    assert series["P2"].X["flow"].tolist() == [6, 7, 8, 9, 10, 11]
    assert list(series["P2"].X) == ["flow", "stage"]


def test_keywords_apply_to_a_truth_in_any_form():
    parts = {name: LOG[LOG["machine"] == name] for name in ("P1", "P2", "P3")}
    stacked = LOG.set_index(["machine", LOG.index])
    for y in parts, list(parts.values()), stacked:
        series = from_panel(READINGS, y, **EVENTS)
        assert [one.y.edges.tolist() for one in series] == [[2, 5], [], [0, 1]]
    annotated = {name: {"ann": part} for name, part in parts.items()}
    assert len(from_panel(READINGS, annotated, **EVENTS)[0].y["ann"]) == 1


def test_the_truth_in_the_same_table_is_no_data():
    table = shuffled(READINGS)
    series = {s.name: s for s in from_panel(table, **KEYS, label="stage")}
    assert series["P2"].y.to_labels().tolist() == list("aaaaab")
    assert list(series["P2"].X) == ["flow"]
    assert "stage" in table
    [first, *_] = from_panel(y=READINGS, **KEYS, label="stage")
    assert first.X.tolist() == HOURS.tolist()


def test_without_times_each_series_counts_from_0():
    [_, second, _] = from_panel(READINGS, by="machine")
    assert second.X.index.tolist() == list(range(6))
    [first, *_] = from_panel(READINGS.set_index("time"), by="machine")
    assert first.X.index.tolist() == HOURS.tolist()


def test_several_columns_name_a_series():
    table = READINGS.assign(half=np.tile([0, 0, 0, 1, 1, 1], 3))
    series = from_panel(table, by=["machine", "half"], time="time", label="stage")
    assert [one.name for one in series][:3] == [("P1", 0), ("P1", 1), ("P2", 0)]


SERIES = from_panel(READINGS, **KEYS, label="stage")


def test_missing_labels_are_an_error_in_a_truth_and_a_failure_in_a_prediction():
    two = shuffled(READINGS[6:])
    with pytest.raises(ValueError, match=r"Only one.*\['P1'\]"):
        from_panel(READINGS, two, **KEYS, label="stage")
    stored = split_predictions(two, SERIES, **KEYS, label="stage")
    scores = benchmark({"d": stored}, SERIES, Accuracy(), baseline=False).scores
    np.testing.assert_equal(scores["Accuracy"].tolist(), [np.nan, 1, 1])


def test_missing_points_are_no_detection():
    points = pd.DataFrame({"machine": ["P1", "P3"], "time": [HOURS[2], None]})
    for table in points, through_csv(points).iloc[:, 1:]:
        stored = split_predictions(table, SERIES, **KEYS)
        scores = benchmark({"d": stored}, SERIES, Covering(), baseline=False).scores
        assert scores["Covering"].tolist() == pytest.approx([1, 26 / 36, 1 / 2])


def test_predictions_for_other_series_are_left_out():
    assert list(split_predictions(LOG, SERIES[:1], **EVENTS)) == ["P1"]
    with pytest.raises(ValueError, match=r"Only one.*\['P3'\]"):
        from_panel(READINGS[:12], LOG, **EVENTS)


def test_names_that_may_be_misspelt_are_both_shown():
    lower = LOG.assign(machine=["P3", "p1"])
    with pytest.raises(ValueError, match=r"'P1'.*'p1'"):
        split_predictions(lower, SERIES, **EVENTS)
    with pytest.raises(ValueError, match=r"\[1\].*\['1'\]"):
        split_predictions(
            pd.DataFrame({"id": ["1"], "at": 3}), from_panel({1: 9}), by="id"
        )


def test_labels_are_not_matched_with_rows_that_were_sorted():
    labels = READINGS[["machine", "stage"]]
    assert len(from_panel(READINGS, labels, **KEYS, label="stage")) == 3
    with pytest.raises(ValueError, match="no column 'time'"):
        from_panel(shuffled(READINGS), shuffled(labels), **KEYS, label="stage")


@pytest.mark.parametrize(
    ("y", "keywords", "message"),
    [
        (READINGS[1:], {"label": "stage"}, "series 'P1'.*5 labels"),
        (LOG.assign(to=HOURS[0]), EVENTS, "series 'P1'.*reversed"),
        (LOG.assign(machine=["P1", None]), EVENTS, "nothing under 'machine'"),
        (LOG.rename(columns={"machine": "pump"}), EVENTS, "no column 'machine'"),
        (LOG, EVENTS | {"begin": "from"}, "no keyword 'begin'"),
        (None, {"events": True}, "no truth"),
        (
            READINGS,
            {"label": "stage", "events": True},
            r"from_panel\(\.\.\., background='a'\)",
        ),
    ],
)
def test_an_error_names_its_cause(y, keywords, message):
    with pytest.raises((TypeError, ValueError), match=message):
        from_panel(READINGS, y, **KEYS | keywords)


def test_the_keys_are_found_whatever_their_case_and_spaces():
    readings = READINGS.rename(columns={"machine": "MACHINE", "time": " time"})
    series = from_panel(readings, LOG.rename(columns=str.title), **EVENTS)
    found = {one.name: one.y.edges.tolist() for one in series}
    assert found == {"P1": [2, 5], "P2": [], "P3": [0, 1]}


def test_rows_of_one_time_keep_their_order_or_are_refused():
    table = pd.DataFrame(
        {"machine": list("aaaabb"), "time": [0, 1, 1, 2, 1, 0], "s": list("xxyyyx")}
    )
    first, second = from_panel(table.drop(columns="s"), table, **KEYS, label="s")
    assert first.y.to_labels().tolist() == list("xxyy")
    assert second.y.to_labels().tolist() == list("xy")
    with pytest.raises(ValueError, match="several rows at 1 in the series 'a'"):
        from_panel(table.drop(columns="s"), table[::-1], **KEYS, label="s")


def test_an_index_that_the_truth_refers_to_is_kept():
    readings = pd.DataFrame({"machine": "a", "flow": 0.0}, index=range(2, 8))
    log = pd.DataFrame({"machine": ["a"], "start": [3], "end": [5]})
    for unit, edges in ("index", [1, 3]), (None, [3, 5]):
        [one] = from_panel(readings, log, by="machine", events=True, unit=unit)
        assert one.y.edges.tolist() == edges
