"""Choose a detector's parameters by a metric."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid
from sktime.detection.base import BaseDetector

from sktime_segmetrics.metrics.overlap import Covering
from sktime_segmetrics.metrics.scoring import Metrics, Scoring, named_metrics
from sktime_segmetrics.metrics.unsupervised import BIC
from sktime_segmetrics.runs.backends import run_all
from sktime_segmetrics.runs.folds import make_folds, truth_for
from sktime_segmetrics.runs.jobs import Job, Outcome
from sktime_segmetrics.studies.evaluate import choose_metrics


class DetectorGridSearch(BaseDetector):
    """A detector that tries a grid of parameters, and predicts with the best.

    Each candidate is scored as :func:`evaluate` would. One that fails, or scores
    NaN, is never picked; among equals the first wins.

    Parameters
    ----------
    detector : sktime detector
        The detector to tune.
    param_grid : dict, or list of dict
        The values to try, by parameter name, as scikit-learn takes them.
    scoring : metric, or list or mapping of metrics, optional
        The first one decides. By default ``Covering`` in ``fit(X, y)``, and
        ``BIC`` in ``fit(X)``.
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
    cv_results_ : pd.DataFrame
        A row per candidate: ``params``, ``mean_test_<metric>``,
        ``rank_test_<metric>``, ``mean_fit_time``, ``mean_pred_time`` and ``error``.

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
    # Frames of change points would lose the states, which a metric may ask about.
    _takes_segmentations = True

    def __init__(
        self,
        detector: BaseDetector,
        param_grid: dict[str, Any] | list[dict[str, Any]],
        scoring: Scoring | None = None,
        backend: str | None = None,
        backend_params: dict[str, Any] | None = None,
        cv: Any = None,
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
        self.clone_tags(detector, shared)
        metrics = {} if scoring is None else named_metrics(scoring)
        if any(metric.get_tag("requires_y_true") for metric in metrics.values()):
            self.set_tags(learning_type="supervised")

    def _fit(self, X: Any, y: Any = None) -> "DetectorGridSearch":
        scoring = self.scoring
        if scoring is None:
            scoring = BIC() if y is None else Covering()
        metrics = choose_metrics(scoring, unlabelled="y" if y is None else None)
        grid = list(ParameterGrid(self.param_grid))
        if not grid:
            raise ValueError("param_grid is empty, so there is nothing to choose from.")
        candidates = [self._candidate(params) for params in grid]
        folds = make_folds(X, y, self.cv)
        jobs = [Job(each, fold, metrics) for each in candidates for fold in folds]
        outcomes = run_all(jobs, self.backend, self.backend_params, progress=False)
        self.cv_results_ = results = _tabulate(grid, outcomes, metrics)

        first = next(iter(metrics))
        if results[f"mean_test_{first}"].isna().all():
            raise ValueError(
                f"No candidate has a score for {first}. "
                + next(iter(results["error"].dropna()), "It is undefined for all.")
            )
        best = int(results[f"rank_test_{first}"].argmin())
        self.best_params_ = grid[best]
        self.best_score_ = float(results[f"mean_test_{first}"].iloc[best])
        # It is fitted as it was scored: with the truth only if there were folds.
        seen = truth_for(candidates[best], {} if self.cv is None else folds[0].truths)
        self.best_estimator_ = candidates[best].fit(X, seen)
        return self

    def _candidate(self, params: dict[str, Any]) -> Any:
        """Return the detector with these parameters, or one that fails as it does."""
        try:
            # The values are cloned too, so that fitting changes no object of the grid.
            return self.detector.clone().set_params(**clone(params, safe=False))
        except Exception as error:
            return partial(_fail, error)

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


def _fail(error: Exception, X: Any) -> None:
    raise error


def _tabulate(
    grid: list[dict[str, Any]], outcomes: list[Outcome], metrics: Metrics
) -> pd.DataFrame:
    """Average each candidate's folds. One NaN among them makes the mean NaN."""
    folds = len(outcomes) // len(grid)
    values = np.array([[*o.scores, o.fit_time, o.pred_time] for o in outcomes])
    *scores, fit_time, pred_time = values.reshape(len(grid), folds, -1).mean(axis=1).T
    results = pd.DataFrame({"params": grid})
    for (name, metric), means in zip(metrics.items(), scores, strict=True):
        results[f"mean_test_{name}"] = means
        ranks = pd.Series(means).rank(
            method="min", ascending=not metric.greater_is_better, na_option="bottom"
        )
        results[f"rank_test_{name}"] = ranks.astype(int)
    errors = [
        next((o.error for o in outcomes[i : i + folds] if o.error), None)
        for i in range(0, len(outcomes), folds)
    ]
    return results.assign(
        mean_fit_time=fit_time, mean_pred_time=pred_time, error=pd.Series(errors)
    )
