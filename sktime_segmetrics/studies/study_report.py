"""What one detector has found, missed and falsely raised, over a whole study."""

import pandas as pd

from sktime_segmetrics.explaining.event_report import report_parts, stacked
from sktime_segmetrics.inputs.forms import View
from sktime_segmetrics.model.detections import Tolerances
from sktime_segmetrics.model.events import Events
from sktime_segmetrics.studies.entries import Runs


def study_report(runs: Runs, tolerances: Tolerances, use_loc: bool) -> pd.DataFrame:
    """Return the report of each run, one below the other."""
    parts = []
    for fold, run in runs.items():
        if not fold.truths:
            raise TypeError(f"{fold.where}event_report needs a truth, but y is None.")
        reading = run.prediction.reading
        has_failed = run.failed and not isinstance(
            getattr(reading, "events", None), Events
        )
        case = fold.no_change if has_failed else run.cases(fold)[0]
        where = {"series": fold.series}
        if fold.test is not None:
            where["fold"] = fold.number
        for part in report_parts(case.checked(View.EVENTS), tolerances, use_loc):
            parts.append(part._replace(keys=where | part.keys))
    return stacked(parts)
