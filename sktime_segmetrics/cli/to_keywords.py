"""The command's options as the reader's keywords.

Those that name columns are settled for a whole file, before it is split. Which of the
others fit is known once a part of it has been parsed.
"""

from collections.abc import Hashable
from typing import Any

import pandas as pd

from sktime_segmetrics.cli.options import Options
from sktime_segmetrics.cli.sheets import Sheet
from sktime_segmetrics.cli.text import value_of
from sktime_segmetrics.errors import InputError, brief
from sktime_segmetrics.inputs.forms import (
    FROM_SKTIME,
    Form,
    Keywords,
    Labels,
    Points,
    Rows,
    labels_in,
)
from sktime_segmetrics.inputs.keywords import checked, fitting_keywords
from sktime_segmetrics.inputs.labels import mark_lengths
from sktime_segmetrics.inputs.parse import with_keywords
from sktime_segmetrics.model.axis import Axis

# The reader refuses a number as a title, since that is mostly a misread header. So a
# lone column without a title gets this one.
STAND_IN_TITLE = "values"


def columns_to_read(sheet: Sheet, replace_ends: bool) -> tuple[pd.DataFrame, Keywords]:
    """Return the columns that the reader is to see, and the keywords that name them.

    With ``replace_ends``, ``--end none`` also applies to a table that has ends.
    """
    frame, roles, options = sheet.frame, sheet.roles, sheet.options
    if len(sheet.value_titles) == 1 and sheet.value_titles[0].isdecimal():
        return frame.rename(columns={sheet.value_titles[0]: STAND_IN_TITLE}), Keywords()

    label: str | None = roles.get("label", "auto")
    if options["label"] == "none" and sheet.has_positions:
        options.use("label")
        if not _keeps_its_labels(sheet):
            label = None
    if "start" not in roles:
        if "duration" in roles:
            raise InputError(
                f"{sheet.path} has durations, and no column start. Name the column of "
                f"starts with {options.flag('start')}. It has "
                f"{brief(sheet.value_titles)}."
            )
        return frame, Keywords(label=label)

    keywords = Keywords(start=roles["start"], label=label)
    may_be_log = sheet.lacks_ends or replace_ends
    if options["end"] == "none" and may_be_log:
        options.use("end")
        if sheet.has_other_order:  # what is taken for its ends may be its labels
            raise sheet.unknown_order()
        return _for_log(sheet), keywords._replace(end=None)
    if sheet.lacks_ends:
        return frame, Keywords()

    keywords = keywords._replace(end=roles.get("end", "end"))
    if "duration" not in roles:
        return frame, keywords
    if options["events"]:  # an event without a duration is an instant
        frame = _with_instants(frame, roles["start"], roles["duration"])
    # The unit is needed as early as this, to add the durations to the starts.
    return frame, keywords._replace(duration=roles["duration"], unit=options["unit"])


def _keeps_its_labels(sheet: Sheet) -> bool:
    """Say whether a column titled ``label`` is still read under ``--label none``.

    That option answers the question whether some other column holds labels. It applies
    to all files, and must not take the labels from one that plainly has them.
    """
    options, title = sheet.options, sheet.roles.get("label")
    if title is None or sheet.frame[title].isna().all():
        return False
    if not options["events"]:
        return True
    # Among events it says that classes do not matter. But the labels may say which rows
    # are events at all.
    is_mask = sheet.frame[title].dropna().isin([0, 1]).all()
    return bool(is_mask or options["background"] or options["ignore"])


def _for_log(sheet: Sheet) -> pd.DataFrame:
    """Return a table whose ends are to be replaced by the next starts.

    The reader passes over a column ``end``. It stays there for ``--span truth``.
    """
    frame, roles = sheet.frame, sheet.roles
    if "end" in roles:
        return frame.rename(columns={roles["end"]: "end"})
    if "duration" not in roles:
        return frame
    starts, durations = frame[roles["start"]], frame[roles["duration"]]
    frame = frame.drop(columns=roles["duration"])
    are_numbers = starts.dtype.kind in "if" and durations.dtype.kind in "if"
    return frame.assign(end=starts + durations) if are_numbers else frame


def _with_instants(frame: pd.DataFrame, start: str, duration: str) -> pd.DataFrame:
    if frame[duration].dtype.kind not in "if":
        return frame
    is_instant = frame[duration].isna() & frame[start].notna()
    return frame.assign(**{duration: frame[duration].mask(is_instant, 0)})


def with_options(form: Form, options: Options, axis: Axis | None) -> Form:
    """Return a form with each option that fits it as a keyword."""
    fitting = fitting_keywords(form, axis)
    if getattr(form, "origin", None) in FROM_SKTIME:
        fitting -= {"unit", "closed"}  # sktime's ilocs say both themselves

    added: dict[str, Any] = {}
    for name in "unit", "closed", "join", "snap":
        if name in fitting and options[name] is not None:
            added[name] = options.use(name)
    if options["form"] is not None and _takes_form(form, options["form"]):
        added["form"] = options.use("form")
    if added.get("form") not in ("points", "marks"):
        added |= _keywords_on_labels(form, options)
    if not added:
        return form
    return with_keywords(form, checked(form.source.keywords._replace(**added)))


def _keywords_on_labels(form: Form, options: Options) -> dict[str, Any]:
    if all(options[name] is None for name in ("fill", "ignore", "background")):
        return {}
    keywords: dict[str, Any] = {}
    labels = set(labels_in(form)) - {None}
    has_label_column = isinstance(form, Rows) and form.labels is not None
    has_labels = labels or has_label_column
    if has_labels and options["fill"] is not None:
        keywords["fill"] = value_of(options.use("fill"))
    ignores_labels = labels and options["ignore"]
    if ignores_labels or names_only_gaps(options["ignore"]):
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


def names_only_gaps(texts: list[str] | None) -> bool:
    """Say whether an option is given, and names nothing but NA."""
    return bool(texts) and not named_labels(texts)


def _takes_form(form: Form, wanted: str) -> bool:
    """Say whether ``--form`` fits a file, so that it leaves the other files alone."""
    if isinstance(form, Points):
        return wanted == "points"
    if not isinstance(form, Labels):
        return False
    if wanted == "points":
        return form.runs.n_states == form.length
    if wanted == "marks":  # long runs of other values than 0 are states
        lengths = mark_lengths(form.runs)
        return bool(lengths.sum() <= 2 * len(lengths))
    return True
