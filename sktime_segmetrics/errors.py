"""The ways in which input is refused, or has no score."""

import copy
import reprlib
from typing import Any, NamedTuple


class Choice(NamedTuple):
    """One answer to a question about the input: a keyword, and when to pass it."""

    when: str
    keyword: str
    value: Any


class InputError(ValueError):
    """Input that cannot be read.

    ``text`` says what was found, and gives the advice that suits both Python and the
    command. Python shows the ``choices`` as calls, and the command as options.
    ``in_python`` is further advice, which the command leaves out.
    """

    def __init__(self, text: str, *choices: Choice, in_python: str = "") -> None:
        super().__init__(text)
        self.text, self.choices, self.in_python = text, choices, in_python
        # The call that a choice is added to. Whoever knows better sets these.
        self.function = "as_segmentation"
        self.argument = "y"
        self.given: dict[str, Any] = {}
        self.spare_column: Any = None  # a column to drop, if that settles it too

    def __str__(self) -> str:
        sentences = [self.text]
        for choice in self.choices:
            sentences.append(f"{choice.when}, use `{self._call(choice)}`.")
        return " ".join([*sentences, self.in_python]).strip()

    def _call(self, choice: Choice) -> str:
        if self.function in ("from_panel", "split_predictions"):
            value = choice.value
            if choice.keyword == "by":
                value = [*self.given["by"], value]
            return f"{self.function}(..., {choice.keyword}={value!r})"
        if choice.keyword == "by":
            return f"{self.argument}.groupby({choice.value!r})"
        function, keywords = self.function, dict(self.given)
        if choice.keyword == "events":
            function = "as_events"
            keywords.pop("join", None)
            keywords.pop("fill", None)
        else:
            keywords[choice.keyword] = choice.value
        arguments = [self.argument, "X"]
        for key, value in keywords.items():
            is_option = key in ("unit", "closed", "form", "snap")
            arguments.append(f'{key}="{value}"' if is_option else f"{key}={value!r}")
        return f"{function}({', '.join(arguments)})"

    def after(self, prefix: str) -> "InputError":
        """Return a copy whose message starts with this."""
        twin = copy.copy(self)
        twin.text = prefix + self.text
        return twin


class TableQuestion(InputError):
    """A table can be read in several ways. A study raises this before any run."""


class SeriesNeeded(InputError):
    """The input cannot be placed without the series, its length or its times."""


class ColumnsNeeded(InputError):
    """Nothing says what the columns of a frame are."""


class ScoresError(InputError):
    """The input has a score for each sample, where a label should be."""


class MayBePointsError(InputError):
    """Two sequences without a repeated value may be labels, or change points."""


class LabelsError(InputError):
    """The metric compares names, and those of the two sides cannot be compared."""


class GapsError(LabelsError):
    """One side has gaps, and nothing says whether they are a class."""


class NotApplicableError(ValueError):
    """The metric does not apply to this input. ``score_all`` leaves it out."""


class MissingValuesError(NotApplicableError, TypeError):
    """The metric needs the values of the series, and has only its axis."""


class TooLargeError(NotApplicableError):
    """The two sides together are past a limit of the metric."""


class UnknownLengthError(NotApplicableError):
    """The formula needs the length of the series, and no argument gives it."""


class UndefinedError(ValueError):
    """The formula has no value here. A metric turns this into NaN and a warning."""


def brief(value: object) -> str:
    """Return a user's value for a message, cut short if it is long."""
    shortener = reprlib.Repr()
    shortener.maxlist, shortener.maxstring, shortener.maxother = 12, 60, 60
    return shortener.repr(value)


def in_series(error: Exception, series: object) -> Exception:
    """Return an error that also names the series in which it arose."""
    prefix = f"In series {series!r}: "
    if isinstance(error, InputError):
        return error.after(prefix)
    kind = TypeError if isinstance(error, TypeError) else ValueError
    return kind(f"{prefix}{error}")
