"""Pairwise tests, intervals and the LaTeX table."""

import math
from fractions import Fraction
from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, rankdata, wilcoxon

from sktime_segmetrics import (
    Accuracy,
    Covering,
    EventRecall,
    HausdorffDistance,
    LabelledSeries,
    as_events,
    as_segmentation,
    benchmark,
    chance,
)
from sktime_segmetrics.studies import statistics
from tests.forms import random_points


def study(scores):
    """Return a result in which each detector has these scores, which are fifths."""

    def fifths(y_true, y_pred, X):
        return (y_pred.n_segments - 1) / 5

    stored = {
        name: {i: range(1, k + 1) for i, k in enumerate(each)}
        for name, each in scores.items()
    }
    series = [LabelledSeries(i, 100, []) for i in next(iter(stored.values()))]
    return benchmark(stored, series, fifths, baseline=False)


def exact_p(differences):
    """Try every choice of signs."""
    differences = [d for d in differences if d]
    ranks = rankdata([float(abs(d)) for d in differences])
    own = abs(sum(np.sign(d) * r for d, r in zip(differences, ranks, strict=True)))
    sums = [abs(np.dot(signs, ranks)) for signs in product([-1, 1], repeat=len(ranks))]
    return np.mean(np.array(sums) >= own)


@pytest.mark.parametrize("ties", [0, 9, 10, 40])
def test_four_equal_wins(ties):
    row = (
        study({"a": [3] * 4 + [1] * ties, "b": [2] * 4 + [1] * ties}).compare().iloc[0]
    )
    assert row[["wins", "ties", "losses", "p_value"]].tolist() == [4, ties, 0, 1 / 8]


def test_scores_in_fifths_are_tested_as_exact_fractions(rng):
    for _ in range(15):
        scores = {name: rng.integers(0, 6, 11).tolist() for name in "abc"}
        pairs = study(scores).compare()
        for row in pairs.itertuples():
            gains = [
                Fraction(a - b, 5)
                for a, b in zip(scores[row.first], scores[row.second], strict=True)
            ]
            assert [row.wins, row.ties] == [sum(g > 0 for g in gains), gains.count(0)]
            assert row.difference == pytest.approx(float(sum(gains)) / 11)
            assert row.p_value == pytest.approx(exact_p(gains))
            ordered = sorted(pairs["p_value"])
            holm = max((3 - i) * p for i, p in enumerate(ordered) if p <= row.p_value)
            assert row.p_holm == pytest.approx(min(holm, 1))


@pytest.mark.parametrize("count", [25, 50, 51, 80])
def test_distinct_differences_give_what_scipy_gives(count, rng):
    table = pd.DataFrame(rng.normal([0.4, 0], size=(count, 2)))
    expected = wilcoxon(table[0], table[1]).pvalue
    gains = (table[0] - table[1]).to_numpy()
    assert statistics.wilcoxon(gains) == pytest.approx(expected)


def test_a_control_is_corrected_only_for_its_own_pairs():
    result = study({"a": [5] * 8, "b": [4] * 8, "c": [3] * 8, "d": [2] * 8})
    assert [
        *zip(result.compare()["first"], result.compare()["second"], strict=True)
    ] == [*combinations("abcd", 2)]
    pairs = result.compare(control="b")
    assert pairs[["first", "second"]].sum(axis=1).tolist() == ["ab", "bc", "bd"]
    assert pairs["p_holm"].tolist() == [3 * 2 / 2**8] * 3
    with pytest.raises(ValueError, match="not 'e'"):
        result.compare(control="e")


def test_failures_under_a_distance():
    series = [LabelledSeries(i, 100, [50]) for i in range(3)]
    stored = {"a": {0: [50], 1: [50]}, "b": {0: [52]}}
    row = (
        benchmark(stored, series, HausdorffDistance(), baseline=False).compare().iloc[0]
    )
    assert row.tolist()[:7] == ["a", "b", 2, 1, 0, -math.inf, exact_p([2, 9])]


