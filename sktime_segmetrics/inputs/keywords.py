"""A keyword of the reader is obeyed or refused, and never ignored."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from sktime_segmetrics.inputs.forms import Declared, Form, Keywords, Labels, Points
from sktime_segmetrics.inputs.labels import tidy_label
from sktime_segmetrics.inputs.placing.lookup import TIME_UNITS
from sktime_segmetrics.model.axis import Axis, ContinuousAxis
from sktime_segmetrics.model.events import Events

_CHOICES: dict[str, list[Any]] = {
    "form": [None, "points", "labels", "marks"],
    "closed": [None, "left", "both"],
    "unit": [None, "position", "index", *TIME_UNITS],
    "join": [None, True, False],
    "snap": ["next", "nearest"],
}
# Any form accepts these, since they only say what is true anyway.
_TRUE_ANYWAY = ("closed", "left"), ("unit", "index"), ("join", True)


def checked(keywords: Keywords) -> Keywords:
    """Refuse keywords that contradict each other, and tidy the labels in them."""
    for key, allowed in _CHOICES.items():
        value = getattr(keywords, key)
        if value not in allowed:
            raise ValueError(f"{key} must be one of {allowed}, but is {value!r}.")
    if keywords.duration is not None and keywords.end not in ("end", None):
        raise ValueError("Give either end or duration, and not both.")
    if keywords.closed == "both" and not _names_ends(keywords):
        raise ValueError('closed="both" describes a column of ends, and there is none.')

    ignore, background = keywords.ignore, keywords.background
    if isinstance(ignore, str) or not isinstance(ignore, Iterable):
        raise TypeError(f"ignore takes a list of labels: ignore=[{ignore!r}].")
    ignore = tuple(map(tidy_label, ignore))
    if keywords.fill is not None and None in ignore:
        raise ValueError("The gaps can be filled or ignored, but not both.")
    if background is not None:
        if not pd.api.types.is_list_like(background):
            background = [background]
        background = tuple(map(tidy_label, background))
    fill = tidy_label(keywords.fill)
    return keywords._replace(fill=fill, background=background, ignore=ignore)


def _names_ends(keywords: Keywords) -> bool:
    return keywords.end is not None and keywords.duration is None


def fitting_keywords(form: Form, axis: Axis | None) -> set[str]:
    """Return the keywords that can be obeyed for this form."""
    fitting = {"fill", "background", "ignore"}
    if isinstance(form, Declared):
        return set() if isinstance(form.value, Events) else fitting
    if form.source.used is not None:
        are_starts = "points" in form.source.used  # which are read, and no other column
        fitting |= {"start"} if are_starts else {"start", "end", "duration", "label"}
    if isinstance(form, Labels):
        return fitting | {"form"}

    keywords = form.source.keywords
    if not isinstance(axis, ContinuousAxis):
        fitting.add("snap")
    numbers = form.values if isinstance(form, Points) else form.starts
    if numbers.dtype.kind not in "mM" or keywords.duration is not None:
        fitting.add("unit")
    if isinstance(form, Points):
        return fitting | {"form"}
    if form.origin != "ilocs points" and _names_ends(keywords):
        fitting.add("closed")
    return fitting | {"label", "join"}


def check_fitting(form: Form, axis: Axis) -> None:
    """Refuse a keyword that would have no effect on this form."""
    fitting = fitting_keywords(form, axis)
    for key, value in form.source.keywords.given.items():
        harmless = (key, value) in _TRUE_ANYWAY and not isinstance(form, Declared)
        if key in fitting or harmless:
            continue
        what = {
            Labels: "a label per sample",
            Points: "points",
            Declared: "a value that is read already",
        }.get(type(form), "rows whose form settles that")
        raise TypeError(f"{key}={value!r} does not apply to y, which holds {what}.")
