"""Reads Voila's pool of warm kernels, for which it has no public method."""

from typing import Any


def warm_kernel_ids(kernel_manager: Any) -> list[str]:
    """Return the kernels that Voila has started in advance, and has not yet given to a page."""
    tasks = (task for pool in kernel_manager._pools.values() for task in pool if task.done())
    ids = (task.result()["kernel_id"] for task in tasks if not task.exception())
    return [kernel_id for kernel_id in ids if kernel_id in kernel_manager]
