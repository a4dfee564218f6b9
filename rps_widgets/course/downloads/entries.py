"""Groups a download's files and folders by the names that a learning system has given them."""

import re
import shutil
from pathlib import Path, PurePosixPath

from rps_widgets.common.text import folded
from rps_widgets.course.choices import ChoiceError
from rps_widgets.course.downloads.unpacking import writable_name
from rps_widgets.runner.submissions.folders import visible

Entries = dict[Path, re.Match[str]]  # each with the parts of its name


def named_like(pattern: re.Pattern[str], root: Path) -> Entries:
    return {file: parts for file in visible(root) if (parts := pattern.fullmatch(file.name))}


def folders_in(root: Path) -> list[Path]:
    return [entry for entry in visible(root) if entry.is_dir()]


def grouped(entries: Entries, part: str) -> dict[str, Entries]:
    groups: dict[str, Entries] = {}
    for file, parts in entries.items():
        groups.setdefault(parts[part], {})[file] = parts
    return groups


def check_one_assignment(assignments: set[str]) -> None:
    if len(assignments) > 1:
        raise ValueError(
            f"the download mixes the assignments {', '.join(map(repr, sorted(assignments)))}: "
            "keep only the hand-ins of one"
        )


def chosen_assignment(students: list[Path], assignment: str | None, title: str) -> str:
    """Return which of the folders that students have for their assignments is to be read."""
    names = sorted({folder.name for student in students for folder in folders_in(student)})
    if len(names) == 1 and not assignment:
        return names[0]
    wanted = assignment or title
    alike = [name for name in names if folded(name) == folded(wanted)]
    if wanted in names or len(alike) == 1:
        return wanted if wanted in names else alike[0]
    listed = ", ".join(map(repr, names))
    raise ChoiceError(f"the download's assignments are {listed}", "assignment", names)


def passed_over_in(submitted: Path, assignment: str) -> dict[str, str]:
    lacking = (entry for entry in visible(submitted) if not (entry / assignment).is_dir())
    return {entry.name: f"it has no {assignment}" for entry in lacking}


def move_into(folder: Path, entry: Path, name: str | None) -> None:
    """Move a folder's contents, or a file as `name`. A receipt has no `name`, and is removed."""
    folder.mkdir(parents=True, exist_ok=True)
    if entry.is_dir():
        shutil.copytree(entry, folder, dirs_exist_ok=True)
        shutil.rmtree(entry)
    elif name:
        entry.replace(folder / writable_name(PurePosixPath(name)))
    else:
        entry.unlink()
