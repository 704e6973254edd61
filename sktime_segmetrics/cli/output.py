"""The command's table, its file of scores and its picture."""

import io
from argparse import Namespace
from pathlib import Path
from typing import Any

import pandas as pd

from sktime_segmetrics import BenchmarkResult, Events, LabelledSeries
from sktime_segmetrics.cli.files import files_in
from sktime_segmetrics.metrics.boundary import HitMetric
from sktime_segmetrics.metrics.events import tolerances_of
from sktime_segmetrics.runs.writing import write_whole


def leaderboard(result: BenchmarkResult) -> str:
    """Return the table of means or of pooled scores, with its notes and failures."""
    board = result.leaderboard()
    table, heading = board[list(result.metrics)], result.heading()
    lower = [name for name in table if not result.metrics[str(name)].greater_is_better]
    heading += " Higher is better"
    heading += f", but lower for {', '.join(map(str, lower))}." if lower else "."

    # A baseline has no labels, and so no score under the metrics that compare them.
    has_no_score = table.isna().all(axis=1) & table.index.isin(result.baselines)
    table = table[~has_no_score].assign(failures=board["failures"])
    if board["time"].drop(result.baselines).notna().any():
        table["time"] = board["time"]
        heading += " Time is in seconds."
    saw_truth = board["saw_truth"][table.index]
    names = [f"{name} *" if saw else name for name, saw in saw_truth.items()]

    lines = [
        heading,
        "",
        table.set_axis(names).to_string(float_format="{:z.3f}".format),
    ]
    if saw_truth.any():
        lines += ["", "* This row has seen the truth."]
    if table["failures"].any():
        lines += ["", "A failure counts as the worst possible score."]
    for run in result.scores.dropna(subset="error").to_dict("records"):
        lines.append(f"{run['detector']} failed on {run['series']}: {run['error']}")
    return "\n".join(lines)


def save_scores(result: BenchmarkResult, path: Path) -> None:
    """Write the score of each run as CSV, in one step."""
    scores, times = result.scores, ["fit_time", "pred_time"]
    of_detectors = scores[~scores["detector"].isin(result.baselines)]
    if of_detectors[times].isna().all(axis=None):  # files have no times
        scores = scores.drop(columns=times)
    texts = {
        title: scores[title].map(_as_text) for title in ("detector", "series", "error")
    }
    content = scores.assign(**texts).to_csv(index=False)
    write_whole(path, content.encode(errors="backslashreplace"))


def _as_text(cell: object) -> object:
    """Keep a spreadsheet from taking a name or a message for a formula."""
    risky = isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{cell}" if risky else cell


def check_outputs(args: Namespace) -> None:
    """Refuse a picture in an unknown format, and a file that the command reads."""
    if args.plot:
        from sktime_segmetrics.plotting.style import FORMATS  # needs matplotlib

        if args.plot.suffix[1:].lower() not in FORMATS:
            known = ", ".join(FORMATS)
            raise ValueError(f"--plot {args.plot} must end in one of: {known}.")

    inputs = []
    for path in args.truth, *args.pred, args.series:
        if path is not None:
            inputs += [*files_in(path), *path.glob("**/*.parquet")]
    for folder in args.tcpd, args.tssb:
        if folder is not None:
            files = Path(folder).expanduser().rglob("*")
            inputs += [file for file in files if file.suffix in (".json", ".txt")]

    for flag, output in ("--output", args.output), ("--plot", args.plot):
        if output is None or not output.is_file():
            continue
        for path in inputs:
            if path.is_file() and output.samefile(path):
                raise ValueError(
                    f"{flag} {output} would overwrite the input {path}. Choose another "
                    "file, outside the folders of input."
                )


def save_picture(
    result: BenchmarkResult, series: list[LabelledSeries], path: Path
) -> None:
    """Draw the best detector on the series on which it has its median score."""
    from sktime_segmetrics.plotting import plot_segmentation

    ranking = result.leaderboard().index
    best = [*ranking.drop(result.baselines), *result.baselines][0]
    scores: pd.Series[float] = result.per_series()[best].sort_values()
    names = [name for name in scores.index if (best, name) in result.predictions]
    if not names:
        raise ValueError("Every run failed, so there is nothing to plot.")
    typical = next(one for one in series if one.name == names[len(names) // 2])
    y_pred = result.predictions[best, typical.name]
    y_true: Any = typical.y
    if hasattr(y_true, "shown"):  # it was left for each metric to read in its own way
        y_true = y_true.shown(as_events=isinstance(y_pred, Events))

    # The picture takes the first windows and the first margin among the metrics.
    metrics = result.metrics.values()
    options: dict[str, Any] = tolerances_of(metrics)._asdict()
    margins = [metric.margin for metric in metrics if isinstance(metric, HitMetric)]
    if margins:
        options["margin"] = margins[0]
    figure, axes = plot_segmentation(y_true, y_pred, typical.X, **options)
    axes[0].set_title(f"{best} on {typical.name}", parse_math=False)
    picture = io.BytesIO()
    figure.savefig(picture, dpi=150, format=path.suffix[1:].lower())
    write_whole(path, picture.getvalue())
