"""Notices when a bot does something that its other matches in this process would feel.

Such a bot takes its matches one at a time, each in a new process and a new copy of its folder.
This keeps its results right. It does not guard against a bot that means harm.
"""

import os
from typing import Any

from rps_widgets.runner.loading.seeding import shared_chance

STARTS = {
    *("_thread.start_new_thread", "_thread.start_joinable_thread", "subprocess.Popen"),
    *("os.fork", "os.forkpty", "os.system", "os.spawn", "os.posix_spawn", "os.exec"),
}
CHANGES_FILES = {"os.remove", "os.rename", "os.chdir", "sqlite3.connect"}
WATCHED = {"open", *STARTS, *CHANGES_FILES}
WRITING = os.O_WRONLY | os.O_RDWR

happened = False


def note() -> None:
    global happened
    happened = True


def hear(event: str, arguments: tuple[Any, ...]) -> None:
    """Each worker makes this an audit hook."""
    if event in WATCHED and not shared_chance.is_importing and _is_the_bots_doing(event, arguments):
        note()


def _is_the_bots_doing(event: str, arguments: tuple[Any, ...]) -> bool:
    target = str(arguments[0]) if arguments else ""
    if event == "open" and not (arguments[2] & WRITING and not target.isdecimal()):
        return False
    if event == "os.chdir":
        return target != os.getcwd()
    return "__pycache__" not in target and target not in (os.devnull, ":memory:")
