"""The lines that say how the files were read."""

from collections.abc import Iterable
from datetime import tzinfo
from typing import Any, NamedTuple

import numpy as np

from sktime_segmetrics.cli.sheets import INDEX_TITLE, ROLES
from sktime_segmetrics.cli.sides import Key, Part, Side
from sktime_segmetrics.cli.to_keywords import named_labels
from sktime_segmetrics.convert.coordinates import as_coordinates, as_index
from sktime_segmetrics.inputs.forms import Form, Labels, Points, Rows, labels_in
from sktime_segmetrics.inputs.labels import mark_lengths
from sktime_segmetrics.inputs.place_rows import place_rows
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.inputs.rulers import Ruler
from sktime_segmetrics.inputs.units import MEANINGS, usual_unit
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, SampleAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation

_UNITS = MEANINGS | {"ns": "nanoseconds", "D": "days"}
_CUT, _PADDED = "cut to the series", "padded with a gap to fit the series"


class Account(NamedTuple):
    """How one part was read."""

    noun: str  # what it holds, such as "segment"
    number: int | None
    n_labels: int
    used: list[str]
    unused: list[str]
    notes: list[str]


def _account_of(part: Part, form: Form, reading: Reading, axis: Axis) -> Account:
    """Return what there is to say about one part."""
    labels = set(labels_in(form)) - {None}
    keywords, notes = form.source.keywords, []
    count = None
    if reading.kind == "points":
        noun = "marked point" if isinstance(form, Labels) else "point"
        labels = set()
        count = len(form.values) if isinstance(form, Points) else _marks(form)
    elif isinstance(form, Labels):
        noun = "a mark per sample" if keywords.form == "marks" else "a label per sample"
    elif isinstance(reading.events, Events) and reading.kind == "events":
        noun, count = "event", len(reading.events)
    else:
        noun, count = "segment", len(form.starts) if isinstance(form, Rows) else 0

    if isinstance(form, Points | Rows):
        notes += _on_placing(form, reading, axis)
    notes += part.notes
    sheet, options = part.sheet, part.sheet.options
    classes = labels - {0, *named_labels(options["background"]), *keywords.ignore}
    if options["events"] and len(classes) > 1:
        notes.append("classes are not told apart")

    used = _used_columns(part, form)
    unused = [
        title for title in sheet.value_titles if title not in (*used, INDEX_TITLE)
    ]
    if len(used) == len(sheet.value_titles) == 1 and sheet.no_header_text:
        used = []  # there is no other column
    return Account(
        noun=noun,
        number=count,
        n_labels=len(labels),
        used=used,
        unused=unused,
        notes=notes,
    )


def _marks(form: Any) -> int:
    return int(mark_lengths(form.runs).sum())


def _used_columns(part: Part, form: Form) -> list[str]:
    sheet = part.sheet
    if len(sheet.value_titles) == 1:
        return sheet.value_titles
    if sheet.holds_points:
        return [sheet.roles["start"]]
    roles = form.source.used or {}
    return [str(roles[role]) for role in ROLES if role in roles]


def _on_placing(form: Points | Rows, reading: Reading, axis: Axis) -> list[str]:
    """Say what the numbers count, and whether the side was cut or padded."""
    notes = []
    is_log = isinstance(form, Rows) and form.open_ended
    # On a plain length all numbers are positions, so there is no unit to find.
    if is_log or type(axis) is not SampleAxis:
        notes += _on_unit_and_fit(form, axis)
    side = reading.segmentation
    if isinstance(form, Rows) and reading.kind != "events" and len(form.starts):
        if isinstance(side, Segmentation) and side.has_gaps:
            if side.labelled([None])[[0, -1]].any():
                notes.append(_PADDED)
    return notes


