"""What a score is worth, beside the same prediction placed blindly."""

import math
from collections.abc import Iterator
from numbers import Integral
from typing import NamedTuple

import numpy as np

from sktime_segmetrics.inputs.forms import SegmentationLike, TruthLike
from sktime_segmetrics.inputs.parsing.series import SeriesLike
from sktime_segmetrics.inputs.read_form import of_value
from sktime_segmetrics.metrics.base import read_call, score_one, view_of
from sktime_segmetrics.metrics.foreign import as_metric
from sktime_segmetrics.metrics.scoring import MetricLike
from sktime_segmetrics.model.axis import Axis, ContinuousAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.numerics.arrays import Array

_BLOCK = 2**16


class Chance(NamedTuple):
    """What :func:`chance` returns.

    Attributes
    ----------
    score : float
        The prediction's own score.
    expected : float
        The mean score of the draws in which it is defined.
    p_value : float
        How often luck does as well. It is (1 + the draws that are at least as good)
        / (1 + all draws).
    """

    score: float
    expected: float
    p_value: float


def chance(
    metric: MetricLike,
    y_true: "TruthLike | None",
    y_pred: SegmentationLike,
    X: "SeriesLike | None" = None,
    draws: int = 1000,
    seed: int = 0,
) -> Chance:
    """Say whether a score is better than luck.

    Each draw moves the predicted boundaries to distinct positions, uniformly at random,
    and keeps the order of the labels. If the prediction is :class:`Events`, or the
    metric is an event metric, it moves the alarms and keeps their lengths and order.
    The positions are drawn on the whole series, ignored stretches included.

    Parameters
    ----------
    metric : metric
        Any metric that ``scoring=`` takes.
    y_true, y_pred, X
        As in the call of a metric.
    draws : int, default=1000
        How many placements to draw.
    seed : int, default=0
        The seed of the draws.

    Returns
    -------
    Chance
        With ``score``, ``expected`` and ``p_value``. All are NaN if the score is.

    See Also
    --------
    benchmark : Its baselines do this for many series.

    Examples
    --------
    >>> from sktime_segmetrics import Covering, chance
    >>> result = chance(Covering(), [300, 700], [310, 690], X=1000)
    >>> round(result.score, 2), round(result.expected, 1), result.p_value < 0.01
    (0.96, 0.6, True)
    """
    is_whole = isinstance(draws, Integral) and not isinstance(draws, bool)
    if not is_whole or draws < 1:
        raise ValueError(f"draws must be an int from 1, but is {draws!r}.")
    ours = as_metric(metric)
    case = read_call(ours, y_true, y_pred, X)
    axis, rng = case.axis, np.random.default_rng(seed)
    axis.check_known()
    own = score_one(ours, case)
    if math.isnan(own):
        return Chance(own, own, own)
    view = view_of(ours)
    pred = case.checked(view).pred.value(view)
    if case.pred.kind == "events":
        pred = case.pred.as_events()
    if isinstance(pred, Events):
        placements = random_alarms(pred, axis, draws, rng)
    else:
        placements = random_edges(axis, pred.n_segments - 1, draws, rng)
    moved = (of_value(pred.moved(edges), axis) for edges in placements)
    scores = np.array([score_one(ours, case.with_prediction(p)) for p in moved])
    scores = scores[~np.isnan(scores)]
    better = scores > own if ours.greater_is_better else scores < own
    # Equal scores may differ by rounding, as those of mirrored placements do.
    as_good = better | np.isclose(scores, own, rtol=1e-12, atol=0)
    expected = float(scores.mean()) if len(scores) else math.nan
    return Chance(own, expected, (1 + int(as_good.sum())) / (1 + draws))


def random_edges(
    axis: Axis, count: int, draws: int, rng: np.random.Generator
) -> Iterator[Array]:
    """Yield the ends of an axis, with ``count`` distinct places drawn between them."""
    length = axis.end - axis.start
    block = max(_BLOCK // max(count, 1), 1)  # a call of rng costs as much as a score
    for done in range(0, draws, block):
        shape = min(block, draws - done), count
        if isinstance(length, float):
            offsets = np.sort(rng.random(shape)) * length
        else:  # samples, or the ticks of a time
            offsets = _distinct_integers(int(np.asarray(length).view("i8")), shape, rng)
        starts, ends = np.full(shape[0], axis.start), np.full(shape[0], axis.end)
        yield from np.column_stack((starts, axis.start + offsets, ends))


def random_alarms(
    events: Events, axis: Axis, draws: int, rng: np.random.Generator
) -> Iterator[Array]:
    """Yield ``edges`` for these events, uniformly among the ways that they fit."""
    lengths, k = events.ends - events.starts, len(events)
    free = axis.end - axis.start - lengths.sum()
    for _ in range(draws):
        # How much of the free time lies before each event.
        if isinstance(axis, ContinuousAxis):
            before = np.sort(rng.random(k)) * free
        else:  # line up the free samples and the k events, and pick the events' turns
            before = np.sort(rng.choice(free + k, k, replace=False)) - np.arange(k)
        ends = np.minimum(axis.start + before + lengths.cumsum(), axis.end)
        yield np.column_stack((np.maximum(ends - lengths, axis.start), ends)).ravel()


def _distinct_integers(
    stop: int, shape: tuple[int, int], rng: np.random.Generator
) -> Array:
    """Return sorted rows from 1 to ``stop - 1``. One with a repeat is drawn anew."""
    rows = np.sort(rng.integers(1, stop, shape))
    for row in (rows[:, 1:] == rows[:, :-1]).any(axis=1).nonzero()[0]:
        rows[row] = np.sort(rng.choice(stop - 1, shape[1], replace=False)) + 1
    return rows
