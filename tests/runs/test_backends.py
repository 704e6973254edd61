"""Real hangs and real crashes, here, in processes and on a cluster."""

import _thread
import asyncio
import io
import os
import signal
import subprocess
import sys
import threading
import time
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from importlib import import_module
from pathlib import Path

import cloudpickle
import numpy as np
import pandas as pd
import psutil
import pytest
from distributed import Client, LocalCluster
from ruptures.exceptions import BadSegmentationParameters
from sklearn.mixture import GaussianMixture
from sktime.detection.moving_window import MovingWindow

from sktime_segmetrics import LabelledSeries, Tuned, benchmark
from sktime_segmetrics.runs import cluster
from tests import reference
from tests.detectors import LOOPBACK

NOISE = np.random.default_rng(0).normal(size=100)
SERIES = [
    LabelledSeries(
        cut, pd.DataFrame({"x": (np.arange(100) >= cut) * cut / 5 + NOISE}), [cut]
    )
    for cut in (20, 40, 60, 80)
]


# Timeouts to try in turn. On a busy machine, a healthy run may miss the first.
PATIENCE = 1, 4, 16, 64, 256


def two_workers():
    return LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK)


@pytest.fixture(scope="module")
def client():
    with two_workers() as workers, Client(workers, set_as_default=False) as client:
        yield client


@pytest.fixture
def backend(request):
    if request.param == "cluster":
        params = {"scheduler": request.getfixturevalue("client")}
        return {"backend": "dask", "backend_params": params}
    return {"backend": request.param, "backend_params": request.param and {"n_jobs": 2}}


def on(*backends):
    return pytest.mark.parametrize("backend", backends, indirect=True)


class Terminal(io.StringIO):
    def isatty(self):
        return True


@on(None, "threading", "loky", "dask", "cluster")
def test_every_run_starts_from_the_detector_as_it_was_passed(backend, monkeypatch):
    def mixture():
        return GaussianMixture(2, warm_start=True, random_state=0)

    def draw(generator, X):
        return [generator.integers(1, 99)]

    detectors = {
        "window": MovingWindow(),
        "mixture": mixture().fit_predict,
        "partial": partial(draw, np.random.default_rng(1)),
    }
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    result = benchmark(detectors, SERIES, **backend)
    assert "/12" in terminal.getvalue()
    for one in SERIES:
        expected = {
            "window": MovingWindow().fit_predict(one.X)["ilocs"].tolist(),
            "mixture": reference.change_points(mixture().fit_predict(one.X)),
            "partial": [np.random.default_rng(1).integers(1, 99)],
        }
        for name, points in expected.items():
            assert result.predictions[name, one.name].change_points.tolist() == points


def points_of(result):
    return [each.change_points.tolist() for each in result.predictions.values()]


def test_a_plain_function_is_called_as_it_is():
    large, seen = np.zeros(10), []

    def detect(X):
        seen.append(large)
        return [len(seen)]

    result = benchmark({"d": detect}, SERIES, baseline=False)
    assert points_of(result) == [[1], [2], [3], [4]]
    assert all(each is large for each in seen)


@pytest.mark.parametrize("tuned", [False, True])
def test_in_threads_plain_functions_take_turns(tuned):
    model = {}

    def detect(X, pause=0.02):
        model["cut"] = int((X["x"] - NOISE > 1).argmax())
        time.sleep(pause)
        return [model["cut"]]

    detector = Tuned(detect, {"pause": [0.02]}) if tuned else detect
    options = {"backend": "threading", "backend_params": {"n_jobs": 4}}
    result = benchmark({"d": detector}, SERIES, baseline=False, **options)
    assert points_of(result) == [[20], [40], [60], [80]]


def on_the_second_series(mishap):
    def detect(X):
        if X["x"].equals(SERIES[1].X["x"]):
            mishap()
        return [40]

    return detect


def errors(result):
    failed = result.scores.dropna(subset="error")
    assert set(failed["series"]) == {40}
    assert result.scores["Covering"].isna().sum() == len(failed)
    return dict(zip(failed["detector"], failed["error"], strict=True))


@on(None, "loky", "cluster")
def test_a_hang_or_a_crash_costs_one_row(backend):
    mishaps = {
        # This one holds the interpreter's lock, so no thread or signal could end it.
        "hangs": lambda: sum(range(10**15)),
        "exits": lambda: sys.exit(0),
        "dies": lambda: os._exit(1),
    }
    detectors = {name: on_the_second_series(f) for name, f in mishaps.items()}
    for timeout in PATIENCE:
        result = benchmark(detectors, SERIES, timeout=timeout, **backend)
        if result.scores["error"].str.contains("timeout").sum() == 1:
            break
    found = errors(result)
    assert f"timeout of {timeout} s" in found["hangs"]
    assert "sys.exit(0)" in found["exits"]
    assert found["dies"].startswith("Crashed")


