"""Puts a class's downloads and loose files into the one folder or zip that `grade` takes."""

import shutil
from collections.abc import Container
from itertools import count
from pathlib import Path, PurePosixPath

from rps_widgets.course.downloads.file_names import archive_stem, is_archive
from rps_widgets.course.downloads.unpacking import LeftOut, writable_name
from rps_widgets.course.systems.reading import class_folder, is_download
from rps_widgets.course.systems.student_names import NameFinder, without_copy_number
from rps_widgets.runner.submissions.folders import visible
from rps_widgets.teach.school_class import Files, SchoolClass

MAX_ENTRIES_OF_ONE_PUPIL = 2


def unused_name(name: str, taken: Container[str]) -> str:
    """Number a file's name as a browser does, if another file has it.

    >>> unused_name("bot (2).py", {"bot.py", "bot (2).py"}), unused_name("ada.py", {"bot.py"})
    ('bot (3).py', 'ada.py')
    """
    first = without_copy_number(name := plain_name(name))
    stem = archive_stem(first)
    numbered = (f"{stem} ({number}){first.removeprefix(stem)}" for number in count(2))
    return name if name not in taken else next(one for one in numbered if one not in taken)


def plain_name(name: str) -> str:
    return writable_name(PurePosixPath(name.replace("/", "_").replace("\\", "_")))


def written(files: Files, folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (folder / name).write_bytes(content)
    return [folder / name for name in files]


def lay_out(school_class: SchoolClass, workspace: Path) -> tuple[Path, LeftOut]:
    """Return the folder of hand-ins, and the files that could not be unpacked into it.

    A download is unpacked, so that a late file lies beside the others. A later download's
    files replace an earlier one's.
    """
    (root := workspace / "Hand-ins").mkdir()
    files = written(school_class.hand_ins, workspace / "uploads")
    archives, left_out = [file for file in files if is_archive(file)], {}
    for number, archive in enumerate(archives):
        try:
            folder, lost = class_folder(archive, workspace / f"zip{number}/in", NameFinder([], ""))
        except ValueError:
            if len(files) == 1:
                raise
            continue  # as a pupil's, it gets a line that says what is wrong with it
        if len(files) == 1 or _holds_a_class(folder, is_only_archive=len(archives) == 1):
            shutil.copytree(folder, root, dirs_exist_ok=True)
            files.remove(archive)
            left_out |= lost
    for file in files:
        _move(file, root, file.name)
    for name, pupil in school_class.inputs.names.items():
        if (file := root / name).exists():
            _move(file, root, pupil + name.removeprefix(archive_stem(name)) * file.is_file())
    return root, left_out


def _holds_a_class(folder: Path, is_only_archive: bool) -> bool:
    most = 1 if is_only_archive else MAX_ENTRIES_OF_ONE_PUPIL
    return is_download(folder) or len(visible(folder)) > most


def _move(file: Path, root: Path, name: str) -> None:
    file.rename(root / unused_name(name, {one.name for one in root.iterdir() if one != file}))
