"""Metrics that count events: how many were found, how many alarms were false."""

import math
from collections.abc import Iterable
from typing import Any

import numpy as np

from sktime_segmetrics.convert.parse_margins import Margin, parse_margin
from sktime_segmetrics.errors import NotApplicableError
from sktime_segmetrics.metrics.base import BaseEventMetric, check_flag
from sktime_segmetrics.metrics.counting import CountingMetric, Counts, f1, share
from sktime_segmetrics.model.detections import Detections, Tolerances, detect
from sktime_segmetrics.model.margin import Length
from sktime_segmetrics.model.overlay import EventOverlay
from sktime_segmetrics.model.stretches import Stretches
from sktime_segmetrics.numerics.intervals import length_before


class WindowedMetric(CountingMetric[EventOverlay], BaseEventMetric):
    """Base class of the metrics that look for alarms in a window around each event."""

    _tags = {"lower_is_better": False}
    value_range = (0.0, 1.0)
    # Whether it takes after=None. That suits a delay, but would elsewhere make every
    # alarm a right one.
    _may_wait_for_the_next = False

    def __init__(
        self,
        before: Margin = 0,
        after: Margin | None = 0,
        merge: Margin = 0,
        split: Margin | None = None,
    ) -> None:
        self.before = before
        self.after = after
        self.merge = merge
        self.split = split
        super().__init__()

    @property
    def tolerances(self) -> Tolerances:
        """The four parameters that say which alarms count for which event."""
        return Tolerances(self.before, self.after, self.merge, self.split)

    def _check_params(self) -> None:
        super()._check_params()
        parse_margin(self.before, "before")
        if not (self.after is None and self._may_wait_for_the_next):
            parse_margin(self.after, "after")
        parse_margin(self.merge, "merge")
        if self.split is not None and not parse_margin(self.split, "split"):
            raise ValueError("split must be above 0, or None to leave events whole.")

    def _count(self, overlay: EventOverlay) -> Counts:
        detections = detect(overlay, self.tolerances)
        return {
            "true": len(detections.found),
            "found": int(detections.found.sum()),
            "false": int(detections.false.sum()),
        } | self._count_more(overlay, detections)

    def _count_more(self, overlay: EventOverlay, detections: Detections) -> Counts:
        return {}

    @classmethod
    def get_test_params(cls, parameter_set: str = "default") -> list[dict[str, Any]]:
        """Return parameter sets for sktime's conformance checks."""
        return [{}, {"before": 1, "after": 1, "merge": 2, "split": 2}]


def tolerances_of(metrics: Iterable[object]) -> Tolerances:
    """Return the tolerances of the first of these metrics that has any."""
    for metric in metrics:
        if isinstance(metric, WindowedMetric):
            return metric.tolerances
    return Tolerances()


def _recall(counts: Counts) -> float:
    return share(counts["found"], counts["true"], counts["false"])


class EventRecall(WindowedMetric):
    r"""Share of the true events that were found.

    Use it when missing an event is the main cost. An alarm that never ends finds
    every event, so report :class:`EventF1` beside it, which gives that alarm 0.

    .. math:: \frac{\mathrm{found}}{\mathrm{true\ events}}

    It goes from 0 to 1, and higher is better. It is 1 if neither side has an event,
    and 0 if only one side has.

    Parameters
    ----------
    before, after, merge, split
        Which alarms count for which event, as in :class:`EventF1`.

    See Also
    --------
    EventPrecision : The cost of the false alarms.

    References
    ----------
    J. Dan and others, "SzCORE: A Seizure Community Open-source Research Evaluation
    framework for the validation of EEG-based automated seizure detection algorithms",
    2024, arXiv:2402.13005.

    Examples
    --------
    >>> from sktime_segmetrics import EventRecall
    >>> EventRecall()([(10, 20), (50, 60)], [(12, 14), (80, 85)], X=100)
    0.5
    """

    def _score_counts(self, counts: Counts) -> float:
        return _recall(counts)


