"""A class's marks, and the files that they are saved as."""

import io
import os
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from rps_widgets.common.csv_text import csv_text
from rps_widgets.common.markup import join
from rps_widgets.grading import edits, feedback, output_folder, words
from rps_widgets.grading.edits import NO_EDIT, Edit, EditedRow, read_edits
from rps_widgets.grading.gradebook.students import id_key
from rps_widgets.grading.match_cache import MatchCache, as_comment
from rps_widgets.grading.output_folder import FEEDBACK, GRADEBOOK, MARKS, SUMMARY
from rps_widgets.grading.register import Line, entered
from rps_widgets.grading.scorecard import Scorecard
from rps_widgets.grading.summary import Summary
from rps_widgets.runner.report_html import as_page, in_cell

if TYPE_CHECKING:
    from pandas import DataFrame


class Mark(NamedTuple):
    id: str
    name: str
    points: float | None  # None if nothing was handed in, or if a person must decide
    late: bool
    note: str


class Marks:
    """What `grade` returns. A notebook shows it as a table."""

    def __init__(
        self, summary: Summary, sources: list[Path], cache: MatchCache, edited_rows: list[EditedRow]
    ) -> None:
        self._summary, self._sources, self._cache = summary, sources, cache
        self._unedited = summary.lines
        self._edits = edits.by_line(edited_rows, summary.lines, summary.rubric.points)
        self._apply_edits()

    def change(
        self, id: str | int, *, points: float | None = None, comment: str | None = None
    ) -> None:
        """Set a student's points, or a comment for their feedback page. `save` writes them.

        Giving the points that the rubric gave undoes a change, and "" removes a comment.
        """
        if isinstance(points, str | bool) or not isinstance(comment, str | None):
            raise TypeError("points must be a number, and a comment must be text")
        place = edits.place_of(self._unedited, str(id), str(id))
        edit = self._edits[place]
        if points is not None:
            is_undone = points == self._unedited[place].points
            edit = edit._replace(points=None if is_undone else round(float(points), 6))
        if comment is not None:
            edit = edit._replace(comment=comment)
        self._edits[place] = edits.checked(edit, self._summary.rubric.points)
        self._apply_edits()

    def _apply_edits(self) -> None:
        lines, book = list(self._unedited), self._summary.book
        for place, edit in enumerate(self._edits):
            if edit != NO_EDIT:
                lines[place] = edits.edited(lines[place], edit, self._edits_of_page(lines[place]))
                if book and place < len(book.students):  # their lines come first, in their order
                    entered(lines[place], book.students[place], book)
        self._summary.lines = lines
        self.rows = [Mark(one.id, one.name, one.points, one.late, one.note) for one in lines]
        """A row for each student, and for each hand-in that has no student."""

    def _edits_of_page(self, line: Line) -> set[Edit]:
        """Return the edits of all who share the line's hand-in, and so its feedback page."""
        pairs = zip(self._unedited, self._edits, strict=True)
        return {edit for one, edit in pairs if one.hand_in is line.hand_in}

    def __repr__(self) -> str:
        summary = self._summary
        counts = (f"{heading}: {len(entries)}" for heading, entries in summary.lists().items())
        warnings = (f"Warning: {warning}" for warning in summary.warnings())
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
        frame = DataFrame(records, columns=[*Mark._fields, *margins])
        return frame.astype({"points": float} | margins)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write marks.csv, feedback.zip, summary.html and, if one was given, gradebook.csv.

        They replace an earlier run's files all together, or not at all.
        """
        target = Path(folder).expanduser()
        output_folder.check_target(target, self._sources)
        page = as_page(self._summary.rubric.title, "Summary", self._summary.body())
        summary = page.encode() + as_comment(self._cache)
        files = {MARKS: self._csv(), FEEDBACK: self._feedback(), SUMMARY: summary}
        if book := self._summary.book:
            lines = self._summary.lines
            points = {n.student: n.points for n in lines if n.student and n.points is not None}
            files[GRADEBOOK] = book.filled_in(points)
        keep_marks = self._lacks_edits_in(target / MARKS)
        output_folder.replace_results(target, files, keep_marks)

    def _lacks_edits_in(self, file: Path) -> bool:
        """Return whether an earlier marks.csv has a mark or a comment that is not among these."""
        pairs = zip(self.rows, self._edits, strict=True)
        own = {(id_key(row.id), value) for row, edit in pairs for value in edit}
        try:
            earlier = {(id_key(row.id), value) for row in read_edits(file) for value in row.edit}
        except (OSError, ValueError):  # the checksums protect a file that cannot be read
            return False
        return any(value not in NO_EDIT for _, value in earlier - own)

    def _csv(self) -> bytes:
        lines = zip(self._summary.lines, self._unedited, self._edits, strict=True)
        rows = (
            (n.id, n.name, n.points_text, "yes" * n.late, n.note, earned.points_text, edit.comment)
            for n, earned, edit in lines
        )
        text = csv_text([(*Mark._fields, "rubric_points", "comment"), *rows])
        return text.encode("utf-8-sig")  # without the byte-order mark, Excel garbles accents

    def _feedback(self) -> bytes:
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for line in self._unedited:
                if line.hand_in and line.feedback_path and (card := line.scorecard):
                    body = _feedback_body(card, line.points, self._edits_of_page(line))
                    page = as_page(card.rubric.title, line.group or line.name, body).encode()
                    files = {line.feedback_path: page} | line.hand_in.beside_feedback
                    for path, content in files.items():
                        # `writestr` would add the time, and equal marks should give equal files.
                        with archive.open(path, "w") as member:
                            member.write(content)
        return file.getvalue()


def _feedback_body(card: Scorecard, earned: float | None, page_edits: set[Edit]) -> Markup:
    points, comment = next(iter(page_edits)) if len(page_edits) == 1 else NO_EDIT
    said = [f"Your teacher's comment: {comment}"] if comment else []
    headline = "Not marked yet" if earned is None else card.headline
    if points is not None:
        headline = f"{words.number(points)} of {words.number(card.rubric.points)} points"
        tasks = "" if earned is None else f" The tasks below add up to {words.number(earned)}."
        said.insert(0, f"Your teacher set this mark.{tasks}")
    if len({edit.points for edit in page_edits}) > 1:
        said.append("Your teacher set marks that are not the same for every member of your group.")
    results = () if earned is None else card.results
    return feedback.body(headline, results, card.notes, is_folded=False, from_teacher=said)


def _margins(line: Line) -> dict[str, float | None]:
    results = line.scorecard.results if line.scorecard else ()
    return {f"vs {result.task.against.name}": result.margin for result in results}
