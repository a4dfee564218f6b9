"""Sorts a download's files and folders by what a learning system has put into their names."""

import re
import shutil
from pathlib import Path, PurePosixPath

from rps_widgets.arena.reading.folders import visible
from rps_widgets.grading.downloads.unpacking import writable_name

Entries = dict[Path, re.Match[str]]  # each with the parts of its name


def named_like(pattern: re.Pattern[str], root: Path) -> Entries:
    return {file: parts for file in visible(root) if (parts := pattern.fullmatch(file.name))}


def grouped(entries: Entries, part: str) -> dict[str, Entries]:
    groups: dict[str, Entries] = {}
    for file, parts in entries.items():
        groups.setdefault(parts[part], {})[file] = parts
    return groups


def move_into(folder: Path, entry: Path, name: str) -> None:
    """Move a folder's contents, or a file under its `name`."""
    folder.mkdir(parents=True, exist_ok=True)
    if entry.is_dir():
        shutil.copytree(entry, folder, dirs_exist_ok=True)
        shutil.rmtree(entry)
    else:
        entry.replace(folder / writable_name(PurePosixPath(name)))
