"""A warning points at the user's line, from every entry point."""

import pandas as pd
import pytest
from sktime.split import SingleWindowSplitter

from sktime_segmetrics import (
    CalinskiHarabasz,
    DetectorGridSearch,
    LabelledSeries,
    as_scorer,
    benchmark,
    evaluate,
    score_all,
)
from tests.detectors import Fixed

X = pd.Series([1.0, 3, 7, 9, 4])
UNDEFINED = CalinskiHarabasz()


@pytest.mark.parametrize(
    "call",
    [
        lambda: UNDEFINED([], X=X),
        lambda: UNDEFINED.evaluate([], X=X),
        lambda: score_all(None, [], X),
        lambda: as_scorer(UNDEFINED)(Fixed().fit(X), X),
        lambda: evaluate(Fixed(), X, scoring=UNDEFINED),
        lambda: evaluate(Fixed([9]), X, error_score=0),
        lambda: evaluate(Fixed(), X, cv=SingleWindowSplitter(fh=1)),
        lambda: benchmark({}, [LabelledSeries("s", X)], UNDEFINED),
        lambda: DetectorGridSearch(Fixed(), {"points": [[], [2]]}, UNDEFINED).fit(X),
    ],
)
def test_the_line(call):
    with pytest.warns(Warning) as caught:  # noqa: PT030
        call()
    assert {(w.filename, w.lineno) for w in caught} == {
        (__file__, call.__code__.co_firstlineno)
    }
