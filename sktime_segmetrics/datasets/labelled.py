"""A named series with its truth."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from sktime_segmetrics.inputs.forms import Labels, TruthLike
from sktime_segmetrics.inputs.parsing.series import SeriesLike


@dataclass(frozen=True, eq=False)
class LabelledSeries:
    """One series of a :func:`benchmark`.

    Parameters
    ----------
    name : hashable
        Its name in the results.
    X : frame, Series, array, pd.Index, int or panel
        Its values. Its index or its length is enough if no detector and no metric
        needs them. Side information for detectors can go in ``X.attrs``. A panel is
        clustered: its truth and its predictions have one label for each of its series.
    y : segmentation, or mapping from annotator to segmentation, optional
        Its truth.
    """

    name: Hashable
    X: SeriesLike = field(repr=False)
    y: "TruthLike | None" = field(default=None, repr=False)
    # What `from_panel` knows of its tables, against which predictions are checked:
    # whether the data had to be sorted, and the truth's other columns.
    _was_sorted: bool = field(default=False, repr=False, kw_only=True)
    _true_labels: Labels | None = field(default=None, repr=False, kw_only=True)
