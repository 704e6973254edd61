"""The table in one file, and which of its columns the options name."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd

from sktime_segmetrics.cli.options import Options
from sktime_segmetrics.convert.columns import as_column
from sktime_segmetrics.errors import InputError, brief
from sktime_segmetrics.inputs.forms import WRITTEN_INDEX, title_key
from sktime_segmetrics.inputs.parse import column_of_ends
from sktime_segmetrics.inputs.parse_tables import LABEL_TITLES

INDEX_TITLE = WRITTEN_INDEX.capitalize()
ROLES = "start", "end", "duration", "label"


@dataclass(eq=False)
class Sheet:
    """The table in one file. A column without a title has its number as one."""

    path: Path
    options: Options
    frame: pd.DataFrame
    # A title for each column of the file, also for those that the frame has dropped.
    titles: list[str]
    # If the file has no header: a sentence for messages, which shows its first row.
    no_header_text: str = ""
    # Whether the first row is 0 or 0,1, as in pandas' header for unnamed columns.
    starts_with_numbering: bool = False
    comments: int = 0
    # The titles that the options name. The `assign_` methods set them.
    by: list[str] = field(default_factory=list)
    time: str | None = None
    roles: dict[str, str] = field(default_factory=dict)  # start, end, duration, label

    def find(self, name: str | None) -> str | None:
        """Return the title of the column that an option names, if there is one."""
        number = None if name is None else column_number(name, self.titles)
        if number is None or number >= len(self.titles):
            return None
        title = self.titles[number]
        return title if title in self.frame else None

    @property
    def value_titles(self) -> list[str]:
        """The titles of the columns that say neither which series nor which sample."""
        keys = *self.by, self.time
        return [title for title in self.frame.columns if title not in keys]

    @property
    def label_title(self) -> str | None:
        """The title of the column of labels, or that of the only column."""
        titles = [title for title in self.value_titles if title != INDEX_TITLE]
        return titles[0] if len(titles) == 1 else self.roles.get("label")

    @property
    def has_positions(self) -> bool:
        """Whether its rows have places of their own, and so are not the samples."""
        return "start" in self.roles or "ilocs" in self.frame

    @property
    def lacks_ends(self) -> bool:
        """Whether it has a column of starts, but none of ends or of durations."""
        has_ends = "end" in self.roles or "duration" in self.roles
        return "start" in self.roles and not has_ends

    @property
    def holds_points(self) -> bool:
        """Whether it has a column of starts, and nothing gives those an end."""
        return self.lacks_ends and self.options["end"] != "none"

    @property
    def is_positional(self) -> bool:
        """Whether its columns are taken for start, end and label by their order."""
        named_by_number = any(str(self.options[role]).isdecimal() for role in ROLES)
        return bool(self.no_header_text) and not named_by_number

    @property
    def has_other_order(self) -> bool:
        """Whether columns are taken by their order, but are no starts and ends."""
        if not self.is_positional or len(self.value_titles) < 2:
            return False
        starts, ends = (self.frame[title] for title in self.value_titles[:2])
        if (starts.dtype.kind in "iuf") != (ends.dtype.kind in "iuf"):
            return True
        return bool((starts > ends).any() or (ends.isna() & starts.notna()).sum() > 1)

    def unknown_order(self, fault: str = "") -> ValueError:
        """Return the refusal of untitled columns that are not start, end and label."""
        ends = column_of_ends(as_column(self.frame[t], t) for t in self.value_titles)
        advice = self.options.columns_advice(may_be_log=ends is None)
        return ValueError(f"{fault} {self.no_header_text} {advice}".strip())

    @contextmanager
    def explaining_order(self) -> Iterator[None]:
        """Show the first row in a refusal, if the order of the columns is its cause."""
        try:
            yield
        except InputError as error:
            if type(error) is InputError and self.has_other_order:
                fault = error.text.partition(". ")[0].rstrip(".")
                raise self.unknown_order(f"{fault}.") from None
            raise

    def assign_by(self, names: list[str]) -> None:
        """Find the columns that ``--by`` names."""
        for name in names:
            title = self.find(name)
            if title is not None:
                self.by.append(title)
                self.options.use("by")
            elif len(self.frame):
                raise ValueError(
                    f"{self.path} has no column {name!r} to be split by. Its columns "
                    f"are {brief(list(self.frame))}. If it has another name there, "
                    f"pass {self.options.flag('by')}."
                )

    def assign_roles(self) -> None:
        """Find the columns of starts, ends, durations and labels."""
        titles, options = self.value_titles, self.options
        if len(titles) == 1:  # it is points or labels, whatever the other files have
            for role in "start", "label":
                if self.find(options[role]) in titles:
                    options.use(role)
            return
        if self.is_positional:
            if len(titles) > 3:
                raise self.unknown_order()
            self.roles = dict(zip(("start", "end", "label"), titles, strict=False))
            return

        roles = self.roles
        for role in ROLES:
            title = self.find(options[role])
            if title in titles:
                options.use(role)
                roles[role] = title
        usual = {"start": ["start"], "end": ["end"], "label": LABEL_TITLES}
        for role, keys in usual.items():
            free = [title for title in titles if title not in roles.values()]
            found = [title for title in free if title_key(title) in keys]
            # With several, the reader says that they mean the same.
            if role not in roles and len(found) == 1:
                roles[role] = found[0]
        if "duration" in roles and self.find(options["end"]) is None:
            roles.pop("end", None)

    def assign_time(self, name: str) -> None:
        """Take a column for the times of the samples, if there is a value for each."""
        title = self.find(name)
        others = set(self.value_titles) - {title, INDEX_TITLE}
        if others and not self.has_positions and title not in self.roles.values():
            self.time = title


def column_number(name: str, titles: list[str]) -> int | None:
    """Return the place from 0 of a column that is named by title, or by number."""
    keys = [title_key(title) for title in titles]
    if title_key(name) in keys:
        return keys.index(title_key(name))
    return int(name) - 1 if name.isdecimal() and int(name) > 0 else None
