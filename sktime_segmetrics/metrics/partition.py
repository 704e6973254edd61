"""Metrics that compare states: which times belong together, wherever they lie."""

import numpy as np

from sktime_segmetrics.errors import TooLargeError
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.metrics.base import BaseSegmentationMetric, check_flag
from sktime_segmetrics.model.axis import ContinuousAxis
from sktime_segmetrics.model.overlay import Overlay
from sktime_segmetrics.numerics.information import (
    entropy,
    expected_variation,
    variation,
)

MAX_SIZE_PAIRS = 10_000_000


class _PartitionMetric(BaseSegmentationMetric[Overlay]):
    _tags = {"lower_is_better": False}
    value_range = (0.0, 1.0)
    symmetric = True
    _looks_at = View.STATES


class RandIndex(_PartitionMetric):
    r"""Similarity of two segmentations, from 0 to 1.

    Take any two points in time. The segmentations agree on them if both put them in one
    state, or both in different states. The index is the share of pairs on which they
    agree. Use it to compare segmentations whose labels are arbitrary. If one state
    fills most of the series, even a prediction without changes scores high, so report a
    baseline beside it.

    Let :math:`L` be the length of the series, :math:`a_i` and :math:`b_j` the lengths
    of the true and the predicted states, and :math:`m_{ij}` their overlap:

    .. math:: 1 - \frac{\sum a_i^2 + \sum b_j^2 - 2 \sum m_{ij}^2}{L^2}

    It divides by the squared length, where the formula on sktime's page has the length,
    because it is a share of pairs. Higher is better, and equal segmentations get 1.

    Parameters
    ----------
    use_loc : bool, default=True
        Weigh each sample by its duration on ``X.index``. Otherwise all count equally.
    discrete : bool, default=False
        Give the classical Rand index, as scikit-learn does. It counts pairs of distinct
        samples and ignores ``X.index``. It is 1 for a series of one sample.

    See Also
    --------
    AdjustedRandIndex : The same, corrected for chance.

    References
    ----------
    W. M. Rand, "Objective Criteria for the Evaluation of Clustering Methods", Journal
    of the American Statistical Association 66, 1971.

    Examples
    --------
    >>> from sktime_segmetrics import RandIndex
    >>> round(RandIndex()([5], [4], X=10), 3)
    0.82
    >>> RandIndex(discrete=True)([5], [4], X=10)
    0.8
    """

    def __init__(self, use_loc: bool = True, discrete: bool = False) -> None:
        self.discrete = discrete
        super().__init__(use_loc=use_loc)

    def _check_params(self) -> None:
        super()._check_params()
        check_flag("discrete", self.discrete)

    def _score(self, overlay: Overlay) -> float:
        if self.discrete:
            overlay = overlay.in_samples()
        a, b, m = overlay.true_sizes, overlay.pred_sizes, overlay.overlaps
        if self.discrete:
            n = overlay.axis.samples
            pairs = float(n * (n - 1))  # a sample is not paired with itself
        else:
            pairs = float(m.sum()) ** 2
        disagreeing = float(a.dot(a)) + float(b.dot(b)) - 2 * float(m.dot(m))
        return (pairs - disagreeing) / pairs if pairs else 1.0


class _PairMetric(_PartitionMetric):
    def _pairs(self, overlay: Overlay) -> list[float]:
        """Count pairs that share a state in both, truth only, prediction only, none.

        Each is summed on its own. Differences of sums would cancel on long series.
        """
        # A sample does not pair with itself. A point in time has no weight to take off.
        in_time = self.use_loc or isinstance(overlay.axis, ContinuousAxis)
        itself = 0 if in_time else 1
        # Each sample of a cell of size m has a partners in its true state, and b in
        # its predicted state, of which m are in both.
        m, (a, b) = overlay.overlaps, overlay.marginals
        true_only, pred_only = a - m, b - m
        neither = m.sum() - a
        neither -= pred_only
        partners = m - itself, true_only, pred_only, neither
        return [float(m.dot(each)) for each in partners]


