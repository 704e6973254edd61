"""The laws that hold for all inputs, each tried on many seeded ones."""

import warnings
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.cluster import KMeans
from sklearn.covariance import EllipticEnvelope
from sklearn.exceptions import UndefinedMetricWarning
from sklearn.frozen import FrozenEstimator
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import GridSearchCV, KFold, ShuffleSplit
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sktime.classification.base import BaseClassifier
from sktime.classification.model_evaluation import evaluate
from sktime.datatypes import convert_to
from sktime.detection.dummy import DummyRegularAnomalies
from sktime.performance_metrics.detection import EventTPR, FalseAlarmRate

import sktime_segmetrics
from sktime_segmetrics import (
    BIC,
    Accuracy,
    BaseEventMetric,
    BoundaryF1,
    ClassF1,
    Covering,
    EventF1,
    FalseAlarms,
    LabelledSeries,
    RandIndex,
    RSquaredIndex,
    SegmentalF1,
    Tuned,
    all_metrics,
    as_events,
    as_scorer,
    as_segmentation,
    benchmark,
    load_predictions,
)
from sktime_segmetrics.cli.main import main
from sktime_segmetrics.datasets import from_panel, split_predictions
from tests import reference
from tests.detectors import Fixed
from tests.forms import random_points
from tests.inputs.generated import generated
from tests.studies.test_estimators import Gives, LikePyOD

pytestmark = pytest.mark.filterwarnings(
    "ignore::sklearn.exceptions.UndefinedMetricWarning"
)


def pick(rng, *options):
    return options[rng.integers(len(options))]


def outcome(call, *arguments, **keywords):
    """Return the value of a call, or None if it is refused."""
    try:
        return call(*arguments, **keywords)
    except (TypeError, ValueError):
        return None


def table_of_rows(rng, n):
    """Return rows with distinct starts, which may touch, leave gaps or overlap."""
    starts = np.sort(rng.choice(n, rng.integers(2, 6), replace=False))
    starts[0] *= pick(rng, 0, 1)
    ends = np.append(starts[1:], n)
    ends = np.clip(
        ends + pick(rng, 0, 0, -1, rng.integers(-2, 2, len(ends))), starts, n
    )
    table = pd.DataFrame({"start": starts, "end": ends})
    if rng.random() < 0.7:
        table["label"] = rng.choice(pick(rng, list("abc"), [0, 1]), len(table))
    return table


def test_the_order_of_rows_changes_nothing(rng):
    days, accepted = pd.date_range("2024-01-01", periods=13), 0
    hours = pd.date_range("2024-01-01", periods=12 * 24, freq="h")
    for _ in range(500):
        table = table_of_rows(rng, 12)
        X = pick(
            rng, 12, None, pd.Interval(0, 12), pd.RangeIndex(3, 15), days[:12], hours
        )
        if isinstance(X, pd.DatetimeIndex):
            for title in "start", "end":  # as people type them, with a clock or without
                formats = rng.choice(
                    ["%Y-%m-%d", "%Y-%m-%d %H:%M"], len(table), p=[0.8, 0.2]
                )
                table[title] = list(map(format, days[table[title]], formats))
        has_spare = rng.random() < 0.3
        if has_spare:
            table["spare"] = np.sort(rng.integers(0, 2, len(table)))
        keywords = pick(rng, {}, {}, {"end": None}, {"closed": "both"}, {"label": None})

        for read in partial(as_segmentation, join=pick(rng, True, False)), as_events:
            orders = table, table[::-1], table.sample(frac=1, random_state=rng)
            found = [outcome(read, each, X, **keywords) for each in orders]
            if has_spare or "label" in keywords:  # it may look like several series
                found = [value for value in found if value is not None]
            assert all(value == found[0] for value in found), (table, X, keywords)
            accepted += any(value is not None for value in found)
    assert accepted > 400


def test_an_alarm_on_a_quiet_series_never_helps(rng):
    metrics = [cls() for cls in all_metrics() if issubclass(cls, BaseEventMetric)]
    metrics += [ClassF1("binary"), EventF1(2, 2, discount=False), FalseAlarms(per=10)]

    def events(count):  # none touch, since two alarms that become one are fewer
        starts = 5 * rng.choice(12, count, replace=False)
        return [(start, start + rng.integers(1, 4)) for start in starts]

    for _ in range(25):
        truths = [[], *(events(rng.integers(0, 3)) for _ in range(rng.integers(1, 4)))]
        series = [LabelledSeries(i, 60, as_events(y, 60)) for i, y in enumerate(truths)]
        fewer = {
            i: y[:1] if rng.random() < 0.5 else events(2) for i, y in enumerate(truths)
        }
        more = fewer | {0: events(pick(rng, 1, 1, 3))}
        fewer[0] = more[0][1:]
        result = benchmark(
            {"fewer": fewer, "more": more}, series, metrics, baseline=False
        )

        board = result.leaderboard()
        for name, metric in result.metrics.items():
            before, after = board.loc[["fewer", "more"], name]
            assert after <= before if metric.greater_is_better else after >= before, (
                name
            )
            if not fewer[0] and before > 0 and ("F1" in name or "Precision" in name):
                assert after < before, name


