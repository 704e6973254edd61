"""The doubts about input that can be read, but may be meant otherwise.

Each doubt looks at one subject. It either does nothing, or asks its question: it raises
an ``InputError`` whose choices are the answers. None changes a value, and none calls
another. They stand under the nine questions of the manual's page on inputs, and no more
are to be added. The table at the end of this file says which look at which subject.
"""

import re
from collections.abc import Callable, Hashable, Iterable, Mapping
from numbers import Number, Real
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from sktime_segmetrics.convert.columns import Column, holds_floats, kind_of
from sktime_segmetrics.convert.coordinates import as_coordinates, as_index
from sktime_segmetrics.errors import Choice, InputError, LabelsError, TableQuestion
from sktime_segmetrics.inputs.forms import (
    FROM_SKTIME,
    WRITTEN_INDEX,
    Declared,
    Labels,
    Points,
    Rows,
    View,
    labels_in,
    title_key,
)
from sktime_segmetrics.inputs.labels import (
    almost_equal,
    could_be_points,
    holds_stamps,
    is_binary,
    label_codes,
    mark_lengths,
    with_digits_as_numbers,
)
from sktime_segmetrics.inputs.place_rows import PlacedRows, bare_period, covers
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.inputs.rulers import TIME_UNITS, Ruler
from sktime_segmetrics.inputs.series import (
    counts_from_zero,
    first_difference,
    has_numeric_index,
)
from sktime_segmetrics.inputs.units import COUNT_FROM_ONE, MEANINGS, fits, unit_choices
from sktime_segmetrics.model.axis import Axis, ContinuousAxis, IndexedAxis
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.model.segmentation import Segmentation, show_label
from sktime_segmetrics.model.timeline import holds_times
from sktime_segmetrics.numerics.arrays import Array

# The subjects are the forms themselves, and the five below.


class BuiltRows(NamedTuple):
    """Rows on the axis, and the value that they have become."""

    placed: PlacedRows
    value: Segmentation | Events


class Sides(NamedTuple):
    """The arguments of a call, as one kind of metric is about to see them."""

    all: list[Reading]
    pred: Reading | None  # the last of them, unless there are only truths
    view: View
    # Whether this is scikit-learn's call: sequences of one length, and no X.
    label_pair: bool = False


class RowsOfSides(NamedTuple):
    """The labels per sample of one call, which are about to be matched by row."""

    forms: list[Labels]


class NamesOfSides(NamedTuple):
    """Sets of labels that are about to be compared, by what messages call them."""

    labels: Mapping[str, set[Hashable]]


class NamedLabels(NamedTuple):
    """The labels that a parameter of a metric names, and those that a side has."""

    parameter: str
    named: Iterable[Hashable]
    present: list[Hashable]


def ask(subject: object, axis: Axis | None = None) -> None:
    """Raise the first question that any doubt has about this subject."""
    for doubt in DOUBTS.get(type(subject), ()):
        doubt(subject, axis)


# 1. What do the numbers count?


def rows_fit_two_units(built: BuiltRows, axis: Axis) -> None:
    """Ask about whole numbers in a table, and about floats on an index of integers."""
    placed, rows = built.placed, built.placed.rows
    if placed.unit_is_certain or axis.index is None or rows.starts.dtype.kind != "i":
        return
    if rows.origin == "table":
        unclear = has_numeric_index(axis) or _invites_times(rows, axis)
    else:
        from_sktime = rows.origin in FROM_SKTIME
        unclear = rows.floats and not from_sktime and _has_other_integers(axis)
    if unclear:
        _ask_for_unit(rows.source.name, placed.ruler.unit, rows.starts, rows.ends, axis)


