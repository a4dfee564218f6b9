"""Helpers for tests that need real programs."""

import contextlib
import itertools
import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import time
from dataclasses import dataclass
from pathlib import Path

import psutil
import pytest

ROOT = Path(__file__).parents[1]
PATIENCE = int(os.environ.get("PATIENCE", 90))  # seconds; only a failing test waits this long

# nbgrader is installed for one test of grading, and its extensions slow every server's start.
WITHOUT_NBGRADER = [
    f"--ServerApp.jpserver_extensions=nbgrader.server_extensions.{name}=False"
    for name in ("formgrader", "validate_assignment", "assignment_list", "course_list")
]

# Each test process has ports of its own, below those that the system hands out to anybody.
PORTS_EACH = 200
FIRST_PORT = 11_000 + os.getpid() % 100 * PORTS_EACH
_own_ports = itertools.cycle(range(FIRST_PORT, FIRST_PORT + PORTS_EACH))


posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX's signals or limits")
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="reads another process's limits")


def require(program, install_command):
    """Return a program's path. Without it the test is skipped, or fails when CI is set."""
    path = shutil.which(program)
    if path is None:
        reason = f"needs {program}: {install_command}"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return path


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "gave up waiting"
        time.sleep(0.05)
    return result


def example_in(page):
    """Return the first Python example on a page of the manual."""
    return (ROOT / "docs" / page).read_text("utf-8").split("```python")[1].split("```")[0]


def command(name):
    """Return the path of a command that was installed for the running Python."""
    return shutil.which(name, path=sysconfig.get_path("scripts"))


def with_open_files(soft, hard, *arguments):
    """Return a command line that runs under these limits on open files, if there are any."""
    if sys.platform == "win32":
        return list(arguments)
    script = f'ulimit -Sn {soft} && ulimit -Hn {hard} && exec "$@"'
    return ["sh", "-c", script, "sh", *arguments]


def free_port():
    """Return a port that stays free while a server starts."""
    for port in itertools.islice(_own_ports, PORTS_EACH):
        with contextlib.suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
    raise OSError(f"no port is free from {FIRST_PORT} on")


def command_line(process):
    with contextlib.suppress(psutil.Error):  # another visitor's kernel may just be ending
        return " ".join(process.cmdline())
    return ""


def has_ended(process):
    """An orphan stays a zombie until the system gets round to it, which in a container is never."""
    with contextlib.suppress(psutil.NoSuchProcess):
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    return True


def socket_paths(process):
    """A forked kernel has its parent's command line, but its id is in its sockets' paths."""
    with contextlib.suppress(psutil.Error):
        if sys.platform == "linux":
            return " ".join(unix.laddr for unix in process.net_connections("unix"))
    return ""


@dataclass
class Server:
    process: subprocess.Popen
    port: int
    log: Path

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/"

    def fork_servers(self):
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if "dashboard.fork_server" in command_line(child)]

    def kernels(self):
        # On Windows the process is a launcher, and the server is its child.
        processes = psutil.Process(self.process.pid).children(recursive=True)
        forked = {kernel for parent in self.fork_servers() for kernel in parent.children()}
        return forked | {process for process in processes if "ipykernel" in command_line(process)}

    def kernel(self, kernel_id):
        return next(
            kernel
            for kernel in self.kernels()
            if kernel_id in command_line(kernel) or kernel_id in socket_paths(kernel)
        )

    def kernel_of(self, page):
        config = json.loads(page.locator("#jupyter-config-data").text_content())
        return self.kernel(config["kernelId"])

    def is_listening(self):
        assert self.process.poll() is None, self.log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0


def stop(process, kill=False):
    """End a server. On Windows that takes killing it, and the launcher whose child it is."""
    if sys.platform == "win32" and process.poll() is None:
        # The kernels go first, or each would report that its parent has gone.
        for child in reversed(psutil.Process(process.pid).children(recursive=True)):
            with contextlib.suppress(psutil.NoSuchProcess):
                child.kill()
                child.wait(PATIENCE)
    (process.kill if kill else process.terminate)()
    process.wait(PATIENCE)


@contextlib.contextmanager
def serve(arguments, folder, flags=("--no-browser",), **environment):
    """Run a server in `folder`, on a free port and without the user's Jupyter settings."""
    private = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    private += ("RPS_WIDGETS_DATA",)
    env = os.environ | {name: str(folder / f".{name}") for name in private} | environment
    port = free_port()
    with running([*arguments, *flags, f"--port={port}"], port, folder, env) as server:
        yield server


@contextlib.contextmanager
def running(arguments, port, folder, env=None):
    log = folder / "server.log"
    with log.open("w") as output:
        process = subprocess.Popen(arguments, cwd=folder, env=env, stdout=output, stderr=output)
    try:
        server = Server(process, port, log)
        wait_until(server.is_listening)
        yield server
    finally:
        stop(process)
