"""Canvas's download is flat, and each file is called NAME[_LATE]_USERID_FILEID_FILENAME."""

import re
import shutil
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from rps_widgets.grading.downloads.hand_in import HandIn, System
from rps_widgets.grading.downloads.unpacking import writable_name

FILE = re.compile(
    r"(?P<student>(?:(?P<name>(?!LATE_|anon_).+?)_)??(?P<late>LATE_)?(?P<id>anon_[A-Za-z0-9]+|(?<=_)\d+))_"
    r"(?:(?P<file_id>\d+)_(?P<file>.+)|(?P<entry>text|link)\.html)"
)
# Canvas adds -1, -2 and so on to a name that the student has uploaded before.
RESUBMITTED = re.compile(r"(?<=.)(-\d{1,3})+(?=(\.tar)?(\.\w+)?$)")
# Of other files, each version may be needed.
ONE_COUNTS = (".py", ".ipynb", ".py.txt", ".zip", ".tar", ".tar.gz", ".tgz")


def is_canvas(files: list[Path]) -> bool:
    """Return whether most files have such names, with one name for each id. A date has not."""
    found = [parts for file in files if file.is_file() and (parts := FILE.fullmatch(file.name))]
    students = {(parts["id"], parts["name"]) for parts in found}
    is_most = len(found) > len([file for file in files if file.suffix != ".csv"]) / 2
    return is_most and len(students) == len({id for id, _ in students})


def hand_ins(files: list[Path], target: Path) -> Iterator[HandIn]:
    """Move each student's files into a folder of their own, under their first names."""
    by_student: dict[str, list[tuple[Path, re.Match[str]]]] = defaultdict(list)
    for file in files:
        if file.is_file() and (parts := FILE.fullmatch(file.name)):
            by_student[parts["id"]].append((file, parts))
    for id, own in by_student.items():
        own.sort(key=lambda one: -int(one[1]["file_id"] or 0))  # the newest has the highest id
        newest, folder = own[0][1], target / id
        folder.mkdir(parents=True)
        ids = "_".join(filter(None, [newest["student"], newest["file_id"]]))
        hand_in = HandIn(System.CANVAS, id, newest["name"] or id, folder, f"{ids}_feedback.html")
        hand_in.late = any(parts["late"] for _, parts in own)
        for file, parts in own:
            _move(file, parts, hand_in, folder)
        yield hand_in


def _move(file: Path, parts: re.Match[str], hand_in: HandIn, folder: Path) -> None:
    if parts["entry"]:
        hand_in.doubts.append(f"It is a {parts['entry']} entry, which only a person can read.")
        file.unlink()
        return
    name = writable_name(PurePosixPath(parts["file"]))
    first_name = writable_name(PurePosixPath(RESUBMITTED.sub("", name)))
    is_replaced = (folder / first_name).exists()
    if not is_replaced:
        shutil.copyfile(file, folder / first_name)
    if not first_name.lower().endswith(ONE_COUNTS):
        if not (folder / name).exists():
            shutil.copyfile(file, folder / name)
    elif is_replaced:
        hand_in.doubts.append(f"{name} was left out, since a newer version of it was handed in.")
    elif name != first_name:
        hand_in.notes.append(f"{name} was read as {first_name}.")
    file.unlink()
