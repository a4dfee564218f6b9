"""Puts a class's downloads and loose files into the one folder that `grade` takes."""

import shutil
from collections.abc import Container
from io import BytesIO
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from rps_widgets.course.downloads.file_names import archive_stem, files_below, is_archive, is_script
from rps_widgets.course.downloads.unpacking import LeftOut, writable_name
from rps_widgets.course.systems.reading import (
    class_folder,
    has_a_systems_layout,
    is_download,
    is_one_submission,
)
from rps_widgets.course.systems.recognition import layout_of
from rps_widgets.course.systems.student_names import NameFinder, without_copy_number
from rps_widgets.runner.submissions.folders import SharedFolder, is_code, visible
from rps_widgets.teach.school_class import A_CLASS, ONE_PUPIL, Files, SchoolClass


class UnclearArchivesError(ValueError):
    def __init__(self, entries: dict[str, list[str]]) -> None:
        super().__init__(f"mark again, and say whose work {min(entries)!r} is")
        self.entries = entries


class LaidOut(NamedTuple):
    folder: Path
    left_out: LeftOut  # the files that could not be unpacked into it
    renamed: dict[str, str]  # the earlier name of each file that was given its pupil


def unused_name(name: str, taken: Container[str]) -> str:
    """Number a file's name as a browser does, if another file has it.

    >>> unused_name("bot (2).py", {"bot.py", "bot (2).py"}), unused_name("ada.py", {"bot.py"})
    ('bot (3).py', 'ada.py')
    """
    first = without_copy_number(name := plain_name(name))
    stem = archive_stem(first)
    numbered = (f"{stem} ({number}){first.removeprefix(stem)}" for number in count(2))
    return name if name not in taken else next(other for other in numbered if other not in taken)


def plain_name(name: str) -> str:
    return writable_name(PurePosixPath(name.replace("/", "_").replace("\\", "_")))


def written(files: Files, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return [folder / name for name in files]


def zipped(files: Files) -> bytes:
    with ZipFile(content := BytesIO(), "w", ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()


def lay_out(school_class: SchoolClass, workspace: Path) -> LaidOut:
    """Unpack the downloads into one folder, so that a late file lies beside the others.

    Among other files, only the teacher can tell a plain zip of a class from a pupil's own.
    """
    (root := workspace / "Hand-ins").mkdir()
    files = written(school_class.hand_ins, workspace / "uploads")
    answers, is_alone = school_class.inputs.choices, len(files) == 1
    archives = [file for file in files if is_archive(file) and answers.get(file.name) != ONE_PUPIL]
    left_out: LeftOut = {}
    unclear = {}
    for number, archive in enumerate(archives):
        try:
            folder, lost = class_folder(archive, workspace / f"zip{number}/in", NameFinder([], ""))
        except ValueError:
            if is_alone:
                raise
            continue  # as a pupil's, it gets a line that says what is wrong with it
        if is_alone or answers.get(archive.name) == A_CLASS or has_a_systems_layout(folder):
            _merge(folder, root)
            files.remove(archive)
            left_out |= lost
        elif len(bots := _separate_bots(folder)) > 1:
            unclear[archive.name] = bots
    if unclear:
        raise UnclearArchivesError(unclear)
    for file in files:
        _move(file, root, file.name)
    renamed = {}
    for name, pupil in school_class.inputs.names.items():
        if (file := root / name).exists():
            ending = name.removeprefix(archive_stem(name)) if file.is_file() else ""
            renamed[_move(file, root, pupil + ending)] = name
    return LaidOut(root, left_out, renamed)


def _merge(download: Path, root: Path) -> None:
    """A later download replaces a file only where a learning system's name shows whose it is."""
    layout = layout_of(download)
    named = layout.own_files(download) if layout else ()
    for entry in sorted(download.iterdir()):
        earlier = root / entry.name
        if entry in named or not earlier.exists() or _is_same(entry, earlier):
            _delete(earlier)
            entry.rename(earlier)
        elif entry.is_dir() and earlier.is_dir() and is_download(download):
            shutil.copytree(entry, earlier, dirs_exist_ok=True)  # as Teams' has all in one folder
        else:
            _move(entry, root, entry.name)


def _is_same(first: Path, second: Path) -> bool:
    contents = [[file.read_bytes() for file in files_below(entry)] for entry in (first, second)]
    return contents[0] == contents[1]


def _delete(entry: Path) -> None:
    if entry.is_dir():
        shutil.rmtree(entry)
    else:
        entry.unlink(missing_ok=True)


def _separate_bots(folder: Path) -> list[str]:
    """Return the entries that would each be a hand-in, if the folder were a class's."""
    if is_one_submission(folder, NameFinder([], "")):
        return []
    shared = SharedFolder(folder)
    return [
        entry.name
        for entry in visible(folder)
        if entry.is_dir() or is_archive(entry) or is_script(entry)
        if not (is_code(entry) and shared.why_no_entrant(entry.name))
    ]


def _move(file: Path, root: Path, name: str) -> str:
    taken = {entry.name for entry in root.iterdir() if entry != file}
    return file.rename(root / unused_name(name, taken)).name
