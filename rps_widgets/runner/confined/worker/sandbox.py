"""The kernel's sandbox on Linux, which holds a worker and all that it starts.

Landlock keeps them to their own files, and the filter in `seccomp.py` closes the rest.
"""

import os
import sys
from functools import cache
from typing import NamedTuple

if sys.platform == "linux":
    import py_landlock as landlock
    import seccompy
    from py_landlock import AccessFs, abi, prctl

    from rps_widgets.runner.confined.worker import seccomp


class Access(NamedTuple):
    """Real paths, each with all that lies below it."""

    readable: tuple[str, ...]
    listable: tuple[str, ...]
    landlock_version: int = 0  # with 0, the kernel's sandbox is not used
    writable: tuple[str, ...] = ()


@cache
def usable_landlock_version() -> int:
    """Return the version of the kernel's Landlock, or 0 unless the seccomp filter works too."""
    # The filter knows the calls of 64-bit programs only.
    if sys.platform != "linux" or sys.maxsize < 2**32:
        return 0
    try:
        has_filter = seccompy.action_supported(seccompy.Action.ERRNO) and seccomp.main_filter()
        return landlock.get_abi_version() if has_filter else 0
    except (landlock.LandlockError, OSError):  # a container may forbid the calls
        return 0


def confine(access: Access) -> None:
    if sys.platform != "linux" or not access.landlock_version:
        return
    # These are the binding's plain calls, since its builder takes milliseconds in every worker.
    version = abi.ABIVersion(access.landlock_version)
    known = abi.get_supported_fs(version)
    ruleset = landlock.create_ruleset(
        landlock.RulesetAttr(
            known, abi.get_supported_net(version), abi.get_supported_scope(version)
        )
    )
    read, write = AccessFs.READ_FILE | AccessFs.EXECUTE, AccessFs.WRITE_FILE | AccessFs.TRUNCATE
    folders = set(filter(os.path.isdir, access.readable))
    for paths, rights in (
        ([*folders, "/proc/self"], read | AccessFs.READ_DIR),
        (set(access.readable) - folders, read),
        (access.listable, AccessFs.READ_DIR),
        (access.writable, ~(AccessFs.MAKE_CHAR | AccessFs.MAKE_BLOCK)),
        ([os.devnull], read | write),
    ):
        for path in filter(os.path.exists, paths):
            file = os.open(path, os.O_PATH)
            landlock.add_rule(ruleset, landlock.PathBeneathAttr(rights & known, file))
            os.close(file)
    prctl.set_no_new_privs()
    landlock.restrict_self(ruleset, None)
    os.close(ruleset)
    seccomp.apply(access.landlock_version)
