"""Which colour each state gets, so that the same state looks the same in every band."""

from collections.abc import Hashable
from itertools import count

import numpy as np

from sktime_segmetrics.explaining.losses import Losses
from sktime_segmetrics.model.segmentation import Segmentation
from sktime_segmetrics.numerics.arrays import Array

# Colours are numbered from 0. These two stand in for one.
UNMATCHED = -1
GAP = -2


def state_colours(
    truths: list[Segmentation],
    preds: list[Segmentation],
    losses: list[list[Losses]],
    by_name: bool | None,
) -> list[Array]:
    """Return a colour for each state of each truth, and then of each prediction.

    Sides that share names with the first truth are coloured by name. The others follow
    the best map of states, which ``losses`` has for each prediction and each truth.
    """
    sides = [*truths, *preds]
    colours = [np.full(side.n_states, UNMATCHED) for side in sides]
    unused = count()

    of_name: dict[Hashable, int] = {}
    first_names = _names(truths[0], by_name)
    for side, own in zip(sides, colours, strict=True):
        if _names(side, by_name) & first_names:
            for state, name in enumerate(side.state_labels):
                if name not in of_name:
                    of_name[name] = next(unused)
                own[state] = of_name[name]

    of_truths, of_preds = colours[: len(truths)], colours[len(truths) :]
    for number, of_truth in enumerate(of_truths):
        maps = [_matched_states(each[number]) for each in losses]
        # Annotators are linked only by the first prediction, which is matched to all.
        true, pred = maps[0]
        _pass_on(of_preds[0][pred], of_truth, true)
        for state in (of_truth == UNMATCHED).nonzero()[0]:
            of_truth[state] = next(unused)
        for of_pred, (true, pred) in zip(of_preds, maps, strict=True):
            _pass_on(of_truth[true], of_pred, pred)

    for side, own in zip(sides, colours, strict=True):
        own[side.segment_states[side.labelled([None])]] = GAP
    return colours


def _names(side: Segmentation, by_name: bool | None) -> set[Hashable]:
    """Return the labels that count as names. By default only text does."""
    if by_name is False:
        return set()
    return {label for label in side.label_set if by_name or isinstance(label, str)}


def _matched_states(losses: Losses) -> tuple[Array, Array]:
    return losses.true_state[losses.correct], losses.pred_state[losses.correct]


def _pass_on(given: Array, colours: Array, states: Array) -> None:
    """Give colours to those of these states that have none yet."""
    bare = colours[states] == UNMATCHED
    colours[states[bare]] = given[bare]
