import json

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from sktime_segmetrics.cli.main import main


def test_the_main_job(tmp_path, capsys):
    main(
        ["--output", str(tmp_path / "scores.csv"), "--plot", str(tmp_path / "best.png")]
    )
    plt.close("all")
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert (scores["detector"].nunique(), len(scores)) == (5, 10)
    assert scores["error"].isna().all()
    baseline = scores.set_index(["detector", "series"]).loc["no change", "GunPoint"]
    assert baseline["Covering"] == pytest.approx((900**2 + 975**2) / 1875**2)
    header, *rows = capsys.readouterr().out.splitlines()[2:]
    assert header.split()[:3] == ["Covering", "BoundaryF1", "AdjustedRandIndex"]
    assert rows[0].split()[0] == scores.groupby("detector")["Covering"].mean().idxmax()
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
    assert ours.to_dict() == pytest.approx(zero, abs=1e-12)


@pytest.mark.parametrize(
    "argv",
    [
        ["--tssb", "nowhere"],
        ["--tcpd", "nowhere"],
        ["--jobs", "0"],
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
