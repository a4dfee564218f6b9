"""`grade()` for the teacher and `check()` for the student, which mark in the same way."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from rps_widgets.common.progress import Progress, progress_bar
from rps_widgets.common.signals import cleanup_on_signals, temporary_folder
from rps_widgets.course.downloads.file_names import files_below
from rps_widgets.course.starter import given_files
from rps_widgets.course.systems.reading import read_download, read_own_hand_in
from rps_widgets.course.systems.recognition import read_gradebook
from rps_widgets.grading.changes import ChangeWatch
from rps_widgets.grading.listing import code_of
from rps_widgets.grading.marking import Marking
from rps_widgets.grading.marks import GradingRun, Marks
from rps_widgets.grading.match_cache import MatchCache, bots_in, without_failed_bots
from rps_widgets.grading.output_folder import FILES, WORKBOOK
from rps_widgets.grading.record import GradingRecord, read_record, unpacked
from rps_widgets.grading.register import register
from rps_widgets.grading.rubric import Rubric, read_rubric, rubric_path
from rps_widgets.grading.scorecard import Scorecard
from rps_widgets.grading.scoring import mark_all
from rps_widgets.grading.secret import secret_file, secret_seed
from rps_widgets.grading.similarity import alike_groups
from rps_widgets.grading.summary import Summary
from rps_widgets.runner.backends import HAS_PROCESSES, for_others_code, limited_reading
from rps_widgets.runner.lacking import Lacking, lacking_for_function, lacking_imports, listed
from rps_widgets.runner.records import Sandbox
from rps_widgets.runner.settings import checked_seed
from rps_widgets.runner.snapshot import Snapshot, files_of
from rps_widgets.runner.tryouts import is_in_a_submission, no_result

File = str | os.PathLike[str]


def grade(
    download: File,
    *,
    rubric: File | None = None,
    gradebook: File | None = None,
    column: str | None = None,
    assignment: str | None = None,
    marks: File | None = None,
    seed: int | None = None,
    overwrite: bool = False,
    progress: Progress = True,
    sandbox: Sandbox = True,
    on_matches: Callable[[MatchCache], object] = lambda _matches: None,
) -> Marks:
    """Mark every bot in a learning system's download, or in a plain folder, zipped or not.

    `rubric` is a TOML file of tasks, and `gradebook` the course's own file. `column` picks the
    gradebook's column, and `assignment` one of those in nbgrader's or Teams' download.
    `.save(folder)` writes the results, and keeps the marks and comments that you changed there.

    `marks` is an earlier run's folder or marks.csv. Your changes in it count at once, and the
    bots of that run are not played again.

    The matches have a secret seed, which is the same in every run, unless you give a `seed`.
    A different mark that stands in the gradebook is kept, unless `overwrite` is True.

    `progress` may be a function, which is told how many hand-ins are done, of how many.
    Just before that, `on_matches` is given all matches so far.

    Each submission runs in Linux's sandbox or, on other computers, in the portable one, which
    `sandbox="wasm"` chooses anywhere. Without either, nothing is run unless `sandbox` is False.
    """
    if is_in_a_submission():
        raise RuntimeError("a submission cannot grade a class of its own")
    if column and not gradebook:
        raise ValueError("a column was named, but no gradebook was given")
    source = Path(download).expanduser()
    books = [Path(gradebook).expanduser()] if gradebook else []
    if not isinstance(overwrite, bool):
        raise TypeError(f"overwrite must be True or False, not {overwrite!r:.60}")

    @cleanup_on_signals()
    def play(earlier: Path | None) -> GradingRun:
        folder = earlier and (earlier if earlier.is_dir() else earlier.parent)
        saved = [folder / name for name in (*FILES, WORKBOOK)] if folder else []
        saved += [earlier] if earlier and earlier != folder else []
        tasks, watch = _start(source, rubric, books + saved, sandbox)
        tasks = replace(tasks, settings=for_others_code(tasks.settings))
        record = read_record(folder) if folder else GradingRecord()
        secret = record.secret_for(tasks.title)
        if seed is None:
            secret = secret or secret_seed(tasks.title)
        tasks = replace(tasks, seed=checked_seed(secret if seed is None else seed))
        known, handout = unpacked(record.matches), tasks.handout
        cache = without_failed_bots(known) if folder == earlier else dict(known)
        with temporary_folder() as workspace, limited_reading(tasks.settings):
            found = read_download(source, workspace, handout, assignment, *books)
            book = (
                read_gradebook(books[0], tasks.title, column, found.assignment) if books else None
            )
            with progress_bar(len(found.hand_ins), "bots", progress) as show_progress:

                def show(marking: Marking) -> None:
                    on_matches(cache.copy())
                    show_progress(int(marking.share_done * len(found.hand_ins)))

                scorecards = mark_all(found.hand_ins, tasks, watch, cache, show)
            for hand_in in found.hand_ins:
                hand_in.code = code_of(hand_in)
            given = given_files(handout, found.starter)
            alike = alike_groups([hand_in.bot for hand_in in found.hand_ins], given)
        replayed = len(bots_in(cache) - bots_in(known)) if record.checksums else 0
        lines = register(scorecards, book)
        summary = Summary(tasks, found, book, lines, alike, replayed, has_secret_seed=seed is None)
        return GradingRun(summary, [path.resolve() for path in (source, *books)], cache, secret)

    return Marks(play, Path(marks).expanduser() if marks else None, overwrite)


def check(
    bot: object, *, rubric: File | None = None, seed: int | None = None, sandbox: Sandbox = True
) -> Scorecard:
    """Mark one bot as `grade` will: a function, a class, a file, a zip or a folder.

    The matches have the rubric's seed, which is for practice, unless you give a `seed`.
    It is meant for your own bot, so it also runs on a computer that has no sandbox.

    >>> def play(mine, theirs):
    ...     return "paper"
    >>> check(play).points
    2.0
    """
    if is_in_a_submission():
        return no_result(Scorecard)
    return _mark_alone(bot, rubric, seed, sandbox, is_own=sandbox != "wasm")


def autograde(bot: Path, rubric: File | None, seed: int | None, sandbox: Sandbox) -> Scorecard:
    """Mark one student's hand-in for Gradescope, with a secret seed and `grade`'s sandbox."""
    seed = seed_for_autograder(bot) if seed is None else seed
    return _mark_alone(bot, rubric, seed, sandbox, is_own=False)


@cleanup_on_signals()
def _mark_alone(
    bot: object, rubric: File | None, seed: int | None, sandbox: Sandbox, is_own: bool
) -> Scorecard:
    path = Path(bot).expanduser() if isinstance(bot, str | os.PathLike) else None
    tasks, watch = _start(path, rubric, [], sandbox)
    if not is_own:
        has_files = bool(path) or any(bot.cells for bot in tasks.opponents.values())
        tasks = replace(tasks, settings=for_others_code(tasks.settings, has_files))
    if seed is not None:
        tasks = replace(tasks, seed=checked_seed(seed))
    with temporary_folder() as workspace, limited_reading(tasks.settings):
        hand_in = read_own_hand_in(bot, path, workspace, tasks.handout)
        if is_own:
            imports = lacking_imports(hand_in.bot) if path else lacking_for_function(bot)
            hand_in.notes += _notes_on(imports)
        return mark_all([hand_in], tasks, watch, {}, lambda _: None)[hand_in]


def _notes_on(imports: Lacking) -> Iterator[str]:
    lacks = "The portable sandbox, in which a teacher marks on Windows or a Mac, lacks"
    if imports.needed:
        yield f"{lacks} {listed(imports.needed)}. Your bot may be left unmarked there."
    elif imports.unused:
        yield f"{lacks} {listed(imports.unused)}. Your bot seems to play without."


def seed_for_autograder(submission: Path) -> int:
    """Return a secret seed that changes with the files.

    A student sees feedback after every try. With one seed for all tries, they could print the
    opponent's throws, and then hand in the answers.
    """
    digests = Snapshot(files_below(submission)).digests
    files = (f"{file.relative_to(submission)} {digest!r}" for file, digest in digests.items())
    return secret_seed("autograder", *sorted(files))


def _start(
    source: Path | None, rubric: File | None, private: list[Path], sandbox: Sandbox
) -> tuple[Rubric, ChangeWatch]:
    """Read the rubric, hide the teacher's files from the bots, and watch them for changes."""
    tasks, shared = read_rubric(rubric), [rubric_path(rubric), *private]
    secret = secret_file() if HAS_PROCESSES else None
    tasks = tasks.confined(sandbox, filter(None, [source, secret, *shared]))
    shared += (file for opponent in tasks.opponents.values() for file in files_of(opponent))
    return tasks, ChangeWatch(source, shared)
