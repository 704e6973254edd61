"""Small files whose right reading was worked out by hand."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from sktime_segmetrics.cli.main import main
from tests.cli.test_real_files import column, lines

ALARMS = lines("start,end / 12,18 / 30,32 / 50,52 / 70,72")
STAGES = ["W", "1", "1", "2", "R", "R"]
VALUES = [1.0, 3, 1, 3, 11, 13, 11, 13]  # cut at 4, R² is 200 / 208


def test_events_do_not_show_how_long_a_series_is(command, refusal):
    line = "t.csv p.csv --events --metric FalseAlarms"
    message = refusal(f"{line} --span truth", t="start,end\n10,20", p=ALARMS)
    assert "--span START END" in message
    assert command(f"{line} --span 0 100").loc["p", "FalseAlarms"] == 3


def test_events_with_rows_for_their_background_do(command):
    line = "t.csv p.csv --events --metric FalseAlarms --span truth --background bckg"
    true = lines("0,10,bckg / 10,20,seiz / 20,100,bckg")
    assert command(line, t=true, p=ALARMS).loc["p", "FalseAlarms"] == 3


def test_a_threshold_that_applies_nowhere_names_the_unread_columns(command, refusal):
    line = "t.csv p.csv --events --threshold 0.5 --metric EventRecall"
    pred = lines("label,score / 0,0.1 / 0,0.9 / 1,0.2 / 1,0.1")
    assert "'score'" in refusal(line, t=column("label 0 0 1 1"), p=pred)
    assert command(f"{line} --pred-label score").loc["p", "EventRecall"] == 0


def test_a_threshold_applies_to_a_truth_of_whole_numbers(command):
    true, pred = "watts 0 3 1500 1480 2 0", "watts 0.5 3.5 1500.5 1480.5 2.5 0.5"
    line = "t.csv p.csv --threshold 100 --metric Accuracy"
    assert command(line, t=column(true), p=column(pred)).loc["p", "Accuracy"] == 1


def test_a_truth_keeps_the_classes_that_an_option_names(command):
    line = "t.csv p.csv --events --background 1 --threshold 0.5 --pred-background 0"
    true, pred = column("y 1 2 2 1 3 3 1"), column("y 0.1 0.9 0.2 0.1 0.1 0.1 0.3")
    assert command(line, t=true, p=pred).loc["p", "EventRecall"] == 0.5


def test_a_column_that_may_name_series_can_be_dropped(command, refusal):
    line = "t.csv t.csv --events --length 100"
    rows = "start,end,severity / 10,20,high / 60,70,high / 30,40,low / 80,90,low"
    message = refusal(line, t=lines(rows))
    assert "--by severity" in message
    assert "--drop severity" in message
    assert command(f"{line} --drop severity").loc["t", "EventF1"] == 1
    assert len(command(f"{line} --by severity").loc["t"]) == 2
    assert "--drop" in refusal("u.csv u.csv --length 9 --drop severity", u="3")


def test_labels_in_parquet_compare_with_labels_in_text(command):
    pd.DataFrame({"stage": STAGES}).to_parquet("p.parquet")
    true = "\n".join(["stage", "W", "1", "2", "2", "R", "W"])
    scores = command("t.csv p.parquet --metric Accuracy", t=true)
    assert scores.loc["p", "Accuracy"] == pytest.approx(4 / 6)


@pytest.mark.parametrize(
    ("index", "point"),
    [
        (pd.Index(np.arange(8) * 7, name="row"), "4"),
        (pd.date_range("2024-01-01", periods=8, name="day"), "2024-01-05"),
        (pd.date_range("2024-01-01", periods=8), "2024-01-05"),
        (pd.Index(VALUES, name="x"), "4"),
    ],
)
def test_the_stored_index_of_parquet_is_no_data(command, index, point):
    pd.DataFrame({"x": VALUES}, index).to_parquet("s.parquet")
    scores = command("t.csv t.csv --series s.parquet --metric RSquaredIndex", t=point)
    assert scores.loc["t", "RSquaredIndex"] == pytest.approx(200 / 208)


def test_a_folder_of_parquet_parts_is_one_table(command):
    Path("p.parquet").mkdir()
    for number, part in enumerate([STAGES[:2], STAGES[2:]]):
        pd.DataFrame({"stage": part}).to_parquet(f"p.parquet/part-{number}.parquet")
    line = "t.csv p.parquet --length 6 --metric Accuracy"
    scores = command(line, t="\n".join(["y", *STAGES]))
    assert scores.loc[["p"], "Accuracy"].tolist() == [1]


def test_parquet_without_pyarrow_names_the_extra(refusal, monkeypatch):
    pd.DataFrame({"x": [3]}).to_parquet("p.parquet")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "[parquet]" in refusal("t.csv p.parquet --length 9", t="3")


@pytest.mark.parametrize(
    ("options", "cause"),
    [("--by id --by id", "twice"), ("--by id --threshold nan", "finite")],
)
def test_options_without_a_meaning_are_refused(refusal, options, cause):
    table = lines("id,y / a,0.5 / a,0.7")
    assert cause in refusal(f"t.csv t.csv {options}", t=table)


def test_an_output_that_cannot_be_written_leaves_the_table(command, capsys):
    command("t.csv t.csv --length 9", t="3")
    capsys.readouterr()
    Path("out.csv").symlink_to("gone/out.csv")
    with pytest.raises(SystemExit, match="2"):
        main(["t.csv", "t.csv", "--length", "9", "--output", "out.csv"])
    printed = capsys.readouterr()
    assert "Covering" in printed.out
    assert printed.err.rstrip().endswith("'out.csv'")


def test_the_lines_count_gaps_and_say_that_rows_were_sorted(command, capsys):
    files = {"t": "start,end\n1,2", "s": lines("t,x / 2,9 / 0,5 / 1,5")}
    command("t.csv t.csv --series s.csv --time t", **files)
    true, _, series = capsys.readouterr().err.strip().splitlines()
    assert "2 gaps" in true
    assert "sorted" in series


def test_a_series_without_data_is_refused(refusal):
    files = {"t__a": "2", "t__b": "2", "s__a": column("x 1 2 3 4")}
    assert "no data for ['b']" in refusal("t t --series s", **files)


def test_predictions_for_a_series_without_data_are_left_out(command):
    files = {"t__a": "2", "p__a": "2", "p__b": "1", "s__a": column("x 1 2 3 4")}
    assert command("t p --series s", **files).loc[["p"], "series"].tolist() == ["a"]


def test_the_files_of_a_folder_hold_one_kind_of_table(refusal):
    files = {"t__a": "start,end\n0,3\n3,9", "t__b": "3"}
    assert "different kinds" in refusal("t t --length 9", **files)


def test_an_empty_file_among_labels_has_no_alarms(command):
    files = {"t__a": column("y 0 1 1 0"), "t__b": column("y 0 1 1 0"), "p__b": ""}
    scores = command("t p --events", p__a=column("y 0 1 1 0"), **files)
    assert scores.loc["p", "EventRecall"].tolist() == [1, 0]


def test_each_file_of_a_folder_may_have_the_header_of_pandas(command):
    files = {"p__a": column("0 1 1 2 2"), "p__b": column("1 1 1 2")}
    truths = dict.fromkeys(["t__a", "t__b"], column("y 1 1 2 2"))
    scores = command("t p --metric Accuracy", **files, **truths)
    assert scores.loc["p", "Accuracy"].tolist() == [1, 0.75]


def test_an_option_on_the_header_leaves_clear_files_alone(command, refusal):
    files = {"t": column("stage a a b b b"), "p": column("2 4")}
    scores = command("t.csv p.csv --header --metric BoundaryPrecision", **files)
    assert scores.loc["p", "BoundaryPrecision"] == 0.5
    assert "--header" in refusal("p.csv p.csv --header --length 5")


def test_points_below_the_threshold_are_left_out(command):
    line = "t.csv p.csv --length 10 --pred-label score --threshold 0.5"
    pred = lines("start,score / 5,0.9 / 8,0.1")
    assert command(line, t="5", p=pred).loc["p", "BoundaryF1"] == 1
    assert command(f"{line} --events").loc["p", "FalseAlarms"] == 0


@pytest.mark.parametrize("true", ["y 1 2 2 3", "y 1 -1 -1 1"])
def test_a_threshold_for_probabilities_does_not_scramble_classes(refusal, true):
    line = "t.csv p.csv --events --threshold 0.5"
    assert "--pred-threshold" in refusal(
        line, t=column(true), p=column("y .1 .9 .9 .1")
    )


def test_an_option_on_the_header_may_say_what_is_clear_anyway(command):
    scores = command("t.csv t.csv --header --length 9", t="start,end\n0,4\n4,9")
    assert scores.loc["t", "Covering"] == 1


def test_labels_are_not_cut_down_to_the_points_inside_a_series(refusal):
    files = {"t": "start,end\n1,3\n6,8", "p": column("y 0 0 0 1 0 0")}
    assert "6 labels" in refusal("t.csv p.csv --span truth", **files)


@pytest.mark.parametrize("option", ["--unlisted skip", "--series s"])
def test_the_header_of_a_file_that_is_left_out_does_not_matter(command, option):
    files = dict.fromkeys(["p__a", "p__b"], column("0 1 1 2 2"))
    files |= {"t__a": column("y 1 1 2 2"), "s__a": column("x 1 2 3 4")}
    assert command(f"t p --metric Accuracy {option}", **files).loc["p", "Accuracy"] == 1


def test_points_whose_scores_are_0_and_1_are_left_out_too(command):
    line = "t.csv p.csv --length 10 --pred-label score --threshold 0.5"
    pred = lines("start,score / 5,1.0 / 8,0.0")
    assert command(line, t="5", p=pred).loc["p", "BoundaryF1"] == 1


def test_an_option_on_the_header_is_not_ignored_where_it_may_be_meant(refusal):
    files = {"t": column("cp 5"), "p": column("1 5")}
    assert "--header" in refusal("t.csv p.csv --header --length 10", **files)
