"""The ways in which valid input can still have no score, and how users are told."""

import sys
import warnings


class NotApplicableError(ValueError):
    """The metric does not apply to this input. ``score_all`` leaves it out."""


class MissingValuesError(NotApplicableError, TypeError):
    """The metric needs the values of the series, and has only its axis."""


class LabelsError(ValueError):
    """The metric compares names, and those of the two sides cannot be compared."""


class GapsError(LabelsError):
    """The truth has gaps, and nothing says whether they are a class or unscored."""


class UndefinedError(ValueError):
    """The formula has no value here. A metric turns this into NaN and a warning."""


class UnknownLengthError(NotApplicableError, UndefinedError):
    """Only change points were given, and the formula needs the series' length."""


def warn(message: str, category: type[Warning] = UserWarning) -> None:
    """Warn at the user's line, however deep the call and whoever passed it on."""
    _, depth = first_caller_outside(
        "sktime_segmetrics", "sktime", "sklearn", "joblib", "contextlib"
    )
    warnings.warn(message, category, stacklevel=depth)


def first_caller_outside(*packages: str) -> tuple[str, int]:
    """Return the nearest other package on the call stack, and its depth there."""
    frame, depth = sys._getframe(1), 1
    while True:
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        if package not in packages or frame.f_back is None:
            return package, depth
        frame, depth = frame.f_back, depth + 1
