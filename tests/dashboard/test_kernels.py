import sys
from datetime import UTC, datetime
from urllib.request import urlopen

import msgspec

from tests.dashboard.kernel_client import get
from tests.support import command_line, serve, wait_until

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
