"""The shapes that annotation files have: read rightly, or refused with a remedy."""

from io import StringIO

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from sktime_segmetrics import (
    BIC,
    Accuracy,
    AdjustedRandIndex,
    BoundaryF1,
    HausdorffDistance,
    RandIndex,
    RSquaredIndex,
    SegmentalF1,
    Segmentation,
    as_segmentation,
)
from tests.forms import ilocs, intervals, start_end, through_csv

DAY = pd.Timedelta("1D")
ABA = np.repeat(list("aba"), 30).tolist()
THIRDS = [(0, 30), (30, 60), (60, 90)]
SECONDS = pd.Index(np.arange(90) / 10)
TEN_HERTZ = pd.date_range("2024-05-01 12:00", periods=90, freq="100ms")
HOURS = pd.date_range("2024-06-01", periods=720, freq="h")
DATES = pd.date_range("2024-01-01", periods=90)
ari, exact = AdjustedRandIndex(), BoundaryF1(margin=0)


def csv(text, **options):
    return pd.read_csv(StringIO(text), **options)


def days(*pairs):
    return start_end([(f"2024-06-{a:02}", f"2024-06-{b:02}") for a, b in pairs])


@pytest.mark.parametrize(
    ("y", "X"),
    [
        (start_end(THIRDS, label=[["a"], ["b"], ["a"]]), None),
        (through_csv(start_end(THIRDS, label=[["a"], ["b"], ["a"]])), None),
        (start_end(THIRDS, label=["a", "b", "a "]), None),
        (start_end(THIRDS, label=pd.Categorical([" a", "b", "a"])), 90),
        ([[label] for label in ABA], 90),
        (ilocs([0, 30, 60], labels=list("aba")), None),
        (ilocs([60, 0, 30], labels=list("aab")), 90),
        ([(0, 30, "a"), (30, 60, "b"), (60, 90, "a")], 90),
        (np.array([(0, 30, "a"), (30, 60, "b"), (60, 90, "a")]), 90),
        (start_end([(0, 30), (30, 60), (60, None)], label=list("aba")), 90),
        (start_end([(60, None), (0, 29), (30, 59)], label=list("aab")), None),
        (start_end([(0, 3), (3, 6), (6, 9)], label=list("aba")), SECONDS),
        (start_end([(0, 2.9), (3, 5.9), (6, 8.9)], label=list("aba")), SECONDS),
        (start_end([(0, 3), (3, 6), (6, 9)], label=list("aba")), SECONDS.astype("f4")),
        (start_end(THIRDS, label=list("aba")), SECONDS),
        (
            start_end([(1, 30), (31, 60), (61, 90)], label=list("aba")),
            pd.RangeIndex(1, 91),
        ),
        (
            start_end(
                [(0, 0), (0, 30), (30, 30), (30, 60), (60, 90)], label=list("xaxba")
            ),
            90,
        ),
        (csv("Start, END ,label\n0,30,a\n,,\n30, 60, b\n60,90,a\n , ,\n"), 90),
        (through_csv(pd.Series(ABA, DATES)), DATES),
        (pd.DataFrame({"when": DATES, "value": 0.5, "label": ABA}), DATES),
        (
            pl.DataFrame(
                {
                    "start": [0, 30, 60],
                    "end": [30, 60, None],
                    "label": [["a"], ["b"], ["a"]],
                }
            ),
            90,
        ),
        (pl.Series(ABA, dtype=pl.Enum(["b", "a"])), pl.DataFrame({"x": range(90)})),
    ],
)
def test_read_as_it_is(y, X):
    assert ari(y, ABA, X) == 1
    assert as_segmentation(y, X if X is not None else 90).to_labels().tolist() == ABA


