"""The options on how to read files, as they hold for the truth or the predictions."""

import shlex
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sktime_segmetrics.cli.parser import READING_OPTIONS
from sktime_segmetrics.errors import (
    ColumnsNeeded,
    InputError,
    NotApplicableError,
    ScoresError,
    SeriesNeeded,
)

_SERIES_ADVICE = (
    "Pass --series PATH with the data, and --time COLUMN if it has times. Without "
    "samples, pass --span START END."
)


class Options:
    """The options of one side. It notes those that some file has made use of."""

    def __init__(self, args: Namespace, is_truth: bool, used: set[str]) -> None:
        self.args, self.is_truth, self._used = args, is_truth, used
        # Whether --end none would keep the rows of all tables that it applies to.
        self.offers_end_none = True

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

    def columns_advice(self, may_be_log: bool) -> str:
        """Return the advice for a file whose columns are not understood."""
        start, end, duration, label = map(
            self.flag, ("start", "end", "duration", "label")
        )
        advice = f"Name the columns by title or number: {start}, {end} or {duration}"
        if not self["events"]:
            advice += f", and {label}"
        if may_be_log and not self["events"]:
            advice += f". If each row lasts to the next, pass {end} none"
        advice += (
            f". Give only {start} for points, or only {label} for a label per sample."
        )
        knows_series = self.args.length or self.args.span or self.args.series
        if self["events"] and not knows_series:
            advice += " Events also need --span START END, --length N or --series."
        return advice

    @contextmanager
    def wording(self) -> Iterator[None]:
        """Show the choices of a refusal as options, in place of Python's calls."""
        try:
            yield
        except InputError as error:
            sentences = [error.text]
            for when, name, value in error.choices:
                if (name, value) != ("end", None) or self.offers_end_none:
                    sentences.append(f"{when}, pass {self._answer(name, value)}.")
            for name in "closed", "unit":
                is_offered = any(choice.keyword == name for choice in error.choices)
                if is_offered and self.is_truth:
                    sentences.append(f"If the predictions differ, add --pred-{name}.")
            if isinstance(error, SeriesNeeded):
                sentences.append(_SERIES_ADVICE)
            if isinstance(error, ColumnsNeeded):
                sentences.append(self.columns_advice(error.may_be_log))
            if isinstance(error, ScoresError):
                sentences.append(
                    f"To make them 0s and 1s, pass {self.flag('threshold')} T."
                )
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
        if name == "by":  # all files must be split alike
            return f"--by {shlex.quote(str(value))}"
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


def check_all_used(args: Namespace, used: set[str]) -> None:
    """Refuse an option that has applied to no file."""
    for option in sorted(READING_OPTIONS.keys() - {"events"}):
        for name in option, f"pred_{option}":
            if getattr(args, name) is not None and name not in used:
                flag = name.replace("_", "-")
                raise ValueError(f"--{flag} applies to none of the files.")