class AdjustedRandIndex(_PairMetric):
    r"""The Rand index, rescaled so that guessing gets 0.

    Use it for states that recur, and to compare scores across series. Unlike the plain
    index, it gives nothing to a prediction without changes.

    Count the pairs of samples that share a state in both segmentations (:math:`B`),
    only in the truth (:math:`T`), only in the prediction (:math:`P`), and in neither
    (:math:`N`):

    .. math:: \frac{2 (BN - TP)}{(B + T)(T + N) + (B + P)(P + N)}

    It runs from -1 to 1, and higher is better. Equal segmentations get 1, even if they
    have only one state.

    Parameters
    ----------
    use_loc : bool, default=False
        Weigh each sample by its duration on ``X.index``. Squared lengths then stand
        for the numbers of pairs, as they also do on a continuous axis.

    See Also
    --------
    RandIndex : The plain share of pairs.
    AdjustedMutualInfo : Gives small states more weight.

    References
    ----------
    L. Hubert and P. Arabie, "Comparing Partitions", Journal of Classification 2, 1985.

    Examples
    --------
    >>> from sktime_segmetrics import AdjustedRandIndex
    >>> round(AdjustedRandIndex()([5], [4], X=10), 3)
    0.597
    """

    value_range = (-1.0, 1.0)

    def _score(self, overlay: Overlay) -> float:
        both, true, pred, none = self._pairs(overlay)
        if true == pred == 0:
            return 1.0
        scale = (both + true) * (true + none) + (both + pred) * (pred + none)
        return 2 * (both * none - true * pred) / scale


class PairwiseF1(_PairMetric):
    r"""F1 score of the pairs of samples that share a state.

    Use it to compare with work on musical structure, where it is the custom. Unlike the
    Rand index, it gives no credit for pairs that are rightly kept apart.

    Count the pairs that share a state in both segmentations (:math:`B`), only in the
    truth (:math:`T`), and only in the prediction (:math:`P`):

    .. math:: \frac{2B}{2B + T + P}

    It runs from 0 to 1, and higher is better. It is 1 if neither side has such a pair.

    Parameters
    ----------
    use_loc : bool, default=False
        As in :class:`AdjustedRandIndex`.

    See Also
    --------
    RandIndex : Also rewards the pairs that are rightly apart.

    References
    ----------
    C. Raffel and others, "mir_eval: A Transparent Implementation of Common MIR
    Metrics", ISMIR, 2014, and the documentation of its ``segment.pairwise``, which
    credits Levy and Sandler.

    Examples
    --------
    >>> from sktime_segmetrics import PairwiseF1
    >>> round(PairwiseF1()([5], [4], X=10), 3)
    0.78
    """

    def _score(self, overlay: Overlay) -> float:
        both, true, pred, _ = self._pairs(overlay)
        if true == pred == 0:
            return 1.0
        return 2 * both / (2 * both + true + pred)


class NormalizedMutualInfo(_PartitionMetric):
    r"""How much the predicted state of a sample tells about its true state.

    Use it when the predictions have similar numbers of states, since it tends to favour
    those with more. It is the mutual information :math:`I` of the true and the
    predicted states, divided by the mean of their entropies :math:`H`:

    .. math:: \frac{2 I(T; P)}{H(T) + H(P)}

    It runs from 0 to 1, and higher is better. It is 1 if both sides have one state.

    Parameters
    ----------
    use_loc : bool, default=False
        Weigh each sample by its duration on ``X.index``. Otherwise all count equally.

    See Also
    --------
    AdjustedMutualInfo : The same, corrected for chance.

    References
    ----------
    N. X. Vinh, J. Epps and J. Bailey, "Information Theoretic Measures for Clusterings
    Comparison", Journal of Machine Learning Research 11, 2010.

    Examples
    --------
    >>> from sktime_segmetrics import NormalizedMutualInfo
    >>> round(NormalizedMutualInfo()([5], [4], X=10), 3)
    0.619
    """

    def _score(self, overlay: Overlay) -> float:
        lost = variation(overlay.overlaps, overlay.marginals)
        if lost == 0:
            return 1.0
        # What is lost is H(T) + H(P) - 2 I, and unlike I it is exactly 0 for a match.
        true, pred = overlay.true_sizes, overlay.pred_sizes
        return 1 - lost / (entropy(true, true.sum()) + entropy(pred, pred.sum()))


