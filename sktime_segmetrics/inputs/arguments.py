"""Read all arguments of one call onto one axis."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any

import numpy as np

from sktime_segmetrics.convert.columns import as_pandas
from sktime_segmetrics.convert.coordinates import merge_rounding
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.forms import Form, Labels, Points, View
from sktime_segmetrics.inputs.labels import could_be_points
from sktime_segmetrics.inputs.panels import as_rows
from sktime_segmetrics.inputs.parse import name_form
from sktime_segmetrics.inputs.reading import Reading, read
from sktime_segmetrics.inputs.series import axis_of, check_same_index, is_panel
from sktime_segmetrics.inputs.views import seen_as
from sktime_segmetrics.inputs.without_x import (
    axis_of_forms,
    is_label_pair,
    needs_x,
    with_length,
)
from sktime_segmetrics.inputs.wording import worded
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.model.case import Case, kept_stretches
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.stretches import Stretches


@dataclass(eq=False, slots=True)
class Arguments:
    """Each annotator's truth and a prediction. A lone truth has the name None."""

    truths: dict[Hashable, Reading]
    pred: Reading
    axis: Axis
    X: Any
    # The stretches that are left, if the ignored ones have been cut out already.
    kept: Stretches | None = None
    # Whether all sides are sequences of one length, and there is no X.
    label_pair: bool = False
    forms: list[Form] | None = None  # known only in a direct call of a metric
    _cases: dict[View, Case[Any]] = field(default_factory=dict, init=False)

    @property
    def must_give_float(self) -> bool:
        """Whether all sides are sktime's points, for which it demands a float."""
        return bool(self.forms) and all(
            isinstance(form, Points) and form.origin == "ilocs"
            for form in self.forms or ()
        )

    def with_prediction(self, pred: Reading) -> "Arguments":
        """Return the same arguments with another prediction."""
        return Arguments(
            self.truths, pred, self.axis, self.X, self.kept, self.label_pair
        )

    def without_ignored(self) -> "Arguments":
        """Return the arguments without the stretches that any annotator ignores."""
        kept = kept_stretches([t.shown() for t in self.truths.values()], self.axis)
        if kept is None or not len(kept.starts):
            return self
        truths = {name: true.within(kept) for name, true in self.truths.items()}
        axis = self.axis.closed_up(kept)
        return Arguments(truths, self.pred.within(kept), axis, self.X, kept)

    def case(self, view: View) -> Case[Any]:
        """Return the values that a metric with this view gets, or refuse."""
        if view in self._cases:
            return self._cases[view]
        if self.label_pair and view is not View.NAMES and _might_be_points(self.forms):
            raise needs_x("y_pred")
        truths: dict[Hashable, Any] = {}
        for name in self.truths if view.supervised else ():
            truths[name] = seen_as(self.truths[name], view, None, self.label_pair)
        pred = seen_as(self.pred, view, truths, self.label_pair)
        if isinstance(self.axis.end, float):
            *sides, pred = _joined_by_rounding([*truths.values(), pred])
            truths = dict(zip(truths, sides, strict=True))
        case = Case(truths, pred, self.axis, self.X, self.kept)
        for other in self._cases.values():  # views of the same values share their work
            case = other if _values_of(other) == _values_of(case) else case
        self._cases[view] = case
        return case


def read_arguments(
    y_true: object, y_pred: object, X: object, only: View | None = None
) -> Arguments:
    """Read the arguments of a call. ``only`` spares the work of the other views."""
    X = as_pandas(X)
    if y_true is None and is_panel(X):
        return _clustering(y_pred, as_rows(X))
    axis = None if X is None else axis_of(X)
    named, forms = annotators(y_true), []
    for name, y in named.values():
        forms.append(name_form(y, name, axis))
    forms.append(name_form(y_pred, "y_pred", axis))
    label_pair = axis is None and is_label_pair(forms)
    if axis is None:
        axis = axis_of_forms(forms)
        forms = with_length(forms, axis)
    if len(forms) > 2 or isinstance(forms[0], Labels):
        _check_indexes(forms)
    sides = forms
    truths: dict[Hashable, Reading] = {}
    for key in named:
        truths[key] = read(sides[len(truths)], axis, only)
    pred = read(sides[-1], axis, only)
    return Arguments(truths, pred, axis, X, None, label_pair, forms)


def _values_of(case: Case[Any]) -> list[int]:
    return [id(value) for value in (case.pred, *case.truths.values())]


def annotators(y_true: object) -> dict[Hashable, tuple[str, object]]:
    """Return each annotator's name in messages, and their segmentation."""
    if y_true is None:
        return {}
    if isinstance(y_true, list) or not isinstance(y_true, Mapping):
        return {None: ("y_true", y_true)}
    if not y_true:
        raise InputError("y_true is an empty mapping, but it needs an annotator.")
    if {str(key).lower() for key in y_true} & {"ilocs", "start", "end"}:
        raise TypeError(
            f"y_true is a mapping with the keys {list(y_true)}, and would be read as "
            "several annotators. Make it a pd.DataFrame."
        )
    return {
        key: ("y_true" if key is None else f"y_true[{key!r}]", y)
        for key, y in y_true.items()
    }


def _might_be_points(forms: Any) -> bool:
    """Say whether no side has a repeat, and they hold different numbers or times."""
    if not forms or not all(could_be_points(form.values) for form in forms):
        return False
    return any({*form.values} != {*forms[0].values} for form in forms)


def _check_indexes(forms: list[Form]) -> None:
    """Refuse labels per sample whose indexes disagree with each other."""
    indexed = [
        (form, form.index)
        for form in forms
        if isinstance(form, Labels) and form.index is not None
    ]
    for (other, other_index), (form, index) in combinations(indexed, 2):
        try:
            check_same_index(form.source.name, index, other.source.name, other_index)
        except InputError as error:
            raise worded(error, form.source) from None


def _clustering(y_pred: object, rows: Any) -> Arguments:
    """Read one label per series of a panel."""
    axis = axis_of(rows)
    form = name_form(y_pred, "y_pred", axis)
    pred = read(form, axis, View.VALUES)
    unlabelled = (
        isinstance(pred.segmentation, Segmentation) and not pred.segmentation.has_labels
    )
    if unlabelled or pred.kind == "points":
        raise InputError(
            f"X holds {axis.end} series, so y_pred needs one label for each. To score "
            "the segments of each series, use benchmark, with datasets.from_panel."
        )
    return Arguments({}, pred, axis, rows)


def _joined_by_rounding(sides: list[Any]) -> list[Any]:
    """Make edges of different sides equal that differ only by rounding."""
    edges = [side.edges for side in sides]
    if not sum(map(len, edges)):
        return sides
    merged = merge_rounding(np.concatenate(edges))
    parts = np.split(merged, np.cumsum([*map(len, edges)])[:-1])
    return [
        side.moved(new)
        if isinstance(side, Events)
        else side.rearranged(new, np.arange(side.n_segments))
        for side, new in zip(sides, parts, strict=True)
    ]
