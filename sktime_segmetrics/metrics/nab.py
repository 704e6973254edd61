"""The score of the Numenta Anomaly Benchmark."""

import math

import numpy as np

from sktime_segmetrics.metrics.base import BaseEventMetric, check_choice, check_flag
from sktime_segmetrics.metrics.counting import CountingMetric, Counts
from sktime_segmetrics.model.overlay import EventOverlay
from sktime_segmetrics.numerics.arrays import Array
from sktime_segmetrics.numerics.intervals import expanded, overlapping
from sktime_segmetrics.numerics.sigmoid import tanh_sum

# What a window earns if found at once, and what a false alarm and a miss cost.
_PROFILES = {
    "standard": (1, 0.11, 1),
    "reward_low_FP_rate": (1, 0.22, 1),
    "reward_low_FN_rate": (1, 0.11, 2),
}


class NABScore(CountingMetric, BaseEventMetric):
    r"""The Numenta Anomaly Benchmark's score, which rewards early alarms.

    Use it to compare with that benchmark's published table, which is pooled over its
    series and has ``probation=True``. The true events are its windows, and each alarmed
    sample is a detection. The first detection in a window earns up to 1, and less the
    later it comes. A window without one costs 1 or 2. Each detection outside the
    windows costs 0.11 or 0.22, and less if it closely follows a window. With :math:`K`
    windows, the sum :math:`r` of all that, and the cost :math:`m` of a miss:

    .. math:: 100 \left( 1 - \frac{K - r}{(1 + m) \max(K, 1)} \right)

    The best score is 100, and there is no lower limit. No alarm gets 0, or 100 if there
    is no window either. It counts samples.

    Parameters
    ----------
    profile : {"standard", "reward_low_FP_rate", "reward_low_FN_rate"}
        The second doubles the cost of a false alarm, and the third that of a miss.
    probation : bool, default=False
        Leave the first 15% of the samples unscored, but at most 750.

    See Also
    --------
    DetectionDelay : How late the alarms are, in plain units.

    References
    ----------
    A. Lavin and S. Ahmad, "Evaluating Real-Time Anomaly Detection Algorithms: The
    Numenta Anomaly Benchmark", ICMLA 2015, arXiv:1510.03336.

    Examples
    --------
    >>> from sktime_segmetrics import NABScore
    >>> round(NABScore()([(40, 60)], [5, 40], X=100), 1)
    94.5
    """

    _tags = {"lower_is_better": False}
    value_range = (-math.inf, 100.0)
    counts_quiet_series = True

    def __init__(self, profile: str = "standard", probation: bool = False) -> None:
        self.profile = profile
        self.probation = probation
        super().__init__()

    def _check_params(self) -> None:
        check_choice("profile", self.profile, *_PROFILES)
        check_flag("probation", self.probation)

    def _count(self, overlay: EventOverlay) -> Counts:
        hit, false_alarm, miss = _PROFILES[self.profile]
        axis, pred = overlay.axis, overlay.pred
        axis.check_samples()
        begin = axis.start + min(axis.samples * 15 // 100, 750) * self.probation
        scored = pred.ends > begin
        alarms = np.maximum(pred.starts[scored], begin), pred.ends[scored]
        a, b = overlay.true.starts, overlay.true.ends
        windows = int((b > begin).sum())

        first, stop = overlapping(a, b, *alarms)
        found = first < stop
        t = np.maximum(alarms[0][first[found]], a[found])
        earned = np.tanh(2.5 * ((b[found] - t) / (b - a)[found])) / np.tanh(2.5)
        raw = hit * earned.sum() - miss * (windows - len(earned))
        raw -= false_alarm * _false_samples(a, b, *alarms, axis.end)
        return {"raw": float(raw), "windows": windows}

    def _score_counts(self, counts: Counts) -> float:
        hit, _, miss = _PROFILES[self.profile]
        lost = hit * counts["windows"] - counts["raw"]
        return 100 * (1 - lost / ((hit + miss) * (counts["windows"] or 1)))


def _false_samples(a: Array, b: Array, starts: Array, ends: Array, n: int) -> float:
    """Count the alarmed samples outside the windows, those just after one in part."""
    # The stretch before the first window is taken to follow a window of one sample.
    lows, highs, widths = np.append(0, b), np.append(a, n), np.append(0, b - a - 1)
    gap, alarm = expanded(*overlapping(lows, highs, starts, ends))
    # Counted from the last sample of the window, which is 0.
    first = np.maximum(starts[alarm], lows[gap]) - lows[gap] + 1
    stop = np.minimum(ends[alarm], highs[gap]) - lows[gap] + 1
    # A sample costs in full once it is over three widths from the window.
    reach = 3 * np.minimum(widths[gap], 2**61) + 1
    near = first < np.minimum(stop, reach)
    slopes, near_stop = 2.5 / widths[gap][near], np.minimum(stop, reach)[near]
    far = np.maximum(stop - np.maximum(first, reach), 0)
    return float(far.sum()) + tanh_sum(slopes, first[near], near_stop)
