"""The entrants' processes that are alive at one time."""

import os
import threading
from collections.abc import Collection, Iterable

from rps_widgets.arena.launcher import new_launcher
from rps_widgets.arena.process import EntrantProcess
from rps_widgets.arena.records import Entrant, MatchSettings
from rps_widgets.arena.watchdog import Watchdog, families


class StoppedError(Exception):
    """The tournament was told to stop."""


class ProcessPool:
    def __init__(self, settings: MatchSettings, stop: threading.Event) -> None:
        self.settings, self.stop = settings, stop
        self._launcher = new_launcher()
        self.watchdog = Watchdog(stop)
        self._processes: dict[str, EntrantProcess] = {}  # by the entrant's name

    def keep_only(self, names: Collection[str]) -> None:
        self.end([name for name in self._processes if name not in names])

    def processes_for(self, entrants: Collection[Entrant]) -> list[EntrantProcess]:
        """Return each entrant's process. The missing ones are started side by side."""
        for entrant in entrants:
            if entrant.name not in self._processes:
                self._processes[entrant.name] = EntrantProcess(
                    self._launcher, entrant, self.settings
                )
        processes = [self._processes[entrant.name] for entrant in entrants]
        for process in processes:
            process.wait_until_started()
        return processes

    def end(self, names: Iterable[str]) -> None:
        ending = [self._processes.pop(name) for name in names if name in self._processes]
        by_worker = families(ending) if ending else {}
        for process in ending:
            process.kill(by_worker[process.pid])
        for process in ending:
            process.clean_up()

    def close(self) -> None:
        self.watchdog.close()
        self.keep_only(())
        self._launcher.close()


def usable_cores() -> int:
    # A container, as on Binder, may show far more cores than it is allowed to use.
    return min(os.cpu_count() or 1, 8)
