"""Imports point one way, and no module uses another's private names."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[1] / "sktime_segmetrics"
LAYERS = [
    "numerics", "convert", "model", "inputs", "datasets", "metrics", "explaining",
    "runs", "studies", "plotting", "cli",
]  # fmt: skip


def imports(folder, pattern="*.py"):
    for file in (PACKAGE / folder).glob(pattern):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)


def test_every_folder_has_a_place():
    assert {file.parent.name for file in PACKAGE.glob("*/*.py")} == set(LAYERS)


@pytest.mark.parametrize("folder", LAYERS)
def test_a_folder_imports_only_those_above_it(folder):
    for name in imports(folder):
        package, *parts = name.split(".")
        if package == "sktime_segmetrics" and parts[0] not in ("__version__", "errors"):
            assert parts[0] in LAYERS[: LAYERS.index(folder) + 1], name
            assert not parts[-1].startswith("_"), name
        assert package != "sktime" or folder not in LAYERS[:4], name


@pytest.mark.parametrize("folder", LAYERS)
def test_the_files_of_a_folder_form_no_circle(folder):
    needs = {}
    for file in (PACKAGE / folder).glob("[!_]*.py"):
        names = [name.split(".") for name in imports(folder, file.name)]
        needs[file.stem] = [n[2] for n in names if n[:2] == [PACKAGE.name, folder]]
    assert set(TopologicalSorter(needs).static_order()) == set(needs)


def test_a_first_metric_loads_no_studies():
    code = "import sys; from sktime_segmetrics import RandIndex; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    folders = {name.split(".")[1] for name in loaded if "sktime_segmetrics." in name}
    assert folders == {"errors", "numerics", "convert", "model", "inputs", "metrics"}
