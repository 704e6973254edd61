"""A small program that kills a worker, with all that it has started.

It does so once its input gets a byte or ends. So a worker ends with the calling
process, even if that is killed and the worker is stuck in compiled code.
"""

import os
import signal
import sys
from contextlib import suppress

import psutil


def guard(pid: int) -> None:
    """Wait for the word, and then kill the process ``pid`` and its descendants."""
    worker = None
    with suppress(psutil.Error):  # it may have crashed already
        worker = psutil.Process(pid)
    sys.stdin.read(1)

    family = []
    if worker is not None:
        with suppress(psutil.Error):
            family = [worker, *worker.children(recursive=True)]
    for process in family:
        with suppress(psutil.Error):
            process.kill()
    # The children of a worker that has crashed have a new parent. But they are still in
    # its process group.
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)


if __name__ == "__main__":
    guard(int(sys.argv[1]))
