"""Measure the champion. Each measure is a command:

    python -m tests.benchmarks.champion --help

Set OPENBLAS_NUM_THREADS=1 for `speed`, or idle threads count towards the process time.
Leave it unset for `hands`, which also shows whether many hands wake those threads.
"""

import pickle
import random
import time
from functools import partial
from pathlib import Path
from statistics import fmean, median

import click

from rps_widgets import bots
from rps_widgets.bots.champion import Champion
from rps_widgets.bots.champion.prior import HANDS, Prior
from rps_widgets.hands import THREE, Hands
from tests.benchmarks import fit_prior
from tests.benchmarks.contest import ContestScript
from tests.benchmarks.games import LETTERS, read_games, replay
from tests.benchmarks.lines import best_lines, net_wins
from tests.benchmarks.matches import THROWS, Shadow, play, seed_for, standard_error, until_clear
from tests.benchmarks.rule_followers import RULES, RuleFollower
from tests.hand_sets import FIFTEEN

FOLDS = 5

seed_option = click.option("--seed", default=1, show_default=True)
several = click.IntRange(min=2)


def summary(values: list[int] | list[float], digits: int = 1) -> str:
    """Return the mean and its standard error."""
    return f"{fmean(values):.{digits}f} ± {standard_error(values):.{digits}f}"


def error_of_mean(results: list[list[int]]) -> float:
    return float(sum(standard_error(found) ** 2 for found in results) ** 0.5 / len(results))


@click.group()
def main() -> None:
    """Measure the champion. Every ± is a standard error."""


@main.command()
@seed_option
@click.option("--bot", default="champion", help="A built-in bot or one of the 43.")
@click.option("--matches", default=30, type=several, help="Against each entrant.")
@click.option("--close", default=400, help="Against those not clearly beaten.")
def roshambo(seed: int, bot: str, matches: int, close: int) -> None:
    """Aggregate and head-to-head margins against OpenSpiel's 43 bots."""
    from tests.benchmarks.roshambo import RANDOM_ENTRANT, margins

    results = margins(bot, seed, matches, close)
    means = {entrant: fmean(found) for entrant, found in results.items()}
    for entrant in sorted(means, key=means.__getitem__):
        print(f"{entrant:16} {summary(results[entrant]):>14}  {len(results[entrant])} matches")
    mean, worst = fmean(means.values()), min(means.values())
    error = error_of_mean(list(results.values()))
    print(f"return {mean:.1f} ± {error:.1f}, exploitability {-worst:.1f}")
    print(f"aggregate {mean + worst:.1f}")
    del means[RANDOM_ENTRANT]
    print(f"ahead of {sum(margin > 0 for margin in means.values())} of {len(means)}")


@main.command()
@seed_option
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--matches", default=20, type=several, help="Against each script.")
@click.option("--close", default=200, help="Against those not clearly beaten.")
@click.option("--without", multiple=True, help="Leave out the files with this in their names.")
def contest(seed: int, folder: Path, matches: int, close: int, without: tuple[str, ...]) -> None:
    """Margins against the rpscontest.com scripts in a folder. They run with all your rights."""
    paths = [p for p in sorted(folder.glob("*.py")) if not any(w in p.name for w in without)]
    if not paths:
        raise click.ClickException(f"{folder} holds no .py file to play")

    def match(path: Path, number: int) -> int:
        script = ContestScript(path, seed_for(seed, path.name, number, "script"))
        return play(bots.create("champion", seed=seed_for(seed, path.name, number)), script)

    results = []
    for path in paths:
        results.append(until_clear(partial(match, path), matches, close))
        print(f"{path.stem:40} {summary(results[-1]):>14}  {len(results[-1])} matches", flush=True)
    means = [fmean(found) for found in results]
    print(f"mean {fmean(means):.1f} ± {error_of_mean(results):.1f}, median {median(means):.1f}")
    print(f"worst {min(means):.1f}, ahead of {sum(mean > 0 for mean in means)} of {len(means)}")


@main.command()
@seed_option
@click.option("--matches", default=20, type=several)
def rules(seed: int, matches: int) -> None:
    """Margins against opponents that follow a rule, with slips."""
    results = []
    for name in RULES:
        seeds = [seed_for(seed, name, number) for number in range(matches)]
        results.append(
            [play(bots.create("champion", seed=s), RuleFollower(name, s + 1)) for s in seeds]
        )
        print(f"{name:32} {summary(results[-1]):>14}")
    print(f"mean {fmean(map(fmean, results)):.1f} ± {error_of_mean(results):.1f}")


@main.command()
@seed_option
@click.option("--rounds", default=3, type=click.IntRange(min=1))
def speed(seed: int, rounds: int) -> None:
    """Process time a move, beside Greenberg's."""
    from tests.benchmarks.roshambo import seconds_a_move

    seconds = seconds_a_move(["champion", "greenberg"], seed, rounds)
    for name, each in seconds.items():
        print(f"{name:10} {each * 1e6:.1f} µs a move")
    print(f"ratio {seconds['champion'] / seconds['greenberg']:.2f}")


