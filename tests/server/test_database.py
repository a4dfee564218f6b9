import csv
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from click.testing import CliRunner

from rps_widgets.cli import main
from rps_widgets.online import ServerError
from rps_widgets.server.database import open_database
from rps_widgets.server.schema import metadata
from tests.server.conftest import BRISK, table_server
from tests.server.wire import PASSWORD, rows_of
from tests.support import free_port

EXAMPLES = sorted(Path(__file__).parent.glob("database-*.sql"))


def test_the_migrations_build_the_schema():
    engine = open_database(None)
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    engine.dispose()


@pytest.mark.anyio
@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
async def test_every_stored_database_opens_whole(example, data_folder, enter):
    with closing(sqlite3.connect(data_folder / "tables.sqlite")) as database:
        database.executescript(example.read_text())
    with table_server(BRISK._replace(cleanup_interval=3600)) as url:
        ada = await enter(url)
        await ada.login("ada", PASSWORD)
        assert [(game.against, game.won) for game in await ada.past_games()] == [("bob", True)]
        assert [leader.rating for leader in await ada.leaderboard()] == [1016, 984]
        table = await ada.resume()
        assert (table.view.own_throw, table.seen.acted) == (2, (True, False))
        with pytest.raises(ServerError, match="looks like"):
            await (await enter(url)).register("b\u043eb", PASSWORD)


@pytest.mark.anyio
async def test_accounts_with_names_that_are_now_refused_keep_working(data_folder, enter):
    names = ("ada\ufe0f", "\u0430da", "bob (guest)", "\u1160")
    copy = (
        "INSERT INTO users SELECT NULL, ?, ?, password_hash, 0, 0, NULL, 0, 0, 0, NULL FROM users"
    )
    with closing(sqlite3.connect(data_folder / "tables.sqlite")) as database, database:
        database.executescript(EXAMPLES[0].read_text())
        database.executemany(f"{copy} LIMIT 1", [(name, name) for name in names])
    with table_server(BRISK) as url:
        for name in names:
            await (client := await enter(url)).login(name, PASSWORD)
            assert name in [person.name for person in (await client.lobby()).people]


@pytest.mark.parametrize(
    ("database", "cause"),
    [
        ("mysql://127.0.0.1/rps", "sqlite:///FILE or postgresql"),
        ("tables.db", "sqlite:///FILE or postgresql"),
        ("sqlite:///{folder}/notes.txt", "not a database"),
        ("sqlite:///{folder}/newer.sqlite", "newer version"),
        ("postgresql://ada:secret@127.0.0.1:{port}/rps", "cannot open postgresql"),
    ],
)
def test_a_database_that_cannot_be_used_is_one_line_without_its_password(tmp_path, database, cause):
    (tmp_path / "notes.txt").write_text("dear diary " * 100)
    with closing(sqlite3.connect(tmp_path / "newer.sqlite")) as newer:
        newer.executescript("CREATE TABLE alembic_version AS SELECT 'v99' AS version_num")
    address = database.format(folder=tmp_path, port=free_port())
    result = CliRunner().invoke(main, ["server", "--database", address])
    assert result.exit_code == 1
    assert cause in result.output
    assert "secret" not in result.output
    assert (tmp_path / "notes.txt").read_text() == "dear diary " * 100


@pytest.mark.anyio
async def test_a_stored_room_goes_on(data_folder, enter):
    with closing(sqlite3.connect(data_folder / "tables.sqlite")) as database:
        database.executescript(Path(__file__).with_name("database-4.sql").read_text())
    with table_server(BRISK) as url:
        await (teacher := await enter(url)).login("teacher", PASSWORD)
        (room,) = await teacher.rooms()
        assert ([player.name for player in room.standings], room.view.thrown) == (["dee", "cy"], 1)
        assert "cy,dee,1,rock,paper,loss" in await room.to_csv()
        assert [(row["group"], row["points"]) for row in await rows_of(room)] == [
            ("", "0"),
            ("", "1"),
        ]
        assert room.view.statistics.by_round == ((1, 1, 0),)


@pytest.mark.anyio
async def test_stored_rooms_with_groups_and_stakes_export_the_same_rows(data_folder, enter):
    example = Path(__file__).with_name("rooms-4.sql")
    exported = list(csv.DictReader(example.with_suffix(".csv").read_text().splitlines()))
    with closing(sqlite3.connect(data_folder / "tables.sqlite")) as database:
        database.executescript(example.read_text() + "UPDATE rooms SET expires = expires + 3e9;")
    with table_server(BRISK) as url:
        await (teacher := await enter(url)).login("teacher", PASSWORD)
        rows = [row for room in await teacher.rooms() for row in await rows_of(room)]
    assert [{column: row[column] for column in exported[0]} for row in rows] == exported


def test_a_stored_table_of_cards_gets_the_rules_that_it_was_played_by(data_folder):
    first_form = """json_set(seating, '$.game', 'cards', '$.options', json('{"seats": 2}'))"""
    with closing(sqlite3.connect(data_folder / "tables.sqlite")) as database:
        database.executescript(
            f"{EXAMPLES[0].read_text()}UPDATE tables SET seating = {first_form};"
        )
        open_database(None).dispose()
        rules = database.execute("SELECT json_extract(seating, '$.options.rules') FROM tables")
        assert set(rules) == {("original",)}
