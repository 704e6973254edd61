"""The ``X`` of each series: from ``--series``, from an option, or from the truth."""

from dataclasses import replace
from typing import Any

import pandas as pd

from sktime_segmetrics import Segmentation
from sktime_segmetrics.cli import checks
from sktime_segmetrics.cli.files import is_folder
from sktime_segmetrics.cli.keywords import keywords_for
from sktime_segmetrics.cli.tables import SCORED_AS, SERIES, Table, series_name
from sktime_segmetrics.cli.text import INDEX_TITLE
from sktime_segmetrics.cli.text_checks import TITLES_OR_VALUES
from sktime_segmetrics.datasets import LabelledSeries, LongTable, from_panel
from sktime_segmetrics.errors import InputError, SeriesNeeded, brief


def from_data(
    data: Table, names: list[str], tables: list[Table]
) -> list[LabelledSeries]:
    """Return the series with their values, which a lone file gives to all of them."""
    settle_pandas_header(data, [])
    # The index that pandas wrote is no data, and nor is a truth or a prediction.
    no_data = {INDEX_TITLE}
    for table in tables:
        if table.path.samefile(data.path):
            no_data |= set(table.columns.values())
    no_data -= {data.columns.get("time")}
    data.frame = data.frame.drop(columns=list(no_data), errors="ignore")

    rows = data.for_library()
    if rows.needs_sorting:
        data.notes.append("sorted by time")
    found = {one.name: one for one in from_panel(rows)}
    if not data.series:
        return [replace(one, name=name) for one in found.values() for name in names]
    if lacking := [name for name in names if name not in found]:
        raise ValueError(
            f"--series {data.name} has no data for {brief(lacking)}. It has "
            f"{brief(data.series)}."
        )
    return [found[name] for name in names]


def from_span(span: list[str]) -> "pd.Interval[Any]":
    """Return the stretch of ``--span START END``, which is read as the files are."""
    try:
        stretch: pd.Interval[Any] = Segmentation(span).to_frame()["ilocs"][0]
    except ValueError:
        raise ValueError(
            "--span takes two numbers, or two times such as '2024-03-31 12:00', and "
            "must start before it ends."
        ) from None
    return stretch


def from_truth(
    truth: Table, names: list[str], predictions: list[Table], as_events: bool
) -> list[LabelledSeries]:
    """Return the series that the truth shows, or ask how long they are."""
    spans_truth = truth.options.args.spans_truth
    table, keywords = _up_to_last_end(truth) if spans_truth else _as_it_is(truth)
    # Only the stretch matters here, and not which rows are events.
    all_rows: dict[str, Any] = keywords | {"background": []}
    found = from_panel(y=table, events=None, **all_rows)
    if found and isinstance(found[0].X, pd.Index):  # that of a label per sample
        checks.check_remarks(truth)
    elif as_events:  # the library refuses them, unless their background has rows too
        from_panel(y=table, events=True, **keywords)

    # With a further --by, the first class of a series shows its length for all.
    owners = truth.owners
    by_name = {owners.get(one.name, one.name): one for one in reversed(found)}
    in_fractions = _series_in_fractions(truth, predictions)
    series = []
    for name in names:
        one: Any = by_name.get(name)
        if one is None or not (spans_truth or _shows_length(one)):
            raise SeriesNeeded(f"{truth.name} does not say how long {name!r} is.")
        X = len(one.X) if isinstance(one.X, pd.Index) else one.X
        if one.y.ignored is not None:  # the samples before the truth's first start
            X = range(one.y.ignored.ends[0], X)
        elif isinstance(X, int) and name in in_fractions:
            # A prediction at 2.5 shows that the truth's 0.0 to 30.0 are times.
            X = pd.Interval(0, X)
        series.append(LabelledSeries(name, X))
    return series


def _as_it_is(truth: Table) -> tuple[LongTable, dict[str, Any]]:
    """Return the truth with those of its keywords that do not change its stretch."""
    keywords = keywords_for(truth, None)
    for name in "fill", "ignore", "join":
        keywords.pop(name, None)
    # The rows of all classes together show a series, but each class has all its labels.
    by = SERIES if "start" in truth.columns else SCORED_AS
    return truth.for_library(by), keywords


