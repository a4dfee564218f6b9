"""A class's marks, and the files that they are saved as."""

import io
import os
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rps_widgets.arena.formatting import as_csv
from rps_widgets.arena.report_html import as_page, in_cell
from rps_widgets.grading import feedback, words
from rps_widgets.grading.gradebook.book import Gradebook
from rps_widgets.grading.output_folder import (
    FEEDBACK,
    GRADEBOOK,
    MARKS,
    SUMMARY,
    check_target,
    replace_results,
)
from rps_widgets.grading.register import Line
from rps_widgets.grading.summary import Summary
from rps_widgets.markup import join

if TYPE_CHECKING:
    from pandas import DataFrame

__all__ = ["SUMMARY", "Mark", "Marks", "check_target"]


class Mark(NamedTuple):
    id: str
    name: str
    points: float | None  # None if nothing was handed in, or if a person must decide
    late: bool
    note: str


class Marks:
    """A notebook shows it as a table."""

    def __init__(self, summary: Summary, book: Gradebook | None, sources: list[Path]) -> None:
        self._summary, self._book, self._sources = summary, book, sources
        self.rows = [
            Mark(one.id, one.name, one.points, one.late, one.note) for one in summary.lines
        ]
        """A row for each student, and for each hand-in that has no student."""

    def __repr__(self) -> str:
        summary = self._summary
        counts = (f"{heading}: {len(entries)}" for heading, entries in summary.lists())
        warnings = (f"Warning: {warning}" for warning in summary.warnings)
        first_line = f"{summary.rubric.title}: {summary.headline}. {summary.read_as}"
        return "\n".join([first_line, *counts, *warnings])

    def _repr_html_(self) -> str:
        return in_cell(join(self._summary.opening(), self._summary.table()))

    def to_dataframe(self) -> "DataFrame":
        """Return the rows, with the margin against each opponent. This needs pandas."""
        from pandas import DataFrame

        margins = {f"vs {name}": float for name in self._summary.rubric.opponents}
        records = [
            row._asdict() | _margins(line)
            for row, line in zip(self.rows, self._summary.lines, strict=True)
        ]
        return DataFrame(records, columns=[*Mark._fields, *margins]).astype(
            {"points": float} | margins
        )

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write marks.csv, feedback.zip, summary.html and, if one was given, gradebook.csv.

        They replace an earlier run's files all together, or not at all.
        """
        target = Path(folder).expanduser()
        check_target(target, self._sources)
        page = as_page(self._summary.rubric.title, "Summary", self._summary.body())
        files = {MARKS: self._csv(), FEEDBACK: self._feedback(), SUMMARY: page.encode()}
        if self._book:
            lines = self._summary.lines
            files[GRADEBOOK] = self._book.filled_in(
                {one.student: one.points for one in lines if one.student and one.points is not None}
            )
        replace_results(target, files)

    def _csv(self) -> bytes:
        records = [
            row._asdict()
            | {
                "points": "" if row.points is None else words.number(row.points),
                "late": "yes" * row.late,
            }
            for row in self.rows
        ]
        return as_csv(records).encode("utf-8-sig")  # without the mark, Excel garbles accents

    def _feedback(self) -> bytes:
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for line in self._summary.lines:
                if line.hand_in and line.feedback_path and (card := line.scorecard):
                    headline = "Not marked yet" if line.points is None else card.headline
                    results = () if line.points is None else card.results
                    body = feedback.body(headline, results, card.notes, is_folded=False)
                    page = as_page(card.rubric.title, line.group or line.name, body).encode()
                    files = {line.feedback_path: page} | line.hand_in.beside_feedback
                    for path, content in files.items():
                        # `writestr` would add the time, and the same marks should save the same.
                        with archive.open(path, "w") as member:
                            member.write(content)
        return file.getvalue()


def _margins(line: Line) -> dict[str, float | None]:
    results = line.scorecard.results if line.scorecard else ()
    return {f"vs {result.task.against.name}": result.margin for result in results}
