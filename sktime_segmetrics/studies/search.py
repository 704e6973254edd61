"""Choose a detector's parameters by a metric."""

import math
from typing import Any

import numpy as np
import pandas as pd
from sktime.detection.base import BaseDetector

from sktime_segmetrics.convert.columns import as_pandas
from sktime_segmetrics.metrics.scoring import Metrics, Scoring, named_metrics
from sktime_segmetrics.metrics.unsupervised import BIC
from sktime_segmetrics.model.panel import is_panel
from sktime_segmetrics.runs.backends import Backend
from sktime_segmetrics.runs.folds import Splitter, make_folds
from sktime_segmetrics.runs.predicting import predict_all
from sktime_segmetrics.runs.running import truth_for
from sktime_segmetrics.studies.entries import Candidate
from sktime_segmetrics.studies.grids import Grid, settings
from sktime_segmetrics.studies.score_runs import (
    choose_metrics,
    default_metrics,
    score_run,
    worth_running,
)
from sktime_segmetrics.studies.summaries import summary_of


class DetectorGridSearch(BaseDetector):
    """A detector that tries a grid of parameters, and predicts with the best.

    Each candidate is scored as :func:`evaluate` would score it. Where it fails, or
    scores NaN, it gets the worst score. Among equal candidates the first wins.

    Parameters
    ----------
    detector : sktime detector
        The detector to tune. Its pretraining is kept.
    param_grid : dict, or list of dict
        The values to try, by parameter name, as scikit-learn takes them.
    scoring : metric, or list or mapping of metrics, optional
        The first one decides. By default it is ``Covering`` in ``fit(X, y)``, or
        ``EventF1`` if ``y`` is :class:`Events`, and ``BIC`` in ``fit(X)``.
    backend, backend_params : optional
        As in :func:`benchmark`.
    cv : sktime splitter, optional
        Score by the mean over its folds. A supervised detector needs one.

    Attributes
    ----------
    best_params_ : dict
        The best candidate's parameters.
    best_score_ : float
        Its score, with the metric's own sign.
    best_estimator_ : sktime detector
        That candidate, fitted to all of ``X``.
    tuned_on_truth_ : bool
        Whether a supervised metric chose it.
    cv_results_ : pd.DataFrame
        A row per candidate: ``params``, ``mean_test_<metric>``,
        ``rank_test_<metric>``, ``mean_fit_time``, ``mean_pred_time`` and ``error``.

    See Also
    --------
    Tuned : Tune across many series.

    Examples
    --------
    >>> import pandas as pd
    >>> from sktime.detection.dummy import DummyRegularChangePoints
    >>> from sktime_segmetrics import DetectorGridSearch
    >>> search = DetectorGridSearch(DummyRegularChangePoints(), {"step_size": [3, 11]})
    >>> search.fit(pd.Series(range(20)), y=[10]).best_params_
    {'step_size': 11}
    """

    _tags: dict[str, Any] = {
        "authors": "sktime-segmetrics developers",
        "maintainers": "sktime-segmetrics developers",
        "learning_type": "unsupervised",
        "capability:multivariate": True,
        "capability:missing_values": True,
        "X_inner_mtype": ["pd.DataFrame", "pd.Series"],
    }
    # Under cv, fit gets the truth as it was read. A frame of change points would lose
    # the labels, which the metric may need.
    fits_on_readings = True

    def __init__(
        self,
        detector: BaseDetector,
        param_grid: Grid,
        scoring: Scoring | None = None,
        backend: str | None = None,
        backend_params: dict[str, Any] | None = None,
        cv: Splitter | None = None,
    ) -> None:
        self.detector = detector
        self.param_grid = param_grid
        self.scoring = scoring
        self.backend = backend
        self.backend_params = backend_params
        self.cv = cv
        super().__init__()  # type: ignore[no-untyped-call]
        if not isinstance(detector, BaseDetector):
            raise TypeError(
                f"detector must be an sktime detector, but is {detector!r}."
            )
        shared = ["task", "learning_type", "distribution_type", "property:randomness"]
        shared += ["capability:multivariate", "capability:missing_values"]
        shared += ["capability:pretrain"]
        self.clone_tags(detector, shared)
        metrics = {} if scoring is None else named_metrics(scoring)
        if any(metric.get_tag("requires_y_true") for metric in metrics.values()):
            self.set_tags(learning_type="supervised")

    def _pretrain(self, X: Any, y: Any = None) -> "DetectorGridSearch":
        self.pretrained_detector_ = self._base().clone().pretrain(X, y)
        return self

    def _base(self) -> Any:
        return getattr(self, "pretrained_detector_", self.detector)

    def fit(self, X: Any, y: Any = None) -> "DetectorGridSearch":
        """Try each candidate on one series, and fit the best to it.

        Parameters
        ----------
        X : frame, Series or array
            The series.
        y : segmentation, or mapping from annotator to segmentation, optional
            The truth.
        """
        if is_panel(X):
            raise ValueError(
                "X holds several series, and DetectorGridSearch tunes on one. Give "
                "benchmark a Tuned(detector, param_grid), with datasets.from_panel."
            )
        super().fit(as_pandas(X, exact=False), y)  # type: ignore[no-untyped-call]
        return self

    def _fit(self, X: Any, y: Any = None) -> "DetectorGridSearch":
        folds = make_folds(None, X, y, self.cv)
        scoring = self.scoring
        if scoring is None:
            scoring = next(iter(default_metrics(folds).values()))
        metrics = choose_metrics(scoring, folds)
        folds = worth_running(folds, metrics)

        grid, variants = zip(*settings(self._base(), self.param_grid), strict=True)
        backend = Backend(self.backend, self.backend_params)
        predictions = predict_all(dict(enumerate(variants)), folds, backend)
        candidates = []
        for number, params in enumerate(grid):
            runs = {f: score_run(metrics, f, predictions[number, f]) for f in folds}
            candidates.append(Candidate(params, runs))
        self.cv_results_ = results = _tabulate(candidates, metrics)

        first = next(iter(metrics))
        if results[f"mean_test_{first}"].isna().all():
            cause = next(iter(results["error"].dropna()), "It is undefined for all.")
            raise ValueError(f"No candidate has a score for {first}. {cause}")
        best = int(results[f"rank_test_{first}"].argmin())
        self.best_params_ = grid[best]
        self.best_score_ = float(results[f"mean_test_{first}"].iloc[best])
        self.tuned_on_truth_ = bool(metrics[first].get_tag("requires_y_true"))
        # It is fitted as it was scored: with the truth only if there were folds.
        chosen = variants[best].configure(self._base().clone())
        seen = truth_for(chosen, {} if self.cv is None else folds[0].truths)
        self.best_estimator_ = chosen.fit(X.copy(), seen)
        return self

    def _predict(self, X: Any) -> Any:
        return self.best_estimator_.predict(X)

    @classmethod
    def get_test_params(cls, parameter_set: str = "default") -> list[dict[str, Any]]:
        """Return parameter sets for sktime's conformance checks."""
        from sktime.detection.dummy import DummyRegularChangePoints
        from sktime.detection.moving_window import MovingWindow

        return [
            {
                "detector": MovingWindow(bandwidth=3),
                "param_grid": {"penalty": [1.0, 9.0]},
            },
            {
                "detector": DummyRegularChangePoints(),
                "param_grid": {"step_size": [3, 4]},
                "scoring": BIC(),
            },
        ]


def _tabulate(candidates: list[Candidate], metrics: Metrics) -> pd.DataFrame:
    """Sum up each candidate's folds. One that has no score at all gets NaN."""
    results = pd.DataFrame({"params": [params for params, _ in candidates]})
    for name, metric in metrics.items():
        means, keys = [], []
        for _, runs in candidates:
            summary = summary_of(runs, name, metric)
            no_score = all(math.isnan(run.scores[name]) for run in runs.values())
            means.append(math.nan if no_score else summary.score)
            keys.append(summary.sort_key)
        ranks = [1 + sum(other > own for other in keys) for own in keys]
        results[f"mean_test_{name}"], results[f"rank_test_{name}"] = means, ranks

    fit_times, pred_times, errors = [], [], []
    for _, runs in candidates:
        fit_times.append(np.mean([run.prediction.fit_time for run in runs.values()]))
        pred_times.append(np.mean([run.prediction.pred_time for run in runs.values()]))
        errors.append(next((run.error for run in runs.values() if run.error), None))
    return results.assign(
        mean_fit_time=fit_times, mean_pred_time=pred_times, error=pd.Series(errors)
    )
