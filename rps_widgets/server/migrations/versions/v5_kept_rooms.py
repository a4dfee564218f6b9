"""Rooms are kept, have names, and can lead on to a next game."""

import sqlalchemy as sa
from alembic import op

revision = "5"
down_revision = "4b"

LIFETIME = 14 * 24 * 3600  # every room used to expire this long after it was opened


def upgrade() -> None:
    op.drop_index("ix_rooms_expires", "rooms")
    op.alter_column("rooms", "expires", new_column_name="opened")
    op.execute(f"UPDATE rooms SET opened = opened - {LIFETIME}")
    for name in ("name", "next_code"):
        op.add_column("rooms", sa.Column(name, sa.Text, nullable=False, server_default=""))
