"""`grade()` for the teacher and `check()` for the student, which mark in the very same way."""

import os
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from tqdm.auto import tqdm

from rps_widgets.common.signals import cleanup_on_signals, temporary_folder
from rps_widgets.grading import words
from rps_widgets.grading.changes import ChangeWatch
from rps_widgets.grading.downloads.hand_in import Download, HandIn, System
from rps_widgets.grading.downloads.unpacking import Unpacker
from rps_widgets.grading.edits import read_edits
from rps_widgets.grading.gradebook.book import Gradebook
from rps_widgets.grading.marks import SUMMARY, Marks
from rps_widgets.grading.match_cache import MatchCache, read_cache
from rps_widgets.grading.register import Concern, Line, register
from rps_widgets.grading.results import TaskResult
from rps_widgets.grading.rubric import Rubric, read_rubric, rubric_path
from rps_widgets.grading.scorecard import Scorecard
from rps_widgets.grading.scoring import mark_all
from rps_widgets.grading.similarity import alike_groups
from rps_widgets.grading.summary import Summary, read_as, why_nobody_fits
from rps_widgets.grading.systems.reading import (
    given_files,
    read_bots,
    read_download,
    read_own_bot,
)
from rps_widgets.grading.systems.recognition import read_gradebook
from rps_widgets.runner.backends import limited_reading
from rps_widgets.runner.entrants import tidy
from rps_widgets.runner.records import WORKER_FLAG, Entrant
from rps_widgets.runner.snapshot import files_of
from rps_widgets.runner.submissions.folders import is_code
from rps_widgets.runner.tryouts import skipped_in_a_submission

File = str | os.PathLike[str]


@cleanup_on_signals()
def grade(
    download: File,
    *,
    rubric: File | None = None,
    gradebook: File | None = None,
    column: str | None = None,
    assignment: str | None = None,
    marks: File | None = None,
    progress: bool = True,
    sandbox: bool = True,
) -> Marks:
    """Mark every bot in a learning system's download, or in a plain folder, zipped or not.

    `rubric` is a TOML file of tasks, and `gradebook` the course's CSV file. `column` picks the
    gradebook's column, and `assignment` one of nbgrader's. `.save(folder)` writes the results.

    `marks` is an earlier run's marks.csv, in which you may have changed points and added comments.
    The bots of that run are not played again.

    Each submission is kept to its own files, unless `sandbox` is False.
    """
    if os.environ.get(WORKER_FLAG):
        raise RuntimeError("a submission cannot grade a class of its own")
    if column and not gradebook:
        raise ValueError("a column was named, but no gradebook was given")
    source = Path(download).expanduser()
    books = [Path(gradebook).expanduser()] if gradebook else []
    saved = [file := Path(marks).expanduser(), file.with_name(SUMMARY)] if marks else []
    edits, earlier = (list(read_edits(saved[0])), read_cache(saved[1])) if saved else ([], {})
    tasks, watch = _start(source, rubric, books + saved, sandbox)
    cache = dict(earlier)
    with temporary_folder() as workspace, limited_reading(tasks.settings):
        found = read_download(source, workspace, tasks, assignment)
        book = read_gradebook(books[0], tasks.title, column, found.assignment) if books else None
        hand_ins = found.hand_ins
        scorecards = _mark_unchanged(hand_ins, tasks, watch, cache, progress)
        groups = alike_groups([one.bot for one in hand_ins], given_files(tasks, found.starter))
    lines = register(dict(zip(hand_ins, scorecards, strict=True)), book)
    warnings = list(_warnings(found, tasks, book, lines))
    if marks and (new := {one.first for one in cache.keys() - earlier.keys()}):
        warnings.append(f"Bots that were played now, as they or the rubric changed: {len(new)}.")
    by_hand_in = {line.hand_in: line for line in lines}
    summary = Summary(
        tasks,
        read_as(found.system, book),
        lines,
        warnings,
        [[by_hand_in[hand_ins[place]] for place in group] for group in groups],
        {tidy(name): why for name, why in found.passed_over.items()},
    )
    return Marks(summary, book, [one.resolve() for one in (source, *books)], cache, edits)


