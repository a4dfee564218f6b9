"""Rooms are kept, can be reached from elsewhere, and lead on to the next game."""

import asyncio
import csv
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from click.testing import CliRunner

from rps_widgets import Hands
from rps_widgets.classroom.server import hosting, records
from rps_widgets.cli import main
from rps_widgets.hands import THREE
from rps_widgets.online import ServerError
from rps_widgets.server.limits import DAY
from tests.server.wire import Wire, play_out, rows_of, until

pytestmark = pytest.mark.anyio


@pytest.fixture
def sql(data_folder):
    def run(statement):
        with closing(sqlite3.connect(data_folder / "tables.sqlite")) as database, database:
            return [row[0] for row in database.execute(statement)]

    return run


async def finish(room, places):
    await room.start()
    await asyncio.gather(*(play_out(place, lambda: "rock") for place in places), room.finished())


def rooms_command(*arguments):
    return CliRunner().invoke(main, ["rooms", *map(str, arguments)])


@pytest.mark.limits(cleanup_interval=0.05)
async def test_a_year_later_a_played_room_and_its_hosts_login_are_there(url, guest, sql):
    host, idler = await Wire.to(url, "host"), await Wire.to(url, "idler")
    played = (await host.ask("open_room", format="rounds", options={"rounds": 1}))["result"]
    await host.ask("open_room", format="cup")
    (code,) = sql(f"SELECT code FROM rooms WHERE id = '{played}'")
    ada = await (await guest("ada")).join_room(code)
    await host.ask("steer_room", room=played, command="start")
    await play_out(ada, lambda: "rock")
    about_to_start = await (await guest("colleague")).open_room("cup")
    for wire in (host, idler):
        wire.socket.close()
    await until(lambda: sql("SELECT name FROM users WHERE NOT present") == ["host", "idler"])

    sql(f"UPDATE rooms SET opened = opened - {365 * DAY}")
    # A connected user's login is renewed all the while, so it never gets as old as the others.
    away = "user_id IN (SELECT id FROM users WHERE NOT present)"
    sql(f"UPDATE logins SET expires = expires - CASE WHEN {away} THEN 365 ELSE 29 END * {DAY}")
    await until(lambda: set(sql("SELECT id FROM rooms")) == {played, about_to_start.id})
    await until(lambda: len(sql("SELECT user_id FROM logins")) == 3)
    again = await Wire.to(url)
    assert (await again.ask("return", token=idler.token))["code"] == "login"
    await again.ask("return", token=host.token)
    assert [room["code"] for room in (await again.ask("rooms"))["result"]] == [code]
    adas_login = "SELECT expires FROM logins JOIN users ON id = user_id WHERE name = 'ada'"
    await until(lambda: sql(adas_login)[0] > time.time() + 29 * DAY)


@pytest.mark.limits(cleanup_interval=3600)
async def test_coming_back_renews_a_login(url, sql):
    ada = await Wire.to(url, "ada")
    (first,) = sql("SELECT expires FROM logins")
    sql(f"UPDATE logins SET expires = expires - {29 * DAY}")
    await ada.ask("return", token=ada.token)
    assert sql("SELECT expires FROM logins")[0] >= first


@pytest.mark.limits(stored_throws=4)
async def test_a_full_server_refuses_new_rooms_and_keeps_the_old(classroom, guest):
    room, *places = await classroom("ada", "bob", rounds=1, start=False)
    await finish(room, places)
    other = await guest("other")
    for attempt in (other.open_room("cup"), room.next_game("cup")):
        with pytest.raises(ServerError, match="no space for more rooms"):
            await attempt
    assert len(await rows_of(room)) == 2
    await room.delete()
    await other.open_room("cup")


async def test_the_next_game_has_the_same_class_groups_and_ids(classroom):
    names = "ada", "ada", "bob", "cy", "dee", "eve", "troll"
    first, *places = await classroom(*names, rounds=1, group_size=2, start=False)
    await first.remove("troll")
    await finish(first, places[:-1])
    stakes = Hands(THREE.beats, pays={"rock": 2})
    second = await first.next_game("rounds", rounds=1, hands=stakes, keep_groups=True)
    await second.rename(" =Week\n2 ")
    await finish(second, [await place.next_game() for place in places[:-1]])
    before, after = await rows_of(first), await rows_of(second)

    def cells(rows, *columns):
        return {tuple(row[column] for column in columns) for row in rows}

    who = "player", "player_id", "group", "opponent"
    assert cells(before, *who) == cells(after, *who)
    assert len(cells(after, "player_id")) == 6
    assert cells(before + after, "room", "room_name", "format", "game") == {
        (first.code, "", "rounds", "rock/paper/scissors"),
        (second.code, "'=Week 2", "rounds", "rock/paper/scissors, rock pays 2"),
    }


