"""One fault stays one fault."""

import sqlite3
from contextlib import closing

import pytest

from rps_widgets.online import ServerError
from tests.server.wire import PASSWORD, duel, first_beats_second, until

pytestmark = pytest.mark.anyio


@pytest.fixture
def sql(data_folder):
    def run(statement, *values):
        with closing(sqlite3.connect(data_folder / "tables.sqlite", timeout=30)) as db, db:
            return db.execute(statement, values).fetchall()

    return run


@pytest.mark.limits(absent=0.05, cleanup_interval=0.05)
@pytest.mark.parametrize(
    "damage",
    [
        "UPDATE tables SET match = 'torn' WHERE id = ?",
        "UPDATE tables SET seating = '{' WHERE id = ?",
        """UPDATE tables SET seating = '{"game":"duel","options":{},"seats":[]}' WHERE id = ?""",
        "DELETE FROM tables WHERE id = ?",
    ],
)
async def test_a_damaged_table_frees_its_players_and_stops_no_other(url, guest, enter, sql, damage):
    ada, bob, gone = await enter(url), await guest("bob"), await guest("gone")
    await ada.register("ada", PASSWORD)
    broken, _ = await duel(ada, bob)
    healthy, _ = await duel(cy := await guest("cy"), gone, first_to=50)
    sql(damage, broken.id)
    await ada.__aexit__()
    await gone.__aexit__()
    await healthy.act("rock")
    await until(lambda: healthy.view.score.rounds and bob.table is None)
    assert [table.id for table in (await cy.lobby()).tables] == [healthy.id]
    ada = await enter(url)
    await ada.login("ada", PASSWORD)
    with pytest.raises(ServerError, match=r"was damaged|no table"):
        await ada.join(broken.id)
    assert (await ada.create_table("duel")).seat == 0


async def test_an_observers_error_is_logged_and_the_connection_stays(guest, caplog):
    ada = await guest("ada")
    hers, his = await duel(ada, await guest("bob"), first_to=2)
    socket = ada._session._socket
    hers.observe(lambda _change: 1 / 0, "view")
    await first_beats_second(hers, his)
    assert (hers.winners, ada._session._socket) == ((0,), socket)
    assert "ZeroDivisionError" in caplog.text
    caplog.clear()


@pytest.mark.limits(cleanup_interval=0.01, closed=0)
async def test_a_guest_who_has_gone_leaves_the_board_and_only_what_has_a_result_is_kept(guest, sql):
    ada, bob, passer = await guest("ada"), await guest("bob"), await guest("passer")
    await first_beats_second(*await duel(ada, bob, first_to=2))
    await passer.create_table("duel")
    await passer.logout()
    await ada.logout()
    assert [leader.person.name for leader in await bob.leaderboard()] == ["bob"]
    await until(lambda: sql("SELECT name, rating FROM users") == [("ada", 1016), ("bob", 984)])
    await until(lambda: len(sql("SELECT id FROM tables")) == 1)
    assert (len(sql("SELECT * FROM results")), len(sql("SELECT * FROM moves"))) == (2, 4)
