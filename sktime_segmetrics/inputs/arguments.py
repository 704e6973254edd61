"""Read all arguments of one call onto one axis."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from sktime_segmetrics.convert.columns import as_pandas
from sktime_segmetrics.convert.coordinates import merge_rounding
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs import doubts
from sktime_segmetrics.inputs.case import Case, kept_stretches
from sktime_segmetrics.inputs.doubts.alignment import indexes_differ_between_sides
from sktime_segmetrics.inputs.forms import Form, Keywords, Labels, Points, Source, View
from sktime_segmetrics.inputs.panels import as_rows
from sktime_segmetrics.inputs.parse import parse, points_or_labels
from sktime_segmetrics.inputs.read import read
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.inputs.series import axis_of, is_panel
from sktime_segmetrics.inputs.without_x import axis_of_forms, is_label_pair
from sktime_segmetrics.model.axis import Axis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.model.stretches import Stretches


def read_arguments(
    y_true: object, y_pred: object, X: object, view: View | None = None
) -> "Arguments":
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
    only_ilocs = all(map(_is_sktime_points, forms))
    return Arguments(truths, pred, axis, X, None, label_pair, only_ilocs)


def _is_sktime_points(form: Form) -> bool:
    return isinstance(form, Points) and form.origin == "ilocs"


@dataclass(eq=False)
class Arguments:
    """The readings of each annotator's truth and of a prediction, for any metric.

    ``case`` picks from them what one kind of metric gets. The name of a lone truth is
    None.
    """

    truths: dict[Hashable, Reading]
    pred: Reading
    axis: Axis
    X: Any
    # The stretches that are left, if the ignored ones have been cut out already.
    kept: Stretches | None = None
    # Whether all sides are sequences of one length, and there is no X.
    label_pair: bool = False
    # Whether all sides are sktime's points. Its checks demand a float for those, even
    # from a metric that cannot score them.
    must_give_float: bool = False
    _cases: dict[View, Case[Any]] = field(default_factory=dict, init=False)

    def case(self, view: View) -> Case[Any]:
        """Return the values that a metric with this view gets, or refuse."""
        if view not in self._cases:
            self._cases[view] = self._new_case(view)
        return self._cases[view]

    def _new_case(self, view: View) -> Case[Any]:
        truths = self.truths if view.supervised else {}
        doubts.about_call(
            [*truths.values()], self.pred, view, self.axis, self.label_pair
        )
        true_values = {}
        for annotator, reading in truths.items():
            true_values[annotator] = reading.value(view)
        pred = self.pred.value(view)
        if self.axis.rounding:
            *joined, pred = _joined_by_rounding([*true_values.values(), pred])
            true_values = dict(zip(truths, joined, strict=True))

        # Views that get the same values share one case, and so its overlays.
        for other in self._cases.values():
            if other.pred is pred and _are_the_same(other.truths, true_values):
                return other
        return Case(true_values, pred, self.axis, self.X, self.kept)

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


def _are_the_same(first: dict[Hashable, Any], second: dict[Hashable, Any]) -> bool:
    return list(map(id, first.values())) == list(map(id, second.values()))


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


def _clustering(y_pred: object, rows: Any) -> Arguments:
    """Read one label per series of a panel."""
    axis = axis_of(rows)
    form = parse(y_pred, Source("y_pred"), axis)
    if isinstance(form, Labels):  # beside a panel, they can be nothing else
        declared = form.source._replace(keywords=Keywords(form="labels"))
        form = form._replace(source=declared)
    pred = read(form, axis, View.VALUES)
    side = pred.segmentation
    if pred.kind == "points" or (
        isinstance(side, Segmentation) and not side.has_labels
    ):
        raise InputError(
            f"X holds {axis.end} series, so y_pred needs one label for each. To score "
            "the segments of each series, use benchmark, with datasets.from_panel."
        )
    return Arguments({}, pred, axis, rows)


def _joined_by_rounding(sides: list[Any]) -> list[Any]:
    """Make edges of different sides equal that differ only by rounding."""
    counts = [len(side.edges) for side in sides]
    if not sum(counts):
        return sides
    merged = merge_rounding(np.concatenate([side.edges for side in sides]))
    parts = np.split(merged, np.cumsum(counts)[:-1])
    joined: list[Any] = []
    for side, edges in zip(sides, parts, strict=True):
        if isinstance(side, Events):
            joined.append(side.moved(edges))
        else:
            joined.append(side.rearranged(edges, np.arange(side.n_segments)))
    return joined