def _on_unit_and_fit(form: Points | Rows, axis: Axis) -> list[str]:
    last_row_is_empty = False
    if isinstance(form, Rows):
        if not len(form.starts):
            return []
        placed = place_rows(form, axis)
        ruler = placed.ruler
        coordinates = np.append(placed.start_coordinates, placed.end_coordinates)
        last_row_is_empty = form.open_ended and placed.starts[-1] == axis.end
    else:
        if not len(form.values):
            return []
        values, tz = as_coordinates(form.values, form.source.name)
        unit = form.source.keywords.unit or usual_unit(form, values, values, axis)
        ruler = Ruler(axis, unit, form.source.name)
        coordinates = ruler.coordinates(np.sort(values), tz)

    notes = []
    if ruler.unit != "position":
        notes.append(
            "as times" if ruler.unit == "index" else f"in {_UNITS[ruler.unit]}"
        )
        if np.any(ruler.overhang(coordinates)):
            notes.append(_CUT)
    if last_row_is_empty:
        notes.append("the last row is not scored")
    return notes


def line_on_files(
    side: Side,
    forms: dict[Key, Form],
    readings: dict[Key, Reading],
    axes: dict[Key, Axis],
) -> str:
    """Return one line on a file or a folder, with ranges if it has several series."""
    accounts = []
    by_noun: dict[str, list[Account]] = {}
    for key, form in forms.items():
        account = _account_of(side.parts[key], form, readings[key], axes[key])
        accounts.append(account)
        # An empty part says little about its form, so it joins the others.
        noun = "" if account.number == 0 else account.noun
        by_noun.setdefault(noun, []).append(account)
    empty = by_noun.pop("", [])
    contents = []
    for noun, same in by_noun.items():
        contents.append(_contents(noun, same + empty))
        empty = []
    text = ", or ".join(contents) or "nothing"
    if len(accounts) > 1:
        text = f"{len(accounts):,} series, each with {text}"

    used = _distinct(title for account in accounts for title in account.used)
    if used:
        text += f", from {listed_columns(used)}"
    remarks = [text]
    for note in _distinct(note for account in accounts for note in account.notes):
        count = sum(note in account.notes for account in accounts)
        is_fit = note in (_CUT, _PADDED) and len(accounts) > 1
        remarks.append(f"{count:,} {note}" if is_fit else note)
    remarks += side.notes
    comments = sum(sheet.comments for sheet in side.sheets)
    if comments:
        remarks.append(f"{_amount([comments], 'comment')} left out")
    unused = _distinct(title for account in accounts for title in account.unused)
    if unused:
        remarks.append(f"not used: {', '.join(_at_most_a_dozen(unused))}")
    return f"{side.path}: {'; '.join(remarks)}"


def _contents(noun: str, accounts: list[Account]) -> str:
    counts = [account.number for account in accounts if account.number is not None]
    if accounts[0].number is None:  # labels per sample
        return noun
    text = _amount(counts, noun)
    labels = [account.n_labels for account in accounts]
    return f"{text} with {_amount(labels, 'label')}" if any(labels) else text


def line_on_series(axes: list[Axis], origin: str) -> str:
    """Return the line on the length of the series."""
    sizes = [axis.end for axis in axes if not isinstance(axis, ContinuousAxis)]
    stretches = [axis for axis in axes if isinstance(axis, ContinuousAxis)]
    parts = [_amount(sizes, "sample")] if sizes else []
    if stretches:
        start = _range([axis.start for axis in stretches], stretches[0].tz)
        end = _range([axis.end for axis in stretches], stretches[0].tz)
        parts.append(f"the stretch from {start} to {end}, without samples")
    return f"series: {', or '.join(parts)}, from {origin}"


def _range(places: list[Any], tz: tzinfo | None) -> str:
    low, high = map(_shown, as_index(np.array([min(places), max(places)]), tz))
    return low if low == high else f"between {low} and {high}"


def _shown(place: Any) -> str:
    return f"{place:.12g}" if isinstance(place, float) else str(place)


def _amount(counts: list[int], noun: str) -> str:
    low, high = min(counts), max(counts)
    number = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    return f"{number} {noun}" if high == 1 else f"{number} {noun}s"


def _distinct(words: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(words))


def listed_columns(titles: list[str]) -> str:
    """Return words such as "the columns a, b and c"."""
    if len(titles) == 1:
        return f"the column {titles[0]}"
    *first, last = _at_most_a_dozen(titles)
    return f"the columns {', '.join(first)} and {last}"


def _at_most_a_dozen(titles: list[str]) -> list[str]:
    return titles if len(titles) <= 12 else [*titles[:11], f"{len(titles) - 11:,} more"]
