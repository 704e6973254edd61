"""The command on users' files. Expected scores come from scikit-learn, or by hand."""

import subprocess
import sys

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score

from sktime_segmetrics import all_metrics, benchmark
from sktime_segmetrics.cli.main import main
from sktime_segmetrics.datasets.labelled import LabelledSeries
from tests.published import load

TABLE = "start,end,label\n0,4,a\n4,7,b\n7,10,a\n"
TRUE, PREDICTED = [*"aaaabbbaaa"], [0, 0, 0, 1, 1, 1, 1, 1, 2, 2]
ARI = adjusted_rand_score(TRUE, PREDICTED)


@pytest.mark.parametrize(
    "truth",
    [
        TABLE,
        TABLE.replace(",", ";"),
        TABLE.replace(",", "\t"),
        TABLE.replace(",", ", "),
        "\ufeff" + TABLE.replace("\n", "\r\n"),
        TABLE.partition("\n")[2],
        TABLE + "  \n,,\n",
        '"","start","end","label"\n"1",0,4,"a"\n"2",4,7,"b"\n"3",7,10,"a"\n',
        '"start"\t"end"\t"label"\n"1"\t0\t4\t"a"\n"2"\t4\t7\t"b"\n"3"\t7\t10\t"a"\n',
        "state\n" + "\n".join(TRUE),
        "\n".join("1111222111"),
    ],
)
@pytest.mark.parametrize(
    "pred", ["3\n8\n", "cp\n3\n8", '"","x"\n"1",3\n"2",8\n', "0\n3\n8\n", "3\n8\n10\n"]
)
def test_files_as_programs_save_them(command, truth, pred):
    scores = command("t.csv p.csv --metric AdjustedRandIndex", t=truth, p=pred)
    assert scores.loc["p", "AdjustedRandIndex"] == pytest.approx(ARI)


@pytest.mark.parametrize(
    ("truth", "pred", "given", "flags"),
    [
        ("\n".join(TRUE), "3\n8", "", "--no-header"),
        ("0\n" + "\n".join("1111222111"), "3\n8", "", "--header"),
        ("4,7,b", "3\n8", "", "--length 10"),
        ("start,end,kind\n0,4,a\n4,7,b\n7,10,a", "3\n8", "", "--label kind"),
        ("0,2,a\n2,4,a\n4,7,b\n7,10,a", "3\n8", "--metric Covering", "--join"),
        ("4,6,b\n8,8,b", "3\n8", "--length 10", "--closed both"),
    ],
)
def test_a_question_is_answered_by_its_flag(
    command, refusal, truth, pred, given, flags
):
    line = f"t.csv p.csv --metric AdjustedRandIndex {given}"
    message = refusal(line, t=truth, p=pred)
    assert "t.csv" in message
    assert flags.replace("10", "N") in message
    true = [*"aaaabbbaba"] if "closed" in flags else TRUE
    assert command(f"{line} {flags}").loc["p", "AdjustedRandIndex"] == pytest.approx(
        adjusted_rand_score(true, PREDICTED)
    )


@pytest.mark.parametrize(
    ("truth", "pred", "flags"),
    [
        (
            "on,for,what\n0,4,a\n4,3,b\n7,3,a",
            "3\n8",
            "--start on --duration for --label what",
        ),
        ("at,label\n0,a\n4,b\n7,a", "3\n8", "--start at --end none --length 10"),
        (TABLE, "cp,score\n3,0.9\n8,0.7", "--start cp"),
        (TABLE, "cp,size\n3,5\n8,7", "--start cp --label none"),
        (TABLE, ",cp\n4,3\n9,8", ""),
        ("s,x\n" + "".join(f"{a},0.5\n" for a in TRUE), "3\n8", "--label s"),
    ],
)
def test_columns_of_other_names(command, truth, pred, flags):
    scores = command(f"t.csv p.csv --metric AdjustedRandIndex {flags}", t=truth, p=pred)
    assert scores.loc["p", "AdjustedRandIndex"] == pytest.approx(ARI)


