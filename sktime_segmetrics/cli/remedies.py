"""Word the remedies of a refusal as options of the command."""

import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from sktime_segmetrics.errors import (
    InputError,
    NotApplicableError,
)


@contextmanager
def as_flags(unit_flag: str) -> Iterator[None]:
    """Give the remedies of a refusal as flags of the command."""
    try:
        yield
    except InputError as error:
        sentences = [error.cause]
        for when, code, keywords, by_hand in error.remedies:
            flags = [_flag(key, value, unit_flag) for key, value in keywords.items()]
            if flags:
                condition = when if code else "To score it as it is"
                sentences += [f"{condition}, pass {' '.join(flags)}."]
            elif by_hand:
                sentences += [f"{when}, {by_hand}."]
        raise ValueError(" ".join(sentences)) from None
    except NotApplicableError as error:
        advice = (
            "X is the series, which you give with --series and --time. If your times "
            "are plain numbers, give lengths as plain numbers too, as in margin=0.5."
        )
        raise ValueError(f"{error} {advice}") from None


def _flag(key: str, value: Any, unit_flag: str) -> str:
    if isinstance(value, bool) and key != "background":
        return f"--{key}" if value else f"--no-{key}"
    if key == "columns":
        return (
            "--start and --end (or --duration) for the columns of segments, --start "
            "alone for a column of points, or --label for a column of labels"
        )
    if key in ("span", "times"):
        return (
            "--series PATH --time COLUMN, or " * (key == "times") + "--span START END"
        )
    text = "none" if value is None else "NA" if value in ([], [None]) else str(value)
    return f"{unit_flag if key == 'unit' else f'--{key}'} {shlex.quote(text)}"
