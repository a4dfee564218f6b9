"""Google Classroom's folder has files as the students named them, with or without their names."""

import filecmp
import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from pathlib import Path, PurePosixPath

from rps_widgets.common.text import folded
from rps_widgets.course.downloads.entries import move_into
from rps_widgets.course.downloads.file_names import is_archive, is_script
from rps_widgets.course.downloads.hand_in import Download, HandIn, System
from rps_widgets.course.downloads.unpacking import writable_name
from rps_widgets.course.gradebook.book import Gradebook
from rps_widgets.course.gradebook.headings import PERSON_HEADINGS, headings
from rps_widgets.course.gradebook.matching import NOBODY
from rps_widgets.course.gradebook.sheet import Sheet, as_number
from rps_widgets.course.gradebook.students import Student
from rps_widgets.course.signature import name_in
from rps_widgets.course.systems import plain
from rps_widgets.course.systems.student_names import NamedFile, NameFinder, without_copy_number
from rps_widgets.runner.records import Entrant
from rps_widgets.runner.submissions.folders import SharedFolder, is_code, visible
from rps_widgets.runner.submissions.submission import Starter

SYSTEM = System.GOOGLE_CLASSROOM
POINTS = headings("Points, Punkte, Puntos, Punten, Punti, Punts")
OTHER_LABELS = headings("Date, Datum, Fecha, Data, Class average")
MAX_LABELS = 3
IMPORT = re.compile(rb"\b(?:import|from) +(\w+)")
RENAME = 'Find out whose it is, and name it "FULL NAME - bot.py".'
NO_NAME = f"It has no student's name. {RENAME}"


def recognises(root: Path, finder: NameFinder) -> bool:
    """Return whether files carry students' names, or Drive has numbered several alike."""
    has_copies = any(is_code(Path(first)) for first in _copies(root).values())
    return has_copies or _is_mostly_named(root, finder) or any(map(name_in, visible(root)))


def _is_mostly_named(root: Path, finder: NameFinder) -> bool:
    work = [entry for entry in visible(root) if _is_work(entry)]
    return sum(entry.is_file() and bool(finder.named(entry.name)) for entry in work) > len(work) / 2


def read(root: Path, target: Path, starter: Starter, finder: NameFinder) -> Download:
    """Read a plain folder, after putting together the files that have one student's name."""
    system = SYSTEM if _is_mostly_named(root, finder) else System.PLAIN
    namesakes = _namesakes(root)
    together = {
        name: files
        for name, files in _by_student(root, finder).items()
        if not (root / writable_name(PurePosixPath(name))).exists()
        if _belong_together(files, finder.is_one_student(name))
        # A report with no bot is a hand-in too, unless the bot may lie here under a plain name.
        if any(map(_is_work, files)) or system == SYSTEM
    }
    shared = SharedFolder(root, starter)
    used = {name: _shared_files(files, shared, finder) for name, files in together.items()}
    hand_ins = [
        _gathered(name, files, root, used[name], target / "named" / str(n))
        for n, (name, files) in enumerate(together.items())
    ]
    download = plain.read(root, target / "loose", starter, helpers=set().union(*used.values()))
    for hand_in in download.hand_ins:
        _name(hand_in, finder, is_classroom=system == SYSTEM)
    download.system, download.hand_ins = system, hand_ins + download.hand_ins
    for hand_in in download.hand_ins:
        helpers = used.get(hand_in.id) or {*hand_in.bot.files} - {hand_in.bot.path}
        _check_helpers(hand_in, helpers & namesakes)
    return download


def _is_work(path: Path) -> bool:
    return path.is_dir() or path.suffix.lower() in plain.ARCHIVE_SUFFIXES or is_script(path)


def _copies(root: Path) -> dict[str, str]:
    """Map each file that Drive has numbered, such as bot(1).py, to the first file of that name."""
    names = {file.name for file in visible(root) if file.is_file()}
    return {
        name: first
        for name in names
        if (first := without_copy_number(name)) != name and first in names
    }


