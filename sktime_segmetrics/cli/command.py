"""Run the command's study, and report it."""

import ast
import inspect
import sys
import warnings
from argparse import Namespace
from typing import Any

from sktime.exceptions import FitFailedWarning

from sktime_segmetrics import all_metrics, benchmark
from sktime_segmetrics.cli import output
from sktime_segmetrics.cli.options import Options
from sktime_segmetrics.cli.study import Study, read_files
from sktime_segmetrics.cli.summary import listed_columns
from sktime_segmetrics.cli.terminal import say
from sktime_segmetrics.datasets import LabelledSeries, load_tcpd, load_tssb
from sktime_segmetrics.errors import InputError, NotApplicableError
from sktime_segmetrics.metrics.base import BaseSegmentationMetric, check_params
from sktime_segmetrics.metrics.scoring import Metrics, named_metrics
from sktime_segmetrics.runs.stored import StoredPredictions
from sktime_segmetrics.studies.results import BenchmarkResult, input_errors


def run(args: Namespace) -> None:
    """Print the leaderboard, and save what the options ask for."""
    if args.list:
        for cls in all_metrics():
            summary = (inspect.getdoc(cls) or "").splitlines()[0].replace("``", "")
            say(f"{cls.__qualname__:22}{summary}", sys.stdout)
        return
    output.check_outputs(args)
    metrics = None
    if args.metric:
        metrics = named_metrics([_metric(text) for text in args.metric])
    # Each failure gets a line of its own.
    warnings.simplefilter("ignore", FitFailedWarning)

    if args.truth:
        study = read_files(args, metrics)
        result, series = _scored(study, metrics, args), study.series
        if not args.quiet:
            say("\n".join(study.lines) + _on_data(result, series) + "\n", sys.stderr)
    else:
        result, series = _built_in(args, metrics)

    say(output.leaderboard(result), sys.stdout)
    if args.output:
        output.save_scores(result, args.output)
    if args.plot:
        output.save_picture(result, series, args.plot)


def _on_data(result: BenchmarkResult, series: list[LabelledSeries]) -> str:
    """Name the columns of the data, if a metric has used them."""
    if all(metric.get_tag("requires_y_true") for metric in result.metrics.values()):
        return ""
    return f"; its data are {listed_columns(list(getattr(series[0].X, 'columns', [])))}"


def _scored(study: Study, metrics: Metrics | None, args: Namespace) -> BenchmarkResult:
    """Score the files. What a study would call a failure of theirs is an error here."""
    of_truth, of_preds = Options(args, True, set()), Options(args, False, set())
    try:
        result = benchmark(study.detectors, study.series, metrics, pooled=args.pooled)
    except (InputError, NotApplicableError) as error:
        is_prediction = getattr(error, "argument", None) == "y_pred"
        with (of_preds if is_prediction else of_truth).wording():
            raise

    for name, stored in study.detectors.items():
        if isinstance(stored, StoredPredictions):
            continue  # a saved study brings its failures along
        for series, fault in input_errors(result, name):
            with (of_truth if fault.argument == "y_true" else of_preds).wording():
                raise fault.after(f"In {name} on the series {series!r}: ")
    return result


def _metric(text: str) -> BaseSegmentationMetric:
    """Make a metric from its name and literal arguments. The text is never run."""
    classes = {cls.__qualname__: cls for cls in all_metrics()}
    name = text.partition("(")[0].strip()
    if name not in classes:
        raise ValueError(f"--metric {text!r} names no metric. --list prints them.")
    try:
        arguments, keywords = _literal_arguments(text) if "(" in text else ([], {})
    except (SyntaxError, ValueError):
        raise ValueError(
            f"--metric {text!r} must look like 'BoundaryF1(margin=5)' or "
            "\"EventF1(after='30s')\", with plain numbers and quoted text as arguments."
        ) from None
    try:
        inspect.signature(classes[name]).bind(*arguments, **keywords)
        metric = classes[name](*arguments, **keywords)
        check_params(metric)
    except (TypeError, ValueError) as error:
        raise ValueError(f"--metric {text!r}: {error}") from None
    return metric


def _literal_arguments(text: str) -> tuple[list[Any], dict[Any, Any]]:
    call = ast.parse(text.strip(), mode="eval").body
    if not (isinstance(call, ast.Call) and isinstance(call.func, ast.Name)):
        raise SyntaxError(text)
    arguments = [ast.literal_eval(node) for node in call.args]
    return arguments, {each.arg: ast.literal_eval(each.value) for each in call.keywords}


def _built_in(
    args: Namespace, metrics: Metrics | None
) -> tuple[BenchmarkResult, list[LabelledSeries]]:
    # Here, since files can be scored without importing sktime's detectors.
    from sktime_segmetrics.cli.lineup import bundled_series, lineup

    series = []
    if args.tcpd is not None:
        series += load_tcpd(args.tcpd)
    if args.tssb is not None:
        series += load_tssb(args.tssb)
    series = series or bundled_series()

    baselines = ["no change", "random cuts", "even cuts"]
    if all(isinstance(one.y, dict) and len(one.y) > 1 for one in series):
        baselines.append("annotators")
    options = {"cache": args.cache, "timeout": args.timeout, "baseline": baselines}
    if args.jobs not in (None, 1):
        options |= {"backend": "loky", "backend_params": {"n_jobs": args.jobs}}
    return benchmark(lineup(), series, metrics, pooled=args.pooled, **options), series
