"""Baselines, pairwise tests and the critical-difference diagram."""

import math
from itertools import combinations, product

import matplotlib.pyplot as plt
import numpy as np
import pytest
from scipy.stats import rankdata, studentized_range, wilcoxon
from sktime.benchmarking.analysis import CriticalDifferenceDiagram

from sktime_segmetrics import (
    Accuracy,
    BoundaryF1,
    Covering,
    HausdorffDistance,
    LabelledSeries,
    Tuned,
    as_segmentation,
    benchmark,
    load_predictions,
)
from tests import published, reference
from tests.detectors import Fixed

ALL = ["no change", "random cuts", "even cuts", "annotators"]


def covering(true, pred, n):
    sides = ([sum(c <= i for c in side) for i in range(n)] for side in (true, pred))
    return reference.covering(*sides, [1] * n)


def test_each_baseline_by_its_definition():
    # The median count is 2.5, so "as many" is 2.
    y = {"a": [3], "b": [3, 8], "c": [2, 5, 8], "d": [1, 2, 4, 9]}
    result = benchmark({}, [LabelledSeries("s", 11, y)], Covering(), baseline=ALL)
    board = result.leaderboard()

    def mean(preds):
        return np.mean(
            [covering(true, pred, 11) for true in y.values() for pred in preds]
        )

    assert result.predictions["even cuts", "s"].change_points.tolist() == [3, 7]
    assert board.loc["even cuts", "Covering"] == pytest.approx(mean([[3, 7]]))
    assert board.loc["random cuts", "Covering"] == pytest.approx(
        mean(list(combinations(range(1, 11), 2))), abs=0.02
    )
    others = [covering(y[a], y[b], 11) for a, b in product(y, y) if a != b]
    assert board.loc["annotators", "Covering"] == pytest.approx(np.mean(others))
    assert board["saw_truth"].to_dict() == {name: name != "no change" for name in ALL}


def test_baselines_keep_out_of_ignored_stretches():
    y = as_segmentation(list("?" * 20 + "aaabbb"), ignore=["?"])
    series = [LabelledSeries("s", 26, {"ann": y, "bob": list("c" * 20 + "aaabbb")})]
    result = benchmark(
        {}, series, [Covering(), BoundaryF1(), Accuracy()], baseline=ALL[2:]
    )
    assert result.per_series().loc["s"].tolist() == [1, 1]
    assert result.pooled().loc["annotators"].tolist() == [1, 1]


@pytest.mark.parametrize(("y", "name"), [(None, "even cuts"), ([5], "annotators")])
def test_a_baseline_that_lacks_its_truths(y, name):
    with pytest.raises(ValueError, match=f"'s'.*{name}"):
        benchmark({}, [LabelledSeries("s", np.arange(10), y)], baseline=[name])


def test_who_saw_the_truth_is_marked_and_saved(tmp_path):
    series = [LabelledSeries(cut, np.zeros(10), [cut]) for cut in (3, 6)]
    detectors = {
        s: Tuned(Fixed(), {"points": [[3], [6]]}, s)
        for s in ("oracle", "leave-one-out")
    }
    result = benchmark(detectors, series, baseline=["even cuts", "random cuts"])
    times = result.scores.eval("fit_time + pred_time").groupby(
        result.scores["detector"]
    )
    assert result.leaderboard()["time"].to_dict() == pytest.approx(
        times.mean().to_dict()
    )
    result.save(tmp_path / "saved.json")
    loaded = benchmark(
        load_predictions(tmp_path / "saved.json"), series, baseline=False
    )
    expected = {"oracle": True, "leave-one-out": False, "even cuts": True}
    assert loaded.leaderboard()["saw_truth"].to_dict() == expected
    assert loaded.baselines == ["even cuts"]


def test_the_baselines_on_tssb(data):
    stored, series = published.tssb(data)
    means = benchmark(stored, series, Covering(), baseline=ALL[:3]).per_series().mean()
    assert means[["no change", "even cuts"]].round(3).tolist() == [0.401, 0.805]
    assert means["random cuts"] == pytest.approx(0.59, abs=0.01)
    assert (means[list(stored)] < means["even cuts"]).sum() == 13


@pytest.mark.parametrize("metric", ["Covering", "HausdorffDistance"])
def test_compare_equals_scipy(metric, rng):
    cuts = rng.integers(30, 70, 25)
    series = [LabelledSeries(i, 100, [cut]) for i, cut in enumerate(cuts)]
    points = {
        "far": cuts + rng.integers(-25, 25, 25),
        "near": cuts + rng.integers(-4, 4, 25),
    }
    points |= {"twin": points["near"], "mid": cuts + rng.integers(-9, 9, 25)}
    stored = {name: dict(enumerate(each[:, None])) for name, each in points.items()}
    result = benchmark(
        stored, series, [Covering(), HausdorffDistance()], baseline=False
    )
    pairs, table = result.compare(metric), result.per_series(metric)
    assert list(zip(pairs["first"], pairs["second"], strict=True)) == list(
        combinations(["near", "twin", "mid", "far"], 2)
    )
    for row in pairs.itertuples():
        a, b = table[row.first], table[row.second]
        counts = [(a > b).sum(), (a == b).sum(), (a < b).sum()]
        assert [row.wins, row.ties, row.losses] == counts[
            :: 1 if metric == "Covering" else -1
        ]
        assert row.difference == pytest.approx(a.mean() - b.mean())
        assert row.p_value == pytest.approx(
            1 if row.ties == 25 else wilcoxon(a, b).pvalue
        )
        ordered = sorted(pairs["p_value"])
        holm = max((6 - i) * p for i, p in enumerate(ordered) if p <= row.p_value)
        assert row.p_holm == pytest.approx(min(holm, 1))


def test_compare_with_failures_under_a_distance():
    series = [LabelledSeries(i, 100, [50]) for i in range(3)]
    stored = {"a": {0: [50], 1: [50]}, "b": {0: [52]}}
    row = (
        benchmark(stored, series, HausdorffDistance(), baseline=False).compare().iloc[0]
    )
    assert row.tolist()[:7] == [
        "a",
        "b",
        2,
        1,
        0,
        -math.inf,
        wilcoxon([2, 9, 0]).pvalue,
    ]


def test_the_diagram_joins_the_right_groups(data):
    stored, series = published.tssb(data)
    result = benchmark(stored, series, Covering(), baseline=False)
    ranks = np.sort(rankdata(-result.per_series().to_numpy(), axis=1).mean(axis=0))
    k, n = len(stored), len(series)
    # Nemenyi's critical difference, and the longest runs of ranks that lie within it.
    # sktime 1.3 reads its table of quantiles one row too far, as for k + 1 detectors.
    reach = studentized_range.ppf(0.95, k + 1, np.inf) * math.sqrt(
        k * (k + 1) / (12 * n)
    )
    lasts = [np.flatnonzero(ranks < rank + reach)[-1] for rank in ranks]
    groups = [(ranks[lasts.index(last)], ranks[last]) for last in sorted(set(lasts))]
    groups = [group for group in groups if group[0] != group[1]]

    figure, ax = CriticalDifferenceDiagram().plot(result.to_analysis())
    bars = np.array(
        [line.get_xdata() for line in ax.lines if line.get_linewidth() == 4]
    )
    plt.close(figure)
    # The ranks 16 to 1 run from 2.5 to 7.5 of 10, and a bar stops 0.02 off its ranks.
    drawn = k - (bars * 10 - [0.02, -0.02] - 2.5) / 5 * (k - 1)
    assert len(groups) > 3
    assert drawn == pytest.approx(np.array(groups))
