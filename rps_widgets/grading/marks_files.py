"""Finds the teacher's changes in an output folder, whether they were saved as CSV or by Excel."""

from pathlib import Path

from rps_widgets.course.gradebook.sheet import naming, readings_of
from rps_widgets.grading.output_folder import WORKBOOK, is_unchanged
from rps_widgets.grading.record import MARKS, GradingRecord


def marks_files(folder: Path, record: GradingRecord) -> list[Path]:
    """Return the files that hold the folder's marks. Another file may merely have such a name."""
    files = [
        file
        for file in (folder / MARKS, folder / WORKBOOK)
        if file.is_file() and (file.name in record.checksums or _has_rubric_points(file))
    ]
    # The workbook began as a copy of marks.csv, so it also tells which changes were undone.
    return files[1:] if len(files) > 1 and is_unchanged(files[0], record) else files


def _has_rubric_points(file: Path) -> bool:
    with naming(repr(file.name)):
        return any(sheet.columns({"rubricpoints"}) for sheet in readings_of(file))
