"""Run the examples in the README and the manual, each page in one namespace."""

import doctest
import re
import shlex
from importlib import import_module
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
import pytest
from sktime.utils import check_estimator

import sktime_segmetrics
from sktime_segmetrics import all_metrics, load_predictions
from sktime_segmetrics.cli.main import main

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


def test_commands(monkeypatch, capsys):
    page = ROOT / "docs" / "command.md"
    monkeypatch.chdir(ROOT / "docs" / "examples")
    pattern = r"```console\n\$ segmetrics (.*?)\n(.*?)```"
    examples = re.findall(pattern, page.read_text("utf-8"), re.DOTALL)
    assert examples
    for line, output in examples:
        main(shlex.split(line))
        printed = capsys.readouterr()
        assert (printed.err + printed.out).split() == output.split()


def test_the_example_of_an_own_metric_conforms(tmp_path, monkeypatch):
    examples = doctest.DocTestParser().get_examples(PAGES["own-metric.md"])
    (tmp_path / "my_metrics.py").write_text(examples[0].source + examples[1].source)
    monkeypatch.syspath_prepend(tmp_path)
    metric = import_module("my_metrics").WorstSegment
    assert set(check_estimator(metric, verbose=False).values()) == {"PASSED"}


@pytest.mark.parametrize("metric", all_metrics())
def test_a_metric_says_when_to_use_it_and_cites_a_source(metric):
    assert re.search(r"Use\s+it|Report\s+it", metric.__doc__)
    assert "References\n" in metric.__doc__


@pytest.mark.parametrize("page", ["choosing.md", "api.md"])
def test_every_metric_is_listed(page):
    words = set(re.findall(r"\w+", (ROOT / "docs" / page).read_text("utf-8")))
    assert {cls.__name__ for cls in all_metrics()} <= words


def test_every_public_name_has_a_page():
    words = set((ROOT / "docs" / "api.md").read_text("utf-8").split())
    assert set(sktime_segmetrics.__all__) <= words


def test_the_example_of_the_saved_file_opens(tmp_path):
    page = (ROOT / "docs" / "saved-file.md").read_text("utf-8")
    (tmp_path / "file").write_text(re.search(r"```json(.*?)```", page, re.DOTALL)[1])
    [segmentation] = load_predictions(tmp_path / "file")["mine"].values()
    assert segmentation.labels.tolist() == ["on", None, "off"]
