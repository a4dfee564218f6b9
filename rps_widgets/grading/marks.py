"""A class's marks, and the files that they are saved as."""

import io
import os
import zipfile
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from markupsafe import Markup

from rps_widgets.common.csv_text import csv_text
from rps_widgets.common.markup import join
from rps_widgets.common.tables.csv_table import csv_tables
from rps_widgets.common.text import number
from rps_widgets.course.gradebook.sheet import Sheet
from rps_widgets.grading import edits, feedback, output_folder
from rps_widgets.grading.edits import NO_EDIT, Edit, EditedRow, read_edits
from rps_widgets.grading.match_cache import MatchCache, as_comment
from rps_widgets.grading.output_folder import FEEDBACK, GRADEBOOKS, MARKS, SUMMARY, EarlierMarks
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
        self._versions = [edits.version_of(line, summary.rubric) for line in summary.lines]
        self._edits = [NO_EDIT] * len(summary.lines)
        self._outdated: dict[int, str] = {}  # the version that an edit was made for, by line
        for place, row in edits.by_line(edited_rows, summary.lines, summary.rubric.points).items():
            self._edits[place] = row.edit
            if row.version not in ("", self._versions[place]):
                self._outdated[place] = row.version
        self._last_read_or_saved = edits.entries((n.id, n.name, n.edit) for n in edited_rows)
        self._apply_edits()

    def change(
        self, id: str | int, *, points: float | None = None, comment: str | None = None
    ) -> None:
        """Set a student's points, or a comment for their feedback page. `save` writes them.

        Giving the points that the rubric gave undoes a change, and "" removes a comment.
        """
        if isinstance(points, str | bool) or not isinstance(comment, str | None):
            raise TypeError("points must be a number, and a comment must be text")
        place = edits.place_of(self._unedited, str(id))
        edit = self._edits[place]
        if points is not None:
            is_undone = points == self._unedited[place].points
            edit = edit._replace(points=None if is_undone else round(float(points), 6))
        if comment is not None:
            edit = edit._replace(comment=comment)
        self._edits[place] = edits.checked(edit, self._summary.rubric.points)
        keeps_old_points = points is None and edit.points is not None
        keeps_old_comment = comment is None and edit.comment
        if not (keeps_old_points or keeps_old_comment):
            self._outdated.pop(place, None)
        self._apply_edits()

    def _apply_edits(self) -> None:
        lines, book = list(self._unedited), self._summary.book
        for place, edit in enumerate(self._edits):
            if edit != NO_EDIT:
                page_edits = self._edits_of_page(lines[place])
                lines[place] = edits.edited(lines[place], edit, page_edits, place in self._outdated)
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
        """Write marks.csv, feedback.zip, summary.html and, if one was given, the gradebook.

        They replace an earlier run's files all together, or not at all.
        """
        target = Path(folder).expanduser()
        output_folder.check_target(target, self._sources)
        page = as_page(self._summary.rubric.title, "Summary", self._summary.body())
        text = self._csv()
        rest = edits.checksum_of_rest(Sheet(csv_tables(text)[0], 0))
        files = {
            MARKS: text.encode("utf-8-sig"),  # without the byte-order mark, Excel garbles accents
            FEEDBACK: self._feedback(),
            SUMMARY: page.encode() + as_comment(self._cache) + rest,
        }
        if book := self._summary.book:
            lines = self._summary.lines
            points = {n.student: n.points for n in lines if n.student and n.points is not None}
            files[GRADEBOOKS[book.sheet.table.suffix]] = book.filled_in(points)
        pairs = zip(self.rows, self._edits, strict=True)
        own = edits.entries((row.id, row.name, edit) for row, edit in pairs)
        output_folder.replace_results(target, files, self._earlier_marks(target, own))
        self._last_read_or_saved = own

    def _earlier_marks(self, folder: Path, own: edits.Entries) -> EarlierMarks:
        """Return whether replacing the folder's marks.csv would lose anything of the teacher's."""
        try:
            earlier = edits.entries((n.id, n.name, n.edit) for n in read_edits(folder / MARKS))
            if earlier - self._last_read_or_saved - own:
                return EarlierMarks.NOT_APPLIED
            rest = edits.checksum_of_rest(edits.read_marks(folder / MARKS))
            if earlier == self._last_read_or_saved and rest in (folder / SUMMARY).read_bytes():
                return EarlierMarks.APPLIED
        except (OSError, ValueError):  # the checksums protect a file that cannot be read
            pass
        return EarlierMarks.UNKNOWN

    def _csv(self) -> str:
        rows = [(*Mark._fields, "rubric_points", "comment", "version")]
        for place, (n, edit) in enumerate(zip(self._summary.lines, self._edits, strict=True)):
            earned = self._unedited[place].points_text
            if edit.points is not None and earned == n.points_text:
                earned = "same as yours"  # two equal numbers would undo the change in the next run
            version = self._outdated.get(place, self._versions[place])
            shown = n.id, n.name, n.points_text, "yes" * n.late, n.note
            rows.append((*shown, earned, edit.comment, version))
        return csv_text(rows)

    def _feedback(self) -> bytes:
        file = io.BytesIO()
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
            for line in self._unedited:
                if line.hand_in and line.feedback_path and (card := line.scorecard):
                    body = _feedback_body(card, line.points, self._edits_of_page(line))
                    page = as_page(
                        card.rubric.title, line.group or line.name, body, card.hands
                    ).encode()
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
        headline = f"{number(points)} of {number(card.rubric.points)} points"
        tasks = "" if earned is None else f" The tasks below add up to {number(earned)}."
        said.insert(0, f"Your teacher set this mark.{tasks}")
    if len({edit.points for edit in page_edits}) > 1:
        said.append("Your teacher set marks that are not the same for every member of your group.")
    results = () if earned is None else card.results
    return feedback.body(
        headline, results, card.notes, card.hands, is_folded=False, from_teacher=said
    )


def _margins(line: Line) -> dict[str, float | None]:
    results = line.scorecard.results if line.scorecard else ()
    return {f"vs {result.task.against.name}": result.margin for result in results}
