"""Metrics that judge alarms by their distance from the true events."""

import numpy as np

from sktime_segmetrics.metrics.base import BaseEventMetric
from sktime_segmetrics.metrics.counting import CountingMetric, Counts, f1, share
from sktime_segmetrics.model.overlay import EventOverlay
from sktime_segmetrics.numerics.integrals import affiliation


class _AffiliationMetric(CountingMetric[EventOverlay], BaseEventMetric):
    _tags = {"lower_is_better": False}
    value_range = (0.0, 1.0)

    def _count(self, overlay: EventOverlay) -> Counts:
        overlay.axis.check_known()
        true, pred, span, _ = overlay.ticks
        precisions = recalls = np.empty(0)
        if len(true) and len(pred):
            sides = ((side - span[0]).astype(float) for side in (true, pred, span))
            precisions, recalls = affiliation(*sides)
        elif len(pred):  # without an event, the series is one zone of false alarms
            precisions = np.zeros(1)
        return {
            "precision": precisions.sum(),
            "alarmed zones": len(precisions),
            "recall": recalls.sum(),
            "zones": len(overlay.true),
            "alarms": len(overlay.pred),
        }


def _precision(counts: Counts) -> float:
    events = counts["zones"] + counts["alarms"]
    return share(counts["precision"], counts["alarmed zones"], events)


def _recall(counts: Counts) -> float:
    return share(counts["recall"], counts["zones"], counts["alarms"])


class AffiliationPrecision(_AffiliationMetric):
    r"""How close the alarms are to a true event, compared with random alarms.

    Use it as the precision that belongs to :class:`AffiliationF1`. In a zone
    :math:`[A, B)` with the event :math:`[a, b)`, an alarmed time scores 1 inside the
    event. At the distance :math:`d` from it, the time scores:

    .. math:: \frac{(a - A - d)_+ + (B - b - d)_+}{B - A}

    Here :math:`x_+` is :math:`\max(x, 0)`. The score is the mean over each zone's
    alarmed times, and then over the zones that have an alarm. It goes from 0 to 1, and
    higher is better. It is 1 if neither side has an event, and 0 if only one side has.
    When series are pooled, one with alarms and no event is a zone that scores 0.

    Parameters
    ----------
    use_loc : bool, default=False
        Measure lengths on ``X.index``. Otherwise every sample has length 1.

    See Also
    --------
    AffiliationRecall : The other direction.

    References
    ----------
    A. Huet, J. M. Navarro and D. Rossi, "Local Evaluation of Time Series Anomaly
    Detection Algorithms", KDD 2022, arXiv:2206.13167.

    Examples
    --------
    >>> from sktime_segmetrics import AffiliationPrecision
    >>> round(AffiliationPrecision()([(40, 60)], [(60, 70)], X=100), 3)
    0.7
    """

    def _score_counts(self, counts: Counts) -> float:
        return _precision(counts)


class AffiliationRecall(_AffiliationMetric):
    r"""How close each true event is to an alarm, compared with a random alarm.

    Use it as the recall that belongs to :class:`AffiliationF1`. In a zone
    :math:`[A, B)`, a time :math:`y` of the event whose nearest alarm is at the
    distance :math:`d` scores:

    .. math:: \frac{(y - A - d)_+ + (B - y - d)_+}{B - A}

    Here :math:`x_+` is :math:`\max(x, 0)`. The score is the mean over each event's
    times, and then over the zones. A zone without an alarm scores 0. It goes from 0 to
    1, and higher is better. It is 1 if neither side has an event, and 0 if only one
    side has.

    Parameters
    ----------
    use_loc : bool, default=False
        Measure lengths on ``X.index``. Otherwise every sample has length 1.

    See Also
    --------
    AffiliationPrecision : The other direction.

    References
    ----------
    A. Huet, J. M. Navarro and D. Rossi, "Local Evaluation of Time Series Anomaly
    Detection Algorithms", KDD 2022, arXiv:2206.13167.

    Examples
    --------
    >>> from sktime_segmetrics import AffiliationRecall
    >>> round(AffiliationRecall()([(40, 60)], [(60, 70)], X=100), 3)
    0.8
    """

    def _score_counts(self, counts: Counts) -> float:
        return _recall(counts)


class AffiliationF1(_AffiliationMetric):
    r"""Closeness of alarms and true events, with no tolerance to choose.

    Use it when a near miss should earn something. The series is cut midway between
    neighbouring true events, so that each zone holds one, and an alarm is judged by its
    distance from the event of its zone. The score is the harmonic mean of
    :class:`AffiliationPrecision` and :class:`AffiliationRecall`:

    .. math:: \frac{2 P R}{P + R}

    It goes from 0 to 1, and higher is better. Guessing gets about 0.5, and an alarm
    that never ends gets about 0.67. It is 1 if neither side has an event, and 0 if
    only one side has.

    Parameters
    ----------
    use_loc : bool, default=False
        Measure lengths on ``X.index``. Otherwise every sample has length 1.

    See Also
    --------
    EventF1 : Counts events, and gives 0 to an alarm that never ends.

    References
    ----------
    A. Huet, J. M. Navarro and D. Rossi, "Local Evaluation of Time Series Anomaly
    Detection Algorithms", KDD 2022, arXiv:2206.13167.

    Examples
    --------
    >>> from sktime_segmetrics import AffiliationF1
    >>> round(AffiliationF1()([(40, 60)], [(60, 70)], X=100), 3)
    0.747
    """

    def _score_counts(self, counts: Counts) -> float:
        return f1(_precision(counts), _recall(counts))
