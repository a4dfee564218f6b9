"""`tournament()`: checks its arguments and shows the progress."""

import os
from concurrent.futures import Executor
from contextlib import closing

from rps_widgets.arena.results import Results
from rps_widgets.arena.roster import File, Roster
from rps_widgets.arena.running import Tournament
from rps_widgets.common.progress import Progress, progress_bar
from rps_widgets.common.signals import cleanup_on_signals
from rps_widgets.hands import Hands
from rps_widgets.runner.records import WORKER_FLAG, Sandbox
from rps_widgets.runner.settings import check_count, checked_seed, make_settings

MAX_REPEATS, MAX_WORKERS = 1000, 1000
MAX_MATCHES, MAX_THROWS_IN_ALL = 1_000_000, 500_000_000  # every throw is kept, in one byte


@cleanup_on_signals()
def tournament(
    entrants: object,
    *,
    gradebook: File | None = None,
    assignment: str | None = None,
    against: object = (),
    throws: int = 1000,
    repeats: int = 3,
    hands: int | Hands = 3,
    seed: int | None = None,
    time_limit: float | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    progress: Progress = True,
    sandbox: Sandbox = True,
) -> Results:
    """Play every entrant against every other, or against each bot in `against`.

    `entrants` is a folder of submissions; a list of such folders, files, functions, bots and
    built-in bots' names; or a dict that gives each a name. Each pair plays `repeats` matches of
    `throws` throws, in which a bot may think for `time_limit` seconds. A bot that fails is left
    out, and `results.errors` says why.

    A learning system's download can stand for a folder, zipped or not, as in `grade`. Its bots get
    their students' names from `gradebook`, and `assignment` picks one of nbgrader's or Teams'.

    A file or a folder runs in a sandbox, as in `grade`. A function that you pass is your own code,
    and runs with your rights.

    >>> def paper(mine, theirs):
    ...     return "paper"
    >>> results = tournament([paper, "constant"], throws=100, progress=False)
    >>> results.margin("paper", "constant")
    100.0
    """
    if os.environ.get(WORKER_FLAG):
        # A teacher's script that lies among the submissions would start itself without end.
        raise RuntimeError("a submission cannot run a tournament of its own")
    settings, seed = make_settings(hands, throws, time_limit, sandbox), checked_seed(seed)
    check_count("repeats", repeats, MAX_REPEATS)
    if workers is not None:
        check_count("workers", workers, MAX_WORKERS)
    with closing(Roster(entrants, gradebook, assignment)) as roster:
        field, opponents = roster.read(settings, () if against is None else against)
        check_size(len(field), len(opponents), repeats, throws)
        contest = Tournament(field, opponents, roster.confined(settings), repeats, seed)
        with progress_bar(len(contest.schedule.fixtures), "matches", progress) as show_progress:
            results = contest.run(show_progress, workers, executor)
    results.passed_over = roster.passed_over
    return results


def check_size(entrants: int, opponents: int, repeats: int, throws: int) -> None:
    matches = repeats * (entrants * opponents if opponents else entrants * (entrants - 1) // 2)
    if matches == 0:
        raise ValueError("a tournament needs two entrants, or one and a bot to play against")
    if matches > MAX_MATCHES or matches * throws > MAX_THROWS_IN_ALL:
        raise ValueError(
            f"{matches:,} matches of {throws:,} throws are too many: the limits are "
            f"{MAX_MATCHES:,} matches and {MAX_THROWS_IN_ALL:,} throws in all"
        )
