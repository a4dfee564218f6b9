"""The `rps-widgets` process, and visitors who send what no page would."""

import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from urllib.request import Request, urlopen

import psutil
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from rps_widgets.dashboard.visits import MAX_UNPROVEN
from rps_widgets.server.http_server import MAX_CONNECTIONS
from rps_widgets.server.open_files import reserve
from tests.dashboard.kernel_client import V1, arrive, get, gets_its_widgets, message, open_socket
from tests.support import (
    PATIENCE,
    command,
    linux_only,
    posix_only,
    serve,
    wait_until,
    with_open_files,
)

MESSAGE_FAILED = "Closed a page's socket, because its message failed: "


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """A dashboard that starts under macOS's limit, and logs nothing but a few bad messages."""
    arguments = with_open_files(256, 8192, command("rps-widgets"))
    with serve(arguments, tmp_path_factory.mktemp("dashboard")) as running:
        yield running
    address, *warnings = running.log.read_text().splitlines()
    assert address == f"The arcade is open at {running.url}"
    assert all(MESSAGE_FAILED in line for line in warnings)
    assert running.process.returncode == 0 or sys.platform == "win32"  # there it is killed


@pytest.fixture(scope="module")
def kernel_id(server):
    return get(f"{server.url}?place=new")[1]


def leave(server, kernel_id):
    headers = {"Cookie": "_xsrf=abcd"}
    urlopen(Request(f"{server.url}voila/api/shutdown/{kernel_id}", b"_xsrf=abcd", headers)).close()


def read_to_the_end(connection):
    while True:
        connection.recv(PATIENCE)


@linux_only
def test_it_raises_its_limit_on_open_files(server):
    assert psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_NOFILE)[0] > 4000


@pytest.mark.parametrize("framing", [V1, None])
def test_either_framing_gets_the_widgets(server, kernel_id, framing):
    with open_socket(server, kernel_id, framing) as connection:
        assert gets_its_widgets(connection, framing)


def test_a_malformed_message_is_logged_but_cannot_fill_the_log(server, kernel_id):
    for _ in range(12):
        with open_socket(server, kernel_id) as connection, pytest.raises(ConnectionClosed):  # noqa: PT012
            connection.send("no JSON")
            read_to_the_end(connection)
    assert 5 <= server.log.read_text().count(f"{MESSAGE_FAILED}JSONDecodeError") < 12


NO_PAGE_SENDS = {
    "a huge count of parts": lambda framing: b"\x7f" * 8,
    "nothing": lambda framing: b"",
    "text": lambda framing: "[" * 100_000,
    "code": lambda framing: message("execute_request", framing, code="1"),
    "a new widget": lambda framing: message("comm_open", framing, target_name="jupyter.widget"),
    "9 MB": lambda framing: message("comm_msg", framing, comm_id="x", data="x" * 9_000_000),
}


@pytest.mark.parametrize("framing", [V1, None])
@pytest.mark.parametrize("what", NO_PAGE_SENDS)
def test_what_no_page_sends_closes_that_socket_alone(server, kernel_id, framing, what):
    with open_socket(server, kernel_id, framing) as connection, pytest.raises(ConnectionClosed):  # noqa: PT012
        connection.send(NO_PAGE_SENDS[what](framing))
        read_to_the_end(connection)
    with open_socket(server, kernel_id) as connection:
        assert gets_its_widgets(connection)


@posix_only
def test_many_sockets_to_one_kernel_hold_no_more_files_than_one(server, kernel_id):
    process = psutil.Process(server.process.pid)
    before = process.num_fds()
    with ExitStack() as connections:
        for _ in range(100):
            with suppress(ConnectionClosed, InvalidStatus):
                connections.enter_context(open_socket(server, kernel_id))
        wait_until(lambda: process.num_fds() < before + 50)


def test_link_previews_and_hang_ups_cost_few_kernels(server, kernel_id):
    with ThreadPoolExecutor(10) as threads:
        answers = list(threads.map(get, [server.url] * 70))
    assert {status for status, _ in answers} == {200}
    assert len([kernel for _, kernel in answers if kernel]) <= MAX_UNPROVEN
    for _ in range(70):
        with socket.create_connection(("127.0.0.1", server.port)) as connection:
            connection.sendall(b"GET /?place=new HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
    own = wait_until(lambda: get(f"{server.url}?place=new")[1])
    with open_socket(server, own) as connection:
        assert gets_its_widgets(connection)
    wait_until(lambda: len(server.kernels()) <= 2 + MAX_UNPROVEN)


@posix_only
def test_a_request_that_is_read_after_its_hang_up_keeps_no_kernel(server):
    before, process = server.kernels(), psutil.Process(server.process.pid)
    connections = [socket.create_connection(("127.0.0.1", server.port)) for _ in range(10)]
    get(f"{server.url}api/kernels/none")  # by its answer, the server has accepted them all
    process.suspend()
    for connection in connections:
        with connection:
            connection.sendall(b"GET /?place=new HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
    process.resume()
    _, own = arrive(server)  # kernels start in turn, so it is the last
    wait_until(lambda: server.kernels() - before == {own})


def test_a_page_of_a_server_that_was_restarted_gets_plain_refusals(server):
    gone = "00000000-0000-0000-0000-000000000000"
    assert get(f"{server.url}api/kernels/{gone}")[0] == 404
    with pytest.raises(InvalidStatus, match="404"), open_socket(server, gone):
        pass
    leave(server, gone)
    with urlopen(
        Request(server.url, headers={"Cookie": f"username-127-0-0-1-{server.port}=old"})
    ) as page:
        assert "Set-Cookie" not in page.headers
    for path in ("voila/templates/rps/static/../..", "voila/static/x", "voila/labextensions/x"):
        assert get(server.url + path)[0] in (403, 404)


def test_sockets_that_send_nothing_give_way(server):
    reserve(MAX_CONNECTIONS + 500)
    with ExitStack() as idlers:
        for _ in range(MAX_CONNECTIONS + 200):
            last = idlers.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        last.sendall(b"POST / HTTP/1.1\r\nHost: x\r\nContent-Length: 99000000\r\n\r\n")
        assert last.recv(100).startswith((b"HTTP/1.1 400", b"HTTP/1.1 503"))
        wait_until(lambda: get(f"{server.url}voila/templates/rps/static/res/rock.svg")[0] == 200)
        assert len(psutil.Process(server.process.pid).net_connections("tcp")) < MAX_CONNECTIONS + 20


@posix_only
def test_under_a_hard_limit_it_says_what_it_holds_and_holds_that(tmp_path):
    arguments = with_open_files(256, 256, command("rps-widgets"))
    with serve(arguments, tmp_path) as small, ExitStack() as connections:
        with ThreadPoolExecutor(8) as threads:
            answers = list(threads.map(get, [f"{small.url}?place=new"] * 8))
        assert sorted(status for status, _ in answers) == [200] * 7 + [503]
        for _, kernel_id in answers:
            if kernel_id:
                assert gets_its_widgets(connections.enter_context(open_socket(small, kernel_id)))
    warning, address = small.log.read_text().splitlines()
    assert "leaves room for 7 visitors, not 60" in warning
    assert small.url in address
