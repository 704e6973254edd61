from functools import partial

import numpy as np
from timescoring.annotations import Annotation
from timescoring.scoring import EventScoring

from sktime_segmetrics import (
    AffiliationF1,
    BaseEventMetric,
    EventF1,
    RangeF1,
    all_metrics,
    as_events,
)
from tests.benchmarks.timing import Row, faster, seconds, within
from tests.forms import random_points

N = 10**6
rng = np.random.default_rng(0)


def pairs(k=1000, n=N):
    """Return k events of up to 200 samples in a million, or as large a share of n."""
    edges = random_points(rng, N, 2 * k).reshape(k, 2)
    edges[:, 1] = np.minimum(edges[:, 1], edges[:, 0] + rng.integers(1, 200, k))
    return [*map(tuple, (edges * (n // N)).tolist())]


def timescoring_f1(true, pred):
    return EventScoring(Annotation(true, 1, N), Annotation(pred, 1, N)).f1


def prts_f1(true, pred):
    from prts import ts_fscore

    return ts_fscore(true, pred)


def event_peers():
    y = pairs(), pairs()
    yield faster(
        "SzCORE's `EventF1`, pairs at 1 Hz, 1,000 events",
        "timescoring",
        partial(EventF1(30, 60, 90, 300, discount=False), *y, N),
        partial(timescoring_f1, *y),
        12,
    )
    masks = [as_events(side, N).to_mask().astype(int) for side in y]
    yield faster(
        "`RangeF1`, masks, 1,000 events",
        "prts",
        partial(RangeF1(), *masks),
        partial(prts_f1, *masks),
        30,
    )
    yield within(
        "`AffiliationF1`, pairs, 1,000 events",
        "`EventF1`",
        partial(AffiliationF1(), *y, N),
        partial(EventF1(), *y, N),
        5,
    )


def event_scaling():
    metrics = [cls() for cls in all_metrics() if issubclass(cls, BaseEventMetric)]
    small = pairs(), pairs(), N
    for work, against, large, goal in (
        ("n = 10¹²", "n = 10⁶", (pairs(n=10**12), pairs(n=10**12), 10**12), 1.5),
        ("10,000 events", "1,000 events", (pairs(10**4), pairs(10**4), N), 16),
    ):
        times = {
            metric.name: seconds(partial(metric, *large), partial(metric, *small))
            for metric in metrics
        }
        name = max(times, key=lambda name: times[name][0] / times[name][1])
        ratio = times[name][0] / times[name][1]
        yield Row(
            f"The event metric that slows most, pairs, {work}",
            against,
            *times[name],
            f"`{name}`: {ratio:.2f}x its time",
            f"at most {goal}x",
            ratio <= goal,
        )
