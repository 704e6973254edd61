"""Metrics that compare segments: a state that recurs counts each time."""

from collections.abc import Hashable
from numbers import Real
from typing import Any

import numpy as np
from rapidfuzz.distance import Levenshtein
from scipy.sparse import csr_array
from scipy.sparse.csgraph import maximum_bipartite_matching

from sktime_segmetrics.errors import TooLargeError
from sktime_segmetrics.inputs.comparable import check_comparable, check_labelled
from sktime_segmetrics.inputs.doubts.spelling import check_spelling_in
from sktime_segmetrics.inputs.labels import is_binary, tidy_label
from sktime_segmetrics.metrics.base import (
    BaseSegmentationMetric,
    check_choice,
    check_flag,
)
from sktime_segmetrics.metrics.counting import CountingMetric, Counts
from sktime_segmetrics.model.overlay import Overlay
from sktime_segmetrics.model.segmentation import Segmentation, shared_codes
from sktime_segmetrics.numerics.arrays import Array, distinct, max_per_group, run_starts

MAX_EDIT_PAIRS = 2_500_000_000


class _OverlapMetric(BaseSegmentationMetric[Overlay]):
    _tags = {"lower_is_better": False}
    value_range = (0.0, 1.0)


class Covering(_OverlapMetric):
    r"""How well each true segment is matched by a single predicted segment.

    Use it as the main score of a change point detector. It needs no margin, and the
    Turing Change Point Dataset and the Time Series Segmentation Benchmark report it.

    Each true segment :math:`A` gets its best intersection over union with a predicted
    segment :math:`B`. Long segments weigh more, in a series of length :math:`L`:

    .. math:: \frac{1}{L} \sum_{A} |A| \max_{B} \frac{|A \cap B|}{|A \cup B|}

    It runs from 0 to 1, and higher is better.

    Parameters
    ----------
    use_loc : bool, default=False
        Weigh each sample by its duration on ``X.index``. Otherwise all count equally.

    See Also
    --------
    SegmentalF1 : Weighs short segments like long ones.

    References
    ----------
    G. J. J. van den Burg and C. K. I. Williams, "An Evaluation of Change Point
    Detection Algorithms", arXiv:2003.06222, 2020.

    P. Arbeláez, M. Maire, C. Fowlkes and J. Malik, "Contour Detection and Hierarchical
    Image Segmentation", IEEE TPAMI 33, 2011.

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
    r"""How little the prediction splits the true segments.

    Use it together with :class:`Purity`, to see whether a detector cuts too often or
    too seldom. Only extra boundaries lower it, so a prediction without changes gets 1.

    Each true segment :math:`A` counts with its largest overlap with one predicted
    segment :math:`B`, in a series of length :math:`L`:

    .. math:: \frac{1}{L} \sum_{A} \max_{B} |A \cap B|

    It runs from 0 to 1, and higher is better.

    Parameters
    ----------
    use_loc : bool, default=False
        Weigh each sample by its duration on ``X.index``. Otherwise all count equally.

    See Also
    --------
    Purity : The other direction.

    References
    ----------
    H. Bredin, the documentation of pyannote.metrics, "Segmentation".

    Examples
    --------
    >>> from sktime_segmetrics import Coverage
    >>> Coverage()([5], [2, 5], X=10)
    0.8
    """

    def _score(self, overlay: Overlay) -> float:
        longest = overlay.max_per_true_segment(overlay.lengths)
        return float(longest.sum() / overlay.total)


class Purity(_OverlapMetric):
    r"""How little the predicted segments mix different true segments.

    Use it together with :class:`Coverage`, to see whether a detector cuts too often or
    too seldom. Only missed boundaries lower it, so a cut after every sample gets 1.

    Each predicted segment :math:`B` counts with its largest overlap with one true
    segment :math:`A`, in a series of length :math:`L`:

    .. math:: \frac{1}{L} \sum_{B} \max_{A} |A \cap B|

    It runs from 0 to 1, and higher is better.

    Parameters
    ----------
    use_loc : bool, default=False
        Weigh each sample by its duration on ``X.index``. Otherwise all count equally.

    See Also
    --------
    Coverage : The other direction.

    References
    ----------
    H. Bredin, the documentation of pyannote.metrics, "Segmentation".

    Examples
    --------
    >>> from sktime_segmetrics import Purity
    >>> Purity()([2, 5], [5], X=10)
    0.8
    """

    def _score(self, overlay: Overlay) -> float:
        longest = overlay.max_per_pred_segment(overlay.lengths)
        return float(longest.sum() / overlay.total)


class SegmentalF1(CountingMetric[Overlay], _OverlapMetric):
    r"""F1 score of whole segments, which count as found if they overlap enough.

    Use it when a short segment matters as much as a long one, or to expose a classifier
    that flickers between labels. A hit is a true and a predicted segment whose
    intersection over union is at least ``iou``. Each segment is in at most one hit.
    With :math:`h` hits, :math:`|T|` true and :math:`|P|` predicted segments:

    .. math:: \frac{2h}{|T| + |P|}

    It runs from 0 to 1, and higher is better. It is 1 if neither side has a segment.

    The background is not counted as a segment. It consists of the gaps, and of the
    label that you give as ``background``. If one side is unlabelled segments with gaps
    and the other is 0s and 1s, the 0s are background too. An empty list of change
    points has no segment if ``background`` is given, or if the other side is all gaps.

    Parameters
    ----------
    iou : float, default=0.5
        The least intersection over union of a hit: above 0, and at most 1.
    match_labels : bool, default=False
        Also ask a hit to have equal labels.
    use_loc : bool, default=False
        Weigh each sample by its duration on ``X.index``. Otherwise all count equally.
    background : label, optional
        A label that is background, as the gaps are.
    convention : {"optimal", "mstcn"}, default="optimal"
        "mstcn" gives the figure that action segmentation publishes (Abu Farha and
        Gall, 2019). Labels must then be equal. Each predicted segment chooses the
        true segment of its label that it overlaps best, or the first of equals. Each
        true segment that is chosen with enough overlap is one hit.

    See Also
    --------
    Covering : Weighs segments by their length.
    EditScore : Ignores their timing.

    References
    ----------
    Y. Abu Farha and J. Gall, "MS-TCN: Multi-Stage Temporal Convolutional Network for
    Action Segmentation", CVPR, 2019, and its script ``eval.py``.

    Examples
    --------
    >>> from sktime_segmetrics import SegmentalF1
    >>> SegmentalF1()([5], [1, 5], X=10)
    0.8
    """

    symmetric = True

    def __init__(
        self,
        iou: float = 0.5,
        match_labels: bool = False,
        use_loc: bool = False,
        background: Hashable = None,
        convention: str = "optimal",
    ) -> None:
        self.iou = iou
        self.match_labels = match_labels
        self.background = background
        self.convention = convention
        super().__init__(use_loc=use_loc)

    def _check_params(self) -> None:
        super()._check_params()
        check_flag("match_labels", self.match_labels)
        check_choice("convention", self.convention, "optimal", "mstcn")
        _check_background(self.background)
        iou: Any = self.iou
        if not (isinstance(iou, Real) and 0 < float(iou) <= 1):
            raise ValueError(f"iou must be above 0 and at most 1, but is {iou!r}.")

    @property
    def _by_label(self) -> bool:
        return self.match_labels or self.convention == "mstcn"

    def _count(self, overlay: Overlay) -> Counts:
        _check_names(overlay, self.background, compared=self._by_label)
        is_true, is_pred = _foreground(overlay, self.background)
        true, pred = overlay.true_segment, overlay.pred_segment
        enough = overlay.iou >= self.iou - overlay.iou_rounding
        hit = enough & is_true[true] & is_pred[pred]
        if self._by_label:
            true_codes, pred_codes = shared_codes(overlay.true, overlay.pred)
            hit &= true_codes[true] == pred_codes[pred]
        true, pred = true[hit], pred[hit]
        if self.convention == "mstcn":
            # Each predicted segment picks its best true one, which counts only once.
            iou, rounding = overlay.iou[hit], overlay.iou_rounding[hit]
            best = max_per_group(pred, iou, overlay.pred.n_segments)
            is_best = iou >= best[pred] - rounding
            # Pieces are in time order, so this takes the first of equals.
            chosen = true[is_best][run_starts(pred[is_best])]
            hits = len(distinct(chosen))
        else:
            hits = _most_pairs(true, pred)
        return {"hits": hits, "segments": int(is_true.sum() + is_pred.sum())}

    def _score_counts(self, counts: Counts) -> float:
        return 2 * counts["hits"] / counts["segments"] if counts["segments"] else 1.0


def _most_pairs(true: Array, pred: Array) -> int:
    """Return how many of these pairs can be kept, with no segment in two."""
    # Above an iou of one half, no segment can be in two hits.
    if not ((true[1:] == true[:-1]).any() or (pred[1:] == pred[:-1]).any()):
        return len(true)
    graph = csr_array(
        (np.ones(len(true)), (true.astype(np.int32), pred.astype(np.int32)))
    )
    return int((maximum_bipartite_matching(graph) >= 0).sum())


class EditScore(_OverlapMetric):
    r"""How alike the two sequences of segment labels are, whatever their timing.

    Use it when the order of the steps matters, as in action segmentation. Both sides
    must give their states the same names. Let :math:`D` be the least number of segments
    to insert, delete or rename so that the sequences :math:`T` and :math:`P` become
    equal:

    .. math:: 1 - \frac{D(T, P)}{\max(|T|, |P|)}

    It runs from 0 to 1, and higher is better. The background is left out as in
    :class:`SegmentalF1`, and the score is 1 if neither side has a segment. It refuses
    very many segments.

    Parameters
    ----------
    use_loc : bool, default=False
        Leave out segments that have no length on ``X.index``.
    background : label, optional
        A label that is background, as the gaps are.

    See Also
    --------
    SegmentalF1 : Also asks that segments overlap.

    References
    ----------
    Y. Abu Farha and J. Gall, "MS-TCN: Multi-Stage Temporal Convolutional Network for
    Action Segmentation", CVPR, 2019, and its script ``eval.py``.

    Examples
    --------
    >>> from sktime_segmetrics import EditScore
    >>> EditScore()(list("aaabbbcc"), list("abaaabcc"))
    0.6
    """

    symmetric = True
    compares_labels = True

    def __init__(self, use_loc: bool = False, background: Hashable = None) -> None:
        self.background = background
        super().__init__(use_loc=use_loc)

    def _check_params(self) -> None:
        super()._check_params()
        _check_background(self.background)

    def _score(self, overlay: Overlay) -> float:
        _check_names(overlay, self.background, compared=True)
        counts = overlay.true.n_segments, overlay.pred.n_segments
        if counts[0] * counts[1] > MAX_EDIT_PAIRS:
            raise TooLargeError(
                f"EditScore takes at most {MAX_EDIT_PAIRS:,} pairs of segments, but "
                f"there are {counts[0]:,} by {counts[1]:,}. Use "
                "SegmentalF1(match_labels=True)."
            )
        true, pred = shared_codes(overlay.true, overlay.pred)
        is_true, is_pred = _foreground(overlay, self.background)
        return Levenshtein.normalized_similarity(
            true[is_true].tolist(), pred[is_pred].tolist()
        )


def _foreground(overlay: Overlay, background: Hashable) -> tuple[Array, Array]:
    """Return which true and which predicted segments count as segments."""
    true, pred = overlay.true, overlay.pred
    masks = _are_segments(true, pred, background), _are_segments(pred, true, background)
    if not overlay.use_loc:  # only an index can give a segment no length
        return masks
    return masks[0] & (overlay.true_lengths > 0), masks[1] & (overlay.pred_lengths > 0)


def _are_segments(
    side: Segmentation, other: Segmentation, background: Hashable
) -> Array:
    # A list without change points and a table without rows both say "nothing found".
    has_background = background is not None or _is_blank(other)
    if _is_uncut(side) and has_background:
        return np.zeros(1, dtype=bool)
    labels = {None, tidy_label(background)}
    if other.on_background and is_binary(side):
        labels.add(0)  # a mask against events
    return np.asarray(~side.labelled(labels))


def _is_uncut(side: Segmentation) -> bool:
    return side.n_segments == 1 and not (side.has_labels or side.on_background)


def _is_blank(side: Segmentation) -> bool:
    return side.n_segments == 1 and bool(side.labelled([None])[0])


def _check_background(background: object) -> None:
    if not isinstance(background, Hashable):
        raise TypeError(f"background must be one label, but is {background!r}.")


def _check_names(overlay: Overlay, background: Hashable, compared: bool) -> None:
    """Refuse a misspelt background, and labels that would be compared in vain."""
    for name, side in ("y_true", overlay.true), ("y_pred", overlay.pred):
        if side.has_labels and background is not None:
            present = side.state_labels.tolist()
            check_spelling_in("background", [tidy_label(background)], present)
        all_background = _is_uncut(side) and background is not None
        empty = _is_blank(side) or all_background
        if compared and not empty:
            check_labelled(name, side)
    if compared:
        check_comparable(overlay.true, overlay.pred)
