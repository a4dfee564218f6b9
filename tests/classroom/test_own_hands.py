"""Rooms with hands of their own, stakes and groups, through real sockets."""

import asyncio
import json
from functools import partial
from random import Random

import pytest

from rps_widgets import Hands, IllegalAction, analyse
from rps_widgets.classroom.projector import drawing
from rps_widgets.common.assets import PACKAGE
from rps_widgets.online import ServerError
from tests.hand_sets import ELEMENTS, FIFTEEN, HEAVY, WELL
from tests.server.wire import Wire, play_out, rows_of, until

pytestmark = pytest.mark.anyio

LONG = [f"{'𠀀' * 23}{chr(0x20001 + n)}" for n in range(15)]
LARGEST = Hands(
    {name: (LONG * 2)[n + 1 : n + 8] for n, name in enumerate(LONG)},
    pays=dict.fromkeys(LONG, 100),
    pictures=dict.fromkeys(LONG, "🔥" * 12),
)


async def play(room, places, game):
    await room.start()
    choosers = (partial(Random(n).choice, game.names) for n in range(len(places)))
    await asyncio.gather(*map(play_out, places, choosers), room.finished())


@pytest.mark.parametrize("game", [HEAVY, WELL, FIFTEEN], ids=len)
async def test_the_csv_goes_through_analyse_and_agrees_with_the_projector(classroom, game):
    room, *places = await classroom(*"abcdefghij", start=False, hands=game, group_size=3, rounds=6)
    await play(room, places, game)
    rows, lesson = await rows_of(room), analyse(await room.to_csv(), hands=game)
    assert list(rows[0])[10:14] == ["removed", "place", "group", "points"]
    assert {row["group"] for row in rows} == {"1", "2", "3"}
    for player in room.standings:
        own = [row for row in rows if row["player"] == player.name]
        pairs = [
            [game.find(row[key].lstrip("'")) for key in ("hand", "opponent_hand")] for row in own
        ]
        gains = [game.gains[hand][other] for hand, other in pairs]
        assert [int(row["points"]) for row in own] == [max(gain, 0) for gain in gains]
        assert (player.points, player.margin) == (sum(max(gain, 0) for gain in gains), sum(gains))
    found = room.view.statistics
    estimates = [lesson.mix, *lesson.responses.values()]
    for shares, expected in zip([found.hands, *found.responses], estimates, strict=True):
        shown = [(s.count / s.total, s.low, s.high) for s in shares if s.total]
        assert shown == list(expected.values())
    course = [list(mix.values()) for mix in lesson.time_course.values()]
    assert [[count / 10 for count in row] for row in found.by_round] == course
    assert "<b>x</b>" not in drawing.scene(room.view)


@pytest.mark.parametrize(
    ("format", "options"), [("cup", {}), ("rounds", {"rounds": 2, "against": "champion"})]
)
async def test_the_largest_game_is_played_in_each_format(classroom, format, options):
    room, *places = await classroom("a", "b", format=format, start=False, hands=LARGEST, **options)
    await play(room, places, LARGEST)
    assert {row["opponent_hand"] for row in await rows_of(room)} <= set(LONG)
    assert room.view.options.game == LARGEST


async def test_the_projector_sums_up_many_stakes(classroom):
    (room,) = await classroom(start=False, hands=LARGEST, group_size=6)
    assert ">15 hands, stakes up to 100, groups of 6<" in drawing.top(room.view, "")


async def test_a_plain_rooms_csv_has_points_and_no_group(classroom):
    room, ada, bob = await classroom("ada", "bob", hands=3, group_size=None)
    await ada.act("paper")
    await bob.act("rock")
    found = {row["player"]: (row["group"], row["points"]) for row in await rows_of(room)}
    assert found == {"ada": ("", "1"), "bob": ("", "0")}


async def test_a_hidden_equilibrium_reaches_nobody_until_the_end(classroom):
    shown, _ = await classroom("ada", hands=HEAVY)
    room, ada = await classroom("ada", hands=HEAVY, hide_equilibrium=True)
    await ada.act("rock")
    await until(lambda: room.view.statistics)
    assert "-mark" not in drawing.scene(room.view) + drawing.comparison(shown.view, room.view)
    assert (room.view.equilibrium, "equilibrium" in repr(ada.view)) == ((), False)
    await room.end()
    assert room.view.equilibrium == shown.view.equilibrium == (0.25, 0.5, 0.25)
    assert "-mark" in drawing.scene(room.view)


async def test_what_a_room_cannot_play_is_refused_and_no_file_is_read(url, guest, monkeypatch):
    host, file = await guest("host"), str(PACKAGE / "res" / "well.svg")
    refusals = {
        "'rock' must be an emoji or a built-in drawing, not a file": {
            "hands": Hands(HEAVY.beats, pictures={"rock": file})
        },
        "hands cannot be 4": {"hands": 4},
        "group size must be at least 2": {"group_size": 1},
        "there are no groups": {"group_size": 2, "against": "champion"},
    }
    for cause, options in refusals.items():
        with pytest.raises(ServerError, match=cause):
            await host.open_room("rounds", **options)
    monkeypatch.delattr("rps_widgets.common.pictures.Path")
    wire, others = await Wire.to(url, "eve"), [{"name": name, "beats": []} for name in "bc"]
    wrong = [({"picture": picture}, "not a file") for picture in (file, "\u30001", " ")]
    wrong += [({"beats": [3]}, "in the list"), ({"name": "b"}, "of its own"), ({"pays": 0}, "pay")]
    for fields, cause in wrong:
        options = {"hands": [{"name": "a", "beats": [1]} | fields, *others]}
        assert cause in (await wire.ask("open_room", format="cup", options=options))["message"]


async def test_only_the_rooms_own_hands_are_thrown(url, classroom):
    wire = await Wire.to(url, "eve")
    room, ada = await classroom("ada", hands=ELEMENTS)
    with pytest.raises(IllegalAction, match="fire, grass or water"):
        await ada.act("rock")
    (room,) = await classroom(start=False, hands=HEAVY)
    await wire.ask("join_room", code=room.code)
    await room.start()
    throw = partial(wire.ask, "throw", room=room.id, round=1)
    assert "not a hand here" in (await throw(hand="fire"))["message"]
    assert (await throw(hand="rock"))["type"] == "reply"
    assert json.dumps(wire.heard).count("data:image") == 3  # the pictures come once
