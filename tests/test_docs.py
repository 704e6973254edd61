"""Run the examples in the README and the manual, each page in one namespace."""

import doctest
import re
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest

from sktime_segmetrics import all_metrics

ROOT = Path(__file__).parents[1]
PAGES = {
    page.name: "\n".join(blocks)
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if (blocks := re.findall(r"```pycon\n(.*?)```", page.read_text("utf-8"), re.DOTALL))
}


@pytest.mark.parametrize("name", PAGES)
def test_examples(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    test = doctest.DocTestParser().get_doctest(
        PAGES[name], {"__name__": "__main__"}, name, name, 0
    )
    runner = doctest.DocTestRunner(
        optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS
    )
    with pd.option_context("display.width", 200, "display.max_columns", 20):
        failed, attempted = runner.run(test)
    plt.close("all")
    assert attempted
    assert not failed


@pytest.mark.parametrize("page", ["choosing.md", "api.md"])
def test_every_metric_is_listed(page):
    words = set(re.findall(r"\w+", (ROOT / "docs" / page).read_text("utf-8")))
    assert {cls.__name__ for cls in all_metrics()} <= words
