"""Opens SQLite or PostgreSQL, and brings its tables up to date."""

from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from rps_widgets.common.folders import data_folder

# Processes that start together migrate one by one. Any fixed number will do for the lock.
MIGRATION_LOCK = {
    "sqlite": "BEGIN IMMEDIATE",
    "postgresql": "SELECT pg_advisory_xact_lock(7499891)",
}

# These timeouts detect a database that stops answering. TCP's defaults could take hours.
POSTGRES = {"connect_timeout": 5, "keepalives_idle": 5, "tcp_user_timeout": 15_000}


class DatabaseError(Exception):
    """The database cannot be used. The message names the cause, and never the password."""


def open_database(url: str | None) -> Engine:
    address = _address(url)
    name = address.set(query={}).render_as_string(hide_password=True)
    try:
        engine = _sqlite(address) if address.drivername == "sqlite" else _postgres(address)
        migrate(engine)
    except ImportError:
        raise DatabaseError('PostgreSQL needs an extra: pip install ".[postgres]"') from None
    except CommandError:
        raise DatabaseError(f"{name} is from a newer version of rps_widgets") from None
    except (DBAPIError, OSError) as error:
        raise DatabaseError(f"cannot open {name}: {getattr(error, 'orig', error)}") from None
    return engine


def _address(url: str | None) -> URL:
    if url is None:
        return URL.create("sqlite", database=str(data_folder() / "tables.sqlite"))
    try:
        address = make_url(url.strip())
        if address.get_backend_name() in ("postgres", "postgresql"):
            return address.set(drivername="postgresql+psycopg")
        is_a_file = address.database not in (None, "", ":memory:")
        if address.get_backend_name() == "sqlite" and is_a_file:
            return address.set(drivername="sqlite")
    except (ArgumentError, ValueError):
        pass
    raise DatabaseError("the database must be sqlite:///FILE or postgresql://USER@HOST/NAME")


def _postgres(address: URL) -> Engine:
    return create_engine(address, hide_parameters=True, connect_args=POSTGRES)


def _sqlite(address: URL) -> Engine:
    file = Path(str(address.database))
    file.parent.mkdir(parents=True, exist_ok=True)
    # Only the owner may read the file, since it holds sealed throws and password hashes.
    file.touch(mode=0o600)
    # As in PostgreSQL, a job reads what is committed, and locks from its first write on.
    locking = {"isolation_level": "IMMEDIATE"}
    engine = create_engine(address, hide_parameters=True, connect_args=locking)

    @event.listens_for(engine, "connect")
    def keep_commits_on_disk(connection: Any, _record: object) -> None:
        connection.executescript("PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL;")

    return engine


def migrate(engine: Engine) -> None:
    config = Config()
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    with engine.begin() as connection:
        connection.exec_driver_sql(MIGRATION_LOCK[engine.dialect.name])
        config.attributes["connection"] = connection
        command.upgrade(config, "head")
