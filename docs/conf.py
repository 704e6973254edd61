"""Sphinx settings of the manual."""

from sktime_segmetrics import __version__

project = "sktime-segmetrics"
release = __version__
copyright = "2026, the sktime-segmetrics developers"

extensions = [
    "matplotlib.sphinxext.plot_directive",
    "myst_parser",
    "numpydoc",
    "sphinx.ext.autodoc",
]
exclude_patterns = ["_build"]
html_theme = "furo"
html_title = project
myst_heading_anchors = 2

autodoc_member_order = "bysource"
autodoc_typehints = "none"
numpydoc_show_class_members = False

# Pictures come from files: inline `plot` blocks on one Markdown page share one image.
plot_formats = [("png", 130)]
plot_include_source = True
plot_html_show_formats = False
plot_html_show_source_link = False