def _up_to_last_end(truth: Table) -> tuple[LongTable, dict[str, Any]]:
    """Return the same for ``--span truth``, where each row must have an end."""
    table, keywords = _as_it_is(truth)
    if "form" in keywords or table.holds_labels(None, **keywords):
        return table, keywords
    frame, columns = truth.frame.drop(columns=SCORED_AS), truth.columns
    if "duration" in columns:
        keywords |= {"end": "end", "duration": columns["duration"]}
    elif "start" in columns:
        # A last row without an end only marks the end of the series.
        starts, end = frame[columns["start"]], columns.get("end", "end")
        frame = frame.assign(**{end: frame.get(end, starts).fillna(starts)})
        keywords["end"] = end
        has_ends = not truth.is_without("end")
        if has_ends and _are_one_apart(starts, frame[end], frame[SERIES]):
            keywords.setdefault("closed", "both")

    # Numbers are times, unless inclusive ends or a unit show that they count samples.
    if keywords.get("closed") != "both":
        keywords.setdefault("unit", "index")
    return LongTable(frame, SERIES, name=truth.name), keywords


def _are_one_apart(
    starts: "pd.Series[Any]", ends: "pd.Series[Any]", series: "pd.Series[Any]"
) -> bool:
    """Say whether rows look like 0-29 and 30-59, whose ends only samples can settle."""
    if not starts.dtype.kind == ends.dtype.kind == "i":
        return False
    next_starts = starts.sort_values().groupby(series, observed=True).shift(-1)
    steps = set((next_starts - ends).dropna())
    return 1 in steps and 0 not in steps


def _shows_length(one: Any) -> bool:
    """Say whether a truth has a label per sample, or starts at 0 and has no gap."""
    if isinstance(one.X, pd.Index):
        return True
    is_from_zero = isinstance(one.X, int) or one.X.left in (0, pd.Timedelta(0))
    segments = one.y.shown()
    return is_from_zero and isinstance(segments, Segmentation) and not segments.has_gaps


def _series_in_fractions(truth: Table, predictions: list[Table]) -> set[str]:
    """Return the series in which a truth of 0.0 to 30.0 is not one of 30 samples."""
    if truth.places.select_dtypes("float").empty or "start" not in truth.columns:
        return set()
    found: set[str] = set()
    for table in predictions:
        fractions = table.places.select_dtypes("float") % 1 > 0
        are_scores = "lone" in table.columns and table.options["threshold"] is not None
        if not are_scores:
            found.update(table.frame[SERIES][fractions.any(axis=1)])
    return found


def settle_pandas_header(table: Table, series: list[LabelledSeries]) -> None:
    """Drop a first row of 0 if the length shows it to be pandas' header, or ask."""
    texts = [file.text for file in table.files if file.text]
    files = [text for text in texts if text.is_csv and text.has_pandas_numbers]
    if not files or table.options["header"] is not None:
        return
    lengths = {one.name: _number_of_samples(one.X) for one in series}
    groups, headers = table.frame.groupby(SERIES, observed=True, sort=False), []
    for file in files:
        name = table.frame[SERIES].iloc[0]
        if is_folder(table.path):
            name = series_name(file.path.stem)
        is_scored = name in lengths or table.by or not series
        if not is_scored or name not in groups.groups:
            continue
        rows, lone = groups.get_group(name), table.columns.get("lone")
        # A 0 above change points cuts nothing, so it does not matter what it is.
        is_harmless = lone and rows[lone].is_unique and not table.options["events"]
        if len(rows) - 1 == lengths.get(name) and not table.by:
            headers.append(rows.index[0])
        elif len(rows) != lengths.get(name) and not is_harmless:
            raise InputError(
                f"{file.path} starts with the row {brief(file.first_row)}, as "
                "pandas writes above columns without names.",
                *TITLES_OR_VALUES,
            )
    if headers:
        table.frame = table.frame.drop(index=headers)
        table.notes.append("the 0 in the first row is taken for pandas' header")


def _number_of_samples(X: Any) -> int | None:
    if isinstance(X, pd.DataFrame):
        return len(X)
    return X.stop if isinstance(X, range) else X if isinstance(X, int) else None
