import json
import os
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sktime.split import SlidingWindowSplitter

from sktime_segmetrics import (
    Covering,
    EventF1,
    EventRecall,
    Events,
    LabelledSeries,
    Segmentation,
    Tuned,
    as_segmentation,
    benchmark,
    load_predictions,
)
from tests.detectors import Fixed
from tests.forms import intervals

SAMPLE = Path(__file__).with_name("predictions-v1.json")
SERIES = [LabelledSeries(name, 10, [5]) for name in ("text", 7, ("a", 1.5))]
CV = SlidingWindowSplitter(fh=range(1, 5), window_length=2, step_length=4)


def test_a_mapping_is_a_detector_and_a_series_may_be_its_length():
    stored = {"text": [4], 7: [99], "unused": [1]}
    scores = benchmark({"paper": stored}, SERIES, baseline=False).scores
    assert scores["RandIndex"][0] == pytest.approx(41 / 50)
    assert "RSquaredIndex" not in scores
    assert "beyond" in scores["error"][1]
    assert "no stored prediction" in scores["error"][2]


def test_under_cv_a_mapping_is_cut_to_each_window():
    result = benchmark({"d": {"text": [4, 9]}}, SERIES[:1], cv=CV, baseline=False)
    assert [p.change_points.tolist() for p in result.predictions.values()] == [[2], [3]]


def test_the_sample_of_version_1_opens():
    loaded = load_predictions(SAMPLE)
    assert list(loaded) == ["labels", "events", "folds", "even cuts"]
    assert loaded["labels"]["text"].to_labels().tolist() == [
        *"aaaa",
        None,
        None,
        *[("b", 2)] * 4,
    ]
    assert loaded["labels"][7].labels.tolist() == [2**60 + 1, 2**60 + 2]
    assert loaded["labels"][7].ignore == {2**60 + 2}
    assert loaded["events"]["text"] == as_segmentation([(2, 4)], 10)
    assert loaded["folds"]["text"][1].change_points.tolist() == [3]
    folds = loaded.pop("folds")
    assert benchmark({"d": folds}, SERIES[:1], cv=CV).scores["error"].isna().all()
    scores = benchmark(loaded, SERIES).scores.set_index(["detector", "series"])
    assert scores["pred_time"].iloc[0] == 0.25
    assert scores["error"].iloc[2] == "RuntimeError: no luck"


@pytest.mark.parametrize("cv", [None, CV])
def test_all_comes_back_as_it_was(cv, tmp_path):
    def labelled(X):
        names = [np.int64(2**60 + 1), "1", 1.5, None, ("a", (1, 2)), True]
        return pd.Series(names[: len(X) - 1] + ["z"] * max(len(X) - 6, 1))

    detectors = {
        "labels": lambda X: Segmentation.from_labels(labelled(X)),
        ("events", 1): lambda X: intervals([(1, 2)]),
        "fails": lambda X: 1 / 0,
    }
    series = [LabelledSeries(one.name, np.arange(10.0), [5]) for one in SERIES]
    first = benchmark(detectors, series, cv=cv)
    first.save(tmp_path / "saved.json")
    second = benchmark(load_predictions(tmp_path / "saved.json"), series, cv=cv)
    assert second.predictions == first.predictions
    pd.testing.assert_frame_equal(second.scores, first.scores)
    assert [file.name for file in tmp_path.iterdir()] == ["saved.json"]


def test_a_saved_baseline_is_made_again_for_new_series(tmp_path):
    benchmark({}, SERIES[:1]).save(tmp_path / "saved.json")
    result = benchmark(load_predictions(tmp_path / "saved.json"), SERIES)
    assert result.scores["Covering"].tolist() == [0.5] * 3


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 3', "newer format version 3"),
        ('"version": 1', '"version": true', "damaged"),
        ('"series": 7', '"series": "text"', "damaged.*stands twice"),
        ('"name": "events"', '"name": "labels"', "damaged.*stands twice"),
        ('"gaps": [0, 2]', '"gaps": [-1]', "damaged"),
        ('"gaps": [1]', '"gaps": []', "damaged"),
        ('"fit_time": 0.5', '"fit_time": -1', "damaged"),
        ('"fit_time": 0.5', '"fit_time": "long"', "damaged"),
        ('"baseline": true', '"baseline": "no"', "damaged"),
        ("[[[0, 2]], [[2, 6]]]", "[[[0, 2]], [[2, 60]]]", "damaged"),
        ("[0, 4, 6, 10]", "[0, 4.5, 6, 10]", "damaged"),
        ('"version": 1', '"version": "1"', "damaged"),
        ('"format"', '"form"', "damaged"),
        ("[0, 4, 6, 10]", "[0, 6, 4, 10]", "damaged"),
        ("[0, 4, 6, 10]", "[0, 4, 6, 9]", "damaged"),
        ("[0, 4, 6, 10]", "[0, 4, 10]", "damaged"),
        ('"edges"', '"edge"', "damaged.*edges"),
        ("]}\n]}", "", "damaged"),
    ],
)
def test_a_file_that_cannot_be_read(old, new, message, tmp_path):
    (tmp_path / "file.json").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(ValueError, match=message):
        load_predictions(tmp_path / "file.json")


@pytest.mark.parametrize(
    ("name", "n", "cv", "message"),
    [
        ("labels", 12, None, "another length"),
        ("labels", 10, CV, "other folds"),
        ("folds", 10, None, "other folds"),
        ("folds", 10, CV.clone().set_params(fh=range(1, 4)), "other folds"),
    ],
)
def test_predictions_for_something_else(name, n, cv, message):
    with pytest.raises(ValueError, match=message):
        benchmark(
            {"d": load_predictions(SAMPLE)[name]},
            [LabelledSeries("text", n, [5])],
            cv=cv,
        )


