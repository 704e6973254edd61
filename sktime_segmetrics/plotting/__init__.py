"""Pictures of segmentations and of benchmarks. They need the ``plot`` extra."""

try:
    import matplotlib  # noqa: F401
except ImportError as error:
    raise ModuleNotFoundError(
        "Plotting needs matplotlib. Run `pip install matplotlib`, or install "
        "sktime-segmetrics with its extra `plot`.",
        name="matplotlib",
    ) from error

from sktime_segmetrics.plotting.confusion import plot_confusion
from sktime_segmetrics.plotting.leaderboard import plot_leaderboard
from sktime_segmetrics.plotting.overview import plot_segmentation
from sktime_segmetrics.plotting.ranks import plot_ranks

__all__ = ["plot_confusion", "plot_leaderboard", "plot_ranks", "plot_segmentation"]
