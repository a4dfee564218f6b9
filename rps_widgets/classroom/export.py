"""A room's throws and places as CSV."""

import csv
import io
from collections.abc import Iterable

from rps_widgets.classroom.describing import game_name
from rps_widgets.classroom.format import format_named
from rps_widgets.classroom.state import StoredThrow
from rps_widgets.classroom.views import HostView
from rps_widgets.common.csv_text import csv_text, spreadsheet_text, timestamp

ROOM_COLUMNS = "room,room_name,format,game"
THROWS_HEADER = (
    "player,opponent,round,hand,opponent_hand,result,missed,opponent_missed,time,reaction_ms,"
    f"removed,place,group,points,player_id,{ROOM_COLUMNS}\r\n"
)
PLACES_HEADER = (
    f"place,player,wins,ties,losses,rounds_late,score,points,player_id,{ROOM_COLUMNS}\r\n"
)


def round_csv(throws: Iterable[StoredThrow]) -> str:
    """Return a round's rows as the server sends them."""
    rows = []
    for throw in throws:
        seen = throw.reveal
        names = _name_cell(throw.player), _name_cell(seen.opponent)
        play = seen.round, seen.hand, seen.opponent_hand, seen.result
        missed = int(seen.missed), int(seen.opponent_missed)
        times = timestamp(throw.time), throw.reaction_ms
        rows.append((*names, *play, *missed, *times, throw.group, throw.points))
    return csv_text(rows)


def throws_rows(rounds: Iterable[str], view: HostView) -> str:
    """Join the rounds' rows, and add to each its player's standing and its room."""
    staying = {_name_cell(player.name): (0, player.place) for player in view.standings}
    other = (None, None) if view.damage else (1, None)
    everybody = view.removed | {standing.name: standing.player_id for standing in view.standings}
    ids = {_name_cell(name): player_id for name, player_id in everybody.items()}
    room = _room_cells(view)
    return csv_text(
        (*row[:10], *staying.get(row[0], other), *row[10:], ids.get(row[0]), *room)
        for row in csv.reader(io.StringIO("".join(rounds)))
    )


def places_csv(view: HostView) -> str:
    has_scores = format_named(view.options.format).has_scores
    rows = []
    for player in view.standings:
        results = player.wins, player.ties, player.losses, player.rounds_late
        points = player.margin if has_scores else None, player.points
        name = _name_cell(player.name)
        rows.append((player.place, name, *results, *points, player.player_id, *_room_cells(view)))
    return PLACES_HEADER + csv_text(rows)


def _name_cell(name: str) -> str:
    """Keep a spreadsheet from running a name, without making it equal to another name.

    >>> _name_cell("=a"), _name_cell("'=a"), _name_cell("'t Hart")
    ("'=a", "''=a", "'t Hart")
    """
    bare = name.lstrip("'")
    return name if spreadsheet_text(bare) == bare else f"'{name}"


def _room_cells(view: HostView) -> tuple[str, ...]:
    """Every row has these, so that the files of many rooms can be put together."""
    rules = ("", "") if view.damage else (view.options.format, game_name(view.options.game))
    return view.code, view.name, *rules
