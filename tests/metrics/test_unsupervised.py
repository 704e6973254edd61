import math
import tracemalloc

import numpy as np
import pandas as pd
import polars as pl
import pytest
import ruptures
from sklearn.cluster import KMeans
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.metrics import calinski_harabasz_score, davies_bouldin_score
from sktime.clustering.compose import SklearnClustererPipeline
from sktime.datatypes import convert_to
from sktime.transformations.compose import Id

from sktime_segmetrics import (
    BIC,
    CalinskiHarabasz,
    DaviesBouldin,
    RSquaredIndex,
    all_metrics,
    as_scorer,
)
from sktime_segmetrics.numerics import squares
from tests import reference
from tests.forms import forms, random_labels

FOUR = np.array([1, 3, 7, 9])
SIX = [(1, 2), (1, 4), (1, 0), (10, 2), (10, 4), (10, 0)]


@pytest.fixture(params=[2**16, 70, 1], ids=["one tile", "small tiles", "a column each"])
def chunked(request, monkeypatch):
    monkeypatch.setattr(squares, "_TILE_VALUES", request.param)
    monkeypatch.setattr(squares, "_TABLE_VALUES", request.param)


@pytest.mark.parametrize(
    ("X", "labels", "expected"),
    [
        (SIX, [0, 0, 0, 1, 1, 1], 243 / 275),
        (SIX, [0] * 6, 0),
        (FOUR, [0, 0, 1, 1], 9 / 10),
        (FOUR + 1_700_000_000_000_000_000, [0, 0, 1, 1], 9 / 10),
        ((FOUR - 5) * 2 * 10**18, [0, 0, 1, 1], 9 / 10),
        (FOUR.astype("uint64") + np.uint64(2**63 - 4), [0, 0, 1, 1], 9 / 10),
        (
            pd.Series([None, *(FOUR + 2**60).tolist()], dtype="Int64"),
            [0, 0, 0, 1, 1],
            9 / 10,
        ),
        (FOUR + 1e9, [0, 0, 1, 1], 9 / 10),
        *(
            (FOUR * scale, [0, 0, 1, 1], 9 / 10)
            for scale in (1e-100, 1e-200, 1e200, 1e307)
        ),
        ([1, np.nan, 3, 7, 9], [0, 0, 0, 1, 1], 9 / 10),
        ([1, None, 3, 7, 9], [0, 0, 0, 1, 1], 9 / 10),
        (np.ma.masked_equal([1, -99, 3, 7, 9], -99), [0, 0, 0, 1, 1], 9 / 10),
        (pd.Series([1, None, 3, 7, 9], dtype="Float32"), [0, 0, 2, 1, 1], 19 / 20),
        (pd.DataFrame({"a": FOUR, "b": np.nan, "c": True}), [0, 0, 1, 1], 9 / 10),
        (pd.Series(FOUR, list("dcba")), [0, 0, 1, 1], 9 / 10),
        (np.column_stack((np.ones(4), FOUR * 1e-170)), [0, 0, 1, 1], 9 / 10),
        (np.column_stack((np.full(4, 1e300), FOUR * 1e-170)), [0, 0, 1, 1], 9 / 10),
        (pd.DataFrame({"a": FOUR + 2**62, "b": 0.5}), [0, 0, 1, 1], 9 / 10),
        (pl.DataFrame({"a": FOUR + 2**62, "b": 0.5}), [0, 0, 1, 1], 9 / 10),
        (pl.DataFrame({"a": [None, 1.0, 3, 7, 9], "b": 5}), [0, 0, 0, 1, 1], 9 / 10),
        # The values 1 | 0, 1 have 1/2 of their 2/3 within the states.
        (pd.DataFrame({"a": [True, None, False, True]}), [0, 0, 1, 1], 1 / 4),
        (pl.DataFrame({"a": [True, None, False, True]}), [0, 0, 1, 1], 1 / 4),
        ([0.1] * 7, [0, 0, 1, 1, 1, 2, 0], 0),
    ],
)
def test_r_squared_cases(X, labels, expected):
    assert RSquaredIndex()(labels, X=X) == pytest.approx(expected, rel=1e-12, abs=0)


