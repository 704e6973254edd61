"""Read the arguments of one call onto one axis."""

from collections.abc import Hashable, Mapping
from enum import Enum, auto

import numpy as np

from sktime_segmetrics.inputs.forms import Form, Keywords, PointsOrLabels
from sktime_segmetrics.inputs.normalise import normalise
from sktime_segmetrics.inputs.reading import on_axis
from sktime_segmetrics.inputs.sequences import could_be_points, per_sample
from sktime_segmetrics.inputs.series import axis_of
from sktime_segmetrics.inputs.without_x import (
    check_indexes,
    joined_by_rounding,
    read_together,
)
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, SampleAxis
from sktime_segmetrics.model.case import Case
from sktime_segmetrics.model.columns import as_pandas
from sktime_segmetrics.model.errors import first_caller_outside
from sktime_segmetrics.model.segmentation import Segmentation


class Labels(Enum):
    """When two sequences of one length, without ``X``, are labels as they stand."""

    BY_THE_RULES = auto()
    # Order means nothing to the metric, so a fold may look like marks of changes.
    UNLESS_POINTS = auto()
    # The metric has no use for change points, or the caller only ever passes labels.
    ALWAYS = auto()


def read_case(
    y_true: object, y_pred: object, X: object, labels: Labels = Labels.BY_THE_RULES
) -> Case:
    """Read the arguments of a metric. A lone truth gets the annotator name None."""
    X, named = as_pandas(X), annotators(y_true)
    forms = {
        name: normalise(y, name, X is not None, Keywords())
        for name, y in (*named.values(), ("y_pred", y_pred))
    }
    if X is None and (pair := _label_pair(forms, y_pred, labels)):
        axis: Axis = SampleAxis(0, len(pair[0].values))
        check_indexes(forms, axis)
        true, pred = (
            per_sample(f.values, name, True)
            for name, f in zip(forms, pair, strict=True)
        )
        return Case({None: true}, pred, axis, None)
    read, axis = read_all(forms, X)
    *truths, pred = read
    return Case(dict(zip(named, truths, strict=True)), pred, axis, X)


def annotators(y_true: object) -> dict[Hashable, tuple[str, object]]:
    """Return each annotator's name in messages, and their segmentation."""
    if y_true is None:
        return {}
    if not isinstance(y_true, Mapping):
        return {None: ("y_true", y_true)}
    if not y_true:
        raise ValueError("y_true is an empty mapping, but needs an annotator.")
    if {str(key).lower() for key in y_true} & {"ilocs", "start", "end"}:
        raise TypeError(
            f"y_true is a mapping with the keys {list(y_true)}, and would be read as "
            "several annotators. Make it a pd.DataFrame."
        )
    return {key: (f"y_true[{key!r}]", y) for key, y in y_true.items()}


def read_all(forms: dict[str, Form], X: object) -> tuple[list[Segmentation], Axis]:
    """Read forms onto the axis of ``X`` or, without it, onto their own."""
    if X is None:
        by_name, axis = read_together(forms)
        read = list(by_name.values())
    else:
        axis = axis_of(X)
        read = [on_axis(form, axis, name) for name, form in forms.items()]
        check_indexes(forms, axis)
    return (
        joined_by_rounding(read) if isinstance(axis, ContinuousAxis) else read
    ), axis


def _label_pair(
    forms: dict[str, Form], y_pred: object, labels: Labels
) -> tuple[PointsOrLabels, PointsOrLabels] | None:
    """Return both sides, if this is the call that scikit-learn makes of a metric."""
    true, pred = forms.get("y_true"), forms["y_pred"]
    if not (isinstance(true, PointsOrLabels) and isinstance(pred, PointsOrLabels)):
        return None
    if len(true.values) != len(pred.values) or any(
        side.in_ilocs or side.only_labels for side in (true, pred)
    ):
        return None
    # A fold of one sample is [2] against [1], and only its caller tells it from two
    # change points. These two libraries' evaluators and searches pass nothing else.
    if first_caller_outside("sktime_segmetrics")[0] in ("sklearn", "sktime"):
        return true, pred
    if labels is Labels.BY_THE_RULES or not isinstance(y_pred, (list, np.ndarray)):
        return None
    if (
        labels is Labels.UNLESS_POINTS
        and could_be_points(true)
        and could_be_points(pred)
    ):
        # With the same values on both sides, either reading gives the best score.
        return (true, pred) if set(true.values) == set(pred.values) else None
    return true, pred
