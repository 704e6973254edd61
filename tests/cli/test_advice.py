"""Advice that leads to the right score, and files that stay whole."""

import os
import re
from pathlib import Path

import matplotlib.pyplot as plt
import pytest

from sktime_segmetrics.cli.main import main
from tests.cli.test_real_files import column, lines, run_process

CHROMOSOMES = {
    "t": lines("chromosome,start,end / A,0,4 / A,4,10 / B,1,7 / B,7,10"),
    "p": lines("chromosome,start,end / A,0,7 / A,7,10 / B,1,4 / B,4,10"),
}


def test_starts_that_begin_anew_are_several_series(command, refusal):
    line = "t.csv p.csv --length 10 --metric Covering"
    message = refusal(line, **CHROMOSOMES)
    assert "--by chromosome" in message
    assert "--end none" not in message
    scores = command(f"{line} --by chromosome").loc["p", "Covering"]
    assert scores.tolist() == pytest.approx([(16 / 7 + 3) / 10, (1 + 3 + 1.5) / 10])


@pytest.mark.parametrize(
    ("table", "options", "title"),
    [
        ("Trial,start,end / 1,0,2 / 1,5,7 / 2,1,3 / 2,6,8", "--events", "Trial"),
        (
            "Trial,at / 1,0 / 1,5 / 2,1 / 2,6",
            "--events --start at --label none",
            "Trial",
        ),
        (
            "Trial,at,y / 1,0,a / 1,5,b / 2,0,a / 2,6,b",
            "--start at --end none",
            "Trial",
        ),
        ("subject,y / 0,a / 0,a / 1,a / 1,a", "--label y", "subject"),
    ],
)
def test_the_question_on_series_comes_first(refusal, table, options, title):
    message = refusal(f"t.csv t.csv --length 10 {options}", t=lines(table))
    assert f"--by {title}" in message


@pytest.mark.parametrize(
    ("table", "options", "causes"),
    [
        ("0,30,N2 / 2,3,arousal / 30,60,N3", "", ["'N2'", "'arousal'"]),
        ("start→end→label / 0→→5→→a / 5→→10→→b", "", ["'end'", "is empty"]),
        ("start,stop,label / 0,4,a / 6,9,b", "", ["'stop'", "--end"]),
        ("start,stop / 0.5,4.5 / 6.5,9.5", "--events", ["'stop'", "--end"]),
        ("start,len / 5.5,0.5 / 6.5,1.5", "--events", ["'len'", "--duration"]),
        ("onset,offset,what / 0,4,a / 6,9,b", "", ["'onset'", "--start"]),
        ("x,0,4,a / x,6,9,b", "", ["no header", "--start"]),
        ("onset,dur / 1,2 / 5,2", "--events --duration dur", ["--start"]),
    ],
)  # fmt: skip
def test_columns_that_are_not_understood_get_no_score(refusal, table, options, causes):
    message = refusal(f"t.csv t.csv --span 0 60 {options}", t=lines(table))
    assert all(cause in message for cause in causes)


def test_end_none_mends_rounding(command, refusal):
    line = "t.csv p.csv --span truth --metric Accuracy"
    true = lines("0,2.004,a / 2.003,4,b")
    assert "--end none" in refusal(line, t=true, p=lines("0,3,a / 3,4,b"))
    score = command(f"{line} --end none").loc["p", "Accuracy"]
    assert score == pytest.approx(3.003 / 4)


def test_an_answer_for_the_truth_says_that_it_holds_for_the_predictions(refusal):
    message = refusal("t.csv p.csv --length 40", t="10,19\n20,29", p="0,5\n8,12")
    assert "--pred-closed" in message


def test_lengths_are_no_classes(command):
    table = lines("start,end,ms / 0,2,2 / 4,6,2 / 7,10,3")
    assert command("t.csv t.csv --events --length 10", t=table).loc["t", "EventF1"] == 1


@pytest.mark.parametrize(
    ("edges", "options"),
    [
        (["100.0", "105.0", "105.0", "110.0"], ""),
        (["100", "104", "105", "109"], "--closed both"),
        ([f"2024-01-01 0{hour}:00" for hour in (1, 2, 2, 3)], ""),
        ([f"2024-01-01 0{hour}:00Z" for hour in (1, 2, 2, 3)], ""),
    ],
)
def test_the_span_starts_where_the_truth_does(command, edges, options):
    rows = "{},{},%s\n{},{},%s".format(*edges)
    files = {"t": rows % ("a", "b"), "p": rows % ("b", "a"), "q": rows % ("a", "c")}
    scores = command(
        f"t.csv p.csv q.csv --span truth --metric Accuracy {options}", **files
    )
    assert scores.loc[["p", "q"], "Accuracy"].tolist() == [0, 0.5]