@on("loky", "dask", "cluster")
def test_processes_survive_a_crash_without_a_timeout(backend):
    crashes = on_the_second_series(lambda: signal.raise_signal(signal.SIGSEGV))
    assert errors(benchmark({"d": crashes}, SERIES, **backend))["d"].startswith(
        "Crashed"
    )


@on(None, "threading", "loky")
def test_any_error_costs_one_row(backend):
    class Unspeakable(ValueError):
        def __str__(self):
            raise RuntimeError

    def raises(error):
        raise error

    mishaps = {
        "SystemExit": lambda: sys.exit(0),
        "CancelledError": lambda: raises(asyncio.CancelledError()),
        "Unspeakable": lambda: raises(Unspeakable()),
    }
    detectors = {name: on_the_second_series(f) for name, f in mishaps.items()}
    found = errors(benchmark(detectors, SERIES, **backend))
    assert [error.split(":")[0] for error in found.values()] == [*mishaps]


def test_a_leak_does_not_cost_other_detectors():
    # The marks stand for memory, which stays taken for as long as the process lives.
    def leaks(X):
        os.environ["LEAKED"] = "yes"
        return [40] if X["x"].equals(SERIES[0].X["x"]) else bytearray(10**18)

    def needs_memory(X):
        return bytearray(10**18) if "LEAKED" in os.environ else [40]

    detectors = {"leaks": leaks, "other": needs_memory}
    scores = benchmark(detectors, SERIES[:2], timeout=600, baseline=False).scores
    assert scores["error"].notna().tolist() == [False, True, False, False]


def test_a_worker_is_retired_only_after_an_error_that_may_have_harmed_it(tmp_path):
    def fails(error, X):
        with (tmp_path / error.__name__).open("a") as log:
            print(os.getpid(), file=log)
        raise error

    for error, processes in (BadSegmentationParameters, 1), (OSError, 2):
        benchmark({"d": partial(fails, error)}, SERIES[:2], timeout=600)
        assert len({*(tmp_path / error.__name__).read_text().split()}) == processes


