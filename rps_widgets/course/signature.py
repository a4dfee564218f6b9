"""The pupil's name in a download from the workshop: how it is written, and how it is read back."""

import json
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rps_widgets.common.text import folded, printable
from rps_widgets.course.downloads.hand_in import HandIn, System
from rps_widgets.course.gradebook.matching import may_be_called
from rps_widgets.course.gradebook.students import Student

MAX_NAME_LENGTH, MAX_READ_BYTES = 60, 1_000_000
COMMENT = "# Written in the workshop by "
SIGNATURE = re.compile(rf'^{COMMENT}(".*")[ \t]*(?:\r?\n|\Z)', re.MULTILINE)
ENCODING_LINE = re.compile(r"\A(.*\n)?[ \t\f]*#.*coding[:=]")


def signed(code: str, name: str) -> str:
    """Add the name as a last comment, so that every line keeps its number.

    Python reads an encoding from a comment in line 1 or 2, so the name never stands there.
    """
    lines = unsigned(code).removesuffix("\n").split("\n")
    # The code may declare an encoding that lacks the name's letters.
    quoted = json.dumps(name, ensure_ascii=bool(ENCODING_LINE.match(code)))
    return "\n".join([*lines, "", COMMENT + quoted, ""])


def unsigned(code: str) -> str:
    return re.sub(rf"(?:^\n)?{SIGNATURE.pattern}", "", code, flags=re.MULTILINE)


def file_name(name: str) -> str:
    """Return a name for the download that every system can save.

    >>> file_name("Zoë O'Neil"), file_name("../Ada")
    ('Zoë-O-Neil-bot.py', 'Ada-bot.py')
    """
    letters = (char if unicodedata.category(char)[0] in "LMN" else " " for char in name)
    return "-".join([*"".join(letters).split(), "bot.py"])


def name_in(file: Path) -> str:
    """Return the name that a script is signed with, if any."""
    if file.suffix.lower() != ".py" or not file.is_file():
        return ""
    with file.open("rb") as content:
        code = content.read(MAX_READ_BYTES).decode(errors="replace")
    with suppress(IndexError, ValueError):
        return printable(json.loads(SIGNATURE.findall(code)[-1]).strip()[:MAX_NAME_LENGTH])
    return ""


def disagreement(hand_in: HandIn, students: Iterable[Student]) -> str:
    """Return a note if the name inside a hand-in fits nobody whom it is otherwise from."""
    is_named_by_it = hand_in.system == System.PLAIN and hand_in.name == hand_in.signature
    own = hand_in.id if is_named_by_it else hand_in.name or hand_in.id
    known = [own, *(student.name for student in students)]
    # Pupils shorten their names, as in "Ada Q."
    words = [folded(word) for word in hand_in.signature.split()]
    has_words = any(all(word in folded(name) for word in words) for name in known)
    if has_words or may_be_called(folded(hand_in.signature), *known):
        return ""
    return f"The name inside the file is {hand_in.signature!r}: check whose work it is."
