"""The life of a kernel, whether it is forked or, as on macOS and Windows, started afresh."""

import signal
import socket
import sys

import psutil
import pytest

from tests.dashboard.kernel_client import (
    arrive,
    connection_file,
    get,
    gets_its_widgets,
    open_socket,
)
from tests.support import PATIENCE, posix_only, serve, wait_until

DASHBOARD = """
import sys; sys.modules["rfc3987_syntax"] = None  # as the command does
from rps_widgets import cli
from rps_widgets.dashboard import kernels, launcher, page
{}
cli.main()
"""
NO_FORKS = "launcher.ForkServer = lambda: None"
either_way = pytest.mark.parametrize("way", ["", NO_FORKS], ids=["as usual", "without forks"])


def dashboard(folder, *changes):
    return serve([sys.executable, "-c", DASHBOARD.format("\n".join(changes))], folder)


@either_way
def test_a_visitor_keeps_a_kernel_while_connected_and_loses_it_by_vanishing(tmp_path, way):
    with dashboard(tmp_path, way, "kernels.ABANDONED_SECONDS = 6") as server:
        kernel_id, kernel = arrive(server)
        with open_socket(server, kernel_id) as connection:
            _, never_connected = arrive(server)
            wait_until(lambda: not never_connected.is_running())
            assert gets_its_widgets(connection)
        wait_until(lambda: not kernel.is_running())


@pytest.mark.parametrize(
    ("code", "cause"), [("1 / 0", "ZeroDivisionError"), ("import os; os._exit(1)", "not answer")]
)
def test_an_arcade_that_cannot_start_is_logged_and_costs_no_kernel(tmp_path, code, cause):
    with dashboard(tmp_path, f"page.RUN_CELL = {code!r}") as server:
        assert get(server.url) == (200, None)
        wait_until(lambda: not server.kernels())
    assert cause in server.log.read_text()


@posix_only
@either_way
@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT], ids=["terminated", "ctrl-c"])
def test_a_server_that_is_stopped_while_a_kernel_starts_leaves_nothing_behind(tmp_path, way, how):
    with dashboard(tmp_path, way) as server:
        connection_folder = connection_file(arrive(server)[1]).parent
        assert connection_folder.is_dir()
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.sendall(b"GET /?place=new HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
            wait_until(lambda: len(server.kernels()) == 2)
            children = psutil.Process(server.process.pid).children(recursive=True)
            server.process.send_signal(how)
            assert server.process.wait(PATIENCE) == 0
    assert not any(child.is_running() for child in children)
    assert not connection_folder.exists()
    assert server.log.read_text() == f"The arcade is open at {server.url}\n"
