"""Who stands where. The phones, the projector and the CSV files all go by `ranking`."""

from collections.abc import Collection

from msgspec.structs import replace

from rps_widgets.classroom.format import format_named
from rps_widgets.classroom.state import REMOVED_NAME, State
from rps_widgets.classroom.views import Progress, Standing


def ranking(state: State) -> dict[int, Standing]:
    """Return each player's standing, best first. Equals share a place."""
    format = format_named(state.options.format)
    found = {player: format.standing(state, state.entries[player]) for player in state.players}
    keys, unsettled = format.rank_keys(state), format.unsettled(state)
    played = sorted(format.ranked(state), key=keys.__getitem__)
    place_by_key: dict[int, int] = {}
    for number, player in enumerate(played, start=1):
        if player not in unsettled:
            place = place_by_key.setdefault(keys[player], number)
            found[player] = replace(found[player], place_or_zero=place)
    return {player: found[player] for player in played} | found


def leaders(standings: Collection[Standing]) -> list[str]:
    """Return the names of those in first place, which is nobody if all who played are level."""
    placed = [player for player in standings if player.place]
    first = [player.name for player in placed if player.place == 1]
    return [] if 1 < len(first) == len(placed) else first


def progress(state: State) -> dict[int, Progress]:
    """Return what each player's phone shows."""
    ranked, format = ranking(state), format_named(state.options.format)
    players = len(format.ranked(state))
    leading = set(leaders(ranked.values()))
    removed = {entry.name for entry in state.entries.values() if entry.removed}
    found = format.progress(state, ranked)
    early_end = format.early_end(state) if state.finished_rounds and not state.pairs else ""
    for player, standing in ranked.items():
        entry = state.entries[player]
        last = entry.last
        if last and last.opponent in removed:
            last = replace(last, opponent=REMOVED_NAME)
        found[player] = replace(
            found[player],
            place=standing.place,
            players=players,
            last=last,
            note=f"{found[player].note} {early_end}".strip(),
            leads=standing.name in leading,
            has_left=entry.has_left,
            group=entry.group,
        )
    return found