def points_fit_two_units(points: Points, axis: Axis) -> None:
    """Ask about whole floats on an index of integers."""
    if axis.index is None or points.source.keywords.unit or points.origin == "ilocs":
        return
    if not (_has_other_integers(axis) and holds_floats(points.values)):
        return
    if points.source.keywords.form or could_be_points(points.values):
        numbers, _ = as_coordinates(points.values, points.source.name)
        if len(numbers) and fits("index", numbers, numbers, axis):
            _ask_for_unit(points.source.name, "index", numbers, numbers, axis)


def _has_other_integers(axis: Axis) -> bool:
    index = axis.index
    return index is not None and index.dtype.kind in "iu" and has_numeric_index(axis)


def _invites_times(rows: Rows, axis: Axis) -> bool:
    """Say whether the index is finer than a second, or the rows cover it as times."""
    if not isinstance(axis, IndexedAxis) or not holds_times(axis.index) or axis.fault:
        return False
    (first_step, whole), per_second = axis.elapsed(np.array([1, axis.end]), "")
    seconds_per_step = min(first_step or np.inf, whole / axis.end) / per_second
    if seconds_per_step < 1:
        return True
    for unit in "min", "h":
        if seconds_per_step < TIME_UNITS[unit] and covers(rows, axis, unit):
            return True
    return False


def _ask_for_unit(
    name: str, usual: str, starts: Array, ends: Array, axis: Axis
) -> None:
    """Raise the question, if another unit fits and puts some number elsewhere."""
    numbers = np.union1d(starts, ends)

    def places(unit: str) -> Array:
        return Ruler(axis, unit, name).place(numbers, None)

    units = []
    for unit in MEANINGS:
        if unit == usual or (
            fits(unit, starts, ends, axis) and (places(unit) != places(usual)).any()
        ):
            units.append(unit)
    if len(units) > 1:
        raise TableQuestion(
            f"{name} has whole numbers that fit the series in more than one unit.",
            *unit_choices(units),
        )


# 2. Are the ends inclusive?

DURATION_TITLE = re.compile("dur|len|width|size|samples|frames|days")


def rows_one_step_apart(built: BuiltRows, axis: Axis) -> None:
    """Ask about a table whose rows are one sample apart, such as 10-19 and 20-29."""
    placed, rows = built.placed, built.placed.rows
    if rows.origin != "table" or rows.closed or isinstance(built.value, Events):
        return
    if placed.covering_ends is not None or not placed.one_apart.any():
        return
    # Without samples or whole days, a step is known only if all rows have the same.
    if isinstance(axis, ContinuousAxis) and not placed.one_apart.all():
        period, _ = bare_period(rows, axis.tz)
        if period is None:
            return

    text = f"{rows.source.name} has rows that are one step apart, and none that touch."
    as_gaps = Choice("If those steps are real gaps", "closed", "left")
    if placed.inclusive_ends.max() <= axis.end:
        inclusive = Choice(
            "If each end is the last sample of its row", "closed", "both"
        )
        raise TableQuestion(text, inclusive, as_gaps)
    text += f" As a last sample, its end {axis.end} would lie beyond the series."
    if placed.starts[0] > 0:
        text += f" {COUNT_FROM_ONE}"
    raise TableQuestion(text, as_gaps)


def durations_count_the_ends(built: BuiltRows, axis: Axis) -> None:
    """Ask about a table whose durations are each one more than end less start."""
    rows = built.placed.rows
    if not rows.may_be_inclusive or built.placed.covering_ends is not None:
        return
    lengths = rows.ends - rows.starts
    if lengths.dtype.kind == "m":
        lengths = lengths / np.timedelta64(1, "D")
    for title, column in rows.source.unused.items():
        if column.dtype.kind not in "iuf" or pd.isna(column).any():
            continue
        # One number beside rows of one length could also be a label, or a channel.
        is_telling = DURATION_TITLE.search(title_key(title)) or np.ptp(lengths) > 0
        if is_telling and np.array_equal(np.asarray(column), lengths + 1):
            raise TableQuestion(
                f"In {rows.source.name}, each {title!r} is one more than the end less "
                "the start.",
                Choice("If each end is the last sample of its row", "closed", "both"),
                Choice("If it is not", "closed", "left"),
            )


