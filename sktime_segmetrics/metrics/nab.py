"""The score of the Numenta Anomaly Benchmark."""

import math

import numpy as np

from sktime_segmetrics.metrics.base import BaseEventMetric, check_choice, check_flag
from sktime_segmetrics.metrics.counting import CountingMetric, Counts
from sktime_segmetrics.model.detections import Intervals
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.overlay import EventOverlay
from sktime_segmetrics.numerics.intervals import expanded, overlapping
from sktime_segmetrics.numerics.sigmoid import tanh_sum

# What a window earns if found at once, and what a false alarm and a miss cost.
_PROFILES = {
    "standard": (1, 0.11, 1),
    "reward_low_FP_rate": (1, 0.22, 1),
    "reward_low_FN_rate": (1, 0.11, 2),
}


class NABScore(CountingMetric[EventOverlay], BaseEventMetric):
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

    def __init__(self, profile: str = "standard", probation: bool = False) -> None:
        self.profile = profile
        self.probation = probation
        super().__init__()

    def _check_params(self) -> None:
        check_choice("profile", self.profile, *_PROFILES)
        check_flag("probation", self.probation)

    def _count(self, overlay: EventOverlay) -> Counts:
        hit, false_alarm, miss = _PROFILES[self.profile]
        axis, true, pred = overlay.axis, overlay.true, overlay.pred
        axis.check_samples()
        begin = axis.start
        if self.probation:
            begin += min(axis.samples * 15 // 100, 750)
        scored = pred.ends > begin
        alarms = Intervals(np.maximum(pred.starts[scored], begin), pred.ends[scored])
        windows = int((true.ends > begin).sum())

        # A window earns the more, the more of it is left at its first alarm.
        first, stop = overlapping(true.starts, true.ends, *alarms)
        found = first < stop
        starts, ends = true.starts[found], true.ends[found]
        noticed = np.maximum(alarms.starts[first[found]], starts)
        earned = np.tanh(2.5 * ((ends - noticed) / (ends - starts))) / np.tanh(2.5)

        raw = hit * earned.sum() - miss * (windows - len(earned))
        raw -= false_alarm * _false_samples(true, alarms, axis.end)
        return {"raw": float(raw), "windows": windows}

    def _score_counts(self, counts: Counts) -> float:
        hit, _, miss = _PROFILES[self.profile]
        lost = hit * counts["windows"] - counts["raw"]
        return 100 * (1 - lost / ((hit + miss) * (counts["windows"] or 1)))


def _false_samples(windows: Events, alarms: Intervals, n: int) -> float:
    """Count the alarmed samples outside the windows, those just after one in part.

    The j-th sample after a window counts ``tanh(2.5 * j / width)``, where the width is
    one less than the window's length. Beyond three widths it counts in full.
    """
    # The stretch before the first window is taken to follow a window of one sample.
    gap_starts, gap_ends = np.append(0, windows.ends), np.append(windows.starts, n)
    widths = np.append(0, windows.ends - windows.starts - 1)

    # From here on there is an item for each part of an alarm that lies in a gap.
    gap, alarm = expanded(*overlapping(gap_starts, gap_ends, *alarms))
    last_of_window, widths = gap_starts[gap] - 1, widths[gap]
    first = np.maximum(alarms.starts[alarm], gap_starts[gap]) - last_of_window
    stop = np.minimum(alarms.ends[alarm], gap_ends[gap]) - last_of_window

    reach = 3 * np.minimum(widths, 2**61) + 1  # the limit keeps it within 64 bits
    in_full = np.maximum(stop - np.maximum(first, reach), 0).sum()
    near_stop = np.minimum(stop, reach)
    near = first < near_stop
    return float(in_full) + tanh_sum(2.5 / widths[near], first[near], near_stop[near])
