"""The marks and comments that a teacher sets, in marks.csv or from a notebook."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rps_widgets.common.text import folded, printable
from rps_widgets.grading import words
from rps_widgets.grading.gradebook.sheet import as_number, naming, readings_of
from rps_widgets.grading.gradebook.students import id_key
from rps_widgets.grading.register import Concern, Line

HEADINGS = ("id", "name", "points", "rubric_points", "comment")
MAX_COMMENT_LENGTH = 5000
BEFORE_FORMULA = re.compile(r"^'(?=\s*[-=+@])")  # the apostrophe that `csv_text` adds


class Edit(NamedTuple):
    points: float | None = None  # None keeps the points that the rubric gave
    comment: str = ""


NO_EDIT = Edit()


class EditedRow(NamedTuple):
    file: Path
    number: int
    id: str
    name: str
    edit: Edit


def read_edits(file: Path) -> Iterator[EditedRow]:
    """Yield the rows that have a comment, or other points than the rubric gave at the time."""
    with naming(repr(file.name)):
        for sheet in readings_of(file):
            columns = [sheet.columns({folded(heading)}) for heading in HEADINGS]
            if all(len(one) == 1 for one in columns):
                break
        else:
            raise ValueError(f"it needs one of each of the columns {', '.join(HEADINGS)}")
        sheet.check_widths()
    for place, row in sheet.body.items():
        id, name, points, earned, comment = (BEFORE_FORMULA.sub("", row[n]) for (n,) in columns)
        with naming(repr(file.name), place + 1):
            edit = Edit(_new_points(points, earned), comment.replace("\r\n", "\n"))
            if edit != NO_EDIT and len(row.values) > len(sheet.headings):
                raise ValueError("it has more cells than there are headings")
        if edit != NO_EDIT:
            yield EditedRow(file, place + 1, id, name, edit)


def _new_points(cell: str, earned: str) -> float | None:
    points = as_number(cell)
    if cell == earned or (points is not None and points == as_number(earned)):
        return None
    if points is None or re.fullmatch(r"[1-9]\d?[.,]\d00", cell):  # 1,000 may be one or a thousand
        raise ValueError(f"the points are {cell[:40]!r}: write a number such as 0 or 7.5")
    return points


def checked(edit: Edit, maximum: float) -> Edit:
    if edit.points is not None and not 0 <= edit.points <= maximum:
        raise ValueError(f"the points must be from 0 to {words.number(maximum)}, not {edit.points}")
    if len(edit.comment) > MAX_COMMENT_LENGTH:
        raise ValueError(f"the comment is over {MAX_COMMENT_LENGTH:,} characters")
    return edit._replace(comment="\n".join(map(printable, edit.comment.strip().splitlines())))


def place_of(lines: Sequence[Line], id: str, name: str) -> int:
    """Return the index of a student's line. The name decides if ids are equal or missing."""
    key = id_key(id or name)
    places = [n for n, line in enumerate(lines) if id_key(line.id or line.name) == key]
    if len(places) > 1:
        places = [n for n in places if lines[n].name == name] or places
    if len(places) != 1:
        who = "several students have" if places else "no student has"
        raise ValueError(f"{who} the id {id or name!r:.60}")
    return places[0]


def by_line(rows: Sequence[EditedRow], lines: Sequence[Line], maximum: float) -> list[Edit]:
    """Return an edit for each line, from the rows of a marks.csv."""
    edits = [NO_EDIT] * len(lines)
    row_numbers: dict[int, int] = {}
    for row in rows:
        with naming(repr(row.file.name), row.number):
            place = place_of(lines, row.id, row.name)
            if row_numbers.setdefault(place, row.number) != row.number:
                raise ValueError(f"row {row_numbers[place]} is for the same student")
            edits[place] = checked(row.edit, maximum)
    return edits


def edited(line: Line, edit: Edit, page_edits: set[Edit]) -> Line:
    """Return a copy of the line, with the teacher's points and a note that says so."""
    line, sentences = replace(line, concerns=dict(line.concerns)), []
    if edit.points is not None:
        earned = "no mark" if line.points is None else words.number(line.points)
        sentences.append(f"The teacher set {words.number(edit.points)} in place of {earned}.")
        line.points = edit.points
        for outdated in (Concern.NOT_MARKED, Concern.DROPPED, Concern.ENTRY):
            line.concerns.pop(outdated, None)
    if not line.hand_in:
        sentences.append("They have no feedback page.")
    elif len(page_edits) > 1:
        sentences.append("The group's page does not show this, since its members differ.")
    if edit.comment:
        sentences.append(f"Comment: {' '.join(edit.comment.split())}")
    line.concerns[Concern.EDITED] = " ".join(sentences)
    return line
