"""Who stands where. The phones, the projector and the CSV files all go by `ranking`."""

from collections.abc import Collection

from msgspec.structs import replace

from rps_widgets.classroom import knockout as cup
from rps_widgets.classroom.referee import CHAMPION, HANDS
from rps_widgets.classroom.state import Duel, Entry, State
from rps_widgets.classroom.views import BracketStage, DuelView, Progress, Standing

DUELS_SHOWN = 32
REMOVED_NAME = "(removed)"


def ranking(state: State) -> dict[int, Standing]:
    """Return each player's standing, best first. Equals share a place."""
    entries = {player: state.entries[player] for player in state.players}
    found = {one: Standing(0, entry.name, *entry.results) for one, entry in entries.items()}
    if state.is_cup:
        at_stake = cup.places_at_stake(state)
        keys = {player: best for player, (best, _) in at_stake.items()}
        unsettled = {one for one, (best, worst) in at_stake.items() if state.pairs and best < worst}
    else:
        for one, entry in entries.items():
            found[one] = replace(found[one], rounds_late=state.finished_rounds - sum(entry.results))
        keys, unsettled = {player: -own.score for player, own in found.items()}, set()
    played = sorted((one for one in found if entries[one].has_played), key=keys.__getitem__)
    first_with: dict[int, int] = {}
    for number, player in enumerate(played, start=1):
        if player not in unsettled:
            place = first_with.setdefault(keys[player], number)
            found[player] = replace(found[player], place_or_zero=place)
    return {player: found[player] for player in played} | found


def leaders(standings: Collection[Standing]) -> list[str]:
    """Return the names of those in first place, which is nobody if all who played are level."""
    first = [one.name for one in standings if one.place == 1]
    return [] if 1 < len(first) == sum(bool(one.place) for one in standings) else first


def is_in_the_final(state: State) -> bool:
    return any(duel.is_final and duel.players in state.pairs for duel in state.duels)


def stage(state: State) -> str:
    if state.round and not state.is_cup:
        return f"Round {state.round} of {state.options.rounds}"
    if not state.duels:
        return ""
    is_waiting = state.duels[0].is_final and not is_in_the_final(state)
    return "The last places before the final" if is_waiting else cup.title(state.duels[0])


def bracket(state: State) -> tuple[BracketStage, ...]:
    present = [duel for duel in state.duels if duel.best_place == 1]
    return tuple(
        BracketStage(
            cup.title(duels[0]),
            tuple(_shown(state, duel) for duel in duels[:DUELS_SHOWN]),
            len(duels),
        )
        for duels in (*state.bracket, present)
        if duels
    )


def _shown(state: State, duel: Duel) -> DuelView:
    names = tuple(_name(state.entries[player]) for player in duel.players)
    hands = tuple(HANDS[hand] for hand in duel.last_hands)
    return DuelView(names, (duel.wins[0], duel.wins[1]), duel.winner, duel.decided_by, hands)


def _name(entry: Entry) -> str:
    return REMOVED_NAME if entry.removed else entry.name


def progress(state: State) -> dict[int, Progress]:
    """Return what each player's phone shows."""
    ranked = ranking(state)
    players = sum(state.entries[player].has_played for player in ranked)
    leading = set(leaders(ranked.values()))
    removed = {entry.name for entry in state.entries.values() if entry.removed}
    duels = {player: duel for duel in state.duels for player in duel.players if state.pairs}
    found = {}
    for player, own in ranked.items():
        if state.entries[player].has_left:
            found[player] = Progress(has_left=True)
            continue
        last, leads = state.entries[player].last, own.name in leading
        if last and last.opponent in removed:
            last = replace(last, opponent=REMOVED_NAME)
        duel = duels.get(player)
        play = _in_the_cup(state, player, duel) if state.is_cup else _in_the_rounds(state, own)
        found[player] = replace(play, place=own.place, players=players, last=last, leads=leads)
    return found


def _in_the_rounds(state: State, own: Standing) -> Progress:
    # A classmate's name is kept back until the reveal, so that no two can agree on their throws.
    opponent = CHAMPION if state.options.against == "champion" else ""
    late = own.rounds_late if own.place else 0
    note = f"Rounds that you were not in count as lost: {late}." if late else ""
    return Progress(stage(state), opponent, note, own.wins, own.losses)


def _in_the_cup(state: State, player: int, duel: Duel | None) -> Progress:
    note = state.entries[player].note
    if not duel:
        return Progress(note=note)
    if len(duel.players) == 1:
        return Progress(cup.title(duel), note=f"{note} You have a bye.".strip())
    side = duel.players.index(player)
    title = f"{cup.title(duel)}, {cup.rule(cup.wins_needed(duel))}"
    opponent = _name(state.entries[duel.players[1 - side]])
    return Progress(title, opponent, note, duel.wins[side], duel.wins[1 - side])
