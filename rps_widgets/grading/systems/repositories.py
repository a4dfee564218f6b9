"""GitHub Classroom has a repository ASSIGNMENT-USERNAME for each student."""

from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from rps_widgets.grading.downloads.hand_in import HandIn, System

CLONED_INTO = "-submissions"  # `gh classroom clone` names its folder ASSIGNMENT-submissions
REPOSITORY_FILES = (".git", "README*", "test_*.py", "tests")


def repository_prefix(root: Path, files: list[Path]) -> str:
    """Return the "ASSIGNMENT-" that the repositories' names start with, or ""."""
    folders = [file for file in files if file.is_dir()]
    named = f"{root.name.removesuffix(CLONED_INTO)}-"
    if root.name.endswith(CLONED_INTO) and any(one.name.startswith(named) for one in folders):
        return named
    names = [one.name for one in folders if any(any(one.glob(n)) for n in REPOSITORY_FILES)]
    if len(names) <= max(1, len(folders) / 2):
        return ""
    words = zip(*(name.split("-")[:-1] for name in names), strict=False)
    return "".join(f"{same[0]}-" for same in takewhile(lambda one: len(set(one)) == 1, words))


def hand_ins(files: list[Path], prefix: str, target: Path) -> Iterator[HandIn]:
    target.mkdir(parents=True, exist_ok=True)
    for folder in files:
        if folder.is_dir() and folder.name.startswith(prefix):
            user, moved = folder.name.removeprefix(prefix), folder.rename(target / folder.name)
            yield HandIn(System.REPOSITORIES, user, user, moved, f"{folder.name}/feedback.html")
