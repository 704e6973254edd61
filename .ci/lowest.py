"""Print each declared lower bound as a pin, for `pip install --constraint`."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
extras = project["optional-dependencies"]
tests = extras["test"][1:]  # the first names this package's other extras
optional = extras["plot"] + extras["dask"] + extras["parquet"]
for requirement in project["dependencies"] + optional + tests:
    name, version = re.match(r"([\w-]+).*?>=([\d.]+)", requirement).groups()
    print(f"{name}=={version}")
