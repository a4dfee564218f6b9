"""Tells the files that the course gave out from those that a student wrote."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from pathlib import Path, PurePosixPath
from typing import TypeVar

from rps_widgets.arena.reading.folders import files_in, is_code
from rps_widgets.arena.seeds import fingerprint

LEAST_HOLDERS = 4

Thing = TypeVar("Thing", bound=Hashable)


def held_by_most(holders: Counter[Thing], students: int) -> set[Thing]:
    """Return what over half of a class has, which is taken to come from the course."""
    return {
        one for one, count in holders.items() if count > students / 2 and count >= LEAST_HOLDERS
    }


def code_files(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    return [path / file for file in files_in(path, PurePosixPath()) if is_code(file)]


def starter_paths(
    folders: Sequence[Path], given: Iterable[Path]
) -> list[tuple[set[str], set[str]]]:
    """Return, for each folder, the paths of the files in `given` and of those that most have."""
    contents = [
        {file.relative_to(folder).as_posix(): _content(file) for file in code_files(folder)}
        for folder in folders
    ]
    known = set(map(_content, given))
    holders = Counter(content for own in contents for content in set(own.values()))
    common = held_by_most(holders, len(folders))
    return [
        (
            {path for path in own if own[path] in known},
            {path for path in own if own[path] in common},
        )
        for own in contents
    ]


def _content(file: Path) -> str:
    return fingerprint(file.read_bytes().split())  # Git and editors change the line ends
