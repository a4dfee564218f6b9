"""A room's throws as CSV."""

import csv
import io
from collections.abc import Iterable

from rps_widgets.online.rooms.state import Throw
from rps_widgets.text import spreadsheet_text, timestamp

HEADER = (
    "player,opponent,round,hand,opponent_hand,result,missed,opponent_missed,time,reaction_ms\r\n"
)


def csv_rows(throws: Iterable[Throw]) -> str:
    file = io.StringIO()
    writer = csv.writer(file)
    for throw in throws:
        seen = throw.reveal
        names = map(spreadsheet_text, (throw.player, seen.opponent))
        play = seen.round, seen.hand, seen.opponent_hand, seen.result
        missed = int(seen.missed), int(seen.opponent_missed)
        writer.writerow((*names, *play, *missed, timestamp(throw.time), throw.reaction_ms))
    return file.getvalue()
