"""Measures what a worker uses, together with all that it has started."""

import ctypes
import os
import re
import sys
import time
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil

# Only Linux tells a process that waits for a free core from one that waits for something else.
CAN_SEE_RUNNING = sys.platform == "linux"
COUNTS_ENDED_CHILDREN = sys.platform == "linux"  # it adds their time to their parent's
NANOSECONDS_PER_APPLE_TICK = 125 / 3
RUNNING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
# Asked for another process's time, Wine answers with the caller's. Its threads' times are right.
IS_WINE = sys.platform == "win32" and hasattr(ctypes.CDLL("ntdll"), "wine_get_version")
WAITING_FUNCTIONS = re.compile(b"futex|poll|select")  # these are the names in Linux's kernel

Family = list[psutil.Process]


def families(pids: Collection[int]) -> dict[int, Family]:
    """Return each of these descendants of ours with all its own descendants, by its id."""
    ancestor, found = {pid: pid for pid in pids}, defaultdict(list)
    for process in psutil.Process().children(recursive=True):  # a parent comes before its children
        with suppress(psutil.Error, KeyError):
            ancestor[process.pid] = ancestor.get(process.pid) or ancestor[process.ppid()]
            found[ancestor[process.pid]].append(process)
    return found


class CpuClock:
    """Counts the processor time of one worker's family, with the members that have ended."""

    def __init__(self) -> None:
        self._last_seen: dict[psutil.Process, float] = {}

    def seconds(self, family: Family) -> float:
        seen = {}
        for process in family:
            with suppress(psutil.Error):
                seen[process] = _cpu_seconds(process)
        if not COUNTS_ENDED_CHILDREN:
            seen = self._last_seen = self._last_seen | seen
        return sum(seen.values())


def _cpu_seconds(process: psutil.Process) -> float:
    if IS_WINE:
        return sum(thread.user_time + thread.system_time for thread in process.threads())
    return sum(process.cpu_times()[:4]) * _cpu_time_scale()


@cache
def _cpu_time_scale() -> float:
    """Under an Intel Python on Apple Silicon, psutil takes ticks for nanoseconds (psutil#2411)."""
    is_too_low = sum(psutil.Process().cpu_times()[:2]) * 10 < time.process_time()
    return NANOSECONDS_PER_APPLE_TICK if is_too_low else 1


def memory_bytes(family: Family) -> int:
    total = 0
    for process in family:
        with suppress(psutil.Error):
            total += process.memory_info().rss
    return total


def is_running(family: Family) -> bool:
    """Return whether any thread is known to be on a core, or to wait for a core or the disk."""
    for process in family if CAN_SEE_RUNNING else ():
        with suppress(psutil.Error):
            if any(psutil.Process(thread.id).status() in RUNNING for thread in process.threads()):
                return True
    return False


def is_waiting_alone(pid: int) -> bool:
    """Return whether a process waits for an event, with no thread or child that could cause it."""
    task = Path(f"/proc/{pid}/task/{pid}")

    def is_waiting() -> bool:
        return bool(WAITING_FUNCTIONS.search((task / "wchan").read_bytes()))

    def is_alone() -> bool:
        return len(list(task.parent.iterdir())) == 1 and not (task / "children").read_bytes()

    with suppress(OSError):  # only Linux has these files
        return is_waiting() and is_alone() and is_waiting()  # a child may have just ended
    return False


def deleted_bytes(family: Family) -> int:
    """Return the size of the open files that have no name, as `TemporaryFile` makes on Linux."""
    sizes: dict[int, int] = {}
    for process in family:
        with suppress(OSError), os.scandir(f"/proc/{process.pid}/fd") as files:
            statuses = [file.stat() for file in files]
            sizes |= {file.st_ino: file.st_size for file in statuses if file.st_nlink == 0}
    return sum(sizes.values())


def disk_use(folder: Path) -> tuple[int, int]:
    """Return the number of files and folders below a folder, and their bytes."""
    count = size = 0
    waiting = [str(folder)]
    while waiting:
        with suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                count += 1
                if entry.is_dir(follow_symlinks=False):
                    waiting.append(entry.path)
                else:  # on Windows, the entry's own size is stale while the file is open
                    size += os.lstat(entry.path).st_size
    return count, size


def kill(family: Family) -> None:
    for process in family:
        with suppress(psutil.Error):
            process.kill()