@pytest.mark.parametrize("format", ["rounds", "cup"])
async def test_who_leaves_after_the_end_keeps_their_results_but_no_seat(url, classroom, format):
    room, ada = await classroom("ada", format=format, start=False)
    cy = await Wire.to(url, "cy")
    await cy.ask("join_room", code=room.code)
    await room.start()
    await cy.ask("throw", room=room.id, round=1, hand="paper")
    await ada.act("rock")
    await room.end()
    before = await room.to_csv(), room.standings
    await cy.ask("leave_room", room=room.id)
    assert (await room.to_csv(), room.standings) == before
    second = await room.next_game("cup")
    assert [own.name for own in second.standings] == ["ada"]


async def test_a_next_game_that_is_refused_leaves_the_room_running(url, classroom):
    room, ada, _ = await classroom("ada", "bob")
    refusals = {
        "no groups to keep": room.next_game("rounds", keep_groups=True),
        "not a format": room.next_game("league"),
        "up to 60": room.rename("x" * 61),
    }
    for cause, attempt in refusals.items():
        with pytest.raises(ServerError, match=cause):
            await attempt
    eve = await Wire.to(url, "eve")
    for kind, fields in (("next_game", {"format": "cup"}), ("name_room", {"name": "mine"})):
        assert (
            "not the host of that room" in (await eve.ask(kind, room=room.id, **fields))["message"]
        )
    assert ada.my_turn
    cup = await room.next_game("cup")
    assert (room.over, [own.name for own in cup.standings]) == (True, ["ada", "bob"])
    with pytest.raises(ServerError, match=f"gone on to room {cup.code}"):
        await room.next_game("cup")


async def test_a_locked_room_stays_locked_in_the_next_game(url, classroom):
    room, ada = await classroom("ada")
    await room.lock()
    cup = await room.next_game("cup")
    await ada.next_game()
    eve = await Wire.to(url, "eve")
    assert "is locked" in (await eve.ask("join_room", code=cup.code))["message"]


async def test_the_class_is_led_past_a_game_that_was_deleted(classroom):
    first, ada = await classroom("ada")
    second = await first.next_game("cup")
    third = await second.next_game("rounds")
    await second.delete()
    await until(lambda: ada.view.next_code == third.code)
    assert (await ada.next_game()).id == third.id


async def test_the_command_lists_and_exports_every_hosts_rooms(url, classroom, tmp_path):
    assert rooms_command().output == "There are no rooms.\n"
    rooms = []
    for name in ("Zoë", "bob"):
        room, place = await classroom(name, rounds=1, start=False)
        await finish(room, [place])
        rooms.append(room)
    await rooms[0].rename("9b")
    lines = rooms_command().output.splitlines()
    assert [line.split()[0] for line in lines] == [room.code for room in rooms]
    assert "  9b  " in lines[0]
    assert lines[0].endswith("1 player, 1 round, ended")
    assert rooms_command(rooms[0].code.lower()).stdout_bytes.decode() == await rooms[0].to_csv()
    rooms_command("--csv", tmp_path / "term.csv")
    term = csv.DictReader((tmp_path / "term.csv").read_text("utf-8-sig").splitlines())
    assert [row["player"] for row in term] == ["Zoë", "bob"]
    assert "no room has the code 'nope'" in rooms_command("nope").output

    host = await Wire.to(url)
    await host.ask(
        "return", token=rooms_command(rooms[1].code, "--link").output.split("/")[-1][:-1]
    )
    assert [room["code"] for room in (await host.ask("rooms"))["result"]] == [rooms[1].code]


def test_a_room_of_an_earlier_release_is_kept_with_its_date(data_folder, sql):
    with closing(sqlite3.connect(data_folder / "tables.sqlite")) as database:
        database.executescript((Path(__file__).parents[1] / "server/database-4.sql").read_text())
    sql(f"UPDATE rooms SET expires = {(365.5 + 14) * DAY}")
    with records.opened(None) as context:
        assert not hosting.erase_unplayed(context)
    assert rooms_command().output.startswith("GQK6XX  1971-01-0")
    assert sql("SELECT opened FROM rooms") == [365.5 * DAY]
    assert ",0,4,GQK6XX,,rounds,rock/paper/scissors" in rooms_command("GQK6XX").output