def test_what_python_prints_as_it_starts_is_no_reply(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('hello', end='', flush=True)")
    monkeypatch.syspath_prepend(tmp_path)
    result = benchmark({"d": lambda X: [20]}, SERIES[:1], timeout=600, baseline=False)
    assert points_of(result) == [[20]]


@pytest.mark.parametrize(
    ("backend", "params", "threads"),
    [("joblib", {"inner_max_num_threads": 1}, 1), ("multiprocessing", {}, 7)],
)
def test_sktimes_backends_and_the_limit_on_threads(
    backend, params, threads, monkeypatch
):
    caller = os.getpid()

    def detect(X):
        assert os.getpid() != caller
        return [int(os.environ["OMP_NUM_THREADS"])]

    monkeypatch.setenv("OMP_NUM_THREADS", "7")
    options = {"backend": backend, "backend_params": {"n_jobs": 2, **params}}
    result = benchmark({"d": detect}, SERIES[:1], baseline=False, **options)
    assert points_of(result) == [[threads]]


def test_the_clock_runs_while_a_detector_imports_and_holds_the_lock():
    def detect(X):
        import colorsys  # noqa: F401

        return [sum(range(10**15))]

    [error] = benchmark({"d": detect}, SERIES[:1], timeout=1, baseline=False).scores[
        "error"
    ]
    assert "timeout of 1 s" in error


SETTINGS = """
import threading
{extra}
POINT = 5
AUTO = object()
SHIFT = {{"by": 0}}
class Shifter:
    def shifted(self, point):
        return point + SHIFT["by"]
def detect(X, mode=AUTO):
    {use}
    return [Shifter().shifted(POINT)] if mode is AUTO else []
"""


@pytest.fixture
def package(tmp_path, monkeypatch):
    """Yield a folder for the user's package `mine`, and forget it afterwards."""
    (tmp_path / "mine").mkdir()
    (tmp_path / "mine" / "__init__.py").write_text("from mine import settings")
    monkeypatch.syspath_prepend(tmp_path)
    yield tmp_path / "mine"
    for name in "mine", "mine.settings":
        sys.modules.pop(name, None)


@on(None, "loky", "cluster")
def test_a_run_sees_the_users_modules_as_they_are_now(backend, package):
    def sets_a_global(X):
        mine.settings.SHIFT["by"] = 3
        return mine.settings.detect(X)

    (package / "settings.py").write_text(SETTINGS.format(extra="", use=""))
    mine = import_module("mine")
    mine.settings.POINT = 30
    (package / "settings.py").write_text("raise SystemExit('edited since')")
    detectors = {
        "function": mine.settings.detect,
        "sentinel": lambda X: mine.settings.detect(X, mine.settings.AUTO),
        "global": sets_a_global,
    }
    result = benchmark(detectors, SERIES[:1], baseline=False, **backend)
    assert points_of(result) == [[30], [30], [33]]


@pytest.mark.parametrize(
    ("extra", "use"),
    [("LOCK = threading.Lock()", "LOCK.locked()"), ("import mine", "mine.settings")],
)
def test_a_module_that_cannot_be_pickled_keeps_its_settings(package, extra, use):
    (package / "settings.py").write_text(SETTINGS.format(extra=extra, use=use))
    settings = import_module("mine.settings")
    settings.POINT = 30
    detectors = {"function": settings.detect, "module": lambda X: settings.detect(X)}
    with pytest.warns(UserWarning, match="cannot be pickled"):
        result = benchmark(detectors, SERIES[:1], timeout=600, baseline=False)
    assert points_of(result) == [[30], [30]]


@on(None, "threading", "loky", "cluster")
def test_a_run_starts_in_the_callers_folder(backend, tmp_path, monkeypatch):
    def wanders(X):
        os.chdir("..")
        return []

    monkeypatch.chdir(tmp_path)
    Path("point").write_text("40")
    benchmark({"d": wanders}, SERIES[:1], **backend)
    detectors = {"reads": lambda X: [int(Path("point").read_text())]}
    if backend["backend"] != "threading":
        detectors = {"wanders": wanders} | detectors
    assert benchmark(detectors, SERIES, **backend).scores["error"].isna().all()
    assert Path.cwd() == tmp_path.resolve()


@on(None, "threading", "loky")
def test_a_study_leaves_nothing_behind(backend, tmp_path):
    def state():
        handlers = [signal.getsignal(each) for each in (signal.SIGINT, signal.SIGTERM)]
        registry = cloudpickle.list_registry_pickle_by_value()
        return (
            {*threading.enumerate()},
            {*psutil.Process().children()},
            handlers,
            registry,
        )

    before = state()
    benchmark({"d": lambda X: print("noise") or [5]}, SERIES, cache=tmp_path, **backend)
    threads, children, *rest = state()
    assert (threads - before[0], children - before[1], *rest) == (
        set(),
        set(),
        *before[2:],
    )


STUCK = """
import os, sys
from pathlib import Path
from sktime_segmetrics import LabelledSeries, benchmark

def stuck(X):
    Path("draft").write_text(str(os.getpid()))
    Path("draft").rename("pid")
    return [sum(range(10**15))]

options = {"backend": "loky"}
if sys.argv[1:]:
    from distributed import Client
    options = {"backend": "dask", "backend_params": {"scheduler": Client(sys.argv[1])}}
benchmark({"d": stuck}, [LabelledSeries("s", [0] * 9, [5])], **options)
"""


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot send these signals")
@pytest.mark.parametrize("on_cluster", [False, True])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_runs_end_with_their_study(number, on_cluster, tmp_path, request):
    address = (
        [request.getfixturevalue("client").scheduler.address] if on_cluster else []
    )
    # A shell that starts the tests in the background makes them ignore SIGINT.
    script = f"import signal; signal.signal(2, signal.default_int_handler)\n{STUCK}"
    with subprocess.Popen(
        [sys.executable, "-c", script, *address], cwd=tmp_path
    ) as study:
        while not (tmp_path / "pid").exists() and study.poll() is None:
            time.sleep(0.05)
        study.send_signal(number)
    assert has_ended(int((tmp_path / "pid").read_text()))


def has_ended(pid):
    deadline = time.monotonic() + 600
    try:
        while psutil.Process(pid).status() != "zombie":
            if time.monotonic() > deadline:
                return False
            time.sleep(0.05)
    except psutil.NoSuchProcess:
        pass
    return True


def test_a_cluster_keeps_no_process_of_a_finished_study(client):
    result = benchmark(
        {"d": lambda X: [5]},
        SERIES,
        backend="dask",
        backend_params={"scheduler": client},
    )
    assert result.scores["error"].isna().all()
    workers = [psutil.Process(pid) for pid in client.run(os.getpid).values()]
    children = [child for worker in workers for child in worker.children()]
    assert not psutil.wait_procs(children, 600)[1]


@pytest.mark.parametrize("crashes", [False, True])
def test_what_a_run_has_started_ends_with_it(crashes, tmp_path):
    if crashes and os.name == "nt":
        pytest.skip("Windows has no process group to find the orphans by")

    def detect(X):
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(600)"])
        (tmp_path / "draft").write_text(str(child.pid))
        (tmp_path / "draft").rename(tmp_path / "pid")
        os._exit(1) if crashes else child.wait()

    for timeout in PATIENCE:
        benchmark({"d": detect}, SERIES[:1], timeout=timeout)
        if (tmp_path / "pid").exists():
            break
    assert has_ended(int((tmp_path / "pid").read_text()))


def test_what_cannot_leave_this_process_is_named():
    holds_a_lock = partial(lambda lock, X: [5], threading.Lock())
    with pytest.raises(TypeError, match="'d' cannot be sent"):
        benchmark({"d": holds_a_lock}, SERIES, timeout=5)
    points = (point for point in [5])
    with pytest.warns(UserWarning, match="'d' cannot be copied"):
        benchmark({"d": partial(lambda each, X: [next(each)], points)}, SERIES[:1])


def test_a_cluster_that_loses_its_workers(tmp_path, monkeypatch):
    def kills_its_worker_once(X):
        with suppress(FileExistsError):
            (tmp_path / "killed").touch(exist_ok=False)
            psutil.Process().parent().kill()
            time.sleep(60)
        return [40]

    def waits(X):
        (tmp_path / "waiting").touch()
        time.sleep(60)

    def scale_down():
        while not (tmp_path / "waiting").exists():
            time.sleep(0.05)
        workers.scale(0)

    with two_workers() as workers, Client(workers, set_as_default=False) as client:
        options = {"backend": "dask", "backend_params": {"scheduler": client}}
        result = benchmark({"d": kills_its_worker_once}, SERIES, **options)
        assert (tmp_path / "killed").exists()
        assert result.scores["error"].isna().all()

        monkeypatch.setattr(cluster, "NO_WORKER_LIMIT", 1)
        threading.Thread(target=scale_down, daemon=True).start()
        for _ in "during a study", "before one":
            with pytest.raises(RuntimeError, match="no workers"):
                benchmark({"d": waits}, SERIES, **options)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("timeout", [None, 600])
@pytest.mark.parametrize("child_raises", [False, True])
def test_a_forked_child_gives_no_prediction(child_raises, timeout, tmp_path):
    def detect(X):
        child = os.fork()
        if child:
            assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == child_raises
            return [int(X["x"].diff().argmax())]
        if child_raises:
            raise ValueError
        return [1]

    result = benchmark(
        {"d": detect}, SERIES, timeout=timeout, cache=tmp_path, baseline=False
    )
    assert points_of(result) == [[int(s.X["x"].diff().argmax())] for s in SERIES]


CACHED_HELPER = """
import functools
PEN = 1

@functools.cache
def penalty(depth=1):
    return penalty(depth - 1) if depth else PEN
"""
CACHED_SCRIPT = """
import mod
from sktime_segmetrics import LabelledSeries, benchmark
mod.PEN, PEN = 50, 7
series = [LabelledSeries("s", [0] * 99, [50])]
result = benchmark({"d": lambda X: [penalty(), mod.penalty()]}, series, timeout=600)
print(result.predictions["d", "s"].change_points.tolist())
"""


def test_a_cached_helper_sees_the_settings_of_the_script(tmp_path):
    (tmp_path / "mod.py").write_text(CACHED_HELPER)
    (tmp_path / "script.py").write_text(CACHED_HELPER + CACHED_SCRIPT)
    argv = [sys.executable, "script.py"]
    assert subprocess.check_output(argv, cwd=tmp_path, text=True).strip() == "[7, 50]"


@on(None, "loky", "cluster")
def test_the_settings_of_a_grid_share_one_copy_of_the_detector(backend):
    large = np.ones(500_000)
    tuned = Tuned(lambda X, at: [at * int(large[0])], {"at": range(1, 41)})
    tracemalloc.start()
    result = benchmark({"t": tuned}, SERIES[:2], baseline=False, timeout=600, **backend)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert points_of(result) == [[40], [20]]
    assert peak < 15 * large.nbytes


def test_a_lack_of_memory_is_not_blamed_on_the_detector():
    class Huge:
        def __call__(self, X):
            return []

        def __reduce__(self):
            raise MemoryError

    with pytest.raises(MemoryError):
        benchmark({"d": Huge()}, SERIES, timeout=600)


def test_no_run_starts_in_a_thread_after_ctrl_c(monkeypatch):
    started, stopped = [], threading.Event()

    def detect(X):
        started.append(X)
        if len(started) == 1:
            _thread.interrupt_main()
            stopped.wait(600)
        return []

    # This lets the first run last until the study has noticed the interruption.
    shutdown = ThreadPoolExecutor.shutdown
    monkeypatch.setattr(
        ThreadPoolExecutor,
        "shutdown",
        lambda *a, **k: (stopped.set(), shutdown(*a, **k)),
    )
    # A shell that starts the tests in the background makes them ignore SIGINT.
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            benchmark(
                {"d": detect}, SERIES, backend="threading", backend_params={"n_jobs": 4}
            )
    finally:
        signal.signal(signal.SIGINT, handler)
    assert len(started) == 1