def test_r_squared_equals_exact_fractions(rng, chunked):
    for trial in range(40):
        n, d = int(rng.integers(2, 200)), int(rng.integers(1, 4))
        labels = random_labels(rng, n) if trial % 3 else rng.integers(0, 4, n).tolist()
        d *= 1 + 9 * (trial % 5 == 0)  # wide ones are summed in another way
        X = rng.normal(size=(n, d)) * 10.0 ** rng.integers(
            -3, 3, d
        ) + 10.0 ** rng.integers(0, 12)
        X[rng.random((n, d)) < 0.3 * (trial % 2)] = np.nan
        expected = pytest.approx(reference.r_squared(X.tolist(), labels), abs=1e-12)
        for same in X, np.asfortranarray(X), pd.DataFrame(X):
            assert RSquaredIndex()(labels, X=same) == expected


def test_r_squared_from_every_form(rng):
    labels, X = random_labels(rng, 20, recurring=False), rng.normal(size=(20, 2))
    expected = pytest.approx(reference.r_squared(X.tolist(), labels), abs=1e-12)
    for name, form in forms(labels).items():
        assert RSquaredIndex()(form, X=X) == expected, name


def two_halves(X):
    X = X.astype(float)
    first, second = np.split(X, 2)
    return 1 - (first.var() + second.var()) / 2 / X.var()


def test_float32_loses_nothing(rng):
    X = (1000 + np.repeat([0, 0.01], 500_000) + rng.normal(0, 0.01, 10**6)).astype(
        "float32"
    )
    assert RSquaredIndex()([500_000], X=X) == pytest.approx(two_halves(X), abs=1e-12)


def test_a_spike_where_a_state_begins_loses_nothing(rng):
    X = np.repeat([0.0, 300], 500_000) + rng.normal(size=10**6)
    X[0] = 1e5 / 3
    assert RSquaredIndex()([500_000], X=X) == pytest.approx(two_halves(X), abs=1e-10)


@pytest.mark.parametrize("cls", all_metrics(requires_X=True))
def test_X_is_not_copied(cls, rng, tmp_path):
    X = np.memmap(tmp_path / "X", float, "w+", shape=(500_000, 8))
    X[:] = rng.normal(size=X.shape)
    for same in X, pd.DataFrame(X, copy=False):
        tracemalloc.start()
        cls()([1000, 300_000], X=same)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert peak < X.nbytes / 10


def test_equals_scikit_learn_and_the_formula(rng, chunked):
    for trial in range(30):
        n = int(rng.integers(20, 300))
        labels = [
            9,
            *(random_labels(rng, n - 1) if trial % 2 else rng.integers(0, 5, n - 1)),
        ]
        X = rng.normal(size=(n, rng.integers(1, 4)))
        assert CalinskiHarabasz()(labels, X=X) == pytest.approx(
            calinski_harabasz_score(X, labels)
        )
        assert DaviesBouldin()(labels, X=X) == pytest.approx(
            davies_bouldin_score(X, labels)
        )
        X = np.column_stack((X, np.full(n, 0.1)))
        assert BIC()(labels, X=X) == pytest.approx(reference.bic(X.tolist(), labels))


def test_missing_values_are_skipped():
    X, labels = [1, np.nan, 3, np.nan, 7, 9, 14], [0, 0, 0, 5, 1, 1, 1]
    rows, kept = [[1], [3], [7], [9], [14]], [0, 0, 1, 1, 1]
    assert CalinskiHarabasz()(labels, X=X) == pytest.approx(
        calinski_harabasz_score(rows, kept)
    )
    assert DaviesBouldin()(labels, X=X) == pytest.approx(
        davies_bouldin_score(rows, kept)
    )
    assert BIC()(labels, X=X) == pytest.approx(5 * math.log(28 / 5) + 6 * math.log(7))


