"""The integrals of the affiliation metrics, in closed form.

The axis is cut midway between neighbouring true events, so that each zone holds one
event. A point is credited with the share of its zone that would be further off than
it is. In the zone [0, 100) with the event [40, 50), an alarm at 60 is 10 away from the
event. Further away are [0, 30) and [60, 100), so its credit is 0.7.

Precision is the mean credit of the alarmed points, and recall that of the event's
points. As a point moves, its credit follows straight lines that stop at 0. So each mean
is a sum of trapezoids and triangles.
"""

from typing import NamedTuple

import numpy as np

from sktime_segmetrics.numerics.arrays import Array, run_starts
from sktime_segmetrics.numerics.intervals import expanded


class _Parts(NamedTuple):
    """The alarms, cut at the borders of the zones. Each array has an item per part."""

    start: Array
    end: Array
    event_start: Array
    event_end: Array
    zone_start: Array
    zone_end: Array


def affiliation(true: Array, pred: Array, span: Array) -> tuple[Array, Array]:
    """Return the precision and the recall of each zone that has an alarm.

    ``true`` and ``pred`` hold each start followed by its end, and are not empty.
    """
    event_starts, event_ends = true[::2], true[1::2]
    alarm_starts, alarm_ends = pred[::2], pred[1::2]
    midways = (event_ends[:-1] + event_starts[1:]) / 2
    borders = np.concatenate((span[:1], midways, span[1:]))

    first_zone = midways.searchsorted(alarm_starts, side="right")
    last_zone = np.maximum(midways.searchsorted(alarm_ends, side="left"), first_zone)
    alarm, zone = expanded(first_zone, last_zone + 1)
    parts = _Parts(
        start=np.maximum(alarm_starts[alarm], borders[zone]),
        end=np.minimum(alarm_ends[alarm], borders[zone + 1]),
        event_start=event_starts[zone],
        event_end=event_ends[zone],
        zone_start=borders[zone],
        zone_end=borders[zone + 1],
    )
    firsts = run_starts(zone)  # the first part of each zone
    return _precisions(parts, firsts), _recalls(parts, firsts)


def _precisions(parts: _Parts, firsts: Array) -> Array:
    start, end, event_start, event_end, zone_start, zone_end = parts

    def credit(near: Array, far: Array) -> Array:
        """Return the mean credit from one distance to the event to another."""
        room_before, room_after = event_start - zone_start, zone_end - event_end
        before = _positive_mean(room_before - near, room_before - far)
        after = _positive_mean(room_after - near, room_after - far)
        return _share(before + after, zone_end - zone_start)

    # Inside the event nothing is lost. These are the distances of what lies outside.
    early = event_start - np.minimum(end, event_start), event_start - start
    late = np.maximum(start, event_end) - event_end, end - event_end
    lost = np.zeros(len(start))
    for near, far in early, late:
        lost += np.maximum(far - near, 0) * (1 - credit(near, far))
    alarmed = np.add.reduceat(end - start, firsts)
    precisions = 1 - _share(np.add.reduceat(lost, firsts), alarmed)

    # If a zone's alarms are all instants, they count equally.
    distance = np.maximum(np.maximum(event_start - end, start - event_end), 0)
    credits = np.where(distance > 0, credit(distance, distance), 1)
    of_instants = np.add.reduceat(credits, firsts) / np.diff(firsts, append=len(start))
    return np.where(alarmed > 0, precisions, of_instants)


def _recalls(parts: _Parts, firsts: Array) -> Array:
    start, end, event_start, event_end, zone_start, zone_end = parts

    def credit(low: Array, high: Array, alarm: Array) -> Array:
        """Return the mean credit from low to high, which lie on one side of alarm."""
        to_low, to_high = np.abs(low - alarm), np.abs(high - alarm)
        before = _positive_mean(low - zone_start - to_low, high - zone_start - to_high)
        after = _positive_mean(zone_end - low - to_low, zone_end - high - to_high)
        return _share(before + after, zone_end - zone_start)

    # Each alarm is the nearest from midway to the one before, to midway to the next.
    midways = (end[:-1] + start[1:]) / 2
    left, right = np.append(0, midways), np.append(midways, 0)
    lasts = np.append(firsts[1:], len(start)) - 1
    left[firsts], right[lasts] = zone_start[firsts], zone_end[lasts]

    lost = np.zeros(len(start))
    for low, high, alarm in (left, start, start), (end, right, end):
        low, high = low.clip(event_start, event_end), high.clip(event_start, event_end)
        lost += (high - low) * (1 - credit(low, high, alarm))
    lengths = (event_end - event_start)[firsts]
    recalls = 1 - _share(np.add.reduceat(lost, firsts), lengths)

    # An event that is an instant gets its credit from the nearest alarm.
    credits = credit(event_start, event_start, event_start.clip(start, end))
    return np.where(lengths > 0, recalls, np.maximum.reduceat(credits, firsts))


def _positive_mean(first: Array, last: Array) -> Array:
    """Return the mean of max(u, 0), as u goes evenly from first to last."""
    low, high = np.minimum(first, last), np.maximum(np.maximum(first, last), 0)
    trapezoid = (low + high) / 2
    triangle = high * _share(high, high - low) / 2
    return np.asarray(np.where(low >= 0, trapezoid, triangle))


def _share(part: Array, whole: Array) -> Array:
    """Divide, where 0 of 0 is all of it."""
    return np.where(whole, part / np.where(whole, whole, 1), 1)
