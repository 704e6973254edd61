"""Turn the options into a call of ``benchmark``, and show its result."""

import ast
import inspect
import warnings
from argparse import Namespace
from pathlib import Path
from typing import Any

from sktime.exceptions import FitFailedWarning

from sktime_segmetrics.cli.files import read_files
from sktime_segmetrics.cli.lineup import bundled_series, lineup
from sktime_segmetrics.datasets import load_tcpd, load_tssb
from sktime_segmetrics.datasets.series import LabelledSeries
from sktime_segmetrics.inputs.arguments import annotators
from sktime_segmetrics.metrics.base import BaseSegmentationMetric, check_params
from sktime_segmetrics.metrics.catalogue import all_metrics
from sktime_segmetrics.metrics.events import WindowedMetric
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.studies.benchmark import benchmark
from sktime_segmetrics.studies.results import BenchmarkResult


def run(args: Namespace) -> None:
    """Print the leaderboard, and save what the options ask for."""
    if args.list:
        for cls in all_metrics():
            summary = (inspect.getdoc(cls) or "").splitlines()[0].replace("``", "")
            print(f"{cls.__qualname__:22}{summary}")
        return
    if args.plot:
        _check_picture(args.plot)
    scoring = [_metric(text) for text in args.metric] if args.metric else None
    # Each failure gets a line of its own.
    warnings.simplefilter("ignore", FitFailedWarning)
    if args.truth:
        detectors, series = read_files(args, scoring)
        result = benchmark(detectors, series, scoring)
    else:
        result, series = _built_in(args, scoring)
    best = _print_leaderboard(result)
    if args.output:
        result.scores.map(_as_text).to_csv(args.output, index=False)
    if args.plot:
        _plot(result, best, series, args.plot)


def _metric(text: str) -> BaseSegmentationMetric:
    """Make a metric from its name and literal arguments. The text is never run."""
    classes = {cls.__qualname__: cls for cls in all_metrics()}
    name = text.partition("(")[0].strip()
    if name not in classes:
        raise ValueError(f"--metric {text!r} names no metric. --list prints them.")
    try:
        call: Any = ast.parse(text.strip() + "()" * ("(" not in text), mode="eval").body
        if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
            raise SyntaxError(text)
        arguments = [ast.literal_eval(node) for node in call.args]
        keywords: Any = {
            each.arg: ast.literal_eval(each.value) for each in call.keywords
        }
    except (SyntaxError, ValueError):
        raise ValueError(
            f"--metric {text!r} must look like 'BoundaryF1(margin=5)' or "
            "\"EventF1(after='30s')\", with plain numbers and quoted text as arguments."
        ) from None
    try:
        inspect.signature(classes[name]).bind(*arguments, **keywords)
        check_params(metric := classes[name](*arguments, **keywords))
    except (TypeError, ValueError) as error:
        raise ValueError(f"--metric {text!r}: {error}") from None
    return metric


def _built_in(
    args: Namespace, scoring: Any
) -> tuple[BenchmarkResult, list[LabelledSeries]]:
    series = []
    for folder, load in (args.tcpd, load_tcpd), (args.tssb, load_tssb):
        series += [] if folder is None else load(folder)
    series = series or bundled_series()
    several = all(len(annotators(one.y)) > 1 for one in series)
    baselines = ["no change", "random cuts", "even cuts", *["annotators"] * several]
    options = {"cache": args.cache, "timeout": args.timeout, "baseline": baselines}
    if args.jobs not in (None, 1):
        options |= {"backend": "loky", "backend_params": {"n_jobs": args.jobs}}
    return benchmark(lineup(), series, scoring, **options), series


def _print_leaderboard(result: BenchmarkResult) -> Any:
    """Print the means and the failures, and return the name of the best detector."""
    board = result.leaderboard()
    names = [f"{name} *" if saw else name for name, saw in board["saw_truth"].items()]
    timed = board["time"].drop(result.baselines).notna().any()
    shown = board[[*result.metrics, "failures", *["time"] * int(timed)]].set_axis(names)
    lower = [
        name for name, metric in result.metrics.items() if not metric.greater_is_better
    ]
    direction = f", but lower for {', '.join(lower)}" * bool(lower)
    unit = " Time is in seconds." if timed else ""
    print(f"{result.heading()} Higher is better{direction}.{unit}\n")
    print(shown.to_string(float_format="{:.3f}".format))
    if board["saw_truth"].any():
        print("\n* This row has seen the truth.")
    if board["failures"].any():
        print("\nA failure counts as the worst possible score.")
    for run in result.scores.dropna(subset="error").to_dict("records"):
        print(f"{run['detector']} failed on {run['series']}: {run['error']}")
    return [*board.index.drop(result.baselines), *result.baselines][0]


def _as_text(cell: object) -> object:
    """Keep a spreadsheet from taking a name or a message for a formula."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell


def _check_picture(path: Path) -> None:
    """Fail before the run, and not after it."""
    from sktime_segmetrics.plotting.style import FORMATS

    if path.suffix[1:].lower() not in FORMATS:
        raise ValueError(f"--plot {path} must end in one of: {', '.join(FORMATS)}.")


def _plot(
    result: BenchmarkResult, best: Any, series: list[LabelledSeries], path: Path
) -> None:
    from sktime_segmetrics.plotting import plot_segmentation

    scores = result.per_series()[best].sort_values()
    names = [name for name in scores.index if (best, name) in result.predictions]
    if not names:
        raise ValueError("Every run failed, so there is nothing to plot.")
    one: Any = next(one for one in series if one.name == names[len(names) // 2])
    y_pred = result.predictions[best, one.name]
    options: dict[str, Any] = {}
    y_true = (
        one.y.shown(isinstance(y_pred, Events)) if hasattr(one.y, "shown") else one.y
    )
    for metric in reversed(result.metrics.values()):  # the picture follows the first
        if isinstance(metric, WindowedMetric):
            options |= metric.tolerances._asdict()
        elif hasattr(metric, "margin"):
            options["margin"] = metric.margin
    figure, axes = plot_segmentation(y_true, y_pred, one.X, **options)
    axes[0].set_title(f"{best} on {one.name}", parse_math=False)
    figure.savefig(path, dpi=150)