@main.command("hands")
@seed_option
@click.option("--matches", default=15, type=several)
def many_hands(seed: int, matches: int) -> None:
    """Process time a move with 15 hands, beside that with 3."""
    for opponent in ("random", "markov", "cycle"):
        # The two take turns, so that a change in the machine's load meets both.
        pairs = [
            [micros_a_move(hands, opponent, seed_for(seed, number)) for hands in (THREE, FIFTEEN)]
            for number in range(matches)
        ]
        few, many = map(median, zip(*pairs, strict=True))
        ratio = median(many / few for few, many in pairs)
        print(f"against {opponent:7} {few:5.1f} µs with 3, {many:5.1f} with 15, ratio {ratio:.2f}")


def micros_a_move(hands: Hands, opponent: str, seed: int) -> float:
    """Return the champion's time a move in one match, without its opponent's."""
    champion, rival = bots.create("champion", hands, seed), bots.create(opponent, hands, seed + 1)
    seconds = 0.0
    for _ in range(THROWS):
        other, start = rival.choose(), time.process_time()
        own = champion.choose()
        champion.observe(own, other)
        seconds += time.process_time() - start
        rival.observe(other, own)
    return seconds / THROWS * 1e6


@main.command()
@seed_option
@click.argument("path", type=click.Path(path_type=Path))
def people(seed: int, path: Path) -> None:
    """Replay each person's game to a champion whose prior was fitted on the others."""
    try:
        games = read_games(path)
    except ValueError as error:
        raise click.ClickException(str(error)) from None
    if len(games) < FOLDS:
        raise click.ClickException(f"{path} holds fewer than {FOLDS} games")
    random.Random(seed).shuffle(games)
    folds = [games[start::FOLDS] for start in range(FOLDS)]
    moments = [fit_prior.moments(fold) for fold in folds]
    results: list[list[int]] = []
    for fold, held_out in zip(folds, moments, strict=True):
        prior = Prior(HANDS, fit_prior.solve(sum(moments) - held_out))
        for game in fold:
            results.append(replay(Champion(HANDS, seed_for(seed, len(results)), prior), game))
    print(f"{len(results)} people, net wins a throw")
    for label, end in {"first 20": 20, "first 50": 50, "all": None}.items():
        print(f"{label:9} {summary([fmean(game[:end]) for game in results], digits=3)}")


@main.command()
@seed_option
@click.option("--search", default=200, type=several, help="Seeds on which lines are searched.")
@click.option("--play", "played", default=1000, type=several, help="Other seeds, to play them on.")
@click.option("--width", default=20, type=click.IntRange(min=1), help="Lines kept at each throw.")
@click.option("--throws", multiple=True, default=(7, 20), type=click.IntRange(min=1))
@click.option("--hands", default=3, type=click.Choice([3, 5]))
def opening(
    seed: int, search: int, played: int, width: int, throws: tuple[int, ...], hands: int
) -> None:
    """Net wins of the best fixed lines, found on some seeds and played on others."""
    seeds = [seed_for(seed, number) for number in range(search + played)]
    lines = best_lines(seeds[:search], max(throws), width, hands)
    for length in throws:
        line = lines[length - 1]
        results = [net_wins(line, unseen, hands) for unseen in seeds[search:]]
        letters = "".join((LETTERS + "KL")[hand] for hand in line)  # K is Spock
        print(f"{length:3} throws {summary(results, digits=2):>13}  {letters}")


@main.command()
@seed_option
@click.option("--matches", default=200, type=several)
def shadow(seed: int, matches: int) -> None:
    """Margin against a copy of itself, differently seeded, that plays one step ahead."""
    for hands in (3, 5):
        results = [
            play(
                bots.create("champion", hands, seed_for(seed, number)),
                Shadow(hands, seed_for(seed, number, "shadow")),
            )
            for number in range(matches)
        ]
        print(f"{hands} hands: {summary(results)}")


@main.command()
@seed_option
@click.option("--matches", default=20, type=several)
def teaching(seed: int, matches: int) -> None:
    """Margins against the other built-in bots, with three hands and with five."""
    for name in bots.names()[:-1]:
        results = [
            [
                play(
                    bots.create("champion", hands, seed_for(seed, number)),
                    bots.create(name, hands, seed_for(seed, number, name)),
                )
                for number in range(matches)
            ]
            for hands in (3, 5)
        ]
        print(f"{name:20}", *(f"{summary(found, digits=0):>10}" for found in results))


@main.command()
@seed_option
def flat(seed: int) -> None:
    """Time a move and pickled size of every bot, early and late in 100,000 throws."""
    print(f"{'':22} µs a move, first and last 10,000   bytes after 10,000 and 100,000")
    for name in bots.names():
        for hands in (3, 5):
            bot, opponent = bots.create(name, hands, seed), random.Random(seed + 1)
            micros, sizes = [], []
            for _ in range(10):
                throws = opponent.choices(range(hands), k=10_000)
                start = time.process_time()
                for other in throws:
                    bot.observe(bot.choose(), other)
                micros.append((time.process_time() - start) / len(throws) * 1e6)
                sizes.append(len(pickle.dumps(bot)))
            print(f"{name:20} {hands} {micros[0]:14.1f} {micros[-1]:8.1f}", end="")
            print(f"{sizes[0]:22} {sizes[-1]:8}")


if __name__ == "__main__":
    main()
