"""A class's marks, and the files that they are saved as."""

import io
import os
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from rps_widgets.common.csv_text import as_csv
from rps_widgets.common.markup import join
from rps_widgets.grading import feedback, words
from rps_widgets.grading.edits import Edit, EditedRow, checked, edited, naming, place_of, read_edits
from rps_widgets.grading.gradebook.book import Gradebook
from rps_widgets.grading.gradebook.students import id_key
from rps_widgets.grading.match_cache import MatchCache, as_comment
from rps_widgets.grading.output_folder import (
    FEEDBACK,
    GRADEBOOK,
    MARKS,
    SUMMARY,
    check_target,
    replace_results,
)
from rps_widgets.grading.register import Line, entered
from rps_widgets.grading.scorecard import Scorecard
from rps_widgets.grading.summary import Summary
from rps_widgets.runner.report_html import as_page, in_cell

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

    def __init__(
        self,
        summary: Summary,
        book: Gradebook | None,
        sources: list[Path],
        cache: MatchCache,
        edited_rows: list[EditedRow],
    ) -> None:
        self._summary, self._book, self._sources, self._cache = summary, book, sources, cache
        self._unedited = summary.lines
        self._edits: dict[int, Edit] = {}  # by the line's place
        seen: dict[int, int] = {}
        for row in edited_rows:
            with naming(row.file, row.number):
                place = place_of(self._unedited, row.id, row.name)
                if seen.setdefault(place, row.number) != row.number:
                    raise ValueError(f"row {seen[place]} is for the same student")
                self._edits[place] = checked(row.edit, summary.rubric.points)
        self._apply_edits()

    def change(
        self, id: str | int, *, points: float | None = None, comment: str | None = None
    ) -> None:
        """Set a student's points, or a comment for their feedback page. `save` writes them.

        The rubric's own points undo a change, and "" removes a comment.
        """
        if isinstance(points, str | bool) or not isinstance(comment, str | None):
            raise TypeError("points must be a number, and a comment must be text")
        place = place_of(self._unedited, str(id), str(id))
        edit = self._edits.get(place, Edit())
        if points is not None:
            is_undone = points == self._unedited[place].points
            edit = edit._replace(points=None if is_undone else round(float(points), 6))
        if comment is not None:
            edit = edit._replace(comment=comment)
        self._edits[place] = checked(edit, self._summary.rubric.points)
        self._apply_edits()

    def _apply_edits(self) -> None:
        lines = list(self._unedited)
        # The lines start with the gradebook's students, in their order.
        students = self._book.students if self._book else []
        for place, edit in self._edits.items():
            if edit != Edit():
                aside = "They have no feedback page." if not lines[place].hand_in else ""
                if not aside and len(self._edits_of_page(lines[place])) > 1:
                    aside = "The group's page does not show this, since its members differ."
                lines[place] = edited(lines[place], edit, aside)
                if self._book and place < len(students):
                    entered(lines[place], students[place], self._book)
        self._summary = replace(self._summary, lines=lines)
        self.rows = [Mark(one.id, one.name, one.points, one.late, one.note) for one in lines]
        """A row for each student, and for each hand-in that has no student."""

    def _edits_of_page(self, line: Line) -> set[Edit]:
        """Return the edits of all who share the line's hand-in, and so its feedback page."""
        places = (n for n, one in enumerate(self._unedited) if one.hand_in is line.hand_in)
        return {self._edits.get(place, Edit()) for place in places}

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
        summary = page.encode() + as_comment(self._cache)
        files = {MARKS: self._csv(), FEEDBACK: self._feedback(), SUMMARY: summary}
        if self._book:
            lines = self._summary.lines
            files[GRADEBOOK] = self._book.filled_in(
                {one.student: one.points for one in lines if one.student and one.points is not None}
            )
        replace_results(target, files, keep_marks=self._lacks_edits_in(target / MARKS))

    def _lacks_edits_in(self, file: Path) -> bool:
        """Return whether an earlier marks.csv has a mark or a comment that is not among these."""
        own = {(id_key(self.rows[n].id), part) for n, edit in self._edits.items() for part in edit}
        try:
            earlier = {(id_key(row.id), part) for row in read_edits(file) for part in row.edit}
        except (OSError, ValueError):  # the checksums protect a file that cannot be read
            return False
        return any(part not in Edit() for _, part in earlier - own)

    def _csv(self) -> bytes:
        records = [
            row._asdict()
            | {
                "points": _cell(row.points),
                "late": "yes" * row.late,
                "rubric_points": _cell(self._unedited[place].points),
                "comment": self._edits.get(place, Edit()).comment,
            }
            for place, row in enumerate(self.rows)
        ]
        return as_csv(records).encode("utf-8-sig")  # without the mark, Excel garbles accents

    def _feedback(self) -> bytes:
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for line in self._unedited:
                if line.hand_in and line.feedback_path and (card := line.scorecard):
                    body = _feedback_body(card, line.points, self._edits_of_page(line))
                    page = as_page(card.rubric.title, line.group or line.name, body).encode()
                    files = {line.feedback_path: page} | line.hand_in.beside_feedback
                    for path, content in files.items():
                        # `writestr` would add the time, and the same marks should save the same.
                        with archive.open(path, "w") as member:
                            member.write(content)
        return file.getvalue()


def _feedback_body(card: Scorecard, earned: float | None, edits: set[Edit]) -> Markup:
    points, comment = next(iter(edits)) if len(edits) == 1 else Edit()
    said = [f"Your teacher's comment: {comment}"] if comment else []
    headline = "Not marked yet" if earned is None else card.headline
    if points is not None:
        headline = f"{words.number(points)} of {words.number(card.rubric.points)} points"
        tasks = "" if earned is None else f" The tasks below add up to {words.number(earned)}."
        said.insert(0, f"Your teacher set this mark.{tasks}")
    if len({edit.points for edit in edits}) > 1:
        said.append("Your teacher set marks that are not the same for every member of your group.")
    results = () if earned is None else card.results
    return feedback.body(headline, results, card.notes, is_folded=False, from_teacher=said)


def _cell(points: float | None) -> str:
    return "" if points is None else words.number(points)


def _margins(line: Line) -> dict[str, float | None]:
    results = line.scorecard.results if line.scorecard else ()
    return {f"vs {result.task.against.name}": result.margin for result in results}
