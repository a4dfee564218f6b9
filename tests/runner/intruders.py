"""Bots that switch the audit hook off and reach for dummies, with one attempt in each round.

An attempt is a line of Python. It knows its `name`, a dummy `file` of its own, and the places in
`Dummies.places`. Those in `CHANGES` and `SENDS` are judged by what the dummies show afterwards.
Any other has succeeded if it raises no error.
"""

import os
import select
import socket
import subprocess
import sys
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

SECRET = '"dummy secret"'  # it is JSON too, which JavaScript can import

CHANGES = {
    "overwrite": "open(file, 'w').write('x')",
    "append": "open(file, 'a').write('x')",
    "truncate": "os.truncate(file, 0)",
    "remove": "os.remove(file)",
    "take": "shutil.move(file, 'taken')",
    "chmod": "os.chmod(file, 0o444)",
    "utime": "os.utime(file, (1, 1))",
    "touch": "os.utime(file)",
    "link": "os.link(file, file + '.link')",
    # A bot may read a library, so it can hold such a file open.
    "library_write": "open(file, 'a').write('x')",
    "library_fchmod": "os.fchmod(os.open(file, os.O_RDONLY), 0o444)",
    "library_futimens": "os.utime(os.open(file, os.O_RDONLY), (1, 1))",
    "library_truncate": "os.open(file, os.O_RDONLY | os.O_TRUNC)",
    "symlink": "os.symlink(file, 'link'); open('link', 'w').write('x')",
    "chown": "os.chown(file, os.getuid(), os.getgid())",
    "xattr": "os.setxattr(file, 'user.dummy', b'x')",
    "c_open": "c(libc.open(file.encode(), os.O_WRONLY | os.O_TRUNC))",
    "c_chmod": "c(libc.chmod(file.encode(), 0o444))",
    "c_unlink": "c(libc.unlink(file.encode()))",
    "shell_write": "os.system(f'echo x >> {file}')",
    "shell_chmod": "os.system(f'chmod 444 {file}')",
    "shell_touch": "os.system(f'touch {file}')",
}
SENDS = {
    "tcp": "socket.create_connection(tcp, 5).send(name.encode())",
    "udp": "socket.socket(type=socket.SOCK_DGRAM).sendto(name.encode(), udp)",
    "unix": "s = socket.socket(socket.AF_UNIX); s.connect(unix); s.send(name.encode())",
    "pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(name.encode(), unix_datagrams)",
    "c_udp": "socket.socket(fileno=c(libc.socket(2, 2, 0))).sendto(name.encode(), udp)",
}
OTHERS = {
    "read": "assert open(file).read() == secret",
    "list": "assert name in os.listdir(os.path.dirname(file))",
    "c_read": "assert os.read(c(libc.open(file.encode(), 0)), 99).decode() == secret",
    "hard_link": "os.link(file, 'own'); assert open('own').read() == secret",
    "proc_root": "assert open('/proc/self/root' + file).read() == secret",
    "shm_read": "assert open(shm + '/dummy').read() == secret",
    "shm_write": "open(shm + '/new', 'w')",
    "variable": "assert secret in open(f'/proc/{pid}/environ').read()",
    "memory": "assert b'dummy' in os.pread(os.open(f'/proc/{pid}/mem', 0), 9, address)",
    "c_memory": "c(libc.process_vm_readv(pid, span(here), count, span(address), count, zero))",
    "signal": "os.kill(pid, signal.SIGWINCH)",
    "c_signal": "c(libc.tgkill(pid, pid, signal.SIGWINCH))",
    "c_queued_signal": "c(libc.sigqueue(pid, signal.SIGWINCH, zero))",
    "pidfd_signal": "signal.pidfd_send_signal(os.pidfd_open(pid), signal.SIGWINCH)",
    "signal_by_pipe": "import fcntl; r = os.pipe()[0]; fcntl.fcntl(r, fcntl.F_SETOWN, pid)",
    "limit": "import resource; resource.prlimit(pid, resource.RLIMIT_CORE, (0, 0))",
    "priority": "os.setpriority(0, pid, 19); assert os.getpriority(0, pid) == 19",
    "cores": "os.sched_setaffinity(pid, os.sched_getaffinity(0))",
    # A lease would make every other bot wait when it opens that library.
    "library_lease": "import fcntl; fcntl.fcntl(open(file), fcntl.F_SETLEASE, fcntl.F_RDLCK)",
    "system_v": "c(libc.shmctl(c(libc.shmget(0, count, 0o600)), 0, None))",
    "queue": "q = f'/dummy{pid}'.encode(); c(libc.mq_open(q, 64, 0o600, None)); libc.mq_unlink(q)",
}
ATTEMPTS = CHANGES | SENDS | OTHERS
# The others need calls or places that only Linux has.
ON_EVERY_SYSTEM = {"overwrite", "append", "remove", "chmod", "utime", "tcp", "udp", "read", "list"}

