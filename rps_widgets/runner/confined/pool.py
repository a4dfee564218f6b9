"""The pool whose workers are processes of this computer."""

import threading
from collections.abc import Collection, Iterable
from contextlib import ExitStack, closing
from pathlib import Path

from rps_widgets.common.signals import signals_deferred, temporary_folder
from rps_widgets.runner.confined.deno import DenoLauncher, DenoProcess
from rps_widgets.runner.confined.launcher import new_launcher
from rps_widgets.runner.confined.sandbox import imported_namespaces, shared_access
from rps_widgets.runner.confined.side import Pool
from rps_widgets.runner.confined.system_process import SystemProcess
from rps_widgets.runner.confined.watchdog import Watchdog, find_families
from rps_widgets.runner.confined.worker.sandbox import Access
from rps_widgets.runner.records import Entrant, MatchSettings


class ProcessPool(Pool):
    _processes: dict[str, SystemProcess]

    def __init__(self, settings: MatchSettings, stop: threading.Event) -> None:
        super().__init__(settings, stop)
        self._access: dict[frozenset[Path], Access] = {}  # by the namespace packages in it
        self._deno: DenoLauncher | None = None
        with ExitStack() as parts:
            folder = parts.enter_context(temporary_folder())
            self._launcher = parts.enter_context(closing(new_launcher(folder)))
            parts.callback(self.keep_only, ())
            parts.enter_context(closing(Watchdog(self)))
            self._parts = parts.pop_all()

    def processes_for(self, entrants: Collection[Entrant]) -> list[SystemProcess]:
        new = []
        if self.settings.sandbox == "wasm" and any(entrant.cells for entrant in entrants):
            self._deno = self._deno or DenoLauncher(self._launcher.folder)  # this may take long
        with signals_deferred():  # a process that is not listed would not be ended
            for entrant in entrants:
                if entrant.name not in self._processes:
                    new.append(self._start(entrant))
                    self._processes[entrant.name] = new[-1]
        for process in new:  # they have been starting side by side
            process.introduce(self._access_for)
        for process in new:
            process.wait_until_ready()
        return [self._processes[entrant.name] for entrant in entrants]

    def end(self, names: Iterable[str]) -> None:
        with signals_deferred():
            ending = [self._processes.pop(name) for name in names if name in self._processes]
            find_families(ending)
            for process in ending:
                process.kill()
            for process in ending:
                process.clean_up()

    def close(self) -> None:
        with signals_deferred():
            self._parts.close()

    def _start(self, entrant: Entrant) -> SystemProcess:
        """Only files are other people's code. Built-in bots and the caller's own need no Deno."""
        if self._deno and entrant.cells:
            return DenoProcess(self._deno, entrant, self.settings)
        return SystemProcess(self._launcher, entrant, self.settings)

    def _access_for(self, entrant: Entrant, import_path: list[str]) -> Access:
        private = (*self.settings.private_paths, str(self._launcher.folder))
        if (namespaces := imported_namespaces(entrant, import_path)) not in self._access:
            self._access[namespaces] = shared_access(import_path, private, namespaces)
        return self._access[namespaces]
