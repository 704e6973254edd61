"""Thousands of series, from two long tables."""

import tempfile
from functools import partial
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd

from sktime_segmetrics import (
    EventF1,
    EventRecall,
    LabelledSeries,
    Tuned,
    as_events,
    benchmark,
)
from sktime_segmetrics.datasets import from_panel, split_predictions
from tests.benchmarks.command import against_script
from tests.benchmarks.timing import Row, within

rng = np.random.default_rng(0)
SCRIPT = """
import pandas as pd
from sktime_segmetrics import EventF1, LabelledSeries, as_events, benchmark
readings = pd.read_csv("readings.csv", parse_dates=["time"])
logs = []
for name in "true", "pred":
    log = pd.read_csv(f"{name}.csv", parse_dates=["start", "end"])
    logs.append(dict(list(log.groupby("machine"))))
series, alarms = [], {}
for name, rows in readings.groupby("machine"):
    X = rows.drop(columns="machine").set_index("time")
    series.append(LabelledSeries(name, X, as_events(logs[0].get(name, []), X)))
    alarms[name] = as_events(logs[1].get(name, []), X)
print(benchmark({"pred": alarms}, series, EventF1()).leaderboard()["EventF1"]["pred"])
"""


def long_tables(count=5000, length=100):
    names = [f"pump {number}" for number in range(count)]
    hours = pd.date_range("2024-01-01", periods=length, freq="h")
    readings = pd.DataFrame(
        {
            "machine": np.repeat(names, length),
            "time": np.tile(hours, count),
            "flow": rng.normal(size=count * length).round(3),
        }
    )

    def log():
        starts = hours[rng.integers(0, length - 10, count)]
        machines = rng.choice(names, count)
        ends = starts + pd.Timedelta("5h")
        return pd.DataFrame({"machine": machines, "start": starts, "end": ends})

    def by_hand():
        logs, series = dict(list(true.groupby("machine"))), []
        for name, rows in readings.groupby("machine"):
            X = rows.drop(columns="machine").set_index("time")
            series.append(LabelledSeries(name, X, as_events(logs.get(name, []), X)))
        return series

    true, pred = log(), log()
    ours = partial(from_panel, readings, true, by="machine", time="time", events=True)
    if {s.name: s.y for s in ours()} != {s.name: s.y for s in by_hand()}:
        raise AssertionError("from_panel differs from the loop")
    work = f"`from_panel`, {count:,} series"
    yield within(work, "`groupby` and `as_events`", ours, by_hand, 1.5)

    with tempfile.TemporaryDirectory() as folder:
        for name, table in ("readings", readings), ("true", true), ("pred", pred):
            table.to_csv(Path(folder) / f"{name}.csv", index=False)
        yield against_script(
            f"the command, {count:,} series with `--by`",
            folder,
            "true.csv pred.csv --events --by machine --series readings.csv --time time "
            "--metric EventF1",
            SCRIPT,
            1.5,
        )


def many_names():
    def split(count):
        names = [f"pump {number}" for number in range(count)]
        series = from_panel(dict.fromkeys(names, 100))
        alarms = pd.DataFrame({"machine": names, "at": 50})
        return partial(split_predictions, alarms, series, by="machine")

    work = "`split_predictions`, 20,000 series"
    yield within(work, "2,000 series", split(20_000), split(2000), 15)


def many_series():
    def steps(count, share_quiet):
        series = []
        for number in range(count):
            X, events = rng.normal(size=100), [] if rng.random() < share_quiet else [50]
            X[events] += 4
            series.append(LabelledSeries(number, X, as_events(events, 100)))
        detectors = {
            "tuned": Tuned(lambda X, t: t < X, {"t": [2, 3, 4]}),
            "fixed": lambda X: X > 2.5,
        }
        study = partial(benchmark, detectors, series, EventF1(), baseline=False)
        result = study()
        return {
            "Tuned": study,
            "leaderboard": result.leaderboard,
            "compare": result.compare,
        }

    for how, share_quiet in ("means", 0), ("pooled", 0.5):
        large, small = steps(3000, share_quiet), steps(300, share_quiet)
        for step in large:
            work = f"`{step}`, {how}, 3,000 series"
            yield within(work, "300 series", large[step], small[step], 15)


def intervals(fleets=300):
    """Count how often the interval of a pooled recall holds the true one."""
    for count, recall in product((3, 10, 40), (0.5, 0.7, 0.9)):
        holds = []
        for _ in range(fleets):
            series, alarms = [], {}
            for number in range(count):
                events = 10 * np.arange(rng.poisson(1))
                series.append(LabelledSeries(number, 200, as_events(events, 200)))
                alarms[number] = events[rng.random(len(events)) < recall]
            result = benchmark(
                {"d": alarms}, series, EventRecall(), baseline=False, pooled=True
            )
            low, high = result.leaderboard().iloc[0][
                ["EventRecall_low", "EventRecall_high"]
            ]
            if not np.isnan(low):
                holds.append(low <= recall <= high)
        work = f"the interval of a recall of {recall}, {count} series"
        text = (
            f"{len(holds)} of {fleets} have one, and {np.mean(holds):.0%} of those hold"
        )
        yield Row(work, "", None, None, text, "at least 80%", np.mean(holds) >= 0.8)
