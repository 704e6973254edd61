"""Series with their truth, from long tables, panels and two public benchmarks."""

from sktime_segmetrics.convert.coordinates import is_number_or_time
from sktime_segmetrics.datasets.checkouts import load_tcpd, load_tssb
from sktime_segmetrics.datasets.labelled import LabelledSeries
from sktime_segmetrics.datasets.long_tables import LongTable
from sktime_segmetrics.datasets.panels import from_panel, split_predictions
from sktime_segmetrics.inputs.parsing.tables import LABEL_TITLES

__all__ = [
    "LABEL_TITLES",
    "LabelledSeries",
    "LongTable",
    "from_panel",
    "is_number_or_time",
    "load_tcpd",
    "load_tssb",
    "split_predictions",
]
