"""Every stored throw has its group and points, and every player the hands that they chose.

A table of cards names its rules.
"""

import json
from contextlib import suppress
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "4b"
down_revision = "4"

CLASSIC = "rock", "paper", "scissors"
DAMAGE = ValueError, LookupError, TypeError, AttributeError  # it is reported when the row is read

rounds = sa.table("room_rounds", *map(sa.column, ("room_id", "round", "throws")))
states = sa.table("room_states", *map(sa.column, ("room_id", "state")))
tables = sa.table("tables", *map(sa.column, ("id", "seating")))


def upgrade() -> None:
    op.drop_column("room_players", "progress")
    _name_the_rules_of_cards()
    _complete_rooms()


def _name_the_rules_of_cards() -> None:
    db = op.get_bind()
    for table, text in db.execute(
        sa.select(tables).where(tables.c.seating.contains("cards"))
    ).all():
        with suppress(*DAMAGE):
            if (seating := json.loads(text))["game"] == "cards":
                seating["options"].setdefault("rules", "original")
                db.execute(
                    sa.update(tables).filter_by(id=table).values(seating=json.dumps(seating))
                )


def _complete_rooms() -> None:
    db = op.get_bind()
    for room in db.scalars(sa.select(states.c.room_id).union(sa.select(rounds.c.room_id))).all():
        played = []
        own_rounds = sa.select(rounds).filter_by(room_id=room).order_by(rounds.c.round)
        for _, number, text in db.execute(own_rounds).all():
            with suppress(*DAMAGE):
                throws = [_with_group_and_points(*throw) for throw in json.loads(text)]
                row = sa.update(rounds).filter_by(room_id=room, round=number)
                db.execute(row.values(throws=json.dumps(throws)))
                played += throws
        with suppress(*DAMAGE):
            state = json.loads(db.scalar(sa.select(states.c.state).filter_by(room_id=room)) or "")
            if "hands" not in state["options"]:  # rooms with other hands have always noted them
                _note_chosen_hands(state, played)
            row = sa.update(states).filter_by(room_id=room)
            db.execute(row.values(state=json.dumps({"version": 1} | state)))


def _with_group_and_points(
    player: str, reveal: Any, time: float, reaction_ms: int | None, more: Any = None
) -> list[Any]:
    return [player, reveal, time, reaction_ms, *(more or (None, int(reveal["result"] == "win")))]


def _note_chosen_hands(state: Any, throws: list[Any]) -> None:
    chosen: dict[str, str] = {}
    for player, reveal, *_ in throws:
        if not reveal["missed"]:
            before = chosen.get(player, "").ljust(reveal["round"] - 1)
            chosen[player] = f"{before}{CLASSIC.index(reveal['hand'])}"
    for entry in state["entries"].values():
        entry["chosen"] = chosen.get(entry["name"], "")
