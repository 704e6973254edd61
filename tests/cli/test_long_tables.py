"""Many series in one table, as text and in Parquet. Expected scores are by hand."""

import io

import pandas as pd
import pytest

from tests.cli.test_real_files import lines

LOG = lines("machine,start,end / a,2,4")
FLEET = (
    "log.csv s.csv --events --by machine --pred-label score --series s.csv --time time "
    "--metric EventRecall --metric FalseAlarms"
)


def readings(high, low):
    """Return scores that are high in the event of a, and once in the healthy b."""
    rows = [("a", t, high if t == 3 else low) for t in range(6)]
    rows += [("b", t, high if t == 1 else low) for t in range(6)]
    return pd.DataFrame(rows, columns=["machine", "time", "score"])


@pytest.mark.parametrize("shuffle", [False, True])
@pytest.mark.parametrize(("high", "low", "threshold"), [(0.9, 0.1, 0.5), (7, 2, 7)])
def test_one_file_is_the_data_and_the_prediction(
    command, capsys, high, low, threshold, shuffle
):
    table = readings(high, low).sample(frac=1, random_state=0)
    table = table if shuffle else table.sort_index()
    line = f"{FLEET} --threshold {threshold}"
    scores = command(line, log=LOG, s=table.to_csv(index=False))
    scores = scores.loc["s"].set_index("series")
    assert scores["FalseAlarms"].to_dict() == {"a": 0, "b": 1}
    assert scores.loc["a", "EventRecall"] == 1
    assert "Pooled over 2 series, since 1 of them has no" in capsys.readouterr().out


def test_a_threshold_leaves_masks_and_a_truth_of_whole_numbers_alone(command):
    files = {"t": "y\n0\n2\n0\n0", "counts": "y\n2\n9\n0\n1", "mask": "y\n0\n1\n0\n0"}
    line = "t.csv counts.csv mask.csv --events --background 0 --threshold 5"
    assert command(line, **files).loc[["counts", "mask"], "EventF1"].tolist() == [1, 1]


def test_parquet_is_read_as_text_is(command):
    readings(0.9, 0.1).set_index(["machine", "time"]).to_parquet("s.parquet")
    pd.read_csv(io.StringIO(LOG)).to_parquet("log.parquet")
    scores = command(f"{FLEET} --threshold 0.5".replace(".csv", ".parquet"))
    assert scores.loc["s", "FalseAlarms"].tolist() == [0, 1]


def test_a_truth_or_a_prediction_is_no_data(command, capsys):
    table = lines("t,x,true,pred / 0,1,0,0 / 1,3,0,0 / 2,7,1,1 / 3,9,1,1")
    line = "s.csv s.csv --label true --pred-label pred --series s.csv"
    scores = command(f"{line} --time t --metric RSquaredIndex", s=table)
    assert scores.loc["s", "RSquaredIndex"] == pytest.approx(0.9)
    assert "its data are the column x" in capsys.readouterr().err
    command(f"{line} --metric RSquaredIndex")
    assert "its data are the columns t and x" in capsys.readouterr().err
    command(f"{line} --metric Covering")
    assert "its data" not in capsys.readouterr().err


@pytest.mark.parametrize("layout", ["t.csv p.csv --by id", "t p"])
def test_series_that_the_truth_lacks_are_asked_about(command, refusal, capsys, layout):
    files = {"t": "id,start,end\nx,1,3", "p": "id,start,end\nx,1,3\ny,1,3"}
    files |= dict.fromkeys(["t__x", "p__x", "p__y"], "start,end\n1,3")
    line = f"{layout} --events --length 5 --metric FalseAlarms"
    message = refusal(line, **files)
    for answer, total, note in ("quiet", 1, "taken as quiet"), ("skip", 0, "left out"):
        assert f"--unlisted {answer}" in message
        scores = command(f"{line} --unlisted {answer}")
        assert scores.loc[["p"], "FalseAlarms"].sum() == total
        assert f"1 series that the truth lacks {note}" in capsys.readouterr().err


@pytest.mark.parametrize(("true", "pred"), [("P1", "p1"), ("007", "7")])
def test_a_misspelt_series_is_shown_beside_the_true_name(refusal, true, pred):
    files = {"t": f"id,at\nx,1\n{true},1", "p": f"id,at\nx,1\n{pred},1"}
    message = refusal("t.csv p.csv --by id --events --length 5", **files)
    assert "name them alike" in message
    data = "id,v\n" + f"x,0\n{true},0\n" * 5
    with_data = refusal("t.csv p.csv --by id --events --series s.csv", s=data)
    for each in message, with_data:
        assert repr(true) in each
        assert repr(pred) in each


def test_missing_labels_are_an_error_in_a_truth_and_a_failure_in_a_prediction(
    command, refusal
):
    one, both = "id,y\na,0\na,0\na,1\n", "id,y\na,0\na,0\na,1\nb,0\nb,1\nb,1\n"
    options = "--by id --series both.csv --metric Covering"
    scores = command(f"both.csv one.csv {options}", one=one, both=both)
    assert scores.loc["one", "error"].isna().tolist() == [True, False]
    assert "--unlisted skip" in refusal(f"one.csv both.csv {options}")
    assert (
        command(f"one.csv both.csv {options} --unlisted skip").loc["both", "Covering"]
        == 1
    )


def test_labels_without_times_are_not_matched_with_sorted_data(refusal):
    files = {"s": "t,x\n1,5\n0,5\n2,9", "t": "y\na\nb\nb", "p": "1"}
    assert "column 't'" in refusal("t.csv p.csv --series s.csv --time t", **files)
