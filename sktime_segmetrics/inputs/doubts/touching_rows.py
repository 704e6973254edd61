"""The doubts of question 4, "One segment or two?"."""

from sktime_segmetrics.errors import Choice, TableQuestion
from sktime_segmetrics.inputs.reading import Reading
from sktime_segmetrics.model.segmentation import Segmentation, show_label


def check_shared_labels(reading: Reading) -> None:
    """Ask about touching rows with one label, for a metric that counts segments."""
    side = reading.segmentation
    if reading.kind != "table" or not isinstance(side, Segmentation):
        return
    states = side.segment_states
    repeats = (states[1:] == states[:-1]).nonzero()[0]
    if len(repeats):
        label = show_label(side.labels[repeats[0]])
        raise TableQuestion(
            f"{reading.name} has rows that touch and share the label {label!r}.",
            Choice("If they are one segment, like two epochs of sleep", "join", True),
            Choice("If they are two, like two verses of a song", "join", False),
        )
