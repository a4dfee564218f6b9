import asyncio
import os

from traitlets.config import Configurable
from voila.execute import VoilaExecutor

from rps_widgets.dashboard import kernels


class Host(Configurable):
    own_address = "http://127.0.0.1:1"


def test_a_tab_that_closes_while_its_kernel_ends_leaves_no_socket_open(tmp_path):
    async def visit():
        own = {"kernel_spec_manager": kernels.OwnPython(), "connection_dir": str(tmp_path)}
        manager = kernels.Kernels(parent=Host(), **own)
        kernel_id = await manager.start_kernel(env=os.environ | {"IPYTHONDIR": str(tmp_path)})
        line = manager.get_kernel(kernel_id).connect_shell()
        ending = asyncio.create_task(manager.shutdown_kernel(kernel_id, now=True))
        await asyncio.sleep(0)
        manager.start_buffering(kernel_id, "tab", {"shell": line})  # as a closing websocket does
        await ending
        return line

    assert asyncio.run(visit()).closed()


def test_a_crowded_server_waits_for_a_kernel_and_its_output():
    executor = VoilaExecutor(None, config=kernels.settings())
    assert executor.startup_timeout == executor.iopub_timeout == kernels.PATIENCE_SECONDS
    assert 60 < kernels.PATIENCE_SECONDS < kernels.ABANDONED_SECONDS
