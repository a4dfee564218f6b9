"""Who stands where, for the projector and for each phone."""

from rps_widgets.online.rooms import cup
from rps_widgets.online.rooms.referee import CHAMPION, HANDS
from rps_widgets.online.rooms.state import Duel, State
from rps_widgets.online.rooms.views import BracketStage, DuelView, Progress, Standing

DUELS_SHOWN = 32


def places(state: State) -> dict[int, int]:
    """Return each player's place, best first. Equals share one."""
    if state.is_cup:
        at_stake = cup.places_at_stake(state)
        keys = {player: at_stake.get(player, (0, 0))[0] for player in state.players}
    else:
        results = {player: state.entries[player].results for player in state.players}
        keys = {player: losses - wins for player, (wins, _, losses) in results.items()}
    first_with: dict[int, int] = {}
    ranked = enumerate(sorted(keys, key=keys.__getitem__), start=1)
    return {player: first_with.setdefault(keys[player], place) for place, player in ranked}


def standings(state: State) -> tuple[Standing, ...]:
    entries = state.entries
    return tuple(
        Standing(n, entries[one].name, *entries[one].results) for one, n in places(state).items()
    )


def is_in_the_final(state: State) -> bool:
    return any(duel.is_final and duel.players in state.pairs for duel in state.duels)


def stage(state: State) -> str:
    if not state.is_cup:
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
    names = tuple(state.entries[player].name for player in duel.players)
    hands = tuple(HANDS[hand] for hand in duel.last_hands)
    return DuelView(names, (duel.wins[0], duel.wins[1]), duel.winner, duel.decided_by, hands)


def progress(state: State) -> dict[int, Progress]:
    ranked = places(state)
    return _in_the_cup(state, ranked) if state.is_cup else _in_the_rounds(state, ranked)


def _in_the_rounds(state: State, ranked: dict[int, int]) -> dict[int, Progress]:
    # A classmate's name is kept back until the reveal, so that no two can agree on their throws.
    opponent, title = CHAMPION if state.options.against == "champion" else "", stage(state)
    found = {}
    for player, place in ranked.items():
        entry = state.entries[player]
        wins, _, losses = entry.results
        found[player] = Progress(
            title,
            opponent,
            "",
            wins,
            losses,
            place if state.finished_rounds else None,
            len(ranked),
            entry.last,
        )
    return found


def _in_the_cup(state: State, ranked: dict[int, int]) -> dict[int, Progress]:
    at_stake = cup.places_at_stake(state)
    duels = {player: duel for duel in state.duels for player in duel.players}
    found = {}
    for player, place in ranked.items():
        entry, duel = state.entries[player], duels.get(player) if state.pairs else None
        is_settled = not state.pairs or len(set(at_stake[player])) == 1
        title, opponent, note, wins = "", "", entry.note, [0, 0]
        if duel and len(duel.players) == 1:
            title, note = cup.title(duel), f"{note} You have a bye.".strip()
        elif duel:
            side = duel.players.index(player)
            title = f"{cup.title(duel)}, {cup.rule(cup.wins_needed(duel))}"
            opponent, wins = state.entries[duel.players[1 - side]].name, duel.wins[:: 1 - 2 * side]
        found[player] = Progress(
            title,
            opponent,
            note,
            wins[0],
            wins[1],
            place if is_settled else None,
            len(ranked),
            entry.last,
        )
    return found
