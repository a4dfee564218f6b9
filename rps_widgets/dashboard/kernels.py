"""The visitors' kernels: started on arrival, and freed when they are abandoned."""

import asyncio
import os
import time
from functools import cached_property
from typing import Any

import zmq
from jupyter_client.kernelspec import KernelSpec, KernelSpecManager
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from traitlets import default
from traitlets.config import Config

from rps_widgets.dashboard.provisioner import ForkingProvisioner
from rps_widgets.dashboard.visits import Visits
from rps_widgets.server.client.background import DASHBOARDS_TABLES
from rps_widgets.server.versions import SAFE_ON_WINDOWS, outdated

# A kernel is freed after this long with no page, in case its tab's shutdown request was lost.
ABANDONED_SECONDS = 180

# Further requests are queued, and start no kernel if they disconnect meanwhile.
MAX_STARTING_KERNELS = 4


class OwnPythonKernelSpecs(KernelSpecManager):
    """Offers only this Python: a user's `python3` kernel may be one without our package."""

    @default("kernel_dirs")
    def _kernel_dirs_default(self) -> list[str]:
        return []

    def get_kernel_spec(self, kernel_name: str) -> KernelSpec:
        spec = super().get_kernel_spec(kernel_name)
        # Jupyter interrupts a kernel before it ends it. A signal would make one that is still
        # starting print a traceback, and a message does not.
        spec.interrupt_mode = "message"
        return spec


class Kernels(AsyncMappingKernelManager):
    parent: Any  # the dashboard

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.starting = asyncio.Semaphore(MAX_STARTING_KERNELS)
        self.sockets: dict[str, Any] = {}  # each page's websocket, by the kernel's id
        self.unattended_since: dict[str, float] = {}  # for each kernel without a socket
        self._launching = asyncio.Lock()
        self._ending: dict[str, asyncio.Task[None]] = {}
        # ZeroMQ's own limit of 1,023 sockets would be reached at about 200 visitors.
        self.context.set(zmq.MAX_SOCKETS, self.context.get(zmq.SOCKET_LIMIT))

    @cached_property
    def visits(self) -> Visits:
        return Visits(self.parent.capacity.visitors, self._end_kernel)

    async def launch(self) -> str:
        """Start a kernel for a visitor, and return its id."""
        environment = os.environ | {DASHBOARDS_TABLES: self.parent.own_address}
        async with self._launching:
            return await self.start_kernel(cwd=self.root_dir, env=environment)

    def note_unattended(self, kernel_id: str) -> None:
        if kernel_id in self:
            self.unattended_since[kernel_id] = time.monotonic()

    def pre_start_kernel(self, kernel_name: str | None, kwargs: Any) -> Any:
        kernel, kernel_name, kernel_id = super().pre_start_kernel(kernel_name, kwargs)
        if fork_server := self.parent.fork_server:
            kernel.provisioner = ForkingProvisioner(
                fork_server=fork_server,
                kernel_id=kernel_id,
                kernel_spec=kernel.kernel_spec,
                parent=kernel,
            )
        return kernel, kernel_name, kernel_id

    def start_watching_activity(self, kernel_id: str) -> None:
        """Do not watch. Jupyter would parse each of a kernel's messages, only to note the time."""

    async def cull_kernel_if_idle(self, kernel_id: str) -> None:
        since = self.unattended_since.get(kernel_id)
        if since and time.monotonic() - since > self.cull_idle_timeout:
            self._end_kernel(kernel_id)

    async def kill_all(self) -> None:
        """Kill every kernel, even one that is still starting, and let no other start."""
        await self._launching.acquire()
        kernels: list[Any] = [self.get_kernel(kernel_id) for kernel_id in self.list_kernel_ids()]
        for kernel in kernels:
            kernel.stop_restarter()
            await kernel.provisioner.kill()
        await asyncio.gather(*(kernel.provisioner.wait() for kernel in kernels))

    def remove_kernel(self, kernel_id: str) -> Any:
        if socket := self.sockets.get(kernel_id):
            socket.drop("the kernel has ended")
        self.unattended_since.pop(kernel_id, None)
        removed = super().remove_kernel(kernel_id)
        self.visits.end_by_kernel(kernel_id)
        return removed

    def _end_kernel(self, kernel_id: str) -> None:
        """Kill a kernel. It holds nothing to save, and its place may be wanted at once."""

        async def kill() -> None:
            try:
                if kernel_id in self:
                    await self.shutdown_kernel(kernel_id, now=True)
            finally:
                del self._ending[kernel_id]

        if kernel_id in self and kernel_id not in self._ending:
            self._ending[kernel_id] = asyncio.create_task(kill())


def settings() -> Config:
    config = Config()
    config.VoilaConfiguration.kernel_spec_manager_class = OwnPythonKernelSpecs
    config.VoilaConfiguration.multi_kernel_manager_class = Kernels
    config.MappingKernelManager.cull_idle_timeout = ABANDONED_SECONDS
    config.MappingKernelManager.cull_interval = ABANDONED_SECONDS // 6
    # Jupyter would keep an absent page's messages without limit. A page that returns asks anew.
    config.MappingKernelManager.buffer_offline_messages = False
    # Kernels are not restarted, since the game would be gone. The page says "Connection lost".
    config.KernelRestarter.restart_limit = 0
    if os.name == "posix":
        # Other users of the machine could listen to a kernel's TCP ports, but not to these files.
        config.KernelManager.transport = "ipc"
        config.Voila.connection_dir_root = "/tmp"  # macOS's own is too long for a socket's path
    elif zmq.has("curve") and not outdated(SAFE_ON_WINDOWS):
        # Windows has only TCP, about which each kernel warns unless it is encrypted.
        config.MappingKernelManager.transport_encryption = "auto"
    return config