def test_times_and_a_unit_for_the_predictions(command):
    data = "t,x\n" + "".join(f"2024-03-01 00:0{i}:00,{i}\n" for i in range(10))
    truth = "start,end\n2024-03-01 00:04,2024-03-01 00:07"
    line = (
        "t.csv p.csv --series x.csv --time t --pred-unit s --metric AdjustedRandIndex"
    )
    scores = command(line, t=truth, p="180\n480", x=data)
    assert scores.loc["p", "AdjustedRandIndex"] == pytest.approx(ARI)


@pytest.mark.parametrize(
    ("truth", "pred", "flags", "cause"),
    [
        ('My study\n""\nstate\n' + "\n".join(TRUE), "3", "", "only once"),
        ("state\n" + "\n".join(TRUE) + "\nexported today", "3", "", "only once"),
        ("state\na\na\n\nb\nb", "3", "", "empty lines"),
        ('My study\n""\n1\n1\n2\n2', "3", "", "<NA> only once"),
        ("My study\n" + TABLE, "3", "", "line 1"),
        (TABLE, "about 3\n8", "", "--pred-no-header"),
        (TABLE, "#N/A\n8", "", "--pred-no-header"),
        (TABLE, "cp\n3\nten\n8", "", "'ten'"),
        (TABLE, "3,8", "", "one to a line"),
        (TABLE, "3\n80", "", "80"),
        ("0,4,1.1\n4,7,2\n7,10,1.10", "3", "", "one number"),
        ("t,label\n0,a\n2,b\n1,a\n3,b", "3", "--length 4", "sort"),
        (",label\n0,a\n2,a\n1,b\n3,b", "3", "", "out of order"),
        (TABLE, "01-May-2025\n02-May-2025", "--no-header", "2024-03-31"),
        (TABLE, "cp,kind\n3,a\n8,b", "--start cp", "--pred-end none"),
        ("1,4,a\n5,10,b", "3", "--length 10", "subtract 1"),
        ("10.25\n40.75", "10,25\n40,75", "--span 0 100 --events", "decimal"),
        ("4,7", "t,p\n3,0.5", "--length 9 --events --start t --end none", "all alarms"),
        (TABLE, "3", "--background a --metric SegmentalF1", "--events"),
        (TABLE, "3", "--background c --events --length 10", "in no file"),
        ("y\n0\n0\n1\n1", "y\n1\n1\n-1\n-1", "--events --background 1", "the 0s"),
        (",label\n5,a\n6,a\n7,b\n8,b", ",label\n6,a\n7,a\n8,b\n9,b", "", "their index"),
        (TABLE, "3", "--duration nowhere", "--duration"),
        (TABLE, "3", "--metric Nothing", "--list"),
        (TABLE, "3", "--metric 'BoundaryF1(margin=print(1))'", "plain numbers"),
        (TABLE, "3", "--metric 'BoundaryF1(marjin=1)'", "marjin"),
        (TABLE, "3", "--metric RSquaredIndex", "--series"),
        (TABLE, "3", "nowhere.csv", "nowhere.csv"),
    ],
)
def test_bad_input_names_its_cause(refusal, truth, pred, flags, cause):
    assert cause in refusal(f"t.csv p.csv {flags}", t=truth, p=pred)


def test_an_empty_file_has_no_detections_and_is_named(command, capsys):
    scores = command("t.csv p.csv", t=TABLE, p="")
    assert scores.loc["p", "Covering"] == pytest.approx((16 + 9 + 9) / 100)
    assert "p.csv is empty" in capsys.readouterr().err


def test_events_and_their_picture(command):
    line = "t.csv p.csv --events --length 100 --plot a.png"
    line += " --metric 'EventF1(0, 2, discount=False)'"
    scores = command(line, t="start,end\n0,5\n40,50", p="at\n0\n20\n51")
    plt.close("all")
    assert scores.loc["p", "EventF1"] == pytest.approx(2 * 2 / (2 + 3))
    assert plt.imread("a.png").std() > 0


@pytest.mark.parametrize(("ones", "recall"), [([], 0), ([4, 5], 1)])
def test_a_mask_keeps_its_zeros_beside_a_named_background(command, ones, recall):
    mask = "alarm\n" + "\n".join(str(int(i in ones)) for i in range(10))
    scores = command("t.csv p.csv --events --background a", t=TABLE, p=mask)
    assert [*scores.loc["p", ["EventRecall", "FalseAlarms"]]] == [recall, 0]


