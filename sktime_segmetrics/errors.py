"""The ways in which input is refused, or has no score."""

from collections.abc import Mapping
from typing import Any, NamedTuple


class Remedy(NamedTuple):
    """One way out of a refusal: keywords of the reader, or code that mends ``y``.

    In the code, TIMES stands for each column of positions or times, LABELS for the
    column of labels, VALUES for the values of a sequence, and FRAME for the frame.
    The reader spells them out for the object that the user passed. Where there can be
    no code, it is None and ``when`` is the whole advice.

    The command shows the keywords as flags, also where Python has code. Where there is
    only code, it shows ``by_hand``, which says how to mend a file.
    """

    when: str
    code: str | None = ""
    keywords: Mapping[str, Any] = {}
    by_hand: str = ""


COUNT_FROM_ONE = Remedy(
    "If they count from 1", "TIMES - 1", by_hand="subtract 1 from every position"
)


class InputError(ValueError):
    """Input that cannot be read. The arguments are the cause and its remedies."""

    @property
    def cause(self) -> str:
        """What is wrong, in whole sentences."""
        return str(self.args[0])

    @property
    def remedies(self) -> tuple[Remedy, ...]:
        """The ways out. Different ones may give different scores."""
        return self.args[1:]

    def __str__(self) -> str:
        ways = (
            f"{when}, use `{code}`." if code else when
            for when, code, *_ in self.remedies
        )
        return " ".join([self.cause, *ways])


class TableQuestion(InputError):
    """A table can be read in several ways, and the user has to say which."""


class NotApplicableError(ValueError):
    """The metric does not apply to this input. ``score_all`` leaves it out."""


class MissingValuesError(NotApplicableError, TypeError):
    """The metric needs the values of the series, and has only its axis."""


class TooLargeError(NotApplicableError):
    """The two sides together are past a limit of the metric."""


class UnknownLengthError(NotApplicableError):
    """The formula needs the length of the series, and no argument gives it."""


class LabelsError(InputError):
    """The metric compares names, and those of the two sides cannot be compared."""


class GapsError(LabelsError):
    """The truth has gaps, and nothing says whether they are a class or unscored."""


class UndefinedError(ValueError):
    """The formula has no value here. A metric turns this into NaN and a warning."""


def in_series(error: Exception, series: object) -> Exception:
    """Return an error that also names the series in which it arose."""
    if isinstance(error, InputError):
        return type(error)(f"In series {series!r}: {error.cause}", *error.remedies)
    kind = TypeError if isinstance(error, TypeError) else ValueError
    return kind(f"In series {series!r}: {error}")
