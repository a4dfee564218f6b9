import asyncio
import json
from contextlib import suppress
from typing import get_args

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from tornado.httpclient import HTTPClientError, HTTPRequest
from tornado.websocket import WebSocketClosedError, websocket_connect

from rps_widgets.classroom.protocol import Command
from rps_widgets.common.rate_limiter import RateLimiter
from rps_widgets.online import Client
from rps_widgets.online.app import AnyRequest
from rps_widgets.server.client.client_socket import socket_address
from tests.server.wire import Wire, duel, first_beats_second
from tests.support import PATIENCE

pytestmark = pytest.mark.anyio


@pytest.fixture
async def undisturbed(guest):
    """A duel that began before the test must still be playable after it."""
    tables = await duel(await guest("ada"), await guest("bob"), first_to=1)
    yield tables[0]
    await first_beats_second(*tables)
    assert tables[0].view.score.wins == (1, 0)


async def test_a_malformed_message_gets_an_error_and_the_line_stays_open(url, undisturbed):
    wire = await Wire.to(url, "eve")
    for message, cause in [
        ("", "truncated"),
        (b"\xff\xfe", "malformed"),
        ("[]", "Expected `object`"),
        ('{"type": "cheat"}', "cheat"),
        ('{"type": "join"}', "missing required field `table`"),
        ('{"type": "guest", "name": "\\ud800"}', "not a valid request"),
        (
            '{"type": "create", "game": "duel", "options": {"a": ' + "[" * 3000,
            "not a valid request",
        ),
        (" " * 4097, "at most 4,096 bytes"),
    ]:
        answer = await wire.say(message)
        assert answer["code"] == "malformed"
        assert cause in answer["message"]
    assert (await wire.ask("lobby", id=7))["id"] == 7


async def test_a_huge_message_is_not_even_read(url, undisturbed):
    wire = await Wire.to(url)
    with suppress(WebSocketClosedError):
        assert await wire.say(" " * 70_000) is None
    assert wire.heard == []


@pytest.mark.limits(request_burst=20, requests_a_second=0.001)
async def test_a_flood_is_warned_and_then_dropped(url, undisturbed):
    wire = await Wire.to(url)
    answers = [await wire.ask("logout") for _ in range(41)]
    assert [answer and answer.get("code") for answer in answers] == [None] * 20 + ["busy"] * 20 + [
        None
    ]
    assert "requests a second" in answers[20]["message"]
    assert wire.socket.close_reason == "too many requests"


@pytest.mark.limits(new_users_burst=35, new_users_a_second=0.001, sign_up_queue=0.01)
async def test_one_connection_cannot_use_up_the_allowance_of_a_class_at_its_address(url, guest):
    greedy = await Wire.to(url)
    answers = [await greedy.ask("guest", name="eve") for _ in range(40)]
    assert [answer.get("code") for answer in answers] == [None] * 5 + ["busy"] * 35
    await asyncio.gather(*(guest("student") for _ in range(30)))
    assert "joining at once" in (await (await Wire.to(url)).ask("guest", name="late"))["message"]


async def test_who_waits_for_a_turn_comes_before_who_asks_again_and_again():
    limiter, served = RateLimiter(1, 200), []

    async def ask(name, times):
        for _ in range(times):
            await limiter.acquire(PATIENCE)
            served.append(name)

    await asyncio.gather(ask("greedy", 20), *(ask("student", 1) for _ in range(5)))
    assert "".join(name[0] for name in served).strip("g") == "sssss"
    assert served[-1] == "greedy"


@pytest.mark.limits(unread_bytes=20_000, request_burst=10**6)
async def test_a_client_that_stops_reading_is_dropped(url, guest, undisturbed):
    watcher, deaf = await guest("watcher"), await Wire.to(url, "deaf")
    for _ in range(1000):  # until the sockets' own buffers are full
        with suppress(WebSocketClosedError):
            for _ in range(200):
                await deaf.socket.write_message('{"type": "lobby"}')
        if "deaf" not in [person.name for person in (await watcher.lobby()).people]:
            return
    pytest.fail("it is still in the lobby")


