"""`grade()` for the teacher and `check()` for the student, which mark in the same way."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rps_widgets.common.signals import cleanup_on_signals, temporary_folder
from rps_widgets.course.starter import given_files
from rps_widgets.course.systems.reading import read_download, read_own_hand_in
from rps_widgets.course.systems.recognition import read_gradebook
from rps_widgets.grading.changes import ChangeWatch
from rps_widgets.grading.edits import read_edits
from rps_widgets.grading.marking import Marking
from rps_widgets.grading.marks import Marks
from rps_widgets.grading.match_cache import read_cache
from rps_widgets.grading.output_folder import SUMMARY
from rps_widgets.grading.register import register
from rps_widgets.grading.rubric import Rubric, read_rubric, rubric_path
from rps_widgets.grading.scorecard import Scorecard
from rps_widgets.grading.scoring import mark_all
from rps_widgets.grading.similarity import alike_groups
from rps_widgets.grading.summary import Summary
from rps_widgets.runner.backends import limited_reading
from rps_widgets.runner.snapshot import files_of
from rps_widgets.runner.tryouts import is_in_a_submission, no_result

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
    if is_in_a_submission():
        raise RuntimeError("a submission cannot grade a class of its own")
    if column and not gradebook:
        raise ValueError("a column was named, but no gradebook was given")
    source = Path(download).expanduser()
    books = [Path(gradebook).expanduser()] if gradebook else []
    saved = [file := Path(marks).expanduser(), file.with_name(SUMMARY)] if marks else []
    edits, earlier = (list(read_edits(saved[0])), read_cache(saved[1])) if saved else ([], {})
    tasks, watch = _start(source, rubric, books + saved, sandbox)
    cache, handout = dict(earlier), tasks.handout
    with temporary_folder() as workspace, limited_reading(tasks.settings):
        found = read_download(source, workspace, handout, assignment, *books)
        book = read_gradebook(books[0], tasks.title, column, found.assignment) if books else None
        with _progress_bar(len(found.hand_ins), progress) as show:
            scorecards = mark_all(found.hand_ins, tasks, watch, cache, show)
        given = given_files(handout, found.starter)
        alike = alike_groups([one.bot for one in found.hand_ins], given)
    replayed = len({one.first for one in cache.keys() - earlier.keys()}) if marks else 0
    summary = Summary(tasks, found, book, register(scorecards, book), alike, replayed)
    return Marks(summary, [one.resolve() for one in (source, *books)], cache, edits)


@cleanup_on_signals()
def check(bot: object, *, rubric: File | None = None, sandbox: bool = True) -> Scorecard:
    """Mark one bot as `grade` will: a function, a class, a file, a zip or a folder.

    >>> def play(mine, theirs):
    ...     return "paper"
    >>> check(play).points
    2.0
    """
    if is_in_a_submission():
        return no_result(Scorecard)
    path = Path(bot).expanduser() if isinstance(bot, str | os.PathLike) else None
    tasks, watch = _start(path, rubric, [], sandbox)
    with temporary_folder() as workspace, limited_reading(tasks.settings):
        hand_in = read_own_hand_in(bot, path, workspace, tasks.handout)
        return mark_all([hand_in], tasks, watch, {}, lambda _: None)[hand_in]


@contextmanager
def _progress_bar(total: int, is_shown: bool) -> Iterator[Callable[[Marking], object]]:
    from tqdm.auto import tqdm  # `check` works without it, as it must under Pyodide

    # disable=None shows the bar in a terminal or a notebook, and keeps it out of a log file.
    with tqdm(total=total, unit=" bots", leave=False, disable=None if is_shown else True) as bar:
        yield lambda marking: bar.update(int(marking.share_done * total) - bar.n)


def _start(
    source: Path | None, rubric: File | None, private: list[Path], sandbox: bool
) -> tuple[Rubric, ChangeWatch]:
    """Read the rubric, hide the teacher's files from the bots, and watch them for changes."""
    tasks, shared = read_rubric(rubric), [rubric_path(rubric), *private]
    tasks = tasks.confined(sandbox, filter(None, [source, *shared]))
    shared += (file for one in tasks.opponents.values() for file in files_of(one))
    return tasks, ChangeWatch(source, shared)
