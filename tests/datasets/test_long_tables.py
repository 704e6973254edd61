"""Long tables, which have the rows of many series."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sktime.datasets import load_unit_test

from sktime_segmetrics import (
    Accuracy,
    Covering,
    EventRecall,
    as_events,
    as_segmentation,
    benchmark,
)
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


R = pd.DataFrame({"m": "a", "t": range(0, 200, 2), "v": 0.0})
LOG_AT_40 = pd.DataFrame({"m": ["a"], "t": [40]})
AS_EVENTS = {"by": "m", "time": "t", "events": True}


def as_truth(table, X=R, **keywords):
    return from_panel(X, table, **AS_EVENTS | keywords)[0].y


def as_prediction(table, X=R, **keywords):
    series = from_panel(X, by="m", time="t")
    return split_predictions(table, series, **AS_EVENTS | keywords)["a"]


@pytest.mark.parametrize("read", [as_truth, as_prediction])
def test_the_column_of_times_holds_values_of_the_index(read):
    assert read(LOG_AT_40).edges.tolist() == [20, 21]
    assert read(pd.concat([LOG_AT_40] * 2)).edges.tolist() == [20, 21]
    assert read(LOG_AT_40, unit="position").edges.tolist() == [40, 41]
    cycles = R.assign(t=range(1, 101))
    assert read(LOG_AT_40.assign(t=100), cycles).edges.tolist() == [99, 100]
    mask = R[["m", "t"]].assign(alarm=(R["t"] == 40).astype(int))
    assert read(shuffled(mask)).edges.tolist() == [20, 21]


@pytest.mark.parametrize("read", [as_truth, as_prediction])
@pytest.mark.parametrize("further", [{"severity": 3}, {"what": "leak"}, {"label": 1}])
def test_the_further_columns_of_a_log_are_no_positions(read, further):
    log = LOG_AT_40.assign(**further)
    for keywords in {}, {"unit": "position"}, {"label": next(iter(further))}:
        with pytest.raises(ValueError, match=r"form='points'.*start='t' with end=None"):
            read(log, **keywords)
    assert read(log, form="points").edges.tolist() == [20, 21]
    states = read(log, events=False, start="t", end=None, label=next(iter(further)))
    assert states.edges.tolist() == [0, 20, 100]


def test_times_need_no_further_keyword():
    [one] = series = from_panel(R, LOG_AT_40.assign(t=0), by="m", time="t")
    stored = split_predictions(LOG_AT_40, series, by="m", time="t")
    assert as_segmentation(stored["a"], one.X).edges.tolist() == [0, 20, 100]
    result = benchmark({"d": stored}, series, EventRecall(after=20))
    assert result.per_series()["d"].item() == 1


def test_points_are_read_from_the_column_of_starts_alone():
    log = pd.DataFrame({"at": [7, 3, 3], "size": [1, 2, 3], "end": 9})
    assert as_events(log, 10, form="points", start="at").edges.tolist() == [3, 4, 7, 8]
    cuts = as_segmentation(log, 10, form="points", start="at")
    assert cuts.change_points.tolist() == [3, 7]
    with pytest.raises(TypeError, match="label"):
        as_events(log, 10, form="points", start="at", label="size")


def test_the_truth_is_no_data_however_it_is_passed():
    table = READINGS.drop(columns="time")
    in_polars = pl.from_pandas(table)
    by_machine = dict(list(table.groupby("machine")))
    for X, y in (
        (in_polars, in_polars),
        (table, table.iloc[:, ::2]),
        (by_machine, table),
    ):
        series = from_panel(X, y, by="machine", label="stage")
        assert [("flow" in s.X, "stage" in s.X) for s in series] == [(True, False)] * 3


def test_labels_that_are_all_missing_are_no_labels():
    X = {"a": 4, "b": 4}
    table = pd.DataFrame({"m": [*"aaaabbbb"], "y": [0, 0, 1, 1] + [None] * 4})
    keys = {"by": "m", "events": True}
    with pytest.raises(ValueError, match=r"\['b'\]"):
        from_panel(X, table, **keys)
    assert list(split_predictions(table, from_panel(X), **keys)) == ["a"]
    only_ones = table.assign(y=table["y"].where(table["y"] == 1))
    assert [len(one.y) for one in from_panel(X, only_ones, **keys)] == [1, 0]


@pytest.mark.parametrize("keywords", [EVENTS, KEYS | {"events": True}])
def test_rows_outside_are_judged_over_the_table(keywords):
    month = pd.Timedelta("30D")
    early = LOG.assign(**{title: LOG[title] - month for title in ("from", "to")})
    log = pd.concat([early[:1], LOG[1:]])
    if "start" not in keywords:
        log, early = (
            t.rename(columns={"from": "time"}).drop(columns="to") for t in (log, early)
        )
    with pytest.warns(UserWarning, match="1 true event lies") as caught:
        series = from_panel(READINGS, log, **keywords)
    assert (len(caught), [len(one.y) for one in series]) == (1, [1, 0, 0])
    assert len(split_predictions(log, series, **keywords)["P3"]) == 0
    with pytest.raises(ValueError, match="where the series has no sample"):
        from_panel(READINGS, early, **keywords)


@pytest.mark.parametrize("keywords", [{}, {"label": "label"}, {"events": None}])
def test_without_X_a_series_is_the_stretch_of_its_truth(keywords):
    true = pd.DataFrame(
        {"m": "a", "start": [100, 150], "end": [150, 200], "label": [*"xy"]}
    )
    pred = true.assign(start=[100, 160], end=[160, 200])
    [one] = series = from_panel(y=true, by="m", **keywords)
    stored = split_predictions(pred, series, by="m", **keywords)
    expected = pytest.approx((5 / 6 + 4 / 5) / 2)
    assert (
        benchmark({"d": stored}, series).per_series("Covering")["d"].item() == expected
    )
    assert Covering()(one.y, stored["a"], one.X) == expected


def test_events_alone_do_not_show_how_long_a_series_is():
    rows = pd.DataFrame(
        {"m": "a", "start": [0, 10, 20], "end": [10, 20, 100], "label": [0, 1, 0]}
    )
    assert from_panel(y=rows, by="m", events=True)[0].X == 100
    with pytest.raises(ValueError, match="background"):
        from_panel(y=rows[1:2], by="m", events=True)


def test_a_stacked_prediction_needs_no_row_for_a_series():
    points = pd.DataFrame({"ilocs": [2]}, pd.MultiIndex.from_tuples([("P1", 0)]))
    scores = benchmark({"d": points}, SERIES, Covering(), baseline=False).scores
    assert scores["Covering"].tolist() == pytest.approx([1, 26 / 36, 1 / 2])


def test_a_nested_frame_is_split():
    nested, array = (load_unit_test(return_type=t)[0] for t in (None, "numpy3D"))
    series = from_panel(nested)
    np.testing.assert_array_equal([one.X.to_numpy().T for one in series], array)


def test_a_lone_row_that_was_taken_for_a_header_is_refused():
    with pytest.raises(ValueError, match="header=None"):
        as_segmentation(pd.read_csv(io.StringIO("0,30,a")), 100)
    assert as_segmentation(pd.read_csv(io.StringIO("at,score")), 100).n_segments == 1


def test_labels_of_other_epochs_are_not_paired_by_row():
    true = pd.DataFrame({"m": "a", "epoch": range(8), "stage": [*"WWWWNNNN"]})
    pred = true.assign(epoch=range(4, 12))
    series = from_panel(y=true, by="m", label="stage")
    with pytest.raises(ValueError, match="'epoch'"):
        split_predictions(pred, series, by="m", label="stage")
    with pytest.raises(ValueError, match="skips some"):
        from_panel(y=true.drop(index=3), by="m", label="stage")


def test_labels_under_a_usual_title_are_no_data():
    table = pd.DataFrame({"m": "a", "x": [5, 5, 9], "label": [0, 0, 1], "cluster": 7})
    [one] = from_panel(table, table[["m", "label"]], by="m")
    stacked = table.set_index(["m", table.index])
    [other] = from_panel(stacked, stacked["label"])
    assert list(one.X.columns) == list(other.X.columns) == ["x", "cluster"]


def test_blanks_beside_nothing_but_0s_are_no_background():
    series = from_panel({"a": 3, "b": 3})
    for value, expected in (0, ["a"]), (1, ["a", "b"]):
        table = pd.DataFrame({"m": list("aaabbb"), "y": [value] * 3 + [None] * 3})
        assert list(split_predictions(table, series, by="m", events=True)) == expected


def test_the_labels_of_segments_leave_a_column_of_data_alone():
    X = pd.DataFrame({"m": "a", "x": [1, 1, 9, 9], "cluster": [3.2, 1, 4, 1]})
    y = pd.DataFrame({"m": "a", "start": [0, 2], "end": [2, 4], "cluster": [0, 1]})
    assert list(from_panel(X, y, by="m")[0].X.columns) == ["x", "cluster"]