@pytest.mark.parametrize("cls", [CalinskiHarabasz, DaviesBouldin])
def test_undefined(cls):
    for labels, X in ([], FOUR), ([2], [0.1] * 4), ([0, 1, 2, 3], [1, 2, 8, 9]):
        with pytest.warns(UndefinedMetricWarning):
            assert math.isnan(cls()(labels, X=X))


def test_perfect_and_worthless_fits():
    X = np.repeat([0.1, 0.7, 0.1], 10)
    assert CalinskiHarabasz()([10, 20], X=X) == math.inf
    assert DaviesBouldin()([10, 20], X=X) == 0
    assert DaviesBouldin()([2], X=[1, 3, 0, 4]) == math.inf
    assert (
        -math.inf < BIC()([10, 20], X=X) < BIC()([5, 10, 20], X=X) < BIC()([9, 20], X=X)
    )


def test_bic_does_not_reward_a_state_per_sample(rng):
    X = rng.normal(size=50)
    assert BIC()([], X=X) < BIC()(np.arange(50), X=X)


def test_bic_does_not_reward_a_cut_at_nearly_every_sample(rng):
    X = np.repeat([0, 3], 100) + rng.normal(size=200)
    # Only the two closest neighbours stay together, so that the fit is almost perfect.
    cuts = np.delete(np.arange(1, 200), np.abs(np.diff(X)).argmin())
    labels = np.searchsorted(cuts, np.arange(200), "right").tolist()
    assert BIC()(cuts, X=X) == pytest.approx(reference.bic(X[:, None].tolist(), labels))
    assert BIC()([100], X=X) < BIC()([], X=X) < BIC()(cuts, X=X)


def test_bic_still_finds_true_segments_of_two_samples(rng):
    X = np.repeat(100 * np.arange(20), 2) + rng.normal(size=40)
    assert BIC()(range(2, 40, 2), X=X) < BIC()(range(4, 40, 4), X=X)


def test_the_default_search_finds_one_step(rng):
    def pelt(X, penalty):
        return ruptures.Pelt(min_size=1, jump=1).fit_predict(X, pen=penalty)

    X = np.repeat([0, 3], 100) + rng.normal(size=200)
    assert np.argmin([BIC()(pelt(X, p), X=X) for p in (1e-3, 1, 10)]) == 2


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize("form", ["array", "frame", "columns", "integers"])
def test_wide_values_with_many_states_need_little_memory(form, shuffled, rng):
    X = rng.integers(0, 100, (3000, 1700))
    labels = np.arange(3000) // 2
    labels = rng.permutation(labels) if shuffled else labels
    pairs = X[labels.argsort()]
    expected = 1 - ((pairs[::2] - pairs[1::2]) ** 2).sum() / 2 / (3000 * X.var(0).sum())
    same = {
        "array": X.astype(float),
        "frame": pd.DataFrame(X, dtype=float),
        "columns": pd.concat([pd.Series(each) for each in X.T], axis=1),
        "integers": X + 2**60,
    }[form]
    tracemalloc.start()
    score = RSquaredIndex()(labels, X=same)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert score == pytest.approx(expected, rel=1e-12)
    assert peak < X.nbytes / 2


def test_an_outlier_as_a_pivot_loses_no_digits(rng):
    X = rng.normal(size=200_000) + np.tile([0, 50], 100_000)
    labels = np.tile([0, 1], 100_000)
    for row in 0, 65_534, -2:  # wherever the pivot is taken from
        X[row] = 1e4 / 3
    within = 100_000 * (X[::2].var() + X[1::2].var())
    expected = pytest.approx(1 - within / (200_000 * X.var()), abs=1e-14)
    assert RSquaredIndex()(labels, X=X) == expected


