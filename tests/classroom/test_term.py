"""`analyse` on the files that real rooms give."""

import pytest

from rps_widgets import analyse
from tests.classroom.test_records import finish
from tests.hand_sets import HEAVY
from tests.server.wire import rows_of

pytestmark = pytest.mark.anyio


async def test_each_room_of_a_term_is_analysed_with_its_own_game(classroom):
    first, *places = await classroom("ada", "bob", rounds=1, start=False)
    await finish(first, places)
    second = await first.next_game("rounds", rounds=1, hands=HEAVY)
    await finish(second, [await place.next_game() for place in places])
    term = await first.to_csv() + await second.to_csv()
    with pytest.raises(ValueError, match=f"the rooms '{first.code}', '{second.code}'"):
        analyse(term)
    assert analyse(term, room=first.code).equilibrium["paper"] == pytest.approx(1 / 3)
    assert analyse(term, room=second.code).equilibrium["paper"] == 0.5


async def test_names_that_a_spreadsheet_shows_alike_stay_two_players(classroom):
    room, winner, loser = await classroom("=a", "'=a", rounds=1)
    await winner.act("paper")
    await loser.act("rock")
    await room.finished()
    assert "by 2 players" in repr(analyse(await room.to_csv()))
    assert {row["result"]: row["place"] for row in await rows_of(room)} == {"win": "1", "loss": "2"}
