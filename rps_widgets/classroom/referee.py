"""Opens and closes a room's rounds, in which everybody throws at once."""

from collections.abc import Collection, Mapping
from random import Random

from rps_widgets.classroom.format import format_named
from rps_widgets.classroom.state import (
    Pair,
    PlayerEntry,
    Sealed,
    State,
    StoredThrow,
    response_digit,
)
from rps_widgets.classroom.views import RESULTS, Reveal
from rps_widgets.hands import WIN, Hands


def open_round(state: State) -> bool:
    """Pair the players for the next throw, and return whether there is one."""
    rng = Random(f"{state.seed} pairs {state.round}")
    state.pairs = format_named(state.options.format).next_pairs(state, rng)
    state.round += bool(state.pairs)
    return bool(state.pairs)


def asked(state: State) -> set[int]:
    """Return the players who have a throw in the open round."""
    paired = (player for pair in _still_playing(state) for player in pair if player is not None)
    return {player for player in paired if not state.entries[player].is_out}


def absent(state: State, away: Collection[int]) -> set[int]:
    """Return those whom nobody waits for: they are away, and have missed their last round."""
    return {player for player in away if (last := state.entries[player].last) and last.missed}


def awaited(state: State, sealed: Collection[int], away: Collection[int]) -> set[int]:
    """Return the players whose throws the open round still waits for."""
    missing = asked(state).difference(sealed)
    # When a whole class has lost its network, the room must not play itself to the end.
    is_deserted = not sealed and set(state.staying).issubset(away)
    return missing if is_deserted else missing - absent(state, away)


def close_round(state: State, sealed: Mapping[int, Sealed], now: float) -> list[StoredThrow]:
    """Reveal the open round. A throw that is missing is made at random."""
    rng, throws = Random(f"{state.seed} throws {state.round}"), []
    format, game = format_named(state.options.format), state.options.game
    thrown: dict[Pair, tuple[int, int]] = {}

    def hand_of(player: int) -> int:
        return sealed[player].hand if player in sealed else rng.randrange(len(game))

    for pair in _still_playing(state):
        first, second = pair
        thrown[pair] = hands = (
            hand_of(first),
            format.computer_hand(state, first, rng) if second is None else hand_of(second),
        )
        for side, player in enumerate(pair):
            if player is not None:
                entry, seal = state.entries[player], sealed.get(player)
                reveal = _reveal(state, pair, side, hands, sealed)
                gain = game.gains[hands[side]][hands[1 - side]]
                _count(entry, game, reveal, gain)
                time, reaction_ms = (seal.time, seal.reaction_ms) if seal else (now, None)
                group, points = entry.group or None, max(gain, 0)
                throws.append(StoredThrow(entry.name, reveal, time, reaction_ms, group, points))
    format.after_round(state, thrown, rng)
    state.finished_rounds += bool(throws)  # a round of nothing but walkovers was not played
    state.pairs, state.round = [], state.finished_rounds
    return throws


def _still_playing(state: State) -> list[Pair]:
    decided = {duel.players for duel in state.duels if duel.winner is not None}
    return [pair for pair in state.pairs if pair not in decided]


def _reveal(
    state: State, pair: Pair, side: int, hands: tuple[int, int], sealed: Collection[int]
) -> Reveal:
    game = state.options.game
    own, other, opponent = hands[side], hands[1 - side], pair[1 - side]
    computer = format_named(state.options.format).computer_name(state.options)
    return Reveal(
        state.round,
        computer if opponent is None else state.entries[opponent].name,
        game.names[own],
        game.names[other],
        RESULTS[WIN - game.outcome(own, other)],
        missed=pair[side] not in sealed,
        opponent_missed=opponent is not None and opponent not in sealed,
    )


def _count(entry: PlayerEntry, game: Hands, reveal: Reveal, gain: int) -> None:
    hand, result, before = game.names.index(reveal.hand), RESULTS.index(reveal.result), entry.last
    entry.results[result] += 1
    if abs(gain) > 1:
        entry.bonus = entry.bonus[0] + max(gain - 1, 0), entry.bonus[1] + max(-gain - 1, 0)
    if not reveal.missed:
        entry.own_results[result] += 1
        entry.hands[hand] += 1
        entry.chosen = entry.chosen.ljust(reveal.round - 1) + f"{hand:x}"
        if before and not before.missed:
            step = game.step(game.names.index(before.hand), hand)
            after = RESULTS.index(before.result)
            entry.responses[after][step] += 1
            entry.steps = entry.steps.ljust(reveal.round - 1) + response_digit(after, step)
    entry.last, entry.note = reveal, ""
