"""Metrics that need no truth: how well one mean per state describes the values."""

import math

import numpy as np

from sktime_segmetrics.errors import TooLargeError, UndefinedError
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.metrics.base import BaseUnsupervisedMetric
from sktime_segmetrics.model.fit import Fit
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import run_starts
from sktime_segmetrics.numerics.information import entropy

MAX_CENTRES = 20_000


class RSquaredIndex(BaseUnsupervisedMetric):
    r"""Share of the variance of ``X`` that the states' means explain.

    Use it to describe how well a segmentation fits the data, when there is no truth. It
    sees only changes of the mean. It rises with every added change point, so use
    :class:`BIC` to choose their number.

    TSS is the sum of squares about the overall mean, and WGSS that about the mean of
    each state. Both are summed over the columns:

    .. math:: \frac{\mathrm{TSS} - \mathrm{WGSS}}{\mathrm{TSS}}

    It runs from 0 to 1, and higher is better. A single state gets 0, and so does any
    segmentation of a constant ``X``.

    Parameters
    ----------
    X : frame, Series, array or panel, optional
        The data to use in calls that pass no ``X``. If it is a panel of several series,
        ``y_pred`` has one label for each series.
    y : Series or array, optional
        The true labels that go with ``X``. A cross-validation needs both.

    See Also
    --------
    BIC : Can choose the number of segments.

    References
    ----------
    The documentation of permetrics, "R-Squared Index (RSI)".

    Examples
    --------
    >>> from sktime_segmetrics import RSquaredIndex
    >>> RSquaredIndex()([0, 0, 1, 1], X=[1, 3, 7, 9])
    0.9
    """

    _tags = {"lower_is_better": False}
    value_range = (0.0, 1.0)

    def _score(self, fit: Fit) -> float:
        if not fit.total.any():  # there is no variance to explain
            return 0.0
        return float(fit.between.sum() / fit.total.sum())


class CalinskiHarabasz(BaseUnsupervisedMetric):
    r"""The variance between the states, divided by the variance within them.

    Use it to compare segmentations with two or more states, when there is no truth. For
    :math:`n` samples and :math:`s` states, with the sums of squares of
    :class:`RSquaredIndex`:

    .. math:: \frac{(\mathrm{TSS} - \mathrm{WGSS}) / (s - 1)}{\mathrm{WGSS} / (n - s)}

    It is 0 or more, and higher is better. A perfect fit gets infinity. It is NaN for a
    single state, for a state per sample, and for a constant ``X``. If values are
    missing, :math:`s - 1` and :math:`n - s` are counted for each column and summed.

    Parameters
    ----------
    X : frame, Series, array or panel, optional
        The data to use in calls that pass no ``X``. If it is a panel of several series,
        ``y_pred`` has one label for each series.
    y : Series or array, optional
        The true labels that go with ``X``. A cross-validation needs both.

    See Also
    --------
    RSquaredIndex : The share of variance alone.

    References
    ----------
    T. Caliński and J. Harabasz, "A Dendrite Method for Cluster Analysis",
    Communications in Statistics 3, 1974.

    Examples
    --------
    >>> from sktime_segmetrics import CalinskiHarabasz
    >>> CalinskiHarabasz()([0, 0, 1, 1], X=[1, 3, 7, 9])
    18.0
    """

    _tags = {"lower_is_better": False}
    value_range = (0.0, math.inf)

    def _score(self, fit: Fit) -> float:
        _check_comparable(fit)
        if not fit.within.any():
            return math.inf
        # The degrees of freedom are counted by column, as some may lack values.
        freedom_between = np.maximum(fit.n_states - 1, 0).sum()
        freedom_within = fit.n_values.sum() - fit.n_states.sum()
        between = fit.between.sum() / freedom_between
        return float(between / fit.within.sum() * freedom_within)


