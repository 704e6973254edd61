"""The ``X`` of each series: from the options, or else from its truth."""

from argparse import Namespace
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.cli.doubts import GivesLength, ask
from sktime_segmetrics.cli.reader import form_of
from sktime_segmetrics.cli.sources import Part
from sktime_segmetrics.cli.text import INDEX_TITLE
from sktime_segmetrics.convert.columns import as_column
from sktime_segmetrics.convert.coordinates import as_coordinates, as_index
from sktime_segmetrics.errors import InputError
from sktime_segmetrics.inputs.forms import Form, Labels, Points, Rows
from sktime_segmetrics.inputs.labels import changes_in_most_rows
from sktime_segmetrics.inputs.parse import points_or_labels, unknown_columns
from sktime_segmetrics.inputs.place_rows import place_rows
from sktime_segmetrics.inputs.without_x import axis_of_forms, span_of
from sktime_segmetrics.model.axis import ContinuousAxis, SampleAxis


def from_data(data: Part, time: str | None) -> pd.DataFrame:
    """Return the values of ``--series``, on the column ``--time`` if that is given."""
    title = data.sheet.find(time)
    if time is not None and title is None:
        raise ValueError(f"--time {time}: {data.name} has {list(data.cells)}.")
    # The index that pandas wrote is no feature.
    frame = data.cells.drop(columns=[title, INDEX_TITLE], errors="ignore")
    if title is None:
        return frame.reset_index(drop=True)
    times, zone = as_coordinates(as_column(data.cells[title], data.name), data.name)
    return frame.set_axis(as_index(times, zone))


def from_options(args: Namespace) -> Any:
    """Return the ``X`` that ``--length`` or ``--span START END`` gives, or None."""
    if args.length is not None and args.length < 1:
        raise ValueError(f"--length must be 1 or more, but is {args.length}.")
    if args.span is None or spans_truth(args):
        return args.length
    start, end = as_index(*as_coordinates(np.array(args.span), "--span"))
    if not start < end:
        raise ValueError("--span must start before it ends.")
    return pd.Interval(start, end)


def spans_truth(args: Namespace) -> bool:
    """Say whether ``--span truth`` was given."""
    return bool(args.span == ["truth", "truth"])


def from_truth(truths: list[Part], preds: list[Part], several: bool) -> Any:
    """Return the ``X`` that the parts of one series' truth show, or ask for it."""
    forms = [_with_length(form_of(part, None)) for part in truths]
    first = forms[0]
    if isinstance(first, Labels):
        ask(GivesLength(first))
        return first.length
    if spans_truth(truths[0].options.args):
        return _up_to_last_end(forms)

    if len(forms) == 1 and _covers_a_series(first, truths[0]):
        axis = axis_of_forms(forms)
        # 0.0 to 30.0 may be 30 samples. Beside a prediction with fractions it is not.
        assert isinstance(first, Rows)
        if isinstance(axis, ContinuousAxis):
            return pd.Interval(*as_index(np.array(axis.span), None))
        if first.floats and any(map(_has_fractions, preds)):
            return pd.Interval(0, axis.end)
        return axis.end

    advice = (
        "Pass --length N for N samples, --span START END if there are no samples, or "
        "--series with the data."
    )
    is_log = isinstance(first, Rows) and first.open_ended
    if isinstance(first, Rows) and first.floats and not truths[0].options["events"]:
        advice += " If it ends where the truth does, pass --span truth."
    if several:
        advice = (
            "Pass --span truth to score each series up to its truth's last end, or "
            "--series with the data. --length N and --span START END are for series of "
            "one length."
        )
    if is_log and "--span truth" in advice:
        advice += " With --span truth, the last row only marks the end."
    raise InputError(f"{truths[0].name} does not say how long the series is. {advice}")


def _with_length(form: Form) -> Form:
    """Take labels beside other columns as one per sample, unless they are a log."""
    if not (isinstance(form, Points) and form.origin == "label column"):
        return form
    if changes_in_most_rows(form.values):
        return form
    return points_or_labels(form, SampleAxis(0, len(form.values)))


def _covers_a_series(form: Form, part: Part) -> bool:
    """Say whether rows start at 0 and leave no gap."""
    span = span_of(form)
    if not isinstance(form, Rows) or span is None or span.ends.dtype.kind == "M":
        return False
    if part.options["events"] and form.labels is None:  # events need not cover anything
        return False
    if span.ends[:1].astype(float).any():
        return False
    if part.options["end"] == "none":  # which closes all gaps
        return True
    return place_rows(form, axis_of_forms([form])).covering_ends is not None


def _up_to_last_end(forms: list[Form]) -> Any:
    ends = []
    for form in forms:
        if isinstance(form, Points) and form.origin == "label column":
            raise unknown_columns(form.source.name, list(form.source.unused))
        if isinstance(form, Rows):  # the last end of a log is its last start
            form = form._replace(open_ended=False)
        span = span_of(form)
        if span is not None and span.ends.dtype.kind != "M":
            ends.append(span.ends[1])
    if not ends:
        raise InputError(
            "--span truth needs segments that count from 0, and "
            f"{forms[0].source.name} has none. Pass --span START END, --length N or "
            "--series."
        )
    last, keywords = max(ends), forms[0].source.keywords
    if last.dtype.kind == "i" and any(map(_are_one_apart, forms)):
        # Only among samples can the reader settle whether such ends are inclusive.
        return 1 + max(int(f.ends.max(initial=0)) for f in forms if isinstance(f, Rows))
    counts_samples = keywords.closed == "both" or keywords.unit == "position"
    if counts_samples and last.dtype.kind == "i":
        return int(last)
    return pd.Interval(*as_index(np.array([last - last, last]), None))


def _are_one_apart(form: Form) -> bool:
    """Say whether rows look like 0-29 and 30-59, and no option says what they mean."""
    if not isinstance(form, Rows) or not form.may_be_inclusive or form.floats:
        return False
    some_touch = np.isin(form.ends[form.starts < form.ends], form.starts).any()
    return bool(np.isin(form.ends + 1, form.starts).any() and not some_touch)


def _has_fractions(part: Part) -> bool:
    """Say whether the points or the rows of a prediction have fractions."""
    with part.options.wording():
        form = form_of(part, None)
    if isinstance(form, Rows):
        return form.starts.dtype.kind == "f"
    is_floats = isinstance(form, Points) and form.values.dtype.kind == "f"
    return is_floats and bool((form.values % 1 > 0).any())  # type: ignore[union-attr]
