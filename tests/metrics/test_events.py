import math
from itertools import product

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import f1_score, jaccard_score
from timescoring.annotations import Annotation
from timescoring.scoring import EventScoring

import sktime_segmetrics as ours
from sktime_segmetrics import (
    AffiliationF1,
    AffiliationPrecision,
    AffiliationRecall,
    BaseEventMetric,
    ClassF1,
    ClassIoU,
    DetectionDelay,
    EventF1,
    EventPrecision,
    EventRecall,
    FalseAlarms,
    LabelledSeries,
    NABScore,
    RangeF1,
    RangePrecision,
    RangeRecall,
    SegmentalF1,
    all_metrics,
    as_events,
    benchmark,
    event_report,
    score_all,
)
from tests import published
from tests import reference_events as reference
from tests.forms import intervals, random_events, start_end

TRUE, PRED = [(10, 20), (50, 60)], [(12, 14), (80, 85)]
EVENT_METRICS = [cls for cls in all_metrics() if issubclass(cls, BaseEventMetric)]
each = pytest.mark.parametrize("cls", EVENT_METRICS)
RANGE_OPTIONS = list(
    product([0, 0.3], ["one", "reciprocal"], ["flat", "front", "back", "middle"])
)


def cases(rng, count, longest=60, touching=True):
    for _ in range(count):
        n = int(rng.integers(3, longest))
        yield random_events(rng, n, touching), random_events(rng, n, touching), n


def test_counting_equals_its_definition(rng):
    for true, pred, n in cases(rng, 300):
        sizes = rng.integers(0, 5, 4).tolist()
        sizes[3] = sizes[3] or None
        seconds = [size and f"{2 * size}s" for size in sizes]
        X = pd.date_range("2024", periods=n, freq="2s")
        floats = [[(a / 10, b / 10) for a, b in side] for side in (true, pred)]
        tenths = [size and size / 10 for size in sizes]
        for name, expected in reference.counting(true, pred, n, *sizes).items():
            cls = getattr(ours, name)
            assert cls(*sizes)(true, pred, n) == pytest.approx(expected), name
            assert cls(*seconds)(true, pred, X) == pytest.approx(expected), name
            scale = 10 if cls is DetectionDelay else 1
            continuous = cls(*tenths)(*floats, pd.Interval(0, n / 10))
            assert continuous * scale == pytest.approx(expected), name


def test_a_stretch_of_times(rng):
    origin, step = pd.Timestamp("2024-03-31", tz="CET"), pd.Timedelta("7min")
    for true, pred, n in cases(rng, 30):
        sides = [
            [(origin + a * step, origin + b * step) for a, b in s] for s in (true, pred)
        ]
        X = pd.Interval(origin, origin + n * step)
        expected = reference.counting(true, pred, n, 1, 2, 2, 3)
        assert EventF1(step, 2 * step, 2 * step, 3 * step)(*sides, X) == pytest.approx(
            expected["EventF1"]
        )
        for cls in AffiliationF1, RangeF1:
            assert cls()(*sides, X) == pytest.approx(cls()(true, pred, n))


def test_szcore_equals_timescoring(rng):
    metrics = [
        cls("30s", "60s", "90s", "300s", **options)
        for cls, options in (
            (EventRecall, {}),
            (FalseAlarms, {"per": "1D"}),
            (EventF1, {"discount": False}),
        )
    ]
    for true, pred, n in cases(rng, 60, 5000):
        if true and pred:
            peer = EventScoring(Annotation(true, 1, n), Annotation(pred, 1, n))
            X = pd.timedelta_range(0, periods=n, freq="s")
            scores = [metric(true, pred, X) for metric in metrics]
            assert scores == pytest.approx([peer.sensitivity, peer.fpRate, peer.f1])


def test_affiliation_equals_its_definition(rng):
    for true, pred, n in cases(rng, 120, 30):
        for name, expected in reference.affiliation(true, pred, n).items():
            assert getattr(ours, name)()(true, pred, n) == pytest.approx(expected), name


def test_affiliation_on_an_uneven_index_is_that_of_the_times():
    X = pd.Index([0, 1, 2, 10, 11, 20])  # the last sample lasts until 29
    expected = reference.affiliation([(1, 10)], [(11, 29)], 29)["AffiliationF1"]
    assert AffiliationF1(use_loc=True)([(1, 3)], [(4, 6)], X) == pytest.approx(expected)


