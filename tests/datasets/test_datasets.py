import json

import numpy as np
import pandas as pd
import pytest

from sktime_segmetrics.datasets import from_panel, load_tcpd, load_tssb
from tests.forms import start_end


def tcpd_file(time):
    series = [{"type": "int", "raw": [1, None, 3, 4]}]
    return json.dumps(
        {"n_obs": 4, "n_dim": 1, "time": time, "series": series}, indent=1
    )


FILES = {
    "annotations.json": json.dumps({"old": {"6": [2], "7": []}, "weeks": {"6": [1]}}),
    "datasets/old/old.json": tcpd_file(
        {"format": "%Y", "raw": ["1600", "1604", "1608", "2012"]}
    ),
    "datasets/weeks/weeks.json": tcpd_file(
        {"format": "%Y-%F", "raw": ["1948.03", "1948.05", "1948.07", "1948.09"]}
    ),
    "tssb/datasets/desc.txt": "Flat,10\nSteps,10,1,3",
    "tssb/datasets/properties.txt": "Steps,true,1,2,4,6,5\nFlat,true,0,1,0",
    "tssb/datasets/Flat.txt": "1\n2\n",
    "tssb/datasets/Steps.txt": "0.5\n2\n3\n-1e-1\n",
}


def write(folder, change=lambda text: text):
    for name, text in FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(change(text).encode())
    return folder


@pytest.mark.parametrize(
    "change",
    [
        lambda text: text,
        lambda text: text.replace("\n", "\r\n") + "\r\n \r\n",
        lambda text: "\ufeff" + text,
    ],
    ids=["clean", "windows and blank lines", "byte order mark"],
)
def test_files_as_people_save_them(change, tmp_path):
    write(tmp_path, change)
    for folder in tmp_path, tmp_path / "datasets":
        old, weeks = load_tcpd(folder)
        assert old.X.index.year.tolist() == [1600, 1604, 1608, 2012]
        assert old.X["V1"].fillna(-1).tolist() == [1, -1, 3, 4]
        assert {k: y.change_points.tolist() for k, y in old.y.items()} == {
            "6": [2],
            "7": [],
        }
        assert weeks.X.index[1] == 1948.05
    for folder in tmp_path, tmp_path / "tssb", str(tmp_path / "tssb" / "datasets"):
        flat, steps = load_tssb(folder)
        assert flat.y.to_labels().tolist() == [0, 0]
        assert steps.X["value"].tolist() == [0.5, 2, 3, -0.1]
        assert steps.y.to_labels().tolist() == [2, 3, 3, 2]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("annotations.json", "[1]"),
        ("annotations.json", '{"old": {"6": [9]}}'),
        ("datasets/old/old.json", FILES["datasets/old/old.json"][:-9]),
        ("datasets/old/old.json", "{}"),
        (
            "datasets/old/old.json",
            FILES["datasets/old/old.json"].replace('"n_obs": 4', '"n_obs": 5'),
        ),
        (
            "datasets/old/old.json",
            FILES["datasets/old/old.json"].replace("1604", "soon"),
        ),
        ("tssb/datasets/desc.txt", "Flat,10\nSteps,10,1"),
        ("tssb/datasets/desc.txt", "Flat,10\nSteps,10,3,1"),
        ("tssb/datasets/desc.txt", "Flat,ten\nSteps,10,1,3"),
        ("tssb/datasets/properties.txt", "Flat,true,0,1,0"),
        ("tssb/datasets/Steps.txt", "0,5\n2\n3\n4"),
        ("tssb/datasets/Steps.txt", "1\n\n2\n3\n4"),
        ("tssb/datasets/Steps.txt", "1\n2\n3"),
        ("tssb/datasets/Steps.txt", ""),
    ],
)
def test_a_damaged_file_is_named(name, text, tmp_path):
    (write(tmp_path) / name).write_text(text)
    with pytest.raises(ValueError, match=name.rpartition("/")[2]):
        (load_tssb if name.startswith("tssb") else load_tcpd)(tmp_path)


@pytest.mark.parametrize("load", [load_tcpd, load_tssb])
def test_a_wrong_folder_is_named(load, tmp_path):
    with pytest.raises(FileNotFoundError, match="elsewhere"):
        load(write(tmp_path) / "elsewhere")


def test_the_public_series(data):
    with pytest.warns(UserWarning, match="Skipped 30 series.*apple") as caught:
        tcpd = {one.name: one for one in load_tcpd(data / "series" / "tcpd")}
    assert (len(caught), len(tcpd)) == (1, 12)
    published = json.loads((data / "published" / "tcpd.json").read_text())[
        "annotations"
    ]
    for name, one in tcpd.items():
        assert len(one.X) == published[name]["n"]
        assert sorted(y.change_points.tolist() for y in one.y.values()) == sorted(
            published[name]["annotators"]
        )
    assert tcpd["run_log"].X.columns.tolist() == ["Pace", "Distance"]
    assert tcpd["global_co2"].X.index[0].year == 1600

    tssb = {one.name: one for one in load_tssb(data / "series" / "tssb")}
    assert len(tssb) == 12
    published = {
        r["series"]: r
        for r in json.loads((data / "published" / "tssb.json").read_text())
    }
    for name, one in tssb.items():
        assert (len(one.X), one.y.change_points.tolist()) == (
            published[name]["n"],
            published[name]["true"],
        )
    assert tssb["MelbournePedestrian"].y.labels.tolist() == [0, 3, 0, 4, 9, 3, 9]


def test_from_panel():
    X = pd.DataFrame(
        {"v": range(8)}, pd.MultiIndex.from_product([["b", "a"], [5, 6, 7, 8]])
    )
    events = pd.DataFrame(
        {"ilocs": [1, 3]}, pd.MultiIndex.from_product([["a"], [0, 1]])
    )
    b, a = from_panel(X, events)
    assert (b.name, len(b.y), a.y["ilocs"].tolist()) == ("b", 0, [1, 3])
    assert a.X["v"].to_dict() == {5: 4, 6: 5, 7: 6, 8: 7}
    assert [one.y for one in from_panel(X, {"a": [1], "b": [2]})] == [[2], [1]]
    assert [one.name for one in from_panel(pd.concat({"x": X}))] == [
        ("x", "b"),
        ("x", "a"),
    ]
    assert from_panel(np.zeros((3, 2, 7)))[2].X.shape == (7, 2)
    for y, message in ([[1]], "but y has 1"), ({"a": [1], "c": [2]}, r"\['b', 'c'\]"):
        with pytest.raises(ValueError, match=message):
            from_panel(X, y)


def test_truths_alone_and_a_subject_without_labels():
    labels = pd.Series(
        list("wwrrwr"), pd.MultiIndex.from_product([["b", "a"], [5, 6, 8]])
    )
    b, a = from_panel(y=labels)
    assert (b.X.tolist(), a.y.tolist()) == ([5, 6, 8], list("rwr"))
    rows = {"n": start_end([(0, 4), (4, 9)]), "s": start_end([(0.5, 2.5)])}
    assert [one.X for one in from_panel(y=rows)] == [9, pd.Interval(0.5, 2.5)]
    with pytest.raises(ValueError, match=r"series 0.*Pass X"):
        from_panel(y=[[3, 7]])
    with pytest.raises(ValueError, match="'a'"):
        from_panel(labels.to_frame(), labels[:3])
