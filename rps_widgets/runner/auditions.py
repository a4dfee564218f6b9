"""Settles which of a hand-in's bots enters, where no rubric does, by playing each of them."""

from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from threading import Event

from rps_widgets.runner.backends import open_runner
from rps_widgets.runner.interface import Report, Runner
from rps_widgets.runner.records import Entrant, Fixture, MatchSettings, built_in
from rps_widgets.runner.seeds import Seeds
from rps_widgets.runner.series import series

LADDER = ("constant", "cycle", "copycat", "biased", "markov")  # the default rubric's opponents
AUDITION_SEEDS = Seeds(0, is_grading=True)  # so that a hand-in enters the same bot every time

Play = Callable[[dict[str, Entrant], list[Fixture]], Sequence[Report]]


def best_candidate(entrant: Entrant, settings: MatchSettings, play: Play) -> Entrant:
    """Return the entrant's candidate that does best against the ladder."""
    if entrant.problem or not entrant.candidates:
        return entrant
    ranks = [_rank(index, bot, settings, play) for index, bot in enumerate(entrant.candidates)]
    best = entrant.candidates[ranks.index(max(ranks))]
    # The entrant's name and the end of its note were given to it after it was read.
    played = entrant.played.replace(entrant.candidates[0].played, best.played, 1)
    return best._replace(name=entrant.name, fingerprint=entrant.fingerprint, played=played)


def settled(entrant: Entrant, settings: MatchSettings) -> Entrant:
    """Do the same for a single entrant, with a runner of its own."""
    if not entrant.candidates:
        return entrant
    with closing(open_runner(settings, AUDITION_SEEDS, 1, Event())) as runner:
        return best_candidate(entrant, settings, unwatched(runner))


def unwatched(runner: Runner) -> Play:
    return partial(runner.play, on_progress=lambda _: None)


def _rank(index: int, bot: Entrant, settings: MatchSettings, play: Play) -> tuple[bool, float]:
    name = f"{bot.folder}/{bot.name}/{index}"  # a runner keeps a process for each name
    entrants = {opponent: built_in(opponent) for opponent in LADDER}
    entrants[name] = bot._replace(name=name)
    reports = play(entrants, [Fixture(name, opponent, 0) for opponent in LADDER])
    if any(report.faults for report in reports):
        return False, 0
    return True, series([report.throws for report in reports], False, settings.hands).margin
