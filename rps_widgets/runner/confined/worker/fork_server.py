"""Copies itself into a worker whenever the tournament asks. It knows no entrant and no seed."""

import ctypes
import gc
import os
import shutil
import signal
import socket
import sys
from contextlib import suppress

from rps_widgets.runner.confined.worker import main as worker
from rps_widgets.runner.confined.worker.sandbox import usable_landlock_version

PR_SET_CHILD_SUBREAPER = 36


def main() -> None:
    """Serve a tournament. If that is killed, end its workers and remove their folders."""
    folder, workers = sys.argv.pop(), set[int]()
    usable_landlock_version()  # the first call is slow, and each worker inherits its result
    _adopt_orphans()
    gc.freeze()  # a worker's collections would otherwise copy all the memory that it shares
    if sys.platform == "linux":
        # A worker that is woken then lets the tournament finish asking the others first.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    with suppress(ConnectionError):
        _serve(socket.socket(fileno=0), workers)
    for pid in workers:
        with suppress(OSError):
            os.killpg(pid, signal.SIGKILL)
    shutil.rmtree(folder, ignore_errors=True)


def _serve(tournament: socket.socket, workers: set[int]) -> None:
    """Answer each request with a worker's id: one that is started, or one that has ended."""
    while True:
        request, pipes, _, _ = socket.recv_fds(tournament, 8, 2)
        if not request:
            return
        if pipes:
            workers.add(pid := _fork(*pipes))
        else:
            pid, _ = os.waitpid(int.from_bytes(request), 0)
            workers.remove(pid)
        tournament.sendall(pid.to_bytes(8))


def _fork(stdin: int, stdout: int) -> int:
    if not (pid := os.fork()):
        os.setsid()  # whatever a bot starts can then be ended with it
        _adopt_orphans()
        for pipe, standard_stream in ((stdin, 0), (stdout, 1), (stdout, 2)):
            os.dup2(pipe, standard_stream)
    os.close(stdin)
    os.close(stdout)
    if not pid:
        worker.main()
    return pid


def _adopt_orphans() -> None:
    """Keep every descendant below this process, where it is measured and ended."""
    if sys.platform == "linux":
        ctypes.pythonapi.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
