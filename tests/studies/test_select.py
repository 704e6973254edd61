"""A narrower result, and the table of a grid, against studies of their own."""

import shutil
import subprocess

import numpy as np
import pandas as pd
import pytest
from sktime.exceptions import FitFailedWarning

from sktime_segmetrics import (
    BoundaryF1,
    Covering,
    EventF1,
    LabelledSeries,
    Tuned,
    benchmark,
    load_predictions,
)

RNG = np.random.default_rng(0)
SERIES = [LabelledSeries(("s", i), np.zeros(100), [30 + 3 * i]) for i in range(12)]
STORED = {
    name: {one.name: [one.y[0] + RNG.integers(-off, off)] for one in SERIES}
    for name, off in [("near", 3), ("far", 15), ("wild", 29)]
}
SCORING = [Covering(), BoundaryF1(5)]


def cut(X, at, limit=None):
    if at == 99:
        raise ValueError("too late")
    return [at]


def test_a_selection_equals_a_study_of_its_own(tmp_path):
    whole = benchmark(STORED, SERIES, SCORING, baseline=["no change", "random cuts"])
    names = ["near", "wild", "random cuts"]
    part = whole.select(names, [one.name for one in SERIES[3:]])
    stored = {name: STORED[name] for name in names[:2]}
    own = benchmark(stored, SERIES[3:], SCORING, baseline=["random cuts"])

    pd.testing.assert_frame_equal(part.scores, own.scores)
    pd.testing.assert_frame_equal(part.leaderboard(), own.leaderboard())
    pd.testing.assert_frame_equal(part.compare(), own.compare())
    pd.testing.assert_frame_equal(part.pooled(), own.pooled())
    assert part.predictions == own.predictions
    part.save(tmp_path / "part.json")
    assert len(load_predictions(tmp_path / "part.json")["near"]) == 9
    assert len(whole.scores) == 5 * 12


def test_a_selection_runs_nothing_and_keeps_the_tuned_settings():
    calls = []

    def counted(X, at):
        calls.append(at)
        return [at]

    whole = benchmark({"t": Tuned(counted, {"at": [30, 48]})}, SERIES, SCORING)
    part = whole.select("t", ("s", 0))
    assert len(calls) == 2 * 12
    assert part.scores["params"].tolist() == [{"at": 48}]
    assert part.best_params("t") == {"at": 30}


def test_a_selection_of_quiet_series_counts_them():
    series = [LabelledSeries("a", 50, [(5, 9)]), LabelledSeries("b", 50, [])]
    whole = benchmark({"d": {"a": [], "b": []}}, series, EventF1(), baseline=False)
    assert whole.select(series="b").leaderboard().loc["d", "EventF1"] == 1


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"detectors": ["near", "nigh"]}, "'nigh', which is not in the study"),
        ({"series": [7]}, "series has 7"),
        ({"series": []}, "is empty"),
    ],
)
def test_a_bad_selection_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        benchmark(STORED, SERIES, SCORING).select(**arguments)


def test_tuning_has_a_row_for_each_setting():
    grid = {"at": [40, 50, 99], "limit": [None, 2]}
    with pytest.warns(FitFailedWarning, match="too late"):
        result = benchmark({"t": Tuned(cut, grid)}, SERIES, SCORING)
    table = result.tuning("t")
    assert list(table) == ["at", "limit", "Covering", "BoundaryF1", "failures"]
    assert table["limit"].tolist() == [None, 2] * 3
    for row in table[:4].itertuples():
        direct = [[metric(s.y, [row.at], 100) for metric in SCORING] for s in SERIES]
        assert [row.Covering, row.BoundaryF1] == pytest.approx(np.mean(direct, axis=0))
    assert table.iloc[4, 2:].tolist() == [0, 0, 12]
    with pytest.raises(ValueError, match="not a Tuned"):
        result.tuning("no change")


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex")
def test_the_table_compiles(tmp_path):
    names = ["a_b & 5% {x} #1 $", "[y] \\ ~ ^ < > | --", '*"Müller" é ß']
    stored = dict(zip(names, STORED.values(), strict=True))
    table = benchmark(stored, SERIES, SCORING, baseline=["even cuts"]).to_latex()
    page = rf"\documentclass{{article}}\begin{{document}}{table}\end{{document}}"
    (tmp_path / "table.tex").write_text(page, "utf-8")
    argv = ["pdflatex", "-halt-on-error", "table.tex"]
    done = subprocess.run(argv, cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout[-500:]
