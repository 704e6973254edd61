"""Two real detectors on a real series."""

from sktime.datasets import load_electric_devices_segmentation
from sktime.detection.costs import GaussianCost
from sktime.detection.moving_window import MovingWindow

from sktime_segmetrics.plotting import plot_segmentation

X, _, y_true = load_electric_devices_segmentation()
y_pred = {
    f"window {w}": MovingWindow(GaussianCost(), bandwidth=w, penalty=100).fit_predict(X)
    for w in (500, 1000)
}
figure, axes = plot_segmentation(y_true, y_pred, X)
