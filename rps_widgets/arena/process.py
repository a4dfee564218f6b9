"""A worker process as the tournament sees it: start, talk, watch its memory, end it."""

import json
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from rps_widgets.arena.faults import Fault, own_line
from rps_widgets.arena.records import WORKER_FLAG

MAX_MEMORY_MB = 1000
WATCH_EVERY = 0.05  # seconds

# A new interpreter on every platform: nothing is forked, and the caller's script is not run again.
# -P keeps the current folder, where a student's `random.py` may lie, off the module path.
COMMAND = (
    *(sys.executable, "-P", "-X", "utf8", "-c"),
    "import sys; sys.path.append(sys.argv.pop()); from rps_widgets.arena.worker.main import main;"
    "main()",
    str(Path(__file__).parents[2]),
)
ENVIRONMENT = {
    WORKER_FLAG: "1",
    "PYTHONHASHSEED": "0",  # or `max(set(theirs), key=…)` breaks ties anew in each process
    "MPLBACKEND": "agg",  # or a notebook's plt.show() waits for its window to be closed
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}


class StoppedError(Exception):
    """The tournament was told to stop."""


class WorkerDiedError(Exception):
    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Worker:
    """One child process. It is killed when `stop` is set, or when it takes too much memory."""

    def __init__(self, stop: threading.Event) -> None:
        self._stop = stop
        self._closing = threading.Event()
        self._took_too_much_memory = False
        self._started = False
        self._process = subprocess.Popen(
            COMMAND,
            env=os.environ | ENVIRONMENT,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # so that whatever a bot starts can be ended with it
        )
        assert self._process.stdin and self._process.stdout  # noqa: PT018
        self._orders, self._answers = self._process.stdin, self._process.stdout
        self._watchdog = threading.Thread(target=self._watch, daemon=True)
        self._watchdog.start()

    def send(self, order: object) -> None:
        with suppress(OSError):  # if it has died, `receive` says how
            self._orders.write(pickle.dumps(order))
            self._orders.flush()

    def receive(self) -> Any:
        if not self._started:
            self._await_start()
        line = self._answers.readline()
        try:
            return json.loads(line)
        except ValueError:
            last_words = (line + self._answers.read()).decode(errors="replace")
        if self._stop.is_set():
            raise StoppedError
        raise WorkerDiedError(self._cause_of_death(last_words))

    def close(self) -> None:
        self._closing.set()
        self._watchdog.join()
        for pipe in (self._orders, self._answers):
            with suppress(OSError):
                pipe.close()

    def _await_start(self) -> None:
        output = b""
        for line in self._answers:
            if line.rstrip().endswith(b'"ready"'):
                self._started = True
                return
            output += line
        if self._stop.is_set():
            raise StoppedError
        # No bot has run yet, so none is to blame.
        raise RuntimeError(f"a worker could not start:\n{output.decode(errors='replace')}")

    def _watch(self) -> None:
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            while not (
                self._closing.wait(WATCH_EVERY) or self._stop.is_set() or self._took_too_much_memory
            ):
                if process.status() == psutil.STATUS_ZOMBIE:
                    break
                if sum(p.memory_info().rss for p in family(process)) > MAX_MEMORY_MB * 10**6:
                    self._took_too_much_memory = True
                    process.terminate()  # it has until the next look to tell its line
        self._kill()

    def _kill(self) -> None:
        with suppress(OSError, psutil.Error):
            if sys.platform == "win32":
                for process in family(psutil.Process(self._process.pid)):
                    process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def _cause_of_death(self, last_words: str) -> Fault:
        frames = re.findall(r'File "(.*)", line (\d+)', last_words.rpartition("\n\nThread")[2])
        place = own_line((unescaped(file), int(line)) for file, line in frames)
        if self._took_too_much_memory:
            hint = "Look for a list or a string that keeps growing."
            return Fault(f"it took over {MAX_MEMORY_MB} MB of memory", hint, *place)
        if last_words.startswith("Timeout"):
            hint = (
                "Look for a loop that never ends, or a wait. A slow bot needs a higher time limit."
            )
            return Fault("out of time", hint, *place)
        return Fault("it ended its process", "Remove os._exit(), kill() or what crashed.", *place)


def family(process: psutil.Process) -> list[psutil.Process]:
    # On Windows a virtual environment's python.exe only starts the real one.
    return [*process.children(recursive=True), process] if sys.platform == "win32" else [process]


def unescaped(file: str) -> str:
    """Undo the escapes that faulthandler writes for the accents in a file's name."""
    escape = r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})"
    return re.sub(escape, lambda found: chr(int(found[1][1:], 16)), file)