def rows_end_at_midnight(built: BuiltRows, axis: Axis) -> None:
    """Ask about times with a clock, if they cover the series only as whole days."""
    placed, rows = built.placed, built.placed.rows
    if not rows.has_clock or rows.closed or isinstance(built.value, Events):
        return
    if placed.covering_ends is None or not placed.one_apart.any():
        return
    added = placed.inclusive_ends - placed.exclusive_ends
    if added.dtype.kind == "i" and added.max() > 1:
        raise TableQuestion(
            f"{rows.source.name} has rows that end at midnight, a day before the next.",
            Choice("If each includes that day", "closed", "both"),
            Choice("If those days are gaps", "closed", "left"),
        )


# 3. Is that the label?


def another_column_may_be_the_label(built: BuiltRows, axis: Axis) -> None:
    """Ask about a column that would change the states, if it were the labels."""
    placed, value = built
    rows = placed.rows
    if rows.labels is not None or rows.source.keywords.label != "auto":
        return
    # Rows between gaps are events whatever else they say. Rows that leave no gap are
    # hardly all events, so any column with two values may tell which are.
    if isinstance(value, Events) and placed.covering_ends is None:
        return
    for title, column in rows.source.unused.items():
        codes = as_label_codes(title, column, rows.ends - rows.starts)
        if codes is None or codes.max() < 0:
            continue
        count = len(np.unique(codes))
        if isinstance(value, Events):
            matters = count > 1
        else:  # a label has to repeat, and one label for all matters only among gaps
            matters = count < len(codes) and (count > 1 or value.on_background)
        if matters:
            raise TableQuestion(
                f"{rows.source.name} has the column {title!r}, which could be its "
                "labels.",
                Choice("If it is", "label", title),
                Choice("If it is not", "label", None),
            )


def as_label_codes(title: Hashable, column: Column, lengths: Array) -> Array | None:
    """Return a code per row, if a column is of a kind that labels are."""
    if holds_stamps(column) or kind_of(column) == "intervals":
        return None
    if kind_of(column) == "numbers":
        numbers = pd.Series(column).to_numpy(float, na_value=np.nan)
        if title_key(title) == WRITTEN_INDEX or _are_lengths(numbers, lengths):
            return None
        # Integers beside a missing value, and flags, come back from a file as floats.
        were_integers = np.isnan(numbers).any() or set(numbers) == {0, 1}
        if column.dtype.kind == "f" and not were_integers:
            return None
        has_fractions = (numbers[np.isfinite(numbers)] % 1).any()
        return None if has_fractions else label_codes(column)

    cells = []
    for cell in column:
        if isinstance(cell, list | np.ndarray):
            cell = str(np.asarray(cell).tolist())
        # Lists of numbers, such as the columns that CAPA names, are no labels.
        if not isinstance(cell, Hashable) or re.fullmatch(r"\[[\d\s,.]+\]", str(cell)):
            return None
        cells.append(cell)
    return label_codes(np.fromiter(cells, object, len(cells)))


def _are_lengths(numbers: Array, lengths: Array) -> bool:
    """Say whether numbers are the lengths of the rows, in some unit."""
    sizes = [lengths]
    if lengths.dtype.kind == "m":
        seconds = lengths / np.timedelta64(1, "s")
        sizes = [seconds / unit for unit in TIME_UNITS.values()]
    sizes += [size + 1 for size in sizes]  # as they are if the ends are inclusive
    return any(np.allclose(numbers, size, rtol=1e-9) for size in sizes)


