"""Classrooms, through real sockets."""

import asyncio
import json
from urllib.request import urlopen

import pytest
from msgspec.structs import replace

from rps_widgets import IllegalAction
from rps_widgets.classroom.projector.invitation import addresses_for_phones, invitation
from rps_widgets.classroom.server import codes
from rps_widgets.online import ServerError
from rps_widgets.server.addresses import reachable_addresses
from tests.server.processes import ServerProcess
from tests.server.wire import Wire, play_out, rows_of, until
from tests.support import PATIENCE, example_in

pytestmark = pytest.mark.anyio


async def test_a_cup_is_played_to_its_end(classroom):
    room, *places = await classroom("ada", "bob", "cy", format="cup", start=False)
    await room.start()
    hands = (lambda: "paper", lambda: "rock", lambda: "rock")
    await asyncio.gather(*map(play_out, places, hands), room.finished())
    assert (room.standings[0].name, places[0].view.progress.place) == ("ada", 1)
    assert [stage.title for stage in room.view.bracket] == ["Semi-final", "Final"]


async def test_the_csv_has_each_throw_with_names_as_text_and_a_missed_one_marked(classroom):
    room, ada, _ = await classroom("=1+1", "=1+1", rounds=1, clock=2)
    await ada.act("Paper", reaction_ms=420)
    await room.finished()
    own, other = sorted(await rows_of(room), key=lambda row: row["player"])
    assert [own[key] for key in ("player", "opponent", "hand", "reaction_ms")] == [
        "'=1+1",
        "'=1+1 (2)",
        "paper",
        "420",
    ]
    assert (own["missed"], own["opponent_missed"], other["missed"]) == ("0", "1", "1")
    assert (other["hand"], other["reaction_ms"]) == (own["opponent_hand"], "")
    assert [share.count for share in room.view.statistics.hands] == [0, 1, 0]


async def test_what_the_host_and_the_others_get_is_the_same_whichever_hand_is_sealed(classroom):
    seen = set()
    for hand in ("rock", "paper", "scissors"):
        room, ada, bob = await classroom("ada", "bob")
        await ada.act(hand)
        await until(lambda room=room: room.view.thrown == 1)
        view, rows = room.view, await room.to_csv()
        standings = tuple(replace(own, player_id=0) for own in view.standings)
        seen.add((standings, view.statistics, view.bracket, bob.view.progress, rows))
    assert len(seen) == 1


async def test_a_throw_counts_once_and_cannot_be_changed(url, classroom):
    room, bob = await classroom("bob", start=False)
    ada = await Wire.to(url, "ada")
    await ada.ask("join_room", code=room.code)
    throw = {"room": room.id, "round": 1, "hand": "rock"}
    assert "not started" in (await ada.ask("throw", **throw))["message"]
    await room.start()
    assert [(await ada.ask("throw", **throw))["type"] for _ in "12"] == ["reply"] * 2
    assert "already thrown" in (await ada.ask("throw", **throw | {"hand": "paper"}))["message"]
    await bob.act("scissors")
    assert (await ada.ask("throw", **throw))["type"] == "reply"  # as if the first reply were lost
    assert "has ended" in (await ada.ask("throw", **throw | {"hand": "paper"}))["message"]
    await bob.act("rock")
    with pytest.raises(IllegalAction, match="already thrown"):
        await bob.act("rock")
    with pytest.raises(IllegalAction, match="spock"):
        await bob.act("spock")
    assert len(await rows_of(room)) == 2


async def test_only_the_host_steers_a_room_or_gets_its_data(url, classroom):
    room, _ = await classroom("bob", start=False)
    ada, eve = await Wire.to(url, "ada"), await Wire.to(url, "eve")
    await ada.ask("join_room", code=room.code)
    requests = {
        "steer_room": {"command": "delete"},
        "remove_player": {"name": "bob"},
        "room_throws": {"round": 1},
    }
    for wire in (ada, eve):
        for kind, fields in requests.items():
            assert (
                "not the host of that room"
                in (await wire.ask(kind, room=room.id, **fields))["message"]
            )
        assert (await wire.ask("rooms"))["result"] == []
    assert (await eve.ask("follow_room", room=room.id))["type"] == "error"
    await room.start()
    assert "bob" not in json.dumps(ada.heard + eve.heard)


async def test_the_host_pauses_locks_removes_ends_and_deletes(classroom, guest):
    room, ada, bob = await classroom("ada", "bob")
    late = await (await guest("late")).join_room(room.code)
    assert not late.my_turn
    await room.lock()
    with pytest.raises(ServerError, match="locked"):
        await (await guest("later")).join_room(room.code)
    await room.pause()
    with pytest.raises(IllegalAction, match="paused"):
        await ada.act("rock")
    await room.start()
    await ada.act("rock")
    await room.remove("bob")  # the round was waiting for him alone
    await until(lambda: bob.over)  # his own socket may bring the news after the host's reply
    assert (await bob.next_turn(), await late.next_turn()) == (False, True)
    await room.end()
    assert {player.name for player in room.standings} == {"ada", "late"}
    assert len(await rows_of(room)) == 2
    await room.delete()
    with pytest.raises(ServerError, match="no room has that code"):
        await (await guest("last")).join_room(room.code)


