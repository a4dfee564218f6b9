"""The settings that make a race easy or hard."""

from typing import Literal, NamedTuple

Difficulty = Literal["easy", "normal", "hard"]

LEGS = 3


class Level(NamedTuple):
    top_speed: float  # the rivals' sprint
    obstacles: int  # in the first leg
    growth: int  # the final leg has this many times as many
    power_ups: int  # in each leg
    slips: float  # how often a rival gives a random order
    saves_stamina: bool = False  # whether a rival keeps it for the rapids

    def obstacles_in(self, leg: int) -> int:
        """Return how many obstacles a leg has. The first is leg 0.

        >>> [LEVELS["hard"].obstacles_in(leg) for leg in range(LEGS)]
        [200, 500, 800]
        """
        return round(self.obstacles * (1 + (self.growth - 1) * leg / (LEGS - 1)))


LEVELS: dict[Difficulty, Level] = {
    "easy": Level(top_speed=0.80, obstacles=50, growth=2, power_ups=50, slips=0.2),
    "normal": Level(top_speed=0.88, obstacles=100, growth=3, power_ups=25, slips=0.15),
    "hard": Level(
        top_speed=0.99, obstacles=200, growth=4, power_ups=25, slips=0.15, saves_stamina=True
    ),
}


def stepped(difficulty: Difficulty, steps: int) -> Difficulty:
    """Return a harder or an easier level, but never one past either end.

    >>> stepped("normal", 1), stepped("hard", 1), stepped("easy", -1)
    ('hard', 'hard', 'easy')
    """
    ladder = list(LEVELS)
    return ladder[min(max(ladder.index(difficulty) + steps, 0), len(ladder) - 1)]
