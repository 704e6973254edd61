"""Studies of events in which some series has none."""

from itertools import product

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy.stats import t as student

from sktime_segmetrics import (
    AffiliationF1,
    AffiliationPrecision,
    BaseEventMetric,
    Covering,
    DetectionDelay,
    EventF1,
    EventRecall,
    FalseAlarms,
    LabelledSeries,
    Tuned,
    as_events,
    benchmark,
)
from sktime_segmetrics.plotting import plot_leaderboard, plot_ranks
from sktime_segmetrics.studies.statistics import swap_test


def pump(number):
    """Two pumps have a spike of 9, and the others ten blips of 3."""
    X, is_faulty = np.zeros(100), number < 2
    X[[50] if is_faulty else range(5, 100, 10)] = 9 if is_faulty else 3
    return LabelledSeries(number, X, as_events([50] if is_faulty else [], 100))


FLEET = [pump(number) for number in range(10)]
THRESHOLDS = {"low": lambda X: X > 2, "high": lambda X: X > 5, "silent": lambda X: []}
PRECISION = 2 / 82 * (1 - 80 / 998)
NOISY = 2 * PRECISION / (PRECISION + 1)


def above(X, t):
    return t < X


def test_tuning_charges_for_false_alarms_on_healthy_series():
    tuned = {"t": Tuned(above, {"t": [2, 5]})}
    result = benchmark(tuned, FLEET, [EventF1(), FalseAlarms()], baseline=False)
    assert result.best_params("t") == {"t": 5}
    assert result.scores["params"].tolist() == [{"t": 5}] * 10
    expected = np.array([[2, NOISY, 80, 0], [5, 1, 0, 0]])
    assert result.tuning("t").to_numpy() == pytest.approx(expected)


def test_tuning_does_not_choose_silence_either():
    result = benchmark({"t": Tuned(above, {"t": [99, 2]})}, FLEET, EventF1())
    assert result.best_params("t") == {"t": 2}


def test_an_oracle_goes_by_each_series_itself():
    result = benchmark({"t": Tuned(above, {"t": [2, 5]}, "oracle")}, FLEET, EventF1())
    assert result.scores["params"][:10].tolist() == [{"t": 2}] * 2 + [{"t": 5}] * 8


def test_a_series_on_which_all_candidates_fail_decides_nothing():
    broken = LabelledSeries("broken", ["text"] * 100, FLEET[-1].y)
    tuned = {"t": Tuned(above, {"t": [2, 5]})}
    result = benchmark(tuned, [*FLEET, broken], EventF1(), baseline=False)
    assert result.best_params("t") == {"t": 5}
    assert result.leaderboard().loc["t", ["EventF1", "failures"]].tolist() == [0, 1]


def test_the_summaries_are_pooled():
    scoring = [EventF1(), EventRecall(), AffiliationF1(), AffiliationPrecision()]
    result = benchmark(THRESHOLDS, FLEET, scoring, baseline=False)
    board = result.leaderboard()
    assert board.index.tolist() == ["high", "low", "silent"]
    expected = [[1, 1, 1, 1], [NOISY, 1, 1 / 3, 2 / 10], [0, 0, 0, 0]]
    assert board[[*result.metrics]].to_numpy() == pytest.approx(np.array(expected))
    assert result.pooled().to_numpy() == pytest.approx(np.array(expected))
    assert board["EventF1_rank"].isna().all()
    assert result.per_series()["low"].tolist() == [1] * 2 + [0] * 8

    first = result.compare().iloc[0].tolist()
    assert first[:5] == ["high", "low", 8, 2, 0]
    assert first[5:7] == pytest.approx([1 - NOISY, 2 / 256])
    assert repr(result).startswith("Pooled over 10 series, since 8 of them have no")
    assert "EventF1 (pooled)" in result.to_latex()
    _, ax = plot_leaderboard(result)
    assert "pooled" in ax.get_legend_handles_labels()[1]
    plt.close("all")


def test_a_pooled_metric_has_no_ranks_but_the_others_keep_theirs():
    class Alarms(BaseEventMetric):
        def _score(self, overlay):
            return len(overlay.pred)

    result = benchmark(THRESHOLDS, FLEET, [EventF1(), Alarms()], baseline=False)
    for refusing in result.to_analysis, lambda: plot_ranks(result):
        with pytest.raises(ValueError, match=r"compare.*select"):
            refusing()
    assert result.heading().startswith("Means over 10 series, but pooled for EventF1,")
    assert result.leaderboard().loc["low", "Alarms"] == pytest.approx(8.2)
    assert len(result.to_analysis("Alarms")) == 30


