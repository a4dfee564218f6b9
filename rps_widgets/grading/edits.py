"""The marks and comments that a teacher sets, in marks.csv or from a notebook."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rps_widgets.common.csv_text import csv_text
from rps_widgets.common.text import folded, number, printable
from rps_widgets.course.downloads.hand_in import System
from rps_widgets.course.gradebook.sheet import Sheet, as_number, naming, readings_of
from rps_widgets.course.gradebook.students import Student, id_key
from rps_widgets.grading.register import Concern, Line
from rps_widgets.grading.rubric import Rubric
from rps_widgets.runner.entrants import tidy
from rps_widgets.runner.seeds import fingerprint

HEADINGS = ("id", "name", "points", "rubric_points", "comment", "version")
MAX_COMMENT_LENGTH = 5000
BEFORE_FORMULA = re.compile(r"^'(?=\s*[-=+@])")  # the apostrophe that `csv_text` adds
OUTDATED = (
    "Your change still counts, but the hand-in or its marking is no longer the same. "
    "To confirm it, empty its `version` in marks.csv, or give it to `change` again. "
    "To drop it, copy `rubric_points` to `points`, and empty `comment`."
)


class Edit(NamedTuple):
    points: float | None = None  # None keeps the points that the rubric gave
    comment: str = ""


NO_EDIT = Edit()
Entries = set[tuple[str, str, float | str | None]]


class EditedRow(NamedTuple):
    file: Path
    number: int
    id: str
    name: str
    edit: Edit
    version: str  # of the work that the teacher saw, or "" if they have confirmed the edit


class UnusableEditError(ValueError):
    def __init__(self, message: str, row: EditedRow) -> None:
        super().__init__(message)
        self.row = row


def version_of(line: Line, rubric: Rubric) -> str:
    """Return a code that changes with the student's files, the tasks and the points earned."""
    tasks = [
        (task.against.name, task.margin, task.points, task.partial_from) for task in rubric.tasks
    ]
    files = line.hand_in and line.hand_in.checksum
    # The letter keeps a spreadsheet from taking the code for a number.
    return f"v{fingerprint(files, rubric.title, tasks, line.points_text)}"


def read_marks(file: Path) -> Sheet:
    with naming(repr(file.name)):
        for sheet in readings_of(file):
            if all(len(sheet.columns({folded(heading)})) == 1 for heading in HEADINGS):
                sheet.check_widths()
                return sheet
        raise ValueError(
            f"it needs one of each of the columns {', '.join(HEADINGS)}. "
            "Move it out of the output folder, grade again, "
            "and make your changes in the new marks.csv"
        )


def checksum_of_rest(sheet: Sheet) -> str:
    """Return a code that changes if the teacher writes in a cell that is not theirs."""
    editable = sheet.columns({"id", "name", "points", "comment", "version"})
    rows = (row.values for row in sheet.body.values())
    rest = (cell for row in rows for n, cell in enumerate(row) if cell and n not in editable)
    values = (cell if as_number(cell) is None else as_number(cell) for cell in rest)
    return fingerprint(sorted(map(str, values)))


def marks_rows(file: Path) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's number, and its cells in the order of `HEADINGS`, and any beyond them."""
    sheet = read_marks(file)
    columns = [sheet.columns({folded(heading)})[0] for heading in HEADINGS]
    for place, row in sheet.body.items():
        cells = [BEFORE_FORMULA.sub("", row[n]) for n in columns]
        yield place + 1, cells + row.values[len(sheet.headings) :]


def read_edits(file: Path) -> Iterator[EditedRow]:
    """Yield the rows that have a comment, or other points than the rubric gave at the time."""
    for row, (id, name, points, earned, comment, version, *surplus) in marks_rows(file):
        with naming(repr(file.name), row):
            edit = Edit(_new_points(points, earned), comment.replace("\r\n", "\n"))
            if edit != NO_EDIT and surplus:
                raise ValueError("it has more cells than there are headings")
        if edit != NO_EDIT:
            yield EditedRow(file, row, id, name, edit, version)


def typed_number(text: str) -> float | None:
    """Read a number with a decimal point or comma, unless it may be one or a thousand.

    >>> typed_number("7,5"), typed_number("1,000")
    (7.5, None)
    """
    text = text.strip()
    return None if re.fullmatch(r"-?[1-9]\d?[.,]\d00", text) else as_number(text)


def _new_points(cell: str, earned: str) -> float | None:
    points = as_number(cell)
    if cell == earned or (points is not None and points == as_number(earned)):
        return None
    if typed_number(cell) is None:
        raise ValueError(f"the points are {cell[:40]!r}: write a number such as 0 or 7.5")
    return points


def checked(edit: Edit, maximum: float) -> Edit:
    if edit.points is not None and not 0 <= edit.points <= maximum:
        raise ValueError(f"the points must be from 0 to {number(maximum)}, not {edit.points}")
    if len(edit.comment) > MAX_COMMENT_LENGTH:
        raise ValueError(f"the comment is over {MAX_COMMENT_LENGTH:,} characters")
    lines = edit.comment.strip().expandtabs(4).splitlines()
    return edit._replace(comment="\n".join(map(printable, lines)))


