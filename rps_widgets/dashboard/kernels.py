"""The visitors' kernels: started in advance, and freed when they are abandoned."""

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

from rps_widgets.dashboard.adapters.kernel_manager import has_started, kill_processes
from rps_widgets.dashboard.visits import Visits
from rps_widgets.server.versions import SAFE_ON_WINDOWS, outdated
from rps_widgets.server.websocket import BoundedWebSocket

# A kernel is freed after this long with no page, in case its tab's shutdown request was lost.
ABANDONED_SECONDS = 180

WARM_KERNELS = 2  # started in advance, each with its page ready to send
# A warm kernel is replaced after this delay, so that it does not slow the page that is loading.
REFILL_SECONDS = 5
# Further requests are queued, and start no kernel if they disconnect meanwhile.
MAX_STARTING_KERNELS = 4

# This timeout is long, because kernels start slowly when many visitors arrive at once. Voila's
# default of four seconds would send the page without its game.
STARTUP_SECONDS = 150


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
        self.sockets: dict[str, BoundedWebSocket] = {}  # by the kernel's id
        self.unattended_since: dict[str, float] = {}  # when each kernel's socket closed
        self._launching = asyncio.Lock()
        self._ending: dict[str, asyncio.Task[None]] = {}
        # ZeroMQ's own limit of 1,023 sockets would be reached at about 170 visitors.
        self.context.set(zmq.MAX_SOCKETS, self.context.get(zmq.SOCKET_LIMIT))

    @cached_property
    def visits(self) -> Visits:
        return Visits(self.parent.capacity.visitors, self._end_kernel)

    async def start_kernel(self, **options: Any) -> Any:  # type: ignore[override]
        # A warm kernel's environment was copied before the dashboard had a port.
        options["env"] = options["env"] | {"RPS_WIDGETS_TABLES": self.parent.own_address}
        async with self._launching:
            return await super().start_kernel(**options)

    async def kill_all(self) -> None:
        """Kill every kernel, and let no other start."""
        await self._launching.acquire()
        await kill_processes(self)

    async def cull_kernel_if_idle(self, kernel_id: str) -> None:
        # Jupyter counts a kernel's own messages as activity, even if no page is there for them.
        since = self.unattended_since.get(kernel_id)
        if since and time.monotonic() - since > self.cull_idle_timeout:
            self._end_kernel(kernel_id)
        if has_started(self, kernel_id) and kernel_id not in self._ending:
            await super().cull_kernel_if_idle(kernel_id)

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
    config.VoilaConfiguration.preheat_kernel = True
    config.VoilaConfiguration.default_pool_size = WARM_KERNELS
    config.VoilaKernelManager.fill_delay = REFILL_SECONDS
    config.MappingKernelManager.cull_idle_timeout = ABANDONED_SECONDS
    config.MappingKernelManager.cull_interval = ABANDONED_SECONDS // 6
    # Jupyter would keep an absent page's messages without limit. A page that returns asks anew.
    config.MappingKernelManager.buffer_offline_messages = False
    config.VoilaExecutor.startup_timeout = STARTUP_SECONDS
    config.VoilaExecutor.iopub_timeout = STARTUP_SECONDS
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
