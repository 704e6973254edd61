"""The lines that say how the files were read."""

from typing import Any

import pandas as pd

from sktime_segmetrics import Events, Segmentation
from sktime_segmetrics.cli.options import ROLES
from sktime_segmetrics.cli.tables import UNTITLED, Table
from sktime_segmetrics.datasets import LabelledSeries


def line_on_table(table: Table, values: list[Any], are_labels: bool) -> str:
    """Return one line on a file or a folder, given what it has for each series."""
    text = _contents(table, values, are_labels)
    if len(values) > 1:
        text = f"{len(values):,} series, each with {text}"
    roles = [role for role in (*ROLES, "lone") if role in table.columns]
    if table.is_without("label") or table.starts_are_points:
        roles = [role for role in roles if role != "label"]
    used = [table.columns[role] for role in roles]
    if used and used != [UNTITLED]:
        text += f", from {listed_columns(used)}"

    remarks = [text]
    if len(table.frame) and not are_labels:
        remarks += _reach(table)
    remarks += dict.fromkeys(table.notes)
    if comments := sum(file.text.comments for file in table.files if file.text):
        remarks.append(f"{_amount([comments], 'comment')} left out")
    if table.spare_titles:
        remarks.append(f"not used: {listed_columns(table.spare_titles)}")
    return f"{table.name}: {'; '.join(remarks)}"


def _contents(table: Table, values: list[Any], are_labels: bool) -> str:
    if not len(table.frame):
        return "nothing"
    shown = [each if isinstance(each, Events) else each.shown() for each in values]
    segments = [each for each in shown if isinstance(each, Segmentation)]
    gaps = [int(each.labelled([None]).sum()) for each in segments]
    if are_labels:
        text = f"a {'mark' if table.holds_points else 'label'} per sample"
    elif table.holds_points and segments:
        text = _amount([each.n_segments - 1 for each in segments], "change point")
    elif len(segments) < len(shown):
        events = [each for each in shown if isinstance(each, Events)]
        text = _amount(list(map(len, events)), "event")
    else:
        counts = [each.n_segments - n for each, n in zip(segments, gaps, strict=True)]
        text = _amount(counts, "segment")
        if any(labels := [len(each.label_set) for each in segments]):
            text += f" with {_amount(labels, 'label')}"
    return f"{text} and {_amount(gaps, 'gap')}" if any(gaps) else text


def _reach(table: Table) -> list[str]:
    """Say where its numbers lie, which shows a wrong unit, or what is cut off."""
    places = table.places
    if places.empty or places.select_dtypes("number").shape != places.shape:
        return []
    places = places.astype(float)
    if "duration" in table.columns:
        titles = [table.columns["start"], table.columns["duration"]]
        places = places[titles].cumsum(axis=1)
    first, last = _shown(places.min(axis=None)), _shown(places.max(axis=None))
    return [f"at {first}" if first == last else f"reaching from {first} to {last}"]


def line_on_series(series: list[LabelledSeries], origin: str) -> str:
    """Return the line on the length of the series."""
    stretches = [one.X for one in series if isinstance(one.X, pd.Interval)]
    others: list[Any] = [one.X for one in series if not isinstance(one.X, pd.Interval)]
    sizes = [X if isinstance(X, int) else len(X) for X in others]
    parts = [_amount(sizes, "sample")] if sizes else []
    if stretches:
        start = _range([each.left for each in stretches])
        end = _range([each.right for each in stretches])
        parts.append(f"the stretch from {start} to {end}, without samples")
    return f"series: {', or '.join(parts)}, from {origin}"


def _range(places: list[Any]) -> str:
    low, high = _shown(min(places)), _shown(max(places))
    return low if low == high else f"between {low} and {high}"


def _shown(place: Any) -> str:
    return f"{place:.12g}" if isinstance(place, float) else str(place)


def _amount(counts: list[int], noun: str) -> str:
    low, high = min(counts), max(counts)
    number = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    return f"{number} {noun}" if high == 1 else f"{number} {noun}s"


def listed_columns(titles: list[str]) -> str:
    """Return words such as "the columns a, b and c", with a dozen titles at most."""
    if len(titles) < 2:
        return f"the column {titles[0]}" if titles else "no columns"
    if len(titles) > 12:
        titles = [*titles[:11], f"{len(titles) - 11:,} more"]
    return f"the columns {', '.join(titles[:-1])} and {titles[-1]}"