@pytest.mark.limits(room_players=2, rooms_a_host=1)
async def test_what_cannot_be_is_refused_with_its_cause(guest):
    host, ada, bob, cy = [await guest(name) for name in ("host", "ada", "bob", "cy")]
    for format, options in (("league", {}), ("rounds", {"rounds": 0}), ("cup", {"rounds": 3})):
        with pytest.raises(ServerError, match=r"cannot be opened|takes no"):
            await host.open_room(format, **options)
    room = await host.open_room("cup")
    refusals = {
        "at least 2": room.start(),
        "cannot also play": host.join_room(room.code),
        "delete one": host.open_room("cup"),
    }
    for cause, attempt in refusals.items():
        with pytest.raises(ServerError, match=cause):
            await attempt
    for client in (ada, ada, bob):
        await client.join_room(room.code)
    with pytest.raises(ServerError, match="holds 2 players"):
        await cy.join_room(room.code)


async def joined(url, room, name):
    wire = await Wire.to(url, name)
    assert (await wire.ask("join_room", code=room.code))["result"] == room.id
    return wire


async def test_who_leaves_before_the_start_frees_the_name_and_is_not_awaited(url, classroom):
    room, bob = await classroom("bob", start=False)
    for _ in range(2):
        ada = await joined(url, room, "ada")
        await until(lambda: [player.name for player in room.standings] == ["bob", "ada"])
        answers = [await ada.ask("leave_room", room=room.id) for _ in range(5)]
        assert [answer.get("code") for answer in answers] == [None] * 4 + ["busy"]
    await room.start()
    assert (room.view.awaited, len(room.standings)) == (("bob",), 1)
    await bob.act("rock")


async def test_who_leaves_after_the_start_is_removed_if_they_have_not_played(url, classroom):
    (room,) = await classroom(start=False)
    ada, bob = await joined(url, room, "ada"), await joined(url, room, "bob")
    await room.start()
    first = {"room": room.id, "round": 1, "hand": "paper"}
    await ada.ask("throw", **first)
    await bob.ask("leave_room", room=room.id)  # the round was waiting for him alone
    await room.close_round(2)
    assert [(player.name, player.place) for player in room.standings] == [("ada", 1)]
    assert (await ada.ask("throw", **first))["type"] == "reply"  # it did count, two rounds ago
    assert "has ended: throw when" in (await ada.ask("throw", **first | {"round": 2}))["message"]


@pytest.mark.parametrize("format", ["rounds", "cup"])
async def test_nobody_waits_for_one_who_has_played_and_left(url, classroom, format):
    room, *others = await classroom("bob", "cy", "dee", format=format, start=False)
    ada = await joined(url, room, "ada")
    await room.start()
    await ada.ask("throw", room=room.id, round=1, hand="rock")
    for place in others:
        await place.act("rock")
    await ada.ask("leave_room", room=room.id)
    assert "have left" in (await ada.ask("follow_room", room=room.id))["message"]
    hands = (lambda: "paper", lambda: "rock", lambda: "scissors")
    await asyncio.wait_for(asyncio.gather(*map(play_out, others, hands), room.finished()), PATIENCE)
    assert {player.name: player.place for player in room.standings}["ada"] == 4


async def test_a_leavers_sealed_throw_counts_and_they_can_come_back(url, classroom):
    room, bob = await classroom("bob", start=False)
    ada = await joined(url, room, "ada")
    await room.start()
    await ada.ask("throw", room=room.id, round=1, hand="rock")
    await bob.act("rock")
    await ada.ask("throw", room=room.id, round=2, hand="paper")
    await ada.ask("leave_room", room=room.id)
    await bob.act("rock")
    await ada.ask("join_room", code=room.code)
    await bob.act("rock")
    hers = [(row["hand"], row["missed"]) for row in await rows_of(room) if row["player"] == "ada"]
    assert (hers, room.view.awaited) == ([("rock", "0"), ("paper", "0")], ("ada", "bob"))


async def test_a_latecomer_is_told_whether_another_round_follows(classroom, guest):
    room, ada = await classroom("ada", rounds=2)
    assert not (await (await guest("late")).join_room(room.code)).view.is_last_round
    await ada.act("rock")
    assert (await (await guest("later")).join_room(room.code)).view.is_last_round