def labels_are_missing(built: BuiltRows, axis: Axis) -> None:
    """Ask about a column of labels that leaves the rows, or the first segment, bare."""
    placed, value = built
    rows, name = placed.rows, placed.rows.source.name
    keywords = rows.source.keywords
    if rows.labels is None:
        return
    if rows.origin == "table":
        missing = rows.labels.missing
        if missing.all():
            raise TableQuestion(
                f"{name} has a column of labels that is empty. Fill it in.",
                Choice("If there are none", "label", None),
            )
        unsaid = keywords.background is None and None not in keywords.ignore
        if isinstance(value, Events) and missing.any() and unsaid:
            raise InputError(
                f"{name} has rows without a label, beside 0s or 1s.",
                Choice("If they are no events", "background", 0),
                Choice("If every row is an event", "background", []),
            )
    as_log = rows.origin == "ilocs points" and keywords.end is not None
    as_points = isinstance(value, Events) and value.from_points
    if as_log and not as_points and placed.starts[0] != axis.start:
        raise InputError(
            f"{name} has labels beside its points, so each label lasts until the next "
            "point. But there is no row at 0 for the first segment.",
            Choice("To use only the points", "label", None),
        )


# 4. One segment or two?


def touching_rows_share_a_label(sides: Sides, axis: Axis) -> None:
    """Ask about touching rows with one label, for a metric that counts segments."""
    if sides.view not in (View.SEGMENTS, View.BOUNDARIES):
        return
    for reading in sides.all:
        side = reading.segmentation
        if reading.kind != "table" or not isinstance(side, Segmentation):
            continue
        states = side.segment_states
        repeats = (states[1:] == states[:-1]).nonzero()[0]
        if len(repeats):
            label = show_label(side.labels[repeats[0]])
            raise TableQuestion(
                f"{reading.name} has rows that touch and share the label {label!r}.",
                Choice(
                    "If they are one segment, like two epochs of sleep", "join", True
                ),
                Choice("If they are two, like two verses of a song", "join", False),
            )


# 5. A point, or one sample?


def row_without_length(built: BuiltRows, axis: Axis) -> None:
    """Ask what a row without length is, unless it lies where two rows meet."""
    placed, rows = built.placed, built.placed.rows
    if isinstance(built.value, Events) or rows.closed == "both":
        return
    if placed.covering_ends is not None:
        return
    empty = rows.starts == rows.ends
    if rows.open_ended:
        empty[-1] = False
    # A program's empty segments are left out, unless there is nothing else.
    if not (empty.any() if rows.origin == "table" else empty.all()):
        return
    places = placed.starts[empty]
    after_a_row = np.isin(places, np.append(placed.exclusive_ends[~empty], axis.start))
    before_a_row = np.isin(places, np.append(placed.starts[~empty], axis.end))
    stray = rows.starts[empty][~(after_a_row & before_a_row)]
    if not len(stray):
        return

    text = (
        f"{rows.source.name} has a row that starts and ends at "
        f"{as_index(stray, rows.tz)[0]}. It may be a point, or one sample."
    )
    if empty.all():
        text += " If the rows are change points, keep only their starts."
    choices = [Choice("If the rows are events", "events", True)]
    if rows.closed is None and not isinstance(axis, ContinuousAxis):
        choices.append(Choice("If each end is a last sample", "closed", "both"))
    raise TableQuestion(text, *choices)


def log_without_labels_as_events(built: BuiltRows, axis: Axis) -> None:
    """Ask about rows that each last until the next, and so would be all alarms."""
    rows = built.placed.rows
    keywords = rows.source.keywords
    is_log = rows.open_ended and keywords.end is None and keywords.duration is None
    if isinstance(built.value, Events) and is_log and rows.labels is None:
        raise InputError(
            f"{rows.source.name} has no labels, and each of its rows lasts until the "
            "next. So it would be all alarms. If the rows are points, pass only their "
            "starts."
        )


# 7. Points, labels or marks?


