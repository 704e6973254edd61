"""Imports point one way, and no module uses another's private names."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from itertools import chain
from pathlib import Path

import pytest

import sktime_segmetrics

PACKAGE = Path(__file__).parents[1] / "sktime_segmetrics"
LAYERS = [
    "numerics", "convert", "model", "inputs", "datasets", "metrics", "explaining",
    "runs", "studies", "plotting", "cli",
]  # fmt: skip
ON_TOP = {"__all__", "__version__", "errors"}


def imports(file):
    for node in ast.walk(ast.parse(file.read_text("utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def modules(folder):
    """Return the files of a folder and of its subfolders, by their dotted names."""
    found = {}
    for file in (PACKAGE / folder).rglob("*.py"):
        parts = file.relative_to(PACKAGE.parent).with_suffix("").parts
        found[".".join(parts).removesuffix(".__init__")] = file
    return found


def test_every_folder_has_a_place():
    assert {file.parent.name for file in PACKAGE.glob("*/*.py")} == set(LAYERS)


@pytest.mark.parametrize("folder", LAYERS)
def test_a_folder_imports_only_those_above_it(folder):
    for name in chain.from_iterable(map(imports, modules(folder).values())):
        package, *parts = name.split(".")
        if folder == "cli" and parts[-1:] and parts[-1] in sktime_segmetrics.__all__:
            continue  # as any user may
        if package == "sktime_segmetrics" and parts[0] not in ON_TOP:
            assert parts[0] in LAYERS[: LAYERS.index(folder) + 1], name
            assert not parts[-1].startswith("_"), name
        assert package != "sktime" or folder not in LAYERS[:4], name


def test_the_command_is_a_client_of_the_library():
    names = chain.from_iterable(map(imports, modules("cli").values()))
    folders = {name.split(".")[1] for name in names if name.startswith(PACKAGE.name)}
    assert "datasets" in folders
    assert not folders & {"inputs", "convert", "model", "numerics"}


@pytest.mark.parametrize("folder", LAYERS)
def test_the_files_of_a_folder_form_no_circle(folder):
    files, needs = modules(folder), {}
    for module, file in files.items():
        # What is imported is a module, or a name in one.
        names = [n if n in files else n.rpartition(".")[0] for n in imports(file)]
        needs[module] = set(names) & set(files)
    assert set(TopologicalSorter(needs).static_order()) == set(needs)


def test_a_first_metric_loads_no_studies():
    code = "import sys; from sktime_segmetrics import RandIndex; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    folders = {name.split(".")[1] for name in loaded if "sktime_segmetrics." in name}
    assert folders == {"errors", "numerics", "convert", "model", "inputs", "metrics"}
