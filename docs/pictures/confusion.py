"""Deep sleep, often taken for light."""

from sktime_segmetrics import confusion_matrix
from sktime_segmetrics.plotting import plot_confusion

true = [(0, 40, "wake"), (40, 200, "light"), (200, 300, "deep")]
pred = [(0, 50, "wake"), (50, 240, "light"), (240, 300, "deep")]
figure, ax = plot_confusion(confusion_matrix(true, pred, X=300))
