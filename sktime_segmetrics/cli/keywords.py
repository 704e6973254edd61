"""The options as the library's keywords. Each applies to the tables that it fits."""

from typing import Any

import numpy as np

from sktime_segmetrics.cli import checks
from sktime_segmetrics.cli.tables import SCORED_AS, Table
from sktime_segmetrics.cli.text import has_fractions, value_of
from sktime_segmetrics.datasets import LabelledSeries
from sktime_segmetrics.errors import ColumnsNeeded

_ON_PLACES = "unit", "closed", "join", "snap"
_ON_LABELS = "fill", "ignore", "background"


def add_column_keywords(tables: list[Table]) -> None:
    """Give each table the keywords that name its columns.

    ``--end none`` is for the tables without ends, and the others keep theirs. But if
    all have ends, it can only be meant to replace them. ``--pred-end`` is apart.
    """
    needed = {table.options.given_as("end") for table in tables if table.lacks_ends}
    for table in tables:
        replaces_ends = table.options.given_as("end") not in needed
        with table.options.wording():
            table.keywords = _column_keywords(table, replaces_ends)


def _column_keywords(table: Table, replaces_ends: bool) -> dict[str, Any]:
    columns, options = table.columns, table.options
    keywords: dict[str, Any] = {}
    is_named = options["label"] is not None or not table.files[0].has_titles
    if "label" in columns and is_named:
        keywords["label"] = columns["label"]
    if options["label"] == "none" and ("start" in columns or "ilocs" in table.frame):
        options.use("label")
        keywords["label"] = columns["label"] if _keeps_its_labels(table) else None
    if not columns.keys() & {"start", "duration"}:
        return keywords
    if "start" not in columns:
        raise ColumnsNeeded(f"{table.name} has durations, and no column of starts.")

    start = keywords["start"] = columns["start"]
    if options["end"] == "none" and (table.lacks_ends or replaces_ends):
        options.use("end")
        return keywords | {"end": None}
    if table.lacks_ends:
        checks.check_starts_are_points(table)
        return {"start": start, "form": "points"}
    if "duration" not in columns:
        return keywords | {"end": columns["end"]}

    durations = table.frame[columns["duration"]]
    if options["events"] and durations.dtype.kind in "if":
        is_instant = durations.isna() & table.frame[start].notna()
        table.frame[columns["duration"]] = durations.mask(is_instant, 0)
    keywords["duration"] = columns["duration"]
    if options["unit"]:  # it is needed as early as this, to add them to the starts
        keywords["unit"] = options.use("unit")
    return keywords


def _keeps_its_labels(table: Table) -> bool:
    """Say whether a column titled ``label`` is still read under ``--label none``.

    That option answers the question whether some other column holds labels. It applies
    to all files, and must not take the labels from one that plainly has them.
    """
    options, labels = table.options, table.labels
    if not labels or not options["events"]:
        return bool(labels)
    # Among events it says that classes do not matter. But the labels may say which rows
    # are events at all.
    return bool(labels <= {0, 1} or options["background"] or options["ignore"])


def keywords_for(table: Table, series: list[LabelledSeries] | None) -> dict[str, Any]:
    """Return all keywords of a table. The series are None if they are not known yet."""
    options, keywords = table.options, dict(table.keywords)
    if all(options[name] is None for name in (*_ON_PLACES, *_ON_LABELS, "form")):
        return keywords
    rows = table.for_library()
    are_labels = rows.holds_labels(series, **keywords)
    if options["form"] and _takes_form(table, are_labels):
        keywords["form"] = options.use("form")

    fitting = rows.fitting_keywords(series, **keywords)
    if "ilocs" in table.frame:  # sktime's positions say both themselves
        fitting -= {"unit", "closed"}
    for name in _ON_PLACES:
        if name in fitting and options[name] is not None:
            keywords[name] = options.use(name)
    # Points have no labels, although they may have been a column of marks.
    are_segments = "join" in fitting
    if (are_labels or are_segments) and keywords.get("form") not in ("points", "marks"):
        keywords |= _label_keywords(table)
    return keywords


def _takes_form(table: Table, are_labels: bool) -> bool:
    """Say whether ``--form`` fits a table, so that it leaves the others alone."""
    form, title = table.options["form"], table.label_title
    if "start" in table.columns:
        return form == "points" and table.starts_are_points
    if not are_labels or title is None:
        return bool(form == "points")
    if form == "points":
        return not table.frame.duplicated([SCORED_AS, title]).any()
    if form == "marks":  # other values than 0 that mostly last are states
        values = table.frame[title].fillna(0)
        is_mark = values != 0
        return bool(is_mark.sum() <= 2 * (is_mark & (values != values.shift())).sum())
    return True


def _label_keywords(table: Table) -> dict[str, Any]:
    options, keywords = table.options, dict[str, Any]()
    labels = set() if table.is_without("label") else table.labels
    if options["fill"] is not None and (labels or "label" in table.columns):
        keywords["fill"] = value_of(options.use("fill"))
    if options["ignore"] and (labels or not options.labels("ignore")):
        keywords["ignore"] = [value_of(text) for text in options.use("ignore")]
    background = options.labels("background")
    # In 0s and 1s the background is 0, whatever the other files call theirs.
    is_mask = 0 in labels and labels <= {0, 1}
    if labels and options["background"] and (not is_mask or {0, 1} & background):
        options.use("background")
        keywords["background"] = list(background)
    return keywords


def apply_threshold(table: Table, series: list[LabelledSeries] | None) -> None:
    """Turn a table's scores into 0s and 1s, if it has any."""
    options, title = table.options, table.label_title
    threshold = options["threshold"]
    if threshold is None or title is None or not len(table.frame):
        return
    scores = table.frame[title]
    checks.check_no_words_among_scores(table)
    if scores.dtype.kind not in "iuf":
        return
    numbers = scores.to_numpy(float, na_value=np.nan)
    alarms = np.where(np.isnan(numbers), np.nan, numbers >= threshold)

    # 0s and 1s are alarms already. But each point is one, unless its row is left out.
    is_mask = np.isin(numbers[~np.isnan(numbers)], [0, 1]).all()
    if is_mask and not table.starts_are_points:
        # A column that is named for its scores may happen to have only 0s.
        if options["label"] and np.array_equal(alarms, numbers, equal_nan=True):
            options.use("threshold")
        return
    # A number that an option names as a label is a class, and no score.
    classes = options.labels("background") | options.labels("ignore")
    if options.is_truth and scores.isin(classes).any():
        return
    if "start" in table.columns:  # the whole numbers of true segments are classes
        are_scores = not options.is_truth or has_fractions(scores)
    else:
        are_scores = table.for_library().holds_labels(series, **table.keywords)
    # A threshold for probabilities would scramble classes such as 1, 2, 3 or -1, 1.
    may_be_classes = options.is_truth and not has_fractions(scores) and 0 not in numbers
    if are_scores and may_be_classes and 0 < threshold <= 1:
        raise ValueError(
            f"{table.name} has whole numbers and no 0, so they may be classes. If they "
            "are, pass --pred-threshold in place of --threshold."
        )
    if are_scores:
        options.use("threshold")
        table.frame[title] = alarms
        if table.starts_are_points:  # which have no labels, so the 0s must go
            table.frame = table.frame[alarms == 1]
        table.notes.append(f"1 where the score is at least {threshold:g}")
