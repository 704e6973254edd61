"""The command's arguments."""

import argparse
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from sktime_segmetrics import __version__

_DESCRIPTION = """\
Score predicted change points, segments or alarms against the truth, and print a
leaderboard. Each file is a table, as text or in Parquet. Without files, rank four of
sktime's detectors on bundled series."""
_ON_READING = """\
A COLUMN is a title, or a number that counts from 1. Each option applies to the files
that it fits. Each has a twin that overrules it for the predictions, such as --pred-unit
or --pred-no-header."""
_UNITS = ["position", "index", "ns", "us", "ms", "s", "min", "h", "D"]
_YES_OR_NO = argparse.BooleanOptionalAction

# The options on how to read files: their help, and what else argparse needs to know.
READING_OPTIONS: dict[str, tuple[str, dict[str, Any]]] = {
    "events": (
        "the files hold alarms or anomalies",
        {"action": "store_true", "default": None},
    ),
    "sep": ("the character between columns, or 'tab' or 'space'", {"metavar": "CHAR"}),
    "header": ("whether an unclear first row holds titles", {"action": _YES_OR_NO}),
    "by": (
        "the column that names the series; if repeated, the others split it further",
        {"metavar": "COLUMN", "action": "append"},
    ),
    "drop": ("a column to leave out", {"metavar": "COLUMN", "action": "append"}),
    "start": ("the column of starts, or of points", {"metavar": "COLUMN"}),
    "end": (
        "that of ends, or 'none' if each row lasts until the next",
        {"metavar": "COLUMN"},
    ),
    "duration": ("that of durations", {"metavar": "COLUMN"}),
    "label": (
        "that of labels, or 'none' if no other column holds any",
        {"metavar": "COLUMN"},
    ),
    "form": (
        "what one column holds; marks are 0s with another value at each point",
        {"choices": ["points", "labels", "marks"]},
    ),
    "threshold": (
        "turn scores into 0s and 1s, with 1 at or above T",
        {"metavar": "T", "type": float},
    ),
    "unit": (
        f"what numbers count: {', '.join(_UNITS)}",
        {"metavar": "UNIT", "choices": _UNITS},
    ),
    "closed": (
        "both: an end is the last sample of its row",
        {"choices": ["left", "both"]},
    ),
    "join": (
        "whether touching rows with one label are one segment",
        {"action": _YES_OR_NO},
    ),
    "snap": ("the sample that a time falls on", {"choices": ["next", "nearest"]}),
    "fill": ("a label for the gaps", {"metavar": "LABEL"}),
    "ignore": (
        "a true label that is not scored, or NA for the gaps",
        {"metavar": "LABEL", "action": "append"},
    ),
    "background": (
        "a label that is no event, or NA if every row is one",
        {"metavar": "LABEL", "action": "append"},
    ),
}
TWINS = [f"pred_{name}" for name in READING_OPTIONS]
_ON_SERIES = ["length", "span", "series", "time", "unlisted"]
_ONLY_FOR_FILES = [*READING_OPTIONS, *TWINS, *_ON_SERIES]
_ONLY_WITHOUT_FILES = ["tcpd", "tssb", "jobs", "timeout", "cache"]


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """Return the arguments, or end the command with a message."""
    parser = _parser()
    args = parser.parse_intermixed_args(_with_truth_doubled(argv))
    if args.truth and not args.pred:
        parser.error("after the truth, give at least one file of predictions")
    for name in _ONLY_WITHOUT_FILES if args.truth else _ONLY_FOR_FILES:
        if getattr(args, name) is not None:
            fault = "is not for" if args.truth else "needs"
            parser.error(f"--{name.replace('_', '-')} {fault} TRUTH and PRED")
    if args.time is not None and args.series is None:
        parser.error("--time names a column of --series, and there is none")
    if args.jobs is not None and args.jobs < 1 and args.jobs != -1:
        parser.error(f"--jobs must be 1 or more, or -1, but is {args.jobs}")
    if args.length is not None and args.length < 1:
        parser.error(f"--length must be 1 or more, but is {args.length}")
    if not all(math.isfinite(t or 0) for t in (args.threshold, args.pred_threshold)):
        parser.error("--threshold must be a finite number")
    args.spans_truth = args.span == ["truth", "truth"]
    return args


