"""Starts worker processes: with a fork server if the system can fork, or else from scratch.

Nothing is forked from the caller, whose memory holds every seed, and whose script is not run again.
"""

import os
import socket
import subprocess
import sys
from collections.abc import Sequence
from io import FileIO
from pathlib import Path

from rps_widgets.runner.confined import usage
from rps_widgets.runner.records import WORKER_FLAG

CAN_FORK = hasattr(os, "fork")
# -P keeps the current folder, where a student's `random.py` may lie, off the module path.
PYTHON = (sys.executable, "-P", "-X", "utf8", "-c")
SCRIPT = (
    "import sys; sys.path.append(sys.argv.pop());"
    "from rps_widgets.runner.confined.worker.{} import main; main()"
)
# A bot's prints and errors reach its author, so it sees only what Python and libraries need.
INHERITED = (
    *("PATH", "HOME", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR", "TEMP", "TMP"),
    *("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE", "PYTHONNOUSERSITE", "PYTHONPYCACHEPREFIX"),
    *("LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH", "OPENBLAS_CORETYPE"),
    *("MPLCONFIGDIR", "XDG_CACHE_HOME", "XDG_CONFIG_HOME"),
    *("SYSTEMROOT", "COMSPEC", "PATHEXT", "USERPROFILE", "APPDATA", "LOCALAPPDATA"),
)
ENVIRONMENT = {
    WORKER_FLAG: "1",
    # `max(set(theirs), key=…)` then breaks ties alike in each process. Pyodide hashes in another
    # way, so this seed and that in `python.js` are a pair that orders hands and letters alike.
    "PYTHONHASHSEED": "70593",
    "MPLBACKEND": "agg",  # a notebook's plt.show() would wait for its window to be closed
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}

Process = subprocess.Popen[bytes]


def piped(
    command: Sequence[str], env: dict[str, str], stdin: int, stdout: int, cwd: Path | None = None
) -> Process:
    return subprocess.Popen(
        command,
        env=env,
        cwd=cwd,
        stdin=stdin,
        stdout=stdout,
        stderr=subprocess.STDOUT,
        start_new_session=True,  # Ctrl-C then reaches only the tournament, which ends the others
    )


def _python(module: str, stdin: int, stdout: int, *arguments: str) -> Process:
    command = (*PYTHON, SCRIPT.format(module), *arguments, str(Path(__file__).parents[3]))
    inherited = {name: os.environ[name] for name in INHERITED if name in os.environ}
    return piped(command, inherited | ENVIRONMENT, stdin, stdout)


class Launcher:
    """Starts a new interpreter for each worker. The workers' own folders go into `folder`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._interpreters: dict[int, Process] = {}

    def start(self, home: Path) -> tuple[int, FileIO, FileIO]:
        """Start a worker in `home`. Return its id, and the pipes for its orders and answers."""
        (stdin, orders), (answers, stdout) = os.pipe(), os.pipe()
        pipes = FileIO(orders, "w"), FileIO(answers)
        try:
            return self._start_with(stdin, stdout, home), *pipes
        finally:
            os.close(stdin)
            os.close(stdout)

    def wait_for(self, pid: int) -> None:
        """Wait for a worker that was killed. Until then, no other process can get its id."""
        self._interpreters.pop(pid).wait()

    def close(self) -> None:
        """Call this when every worker has been waited for."""

    def _start_with(self, stdin: int, stdout: int, home: Path) -> int:
        interpreter = self._spawn(stdin, stdout, home)
        self._interpreters[interpreter.pid] = interpreter
        return interpreter.pid

    def _spawn(self, stdin: int, stdout: int, home: Path) -> Process:
        return _python("main", stdin, stdout)


class ForkingLauncher(Launcher):
    """Starts one interpreter, and has it copy itself. That is many times as fast."""

    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        self._socket, theirs = socket.socketpair()
        with theirs:
            self._server = _python("fork_server", theirs.fileno(), subprocess.PIPE, str(folder))

    def wait_for(self, pid: int) -> None:
        self._ask(pid, [])

    def close(self) -> None:
        with self._server, self._socket:  # leaving the first closes its pipe and waits
            # Its children are now those that a bot has left behind.
            usage.kill(usage.families([self._server.pid])[self._server.pid])

    def _start_with(self, stdin: int, stdout: int, home: Path) -> int:
        if pid := self._ask(0, [stdin, stdout]):
            return pid
        output = self._server.communicate()[0].decode(errors="replace")
        raise RuntimeError(f"a worker could not start:\n{output}")

    def _ask(self, pid: int, files: list[int]) -> int:
        """Return the fork server's answer, which is 0 if it has ended."""
        try:
            if files:
                socket.send_fds(self._socket, [pid.to_bytes(8)], files)
            else:  # macOS can refuse an empty list of files (bpo-24725)
                self._socket.sendall(pid.to_bytes(8))
            return int.from_bytes(self._socket.recv(8))
        except OSError:
            return 0


def new_launcher(folder: Path) -> Launcher:
    return ForkingLauncher(folder) if CAN_FORK else Launcher(folder)
