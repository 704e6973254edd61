"""Metrics that compare classes: labels that mean the same on both sides."""

from collections.abc import Hashable
from itertools import product
from typing import NamedTuple

import numpy as np

from sktime_segmetrics.errors import UndefinedError
from sktime_segmetrics.inputs.comparable import check_classes
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.metrics.base import check_choice
from sktime_segmetrics.metrics.counting import CountingMetric, Counts
from sktime_segmetrics.model.overlay import EventOverlay, Overlay
from sktime_segmetrics.model.segmentation import shared_states
from sktime_segmetrics.numerics.arrays import Array

_PARTS = "both", "true", "pred"


class Marginals(NamedTuple):
    """For each label of either side: its length on both sides, and on each."""

    labels: list[Hashable]
    both: Array
    true: Array
    pred: Array

    @staticmethod
    def of(counts: Counts) -> "Marginals":
        """Lay out counts whose keys are a part and a label, as ``("true", "rem")``."""
        labels = [label for part, label in counts if part == "both"]
        # Among pooled counts, a label may be one that only another annotator uses.
        labels = [x for x in labels if counts["true", x] or counts["pred", x]]
        arrays = []
        for part in _PARTS:
            arrays.append(np.array([counts[part, label] for label in labels], float))
        return Marginals(labels, *arrays)

    @property
    def f1(self) -> Array:
        """Each label's F1 score."""
        return np.asarray(2 * self.both / (self.true + self.pred))

    @property
    def iou(self) -> Array:
        """Each label's intersection over union."""
        return np.asarray(self.both / (self.true + (self.pred - self.both)))


class _ClassMetric(CountingMetric[Overlay]):
    _tags = {"lower_is_better": False}
    value_range = (0.0, 1.0)
    symmetric = True
    compares_labels = True
    _looks_at: View | None = View.NAMES

    def _count(self, overlay: Overlay) -> Counts:
        check_classes(overlay)
        labels, true_class, pred_class = shared_states(overlay.true, overlay.pred)
        table, count = overlay.table, len(labels)
        # For each true state, the predicted state with the same label, or -1.
        namesake = np.full(count, -1)
        namesake[pred_class] = np.arange(len(pred_class))
        agree = (namesake[true_class].take(table.true) == table.pred).nonzero()[0]
        both = np.bincount(true_class[table.true[agree]], table.lengths[agree], count)
        true = np.bincount(true_class, overlay.true_sizes, count)
        pred = np.bincount(pred_class, overlay.pred_sizes, count)

        # On an index with repeats, a label may have no length on either side.
        present = (true + pred > 0).nonzero()[0]
        keys = product(_PARTS, labels[present].tolist())
        lengths = np.array([both, true, pred])[:, present]
        return dict(zip(keys, lengths.ravel().tolist(), strict=True))

    def _score_counts(self, counts: Counts) -> float:
        return float(self._formula(Marginals.of(counts)))

    def _formula(self, sums: Marginals) -> float:
        raise NotImplementedError


class Accuracy(_ClassMetric):
    r"""Share of the series on which both sides have the same label.

    Use it when labels are names that both sides share, and no class is much commoner
    than the others. Let :math:`L` be the length of the series, and :math:`C_{ab}` the
    length that has the true label :math:`a` and the predicted label :math:`b`:

    .. math:: \frac{1}{L} \sum_a C_{aa}

    It runs from 0 to 1, and higher is better. The gaps count as one more class. A side
    without labels is refused. Only sktime's ``ilocs`` points on both sides give NaN
    instead, because sktime's checks demand a number.

    Parameters
    ----------
    use_loc : bool, default=False
        Weigh each sample by its duration on ``X.index``. Otherwise all count equally.

    See Also
    --------
    CohenKappa : The same, corrected for chance.
    MatchedAccuracy : For labels that are no names.

    References
    ----------
    M. Sokolova and G. Lapalme, "A Systematic Analysis of Performance Measures for
    Classification Tasks", Information Processing & Management 45, 2009.

    Examples
    --------
    >>> from sktime_segmetrics import Accuracy
    >>> Accuracy()(["wake", "wake", "rem", "rem"], ["wake", "rem", "rem", "rem"])
    0.75
    """

    def _formula(self, sums: Marginals) -> float:
        return float(sums.both.sum() / sums.true.sum())


