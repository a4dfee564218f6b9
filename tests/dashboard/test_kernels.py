import signal
import sys
from datetime import UTC, datetime
from pathlib import Path
from urllib.request import urlopen

import msgspec
import pytest

from tests.dashboard.kernel_client import get
from tests.support import PATIENCE, command, command_line, posix_only, serve, wait_until

IMPATIENT = """
import sys; sys.modules["rfc3987_syntax"] = None  # as the command does
from rps_widgets import cli
from rps_widgets.dashboard import kernels, launcher
kernels.ABANDONED_SECONDS = 6
launcher.LOG_LEVEL = "INFO"
cli.main()
"""


def test_a_visitor_gets_a_warm_kernel_and_loses_it_by_vanishing(tmp_path):
    with serve([sys.executable, "-c", IMPATIENT], tmp_path) as server:
        wait_until(lambda: "is filled with 2 kernel" in server.log.read_text())
        warm, arrival = server.kernels(), datetime.now(UTC)
        _, kernel_id = get(server.url)
        (kernel,) = [one for one in warm if kernel_id in command_line(one)]
        with urlopen(f"{server.url}api/kernels/{kernel_id}") as response:
            last_activity = msgspec.json.decode(response.read())["last_activity"]
        assert datetime.fromisoformat(last_activity) >= arrival
        wait_until(lambda: not kernel.is_running())


@posix_only
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=["terminated", "ctrl-c"])
def test_a_server_that_is_stopped_while_its_kernels_start_leaves_nothing_behind(tmp_path, how):
    with serve([command("rps-widgets")], tmp_path) as server:
        kernel, *_ = wait_until(server.kernels)
        connection_folder = Path(kernel.cmdline()[-1]).parent
        assert connection_folder.is_dir()
        server.process.send_signal(how)
        assert server.process.wait(PATIENCE) == 0
    assert not kernel.is_running()
    assert not connection_folder.exists()
    assert server.log.read_text() == f"The arcade is open at {server.url}\n"
