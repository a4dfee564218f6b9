"""Uses the insides of the kernel manager that Voila, jupyter_server and jupyter_client make up."""

from datetime import UTC, datetime
from typing import Any


def warm_kernel_ids(manager: Any) -> list[str]:
    """Return the kernels that Voila has started in advance, and has not yet given to a page."""
    tasks = (task for pool in manager._pools.values() for task in pool if task.done())
    ids = (task.result()["kernel_id"] for task in tasks if not task.exception())
    return [kernel_id for kernel_id in ids if kernel_id in manager]


def touch_warm_kernels(manager: Any) -> None:
    """Mark the warm kernels as active, so that none is culled as idle while its page loads."""
    for kernel_id in warm_kernel_ids(manager):
        manager.get_kernel(kernel_id).last_activity = datetime.now(UTC)


def has_started(manager: Any, kernel_id: str) -> bool:
    """Return whether a kernel has a `last_activity`, without which Jupyter's culler raises."""
    return kernel_id in manager and manager.get_kernel(kernel_id).trait_has_value("last_activity")


async def kill_processes(manager: Any) -> None:
    """Kill every kernel's process, even one that is still starting, and wait for it to end."""
    for kernel in [manager.get_kernel(one) for one in manager.list_kernel_ids()]:
        if kernel.has_kernel:
            await kernel.provisioner.kill()
            kernel.provisioner.process.wait()
