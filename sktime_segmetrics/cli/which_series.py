"""Which series there are, and which classes each has."""

from collections.abc import Collection

from sktime_segmetrics.cli.sides import Key, Part, Side
from sktime_segmetrics.cli.text import value_of
from sktime_segmetrics.cli.to_keywords import named_labels
from sktime_segmetrics.datasets.long_tables import check_names
from sktime_segmetrics.errors import brief


def series_keys(
    truth: Side, preds: list[Side], data: Side | None
) -> dict[str, list[Key]]:
    """Return the keys of each series: one, or one for each of its classes.

    The part of a plain file, which names no series, gets its key here.
    """
    if () in truth.parts:  # one plain file, which holds one series
        truth.parts = {(truth.path.stem,): truth.parts[()]}
    names = _series_names(truth, preds, data)
    if not names:
        raise ValueError(f"{truth.path} holds no series.")
    for pred in preds:
        _spread_plain_file(pred, names)

    keys: dict[str, list[Key]] = {name: [] for name in names}
    for side in truth, *preds:
        for key in side.parts:
            if len(key) > 1 and key[0] in keys and key not in keys[key[0]]:
                keys[key[0]].append(key)
    return {name: own or [(name,)] for name, own in keys.items()}


def _series_names(truth: Side, preds: list[Side], data: Side | None) -> list[str]:
    """Return the series to score: the truth's, and the others in which it is quiet."""
    in_truth, answer = truth.series, truth.options.args.unlisted
    in_data = {} if data is None else data.series
    if in_data and truth.is_long:
        # The data says which series there are, and a table needs no row for each.
        unlisted = [name for name in in_data if name not in in_truth]
        answer = answer or "quiet"
    else:
        in_preds = dict.fromkeys(name for pred in preds for name in pred.series)
        unlisted = [name for name in in_preds if name not in in_truth]
        if in_data:
            unlisted = [name for name in unlisted if name in in_data]

    scored = in_truth | dict.fromkeys(unlisted if answer == "quiet" else [])
    for pred in preds:
        _settle_other_series(pred, in_truth, scored, set(unlisted), answer)
    in_order_of_data = in_data | scored
    return [name for name in in_order_of_data if name in scored]


def _settle_other_series(
    pred: Side,
    in_truth: Collection[str],
    scored: Collection[str],
    unlisted: set[str],
    answer: str | None,
) -> None:
    """Say what becomes of a prediction's series that the truth lacks, or ask."""
    # Each of its series is scored, or is unlisted, or both, or has no data.
    in_pred = pred.series
    own_scored = [name for name in in_pred if name in scored]
    own_unlisted = [name for name in in_pred if name in unlisted]
    without_data = [n for n in in_pred if n not in scored and n not in unlisted]

    if own_unlisted and answer is None:
        raise _unlisted_question(pred, own_unlisted, in_truth)
    if own_unlisted:
        fate = "taken as quiet" if answer == "quiet" else "left out"
        pred.notes.append(f"{len(own_unlisted):,} series that the truth lacks {fate}")
    # In a folder, a series without a file is a failure and so does not pass unseen.
    if pred.is_long or len(without_data) == len(in_pred):
        check_names(str(pred.path), own_scored + without_data, scored)
    if without_data:
        pred.notes.append(f"{len(without_data):,} series that --series lacks left out")


def _unlisted_question(
    pred: Side, unlisted: list[str], listed: Collection[str]
) -> ValueError:
    text = f"{pred.path} has series that the truth lacks, such as {unlisted[0]!r}."
    own = pred.series
    lacking = {_spelling(name): name for name in listed if name not in own}
    for name in unlisted:
        if _spelling(name) in lacking:
            return ValueError(
                f"{pred.path} has the series {name!r}, and the truth has "
                f"{lacking[_spelling(name)]!r}. Name the series alike."
            )
    if lacking:
        text += (
            f" It lacks the truth's {brief([*lacking.values()][:3])}. If they are the "
            "same, name the series alike."
        )
    if pred.is_folder and len(unlisted) == len(own):  # all its runs would be failures
        return ValueError(text)
    return ValueError(
        f"{text} If nothing happens in them, pass --unlisted quiet. If they were not "
        "annotated, pass --unlisted skip."
    )


def _spelling(name: str) -> object:
    """Return what is equal for P1 and p1, and for 007, 7 and 7.0."""
    return value_of(name.casefold())


def _spread_plain_file(pred: Side, names: list[str]) -> None:
    """Make a file that names no series the prediction for the only one."""
    if () not in pred.parts:
        return
    part = pred.parts.pop(())
    if len(names) > 1 and len(part.cells):
        raise ValueError(
            f"{pred.path} must hold several series. Give a folder, or name the column "
            f"that tells them apart with --by. Its columns are "
            f"{brief(part.sheet.value_titles)}."
        )
    pred.parts = {(name,): part.for_rows((), part.cells) for name in names}


def background_classes(sides: list[Side]) -> set[Key]:
    """Return the keys of the parts that are no events, since ``--background`` says so.

    With ``--by sound --background silence``, silence has become a key and is no label
    any more. But a series may happen to have the name of a label. So keys are matched
    only if no file has a column of labels left. A match counts as a use of the option.
    """
    background = named_labels(sides[0].options["background"])
    parts = [part for side in sides for part in side.parts.values()]
    if not background or any(map(_has_labels, parts)):
        return set()

    # A shorter key comes from a row that has only the name of its series.
    full_length = max((len(key) for side in sides for key in side.parts), default=0)
    found = set()
    for side in sides:
        last_is_column = full_length > 1 or side.is_long  # and not a file's name
        if not (last_is_column and side.options["events"]):
            continue
        for key in side.parts:
            if len(key) == full_length and value_of(key[-1]) in background:
                side.options.use("background")
                found.add(key)
    return found


def _has_labels(part: Part) -> bool:
    """Say whether a part has a column of labels. Unlike points, labels repeat."""
    if "label" in part.sheet.roles:
        return True
    return part.sheet.label_title is not None and not part.cells.iloc[:, -1].is_unique
