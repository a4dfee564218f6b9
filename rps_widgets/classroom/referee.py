"""Opens and closes a room's rounds, in which everybody throws at once."""

from collections.abc import Mapping
from itertools import zip_longest
from random import Random
from typing import get_args

from rps_widgets.classroom import knockout as cup
from rps_widgets.classroom.champions import champions_hand
from rps_widgets.classroom.state import Entry, Pair, Sealed, State, Throw
from rps_widgets.classroom.views import HandName, Result, Reveal
from rps_widgets.hands import NAMES, WIN, outcome

HANDS: tuple[HandName, ...] = get_args(HandName)
RESULTS: tuple[Result, ...] = get_args(Result)
COMPUTER, CHAMPION = "Computer", "Champion"


def open_round(state: State) -> bool:
    """Pair the players for the next throw, and return whether there is one."""
    rng = Random(f"{state.seed} pairs {state.round}")
    state.pairs = cup.next_pairs(state, rng) if state.is_cup else _drawn_anew(state, rng)
    state.round += bool(state.pairs)
    if state.round == 1 and state.options.against == "champion":
        # Champions are slow to make, so that is done now, while nobody waits for a result.
        for player, _ in state.pairs:
            champions_hand(state.seed, player, state.entries[player].history)
    return bool(state.pairs)


def asked(state: State) -> set[int]:
    """Return the players whom the open round waits for."""
    paired = (player for pair in _still_playing(state) for player in pair if player is not None)
    return {player for player in paired if not state.entries[player].is_out}


def close_round(state: State, sealed: Mapping[int, Sealed], now: float) -> list[Throw]:
    """Reveal the open round. A throw that is missing is made at random."""
    rng = Random(f"{state.seed} throws {state.round}")
    duels, throws = {duel.players: duel for duel in state.duels}, []
    for pair in _still_playing(state):
        hands = _hand_of(state, pair, 0, sealed, rng), _hand_of(state, pair, 1, sealed, rng)
        for side, player in enumerate(pair):
            if player is not None:
                entry, own = state.entries[player], sealed.get(player)
                reveal = _reveal(state, pair, side, hands, sealed)
                _count(entry, reveal, keeps_history=state.options.against == "champion")
                throws.append(Throw(entry.name, reveal, *(own[1:] if own else (now, None))))
        if pair[1] is not None and (duel := duels.get((pair[0], pair[1]))):
            cup.count_throw(state, duel, hands, rng)
    state.finished_rounds += bool(throws)  # a round of nothing but walkovers was not played
    state.pairs, state.round = [], state.finished_rounds
    return throws


def _still_playing(state: State) -> list[Pair]:
    decided = {duel.players for duel in state.duels if duel.winner is not None}
    return [pair for pair in state.pairs if pair not in decided]


def _drawn_anew(state: State, rng: Random) -> list[Pair]:
    players = [player for player, entry in state.entries.items() if not entry.is_out]
    if state.round >= state.options.rounds:
        return []
    if state.options.against == "champion":
        return [(player, None) for player in players]
    rng.shuffle(players)
    return list(zip_longest(players[::2], players[1::2]))


def _hand_of(state: State, pair: Pair, side: int, sealed: Mapping[int, Sealed], rng: Random) -> int:
    player = pair[side]
    if player is None and state.options.against == "champion":
        return champions_hand(state.seed, pair[0], state.entries[pair[0]].history)
    own = None if player is None else sealed.get(player)
    return own.hand if own else rng.randrange(len(HANDS))


def _reveal(
    state: State, pair: Pair, side: int, hands: tuple[int, int], sealed: Mapping[int, Sealed]
) -> Reveal:
    own, other, opponent = hands[side], hands[1 - side], pair[1 - side]
    machine = CHAMPION if state.options.against == "champion" else COMPUTER
    return Reveal(
        state.round,
        machine if opponent is None else state.entries[opponent].name,
        HANDS[own],
        HANDS[other],
        RESULTS[WIN - outcome(own, other)],
        missed=pair[side] not in sealed,
        opponent_missed=opponent is not None and opponent not in sealed,
    )


def _count(entry: Entry, reveal: Reveal, keeps_history: bool) -> None:
    hand, result, before = NAMES.index(reveal.hand), RESULTS.index(reveal.result), entry.last
    entry.results[result] += 1
    if not reveal.missed:
        entry.own_results[result] += 1
        entry.hands[hand] += 1
        if before and not before.missed:
            step = (hand - NAMES.index(before.hand)) % len(HANDS)
            entry.responses[RESULTS.index(before.result)][step] += 1
    if keeps_history:
        entry.history += f"{hand}{NAMES.index(reveal.opponent_hand)}"
    entry.last, entry.note = reveal, ""
