import asyncio
import contextlib
import threading
from concurrent.futures import Future

import pytest

from rps_widgets.online import Client
from rps_widgets.online.app import TableServer, serve
from rps_widgets.server.limits import Limits

BRISK = Limits(lobby_notice=0.01)


@pytest.fixture
def anyio_backend():
    return "asyncio"


@contextlib.contextmanager
def table_server(limits, database=None):
    """Run a table server on a thread, and yield its address."""
    port, done = Future(), threading.Event()

    async def until_done(number):
        port.set_result(number)
        await asyncio.to_thread(done.wait)

    serving = serve(TableServer(database, limits), "127.0.0.1", 0, until_done)
    thread = threading.Thread(target=asyncio.run, args=[serving])
    thread.start()
    try:
        yield f"http://127.0.0.1:{port.result()}"
    finally:
        done.set()
        thread.join()


@pytest.fixture
def url(request, caplog):
    """A server's address. A `limits` mark on the test changes its limits."""
    mark = request.node.get_closest_marker("limits")
    with table_server(BRISK._replace(**mark.kwargs) if mark else BRISK) as address:
        yield address
    errors = [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
    assert [record.message for record in errors if record.name != "tornado.access"] == []


@pytest.fixture
async def enter():
    """Return a function that opens a client, which is closed after the test."""
    async with contextlib.AsyncExitStack() as clients:
        yield lambda address: clients.enter_async_context(Client(address))


@pytest.fixture
def guest(url, enter):
    async def arrive(name, address=url):
        client = await enter(address)
        await client.guest(name)
        return client

    return arrive
