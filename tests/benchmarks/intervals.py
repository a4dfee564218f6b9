"""How often the arena's 95% interval holds the true mean.

    python -m tests.benchmarks.intervals

Many matches of each pair stand for the truth. Tournaments are then drawn from those matches.
"""

import random
import statistics

from rps_widgets import tournament
from rps_widgets.arena import standings
from rps_widgets.hands import NAMES, THREE
from rps_widgets.runner.series import Series, series

BEATER = {"rock": "paper", "paper": "scissors", "scissors": "rock"}
LADDER = ["constant", "cycle", "frequency", "markov", "random"]


def beats_last(mine, theirs):
    return BEATER[theirs[-1]] if theirs else "rock"


def mirror(mine, theirs):
    return theirs[-1] if theirs else "rock"


def dice(mine, theirs):
    return random.choice(list(BEATER))


def matches_of(bot, opponents, count):
    """Return, for each opponent, `count` matches as a series each."""
    results = tournament({"bot": bot}, against=opponents, repeats=count, seed=1, progress=False)

    def codes(opponent, repeat):
        moves = results.moves("bot", opponent, repeat)
        return bytes(16 * NAMES.index(own) + NAMES.index(other) for own, other in moves)

    return [singly([codes(opponent, n) for n in range(count)]) for opponent in opponents]


def simulated_matches(throws, seed):
    rng, codes = random.Random(seed), [16 * own + other for own in range(3) for other in range(3)]
    return singly([bytes(rng.choices(codes, k=throws)) for _ in range(300)])


def singly(matches):
    used_chance = len(set(matches)) > 1
    return [series([match], used_chance, THREE) for match in matches]


def coverage(population, repeats, tournaments=2000):
    """Return the share of tournaments that get an interval, and the share of those that hold."""
    rng = random.Random(1)
    truth = statistics.fmean(match.margin for matches in population for match in matches)

    def drawn(matches):
        some = rng.choices(matches, k=repeats)
        margins = tuple(match.margins[0] for match in some)
        return Series(margins, some[0].used_chance, max(match.outlier for match in some))

    found = [standings.score_and_error([*map(drawn, population)]) for _ in range(tournaments)]
    held = [abs(score - truth) <= error for score, error in found if error is not None]
    return len(held) / tournaments, statistics.fmean(held or [0])


def main():
    cases = {
        "dice, one opponent with most variance": [
            simulated_matches(n, n) for n in (3000, 50, 51, 52)
        ]
    }
    for bot in (beats_last, mirror, dice):
        ladder = matches_of(bot, LADDER, 1000)
        cases[f"{bot.__name__} against markov"] = [ladder[LADDER.index("markov")]]
        cases[f"{bot.__name__} against five"] = ladder
    for name, population in cases.items():
        shares = {repeats: coverage(population, repeats) for repeats in (3, 10, 30, 100)}
        cells = (
            f"{n}: {held:.1%}" if given else f"{n}: too few" for n, (given, held) in shares.items()
        )
        print(f"{name:40}", *cells, sep="  ")


if __name__ == "__main__":
    main()
