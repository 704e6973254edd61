"""Seeded inputs of every form, clean and dirty, each with an X and keywords."""

import numpy as np
import pandas as pd

from tests.forms import AXES, ilocs, through_csv


def generated(rng):
    """Return ``y``, ``X`` and keywords, which often do not suit each other."""
    n = int(rng.choice([3, 8, 12, 30]))
    kind = rng.choice([*AXES, "none", "stretch", "shifted"])
    X = {
        "none": None,
        "stretch": pd.Interval(0.0, n),
        "shifted": pd.RangeIndex(2, n + 2),
    }
    X = AXES[kind](n, rng) if kind in AXES else X[kind]
    make = (_points, _labels, _rows, _rows)[rng.integers(4)]
    y, keywords = make(rng, n, X)
    if isinstance(y, pd.DataFrame | pd.Series) and rng.random() < 0.15:
        y = through_csv(y)
    return y, X, keywords


def _pick(rng, *options):
    return options[rng.integers(len(options))]


def _places(rng, positions, X):
    """Write positions as positions, floats, seconds or values of the index."""
    ways = [positions, positions, positions * 1.0, positions + 1, positions / 2]
    if isinstance(X, pd.Index) and positions.max(initial=0) < len(X):
        ways += [X[positions]] * 3
    return _pick(rng, *ways)


def _points(rng, n, X):
    positions = rng.choice(n + 1, rng.integers(0, 4), replace=rng.random() < 0.2)
    values = _places(rng, positions, X)
    forms = list, pd.Series, pd.Index, ilocs, lambda each: pd.DataFrame({"cp": each})
    keywords = _pick(rng, {}, {}, {}, {}, {"unit": "s"}, {"unit": "index"})
    return _pick(rng, *forms)(values), keywords


def _labels(rng, n, X):
    names = _pick(rng, [0, 1], [0] * 9 + [1], [0] * 9 + [1, -1], [2, 3, 4], [*"ab"],
                  ["a", "A", "b "], ["a", None], [0.5, 1], [True, False])  # fmt: skip
    count = n - (rng.random() < 0.1)
    labels = [names[i] for i in rng.integers(len(names), size=count)]
    index = X[:count] if isinstance(X, pd.Index) else pd.RangeIndex(count)
    series = pd.Series(labels, _pick(rng, index, index, index[::-1], None))
    wide = pd.DataFrame({"t": _pick(rng, range(count), rng.permutation(count))})
    y = _pick(rng, labels, np.array(labels), series, series.astype("category"),
              series.to_frame("labels"), wide.assign(label=labels))  # fmt: skip
    return y, _pick(rng, {}, {}, {}, {"ignore": ["a"]}, {"ignore": [None]})


def _rows(rng, n, X):
    edges = np.sort(rng.choice(n + 1, rng.integers(2, 5), replace=False))
    if rng.random() < 0.5:
        edges[0], edges[-1] = 0, n
    starts, ends = (
        edges[:-1],
        edges[1:] - _pick(rng, 0, 0, 1, rng.integers(0, 2, len(edges) - 1)),
    )
    both = _places(rng, np.append(starts, ends), X)
    table = pd.DataFrame({"start": both[: len(starts)], "end": both[len(starts) :]})
    names = _pick(rng, [*"ab"], [*"abc"], [0, 1], ["a", None], ["a", "A"])
    title = _pick(rng, None, "label", "label", "label", "kind", "file")
    if title:
        table[title] = [names[i] for i in rng.integers(len(names), size=len(table))]
    forms = [table, table, table[::-1], [*table.itertuples(index=False, name=None)]]
    if not isinstance(X, pd.PeriodIndex):
        spans = pd.IntervalIndex.from_arrays(table.pop("start"), table["end"])
        rest = table.drop(columns="end")
        forms += [
            rest.assign(ilocs=spans),
            rest.set_axis(spans),
            rest.assign(ilocs=starts),
        ]
        table.insert(0, "start", spans.left)
    keywords = _pick(rng, *[{}] * 8, {"closed": "both"}, {"closed": "left"},
                     {"unit": "position"}, {"unit": "index"}, {"unit": "s"},
                     {"end": None}, {"label": None}, {"ignore": [None]})  # fmt: skip
    return _pick(rng, *forms), keywords
