"""Clients and servers of different versions, and a game that is unlike ours."""

import csv

import msgspec
import pytest
from msgspec.structs import replace
from tornado.websocket import websocket_connect

from rps_widgets import IllegalAction, Lobby
from rps_widgets.classroom.export import THROWS_HEADER, throws_rows
from rps_widgets.classroom.views import HostView
from rps_widgets.engine.registry import game_named
from rps_widgets.online import Client, ServerError, protocol
from rps_widgets.online.screen import drawing
from rps_widgets.online.screen.table_page import TablePage
from rps_widgets.online.server.hosted_table import HostedTable
from rps_widgets.online.server.occupants import Occupant
from rps_widgets.server.client.client_socket import socket_address
from rps_widgets.server.protocol import REVISION, REVISION_HEADER
from rps_widgets.server.requests import RequestSocket
from tests.screens import words
from tests.server.wire import Wire, until

pytestmark = pytest.mark.anyio


async def dice_table(guest, **options):
    ada, bob = await guest("ada"), await guest("bob")
    hers = await ada.create_table("dice", **options)
    his = await bob.join(hers.id)
    await hers.next_turn()
    return ada, hers, his


async def test_a_seat_acts_twice_while_the_other_waits_and_a_retry_counts_once(dice, url, guest):
    ada, bob = await Wire.to(url, "ada"), await guest("bob")
    his = await bob.create_table("dice")
    await ada.ask("join", table=his.id)
    for turn, receipt in ((0, "a"), (0, "a"), (1, "b"), (0, "a")):
        answer = await ada.ask("act", table=his.id, turn=turn, action="roll", receipt=receipt)
        assert answer["type"] == "reply"
    await his.act("roll")
    assert list(map(len, his.view.rolls)) == [1, 2]


async def test_a_draw_is_recorded_as_a_draw(dice, guest, monkeypatch):
    rules = game_named("dice").rules
    apply = rules.apply
    always_six = type("Loaded", (), {"randint": lambda *_: 6})()
    monkeypatch.setattr(rules, "apply", lambda *how: apply(*how[:-1], always_six))
    ada, hers, his = await dice_table(guest, dice=2)
    for table in (hers, his) * 2:
        await table.act("roll")
    (past,) = await ada.past_games()
    assert (past.won, past.drawn, past.rating_change) == (False, True, 0)
    assert "Drawn" in drawing.past_games([past])


def seen_at(game, /, **changes):
    table = HostedTable.open(game, {})
    table.seat(Occupant("ada", 1))
    while table.status == "waiting":
        table.seat(None)
    seen = table.view_for(1)
    return replace(seen, **{"view": msgspec.to_builtins(seen.view)} | changes)


@pytest.mark.parametrize("change", [{"game": "go"}, {"view": {"seat": "north"}}], ids=str)
def test_a_table_that_this_version_cannot_read_says_so_and_can_be_left(change):
    seen = seen_at("duel", **change)
    page = TablePage(seen, print, "http://127.0.0.1")
    page.show(seen)
    assert "needs a newer version of rps_widgets" in "".join(page.draw())
    assert page.click("leave") == protocol.Leave(seen.id)
    assert page.table.view == seen.view
    with pytest.raises(IllegalAction, match="newer version"):
        page.table.hint()
    assert "ada" in drawing.tables(protocol.Listing((), (seen,)))


@pytest.mark.parametrize(("step", "side"), [(-1, "on the server"), (1, "on this computer")])
async def test_a_server_of_another_revision_is_refused_in_words(step, side, url, monkeypatch):
    def prepare(socket):
        socket.set_header(REVISION_HEADER, REVISION + step)

    monkeypatch.setattr(RequestSocket, "prepare", prepare)
    with pytest.raises(ServerError, match=f"upgrade rps_widgets {side}"):
        await Client(url).__aenter__()
    lobby = Lobby(url)
    await until(lambda: f"upgrade rps_widgets {side}" in words(lobby))
    lobby.close()


async def test_a_client_written_from_the_released_manual_can_host_a_room(url):
    host = Wire(await websocket_connect(f"{socket_address(url)}?tolerant=1&own_hands=1"))
    await host.ask("guest", name="teacher")
    await host.ask("open_room", format="rounds", options={})
    (room,) = (await host.ask("rooms"))["result"]
    assert room.keys() >= {"room", "code", "options", "status", "expires", "damage"}


async def test_a_rounds_rows_have_the_manuals_columns_and_the_file_adds_every_id(url, guest):
    host, ada, bob = await Wire.to(url, "teacher"), await guest("ada"), await guest("=bob")
    room = (await host.ask("open_room", format="rounds", options={"rounds": 2}))["result"]
    code = (await host.ask("rooms"))["result"][0]["code"]
    places = await ada.join_room(code), await bob.join_room(code)
    await host.ask("steer_room", room=room, command="start")
    for place in places:
        await place.next_turn()
        await place.act("rock")
    await host.ask("remove_player", room=room, name="=bob")
    await host.ask("follow_room", room=room)
    rows = (await host.ask("room_throws", room=room, round=1))["result"]
    assert [len(row) for row in csv.reader(rows.splitlines())] == [12, 12]
    pushes = [message["host"] for message in host.heard if message["type"] == "room"]
    text = THROWS_HEADER + throws_rows([rows], msgspec.convert(pushes[-1], HostView))
    assert len({int(row["player_id"]) for row in csv.DictReader(text.splitlines())}) == 2
