import io
import subprocess
import sys

import matplotlib.dates as mdates
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_hex

from sktime_segmetrics import (
    Covering,
    HausdorffDistance,
    LabelledSeries,
    as_events,
    as_segmentation,
    benchmark,
    confusion_matrix,
)
from sktime_segmetrics.plotting import (
    plot_confusion,
    plot_leaderboard,
    plot_ranks,
    plot_segmentation,
)
from sktime_segmetrics.plotting.style import GREY
from tests.forms import start_end

X = np.sin(np.arange(100))
NOT_MATHS = r"$\nonsense{$"


@pytest.fixture(autouse=True)
def _every_figure_renders():
    yield
    for number in plt.get_fignums():
        plt.figure(number).savefig(io.BytesIO(), dpi=40)
    plt.close("all")


def marks(ax):
    labelled = (c for c in ax.collections if not c.get_label().startswith("_"))
    return {c.get_label(): c.get_offsets()[:, 0].tolist() for c in labelled}


def patches(ax):
    """Return the segments and the gaps of each band, in turn."""
    return [each for each in ax.collections if isinstance(each, PolyCollection)]


def test_colours_marks_and_loss():
    _, (series, bands, loss) = plot_segmentation([30, 60], [10, 30], X)
    assert series.lines[0].get_ydata() == pytest.approx(X)
    assert marks(bands) == {"missed boundary": [60], "spurious boundary": [10]}
    true, true_gaps, pred, pred_gaps = patches(bands)
    first, second, third = map(to_hex, true.get_facecolor())
    assert len({first, second, third, GREY.lower()}) == 4
    assert [*map(to_hex, pred.get_facecolor())] == [GREY.lower(), first, third]
    assert not true_gaps.get_paths() + pred_gaps.get_paths()
    x, y = loss.collections[0].get_paths()[0].vertices.T
    area = abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    assert area / 100 == pytest.approx(2 * (10 * 20 + 30 * 40) / 100**2)


def test_dates_annotators_and_columns():
    frame = pd.DataFrame(
        {"a": X, "b": 1, "c": np.nan}, pd.date_range("1600", periods=100, unit="s")
    )
    _, (series, bands, _) = plot_segmentation({"x": [30], "y": [30, 60]}, [30], frame)
    assert [label.get_text() for label in bands.get_yticklabels()] == [
        "truth x",
        "truth y",
        "prediction",
    ]
    assert marks(bands) == {"missed boundary": [mdates.date2num(frame.index[60])]}
    assert len(series.lines) == 3


@pytest.mark.parametrize(
    "arguments",
    [
        ([30], [40], pd.Series(X, pd.period_range("2020-01", periods=100, freq="M"))),
        ([30], [40], pd.Series(X, pd.to_timedelta(range(100), "min"))),
        ([30], [40], pd.date_range("2024", periods=100, tz="Asia/Tokyo")),
        ([30], [40], pd.Series(X, list("ab" * 50)), "1%", False),
        ([30], [40], np.zeros((100, 30))),
        ([30], [40], 10**12),
        (start_end([(0, 0.3), (0.3, 1)]), [0.4]),
    ],
)
def test_other_axes(arguments):
    _, (_, bands, loss) = plot_segmentation(*arguments)
    assert loss.get_xlim() == bands.get_xlim()
    assert bands.collections[0].get_paths()[0].vertices[0, 0] == bands.get_xlim()[0]


def test_a_long_series_keeps_its_peaks():
    values = np.zeros(10**6)
    values[[123_457, 999_999, 5]] = 7, -9, np.nan
    x, y = plot_segmentation([5], [9], values)[1][0].lines[0].get_data()
    assert len(y) <= 4000
    assert (y.max(), y.min()) == (7, -9)
    assert x[y.argmax()] == pytest.approx(123_457, abs=500)


def test_existing_axes():
    figure, (left, right) = plt.subplots(1, 2)
    drawn_on, axes = plot_segmentation([30], [40], X, ax=left)
    assert (drawn_on, axes[0], len(figure.axes)) == (figure, left, 4)
    result = benchmark({}, [LabelledSeries("s", X, [30])])
    assert plot_leaderboard(result, ax=right) == (figure, right)
    figure, three = plt.subplots(3)
    assert list(plot_segmentation([30], [40], X, ax=three)[1]) == list(three)
    with pytest.raises(ValueError, match="three"):
        plot_segmentation([30], [40], X, ax=three[:2])


