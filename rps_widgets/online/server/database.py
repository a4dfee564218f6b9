"""Opens SQLite or PostgreSQL, and brings its tables up to date."""

from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Engine, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DBAPIError

from rps_widgets.folders import data_folder

MIGRATION_LOCK = 0x727073  # any number that all our processes agree on

# Without these, a database that vanishes without a word would be waited for by the hour.
POSTGRES = {"connect_timeout": 5, "keepalives_idle": 5, "tcp_user_timeout": 15_000}


class DatabaseError(Exception):
    """The database cannot be used. The message names the cause, and never the password."""


def open_database(url: str | None) -> Engine:
    address = _address(url)
    try:
        engine = _sqlite(address) if address.drivername == "sqlite" else _postgres(address)
        migrate(engine)
    except ImportError:
        raise DatabaseError('PostgreSQL needs an extra: pip install ".[postgres]"') from None
    except CommandError:
        raise DatabaseError(f"{_shown(address)} is from a newer version of rps_widgets") from None
    except (DBAPIError, OSError) as error:
        cause = getattr(error, "orig", error)
        raise DatabaseError(f"cannot open {_shown(address)}: {cause}") from None
    return engine


def _address(url: str | None) -> URL:
    if url is None:
        return URL.create("sqlite", database=str(data_folder() / "tables.sqlite"))
    try:
        address = make_url(url.strip())
        if address.get_backend_name() in ("postgres", "postgresql"):
            return address.set(drivername="postgresql+psycopg")
        if address.get_backend_name() == "sqlite" and address.database not in (
            None,
            "",
            ":memory:",
        ):
            return address.set(drivername="sqlite")
    except (ArgumentError, ValueError):
        pass
    raise DatabaseError("a database is sqlite:///FILE or postgresql://USER@HOST/NAME")


def _shown(address: URL) -> str:
    return address.set(query={}).render_as_string(hide_password=True)


def _postgres(address: URL) -> Engine:
    return create_engine(address, hide_parameters=True, connect_args=POSTGRES)


def _sqlite(address: URL) -> Engine:
    file = Path(str(address.database))
    file.parent.mkdir(parents=True, exist_ok=True)
    file.touch(mode=0o600)  # it holds sealed throws and password hashes
    engine = create_engine(address, hide_parameters=True, connect_args={"isolation_level": None})

    @event.listens_for(engine, "connect")
    def keep_commits_on_disk(connection: Any, _record: object) -> None:
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;")

    @event.listens_for(engine, "begin")
    def take_turns_with_other_processes(connection: Any) -> None:
        connection.exec_driver_sql("BEGIN IMMEDIATE")

    return engine


def migrate(engine: Engine) -> None:
    config = Config()
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    with engine.begin() as connection:
        if engine.dialect.name == "postgresql":  # processes that start together take turns
            connection.execute(text(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"))
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
