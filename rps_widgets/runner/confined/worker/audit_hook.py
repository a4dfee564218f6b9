"""Stops a bot that reaches beyond its own files by accident, and says what it tried.

It is not a defence: a bot can switch it off, and it does not see what C or another program does.
"""

import errno
import os
import sys
from traceback import walk_stack
from typing import Any

from rps_widgets.runner.confined.worker.sandbox import Access
from rps_widgets.runner.loading.seeding import shared_chance

WAY_OUT = "A bot may not do that. Only a teacher can allow it, with sandbox=False or --no-sandbox."
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Each of these audit events changes the files whose paths are at these indexes of its arguments.
CHANGES = {
    **dict.fromkeys(("os.remove", "os.rmdir", "os.mkdir", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("os.chmod", "os.chown", "os.truncate", "os.utime", "sqlite3.connect"), (0,)),
    **dict.fromkeys(("os.rename", "os.link", "_winapi.CopyFile2"), (0, 1)),
    "os.symlink": (1,),
}
LISTS = {"os.listdir", "os.scandir"}
NETWORK = {"socket.__new__", "socket.getaddrinfo"}
SIGNALS = {"os.kill", "os.killpg"}
WATCHED = {"open", *CHANGES, *LISTS, *NETWORK, *SIGNALS}

refusals: list[str] = []  # the first one, since a bot may catch the error and play on


class RefusedError(PermissionError):
    """The audit hook has refused something. `strerror` says what."""


def add_audit_hook(access: Access) -> None:
    sys.dont_write_bytecode = True  # an import would otherwise count as changing a file
    auditor = Auditor(access)

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if event in WATCHED and (forbidden := auditor.forbidden(event, arguments)):
            if not refusals and not shared_chance.is_importing:
                refusals.append(forbidden)
            raise RefusedError(errno.EACCES, f"it tried to {forbidden}")

    sys.addaudithook(check)


def refusal_in(error: BaseException | None) -> str:
    """Return what was refused, if that is the cause of an error or of the one that it wraps."""
    for _ in range(10):
        if isinstance(error, RefusedError):
            return str(error.strerror)
        if isinstance(error, PermissionError):
            return f"it was refused access ({error.filename or error.strerror})"
        error = error and (error.__cause__ or error.__context__)
    return ""


def take_caught_refusal() -> str:
    return f"It tried to {refusals.pop()}, but was refused. {WAY_OUT}" if refusals else ""


class Auditor:
    """Judges audit events."""

    def __init__(self, access: Access) -> None:
        self._writable = tuple(map(_as_prefix, access.writable))
        own = (*access.readable, f"/proc/{os.getpid()}")
        self._readable = self._writable + tuple(map(_as_prefix, own))
        self._listable = set(map(_as_prefix, access.listable))

    def forbidden(self, event: str, arguments: tuple[Any, ...]) -> str:
        """Return what the event does, if that is forbidden."""
        if event in SIGNALS:
            return "" if _is_own_process(arguments[0]) else "signal another process"
        if event in NETWORK:
            return "" if _is_making_socket_pair() else "use the network"
        if event in CHANGES or (event == "open" and arguments[2] & WRITING):
            paths = (arguments[index] for index in CHANGES.get(event, (0,)))
            forbidden = (path for path in paths if not self._may_change(path))
            return next((f"change {_shown(path)}" for path in forbidden), "")
        path = "." if arguments[0] is None else arguments[0]
        return "" if self._may_read(path, event in LISTS) else f"read {_shown(path)}"

    def _may_change(self, path: Any) -> bool:
        if isinstance(path, int) or path in (os.devnull, ":memory:", "/dev/stdout", "/dev/stderr"):
            return True
        return _real(path).startswith(self._writable)

    def _may_read(self, path: Any, is_listing: bool) -> bool:
        # A missing file fails as it does elsewhere, since bots catch FileNotFoundError.
        if isinstance(path, int) or path == os.devnull or not os.path.exists(path):
            return True
        real = _real(path)
        if real.startswith(self._readable) or (is_listing and real in self._listable):
            return True
        # A library may read settings of the system as it is imported, in places that vary.
        is_code = real.rstrip(os.sep).endswith((".py", ".pyc"))
        return shared_chance.is_importing and not is_code


def _is_making_socket_pair() -> bool:
    """asyncio talks to itself through such a pair."""
    callers = (frame.f_code.co_name for frame, _ in walk_stack(sys._getframe()))
    return any(name.endswith("socketpair") for name in callers)


def _is_own_process(pid: int) -> bool:
    """Return whether it is this process or one that it has started, which share its session."""
    if sys.platform == "win32":
        return pid == os.getpid()
    try:
        return pid != -1 and os.getsid(abs(pid)) == os.getsid(0)
    except ProcessLookupError:
        return True


def _as_prefix(real_path: str) -> str:
    return os.path.normcase(os.path.join(real_path, ""))


def _real(path: Any) -> str:
    return _as_prefix(os.path.realpath(os.fsdecode(path)))


def _shown(path: Any) -> str:
    return f"{os.fsdecode(path)!r:.200}"