@skipped_in_a_submission
@cleanup_on_signals()
def check(bot: object, *, rubric: File | None = None, sandbox: bool = True) -> Scorecard:
    """Mark one bot as `grade` will: a function, a class, a file, a zip or a folder.

    >>> def play(mine, theirs):
    ...     return "paper"
    >>> check(play).points
    2.0
    """
    path = Path(bot).expanduser() if isinstance(bot, str | os.PathLike) else None
    tasks, watch = _start(path, rubric, [], sandbox)
    with temporary_folder() as workspace, limited_reading(tasks.settings):
        hand_in = _own_hand_in(bot, path, workspace, tasks)
        return _mark_unchanged([hand_in], tasks, watch, {}, progress=False)[0]


def _start(
    source: Path | None, rubric: File | None, private: list[Path], sandbox: bool
) -> tuple[Rubric, ChangeWatch]:
    """Read the rubric, and note the files that no bot may read and that must stay as they are."""
    tasks, shared = read_rubric(rubric), [rubric_path(rubric), *private]
    tasks = tasks.confined(sandbox, filter(None, [source, *shared]))
    shared += (file for one in tasks.opponents.values() for file in files_of(one))
    return tasks, ChangeWatch(source, shared)


def _mark_unchanged(
    hand_ins: Sequence[HandIn],
    rubric: Rubric,
    watch: ChangeWatch,
    cache: MatchCache,
    progress: bool,
) -> list[Scorecard]:
    watch.add_copies(hand_ins)
    # disable=None shows the bar in a terminal or a notebook, and keeps it out of a log file.
    with tqdm(
        total=len(hand_ins), unit=" bots", leave=False, disable=None if progress else True
    ) as bar:
        scorecards = mark_all(hand_ins, rubric, cache, lambda done: bar.update(done - bar.n))
    changed = watch.changed_hand_ins()
    if changed:  # no later run may rely on matches with files that changed
        cache.clear()
    for hand_in, message in changed.items():
        hand_in.bot = Entrant(hand_in.bot.name, hand_in.bot.origin, problem=message)
    return [
        Scorecard(rubric, [TaskResult(task) for task in rubric.tasks], [changed[one]])
        if one in changed
        else scorecard
        for one, scorecard in zip(hand_ins, scorecards, strict=True)
    ]


def _own_hand_in(bot: object, path: Path | None, workspace: Path, rubric: Rubric) -> HandIn:
    hand_in = HandIn(System.PLAIN, "", "", None, "")
    if not path or not path.exists() or (path.is_file() and is_code(PurePosixPath(path.name))):
        hand_in.bot = read_own_bot(bot, rubric)
        return hand_in
    hand_in.folder = workspace / (path.resolve().name or "bot")
    if path.is_dir():
        left_out = Unpacker().copy(path, hand_in.folder)
        hand_in.doubts += (f"{name} was left out: {why}." for name, why in left_out.items())
    else:
        hand_in.folder.mkdir()
        shutil.copyfile(path, hand_in.folder / path.name)
    read_bots([hand_in], given_files(rubric))
    return hand_in


def _warnings(
    found: Download, rubric: Rubric, book: Gradebook | None, lines: list[Line]
) -> Iterator[str]:
    if rubric.due and found.system != System.NBGRADER:
        yield "The rubric's due date was not used: only nbgrader's download has times."
    if not book:
        return
    if book.most_points not in (None, rubric.points):
        most, points = words.number(book.most_points or 0), words.number(rubric.points)
        yield (
            f"The gradebook's column {book.heading!r} is out of {most}, but the rubric has "
            f"{points} points. The marks are not scaled."
        )
    if all(Concern.NO_STUDENT in line.concerns for line in lines if line.hand_in):
        yield f"No mark was entered in the gradebook. {why_nobody_fits(found.system, book)}"