def test_gaps_that_stand_for_a_class_are_asked_about(command, refusal):
    line = "t.txt p.csv --metric Accuracy"
    files = {"t_txt": column("0 0 1 1 0 0 0 0 0 0"), "p": "start,end,label\n2,4,1"}
    answers = re.findall(r"--pred-fill \S+(?=\.)", refusal(line, **files))
    assert [command(f"{line} {a}").loc["p", "Accuracy"] for a in answers] == [1, 0.2]


@pytest.mark.parametrize(
    "target", ["t.csv", "p/t.csv", "s.csv", "link.csv", "old.json"]
)
def test_no_input_is_overwritten(command, capsys, target):
    command("t.csv p --series s.csv", t="3", p__t="4", s=column("x 1 2 3 4 5"))
    os.link("t.csv", "link.csv")
    Path("old.json").write_text("{}")
    before = Path(target).read_bytes()
    with pytest.raises(SystemExit, match="2"):
        main(["t.csv", "p", "old.json", "--series", "s.csv", "--output", target])
    assert "would overwrite" in capsys.readouterr().err
    assert Path(target).read_bytes() == before


def test_a_picture_does_not_overwrite_an_input(refusal):
    Path("t.svg").write_text("3")
    assert "would overwrite" in refusal("t.svg t.svg --length 9 --plot t.svg")
    assert Path("t.svg").read_text() == "3"


def test_a_full_disk_leaves_the_old_picture(tmp_path):
    resource = pytest.importorskip("resource")
    (tmp_path / "p.txt").write_text("2\n")
    (tmp_path / "best.png").write_text("old")
    plt.close(plt.figure())  # so that matplotlib has written its list of fonts

    def allow_20_bytes():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = run_process(
        tmp_path, "p.txt", "--plot", "best.png", env=env, preexec_fn=allow_20_bytes
    )
    assert done.returncode == 2
    assert (tmp_path / "best.png").read_text() == "old"


def test_only_a_hash_with_a_space_starts_a_comment_in_a_table(command, capsys):
    table = (
        '#notes\n\n# more\nid,start,end,note\n#1,1,3,"see\n#12"\n# so\n#\n#2,4,6,x\n'
    )
    line = "t.csv t.csv --events --by id --length 9 --label none"
    assert command(line, t=table).loc["t", "series"].tolist() == ["#1", "#2"]
    assert "4 comments left out" in capsys.readouterr().err


def test_a_first_0_is_pandas_header_only_in_a_csv_file(command, refusal, capsys):
    ten, eleven = column("a a a a a b b b b b"), column("0 1 1 1 1 1 2 2 2 2 2")
    line = "--metric Covering"
    ten = f"y\n{ten}"
    message = refusal(f"t.txt p.txt {line}", t_txt=ten, p_txt=eleven)
    assert "11 labels" in message
    assert "10 samples" in message
    assert command(f"t.txt p.csv {line}", p=eleven).loc["p", "Covering"] == 1
    assert "taken for pandas' header" in capsys.readouterr().err


def test_large_integers_stay_exact_beside_an_empty_cell(command):
    t = 1_700_000_000_000_000_000
    files = {
        "s": column(f"t {' '.join(str(t + i) for i in range(10))}"),
        "t": lines(f"start,end / {t},{t + 3} / {t + 3},"),
        "p": "3",
    }
    line = "t.csv p.csv --series s.csv --time t --pred-unit position --metric Covering"
    assert command(line, **files).loc["p", "Covering"] == 1


@pytest.mark.parametrize(
    "text",
    [
        "1" * 40_000 + "x\n3",
        "3\n" + "1" * 40_000 + "x",
        "3\n" + "1" * 40_000,
        "1" * 400_000 + "x\n3",
        ",".join(map(str, range(1, 20_001))),
        ",".join(f"t{i}" for i in range(20_000)) + "\n" + "1," * 20_000,
    ],
    ids=range(6),
)
def test_a_huge_cell_or_row_gets_a_short_error(refusal, text):
    assert len(refusal("t.csv p.csv --length 10", t="3", p=text)) < 700


def test_labels_beside_unnamed_starts_are_samples_only_in_even_steps(command, refusal):
    line = "t.csv t.csv --metric Covering"
    rows = "start_time,stop_time,label / 0,{0},a / {0},60,a / 60,90,a / 90,120,a"
    assert "Name the columns" in refusal(line, t=lines(rows.format(7)))
    assert command(line, t=lines(rows.format(30))).loc["t", "Covering"] == 1


def test_pandas_header_above_the_data_is_no_sample(command, refusal):
    files = {"t": "2", "p": "2", "x": "0\n1.0\n3.0\n7.0\n9.0"}
    line = "t.csv p.csv --series x.csv --metric RSquaredIndex"
    assert "--header" in refusal(line, **files)
    assert command(f"{line} --header").loc["p", "RSquaredIndex"] == pytest.approx(0.9)
    # As a sample, the 0 gives the states 0, 1 and 3, 7, 9.
    score = command(f"{line} --no-header").loc["p", "RSquaredIndex"]
    assert score == pytest.approx(1 - (0.5 + 56 / 3) / 60)


