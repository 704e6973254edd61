"""Test whether the detectors of a study differ, pair by pair."""

from collections.abc import Hashable
from itertools import combinations

import numpy as np
import pandas as pd

from sktime_segmetrics.metrics.base import BaseSegmentationMetric
from sktime_segmetrics.studies.entries import Runs, is_excused, series_means
from sktime_segmetrics.studies.pooling import counts_by_series, is_pooled
from sktime_segmetrics.studies.statistics import (
    DIGITS,
    differences_of,
    holm,
    in_rank_order,
    swap_test,
    wilcoxon,
)
from sktime_segmetrics.studies.summaries import Pooled

_COLUMNS = ["first", "second", "wins", "ties", "losses", "difference", "p_value"]


def score_table(
    detectors: dict[Hashable, Runs], name: str, metric: BaseSegmentationMetric
) -> pd.DataFrame:
    """Return one metric's scores, with a row per series and a column per detector."""
    means = [series_means(runs, name, metric) for runs in detectors.values()]
    series = pd.Index(list(means[0]), name="series", tupleize_cols=False)
    names = pd.Index(list(detectors), name="detector", tupleize_cols=False)
    return pd.DataFrame(np.array([[*own.values()] for own in means]).T, series, names)


def compare_pairs(
    detectors: dict[Hashable, Runs],
    name: str,
    metric: BaseSegmentationMetric,
    control: Hashable,
    pool_all: bool,
) -> pd.DataFrame:
    """Return a row per pair of detectors that have scores, the better one first."""
    sign = 1 if metric.greater_is_better else -1
    table = score_table(detectors, name, metric)
    scores = dict(zip(detectors, table.to_numpy().T, strict=True))
    folds = next(iter(detectors.values()))
    pooled = metric if is_pooled(metric, folds, pool_all) else None
    if pooled is not None:
        totals = {
            key: Pooled(runs, name, pooled).score for key, runs in detectors.items()
        }
        scored = [key for key in detectors if not is_excused(detectors[key], name)]
        order = sorted(scored, key=lambda key: -sign * totals[key])
    else:
        order = list(in_rank_order(table, metric.greater_is_better).columns)

    rows = []
    for first, second in combinations(order, 2):
        if control not in (None, first, second):
            continue
        differences = differences_of(scores[first], scores[second])
        gains = sign * np.nan_to_num(differences.round(DIGITS))
        wins, losses = int((gains > 0).sum()), int((gains < 0).sum())
        ties = len(gains) - wins - losses

        if pooled is not None:
            pair = detectors[first], detectors[second]
            count_table, [own, other] = counts_by_series(name, pooled, *pair)
            difference, p_value = swap_test(own, other, count_table.score)
        else:
            with np.errstate(invalid="ignore"):
                difference = float(differences.mean())
            p_value = wilcoxon(gains[gains != 0])
        rows.append((first, second, wins, ties, losses, difference, p_value))

    pairs = pd.DataFrame(rows, columns=_COLUMNS)
    return pairs.assign(p_holm=holm(pairs["p_value"].to_numpy(float)))
