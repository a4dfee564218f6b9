"""Players who are away or removed, and rooms that end early."""

import asyncio

import pytest

from rps_widgets.classroom.projector import drawing
from rps_widgets.online import ServerError
from tests.classroom.test_ranking import reach_the_final
from tests.classroom.test_rooms import joined
from tests.server.wire import Wire, play_out, rows_of, until
from tests.support import PATIENCE

pytestmark = pytest.mark.anyio


async def close_tab(room, wire, name):
    wire.socket.close()
    await until(lambda: name in room.view.away)


async def reopen_tab(url, room, old):
    wire = await Wire.to(url)
    await wire.ask("return", token=old.token)
    await wire.ask("follow_room", room=room.id)
    return wire


async def throws_of(room, name):
    return [(row["hand"], row["missed"]) for row in await rows_of(room) if row["player"] == name]


async def test_a_closed_tab_is_awaited_for_one_round_and_again_once_it_is_back(url, classroom):
    room, bob = await classroom("bob", start=False)
    ada = await joined(url, room, "ada")
    await room.start()
    await close_tab(room, ada, "ada")
    await bob.act("rock")
    await until(lambda: room.view.awaited == ("ada",))
    await room.close_round(1)
    assert (room.view.awaited, room.view.asked) == (("bob",), 1)
    await bob.act("rock")
    await until(lambda: room.view.round == 3)
    ada = await reopen_tab(url, room, ada)
    await bob.act("rock")
    await ada.ask("throw", room=room.id, round=3, hand="paper")
    assert [missed for _, missed in await throws_of(room, "ada")] == ["1", "1", "0"]


@pytest.mark.parametrize("is_paused", [False, True])
async def test_a_round_ends_when_the_last_awaited_goes_after_a_miss(url, classroom, is_paused):
    room, bob = await classroom("bob", start=False)
    ada = await joined(url, room, "ada")
    await room.start()
    await room.close_round(1)
    await until(lambda: bob.view.round == 2)
    await bob.act("rock")
    if is_paused:
        await room.pause()
    await close_tab(room, ada, "ada")
    if is_paused:
        assert room.view.round == 2
        await room.start()
    assert room.view.round == 3


async def test_a_room_that_all_have_lost_keeps_to_its_clock(url, classroom):
    (room,) = await classroom(start=False)
    wires = {name: await joined(url, room, name) for name in ("ada", "bob")}
    await room.start()
    for name, wire in wires.items():
        await close_tab(room, wire, name)
    await room.close_round(1)
    assert (room.view.round, room.view.awaited) == (2, ("ada", "bob"))
    ada = await reopen_tab(url, room, wires["ada"])
    await ada.ask("throw", room=room.id, round=2, hand="rock")
    await until(lambda: room.view.round == 3)


async def test_a_cup_does_not_wait_for_duels_between_closed_tabs(url, classroom):
    room, ada = await classroom("ada", format="cup", start=False)
    wires = {name: await joined(url, room, name) for name in ("bob", "cy", "dee")}
    await room.start()
    for name, wire in wires.items():
        await close_tab(room, wire, name)
    await room.close_round(1)
    await asyncio.wait_for(asyncio.gather(play_out(ada, lambda: "rock"), room.finished()), PATIENCE)
    assert (room.standings[0].name, room.view.ended_early) == ("ada", False)


async def test_a_hand_sealed_before_a_removal_is_recorded_as_thrown(classroom):
    room, ada, bob = await classroom("ada", "bob")
    await ada.act("paper")
    await room.remove("ada")
    await bob.act("rock")
    assert await throws_of(room, "ada") == [("paper", "0")]
    assert {row["opponent_missed"] for row in await rows_of(room)} == {"0"}


async def test_a_restored_player_is_told_and_has_their_results_and_hands(classroom):
    room, ada, bob = await classroom("ada", "bob", hands=5)
    await ada.act("spock")
    await bob.act("rock")
    before = room.view.version
    await room.remove("ada")
    await until(lambda: ada.over)
    assert list(room.view.removed) == ["ada"]
    for _ in range(2):
        await room.restore("ada")
    await until(lambda: ada.my_turn and ada.view.version > before)
    assert (ada.view.progress.wins, ada.view.progress.place, room.view.removed) == (1, 1, {})
    await ada.act("lizard")


@pytest.mark.limits(room_players=2)
async def test_nobody_is_restored_to_a_full_room(classroom, guest):
    room, *_ = await classroom("ada", "bob")
    await room.remove("ada")
    await (await guest("cy")).join_room(room.code)
    with pytest.raises(ServerError, match="holds 2 players"):
        await room.restore("ada")


async def test_a_duel_goes_on_with_its_sealed_hand_when_a_removal_is_undone(classroom):
    room, *places = await classroom("ada", "bob", "cy", "dee", format="cup")
    ada = places[0]
    rival = next(place for place in places if place.view.name == ada.view.progress.opponent)
    await rival.act("paper")
    await room.remove("ada")
    await until(lambda: "walkover" in rival.view.progress.note and ada.over)
    await room.restore("ada")
    await until(lambda: ada.my_turn and rival.view.hand == "paper")
    await ada.act("rock")
    await room.close_round(1)
    assert await throws_of(room, rival.view.name) == [("paper", "0")]


async def test_a_finalist_who_is_restored_after_the_end_is_second(classroom):
    room, first, third, second = await reach_the_final(classroom)
    await first.act("paper")
    await second.act("rock")
    await room.remove(second.view.name)
    await room.restore(second.view.name)
    places = [(player.place, player.name) for player in room.standings]
    assert places == list(enumerate((place.view.name for place in (first, second, third)), start=1))


@pytest.mark.parametrize(
    ("planned", "title", "note"),
    [
        (
            10,
            "2 rounds against classmates, ended early",
            "The room ended early, after round 2 of 10.",
        ),
        (2, "2 rounds against classmates", ""),
    ],
)
async def test_a_room_is_called_by_the_rounds_that_were_played(classroom, planned, title, note):
    room, ada = await classroom("ada", rounds=planned)
    for _ in range(2):
        await ada.act("rock")
    await room.end()
    await until(lambda: ada.over)
    assert (drawing.top(room.view, "").striptags(), ada.view.progress.note) == (title, note)
