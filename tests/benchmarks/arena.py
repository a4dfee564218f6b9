"""Throws a second in the arena, beside OpenSpiel's and PettingZoo's Python loops.

    pip install -e ".[benchmark]"
    python tests/benchmarks/arena.py

The arena is timed whole, from reading the folder to the standings, with every guard on.
The peers run the same bots in this process, with no guard and no set-up counted.
"""

import statistics
import tempfile
import threading
import time
from contextlib import suppress
from functools import partial
from itertools import combinations, cycle
from pathlib import Path

import psutil
import pyspiel
from pettingzoo.classic import rps_v2

from rps_widgets import tournament

THROWS, REPEATS, TURNS = 1000, 3, 7
NAMES = ("rock", "paper", "scissors")
NUMBERS = {name: number for number, name in enumerate(NAMES)}
HEAD = f"import random\nNAMES = {NAMES}\nBEATER = dict(zip(NAMES, NAMES[1:] + NAMES[:1]))\n"
ANSWERS = [
    '"rock"',
    "NAMES[len(mine) % 3]",
    "random.choice(NAMES)",
    'theirs[-1] if theirs else "paper"',
    'BEATER[theirs[-1]] if theirs else "scissors"',
    'BEATER[mine[-1]] if mine and random.random() < 0.7 else "rock"',
]


def sources(count):
    answers = zip(range(count), cycle(ANSWERS))
    return [f"{HEAD}\ndef play(mine, theirs):\n    return {answer}\n" for _, answer in answers]


def functions(count):
    spaces = [{} for _ in range(count)]
    for source, names in zip(sources(count), spaces, strict=True):
        exec(source, names)
    return [names["play"] for names in spaces]


def arena(count, throws=THROWS, repeats=REPEATS, **options):
    with tempfile.TemporaryDirectory() as folder:
        for number, source in enumerate(sources(count)):
            Path(folder, f"student{number}.py").write_text(source)
        start = time.perf_counter()
        results = tournament(folder, throws=throws, repeats=repeats, progress=False, **options)
        seconds = time.perf_counter() - start
    assert not results.errors
    return count * (count - 1) // 2 * repeats * throws / seconds


def peer(new_match, pairs):
    """Time a peer. `new_match()` returns a function that applies one throw."""
    start = time.perf_counter()
    for first, second in pairs:
        throw, ones, others = new_match(), [], []
        for _ in range(THROWS):
            hand, other = first(ones, others), second(others, ones)
            throw([NUMBERS[hand], NUMBERS[other]])
            ones.append(hand)
            others.append(other)
    return len(pairs) * THROWS / (time.perf_counter() - start)


def with_peak_memory(run):
    """Return a run's result, and the most MB that it added to this process and its descendants."""

    def in_use():
        total = 0
        for process in (psutil.Process(), *psutil.Process().children(recursive=True)):
            with suppress(psutil.Error):
                total += process.memory_full_info().pss
        return total / 10**6

    def watch():
        while not done.wait(3):
            samples.append(in_use())

    samples, done = [in_use()], threading.Event()
    threading.Thread(target=watch, daemon=True).start()
    result = run()
    done.set()
    return result, max(samples) - samples[0]


def main():
    pairs = list(combinations(functions(30), 2))
    game = pyspiel.load_game(f"repeated_game(stage_game=matrix_rps(),num_repetitions={THROWS})")
    zoo = rps_v2.parallel_env(max_cycles=THROWS)

    def zoo_match():
        zoo.reset()
        return lambda moves: zoo.step(dict(zip(zoo.possible_agents, moves, strict=True)))

    runs = {
        "OpenSpiel": lambda: peer(lambda: game.new_initial_state().apply_actions, pairs),
        "PettingZoo": lambda: peer(zoo_match, pairs[::29]),
        "Arena, 30 entrants, one worker": lambda: arena(30, workers=1),
        "Arena, 30 entrants": lambda: arena(30),
        "Arena, 30 entrants, no sandbox": lambda: arena(30, sandbox=False),
    }
    turns = [{name: run() for name, run in runs.items()} for _ in range(TURNS)]
    for name in runs:
        rate = statistics.median(turn[name] for turn in turns)
        ratio = statistics.median(turn[name] / turn["OpenSpiel"] for turn in turns)
        print(f"{name:32} {rate:12,.0f} throws a second  {ratio:5.2f} of OpenSpiel", flush=True)
    for count, throws, repeats in ((100, THROWS, 3), (300, 300, 3), (300, 300, 1)):
        before = runs["OpenSpiel"]()
        rate, memory = with_peak_memory(partial(arena, count, throws, repeats))
        ratio = rate / statistics.fmean([before, runs["OpenSpiel"]()])
        seconds = count * (count - 1) // 2 * repeats * throws / rate
        figures = f"{seconds:.0f} s, {rate:,.0f}, {ratio:.2f}, {memory:,.0f} MB"
        print(f"Once, {count} entrants, {repeats} repeats: {figures}", flush=True)


if __name__ == "__main__":
    main()