def test_a_stacked_panel_may_take_turns_and_must_be_in_order(rng):
    X = three_shapes(rng)
    labels, panel = np.arange(60) % 3, convert_to(X, "pd-multiindex")
    expected = pytest.approx(calinski_harabasz_score(X.reshape(60, -1), labels))
    assert CalinskiHarabasz()(labels, X=panel.sort_index(level=1)) == expected
    with pytest.raises(ValueError, match="not in the order"):
        CalinskiHarabasz()(labels, X=panel[::-1])
    with pytest.raises(ValueError, match="equal lengths"):
        CalinskiHarabasz()(labels, X=panel[1:])


def test_bic_of_tiny_values():
    assert BIC()([2], X=FOUR * 1e-200) == pytest.approx(
        4 * math.log(4) - 1600 * math.log(10)
    )


@pytest.mark.parametrize(
    "column",
    [
        [1, np.inf, 3, 4],
        [np.inf, -np.inf, 3, 4],
        list("abcd"),
        pd.date_range("2024", periods=4),
        [1j] * 4,
    ],
)
def test_a_bad_column_is_named(column):
    with pytest.raises(ValueError, match="'speed'"):
        RSquaredIndex()([2], X=pd.DataFrame({"fine": FOUR, "speed": column}))


def test_dates_in_polars_are_no_numbers():
    X = pl.DataFrame({"fine": FOUR / 2, "day": pd.date_range("2024", periods=4)})
    with pytest.raises(ValueError, match="'day'"):
        RSquaredIndex()([2], X=X)


def test_davies_bouldin_limit():
    with pytest.raises(ValueError, match="at most 20,000"):
        DaviesBouldin()(np.arange(20_001), X=np.zeros(20_001))


@pytest.mark.parametrize("n", [300, 3000])
def test_bic_finds_three_shuffled_blobs(n, rng):
    X = rng.normal(size=(n, 2)) + rng.choice([[0, 0], [30, 0], [0, 30]], n)
    fits = (KMeans(k, n_init=2, random_state=0).fit(X) for k in range(1, 21))
    assert np.argmax([as_scorer(BIC())(fit, X) for fit in fits]) + 1 == 3


def three_shapes(rng):
    shapes = 9 * np.array([np.sin(range(12)), np.cos(range(12)), np.zeros(12)])
    return rng.normal(size=(60, 2, 12)) + shapes[rng.integers(0, 3, 60), None]


@pytest.mark.parametrize(
    "mtype", ["numpy3D", "pd-multiindex", "df-list", "nested_univ"]
)
def test_a_panel_is_a_row_per_series(mtype, rng):
    X = three_shapes(rng)
    labels, rows = np.arange(60) % 7 == 3, X.reshape(60, -1)
    panel = convert_to(X, mtype)
    assert CalinskiHarabasz()(labels, X=panel) == pytest.approx(
        calinski_harabasz_score(rows, labels)
    )
    assert DaviesBouldin()(labels, X=panel) == pytest.approx(
        davies_bouldin_score(rows, labels)
    )
    with pytest.raises(ValueError, match="60 series"):
        RSquaredIndex()([5], X=panel)


def test_series_of_unequal_lengths():
    for panel in [pd.Series([1, 2]), pd.Series([3])], [np.ones(2), np.ones(3)]:
        with pytest.raises(ValueError, match="equal lengths"):
            RSquaredIndex()([2, 0], X=panel)


def test_choosing_the_clusters_of_an_sktime_clusterer(rng):
    X = three_shapes(rng)
    clusterers = [
        SklearnClustererPipeline(KMeans(k, n_init=3, random_state=0), [Id()]).fit(X)
        for k in range(2, 7)
    ]
    for metric in BIC(), CalinskiHarabasz(), DaviesBouldin():
        assert np.argmax([as_scorer(metric)(each, X) for each in clusterers]) + 2 == 3
