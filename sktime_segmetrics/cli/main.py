"""The command's entry point. It imports no sktime, so that ``--help`` is quick."""

import sys
import warnings
from collections.abc import Sequence

from sktime_segmetrics.cli.parser import parse_arguments
from sktime_segmetrics.cli.terminal import say


def main(argv: Sequence[str] | None = None) -> None:
    """Run the command. Bad input ends it with status 2."""
    args = parse_arguments(sys.argv[1:] if argv is None else argv)
    failure = None
    with warnings.catch_warnings(record=True) as caught:
        try:
            from sktime_segmetrics.cli.command import run

            run(args)
        except (ImportError, OSError, TypeError, ValueError) as error:
            failure = f"error: {error}"
    # A warning may explain the error, as that of an empty file does.
    for message in dict.fromkeys(str(warning.message) for warning in caught):
        say(f"warning: {message}", sys.stderr)
    if failure is not None:
        say(failure, sys.stderr)
        sys.exit(2)
