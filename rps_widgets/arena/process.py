"""One entrant's process, as the tournament sees it: start it, talk to it and end it."""

import json
import os
import pickle
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from rps_widgets.arena.faults import Fault, own_line
from rps_widgets.arena.records import ORDER_MARK, WORKER_FLAG, Entrant, MatchSettings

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
    "PYTHONHASHSEED": "0",  # `max(set(theirs), key=…)` then breaks ties alike in each process
    "MPLBACKEND": "agg",  # a notebook's plt.show() would wait for its window to be closed
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
}
MAX_ANSWER_BYTES = 1_000_000
DUMP_STARTS = (b"Fatal", b"Windows fatal", b"Current", b"Thread", b"Stack", b"Timeout")

CRASHED = Fault("it ended its process", "Remove os._exit(), kill() or what crashed.")
OUT_OF_TIME = Fault(
    "out of time",
    "Look for a loop that never ends, or a wait. A slow bot needs a higher time limit.",
)
GARBLED = Fault("it wrote into the arena's own pipe", "Write only to files that you opened.")


class ProcessEndedError(Exception):
    """The process is of no more use. `fault` says why, and where the bot was."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class EntrantProcess:
    """It plays for one entrant alone, in a private copy of that entrant's folder."""

    def __init__(self, entrant: Entrant, settings: MatchSettings) -> None:
        self.entrant = entrant
        self.verdict: Fault | None = None
        """Why the watchdog ended it, if it did."""
        self._folder = _private_copy(entrant) if entrant.cells else None
        self._process = subprocess.Popen(
            COMMAND,
            cwd=self._folder and Path(self._folder, entrant.path).parent,
            env=os.environ | ENVIRONMENT,
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,  # whatever a bot starts can then be ended with it
        )
        assert self._process.stdin and self._process.stdout  # noqa: PT018
        self.pid = self._process.pid
        self._orders, self._answers = self._process.stdin, self._process.stdout
        self._introduction: tuple[object, ...] | None = (entrant, settings, self._folder)

    def wait_until_started(self) -> None:
        """Wait for the interpreter, and tell it its entrant. No bot's code runs before this."""
        if self._introduction is None:
            return
        output = b""
        while not output.endswith(b'"ready"\n'):
            if not (more := self._answers.read(65536)):
                raise RuntimeError(f"a worker could not start:\n{output.decode(errors='replace')}")
            output += more
        self.order(*self._introduction)
        self._introduction = None
        self.answer()

    def order(self, *order: object) -> None:
        data = pickle.dumps(order)
        self.send(bytes([ORDER_MARK]) + len(data).to_bytes(4) + data)

    def send(self, data: bytes) -> None:
        try:
            while (written := self._orders.write(data)) < len(data):
                data = data[written:]
        except OSError:
            pass  # it has died, and `answer` will say how

    def answer(self, hands: int = 0) -> Any:
        """Return the bytes of so many hands, or what a line of JSON holds."""
        data = self._answers.read(65536)
        if len(data) == hands and data[0] < 32:
            return data
        while data.startswith(b"{") and b"\n" not in data and len(data) < MAX_ANSWER_BYTES:
            data += self._answers.read(65536) or b"\n"
        if data.startswith(b"{"):
            with suppress(ValueError, RecursionError):
                return json.loads(data)
        raise ProcessEndedError(self._cause_of_death(data))

    def interrupt(self, verdict: Fault) -> None:
        """Have it tell the line that it has reached, and end. Any thread may call this."""
        self.verdict = self.verdict or verdict
        if self._process.returncode is None:
            with suppress(OSError):
                os.kill(self.pid, signal.SIGTERM)

    def kill(self, descendants: list[psutil.Process]) -> None:
        """End it, with its process group and with those that have left that group."""
        if self._process.returncode is not None:  # its id may be another process's by now
            return
        for process in descendants:
            with suppress(psutil.Error):
                process.kill()
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self.pid, signal.SIGKILL)

    def clean_up(self) -> None:
        """Free what a killed process leaves behind."""
        self._process.wait()
        for pipe in (self._orders, self._answers):
            with suppress(OSError):
                pipe.close()
        if self._folder:
            shutil.rmtree(self._folder, ignore_errors=True)

    def _cause_of_death(self, last_words: bytes) -> Fault:
        """Read what `faulthandler` writes as a process crashes or is interrupted."""
        if last_words and not last_words.startswith(DUMP_STARTS):
            return self.verdict or GARBLED
        while len(last_words) < MAX_ANSWER_BYTES and (more := self._answers.read(65536)):
            last_words += more
        # Each thread has a paragraph, and the main one's comes last.
        stack = last_words.decode(errors="replace").partition("\nExtension modules")[0].rstrip()
        frames = re.findall(r'File "(.*)", line (\d+)', stack.rpartition("\n\n")[2])
        file, line = own_line((_unescaped(file), int(line)) for file, line in frames)
        timed_out = OUT_OF_TIME if last_words.startswith(b"Timeout") else None
        return (self.verdict or timed_out or CRASHED)._replace(file=file, line=line)


def _private_copy(entrant: Entrant) -> str:
    """Return a new folder with the entrant's files, and with those that its notebook writes."""
    folder = tempfile.mkdtemp(prefix="rps-")
    home = Path(folder, entrant.path).parent
    home.mkdir(parents=True, exist_ok=True)
    for name in entrant.files:
        with suppress(OSError):  # on another machine they are missing, and a bot may need none
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(Path(entrant.folder, name), Path(folder, name))
    for name, text in entrant.written:
        with suppress(OSError, ValueError):  # the notebook named a file that cannot exist
            (home / name).write_text(text, encoding="utf-8")
    return folder


def _unescaped(file: str) -> str:
    """Undo the escapes that faulthandler writes for the accents in a file's name."""
    escape = r"\\(x[0-9a-f]{2}|u[0-9a-f]{4}|U[0-9a-f]{8})"
    return re.sub(escape, lambda found: chr(int(found[1][1:], 16)), file)