@pytest.mark.parametrize(
    ("y", "X", "points"),
    [
        ([2.5, 6.1], SECONDS, [25, 61]),
        (np.float32([0.1, 6.1]), SECONDS, [1, 61]),
        ([0.1 * 3, 0.1 * 7], SECONDS, [3, 7]),
        ([3, 6], SECONDS, [3, 6]),
        ([30.5], pd.RangeIndex(0, 3 * 10**12, 3), [11]),
        ([0.29 * 100], 90, [29]),
        (days((1, 10), (11, 20), (21, 30)), HOURS, [240, 480]),
        (days((1, 11), (11, 21), (21, 30)), HOURS, [240, 480]),
        (
            days((1, 10), (11, 20), (21, 30)).apply(pd.to_datetime),
            HOURS[9:],
            [231, 471],
        ),
        (start_end([("2024-01", "2024-01"), ("2024-02", "2024-03")]), DATES, [31]),
        (intervals([(0, 60), (60, 119)]), 120, [60]),
        (pd.DataFrame({"cp": [30, 60]}), 100, [30, 60]),
        (["2024-01-11", "2024-02-01"], DATES, [10, 31]),
        (
            pl.from_pandas(DATES[[10, 31]].tz_localize("CET")),
            DATES.tz_localize("CET"),
            [10, 31],
        ),
        (
            start_end(
                [(10, 20), (40, 50)], score=0.5, length=10, end_time="2024-01-01"
            ),
            90,
            [10, 20, 40, 50],
        ),
        (start_end(THIRDS, subject=7, note=list("xyz")), 90, [30, 60]),
        (start_end([(2000, 2010), (2010, 2020)]), pd.RangeIndex(2000, 2020), [10]),
    ],
)
def test_boundaries(y, X, points):
    assert as_segmentation(y, X).change_points.tolist() == points
    assert exact(y, points, X) == 1


BIDS = pd.DataFrame({"onset": [0, 3, 6], "duration": 3, "kind": list("aba")})
TEXT = "start;end;label\n0;30;a\n30;60;b\n60;90;a\n"


@pytest.mark.parametrize(
    ("y", "X", "message"),
    [
        (BIDS, TEN_HERTZ, "'onset'.*duration="),
        (
            pd.DataFrame({"time": TEN_HERTZ[::30], "label": list("aba")}),
            TEN_HERTZ,
            "'time'.*end=None",
        ),
        (csv(TEXT), 90, "'start;end;label'.*separator"),
        (csv(TEXT), None, "'start;end;label'.*separator"),
        (csv("My notes;;\n" + TEXT, sep=";"), 90, "'My notes'.*skiprows"),
        (csv("0,30,a\n30,90,b"), 90, "header=None"),
        (csv("30\n60"), 90, "header=None"),
        ([2.5], 90, "sampling rate"),
        ([2.5, 9.5], SECONDS, "9.5.*no sample"),
        (start_end([(0, 29), (30, 59), (60, 90)]), 90, "90 would lie beyond"),
        (DATES[[30, 60]] - 365 * DAY, DATES, r"no sample.*pass \[\]"),
        (["22:00:00", "01:15:00"], pd.to_timedelta(range(30), "h"), "midnight"),
    ],
)
def test_what_no_code_can_mend_is_named(y, X, message):
    with pytest.raises(ValueError, match=message):
        exact(y, [], X)


def test_named_columns():
    read = as_segmentation(
        BIDS, TEN_HERTZ, start="onset", duration="duration", label="kind", unit="s"
    )
    assert read.to_labels().tolist() == ABA


def test_touching_rows_are_asked_about_only_where_it_matters():
    verses, one = start_end([(2, 6), (6, 10)], label="a"), [(2, 10, "a")]
    metric = SegmentalF1(0.9, match_labels=True)
    with pytest.raises(ValueError, match="join"):
        metric(verses, one, 12)
    assert [
        metric(as_segmentation(verses, 12, join=j), one, 12) for j in (False, True)
    ] == [0, 1]
    apart = as_segmentation(verses, 12, join=False)
    for other in RandIndex(), Accuracy():
        assert other(verses, one, 12) == other(apart, one, 12) == 1
    values = np.sin(range(12))
    assert BIC()(apart, X=values) == pytest.approx(BIC()(one, X=values))


