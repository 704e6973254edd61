"""Exact, fast metrics for time-series segmentation, as an sktime plugin."""

import lazy_loader

__version__ = "0.6.0"

# Each public name in __init__.pyi is imported on first use. So a metric loads no
# studies, and the command's --help loads no sktime.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
