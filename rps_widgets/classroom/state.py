"""A room between two throws, as it is stored. Players go by their users' ids."""

from typing import NamedTuple

from msgspec import Struct, field

from rps_widgets.classroom.views import Reveal, RoomOptions

# A change of `State` or `StoredThrow` needs a database migration, unless a default covers it.
VERSION = 1
REMOVED_NAME = "(removed)"

Pair = tuple[int, int | None]  # None stands for the computer or the champion


def response_digit(result: int, step: int) -> str:
    """Write a place in `RESULTS`, and the place in `Hands.steps` that followed, as a hex digit."""
    return f"{4 * result + step:x}"


class PlayerEntry(Struct, omit_defaults=True):
    name: str
    removed: bool = False
    results: list[int] = field(default_factory=lambda: [0] * 3)  # wins, ties, losses
    # These three count only the throws that the player chose, as `views.Statistics` orders them.
    own_results: list[int] = field(default_factory=lambda: [0] * 3)
    hands: list[int] = field(default_factory=lambda: [0] * 3)
    responses: list[list[int]] = field(default_factory=lambda: [[0] * 3 for _ in range(3)])
    last: Reveal | None = None
    note: str = ""  # how their last duel ended
    byes: int = 0
    history: str = ""  # against the champion: two hex digits a round, the player's hand first
    chosen: str = ""  # a hex digit for the hand of each round, or a space if they chose none
    steps: str = ""  # likewise a `response_digit` for each round
    bonus: tuple[int, int] = (0, 0)  # the points won and conceded beyond one a throw
    group: int = 0  # counted from 1, in a room with groups
    has_left: bool = False  # they keep their results, and may come back

    @property
    def shown_name(self) -> str:
        return REMOVED_NAME if self.removed else self.name

    @property
    def points(self) -> tuple[int, int]:
        """The points won and conceded."""
        return self.results[0] + self.bonus[0], self.results[2] + self.bonus[1]

    @property
    def is_out(self) -> bool:
        return self.removed or self.has_left

    @property
    def has_played(self) -> bool:
        """Whether the player has chosen a hand in a finished round. A missed throw is no play."""
        return any(self.hands)


class Duel(Struct):
    players: tuple[int, ...]  # one player has a bye
    best_place: int  # of the group that it is part of
    group_size: int
    wins: list[int] = field(default_factory=lambda: [0, 0])  # in points
    throws: int = 0
    winner: int | None = None  # a place in `players`
    decided_by: str = ""
    last_hands: tuple[int, ...] = ()

    @property
    def is_final(self) -> bool:
        return (self.best_place, self.group_size) == (1, 2)


class Versioned(Struct, kw_only=True):
    version: int = VERSION


class State(Versioned):
    options: RoomOptions
    seed: int
    entries: dict[int, PlayerEntry] = {}
    round: int = 0
    finished_rounds: int = 0
    pairs: list[Pair] = []  # of the round that is open
    # In a cup, each group plays for a range of places. The best group comes first.
    groups: list[list[int]] = []
    duels: list[Duel] = []
    bracket: list[list[Duel]] = []  # the best group's duels in the earlier stages

    def add(self, player: int, name: str) -> None:
        game = self.options.game
        responses = [[0] * len(game.steps) for _ in range(3)]
        self.entries[player] = PlayerEntry(name, hands=[0] * len(game), responses=responses)

    @property
    def players(self) -> list[int]:
        return [player for player, entry in self.entries.items() if not entry.removed]

    @property
    def staying(self) -> list[int]:
        """The players who have not left, and so can be paired."""
        return [player for player, entry in self.entries.items() if not entry.is_out]


class Sealed(NamedTuple):
    hand: int
    time: float
    reaction_ms: int | None


class StoredThrow(Struct, array_like=True):
    """A row of the host's CSV file."""

    player: str
    reveal: Reveal
    time: float
    reaction_ms: int | None
    group: int | None
    points: int  # those won