def test_a_reopened_study_has_the_same_scores_and_errors(rng, tmp_path):
    metrics = [Covering(), BoundaryF1(1), RandIndex(use_loc=False), SegmentalF1()]
    metrics += [EventF1(), ClassF1("binary")]
    scored = 0
    for _ in range(400):
        y, X, keywords = generated(rng)
        if X is None:
            continue
        if keywords or rng.random() < 0.2:
            y = outcome(pick(rng, as_segmentation, as_events), y, X, **keywords)
        scoring, truth = [*metrics, EventTPR(), FalseAlarmRate()], [1]
        if isinstance(X, pd.Interval):
            scoring = metrics
        elif rng.random() < 0.3:
            length = X if isinstance(X, int) else len(X)
            scoring, truth = [Accuracy(), Covering()], ["a"] + ["b"] * (length - 1)

        series = [LabelledSeries("s", X, truth)]
        first = outcome(benchmark, {"d": {"s": y}}, series, scoring, baseline=False)
        if first is not None:
            first.save(tmp_path / "study.json")
            stored = load_predictions(tmp_path / "study.json")
            second = benchmark(stored, series, scoring, baseline=False)
            pd.testing.assert_frame_equal(first.scores, second.scores, check_exact=True)
            scored += bool(first.scores["Covering"].notna().all())
    assert scored > 100


def test_threads_workers_and_the_cache_give_the_direct_result(rng, tmp_path):
    levels = rng.normal(size=3).tolist()

    @cache
    def level(number):
        return levels[number]

    class Counter:
        """Would predict something else if a run saw what another has done."""

        calls = 0

        def __call__(self, X):
            self.calls += 1
            X.iloc[:] = 0
            return [self.calls]

    def fails_at_times(X):
        return [int(X.to_numpy().argmax()) * (100 if X.iloc[0] > 0 else 1)]

    detectors = {
        "closure": lambda X: (level(0) < X).map({True: "high", False: "low"}),
        "partial": partial(lambda number, X: as_events(level(number) < X, X), 1),
        "object": Counter(),
        "fails": fails_at_times,
        "estimator": KMeans(2, n_init=1, random_state=0),
        "tuned": Tuned(lambda X, k: np.sort(X.argsort()[:k]), {"k": [1, 2, 3]}),
    }
    series = []
    for number in range(6):
        X = pd.Series(rng.normal(size=rng.integers(20, 40)))
        series.append(LabelledSeries(number, X, random_points(rng, len(X), 2)))

    def study(**options):
        result = benchmark(detectors, series, **options)
        return result.scores.drop(columns=["fit_time", "pred_time"]), result.predictions

    scores, predictions = study()
    assert 0 < scores["error"].notna().sum() < 6
    for options in (
        {"backend": "threading", "backend_params": {"n_jobs": 3}},
        {"backend": "loky", "backend_params": {"n_jobs": 2}, "cache": tmp_path},
        {"cache": tmp_path},
    ):
        other_scores, other_predictions = study(**options)
        pd.testing.assert_frame_equal(other_scores, scores, check_exact=True)
        assert other_predictions == predictions


