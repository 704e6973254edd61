"""The truth and each prediction, with their parts lined up by series."""

import warnings
from argparse import Namespace
from collections.abc import Hashable
from dataclasses import dataclass, field

from sktime_segmetrics.cli import doubts
from sktime_segmetrics.cli.options import Options
from sktime_segmetrics.cli.reader import (
    has_labels,
    lacks_ends,
    named_labels,
)
from sktime_segmetrics.cli.sources import (
    Folder,
    Key,
    Part,
    settle_headers,
)
from sktime_segmetrics.cli.summary import (
    Account,
)
from sktime_segmetrics.cli.text import TextFile, value_of
from sktime_segmetrics.errors import (
    InputError,
)
from sktime_segmetrics.inputs.reading import Reading


@dataclass
class Side:
    """The truth or one prediction, while it is read."""

    folder: Folder
    parts: dict[Key, Part]
    replace_ends: bool = False
    readings: dict[str, Reading] = field(default_factory=dict)
    accounts: list[Account] = field(default_factory=list)
    labels: set[Hashable] = field(default_factory=set)

    @property
    def options(self) -> Options:
        """The options as they hold for this side."""
        return self.folder.options

    @property
    def has_rows(self) -> bool:
        """Whether any of its files has a row."""
        return any(len(sheet.frame) for sheet in self.folder.sheets)


def open_sides(args: Namespace, used: set[str]) -> tuple[Side, list[Side], Side | None]:
    """Open the truth, the predictions other than saved studies, and the data."""
    of_truth, of_preds = Options(args, True, used), Options(args, False, used)
    folders = [Folder.open(args.truth, of_truth)]
    for path in args.pred:
        if path.suffix.lower() != ".json":
            folders.append(Folder.open(path, of_preds))
    # Among folders, the names of the files name the series, and --by splits those.
    names_series = not all(folder.path.is_dir() for folder in folders)
    if args.series:
        folders.append(Folder.open(args.series, of_truth, is_data=True))

    settle_headers(folders, _first_rows_in_doubt(folders))
    sides = []
    for folder in folders:
        with folder.options.wording():
            for sheet in folder.sheets:
                doubts.ask(doubts.Table(sheet, folder.options))
        sides.append(Side(folder, folder.parts(names_series)))
    data = sides.pop() if args.series else None
    return sides[0], sides[1:], data


def _first_rows_in_doubt(folders: list[Folder]) -> set[TextFile]:
    """Return the files whose first row is in doubt, or ask if no option answers."""
    lone_columns = []
    for folder in folders:
        if not folder.is_data:
            lone_columns += [file for file in folder.files if len(file.first_row) == 1]
    in_doubt, settled_words = set(), set()
    for folder in folders:
        for file in folder.files:
            # A title that many files share is looked for only once.
            word = tuple(file.first_row) if len(file.first_row) == 1 else None
            if word in settled_words:
                continue
            with folder.options.wording():
                try:
                    doubts.ask(doubts.FirstRow(file, folder.options, lone_columns))
                    if word is not None:
                        settled_words.add(word)
                except InputError:
                    if folder.options["header"] is None:
                        raise
                    in_doubt.add(file)
    return in_doubt


def line_up(truth: Side, preds: list[Side], data: Side | None) -> dict[str, list[Key]]:
    """Return the keys of each series, and give each side its parts under those keys."""
    if () in truth.parts:  # one plain file, which holds one series
        truth.parts = {(truth.folder.path.stem,): truth.parts[()]}
    names = dict.fromkeys(key[0] for key in truth.parts)
    if data is not None and truth.folder.is_long:
        # In one long table, a series without events may have no row.
        names = dict.fromkeys(key[0] for key in data.parts if key) | names
    if not names:
        raise ValueError(f"{truth.folder.path} holds no series.")
    for pred in preds:
        _match_names(pred, truth, list(names))

    keys: dict[str, list[Key]] = {name: [] for name in names}
    for side in truth, *preds:
        for key in side.parts:
            if len(key) > 1 and key not in keys[key[0]]:
                keys[key[0]].append(key)
    return {name: own or [(name,)] for name, own in keys.items()}


def background_classes(truth: Side, preds: list[Side]) -> set[Key]:
    """Return the keys of the parts that are no events, since ``--background`` says so.

    That option names labels. So it names values of the last ``--by`` only if the labels
    went there, and no file has any left. A series or a file may have the same name.
    """
    sides, background = [truth, *preds], named_labels(truth.options["background"])
    if not background:
        return set()
    for side in sides:
        with side.options.wording():
            if any(map(has_labels, side.parts.values())):
                return set()

    # A shorter key comes from a row that has only the name of its series.
    full_length = max((len(key) for side in sides for key in side.parts), default=0)
    found = set()
    for side in sides:
        ends_in_by = full_length > 1 or side.folder.is_long  # or in a file's name
        if not (ends_in_by and side.options["events"]):
            continue
        for key in side.parts:
            if len(key) == full_length and value_of(key[-1]) in background:
                side.options.use("background")
                side.labels |= background
                found.add(key)
    return found


def _match_names(pred: Side, truth: Side, names: list[str]) -> None:
    path = pred.folder.path
    if () in pred.parts:
        part = pred.parts.pop(())
        if len(names) > 1 and len(part.cells):
            raise ValueError(
                f"{path} must hold several series. Give a folder, or name the column "
                f"that tells them apart with --by. Its columns are {list(part.cells)}."
            )
        pred.parts = {(name,): part for name in names}

    own = {key[0] for key in pred.parts}
    extra = sorted(own - set(names))
    if not extra:
        return
    message = f"{path} has series that the truth lacks, such as {extra[0]!r}."
    advice = f"The truth has {names[0]!r}. Name the series alike."
    if len(extra) == len(own):
        raise ValueError(f"{message} {advice}")
    if truth.folder.is_long:
        raise ValueError(
            f"{message} {advice} If nothing happens in one, give the truth a row that "
            "has only its name."
        )
    warnings.warn(f"{message} They are left out.", stacklevel=1)
    pred.parts = {key: part for key, part in pred.parts.items() if key[0] not in extra}


def settle_ends(sides: list[Side]) -> None:
    """Apply ``--end none`` to all tables, if there is no table without ends."""
    for source in "end", "pred_end":
        affected = []
        for side in sides:
            if side.options["end"] == "none" and side.options.source("end") == source:
                affected.append(side)
        lacking = False
        for side in affected:
            with side.options.wording():
                lacking |= any(map(lacks_ends, side.parts.values()))
        for side in affected:
            side.replace_ends = not lacking
