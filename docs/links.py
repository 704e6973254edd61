"""A Sphinx extension that links each public name in the manual to its API page."""

import re

from docutils import nodes
from sphinx import addnodes

import sktime_segmetrics
from sktime_segmetrics import BenchmarkResult, datasets, plotting

# A name after "sktime's", or after "sktime's classification", is not ours.
SOMEONE_ELSES = re.compile(r"\w['\u2019]s?\s+(\w+\s+)?$")


def _targets() -> dict[str, str]:
    targets = {}
    for name in vars(BenchmarkResult):
        if not name.startswith("_"):
            targets[name] = f"sktime_segmetrics.BenchmarkResult.{name}"
    for module in sktime_segmetrics, datasets, plotting:
        for name in module.__all__:
            if module is sktime_segmetrics or name not in sktime_segmetrics.__all__:
                targets[name] = f"{module.__name__}.{name}"
    return targets


def _link_names(app: object, tree: nodes.document) -> None:
    targets = _targets()
    for code in list(tree.findall(nodes.literal)):
        if not isinstance(code.parent, nodes.paragraph):  # a title, or already a link
            continue
        name = code.astext().removeprefix("result.").partition("(")[0]
        place = code.parent.index(code)
        before = "".join(each.astext() for each in code.parent[:place])
        if name in targets and not SOMEONE_ELSES.search(before):
            link = addnodes.pending_xref(
                refdomain="py", reftype="obj", reftarget=targets[name]
            )
            code.replace_self(link)
            link.append(code)


def setup(app):
    """Register the extension."""
    app.connect("doctree-read", _link_names)
