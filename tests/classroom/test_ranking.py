"""One ranking for the phones, the projector and the CSV files, and what a host needs."""

import csv
import re
import sqlite3
from collections import Counter
from contextlib import closing
from functools import partial
from pathlib import Path
from random import Random

import pytest

from rps_widgets.classroom.export import places_csv
from rps_widgets.classroom.projector import charts, drawing
from rps_widgets.online import Client, ServerError
from tests.server.conftest import BRISK, table_server
from tests.server.wire import PASSWORD, rows_of, until

pytestmark = pytest.mark.anyio

FORMATS = [("cup", {}), ("rounds", {"rounds": 6}), ("rounds", {"rounds": 6, "against": "champion"})]


async def check_that_all_agree(room, phones, removed):
    throws = await rows_of(room)
    places = list(csv.DictReader(places_csv(room.view).splitlines()))
    view, standings = room.view, {player.name: player for player in room.standings}
    # The phones ask for nothing here: they must have been told.
    await until(lambda: all(phone.view.version == view.version for phone in phones.values()))
    as_text = {name: str(player.place or "") for name, player in standings.items()}
    assert standings.keys() == phones.keys()
    assert [(row["player"], row["place"]) for row in places] == list(as_text.items())
    for row in throws:
        assert row["removed"] == str(int(row["player"] in removed))
        assert row["place"] == as_text.get(row["player"], "")
    assert {int(row["round"]) for row in throws} == set(range(1, view.finished_rounds + 1))

    played = {row["player"] for row in throws if row["missed"] == "0"} - set(removed)
    if played and view.options.format == "cup":  # a bye or a walkover has spared them every throw
        spared = standings.keys() - {row["player"] for row in throws}
        played |= {name for name in spared if standings[name].place or not room.over}
    results = Counter((row["player"], row["result"]) for row in throws)
    shown = re.findall(r"<tr><td>(\d+)</td><td><bdi>(\w+)", charts.ranking(view.standings, True))
    assert shown == [(place, name) for name, place in as_text.items() if place][:10]
    for name, player in standings.items():
        phone = phones[name].view.progress
        assert phone.place == player.place
        assert [player.wins, player.ties, player.losses] == [
            results[name, r] for r in ("win", "tie", "loss")
        ]
        assert player.place is None or (name in played and phone.players == len(played))
        assert (name in view.awaited) == (phones[name].view.is_asked and not phones[name].view.hand)
        if name in played and view.options.format == "rounds":
            assert player.margin == 2 * player.wins + player.ties - view.finished_rounds
            assert player.place == 1 + sum(
                standings[other].margin > player.margin for other in played
            )
        if room.over:
            assert (player.place is not None) == (name in played)
            is_level = len(played) > 1 and {standings[other].place for other in played} == {1}
            assert phone.leads == (player.place == 1 and not is_level)
    if room.over:
        has_a_trophy = any(phone.view.progress.leads for phone in phones.values())
        assert ("trophy" in charts.winners(view.standings)) == has_a_trophy
    on_screens = repr([phone.view for phone in phones.values()]) + drawing.scene(view)
    assert not [name for name in removed if name in on_screens]


async def throw_most_hands(phones, rng):
    # The first player never throws.
    asked = [phone for name, phone in phones.items() if phone.my_turn and name != "p00"]
    for phone in (phone for phone in asked if rng.random() < 0.8):
        await phone.act(rng.choice(["rock", "paper", "scissors"]))