class CohenKappa(_ClassMetric):
    r"""Accuracy, rescaled so that guessing gets 0.

    Use it for named classes of unequal size, such as sleep stages. Let :math:`r_a` and
    :math:`c_a` be the true and the predicted length of the label :math:`a`, in a series
    of length :math:`L`. Then :math:`e` is the accuracy of a guess:

    .. math:: \frac{\mathrm{accuracy} - e}{1 - e}, \quad
        e = \frac{1}{L^2} \sum_a r_a c_a

    It runs from -1 to 1, and higher is better. It is 1 if both sides have the same
    single label.

    Parameters
    ----------
    use_loc : bool, default=False
        Weigh each sample by its duration on ``X.index``. Otherwise all count equally.

    See Also
    --------
    Accuracy : Without the correction.

    References
    ----------
    J. Cohen, "A Coefficient of Agreement for Nominal Scales", Educational and
    Psychological Measurement 20, 1960.

    Examples
    --------
    >>> from sktime_segmetrics import CohenKappa
    >>> CohenKappa()(["wake", "wake", "rem", "rem"], ["wake", "rem", "rem", "rem"])
    0.5
    """

    value_range = (-1.0, 1.0)

    def _formula(self, sums: Marginals) -> float:
        # Accuracy and e are both near 1 if a class is rare, so subtracting them would
        # lose digits. This works with the shares that are wrong instead.
        total, wrong = sums.true.sum(), (sums.true - sums.both).sum()
        by_chance = (sums.true * (total - sums.pred)).sum() / total
        return float(1 - wrong / by_chance) if wrong else 1.0


class _AveragedMetric(_ClassMetric):
    def __init__(self, average: str = "macro", use_loc: bool = False) -> None:
        self.average = average
        super().__init__(use_loc=use_loc)

    @property
    def _looks_at(self) -> View:  # type: ignore[override]
        return View.EVENTS if self.average == "binary" else View.NAMES

    def _check_params(self) -> None:
        super()._check_params()
        check_choice("average", self.average, "macro", "weighted", "binary")

    def _count(self, overlay: Overlay | EventOverlay) -> Counts:
        if isinstance(overlay, Overlay):
            return super()._count(overlay)
        # With "binary" there is one class, the events, which has the label 1.
        true, pred = overlay.true_lengths.sum(), overlay.pred_lengths.sum()
        has_events = len(overlay.true) or len(overlay.pred)
        if has_events and true + pred == 0:
            raise UndefinedError("It measures lengths, and all events are instants.")
        both = overlay.true_covered.sum()
        return {("both", 1): both, ("true", 1): true, ("pred", 1): pred}

    def _score_counts(self, counts: Counts) -> float:
        if not any(counts.values()):  # neither side has an event
            return 1.0
        return super()._score_counts(counts)

    def _mean(self, scores: Array, sums: Marginals) -> float:
        weights = sums.true if self.average == "weighted" else None
        return float(np.average(scores, weights=weights))


class ClassF1(_AveragedMetric):
    r"""The F1 score of each class, averaged over the classes.

    Use it for named classes when a rare class matters as much as a common one. Let
    :math:`r_a` and :math:`c_a` be the true and the predicted length of the label
    :math:`a`, and :math:`C_{aa}` the length on which both have it. The mean is over the
    labels of either side:

    .. math:: \frac{2 C_{aa}}{r_a + c_a}

    It runs from 0 to 1, and higher is better.

    Parameters
    ----------
    average : {"macro", "weighted", "binary"}, default="macro"
        With "macro" all labels count equally, and with "weighted" by their true
        length. "binary" reads both sides as events, and scores only the samples in
        them. It gives 1 if neither side has an event.
    use_loc : bool, default=False
        Weigh each sample by its duration on ``X.index``. Otherwise all count equally.

    See Also
    --------
    class_report : The score of each label.

    References
    ----------
    M. Sokolova and G. Lapalme, "A Systematic Analysis of Performance Measures for
    Classification Tasks", Information Processing & Management 45, 2009.

    Examples
    --------
    >>> from sktime_segmetrics import ClassF1
    >>> round(ClassF1()(list("aabb"), list("abbb")), 3)
    0.733
    """

    def _formula(self, sums: Marginals) -> float:
        return self._mean(sums.f1, sums)


class ClassIoU(_AveragedMetric):
    r"""The intersection over union of each class, averaged over the classes.

    Use it as you would :class:`ClassF1`, in fields where "mean IoU" is the custom. Let
    :math:`r_a` and :math:`c_a` be the true and the predicted length of the label
    :math:`a`, and :math:`C_{aa}` the length on which both have it. The mean is over the
    labels of either side:

    .. math:: \frac{C_{aa}}{r_a + c_a - C_{aa}}

    It runs from 0 to 1, and higher is better.

    Parameters
    ----------
    average : {"macro", "weighted", "binary"}, default="macro"
        With "macro" all labels count equally, and with "weighted" by their true
        length. "binary" reads both sides as events, and scores only the samples in
        them. It gives 1 if neither side has an event.
    use_loc : bool, default=False
        Weigh each sample by its duration on ``X.index``. Otherwise all count equally.

    See Also
    --------
    class_report : The score of each label.

    References
    ----------
    The documentation of scikit-learn's ``jaccard_score``.

    Examples
    --------
    >>> from sktime_segmetrics import ClassIoU
    >>> round(ClassIoU()(list("aabb"), list("abbb")), 3)
    0.583
    """

    def _formula(self, sums: Marginals) -> float:
        return self._mean(sums.iou, sums)
