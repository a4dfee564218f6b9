"""An outage costs nobody a turn, at a table or in a room."""

import asyncio
import sqlite3
import time
from contextlib import closing

import pytest

from tests.server.conftest import BRISK, table_server
from tests.server.processes import ServerProcess
from tests.server.wire import PASSWORD, Wire, duel, until

pytestmark = pytest.mark.anyio


def run_clocks_out(database):
    """Stand for an outage that has outlasted every clock."""
    seating = "json_set(seating, '$.seats[1].deadline', :now)"
    now = {"now": time.time()}
    database.execute("UPDATE rooms SET deadline = :now", now)
    database.execute(f"UPDATE tables SET deadline = :now, seating = {seating}", now)
    database.commit()


def has_late_clocks(database):
    late = "SELECT id FROM tables WHERE deadline < ? UNION SELECT id FROM rooms WHERE deadline < ?"
    return database.execute(late, [time.time()] * 2).fetchall()


async def crash(server, database):
    server.__exit__()
    run_clocks_out(database)
    await asyncio.to_thread(server.__enter__)


async def database_outage(server, database):
    database.execute("BEGIN IMMEDIATE")
    assert (await (await Wire.to(server.url)).ask("guest", name="eve"))["code"] == "unavailable"
    run_clocks_out(database)


@pytest.mark.parametrize("outage", [crash, database_outage])
async def test_clocks_that_ran_out_in_an_outage_start_again(outage, tmp_path, enter):
    file = tmp_path / "tables.sqlite"
    with ServerProcess(f"sqlite:///{file}", tmp_path) as server:
        ada, bob = await enter(server.url), await enter(server.url)
        await ada.guest("ada")
        await bob.guest("bob")
        hers, his = await duel(ada, bob, clock=600)
        await hers.act("rock")
        room = await ada.open_room("rounds", rounds=2, clock=600)
        place = await bob.join_room(room.code)
        await room.start()
        with closing(sqlite3.connect(file, timeout=30)) as database:
            await outage(server, database)
            await until(lambda: not has_late_clocks(database))
        await bob.resume()
        assert (his.seen.played_for_you, his.view.score.rounds) == (0, 0)
        assert his.seen.seconds_left[1] > 500
        await place.act("paper")
        await until(lambda: place.view.progress.last)
        assert (place.view.progress.last.round, place.view.progress.last.missed) == (1, False)


async def test_an_outage_does_not_count_as_absence(data_folder, enter):
    limits = BRISK._replace(cleanup_interval=0.01)
    with table_server(limits) as url:
        ada, bob = await enter(url), await enter(url)
        await ada.register("ada", PASSWORD)
        await bob.guest("bob")
        hers, _ = await duel(ada, bob)
        await bob.__aexit__()
        await until(lambda: hers.seen.players[1].away)
    with closing(sqlite3.connect(data_folder / "tables.sqlite")) as database:
        database.executescript("""
            UPDATE users SET seen_at = 1;
            UPDATE tables SET seating = json_set(seating, '$.seats[1].away_since', 1);
        """)
        with table_server(limits) as url:
            ada = await enter(url)
            await ada.login("ada", PASSWORD)
            heartbeats, latest = set(), "SELECT max(seen_at) FROM users"
            await until(lambda: heartbeats.update(database.execute(latest)) or len(heartbeats) > 3)
            table = await ada.resume()
            assert (table.view.has_thrown, table.seen.players[1].stand_in) == (
                (False, False),
                False,
            )


async def test_stopping_the_server_while_a_newcomer_is_queued_logs_nothing(caplog):
    limits = BRISK._replace(new_users_burst=1, new_users_a_second=0.001, sign_up_queue=600)
    with table_server(limits) as url:
        first, queued = await Wire.to(url, "ada"), await Wire.to(url)
        await queued.socket.write_message('{"type": "guest", "name": "bob"}')
        await first.ask("resume")  # by its answer, the server has read the other request too
    assert await queued.next("reply", "error") is None
    assert [record.message for record in caplog.records if record.levelname == "ERROR"] == []