async def test_a_page_of_another_origin_is_refused(url):
    def from_page(origin):
        return websocket_connect(HTTPRequest(socket_address(url), headers={"Origin": origin}))

    with pytest.raises(HTTPClientError, match="403"):
        await from_page("http://elsewhere.example")
    (await from_page(url)).close()


@pytest.mark.limits(connections=1, sign_in_when_full=0)
async def test_a_full_server_says_so(url, enter, guest):
    await guest("ada")
    with pytest.raises(ConnectionError, match="full"):
        await enter(url)


@pytest.mark.limits(connections=5, sign_in_when_full=0)
async def test_sockets_that_never_sign_in_give_way_to_players(url, guest, undisturbed):
    idlers = [await Wire.to(url) for _ in range(30)]
    await guest("newcomer")
    assert await idlers[0].next("reply") is None
    assert idlers[0].socket.close_reason == "it did not sign in"


@pytest.mark.limits(sign_in=0.5, cleanup_interval=0.05)
async def test_a_socket_that_never_signs_in_is_closed_and_a_client_hardly_notices(url, enter):
    client, player, idler = await enter(url), await Wire.to(url, "ada"), await Wire.to(url)
    assert await idler.next("reply") is None
    assert (await player.ask("lobby"))["type"] == "reply"
    await client.guest("late")
    assert [person.name for person in (await client.lobby()).people] == ["ada", "late"]


@pytest.mark.parametrize("address", ["", "127.0.0.1:8866", "file:///etc", "http://a:b@127.0.0.1"])
def test_an_address_that_is_none_is_refused(address):
    with pytest.raises(ValueError, match="looks like"):
        Client(address)


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=30),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=8), inner),
    max_leaves=5,
)
LIKELY = {
    "keep_groups": st.booleans(),
    "devices": st.lists(st.just("a"), max_size=2),
    "seconds": st.floats(0, allow_infinity=False),
    "clock": st.sampled_from([None, 1, 60]),
    "id": st.integers(0, 9),
    "name": st.text(max_size=8),
    "password": st.text(max_size=9),
    "token": st.just("token"),
    "game": st.sampled_from(["duel", "campaign"]),
    "options": st.dictionaries(st.sampled_from(["hands", "first_to"]), st.integers(0, 5)),
    "table": st.sampled_from(["OWN", "OWN", "OTHER"]),
    "turn": st.integers(0, 1),
    "action": st.just("rock"),
    "receipt": st.just("r"),
    "format": st.sampled_from(["cup", "rounds"]),
    "code": st.text(max_size=6),
    "room": st.just("ROOM"),
    "command": st.sampled_from(get_args(Command)),
    "round": st.integers(0, 2),
    "hand": st.just("rock"),
    "reaction_ms": st.integers(0, 9),
}


def requests_of(kind):
    fields = {name: LIKELY[name] for name in kind.__struct_fields__}
    sound = st.fixed_dictionaries({"type": st.just(kind.__struct_config__.tag), **fields})
    damage = st.dictionaries(st.sampled_from(kind.__struct_fields__), ANYTHING, max_size=1)
    return st.builds(lambda a, b: json.dumps(a | b), sound, damage)


MESSAGES = st.one_of(*map(requests_of, get_args(AnyRequest)), st.binary(), st.text())


@pytest.mark.limits(request_burst=10**6, sign_up_burst=100)
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(st.lists(MESSAGES, min_size=5, max_size=15))
def test_any_conversation_is_answered_and_disturbs_nobody(url, monkeypatch, messages):
    monkeypatch.setattr("rps_widgets.classroom.server.codes.DELAY_SECONDS", 0)

    async def converse():
        async with Client(url) as ada, Client(url) as bob:
            await ada.guest("ada")
            await bob.guest("bob")
            other, his = await duel(ada, bob, first_to=1)
            eve = await Wire.to(url, "eve")
            await eve.ask("create", game="duel")
            own = (await eve.table())["id"]
            room = (await eve.ask("open_room", format="rounds"))["result"]
            for message in messages:
                if isinstance(message, str):
                    message = message.replace("OWN", own).replace("OTHER", other.id)
                    message = message.replace("ROOM", room)
                assert "server failed" not in (await eve.say(message)).get("message", "")
            eve.socket.close()
            await first_beats_second(other, his)
            assert other.view.score.throws == ((1, 0),)

    asyncio.run(converse())
