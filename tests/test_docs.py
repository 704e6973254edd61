"""Run the examples in the README and the manual, each page in one namespace."""

import doctest
import re
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest

import sktime_segmetrics
from sktime_segmetrics import all_metrics, load_predictions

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


def test_every_public_name_has_a_page():
    words = set((ROOT / "docs" / "api.md").read_text("utf-8").split())
    assert set(sktime_segmetrics.__all__) <= words


def test_the_example_of_the_saved_file_opens(tmp_path):
    page = (ROOT / "docs" / "running.md").read_text("utf-8")
    (tmp_path / "file").write_text(re.search(r"```json(.*?)```", page, re.DOTALL)[1])
    [segmentation] = load_predictions(tmp_path / "file")["mine"].values()
    assert segmentation.labels.tolist() == ["on", None, "off"]
