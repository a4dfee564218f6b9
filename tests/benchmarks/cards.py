"""The card game's computer, by simulation: python -m tests.benchmarks.cards [GAMES]"""

import itertools
import random
import statistics
import sys
import time
from collections import defaultdict

from rps_widgets.games.cards import ai
from rps_widgets.games.cards.deck import CHALLENGE, SUITS
from rps_widgets.games.cards.game import GAME
from rps_widgets.games.cards.state import Add, Discard, Draw, Options, Show

MAX_ACTIONS = 20_000


def at_random(view, rng):
    """Return any legal action. All the ways to lay a phase count as one."""
    play = view.play
    if play.step == "throw":
        return Show(rng.choice(SUITS))
    if play.step == "draw":
        return Draw(rng.choice(["stock", "discards"][: 1 + (view.top_discard != CHALLENGE)]))
    actions = [Discard(card) for card in view.hand]
    if play.has_laid(view.seat):
        piles = [] if play.has_played_out else play.open_piles(view.seat).items()
        actions += [
            Add(c, n, rng.random() < 0.5) for c in view.hand for n, p in piles if p.takes(c)
        ]
    elif lay := ai.laying(view.hand, play.phase(view.seat)):
        actions.append(lay)
    return rng.choice(actions)


def states(seed, policies, quick=False, rules="original"):
    """Yield every state of a game, from the deal to the end."""
    rng = random.Random(seed)
    state = GAME.rules.start(Options(len(policies), quick, rules), rng)
    for _ in range(MAX_ACTIONS):
        yield state
        if not (seats := GAME.rules.to_act(state)):
            return
        seat = min(seats)
        action = policies[seat](GAME.rules.view(state, seat), rng)
        GAME.rules.check(state, seat, action)
        state = GAME.rules.apply(state, seat, action, rng)
    raise AssertionError(f"game {seed} does not end")


def wins_against_random(games):
    won = 0
    for seed in range(games):
        *_, end = states(seed, [GAME.rules.policy, at_random][:: 1 if seed % 2 else -1])
        won += end.play.winners == (1 - seed % 2,)
    return won / games


def among_computers(games):
    """Return the seconds of each turn, and for each phase the turns that it took to lay."""
    seconds, turns_to_lay = [], defaultdict(list)
    for seed in range(games):
        turns, start = defaultdict(int), time.thread_time()
        for state in states(seed, [GAME.rules.policy] * (2 + seed % 3)):
            play, seat = state.play, state.play.on_turn
            if play.step == "draw":
                seconds.append(time.thread_time() - start)
                turns[len(play.sheet), seat] += 1
                start = time.thread_time()
            elif play.step == "play" and play.places[seat].deeds[-1].verb == "laid":
                turns_to_lay[play.phase(seat) + 1].append(turns[len(play.sheet), seat])
    return seconds, turns_to_lay


def turns_a_round(seed, seats, rules, quick=True):
    """Return, for each round of a game among computers, each seat's turns."""
    rounds = defaultdict(lambda: [0] * seats)
    for state in states(seed, [GAME.rules.policy] * seats, quick, rules):
        if state.play.step == "draw" and not state.play.winners:
            rounds[len(state.play.sheet)][state.play.on_turn] += 1
    return list(rounds.values())


def show_pace(games):
    for rules, seats in itertools.product(("original", "full"), (2, 3, 4)):
        quick = [turns_a_round(seed, seats, rules) for seed in range(games)]
        long = [turns_a_round(seed, seats, rules, quick=False) for seed in range(games)]
        medians = [statistics.median(r[0] for game in kind for r in game) for kind in (quick, long)]
        idle = sum(0 in turns for game in quick + long for turns in game)
        total = statistics.median(sum(turns[0] for turns in game) for game in quick)
        print(f"{rules}, {seats} seats: turns a round, quick and long {medians};", end=" ")
        print(f"{total} turns a quick game; {idle} rounds without somebody")


if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 1000
    show_pace(games // 5)
    seconds, turns_to_lay = among_computers(games)
    cuts = statistics.quantiles(seconds, n=1000)
    print(f"{games} games of 2 to 4 computers all ended")
    figures = {"p50": cuts[499], "p99.9": cuts[998], "most": max(seconds)}
    print("CPU a turn:", *(f"{name} {value * 1000:.1f} ms" for name, value in figures.items()))
    print("Median turns to lay:", {n: statistics.median(t) for n, t in turns_to_lay.items()})
    print(f"Won against random legal play: {wins_against_random(games // 5):.1%} of {games // 5}")