class _DiscountedMetric(WindowedMetric):
    def __init__(
        self,
        before: Margin = 0,
        after: Margin = 0,
        merge: Margin = 0,
        split: Margin | None = None,
        discount: bool = True,
    ) -> None:
        self.discount = discount
        super().__init__(before, after, merge, split)

    def _check_params(self) -> None:
        super()._check_params()
        check_flag("discount", self.discount)

    def _count_more(self, overlay: EventOverlay, detections: Detections) -> Counts:
        if not self.discount:
            return {"normal": 0, "alarmed": 0}
        axis = overlay.axis
        axis.check_known()
        # The normal time is all that lies outside the windows.
        normal = Stretches.covering(*detections.windows).rest(axis.start, axis.end)
        starts, per_unit = axis.ticks(normal.starts, use_loc=False)
        ends, _ = axis.ticks(normal.ends, use_loc=False)
        alarm_starts, _ = axis.ticks(detections.alarms.starts, use_loc=False)
        alarm_ends, _ = axis.ticks(detections.alarms.ends, use_loc=False)
        alarmed = length_before(alarm_starts, alarm_ends, ends)
        alarmed -= length_before(alarm_starts, alarm_ends, starts)
        return {
            "normal": (ends - starts).sum() / per_unit,
            "alarmed": alarmed.sum() / per_unit,
        }

    def _precision(self, counts: Counts) -> float:
        alarms = counts["found"] + counts["false"]
        precision = share(counts["found"], alarms, counts["true"])
        if counts["normal"] == 0:
            return precision
        return precision * (1 - counts["alarmed"] / counts["normal"])


class EventPrecision(_DiscountedMetric):
    r"""How far the alarms can be trusted: found events against false alarms.

    Use it when false alarms are the main cost. With :math:`q` the share of the time
    outside all windows that is free of alarms:

    .. math:: \frac{\mathrm{found}}{\mathrm{found} + \mathrm{false}} \cdot q

    It goes from 0 to 1, and higher is better. It is 1 if neither side has an event,
    and 0 if only one side has.

    Parameters
    ----------
    before, after, merge, split, discount
        As in :class:`EventF1`.

    See Also
    --------
    FalseAlarms : Their number, or their rate.

    References
    ----------
    M. El Amine Sehili and Z. Zhang, "Multivariate Time Series Anomaly Detection: Fancy
    Algorithms and Flawed Evaluation Methodology", 2023, arXiv:2308.13068.

    Examples
    --------
    >>> from sktime_segmetrics import EventPrecision
    >>> EventPrecision()([(10, 20), (50, 60)], [(12, 14), (80, 85)], X=100)
    0.46875
    """

    def _score_counts(self, counts: Counts) -> float:
        return self._precision(counts)


class EventF1(_DiscountedMetric):
    r"""Balance of found events and false alarms. Report it first for alarms.

    Each true event gets a window, which reaches ``before`` earlier and ``after`` later.
    The event is found if an alarm overlaps its window. An alarm is false if it
    overlaps no window. The score is the harmonic mean of :class:`EventPrecision` and
    :class:`EventRecall`:

    .. math:: \frac{2 P R}{P + R}

    It goes from 0 to 1, and higher is better. It is 1 if neither side has an event,
    and 0 if only one side has.

    Parameters
    ----------
    before, after : number, str or timedelta, default=0
        How early and how late an alarm may be. Give a number of samples, a share of
        the series such as "1%", or a duration such as "30s".
    merge : number, str or timedelta, default=0
        On both sides, events that are less than this apart first become one.
    split : number, str or timedelta, optional
        On both sides, each event is then cut into pieces of at most this length. There
        may be 10,000,000 pieces.
    discount : bool, default=True
        Multiply precision by the share of the time outside all windows that is free
        of alarms. Without that, an alarm that never ends gets a perfect score.

    See Also
    --------
    event_report : Lists the found events, the missed ones and the false alarms.

    Notes
    -----
    ``EventF1(discount=False)`` is Orion's overlap F1. SzCORE's score for seizures is
    ``EventF1("30s", "60s", "90s", "300s", discount=False)``.

    References
    ----------
    J. Dan and others, "SzCORE: A Seizure Community Open-source Research Evaluation
    framework for the validation of EEG-based automated seizure detection algorithms",
    2024, arXiv:2402.13005.

    M. El Amine Sehili and Z. Zhang, "Multivariate Time Series Anomaly Detection: Fancy
    Algorithms and Flawed Evaluation Methodology", 2023, arXiv:2308.13068.

    Examples
    --------
    >>> from sktime_segmetrics import EventF1
    >>> EventF1(after=5)([40], [45], X=100)
    1.0
    >>> EventF1()([(10, 20), (50, 60)], [(0, 100)], X=100)
    0.0
    """

    def _score_counts(self, counts: Counts) -> float:
        return f1(self._precision(counts), _recall(counts))


