"""Rules of the reader, each beside the opposite input that it must leave alone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest

from sktime_segmetrics import (
    Accuracy,
    Covering,
    EventF1,
    Pk,
    RandIndex,
    Segmentation,
    as_events,
    as_segmentation,
)
from tests.forms import start_end


def refusal(function, *arguments, **keywords):
    with pytest.raises(ValueError) as error:
        function(*arguments, **keywords)
    assert len(str(error.value).split()) <= 60
    return str(error.value)


@pytest.mark.parametrize("read", [as_segmentation, as_events])
def test_starts_that_go_back_where_a_column_changes_are_several_series(read):
    rows = [(0, 2), (5, 7), (2, 4), (8, 9)]
    table = start_end(rows, score=[0.1, 0.2, 0.3, 0.4], Trial=[1, 1, 2, 2])
    assert "groupby('Trial')" in refusal(read, table, 10)
    # One series: in order, reversed, or with a column that changes elsewhere.
    in_order = table.sort_values("start").assign(Trial=[1, 1, 2, 2])
    expected = read(rows, 10)
    for one in in_order, in_order[::-1], table.assign(Trial=[1, 2, 2, 2]):
        assert read(one, 10, label=None) == expected
    assert read(table.drop(columns="Trial"), 10) == expected


def test_rows_that_are_sorted_by_their_label_are_one_series():
    table = start_end([(0, 2), (5, 7), (2, 5), (7, 9)], label=list("aabb"))
    assert as_segmentation(table).to_labels().tolist() == list("aabbbaabb")


def test_a_title_names_series_beside_a_label_per_sample():
    table = pd.DataFrame({"subject": [0, 0, 1, 1], "y": "a"})
    assert "groupby('subject')" in refusal(as_segmentation, table, 4, label="y")
    assert as_segmentation(table.assign(subject=7), 4, label="y").n_segments == 1


@pytest.mark.parametrize(("end", "offered"), [(10.09, True), (10.11, False)])
def test_end_none_is_offered_only_for_rounding(end, offered):
    rows = [(0, end, "a"), (10, 20, "b"), (20, 30, "a")]
    message = refusal(as_segmentation, rows, pd.Interval(0, 30))
    assert ("end=None" in message) == offered
    asked_for = as_segmentation(rows, pd.Interval(0, 30), end=None)
    assert asked_for.change_points.tolist() == [10, 20]


def test_missing_ends_are_no_log_beside_real_gaps():
    assert "end=None" not in refusal(
        as_segmentation, start_end([(0, 3), (6, None), (8, 9)]), 9
    )
    assert "is empty" in refusal(as_segmentation, start_end([(0, None), (5, None)]), 9)


@pytest.mark.parametrize("second", [(1, 2), (1, 4), (0, 4), (0, 2)])
def test_rows_of_one_label_that_overlap_are_as_rows_that_touch(second):
    rows = [(0, 4, "B"), (*second, "B"), (4, 10, "C")]
    table = pd.DataFrame(rows, columns=["start", "end", "label"])
    assert Accuracy()(table, list("BBBBCCCCCC")) == Covering()(rows, [4], 10) == 1
    assert as_segmentation(table, join=True).edges.tolist() == [0, 4, 10]
    if second[0]:
        assert "join=True" in refusal(Covering(), table, [4], 10)
    assert "one kind of row" in refusal(
        as_segmentation, table.assign(label=list("BAC"))
    )


@pytest.mark.parametrize("read", [as_events, as_segmentation])
def test_durations_show_inclusive_ends(read):
    table = start_end([(2, 4), (10, 12)], duration=3)
    assert 'closed="both"' in refusal(read, table, 20)
    assert read(table, 20, closed="both") == read([(2, 5), (10, 13)], 20)
    exclusive = read([(2, 4), (10, 12)], 20)
    assert read(table.assign(duration=2), 20) == exclusive
    assert (
        read(table.rename(columns={"duration": "channel"}), 20, label=None) == exclusive
    )


def test_gaps_that_are_a_class_which_is_never_predicted():
    true = [0, 0, 1, 1, 0, 0, 0, 0, 0, 0]
    assert "fill=0" in refusal(Accuracy(), true, [(2, 4, 1)], 10)
    assert Accuracy()(true, as_segmentation([(2, 4, 1)], 10, fill=0)) == 1
    stops_early, abstains = [(0, 2, 0), (2, 4, 1)], [0, None, 1, None, *true[4:]]
    assert Accuracy()(true, stops_early, 10) == 0.4
    assert Accuracy()(true, abstains) == 0.8


@pytest.mark.parametrize(
    "kind", [list, frozenset, np.array, pd.Series, iter, lambda x: x]
)
def test_any_collection_lists_labels(kind):
    labels = [0, 0, 1, 1, 2, 2]
    assert as_events(labels, background=kind(range(2))).edges.tolist() == [4, 6]
    assert as_events(labels, background=2, ignore=kind(range(1))).edges.tolist() == [
        2,
        4,
    ]


def test_an_event_takes_each_period_that_it_touches():
    quarters = pd.period_range("1969Q1", periods=8, freq="Q")
    assert as_events([("1969-12-15", "1970-06-01")], quarters).edges.tolist() == [3, 6]
    assert as_events([("1970-01-01", "1970-07-01")], quarters).edges.tolist() == [4, 6]


def test_marks_as_text_are_asked_about():
    marks = list("000001001000")
    assert 'form="marks"' in refusal(Pk(2), marks, [5, 8], 12)
    assert Pk(2)(as_segmentation(marks, form="marks"), [5, 8], 12) == 0
    assert Pk(2)(list("000001111000"), [5, 9], 12) == 0


def test_one_end_with_a_clock_decides_in_any_order():
    hours = pd.date_range("2024-01-01", "2024-01-06 23:00", freq="h")
    table = start_end(
        [("2024-01-01", "2024-01-03"), ("2024-01-04", "2024-01-06 00:00")]
    )
    for same in table, table[::-1]:
        assert "midnight" in refusal(as_segmentation, same, hours)


def test_labels_for_a_part_of_an_index_are_to_be_reindexed():
    true = pd.Series(list("aaabbb"), pd.date_range("2024", periods=6))
    for X in None, true.index, 6:
        assert "reindex" in refusal(Accuracy(), true, true.iloc[[0, 1, 4, 5]], X)


def test_the_frame_of_transform_is_no_list_of_alarms():
    frame = pd.DataFrame({"labels": [-1, -1, 0, 0, -1]})
    message = refusal(EventF1(), [(2, 4)], frame, 5)
    assert "predict" in message
    assert "background" not in message
    assert EventF1()([(2, 4)], frame + 1, 5) == 1


@pytest.mark.parametrize("n", [2, 10])
def test_objects_for_segments_are_to_be_pairs(n):
    @dataclass(frozen=True)
    class Segment:
        start: float
        end: float

    assert "pairs" in refusal(Covering(), [Segment(0, 1), Segment(1, 2)], [1], n)


def test_errors_name_the_row_and_the_unit():
    index = pd.Index([0, 1, 3, 2, 4])
    assert "row 3 has 2, after 3" in refusal(RandIndex(), [2], [2], index)
    days = pd.date_range("2024", periods=400)
    assert "fixed length" in refusal(EventF1(after="1Q"), [2], [2], days)


def test_a_tie_snaps_to_the_later_sample():
    points = as_segmentation([2.4, 4.5, 7.6], pd.Index(np.arange(10.0)), snap="nearest")
    assert points.change_points.tolist() == [2, 5, 8]


def test_an_ignored_segment_stays_ignored_when_the_others_are_renumbered():
    # The first segment has no sample, so the ignored one becomes number 1.
    true = Segmentation([0.2, 0.4, 3.0, 6.0, 10.0]).replaced(ignore=frozenset([2]))
    on_samples = as_segmentation(true, pd.Index(np.arange(1.0, 10.0)))
    assert on_samples.ignored.pairs() == [[2, 5]]


def test_labels_show_the_length_for_a_table():
    labels = [0, 0, 0, 1, 1, 1, 0, 0, 0]
    table = pd.DataFrame({"start": [3], "end": [6]})
    assert RandIndex()(labels, table) == RandIndex()(table, labels) == 1
    with pytest.raises(ValueError, match="beyond"):
        RandIndex()(labels, table + 5)
    # On this index, 3 and 6 may also be its values.
    with pytest.raises(ValueError, match="more than one unit"):
        RandIndex()(pd.Series(labels, range(1, 10)), table)


def test_labels_lend_their_index_only_to_times():
    days = pd.bdate_range("2024-01-01", periods=10)
    labels = pd.Series([0] * 5 + [1] * 5, days)
    table = pd.DataFrame({"start": days[[0, 4]], "end": days[[4, 9]]})
    # With the index, a Friday lasts three days.
    for dates in table, days[[4]], ["2024-01-05"]:
        assert RandIndex()(labels, dates) == pytest.approx(0.625)
    for positions in [4], pd.DataFrame({"start": [0, 4], "end": [4, 10]}):
        assert RandIndex()(labels, positions) == pytest.approx(0.82)