@pytest.mark.parametrize("count", [6, 13, 40])
def test_compare_rejects_a_true_null_at_most_5_times_in_100(count, rng):
    # Scores in fifths, which have many ties.
    gains = rng.integers(0, 6, (2000, count)) - rng.integers(0, 6, (2000, count))
    p_values = np.array([statistics.wilcoxon(each[each != 0] / 5) for each in gains])
    assert (p_values <= 0.05).mean() < 0.06


@pytest.mark.parametrize("count", [3, 8, 20])
def test_the_interval_covers_the_true_mean(count, rng):
    scores = pd.DataFrame(rng.beta(5, 2, (count, 4000)))
    half = scores.apply(lambda own: statistics.half_width(own.to_numpy(), 1 / count))
    assert 0.92 < ((scores.mean() - 5 / 7).abs() <= half).mean() < 0.97


def test_series_without_spread_give_no_interval():
    board = study({"same": [3, 3, 3], "varies": [1, 3, 5]}).leaderboard()
    assert board.loc["same", ["fifths_low", "fifths_high"]].isna().all()
    assert board.loc["varies", "fifths_low"] < 0.6 < board.loc["varies", "fifths_high"]

    series = [LabelledSeries(i, 10, as_events([3] * (i < 3), 10)) for i in range(6)]
    found = {i: [3] * (i < 3) for i in range(6)}
    stored = {"all": found, "most": found | {0: []}}
    result = benchmark(stored, series, EventRecall(), baseline=False)
    assert result.leaderboard()["EventRecall_low"].isna().tolist() == [True, False]
    assert r"all & \textbf{1.000} \\" in result.to_latex()


@pytest.mark.parametrize(("wins", "losses"), [(19, 8), (32, 18)])
def test_equal_gains_give_the_sign_test(wins, losses):
    result = study({"a": [2] * wins + [0] * losses, "b": [1] * (wins + losses)})
    expected = binomtest(wins, wins + losses).pvalue
    assert result.compare()["p_value"].item() == pytest.approx(expected)


def test_chance_with_an_ignored_stretch_rejects_at_most_5_times_in_100(rng):
    true = as_segmentation(np.repeat(list("a?b"), [200, 100, 200]), ignore=["?"])
    guesses = (random_points(rng, 500, 1) for _ in range(150))
    p_values = [
        chance(Covering(), true, y, 500, 39, seed).p_value
        for seed, y in enumerate(guesses)
    ]
    assert np.mean(np.array(p_values) <= 0.05) <= 0.05


def test_the_latex_table():
    series = [LabelledSeries(n, 10, list("aaaaabbbbb")) for n in range(3)]
    stored = {
        "[a_b] & 5%": dict.fromkeys(range(3), tuple("aaaaabbbbb")),
        "late": {n: list("a" * (6 + n) + "b" * (4 - n)) for n in range(3)},
    }
    result = benchmark(stored, series, {"Acc_1": Accuracy(), "H": HausdorffDistance()})
    # The accuracies 0.9, 0.8, 0.7 have the interval 0.8 +- 0.248, which passes 1.
    assert result.to_latex(digits=2).splitlines() == [
        r"\begin{tabular}{lcc}",
        r"\hline",
        r" & Acc\_1 $\uparrow$ & H $\downarrow$ \\",
        r"\hline",
        r"{[}a\_b] \& 5\% & \textbf{1.00} & \textbf{0.00} \\",
        r"late & 0.80 $\pm$ 0.25 & 2.00 $\pm$ 2.48 \\",
        r"\hline",
        r"no change & -- & 10.00 \\",
        r"\hline",
        r"\end{tabular}",
    ]
    ends = result.leaderboard().loc["late", ["Acc_1_low", "Acc_1_high"]]
    assert [*ends] == pytest.approx([0.8 - 0.248, 1], abs=1e-3)
    assert "Acc" not in result.to_latex("H")
    assert r"\pm" not in benchmark(stored, series[:1], Covering()).to_latex()
