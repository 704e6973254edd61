"""From a row per run to a ranking of detectors."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.metrics.scoring import Metrics
from sktime_segmetrics.model.segmentation import Segmentation

_RESAMPLES = 2000


@dataclass(frozen=True, eq=False, repr=False)
class BenchmarkResult:
    """What :func:`benchmark` returns.

    In every summary a failed or undefined score counts as the worst of the
    metric's range, which for a distance is infinite, and folds are averaged first.

    Attributes
    ----------
    scores : pd.DataFrame
        A row per run: ``detector``, ``series``, with ``cv`` also ``fold``, a column
        per metric, ``fit_time``, ``pred_time`` and ``error``.
    metrics : dict
        The metrics, by name.
    predictions : dict
        The :class:`Segmentation` of each run that gave one, by ``(detector,
        series)`` or, with ``cv``, by ``(detector, series, fold)``.
    """

    scores: pd.DataFrame
    metrics: Metrics
    predictions: dict[tuple[Hashable, ...], Segmentation]

    def per_series(self, metric: str | None = None) -> pd.DataFrame:
        """Return a metric's scores as series by detectors; by default the first's."""
        name = self._name(metric)
        low, high = self.metrics[name].value_range
        worst = low if self.metrics[name].greater_is_better else high
        rows, series = pd.factorize(self.scores["series"], use_na_sentinel=False)
        columns, detectors = pd.factorize(self.scores["detector"])
        sums, counts = np.zeros((2, len(series), len(detectors)))
        np.add.at(sums, (rows, columns), self.scores[name].fillna(worst).to_numpy())
        np.add.at(counts, (rows, columns), 1)
        means = np.divide(sums, counts, out=np.full_like(sums, worst), where=counts > 0)
        return pd.DataFrame(
            means, pd.Index(series, name="series"), pd.Index(detectors, name="detector")
        )

    def leaderboard(self, seed: int = 0) -> pd.DataFrame:
        """Rank the detectors, best first by the first metric.

        Parameters
        ----------
        seed : int, default=0
            The seed of the bootstrap, which draws the series anew 2,000 times.

        Returns
        -------
        pd.DataFrame
            By detector: each metric's mean under its name; ``<metric>_rank``, its
            mean rank, with 1 the best; ``<metric>_low`` and ``<metric>_high``, the
            mean's 95% interval; and ``failures``, the runs with an error.
        """
        means, details = {}, {}
        for name, metric in self.metrics.items():
            table = self.per_series(name)
            means[name] = table.mean()
            ranks = table.rank(axis=1, ascending=not metric.greater_is_better)
            details[f"{name}_rank"] = ranks.mean()
            details[f"{name}_low"], details[f"{name}_high"] = _interval(table, seed)
        board = pd.DataFrame(means | details)
        failed = self.scores["error"].notna()
        board["failures"] = failed.groupby(self.scores["detector"], sort=False).sum()
        first = self._name(None)
        ascending = [not self.metrics[first].greater_is_better, True, True]
        return board.sort_values(
            [first, f"{first}_rank", "failures"], ascending=ascending
        )

    def to_analysis(self, metric: str | None = None) -> pd.DataFrame:
        """Return one metric in the form that ``sktime.benchmarking.analysis`` takes.

        sktime takes lower to be better, so a metric of the other direction is
        negated, and its column is ``neg_<metric>_mean`` in place of
        ``<metric>_mean``. The analysers are then right with their defaults.

        Parameters
        ----------
        metric : str, optional
            The metric's name. By default the first.
        """
        name = self._name(metric)
        table = self.per_series(name)
        if self.metrics[name].greater_is_better:
            name, table = f"neg_{name}", -table
        table = table.rename_axis(index="validation_id", columns="model_id")
        return table.melt(value_name=f"{name}_mean", ignore_index=False).reset_index()

    def _name(self, metric: str | None) -> str:
        if metric is not None and metric not in self.metrics:
            raise ValueError(
                f"metric must be one of {[*self.metrics]}, but is {metric!r}."
            )
        return next(iter(self.metrics)) if metric is None else metric

    def __repr__(self) -> str:
        return str(self.leaderboard()[[*self.metrics, "failures"]].round(3))


def _interval(table: pd.DataFrame, seed: int) -> "list[pd.Series[Any]]":
    rng, values = np.random.default_rng(seed), table.to_numpy().T
    draws = (rng.integers(len(table), size=len(table)) for _ in range(_RESAMPLES))
    means = [values.take(draw, axis=1).mean(axis=1) for draw in draws]
    # Without interpolation, which would turn an infinite mean into NaN.
    ends = np.quantile(means, [0.025, 0.975], axis=0, method="nearest")
    return [pd.Series(end, table.columns) for end in ends]
