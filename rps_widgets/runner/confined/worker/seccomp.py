"""Lists the system calls that a bot may make on Linux. The kernel refuses all others.

Landlock decides which files a call may use. This filter closes what Landlock does not see:
sockets, modes, owners, times, and other processes' memory, limits and queues. Since it lists
what is allowed, it also closes io_uring, the 32-bit calls, and whatever a later kernel adds.
"""

import errno
import os
import socket
from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from seccompy import Action, ArgCmp, CmpOp, Filter, syscall_nr

LANDLOCK_FOR_TRUNCATE, LANDLOCK_FOR_SIGNALS = 3, 6  # the versions of Linux 6.2 and 6.12

FILES = """
    read write readv writev pread64 pwrite64 preadv pwritev preadv2 pwritev2 lseek sendfile
    copy_file_range splice open openat creat close close_range dup dup2 dup3 flock fsync fdatasync
    fadvise64 truncate ftruncate stat lstat fstat newfstatat statx statfs fstatfs access faccessat
    faccessat2 getdents getdents64 getcwd chdir fchdir umask mkdir mkdirat mknod mknodat rmdir
    rename renameat renameat2 link linkat symlink symlinkat readlink readlinkat unlink unlinkat
"""
MEMORY = "brk mmap mremap munmap mprotect madvise msync mincore membarrier mbind get_mempolicy"
PROCESSES = """
    fork vfork execve execveat exit exit_group wait4 waitid arch_prctl set_tid_address rseq
    set_robust_list setsid setpgid getpid getppid gettid getsid getpgid getpgrp getuid geteuid
    getresuid getgid getegid getresgid getgroups getrlimit setrlimit getrusage getpriority getcpu
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min
    sched_get_priority_max uname sysinfo getrandom
"""
WAITING = """
    futex futex_waitv poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait
    epoll_pwait epoll_pwait2 eventfd eventfd2 pipe pipe2 pause nanosleep clock_nanosleep
    clock_gettime clock_getres gettimeofday time times alarm getitimer setitimer timer_create
    timer_settime timer_gettime timer_delete timerfd_create timerfd_settime timerfd_gettime
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack signalfd4 restart_syscall
"""
SIGNALS = "kill tkill tgkill"
SOCKET_PAIRS = "sendto recvfrom shutdown getsockname getpeername getsockopt setsockopt"

# A filter cannot read a path, so it cannot allow these in the bot's own copy alone. They report
# success and change nothing, since `shutil.copy` and its like fail if they are refused.
IGNORED = """
    chmod fchmod fchmodat fchmodat2 chown fchown lchown fchownat utime utimes futimesat utimensat
"""
# The rest fail with ENOSYS, "no such call", on which the C library tries an older way.
ERRORS = {
    errno.EPERM: """
        socket socketpair bind connect listen clone fcntl prctl prlimit64 setpriority
        sched_setaffinity
    """,
    errno.ENOTTY: "ioctl",
    errno.ENOTSUP: """
        getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr setxattr lsetxattr fsetxattr
        removexattr lremovexattr fremovexattr fallocate
    """,
}

# These numbers are from Linux's headers, and alike on x86_64 and aarch64.
NEW_NAMESPACES, CLONE_PARENT, SOCKET_TYPE = 0x7E020000, 0x8000, 0xF
# Copying a descriptor, its flags, locks and a pipe's size. Leases and signals are left out.
FCNTL_COMMANDS = (*range(8), 36, 37, 38, 1030, 1031, 1032)
IOCTL_COMMANDS = (0x541B, 0x5421, 0x5450, 0x5451)  # FIONREAD, FIONBIO, FIONCLEX, FIOCLEX
PRCTL_OPTIONS = (1, 15, 16)  # PR_SET_PDEATHSIG, PR_SET_NAME, PR_GET_NAME


def apply(landlock_version: int) -> None:
    """Filter the calls of this process and of all that it starts, for good."""
    if landlock_version < LANDLOCK_FOR_SIGNALS:
        _filter_for_old_landlock(landlock_version).load()
    main_filter().load()


@cache
def main_filter() -> Filter:
    rules = Filter(default=Action.ERRNO | errno.ENOSYS)
    for call in _calls(FILES, MEMORY, PROCESSES, WAITING, SIGNALS, SOCKET_PAIRS):
        rules.allow(call)
    _allow_harmless_uses(rules)
    # `Path.touch` makes a missing file only if setting its time to now has failed.
    rules.errno("utimensat", errno.EPERM, args=[ArgCmp(1, CmpOp.NE, 0), ArgCmp(2, CmpOp.EQ, 0)])
    for error, names in (ERRORS | {0: IGNORED}).items():
        for call in _calls(names):
            rules.errno(call, error)
    _ = rules.program  # this compiles it, which the fork server does once for all its workers
    return rules


def _allow_harmless_uses(rules: Filter) -> None:
    # asyncio needs a pair of streams. A pair for datagrams could send to any address.
    streams = [_argument(0, socket.AF_UNIX), _argument(1, socket.SOCK_STREAM, SOCKET_TYPE)]
    rules.allow("socketpair", args=streams)
    rules.allow("clone", args=[_argument(0, 0, NEW_NAMESPACES | CLONE_PARENT)])
    for call in ("prlimit64", "sched_setaffinity"):
        rules.allow(call, args=[_argument(0, 0)])  # process 0 is the caller
    rules.allow("setpriority", args=[_argument(0, os.PRIO_PROCESS), _argument(1, 0)])
    for call, index, values in (
        ("fcntl", 1, FCNTL_COMMANDS),
        ("ioctl", 1, IOCTL_COMMANDS),
        ("prctl", 0, PRCTL_OPTIONS),
    ):
        for value in values:
            rules.allow(call, args=[_argument(index, value)])


def _filter_for_old_landlock(version: int) -> Filter:
    """Close what this Landlock leaves open. A bot then cannot signal even its own children."""
    rules = Filter(default=Action.ALLOW)
    for call in _calls(SIGNALS):
        rules.allow(call, args=[_argument(0, os.getpid())])
        rules.errno(call, errno.EPERM)
    if version < LANDLOCK_FOR_TRUNCATE:
        rules.errno("truncate", errno.EPERM)
        # Linux also empties a file that is opened with O_TRUNC but not for writing.
        for name, index in (("open", 1), ("openat", 2)):
            for call in _calls(name):
                for mode in (os.O_RDONLY, os.O_ACCMODE):
                    flags = _argument(index, mode | os.O_TRUNC, os.O_ACCMODE | os.O_TRUNC)
                    rules.errno(call, errno.EPERM, args=[flags])
    return rules


def _calls(*lists: str) -> Iterator[int]:
    for name in " ".join(lists).split():
        with suppress(ValueError):  # aarch64 lacks the older calls, such as `open`
            yield syscall_nr(name)


def _argument(index: int, value: int, bits: int = 0xFFFFFFFF) -> ArgCmp:
    """Match these bits of an argument. The kernel ignores the upper half of an `int`."""
    return ArgCmp(index, CmpOp.MASKED_EQ, value, bits)