def zeros_with_isolated_marks(sides: Sides, axis: Axis) -> None:
    """Ask about 0s with a few isolated 1s, or with the steps that ``np.diff`` makes."""
    if sides.view in (View.NAMES, View.EVENTS):
        return
    for reading in sides.all:
        side = reading.segmentation
        if not (reading.per_sample and isinstance(side, Segmentation)):
            continue
        side = with_digits_as_numbers(side)
        if _is_taken_as_labels(reading, side, sides) or not _looks_like_marks(side):
            continue
        marks = "1s" if is_binary(side) else "steps up and down"
        choices = [
            Choice("If they mark change points", "form", "marks"),
            Choice("If they are a state", "form", "labels"),
        ]
        if is_binary(side):
            choices.append(Choice("If they are alarms", "events", True))
        raise InputError(f"{reading.name} is 0s with a few isolated {marks}.", *choices)


def _is_taken_as_labels(reading: Reading, side: Segmentation, sides: Sides) -> bool:
    """Say whether the rest of the call shows that isolated marks are labels."""
    if sides.view is View.BOUNDARIES:
        return False
    if sides.view is View.VALUES:
        return reading.kind == "labels"
    if sides.label_pair:
        return True
    if reading is not sides.pred or reading.kind != "labels" or not is_binary(side):
        return False
    # A truth of 0s and 1s, or one with gaps, shows that the 1s are alarms.
    for true in sides.all[:-1]:
        truth = true.segmentation
        if isinstance(truth, Segmentation):
            if truth.has_gaps or is_binary(with_digits_as_numbers(truth)):
                return True
    return False


def _looks_like_marks(side: Segmentation) -> bool:
    """Say whether under a fifth of the samples are not 0, and those stand alone."""
    if is_binary(side):
        share_alone = 0.5
    else:
        # Steps go both up and down. A clusterer's -1 for noise is a label.
        numbers: list[Any] = [
            label for label in side.label_set if isinstance(label, Real)
        ]
        if 0 not in numbers or not min(numbers) < 0 < max(numbers):
            return False
        share_alone = 1
    lengths = mark_lengths(side)
    few = 0 < 5 * lengths.sum() < side.edges[-1]
    return bool(few and (lengths == 1).mean() >= share_alone)


def no_repeat_on_either_side(sides: Sides, axis: Axis) -> None:
    """Ask about distinct numbers that are labels only by their count."""
    if sides.view is View.NAMES:
        return
    distinct = []
    for reading in sides.all:
        side = reading.segmentation
        if reading.per_sample and isinstance(side, Segmentation):
            if side.n_states < axis.end or side.categories:
                return
            if not could_be_points(side.labels):
                return
            distinct.append(side.labels)
    if not distinct:
        return
    if len(distinct) > 1 and all(set(each) == set(distinct[0]) for each in distinct):
        return  # both sides name the same classes

    as_labels = Choice("If they are labels", "form", "labels")
    if sides.label_pair and len(distinct) == len(sides.all):
        raise InputError(
            "No value repeats on either side, so they may be change points or labels.",
            as_labels,
            in_python="Pass X, the series or its length, for change points. In "
            "scikit-learn, use as_scorer.",
        )
    numbers = pd.to_numeric(np.concatenate(distinct).astype(str), errors="coerce")
    if not sides.label_pair and (numbers > axis.end).any():
        raise InputError(
            f"The series has the length {axis.end}, so as many values are taken for "
            "labels. But none repeats, and some exceed that length.",
            as_labels,
            in_python="If they are change points, check X. It may be a shape, or "
            "transposed.",
        )


