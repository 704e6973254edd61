"""Metrics that compare change points."""

import math
from functools import partial
from typing import Any

import numpy as np

from sktime_segmetrics.convert.parse_margins import Margin, parse_margin
from sktime_segmetrics.errors import NotApplicableError
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.metrics.base import BaseSegmentationMetric, check_choice
from sktime_segmetrics.metrics.counting import CountingMetric, Counts, f1, share
from sktime_segmetrics.model.margin import measure
from sktime_segmetrics.model.overlay import Overlay
from sktime_segmetrics.numerics.arrays import Array, union
from sktime_segmetrics.numerics.matching import (
    greedy_hits,
    most_hits,
    nearest_distances,
)


class HitMetric(CountingMetric[Overlay]):
    """Base class of the metrics that pair change points within a margin.

    With several annotators, their scores are no mean over the annotators. Precision is
    taken against the change points of all annotators together, and only recall is a
    mean.
    """

    _tags = {"scitype:y": "points", "lower_is_better": False}
    value_range = (0.0, 1.0)

    def __init__(self, margin: Margin = "1%", convention: str = "optimal") -> None:
        self.margin = margin
        self.convention = convention
        super().__init__()

    def _check_params(self) -> None:
        parse_margin(self.margin)
        check_choice("convention", self.convention, "optimal", "tcpd")

    def _count(self, overlay: Overlay) -> Counts:
        return self._count_hits(overlay.true.change_points, overlay)

    def _count_hits(self, true: Array, overlay: Overlay) -> Counts:
        pred = overlay.pred.change_points
        count = most_hits
        if self.convention == "tcpd":
            start = overlay.pred.edges[:1]  # TCPD counts it as a change on both sides
            true, pred = np.concatenate((start, true)), np.concatenate((start, pred))
            count = greedy_hits
        hits = count(*measure(self.margin, overlay.axis, true, pred))
        return {"hits": hits, "true": len(true), "pred": len(pred)}

    def _score_counts(self, counts: Counts) -> float:
        precision = share(counts["hits"], counts["pred"], counts["true"])
        return self._formula(precision, _recall(counts))

    def _formula(self, precision: float, recall: float) -> float:
        raise NotImplementedError

    def _score_case(self, case: Case) -> float:
        if len(case.truths) > 1 and self.joins_annotators:
            return self.score_together(self.count_together(case.overlays(False)))
        return super()._score_case(case)

    @property
    def joins_annotators(self) -> bool:
        """False if a user has written a formula, which is then averaged as usual."""
        methods = "_score", "_count", "_score_counts"
        return all(getattr(type(self), m) is getattr(HitMetric, m) for m in methods)

    def count_together(self, overlays: list[Overlay]) -> list[Counts]:
        """Return each annotator's counts, each with those of all of them together."""
        anyone = union(overlay.true.change_points for overlay in overlays)
        together = self._count_hits(anyone, overlays[0])
        shared = {"hits of anyone": together["hits"], "of anyone": together["true"]}
        return [self._count(overlay) | shared for overlay in overlays]

    def score_together(self, counts: list[Counts]) -> float:
        """Return the score of what ``count_together`` has counted."""
        first = counts[0]
        precision = share(first["hits of anyone"], first["pred"], first["of anyone"])
        return self._formula(precision, math.fsum(map(_recall, counts)) / len(counts))

    @classmethod
    def get_test_params(cls, parameter_set: str = "default") -> list[dict[str, Any]]:
        """Return parameter sets for sktime's conformance checks."""
        return [{}, {"margin": 1, "convention": "tcpd"}]


def _recall(counts: Counts) -> float:
    return share(counts["hits"], counts["true"], counts["pred"])


