import json

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest

from sktime_segmetrics.cli.lineup import lineup
from sktime_segmetrics.cli.main import main


def test_the_main_job(tmp_path, capsys):
    main(
        ["--output", str(tmp_path / "scores.csv"), "--plot", str(tmp_path / "best.png")]
    )
    plt.close("all")
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert (scores["detector"].nunique(), len(scores)) == (7, 21)
    assert scores["error"].isna().all()
    baseline = scores.set_index(["detector", "series"]).loc["no change", "GunPoint"]
    assert baseline["Covering"] == pytest.approx((900**2 + 975**2) / 1875**2)
    header, *rows = capsys.readouterr().out.splitlines()[2:]
    assert header.split()[:3] == ["Covering", "BoundaryF1", "AdjustedRandIndex"]
    assert rows[0].startswith(scores.groupby("detector")["Covering"].mean().idxmax())
    assert any(row.startswith("even cuts *") for row in rows)
    assert scores["RSquaredIndex"].max() > 0.5
    assert plt.imread(tmp_path / "best.png").std() > 0


@pytest.mark.filterwarnings("ignore:Skipped")
def test_the_baseline_on_tcpd_is_the_published_zero(data, tmp_path):
    main(
        [
            "--tcpd",
            str(data / "series" / "tcpd"),
            "--jobs",
            "2",
            "--output",
            str(tmp_path / "scores.csv"),
        ]
    )
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert scores["error"].isna().all()
    ours = scores[scores["detector"] == "no change"].set_index("series")["Covering"]
    records = json.loads((data / "published" / "tcpd.json").read_text())["records"]
    zero = {
        r["series"]: r["covering"]
        for r in records
        if r["method"] == "zero" and r["series"] in ours
    }
    assert len(zero) == 12
    assert "annotators" in set(scores["detector"])
    assert ours.to_dict() == pytest.approx(zero, abs=1e-12)


@pytest.mark.parametrize(
    "argv",
    [
        ["--tssb", "nowhere"],
        ["--tcpd", "nowhere"],
        ["--jobs", "0"],
        ["--timeout", "-1"],
        ["--output", "nowhere/a.csv"],
        ["--plot", "a.doc"],
    ],
)
def test_bad_options_are_named_before_the_run(argv, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(argv)
    printed = capsys.readouterr()
    assert not printed.out
    assert argv[1].split("/")[-1] in printed.err


@pytest.mark.parametrize("name", lineup())
@pytest.mark.parametrize("columns", [1, 3])
def test_each_detector_finds_a_jump_of_ten_deviations(name, columns, rng):
    X = pd.DataFrame(rng.normal(size=(4000, columns)))
    X.iloc[2000:, -1] += 10
    assert np.abs(lineup()[name](X) - 2000).min() <= 20


def test_a_name_like_a_formula_stays_text_and_runs_are_cached(tmp_path):
    (tmp_path / "desc.txt").write_text("=1+1,10,50")
    (tmp_path / "properties.txt").write_text("=1+1,true,0,1,0,1")
    np.savetxt(tmp_path / "=1+1.txt", np.sin(range(100)) + 9 * (np.arange(100) >= 50))
    options = ["--tssb", str(tmp_path), "--cache", str(tmp_path), "--timeout", "600"]
    for name in "ab":
        main([*options, "--output", str(tmp_path / f"{name}.csv")])
    first, second = (pd.read_csv(tmp_path / f"{name}.csv") for name in "ab")
    assert set(first["series"]) == {"'=1+1"}
    assert first["pred_time"].max() > 0
    assert first.equals(second)
