"""A format is one file, and nothing plays without one."""

import asyncio
import sqlite3
import sys
from contextlib import closing

import pytest

from rps_widgets.classroom import formats
from rps_widgets.classroom.format import all_formats
from rps_widgets.classroom.projector import drawing
from rps_widgets.classroom.projector.front import FrontPage
from rps_widgets.online import ServerError
from tests.server.wire import play_out, rows_of

pytestmark = pytest.mark.anyio

LEAGUE = """
from itertools import combinations

from rps_widgets.classroom.format import Format


class League(Format):
    title = "League"
    description = "Everybody meets everybody once."
    admits_latecomers = False

    def next_pairs(self, state, rng):
        return list(combinations(state.players, 2))[state.round : state.round + 1]


FORMAT = League()
"""


@pytest.fixture
def league(tmp_path, monkeypatch):
    (folder := tmp_path / "formats").mkdir()
    (folder / "league.py").write_text(LEAGUE)
    monkeypatch.setattr(formats, "__path__", [*formats.__path__, str(folder)])
    all_formats.cache_clear()
    yield
    all_formats.cache_clear()
    sys.modules.pop(f"{formats.__name__}.league", None)


async def test_one_file_adds_a_format_to_the_server_and_the_projector(league, classroom, guest):
    room, *places = await classroom("ada", "bob", "cy", format="league", start=False)
    await room.start()
    with pytest.raises(ServerError, match="that league has begun"):
        await (await guest("late")).join_room(room.code)
    hands = (lambda: "rock", lambda: "paper", lambda: "rock")
    await asyncio.gather(*map(play_out, places, hands), room.finished())
    assert [(player.name, player.place) for player in room.standings] == [
        ("bob", 1),
        ("ada", 2),
        ("cy", 2),
    ]
    assert len(await rows_of(room)) == 6
    assert "<bdi>bob</bdi> wins!" in drawing.scene(room.view)
    assert "open:league" in FrontPage().regions()[1]


async def test_an_unknown_format_is_not_opened(guest):
    with pytest.raises(ServerError, match="'league' is not a format: choose one of cup, rounds"):
        await (await guest("host")).open_room("league")


async def test_a_stored_room_of_an_unknown_format_does_not_play(classroom, guest, data_folder):
    room, _ = await classroom("ada", start=False)
    with closing(sqlite3.connect(data_folder / "tables.sqlite")) as database, database:
        database.execute("UPDATE rooms SET options = json_set(options, '$.format', 'league')")
    for attempt in (room.start(), (await guest("bob")).join_room(room.code)):
        with pytest.raises(ServerError, match="newer version"):
            await attempt
    await room.delete()