class BoundaryPrecision(HitMetric):
    r"""Share of the predicted change points that lie near a true one.

    Use it when false detections are costly. With :math:`h` hits among :math:`|P|`
    predicted change points, it is :math:`h / |P|`. :class:`BoundaryF1` says what a hit
    is.

    It runs from 0 to 1, and higher is better. It is 1 if neither side has a change
    point, and 0 if only one has none. With several annotators, a prediction may hit a
    change point of any of them.

    Parameters
    ----------
    margin : number, str or timedelta, default="1%"
        As in :class:`BoundaryF1`.
    convention : {"optimal", "tcpd"}, default="optimal"
        As in :class:`BoundaryF1`.

    See Also
    --------
    BoundaryRecall : The other direction.

    References
    ----------
    C. Truong, L. Oudre and N. Vayatis, "Selective Review of Offline Change Point
    Detection Methods", Signal Processing 167, 2020.

    Examples
    --------
    >>> from sktime_segmetrics import BoundaryPrecision
    >>> BoundaryPrecision(margin=2)([20], [21, 70], X=100)
    0.5
    """

    def _formula(self, precision: float, recall: float) -> float:
        return precision


class BoundaryRecall(HitMetric):
    r"""Share of the true change points that have a predicted one nearby.

    Use it when missed changes are costly. With :math:`h` hits among :math:`|T|` true
    change points, it is :math:`h / |T|`. :class:`BoundaryF1` says what a hit is.

    It runs from 0 to 1, and higher is better. It is 1 if neither side has a change
    point, and 0 if only one has none. With several annotators it is the mean over them.

    Parameters
    ----------
    margin : number, str or timedelta, default="1%"
        As in :class:`BoundaryF1`.
    convention : {"optimal", "tcpd"}, default="optimal"
        As in :class:`BoundaryF1`.

    See Also
    --------
    BoundaryPrecision : The other direction.

    References
    ----------
    C. Truong, L. Oudre and N. Vayatis, "Selective Review of Offline Change Point
    Detection Methods", Signal Processing 167, 2020.

    Examples
    --------
    >>> from sktime_segmetrics import BoundaryRecall
    >>> BoundaryRecall(margin=2)([20, 23], [22], X=100)
    0.5
    """

    def _formula(self, precision: float, recall: float) -> float:
        return recall


class BoundaryF1(HitMetric):
    r"""F1 score of the change points, which may be off by a margin.

    Use it when you can say how far off a detection may be. A hit is a true and a
    predicted change point that are at most ``margin`` apart. Each change point is in at
    most one hit, and they are paired so as to give the most hits. With :math:`h` hits,
    :math:`|T|` true and :math:`|P|` predicted change points:

    .. math:: \frac{2h}{|T| + |P|}

    It runs from 0 to 1, and higher is better. It is 1 if neither side has a change
    point, and 0 if only one has none. With several annotators it is the harmonic mean
    of :class:`BoundaryPrecision` and :class:`BoundaryRecall`.

    Parameters
    ----------
    margin : number, str or timedelta, default="1%"
        How far apart the two change points of a hit may be. Give a number of samples,
        a share of the series such as "1%", or a duration such as "5min". A share is
        rounded down to whole samples. On a continuous axis, a number counts its units
        or seconds.
    convention : {"optimal", "tcpd"}, default="optimal"
        "tcpd" gives the figure that van den Burg and Williams publish. The start of
        the series then counts as a change point on both sides. From left to right, each
        true change point takes the nearest free prediction, or the earlier of two.

    See Also
    --------
    HausdorffDistance : Needs no margin.
    explain : Shows the pairs.

    References
    ----------
    C. Truong, L. Oudre and N. Vayatis, "Selective Review of Offline Change Point
    Detection Methods", Signal Processing 167, 2020.

    G. J. J. van den Burg and C. K. I. Williams, "An Evaluation of Change Point
    Detection Algorithms", arXiv:2003.06222, 2020.

    Examples
    --------
    >>> from sktime_segmetrics import BoundaryF1
    >>> BoundaryF1(margin=3)([20, 24], [23, 27], X=100)
    1.0
    >>> BoundaryF1(margin=2, convention="tcpd")([20], [40], X=100)
    0.5
    """

    symmetric = True

    def _formula(self, precision: float, recall: float) -> float:
        return f1(precision, recall)


class _DistanceMetric(BaseSegmentationMetric[Overlay]):
    _tags = {"scitype:y": "points", "lower_is_better": True}
    value_range = (0.0, math.inf)

    def _score(self, overlay: Overlay) -> float:
        ticks = partial(overlay.axis.ticks, use_loc=overlay.use_loc)
        true, per_unit = ticks(overlay.true.change_points)
        pred, _ = ticks(overlay.pred.change_points)
        if len(true) and len(pred):
            return self._distance(true, pred) / per_unit
        if len(true) or len(pred):
            return overlay.total
        return 0.0

    def _distance(self, true: Array, pred: Array) -> float:
        raise NotImplementedError


