"""Translate the options into the reader's keywords, for one part of one file."""

from collections.abc import Hashable
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.cli.options import Options
from sktime_segmetrics.cli.sources import Part
from sktime_segmetrics.cli.text import INDEX_TITLE, typed_labels, value_of
from sktime_segmetrics.errors import Choice, InputError
from sktime_segmetrics.inputs.forms import (
    FROM_SKTIME,
    Form,
    Keywords,
    Labels,
    Points,
    Source,
    labels_in,
    title_key,
)
from sktime_segmetrics.inputs.keywords import checked, fitting_keywords
from sktime_segmetrics.inputs.labels import mark_lengths
from sktime_segmetrics.inputs.parse import parse
from sktime_segmetrics.inputs.parse_tables import LABEL_TITLES
from sktime_segmetrics.model.axis import Axis

_ROLES = "start", "end", "duration", "label"
_PLAIN_KEYWORDS = "unit", "closed", "join", "snap"


def form_of(part: Part, axis: Axis | None, replace_ends: bool = False) -> Form:
    """Return the form of a part, with each option that fits it as a keyword.

    With ``replace_ends``, ``--end none`` also applies to a table that has ends.
    """
    options, roles = part.options, roles_in(part)
    cells = _prepared(part, roles, axis)
    cells, keywords = _column_keywords(part, cells, roles, replace_ends)
    if "duration" in keywords:  # the unit is needed to add the durations
        keywords["unit"] = options["unit"]

    # Which of the other options fit depends on the form.
    form = parse(cells, Source(part.name, Keywords(**keywords)), axis)
    fitting = _fitting_keywords(form, options, axis)
    if not fitting:
        return form
    source = Source(part.name, checked(Keywords(**keywords | fitting)))
    return parse(cells, source, axis)


def is_positional(part: Part) -> bool:
    """Say whether the columns are start, end and label by their order."""
    by_number = any(str(part.options[role]).isdecimal() for role in _ROLES)
    return not part.sheet.has_titles and not by_number


def has_other_order(part: Part) -> bool:
    """Say whether columns are taken by their order, but are no starts and ends."""
    if not is_positional(part) or part.cells.shape[1] < 2:
        return False
    starts, ends = part.cells.iloc[:, 0], part.cells.iloc[:, 1]
    if (starts.dtype.kind in "iuf") != (ends.dtype.kind in "iuf"):
        return True
    return bool((starts > ends).any() or ends.isna().sum() > 1)


def roles_in(part: Part) -> dict[str, str]:
    """Return the titles of the columns of starts, ends, durations and labels."""
    titles, options = list(part.cells.columns), part.options
    if len(titles) == 1:  # it is points or labels, whatever the other files have
        for role in "start", "label":
            if part.sheet.find(options[role]) in titles:
                options.use(role)
        return {}
    if is_positional(part):
        if len(titles) > 3:
            raise unknown_order(part)
        return dict(zip(("start", "end", "label"), titles, strict=False))

    roles = {}
    for role in _ROLES:
        title = part.sheet.find(options[role])
        if title in titles:
            options.use(role)
            roles[role] = title
    usual = {"start": ["start"], "end": ["end"], "label": LABEL_TITLES}
    for role, keys in usual.items():
        found = [t for t in titles if title_key(t) in keys and t not in roles.values()]
        # With several, the reader says that they mean the same.
        if role not in roles and len(found) == 1:
            roles[role] = found[0]
    if "duration" in roles and part.sheet.find(options["end"]) is None:
        roles.pop("end", None)
    return roles


def unknown_order(part: Part, fault: str = "") -> ValueError:
    """Return the refusal of untitled columns that are not start, end and label."""
    file = part.sheet.file
    text = f"{fault} {file.path} has no header, and starts with {file.first_row}."
    if file.separator == " " and part.cells.iloc[:, -1].isna().any():
        text += " If a label has spaces, put it in quotes."
    return ValueError(f"{text} {part.options.columns_advice()}".strip())


def lacks_ends(part: Part) -> bool:
    """Say whether a part is a table with starts, and with no ends or durations."""
    roles = roles_in(part)
    return "start" in roles and not roles.keys() & {"end", "duration"}


def has_labels(part: Part) -> bool:
    """Say whether a part has a column of labels. Unlike points, labels repeat."""
    roles = roles_in(part)
    title = values_title(part, roles)
    return title is not None and ("label" in roles or not part.cells[title].is_unique)


def values_title(part: Part, roles: dict[str, str]) -> str | None:
    """Return the title of the column of labels, or that of the only column."""
    titles = [title for title in part.cells.columns if title != INDEX_TITLE]
    return titles[0] if len(titles) == 1 else roles.get("label")


def _prepared(part: Part, roles: dict[str, str], axis: Axis | None) -> pd.DataFrame:
    """Return the cells with the values that the reader should see."""
    cells, options = part.cells, part.options
    if len(cells) == 1 and cells.isna().all(axis=None):
        return cells[:0]  # as R writes "no detection"

    changed: dict[str, Any] = {}
    title = values_title(part, roles)
    if title is not None and cells[title].dtype.kind == "O":
        changed[title] = typed_labels(cells[title])
    if title is not None and options["threshold"] is not None:
        # A short list of fractions is points in time.
        per_sample = axis is not None and len(cells) == axis.end
        if (per_sample or "label" in roles) and title in part.sheet.with_fractions:
            scores = cells[title]
            alarms = (scores >= options.use("threshold")).astype(int)
            changed[title] = alarms.where(scores.notna())
    if options["events"] and "duration" in roles:
        durations, starts = cells[roles["duration"]], cells[roles.get("start", title)]
        if durations.dtype.kind == "f":  # an event without a duration is an instant
            changed[roles["duration"]] = durations.mask(
                durations.isna() & starts.notna(), 0
            )
    if options["by"]:
        changed = _integers_again(part) | changed
    return cells.assign(**changed) if changed else cells


