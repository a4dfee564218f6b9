"""Measures what a worker uses, together with all that it has started."""

import os
import sys
from collections import defaultdict
from collections.abc import Collection
from contextlib import suppress

import psutil

# Only Linux tells a process that waits for a free core from one that waits for something else.
CAN_SEE_RUNNING = sys.platform == "linux"
RUNNING = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)

Family = list[psutil.Process]


def families(pids: Collection[int]) -> dict[int, Family]:
    """Return each of these descendants of ours with all its own descendants, by its id."""
    ancestor, found = {pid: pid for pid in pids}, defaultdict(list)
    for process in psutil.Process().children(recursive=True):  # a parent comes before its children
        with suppress(psutil.Error, KeyError):
            ancestor[process.pid] = ancestor.get(process.pid) or ancestor[process.ppid()]
            found[ancestor[process.pid]].append(process)
    return found


def cpu_seconds(family: Family) -> float:
    seconds = 0.0
    for process in family:
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])  # with that of the children that have ended
    return seconds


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
            if any(psutil.Process(one.id).status() in RUNNING for one in process.threads()):
                return True
    return False


def disk_use(folder: str) -> tuple[int, int]:
    """Return the number of files and folders below a folder, and their bytes."""
    count = size = 0
    waiting = [folder]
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