@pytest.mark.limits(request_burst=10_000)
@pytest.mark.parametrize("seed", range(12))
async def test_all_show_one_ranking_through_joins_removals_pauses_and_endings(seed, guest):
    rng, (format, options) = Random(seed), FORMATS[seed % 3]
    room = await (await guest("host")).open_room(format, clock=600, **options)
    phones, removed = {}, {}

    async def join():
        name = f"p{len(phones) + len(removed):02}"
        phones[name] = await (await guest(name)).join_room(room.code)

    async def remove():
        name = rng.choice(sorted(phones))
        removed[name] = phones.pop(name)
        await room.remove(name)

    async def restore():
        name = rng.choice(sorted(removed))
        phones[name] = removed.pop(name)
        await room.restore(name)

    throw = partial(throw_most_hands, phones, rng)

    async def play_a_round():
        number = room.view.round
        await throw()
        await room.close_round(number)

    for _ in range(rng.randint(2, 7)):
        await join()
    await room.start()
    for _ in range(25):
        await check_that_all_agree(room, phones, removed)
        if room.over:
            break
        paused = room.view.status == "paused"
        steps = [room.start] * 3 if paused else [play_a_round] * 8 + [throw, room.pause, room.pause]
        steps += [remove] * bool(phones) + [join] * 2 * (format == "rounds")
        steps += [restore] * 2 * bool(removed)
        await (room.end if rng.random() < 0.03 else rng.choice(steps))()
    await room.end()
    await check_that_all_agree(room, phones, removed)
    if phones:
        for step in (remove, restore):
            await step()
            await check_that_all_agree(room, phones, removed)


async def test_a_latecomer_is_not_ahead_of_one_whom_the_champion_has_beaten(classroom, guest):
    room, ada = await classroom("ada", against="champion", rounds=12)
    for _ in range(10):
        await ada.act("rock")
    late, idle = [await (await guest(name)).join_room(room.code) for name in ("late", "idle")]
    for place in (ada, ada, late):
        await place.act("rock")
    await room.close_round(12)
    assert room.standings[0].margin < 0
    assert [(player.name, player.place) for player in room.standings][::2] == [
        ("ada", 1),
        ("idle", None),
    ]
    assert room.standings[1].rounds_late == 11
    await until(lambda: late.over and idle.over)
    assert "count as lost: 11" in late.view.progress.note


@pytest.mark.parametrize("rounds_played", [0, 1])
async def test_nobody_gets_a_trophy_without_a_round_or_if_all_are_level(classroom, rounds_played):
    room, *places = await classroom("ada", "bob")
    for place in places * rounds_played:
        await place.act("rock")
    await room.end()
    await until(lambda: all(place.over for place in places))
    seen = {(place.view.progress.place, place.view.progress.leads) for place in places}
    assert seen == {(rounds_played or None, False)}


async def reach_the_final(classroom):
    """Return a cup of three, its semi-final's winner and loser, and who had the bye."""
    room, *places = await classroom("ada", "bob", "cy", format="cup", start=False)
    await room.start()
    await until(lambda: sum(place.my_turn for place in places) == 2)
    lucky, winner, loser = sorted(places, key=lambda place: place.my_turn)
    for _ in range(2):
        await winner.act("paper")
        await loser.act("rock")
    return room, winner, loser, lucky


async def test_an_early_end_is_explained_and_gives_a_bye_without_a_throw_no_place(classroom):
    room, *places = await reach_the_final(classroom)
    await room.end()
    await until(lambda: all(place.over for place in places))
    assert [place.view.progress.place for place in places] == [1, 2, None]
    assert all("ended early. Those who have played" in place.view.progress.note for place in places)
    assert "share first place" not in drawing.scene(room.view)
    assert "Cup, ended early" in drawing.top(room.view, "")
    assert {row["score"] for row in csv.DictReader(places_csv(room.view).splitlines())} == {""}


async def test_a_final_says_who_threw_what_or_that_it_was_a_walkover(classroom):
    room, leader, _, other = await reach_the_final(classroom)
    await leader.act("paper")
    await other.act("rock")
    await until(lambda: f"{other.view.name} threw rock" in drawing.scene(room.view).striptags())
    await room.remove(leader.view.name)
    words = drawing.scene(room.view).striptags()
    assert f"{other.view.name} wins!The final was decided by walkover." in words
    assert "Last throw" not in words


