"""Runs `grade` on a class in the marker's worker, and describes the marks for the page."""

import time
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from rps_widgets.course.choices import ChoiceError
from rps_widgets.grading.api import grade
from rps_widgets.grading.assignment import Assignment
from rps_widgets.grading.edits import UnusableEditError, drop_edits
from rps_widgets.grading.match_cache import MatchCache
from rps_widgets.grading.output_folder import FILES
from rps_widgets.grading.record import MARKS, packed, read_record, unpacked
from rps_widgets.runner.submissions.folders import GRADING_RECORD
from rps_widgets.teach.overview import overview_of
from rps_widgets.teach.school_class import (
    Answer,
    Choose,
    MarkClass,
    Marked,
    SchoolClass,
    UnclearArchives,
    UnusableChange,
)
from rps_widgets.teach.uploads import UnclearArchivesError, lay_out, written

SECONDS_BETWEEN_SAVES = 5


class Reporter:
    """Tells the page the progress, and hands it the new matches, to outlast Stop and a reload."""

    def __init__(self, on_progress: Callable[..., object], known: MatchCache) -> None:
        self._on_progress, self._unsent = on_progress, ""
        self._collected, self._collected_at = set(known), time.monotonic()

    def collect(self, matches: MatchCache) -> None:
        if time.monotonic() - self._collected_at >= SECONDS_BETWEEN_SAVES:
            new = {fixture: matches[fixture] for fixture in matches.keys() - self._collected}
            self._unsent = packed(new) if new else ""
            self._collected, self._collected_at = set(matches), time.monotonic()

    def report(self, done: int, total: int) -> None:
        self._on_progress(done, total, self._unsent)
        self._unsent = ""


def mark(job: MarkClass, workspace: Path, on_progress: Callable[..., object]) -> Answer:
    output, inputs = workspace / "marks", job.school_class.inputs
    try:
        hand_ins, left_out, renamed = lay_out(job.school_class, workspace)
    except UnclearArchivesError as error:
        return UnclearArchives(error.entries)
    gradebook = next(iter(written(job.school_class.gradebook, workspace / "gradebook")), None)
    assignment = Assignment(job.assignment)
    reporter = Reporter(on_progress, _restore(output, job.school_class, assignment.title))
    try:
        marks = grade(
            hand_ins,
            rubric=assignment.write(workspace / "assignment"),
            gradebook=gradebook,
            column=inputs.choices.get("column") if gradebook else None,
            assignment=inputs.choices.get("assignment"),
            marks=output / MARKS if job.school_class.output and not job.retries else output,
            overwrite=inputs.overwrite,
            progress=reporter.report,
            on_matches=reporter.collect,
        )
    except ChoiceError as error:
        return Choose(error.option, error.choices)
    except UnusableEditError as error:
        return UnusableChange(error.row.number, error.row.name or error.row.id, *error.row.edit)
    marks.summary.download.passed_over |= left_out
    for id, points, comment in inputs.changes:
        try:
            marks.undo(id)
            marks.change(id, points=points, comment=comment)
        except ValueError:
            return UnusableChange(id, id, points, comment)
    marks.save(output)
    files = {name: (output / name).read_bytes() for name in FILES if (output / name).exists()}
    return Marked(files, overview_of(marks, hand_ins, renamed))


def _restore(output: Path, school_class: SchoolClass, title: str) -> MatchCache:
    """Write the last run's folder. Its record gives `grade` the secret, under any new title."""
    written(school_class.output, output)
    record = replace(read_record(output), title=title, secret=school_class.inputs.secret)
    matches = unpacked(record.matches)
    for text in school_class.played:
        matches |= unpacked(text)
    if school_class.played:
        record.matches = packed(matches)
    (output / GRADING_RECORD).write_bytes(record.encoded())
    if school_class.inputs.dropped_rows:
        drop_edits(output / MARKS, school_class.inputs.dropped_rows)
    return matches