def test_nothing_is_pooled_if_every_series_has_an_event():
    result = benchmark(THRESHOLDS, FLEET, FalseAlarms()).select(series=[0, 1])
    assert result.heading() == "Means over 2 series."
    assert result.leaderboard()["FalseAlarms_rank"].tolist() == [3] * 5
    assert not benchmark(THRESHOLDS, FLEET, Covering(), baseline=False).is_pooled()


def f1(counts):
    true, found, false = np.asarray(counts).T
    return 2 * found / np.maximum(true + found + false, 1e-300)


def study_of(counts):
    """Return a study whose detectors have these true, found and false events."""
    series, stored = [], {}
    for number, (true, _, _) in enumerate(counts[0]):
        series.append(
            LabelledSeries(number, 100, as_events(range(0, 2 * true, 2), 100))
        )
    for name, own in enumerate(counts):
        stored[name] = {
            number: [*range(0, 2 * found, 2), *range(50, 50 + 2 * false, 2)]
            for number, (_, found, false) in enumerate(own)
        }
    return benchmark(stored, series, EventF1(discount=False), baseline=False)


def alike_detectors(rng, count):
    true = rng.poisson(1.5, count)
    true[:2] = 0, 3
    noise = rng.uniform(0, 3, count)
    return np.array(
        [np.c_[true, rng.binomial(true, 0.7), rng.poisson(noise)] for _ in range(2)]
    )


@pytest.mark.parametrize("count", [7, 15])
def test_the_interval_and_the_test_by_brute_force(count, rng):
    first, second = counts = alike_detectors(rng, count)
    second[:, 2] += 1  # so that all series differ, and 15 are too many to be exact
    result = study_of(counts)

    without_each = f1([np.delete(first, i, axis=0).sum(axis=0) for i in range(count)])
    squares = ((without_each - without_each.mean()) ** 2).sum()
    half = student.ppf(0.975, count - 1) * np.sqrt((count - 1) / count * squares)
    low = result.leaderboard().loc[0, "EventF1_low"]
    assert low == pytest.approx(max(f1(first.sum(axis=0)) - half, 0))

    swaps = np.array(list(product([0, 1], repeat=count)))
    own = swaps @ second + (1 - swaps) @ first
    sizes = np.abs(f1(own) - f1(counts.sum(axis=(0, 1)) - own))
    expected = (sizes >= sizes[0] - 1e-12).mean()
    error = 1e-12 if count < 15 else 0.015
    assert result.compare()["p_value"].item() == pytest.approx(expected, abs=error)


@pytest.mark.parametrize(("count", "trials"), [(6, 1000), (10, 600), (30, 200)])
def test_the_permutation_test_keeps_its_level(count, trials, rng):
    def score(sums):
        true, found, false = sums.tolist()
        return 2 * found / (true + found + false)

    p_values = []
    for _ in range(trials):
        first, second = alike_detectors(rng, count).astype(float)
        p_values.append(swap_test(first, second, score)[1])
    for level in 0.05, 0.2:
        by_chance = 2 * np.sqrt(level * (1 - level) / trials)
        assert np.mean(np.array(p_values) <= level) <= level + by_chance
    assert min(p_values) <= 0.05


def test_a_random_baseline_is_pooled_too():
    result = benchmark(THRESHOLDS, FLEET, EventRecall(), baseline="random alarms")
    assert 0 <= result.leaderboard().loc["random alarms", "EventRecall"] < 0.05
    pairs = result.compare(control="high").set_index("second")
    assert pairs.loc["random alarms", "difference"] in (0.5, 1)


def test_the_report_of_a_study():
    hours = pd.date_range("2024-01-01", periods=100, freq="h")
    series = [
        LabelledSeries("a", hours, [(50, 60), (80, 90)]),
        LabelledSeries("healthy", hours, []),
        LabelledSeries("calm", hours, []),
        LabelledSeries("failed", 100, [(5, 9)]),
    ]
    stored = {"d": {"a": [42], "healthy": [7], "calm": []}}
    scoring = [AffiliationF1(), EventF1(before=10), DetectionDelay()]
    report = benchmark(stored, series, scoring).event_report("d")
    assert report[["series", "kind", "start", "end"]].to_numpy().tolist() == [
        ["a", "found", 50, 60],
        ["a", "missed", 80, 90],
        ["healthy", "false", 7, 8],
        ["failed", "missed", 5, 9],
    ]
    np.testing.assert_equal(report["delay"].tolist(), [-8, np.nan, np.nan, np.nan])
    assert report["start_time"].tolist() == [*hours[[50, 80, 7]], pd.NaT]
