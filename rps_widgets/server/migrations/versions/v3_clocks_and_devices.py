"""Turn clocks, known devices, look-alike names, and who has acted or left."""

import json
from contextlib import suppress

import sqlalchemy as sa
from alembic import op

from rps_widgets.server.limits import DAY
from rps_widgets.server.names import look_alike_keys

revision = "3"
down_revision = "2"


def upgrade() -> None:
    op.add_column("tables", sa.Column("deadline", sa.Double))
    op.create_index("ix_tables_deadline", "tables", ["deadline"])
    op.add_column("results", sa.Column("walk_out", sa.Text))
    op.create_index("ix_logins_user_id", "logins", ["user_id"])
    _add_devices()
    _add_taken_names()
    _note_who_has_acted()


def _add_devices() -> None:
    op.create_table(
        "devices",
        sa.Column("token_hash", sa.Text, primary_key=True),
        sa.Column("user_id", sa.Integer, sa.ForeignKey("users.id"), nullable=False),
        sa.Column("expires", sa.Double, nullable=False),
        sa.Column("failures", sa.Integer, nullable=False),
        sa.Column("locked_until", sa.Double, nullable=False),
    )
    op.execute(
        f"INSERT INTO devices SELECT token_hash, user_id, expires + {335 * DAY}, 0, 0 "
        "FROM logins JOIN users ON users.id = user_id WHERE account IS NOT NULL"
    )


def _add_taken_names() -> None:
    """Accounts that look alike already all stay, and share a key."""
    table = op.create_table("taken_names", sa.Column("key", sa.Text, primary_key=True))
    names = op.get_bind().scalars(sa.text("SELECT name FROM users WHERE account IS NOT NULL"))
    keys = {key for name in names for key in look_alike_keys(name)}
    op.bulk_insert(table, [{"key": key} for key in keys])


def _note_who_has_acted() -> None:
    db = op.get_bind()
    own_moves = sa.text("SELECT DISTINCT seat FROM moves WHERE table_id = :id AND receipt > ''")
    save = sa.text("UPDATE tables SET seating = :seating WHERE id = :id")
    for row in db.execute(sa.text("SELECT id, seating FROM tables WHERE status = 'playing'")).all():
        with suppress(ValueError, LookupError, TypeError):  # a damaged row must not stop the rest
            seating = json.loads(row.seating)
            for seat in db.scalars(own_moves, {"id": row.id}).all():
                seating["seats"][seat]["acted"] = True
            db.execute(save, {"id": row.id, "seating": json.dumps(seating)})
