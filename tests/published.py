"""The published predictions, as series and stored predictions."""

import json
from collections import defaultdict

import numpy as np

from sktime_segmetrics import LabelledSeries


def load(data, name):
    return json.loads((data / "published" / f"{name}.json").read_text())


def by_method(records):
    stored = defaultdict(dict)
    for record in records:
        stored[record["method"]][record["series"]] = record["predicted"]
    return dict(stored)


def tssb(data, *names):
    records = [record for name in names or ["tssb"] for record in load(data, name)]
    series = {
        r["series"]: LabelledSeries(r["series"], r["n"], r["true"]) for r in records
    }
    return by_method(records), list(series.values())


def tcpd(data):
    published = load(data, "tcpd")
    series = [
        LabelledSeries(name, each["n"], dict(enumerate(each["annotators"])))
        for name, each in published["annotations"].items()
    ]
    return by_method(published["records"]), series


def sleep(data):
    """Return the nights, with a label per epoch."""

    def epochs(runs):
        return np.repeat(*zip(*runs, strict=True))

    stored, series = defaultdict(dict), []
    for night in load(data, "sleep")["records"]:
        series.append(
            LabelledSeries(night["series"], night["n"], epochs(night["true"]))
        )
        for method, runs in night["predicted"].items():
            stored[method][night["series"]] = epochs(runs)
    return dict(stored), series
