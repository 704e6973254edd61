"""The confusion matrix, and the scores of each class."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sktime_segmetrics.inputs.arguments import read_arguments
from sktime_segmetrics.inputs.comparable import check_classes
from sktime_segmetrics.inputs.forms import SegmentationLike, TruthLike, View
from sktime_segmetrics.inputs.parsing.series import SeriesLike, series_or_panel
from sktime_segmetrics.metrics.base import check_flag
from sktime_segmetrics.metrics.classes import Marginals
from sktime_segmetrics.model.overlay import Overlay
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import Array

MAX_CLASSES = 5000
FAILED = "(failed)"  # what a failed run predicts, in the table of a study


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
        Square, with the true labels as its rows. The labels are sorted, or in a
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
    return _confusion(y_true, y_pred, X, use_loc).matrix()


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
    return _confusion(y_true, y_pred, X, use_loc).report()


def _confusion(y_true: object, y_pred: object, X: object, use_loc: bool) -> "Confusion":
    check_flag("use_loc", use_loc)
    X = series_or_panel(X)
    case = read_arguments(y_true, y_pred, X, View.NAMES).checked(View.NAMES)
    overlays = case.without_ignored().overlays(use_loc)
    for overlay in overlays:
        check_classes(overlay)
    return Confusion.of([(overlay, 1 / len(overlays)) for overlay in overlays])


class Confusion(NamedTuple):
    """The cells of one or more tables of classes, which may list a cell repeatedly."""

    labels: list[Hashable]
    true: Array  # for each cell, the number of its true label
    pred: Array
    lengths: Array

    @staticmethod
    def of(weighted: list[tuple[Overlay, float]]) -> "Confusion":
        """Join the tables of overlays, each multiplied by its weight."""
        numbers: dict[Hashable, int] = {}
        categories: list[Hashable] = []

        def numbered(side: Segmentation, states: Array) -> Array:
            """Return for each cell the number of its label, among all labels so far."""
            present, cells = np.unique(states, return_inverse=True)
            labels = side.label_of(present).tolist()
            own = [numbers.setdefault(label, len(numbers)) for label in labels]
            return np.array(own)[cells]

        true, pred, lengths = [], [], []
        for overlay, weight in weighted:
            table = overlay.table
            filled = table.lengths > 0
            true.append(numbered(overlay.true, table.true[filled]))
            pred.append(numbered(overlay.pred, table.pred[filled]))
            lengths.append(weight * table.lengths[filled])
            categories += overlay.true.categories + overlay.pred.categories

        ordered = _ordered(numbers, categories)
        place = np.argsort([numbers[label] for label in ordered])
        return Confusion(
            ordered,
            place[np.concatenate(true)],
            place[np.concatenate(pred)],
            np.concatenate(lengths),
        )

    def matrix(self) -> pd.DataFrame:
        """Lay out the cells as a square, true by predicted."""
        labels, count = self.labels, len(self.labels)
        if count > MAX_CLASSES:
            raise ValueError(
                f"A confusion matrix takes at most {MAX_CLASSES:,} labels, but there "
                f"are {count:,}. Use class_report, or explain(...).confusion."
            )
        cells = np.bincount(self.true * count + self.pred, self.lengths, count**2)
        square = _whole(cells.reshape(count, count))
        return pd.DataFrame(square, _index(labels, "true"), _index(labels, "pred"))

    def report(self) -> pd.DataFrame:
        """Return the scores of each label."""
        count, agree = len(self.labels), self.true == self.pred
        sums = Marginals(
            self.labels,
            both=np.bincount(self.true[agree], self.lengths[agree], count),
            true=np.bincount(self.true, self.lengths, count),
            pred=np.bincount(self.pred, self.lengths, count),
        )
        report = pd.DataFrame(
            {
                "precision": sums.both / np.where(sums.pred, sums.pred, 1),
                "recall": sums.both / np.where(sums.true, sums.true, 1),
                "f1": sums.f1,
                "iou": sums.iou,
                "support": _whole(sums.true),
            }
        )
        labels = [label for label in self.labels if label != FAILED]  # it comes last
        return report.head(len(labels)).set_axis(_index(labels, "label"))


def _ordered(labels: Iterable[Hashable], categories: list[Hashable]) -> list[Hashable]:
    """Put categories first, the other labels next, and gaps and failures last."""
    left = set(labels)
    last = [label for label in (None, FAILED) if label in left]
    left -= set(last)
    first = [label for label in dict.fromkeys(categories) if label in left]
    rest: list[Any] = list(left - set(first))
    try:
        rest.sort()
    except TypeError:  # numbers beside text
        rest.sort(key=lambda label: (isinstance(label, str), str(label)))
    return first + rest + last


def _index(labels: list[Hashable], name: str) -> "pd.Index[Any]":
    # As objects, or the background's None would make floats of integers.
    dtype: Any = object if None in labels else None
    return pd.Index(labels, dtype, name=name, tupleize_cols=False)


def _whole(lengths: Array) -> Array:
    """Return lengths as integers if they are whole. Thirds may add up to 0.999..."""
    rounded = lengths.round()
    if np.allclose(lengths, rounded, rtol=1e-13, atol=0):
        return rounded.astype(np.int64)
    return lengths