def long_table(rng, form, times, is_truth):
    """Return a table for the series a, b and c, and the keywords that it needs."""
    parts, n = [], len(times)
    for name in "abc":
        rows = table_of_rows(rng, n - 1)[["start", "end"]].drop_duplicates("end")
        rows = rows[rows["start"] < rows["end"]].copy()
        rows["label"] = np.resize(list("xyz"), len(rows))
        if form == "labels":
            part = pd.DataFrame(
                {"time": times, "y": rng.integers(0, 2, n // 2).repeat(2)}
            )
        elif form == "points":
            part = pd.DataFrame({"at": times[rows["start"]]})
        else:
            part = rows.assign(start=times[rows["start"]], end=times[rows["end"]])
            part = part if form == "segments" else part.drop(columns="label")
        may_lack_rows = name == "c" and not (is_truth and form == "labels")
        if not (may_lack_rows and rng.random() < 0.5):
            parts.append(part.assign(id=name))
    return pd.concat(parts).sample(frac=1, random_state=rng)


def test_the_command_and_python_agree(rng, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    agreed = 0
    for _ in range(60):
        times = pick(
            rng, pd.RangeIndex(12), pd.date_range("2024", periods=12, freq="min")
        )
        data = pd.DataFrame(
            {"id": np.repeat(list("abc"), 12), "time": np.tile(times, 3)}
        )
        events = pick(rng, False, True)
        forms = "labels", "points", "rows" if events else "segments"
        tables = {
            "x": data.assign(x=rng.normal(size=36)).sample(frac=1, random_state=rng),
            "t": long_table(rng, pick(rng, *forms), times, is_truth=True),
            "p": long_table(rng, pick(rng, *forms), times, is_truth=False),
        }
        suffix = pick(rng, "csv", "parquet")
        for name, table in tables.items():
            getattr(table, f"to_{suffix}")(f"{name}.{suffix}", index=False)
            tables[name] = getattr(pd, f"read_{suffix}")(f"{name}.{suffix}")

        def in_python(tables=tables, events=events):
            keys = {"by": "id", "time": "time", "events": events}
            series = from_panel(tables["x"], tables["t"], **keys)
            return benchmark(
                {"p": split_predictions(tables["p"], series, **keys)}, series
            )

        line = (
            f"t.{suffix} p.{suffix} --series x.{suffix} --by id --time time --output s"
        )
        result = outcome(in_python)
        try:
            main(line.split() + ["--events"] * events)
        except SystemExit:
            assert result is None or result.scores["error"].notna().any()
            continue
        titles = ["detector", "series", *result.metrics]
        ours = pd.read_csv("s", float_precision="round_trip")
        pd.testing.assert_frame_equal(ours[titles], result.scores[titles])
        agreed += 1
    assert agreed > 25


class Nearest(BaseClassifier):
    """A quick classifier, which notes the rows that it is asked about."""

    asked = []

    def _fit(self, X, y):
        self.model_ = KNeighborsClassifier(1).fit(X[:, 0], y)

    def _predict(self, X):
        labels = self.model_.predict(X[:, 0])
        Nearest.asked.append((X[:, 0], labels))
        return labels


def test_a_fold_gets_the_value_of_its_own_rows_or_nan(rng):
    outcomes = set()
    for seed in range(25):
        X, y = (
            rng.normal(size=(48, 1, 3)),
            rng.choice(pick(rng, [1, 2, 3], ["a", "b"]), 48),
        )
        rows = pick(
            rng, np.arange(48), np.arange(48), rng.permutation(48), np.arange(9, 48)
        )
        index = pick(rng, None, None, range(100, 148), rng.permutation(48))
        all_y = y if index is None else pd.Series(y, index)
        split_y = pick(rng, y[rows], pd.Series(y, index).iloc[rows])
        held = pick(rng, (X, all_y), (X[rows], split_y), (X[rows], split_y), (X, None))
        shuffled = KFold(2, shuffle=True, random_state=seed)
        cv = pick(
            rng,
            KFold(2),
            shuffled,
            shuffled,
            ShuffleSplit(2, test_size=0.5, random_state=seed),
        )

        Nearest.asked.clear()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            scoring = [RandIndex(), RSquaredIndex(*held)]
            scores = evaluate(Nearest(), cv, X[rows], split_y, scoring)[
                "test_RSquaredIndex"
            ]
        warned = [each for each in caught if each.category is UndefinedMetricWarning]
        assert len(warned) == scores.isna().sum()
        for score, (own_rows, labels) in zip(scores, Nearest.asked, strict=True):
            outcomes.add(bool(np.isnan(score)))
            if not np.isnan(score):
                assert score == pytest.approx(reference.r_squared(own_rows, labels))
    assert outcomes == {True, False}


def test_a_panel_is_a_frame_with_a_row_for_each_series(rng):
    forms, taken = ["numpy3D", "pd-multiindex", "df-list", "nested_univ"], set()
    for _ in range(30):
        count = rng.integers(4, 12)
        array = rng.normal(size=(count, rng.integers(1, 4), rng.integers(2, 5)))
        array[rng.random(array.shape) < pick(rng, 0, 0.1)] = np.nan
        names, form = np.arange(count), pick(rng, *forms)
        panel = convert_to(array, form)
        if form in ("pd-multiindex", "nested_univ"):
            names = pick(rng, names, rng.permutation(50)[:count], names.astype(str))
            panel = panel.rename(index=dict(enumerate(names)), level=0)
        frame = array.reshape(count, -1)
        if isinstance(panel, pd.DataFrame):
            frame = pd.DataFrame(frame, names)

        true, pred = rng.integers(0, pick(rng, 2, 3), (2, count)) + pick(rng, 0, 1)
        pred = pick(rng, pred, pd.Series(pred, names), pd.Series(pred, names[::-1]))
        for cls in all_metrics():
            if outcome(cls(), true, true, panel) is None:
                continue
            taken.add(cls.__name__)
            by_count = (
                cls(use_loc=False) if "use_loc" in cls.get_param_names() else cls()
            )
            expected = outcome(by_count, true, pred, frame)
            found = outcome(cls(), true, pred, panel)
            assert found == pytest.approx(expected, nan_ok=True), cls
    assert len(taken) == 14  # those of states, of classes and without truth


def test_a_scorer_gives_what_evaluate_gives(rng):
    metrics = [cls() for cls in all_metrics()] + [EventF1(after="2h")]
    scored = 0
    for _ in range(150):
        mask = rng.permutation([0, 0, 0, 0, 1, 1]).repeat(5)
        index = pick(rng, None, pd.date_range("2024", periods=30, freq="h"))
        X = pd.DataFrame(rng.normal(3 * mask), index)
        y = pick(rng, mask, mask, as_events(mask), random_points(rng, 30, 2))
        estimator = pick(
            rng,
            Fixed(random_points(rng, 30, 2)),
            DummyRegularAnomalies(7),
            EllipticEnvelope(contamination=0.3, random_state=0),
            LikePyOD(np.roll(mask, 2)),
            KMeans(2, n_init=1, random_state=0),
            GaussianMixture(2, random_state=0),
            Gives(random_points(rng, 30, 3)),
        )
        if not isinstance(estimator, Fixed | DummyRegularAnomalies):
            whole = [(np.arange(30), np.arange(30))]
            estimator = pick(
                rng,
                estimator,
                make_pipeline(StandardScaler(), estimator),
                GridSearchCV(estimator, {}, scoring=as_scorer(BIC()), cv=whole),
                FrozenEstimator(clone(estimator).fit(X)),
            )

        metric = pick(rng, *metrics)
        table = outcome(sktime_segmetrics.evaluate, estimator, X, y, metric)
        found = outcome(as_scorer(metric), clone(estimator).fit(X, None), X, y)
        if table is None:
            assert found is None, (estimator, metric)
            continue
        sign = 1 if metric.greater_is_better else -1
        assert sign * found == pytest.approx(table.iat[0, 0], nan_ok=True)
        scored += 1
    assert scored > 100


def test_a_long_table_gives_the_scores_of_direct_calls_at_any_time(rng):
    for _ in range(60):
        events, step = pick(rng, False, True), pick(rng, 1, 2, 0.5)
        metrics = [EventF1(), FalseAlarms()] if events else [Covering(), RandIndex()]
        tables, direct = [], []
        for _ in "truth", "prediction":
            form = pick(rng, "points", "labels", "log")
            masks = rng.integers(0, 2, (3, 6)).repeat(2, axis=1)
            table = pd.DataFrame(
                {
                    "id": np.repeat([*"abc"], 12),
                    "at": np.tile(range(12), 3),
                    "y": masks.ravel(),
                }
            )
            keywords, sides = {}, list(masks)
            if form == "points":
                sides = [random_points(rng, 12, count) for count in (2, 0, 1)]
                table = pd.DataFrame({"id": [*"aac"], "at": np.concatenate(sides)})
            elif form == "log":
                table = table[table.groupby("id")["y"].diff() != 0]
                keywords = {"start": "at", "end": None, "label": "y"}
            tables.append((table.sample(frac=1, random_state=rng), keywords))
            direct.append(sides)
        expected = [
            [m(*pair, 12) for m in metrics] for pair in zip(*direct, strict=True)
        ]

        for origin in 0, 1, -7, 1_700_000_000:
            data = pd.DataFrame(
                {"id": np.repeat([*"abc"], 12), "at": np.tile(range(12), 3)}
            )
            X, y, pred = (
                each.assign(at=origin + step * each["at"])
                for each in (data, tables[0][0], tables[1][0])
            )
            keys = {"by": "id", "time": "at", "events": events}
            series = from_panel(X, y, **keys, **tables[0][1])
            stored = split_predictions(pred, series, **keys, **tables[1][1])
            result = benchmark({"d": stored}, series, metrics, baseline=False)
            np.testing.assert_allclose(result.scores[[*result.metrics]], expected)