def _with_truth_doubled(argv: Sequence[str]) -> list[str]:
    """Write ``--span truth`` with two values, since argparse wants a fixed number."""
    words: list[str] = []
    for word in argv:
        if word == "--span=truth":
            words += ["--span", "truth", "truth"]
        elif word == "truth" and words[-1:] == ["--span"]:
            words += ["truth", "truth"]
        else:
            words.append(word)
    return words


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "segmetrics",
        usage="%(prog)s [TRUTH PRED ...] [options]",
        description=_DESCRIPTION,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "truth",
        nargs="?",
        type=Path,
        metavar="TRUTH",
        help="a file, or a folder with a file per series",
    )
    add(
        "pred",
        nargs="*",
        type=Path,
        metavar="PRED",
        help="the same for each detector, or a saved study (.json)",
    )
    add("--version", action="version", version=__version__)
    _add_report_options(parser)
    _add_series_options(parser)
    _add_reading_options(parser)
    _add_built_in_options(parser)
    return parser


def _add_report_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("what to report").add_argument
    add(
        "--metric",
        action="append",
        help="such as Covering or 'BoundaryF1(margin=5)'; may be repeated",
    )
    add("--list", action="store_true", help="print the metrics, and stop")
    add(
        "--pooled",
        action="store_true",
        help="score the counts of all series together, under each metric that counts",
    )
    add("--output", metavar="FILE", type=_new_file, help="save every score as CSV")
    add(
        "--plot",
        metavar="FILE",
        type=_new_file,
        help="draw the best detector on its median series",
    )
    add("--quiet", action="store_true", help="do not say how the files were read")


def _add_series_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the series, unless the truth covers all of it")
    add = group.add_mutually_exclusive_group().add_argument
    add("--length", metavar="N", type=int, help="the number of samples")
    add(
        "--span",
        nargs=2,
        metavar=("START", "END"),
        help="the stretch to score, if there are no samples. '--span truth' scores "
        "each series from the first start to the last end of its truth",
    )
    add("--series", metavar="PATH", type=Path, help="a file or a folder with the data")
    group.add_argument(
        "--time", metavar="COLUMN", help="the column of --series that has the times"
    )
    group.add_argument(
        "--unlisted",
        choices=["quiet", "skip"],
        help="of the series that the truth lacks: nothing happens in them (quiet), or "
        "they were not annotated (skip)",
    )


def _add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("how to read the files", _ON_READING).add_argument
    hidden = argparse.SUPPRESS
    for name, (text, settings) in READING_OPTIONS.items():
        add(f"--{name}", help=text, **settings)
        if settings.get("action") is not _YES_OR_NO:
            add(f"--pred-{name}", help=hidden, **settings)
            continue
        twin: dict[str, Any] = {"dest": f"pred_{name}", "default": None, "help": hidden}
        add(f"--pred-{name}", action="store_true", **twin)
        add(f"--pred-no-{name}", action="store_false", **twin)


def _add_built_in_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the built-in detectors").add_argument
    add(
        "--tcpd",
        metavar="DIR",
        help="run on a checkout of the Turing Change Point Dataset",
    )
    add(
        "--tssb",
        metavar="DIR",
        help="run on one of the Time Series Segmentation Benchmark",
    )
    add("--jobs", metavar="N", type=int, help="use N processes, or all cores with -1")
    add("--timeout", metavar="SECONDS", type=float, help="stop a run that takes longer")
    add("--cache", metavar="DIR", help="keep the predictions there, and reuse them")


def _new_file(text: str) -> Path:
    path = Path(text).expanduser()
    if path.is_dir() or not path.parent.is_dir():
        raise argparse.ArgumentTypeError(
            f"{path} must be a file in a folder that exists"
        )
    return path