def _namesakes(root: Path) -> set[str]:
    """Return the names under which different files were handed in."""
    copies = _copies(root).items()
    return {first for copy, first in copies if not filecmp.cmp(root / copy, root / first, False)}


def _by_student(root: Path, finder: NameFinder) -> dict[str, dict[Path, NamedFile]]:
    students: dict[str, dict[Path, NamedFile]] = defaultdict(dict)
    for file in filter(Path.is_file, visible(root)):
        if named := finder.named(file.name):
            students[named.student][file] = named
    return students


def _belong_together(files: dict[Path, NamedFile], is_name_sure: bool) -> bool:
    """Two files of one name may be versions, or be from namesakes, so they stay apart."""
    names = {named.file for named in files.values()}
    if len(names) < len(files):
        return False
    if len(files) == 1:  # a lone script or zip is read where it lies
        return is_name_sure and not any(map(_is_work, files))
    # Only a gradebook makes a name sure. "Team Red" looks like one, and may have several bots.
    scripts = [file for file in files if is_script(file)]
    imports = {name.decode() for file in scripts for name in IMPORT.findall(file.read_bytes())}
    bots = [file for file in scripts if Path(files[file].file).stem not in imports]
    return is_name_sure or len(bots) + sum(map(is_archive, files)) <= 1


def _shared_files(
    files: dict[Path, NamedFile], shared: SharedFolder, finder: NameFinder
) -> set[str]:
    """Return the files without a name that a student's scripts use, such as the teacher's."""
    own = {named.file for named in files.values()}
    used = (path for file in files if is_code(file) for path in shared.entrant(file.name).files)
    return {path for path in used if path not in own and not finder.named(path)}


def _gathered(
    student: str, files: dict[Path, NamedFile], root: Path, shared: set[str], folder: Path
) -> HandIn:
    folder /= (name := writable_name(PurePosixPath(student)))
    for file, named in files.items():
        move_into(folder, file, named.file)
    for path in shared:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(root / path, folder / path)
    return HandIn(SYSTEM, student, student, folder, f"{name}.html")


def _name(hand_in: HandIn, finder: NameFinder, is_classroom: bool) -> None:
    """Take the student's name from the file's, or note that it has none."""
    if named := finder.named(f"{hand_in.name}.py"):
        hand_in.system, hand_in.name = SYSTEM, named.student
    elif finder.is_nameless(hand_in.name):
        hand_in.if_unmatched = NO_NAME
        if not finder.students:
            hand_in.doubts.append(NO_NAME)
    elif is_classroom:
        hand_in.if_unmatched = f"{NOBODY} {RENAME}"


def _check_helpers(hand_in: HandIn, unclear: set[str]) -> None:
    """Give no mark to a bot that may have been given a classmate's helper in place of its own."""
    if unclear:
        problem = (
            f"It uses {min(unclear)}, and several files of that name were handed in. "
            f'Name this student\'s "FULL NAME - {min(unclear)}".'
        )
        hand_in.folder, hand_in.bot = None, Entrant(hand_in.name, hand_in.id, problem=problem)


class GradesExport(Gradebook):
    """Below its headings are a row with each assignment's date, and one with its points."""

    system = SYSTEM

    @staticmethod
    def recognises(sheet: Sheet) -> bool:
        return len(sheet.columns(PERSON_HEADINGS)) > 1 and bool(_labels(sheet))

    def _students(self) -> Iterator[Student]:
        labels = _labels(self.sheet)
        return (student for student in super()._students() if student.row not in labels)

    def _maximum(self) -> float | None:
        rows = (self.sheet.rows[n] for n, label in _labels(self.sheet).items() if label in POINTS)
        return next((as_number(row[self._column]) or None for row in rows), None)


def _labels(sheet: Sheet) -> dict[int, str]:
    """Return the rows that have such a label where a student has a name and an address."""
    columns = sheet.columns(PERSON_HEADINGS)
    top = islice(sheet.body.items(), MAX_LABELS)
    labels = {place: folded("".join(row[n] for n in columns)) for place, row in top}
    return {place: label for place, label in labels.items() if label in POINTS | OTHER_LABELS}
