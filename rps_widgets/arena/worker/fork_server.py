"""Copies itself into a worker whenever the tournament asks. It knows no entrant and no seed."""

import gc
import os
import socket
import sys
from contextlib import suppress

from rps_widgets.arena.worker import main as worker


def main() -> None:
    """Answer each request with a worker's id: one that is started, or one that has ended."""
    tournament = socket.socket(fileno=0)
    gc.freeze()  # a worker's collections would otherwise copy all the memory that it shares
    if sys.platform == "linux":
        # A worker that is woken then lets the tournament finish asking the others first.
        with suppress(OSError):
            os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
    while True:
        request, pipes, _, _ = socket.recv_fds(tournament, 8, 2)
        if not request:
            return
        if pipes:
            pid = _fork(*pipes)
        else:
            pid, _ = os.waitpid(int.from_bytes(request), 0)
        tournament.sendall(pid.to_bytes(8))


def _fork(stdin: int, stdout: int) -> int:
    if not (pid := os.fork()):
        os.setsid()  # whatever a bot starts can then be ended with it
        for pipe, standard_stream in ((stdin, 0), (stdout, 1), (stdout, 2)):
            os.dup2(pipe, standard_stream)
    os.close(stdin)
    os.close(stdout)
    if not pid:
        worker.main()
    return pid
