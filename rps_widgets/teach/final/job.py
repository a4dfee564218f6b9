"""Plays the final in the marker's worker, with `tournament`."""

from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

from rps_widgets.arena.api import tournament
from rps_widgets.arena.finale.program import PodiumPlace, Throws
from rps_widgets.course.names import named_bots
from rps_widgets.course.systems.reading import read_download
from rps_widgets.course.systems.recognition import read_students
from rps_widgets.grading.assignment import Assignment
from rps_widgets.grading.rubric import Rubric
from rps_widgets.runner.backends import limited_reading
from rps_widgets.runner.records import Entrant
from rps_widgets.teach.school_class import Files, SchoolClass
from rps_widgets.teach.uploads import lay_out, written


class PlayFinal(Struct, tag=True):
    assignment: Files
    school_class: SchoolClass
    finalists: list[str]
    seed: int


class PlayedFinal(Struct, tag="Played"):
    """A `FinaleProgram` without its hands, and what only the teacher is to read."""

    seed: int
    places: list[PodiumPlace]
    title: str
    names: tuple[str, str]
    throws: Throws
    absent: dict[str, str]  # why a finalist's matches did not count


def play(job: PlayFinal, workspace: Path, on_progress: Callable[[int, int], object]) -> PlayedFinal:
    rubric = Assignment(job.assignment).rubric(workspace / "assignment")
    bots = _bots(job.school_class, rubric, workspace)
    results = tournament(
        [bots[name] for name in job.finalists],
        hands=rubric.settings.hands,
        time_limit=rubric.settings.time_limit,
        seed=job.seed,
        progress=on_progress,
    )
    absent = results.errors | results.unranked
    if not any(row.rank for row in results.standings):
        raise ValueError(f"too few bots could finish their matches. {' '.join(absent.values())}")
    program = results.program()
    return PlayedFinal(
        job.seed, program.places, program.title, program.names, program.throws, absent
    )


def _bots(school_class: SchoolClass, rubric: Rubric, workspace: Path) -> dict[str, Entrant]:
    """Read the hand-ins as `grade` did, so that no bot of the starter plays for a pupil."""
    hand_ins = lay_out(school_class, workspace).folder
    books = written(school_class.gradebook, workspace / "gradebook")
    assignment, unpacked = school_class.inputs.choices.get("assignment"), workspace / "unpacked"
    unpacked.mkdir()
    with limited_reading(rubric.settings):
        found = read_download(hand_ins, unpacked, rubric.handout, assignment, *books)
    book = read_students(books[0], found.assignment) if books else None
    return {bot.name: bot for bot in named_bots(found.hand_ins, book)}
