"""True events and alarms as bars: found, missed or false."""

from collections.abc import Hashable
from typing import Any

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from sktime_segmetrics.explaining.event_report import detections_of, in_place
from sktime_segmetrics.inputs.case import Case
from sktime_segmetrics.model.detections import Intervals, Tolerances
from sktime_segmetrics.plotting.curves import Horizontal
from sktime_segmetrics.plotting.style import (
    BLUE,
    INK,
    VEIL,
    VERMILION,
    boxes,
    literal,
    name_of_truth,
    name_rows,
)

_STYLES: dict[str, dict[str, Any]] = {
    "window": {"facecolor": "#E3EEF6", "linewidth": 0},
    # An outline keeps an event of one sample in a million from vanishing.
    "found": {"facecolor": BLUE, "edgecolor": BLUE, "linewidth": 1.2},
    "missed": {"facecolor": VERMILION, "edgecolor": VERMILION, "linewidth": 1.2},
    "false alarm": {"facecolor": INK, "edgecolor": INK, "linewidth": 1.2},
    "ignored": VEIL,
}


def draw_events(
    ax: Axes,
    cases: dict[Hashable, Case],
    tolerances: Tolerances,
    horizontal: Horizontal,
) -> list[Artist]:
    """Draw the true events and the alarms, and return the legend's items."""
    names: list[str] = []
    drawn = set()

    def draw(kind: str, intervals: Intervals, chosen: Any, half: float = 0.3) -> None:
        """Draw some intervals in the row that is named next."""
        starts, ends, row = intervals.starts[chosen], intervals.ends[chosen], len(names)
        if len(starts):
            corners = boxes(
                horizontal(starts), horizontal(ends), row - half, row + half
            )
            ax.add_collection(PolyCollection(corners, **_STYLES[kind]))
            drawn.add(kind)

    for name, case in cases.items():
        detections, kept = detections_of(case, tolerances), case.without_ignored().kept
        ignored = None
        if kept is not None:
            ignored = Intervals(*kept.rest(case.axis.start, case.axis.end))
        for annotator, each in zip(case.truths, detections, strict=True):
            if tolerances.before != 0 or tolerances.after != 0:
                draw("window", in_place(each.windows, case), slice(None), 0.5)
            draw("found", in_place(each.true, case), each.found)
            draw("missed", in_place(each.true, case), ~each.found)
            if ignored is not None:
                draw("ignored", ignored, slice(None), 0.5)
            names.append(name_of_truth(annotator))
        false = np.all([each.false for each in detections], axis=0)
        alarms = in_place(detections[0].alarms, case)
        draw("found", alarms, ~false)
        draw("false alarm", alarms, false)
        ax.axhline(len(names) + 0.5, color="#DDDDDD", linewidth=0.6)
        names.append(literal(name, 20))
    name_rows(ax, names)
    return [
        Patch(**style, label=kind) for kind, style in _STYLES.items() if kind in drawn
    ]
