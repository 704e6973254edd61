"""The confusion matrix, and the scores of each class."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.inputs.arguments import read_arguments
from sktime_segmetrics.inputs.forms import SegmentationLike, TruthLike, View
from sktime_segmetrics.inputs.series import SeriesLike
from sktime_segmetrics.metrics.base import check_flag
from sktime_segmetrics.metrics.classes import FAILED, Accuracy, Marginals
from sktime_segmetrics.metrics.counting import Counts, mean_counts, tally
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import Array

MAX_CLASSES = 5000


def confusion_matrix(
    y_true: TruthLike,
    y_pred: SegmentationLike,
    X: "SeriesLike | None" = None,
    use_loc: bool = False,
) -> pd.DataFrame:
    """Return the length that each true label shares with each predicted one.

    Parameters
    ----------
    y_true, y_pred, X
        As in the call of a metric. With several annotators the table is their mean.
    use_loc : bool, default=False
        Measure lengths on ``X.index``. Otherwise count samples.

    Returns
    -------
    pd.DataFrame
        Square, true by predicted, on at most 5,000 labels. They are sorted, or in a
        categorical's own order. The background comes last, as a missing label.

    See Also
    --------
    class_report : The scores of each label.
    BenchmarkResult.confusion_matrix : The same, over many series.

    Examples
    --------
    >>> from sktime_segmetrics import confusion_matrix
    >>> confusion_matrix(list("aabb"), list("abbb"))
    pred  a  b
    true
    a     1  1
    b     0  2
    """
    return matrix_of(*_count(y_true, y_pred, X, use_loc))


def class_report(
    y_true: TruthLike,
    y_pred: SegmentationLike,
    X: "SeriesLike | None" = None,
    use_loc: bool = False,
) -> pd.DataFrame:
    """Return the scores of each label.

    Parameters
    ----------
    y_true, y_pred, X, use_loc
        As in :func:`confusion_matrix`.

    Returns
    -------
    pd.DataFrame
        A row per label, with ``precision``, ``recall``, ``f1``, ``iou`` and
        ``support``, its true length. 0/0 is 0.

    See Also
    --------
    confusion_matrix : The table that these come from.

    Examples
    --------
    >>> from sktime_segmetrics import class_report
    >>> class_report(list("aabb"), list("abbb")).round(2)
           precision  recall    f1   iou  support
    label
    a           1.00     0.5  0.67  0.50        2
    b           0.67     1.0  0.80  0.67        2
    """
    return report_of(*_count(y_true, y_pred, X, use_loc))


def _count(
    y_true: object, y_pred: object, X: object, use_loc: bool
) -> tuple[Counts, list[Segmentation]]:
    check_flag("use_loc", use_loc)
    if y_true is None:
        raise TypeError("The table compares with the truth, but y_true is None.")
    arguments = read_arguments(y_true, y_pred, X, View.NAMES)
    counts = mean_counts(tally(Accuracy(use_loc), arguments).values())
    case = arguments.case(View.NAMES)
    return counts, [*case.truths.values(), case.pred]


def matrix_of(counts: Counts, sides: list[Segmentation]) -> pd.DataFrame:
    """Lay out counts as a square. ``sides`` may know the order of the labels."""
    labels = _ordered({label for pair in counts for label in pair}, sides)
    if len(labels) > MAX_CLASSES:
        raise ValueError(
            f"A confusion matrix takes at most {MAX_CLASSES:,} labels, but there are "
            f"{len(labels):,}. Use class_report, or explain(...).confusion."
        )
    place = {label: i for i, label in enumerate(labels)}
    table = np.zeros((len(labels),) * 2)
    for (true, pred), length in counts.items():
        table[place[true], place[pred]] = length
    return pd.DataFrame(_whole(table), _index(labels, "true"), _index(labels, "pred"))


def report_of(counts: Counts, sides: list[Segmentation]) -> pd.DataFrame:
    """Return each label's scores from counts."""
    sums = Marginals.of(counts)
    labels = _ordered(set(sums.labels) - {FAILED}, sides)
    place = {label: i for i, label in enumerate(sums.labels)}
    report = pd.DataFrame(
        {
            "precision": sums.both / np.where(sums.pred, sums.pred, 1),
            "recall": sums.both / np.where(sums.true, sums.true, 1),
            "f1": sums.f1,
            "iou": sums.iou,
            "support": _whole(sums.true),
        }
    )
    return report.take([place[label] for label in labels]).set_axis(
        _index(labels, "label")
    )


def _ordered(labels: set[Hashable], sides: list[Segmentation]) -> list[Hashable]:
    categories = (category for side in sides for category in side.categories)
    first = [
        label
        for label in dict.fromkeys(categories)
        if label in labels and label is not None
    ]
    rest: list[Any] = list(labels - {*first, None, FAILED})
    try:
        rest.sort()
    except TypeError:  # numbers beside text
        rest.sort(key=lambda label: (isinstance(label, str), str(label)))
    return [*first, *rest, *(last for last in (None, FAILED) if last in labels)]


def _index(labels: list[Hashable], name: str) -> "pd.Index[Any]":
    # As objects, or the background's None would make floats of integers.
    dtype: Any = object if None in labels else None
    return pd.Index(labels, dtype, name=name, tupleize_cols=False)


def _whole(lengths: Array) -> Array:
    return lengths if (lengths % 1).any() else lengths.astype(np.int64)
