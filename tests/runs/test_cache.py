import os
import subprocess
import sys
import threading
import time
from dataclasses import dataclass
from functools import partial, update_wrapper
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import pytest
from sktime.detection.moving_window import MovingWindow
from sktime.split import SingleWindowSplitter

from sktime_segmetrics import Covering, LabelledSeries, RandIndex, benchmark
from tests.detectors import Fixed, note, runs

X = pd.Series(np.arange(20.0))


@pytest.fixture
def log(tmp_path):
    return str(tmp_path / "log")


@pytest.fixture
def run(tmp_path):
    def run(detector, X=X, y=(10,), **options):
        series = [LabelledSeries("s", X, y)]
        return benchmark(
            {"d": detector}, series, cache=tmp_path / "cache", baseline=False, **options
        )

    return run


def found(result):
    return next(iter(result.predictions.values())).change_points.tolist()


def test_predictions_are_kept_and_scores_are_not(run, log):
    first = run(Fixed([5], log), scoring=Covering())
    second = run(Fixed([5], log), X.copy(), [5], scoring=[Covering(), RandIndex()])
    assert runs(log) == 2  # the second is the spot check
    assert first.scores["Covering"][0] < second.scores["Covering"][0] == 1
    assert first.scores["pred_time"][0] == second.scores["pred_time"][0]


def test_a_library_detector_is_not_run_again(run):
    first, second = (run(MovingWindow(bandwidth=3)).scores for _ in range(2))
    assert first.equals(second)


