"""The visitors' kernels: started in advance, and freed when they are abandoned."""

from asyncio import Task
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_server.services.kernels.kernelmanager import AsyncMappingKernelManager
from tornado.websocket import WebSocketClosedError
from traitlets import default
from traitlets.config import Config
from voila.tornado.kernel_websocket_handler import VoilaKernelWebsocketHandler

# A kernel whose tab vanished without a word is freed after this long without a message.
ABANDONED_SECONDS = 180

WARM_KERNELS = 2  # started in advance, each with its page ready to send
REFILL_SECONDS = 5  # by then the visitor's page has loaded, which may need the same processor

# In a crowd, a kernel and the server that reads its output each wait their turn for the processor.
# By default Voila gives output four seconds, and then sends the page without its game.
PATIENCE_SECONDS = 150


class OwnPython(KernelSpecManager):
    """Offers only this Python: a user's `python3` kernel may be one without our package."""

    @default("kernel_dirs")
    def _kernel_dirs_default(self) -> list[str]:
        return []


class Kernels(AsyncMappingKernelManager):
    parent: Any  # the dashboard
    _pools: dict[str, list[Task[Any]]]  # Voila's, which derives its own manager from this one

    async def start_kernel(self, **options: Any) -> Any:  # type: ignore[override]
        # A warm kernel's environment was copied before the dashboard had a port.
        options["env"] = options["env"] | {"RPS_WIDGETS_TABLES": self.parent.own_address}
        return await super().start_kernel(**options)

    async def cull_kernel_if_idle(self, kernel_id: str) -> None:
        # One that is just starting has no activity yet, and asking for it would be an error.
        if kernel_id in self and self.get_kernel(kernel_id).trait_has_value("last_activity"):
            await super().cull_kernel_if_idle(kernel_id)

    def remove_kernel(self, kernel_id: str) -> Any:
        # When a tab closes while its kernel ends, Jupyter keeps its sockets for a return, for ever.
        if kernel_id in self:
            self.stop_buffering(kernel_id)
        return super().remove_kernel(kernel_id)

    @property
    def warm(self) -> list[str]:
        """The ids of the kernels that wait for a visitor."""
        tasks = (task for pool in self._pools.values() for task in pool if task.done())
        ids = (task.result()["kernel_id"] for task in tasks if not task.exception())
        return [kernel_id for kernel_id in ids if kernel_id in self]

    @property
    def in_use(self) -> int:
        return len(self) - len(self.warm)

    def wake(self) -> None:
        """Or a kernel that has waited long would look abandoned while its page is loading."""
        for kernel_id in self.warm:
            kernel: Any = self.get_kernel(kernel_id)
            kernel.last_activity = datetime.now(UTC)


class KernelLine(VoilaKernelWebsocketHandler):  # type: ignore[misc]  # Voila has no types
    async def open(self, kernel_id: str) -> None:
        # A round is several small messages, and TCP would hold some back to bundle them.
        self.set_nodelay(True)
        await super().open(kernel_id)

    def write_message(self, message: Any, binary: bool = False) -> None:
        # A tab can close while a message is on its way, which is no fault to log.
        with suppress(WebSocketClosedError):
            if sent := super().write_message(message, binary):
                sent.add_done_callback(lambda done: done.cancelled() or done.exception())


def settings() -> Config:
    config = Config()
    config.VoilaConfiguration.kernel_spec_manager_class = OwnPython
    config.VoilaConfiguration.multi_kernel_manager_class = Kernels
    config.VoilaConfiguration.preheat_kernel = True
    config.VoilaConfiguration.default_pool_size = WARM_KERNELS
    config.VoilaKernelManager.fill_delay = REFILL_SECONDS
    config.MappingKernelManager.cull_idle_timeout = ABANDONED_SECONDS
    config.MappingKernelManager.cull_interval = ABANDONED_SECONDS // 6
    config.VoilaExecutor.startup_timeout = PATIENCE_SECONDS
    config.VoilaExecutor.iopub_timeout = PATIENCE_SECONDS
    # A restarted kernel holds no game. Left dead, it makes the page say "Connection lost".
    config.KernelRestarter.restart_limit = 0
    return config