def test_rows_stay_apart_when_a_stretch_between_them_is_ignored():
    rows = start_end([(0, 4), (4, 6), (6, 10)], label=list("a?a"))
    for join, expected in (False, 1), (True, 0):
        assert exact(as_segmentation(rows, join=join, ignore=["?"]), [6]) == expected


def test_of_two_rows_at_one_time_the_later_holds():
    log = pd.DataFrame({"start": [0, 0, 5], "label": ["silence", "A", "B"]})
    assert "".join(as_segmentation(log, 8, end=None).to_labels()) == "AAAAABBB"


def test_snap():
    index = pd.Index(np.arange(720) / 360)
    for X, unit in (index, None), (pd.to_timedelta(index, "s"), "s"):
        for snap, points in ("next", [78, 371]), ("nearest", [77, 370]):
            for y in [0.214, 1.028], [(0.214, 1.028)]:
                assert (
                    as_segmentation(y, X, unit=unit, snap=snap).change_points.tolist()
                    == points
                )


def test_fill():
    rows = start_end([(2, 4), (6, 8)], label=list("ab"))
    assert "".join(as_segmentation(rows, 9, fill="b").to_labels()) == "bbaabbbbb"
    assert as_segmentation(rows, 9, fill="b").n_segments == 3
    with pytest.raises(ValueError, match="samples, but the series has 9"):
        RandIndex()(as_segmentation(rows, fill="b"), [], 9)


def test_float32_onsets_and_durations_that_touch(rng):
    lengths = rng.uniform(0.1, 9, 200).astype("f4")
    table = pd.DataFrame(
        {"start": np.append(0, lengths.cumsum()[:-1]).astype("f4"), "d": lengths}
    )
    assert as_segmentation(table, duration="d").n_segments == 200


@pytest.mark.parametrize(
    "X",
    [
        pd.date_range("2024-10-25", periods=6, tz="Europe/Berlin"),
        pd.date_range("2024-03-29", periods=6, tz="Europe/Berlin"),
        pd.date_range("1600-01-01", periods=6, unit="s"),
    ],
)
def test_a_duration_in_days_counts_days_on_the_calendar(X):
    table = pd.DataFrame({"start": X[[1]], "days": 2})
    assert as_segmentation(
        table, X, duration="days", unit="D"
    ).change_points.tolist() == [1, 3]


def test_arrow_and_polars_are_read_as_the_same_data_in_pandas():
    labels = ["a", "a", None, None, "b", "b"]
    large = [2**60, 2**60, None, None, 2**60 + 1, 2**60 + 1]
    coded = pa.array(labels).dictionary_encode()
    for y in coded, pa.chunked_array([coded]), pa.table({"label": coded}):
        assert as_segmentation(y).to_labels().tolist() == labels
    assert as_segmentation(pl.Series(large)).to_labels().tolist() == large
    frame = pd.DataFrame({"x": [1, 3, 7, 9]}, pd.Index([0, 1, 2, 10], name="t"))
    assert RSquaredIndex()([2], X=pa.Table.from_pandas(frame)) == 0.9
    assert RandIndex()([2], [3], pa.Table.from_pandas(frame)) == pytest.approx(41 / 81)
    assert RSquaredIndex()([3], X=pl.DataFrame({"x": [1, None, 3, 7, 9]})) == 0.9


def test_a_number_and_its_text_are_refused_as_classes():
    with pytest.raises(ValueError, match="number 1 and the text '1'"):
        Accuracy()(["W", 1, 1], ["W", "1", "1"])


def test_durations_on_a_time_index_ask_for_their_unit():
    events, columns = (
        BIDS.assign(duration=1),
        {"start": "onset", "duration": "duration"},
    )
    with pytest.raises(ValueError, match='unit="s"'):
        as_segmentation(events, TEN_HERTZ, **columns, label="kind")
    expected = [10, 30, 40, 60, 70]
    for table in events, events.assign(onset=TEN_HERTZ[::30]):
        read = as_segmentation(table, TEN_HERTZ, **columns, label="kind", unit="s")
        assert read.change_points.tolist() == expected