def selection_of_the_series(points: Points, axis: Axis) -> None:
    """Ask about numbers whose index may hold the points, as that of X[X > 10] does."""
    index, name = points.row_index, points.source.name
    if index is None or points.origin != "plain" or points.source.keywords.form:
        return
    if not len(index) or kind_of(points.values) != "numbers":
        return
    if not could_be_points(points.values):  # they are labels of the wrong length
        return
    as_points = Choice("If its numbers are the points", "form", "points")
    if isinstance(index, pd.DatetimeIndex):
        raise InputError(
            f"{name} has numbers on an index of times, and not one for each sample. If "
            "its times are the points, pass its index.",
            as_points,
        )

    # Rows of some other table have an index too, so only the values of X can tell.
    if not isinstance(axis, IndexedAxis) or axis.data is None:
        return
    if counts_from_zero(index) or not (index.is_unique and axis.index.is_unique):
        return
    rows, values = axis.index.get_indexer(index), np.asarray(points.values)
    if (rows < 0).any() or np.array_equal(rows, values):
        return
    equal = pd.DataFrame(axis.data.iloc[rows]).eq(values, axis=0).fillna(False)
    if equal.all().any():
        raise InputError(
            f"{name} has the values of some rows of X, and not one for each sample. If "
            "those rows are the points, pass their positions.",
            as_points,
        )


def only_ones_in_ilocs(points: Points, axis: Axis) -> None:
    """Ask about the output of a detector that puts a label where a position belongs."""
    values = points.values
    if points.origin != "ilocs" or points.source.keywords.form or len(values) < 2:
        return
    if set(values.tolist()) == {1}:
        raise InputError(
            f"{points.source.name} has nothing but 1 in ilocs, {len(values)} times. "
            "These are labels and not positions. Pass the positions."
        )


# 8. One class or two?

_SPELL_ALIKE = "which differ only in case or a final full stop. Spell them alike"


def labels_almost_equal(form: Labels | Rows, axis: Axis) -> None:
    """Ask about labels such as Walk and walk: mostly a slip, and seldom two classes."""
    pair = almost_equal(labels_in(form))
    if pair:
        raise InputError(
            f"{form.source.name} has the labels {pair[0]!r} and {pair[1]!r}, "
            f"{_SPELL_ALIKE}. If they are two classes, rename one."
        )


def sides_spell_differently(sides: NamesOfSides, axis: None) -> None:
    """Ask about text against numbers, and about a name that is spelt in two ways."""
    words = {}
    for name, labels in sides.labels.items():
        words[name] = {label for label in labels if isinstance(label, str)}
    filled = [name for name, labels in sides.labels.items() if labels]
    only_text = [name for name in filled if words[name] == sides.labels[name]]
    no_text = [name for name in filled if not words[name]]
    if only_text and no_text:
        raise LabelsError(
            f"{only_text[0]} has text as labels, such as {min(words[only_text[0]])!r}, "
            f"and {no_text[0]} has numbers. Give both the same names. If only the "
            "grouping matters, use MatchedAccuracy."
        )

    all_words: set[str] = set().union(*words.values())
    if not all_words:
        return
    for label in set().union(*sides.labels.values()):
        twins = {str(label), str(label).removesuffix(".0")} & all_words
        if isinstance(label, Number) and twins:
            raise LabelsError(
                f"The labels include both the number {label} and the text "
                f"{min(twins)!r}. Give them all one type."
            )

    pair = almost_equal(sorted(all_words))
    # A side that has both spellings has declared them to be two classes.
    if pair and not any(map(almost_equal, words.values())):
        owner = {word: name for name, own in words.items() for word in own}
        raise LabelsError(
            f"{owner[pair[0]]} has the label {pair[0]!r} and {owner[pair[1]]} has "
            f"{pair[1]!r}, {_SPELL_ALIKE}."
        )


def keyword_misspells_a_label(form: Labels | Rows | Declared, axis: Axis) -> None:
    """Ask about a keyword that names a label almost as the input has it."""
    keywords = form.source.keywords
    named = {"ignore": keywords.ignore, "background": keywords.background}
    if keywords.fill is not None:
        named["fill"] = [keywords.fill]
    for keyword, labels in named.items():
        if labels:
            _ask_for_spelling(keyword, labels, labels_in(form))


