"""Users, logins, tables, moves and results."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def needed(name: str, kind: type[sa.types.TypeEngine[Any]], *more: sa.ForeignKey) -> sa.Column[Any]:
    return sa.Column(name, kind, *more, nullable=False)


def upgrade() -> None:
    op.create_table(
        "users",
        sa.Column("id", sa.Integer, primary_key=True),
        needed("name", sa.Text),
        sa.Column("account", sa.Text, unique=True),
        sa.Column("password_hash", sa.Text),
        needed("failures", sa.Integer),
        needed("locked_until", sa.Double),
        sa.Column("rating", sa.Double, index=True),
        needed("rated_games", sa.Integer),
        sa.Column("present", sa.Boolean, nullable=False, index=True),
        needed("seen_at", sa.Double),
        sa.Column("table_id", sa.Text, index=True),
    )
    op.create_table(
        "logins",
        sa.Column("token_hash", sa.Text, primary_key=True),
        needed("user_id", sa.Integer, sa.ForeignKey("users.id")),
        sa.Column("expires", sa.Double, nullable=False, index=True),
    )
    op.create_table(
        "tables",
        sa.Column("id", sa.Text, primary_key=True),
        needed("version", sa.Integer),
        needed("status", sa.Text),
        needed("opened", sa.Double),
        needed("seating", sa.Text),
        needed("match", sa.Text),
        sa.Index("ix_tables_status", "status", "opened"),
    )
    op.create_table(
        "moves",
        needed("table_id", sa.Text, sa.ForeignKey("tables.id")),
        needed("turn", sa.Integer),
        needed("seat", sa.Integer),
        needed("action", sa.Text),
        sa.Column("receipt", sa.Text),
        sa.PrimaryKeyConstraint("table_id", "turn", "seat"),
    )
    op.create_table(
        "results",
        needed("table_id", sa.Text, sa.ForeignKey("tables.id")),
        needed("user_id", sa.Integer, sa.ForeignKey("users.id")),
        needed("game", sa.Text),
        needed("finished", sa.Double),
        needed("against", sa.Text),
        needed("won", sa.Boolean),
        sa.Column("rating_change", sa.Double),
        sa.PrimaryKeyConstraint("table_id", "user_id"),
        sa.Index("ix_results_user", "user_id", "finished"),
    )
