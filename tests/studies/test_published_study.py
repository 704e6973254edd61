"""A study from end to end, on the public data."""

import json
import subprocess
import sys
from itertools import product

import numpy as np
import pytest
from sktime.detection.moving_window import MovingWindow

from sktime_segmetrics import Covering, Tuned, benchmark, load_predictions
from sktime_segmetrics.datasets import load_tcpd, load_tssb
from tests import published

RESCORE = """
import json, sys
from sktime_segmetrics import *
series = [LabelledSeries(*each) for each in json.load(sys.stdin)]
result = benchmark(load_predictions(sys.argv[1]), series, AnnotationError())
print(result.per_series().to_json())
"""


@pytest.mark.filterwarnings("ignore:Skipped")
@pytest.mark.parametrize("table", ["tcpd_univariate", "tssb_and_utsa"])
def test_published_and_live_then_saved_and_rescored(table, data, tmp_path):
    averages = published.load(data, "averages")[table]
    if table == "tssb_and_utsa":
        stored, series = published.tssb(data, "tssb", "utsa")
        values = load_tssb(data / "series" / "tssb")
        assert all(one.X.attrs["window_size"] >= 10 for one in values)
    else:
        stored, series = published.tcpd(data)
        values = load_tcpd(data / "series" / "tcpd")
    series = [one for one in series if one.name in averages["series"]]
    # The values of only some series are at hand, and the live detector runs on those.
    live = [one for one in values if one.name in averages["series"]]
    tuned = Tuned(MovingWindow(), {"bandwidth": [5, 10], "penalty": [10, 1000]})
    first = benchmark(stored | {"mine": tuned}, live, Covering())
    assert first.leaderboard().loc["mine", "failures"] == 0
    first.save(tmp_path / "first.json")

    mine = {"mine": load_predictions(tmp_path / "first.json")["mine"]}
    result = benchmark(stored | mine, series, Covering())
    scores = result.per_series()
    means = (scores.round(3) if averages["rounded_first"] else scores).mean()
    for method, expected in averages["means"].items():
        assert means[method] == pytest.approx(expected["covering"], abs=5.0001e-4)

    result.save(tmp_path / "all.json")
    rescored = subprocess.check_output(
        [sys.executable, "-c", RESCORE, tmp_path / "all.json"],
        input=json.dumps([(one.name, one.X, one.y) for one in series]).encode(),
    )
    rescored = json.loads(rescored)
    stored["mine"] = {
        one.name: first.predictions["mine", one.name].change_points for one in live
    }
    for method, one in product(stored, series):
        if one.name in stored[method]:
            count = len(set(stored[method][one.name]) - {0, one.X})
            truths = one.y.values() if isinstance(one.y, dict) else [one.y]
            expected = np.mean([abs(len(true) - count) for true in truths])
            assert rescored[method][one.name] == pytest.approx(expected)