def test_decimal_commas_are_no_row_names(command, refusal):
    line = "t.csv p.csv --span 0 30 --metric BoundaryF1"
    assert "decimal" in refusal(line, t="5\n25", p="x\n1,5\n20,25")
    assert command(line, p="x\n1,5\n2,25\n").loc["p", "BoundaryF1"] == 1


def test_a_file_that_is_given_twice_is_read_alike(command):
    files = {
        "t": lines("pump|start|end / A|0|2 / A|2|4 / B|0|1 / B|1|2"),
        "s": lines("unit|x|y / A|1|a / A|3|a / A|7|b / A|9|b / B|0|a / B|5|a"),
    }
    line = "t.csv s.csv --series s.csv --by pump --pred-by unit --pred-label y --sep |"
    scores = command(f"{line} --metric RSquaredIndex", **files)
    assert scores.loc["s", "RSquaredIndex"].tolist() == pytest.approx([0.9, 0])


def test_an_empty_file_takes_any_separator(command):
    scores = command("t.csv p.csv --length 10 --sep space", t="5", p="")
    assert scores.loc["p", "Covering"] == 0.5


def test_a_warning_stands_beside_the_error_that_it_explains(refusal):
    assert "t.csv is empty" in refusal("t.csv p.csv", t="", p="5")


def test_a_truth_that_keeps_its_gap_does_not_show_the_length(refusal):
    files = {
        "t": lines("start,end,label / 0,10,a / 20,30,b"),
        "p": lines("start,label / 0,a / 15,b"),
    }
    assert "how long" in refusal("t.csv p.csv --end none", **files)


def test_scores_that_are_all_0_take_a_threshold(command, refusal):
    line = "t.csv p.csv --events --length 4 --pred-label score --threshold"
    files = {"t": "start,end\n1,2", "p": "score\n0.0\n0.0\n0.0\n0.0"}
    assert command(f"{line} 0.5", **files).loc["p", "EventRecall"] == 0
    # Whether these are counts below 5, or a mask, cannot be told.
    assert "applies to none" in refusal(f"{line} 5", p="score\n0\n1\n0\n0")


@pytest.mark.parametrize("missing", ["NA", "NaN", "n/a"])
def test_each_word_for_a_missing_value_ignores_the_gaps(command, missing):
    files = {"t": lines("start,end / 0,4 / 6,10"), "p": "5"}
    scores = command(f"t.csv p.csv --length 10 --ignore {missing}", **files)
    assert scores.loc["p", "Covering"] == 1


@pytest.mark.parametrize(("option", "best"), [("", "a"), ("--metric BoundaryF1", "b")])
def test_the_picture_shows_the_top_of_the_table(command, option, best):
    files = {"t": "50", "a": "47", "b": "10\n50"}
    command(f"t.csv a.csv b.csv --length 100 --plot p.png {option}", **files)
    assert plt.gcf().axes[0].get_title() == f"{best} on t"
    plt.close("all")


@pytest.mark.parametrize(
    ("scores", "word"),
    [
        ("score\n0.2\nabout 1\n0.7\n0.2", "about 1"),
        ("t;score\n0;0,2\n1;0,9\n2;0,7\n3;0,2", "0,2"),
        ("t;score\n0;0\n1;1\n2;0,7\n3;0", "0,7"),
    ],
)
def test_a_word_among_scores_is_named(refusal, scores, word):
    line = "t.csv p.csv --events --length 4 --pred-label score --threshold 0.5"
    message = refusal(line, t="start,end\n1,2", p=scores)
    assert f"'{word}' among its scores" in message
    assert "--pred-background" not in message


def test_a_threshold_leaves_the_words_of_another_prediction_alone(command):
    files = {"t": "start,end\n1,2", "p": "score\n0.2\n0.9\n0.7\n0.2"}
    line = "t.csv p.csv w.csv --events --length 4 --threshold 0.5 --pred-background ok"
    scores = command(line, w="label\nok\nbad\nbad\nok", **files)
    assert scores.loc["w", ["EventRecall", "FalseAlarms"]].tolist() == [1, 0]


def test_a_threshold_leaves_a_truth_of_dates_alone(command):
    scores = "day,score\n2024-01-01,0.1\n2024-01-02,0.9\n2024-01-03,0.2"
    line = "t.csv p.csv --events --series p.csv --time day --pred-label score"
    table = command(f"{line} --threshold 0.5", t="when\n2024-01-02", p=scores)
    assert table.loc["p", ["EventRecall", "FalseAlarms"]].tolist() == [1, 0]
