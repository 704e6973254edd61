"""Numbers that fit as one thing, and were probably meant as another."""

import numpy as np
import pandas as pd
import pytest

from sktime_segmetrics import BoundaryF1, LabelledSeries, as_segmentation, benchmark
from tests.forms import ilocs, start_end

# A minute at 100 Hz.
STAMPS = pd.date_range("2024-05-01", periods=6000, freq="10ms")
FLOATS = pd.Index(np.arange(6000) / 100)
exact = BoundaryF1(margin=0)


@pytest.mark.parametrize("container", [list, np.array, pd.Series, pd.DataFrame])
@pytest.mark.parametrize(
    ("X", "unit"), [(STAMPS, "s"), (STAMPS - STAMPS[0], "s"), (FLOATS, "index")]
)
def test_integers_that_fit_as_seconds_and_crowd_as_positions(container, X, unit):
    y = container([20, 45])
    for sides in (y, [2000, 4500]), ([2000, 4500], y):
        with pytest.raises(ValueError, match=f'unit="position".*unit="{unit}"'):
            exact(*sides, X)
    assert as_segmentation(y, X, unit=unit).change_points.tolist() == [2000, 4500]
    assert as_segmentation(y, X, unit="position").change_points.tolist() == [20, 45]


@pytest.mark.parametrize(
    ("y", "X"),
    [
        (ilocs([20, 45]), STAMPS),
        ([20, 45], 6000),
        ([20, 45], pd.date_range("2024-05-01", periods=6000, freq="s")),
        ([20, 45], pd.period_range("2024-05-01", periods=6000, freq="D")),
        ([20, 45], FLOATS * 200),
        ([20, 45], FLOATS + 30),
        ([20, 45], STAMPS[:4000]),
    ],
)
def test_early_integers_are_positions_if_declared_or_no_seconds(y, X):
    assert as_segmentation(y, X).change_points.tolist() == [20, 45]


def test_a_running_detector_returns_positions():
    series = LabelledSeries("a", pd.Series(0.0, STAMPS), ilocs([20, 45]))
    result = benchmark({"early": lambda X: [20, 45]}, [series], exact)
    assert result.per_series().loc["a", "early"] == 1


def test_a_sparse_table_that_fits_as_seconds():
    y = start_end([(20, 25)])
    with pytest.raises(ValueError, match=r'unit="position".*unit="s"'):
        as_segmentation(y, STAMPS)
    assert as_segmentation(y, STAMPS, unit="s").change_points.tolist() == [2000, 2500]
    as_positions = as_segmentation(y, STAMPS, unit="position")
    assert as_positions.change_points.tolist() == [20, 25]


def test_ones_in_ilocs_are_no_change_point_at_1():
    with pytest.raises(ValueError, match="labels and not positions"):
        exact([30], ilocs([1, 1, 1]), 90)


def test_the_number_of_a_segment_is_no_label_to_ignore():
    with pytest.raises(ValueError, match="to_frame"):
        as_segmentation([3, 6], 9, ignore=[0])
    true = as_segmentation(as_segmentation([3, 6], 9).to_frame(), 9, ignore=[0])
    assert exact(true, [1, 6], 9) == 1


def test_a_fractional_margin_is_refused_beside_unscored_stretches_too():
    true = as_segmentation(np.repeat(list("a?b"), 2000), FLOATS, ignore=["?"])
    with pytest.raises(ValueError, match="sampling rate"):
        BoundaryF1(margin=1.5)(true, [4100], FLOATS)