def place_of(lines: Sequence[Line], id: str, name: str | None = None) -> int:
    """Return the index of a student's line. Ids recur in groups and courses, so a name must fit."""
    who = id or name or ""
    places = [n for n, line in enumerate(lines) if id_key(line.id or line.name) == id_key(who)]
    # Until a student hands something in, their line has the gradebook's id.
    places = places or [n for n, line in enumerate(lines) if _has_id(line.student, who)]
    places = places or [n for n, line in enumerate(lines) if _spells(who, line.id or line.name)]
    if places and name is not None:
        other = lines[places[0]].name
        places = [
            n for n in places if any(_spells(tidy(name), known) for known in _names(lines[n]))
        ]
        if not places:
            raise ValueError(
                f"the id {id!r:.60} belongs to {other!r}, not to {name!r:.60}. Use the download "
                "and the gradebook that these marks came from, or correct the row's id and name"
            )
    if len(places) != 1:
        problem = "several students have" if places else "no student has"
        raise ValueError(f"{problem} the id {who!r:.60}")
    return places[0]


def _has_id(student: Student | None, id: str) -> bool:
    return bool(student and student.id and id_key(student.id) == id_key(id))


def _spells(cell: str, name: str) -> bool:
    """Excel's plain CSV has a question mark for each letter that Windows-1252 lacks."""
    return id_key(cell) in (id_key(name), id_key(name.encode("cp1252", "replace").decode("cp1252")))


def _names(line: Line) -> list[str]:
    """A run without a gradebook takes the name from the hand-in."""
    own = [tidy(line.hand_in.name)] if line.hand_in and not line.group else []
    return [line.name, *own]


def by_line(
    rows: Iterable[EditedRow], lines: Sequence[Line], rubric: Rubric
) -> dict[int, EditedRow]:
    """Return the checked rows of a marks.csv, by the index of their student's line."""
    found: dict[int, EditedRow] = {}
    for row in rows:
        try:
            with naming(repr(row.file.name), row.number):
                place = _place_of_row(row, lines, rubric)
                if place in found:
                    raise ValueError(f"row {found[place].number} is for the same student")
                found[place] = row._replace(edit=checked(row.edit, rubric.points))
        except ValueError as error:
            raise UnusableEditError(str(error), row) from None
    return found


def _place_of_row(row: EditedRow, lines: Sequence[Line], rubric: Rubric) -> int:
    """A file may have been given its student's name since. The row's version still finds it."""
    try:
        return place_of(lines, row.id, row.name)
    except ValueError:
        named = (
            (place, line)
            for place, line in enumerate(lines)
            if line.hand_in and line.hand_in.system in (System.PLAIN, System.GOOGLE_CLASSROOM)
        )
        places = [place for place, line in named if version_of(line, rubric) == row.version]
        # A change must not pass to a classmate who had handed in the same code.
        rows = marks_rows(row.file) if places and row.file.is_file() else ()
        if len(places) != 1 or sum(row.version in cells for _, cells in rows) != 1:
            raise
        return places[0]


def drop_edits(file: Path, numbers: Container[int]) -> None:
    """Undo the changes in these rows of a marks.csv. All rows keep their numbers."""
    rows = [
        (id, name, earned, earned, "", version)
        if row in numbers
        else (id, name, points, earned, comment, version)
        for row, (id, name, points, earned, comment, version) in marks_rows(file)
    ]
    file.write_bytes(csv_text([HEADINGS, *rows]).encode("utf-8-sig"))


def overlaid(below: Edit, above: Edit) -> Edit:
    points = below.points if above.points is None else above.points
    return Edit(points, above.comment or below.comment)


def combined(files: Iterable[Path], lines: Sequence[Line], rubric: Rubric) -> dict[int, EditedRow]:
    """Return the rows of several files by their line, provided that the files do not disagree."""
    found: dict[int, EditedRow] = {}
    for file in files:
        for place, row in by_line(read_edits(file), lines, rubric).items():
            first = found.get(place, row)
            if (edit := overlaid(first.edit, row.edit)) != overlaid(row.edit, first.edit):
                raise ValueError(
                    f"{first.file.name} and {file.name} have different changes for "
                    f"{lines[place].name or lines[place].id!r}: make them agree, or move one away"
                )
            found[place] = first._replace(edit=edit)
    return found


def entries(rows: Iterable[tuple[str, str, Edit]]) -> Entries:
    """Return each mark and each comment with its student's id and name, to compare two sets."""
    return {
        (id_key(id), id_key(name), value)
        for id, name, edit in rows
        for value in edit
        if value not in NO_EDIT
    }


def edited(line: Line, edit: Edit, page_edits: set[Edit], is_outdated: bool) -> Line:
    """Return a copy of the line, with the teacher's points and a note that says so."""
    line = replace(line, concerns=dict(line.concerns))
    sentences = [OUTDATED] if is_outdated else []
    if edit.points is not None:
        earned = "no mark" if line.points is None else number(line.points)
        sentences.append(f"The teacher set {number(edit.points)} in place of {earned}.")
        line.points = edit.points
        line.concerns.pop(Concern.NOT_MARKED, None)
    if not line.hand_in:
        sentences.append("They have no feedback page.")
    elif len(page_edits) > 1:
        sentences.append("The group's page does not show this, since its members differ.")
    if edit.comment:
        sentences.append(f"Comment: {' '.join(edit.comment.split())}")
    line.concerns[Concern.OUTDATED if is_outdated else Concern.EDITED] = " ".join(sentences)
    return line
