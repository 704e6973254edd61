"""A leaderboard as a LaTeX table that needs no package."""

import math
import re
from collections.abc import Hashable
from typing import NamedTuple

import pandas as pd

_ESCAPES = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",  # the usual font would show a closing quote
    # At the start of a row, these would be read as options of the line break before it.
    "[": "{[}",
    "*": "{*}",
} | {character: f"\\{character}" for character in "&%$#_{}"}


class LatexColumn(NamedTuple):
    """One metric, with a mean and half of its interval for each detector."""

    title: str
    higher_is_better: bool
    means: list[float]
    half_widths: list[float]


def latex_table(
    saw_truth: "pd.Series[bool]",
    baselines: list[Hashable],
    columns: list[LatexColumn],
    digits: int,
) -> str:
    """Return a ``tabular`` with a row per detector, and the baselines below a rule."""
    header = [""]
    for column in columns:
        arrow = r"$\uparrow$" if column.higher_is_better else r"$\downarrow$"
        header.append(f"{_escaped(column.title)} {arrow}")
    cells = [_cells(column, saw_truth.tolist(), digits) for column in columns]

    upper, lower = [], []
    for row, (name, saw) in enumerate(saw_truth.items()):
        title = _escaped(name) + ("$^*$" if saw else "")
        line = _line([title, *(column[row] for column in cells)])
        if name in baselines:
            lower.append(line)
        else:
            upper.append(line)

    lines = [r"\begin{tabular}{l" + "c" * len(columns) + "}", r"\hline"]
    for group in [_line(header)], upper, lower:
        if group:
            lines += [*group, r"\hline"]
    if saw_truth.any():
        note = r"\footnotesize $^*$ This row has seen the truth."
        lines.append(_line([rf"\multicolumn{{{len(header)}}}{{l}}{{{note}}}"]))
    return "\n".join([*lines, r"\end{tabular}"])


def _line(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"


def _cells(column: LatexColumn, saw_truth: list[bool], digits: int) -> list[str]:
    """Return a column's cells. The best that has not seen the truth is bold."""
    means = [round(mean, digits) for mean in column.means]
    fair = pd.Series(means).mask(pd.Series(saw_truth))
    best = fair.max() if column.higher_is_better else fair.min()
    cells = []
    for mean, half, fair_mean in zip(means, column.half_widths, fair, strict=True):
        text = _number(mean, digits)
        if math.isfinite(mean) and math.isfinite(half):
            text += rf" $\pm$ {half:.{digits}f}"
        cells.append(rf"\textbf{{{text}}}" if fair_mean == best else text)
    return cells


def _number(value: float, digits: int) -> str:
    if math.isnan(value):
        return "--"
    text = r"$\infty$" if math.isinf(value) else f"{abs(value):.{digits}f}"
    return f"$-${text}" if value < 0 else text


def _escaped(name: object) -> str:
    text = re.sub(r"\s+", " ", str(name)).translate(str.maketrans(_ESCAPES))
    # TeX joins pairs such as -- and !` into one sign, unless a group parts them.
    return re.sub(r"(?<=[-`',!?])(?=[-`',])", "{}", text)
