"""From a row per run to a ranking of detectors."""

import math
import reprlib
from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any

import pandas as pd

from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.metrics.base import view_of
from sktime_segmetrics.metrics.count_table import can_pool
from sktime_segmetrics.metrics.events import tolerances_of
from sktime_segmetrics.metrics.scoring import Metrics
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.runs.file_format import save_predictions
from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.stored import StoredPredictions, StoredRun
from sktime_segmetrics.studies.comparing import compare_pairs, score_table
from sktime_segmetrics.studies.entries import (
    Candidate,
    Entry,
    Runs,
    by_series,
    drawn_once,
    is_excused,
)
from sktime_segmetrics.studies.latex import LatexColumn, latex_table
from sktime_segmetrics.studies.pooling import is_pooled, pooled_confusion, pooled_report
from sktime_segmetrics.studies.statistics import in_rank_order, mean_ranks
from sktime_segmetrics.studies.summaries import Pooled, summary_of
from sktime_segmetrics.studies.tuned import best_overall, failures_of


@dataclass(frozen=True, eq=False, repr=False)
class BenchmarkResult:
    """What :func:`benchmark` returns: the scores of a study, and their summaries.

    In the summaries, the folds of a series are averaged first. A failed or undefined
    score counts as the worst value of the metric's range, which for a distance is
    infinite. Baselines other than "annotators" have no labels, and so no score under
    metrics such as ``Accuracy``, which compare labels.

    If some series has no true event, the event metrics are pooled and not averaged:
    their counts are added up over all series, and those sums are scored. With
    ``pooled=True``, that holds for every metric that can be pooled.
    A random baseline's score is the mean of its draws, but ranks and tests take one
    draw, as they would from a real detector.

    Attributes
    ----------
    scores : pd.DataFrame
        A row per run. The columns are ``detector``, ``series``, one per metric,
        ``fit_time``, ``pred_time`` and ``error``. With ``cv`` there is also ``fold``,
        and with a :class:`Tuned` detector the ``params`` that were chosen.
    metrics : dict
        The metrics, by name.
    predictions : dict
        What each run predicted, by ``(detector, series)`` or, with ``cv``, by
        ``(detector, series, fold)``. It is :class:`Events` for an anomaly detector, or
        if all metrics are event metrics. Otherwise it is a :class:`Segmentation`.
    """

    scores: pd.DataFrame
    metrics: Metrics
    predictions: dict[tuple[Hashable, ...], Segmentation | Events]
    _entries: dict[Hashable, Entry]
    _pool_all: bool

    @staticmethod
    def of(
        entries: dict[Hashable, Entry], metrics: Metrics, pool_all: bool
    ) -> "BenchmarkResult":
        """Lay out a study as a long table."""
        rows, predictions, as_events = [], {}, _only_events(metrics)
        is_tuned = any(entry.candidates for entry in entries.values())
        for name, entry in entries.items():
            for fold, run in entry.runs.items():
                row: dict[str, Any] = {"detector": name, "series": fold.series}
                if fold.test is not None:
                    row["fold"] = fold.number
                reading = run.prediction.reading
                if reading is not None:
                    predictions[tuple(row.values())] = reading.shown(as_events)
                row |= run.scores
                row["fit_time"] = run.prediction.fit_time
                row["pred_time"] = run.prediction.pred_time
                row["error"] = run.error
                if is_tuned:
                    row["params"] = entry.chosen.get(fold.series)
                rows.append(row)
        return BenchmarkResult(
            pd.DataFrame(rows), metrics, predictions, entries, pool_all
        )

    def select(
        self,
        detectors: Iterable[Hashable] | None = None,
        series: Iterable[Hashable] | None = None,
    ) -> "BenchmarkResult":
        """Return the result for some detectors or some series. Nothing is run again.

        Ranks and Holm's correction then cover only what is left. A :class:`Tuned`
        detector keeps the setting that the whole study has chosen for each series.

        Parameters
        ----------
        detectors : list of names, optional
            The rows to keep, baselines included. By default all.
        series : list of names, optional
            The series to keep. By default all.

        Examples
        --------
        >>> from sktime_segmetrics import Covering, LabelledSeries, benchmark
        >>> series = [LabelledSeries("a", 10, [5]), LabelledSeries("b", 10, [2])]
        >>> result = benchmark({"mine": {"a": [5], "b": []}}, series, Covering())
        >>> result.select(["mine"], ["a"]).leaderboard()["Covering"].to_dict()
        {'mine': 1.0}
        """
        all_series = by_series(self._folds)
        kept = set(_chosen(series, all_series, "series"))
        entries = {}
        for name in _chosen(detectors, self._entries, "detectors"):
            entries[name] = self._entries[name].on_series(kept)
        return BenchmarkResult.of(entries, self.metrics, self._pool_all)

    def per_series(self, metric: str | None = None) -> pd.DataFrame:
        """Return one metric's scores, with a row per series and a column per detector.

        Parameters
        ----------
        metric : str, optional
            The metric's name. By default the first.
        """
        name = self._name(metric)
        runs = {key: entry.runs for key, entry in self._entries.items()}
        return score_table(runs, name, self.metrics[name])

    def is_pooled(self, metric: str | None = None) -> bool:
        """Say whether a metric's summaries are pooled scores, and not means.

        Parameters
        ----------
        metric : str, optional
            The metric's name. By default the first.
        """
        return is_pooled(self.metrics[self._name(metric)], self._folds, self._pool_all)

    @property
    def _folds(self) -> Collection[Fold]:
        return next(iter(self._entries.values())).runs.keys()

    @property
    def _drawn_once(self) -> dict[Hashable, Runs]:
        return {key: drawn_once(entry.runs) for key, entry in self._entries.items()}

    def _summary(self, name: str) -> "tuple[pd.Series[float], pd.Series[float]]":
        """Return each detector's score under a metric, and half of its interval."""
        scores, halves = [], []
        for entry in self._entries.values():
            summary = summary_of(entry.runs, name, self.metrics[name], self._pool_all)
            scores.append(summary.score)
            halves.append(summary.half_width)
        return pd.Series(scores, self._detectors), pd.Series(halves, self._detectors)

    def leaderboard(self) -> pd.DataFrame:
        """Rank the detectors, best first by the first metric.

        Returns
        -------
        pd.DataFrame
            A row per detector. Each metric's mean stands under its name, and its mean
            rank under ``<metric>_rank``, with 1 the best. ``<metric>_low`` and
            ``<metric>_high`` are Student's 95% interval of the mean, cut to the
            metric's range. They are NaN if all series have the same score, or there is
            only one. ``failures`` counts the runs with an error, and
            ``time`` is a run's mean in seconds. ``saw_truth`` marks a row
            that has used the truth to predict, as an oracle or "even cuts" has.

            A pooled metric has its pooled score, and no rank. Its interval has the
            jackknife's standard error over the series.
        """
        summaries = {name: self._summary(name) for name in self.metrics}
        board = pd.DataFrame({name: scores for name, (scores, _) in summaries.items()})
        drawn = self._drawn_once
        for name, metric in self.metrics.items():
            board[f"{name}_rank"] = math.nan
            if not self.is_pooled(name):
                table = score_table(drawn, name, metric)
                board[f"{name}_rank"] = mean_ranks(table, metric.greater_is_better)
            _, half = summaries[name]
            board[f"{name}_low"] = (board[name] - half).clip(*metric.value_range)
            board[f"{name}_high"] = (board[name] + half).clip(*metric.value_range)

        failures, times = [], []
        for entry in self._entries.values():
            runs = entry.runs.values()
            failures.append(sum(run.failed for run in runs))
            times.append(pd.Series([run.prediction.seconds for run in runs]).mean())
        board["failures"], board["time"] = failures, times
        board["saw_truth"] = [entry.saw_truth for entry in self._entries.values()]

        first = self._name(None)
        ascending = [not self.metrics[first].greater_is_better, True, True]
        return board.sort_values(
            [first, f"{first}_rank", "failures"], ascending=ascending
        )

    def compare(
        self, metric: str | None = None, control: Hashable = None
    ) -> pd.DataFrame:
        """Test whether the detectors differ, pair by pair, over the series.

        The test is Wilcoxon's signed-rank test, two-sided. Series on which the two are
        tied are dropped. If at most 50 remain, the p-value is exact. Beyond, it is
        scipy's normal approximation, without a correction for continuity.

        A pooled metric gets a paired permutation test, which swaps the two detectors'
        counts series by series. It is exact if they differ on at most 14 series, and
        otherwise takes 9,999 seeded draws.

        Parameters
        ----------
        metric : str, optional
            The metric's name. By default the first.
        control : str, optional
            Test only the pairs with this detector, such as your own method. There are
            then fewer pairs to correct for.

        Returns
        -------
        pd.DataFrame
            A row per pair. ``first`` has the better mean rank, and ``second`` is the
            other. ``wins``, ``ties`` and ``losses`` count the series for ``first``, and
            ``difference`` is its mean score less the other's. ``p_holm`` is the
            ``p_value`` after Holm's correction for the number of pairs. For a pooled
            metric, ``first`` and ``difference`` go by the pooled scores.
        """
        name = self._name(metric)
        if control is not None and is_excused(self._entry(control).runs, name):
            raise ValueError(f"The control {control!r} has no score under {name}.")
        runs = self._drawn_once
        return compare_pairs(runs, name, self.metrics[name], control, self._pool_all)

    def to_latex(
        self, metrics: str | Sequence[str] | None = None, digits: int = 3
    ) -> str:
        """Return the leaderboard as a LaTeX table, which needs no package.

        Each cell has the mean, plus or minus half the width of Student's 95% interval.
        That may reach beyond the metric's range. The heading of a pooled metric says
        so. The baselines stand below a rule. A row that has seen the truth is marked
        with a star, and the best of the other rows is bold.

        Parameters
        ----------
        metrics : list of str, optional
            The names of the metrics to show. By default all.
        digits : int, default=3
            The number of decimals.
        """
        if isinstance(metrics, str):
            metrics = [metrics]
        names = [self._name(name) for name in metrics or self.metrics]
        ascending = not self.metrics[names[0]].greater_is_better
        board = self.leaderboard()
        board = board.sort_values(names[0], ascending=ascending, kind="stable")

        columns = []
        for name in names:
            title = f"{name} (pooled)" if self.is_pooled(name) else name
            higher = self.metrics[name].greater_is_better
            halves = self._summary(name)[1].loc[board.index]
            columns.append(LatexColumn(title, higher, list(board[name]), list(halves)))
        return latex_table(board["saw_truth"], self.baselines, columns, digits)

    def heading(self) -> str:
        """Return a sentence that says which summaries are means, and which pooled."""
        count = len(by_series(self._folds))
        pooled = [name for name in self.metrics if self.is_pooled(name)]
        if not pooled:
            return f"Means over {count} series."

        reason = ""
        if not self._pool_all:
            quiet = [fold for fold in self._folds if fold.is_quiet]
            which = "them" if quiet[0].test is None else "their folds"
            verb = "has" if len(quiet) == 1 else "have"
            reason = f", since {len(quiet)} of {which} {verb} no true event"
        if len(pooled) == len(self.metrics):
            return f"Pooled over {count} series{reason}."
        return f"Means over {count} series, but pooled for {', '.join(pooled)}{reason}."

    @property
    def baselines(self) -> list[Hashable]:
        """The names of the rows that are baselines, and not competitors."""
        return [name for name, entry in self._entries.items() if entry.is_baseline]

    def to_analysis(self, metric: str | None = None) -> pd.DataFrame:
        """Return one metric in the form that ``sktime.benchmarking.analysis`` takes.

        sktime takes lower to be better, so a metric of the other direction is negated.
        Its column is then ``neg_<metric>_mean`` in place of ``<metric>_mean``. This
        only lays out the scores. sktime's tests differ from :meth:`compare`, and its
        diagram from ``plot_ranks``. A pooled metric is refused.

        Parameters
        ----------
        metric : str, optional
            The metric's name. By default the first.
        """
        name = self._name(metric)
        check_has_ranks(self, name)
        higher = self.metrics[name].greater_is_better
        table = score_table(self._drawn_once, name, self.metrics[name])
        table = in_rank_order(table, higher)
        if higher:
            name, table = f"neg_{name}", -table
        table = table.rename_axis(index="validation_id", columns="model_id")
        frame = table.melt(value_name=f"{name}_mean", ignore_index=False).reset_index()
        return frame.astype(
            {"model_id": pd.CategoricalDtype(table.columns, ordered=True)}
        )

    def pooled(self) -> pd.DataFrame:
        """Return detectors by metrics, from counts that are summed over all series.

        A long series then weighs more than a short one. The class and event metrics,
        ``SegmentalF1``, and boundary precision, recall and F1 can be pooled. Other
        metrics are left out. A detector with a failed run gets NaN, since failing could
        raise its precision.

        If all series have the same annotators, each is pooled on their own and the
        scores are averaged. Otherwise each series gives the mean of its counts.
        """
        columns = {}
        for name, metric in self.metrics.items():
            if can_pool(metric):
                sums = [Pooled(e.runs, name, metric) for e in self._entries.values()]
                columns[name] = [math.nan if s.has_failure else s.score for s in sums]
        if not columns:
            raise ValueError(
                f"None of {[*self.metrics]} can be pooled. Score with a class or event "
                "metric, SegmentalF1, or boundary precision, recall or F1."
            )
        first = next(iter(columns))
        return pd.DataFrame(columns, self._detectors).sort_values(
            first, ascending=not self.metrics[first].greater_is_better, kind="stable"
        )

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
        return pooled_confusion(self._entry(detector), use_loc).matrix()

    def class_report(self, detector: Hashable, use_loc: bool = False) -> pd.DataFrame:
        """Return a detector's :func:`class_report` over all series.

        Parameters
        ----------
        detector, use_loc
            As in :meth:`confusion_matrix`.
        """
        return pooled_confusion(self._entry(detector), use_loc).report()

    def event_report(self, detector: Hashable, use_loc: bool = False) -> pd.DataFrame:
        """Return a detector's :func:`event_report` over all series.

        Its ``before``, ``after``, ``merge`` and ``split`` are those of the first event
        metric that has them. The first column is ``series``, and with ``cv`` the second
        is ``fold``. A run that has failed has missed all its events.

        Parameters
        ----------
        detector : str
            Its name.
        use_loc : bool, default=False
            Measure delays on each ``X.index``. Otherwise count samples.
        """
        entry = self._entry(detector)
        if not entry.predicts_once:
            raise ValueError(f"{detector!r} is a mean over many predictions.")
        return pooled_report(entry.runs, tolerances_of(self.metrics.values()), use_loc)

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
        candidates = self._candidates(name)
        params = best_overall(candidates, self.metrics, self._pool_all)
        if params is None:
            raise ValueError(
                f"Every candidate of {name!r} failed on every series. "
                f"{failures_of(candidates)}"
            )
        return dict(params)

    def tuning(self, name: Hashable) -> pd.DataFrame:
        """Return how each setting of a :class:`Tuned` detector did on all series.

        Parameters
        ----------
        name : str
            The name of the detector.

        Returns
        -------
        pd.DataFrame
            A row per setting, in the order of the grid. It has the parameters, the
            score of each metric, and ``failures``. These are the scores that the choice
            went by. So a failed run is left out of a pooled score, and out of a mean in
            which it would count as infinite. The fewest such failures then come first.
        """
        candidates = self._candidates(name)
        rows = []
        for _, runs in candidates:
            row = {}
            for title, metric in self.metrics.items():
                summary = summary_of(runs, title, metric, self._pool_all)
                row[title] = summary.tuning_score
            rows.append(row | {"failures": sum(run.failed for run in runs.values())})
        params = pd.DataFrame([each.params for each in candidates], dtype=object)
        # A column with a None stays as it is, or pandas would make that a NaN.
        for title in params.columns[params.notna().all()]:
            params[title] = params[title].infer_objects()
        return pd.concat([params, pd.DataFrame(rows)], axis=1)

    def _candidates(self, name: Hashable) -> list[Candidate]:
        candidates = self._entry(name).candidates
        if not candidates:
            raise ValueError(f"{name!r} is not a Tuned detector.")
        return candidates

    def save(self, path: str | PathLike[str]) -> None:
        """Write every prediction, with its times or its error, to one JSON file.

        :func:`load_predictions` reads it. The baselines "random cuts", "random alarms"
        and "annotators" are means over many predictions, so they are left out.

        Parameters
        ----------
        path : str or path
            The file, which is replaced in one step.
        """
        detectors, as_events = {}, _only_events(self.metrics)
        for name, entry in self._entries.items():
            if not entry.predicts_once:
                continue
            runs: dict[Hashable, list[StoredRun]] = {}
            for fold, run in entry.runs.items():
                stored = StoredRun.of(run.prediction, fold)
                runs.setdefault(fold.series, []).append(stored)
            detectors[name] = StoredPredictions(
                runs, entry.is_baseline, entry.saw_truth, as_events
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
        board = self.leaderboard()
        columns = [*self.metrics, "failures"]
        if board["saw_truth"].any():
            columns.append("saw_truth")
        table = str(board[columns].round(3))
        if self._pool_all or any(map(self.is_pooled, self.metrics)):
            return f"{self.heading()}\n{table}"
        return table


def check_has_ranks(result: BenchmarkResult, name: str) -> None:
    """Refuse to rank detectors series by series, under a metric that is pooled."""
    if result.is_pooled(name):
        raise ValueError(
            f"{name} is pooled here, and so has no ranks. Test it with compare. For "
            "ranks, leave out pooled=True and, for an event metric, keep only the "
            "series with events by select(series=...)."
        )


def input_errors(
    result: BenchmarkResult, detector: Hashable
) -> Iterator[tuple[Hashable, InputError]]:
    """Yield each series on which a metric could not read a prediction, and why."""
    for fold, run in result._entries[detector].runs.items():
        for error in run.metric_errors.values():
            if isinstance(error, InputError):
                yield fold.series, error


def _only_events(metrics: Metrics) -> bool:
    return all(view_of(metric) is View.EVENTS for metric in metrics.values())


def _chosen(names: Any, known: Collection[Hashable], what: str) -> list[Hashable]:
    """Return the names that ``select`` was given, which may be one or None for all."""
    if names is None:
        return list(known)
    is_one = isinstance(names, str) or not isinstance(names, Iterable)
    is_tuple_name = isinstance(names, tuple) and names in known
    if is_one or is_tuple_name:
        names = [names]
    chosen = list(names)
    if not chosen:
        raise ValueError(f"{what} is empty, so nothing would be left.")
    for name in chosen:
        if name not in known:
            raise ValueError(
                f"{what} has {name!r}, which is not in the study. It has "
                f"{reprlib.repr(list(known))}."
            )
    return chosen
