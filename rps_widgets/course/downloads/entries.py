"""Groups a download's files and folders by the names that a learning system has given them."""

import re
import shutil
from pathlib import Path, PurePosixPath

from rps_widgets.course.downloads.hand_in import HandIn
from rps_widgets.course.downloads.unpacking import writable_name
from rps_widgets.runner.submissions.folders import visible

Entries = dict[Path, re.Match[str]]  # each with the parts of its name


def named_like(pattern: re.Pattern[str], root: Path) -> Entries:
    return {file: parts for file in visible(root) if (parts := pattern.fullmatch(file.name))}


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


def move_into(folder: Path, entry: Path, name: str | None) -> None:
    """Move a folder's contents, or a file as `name`. A receipt has no `name`, and is removed."""
    folder.mkdir(parents=True, exist_ok=True)
    if entry.is_dir():
        shutil.copytree(entry, folder, dirs_exist_ok=True)
    elif name:
        entry.replace(folder / writable_name(PurePosixPath(name)))
    _remove(entry)


def keep_attempt(hand_in: HandIn, own: Entries, time: str) -> None:
    """Move the attempt made at `time` into the hand-in's folder. "" means that none is kept."""
    assert hand_in.folder
    hand_in.folder.mkdir(parents=True, exist_ok=True)
    for entry, parts in own.items():
        if parts["time"] == time:
            move_into(hand_in.folder, entry, parts["file"])
        else:
            _remove(entry)
    others = " and ".join(sorted({parts["time"] for parts in own.values()} - {time}))
    if not time:
        hand_in.doubts.append(f"The order of {others} is not known: keep only the last attempt.")
    elif others:
        hand_in.attempts = f"The attempt of {time} replaces that of {others}."


def _remove(entry: Path) -> None:
    if entry.is_dir():
        shutil.rmtree(entry)
    entry.unlink(missing_ok=True)