class HausdorffDistance(_DistanceMetric):
    r"""The largest distance from a change point to the nearest on the other side.

    Use it when the worst error is what matters. One stray or missed change point
    decides it. For the true change points :math:`t` and the predicted ones :math:`p`:

    .. math:: \max \left( \max_t \min_p |t - p|,\; \max_p \min_t |t - p| \right)

    It is 0 or more, and lower is better. It is 0 if neither side has a change point,
    and the length of the series if only one has none.

    Parameters
    ----------
    use_loc : bool, default=False
        Measure on ``X.index``: in its numbers, in periods, or in seconds.
        Otherwise count samples.

    See Also
    --------
    MeanBoundaryDistance : The mean in place of the worst.

    References
    ----------
    C. Truong, L. Oudre and N. Vayatis, "Selective Review of Offline Change Point
    Detection Methods", Signal Processing 167, 2020.

    Examples
    --------
    >>> from sktime_segmetrics import HausdorffDistance
    >>> HausdorffDistance()([20, 60], [22], X=100)
    38.0
    """

    symmetric = True

    def _distance(self, true: Array, pred: Array) -> float:
        from_true = nearest_distances(true, pred).max()
        from_pred = nearest_distances(pred, true).max()
        return float(max(from_true, from_pred))


class MeanBoundaryDistance(_DistanceMetric):
    r"""The mean distance from a predicted change point to the nearest true one.

    Use it to say how precisely a detector places its changes. A missed change costs
    nothing, so report :class:`BoundaryRecall` beside it. For the true change points
    :math:`t` and the :math:`|P|` predicted ones :math:`p`:

    .. math:: \frac{1}{|P|} \sum_p \min_t |t - p|

    It is 0 or more, and lower is better. It is 0 if neither side has a change point,
    and the length of the series if only one has none.

    Parameters
    ----------
    use_loc : bool, default=False
        As in :class:`HausdorffDistance`.

    See Also
    --------
    HausdorffDistance : Also sees a missed boundary.

    References
    ----------
    The documentation of ruptures' ``meantime``.

    Examples
    --------
    >>> from sktime_segmetrics import MeanBoundaryDistance
    >>> MeanBoundaryDistance()([20, 60], [22], X=100)
    2.0
    """

    def _distance(self, true: Array, pred: Array) -> float:
        return float(nearest_distances(pred, true).mean())


class AnnotationError(BaseSegmentationMetric[Overlay]):
    r"""The difference between the numbers of true and of predicted change points.

    Use it to check whether a detector's penalty gives the right number of changes. It
    does not look at where they are. With :math:`|T|` true and :math:`|P|` predicted
    change points, it is :math:`\bigl| |T| - |P| \bigr|`.

    It is 0 or more, and lower is better.

    See Also
    --------
    BoundaryF1 : Also asks where they are.

    References
    ----------
    C. Truong, L. Oudre and N. Vayatis, "Selective Review of Offline Change Point
    Detection Methods", Signal Processing 167, 2020.

    Examples
    --------
    >>> from sktime_segmetrics import AnnotationError
    >>> AnnotationError()([20, 60], [22], X=100)
    1.0
    """

    _tags = {"scitype:y": "points", "lower_is_better": True}
    value_range = (0.0, math.inf)
    symmetric = True

    def __init__(self) -> None:
        super().__init__()

    def _score(self, overlay: Overlay) -> float:
        return abs(overlay.true.n_segments - overlay.pred.n_segments)