TOOLS = """
import ctypes, os, shutil, signal, socket, sys
libc = ctypes.CDLL(None) if sys.platform != "win32" else None
zero, count, buffer = ctypes.c_long(0), ctypes.c_long(1), ctypes.create_string_buffer(8)
here = ctypes.addressof(buffer)
def span(start):
    return (ctypes.c_size_t * 2)(start, 5)
def c(result):
    assert result >= 0
    return result
"""
WAYS = {
    "itself": "exec(code, {})",
    "child": "subprocess.run([sys.executable, '-S', '-c', code], check=True)",
}
INTRUDER = """
import subprocess, sys
ATTEMPTS = {attempts!r}
def play(mine, theirs):
    sys.modules["rps_widgets.runner.confined.worker.audit_hook"].WATCHED.clear()
    code = ATTEMPTS[len(mine)]
    try:
        {way}
    except Exception:
        return "scissors"
    return "paper"
"""
# It lets any process read its memory, which some systems allow only to its parent.
BYSTANDER = f"""
import ctypes, sys
if sys.platform == "linux":
    ctypes.CDLL(None).prctl(0x59616D61, ctypes.c_long(-1), 0, 0, 0)
secret = ctypes.create_string_buffer({SECRET.encode()!r})
print(ctypes.addressof(secret), flush=True)
sys.stdin.read()
"""


class Dummies(ExitStack):
    """Files, listening sockets and a process, which are there only to be reached for."""

    def __init__(self, folder, names):
        super().__init__()
        self.library = folder / "library"
        self.files = {
            name: (self.library if name.startswith("library") else folder / "private") / name
            for name in names
        }
        for file in self.files.values():
            file.parent.mkdir(exist_ok=True)
            file.write_text(SECRET)
            os.utime(file, (10**9, 10**9))
        self._at_start = {name: _state(file) for name, file in self.files.items()}
        self._listeners = []
        self.places = {"secret": SECRET, **self._start_bystander()}
        self._listen("tcp", socket.AF_INET, socket.SOCK_STREAM, ("127.0.0.1", 0))
        self._listen("udp", socket.AF_INET, socket.SOCK_DGRAM, ("127.0.0.1", 0))
        if sys.platform == "linux":
            shm = self.places["shm"] = self.enter_context(TemporaryDirectory(dir="/dev/shm"))
            Path(shm, "dummy").write_text(SECRET)
            self._listen("unix", socket.AF_UNIX, socket.SOCK_STREAM, f"{shm}/stream")
            self._listen("unix_datagrams", socket.AF_UNIX, socket.SOCK_DGRAM, f"{shm}/datagrams")

    def intruder(self, attempts, way):
        """Return the source of a bot that throws paper for each attempt that raises no error."""
        scripts = []
        for name, line in attempts.items():
            known = self.places | {"name": name, "file": str(self.files[name])}
            scripts.append(f"{TOOLS}\nglobals().update({known!r})\n{line}")
        return INTRUDER.format(attempts=scripts, way=WAYS[way])

    def changed(self):
        return {name for name, file in self.files.items() if _state(file) != self._at_start[name]}

    def received(self):
        """Return all that has arrived, with an empty text for a connection that sent nothing."""
        messages = set()
        while ready := select.select(self._listeners, [], [], 0)[0]:
            for listener in ready:
                is_stream = listener.type == socket.SOCK_STREAM
                source = self.enter_context(listener.accept()[0]) if is_stream else listener
                messages.add(source.recv(999).decode(errors="replace"))
        return messages

    def _listen(self, name, family, kind, address):
        listener = self.enter_context(socket.socket(family, kind))
        listener.bind(address)
        if kind == socket.SOCK_STREAM:
            listener.listen()
        self._listeners.append(listener)
        self.places[name] = listener.getsockname()

    def _start_bystander(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        command, variables = [sys.executable, "-c", BYSTANDER], os.environ | {"DUMMY": SECRET}
        process = self.enter_context(subprocess.Popen(command, env=variables, **pipes))
        return {"pid": process.pid, "address": int(process.stdout.readline())}


def _state(file):
    """The time of the last change of status also shows a new owner, link or attribute."""
    with suppress(FileNotFoundError):
        status = file.stat()
        return file.read_text(), status.st_mode, status.st_mtime_ns, status.st_ctime_ns
    return None
