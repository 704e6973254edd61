"""Sphinx settings of the manual."""

import sys
from pathlib import Path

from sktime_segmetrics import __version__, all_metrics

sys.path.insert(0, str(Path(__file__).parent))

project = "sktime-segmetrics"
release = __version__
copyright = "2026-2027, the sktime-segmetrics developers"

extensions = [
    "links",
    "matplotlib.sphinxext.plot_directive",
    "myst_parser",
    "numpydoc",
    "sphinx.ext.autodoc",
    "sphinx.ext.autosummary",
]
exclude_patterns = ["_build", "_templates"]
templates_path = ["_templates"]
html_theme = "furo"
html_title = project
myst_heading_anchors = 3

autodoc_member_order = "bysource"
autodoc_typehints = "signature"
autosummary_context = {
    "metrics": [cls.__name__ for cls in all_metrics()],
    "without_truth": [cls.__name__ for cls in all_metrics({"requires_y_true": False})],
    # Users get these from the library, so their constructors are not shown.
    "made_for_you": [
        "BenchmarkResult",
        "Chance",
        "EventOverlay",
        "Events",
        "Explanation",
        "Fit",
        "Overlay",
    ],
    "shown_members": {
        "BaseSegmentationMetric": "evaluate, name, greater_is_better",
        "BenchmarkResult": "leaderboard, per_series, pooled, confusion_matrix, "
        "class_report, event_report, compare, select, to_latex, to_analysis, "
        "best_params, tuning, heading, is_pooled, baselines, save",
        "DetectorGridSearch": "fit",
        "EventOverlay": "total, true_lengths, pred_lengths, true_covered, pred_covered",
        "Events": "to_frame, to_mask",
        "Fit": "total, counts, means",
        "Overlay": "lengths, total, iou, true_segment, pred_segment, "
        "true_lengths, pred_lengths, true_sizes, pred_sizes, table, "
        "max_per_true_segment, max_per_pred_segment",
        "Segmentation": "from_change_points, from_labels, from_intervals, "
        "change_points, labels, n_segments, n_states, to_frame, to_labels",
    },
}
numpydoc_show_class_members = False

# Pictures come from files: inline `plot` blocks on one Markdown page share one image.
plot_formats = [("png", 130)]
plot_include_source = True
plot_html_show_formats = False
plot_html_show_source_link = False
