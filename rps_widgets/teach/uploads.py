"""Puts a class's downloads and loose files into the one folder that `grade` takes."""

import shutil
from collections.abc import Container
from itertools import count
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from rps_widgets.course.downloads.file_names import archive_stem, files_below, is_archive
from rps_widgets.course.downloads.unpacking import LeftOut, writable_name
from rps_widgets.course.systems.reading import class_folder, is_download, is_one_submission
from rps_widgets.course.systems.recognition import layout_of
from rps_widgets.course.systems.student_names import NameFinder, without_copy_number
from rps_widgets.runner.submissions.folders import visible
from rps_widgets.teach.school_class import Files, SchoolClass

MAX_ENTRIES_OF_ONE_PUPIL = 2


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


def lay_out(school_class: SchoolClass, workspace: Path) -> LaidOut:
    """Unpack the downloads into one folder, so that a late file lies beside the others."""
    (root := workspace / "Hand-ins").mkdir()
    files = written(school_class.hand_ins, workspace / "uploads")
    archives = [file for file in files if is_archive(file)]
    left_out: LeftOut = {}
    for number, archive in enumerate(archives):
        try:
            folder, lost = class_folder(archive, workspace / f"zip{number}/in", NameFinder([], ""))
        except ValueError:
            if len(files) == 1:
                raise
            continue  # as a pupil's, it gets a line that says what is wrong with it
        if len(files) == 1 or _holds_a_class(folder, is_only_archive=len(archives) == 1):
            _merge(folder, root)
            files.remove(archive)
            left_out |= lost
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


def _holds_a_class(folder: Path, is_only_archive: bool) -> bool:
    most = 1 if is_only_archive else MAX_ENTRIES_OF_ONE_PUPIL
    has_many = len(visible(folder)) > most
    return is_download(folder) or (has_many and not is_one_submission(folder, NameFinder([], "")))


def _move(file: Path, root: Path, name: str) -> str:
    taken = {entry.name for entry in root.iterdir() if entry != file}
    return file.rename(root / unused_name(name, taken)).name
