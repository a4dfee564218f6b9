"""A result can be a draw. No game that schema 1 stored can have ended in one."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    drawn = sa.Column("drawn", sa.Boolean, nullable=False, server_default=sa.false())
    op.add_column("results", drawn)
