"""`rps-widgets server` as a host starts it."""

import asyncio
import socket
from contextlib import ExitStack

import pytest

from rps_widgets.online import Client
from tests.dashboard.kernel_client import get
from tests.support import command, free_port, posix_only, running, wait_until, with_open_files


def test_options_before_the_commands_name_apply(tmp_path):
    port, database = free_port(), tmp_path / "elsewhere.sqlite"
    options = [f"--database=sqlite:///{database}", f"--port={port}", "--no-browser"]
    with running([command("rps-widgets"), *options, "server"], port, tmp_path) as server:
        wait_until(lambda: "served" in server.log.read_text())  # it listens before it says so
    assert database.exists()
    assert server.log.read_text().splitlines() == [
        "Warning: --no-browser has no effect on `server`.",
        f"Tables are served at http://127.0.0.1:{port}",
    ]


@posix_only
def test_under_a_hard_limit_it_refuses_politely_and_logs_one_line(tmp_path):
    async def fill(url):
        with ExitStack() as idlers:
            for _ in range(300):
                idlers.enter_context(socket.create_connection(("127.0.0.1", port)))
            wait_until(lambda: get(url)[0] == 404)  # a burst itself may be answered with "busy"
            clients = []
            with pytest.raises(ConnectionError, match="full"):  # noqa: PT012
                for _ in range(100):
                    clients.append(await Client(url).__aenter__())
                    await clients[-1].guest("ada")
        for client in clients:
            await client.__aexit__()
        return len(clients)

    port = free_port()
    arguments = with_open_files(100, 100, command("rps-widgets"), "server", f"--port={port}")
    with running(arguments, port, tmp_path) as server:
        assert asyncio.run(fill(server.url)) == 52
    warning, _address = server.log.read_text().splitlines()
    assert "leaves room for 52 clients, not 3000" in warning