@pytest.mark.parametrize("unit", ["us", "ns"])
def test_seconds_at_a_rate_that_no_tick_divides(unit):
    index = pd.to_timedelta(np.arange(90) / 30, "s").as_unit(unit)
    read = as_segmentation(np.arange(1, 89) / 30, index, unit="s")
    assert read.change_points.tolist() == list(range(1, 89))


@pytest.mark.parametrize(("end", "start"), [(0.7 + 0.1, 0.8), (0.1 + 0.2, 0.3)])
def test_rounding_is_no_gap_and_no_overlap(end, start):
    rows = start_end([(0, end), (start, 1)])
    assert as_segmentation(rows).n_segments == 2
    assert HausdorffDistance()(rows, [start]) == HausdorffDistance()(rows, [end]) == 0


def test_a_stretch_as_X():
    true = start_end([(0.4, 50.5), (50.5, 99.7)])
    pred = start_end([(0, 50.5), (50.5, 100.2)])
    with pytest.raises(ValueError, match=r"99\.7.*100\.2.*pd\.Interval"):
        RandIndex()(true, pred)
    assert RandIndex()(true, pred, pd.Interval(1.0, 99.0)) == 1
    # Against one state, the truth's states are 50.1, 49.2 and a background of 10.7.
    assert RandIndex()(true, [], pd.Interval(0, 110)) == pytest.approx(
        (50.1**2 + 49.2**2 + 10.7**2) / 110**2
    )
    assert BoundaryF1(0.05)([1.5, 4.25], [1.52, 7.0], pd.Interval(0.0, 10.0)) == 1 / 2
    stretch = pd.Interval(DATES[0], DATES[10])
    assert RandIndex()([DATES[5]], ["2024-01-05"], stretch) == pytest.approx(41 / 50)
    with pytest.raises(ValueError, match="no samples"):
        RandIndex()(ABA, ABA, pd.Interval(0, 90))


def test_a_table_read_without_X_is_padded_later():
    read = as_segmentation(start_end([(2, 4)]))
    assert RandIndex()(read, start_end([(3, 5)]), 10) == pytest.approx(17 / 25)
    in_ms = as_segmentation(start_end([(2000, 4000)]), unit="ms")
    assert RandIndex()(in_ms, [(3, 5)], pd.Interval(0, 10)) == pytest.approx(17 / 25)
    with pytest.raises(ValueError, match="not positions"):
        RandIndex()(in_ms, [], 10)


@pytest.mark.parametrize(
    ("true", "pred", "X", "expected"),
    [
        (pd.DataFrame({"cp": [30, 60]}), pd.DataFrame({"cp": [10, 60]}), 90, 1 / 2),
        (np.array([30, 60]), np.array([10, 60]), 90, 1 / 2),
        (["30", "60"], ["10", "60"], 90, 1 / 2),
        (["2024-01-05", "2024-02-01"], ["2024-01-09", "2024-03-01"], DATES, 0),
    ],
)
def test_what_could_be_change_points_needs_X(true, pred, X, expected):
    with pytest.raises(ValueError, match="Pass X"):
        ari(true, pred)
    assert exact(true, pred, X) == expected


def test_the_indexes_of_two_sides_must_agree():
    with pytest.raises(ValueError, match="index"):
        ari(pd.Series(ABA, DATES), pd.Series(ABA, DATES + 2 * DAY))
    assert ari(pd.Series(ABA, DATES), pd.Series(ABA)) == 1


def test_unicode_forms_are_one_label():
    assert as_segmentation(["\u00e9", "e\u0301", "", None], 4).n_segments == 2


def test_a_polars_series_counts_as_pandas():
    X = pl.DataFrame({"time": DATES[:4].tolist(), "x": [1, 3, 7, 9]})
    with pytest.raises(ValueError, match="'time'"):
        RSquaredIndex()([2], X=X)
    assert RSquaredIndex()([2], X=X.drop("time")) == 0.9


