"""Metrics that ask how much of each event is covered, and which part."""

from numbers import Real
from typing import Any

import numpy as np

from sktime_segmetrics.metrics.base import BaseEventMetric, check_choice
from sktime_segmetrics.metrics.counting import CountingMetric, Counts, f1, share
from sktime_segmetrics.model.overlay import EventOverlay
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.numerics.intervals import expanded, overlapping


class _RangeMetric(CountingMetric[EventOverlay], BaseEventMetric):
    _tags = {"lower_is_better": False}
    value_range = (0.0, 1.0)

    def __init__(
        self, alpha: float = 0, cardinality: str = "one", bias: str = "flat"
    ) -> None:
        self.alpha = alpha
        self.cardinality = cardinality
        self.bias = bias
        super().__init__()

    def _check_params(self) -> None:
        check_choice("cardinality", self.cardinality, "one", "reciprocal")
        check_choice("bias", self.bias, "flat", "front", "back", "middle")
        alpha: Any = self.alpha
        if not (isinstance(alpha, Real) and 0 <= float(alpha) <= 1):
            raise ValueError(f"alpha must be from 0 to 1, but is {alpha!r}.")

    def _count(self, overlay: EventOverlay) -> Counts:
        if self.bias != "flat" and overlay.axis.span is not None:
            overlay.axis.check_samples()
        true, pred = overlay.ticks.true, overlay.ticks.pred
        return {
            "recall": self._rewards(true, pred, self.alpha).sum(),
            "precision": self._rewards(pred, true, 0).sum(),
            "true": len(overlay.true),
            "pred": len(overlay.pred),
        }

    def _rewards(self, own: Array, other: Array, alpha: float) -> Array:
        """Return the score of each event of one side. Both are given as ``edges``."""
        starts, ends = own[::2], own[1::2]
        other_starts, other_ends = other[::2], other[1::2]
        first, stop = overlapping(starts, ends, other_starts, other_ends)
        lengths, counts = (ends - starts).astype(float), stop - first

        # A partner covers the weight up to its end, less the weight up to its start.
        event, partner = expanded(first, stop)
        origin, length = starts[event], lengths[event]
        low = _weight_of_first(other_starts[partner] - origin, length, self.bias)
        high = _weight_of_first(other_ends[partner] - origin, length, self.bias)
        covered = np.bincount(event, high - low, len(starts))
        whole = _weight_of_first(lengths, lengths, self.bias)
        # An instant has no weight, and is wholly covered by whatever overlaps it.
        shares = np.divide(covered, whole, out=np.ones(len(whole)), where=whole > 0)
        if self.cardinality == "reciprocal":
            shares /= np.maximum(counts, 1)
        return np.where(counts > 0, alpha + (1 - alpha) * shares, 0)

    @classmethod
    def get_test_params(cls, parameter_set: str = "default") -> list[dict[str, Any]]:
        """Return parameter sets for sktime's conformance checks."""
        return [{}, {"cardinality": "reciprocal", "bias": "front"}]


def _weight_of_first(count: Array, length: Array, bias: str) -> Array:
    """Return the weight of the first ``count`` samples of events of these lengths."""
    count = count.clip(0, length)
    if bias == "flat":
        return count
    # The weights rise by 1 over the first samples, and fall by 1 to 1 over the rest.
    # Five samples have 5 4 3 2 1 at the front, and 1 2 3 2 1 in the middle.
    peak = {"front": 0 * length, "back": length, "middle": length // 2}[bias]
    rising = np.minimum(count, peak)
    falling = count - rising
    first_falling = length - rising
    return np.asarray(
        rising * (rising + 1) / 2 + falling * (2 * first_falling - falling + 1) / 2
    )


def _precision(counts: Counts) -> float:
    return share(counts["precision"], counts["pred"], counts["true"])


def _recall(counts: Counts) -> float:
    return share(counts["recall"], counts["true"], counts["pred"])


class RangeRecall(_RangeMetric):
    r"""How much of each true event the alarms cover, averaged over the events.

    Use it when events are long, and it matters how much of each was caught. With
    :math:`s` the share of an event's weight that is alarmed, an event that some alarm
    overlaps scores the following, and any other scores 0:

    .. math:: \alpha + (1 - \alpha) \, g \, s

    It goes from 0 to 1, and higher is better. It is 1 if neither side has an event,
    and 0 if only one side has.

    Parameters
    ----------
    alpha : float, default=0
        The part of the score that an event earns for being found at all.
    cardinality : {"one", "reciprocal"}, default="one"
        With "one", :math:`g` is 1. With "reciprocal" it is one over the number of
        alarms that overlap the event, so that a flickering alarm earns less.
    bias : {"flat", "front", "back", "middle"}, default="flat"
        Which samples of an event weigh most. With "flat" all weigh the same. Otherwise
        the weights go 1, 2, 3 and so on towards that part, which needs samples.

    See Also
    --------
    EventRecall : Asks only whether an event was found.

    References
    ----------
    N. Tatbul, T. J. Lee, S. Zdonik, M. Alam and J. Gottschlich, "Precision and Recall
    for Time Series", NeurIPS 2018, arXiv:1803.03639.

    Examples
    --------
    >>> from sktime_segmetrics import RangeRecall
    >>> RangeRecall()([(10, 20), (50, 60)], [(10, 15)], X=100)
    0.25
    """

    def _score_counts(self, counts: Counts) -> float:
        return _recall(counts)


class RangePrecision(_RangeMetric):
    """How much of each alarm lies in true events, averaged over the alarms.

    Use it when alarms should not last longer than their events. It is
    :class:`RangeRecall` with the two sides swapped, and with ``alpha=0``.

    It goes from 0 to 1, and higher is better. It is 1 if neither side has an event,
    and 0 if only one side has.

    Parameters
    ----------
    cardinality, bias
        As in :class:`RangeRecall`.

    See Also
    --------
    RangeRecall : The other direction.

    References
    ----------
    N. Tatbul, T. J. Lee, S. Zdonik, M. Alam and J. Gottschlich, "Precision and Recall
    for Time Series", NeurIPS 2018, arXiv:1803.03639.

    Examples
    --------
    >>> from sktime_segmetrics import RangePrecision
    >>> RangePrecision()([(10, 20)], [(15, 25)], X=100)
    0.5
    """

    def __init__(self, cardinality: str = "one", bias: str = "flat") -> None:
        super().__init__(0, cardinality, bias)

    def _score_counts(self, counts: Counts) -> float:
        return _precision(counts)


class RangeF1(_RangeMetric):
    r"""Balance of how well alarms cover the true events, and keep within them.

    Use it when events are long, and their extent matters. It is the harmonic mean of
    :class:`RangePrecision` and :class:`RangeRecall`:

    .. math:: \frac{2 P R}{P + R}

    It goes from 0 to 1, and higher is better. It is 1 if neither side has an event,
    and 0 if only one side has.

    Parameters
    ----------
    alpha, cardinality, bias
        As in :class:`RangeRecall`. ``alpha`` acts on recall alone.

    See Also
    --------
    EventF1 : Asks only whether an event was found.

    References
    ----------
    N. Tatbul, T. J. Lee, S. Zdonik, M. Alam and J. Gottschlich, "Precision and Recall
    for Time Series", NeurIPS 2018, arXiv:1803.03639.

    Examples
    --------
    >>> from sktime_segmetrics import RangeF1
    >>> RangeF1()([(10, 20)], [(15, 25)], X=100)
    0.5
    """

    def _score_counts(self, counts: Counts) -> float:
        return f1(_precision(counts), _recall(counts))
