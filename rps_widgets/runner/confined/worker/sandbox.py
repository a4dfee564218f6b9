"""Keeps a submission to its own files.

On Linux the kernel's Landlock does that, for the worker and all that it starts. On every system
an audit hook refuses the same things within Python, which names them but stops only accidents.
"""

import errno
import os
import sys
from functools import cache
from typing import Any, NamedTuple

from rps_widgets.runner.loading.seeding import shared_chance

if sys.platform == "linux":
    import py_landlock as landlock
    from py_landlock import AccessFs, abi, prctl

WAY_OUT = "The sandbox forbids that. To allow it, pass sandbox=False or --no-sandbox."
WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
# Each of these audit events changes the files whose paths are at these places of its arguments.
CHANGES = {
    **dict.fromkeys(("os.remove", "os.rmdir", "os.mkdir", "shutil.rmtree"), (0,)),
    **dict.fromkeys(("os.chmod", "os.chown", "os.truncate", "os.utime", "sqlite3.connect"), (0,)),
    **dict.fromkeys(("os.rename", "os.link", "_winapi.CopyFile2"), (0, 1)),
    "os.symlink": (1,),
}
LISTS = {"os.listdir", "os.scandir"}
# Each of these has an address at this place of its arguments.
CONNECTS = {"socket.connect": 1, "socket.bind": 1, "socket.sendto": 1, "socket.getaddrinfo": 0}
SIGNALS = {"os.kill", "os.killpg"}
WATCHED = {"open", *CHANGES, *LISTS, *CONNECTS, *SIGNALS}

refusals: list[str] = []  # the first one, since a bot may catch the error and play on


class Access(NamedTuple):
    """Real paths, each with all that lies below it."""

    readable: tuple[str, ...]
    listable: tuple[str, ...]
    use_landlock: bool
    writable: tuple[str, ...] = ()


class RefusedError(PermissionError):
    """The audit hook has refused something. `strerror` says what."""


@cache
def landlock_version() -> int:
    """Return the version of the kernel's Landlock, or 0 if it has none."""
    if sys.platform != "linux":
        return 0
    try:
        return landlock.get_abi_version()
    except (landlock.LandlockError, OSError):  # a container may forbid the call
        return 0


def confine(access: Access) -> None:
    sys.dont_write_bytecode = True
    if access.use_landlock:
        _apply_landlock(access)
    guard = Guard(access)

    def check(event: str, arguments: tuple[Any, ...]) -> None:
        if event in WATCHED and (forbidden := guard.forbidden(event, arguments)):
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
    return f"It tried to {refusals.pop()}, and went on. {WAY_OUT}" if refusals else ""


def _apply_landlock(access: Access) -> None:
    """Use the binding's plain calls, since its builder takes milliseconds in every worker."""
    if sys.platform != "linux":
        return
    version = landlock.get_abi_version()
    known = abi.get_supported_fs(version)
    ruleset = landlock.create_ruleset(
        landlock.RulesetAttr(
            known, abi.get_supported_net(version), abi.get_supported_scope(version)
        )
    )
    read, write = AccessFs.READ_FILE | AccessFs.EXECUTE, AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    folders = set(filter(os.path.isdir, access.readable))
    # The C library keeps the locks and values of `multiprocessing` in /dev/shm.
    locks = AccessFs.READ_FILE | write | AccessFs.MAKE_REG | AccessFs.REMOVE_FILE
    for paths, rights in (
        ([*folders, "/proc/self"], read | AccessFs.READ_DIR),
        (set(access.readable) - folders, read),
        (access.listable, AccessFs.READ_DIR),
        (access.writable, ~(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK)),
        ([os.devnull], read | write),
        (["/dev/shm"], locks),
    ):
        for path in filter(os.path.exists, paths):
            file = os.open(path, os.O_PATH)
            landlock.add_rule(ruleset, landlock.PathBeneathAttr(rights & known, file))
            os.close(file)
    prctl.set_no_new_privs()
    landlock.restrict_self(ruleset, None)
    os.close(ruleset)


class Guard:
    """Judges audit events."""

    def __init__(self, access: Access) -> None:
        shared_memory = f"/dev/shm/pym-{os.getpid()}-"  # `multiprocessing.Value` lives there
        self._writable = (*map(_as_prefix, access.writable), shared_memory)
        own = (*access.readable, f"/proc/{os.getpid()}")
        self._readable = self._writable + tuple(map(_as_prefix, own))
        self._listable = set(map(_as_prefix, access.listable))

    def forbidden(self, event: str, arguments: tuple[Any, ...]) -> str:
        """Return what the event does, if that is forbidden."""
        if event in SIGNALS:
            return "" if _is_own_process(arguments[0]) else "signal another process"
        if event in CONNECTS:
            address = arguments[CONNECTS[event]]
            return "" if self._may_connect(address) else f"use the network ({address!r:.100})"
        if event in CHANGES or (event == "open" and arguments[2] & WRITING):
            paths = (arguments[place] for place in CHANGES.get(event, (0,)))
            return next((f"change {_shown(p)}" for p in paths if not self._may_change(p)), "")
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

    def _may_connect(self, address: Any) -> bool:
        if isinstance(address, str) and os.path.isabs(address):
            return self._may_change(address)
        # On Windows, asyncio connects to itself through `socket.socketpair`.
        return sys._getframe(3).f_code.co_name.endswith("socketpair")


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
