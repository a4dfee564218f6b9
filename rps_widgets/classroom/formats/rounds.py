"""A fixed number of rounds, against classmates who are drawn anew or against the champion."""

from collections import Counter, defaultdict
from itertools import zip_longest
from random import Random

from msgspec.structs import replace

from rps_widgets.classroom.champions import CHAMPION, champions_hand, forget_champions
from rps_widgets.classroom.format import Format
from rps_widgets.classroom.state import Pair, State
from rps_widgets.classroom.views import Progress, RoomOptions, Standing
from rps_widgets.common.text import counted


class Rounds(Format):
    title = "Rounds"
    description = "An experiment: does the class throw at random?"
    button = "Open rounds"
    options = ("rounds", "against", "group_size", "hide_equilibrium")

    def heading(self, options: RoomOptions) -> str:
        opponent = "the champion" if options.against_champion else "classmates"
        return f"{counted(options.rounds, 'round')} against {opponent}"

    def next_pairs(self, state: State, rng: Random) -> list[Pair]:
        players = state.staying
        if state.round >= state.options.rounds:
            return []
        if not state.options.against_champion:
            rng.shuffle(players)
            groups = _groups(state, players).values()
            return [pair for group in groups for pair in zip_longest(group[::2], group[1::2])]
        if state.round == 0:
            # Champions are slow to make, so that is done now, while nobody waits for a result.
            for player in players:
                self.computer_hand(state, player, rng)
        return [(player, None) for player in players]

    def is_last_round(self, options: RoomOptions, number: int) -> bool:
        return number == options.rounds

    def computer_name(self, options: RoomOptions) -> str:
        return CHAMPION if options.against_champion else super().computer_name(options)

    def computer_hand(self, state: State, player: int, rng: Random) -> int:
        if state.options.against_champion:
            history = state.entries[player].history
            return champions_hand(state.seed, player, history, state.options.game)
        return super().computer_hand(state, player, rng)

    def after_round(self, state: State, hands: dict[Pair, tuple[int, int]], rng: Random) -> None:
        if state.options.against_champion:
            for (player, _), (own, champions) in hands.items():
                state.entries[player].history += f"{own:x}{champions:x}"

    def after_end(self, state: State) -> None:
        forget_champions(state.seed)

    def stage(self, state: State) -> str:
        return f"Round {state.round} of {state.options.rounds}" if state.round else ""

    def early_end(self, state: State) -> str:
        played, planned = state.finished_rounds, state.options.rounds
        return f"The room ended early, after round {played} of {planned}." * (played < planned)

    def progress(self, state: State, standings: dict[int, Standing]) -> dict[int, Progress]:
        # A classmate's name is kept back until the reveal, so that no two can agree on their hands.
        opponent = CHAMPION if state.options.against_champion else ""
        by_player = super().progress(state, standings).items()
        return {player: replace(progress, opponent=opponent) for player, progress in by_player}


def _groups(state: State, players: list[int]) -> dict[int, list[int]]:
    """Return these players by their groups. A player without a group is given one for good."""
    newcomers = [state.entries[player] for player in players if not state.entries[player].group]
    if newcomers and (size := state.options.group_size):
        members, group = Counter(state.entries[player].group for player in state.players), 1
        for entry in newcomers:
            while members[group] >= size:
                group += 1
            # A larger group is better than being alone, but partners stay two.
            is_alone = entry is newcomers[-1] and group > 1 and not members[group]
            if is_alone and size > 2 and members[group - 1] < 2 * size - 1:
                group -= 1
            entry.group = group
            members[group] += 1
    groups = defaultdict(list)
    for player in players:
        groups[state.entries[player].group].append(player)
    return groups


FORMAT = Rounds()
