"""Where passwords are taken."""

import pytest
from click.testing import CliRunner
from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

from rps_widgets.cli import main
from rps_widgets.online import ServerError
from rps_widgets.server import privacy, requests
from rps_widgets.server.client.client_socket import socket_address
from tests.server.wire import PASSWORD, Wire

pytestmark = pytest.mark.anyio

PROXIED = {"Host": "games.example.org"}
TLS_PAGE = PROXIED | {"Origin": "https://games.example.org"}
TLS_PROXY = PROXIED | {"X-Forwarded-Proto": "https"}


@pytest.mark.parametrize(
    ("peer", "headers", "is_taken"),
    [
        ("here", {}, True),
        ("here", {"Host": "localhost:9000", "Origin": "http://localhost:9000"}, True),
        ("here", TLS_PAGE, True),
        ("here", TLS_PROXY, True),
        ("here", PROXIED, False),
        ("here", PROXIED | {"Origin": "http://games.example.org"}, False),
        ("here", TLS_PAGE | {"X-Forwarded-Proto": "https, http"}, False),
        ("here", {"X-Forwarded-For": "192.168.1.7"}, False),
        ("elsewhere", {}, False),
        ("elsewhere", TLS_PAGE | TLS_PROXY, False),
        ("named proxy", TLS_PROXY, True),
        ("named proxy", {}, False),
    ],
)
async def test_a_password_needs_tls_or_this_computer(peer, headers, is_taken, url, monkeypatch):
    if peer != "here":
        monkeypatch.setattr(privacy, "is_within_this_computer", lambda _socket: False)
    monkeypatch.setenv(privacy.PROXIES, "127.0.0.0/8" if peer == "named proxy" else "10.0.0.5")
    wire = Wire(await websocket_connect(HTTPRequest(socket_address(url), headers=headers)))
    assert wire.socket.headers["Rps-Passwords"] == ("yes" if is_taken else "no")
    for kind in ("register", "login"):
        answer = await wire.ask(kind, name="ada", password=PASSWORD)
        assert answer.get("message") == (None if is_taken else privacy.NO_PASSWORDS)
    assert (await wire.ask("guest", name="bob"))["type"] == "reply"


@pytest.mark.parametrize("doubter", ["is_private", "is_within_this_computer"])
async def test_a_client_does_not_send_a_password_in_the_open(doubter, url, enter, monkeypatch):
    monkeypatch.setattr(privacy, "is_private", lambda *_: True)
    monkeypatch.setattr(privacy, doubter, lambda *_: False)
    heard, read = [], requests.RequestSocket._read
    monkeypatch.setattr(
        requests.RequestSocket, "_read", lambda *both: heard.append(both[1]) or read(*both)
    )
    client = await enter(url)
    with pytest.raises(ServerError, match="need HTTPS"):
        await client.register("ada", PASSWORD)
    await client.guest("ada")
    assert heard
    assert PASSWORD not in str(heard)


def test_a_proxy_that_is_no_address_is_refused_at_the_start(monkeypatch):
    monkeypatch.setenv(privacy.PROXIES, "nginx")
    result = CliRunner().invoke(main, ["server"])
    assert (result.exit_code, "takes IP addresses" in result.output) == (1, True)
