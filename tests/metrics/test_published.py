"""Recompute the scores that papers publish, from their published predictions."""

import numpy as np
import pytest

from sktime_segmetrics import AdjustedMutualInfo, BoundaryF1, Covering, Segmentation
from tests.published import load

THREE_DECIMALS = 0.0005 + 1e-9
# The published F1 of these depends on the order in which CPython walks a set.
SET_ORDER = {
    ("children_per_woman", "rfpop"),
    ("occupancy", "bocpd"),
    ("scanline_126007", "rfpop"),
}


@pytest.fixture(scope="module")
def tcpd(data):
    published = load(data, "tcpd")
    for record in published["records"]:
        series = published["annotations"][record["series"]]
        call = dict(enumerate(series["annotators"])), record["predicted"], series["n"]
        record["ours"] = {
            "covering": Covering()(*call),
            "f1": BoundaryF1(5, "tcpd")(*call),
        }
    return published["records"]


def test_tcpd(tcpd):
    def differing(score, key):
        return {
            (r["series"], r["method"])
            for r in tcpd
            if abs(r["ours"][score] - r[key]) > 1e-12
        }

    assert len(tcpd) == 545
    assert not differing("covering", "covering")
    assert not differing("f1", "f1_sorted_greedy")
    assert differing("f1", "f1") == SET_ORDER


@pytest.mark.parametrize("name", ["tcpd_univariate", "tcpd_multivariate"])
def test_tcpd_means(name, tcpd, data):
    table = load(data, "averages")[name]
    for method, means in table["means"].items():
        runs = [
            r for r in tcpd if r["method"] == method and r["series"] in table["series"]
        ]
        for score, expected in means.items():
            # The table inherits the three F1 values that no rule of order gives.
            total = sum(
                r["f1"]
                if score == "f1" and (r["series"], method) in SET_ORDER
                else r["ours"][score]
                for r in runs
            )
            mean = total / len(table["series"])
            assert mean == pytest.approx(expected, abs=THREE_DECIMALS), (method, score)


@pytest.mark.parametrize(("name", "count"), [("tssb", 1200), ("utsa", 448)])
def test_tssb_and_utsa(name, count, data):
    records, covering, f1 = load(data, name), Covering(), BoundaryF1(convention="tcpd")
    assert len(records) == count
    for r in records:
        call = r["true"], r["predicted"], r["n"]
        assert covering(*call) == pytest.approx(r["covering"], abs=THREE_DECIMALS), r
        if not r.get("n_is_predicted"):
            assert f1(*call) == pytest.approx(r["f1"], abs=THREE_DECIMALS), r


def test_states(data):
    def from_runs(runs):
        labels, lengths = zip(*runs, strict=True)
        ends = np.cumsum(lengths)
        return Segmentation.from_intervals(ends - lengths, ends, labels)

    records, metric = load(data, "states"), AdjustedMutualInfo()
    assert len(records) == 1132
    for r in records:
        score = metric(from_runs(r["true"]), from_runs(r["predicted"]), r["n"])
        assert score == pytest.approx(r["ami"], abs=THREE_DECIMALS), r