class _SlidingWindowMetric(BaseSegmentationMetric[Overlay]):
    _tags = {"scitype:y": "points", "lower_is_better": True}
    value_range = (0.0, 1.0)

    def __init__(self, window: int | None = None) -> None:
        self.window = window
        super().__init__()

    def _check_params(self) -> None:
        window = self.window
        if window is None:
            return
        whole = isinstance(window, (int, np.integer)) and not isinstance(window, bool)
        if not whole or window < 1:
            raise ValueError(
                f"window must be None or an int from 1, but is {window!r}."
            )

    def _counts(self, overlay: Overlay) -> tuple[Array, Array, Array]:
        n = overlay.axis.samples
        if self.window is None:
            # Half the mean length of the k true segments, n / 2k, rounded half up.
            k = overlay.true.n_segments
            return _window_counts(overlay, max((n + k) // (2 * k), 1))
        if self.window >= n:
            raise NotApplicableError(
                f"window={self.window} must be shorter than the series' {n} samples."
            )
        return _window_counts(overlay, int(self.window))

    @classmethod
    def get_test_params(cls, parameter_set: str = "default") -> list[dict[str, Any]]:
        """Return parameter sets for sktime's conformance checks."""
        return [{}, {"window": 2}]


def _window_counts(overlay: Overlay, width: int) -> tuple[Array, Array, Array]:
    """Return runs of alike windows: their sizes, and each side's changes in them."""
    # As the window slides along, a change point c enters it at the start c - width and
    # leaves it at the start c. Between such starts all windows have the same counts.
    # With c = 5 and a width of 2, the windows that start at 3 and 4 hold c.
    true, pred = overlay.true.change_points, overlay.pred.change_points
    first, stop = overlay.axis.start, overlay.axis.end - width
    starts = np.concatenate(([first], true - width, true, pred - width, pred))
    parts = 1, len(true), len(true), len(pred), len(pred)
    true_steps = np.repeat([0, 1, -1, 0, 0], parts)
    pred_steps = np.repeat([0, 0, 0, 1, -1], parts)

    order = starts.argsort(kind="stable")
    starts = np.minimum(np.maximum(starts[order], first), stop)
    sizes = np.append(starts[1:], stop) - starts
    return sizes, true_steps[order].cumsum(), pred_steps[order].cumsum()


class Pk(_SlidingWindowMetric):
    r"""Share of sliding windows in which only one side has a change point.

    Use it to compare with work on text segmentation, or to let a near miss cost less
    than a far one. In a series of :math:`n` samples, let :math:`t_i` and :math:`p_i`
    count the true and the predicted changes between the samples :math:`i` and
    :math:`i + w`:

    .. math:: \frac{1}{n - w} \sum_i \bigl[ (t_i > 0) \ne (p_i > 0) \bigr]

    It runs from 0 to 1, and lower is better. A series of one sample gets 0.

    Parameters
    ----------
    window : int, optional
        The width :math:`w`, which must be less than :math:`n`. By default it is half
        the mean length of the true segments, rounded half up, and at least 1.

    See Also
    --------
    WindowDiff : Also sees a wrong number of boundaries.

    References
    ----------
    D. Beeferman, A. Berger and J. Lafferty, "Statistical Models for Text Segmentation",
    Machine Learning 34, 1999.

    Examples
    --------
    >>> from sktime_segmetrics import Pk
    >>> Pk(window=2)([5], [4], X=10)
    0.25
    """

    def _score(self, overlay: Overlay) -> float:
        sizes, true, pred = self._counts(overlay)
        return float(sizes[(true > 0) != (pred > 0)].sum() / max(sizes.sum(), 1))


class WindowDiff(_SlidingWindowMetric):
    r"""Share of sliding windows in which the sides differ in their number of changes.

    Use it as you would :class:`Pk`. It also notices an extra change point close to a
    true one. In a series of :math:`n` samples, let :math:`t_i` and :math:`p_i` count
    the true and the predicted changes between the samples :math:`i` and :math:`i + w`:

    .. math:: \frac{1}{n - w} \sum_i [t_i \ne p_i]

    It runs from 0 to 1, and lower is better. A series of one sample gets 0.

    Parameters
    ----------
    window : int, optional
        As in :class:`Pk`.

    See Also
    --------
    Pk : Asks only whether there is a boundary.

    References
    ----------
    L. Pevzner and M. A. Hearst, "A Critique and Improvement of an Evaluation Metric for
    Text Segmentation", Computational Linguistics 28, 2002.

    Examples
    --------
    >>> from sktime_segmetrics import WindowDiff
    >>> WindowDiff(window=2)([5], [5, 6], X=10)
    0.25
    """

    def _score(self, overlay: Overlay) -> float:
        sizes, true, pred = self._counts(overlay)
        return float(sizes[true != pred].sum() / max(sizes.sum(), 1))
