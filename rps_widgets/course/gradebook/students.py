"""A student, as a row of a gradebook names them."""

import re
from dataclasses import dataclass

from rps_widgets.common.tables.table import Row
from rps_widgets.course.gradebook.headings import (
    FIRST_NAME_HEADINGS,
    FULL_NAME_HEADINGS,
    ID_HEADINGS,
    LAST_NAME_HEADINGS,
    NAME_HEADINGS,
)
from rps_widgets.course.gradebook.sheet import Sheet

ADDED_DECIMALS = re.compile(r"(\d+)[.,]0{1,2}")  # a spreadsheet may save the id 101 as 101.0
ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d+", re.IGNORECASE)  # and a long one as 2.026E+11


@dataclass(frozen=True)
class Student:
    row: int
    id: str
    name: str
    id_keys: frozenset[str]  # of the id, and of others such as a login or a mail address
    late: bool = False
    is_draft: bool = False
    groups: frozenset[str] = frozenset()  # the cells that may hold their group's name


def clean_id(cell: str) -> str:
    """Return an id without the "#" or the decimals that are only there for a spreadsheet."""
    id = cell.removeprefix("#")
    return found[1] if (found := ADDED_DECIMALS.fullmatch(id)) else id


def id_key(id: str) -> str:
    """Return what ids are compared by. A spreadsheet drops the zeros before a number.

    >>> id_key("00101"), id_key("101.0"), id_key("#AQuill")
    ('101', '101', 'aquill')
    """
    return re.sub(r"^0+(?=\d+$)", "", clean_id(id)).casefold()


def id_keys(ids: list[str]) -> frozenset[str]:
    """Return the keys of these ids, and of the logins that mail addresses start with."""
    return frozenset(id_key(part) for id in ids for part in (id, id.partition("@")[0])) - {""}


def student_in(sheet: Sheet, place: int, id_column: int | None) -> Student:
    row = sheet.rows[place]
    id = "" if id_column is None else clean_id(row[id_column])
    ids = [id, *(row[column] for column in sheet.columns(ID_HEADINGS))]
    return Student(place, id, _name(row, sheet) or clean_id(max(ids, key=bool)), id_keys(ids))


def _name(row: Row, sheet: Sheet) -> str:
    def cells(headings: set[str]) -> list[str]:
        return [row[column] for column in sheet.columns(headings) if row[column]]

    first, last = " ".join(cells(FIRST_NAME_HEADINGS)), " ".join(cells(LAST_NAME_HEADINGS))
    name = next(iter(cells(NAME_HEADINGS)), "")
    if full := cells(FULL_NAME_HEADINGS):
        return full[0]
    # "Name" is only a part of the name if exactly one other part stands beside it, and not in it.
    is_within = {*(first or last).split()} < {*name.replace(",", " ").split()}
    if name and (is_within or (first and last)):
        return name
    return f"{first or name} {last or name}".strip() if first or last else name
