"""The system's limit on open files, of which every socket takes one."""

import sys
from contextlib import suppress

SPARE = 40  # for the database, the log, imports and the event loop


def reserve(wanted: int) -> int:
    """Raise this process's limit toward `wanted` sockets, and return how many it can open."""
    if sys.platform == "win32":  # its only limit is the one that `event_loop.py` gets around
        return wanted
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return wanted
    target = wanted + SPARE if hard == resource.RLIM_INFINITY else min(wanted + SPARE, hard)
    if target > soft:
        with suppress(ValueError, OSError):  # macOS has a lower ceiling than its hard limit says
            resource.setrlimit(resource.RLIMIT_NOFILE, (target, hard))
            soft = target
    return min(wanted, max(soft - SPARE, 0))