class AdjustedMutualInfo(_PartitionMetric):
    r"""Mutual information of the states, rescaled so that guessing gets 0.

    Use it for states that recur, when small states matter and the predictions differ in
    their numbers of states. Let :math:`I` be the mutual information, :math:`H` the
    entropy, and :math:`E[I]` the mean of :math:`I` over all shuffles of the samples:

    .. math:: \frac{I(T; P) - E[I]}{(H(T) + H(P)) / 2 - E[I]}

    It runs from -1 to 1, and higher is better. It always counts samples. It refuses
    thousands of states that all differ in size.

    See Also
    --------
    NormalizedMutualInfo : Without the correction, and without a limit.

    References
    ----------
    N. X. Vinh, J. Epps and J. Bailey, "Information Theoretic Measures for Clusterings
    Comparison", Journal of Machine Learning Research 11, 2010.

    Examples
    --------
    >>> from sktime_segmetrics import AdjustedMutualInfo
    >>> round(AdjustedMutualInfo()([5], [4], X=10), 3)
    0.581
    """

    value_range = (-1.0, 1.0)

    def __init__(self) -> None:
        super().__init__()

    def _score(self, overlay: Overlay) -> float:
        n = overlay.axis.samples
        lost = variation(overlay.overlaps, overlay.marginals)
        if lost == 0:
            return 1.0
        if overlay.true.n_states in (1, n) or overlay.pred.n_states in (1, n):
            return 0.0  # every shuffle gives the same table
        true, pred = overlay.true_sizes, overlay.pred_sizes
        a, b = len(np.unique(true)), len(np.unique(pred))
        if a * b > MAX_SIZE_PAIRS:
            raise TooLargeError(
                f"AdjustedMutualInfo takes at most {MAX_SIZE_PAIRS:,} pairs of "
                f"distinct state sizes, but there are {a:,} by {b:,}. Use "
                "AdjustedRandIndex or NormalizedMutualInfo."
            )
        # This is the formula above, written with H(T) + H(P) - 2 I in place of I.
        return 1 - lost / expected_variation(true, pred, float(n))


class MatchedAccuracy(_PartitionMetric):
    r"""Share of the series in the right state, once the states are paired up.

    Each predicted state is paired with at most one true state, in the way that gives
    the highest score. A state without a partner is wrong throughout. Use it when you
    want an accuracy, but the predicted labels are arbitrary numbers.

    Let :math:`L` be the length of the series, :math:`m_{ij}` the overlap of two states,
    and :math:`\pi` a pairing:

    .. math:: \max_\pi \frac{1}{L} \sum_i m_{i \pi(i)}

    It runs from 0 to 1, and higher is better. It refuses tens of thousands of states
    that recur and have no clear partner.

    Parameters
    ----------
    use_loc : bool, default=False
        Weigh each sample by its duration on ``X.index``. Otherwise all count equally.

    See Also
    --------
    Accuracy : For labels that are names.
    explain : Shows the map.

    References
    ----------
    H. W. Kuhn, "The Hungarian Method for the Assignment Problem", Naval Research
    Logistics Quarterly 2, 1955, for the pairing. The documentation of aeon's
    ``clustering_accuracy_score`` defines the same measure.

    Examples
    --------
    >>> from sktime_segmetrics import MatchedAccuracy
    >>> MatchedAccuracy()(list("aabba"), list("xxyyy"))
    0.8
    """

    def _score(self, overlay: Overlay) -> float:
        right, lengths = overlay.matched_cells, overlay.overlaps
        # Both sums add in the same order, so a perfect match gives exactly 1.
        return float((lengths * right).sum() / lengths.sum())
