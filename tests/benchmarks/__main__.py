"""Print a table of timings. Name groups to run only those; a missed goal exits 1."""

import platform
import sys
from importlib.metadata import version

from tests.benchmarks import command, events, fleets, labels, metrics, seeds, tools
from tests.benchmarks.timing import show

GROUPS = [
    metrics.peers,
    labels.label_grid,
    labels.annotators,
    metrics.values,
    seeds.r_squared_grid,
    seeds.small_data,
    seeds.fold,
    seeds.panel,
    seeds.text_labels,
    metrics.scaling,
    metrics.many_segments,
    metrics.many_states,
    metrics.importing,
    events.event_peers,
    events.event_scaling,
    tools.benchmarking,
    tools.studies,
    tools.summaries,
    tools.cluster,
    tools.plotting,
    fleets.long_tables,
    fleets.many_names,
    fleets.many_series,
    fleets.intervals,
    command.command,
]
PACKAGES = [
    "numpy",
    "pandas",
    "scipy",
    "sktime",
    "scikit-learn",
    "ruptures",
    "mir_eval",
    "permetrics",
    "timescoring",
    "prts",
]


def main(names):
    groups = {group.__name__: group for group in GROUPS}
    if not set(names) <= groups.keys():
        return f"The groups are: {', '.join(groups)}."
    print(
        f"Python {platform.python_version()},",
        ", ".join(f"{p} {version(p)}" for p in PACKAGES),
    )
    print("\n| work | time | against | its time | result |\n|---|---|---|---|---|")
    missed = []
    for name in names or groups:
        for row in groups[name]():
            cells = row.work, show(row.ours), row.against, show(row.theirs), row.result
            print("|", " | ".join(cells), "|", flush=True)
            if not row.met:
                missed.append(f"Missed: {row.work} against {row.against}, {row.goal}.")
    return "\n".join(missed) or 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
