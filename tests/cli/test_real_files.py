"""Files as annotation tools and detectors write them. Expected scores are by hand."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest


def lines(text):
    """Return a file from its lines, which are parted by " / ", with → for a tab."""
    return text.replace(" / ", "\n").replace("→", "\t") + "\n"


def column(text):
    return text.replace(" ", "\n") + "\n"


@pytest.mark.parametrize(
    ("truth", "pred", "flags", "metric", "expected"),
    [
        (
            "0.0 10.0 N / 10.0 20.0 C / 20.0 30.0 G",
            "0.0 10.1 N / 10.1 20.1 C / 20.1 30.0 G",
            "",
            "Accuracy",
            149 / 150,
        ),
        (
            "0.0 10.0 C#:min / 10.0 20.0 C",
            "# chords / 0.0 10.0 C#:maj / 10.0 20.0 C",
            "",
            "Accuracy",
            1 / 2,
        ),
        ("# stages / 1 / 1 / 2 / 2", "1 / 2 / 2 / 2", "", "Accuracy", 3 / 4),
        (
            "0.0→4.0→→intro / 4.0→10.0→→verse",
            "0.0→5.0→intro / 5.0→10.0→verse",
            "",
            "Accuracy",
            9 / 10,
        ),
        (
            "0→W / 300→N1 / 600→N2",
            "0→W / 350→N1 / 600→N2",
            "--start 1 --label 2 --end none --length 1000",
            "Accuracy",
            19 / 20,
        ),
        (
            "0.0→Intro / 4.0→Verse / 10.0→End",
            "0.0→Intro / 5.0→Verse / 10.5→End",
            "--start 1 --label 2 --end none --span truth",
            "Accuracy",
            9 / 10,
        ),
        ("0 / 0 / 1 / 1", "0 / 1 / 1 / 1", "", "Accuracy", 3 / 4),
        (
            "0 / 0 / 1 / 1 / 0 / 0 / 1 / 1 / 0 / 0",
            "1 / 1 / -1 / -1 / 1 / 1 / 1 / 1 / 1 / 1",
            "--events --pred-background 1",
            "EventRecall",
            1 / 2,
        ),
        (
            "file→start→end / a→1.5→3.0 / b",
            "file→start→end / a→1.6→2.5 / b→4.0→5.5",
            "--events --by file --span 0 10",
            "FalseAlarms",
            1 / 2,
        ),
        (
            "b / a→1.5→3.0",
            "a→1.6→2.5 / b→4.0→5.5",
            "--events --by 1 --start 2 --end 3 --span 0 10 --no-header",
            "FalseAlarms",
            1 / 2,
        ),
        (
            "onset→duration / 1.5→0.5 / 4.5→n/a / 7.5→0.5",
            "1.6 / 4.5",
            "--events --span 0 10 --start onset --duration duration",
            "EventRecall",
            2 / 3,
        ),
        (
            "0,2.004,a / 2.003,4.001,b",
            "0,2.003,a / 2.003,4.001,b",
            "--end none --span truth",
            "Accuracy",
            1,
        ),
        (
            "SPEAKER x 1 0.0 4.0 <NA> <NA> ann <NA> <NA> / "
            "SPEAKER x 1 4.0 6.0 <NA> <NA> bob <NA> <NA>",
            "SPEAKER x 1 0.0 5.5 <NA> <NA> ann <NA> <NA> / "
            "SPEAKER x 1 5.5 4.5 <NA> <NA> bob <NA> <NA>",
            "--by 2 --start 4 --duration 5 --label 8",
            "Accuracy",
            17 / 20,
        ),
        (
            "0|4|a / 4|10|b",
            "to;from;what / 5;0;a / 10;5;b",
            "--sep | --pred-sep ; --pred-start from --pred-end to --pred-label what",
            "Accuracy",
            9 / 10,
        ),
    ],
)
def test_small_files(command, truth, pred, flags, metric, expected):
    line = f"t.txt p.txt --metric {metric} {flags}"
    scores = command(line, t_txt=lines(truth), p_txt=lines(pred))
    assert scores.loc[["p"], metric].mean() == pytest.approx(expected)


def test_classes_of_events_are_asked_about(command, refusal):
    true = lines("start,end,event_label / 1,3,dog / 5,8,cat")
    pred = lines("start,end,event_label / 1,3,cat / 5,8,dog")
    line = "t.csv p.csv --events --length 10 --metric EventRecall"
    message = refusal(line, t=true, p=pred)
    assert "--by event_label" in message
    assert "--label none" in message
    assert [*command(f"{line} --by event_label").loc["p", "EventRecall"]] == [0, 0]
    assert command(f"{line} --label none").loc["p", "EventRecall"] == 1


def test_a_class_that_one_side_lacks_is_empty_there(command):
    files = {
        "t__a": lines("1,3,dog / 5,8,cat"),
        "p__a": lines("1,3,dog / 4,5,bird"),
    }
    line = "t p --events --length 10 --by 3 --metric EventRecall --metric FalseAlarms"
    scores = command(line, **files).loc["p"].set_index("series")
    assert scores["FalseAlarms"].to_dict() == {"a/dog": 0, "a/cat": 0, "a/bird": 1}
    assert [*scores.loc[["a/dog", "a/cat"], "EventRecall"]] == [1, 0]


ALARMS = "--events --metric EventRecall --metric FalseAlarms"


def found_and_false(scores):
    return scores.loc[["p"], ["series", "EventRecall", "FalseAlarms"]].values.tolist()


def test_a_series_may_have_the_name_of_the_background(command):
    true = lines("id,y / 0,0 / 0,1 / 0,0 / 0,0 / 1,0 / 1,1 / 1,0 / 1,0")
    pred = lines("id,y / 0,0 / 0,0 / 0,0 / 0,1 / 1,0 / 1,1 / 1,0 / 1,0")
    scores = command(f"t.csv p.csv --by id --background 0 {ALARMS}", t=true, p=pred)
    assert found_and_false(scores) == [["0", 0, 1], ["1", 1, 0]]


def test_a_file_may_have_the_name_of_the_background(command):
    true, pred = column("label normal x normal normal"), lines("start,end / 3,4")
    line = f"t p --background normal {ALARMS}"
    scores = command(line, t__normal=true, p__normal=pred)
    assert found_and_false(scores) == [["normal", 0, 1]]


def test_the_background_is_no_class_of_its_own(command):
    true = lines("label,start,end / dog,1,3 / normal,3,10")
    pred = lines("label,start,end / dog,1,3 / dog,7,8")
    line = f"t.csv p.csv --by label --length 10 --background normal {ALARMS}"
    assert found_and_false(command(line, t=true, p=pred)) == [["dog", 1, 1]]


def test_rows_of_the_background_show_how_long_a_series_is(command):
    true = lines("id,label,start,end / a,dog,1,3 / a,normal,3,10 / b,normal,0,10")
    pred = lines("id,label,start,end / a,dog,1,3 / a,dog,7,8")
    line = f"t.csv p.csv --by id --by label --span truth --background normal {ALARMS}"
    scores = command(line, t=true, p=pred).loc["p"].set_index("series")
    assert scores["FalseAlarms"].to_dict() == {"a/dog": 1, "b": 0}


def test_epochs_that_differ_are_not_paired_by_row(refusal):
    def hypnogram(first):
        rows = [f"{epoch},{'WN'[epoch // 10]}" for epoch in range(first, first + 16)]
        return "\n".join(["epoch,stage", *rows])

    message = refusal("t.csv p.csv --label stage", t=hypnogram(0), p=hypnogram(4))
    assert "'epoch'" in message
    assert "Align" in message


def test_a_column_of_marks(command, refusal):
    marks = [f"0.5,{int(sample in (30, 60))}" for sample in range(100)]
    files = {"t": "\n".join(["value,changepoint", *marks]), "p": "30\n60"}
    line = "t.csv p.csv --label changepoint --metric BoundaryF1"
    assert "--form marks" in refusal(line, **files)
    assert command(f"{line} --form marks").loc["p", "BoundaryF1"] == 1


def test_a_copy_of_the_truth_beside_scores_is_named(command, capsys):
    true = [0, 0, 1, 1, 0, 0, 0, 1, 1, 0]
    scores = [0.1, 0.2, 0.5, 0.9, 0.1, 0.1, 0.2, 0.3, 0.4, 0.1]
    pred = pd.DataFrame({"score": scores, "label": true}).to_csv(index=False)
    line = "t.txt p.csv --events --metric EventRecall"
    command(line, t_txt="\n".join(map(str, true)), p=pred)
    assert (
        "p.csv: a label per sample, from the column label; not used: the column score"
        in capsys.readouterr().err
    )
    found = command(f"{line} --pred-label score --threshold 0.5")
    assert found.loc["p", "EventRecall"] == 1 / 2
    assert "from the column score; 1 where" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "files", "expected"),
    [
        (
            "t.csv p.csv",
            {"t": "start,end,label\n0,4,a\n4,7,b\n7,10,a", "p": "3\n8"},
            [
                ["t.csv", "3 segments", "2 labels", "start, end and label"],
                ["p.csv", "2 change points"],
                ["10 samples", "the truth"],
            ],
        ),
        (
            "t p --span truth",
            {
                "t__a": "0,4.5,a\n4.5,9,b",
                "t__b": "0,1,a\n1,2,b\n2,5.5,c",
                "p__a": "0,4.5,a\n4.5,9.5,b",
                "p__b": "0,1,a\n1,4.5,b",
            },
            [
                ["2 series", "2 to 3 segments", "1, 2 and 3", "0 to 9"],
                ["2 series", "0 to 1 gap", "0 to 9.5"],
                ["5.5 and 9", "--span truth"],
            ],
        ),
    ],
)
def test_the_command_says_what_it_read(command, capsys, flags, files, expected):
    command(flags, **files)
    said = capsys.readouterr().err.strip().splitlines()
    for line, facts in zip(said, expected, strict=True):
        assert all(fact in line for fact in facts), line
    command(f"{flags} --quiet")
    assert capsys.readouterr().err == ""


def test_several_lengths_are_first_offered_the_span_of_the_truth(refusal):
    files = {"t__a": "1,4,a\n4,9,b", "t__b": "1,2,a\n2,5,b", "p__a": "3", "p__b": "3"}
    message = refusal("t p", **files)
    assert message.index("--span truth") < message.index("--span START END")
    assert "of one length" in message


def test_the_songs_of_mir_eval(command, data):
    songs = data / "files" / "songs"
    published = pd.DataFrame(json.loads((songs / "scores.json").read_text())).T
    metrics = " ".join(f"--metric {name}" for name in published)
    scores = command(f"{songs}/ref {songs}/est --span truth --no-join {metrics}")
    ours = scores.loc["est"].set_index("series")[published.columns]
    assert len(ours) == 10
    assert (ours - published).abs().max(axis=None, skipna=False) < 0.005


def test_the_street_sounds_of_sed_eval(command, data, capsys):
    sounds = data / "files" / "sounds"
    command(
        f"{sounds}/reference.txt {sounds}/detected.txt --events --span 0 241 --pooled "
        "--by 1 --by 5 --start 3 --end 4 --pred-by 1 --pred-by 4 --pred-start 2 "
        "--pred-end 3 --metric EventRecall --metric FalseAlarms"
    )
    rows = [line.split() for line in capsys.readouterr().out.splitlines()]
    assert ["detected", f"{32 / 125:.3f}", "160.000", "0"] in rows


def test_a_baseline_without_a_score_has_no_row(command, capsys):
    command(
        "t.txt p.txt --metric Accuracy",
        t_txt=column("1 1 2 2"),
        p_txt=column("1 2 2 2"),
    )
    assert "no change" not in capsys.readouterr().out


def run_process(folder, *arguments, **options):
    (folder / "t.txt").write_text(column("1 1 2 2"))
    argv = [sys.executable, "-m", "sktime_segmetrics", "t.txt", *arguments]
    return subprocess.run(argv, cwd=folder, capture_output=True, check=False, **options)


def test_a_name_that_the_terminal_cannot_encode(tmp_path):
    (tmp_path / "λ.txt").write_text("2\n")
    env = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = run_process(tmp_path, "λ.txt", "--output", "out.csv", env=env)
    assert done.returncode == 0
    assert rb"\u03bb" in done.stdout
    assert "λ" in set(pd.read_csv(tmp_path / "out.csv")["detector"])


def test_a_full_disk_leaves_the_old_file(tmp_path):
    resource = pytest.importorskip("resource")
    (tmp_path / "p.txt").write_text("2\n")
    (tmp_path / "out.csv").write_text("old")

    def allow_20_bytes():
        resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))

    env = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = run_process(
        tmp_path, "p.txt", "--output", "out.csv", env=env, preexec_fn=allow_20_bytes
    )
    assert done.returncode == 2
    assert b"Covering" in done.stdout
    assert b"out.csv" in done.stderr
    assert (tmp_path / "out.csv").read_text() == "old"
    assert {path.name for path in tmp_path.iterdir()} == {"t.txt", "p.txt", "out.csv"}


def test_the_output_has_no_times_for_files(command):
    command("t.csv p.csv --length 10", t="3", p="4")
    assert "time" not in Path("scores.out").read_text().splitlines()[0]


@pytest.mark.parametrize("log", ["0,W\n30,N\n60,W", "0,2\n30,1\n60,2"])
def test_end_none_does_not_drop_the_labels_of_a_log(refusal, log):
    message = refusal("t.csv p.csv --end none --length 90", t=log, p=log)
    assert "Name the columns" in message


def test_an_option_may_be_meant_for_an_empty_prediction(command):
    scores = command("t.csv p.csv --length 10 --closed both", t="5", p="")
    assert scores.loc["p", "Covering"] == 0.5


def test_span_truth_keeps_inclusive_ends(command, refusal):
    line = "t.csv p.csv --span truth --metric Covering"
    whole = command(line, t="0,29,a\n30,59,b\n60,89,a", p="30\n60")
    assert whole.loc["p", "Covering"] == 1
    assert "--closed both" in refusal(line, t="10,29,a\n30,59,b", p="10\n30")
    assert command(f"{line} --closed both").loc["p", "Covering"] == 1


def test_the_line_says_when_the_last_row_of_a_log_is_not_scored(command, capsys):
    log = "0,W\n600,N1\n1200,N2"
    command("t.csv p.csv --start 1 --label 2 --end none --span truth", t=log, p=log)
    assert "the last row is not scored" in capsys.readouterr().err
