"""One detector on one fold, as a unit of work that fails alone."""

from collections.abc import Callable
from typing import NamedTuple

from sktime_segmetrics.runs.folds import Fold
from sktime_segmetrics.runs.running import Detector, Prediction, run
from sktime_segmetrics.runs.sources import Versions


class Job(NamedTuple):
    """A function that gives a fresh detector, and the fold to run that on."""

    fresh_detector: Callable[[], Detector]
    fold: Fold


class Outcome(NamedTuple):
    """What a job gives. If it ran in another process, also the files run there."""

    prediction: Prediction
    files: Versions = frozenset()


def attempt(job: Job) -> Outcome:
    """Run a job in this process."""
    try:
        return Outcome(run(job.fresh_detector(), job.fold))
    except (Exception, SystemExit) as error:
        return Outcome(Prediction.failed(error))