def test_ranges_equal_their_definition(rng):
    for (true, pred, n), options in zip(
        cases(rng, 320), RANGE_OPTIONS * 20, strict=True
    ):
        recall = reference.range_recall(true, pred, *options)
        precision = reference.range_recall(pred, true, 0, *options[1:])
        assert RangeRecall(*options)(true, pred, n) == pytest.approx(recall)
        assert RangePrecision(*options[1:])(true, pred, n) == pytest.approx(precision)
        assert RangeF1(*options)(true, pred, n) == pytest.approx(
            reference.f1(precision, recall)
        )


def test_ranges_equal_prts(rng):
    prts = pytest.importorskip(
        "prts", reason="it pins numpy 1: pip install --no-deps prts"
    )
    for (true, pred, n), options in zip(
        cases(rng, 160, touching=False), RANGE_OPTIONS * 10, strict=True
    ):
        if true and pred:
            masks = [np.array(reference.mask(side, n)) for side in (true, pred)]
            alpha, cardinality, bias = options
            expected = prts.ts_fscore(
                *masks, 1.0, 0.0, float(alpha), cardinality, bias, bias
            )
            assert RangeF1(*options)(*masks) == pytest.approx(expected)


@pytest.mark.parametrize("longest", [60, 3000])
def test_nab_equals_its_definition(longest, rng):
    profiles = "standard", "reward_low_FP_rate", "reward_low_FN_rate"
    for (true, pred, n), options in zip(
        cases(rng, 120, longest), [*product(profiles, [False, True])] * 20, strict=True
    ):
        expected = reference.nab(true, pred, n, *options)
        assert NABScore(*options)(true, pred, n) == pytest.approx(expected, abs=1e-9)


def test_binary_classes_equal_scikit_learn(rng):
    for true, pred, n in cases(rng, 60):
        masks = [reference.mask(side, n) for side in (true, pred)]
        for cls, peer in (ClassF1, f1_score), (ClassIoU, jaccard_score):
            expected = pytest.approx(peer(*masks, zero_division=1))
            assert cls("binary")(true, pred, n) == cls("binary")(*masks, n) == expected


def test_the_published_nab_scores(data):
    table = published.load(data, "nab")
    series = [LabelledSeries(f["series"], f["n"], f["true"]) for f in table["files"]]
    assert len(table["records"]) == 45
    for record in table["records"]:
        stored = dict(
            zip((one.name for one in series), record["predicted"], strict=True)
        )
        metric = NABScore(record["profile"], probation=True)
        pooled = benchmark({"d": stored}, series, metric, baseline=False).pooled()
        assert pooled.iloc[0, 0] == pytest.approx(record["score"], abs=1e-8)


def test_the_published_affiliation_table(data):
    metrics, cells = [AffiliationPrecision(), AffiliationRecall(), AffiliationF1()], 0
    for name, one in published.load(data, "affiliation").items():
        stored = {method: {name: pred} for method, pred in one["predictions"].items()}
        pooled = benchmark(
            stored, [LabelledSeries(name, one["n"], one["truth"])], metrics
        ).pooled()
        for method, expected in one["published"].items():
            assert [f"{score:.2f}" for score in pooled.loc[method]] == expected
            cells += 3
    assert cells == 45


@pytest.mark.parametrize(
    ("metric", "true", "pred", "n", "expected"),
    [
        (EventRecall(), TRUE, PRED, 100, 1 / 2),
        (EventPrecision(), TRUE, PRED, 100, 15 / 32),
        (EventPrecision(discount=False), TRUE, PRED, 100, 1 / 2),
        (FalseAlarms(), TRUE, PRED, 100, 1),
        (DetectionDelay(), TRUE, PRED, 100, 16),
        (DetectionDelay(after=0), TRUE, PRED, 100, 6),
        (DetectionDelay(), [50, 200], [60, 230], 300, 20),
        (DetectionDelay(), [50, 200], [], 300, 125),
        (EventF1(), TRUE, [1] * 100, 100, 0),
        (EventF1(discount=False), TRUE, [1] * 100, 100, 1),
        (EventRecall(), [(2, 6), (6, 10)], [(3, 4)], 12, 1 / 2),
        (EventRecall(), [(3, 3), (10, 15)], [(10, 15)], 20, 1 / 2),
        (EventRecall(), [0, 40], [40], 100, 1 / 2),
        (EventRecall(after=5), [40], [45], 100, 1),
        (DetectionDelay(after=5), [40], [45], 100, 5),
        (EventRecall(after=4), [40], [45], 100, 0),
        (EventRecall(after="4.9%"), [40], [45], 100, 0),
        (FalseAlarms(), [], [(10, 30), (20, 40)], 100, 1),
        (FalseAlarms(), [], [30, 60, 100], 100, 2),
        (SegmentalF1(), reference.mask(TRUE, 100), intervals(TRUE), 100, 1),
        (SegmentalF1(), intervals(TRUE), reference.mask(TRUE, 100), 100, 1),
        (SegmentalF1(background=0), [0] + [1] * 9, [], 10, 0),
        (SegmentalF1(background=0), [1] * 10, [0] * 10, 10, 0),
        (SegmentalF1(background=0), [0] + [1] * 9, as_events([1] * 10), 10, 1),
    ],
)
def test_cases(metric, true, pred, n, expected):
    assert metric(true, pred, n) == pytest.approx(expected)


