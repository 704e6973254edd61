"""Series with their truth, from long tables, panels and two public benchmarks."""

from sktime_segmetrics.datasets.labelled import LabelledSeries
from sktime_segmetrics.datasets.panels import from_panel, split_predictions
from sktime_segmetrics.datasets.public import load_tcpd, load_tssb

__all__ = [
    "LabelledSeries",
    "from_panel",
    "load_tcpd",
    "load_tssb",
    "split_predictions",
]
