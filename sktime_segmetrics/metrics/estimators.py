"""What an estimator's output means. Studies and ``as_scorer`` both read it here."""

from dataclasses import replace
from typing import Any

import numpy as np
from sklearn.base import ClusterMixin, DensityMixin, OutlierMixin
from sklearn.frozen import FrozenEstimator
from sklearn.pipeline import Pipeline
from sktime.base import BaseObject
from sktime.detection.base import BaseDetector

from sktime_segmetrics.errors import InputError, brief
from sktime_segmetrics.inputs.labels import estimator_labels
from sktime_segmetrics.inputs.read_form import read_object
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.model.axis import Axis


def unwrapped_estimators(estimator: Any) -> list[Any]:
    """Return an estimator and those inside it, down to the one that makes the output.

    For a fitted search over a pipeline, these are the search, its best pipeline, and
    the last step of that.
    """
    is_of_sktime = isinstance(estimator, BaseObject)
    if isinstance(estimator, Pipeline):
        inner = estimator[-1]
    elif isinstance(estimator, FrozenEstimator):
        inner = estimator.estimator
    elif not is_of_sktime and hasattr(estimator, "best_estimator_"):
        inner = estimator.best_estimator_
    else:
        return [estimator]
    return [estimator, *unwrapped_estimators(inner)]


def read_output(
    estimator: Any, output: Any, axis: Axis, are_labels: bool = False
) -> Reading:
    """Read what a fitted estimator, or a function, has returned.

    ``are_labels`` spares the question whether labels per sample are meant as such, if
    the kind of the estimator does not settle that.
    """
    last = unwrapped_estimators(estimator)[-1]
    if isinstance(last, BaseDetector):
        raises_alarms = last.get_tag("task") == "anomaly_detection"
        return read_object(output, axis, "y_pred", raises_alarms)
    if isinstance(last, OutlierMixin):
        return _outliers(output, axis)
    if _is_clusterer(last):
        return _clusters(output, axis)
    if are_labels:
        output = estimator_labels(output, "y_pred")
    return read_object(output, axis, "y_pred")


def _is_clusterer(estimator: object) -> bool:
    if isinstance(estimator, BaseObject):
        return bool(estimator.get_tag("object_type", None, False) == "clusterer")
    return isinstance(estimator, ClusterMixin | DensityMixin)  # as a mixture is


def _outliers(output: Any, axis: Axis) -> Reading:
    """Read scikit-learn's -1 as an alarm with the label 1, and its 1 as the label 0."""
    values = np.asarray(output)
    others = values[(values != -1) & (values != 1)]
    if len(others):
        raise InputError(
            "An outlier detector of scikit-learn must give -1 for an alarm and 1 for "
            f"none, but this one gives {brief(others.tolist()[0])}. Call it in a "
            "function that returns its alarms."
        )
    alarms = estimator_labels((values == -1).astype(int), "y_pred")
    return replace(read_object(alarms, axis, "y_pred"), kind="events")


def _clusters(output: Any, axis: Axis) -> Reading:
    no_events = InputError(
        "A clusterer numbers its clusters by chance, so none of them is known to be "
        "the alarm. Pick it in a function, as this one picks the cluster of the "
        "highest value: `lambda X: (labels := model.fit_predict(pd.DataFrame(X))) == "
        "labels[np.argmax(X)]`."
    )
    labels = read_object(estimator_labels(output, "y_pred"), axis, "y_pred")
    return replace(labels, events=no_events)
