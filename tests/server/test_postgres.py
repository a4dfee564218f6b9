"""Two server processes on one PostgreSQL."""

import asyncio
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest

from rps_widgets.online import ServerError
from tests.server.processes import ServerProcess
from tests.server.wire import PASSWORD, Wire, duel, first_beats_second, play_out, until
from tests.support import free_port, require

pytestmark = pytest.mark.anyio

OWNER = "nobody" if os.name == "posix" and os.geteuid() == 0 else None  # it will not run as root


class Postgres:
    def __init__(self, folder):
        on_debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
        program = on_debian[-1] if on_debian else "pg_ctl"
        self._program = require(program, "sudo apt-get install postgresql")
        self._folder, self._port = folder, free_port()
        self.url = f"postgresql://rps@127.0.0.1:{self._port}/postgres"
        if OWNER:
            shutil.chown(folder, OWNER)
        self._control("initdb", "-o", "--username=rps --auth=trust --no-sync -E UTF8")
        rules = Path(folder, "data", "pg_hba.conf")
        rules.write_text(f"host all spaced 127.0.0.1/32 password\n{rules.read_text()}")

    def start(self):
        options = f"-h 127.0.0.1 -p {self._port} -k {self._folder}"
        self._control("start", "-l", "log", "-o", options)

    def crash(self):
        self._control("stop", "-m", "immediate")

    def _control(self, *arguments):
        command = [self._program, "-D", "data", *arguments]
        subprocess.run(command, cwd=self._folder, user=OWNER, check=True, stdout=subprocess.DEVNULL)


@pytest.fixture(scope="module")
def postgres():
    with tempfile.TemporaryDirectory() as folder:
        database = Postgres(folder)
        database.start()
        yield database
        database.crash()


@pytest.fixture(scope="module")
def urls(postgres, tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers")
    with ServerProcess(postgres.url, folder) as first, ServerProcess(postgres.url, folder) as other:
        yield first.url, other.url
    assert "Traceback" not in first.log.read_text() + other.log.read_text()


@pytest.fixture
async def pair(urls, enter):
    ada, bob = await enter(urls[0]), await enter(urls[1])
    await ada.guest("ada")
    await bob.guest("bob")
    return ada, bob


async def test_a_duel_spans_two_processes_and_notices_carry_only_ids(postgres, pair):
    with psycopg.connect(postgres.url, autocommit=True) as eavesdropper:
        eavesdropper.execute("LISTEN rps_widgets")
        hers, his = await duel(*pair, first_to=20)
        await first_beats_second(hers, his)  # their throws race each other
        notices = [notice.payload.split() for notice in eavesdropper.notifies(timeout=0)]
    assert hers.view.score == his.view.score
    assert (hers.view.score.wins, hers.view.score.rounds) == ((20, 0), 20)
    assert {what for _sender, kind, what in notices if kind == "table"} == {hers.id}
    assert [game.won for game in await pair[1].past_games()] == [False]


async def test_the_last_seat_and_a_name_go_to_one_of_two_processes(urls, pair, enter):
    rivals = [await enter(url) for url in urls]
    table = await pair[0].create_table("duel")
    for attempt in (lambda c: c.register("cy", PASSWORD), lambda c: c.join(table.id)):
        results = await asyncio.gather(*map(attempt, rivals), return_exceptions=True)
        assert sum(isinstance(result, ServerError) for result in results) == 1
        for client in rivals:
            await client.guest("dee")


async def test_a_logout_reaches_the_other_process(urls):
    here, there = await Wire.to(urls[0], "ada"), await Wire.to(urls[1])
    await there.ask("return", token=here.token)
    await here.ask("logout")
    assert await there.next("signed_out")


async def test_a_change_while_nobody_listens_leaves_no_client_stale(postgres, pair):
    hers, his = await duel(*pair)
    with psycopg.connect(postgres.url, autocommit=True) as admin:
        listeners = "FROM pg_stat_activity WHERE query LIKE 'LISTEN%'"
        assert len(admin.execute(f"SELECT pg_terminate_backend(pid) {listeners}").fetchall()) == 2
    await hers.act("rock")
    await until(lambda: his.view.has_thrown[0])


async def test_service_resumes_after_the_database_crashes(urls, postgres, pair):
    hers, his = await duel(*pair)
    await hers.act("paper")
    postgres.crash()
    throw = asyncio.create_task(his.act("rock"))
    assert (await (await Wire.to(urls[0])).ask("guest", name="eve"))["code"] == "unavailable"
    await asyncio.to_thread(postgres.start)
    await throw
    await until(lambda: hers.view.score.wins == (1, 0))


async def test_the_listener_reads_an_address_as_the_engine_does(postgres, urls, enter, tmp_path):
    with psycopg.connect(postgres.url, autocommit=True) as admin:
        admin.execute("CREATE ROLE spaced SUPERUSER LOGIN PASSWORD 'open sesame'")
    hosts = f"host=127.0.0.1:{free_port()}&host={urlsplit(postgres.url).netloc.partition('@')[2]}"
    address = f"postgresql://spaced:open%20sesame@/postgres?{hosts}&options=-c%20timezone%3DUTC"
    with ServerProcess(address, tmp_path) as server:
        ada, bob = await enter(server.url), await enter(urls[0])
        await ada.guest("ada")
        await bob.guest("bob")
        await first_beats_second(*await duel(ada, bob, first_to=1))
    assert server.log.read_text().splitlines() == [f"Tables are served at {server.url}"]


async def test_a_room_spans_two_processes(urls, enter):
    host, students = await enter(urls[0]), [await enter(urls[n % 2]) for n in range(6)]
    for number, client in enumerate([host, *students]):
        await client.guest(f"person {number}")
    room = await host.open_room("rounds", rounds=5, clock=600)
    places = await asyncio.gather(*(student.join_room(room.code) for student in students))
    await until(lambda: len(room.standings) == 6)
    await room.start()
    await asyncio.gather(*(play_out(place, lambda: "rock") for place in places), room.finished())
    assert (await room.to_csv()).count("rock,rock,tie,0,0") == 30