def test_what_a_prediction_depends_on(run, log, monkeypatch, tmp_path):
    def entries():
        return len([*tmp_path.rglob("*.pkl")])

    cv = SingleWindowSplitter(fh=range(1, 9))
    changes = [
        lambda: run(Fixed([5], log)),
        lambda: run(Fixed([6], log)),
        lambda: run(Fixed([6], log), X.replace(7, 8)),
        lambda: run(Fixed([6], log), X.set_axis(range(1, 21))),
        lambda: run(Fixed([6], log), cv=cv),
        lambda: run(Fixed([6], log), y=[3], cv=cv),
        # The same training window as the last, and another test window.
        lambda: run(Fixed([6], log), y=[3], cv=SingleWindowSplitter(fh=range(2, 9))),
    ]
    for count, change in enumerate(changes, 1):
        change()
        change()
        assert entries() == count
    (tmp_path / "site" / "new-1.0.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "site")
    changes[0]()
    assert entries() == len(changes) + 1


@pytest.mark.parametrize(
    "source",
    [
        "detect = lambda X: [{}]",
        "POINT = {}\ndef detect(X): return [POINT]",
        "def detect(X, point={}): return [point]",
        "def detect(X, *, point={}): return [p for p in [point]]",
        "detect = (lambda point: lambda X: [point])({})",
        "detect = (lambda a: lambda X: a[:1])(np.full(9999, {}))",
        "def f(n): return f(n - 1) if n else {}\ndetect = lambda X: [f(2)]",
        "@functools.cache\ndef helper(): return {}\ndetect = lambda X: [helper()]",
        "detect = functools.partial(lambda point, X: [point], {})",
        "class A:\n def __call__(self, X): return [{}]\ndetect = A()",
        "class A:\n def run(self, X): return [{}]\ndetect = A().run",
        "class A:\n point = {}\nclass B(A):\n"
        " @property\n def p(self): return self.point\ndetect = lambda X: [B().p]",
        "@dataclasses.dataclass\nclass A:\n point: int = {}\n"
        "detect = lambda X: [A().point]",
        "f = lambda point, X: [point]\n"
        "detect = functools.wraps(f)(functools.partial(f, {}))",
        "class A:\n __call__ = staticmethod(lambda X: [{}])\ndetect = A()",
        "D = dict.fromkeys([{0}, 11 - {0}])\ndetect = lambda X: list(D)[:1]",
        "A = np.ma.masked_not_equal([5, 6], {})\ndetect = lambda X: A.compressed()",
        "class A(Fixed):\n def _predict(self, X): return [{}]\ndetect = A()",
    ],
)
def test_an_edited_detector_is_run_again(source, run, tmp_path):
    for point in 5, 6, 5:
        scope = {"__name__": "__main__", "Fixed": Fixed, "np": np}
        exec("import dataclasses, functools\n" + source.format(point), scope)
        assert found(run(scope["detect"])) == [point]
    assert len(list(tmp_path.rglob("*.pkl"))) == 2


LIMIT = 3


def many(detector, tmp_path, lengths=(20, 21, 22)):
    series = [LabelledSeries(n, pd.DataFrame({"v": range(n)}), [10]) for n in lengths]
    result = benchmark({"d": detector}, series, cache=tmp_path, baseline=False)
    return [each.change_points[0] for each in result.predictions.values()]


def test_a_global_that_only_a_query_names(tmp_path, monkeypatch):
    def detect(X):
        return [len(X.query("v < @LIMIT"))]

    for limit in 3, 7:
        monkeypatch.setitem(globals(), "LIMIT", limit)
        assert many(detect, tmp_path) == [limit] * 3


def test_the_spot_check_sees_a_rewritten_file(tmp_path, log):
    weights = tmp_path / "weights"

    def detect(X):
        note(log)
        return [int(weights.read_text())]

    for point, count in (5, 3), (5, 4), (9, 7), (9, 8):
        weights.write_text(str(point))
        assert (many(detect, tmp_path), runs(log)) == ([point] * 3, count)
    # Runs that no check stands between cannot vouch for each other.
    weights.write_text("11")
    assert many(detect, tmp_path, range(30, 60)) == [11] * 30
    assert many(detect, tmp_path, [*range(30, 60), 20]) == [11] * 31


def test_a_damaged_entry_is_a_miss_and_a_failed_write_loses_nothing(run, tmp_path):
    run(Fixed([5]))
    [entry] = tmp_path.rglob("*.pkl")
    for content in b"", entry.read_bytes().replace(b"\x05\x00\x00", b"\x06\x00\x00"):
        entry.write_bytes(content)
        assert found(run(Fixed([5]))) == [5]
    entry.unlink()
    entry.mkdir()
    with pytest.warns(UserWarning, match="could not keep"):
        assert found(run(Fixed([5]))) == [5]


@pytest.mark.parametrize("returned", [None, [500]], ids=["raises", "invalid"])
def test_a_failure_is_not_kept(returned, run, log):
    def detect(X):
        note(log)
        return returned[:]

    assert run(detect).scores["error"].notna().all()
    run(detect)
    assert runs(log) == 2


def test_what_cannot_be_hashed_runs_uncached(run):
    detect = partial(lambda lock, X: [5], threading.Lock())
    with pytest.warns(UserWarning, match="'d' is not cached"):
        assert found(run(detect)) == [5]


SCRIPT = """
import time
from pathlib import Path
import helpers
from scipy.stats import norm
from sktime_segmetrics import LabelledSeries, benchmark

NAMES = frozenset("abcdef")

def detect(X):
    assert norm.cdf(len(NAMES))
    while X[0] == 3 and "x" not in {"a", "b", "c"} and not Path("go").exists():
        Path("waiting").touch()
        time.sleep(0.05)
    with open("log", "a") as log:
        log.write(".")
    return [getattr(helpers, "point")()]

series = [LabelledSeries(i, [i] * 20, [10]) for i in range(6)]
result = benchmark({"d": detect}, series, cache="cache", baseline=False)
print({int(p.change_points[0]) for p in result.predictions.values()})
"""


def test_a_killed_run_resumes_and_an_edited_module_does_not(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    (tmp_path / "helpers.py").write_text("def point(): return 5")
    root = str(Path(__file__).parents[2])
    options = {
        "args": [sys.executable, "-B", "script.py"],
        "cwd": tmp_path,
        "env": os.environ | {"PYTHONPATH": root},
    }
    with subprocess.Popen(**options) as process:
        deadline = time.monotonic() + 1200
        while (
            not (tmp_path / "waiting").exists()
            and process.poll() is None
            and time.monotonic() < deadline
        ):
            time.sleep(0.05)
        process.kill()
    assert runs(tmp_path / "log") == 3
    (tmp_path / "go").touch()
    assert subprocess.check_output(**options, text=True).strip() == "{5}"
    assert runs(tmp_path / "log") == 7  # three more, and the spot check

    # Neither a comment nor the way that Python and pandas are found changes a key.
    (tmp_path / "script.py").write_text(f"# a comment\n{SCRIPT}")
    python, site = Path(sys.executable), Path(pd.__file__).parents[1]
    options["args"][0] = python.parent / ".." / python.parent.name / python.name
    options["env"]["PYTHONPATH"] += os.pathsep + str(site / ".." / site.name)
    assert subprocess.check_output(**options, text=True).strip() == "{5}"
    assert runs(tmp_path / "log") == 8
    (tmp_path / "helpers.py").write_text("def point(): return 7")
    assert subprocess.check_output(**options, text=True).strip() == "{7}"


LOADS = {
    "inside": "from mypkg import algo; point = algo.POINT",
    "by name": "point = __import__('importlib').import_module('mypkg.algo').POINT",
    "by path": "point = __import__('runpy').run_path('mypkg/algo.py')['POINT']",
}
LAZY_SCRIPT = """
import sys
from sktime_segmetrics import LabelledSeries, benchmark

def detect(X):
    {}
    return [point]

series, timeout = [LabelledSeries("s", [0] * 20, [10])], eval(sys.argv[1])
result = benchmark({{"d": detect}}, series, cache=".", timeout=timeout)
print(result.predictions["d", "s"].change_points)
"""


@pytest.mark.parametrize(
    ("how", "timeout"), [("inside", None), ("by name", 600), ("by path", None)]
)
def test_an_edit_to_what_a_run_imports_is_seen(how, timeout, tmp_path):
    (tmp_path / "script.py").write_text(LAZY_SCRIPT.format(LOADS[how]))
    (tmp_path / "mypkg").mkdir()
    for point in 5, 17:
        (tmp_path / "mypkg" / "algo.py").write_text(f"POINT = {point}")
        command = [sys.executable, "script.py", str(timeout)]
        assert subprocess.check_output(command, cwd=tmp_path).strip() == b"[%d]" % point


def test_old_code_is_not_kept_under_the_name_of_a_new_file(run, tmp_path, monkeypatch):
    def detect(X):
        import edited

        return [edited.POINT]

    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "edited.py").write_text("POINT = 5")
    assert found(run(detect)) == [5]
    (tmp_path / "edited.py").write_text("POINT = 16")
    assert found(run(detect)) == [5]  # Python has not read the file again
    del sys.modules["edited"]
    import_module("edited")
    assert found(run(detect)) == [16]


def test_it_writes_only_inside_a_folder_of_its_own(run, tmp_path):
    (tree := tmp_path / "cache").mkdir()
    (tree / ".gitignore").write_text("mine")
    run(Fixed([5]))
    assert (tree / ".gitignore").read_text() == "mine"
    assert {p.name for p in tree.iterdir()} == {".gitignore", "sktime-segmetrics-cache"}


def test_a_spot_check_that_raises_deletes_nothing_and_trusts_nothing(tmp_path, log):
    broken = tmp_path / "broken"

    def detect(X):
        note(log)
        assert not broken.exists()
        return [5]

    assert many(detect, tmp_path) == [5] * 3
    broken.touch()
    assert many(detect, tmp_path) == []
    assert len([*tmp_path.rglob("*.pkl")]) == 3
    broken.unlink()
    assert (many(detect, tmp_path), runs(log)) == ([5] * 3, 3 + 3 + 1)


def test_a_callable_that_poses_as_a_function_is_watched(run, log):
    def cut(X):
        """Find nothing."""

    class Above:
        def __init__(self, threshold):
            update_wrapper(self, cut)
            self.threshold = threshold

        def __call__(self, X):
            note(log)
            return [5] if X.iloc[0] == 0 else [self.threshold]

    def last_point(threshold):
        # The quickest run, which the spot check repeats, may be the one that stays.
        series = [LabelledSeries(i, X + i, [10]) for i in range(2)]
        result = benchmark({"d": Above(threshold)}, series, cache=Path(log).parent)
        return result.predictions["d", 1].change_points.item()

    assert [last_point(7), last_point(9)] == [7, 9]
    assert len(list(Path(log).parent.rglob("*.pkl"))) == 4


def test_a_detector_with_a_dataclass_or_a_named_tuple_is_cached(run, capsys):
    @dataclass
    class Settings:
        at: int = 5

    class Cut(NamedTuple):
        at: int

    def detect(X):
        return [Cut(Settings().at).at]

    run(detect)
    assert capsys.readouterr().err == ""
    assert found(run(detect)) == [5]
    assert capsys.readouterr().err == "Reusing 1 of 1 runs from the cache.\n"
