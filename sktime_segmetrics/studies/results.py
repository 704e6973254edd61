"""From a row per run to a ranking of detectors."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.explaining.tables import matrix_of, report_of
from sktime_segmetrics.metrics.base import worst_score
from sktime_segmetrics.metrics.counting import CountingMetric, pooled_score
from sktime_segmetrics.metrics.scoring import Metrics
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.runs.saving import save_predictions
from sktime_segmetrics.runs.storage import StoredPredictions, StoredRun
from sktime_segmetrics.studies.pooling import class_counts, tallies
from sktime_segmetrics.studies.scores import Entry
from sktime_segmetrics.studies.statistics import (
    bootstrap_intervals,
    compare_pairs,
    in_rank_order,
    mean_ranks,
)


@dataclass(frozen=True, eq=False, repr=False)
class BenchmarkResult:
    """What :func:`benchmark` returns.

    In every summary a failed or undefined score counts as the worst of the
    metric's range, which for a distance is infinite, and folds are averaged first.
    A baseline without labels has no score, and no rank, under a metric of names.
    Nor has a detector that predicts no gap where a truth has some.

    Attributes
    ----------
    scores : pd.DataFrame
        A row per run: ``detector``, ``series``, with ``cv`` also ``fold``, a column
        per metric, ``fit_time``, ``pred_time``, ``error`` and, if a detector is
        :class:`Tuned`, the ``params`` chosen.
    metrics : dict
        The metrics, by name.
    predictions : dict
        The :class:`Segmentation` of each run that gave one, by ``(detector,
        series)`` or, with ``cv``, by ``(detector, series, fold)``.
    """

    scores: pd.DataFrame
    metrics: Metrics
    predictions: dict[tuple[Hashable, ...], Segmentation]
    _entries: dict[Hashable, Entry]

    @staticmethod
    def of(entries: dict[Hashable, Entry], metrics: Metrics) -> "BenchmarkResult":
        """Lay out a study as a long table."""
        records, predictions = [], {}
        for name, entry in entries.items():
            for fold, row in entry.rows.items():
                scores, prediction, error = row.scores, row.prediction, row.error
                run: dict[str, Any] = {"detector": name, "series": fold.series}
                if fold.test is not None:
                    run["fold"] = fold.number
                if prediction.segmentation is not None:
                    predictions[tuple(run.values())] = prediction.segmentation
                run |= dict(zip(metrics, scores, strict=True))
                run |= {
                    "fit_time": prediction.fit_time,
                    "pred_time": prediction.pred_time,
                }
                records.append(
                    run | {"error": error, "params": entry.params.get(fold.series)}
                )
        table = pd.DataFrame(records)
        if not any(entry.params for entry in entries.values()):
            del table["params"]
        return BenchmarkResult(table, metrics, predictions, entries)

    def per_series(self, metric: str | None = None) -> pd.DataFrame:
        """Return a metric's scores as series by detectors; by default the first's."""
        name = self._name(metric)
        worst = worst_score(self.metrics[name])
        rows, series = pd.factorize(self.scores["series"], use_na_sentinel=False)
        columns, detectors = pd.factorize(self.scores["detector"])
        sums, counts = np.zeros((2, len(series), len(detectors)))
        np.add.at(sums, (rows, columns), self.scores[name].fillna(worst).to_numpy())
        np.add.at(counts, (rows, columns), 1)
        means = np.divide(sums, counts, out=np.full_like(sums, worst), where=counts > 0)
        lacking = [name in self._entries[each].lacks for each in detectors]
        means[:, lacking] = np.nan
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
            mean's 95% interval; ``failures``, the runs with an error; ``time``, a
            run's mean seconds; and ``saw_truth``, which marks an oracle :class:`Tuned`
            and the baselines other than "no change".
        """
        tables = {name: self.per_series(name) for name in self.metrics}
        board = self._ranking(tables)
        ends = bootstrap_intervals(
            np.array([t[board.index].T for t in tables.values()]), seed
        )
        columns = list(tables)
        for name, low, high in zip(tables, *ends, strict=True):
            board[f"{name}_low"], board[f"{name}_high"] = low, high
            columns += [f"{name}_{part}" for part in ("rank", "low", "high")]
        return board[[*columns, "failures", "time", "saw_truth"]]

    def _ranking(self, tables: dict[str, pd.DataFrame]) -> pd.DataFrame:
        """Return the leaderboard without its intervals, which take time to draw."""
        board = pd.DataFrame({name: table.mean() for name, table in tables.items()})
        for name, table in tables.items():
            board[f"{name}_rank"] = mean_ranks(
                table, self.metrics[name].greater_is_better
            )
        entries = self._entries.values()
        board["failures"] = [entry.failures for entry in entries]
        times = (
            [r.prediction.fit_time + r.prediction.pred_time for r in e.rows.values()]
            for e in entries
        )
        board["time"] = [pd.Series(each).mean() for each in times]
        board["saw_truth"] = [entry.saw_truth for entry in entries]
        first = self._name(None)
        ascending = [not self.metrics[first].greater_is_better, True, True]
        return board.sort_values(
            [first, f"{first}_rank", "failures"], ascending=ascending
        )

    def compare(self, metric: str | None = None) -> pd.DataFrame:
        """Test each pair of detectors against each other, over the series.

        Parameters
        ----------
        metric : str, optional
            The metric's name. By default the first.

        Returns
        -------
        pd.DataFrame
            A row per pair: ``first``, the one with the better mean rank, and
            ``second``; the series that ``first`` ``wins``, ``ties`` and ``losses``;
            ``difference``, its mean score less the other's; the two-sided Wilcoxon
            ``p_value``, which is 1 if all are ties; and ``p_holm``, the same
            corrected for the number of pairs.
        """
        name = self._name(metric)
        return compare_pairs(
            self.per_series(name), self.metrics[name].greater_is_better
        )

    @property
    def baselines(self) -> list[Hashable]:
        """The names of the rows that are baselines, and not competitors."""
        return [name for name, entry in self._entries.items() if entry.is_baseline]

    def to_analysis(self, metric: str | None = None) -> pd.DataFrame:
        """Return one metric in the form that ``sktime.benchmarking.analysis`` takes.

        sktime takes lower to be better, so a metric of the other direction is
        negated, and its column is ``neg_<metric>_mean`` in place of
        ``<metric>_mean``. The analysers are then right with their defaults.
        ``model_id`` is ordered by mean rank, without which sktime's diagram joins the
        wrong detectors.

        Parameters
        ----------
        metric : str, optional
            The metric's name. By default the first.
        """
        name = self._name(metric)
        table = in_rank_order(
            self.per_series(name), self.metrics[name].greater_is_better
        )
        if self.metrics[name].greater_is_better:
            name, table = f"neg_{name}", -table
        table = table.rename_axis(index="validation_id", columns="model_id")
        frame = table.melt(value_name=f"{name}_mean", ignore_index=False).reset_index()
        return frame.astype(
            {"model_id": pd.CategoricalDtype(table.columns, ordered=True)}
        )

    def pooled(self) -> pd.DataFrame:
        """Return detectors by metrics, from counts that are summed over all series.

        The class metrics, ``SegmentalF1``, and boundary precision, recall and F1 can
        be pooled; other metrics are left out. A failed run has missed everything.
        Series that all have the same annotators are pooled for each, and the scores
        averaged. Otherwise each series gives the mean of its annotators' counts.
        """
        metrics = {
            n: m for n, m in self.metrics.items() if isinstance(m, CountingMetric)
        }
        if not metrics:
            raise ValueError(
                f"None of {[*self.metrics]} can be pooled. Score with a class metric, "
                "SegmentalF1, or boundary precision, recall or F1."
            )
        table = pd.DataFrame(math.nan, self._detectors, list(metrics))
        for i, entry in enumerate(self._entries.values()):
            for j, (name, metric) in enumerate(metrics.items()):
                if name not in entry.lacks:
                    table.iloc[i, j] = pooled_score(metric, tallies(metric, entry))
        first = next(iter(metrics))
        return table.sort_values(first, ascending=False, kind="stable")

    def confusion_matrix(
        self, detector: Hashable, use_loc: bool = False
    ) -> pd.DataFrame:
        """Return a detector's :func:`confusion_matrix` over all series.

        Parameters
        ----------
        detector : str
            Its name. What its failed runs have missed is under "(failed)".
        use_loc : bool, default=False
            Measure lengths on each ``X.index``. Otherwise count samples.
        """
        return matrix_of(*class_counts(self._entry(detector), use_loc))

    def class_report(self, detector: Hashable, use_loc: bool = False) -> pd.DataFrame:
        """Return a detector's :func:`class_report` over all series.

        Parameters
        ----------
        detector, use_loc
            As in :meth:`confusion_matrix`.
        """
        return report_of(*class_counts(self._entry(detector), use_loc))

    @property
    def _detectors(self) -> "pd.Index[Any]":
        return pd.Index(list(self._entries), name="detector", tupleize_cols=False)

    def best_params(self, name: Hashable) -> dict[str, Any]:
        """Return the candidate that is best over all series, for use on new data.

        Parameters
        ----------
        name : str
            The name of a :class:`Tuned` detector.
        """
        if (params := self._entry(name).best_params) is None:
            raise ValueError(f"{name!r} is not a Tuned detector.")
        return dict(params)

    def save(self, path: str | PathLike[str]) -> None:
        """Write every prediction, with its times or its error, to one JSON file.

        :func:`load_predictions` reads it. "random cuts" and "annotators" are means
        over many predictions, and are left out: ask for them again.

        Parameters
        ----------
        path : str or path
            The file, which is replaced in one step.
        """
        detectors = {}
        for name, entry in self._entries.items():
            if entry.cases is None:
                runs: dict[Hashable, list[StoredRun]] = {}
                for fold, row in entry.rows.items():
                    runs.setdefault(fold.series, []).append(
                        StoredRun.of(row.prediction, fold)
                    )
                detectors[name] = StoredPredictions(
                    runs, entry.is_baseline, entry.saw_truth
                )
        save_predictions(path, detectors)

    def _entry(self, name: Hashable) -> Entry:
        if name not in self._entries:
            raise ValueError(f"The detectors are {[*self._entries]}, and not {name!r}.")
        return self._entries[name]

    def _name(self, metric: str | None) -> str:
        if metric is not None and metric not in self.metrics:
            raise ValueError(
                f"metric must be one of {[*self.metrics]}, but is {metric!r}."
            )
        return next(iter(self.metrics)) if metric is None else metric

    def __repr__(self) -> str:
        board = self._ranking({name: self.per_series(name) for name in self.metrics})
        marks = ["saw_truth"] if board["saw_truth"].any() else []
        return str(board[[*self.metrics, "failures", *marks]].round(3))