class DaviesBouldin(BaseUnsupervisedMetric):
    r"""How much each state resembles the state that is most like it.

    Use it to check that no two states are alike, when there is no truth. It suits
    detectors that give a recurring state one label. For :math:`s` states, let
    :math:`c_i` be the centre of a state, and :math:`r_i` the mean distance of its
    samples from that centre:

    .. math:: \frac{1}{s} \sum_i \max_{j \ne i} \frac{r_i + r_j}{\| c_i - c_j \|}

    It is 0 or more, and lower is better. Two states with the same centre give infinity,
    unless both are constant. It is NaN for a single state, for a state per sample, and
    for a constant ``X``. It compares all pairs of states, and so refuses very many
    of them.

    Parameters
    ----------
    X : frame, Series, array or panel, optional
        The data to use in calls that pass no ``X``. If it is a panel of several series,
        ``y_pred`` has one label for each series.
    y : Series or array, optional
        The true labels that go with ``X``. A cross-validation needs both.

    See Also
    --------
    CalinskiHarabasz : Has no limit on the states.

    References
    ----------
    D. L. Davies and D. W. Bouldin, "A Cluster Separation Measure", IEEE TPAMI 1, 1979.

    Examples
    --------
    >>> from sktime_segmetrics import DaviesBouldin
    >>> round(DaviesBouldin()([0, 0, 1, 1], X=[1, 3, 7, 9]), 3)
    0.333
    """

    _tags = {"lower_is_better": True}
    value_range = (0.0, math.inf)

    def _score_case(self, case: Case) -> float:
        # Before X is read, so that the refusal comes at once.
        n_states = case.pred.as_segmentation().n_states
        if n_states > MAX_CENTRES:
            raise TooLargeError(
                f"DaviesBouldin takes at most {MAX_CENTRES:,} states, but y_pred has "
                f"{n_states:,}. Use CalinskiHarabasz or BIC."
            )
        return super()._score_case(case)

    def _score(self, fit: Fit) -> float:
        _check_comparable(fit)
        seen = fit.counts.any(axis=0)
        centres, radii = fit.means[:, seen], fit.mean_distances()[seen]
        worst = np.empty(len(radii))
        # The table of all pairs may not fit in memory, so take some rows at a time.
        step = max(2**16 // len(radii), 1)
        for start in range(0, len(radii), step):
            rows = np.arange(start, min(start + step, len(radii)))
            # fmax skips NaN: a column that a state lacks, and 0 / 0.
            squares = sum(np.fmax((c[rows, None] - c) ** 2, 0) for c in centres)
            with np.errstate(divide="ignore", invalid="ignore"):
                ratios = (radii[rows, None] + radii) / np.sqrt(squares)
            ratios[rows - start, rows] = 0  # a state is not compared with itself
            worst[rows] = np.fmax.reduce(ratios, axis=1)
        return float(worst.mean())


class BIC(BaseUnsupervisedMetric):
    r"""The fit of one mean per state, with a price for each parameter.

    Use it to choose the number of segments of one series, when there is no truth. It is
    the Bayesian information criterion of a Gaussian model that has a mean for each
    state and column, and a variance for each column. For :math:`n` samples, :math:`s`
    states and :math:`d` columns, with WGSS as in :class:`RSquaredIndex`:

    .. math:: \sum_c n \ln \frac{\mathrm{WGSS}_c}{n} + (s d + d) \ln n + P

    :math:`P` is the price of describing the labels, in the cheaper of two ways. The
    first lists the :math:`b` boundaries. It costs :math:`b \ln n`, plus
    :math:`2b \ln(s - 1)` if a state recurs. The second lists a label per sample, which
    suits rows in no order. It costs :math:`2nH + (s - 1) \ln n`, where :math:`H` is the
    entropy of the states' shares.

    It can be any number, and lower is better. Values for different series cannot be
    compared. Constant columns are left out, and the sum counts only the values that are
    not missing. A perfect fit stays finite, as its WGSS is taken to be the rounding
    error of TSS. If a column has more states than half of its values, too little spread
    is left to estimate a variance from, so its TSS is used.

    Parameters
    ----------
    X : frame, Series, array or panel, optional
        The data to use in calls that pass no ``X``. If it is a panel of several series,
        ``y_pred`` has one label for each series.
    y : Series or array, optional
        The true labels that go with ``X``. A cross-validation needs both.

    See Also
    --------
    RSquaredIndex : The fit, without a price.

    References
    ----------
    G. Schwarz, "Estimating the Dimension of a Model", Annals of Statistics 6, 1978.

    Examples
    --------
    >>> from sktime_segmetrics import BIC
    >>> round(BIC()([0, 0, 1, 1], X=[1, 3, 7, 9]), 3)
    5.545
    """

    _tags = {"lower_is_better": True}

    def _score(self, fit: Fit) -> float:
        varying = fit.total > 0  # a constant column says nothing
        n, total = fit.n_values[varying], fit.total[varying]
        # A perfect fit would have the logarithm of 0, so rounding sets a floor.
        unexplained = np.maximum(fit.within[varying] / total, np.finfo(float).eps ** 2)
        # A state of one value fits perfectly by construction. With this many states,
        # too few others are left to estimate the variance from.
        unexplained[2 * fit.n_states[varying] > n] = 1
        log_variance = np.log(unexplained / n) + np.log(total) - 2 * math.log(fit.scale)

        # Each column has a mean for each state, and one variance.
        parameters = (fit.pred.n_states + 1) * len(n)
        price = parameters * math.log(fit.pred.edges[-1])
        return float((n * log_variance).sum() + price + _price_of_labels(fit.pred))


def _price_of_labels(pred: Segmentation) -> float:
    """Return the price of the cheaper way to write down the state of each sample."""
    n, states = int(pred.edges[-1]), pred.n_states
    changes = len(run_starts(pred.segment_states)) - 1
    if changes < states:  # no state recurs, so the places of the changes say it all
        return changes * math.log(n)
    # Either give each change with the state after it, or each sample's state.
    by_changes = changes * (math.log(n) + 2 * math.log(states - 1))
    sizes = np.bincount(pred.segment_states, np.diff(pred.edges))
    by_samples = 2 * entropy(sizes, n) + (states - 1) * math.log(n)
    return min(by_changes, by_samples)


def _check_comparable(fit: Fit) -> None:
    """Refuse a fit that has no spread between its states, or none within them."""
    if fit.n_states.max() < 2:
        raise UndefinedError("It compares states, and y_pred has only one.")
    if (fit.n_states == fit.n_values).all():
        raise UndefinedError(
            "It needs a spread within states, and each has one sample."
        )
    if not fit.total.any():
        raise UndefinedError("It divides by a spread, and X is constant.")
