"""A class's marks, and the files that they are saved as."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from rps_widgets.common.csv_text import csv_text
from rps_widgets.common.markup import join
from rps_widgets.common.tables.csv_table import csv_tables
from rps_widgets.course.gradebook.sheet import Sheet
from rps_widgets.grading import edits, output_folder
from rps_widgets.grading.edits import NO_EDIT, Edit, EditedRow, read_edits
from rps_widgets.grading.entering import entered, remembered
from rps_widgets.grading.feedback_zip import feedback_body, feedback_zip
from rps_widgets.grading.match_cache import MatchCache
from rps_widgets.grading.output_folder import FEEDBACK, GRADEBOOKS, UPLOAD, WORKBOOK, EarlierMarks
from rps_widgets.grading.record import MARKS, SUMMARY, Entered, GradingRecord, packed, read_record
from rps_widgets.grading.register import Line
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


class GradingRun(NamedTuple):
    """What playing the bots has given, before any change of the teacher's."""

    summary: Summary
    sources: list[Path]  # the teacher's files, which saving must not replace
    cache: MatchCache
    secret: int | None  # the assignment's, which a seed of the teacher's own leaves unused


class Marks:
    """What `grade` returns. A notebook shows it as a table."""

    def __init__(
        self, play: Callable[[Path | None], GradingRun], earlier: Path | None, overwrite: bool
    ) -> None:
        """`earlier` is an output folder or a file of marks. `play` reuses its matches."""
        self._play, self._overwrite = play, overwrite
        self._unsaved: list[Callable[[], None]] = []  # the changes, for `save` to repeat
        self._entered: Entered = {}
        self._home: Path | None = None  # the folder that has all changes but the unsaved ones
        # A file is read first, so that a slip in it is reported before any bot is played.
        given = list(read_edits(earlier)) if earlier and not earlier.is_dir() else []
        self._start(play(earlier))
        if earlier and earlier.is_dir():
            self._take_changes(earlier, read_record(earlier))
        elif earlier:
            self._use(edits.by_line(given, self._unedited, self.summary.rubric))
            self._entered = read_record(earlier.parent).entered_in(self.summary.book)
            self._home = earlier.parent.resolve() if earlier.name in (MARKS, WORKBOOK) else None
        self._last_read_or_saved = self._entries()
        self._apply_edits()

    def _start(self, run: GradingRun) -> None:
        self._run, self.summary, self._unedited = run, run.summary, run.summary.lines
        self._versions = [edits.version_of(line, run.summary.rubric) for line in self._unedited]
        self._clear_edits()

    def _clear_edits(self) -> None:
        self._edits = [NO_EDIT] * len(self._unedited)
        self._outdated: dict[int, str] = {}  # the version that an edit was made for, by line

    def _use(self, rows: dict[int, EditedRow]) -> None:
        """Add the changes in these rows, unless they conflict with those made here."""
        for place, row in rows.items():
            edit = edits.overlaid(row.edit, self._edits[place])
            if edit != self._edits[place] and row.version not in ("", self._versions[place]):
                self._outdated[place] = row.version
            self._edits[place] = edit

    def _take_changes(self, folder: Path, record: GradingRecord) -> list[Path]:
        """Add the changes that the teacher has made in a folder, and return their files."""
        if not record.is_of(self.summary.rubric.title, self._checksums(), self.summary.book):
            return []
        files = output_folder.marks_files(folder, record)
        rows = edits.combined(files, self._unedited, self.summary.rubric)
        if files and folder.resolve() == self._home:
            self._clear_edits()  # the teacher may have undone some of them there
        elif any(edit != NO_EDIT for edit in self._edits) or not files:
            self._home = None
        else:
            self._home = folder.resolve()
        self._use(rows)
        self._entered |= record.entered_in(self.summary.book)
        return files

    def _checksums(self) -> list[str]:
        return [hand_in.checksum for hand_in in self.summary.download.hand_ins]

    def _entries(self) -> edits.Entries:
        pairs = zip(self._unedited, self._edits, strict=True)
        return edits.entries((line.id, line.name, edit) for line, edit in pairs)

    def change(
        self, id: str | int, *, points: float | None = None, comment: str | None = None
    ) -> None:
        """Set a student's points, or a comment for their feedback page. `save` writes them.

        Giving the points that the rubric gave undoes a change, and "" removes a comment.
        """
        if isinstance(points, str | bool) or not isinstance(comment, str | None):
            raise TypeError("points must be a number, and a comment must be text")
        self._make(partial(self._change, str(id), points, comment))

    def undo(self, id: str | int) -> None:
        """Drop your points and your comment for a student."""
        self._make(partial(self._undo, str(id)))

    def _make(self, change: Callable[[], None]) -> None:
        change()
        self._unsaved.append(change)
        self._apply_edits()

    def _undo(self, id: str) -> None:
        place = edits.place_of(self._unedited, id)
        self._edits[place] = NO_EDIT
        self._outdated.pop(place, None)

    def _change(self, id: str, points: float | None, comment: str | None) -> None:
        place = edits.place_of(self._unedited, id)
        edit = self._edits[place]
        if points is not None:
            is_undone = points == self._unedited[place].points
            edit = edit._replace(points=None if is_undone else round(float(points), 6))
        if comment is not None:
            edit = edit._replace(comment=comment)
        self._edits[place] = edits.checked(edit, self.summary.rubric.points)
        keeps_old_points = points is None and edit.points is not None
        keeps_old_comment = comment is None and edit.comment
        if not (keeps_old_points or keeps_old_comment):
            self._outdated.pop(place, None)

    def _apply_edits(self) -> None:
        lines, book = list(self._unedited), self.summary.book
        for place, edit in enumerate(self._edits):
            if edit != NO_EDIT:
                page_edits = self._edits_of_page(lines[place])
                lines[place] = edits.edited(lines[place], edit, page_edits, place in self._outdated)
        if book:
            total = self.summary.rubric.points
            lines = [entered(line, book, total, self._entered, self._overwrite) for line in lines]
        self.summary.lines = lines
        self.rows = [Mark(line.id, line.name, line.points, line.late, line.note) for line in lines]
        """A row for each student, and for each hand-in that has no student."""

    def _edits_of_page(self, line: Line) -> set[Edit]:
        """Return the edits of all who share the line's hand-in, and so its feedback page."""
        pairs = zip(self._unedited, self._edits, strict=True)
        return {edit for other, edit in pairs if other.hand_in is line.hand_in}

    def details(self) -> Iterator[tuple[Line, float | None, str, str]]:
        """Yield each line, the points that the rubric gave it, its comment and its feedback."""
        for line, before, edit in zip(self.summary.lines, self._unedited, self._edits, strict=True):
            card, page_edits = line.scorecard, self._edits_of_page(line)
            feedback = feedback_body(card, before.points, page_edits) if card else ""
            yield line, before.points, edit.comment, str(feedback)

    def __repr__(self) -> str:
        summary = self.summary
        counts = (f"{heading}: {len(entries)}" for heading, entries in summary.lists().items())
        warnings = (f"Warning: {warning}" for warning in summary.warnings())
        first_line = f"{summary.rubric.title}: {summary.headline}. {summary.read_as}"
        return "\n".join([first_line, *summary.remarks(), *counts, *warnings])

    def _repr_html_(self) -> str:
        return in_cell(join(self.summary.opening(), self.summary.table()))

    def to_dataframe(self) -> "DataFrame":
        """Return the rows, with the margin against each opponent. This needs pandas."""
        from pandas import DataFrame

        margins = {f"vs {name}": float for name in self.summary.rubric.opponents}
        records = [
            row._asdict() | _margins(line)
            for row, line in zip(self.rows, self.summary.lines, strict=True)
        ]
        frame = DataFrame(records, columns=[*Mark._fields, *margins])
        return frame.astype({"points": float} | margins)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write marks.csv, feedback.zip, summary.html and, if one was given, the gradebook.

        They replace an earlier run's files all together, or not at all. The marks and comments
        that you changed in that folder still count.
        """
        target = Path(folder).expanduser()
        output_folder.check_target(target, self._run.sources)
        record = read_record(target)
        secret = record.secret_for(self.summary.rubric.title)
        if self.summary.has_secret_seed and secret not in (None, self._run.secret):
            self._play_again(target)
        read = self._take_changes(target, record)
        for change in self._unsaved:
            change()
        self._apply_edits()
        files = self._files()
        output_folder.replace_results(
            target,
            files,
            self._record(secret or self._run.secret, record.column),
            self._earlier_marks(target / MARKS, record, is_read=target / MARKS in read),
            has_read_workbook=target / WORKBOOK in read,
        )
        self._unsaved, self._home, self._last_read_or_saved = [], target.resolve(), self._entries()

    def _play_again(self, folder: Path) -> None:
        """Use the seed of a folder that was graded on another computer, to keep its marks."""
        rows = [
            EditedRow(folder, n, line.id, line.name, edit, self._outdated.get(n, ""))
            for n, (line, edit) in enumerate(zip(self._unedited, self._edits, strict=True))
            if edit != NO_EDIT
        ]
        self._start(self._play(folder))
        self._use(edits.by_line(rows, self._unedited, self.summary.rubric))
        output_folder.log.warning(
            "The bots were marked again, with the seed that is stored in %s.", folder
        )

    def _files(self) -> dict[str, bytes]:
        files = {
            MARKS: self._csv().encode("utf-8-sig"),  # without this mark, Excel garbles accents
            FEEDBACK: feedback_zip(self._unedited, self._edits_of_page),
            SUMMARY: as_page(self.summary.rubric.title, "Summary", self.summary.body()).encode(),
        }
        if book := self.summary.book:
            marks = ((line.student, line.entry) for line in self.summary.lines)
            points = {student: mark for student, mark in marks if student and mark is not None}
            files[GRADEBOOKS[book.sheet.table.suffix]] = book.filled_in(points)
            if book.upload_headings:
                files[UPLOAD] = book.for_upload(points)
        return files

    def _record(self, secret: int | None, earlier_column: str) -> GradingRecord:
        summary = self.summary
        if summary.book:
            self._entered = remembered(self._entered, summary.lines, summary.book)
        return GradingRecord(
            title=summary.rubric.title,
            secret=f"{secret:032x}" if secret else "",
            hand_ins=self._checksums(),
            column=summary.book.heading if summary.book else earlier_column,
            entered=self._entered,
            rest_of_marks=edits.checksum_of_rest(Sheet(csv_tables(self._csv())[0], 0)),
            matches=packed(self._run.cache),
        )

    def _earlier_marks(self, file: Path, record: GradingRecord, is_read: bool) -> EarlierMarks:
        """Return whether replacing the folder's marks.csv would lose anything of the teacher's."""
        try:
            rows = list(read_edits(file))
            if is_read:  # a student's id may have changed, with a gradebook or a late hand-in
                lines = self._unedited
                found = edits.by_line(rows, lines, self.summary.rubric).items()
                rows = [row._replace(id=lines[n].id, name=lines[n].name) for n, row in found]
            earlier = edits.entries((row.id, row.name, row.edit) for row in rows)
            if earlier - self._last_read_or_saved - self._entries():
                return EarlierMarks.NOT_APPLIED
            if edits.checksum_of_rest(edits.read_marks(file)) == record.rest_of_marks:
                return EarlierMarks.APPLIED
        except (OSError, ValueError):  # the checksums protect a file that cannot be read
            pass
        return EarlierMarks.UNKNOWN

    def _csv(self) -> str:
        rows = [(*Mark._fields, "rubric_points", "comment", "version")]
        for place, (line, edit) in enumerate(zip(self.summary.lines, self._edits, strict=True)):
            earned = self._unedited[place].points_text
            if edit.points is not None and earned == line.points_text:
                earned = "same as yours"  # two equal numbers would undo the change in the next run
            version = self._outdated.get(place, self._versions[place])
            shown = line.id, line.name, line.points_text, "yes" * line.late, line.note
            rows.append((*shown, earned, edit.comment, version))
        return csv_text(rows)


def _margins(line: Line) -> dict[str, float | None]:
    results = line.scorecard.results if line.scorecard else ()
    return {f"vs {result.task.against.name}": result.margin for result in results}