@pytest.mark.parametrize(
    "name",
    [
        pd.Timestamp("2024-03-31 12:00", tz="CET"),
        np.datetime64("2024-01-01"),
        date(2024, 1, 1),
        pd.Period("2024-03"),
        pd.Timedelta("1h"),
        Path("data/a.csv"),
        (Path("a"), pd.Timestamp("2024")),
        frozenset("abc"),
        b"bytes",
    ],
)
def test_any_name_is_found_again(name, tmp_path):
    series = [LabelledSeries(name, 10, [5]), LabelledSeries(str(name), 10, [4])]
    stored = {"d": {name: [5], str(name): [4]}}
    if isinstance(name, bytes):  # it comes back as its repr, which the other series is
        series.pop()
    benchmark(stored, series, baseline=False).save(tmp_path / "saved.json")
    loaded = load_predictions(tmp_path / "saved.json")
    assert loaded["d"][name].change_points.tolist() == [5]
    assert benchmark(loaded, series, baseline=False).scores["Covering"].eq(1).all()


def test_a_label_that_cannot_be_saved_leaves_the_old_file(tmp_path):
    (tmp_path / "saved.json").write_text("old")
    result = benchmark({"d": {"text": [b"a"] * 10}}, SERIES[:1])
    with pytest.raises(TypeError, match="b'a' cannot be saved"):
        result.save(tmp_path / "saved.json")
    assert (tmp_path / "saved.json").read_text() == "old"


@pytest.mark.skipif(os.name == "nt", reason="Windows has other links and permissions")
def test_saving_keeps_permissions_and_writes_through_a_link(tmp_path):
    file, link = tmp_path / "file", tmp_path / "link"
    file.touch(0o600)
    link.symlink_to(file)
    benchmark({}, SERIES).save(link)
    assert (link.is_symlink(), file.stat().st_mode & 0o777) == (True, 0o600)
    assert [*load_predictions(file)] == ["no change"]


def test_the_sample_of_version_2_opens():
    loaded = load_predictions(SAMPLE.with_name("predictions-v2.json"))
    day = pd.Timestamp("2024-01-01")
    assert loaded["alarms"][day] == Events([0, 4, 6], [1, 6, 8])
    assert loaded["alarms"][Path("a/b")] == Events([1.5, 3.0], [1.5, 4.25])
    assert loaded["points"][day].change_points.tolist() == [4, 5]
    assert loaded["overlapping"][day] == Events([2], [8])
    assert loaded["verses"][day].labels.tolist() == ["a", "a", None]
    series = [LabelledSeries(day, 10, [(0, 1), (4, 6)])]
    scores = benchmark(
        loaded, series, [EventRecall(), Covering()], baseline=False
    ).scores
    assert scores["EventRecall"].tolist() == pytest.approx(
        [1, 1, 0.5, np.nan], nan_ok=True
    )
    assert scores["Covering"].isna().tolist() == [False, False, True, False]


def test_version_1_can_be_scored_as_events():
    stored = {"d": load_predictions(SAMPLE)["events"]}
    result = benchmark(
        stored, [LabelledSeries("text", 10, [(3, 5), (8, 9)])], EventRecall()
    )
    assert result.scores["EventRecall"][0] == 1 / 2


@pytest.mark.parametrize(
    "origin", [0.0, pd.Timestamp("2024-03-31", tz="CET"), pd.Timedelta(0)]
)
@pytest.mark.parametrize("metric", [EventF1(), Covering()])
def test_a_continuous_axis_comes_back(origin, metric, tmp_path):
    at = [
        origin + i * (0.1 if origin == 0.0 else pd.Timedelta("61min")) for i in range(9)
    ]
    series = [LabelledSeries("s", pd.Interval(at[0], at[8]), [(at[1], at[3])])]
    stored = {"rows": {"s": [(at[2], at[4])]}, "points": {"s": [at[2], at[6]]}}
    baselines = ["no change", "always on", "even cuts", "random cuts", "random alarms"]
    first = benchmark(stored, series, metric, baseline=baselines)
    assert first.scores["error"].isna().all()
    first.save(tmp_path / "saved.json")
    loaded = load_predictions(tmp_path / "saved.json")
    second = benchmark(loaded, series, metric, baseline=baselines)
    assert second.per_series().equals(first.per_series())
    assert (
        loaded["points"]["s"].edges.tolist()
        == first.predictions["points", "s"].edges.tolist()
    )


def test_two_halves_of_a_study_are_joined(tmp_path):
    series = [LabelledSeries(cut, np.zeros(10), [cut]) for cut in (3, 6)]
    oracle = {"d": Tuned(Fixed(), {"points": [[3], [6]]}, "oracle")}
    halves = []
    for one in series:
        benchmark(oracle, [one], baseline=["even cuts"]).save(tmp_path / "half.json")
        halves.append(load_predictions(tmp_path / "half.json"))
    joined = halves[0] | {"d": halves[0]["d"] | halves[1]["d"]}
    board = benchmark(joined, series, Covering(), baseline=False).leaderboard()
    assert board.loc["d", ["Covering", "saw_truth"]].tolist() == [1, True]
    assert board["failures"].tolist() == [0, 0]


@pytest.mark.parametrize("field", ["no_events", "no_edges"])
def test_a_reason_that_is_no_text_is_damage(field, tmp_path):
    path = tmp_path / "study.json"
    benchmark({"d": {"s": [4]}}, [LabelledSeries("s", 10, [5])]).save(path)
    file = json.loads(path.read_text())
    file["detectors"][0]["runs"][0][field] = 5
    path.write_text(json.dumps(file))
    with pytest.raises(ValueError, match="damaged"):
        load_predictions(path)
