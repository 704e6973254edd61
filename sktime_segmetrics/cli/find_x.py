"""The ``X`` of each series: from the options, or else from its truth."""

from argparse import Namespace
from typing import Any

import numpy as np
import pandas as pd

from sktime_segmetrics.cli.options import Options
from sktime_segmetrics.cli.sheets import INDEX_TITLE
from sktime_segmetrics.cli.sides import Key, Part, Side
from sktime_segmetrics.cli.table_doubts import ask_about_length, numbers_may_be_titles
from sktime_segmetrics.convert.columns import as_column
from sktime_segmetrics.convert.coordinates import as_coordinates, as_index
from sktime_segmetrics.errors import InputError, brief
from sktime_segmetrics.inputs.forms import Form, Labels, Points, Rows
from sktime_segmetrics.inputs.parse import unknown_columns
from sktime_segmetrics.inputs.place_rows import place_rows
from sktime_segmetrics.inputs.without_x import axis_of_forms, span_of
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, SampleAxis
from sktime_segmetrics.model.stretches import Stretches


def X_of(keys: list[Key], sides: list[Side], data: Side | None, several: bool) -> Any:
    """Return the ``X`` of the series with these keys. The first side is the truth."""
    (truth, *preds), name = sides, keys[0][0]
    if data is not None:
        return _from_data(data, name, sides)
    X = _from_options(truth.options.args)
    if X is not None:
        return X

    own_keys = dict.fromkeys([*keys, (name,)])
    truths = [truth.parts[key] for key in own_keys if key in truth.parts]
    truths = truths or [truth.part((name,))]
    others = [pred.parts[key] for pred in preds for key in keys if key in pred.parts]
    with truths[0].sheet.explaining_order():
        return _from_truth(truths, others, several)


def origin(args: Namespace) -> str:
    """Say where the series come from."""
    if args.series:
        return "--series"
    if args.span:
        return "--span truth" if spans_truth(args) else "--span"
    return "--length" if args.length else "the truth"


def _from_data(data: Side, name: str, sides: list[Side]) -> pd.DataFrame:
    """Return the values that ``--series`` has for one series."""
    part = data.parts.get((name,), data.parts.get(()))
    if part is None:
        raise ValueError(
            f"--series {data.path} has no data for {name!r}. It has "
            f"{brief(list(data.series))}."
        )
    if part.sheet.starts_with_numbering:
        numbers_may_be_titles(part.sheet)
    # The index that pandas wrote is no data, and nor is a truth or a prediction.
    no_data = {INDEX_TITLE}
    for side in sides:
        own = side.parts.get((name,), side.parts.get(()))
        if own is not None and side.path.samefile(data.path):
            no_data |= {*own.sheet.roles.values(), own.sheet.label_title or ""}
    spare = [title for title in part.cells if title in no_data]
    return part.cells.drop(columns=spare) if spare else part.cells


def _from_options(args: Namespace) -> Any:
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


def _from_truth(truths: list[Part], preds: list[Part], several: bool) -> Any:
    """Return the ``X`` that the parts of one series' truth show, or ask for it."""
    forms = [part.form(None) for part in truths]
    first = forms[0]
    if isinstance(first, Labels):
        ask_about_length(first)
        return first.length
    if spans_truth(truths[0].sheet.options.args):
        return _span_of_truth(truths, forms)

    if len(forms) == 1 and _covers_a_series(first, truths[0]):
        axis = axis_of_forms(forms)
        # 0.0 to 30.0 may be 30 samples. Beside a prediction with fractions it is not.
        assert isinstance(first, Rows)
        if isinstance(axis, ContinuousAxis):
            return pd.Interval(*as_index(np.array(axis.span), None))
        if first.floats and any(map(_has_fractions, preds)):
            return pd.Interval(0, axis.end)
        return axis.end

    raise _length_question(truths[0], first, several)


def _length_question(truth: Part, form: Form, several: bool) -> InputError:
    """Ask how long the series is, with the options that suit this truth."""
    # To end at the last true event would hide all false alarms after it.
    may_span_truth = not truth.sheet.options["events"]
    has_floats = isinstance(form, Rows) and form.floats
    offers_span_truth = may_span_truth and (several or has_floats)
    if several and offers_span_truth:
        advice = (
            "Pass --span truth to score each series up to its truth's last end, or "
            "--series with the data. --length N and --span START END are for series of "
            "one length."
        )
    else:
        advice = (
            "Pass --length N for N samples, --span START END if there are no samples, "
            "or --series with the data."
        )
        if offers_span_truth:
            advice += " If it ends where the truth does, pass --span truth."
    is_log = isinstance(form, Rows) and form.open_ended
    if is_log and offers_span_truth:
        advice += " With --span truth, the last row only marks the end."
    return InputError(f"{truth.name} does not say how long the series is. {advice}")


