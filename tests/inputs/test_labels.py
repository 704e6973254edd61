"""Labels per sample, however they are stored and however often they change."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import adjusted_rand_score, confusion_matrix, f1_score

import sktime_segmetrics as ours
from sktime_segmetrics.convert import numbering
from tests import reference

KINDS = {
    "integers": lambda codes: codes,
    "negative": lambda codes: (codes - 20).astype("int8"),
    "far apart": lambda codes: codes * 10**15,
    "unsigned": lambda codes: codes.astype("uint64") + 2**63,
    "floats": lambda codes: codes + 5.0,
    "booleans": lambda codes: codes % 2 == 0,
    "numpy text": lambda codes: codes.astype(str),
    "objects": lambda codes: codes.astype(str).astype(object),
    "pandas text": lambda codes: pd.Series(codes.astype(str)),
    "categories": pd.Categorical,
}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("noise", [(0, 0), (0, 0.3), (1, 0), (1, 1)])
def test_scores_equal_scikit_learns(kind, noise, rng):
    runs = rng.integers(0, 40, 30).repeat(100)
    true, pred = (
        KINDS[kind](np.where(rng.random(3000) < p, rng.integers(0, 40, 3000), side))
        for p, side in zip(noise, (runs, np.roll(runs, 9)), strict=True)
    )
    for X in None, 3000, pd.date_range("2024", periods=3000):
        for use_loc in False, True:
            assert ours.ClassF1(use_loc=use_loc)(true, pred, X) == pytest.approx(
                f1_score(true, pred, average="macro")
            )
        assert ours.AdjustedRandIndex()(true, pred, X) == pytest.approx(
            adjusted_rand_score(true, pred)
        )
    matrix = ours.confusion_matrix(true, pred).sort_index().sort_index(axis=1)
    assert np.array_equal(matrix, confusion_matrix(true, pred))
    read = ours.as_segmentation(pred)
    assert read.change_points.tolist() == reference.change_points(list(pred))
    assert read.to_labels().tolist() == list(pred)


def test_texts_with_one_hash_stay_apart(monkeypatch):
    class Ones:
        def integers(self, low, high, size, dtype):
            return np.ones(size, dtype)

    monkeypatch.setattr(np.random, "default_rng", lambda seed: Ones())
    codes, names = numbering.numbered(np.array(["ab", "ba"] * 1000))
    assert (codes[:3].tolist(), names.tolist()) == ([0, 1, 0], ["ab", "ba"])
