"""A doubt can stop a reading, and never changes one."""

import numpy as np
import pytest

from sktime_segmetrics import Accuracy, Covering, EventF1, as_events, as_segmentation
from sktime_segmetrics.inputs import doubts
from tests.inputs.generated import generated

CALLS = [
    as_segmentation,
    as_events,
    lambda y, X, **_: Covering()(y, [1], X),
    lambda y, X, **_: Accuracy()(y, y, X),
    lambda y, X, **_: EventF1()([1], y, X),
]


def outcomes():
    """Return what each call gives on each input, be it a value or an error."""
    rng, found = np.random.default_rng(0), []
    for _ in range(600):
        y, X, keywords = generated(rng)
        for call in CALLS:
            try:
                found.append(call(y, X, **keywords))
            except (TypeError, ValueError) as error:
                found.append(error)
    return found


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.UndefinedMetricWarning")
def test_without_doubts_every_accepted_input_keeps_its_value(monkeypatch):
    with_doubts = outcomes()
    for step in "check_form", "check_segments", "check_events", "check_call":
        monkeypatch.setattr(doubts, step, lambda *arguments: None)
    accepted = doubted = 0
    for first, second in zip(with_doubts, outcomes(), strict=True):
        if isinstance(first, Exception):
            assert len(str(first).split()) <= 60
            doubted += not isinstance(second, Exception)
        elif first == first:  # and so no NaN
            assert first == second
            accepted += 1
    assert accepted > 1000
    assert doubted > 100
