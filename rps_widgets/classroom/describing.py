"""A room in words, for the projector, the command line and the CSV files."""

from msgspec.structs import replace

from rps_widgets.classroom.format import format_named
from rps_widgets.classroom.views import RoomSummary
from rps_widgets.common.text import counted
from rps_widgets.hands import FIVE, THREE, Hands

STAKES_SHOWN = 3
STATUSES = {"waiting": "not started", "playing": "running", "paused": "paused", "over": "ended"}


def title(room: RoomSummary) -> str:
    if room.damage:
        return "Unreadable room"
    played = replace(room.options, rounds=room.finished_rounds)
    return format_named(played.format).heading(played if room.status == "over" else room.options)


def particulars(room: RoomSummary) -> list[str]:
    """Return how a room differs from the classic game among the whole class."""
    game, size = room.options.game, room.options.group_size
    words = _stakes(game)
    if len(words) > STAKES_SHOWN:
        words = [f"stakes up to {max(game.pays)}"]
    if game.beats != THREE.beats:
        words.insert(0, "/".join(game.names) if len(game) <= len(FIVE) else f"{len(game)} hands")
    if size:
        words.append("fixed partners" if size == 2 else f"groups of {size}")
    return words


def rules(room: RoomSummary) -> str:
    return ", ".join([title(room), *particulars(room)])


def size(room: RoomSummary) -> str:
    """Return the numbers of players and rounds, and the status."""
    players, rounds = counted(room.players, "player"), counted(room.finished_rounds, "round")
    return "" if room.damage else f"{players}, {rounds}, {STATUSES[room.status]}"


def game_name(game: Hands) -> str:
    """Name a game by all its hands and stakes.

    >>> game_name(Hands(THREE.beats, pays={"rock": 2}))
    'rock/paper/scissors, rock pays 2'
    """
    return ", ".join(["/".join(game.names), *_stakes(game)])


def _stakes(game: Hands) -> list[str]:
    return [f"{name} pays {pay}" for name, pay in game.stakes.items()]
