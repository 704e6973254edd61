"""Series with their truth, from panels and from two public benchmarks."""

from sktime_segmetrics.datasets.public import load_tcpd, load_tssb
from sktime_segmetrics.datasets.series import LabelledSeries, from_panel

__all__ = ["LabelledSeries", "from_panel", "load_tcpd", "load_tssb"]