@pytest.mark.parametrize("nothing", [[], [0] * 100, start_end([]), intervals([])])
def test_no_alarm(nothing):
    scores = score_all(as_events(TRUE, 100), nothing, 100)
    assert [*scores.index] == [cls.__name__ for cls in EVENT_METRICS]
    assert scores[scores != 0].to_dict() == {"DetectionDelay": (40 + 50) / 2}


@each
def test_the_best_score(cls, rng):
    best = pytest.approx(cls.value_range[cls().greater_is_better], abs=0)
    assert cls()([], [], 10) == best
    for true, _, n in cases(rng, 20):
        # Each further sample of an alarm in NAB's window is free.
        assert cls()(true, true, n) == best


@each
def test_an_ignored_stretch_is_as_if_deleted(cls, rng):
    for true, pred, n in cases(rng, 30):
        true, pred = (np.array(reference.mask(side, n)) for side in (true, pred))
        kept = ~np.array(reference.mask(random_events(rng, n), n), dtype=bool)
        if kept.any():
            marked = as_events(np.where(kept, true, -1), n, ignore=[-1])
            X = pd.timedelta_range(0, periods=n, freq="s")
            timed = (
                {"after": "2s", "split": "3s"}
                if "after" in cls.get_param_names()
                else {}
            )
            counted = {key: int(value[0]) for key, value in timed.items()}
            expected = cls(**counted)(true[kept], pred[kept], int(kept.sum()))
            assert cls(**timed)(marked, pred, X) == pytest.approx(expected)
            assert ours.RandIndex()(marked, as_events(true, n), n) >= 0


@each
def test_annotators_are_averaged_and_one_series_pools_to_its_own_score(cls, rng):
    truths, pred = {name: random_events(rng, 50) for name in "abc"}, [(5, 9), (30, 44)]
    expected = pytest.approx(
        np.mean([cls()(true, pred, 50) for true in truths.values()])
    )
    assert cls()(truths, pred, 50) == expected
    result = benchmark({"d": {"s": pred}}, [LabelledSeries("s", 50, truths)], cls())
    assert result.pooled().loc["d"].item() == expected


@each
def test_a_trillion_samples(cls):
    small, large = (
        cls()(np.multiply(TRUE, f), np.multiply(PRED, f), 100 * f)
        for f in (10**7, 10**10)
    )
    assert large == pytest.approx(
        small * (1000 if cls in (DetectionDelay, NABScore) else 1), rel=1e-5
    )


def test_pooling_adds_counts():
    series = [LabelledSeries("a", 100, TRUE), LabelledSeries("b", 300, [(0, 10)])]
    stored = {"d": {"a": PRED, "b": [(5, 6), (100, 110), (200, 210)]}}
    metrics = [FalseAlarms(per=100), EventRecall(), EventPrecision(), DetectionDelay()]
    pooled = benchmark(stored, series, metrics, baseline=False).pooled().loc["d"]
    assert pooled.tolist() == pytest.approx(
        [3 / 4, 2 / 3, 2 / 5 * (1 - 25 / 370), (2 + 30 + 5) / 3]
    )


def test_instants_on_a_continuous_axis():
    X = pd.Interval(0.0, 10.0)
    assert EventRecall()([(1.0, 2.0), (5.0, 6.0)], [2.0, 7.0], X) == 1 / 2
    assert EventRecall()([2.0, 7.0], [(1.0, 2.0)], X) == 1 / 2
    assert EventRecall()([(1.0, 2.0)], [(2.0, 3.0)], X) == 0
    assert EventF1(after=0.1)([0.2, 7.0], [0.3, 7.0], X) == 1
    assert RangeRecall()([2.0, 7.0], [(1.0, 3.0)], X) == 1 / 2
    # At the distance 1 from an instant at 4, 3 + 5 of the 10 units are further away.
    assert AffiliationPrecision()([4.0], [5.0], X) == pytest.approx(0.8)
    assert AffiliationRecall()([4.0], [5.0, 9.0], X) == pytest.approx(0.8)
    assert AffiliationF1()([4.0, 8.0], [4.0, 8.0], X) == 1


