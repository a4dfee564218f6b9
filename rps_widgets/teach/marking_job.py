"""Runs `grade` on a class in the marker's worker, and describes the marks for the page."""

from collections.abc import Callable
from pathlib import Path

from msgspec.structs import replace

from rps_widgets.course.choices import ChoiceError
from rps_widgets.grading.api import grade
from rps_widgets.grading.assignment import Assignment
from rps_widgets.grading.edits import UnusableEditError, drop_edits
from rps_widgets.grading.output_folder import FILES
from rps_widgets.grading.record import MARKS, RECORD, read_record
from rps_widgets.teach.overview import overview_of
from rps_widgets.teach.school_class import (
    Answer,
    Choose,
    MarkClass,
    Marked,
    SchoolClass,
    UnusableChange,
)
from rps_widgets.teach.uploads import lay_out, written


def mark(job: MarkClass, workspace: Path, on_progress: Callable[[int, int], object]) -> Answer:
    output, inputs = workspace / "marks", job.school_class.inputs
    hand_ins, left_out, renamed = lay_out(job.school_class, workspace)
    gradebook = next(iter(written(job.school_class.gradebook, workspace / "gradebook")), None)
    assignment = Assignment(job.assignment)
    _restore(output, job.school_class, assignment.title)
    try:
        marks = grade(
            hand_ins,
            rubric=assignment.write(workspace / "assignment"),
            gradebook=gradebook,
            column=inputs.choices.get("column") if gradebook else None,
            assignment=inputs.choices.get("assignment"),
            marks=output / MARKS if job.school_class.output and not job.retries else output,
            overwrite=inputs.overwrite,
            progress=on_progress,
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


def _restore(output: Path, school_class: SchoolClass, title: str) -> None:
    """Write the last run's folder. Its record gives `grade` the secret, under any new title."""
    written(school_class.output, output)
    record = replace(read_record(output), title=title, secret=school_class.inputs.secret)
    (output / RECORD).write_bytes(record.encoded())
    if school_class.inputs.dropped_rows:
        drop_edits(output / MARKS, school_class.inputs.dropped_rows)
