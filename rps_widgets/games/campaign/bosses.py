"""The five opponents, and the numbers that make a run easy or hard."""

from typing import Literal, NamedTuple

from rps_widgets.games.campaign import habits
from rps_widgets.hands import Rpsls

RuleSet = Literal["full", "original"]
Difficulty = Literal["easy", "normal", "hard"]
Item = Literal["coffee", "hr", "second-chance"]

FULL_HEALTH = 100
COFFEE_HEALTH = 40


class Boss(NamedTuple):
    """One opponent. A hand's bonus applies when that hand wins the throw."""

    key: str
    health: int
    damage: int
    habit: habits.Habit | None = None
    weak_to: Rpsls | None = None
    strong_with: Rpsls | None = None
    reward: Item | None = None


class Balance(NamedTuple):
    """The numbers for one rule set at one difficulty."""

    bosses: tuple[Boss, ...]
    punch: int  # the damage that you deal
    critical_chance: float = 0.0
    habit_chance: float = 0.0  # how often an opponent follows its habit
    champion: bool = False  # whether the champion bot plays the Bossu


BONUS = 1.5  # multiplies the damage of a strong hand, or against a weakness
CRITICAL = 2  # multiplies the damage of a critical hit

ORIGINAL = Balance(
    bosses=(
        Boss("intern", health=1, damage=20),
        Boss("salaryman", health=1, damage=25),
        Boss("manager", health=1, damage=34),
        Boss("bodyguard", health=1, damage=50),
        Boss("bossu", health=1, damage=100),
    ),
    punch=1,
)

CAST = (
    Boss("intern", 80, 0, habits.copies, Rpsls.LIZARD, Rpsls.PAPER, "coffee"),
    Boss("salaryman", 100, 0, habits.goes_round, Rpsls.SCISSORS, Rpsls.LIZARD, "hr"),
    Boss("manager", 120, 0, habits.corrects, Rpsls.ROCK, Rpsls.SCISSORS, "second-chance"),
    Boss("bodyguard", 140, 0, habits.stands_firm, Rpsls.PAPER, Rpsls.ROCK, "coffee"),
    Boss("bossu", 160, 0, habits.remembers, Rpsls.LIZARD, Rpsls.SPOCK),
)


def _full(damages: tuple[int, ...], habit_chance: float, champion: bool = False) -> Balance:
    bosses = (boss._replace(damage=damage) for boss, damage in zip(CAST, damages, strict=True))
    return Balance(tuple(bosses), 20, 0.1, habit_chance, champion)


DIFFICULTIES: dict[Difficulty, Balance] = {
    "easy": _full(damages=(10, 11, 12, 13, 15), habit_chance=0.8),
    "normal": _full(damages=(12, 14, 16, 17, 18), habit_chance=0.7),
    "hard": _full(damages=(14, 16, 17, 18, 19), habit_chance=0.6, champion=True),
}


def balance_of(rules: RuleSet, difficulty: Difficulty) -> Balance:
    return ORIGINAL if rules == "original" else DIFFICULTIES[difficulty]
