"""Which series there are, and into which classes a further ``--by`` splits them."""

from typing import Any

import pandas as pd

from sktime_segmetrics.cli.files import is_folder
from sktime_segmetrics.cli.tables import SCORED_AS, SERIES, Table
from sktime_segmetrics.cli.text import value_of
from sktime_segmetrics.errors import brief


def series_names(
    truth: Table, predictions: list[Table], data: Table | None
) -> list[str]:
    """Return the series to score: the truth's, and the others in which it is quiet.

    The rows of predictions for series that ``--unlisted skip`` leaves out are dropped.
    """
    if not (truth.by or is_folder(truth.path)):
        _name_the_series(truth, [truth.path.stem])
    in_data = data.series if data else []
    predicted = [name for table in predictions for name in table.series]
    # Without data, only the predictions show that there are series beside the truth's.
    answer, known = truth.options.args.unlisted, set(in_data or predicted)
    if in_data and truth.is_long:  # such a table needs no row for each series
        answer, others = answer or "quiet", in_data
    else:
        others = [name for name in predicted if name in known]
    unlisted = set(others) - set(truth.series)

    scored = {*truth.series, *(unlisted if answer == "quiet" else ())}
    names = [n for n in dict.fromkeys(in_data + truth.series + others) if n in scored]
    if not names:
        raise ValueError(f"{truth.name} holds no series.")
    for table in predictions:
        if not (table.by or is_folder(table.path)):
            _name_the_series(table, names)
        elif own := [name for name in table.series if name in unlisted]:
            _settle_unlisted(table, own, truth, answer)
        if lacking := set(table.series) - scored - unlisted:
            table.notes.append(f"{len(lacking):,} series that --series lacks left out")
    return names


def _name_the_series(table: Table, names: list[str]) -> None:
    """Make a file that names no series the table of the only one."""
    if len(names) > 1 and len(table.frame):
        raise ValueError(
            f"{table.name} must hold several series. Give a folder, or name the column "
            f"that tells them apart with --by. It has {brief(table.files[0].titles)}."
        )
    table.series = names
    column = pd.Categorical(names[:1]).repeat(len(table.frame))
    table.frame = table.frame.assign(**{SERIES: column, SCORED_AS: column})


def _settle_unlisted(
    table: Table, unlisted: list[str], truth: Table, answer: str | None
) -> None:
    """Keep or drop a prediction's series that the truth lacks, or ask."""
    if answer is not None:
        fate = "taken as quiet" if answer == "quiet" else "left out"
        table.notes.append(f"{len(unlisted):,} series that the truth lacks {fate}")
        if answer == "skip":
            table.frame = table.frame[~table.frame[SERIES].isin(unlisted)]
        return
    lacking = sorted(set(truth.series) - set(table.series))
    raise ValueError(
        f"{table.name} has the series {brief(unlisted)}, which the truth lacks, and "
        f"lacks {brief(lacking)}. If any are the same, name them alike. Otherwise pass "
        "--unlisted quiet if nothing happens in them, or --unlisted skip if they were "
        "not annotated."
    )


def background_classes(tables: list[Table]) -> set[str]:
    """Return the names that stand for no events, such as "street/silence".

    With ``--by sound --background silence``, silence has become a name and is no label
    any more. But a series may happen to have the name of a label. So names are matched
    only if no table has a column of labels left.
    """
    background = tables[0].options.labels("background")
    if not background or any(map(_has_labels, tables)):
        return set()
    found = set()
    for table in tables:
        if table.by and table.options["events"]:
            for name in table.frame[SCORED_AS].unique():
                if any(value_of(last) in background for last in _endings(name)):
                    table.options.use("background")
                    found.add(name)
    return found


def _endings(name: str) -> list[str]:
    parts = name.split("/")  # a class may have a slash of its own
    return ["/".join(parts[number:]) for number in range(len(parts))]


def _has_labels(table: Table) -> bool:
    """Say whether a table has a column of labels. Unlike points, labels repeat."""
    lone = table.columns.get("lone")
    repeats = lone is not None and table.frame.duplicated([SCORED_AS, lone]).any()
    return "label" in table.columns or bool(repeats)


def names_to_score(
    series: list[str], tables: list[Table], background: set[str]
) -> dict[Any, str]:
    """Return each series or, if it has any, each of its classes, with that series.

    The rows of the background are taken out of the tables.
    """
    classes: dict[str, dict[str, str]] = {}
    for table in tables:
        if background:
            table.frame = table.frame[~table.frame[SCORED_AS].isin(background)]
        for scored_as, name in table.owners.items():
            classes.setdefault(name, {})[scored_as] = name
    owners: dict[str, str] = {}
    for name in series:
        if name not in background:
            owners |= classes.get(name, {name: name})
    return owners
