import asyncio
import json
import random
import sqlite3
from contextlib import closing

import pytest

from rps_widgets.hands import NAMES
from rps_widgets.server.client import client_socket
from tests.server.processes import ServerProcess
from tests.server.wire import duel, until

pytestmark = pytest.mark.anyio


async def test_twenty_kills_lose_no_acknowledged_action_and_double_none(
    tmp_path, enter, monkeypatch
):
    monkeypatch.setattr(client_socket, "MAX_BACKOFF", 0.1)
    file, rng, acknowledged = tmp_path / "tables.sqlite", random.Random(1), ([], [])
    last_round = None

    async def play(table):
        own = acknowledged[table.seat]
        while len(own) != last_round and await table.next_turn():
            await table.act(hand := rng.choice(NAMES[:3]))
            own.append(hand)

    with ServerProcess(f"sqlite:///{file}", tmp_path) as server:
        ada, bob = await enter(server.url), await enter(server.url)
        await ada.guest("ada")
        await bob.guest("bob")
        tables = await duel(ada, bob, first_to=1000)
        playing = asyncio.gather(*map(play, tables))
        for _ in range(20):
            goal = len(acknowledged[0]) + rng.randint(2, 6)
            await until(lambda goal=goal: len(acknowledged[0]) >= goal or playing.done())
            await server.crash_and_restart()
        last_round = max(map(len, acknowledged)) + 3
        await playing
        assert (await ada.resume()).view.score.rounds == last_round

    with closing(sqlite3.connect(file)) as database:
        for seat, hands in enumerate(acknowledged):
            rows = database.execute("SELECT action FROM moves WHERE seat = ? ORDER BY turn", [seat])
            assert [json.loads(action) for (action,) in rows] == hands
    assert "Traceback" not in server.log.read_text()