@pytest.mark.limits(room_players=3)
async def test_guests_who_have_gone_give_way_in_a_full_room(url, classroom):
    room, _ = await classroom("ada", start=False)
    for name in ("asleep", "ghost 1", "ghost 2", "ghost 3"):
        (await joined(url, room, name)).socket.close()
        await until(lambda name=name: name in room.view.away)
    present = [await joined(url, room, "bob")]
    await until(lambda: [player.name for player in room.standings] == ["ada", "asleep", "bob"])
    present.append(await joined(url, room, "cy"))
    refusal = await (await Wire.to(url, "dee")).ask("join_room", code=room.code)
    assert refusal["message"] == "a room holds 3 players: ask the host to free a place"


@pytest.mark.limits(room_players=3)
async def test_in_a_running_room_those_give_way_who_have_gone_without_a_throw(url, classroom):
    (room,) = await classroom(start=False)
    paired, asleep = await joined(url, room, "paired"), await joined(url, room, "asleep")
    await room.start()
    await asleep.ask("throw", room=room.id, round=1, hand="rock")
    await room.close_round()
    for wire in (paired, asleep, await joined(url, room, "late")):
        wire.socket.close()
    await until(lambda: len(room.view.away) == 3)
    _present = [await joined(url, room, name) for name in ("bob", "cy")]
    await until(lambda: {player.name for player in room.standings} == {"asleep", "bob", "cy"})
    refusal = await (await Wire.to(url, "dee")).ask("join_room", code=room.code)
    assert "holds 3 players" in refusal["message"]


async def test_a_throw_shows_in_the_players_other_tab(url, classroom):
    room, _ = await classroom("bob", start=False)
    first, second = await joined(url, room, "ada"), await Wire.to(url)
    await room.start()
    await second.ask("return", token=first.token)
    await second.ask("follow_room", room=room.id)
    await first.ask("throw", room=room.id, round=1, hand="paper")
    assert (await second.next("room"))["place"]["hand"] == "paper"
    assert "paper" not in json.dumps(first.heard)


async def test_guessing_codes_stops_the_guesser_and_not_the_class(classroom, guest):
    (room,), eve = await classroom(start=False), await guest("eve")
    for _ in range(codes.WRONG_CODES):
        with pytest.raises(ServerError, match="no room"):
            await eve.join_room("000000")
    await eve.guest("eve again")
    with pytest.raises(ServerError, match="too many wrong codes"):
        await eve.join_room(room.code)
    for client in [await guest("student") for _ in range(30)]:
        await client.join_room(room.code)
    await until(lambda: len({player.name for player in room.standings}) == 30)


async def test_an_acknowledged_throw_survives_a_kill_and_the_room_goes_on(tmp_path, enter):
    with ServerProcess(f"sqlite:///{tmp_path}/tables.sqlite", tmp_path) as server:
        host, ada, bob = [await enter(server.url) for _ in range(3)]
        for client, name in ((host, "host"), (ada, "ada"), (bob, "bob")):
            await client.guest(name)
        room = await host.open_room("rounds", rounds=2, clock=600)
        hers, his = await ada.join_room(room.code), await bob.join_room(room.code)
        await room.start()
        await hers.act("scissors")
        await server.crash_and_restart()
        await asyncio.gather(play_out(hers, lambda: "paper"), play_out(his, lambda: "rock"))
        await room.finished()
        assert [row["hand"] for row in await rows_of(room) if row["player"] == "ada"] == [
            "scissors",
            "paper",
        ]


def test_the_phones_page_is_one_small_file(url):
    with urlopen(f"{url}/join") as plain, urlopen(f"{url}/join/%3Cb%3E") as with_code:
        page = plain.read()
        assert page == with_code.read()
    assert len(page) < 60_000
    assert b" src=" not in page


def test_the_address_shown_is_never_one_that_only_this_computer_reaches():
    assert reachable_addresses("127.0.0.1", 80) == reachable_addresses("localhost", 80) == []
    assert reachable_addresses("192.0.2.7", 80) == ["http://192.0.2.7:80"]
    assert not any(
        "127.0" in address or "0.0.0.0" in address for address in reachable_addresses("0.0.0.0", 80)
    )
    known = ["http://localhost:8866", "wss://games.example/rps/"]
    assert addresses_for_phones(known, ["http://192.0.2.7:80"]) == [
        "https://games.example/rps",
        "http://192.0.2.7:80",
    ]
    assert 'alt="QR code for http://192.0.2.7:80/join/ABC234"' in invitation(
        "ABC234", ["http://192.0.2.7:80"], known[0]
    )
    assert "--ip 0.0.0.0" in invitation("ABC234", [], known[0])


def test_the_manuals_script_hosts_a_room(url, capsys):
    script = example_in("classroom.md")
    exec(script.replace("http://127.0.0.1:8866", url), {})
    assert capsys.readouterr().out.startswith("ada\nplayer,opponent,round")


async def test_namesakes_are_numbered_from_two(classroom):
    room, *_ = await classroom("Ben", "Ada", "Cy", "Ben", "Ben")
    await room.end()
    assert {player.name for player in room.standings} == {"Ada", "Cy", "Ben", "Ben (2)", "Ben (3)"}