def test_a_dollar_is_text():
    series = pd.Series(X, name=NOT_MATHS).rename_axis(NOT_MATHS)
    labels = [NOT_MATHS] * 50 + ["b"] * 50
    figure, axes = plot_segmentation({NOT_MATHS: labels}, [40], series)
    assert axes[1].texts[0].get_text() == r"\$\nonsense{\$"
    plot_leaderboard(
        benchmark(
            {NOT_MATHS: lambda X: []},
            [LabelledSeries("s", X, [30])],
            {NOT_MATHS: Covering()},
        )
    )
    plot_confusion(confusion_matrix(labels, labels))
    plot_segmentation(labels, {NOT_MATHS: [40], "b": []})
    figure.canvas.draw()


def test_leaderboard():
    series = [LabelledSeries(cut, X, [cut]) for cut in (30, 50)]
    detectors = {
        "far": lambda X: [90],
        "near": lambda X: [40],
        "fails": lambda X: 1 / 0,
    }
    _, ax = plot_leaderboard(
        benchmark(detectors, series, [Covering(), HausdorffDistance()]),
        "HausdorffDistance",
    )
    assert [label.get_text() for label in ax.get_yticklabels()] == [
        "near",
        "far",
        "fails\n(2 failed, score inf)",
    ]
    assert marks(ax)["mean"][:2] == [10, 50]
    assert {line.get_label(): line.get_xdata()[0] for line in ax.lines} == {
        "no change": 100
    }
    assert "lower is better" in ax.get_xlabel()


def test_matplotlib_and_dask_are_optional():
    script = (
        "import sys, sktime_segmetrics\n"
        "assert not {'matplotlib', 'dask'} & sys.modules.keys()\n"
        "sys.modules['matplotlib'] = None\n"
        "import sktime_segmetrics.plotting"
    )
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True
    )
    assert "pip install matplotlib" in done.stderr


def test_several_predictions():
    _, (_, bands, loss) = plot_segmentation(
        [30, 60], {"one": [60], "two": [10, 30, 60]}, X
    )
    assert [label.get_text() for label in bands.get_yticklabels()] == [
        "truth",
        "one",
        "two",
    ]
    assert marks(bands) == {"missed boundary": [30], "spurious boundary": [10]}
    true, one, two = (each.get_facecolor().tolist() for each in patches(bands)[::2])
    assert (one[-1], two[1:]) == (true[-1], true)
    # "one" groups 30 of 100 samples wrongly with 30 others: its loss there is 0.3.
    assert [text.get_text() for text in loss.get_yticklabels()] == ["0", "0.3"] * 2


def test_events_are_found_missed_or_false():
    true = as_events([(10, 20), (50, 60)], 10**6)
    _, axes = plot_segmentation(true, as_events([15, 900_000], 10**6), 10**6)
    drawn = patches(axes[1])
    starts = [[path.vertices[0, 0] for path in c.get_paths()] for c in drawn]
    assert starts == [[10], [50], [15], [900_000]]
    assert len({tuple(each.get_facecolor()[0]) for each in drawn}) == 3
    assert drawn[-1].get_linewidth()[0] > 1  # so that one sample can be seen


def test_a_bar_joins_only_detectors_that_cannot_be_told_apart():
    series = [LabelledSeries(i, 100, [50]) for i in range(12)]
    stored = {
        "a": {i: [51 + i % 2] for i in range(12)},
        "b": {i: [52 - i % 2] for i in range(12)},
        "far": {i: [10 + i] for i in range(12)},
    }
    _, ax = plot_ranks(benchmark(stored, series, Covering(), baseline=False))
    bars = [line.get_xdata().tolist() for line in ax.lines if line.get_lw() > 1]
    assert bars == [[1.5, 1.5]]
    *_, last, key = [text.get_text() for text in ax.texts]
    assert last == "far (3.00)"
    assert key.startswith("A bar joins detectors that do not differ")


@pytest.mark.parametrize(("losses", "joined"), [(1, True), (0, False)])
def test_the_bars_have_the_level_5_percent(losses, joined):
    # On 6 series, the p-value is 2 / 64 without a loss, and 4 / 64 with a small one.
    series = [LabelledSeries(i, 100, [] if i < losses else [50]) for i in range(6)]
    stored = {"a": {i: [1] if i < losses else [50] for i in range(6)}}
    _, ax = plot_ranks(benchmark(stored, series, Covering()))
    assert any(line.get_lw() > 1 for line in ax.lines) == joined


