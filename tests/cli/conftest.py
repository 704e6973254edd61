import shlex
from pathlib import Path

import pandas as pd
import pytest

from sktime_segmetrics.cli.main import main


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Write files, run the command, and return its table of scores.

    The keyword ``a__b`` writes a/b.csv, and ``a_txt`` writes a.txt.
    """
    monkeypatch.chdir(tmp_path)

    def run(line, **files):
        for name, text in files.items():
            stem, suffix = (
                (name[:-4], ".txt") if name[-4:] == "_txt" else (name, ".csv")
            )
            path = Path(stem.replace("__", "/") + suffix)
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(text.encode())
        main([*shlex.split(line), "--output", "scores.out"])
        return pd.read_csv("scores.out", dtype={"series": str}).set_index("detector")

    return run


@pytest.fixture
def refusal(command, capsys):
    """Run the command as above, and return the message with which it stops."""

    def run(line, **files):
        capsys.readouterr()
        with pytest.raises(SystemExit, match="2"):
            command(line, **files)
        return capsys.readouterr().err

    return run
