"""The ways in which valid input can still have no score."""


class NotApplicableError(ValueError):
    """The metric does not apply to this input. ``score_all`` leaves it out."""


class UndefinedError(ValueError):
    """The formula has no value here. A metric turns this into NaN and a warning."""


class UnknownLengthError(NotApplicableError, UndefinedError):
    """Only change points were given, and the formula needs the series' length."""
