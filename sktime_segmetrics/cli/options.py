"""The options on how to read files, as they hold for the truth or the predictions."""

import shlex
from argparse import Namespace
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from typing import Any

from sktime_segmetrics.cli.text import value_of
from sktime_segmetrics.errors import (
    ColumnsNeeded,
    InputError,
    NotApplicableError,
    ScoresError,
    SeriesNeeded,
)

ROLES = "start", "end", "duration", "label"  # the options that say what a column holds
_LENGTH_ADVICE = (
    "If the true rows are segments, and no events, --span truth scores their stretch. "
    "Otherwise pass --series PATH with the data, and --time COLUMN if it has times. "
    "For series of one length, pass --length N or, without samples, --span START END."
)


class Options:
    """The options of one side. It notes those that some file has made use of."""

    def __init__(self, args: Namespace, is_truth: bool, used: set[str]) -> None:
        self.args, self.is_truth, self._used = args, is_truth, used

    def __getitem__(self, name: str) -> Any:
        # The twin of --end also overrules --duration, and the other way round.
        rival = {"end": "duration", "duration": "end"}.get(name)
        if rival and self.has_twin(rival) and not self.has_twin(name):
            return None
        if name == "ignore" and not self.is_truth:  # --ignore names true labels
            return self.args.pred_ignore
        return getattr(self.args, self.given_as(name))

    def has_twin(self, name: str) -> bool:
        """Say whether a ``--pred-`` option overrules this one here."""
        return not self.is_truth and getattr(self.args, f"pred_{name}") is not None

    def given_as(self, name: str) -> str:
        """Return the argument that gives an option its value here."""
        return f"pred_{name}" if self.has_twin(name) else name

    def use(self, name: str) -> Any:
        """Return an option, and note that it has applied to a file."""
        self._used.add(self.given_as(name))
        return self[name]

    def flag(self, name: str) -> str:
        """Return an option as a message advises it for this side."""
        return f"--{name}" if self.is_truth else f"--pred-{name}"

    def labels(self, name: str) -> set[Hashable]:
        """Return the labels that an option names, other than NA."""
        return set(map(value_of, self[name] or [])) - {None}

    @property
    def _columns_advice(self) -> str:
        start, end, duration, label = map(self.flag, ROLES)
        return (
            f"Name the columns by title or number: {start}, {end} or {duration}, and "
            f"{label}. If there are no ends, as each row lasts until the next, pass "
            f"{end} none. Give only {start} for points, or only {label} for a label "
            "per sample."
        )

    @contextmanager
    def wording(self) -> Iterator[None]:
        """Show the choices of a refusal as options, in place of Python's calls."""
        try:
            yield
        except InputError as error:
            sentences = [error.text]
            for when, name, value in error.choices:
                sentences.append(f"{when}, pass {self._answer(name, value)}.")
            if error.spare_column is not None:
                answer = self._answer("drop", error.spare_column)
                sentences.append(f"To drop it, pass {answer}.")
            offered = {choice.keyword for choice in error.choices}
            for name in offered & {"closed", "unit", "end"} if self.is_truth else ():
                sentences.append(f"If the predictions differ, add --pred-{name}.")
            if isinstance(error, SeriesNeeded):
                sentences.append(_LENGTH_ADVICE)
            if isinstance(error, ColumnsNeeded):
                sentences.append(self._columns_advice)
            if isinstance(error, ScoresError):
                sentences.append(f"Pass {self.flag('threshold')} T.")
            raise ValueError(" ".join(sentences)) from None
        except NotApplicableError as error:
            raise ValueError(
                f"{error} X is the series, which you give with --series and --time. "
                "If your times are plain numbers, give lengths as plain numbers too, "
                "as in margin=0.5."
            ) from None

    def _answer(self, name: str, value: Any) -> str:
        if name == "events":
            return "--events"
        if name in ("by", "drop"):  # all files must be split alike
            return f"--{name} {shlex.quote(str(value))}"
        if name in ("join", "header"):
            return self.flag(name if value else f"no-{name}")
        if value is None:
            value = "none"
        elif value in ([], [None]):
            value = "NA"
        text = shlex.quote(str(value))
        # argparse would take a value such as -x for an option.
        joint = "=" if text.startswith("-") and not text[1:].isdecimal() else " "
        return f"{self.flag(name)}{joint}{text}"