def _integers_again(part: Part) -> dict[str, Any]:
    """Return the columns that are floats only for an empty row of some other series."""
    columns = {}
    for title in part.sheet.integers_with_holes:
        if title in part.cells and not part.cells[title].hasnans:
            columns[title] = part.cells[title].astype(np.int64)
    return columns


def _column_keywords(
    part: Part, cells: pd.DataFrame, roles: dict[str, str], replace_ends: bool
) -> tuple[pd.DataFrame, dict[str, Any]]:
    """Return the columns to read, and the keywords that name them."""
    options = part.options
    keywords: dict[str, Any] = dict(roles)
    if cells.shape[1] == 1 and cells.columns[0].isdecimal():
        # The reader takes a number for a title as a sign of a header that is none.
        return cells.set_axis(["values"], axis=1), {}
    is_table = "start" in roles or "ilocs" in cells
    if options["label"] == "none" and is_table:
        options.use("label")
        if not _keeps_its_labels(cells, roles.get("label"), options):
            keywords["label"] = None
    if "start" not in roles:
        return cells, {"label": keywords["label"]} if "label" in keywords else {}

    has_ends = "end" in roles or "duration" in roles
    if options["end"] == "none" and (replace_ends or not has_ends):
        options.use("end")
        if has_other_order(part):  # what would be dropped as its ends may be its labels
            raise unknown_order(part)
        ends = [roles[role] for role in ("end", "duration") if role in roles]
        keywords.pop("duration", None)
        return cells.drop(columns=ends), keywords | {"end": None}
    if has_ends:
        return cells, keywords

    # Fractions beside the points are scores. Anything else may be their labels.
    others = cells.drop(columns=[roles["start"], INDEX_TITLE], errors="ignore")
    may_be_labels = any(dtype.kind != "f" for dtype in others.dtypes)
    if len(cells) and may_be_labels and options["label"] != "none":
        raise InputError(
            f"{part.name} has the columns {list(cells)}, with starts but no ends. Name "
            f"the ends with {options.flag('end')} or {options.flag('duration')}.",
            Choice("If each row lasts until the next", "end", None),
            Choice("If the starts are points", "label", None),
        )
    return cells[[roles["start"]]].set_axis(["points"], axis=1), {}


def _keeps_its_labels(cells: pd.DataFrame, title: str | None, options: Options) -> bool:
    """Say whether ``--label none`` is about other columns, and not about this one."""
    if title is None or cells[title].isna().all():
        return False
    if not options["events"]:
        return True
    # Among events it says that classes do not matter. But the labels may say which rows
    # are events at all.
    is_mask = cells[title].dropna().isin([0, 1]).all()
    return bool(is_mask or options["background"] or options["ignore"])


def _fitting_keywords(
    form: Form, options: Options, axis: Axis | None
) -> dict[str, Any]:
    """Return the options, other than the columns, that can be obeyed for this form."""
    fitting = fitting_keywords(form, axis)
    if getattr(form, "origin", None) in FROM_SKTIME:
        fitting -= {"unit", "closed"}  # sktime's ilocs say both themselves
    keywords = {}
    for name in _PLAIN_KEYWORDS:
        if name in fitting and options[name] is not None:
            keywords[name] = options.use(name)
    if options["form"] is not None and _takes_form(form, options["form"], axis):
        keywords["form"] = options.use("form")
        if keywords["form"] != "labels":
            return keywords

    if options["fill"] is None and not (options["ignore"] or options["background"]):
        return keywords
    labels = set(labels_in(form)) - {None}
    if labels and options["fill"] is not None:
        keywords["fill"] = value_of(options.use("fill"))
    if options["ignore"] and (labels or options["ignore"] == ["NA"]):
        keywords["ignore"] = [value_of(text) for text in options.use("ignore")]
    if labels and options["background"]:
        background = named_labels(options["background"])
        # In 0s and 1s the background is 0, whatever the other files call theirs.
        is_mask = 0 in labels and labels <= {0, 1}
        if not is_mask or {0, 1} & background:
            options.use("background")
            keywords["background"] = list(background)
    return keywords


def named_labels(texts: list[str] | None) -> set[Hashable]:
    """Return the labels that an option names, other than NA."""
    return set(map(value_of, texts or [])) - {None}


def _takes_form(form: Form, wanted: str, axis: Axis | None) -> bool:
    """Say whether ``--form`` fits a file, so that it leaves the other files alone."""
    if isinstance(form, Points):
        unknown_length = axis is None and form.origin == "label column"
        return wanted == "points" or unknown_length
    if not isinstance(form, Labels):
        return False
    runs = form.runs
    if wanted == "points":
        return runs.n_states == form.length
    if wanted == "marks":  # long runs of other values than 0 are states
        lengths = mark_lengths(runs)
        return bool(lengths.sum() <= 2 * len(lengths))
    return True
