"""What a large input costs: python -m tests.benchmarks.growth [analyse] [panel]"""

import random
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path
from statistics import median

from rps_widgets import RpsGame, analyse
from rps_widgets.classroom.export import THROWS_HEADER
from rps_widgets.common.csv_text import csv_text, timestamp
from rps_widgets.hands import LOSS, THREE, TIE, WIN

PLAYERS, ROUNDS = 1200, 300
SHORT_GAME, LONG_GAME, ROUNDS_TIMED = 100, 20_000, 50
RESULTS = {WIN: "win", TIE: "tie", LOSS: "loss"}


def lesson_rows(players, rounds):
    """Yield what a room exports when everybody throws at random."""
    rng = random.Random(1)
    for number in range(1, rounds + 1):
        hands = rng.choices(range(3), k=players)
        for player in range(players):
            own, other = hands[player], hands[player ^ 1]
            outcome = THREE.outcome(own, other)
            names = f"student {player}", f"student {player ^ 1}"
            play = number, THREE.names[own], THREE.names[other], RESULTS[outcome], 0, 0
            times = timestamp(1.8e9 + 10 * number + rng.random()), rng.randrange(3000)
            standing = 0, player + 1, player // 6 + 1, int(outcome == WIN), player
            yield *names, *play, *times, *standing, "ABCD", "", "rounds", ""


def weigh_analyse():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "room.csv")
        path.write_bytes((THROWS_HEADER + csv_text(lesson_rows(PLAYERS, ROUNDS))).encode())
        tracemalloc.start()
        analyse(path)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        size = path.stat().st_size
    print(f"analyse: {peak / 1e6:.1f} MB for a file of {size / 1e6:.1f}, ratio {peak / size:.2f}")


def seconds_for_round(game):
    start = time.process_time()
    game.play(random.choice(THREE.names))
    return time.process_time() - start


def game_after(rounds, opponent):
    game = RpsGame(opponent, seed=1)
    for _ in range(rounds):
        game.play(random.choice(THREE.names))
    game.panel_open = True
    return game


def time_panel():
    for opponent in ("normal", "hard"):
        games = [game_after(rounds, opponent) for rounds in (SHORT_GAME, LONG_GAME)]
        # The two take turns, so that a change in the machine's load meets both.
        pairs = [[seconds_for_round(game) for game in games] for _ in range(ROUNDS_TIMED)]
        short, long = (1000 * median(seconds) for seconds in zip(*pairs, strict=True))
        print(
            f"A round on {opponent} with the panel open: {short:.2f} ms after {SHORT_GAME} rounds, "
            f"{long:.2f} after {LONG_GAME:,}, ratio {long / short:.2f}"
        )


MEASURES = {"analyse": weigh_analyse, "panel": time_panel}

if __name__ == "__main__":
    for name in sys.argv[1:] or MEASURES:
        MEASURES[name]()
