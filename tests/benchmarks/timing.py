import math
import timeit
import tracemalloc
from time import perf_counter
from typing import NamedTuple


class Row(NamedTuple):
    work: str
    against: str
    ours: float | None
    theirs: float | None
    result: str
    goal: str
    met: bool


def seconds(*calls, at_least=3):
    """Return each call's time in its fastest round. The calls take turns.

    Other work on the machine only ever adds time, so the fastest round is the truest.
    """
    timers = [timeit.Timer(call) for call in calls]
    first = [timer.timeit(1) for timer in timers]
    numbers = [max(int(0.01 / time), 1) for time in first]
    # A shared machine is slow for seconds at a time, so short calls get more rounds.
    rounds, stop = [], perf_counter() + at_least
    while len(rounds) < 7 or perf_counter() < stop:
        rounds.append([_round(t, n) for t, n in zip(timers, numbers, strict=True)])
    return [min(times) for times in zip(*rounds, strict=True)]


def _round(timer, number):
    # The other side has emptied the processor's caches. Without a call to fill them, a
    # round's mean would depend on how many calls share the cost of the first.
    if number > 1:
        timer.timeit(1)
    return timer.timeit(number) / number


def faster(work, against, ours, theirs, at_least=None, same=True):
    if same and not math.isclose(ours(), theirs(), rel_tol=1e-8, abs_tol=1e-9):
        raise AssertionError(f"{work}: {ours()} here, but {theirs()} from {against}")
    a, b = seconds(ours, theirs)
    result = f"{b / a:,.1f}x faster" if a <= b else f"{a / b:,.1f}x slower"
    goal = f"at least {at_least:,}x" if at_least else ""
    return Row(work, against, a, b, result, goal, b / a >= (at_least or 0))


def within(work, against, ours, theirs, at_most=None):
    a, b = seconds(ours, theirs)
    goal = f"at most {at_most}x" if at_most else ""
    return Row(
        work,
        against,
        a,
        b,
        f"{a / b:.2f}x its time",
        goal,
        a / b <= (at_most or math.inf),
    )


def peak_bytes(call):
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def show(time):
    if time is None:
        return ""
    scale, unit = (1e6, "µs") if time < 1e-3 else (1e3, "ms") if time < 1 else (1, "s")
    return f"{time * scale:.3g} {unit}"
