"""The database's tables. A change here needs a migration in `migrations/versions/`."""

from sqlalchemy import (
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    MetaData,
    PrimaryKeyConstraint,
    Table,
    Text,
    UniqueConstraint,
    false,
)

metadata = MetaData()

users = Table(
    "users",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("account", Text, unique=True),  # the name without its case; a guest has none
    Column("password_hash", Text),
    Column("failures", Integer, nullable=False, default=0),
    Column("locked_until", Double, nullable=False, default=0),
    Column("rating", Double, index=True),  # none before the first game against a person
    Column("rated_games", Integer, nullable=False, default=0),
    Column("present", Boolean, nullable=False, default=False, index=True),
    Column("seen_at", Double, nullable=False),
    Column("table_id", Text, index=True),  # one column, so nobody can be at two tables
)

logins = Table(
    "logins",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("user_id", ForeignKey("users.id"), nullable=False, index=True),
    Column("expires", Double, nullable=False, index=True),
)

# A row here outlasts its login, and counts the wrong passwords of the device that had the token.
devices = Table(
    "devices",
    metadata,
    Column("token_hash", Text, primary_key=True),
    Column("user_id", ForeignKey("users.id"), nullable=False),
    Column("expires", Double, nullable=False),
    Column("failures", Integer, nullable=False, default=0),
    Column("locked_until", Double, nullable=False, default=0),
)

# These are the `names.look_alike_keys` of all accounts.
taken_names = Table("taken_names", metadata, Column("key", Text, primary_key=True))

tables = Table(
    "tables",
    metadata,
    Column("id", Text, primary_key=True),
    Column("version", Integer, nullable=False),
    Column("status", Text, nullable=False),
    Column("opened", Double, nullable=False),
    Column("seating", Text, nullable=False),  # JSON
    Column("match", Text, nullable=False),  # a save, as a file would hold it
    Column("deadline", Double, index=True),  # when the first of its turn clocks runs out
    Index("ix_tables_status", "status", "opened"),
)

moves = Table(
    "moves",
    metadata,
    Column("table_id", ForeignKey("tables.id"), nullable=False),
    Column("turn", Integer, nullable=False),
    Column("seat", Integer, nullable=False),
    Column("action", Text, nullable=False),  # JSON
    Column("receipt", Text),  # none if the computer played
    PrimaryKeyConstraint("table_id", "turn", "seat"),
)

results = Table(
    "results",
    metadata,
    Column("table_id", ForeignKey("tables.id"), primary_key=True),
    Column("user_id", ForeignKey("users.id"), primary_key=True),
    Column("game", Text, nullable=False),
    Column("finished", Double, nullable=False),
    Column("against", Text, nullable=False),
    Column("won", Boolean, nullable=False),
    Column("drawn", Boolean, nullable=False, server_default=false()),
    Column("rating_change", Double),
    Column("walk_out", Text),  # a `online.protocol.WalkOut`
    Index("ix_results_user", "user_id", "finished"),
)

# Every throw writes this row, so anything large is kept in the other tables.
rooms = Table(
    "rooms",
    metadata,
    Column("id", Text, primary_key=True),
    Column("code", Text, nullable=False, unique=True),
    Column("host_id", ForeignKey("users.id"), nullable=False, index=True),
    Column("options", Text, nullable=False),  # JSON
    Column("status", Text, nullable=False),
    Column("version", Integer, nullable=False, default=0),  # throws and arrivals do not raise it
    Column("round", Integer, nullable=False, default=0),
    Column("awaited", Integer, nullable=False, default=0),  # the throws that the round still lacks
    Column("arrivals", Integer, nullable=False, default=0),  # not counting those who were removed
    Column("locked", Boolean, nullable=False, default=False),
    Column("deadline", Double, index=True),
    Column("paused_with", Double),  # the seconds that were left
    Column("opened", Double, nullable=False),
    Column("name", Text, nullable=False, server_default=""),
    Column("next_code", Text, nullable=False, server_default=""),  # where its class has gone on to
)

room_states = Table(
    "room_states",
    metadata,
    Column("room_id", ForeignKey("rooms.id"), primary_key=True),
    Column("state", Text, nullable=False),  # a `classroom.state.State` as JSON
)

room_players = Table(
    "room_players",
    metadata,
    Column("room_id", ForeignKey("rooms.id"), primary_key=True),
    Column("user_id", ForeignKey("users.id"), primary_key=True, index=True),
    Column("arrival", Integer, nullable=False),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False),
    Column("removed", Boolean, nullable=False, default=False),
    Column("asked", Boolean, nullable=False, default=False),  # whether they throw in this round
    Column("hand", Integer),  # their sealed throw
    Column("thrown_at", Double),
    Column("reaction_ms", Integer),
    UniqueConstraint("room_id", "name_key", name="uq_room_players_name"),
)

room_rounds = Table(
    "room_rounds",
    metadata,
    Column("room_id", ForeignKey("rooms.id"), primary_key=True),
    Column("round", Integer, primary_key=True),
    Column("throws", Text, nullable=False),  # a list of `classroom.state.StoredThrow` as JSON
)
