"""What a format decides. Each file in `formats/` has one, as `FORMAT`, and is named after it."""

import pkgutil
from abc import ABC, abstractmethod
from functools import cache
from importlib import import_module
from random import Random

from rps_widgets.classroom.state import Pair, PlayerEntry, State
from rps_widgets.classroom.views import Progress, RoomOptions, Standing

PACKAGE = "rps_widgets.classroom.formats"


class Format(ABC):
    """Who meets whom, and who stands where. By default each stands by their margin."""

    # Its card on the projector's first page
    title: str
    picture = "scissors"
    description: str
    button = "Open it"

    options: tuple[str, ...] = ()  # those of `RoomOptions` that it takes, besides clock and hands
    min_players = 1
    admits_latecomers = True
    has_scores = True  # whether the projector shows scores and statistics

    def heading(self, options: RoomOptions) -> str:
        return self.title

    # Pairing

    @abstractmethod
    def next_pairs(self, state: State, rng: Random) -> list[Pair]:
        """Return who throws in the next round, which is nobody once the room is over."""

    def is_last_round(self, options: RoomOptions, number: int) -> bool:
        """Return whether a latecomer is too late for any throw."""
        return False

    def computer_name(self, options: RoomOptions) -> str:
        return "Computer"

    def computer_hand(self, state: State, player: int, rng: Random) -> int:
        """Return the computer's hand against an unpaired player, who must gain nothing by it."""
        game = state.options.game
        return rng.choices(range(len(game)), list(game.equilibrium.values()))[0]

    # Events, after which a format may change the state

    def after_round(self, state: State, hands: dict[Pair, tuple[int, int]], rng: Random) -> None:
        """A round's throws have been counted."""

    def after_leaving(self, state: State) -> None:
        """A player has left or has been removed."""

    def after_restoring(self, state: State, player: int) -> None:
        """A player's removal has been undone."""

    def after_end(self, state: State) -> None:
        """The room has ended."""

    # Scoring

    def standing(self, state: State, entry: PlayerEntry) -> Standing:
        """Return a player's results, still without a place."""
        (wins, ties, losses), (won, conceded) = entry.results, entry.points
        if absent := (state.finished_rounds - wins - ties - losses) * self.has_scores:
            conceded += absent * max(state.options.game.pays)
        return Standing(0, entry.name, wins, ties, losses, absent, won, won - conceded)

    def rank_keys(self, state: State) -> dict[int, int]:
        """Return a number for each player. The lowest comes first, and equals share a place."""
        entries = state.entries
        return {player: -self.standing(state, entries[player]).margin for player in state.players}

    def ranked(self, state: State) -> list[int]:
        """Return the players who get a place."""
        return [player for player in state.players if state.entries[player].has_played]

    def unsettled(self, state: State) -> set[int]:
        """Return the players whose places are not shown yet."""
        return set()

    # Words

    def stage(self, state: State) -> str:
        return f"Round {state.round}" if state.round else ""

    def early_end(self, state: State) -> str:
        """Return what a room that has ended tells its players, if it was not played to its end."""
        return ""

    def progress(self, state: State, standings: dict[int, Standing]) -> dict[int, Progress]:
        """Return what each phone shows, apart from the place and the last throw."""
        stage, found = self.stage(state), {}
        worst = max(state.options.game.pays)
        lost = f"lost by {worst} points" if worst > 1 else "lost"
        for player, standing in standings.items():
            absent = standing.rounds_late if standing.place else 0
            note = f"Rounds that you were not in count as {lost}: {absent}." if absent else ""
            points = state.entries[player].points
            found[player] = Progress(stage, "", note, standing.wins, standing.losses, points=points)
        return found


@cache
def all_formats() -> dict[str, Format]:
    files = pkgutil.iter_modules(import_module(PACKAGE).__path__)
    return {file.name: import_module(f"{PACKAGE}.{file.name}").FORMAT for file in files}


def format_named(name: str) -> Format:
    if name not in all_formats():
        raise ValueError(f"{name!r:.60} is not a format: choose one of {', '.join(all_formats())}")
    return all_formats()[name]
