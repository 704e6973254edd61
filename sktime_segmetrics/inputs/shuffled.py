"""Labels that change at nearly every sample, for metrics to which order is nothing."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.inputs.labels import unwrapped
from sktime_segmetrics.model.columns import Column
from sktime_segmetrics.model.segmentation import label_runs
from sktime_segmetrics.numerics.arrays import Array


def regrouped(forms: list[Any]) -> list[Any]:
    """Return both sides with their samples sorted by pair of labels, if that pays.

    The labels a b a b and x y x x become a a b b and x x x y: the same table of
    states, in as few segments as it has cells. Counting the pairs takes one pass,
    where a million segments would take several.
    """
    true, pred = (unwrapped(form.values, form.source.name) for form in forms)
    n = len(true)
    if n < 2000 or not any(map(_changes_often, (true, pred))):
        return forms
    (rows, true_names), (columns, pred_names) = _codes(true), _codes(pred)
    if len(true_names) * len(pred_names) > n:
        return forms
    pairs = np.multiply(rows, len(pred_names), dtype=np.intp)
    pairs += columns
    counts = np.bincount(pairs)
    cells = counts.nonzero()[0]
    edges = np.append(0, counts[cells].cumsum())
    sides = true_names[cells // len(pred_names)], pred_names[cells % len(pred_names)]
    return [
        replace(form, values=side, edges=edges)
        for form, side in zip(forms, sides, strict=True)
    ]


def _changes_often(labels: Column) -> bool:
    return len(label_runs(labels[:500])) > 50


def _codes(labels: Column) -> tuple[Array, Column]:
    """Return each sample's number in a column of names."""
    if isinstance(labels, np.ndarray) and labels.dtype.kind == "i":
        low, high = labels.min(), labels.max()
        if low >= 0 and high < 1000:  # small integers are their own numbers
            return labels, np.arange(int(high) + 1)
    return pd.factorize(labels, use_na_sentinel=False)