def test_an_alarm_before_a_hole_in_the_index_is_not_near_the_event_after_it():
    weekdays = pd.bdate_range("2024-01-01", periods=10)
    assert [EventRecall(before=d)([5], [4], weekdays) for d in ("2D", "3D")] == [0, 1]
    assert DetectionDelay(after="3D", use_loc=True)([4], [5], weekdays) == 3 * 86400


def test_the_report(rng):
    for true, pred, n in cases(rng, 40):
        report = event_report(true, pred, n, 1, 2, 2, 4)
        expected = reference.counting(true, pred, n, 1, 2, 2, 4)
        events = report[report["kind"] != "false"]
        assert [
            *zip(events["start"], events["end"], strict=True)
        ] == reference.prepared(true, 2, 4)
        assert len(report) - len(events) == expected["FalseAlarms"]
        if true and pred:
            assert (events["kind"] == "found").mean() == pytest.approx(
                expected["EventRecall"]
            )
        alarms = reference.prepared(pred, 2, 4)
        for start, end, delay in events[["start", "end", "delay"]].to_numpy():
            inside = [a - start for a, b in alarms if a < end + 2 and b > start - 1]
            assert delay == inside[0] if inside else np.isnan(delay)
    true = as_events([(0, 5, "?"), (10, 20, 1), (20, 30, "?")], 50, ignore=["?"])
    report = event_report(true, [2, 12, 25, 40], 50)
    assert report.drop(columns="delay").to_numpy().tolist() == [
        ["found", 10, 20],
        ["false", 40, 41],
    ]


def test_the_report_has_lead_times_and_no_delay_for_a_miss():
    report = event_report([(10, 20), (80, 90)], [(82, 85)], 100)
    np.testing.assert_equal(report["delay"].tolist(), [np.nan, 2])
    hours = pd.date_range("2024-01-01", periods=100, freq="h")
    [row] = event_report([(50, 60)], [(42, 43)], hours, before=10).to_dict("records")
    assert row["delay"] == -8
    assert (row["start_time"], row["end_time"]) == (hours[50], hours[60])
    report = event_report([(50, 60)], [(42, 43)], hours, before=10, use_loc=True)
    assert report["delay"].item() == -8 * 3600


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        (EventF1(before=-1), "before must"),
        (EventF1(split=0), "split must"),
        (EventF1(split=1), "pieces"),
        (EventF1(after="1s"), "time index"),
        (EventF1(discount="no"), "discount"),
        (FalseAlarms(per=0), "per must"),
        (RangeF1(alpha=2), "alpha"),
        (RangeF1(bias="end"), "bias"),
        (NABScore("low"), "profile"),
    ],
)
def test_bad_parameters(metric, message):
    with pytest.raises(ValueError, match=message):
        metric(TRUE, [(0, 10**9)], 10**9)


def test_without_x():
    true, pred = as_events(start_end(TRUE)), as_events(start_end(PRED))
    assert EventRecall()(true, pred) == 1 / 2
    with pytest.raises(ValueError, match="Pass X"):
        EventF1()(true, pred)
    assert EventF1()(true, pred, 100) == EventF1()(true, reference.mask(PRED, 100))
    assert math.isclose(EventF1()(true, pred, 100), reference.f1(15 / 32, 1 / 2))


def test_a_missed_event_is_not_charged_for_a_hole_in_the_index():
    days = (pd.date_range(f"2024-01-0{day}", periods=50, freq="min") for day in (1, 2))
    delay = DetectionDelay(after="2min", use_loc=True)
    assert delay([(45, 49)], [], pd.DatetimeIndex.append(*days)) == (4 + 2) * 60


def test_by_default_a_delay_runs_until_the_next_event(rng):
    for true, pred, n in cases(rng, 60):
        alarmed, starts = reference.mask(pred, n), [start for start, _ in true]
        delays = [
            next((t for t in range(start, stop) if alarmed[t]), stop) - start
            for start, stop in zip(starts, [*starts[1:], n], strict=False)
        ]
        expected = np.mean(delays) if true else 0
        assert DetectionDelay()(true, pred, n) == pytest.approx(expected)
    with pytest.raises(ValueError, match="after must be"):
        EventRecall(after=None)(TRUE, PRED, 100)
