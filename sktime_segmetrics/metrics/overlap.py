"""Metrics that compare segments: a state that recurs counts each time."""

from numbers import Real
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from sktime_segmetrics.metrics.base import BaseSegmentationMetric, check_flag
from sktime_segmetrics.model.errors import NotApplicableError
from sktime_segmetrics.model.overlay import Overlay
from sktime_segmetrics.model.segmentation import shared_codes

MAX_EDIT_PAIRS = 2_500_000_000


class _OverlapMetric(BaseSegmentationMetric):
    _tags = {"lower_is_better": False}
    value_range = (0.0, 1.0)


class Covering(_OverlapMetric):
    r"""Best intersection over union of each true segment, averaged by its length.

    .. math:: \frac{1}{L} \sum_{A \in T} |A| \max_{B \in P}
        \frac{|A \cap B|}{|A \cup B|}

    From 0 to 1; higher is better. It is the measure that the Turing Change Point
    Dataset and the Time Series Segmentation Benchmark report.

    Parameters
    ----------
    use_loc : bool, default=False
        Measure lengths on ``X.index``. Otherwise every sample has length 1.

    Examples
    --------
    >>> from sktime_segmetrics import Covering
    >>> round(Covering()([5], [4], X=10), 3)
    0.817
    """

    def _score(self, overlay: Overlay) -> float:
        best = overlay.max_per_true_segment(overlay.iou)
        return float((overlay.true_lengths * best).sum() / overlay.total)


class Coverage(_OverlapMetric):
    r"""Share of the axis kept when each true segment keeps only its largest piece.

    .. math:: \frac{1}{L} \sum_{A \in T} \max_{B \in P} |A \cap B|

    From 0 to 1; higher is better. Only extra boundaries lower it, so no detections
    give 1: report it with :class:`Purity`.

    Parameters
    ----------
    use_loc : bool, default=False
        Measure lengths on ``X.index``. Otherwise every sample has length 1.

    Examples
    --------
    >>> from sktime_segmetrics import Coverage
    >>> Coverage()([5], [2, 5], X=10)
    0.8
    """

    def _score(self, overlay: Overlay) -> float:
        return float(
            overlay.max_per_true_segment(overlay.lengths).sum() / overlay.total
        )


class Purity(_OverlapMetric):
    r"""Share of the axis kept when each predicted segment keeps its largest piece.

    .. math:: \frac{1}{L} \sum_{B \in P} \max_{A \in T} |A \cap B|

    From 0 to 1; higher is better. Only missed boundaries lower it, so one segment
    per sample gives 1: report it with :class:`Coverage`.

    Parameters
    ----------
    use_loc : bool, default=False
        Measure lengths on ``X.index``. Otherwise every sample has length 1.

    Examples
    --------
    >>> from sktime_segmetrics import Purity
    >>> Purity()([2, 5], [5], X=10)
    0.8
    """

    def _score(self, overlay: Overlay) -> float:
        return float(
            overlay.max_per_pred_segment(overlay.lengths).sum() / overlay.total
        )


class SegmentalF1(_OverlapMetric):
    r"""F1 score over segments, where a hit is a pair that overlaps enough.

    Segments are matched one to one, so that the hits :math:`h` are most:

    .. math:: \frac{2h}{|T| + |P|}

    From 0 to 1; higher is better. Gaps count as segments.

    Parameters
    ----------
    iou : float, default=0.5
        The least intersection over union of a hit: above 0, and at most 1.
    match_labels : bool, default=False
        Also ask a hit to have equal labels, as action segmentation does.
    use_loc : bool, default=False
        Measure lengths on ``X.index``. Otherwise every sample has length 1.

    Examples
    --------
    >>> from sktime_segmetrics import SegmentalF1
    >>> SegmentalF1()([5], [1, 5], X=10)
    0.8
    """

    symmetric = True

    def __init__(
        self, iou: float = 0.5, match_labels: bool = False, use_loc: bool = False
    ) -> None:
        self.iou = iou
        self.match_labels = match_labels
        super().__init__(use_loc=use_loc)

    def _check_params(self) -> None:
        super()._check_params()
        check_flag("match_labels", self.match_labels)
        iou: Any = self.iou
        if not (isinstance(iou, Real) and 0 < float(iou) <= 1):
            raise ValueError(f"iou must be above 0 and at most 1, but is {iou!r}.")

    def _score(self, overlay: Overlay) -> float:
        true, pred = overlay.true_segment, overlay.pred_segment
        hit = overlay.iou >= self.iou
        if self.match_labels:
            true_codes, pred_codes = shared_codes(overlay.true, overlay.pred)
            hit &= true_codes[true] == pred_codes[pred]
        true, pred = true[hit], pred[hit]
        hits = len(true)
        # Above an iou of one half, no segment can be in two hits.
        if (true[1:] == true[:-1]).any() or (pred[1:] == pred[:-1]).any():
            where = true.astype(np.int32), pred.astype(np.int32)
            graph = csr_array((np.ones(hits), where))
            hits = int((maximum_bipartite_matching(graph) >= 0).sum())
        sides = overlay.true_lengths, overlay.pred_lengths
        return 2 * hits / sum(int(np.count_nonzero(lengths)) for lengths in sides)


class EditScore(_OverlapMetric):
    r"""How alike the two sequences of segment labels are, whatever their timing.

    With :math:`D` their Levenshtein distance:

    .. math:: 1 - \frac{D(T, P)}{\max(|T|, |P|)}

    From 0 to 1; higher is better. It compares the labels' values, so both sides
    must name their states alike. Its cost is the number of true segments times
    that of predicted ones, which must not exceed 2,500,000,000.

    Parameters
    ----------
    use_loc : bool, default=False
        Leave out segments that have no length on ``X.index``.

    Examples
    --------
    >>> from sktime_segmetrics import EditScore
    >>> EditScore()(list("aaabbbcc"), list("abaaabcc"))
    0.6
    """

    symmetric = True
    compares_labels = True

    def _score(self, overlay: Overlay) -> float:
        counts = overlay.true.n_segments, overlay.pred.n_segments
        if counts[0] * counts[1] > MAX_EDIT_PAIRS:
            raise NotApplicableError(
                f"EditScore takes at most {MAX_EDIT_PAIRS:,} pairs of segments, but "
                f"there are {counts[0]:,} by {counts[1]:,}. Use "
                "SegmentalF1(match_labels=True)."
            )
        true, pred = shared_codes(overlay.true, overlay.pred)
        if overlay.use_loc:
            true, pred = true[overlay.true_lengths > 0], pred[overlay.pred_lengths > 0]
        return Levenshtein.normalized_similarity(true.tolist(), pred.tolist())