@pytest.mark.limits(room_players=2)
async def test_a_removal_frees_a_place_but_not_the_name(classroom, guest):
    room, _, _ = await classroom("ada", "Troll")
    await room.remove("Troll")
    with pytest.raises(ServerError, match="removed"):
        await (await guest(" TROLL ")).join_room(room.code)
    await (await guest("cy")).join_room(room.code)
    with pytest.raises(ServerError, match="2 players"):
        await (await guest("dee")).join_room(room.code)


async def test_the_host_sees_who_is_awaited_or_away_and_closes_one_round(url, classroom):
    room, ada, _ = await classroom("ada", "bob", start=False)
    async with Client(url) as cy:
        await cy.guest("cy")
        await cy.join_room(room.code)
        await room.start()
        await ada.act("rock")
        await until(lambda: (room.view.awaited, room.view.away) == (("bob", "cy"), ()))
    await until(lambda: room.view.away == ("cy",))
    for _ in range(2):
        await room.close_round(1)
    assert (room.view.round, len(await rows_of(room))) == (2, 3)


def run_sql(folder, script):
    with closing(sqlite3.connect(folder / "tables.sqlite")) as database:
        database.executescript(script)


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        ("UPDATE room_states SET state = '{' WHERE room_id = ?", "damaged"),
        (
            "UPDATE room_states SET state = json_set(state, '$.pairs[0][0]', 99) WHERE room_id = ?",
            "damaged",
        ),
        (
            "UPDATE room_states SET state = json_set(state, '$.version', 99) WHERE room_id = ?",
            "newer",
        ),
        ("DELETE FROM room_states WHERE room_id = ?", "damaged"),
        ("UPDATE rooms SET options = '[]' WHERE id = ?", "damaged"),
        ("UPDATE rooms SET status = 'lost' WHERE id = ?", "damaged"),
        ("UPDATE rooms SET opened = 'soon' WHERE id = ?", "damaged"),
        ("UPDATE room_players SET hand = 7 WHERE room_id = ?", "damaged"),
    ],
)
async def test_a_damaged_room_is_listed_ended_and_deleted(damage, cause, guest, data_folder):
    host = await guest("host")
    whole, room = await host.open_room("cup"), await host.open_room("rounds", clock=600)
    ada = await (await guest("ada")).join_room(room.code)
    await room.start()
    await ada.act("rock")
    run_sql(data_folder, damage.replace("?", repr(room.id)))
    assert {listed.code for listed in await host.rooms()} == {whole.code, room.code}
    assert cause in room.view.damage
    assert (bool(room.view.damage), whole.view.damage) == (bool(cause), "")
    assert [row["hand"] for row in await rows_of(room)] == ["rock"]
    await room.end()
    await until(lambda: room.over and ada.over)
    await room.delete()
    assert [listed.code for listed in await host.rooms()] == [whole.code]


async def test_a_damaged_rooms_clock_stops_and_a_damaged_round_is_named(classroom, data_folder):
    room, ada = await classroom("ada")
    await ada.act("rock")
    damage = "UPDATE room_states SET state = ''; UPDATE room_rounds SET throws = ''"
    run_sql(data_folder, f"{damage}; UPDATE rooms SET deadline = 1")
    await until(lambda: room.view.status == "paused")
    with pytest.raises(ServerError, match="round 1 are damaged"):
        await room.to_csv()


async def test_a_phone_in_a_released_room_gets_todays_ranking(data_folder, enter):
    run_sql(data_folder, (Path(__file__).parents[1] / "server" / "database-4.sql").read_text())
    # The teacher's password is lent to the player who leads.
    lend = "account = name, password_hash = (SELECT password_hash FROM users WHERE id = 3)"
    run_sql(data_folder, f"UPDATE users SET {lend} WHERE name = 'dee'")
    with table_server(BRISK) as url:
        await (dee := await enter(url)).login("dee", PASSWORD)
        progress = (await dee.join_room("GQK6XX")).view.progress
        assert (progress.place, progress.leads, progress.last.opponent) == (1, True, "cy")
