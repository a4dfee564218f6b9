"""Makes a worker that crashes or is interrupted report the bot's line and its last prints."""

import faulthandler
import json
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from typing import NoReturn

from rps_widgets.runner.records import PRINTS_MARK

INTERRUPT_FILE = "interrupt"  # the tournament writes this file where it cannot send a signal
OVERSLEPT = b"Timeout\n"


class Interrupts:
    def __init__(self, pipe: int, folder: str, last_prints: Callable[[], object] | None) -> None:
        self._pipe, self._last_prints = pipe, last_prints
        self._sleep_left, self._real_sleep = 0.0, time.sleep
        if sys.platform == "emscripten":  # there, a tick calls `report_line`
            return
        faulthandler.enable(pipe)
        if sys.platform == "win32":
            flag = os.path.join(folder, INTERRUPT_FILE)
            threading.Thread(target=self._wait_for_file, args=[flag], daemon=True).start()
            return
        if last_prints:
            signal.signal(signal.SIGTERM, lambda *_: self._report_prints())
        # This handler is in C, so it works in any loop. It then calls the one above.
        faulthandler.register(signal.SIGTERM, pipe, chain=True)
        # `multiprocessing` ends its children with SIGTERM, perhaps before they have run a line.
        os.register_at_fork(
            before=lambda: signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM]),
            after_in_parent=lambda: signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM]),
            after_in_child=_restore_sigterm,
        )

    def limit_sleep(self, seconds: float) -> None:
        """Let the bot sleep for this many seconds in all, starting now.

        Seen from outside, a short sleep looks like a wait for a free core, so it is counted here.
        """
        self._sleep_left = seconds
        time.sleep = self._sleep  # type: ignore[assignment]

    def _sleep(self, seconds: float, /) -> None:
        caller = sys._getframe(1).f_globals.get("__name__", "")
        is_polling = caller.partition(".")[0] in sys.stdlib_module_names  # as for a child's end
        if not is_polling and threading.current_thread() is threading.main_thread():
            self._sleep_left -= seconds
            if self._sleep_left < 0:
                os.write(self._pipe, OVERSLEPT)
                self.report_line()
        self._real_sleep(seconds)

    def _wait_for_file(self, flag: str) -> None:
        while not os.path.exists(flag):
            self._real_sleep(0.1)
        self.report_line()

    def report_line(self) -> NoReturn:
        faulthandler.dump_traceback(self._pipe)
        self._report_prints()

    def _report_prints(self) -> NoReturn:
        if self._last_prints:
            with open(self._pipe, "wb") as pipe:
                pipe.write(PRINTS_MARK + json.dumps(self._last_prints()).encode())
        os._exit(1)


def _restore_sigterm() -> None:
    if sys.platform != "win32":
        faulthandler.unregister(signal.SIGTERM)
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGTERM])
