"""The computer's side of the classic game."""

from rps_widgets import bots
from rps_widgets.bots.base import Bot, BuiltInBot, ResettableBot
from rps_widgets.bots.custom import FunctionBot, Strategy
from rps_widgets.bots.explanation import Explanation
from rps_widgets.bots.moves import read_move
from rps_widgets.games.classic.friend import FRIEND, Friend
from rps_widgets.games.classic.history import Seal
from rps_widgets.hands import Hand, Hands

LEVELS = {"easy": "win-stay-lose-shift", "normal": "random", "hard": "champion"}
LEVEL_OF = {bot: level for level, bot in LEVELS.items()}

OpponentChoice = str | Bot | Strategy


def name_of(choice: OpponentChoice) -> str:
    """Return what to call an opponent. A level goes by the name of its bot.

    >>> name_of(" Hard"), name_of("Markov"), name_of(max)
    ('champion', 'markov', 'max')
    """
    if isinstance(choice, str):
        name = choice.strip().lower()
        return LEVELS.get(name, name)
    return str(getattr(choice, "__name__", type(choice).__name__))


def check_choice(choice: OpponentChoice, hands: Hands) -> None:
    """Raise if `choice` cannot play these hands. It is asked for no throw, and forgets nothing."""
    if isinstance(choice, str):
        if choice != FRIEND:
            make_bot(choice, hands, None)
    elif isinstance(choice, type):
        raise TypeError(f"the opponent is a class: pass an instance, as in {choice.__name__}()")
    elif isinstance(choice, BuiltInBot) and choice.game.gains != hands.gains:
        others = f"{choice.hands} hands and the game has {len(hands)}"
        others = "by other rules" if choice.hands == len(hands) else others
        raise ValueError(f"the opponent plays {others}: create it with the game's own `hands`")
    elif not (isinstance(choice, Bot) or callable(choice)):
        raise TypeError(
            "the opponent must be a bot's name or file, a function play(mine, theirs), "
            f"or an object with choose() and observe(own, other), not {choice!r:.60}"
        )


def make_bot(choice: OpponentChoice, hands: Hands, seed: int | None) -> Bot:
    if isinstance(choice, str):
        return bots.create(name_of(choice), hands, seed)
    if isinstance(choice, ResettableBot):
        choice.reset()
    return choice if isinstance(choice, Bot) else FunctionBot(choice, hands)


def make_opponent(choice: OpponentChoice, hands: Hands, seed: int | None) -> "Opponent | Friend":
    return Friend() if choice == FRIEND else Opponent(choice, hands, seed)


class Opponent:
    """A bot whose next pick is sealed before the person throws."""

    is_waiting = False  # only a friend keeps the other player waiting

    def __init__(self, choice: OpponentChoice, hands: Hands, seed: int | None) -> None:
        self.choice = choice
        self.name = name_of(choice)
        self.has_played = False
        self._hands = hands
        self._bot = make_bot(choice, hands, seed)
        self._next = self._pick()

    @property
    def digest(self) -> str | None:
        """The digest of the coming pick, or None if the bot failed to pick."""
        return self._next.digest if isinstance(self._next, Seal) else None

    def answer(self, hand: Hand) -> tuple[Hand, Seal]:
        """Return `hand` and the pick, or raise what the bot raised when it was asked for one."""
        picked = self._next
        if isinstance(picked, Seal):
            return hand, picked
        self._next = self._pick()  # it gets another try for the next click
        raise picked

    def observe(self, own: Hand, other: Hand) -> None:
        """Show the bot a round, and seal its pick for the next."""
        self._bot.observe(own.value, other.value)
        self.has_played = True
        self._next = self._pick()

    def explain(self) -> Explanation:
        if isinstance(self._bot, BuiltInBot):
            return self._bot.explain()
        return Explanation(None, "This opponent does not say how it chooses.")

    def _pick(self) -> Seal | BaseException:
        try:
            return Seal(self._hands.members(read_move(self._bot.choose(), self._hands)))
        except (Exception, SystemExit) as error:
            # The error belongs to the coming round, not to the one that was just played.
            return error
