"""Gets each kernel from `fork_server.py`, which is several times as cheap as starting Python."""

import asyncio
import multiprocessing
import os
import socket
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any

from jupyter_client.connect import KernelConnectionInfo
from jupyter_client.provisioning.local_provisioner import LocalProvisioner
from traitlets import Instance

# Without debugpy, ipykernel leaves out its debugger, which is large.
SCRIPT = """
import sys
sys.modules["debugpy"] = None
from rps_widgets.dashboard.fork_server import main
main()
"""


class ForkServer:
    """The dashboard's end of the fork server. If that dies, its kernels live on."""

    def __init__(self) -> None:
        self._start()

    async def fork(self) -> tuple[int, Connection]:
        """Return a new process's id and its lifeline, which each end sees close with the other."""
        try:
            return await self._ask()
        except (EOFError, ConnectionError):
            self._process.kill()
            self.stop()
            self._start()
            return await self._ask()

    def stop(self) -> None:
        """Wait until it has ended, which it does by itself after its last kernel."""
        self._socket.close()
        self._process.wait()

    def _start(self) -> None:
        self._socket, theirs = socket.socketpair()
        # With -P, a `random.py` in the current folder is not imported by mistake.
        command = [sys.executable, "-P", "-c", SCRIPT]
        with theirs:  # in a session of its own, Ctrl-C does not reach it
            self._process = subprocess.Popen(command, stdin=theirs.fileno(), start_new_session=True)

    async def _ask(self) -> tuple[int, Connection]:
        lifeline, theirs = multiprocessing.Pipe()
        with theirs:
            socket.send_fds(self._socket, [b"!"], [theirs.fileno()])
        return await asyncio.to_thread(lifeline.recv), lifeline


class ForkingProvisioner(LocalProvisioner):
    """The kernel is not the dashboard's child, so its lifeline stands for its process."""

    fork_server = Instance(ForkServer)
    process: Any
    pid: Any

    async def launch_kernel(self, cmd: list[str], **options: Any) -> KernelConnectionInfo:
        self.pid, self.process = await self.fork_server.fork()
        self.process.send((cmd[cmd.index("-f") + 1], options["cwd"], options["env"]))
        return self.connection_info

    async def poll(self) -> int | None:
        has_ended = self.process is None or self.process.poll()
        return 0 if has_ended else None

    async def wait(self) -> int:
        while await self.poll() is None:
            await asyncio.sleep(0.01)
        self.process = None  # this closes the lifeline
        return 0

    async def send_signal(self, signum: int) -> None:
        if await self.poll() is None:  # after that, another process may have its id
            with suppress(ProcessLookupError):
                os.killpg(self.pid, signum)