def _covers_a_series(form: Form, part: Part) -> bool:
    """Say whether rows start at 0 and leave no gap."""
    span = span_of(form)
    if not isinstance(form, Rows) or span is None or span.ends.dtype.kind == "M":
        return False
    if part.sheet.options["events"] and form.labels is None:
        # Events need not cover anything.
        return False
    first_start = span.ends[:1].astype(float)  # a number, also if it is a timedelta
    if first_start != 0:
        return False
    return place_rows(form, axis_of_forms([form])).covering_ends is not None


def _span_of_truth(parts: list[Part], forms: list[Form]) -> Any:
    """Return the stretch up to the last end, or the number of samples up to there."""
    are_events = parts[0].sheet.options["events"]
    spans = []
    for part, form in zip(parts, forms, strict=True):
        if isinstance(form, Points) and form.origin == "label column":
            spare = form.source.unused
            raise unknown_columns(form.source.name, list(spare), spare.values())
        span = span_of(_with_last_end(part, form))
        if span is None:
            continue
        # Events are scored from 0 on, and dates have no 0.
        if not are_events or span.ends.dtype.kind != "M":
            spans.append(span)
    if not spans:
        what = "events that count from 0" if are_events else "segments"
        raise InputError(
            f"--span truth needs {what}, and {forms[0].source.name} has none. Pass "
            "--span START END, --length N or --series."
        )

    ends = np.concatenate([span.ends for span in spans])
    first, last, keywords = ends.min(), ends.max(), forms[0].source.keywords
    if last.dtype.kind == "i" and any(map(_are_one_apart, forms)):
        # Only among samples can the reader settle whether such ends are inclusive.
        return 1 + max(int(f.ends.max(initial=0)) for f in forms if isinstance(f, Rows))
    counts_samples = keywords.closed == "both" or keywords.unit == "position"
    if counts_samples and last.dtype.kind == "i":
        return int(last)
    if are_events:  # an alarm before the first event is false, and must be seen
        first = last - last  # 0, as a number or as a timedelta
    return pd.Interval(*as_index(np.array([first, last]), spans[0].tz))


def _with_last_end(part: Part, form: Form) -> Form:
    """Return rows whose last one has an end. That of a log is its last start."""
    if not (isinstance(form, Rows) and form.open_ended):
        return form
    form = form._replace(open_ended=False)
    were_replaced = form.source.keywords.end is None and "end" in part.cells
    if not were_replaced:
        return form
    given = as_column(part.cells["end"].dropna(), part.name)
    last = np.append(as_coordinates(given, part.name)[0], form.starts[-1:]).max()
    return form._replace(
        starts=form.starts.astype(np.result_type(last, form.starts)),
        ends=np.append(form.ends[:-1], last),
    )


def samples_to_score(truth: Form, axis: Axis, options: Options) -> Stretches | None:
    """Return the samples of ``--span truth``, if they do not start at 0."""
    if not spans_truth(options.args) or options["events"]:
        return None
    if not (isinstance(truth, Rows) and isinstance(axis, SampleAxis)):
        return None
    first = truth.starts.min(initial=axis.end)
    if first in (0, axis.end):
        return None
    return Stretches(np.array([first]), np.array([axis.end]))


def _are_one_apart(form: Form) -> bool:
    """Say whether rows look like 0-29 and 30-59, and no option says what they mean."""
    if not isinstance(form, Rows) or not form.may_be_inclusive or form.floats:
        return False
    some_touch = np.isin(form.ends[form.starts < form.ends], form.starts).any()
    return bool(np.isin(form.ends + 1, form.starts).any() and not some_touch)


def _has_fractions(part: Part) -> bool:
    """Say whether the points or the rows of a prediction have fractions."""
    roles = part.sheet.roles
    titles = [roles[role] for role in ("start", "end", "duration") if role in roles]
    if part.cells.shape[1] == 1 and part.threshold is None:
        titles = list(part.cells.columns)
    places = part.cells.filter(titles).select_dtypes("float")
    return bool((places % 1 > 0).any(axis=None))
