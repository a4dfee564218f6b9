"""The portable sandbox: each hand-in's worker runs in Pyodide, in a Deno with no permissions.

A bot controls that whole process through Pyodide's `js`. So the process holds nothing but the
bot's own files, and is measured and ended from outside like any other worker.
"""

from pathlib import Path

import psutil

from rps_widgets.runner.confined import process, usage
from rps_widgets.runner.confined.launcher import Launcher, Process, piped
from rps_widgets.runner.confined.system_process import AccessFor, SystemProcess
from rps_widgets.runner.confined.worker.in_pyodide import SLOWDOWN, introduction
from rps_widgets.runner.confined.worker.interrupts import INTERRUPT_FILE
from rps_widgets.runner.portable.image import image
from rps_widgets.runner.portable.runtime import deno_environment

# V8's optimiser gains little in a short life, takes 50 MB, and its time would count as the bot's.
V8_FLAGS = ("--expose-gc", "--no-wasm-tier-up", "--no-wasm-dynamic-tiering")


class DenoLauncher(Launcher):
    def __init__(self, folder: Path) -> None:
        super().__init__(folder)
        options = ("--no-code-cache", f"--v8-flags={','.join(V8_FLAGS)}")
        self._command = image().command("deno-worker.js", *options)

    def _spawn(self, stdin: int, stdout: int, home: Path) -> Process:
        (home / INTERRUPT_FILE).touch()
        # `localStorage` and `caches` need no permission, so no two workers share their places.
        temporary = dict.fromkeys(("TMPDIR", "TEMP", "TMP"), str(home))
        environment = deno_environment(home / "deno") | temporary
        return piped(self._command, environment, stdin, stdout, home)


class DenoProcess(SystemProcess):
    has_signals = False
    slowdown = SLOWDOWN
    _bytes_at_start = 0

    def introduce(self, access_for: AccessFor) -> None:
        self.wait_for_python()
        self.family = [psutil.Process(self.pid)]
        self._bytes_at_start = self.memory_bytes()
        self._disk_at_start = usage.disk_use(self.folder)
        limit = process.MAX_DISK_MB * 10**6
        self.order(introduction(self.entrant, self.settings, self.folder, limit))

    def memory_bytes(self) -> int:
        """Deno and Pyodide themselves are not the bot's."""
        return super().memory_bytes() - self._bytes_at_start