class FalseAlarms(WindowedMetric):
    """Number of alarms that belong to no true event, or their rate.

    Use it to say how often someone would be called out for nothing. A long alarm
    counts once, and not at all if it overlaps the window of some event.

    It goes from 0 up, and lower is better. No alarms give 0.

    Parameters
    ----------
    before, after, merge, split
        Which alarms count for which event, as in :class:`EventF1`.
    per : number, str or timedelta, optional
        Give the rate per this many samples, or per this duration, such as "1D".

    See Also
    --------
    EventPrecision : Also sees how long the false alarms last.

    References
    ----------
    J. Dan and others, "SzCORE: A Seizure Community Open-source Research Evaluation
    framework for the validation of EEG-based automated seizure detection algorithms",
    2024, arXiv:2402.13005.

    Examples
    --------
    >>> from sktime_segmetrics import FalseAlarms
    >>> FalseAlarms(per=1000)([(10, 20), (50, 60)], [(12, 14), (80, 85)], X=100)
    10.0
    """

    _tags = {"lower_is_better": True}
    value_range = (0.0, math.inf)

    def __init__(
        self,
        before: Margin = 0,
        after: Margin = 0,
        merge: Margin = 0,
        split: Margin | None = None,
        per: Margin | None = None,
    ) -> None:
        self.per = per
        super().__init__(before, after, merge, split)

    def _check_params(self) -> None:
        super()._check_params()
        if self.per is not None and not parse_margin(self.per, "per"):
            raise ValueError("per must be above 0, or None for the plain number.")

    def _count_more(self, overlay: EventOverlay, detections: Detections) -> Counts:
        if self.per is None:
            return {}
        overlay.axis.check_known()
        per = Length(self.per, overlay.axis, "per")
        if not per.size:
            raise NotApplicableError("per is shorter than one sample of this series.")
        return {"periods": float(np.ptp(per.span)) / float(per.size)}

    def _score_counts(self, counts: Counts) -> float:
        return counts["false"] / counts.get("periods", 1)


class DetectionDelay(WindowedMetric):
    """Mean time from the start of a true event to the first alarm in its window.

    Use it when an alarm must come early. The window of an event lasts until the next
    true event starts, or the series ends. A missed event counts to the end of its
    window, and an alarm that comes before the event has the delay 0. An alarm that
    never ends is never late, so report :class:`EventF1` beside it.

    It goes from 0 up, and lower is better. With no true event it is 0.

    Parameters
    ----------
    before, merge, split
        Which alarms count for which event, as in :class:`EventF1`.
    after : number, str or timedelta, optional
        End the window this long after the event, as in :class:`EventF1`.
    use_loc : bool, default=False
        Measure on ``X.index``: in its numbers, in periods, or in seconds. Otherwise
        count samples.

    See Also
    --------
    event_report : Has the delay of each found event, and lead times.

    References
    ----------
    The documentation of ``cpt_delay`` in the R package ggchangepoint defines the delay
    of a found event in the same way.

    Examples
    --------
    >>> from sktime_segmetrics import DetectionDelay
    >>> DetectionDelay()([(10, 20), (50, 60)], [(12, 14), (80, 85)], X=100)
    16.0
    >>> DetectionDelay(after=0)([(10, 20), (50, 60)], [(12, 14), (80, 85)], X=100)
    6.0
    """

    _tags = {"lower_is_better": True}
    value_range = (0.0, math.inf)
    _may_wait_for_the_next = True

    def __init__(
        self,
        before: Margin = 0,
        after: Margin | None = None,
        merge: Margin = 0,
        split: Margin | None = None,
        use_loc: bool = False,
    ) -> None:
        super().__init__(before, after, merge, split)
        self.use_loc = use_loc

    def _count_more(self, overlay: EventOverlay, detections: Detections) -> Counts:
        delays = detections.delays(overlay.axis, overlay.use_loc)
        return {"delay": float(delays.sum())}

    def _score_counts(self, counts: Counts) -> float:
        return counts["delay"] / counts["true"] if counts["true"] else 0.0
