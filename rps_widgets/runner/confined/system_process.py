"""A worker that is a process of this computer: start it, measure it and end it."""

import os
import select
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from rps_widgets.runner.confined import process, usage
from rps_widgets.runner.confined.launcher import Launcher
from rps_widgets.runner.confined.worker.interrupts import INTERRUPT_FILE
from rps_widgets.runner.confined.worker.main import OWN_COPY, OWN_TEMP, Introduction
from rps_widgets.runner.confined.worker.sandbox import Access
from rps_widgets.runner.faults import Fault
from rps_widgets.runner.records import Entrant, MatchSettings
from rps_widgets.runner.snapshot import copy_files

AccessFor = Callable[[Entrant, list[str]], Access]  # it is given a worker's import path


class SystemProcess(process.EntrantProcess):
    """Its `folder` holds a copy of the entrant's files, and a place for temporary ones."""

    has_signals = sys.platform != "win32"

    def __init__(self, launcher: Launcher, entrant: Entrant, settings: MatchSettings) -> None:
        super().__init__(entrant, settings)
        self.family: usage.Family = []
        """It and its descendants, as they were last seen."""
        self._launcher, self._has_ended = launcher, False
        self._clock = usage.CpuClock()
        self._ending = threading.Lock()  # once it is waited for, its id may be another process's
        self._temporary = TemporaryDirectory(dir=launcher.folder, ignore_cleanup_errors=True)
        self.folder = Path(self._temporary.name)
        if entrant.cells:
            (self.folder / OWN_TEMP).mkdir()
            copy_files(entrant, self.folder / OWN_COPY)
        self._disk_at_start = usage.disk_use(self.folder)
        self.pid, self._orders, self._answers = launcher.start(self.folder)

    def introduce(self, access_for: AccessFor) -> None:
        """Wait for the interpreter, and tell it its entrant. No bot's code runs before this."""
        own_pid, import_path = self.wait_for_python()
        # On Windows, a virtual environment's python.exe only starts the real one.
        self.family = [psutil.Process(pid) for pid in {self.pid, own_pid}]
        access = None
        if self.settings.sandbox and self.entrant.cells:
            writable = str(self.folder / OWN_COPY), str(self.folder / OWN_TEMP)
            access = access_for(self.entrant, import_path)._replace(writable=writable)
        limit = process.MAX_DISK_MB * 10**6
        self.order(Introduction(self.entrant, self.settings, str(self.folder), limit, access))

    def send(self, data: bytes) -> None:
        try:
            while (written := self._orders.write(data)) < len(data):
                data = data[written:]
        except OSError:
            pass  # it has died, and `answer` will say how

    def read(self, size: int) -> bytes:
        return self._answers.read(size)

    def memory_bytes(self) -> int:
        return usage.memory_bytes(self.family)

    def disk_growth(self) -> tuple[int, int]:
        old_files, old_size = self._disk_at_start
        files, size = usage.disk_use(self.folder) if self.entrant.cells else self._disk_at_start
        return files - old_files, size - old_size + usage.deleted_bytes(self.family)

    def cpu_seconds(self) -> float:
        return self._clock.seconds(self.family)

    def has_answered(self) -> bool:
        """Return whether an answer is known to lie in the pipe, unread."""
        if sys.platform != "linux":
            return False
        with suppress(ValueError):  # the pipe has just been closed
            poll = select.poll()
            poll.register(self._answers, select.POLLIN)
            return bool(poll.poll(0))
        return True

    def interrupt(self, verdict: Fault) -> None:
        """Have it report the line that it has reached, and end. Any thread may call this."""
        self.verdict = self.verdict or verdict
        with self._ending, suppress(OSError):
            if self._has_ended:
                return
            if self.has_signals:
                os.kill(self.pid, signal.SIGTERM)
            else:
                (self.folder / INTERRUPT_FILE).write_bytes(b"!")

    def kill(self) -> None:
        """End it with its known descendants, and with all in its process group."""
        with self._ending:
            if self._has_ended:
                return
            usage.kill(self.family)
            with suppress(OSError):
                if sys.platform != "win32":
                    os.killpg(self.pid, signal.SIGKILL)

    def clean_up(self) -> None:
        """Free what a killed process leaves behind."""
        with self._ending:
            self._has_ended, self.family = True, []
        self._launcher.wait_for(self.pid)
        for pipe in (self._orders, self._answers):
            with suppress(OSError):
                pipe.close()
        with suppress(RecursionError):  # a bot may nest folders without end
            self._temporary.cleanup()
