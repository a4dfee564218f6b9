"""A knockout bracket. Each group splits into winners and losers, until every place is settled."""

import math
from collections.abc import Iterator
from itertools import groupby
from random import Random

from rps_widgets.classroom.state import Duel, State
from rps_widgets.classroom.views import BracketStage, DuelView

WINS_NEEDED, WINS_IN_THE_FINAL = 2, 3
DUELS_SHOWN = 32  # of one stage
TITLES = {2: "Final", 4: "Semi-final", 8: "Quarter-final"}


def running_duels(state: State, rng: Random) -> list[Duel]:
    """Return the undecided duels, of the next stage if need be. At the end there are none."""
    if not state.groups:
        state.groups = [rng.sample(state.players, len(state.players))]
    while True:
        give_walkovers(state)
        if running := [duel for duel in state.duels if duel.winner is None]:
            return running
        _split_groups(state)
        if all(len(group) == 1 for group in state.groups):
            return []
        state.duels = list(_draw_duels(state))


def wins_needed(duel: Duel) -> int:
    return WINS_IN_THE_FINAL if duel.is_final else WINS_NEEDED


def max_throws(wins: int) -> int:
    """Return after how many throws a duel goes to whoever is ahead."""
    return 2 * wins + 1


def rule(wins: int) -> str:
    return f"first to {wins}, or ahead after {max_throws(wins)} throws"


def count_throw(state: State, duel: Duel, hands: tuple[int, int], rng: Random) -> None:
    """Count a throw. Everybody waits for the longest duel, so ties cannot draw one out for ever."""
    gain, needed = state.options.game.gains[hands[0]][hands[1]], wins_needed(duel)
    duel.wins = [duel.wins[0] + max(gain, 0), duel.wins[1] + max(-gain, 0)]
    duel.throws, duel.last_hands = duel.throws + 1, hands
    is_level = duel.wins[0] == duel.wins[1]
    if max(duel.wins) >= needed or (duel.throws >= max_throws(needed) and not is_level):
        _decide(state, duel, duel.wins.index(max(duel.wins)))
    elif duel.throws >= max_throws(needed) + 2:
        _decide(state, duel, rng.randrange(2), by="lot")


def places_at_stake(state: State) -> dict[int, tuple[int, int]]:
    """Return the best and the worst place that each player can still reach."""
    ranges: dict[int, tuple[int, int]] = {}
    best = 1
    for group in state.groups:
        ranges |= dict.fromkeys(group, (best, best + len(group) - 1))
        best += len(group)
    for duel in state.duels:
        if duel.winner is not None:
            for side, player in enumerate(duel.players):
                best, worst = ranges[player]
                first_losers = best + math.ceil(duel.group_size / 2)
                has_won = side == duel.winner
                ranges[player] = (best, first_losers - 1) if has_won else (first_losers, worst)
    return ranges


def undecided(state: State) -> set[int]:
    """Return the players who can still reach more than one place."""
    return {player for player, (best, worst) in places_at_stake(state).items() if best < worst}


def title(duel: Duel) -> str:
    best, worst = duel.best_place, duel.best_place + duel.group_size - 1
    if best > 1:
        return f"For place {best}" if duel.group_size == 2 else f"For places {best} to {worst}"
    return TITLES.get(2 ** math.ceil(math.log2(worst)), f"Last {worst}")


def is_in_the_final(state: State) -> bool:
    return any(duel.is_final and duel.players in state.pairs for duel in state.duels)


def bracket(state: State) -> tuple[BracketStage, ...]:
    """Return the duels for the title, as the projector shows them."""
    current = [duel for duel in state.duels if duel.best_place == 1]
    return tuple(_stage_view(state, duels) for duels in (*state.bracket, current) if duels)


def _stage_view(state: State, duels: list[Duel]) -> BracketStage:
    shown = tuple(_duel_view(state, duel) for duel in duels[:DUELS_SHOWN])
    return BracketStage(title(duels[0]), shown, len(duels))


def _duel_view(state: State, duel: Duel) -> DuelView:
    names = tuple(state.entries[player].shown_name for player in duel.players)
    hands = tuple(state.options.game.names[hand] for hand in duel.last_hands)
    return DuelView(names, (duel.wins[0], duel.wins[1]), duel.winner, duel.decided_by, hands)


def _decide(state: State, duel: Duel, winner: int, by: str = "") -> None:
    duel.winner, duel.decided_by = winner, by
    how = f" by {by}" if by else f", {max(duel.wins)} to {min(duel.wins)}"
    won, lost = (state.entries[duel.players[side]] for side in (winner, 1 - winner))
    won.note, lost.note = f"You won the duel{how}.", f"You lost the duel{how}."
    # A player who has not thrown gets no place, and so must not knock out somebody who has.
    if lost.has_played and not (won.has_played or lost.is_out):
        _decide(state, duel, 1 - winner, by="walkover")


def give_walkovers(state: State) -> None:
    for duel in state.duels:
        gone = [side for side, player in enumerate(duel.players) if state.entries[player].is_out]
        if gone and duel.winner is None:
            # A player who has left keeps a place, and so goes ahead of a removed player.
            loser = max(gone, key=lambda side: state.entries[duel.players[side]].removed)
            _decide(state, duel, 1 - loser, by="walkover")


def take_back(state: State, player: int) -> None:
    """Undo a removal. The duel that it decided goes on, unless its stage or the cup has ended."""
    if state.groups and not any(player in group for group in state.groups):
        state.groups.append([player])  # they were removed before the draw
    for duel in state.duels if state.pairs else ():
        if duel.decided_by == "walkover" and duel.players[1 - (duel.winner or 0)] == player:
            duel.winner, duel.decided_by = None, ""
            for duellist in duel.players:
                state.entries[duellist].note = ""


def _split_groups(state: State) -> None:
    """End a stage. Neighbouring winners meet next, as in any bracket."""
    halves: dict[int, list[list[int]]] = {}  # by any player of the group that has split
    for _, duels_of_a_group in groupby(state.duels, lambda duel: duel.best_place):
        duels = list(duels_of_a_group)
        winners = [duel.players[duel.winner or 0] for duel in duels]
        losers = [duel.players[1 - (duel.winner or 0)] for duel in duels if len(duel.players) == 2]
        halves |= dict.fromkeys(winners + losers, [winners, losers])  # noqa: RUF024
        if duels[0].best_place == 1:
            state.bracket.append(duels)
    groups = []
    for group in filter(None, state.groups):
        # A removed player waits behind their group, in case the host brings them back.
        removed = [player for player in group if state.entries[player].removed]
        for half in halves.get(group[0], [group]):
            groups.append([player for player in half if player not in removed])
        groups += [[player] for player in removed]
    state.groups, state.duels = [group for group in groups if group], []


def _draw_duels(state: State) -> Iterator[Duel]:
    best = 1
    for group in state.groups:
        playing = list(group)
        if len(group) > 1 and len(group) % 2:
            lucky = min(reversed(group), key=lambda player: state.entries[player].byes)
            state.entries[lucky].byes += 1
            playing.remove(lucky)
            yield Duel((lucky,), best, len(group), winner=0)
        for pair in zip(playing[::2], playing[1::2], strict=False):
            yield Duel(pair, best, len(group))
        best += sum(not state.entries[player].removed for player in group)