@pytest.mark.parametrize(("count", "too_few"), [(9, True), (10, False)])
def test_the_ranks_say_when_no_pair_could_differ(count, too_few):
    # 7 detectors are 21 pairs, and 21 * 2 / 2**n passes 0.05 only from n = 10.
    series = [LabelledSeries(i, 100, [50]) for i in range(count)]
    stored = {d: {i: [50 + d] for i in range(count)} for d in range(7)}
    _, ax = plot_ranks(benchmark(stored, series, Covering(), baseline=False))
    assert ("too few" in ax.texts[-1].get_text()) == too_few
    assert not any(line.get_lw() > 1 for line in ax.lines)


def test_the_ranks_mark_a_row_that_saw_the_truth():
    series = [LabelledSeries(i, 100, [40]) for i in range(3)]
    stored = {"a": {i: [40] for i in range(3)}}
    _, ax = plot_ranks(benchmark(stored, series, Covering(), baseline=["even cuts"]))
    *names, key = [text.get_text() for text in ax.texts]
    assert names == ["a (1.00)", "even cuts* (2.00)"]
    assert key.endswith("* This row has seen the truth.")


def test_only_a_gap_is_hatched():
    _, (_, bands, loss) = plot_segmentation([(0, 30), (50, 70), (70, 100)], [], X)
    true, true_gaps, _, pred_gaps = patches(bands)
    assert len({*map(to_hex, true.get_facecolor())} - {GREY.lower()}) == 3
    assert [set(gap.vertices[:, 0]) for gap in true_gaps.get_paths()] == [{30, 50}]
    assert not pred_gaps.get_paths()
    assert "gap" in [text.get_text() for text in loss.get_legend().texts]


@pytest.mark.parametrize(
    ("true", "series", "margin", "expected"),
    [
        ([30], X, 5, [25, 35]),
        ([2], X, "10%", [0, 12]),
        ([0.3], pd.Interval(0, 1.0), 0.125, [0.175, 0.425]),
        # The margin does not count the ignored samples 33 to 42.
        (
            as_segmentation(np.repeat(list("ab?b"), [30, 3, 10, 57]), ignore=["?"]),
            X,
            5,
            [25, 45],
        ),
    ],
)
def test_a_missed_boundary_shows_its_margin(true, series, margin, expected):
    _, (_, bands, _) = plot_segmentation(true, [], series, margin)
    lines = [c for c in bands.collections if isinstance(c, LineCollection)]
    [line] = lines[-1].get_segments()
    assert line[:, 0] == pytest.approx(expected)


def test_shared_names_keep_their_colour():
    true, swapped = (np.repeat(n, 50) for n in (["wake", "deep"], ["deep", "wake"]))
    _, (_, bands, _) = plot_segmentation(true, swapped, X)
    first, second = (each.get_facecolor().tolist() for each in patches(bands)[::2])
    assert first == second[::-1] != second


def test_no_white_line_hides_a_short_segment():
    _, (_, bands, _) = plot_segmentation([300, 600, 601], [300], np.zeros(1000))
    white, own = (c for c in bands.collections[2:4])
    assert [line[0, 0] for line in white.get_segments()] == [300]
    assert [line[0, 0] for line in own.get_segments()] == [600.5]


def test_an_ignored_stretch_lies_where_it_is():
    true = as_segmentation(np.repeat(list("a?b"), [30, 40, 30]), ignore=["?"])
    _, (_, bands, loss) = plot_segmentation(true, [40, 80], X)
    assert marks(bands) == {"spurious boundary": [80]}
    [veil] = bands.collections[-1].get_paths()
    assert set(veil.vertices[:, 0]) == {30, 70}
    assert "ignored" in [text.get_text() for text in loss.get_legend().texts]


def test_many_segments_are_drawn_by_bin():
    true, pred = np.arange(0, 40_000, 4), np.arange(0, 40_000, 8)
    _, (_, bands, loss) = plot_segmentation(true, pred, 40_000, margin=0)
    assert max(len(each.get_paths()) for each in bands.collections) <= 2000
    assert len(marks(bands)["missed boundary"]) == 2000
    # Each sample is wrongly put with the 4 of the neighbouring true segment.
    assert loss.get_ylim()[1] == pytest.approx(1.1 * 4 / 40_000)


def test_confusion():
    _, ax = plot_confusion(confusion_matrix(list("aaaab"), list("aaabb")))
    assert ax.images[0].get_array().tolist() == [[0.75, 0.25], [0, 1]]
    assert [text.get_text() for text in ax.texts] == ["75%\n3", "25%\n1", "", "100%\n1"]
