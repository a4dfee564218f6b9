"""A game of cards as plain data, and the actions in it."""

from typing import Annotated, Literal

from msgspec import Meta

from rps_widgets.engine.rules import UNTHROWN, Count, Data, HandNumber, Sealed
from rps_widgets.games.cards.deck import DECK, RANKS, VARIANTS, Card, Cards, RuleSet, Variant
from rps_widgets.games.cards.melds import PHASES, QUICK_PHASES, Pile

MAX_LOG_LENGTH, MAX_ENDINGS = 60, 3

Step = Literal["draw", "play", "throw"]


class Options(Data, frozen=True):
    seats: Annotated[int, Meta(ge=2, le=4)] = 2
    quick: bool = False
    rules: RuleSet = "original"

    @property
    def variant(self) -> Variant:
        return VARIANTS[self.rules]

    @property
    def phases(self) -> int:
        return QUICK_PHASES if self.quick else len(PHASES)


class Draw(Data, frozen=True, tag="draw"):
    source: Literal["stock", "discards"] = "stock"


class Lay(Data, frozen=True, tag="lay"):
    groups: tuple[tuple[str, ...], ...]


class Add(Data, frozen=True, tag="add"):
    card: str
    pile: int
    low: bool = False  # which end of a run a wild takes


class Discard(Data, frozen=True, tag="discard"):
    card: str


class Show(Data, frozen=True, tag="throw"):
    """Show a hand in a challenge."""

    hand: str


Action = Draw | Lay | Add | Discard | Show


class Deed(Data, frozen=True, array_like=True):
    """A move that all players saw."""

    verb: Literal["drew", "took", "laid", "added", "discarded", "missed"]
    card: Card | None = None


class SeatStatus(Data, frozen=True):
    """The public state of one seat in this round."""

    deeds: Annotated[tuple[Deed, ...], Meta(max_length=20)] = ()  # of its latest turn
    misses: Annotated[int, Meta(ge=0, le=10)] = 0  # turns that it still has to miss


class Clash(Data, frozen=True):
    """The throws of a challenge, once opened. The challenger's comes first."""

    seats: tuple[Count, Count]
    hands: tuple[HandNumber, HandNumber]


class Event(Data, frozen=True, array_like=True):
    """An entry of the log, from which a screen shows what happened while its player waited."""

    seat: Count
    what: Deed | None  # None for the throws of a challenge, and for a new deal
    clash: Clash | None = None
    top_discard: Card | None = None  # afterwards


class RoundEnd(Data, frozen=True):
    seat: Count  # who made the last move
    deeds: tuple[Deed, ...]  # of that last turn
    leftovers: tuple[Cards, ...]  # by seat
    without_a_turn: tuple[Count, ...]


class RoundScore(Data, frozen=True, array_like=True):
    points: Annotated[int, Meta(ge=0, le=200)]
    laid: bool


class Play(Data, frozen=True):
    """The part of the state that every seat can see."""

    options: Options
    sheet: tuple[tuple[RoundScore, ...], ...]  # by round, then by seat
    places: tuple[SeatStatus, ...]
    on_turn: Count
    step: Step = "draw"
    piles: tuple[Pile, ...] = ()
    clash: Clash | None = None  # until the challenger's next turn
    log: Annotated[tuple[Event, ...], Meta(max_length=MAX_LOG_LENGTH)] = ()
    logged: Count = 0  # how many events there have been in all
    endings: Annotated[tuple[RoundEnd, ...], Meta(max_length=MAX_ENDINGS)] = ()  # the latest last

    def phase(self, seat: int) -> int:
        """Return how many phases a seat has completed, which is the index of its next phase."""
        return sum(scores[seat].laid for scores in self.sheet)

    def hand_size(self, seat: int) -> int:
        """Return how many cards a seat is dealt: never more than its phase's piles can hold."""
        is_at_chain = PHASES[self.phase(seat) :][:1] == (("chain",),)
        return min(self.options.variant.hand_size, len(RANKS) if is_at_chain else len(DECK))

    def points(self, seat: int) -> int:
        return sum(scores[seat].points for scores in self.sheet)

    def has_laid(self, seat: int) -> bool:
        return any(pile.owner == seat for pile in self.piles)

    @property
    def has_played_out(self) -> bool:
        """Whether the seat on turn has made the one play that the full rules allow it."""
        verbs = {deed.verb for deed in self.places[self.on_turn].deeds}
        return self.options.variant.one_play_a_turn and bool(verbs & {"laid", "added"})

    def open_piles(self, seat: int) -> dict[int, Pile]:
        """Return, by number, the piles to which a seat may add once it has laid."""
        is_any = not self.options.variant.own_piles_only
        return {n: pile for n, pile in enumerate(self.piles) if is_any or pile.owner == seat}

    def after(self, seat: int) -> int:
        return (seat + 1) % self.options.seats

    @property
    def throwers(self) -> tuple[int, ...]:
        """The challenger and the challenged, while there is a challenge."""
        return (self.on_turn, self.after(self.on_turn)) if self.step == "throw" else ()

    @property
    def winners(self) -> tuple[int, ...]:
        seats = range(self.options.seats)
        finished = [seat for seat in seats if self.phase(seat) >= self.options.phases]
        lowest = min(map(self.points, finished), default=0)
        return tuple(seat for seat in finished if self.points(seat) == lowest)


class State(Data, frozen=True):
    play: Play
    hands: tuple[Cards, ...]
    stock: Cards  # the top of a stack is its last card
    discards: Cards
    sealed: Sealed = UNTHROWN  # in the order of `Play.throwers`


class View(Data, frozen=True):
    seat: int | None
    play: Play
    hand: Cards  # a card that was drawn comes last
    hand_sizes: tuple[int, ...]
    stock_size: int
    top_discard: str | None
    to_act: tuple[int, ...]
    own_throw: int | None