def test_whole_numbers_beside_numeric_times_are_asked_about(command, refusal):
    data = "id,t,x\n" + "".join(f"{s},{i / 10},0\n" for s in "abc" for i in range(60))
    files = {"t": "id,at\na,1\nb,3\nc,NA", "p": "id,at\na,1.0\nb,3.0", "x": data}
    line = "t.csv p.csv --series x.csv --time t --by id --events"
    assert "--unit index" in refusal(line, **files)
    assert [*command(f"{line} --unit index").loc["p", "EventF1"]] == [1, 1, 1]


@pytest.mark.parametrize(("background", "recall"), [("0", 0), ("NA", 0.5)])
def test_rows_without_a_label_are_asked_about(command, refusal, background, recall):
    line = "t.csv p.csv --events --length 10"
    assert f"--background {background}" in refusal(line, t="1,2,\n5,6,1", p="at\n1")
    scores = command(f"{line} --background {background}")
    assert scores.loc["p", "EventRecall"] == recall


def test_the_index_of_the_data_is_no_feature(command):
    data = pd.Series([0] * 3 + [5] * 7, np.arange(10) / 10, name="x").to_csv()
    line = "t.csv p.csv --series x.csv --metric RSquaredIndex"
    assert command(line, t=TABLE, p="3", x=data).loc["p", "RSquaredIndex"] == 1


def test_a_saved_study_beside_a_file(command):
    series = [LabelledSeries("t", 10, TRUE)]
    benchmark({"saved": {"t": [3, 8]}}, series).save("study.json")
    scores = command("t.csv study.json p.csv", t=TABLE, p="3\n8")
    assert [*scores.loc[["saved", "p"], "AdjustedRandIndex"]] == pytest.approx(
        [ARI] * 2
    )


@pytest.mark.parametrize("layout", ["folders", "long"])
def test_the_published_scores_of_tssb(command, data, layout):
    records = load(data, "tssb")
    records = pd.DataFrame(records).query("method in ['ClaSP', 'FLUSS', 'BinSeg']")
    tables = {"truth": []}
    for row in records.itertuples():
        tables.setdefault(row.method, [])
        tables[row.method] += [(row.series, point) for point in row.predicted]
        if row.method == "ClaSP":
            ends = [0, *row.true, row.n]
            tables["truth"] += [
                (row.series, *pair) for pair in np.c_[ends[:-1], ends[1:]]
            ]
    files = {}
    for name, rows in tables.items():
        titles = ["id", "start", "end"] if name == "truth" else ["id", "cp"]
        table = pd.DataFrame(rows, columns=titles)
        if layout == "long":
            files[name] = table.to_csv(index=False)
        for series in set(records["series"]) if layout == "folders" else ():
            part = table[table["id"] == series].drop(columns="id")
            files[f"{name}__{series}"] = part.to_csv(index=False)
    line = " ".join(f"{name}.csv" for name in tables) + " --by id"
    scores = command(line if layout == "long" else " ".join(tables), **files)
    published = records.groupby("method")["covering"].mean()
    assert len(published) == 3
    ours = scores.groupby("detector")["Covering"].mean()
    assert ours[published.index].to_dict() == pytest.approx(
        published.to_dict(), abs=1e-3
    )


def test_the_list_of_metrics(capsys):
    main(["--list"])
    names = [line.split()[0] for line in capsys.readouterr().out.splitlines()]
    assert names == [cls.__name__ for cls in all_metrics()]


def test_help_imports_no_library():
    argv = [sys.executable, "-X", "importtime", "-m", "sktime_segmetrics", "--help"]
    done = subprocess.run(argv, capture_output=True, text=True, check=True)
    imported = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "TRUTH" in done.stdout
    assert "argparse" in imported
    assert not imported & {"sktime", "pandas", "numpy"}


def test_a_truth_that_skips_sample_numbers_gives_no_length(command, refusal):
    rows = zip([0, 1, 2, 3, 6, 7, 8, 9], "aaaabbbb", strict=True)
    true = "t,label\n" + "".join(f"{t},{label}\n" for t, label in rows)
    line = "true.csv pred.csv --metric Covering"
    assert "'t', and skips some" in refusal(line, true=true, pred="cp\n4\n")
    assert command(f"{line} --length 8").loc["pred", "Covering"] == 1
