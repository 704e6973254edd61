"""Read all arguments of one call onto one axis."""

from collections.abc import Hashable, Mapping

from sktime_segmetrics.convert.columns import as_pandas
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.inputs.doubts.alignment import check_indexes_of_sides
from sktime_segmetrics.inputs.forms import Form, Labels, Points, Source, View
from sktime_segmetrics.inputs.parsing.objects import parse, points_or_labels
from sktime_segmetrics.inputs.parsing.series import axis_of
from sktime_segmetrics.inputs.placing.inferred_axis import axis_of_forms, is_label_pair
from sktime_segmetrics.inputs.read_form import read, read_object
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.model.axis import Axis


def read_arguments(
    y_true: object, y_pred: object, X: object, view: View | None = None
) -> Case:
    """Read the arguments of a call. A ``view`` spares the work for other metrics.

    A panel is refused, unless ``series_or_panel`` has made a ``Panel`` of it.
    """
    if y_true is None and view is not None and view.supervised:
        raise TypeError("This compares with the truth, but y_true is None.")
    X = as_pandas(X)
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
        check_indexes_of_sides(labels)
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


def read_truths(y_true: object, axis: Axis) -> dict[Hashable, Reading]:
    """Read each annotator's truth, both as a segmentation and as events."""
    truths = {}
    for annotator, (name, truth) in annotators(y_true).items():
        truths[annotator] = read_object(truth, axis, name)
    return truths
