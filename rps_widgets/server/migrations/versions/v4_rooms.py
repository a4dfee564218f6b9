"""Classrooms."""

import sqlalchemy as sa
from alembic import op

revision = "4"
down_revision = "3"


def _room_id() -> sa.Column[str]:
    return sa.Column("room_id", sa.Text, sa.ForeignKey("rooms.id"), primary_key=True)


def upgrade() -> None:
    op.create_table(
        "rooms",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("code", sa.Text, nullable=False, unique=True),
        sa.Column("host_id", sa.Integer, sa.ForeignKey("users.id"), nullable=False, index=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("options", "status")),
        *(
            sa.Column(name, sa.Integer, nullable=False)
            for name in ("version", "round", "awaited", "arrivals")
        ),
        sa.Column("locked", sa.Boolean, nullable=False),
        sa.Column("deadline", sa.Double, index=True),
        sa.Column("paused_with", sa.Double),
        sa.Column("expires", sa.Double, nullable=False, index=True),
    )
    op.create_table("room_states", _room_id(), sa.Column("state", sa.Text, nullable=False))
    op.create_table(
        "room_players",
        _room_id(),
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id"), primary_key=True, index=True),
        sa.Column("arrival", sa.Integer, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "name_key", "progress")),
        *(sa.Column(name, sa.Boolean, nullable=False) for name in ("removed", "asked")),
        *(sa.Column(name, sa.Integer) for name in ("hand", "reaction_ms")),
        sa.Column("thrown_at", sa.Double),
        sa.UniqueConstraint("room_id", "name_key", name="uq_room_players_name"),
    )
    op.create_table(
        "room_rounds",
        _room_id(),
        sa.Column("round", sa.Integer, primary_key=True),
        sa.Column("throws", sa.Text, nullable=False),
    )
