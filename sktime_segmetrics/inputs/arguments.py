"""Read all arguments of one call onto one axis."""

from collections.abc import Hashable, Mapping
from typing import Any

from sktime_segmetrics.convert.columns import as_pandas
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.inputs.doubts.alignment import indexes_differ_between_sides
from sktime_segmetrics.inputs.forms import Form, Keywords, Labels, Points, Source, View
from sktime_segmetrics.inputs.panel_forms import as_rows
from sktime_segmetrics.inputs.parse import parse, points_or_labels
from sktime_segmetrics.inputs.steps import read
from sktime_segmetrics.inputs.with_x import axis_of, is_panel
from sktime_segmetrics.inputs.without_x import axis_of_forms, is_label_pair
from sktime_segmetrics.model.segmentation import Segmentation


def read_arguments(
    y_true: object, y_pred: object, X: object, view: View | None = None
) -> Case:
    """Read the arguments of a call. A ``view`` spares the work for other metrics."""
    X = as_pandas(X)
    if y_true is None and is_panel(X):
        return _clustering(y_pred, as_rows(X))
    axis = None if X is None else axis_of(X)

    named = annotators(y_true)
    forms = []
    for name, y in named.values():
        forms.append(parse(y, Source(name), axis))
    forms.append(parse(y_pred, Source("y_pred"), axis))

    label_pair = False
    if axis is None:
        label_pair = is_label_pair(forms)
        axis = axis_of_forms(forms)
        # Only now is it known which columns have a value for each sample.
        for i, form in enumerate(forms):
            if isinstance(form, Points):
                forms[i] = points_or_labels(form, axis)

    labels = [form for form in forms if isinstance(form, Labels)]
    if len(labels) > 1:
        indexes_differ_between_sides(labels)
    truths = {}
    for number, annotator in enumerate(named):
        truths[annotator] = read(forms[number], axis, view)
    pred = read(forms[-1], axis, view)
    return Case(
        truths=truths,
        pred=pred,
        axis=axis,
        X=X,
        label_pair=label_pair,
        must_give_float=all(map(_is_sktime_points, forms)),
    )


def _is_sktime_points(form: Form) -> bool:
    return isinstance(form, Points) and form.origin == "ilocs"


def annotators(y_true: object) -> dict[Hashable, tuple[str, object]]:
    """Return each annotator's name in messages, and their segmentation."""
    if y_true is None:
        return {}
    if not isinstance(y_true, Mapping):
        return {None: ("y_true", y_true)}
    if not y_true:
        raise InputError("y_true is an empty mapping, but it needs an annotator.")
    if {str(key).lower() for key in y_true} & {"ilocs", "start", "end"}:
        raise TypeError(
            f"y_true is a mapping with the keys {list(y_true)}, and would be read as "
            "several annotators. Make it a pd.DataFrame."
        )
    named = {}
    for key, y in y_true.items():
        named[key] = "y_true" if key is None else f"y_true[{key!r}]", y
    return named


def _clustering(y_pred: object, rows: Any) -> Case:
    """Read one label per series of a panel."""
    axis = axis_of(rows)
    form = parse(y_pred, Source("y_pred"), axis)
    if isinstance(form, Labels):  # beside a panel, they can be nothing else
        declared = form.source._replace(keywords=Keywords(form="labels"))
        form = form._replace(source=declared)
    pred = read(form, axis, View.VALUES)
    side = pred.segmentation
    lacks_labels = isinstance(side, Segmentation) and not side.has_labels
    if pred.kind == "points" or lacks_labels:
        raise InputError(
            f"X holds {axis.end} series, so y_pred needs one label for each. To score "
            "the segments of each series, use benchmark, with datasets.from_panel."
        )
    return Case(truths={}, pred=pred, axis=axis, X=rows)
