"""Read the arguments of one call onto one axis."""

from collections.abc import Hashable, Mapping
from enum import IntEnum, auto
from typing import Any

import numpy as np

from sktime_segmetrics.inputs.forms import Form, Keywords, PointsOrLabels
from sktime_segmetrics.inputs.labels import unwrapped
from sktime_segmetrics.inputs.normalise import normalise
from sktime_segmetrics.inputs.obvious import obvious
from sktime_segmetrics.inputs.panels import as_rows
from sktime_segmetrics.inputs.reading import on_axis
from sktime_segmetrics.inputs.sequences import (
    could_be_points,
    literal_labels,
    per_sample,
)
from sktime_segmetrics.inputs.series import axis_of, is_panel
from sktime_segmetrics.inputs.shuffled import grouped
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


class Needs(IntEnum):
    """What a metric asks of two sequences of one length, when there is no ``X``."""

    ORDER = auto()  # so they are read by the rules
    # Without order, a fold that looks like marks of changes is labels all the same.
    GROUPS = auto()
    NAMES = auto()  # and now not even change points are another reading


def read_case(
    y_true: object,
    y_pred: object,
    X: object,
    needs: Needs = Needs.ORDER,
    may_reorder: bool = False,
) -> Case:
    """Read the arguments of a metric. A lone truth gets the annotator name None."""
    X = as_pandas(X)
    if case := _obvious_case(y_true, y_pred, X):
        return case
    named = annotators(y_true)
    forms = {
        name: normalise(y, name, X is not None, Keywords())
        for name, y in (*named.values(), ("y_pred", y_pred))
    }
    if y_true is None and is_panel(X):
        return _clustering(forms["y_pred"], as_rows(X))
    if X is None and (pair := _label_pair(forms, y_pred, needs)):
        axis: Axis = SampleAxis(0, len(pair[0].values))
        check_indexes(forms, axis)
        columns = [unwrapped(side.values, "y") for side in pair]
        sides = (may_reorder and needs > Needs.ORDER and grouped(*columns)) or map(
            Segmentation.from_labels, columns
        )
        true, pred = (
            literal_labels(s, name) for name, s in zip(forms, sides, strict=True)
        )
        return Case({None: true}, pred, axis, None, literal=True)
    read, axis = read_all(forms, X)
    *truths, pred = read
    ilocs = all(isinstance(f, PointsOrLabels) and f.in_ilocs for f in forms.values())
    return Case(
        dict(zip(named, truths, strict=True)), pred, axis, X, must_give_float=ilocs
    )


def _obvious_case(y_true: object, y_pred: object, X: object) -> Case | None:
    if y_true is None:
        return None
    axis = None if X is None else axis_of(X)
    n = None if axis is None else axis.end
    if isinstance(axis, ContinuousAxis) or not (true := obvious(y_true, n)):
        return None
    axis = axis or SampleAxis(0, int(true.edges[-1]))
    pred = obvious(y_pred, axis.end)
    return None if pred is None else Case({None: true}, pred, axis, X)


def _clustering(form: Form, rows: Any) -> Case:
    """Read one label per series of a panel."""
    axis = axis_of(rows)
    if isinstance(form, PointsOrLabels) and len(form.values) == axis.end:
        check_indexes({"y_pred": form, "X": form._replace(index=axis.index)}, axis)
        form = per_sample(form.values, "y_pred")
    if not (
        isinstance(form, Segmentation)
        and form.has_labels
        and form.edges[-1] == axis.end
    ):
        raise ValueError(
            f"X holds {axis.end} series, so y_pred needs one label for each. To score "
            "the segments of each series, use benchmark, with datasets.from_panel."
        )
    return Case({}, on_axis(form, axis, "y_pred"), axis, rows)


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
    forms: dict[str, Form], y_pred: object, needs: Needs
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
    if needs is Needs.ORDER or not isinstance(y_pred, (list, np.ndarray)):
        return None
    if needs is Needs.GROUPS and could_be_points(true) and could_be_points(pred):
        # With the same values on both sides, either reading gives the best score.
        return (true, pred) if set(true.values) == set(pred.values) else None
    return true, pred