def parameter_misspells_a_label(labels: NamedLabels, axis: None) -> None:
    """Ask the same about a parameter of a metric."""
    _ask_for_spelling(labels.parameter, labels.named, labels.present)


def _ask_for_spelling(
    keyword: str, named: Iterable[Hashable], present: list[Hashable]
) -> None:
    def spelling(label: Hashable) -> str:
        text = str(label).casefold().removesuffix(".0")
        # read_csv takes these words for missing values, which are gaps.
        return "none" if text in ("na", "n/a", "#n/a", "nan", "null") else text

    # A label that is plainly absent is fine, since not every series has every label.
    for absent in set(named) - {None, *present}:
        for label in present:
            if spelling(label) == spelling(absent):
                raise InputError(
                    f"{keyword} has {absent!r}, but the label is {label!r}. Use that."
                )


# 9. Are the labels matched by row?


def index_differs_from_the_series(labels: Labels, axis: Axis) -> None:
    """Ask about labels whose index says that they are for other samples than X's."""
    if labels.row_index is not None and axis.index is not None:
        _ask_to_align(labels.source.name, labels.row_index, "X", axis.index)


def indexes_differ_between_sides(sides: RowsOfSides, axis: Axis) -> None:
    """Ask the same about the labels of several sides."""
    indexed = [
        (f.source.name, f.row_index) for f in sides.forms if f.row_index is not None
    ]
    # It is enough to compare each with one index that says more than 0, 1, 2, ...
    telling = (pair for pair in indexed if not counts_from_zero(pair[1]))
    reference = next(telling, None)
    if reference is not None:
        for name, index in indexed:
            _ask_to_align(name, index, *reference)


def _ask_to_align(
    name: str, index: "pd.Index[Any]", other_name: str, other: "pd.Index[Any]"
) -> None:
    row = first_difference(index, other)
    if row is not None:
        raise InputError(
            f"{name} and {other_name} differ in their index: row {row} is at "
            f"{index[row]} in the one, and at {other[row]} in the other. Align them.",
            in_python="Drop their index only if you know that the rows match.",
        )


def sample_numbers_out_of_order(labels: Labels, axis: Axis) -> None:
    """Ask about labels beside a column that numbers the rows in another order."""
    if "start" in (labels.source.used or {}):  # sktime's ilocs have sorted them
        return
    for title, column in labels.source.unused.items():
        if column.dtype.kind not in "iu":
            continue
        numbers = pd.Index(column)
        if numbers.is_monotonic_increasing or not numbers.is_unique:
            continue
        if int(numbers.max()) - int(numbers.min()) == len(numbers) - 1:
            raise InputError(
                f"{labels.source.name} has the column {title!r}, which numbers its "
                "rows in another order. If that is the order in time, sort the rows by "
                "it. If not, drop it."
            )


# The doubts about each kind of subject, in the order in which they are asked.
DOUBTS: dict[type, list[Callable[[Any, Any], None]]] = {
    Points: [points_fit_two_units, selection_of_the_series, only_ones_in_ilocs],
    Labels: [
        labels_almost_equal,
        keyword_misspells_a_label,
        index_differs_from_the_series,
        sample_numbers_out_of_order,
    ],
    Rows: [labels_almost_equal, keyword_misspells_a_label],
    Declared: [keyword_misspells_a_label],
    BuiltRows: [
        rows_fit_two_units,
        rows_one_step_apart,
        durations_count_the_ends,
        rows_end_at_midnight,
        row_without_length,
        log_without_labels_as_events,
        another_column_may_be_the_label,
        labels_are_missing,
    ],
    Sides: [
        touching_rows_share_a_label,
        no_repeat_on_either_side,
        zeros_with_isolated_marks,
    ],
    RowsOfSides: [indexes_differ_between_sides],
    NamesOfSides: [sides_spell_differently],
    NamedLabels: [parameter_misspells_a_label],
}