@pytest.mark.parametrize(
    ("y", "keywords", "error"),
    [
        ([5], {"closed": "right"}, ValueError),
        ([5], {"unit": "seconds"}, ValueError),
        ([5], {"start": "onset"}, TypeError),
        (BIDS, {"start": "begin"}, ValueError),
        (BIDS, {"start": "onset", "end": "kind", "duration": "duration"}, ValueError),
        (
            BIDS,
            {"start": "onset", "duration": "duration", "closed": "both"},
            ValueError,
        ),
        (Segmentation.from_labels(ABA), {"unit": "s"}, TypeError),
        ({"ann": [5]}, {}, TypeError),
        ([5], {"closed": "both"}, TypeError),
        (ABA, {"join": False}, TypeError),
        (ABA, {"snap": "nearest"}, TypeError),
        (ABA, {"label": None}, TypeError),
        (ABA, {"fill": "x", "ignore": [None]}, ValueError),
        ([(0, 30)], {"fill": "x"}, ValueError),
        (start_end([(DATES[0], DATES[3])]), {"unit": "s"}, TypeError),
    ],
)
def test_keywords_that_cannot_apply(y, keywords, error):
    with pytest.raises(error):
        as_segmentation(y, 90, **keywords)


def test_dates_are_days_in_their_own_zone():
    local = HOURS.tz_localize("Europe/Berlin")
    rows = days((2, 2), (4, 4)).apply(
        lambda c: pd.to_datetime(c).dt.tz_localize(local.tz)
    )
    for y, X in (rows, local.tz_convert("UTC")), (through_csv(rows), local):
        read = as_segmentation(y, X, closed="both")
        assert read.change_points.tolist() == [24, 48, 72, 96]


def test_a_label_that_read_csv_took_for_missing():
    rows = csv("start,end,label\n0,10,a\n10,50,N/A\n50,90,a")
    with pytest.raises(ValueError, match="'N/A', but the label is None"):
        as_segmentation(rows, ignore=["N/A"])
    assert RandIndex()(as_segmentation(rows, ignore=[None]), [], 90) == 1


def test_a_margin_is_not_in_the_units_of_a_float_index():
    with pytest.raises(ValueError, match="sampling rate"):
        BoundaryF1(1.5)([30], [35], SECONDS)
    assert BoundaryF1(15)([30], [35], SECONDS) == 1


@pytest.mark.parametrize("X", [HOURS[:90], SECONDS])
def test_inclusive_times_need_their_samples(X):
    rows = start_end([(X[start], X[end - 1]) for start, end in THIRDS])
    with pytest.raises(ValueError, match=r"no samples\. Pass X"):
        as_segmentation(rows, closed="both")
    assert as_segmentation(rows, X).change_points.tolist() == [30, 60]
    assert as_segmentation(rows, closed="left").n_segments == 5


def test_midnights_with_a_clock_are_not_taken_for_whole_days():
    X = pd.date_range("2024", periods=96, freq="h")
    pairs = [(X[0], X[24]), (X[48], X[72])]
    text = pd.DataFrame(pairs, columns=["start", "end"]).map(str)
    for y in pairs, text:
        with pytest.raises(ValueError, match="midnight"):
            as_segmentation(y, X)
        for closed, points in ("left", [24, 48, 72]), ("both", [48]):
            assert as_segmentation(y, X, closed=closed).change_points.tolist() == points


def test_labels_with_their_sample_numbers_in_another_order_are_refused():
    labels = pd.Series(list("aabb"), name="label")
    shuffled = labels.iloc[[2, 0, 3, 1]]
    with pytest.raises(ValueError, match="differ in their index"):
        as_segmentation(shuffled, labels.index)
    with pytest.raises(ValueError, match="another order"):
        as_segmentation(shuffled.rename_axis("t").reset_index(), 4)
