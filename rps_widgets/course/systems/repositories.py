"""A repository ASSIGNMENT-USERNAME for each student, cloned into one folder."""

from collections.abc import Iterator
from itertools import takewhile
from pathlib import Path

from rps_widgets.course.downloads.entries import folders_in
from rps_widgets.course.downloads.hand_in import HandIn, System

SYSTEM = System.REPOSITORIES
FOLDER_SUFFIX = "-submissions"  # the folder of clones may be called ASSIGNMENT-submissions
REPOSITORY_FILES = (".git", "README*", "test_*.py", "tests")


def own_files(root: Path) -> list[Path]:
    prefix = _prefix(root)
    return [folder for folder in folders_in(root) if prefix and folder.name.startswith(prefix)]


def are_clones(root: Path) -> bool:
    """Tell real repositories from folders such as team-red and team-blue with a README each."""
    return root.name.endswith(FOLDER_SUFFIX) or any(root.glob("*/.git"))


def hand_ins(root: Path, target: Path) -> Iterator[HandIn]:
    target.mkdir(parents=True, exist_ok=True)
    prefix = _prefix(root)
    for folder in own_files(root):
        user, moved = folder.name.removeprefix(prefix), folder.rename(target / folder.name)
        yield HandIn(SYSTEM, user, user, moved, f"{folder.name}/feedback.html")


def _is_like_a_repository(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in REPOSITORY_FILES)


def _prefix(root: Path) -> str:
    """Return the "ASSIGNMENT-" that the repositories' names start with, or ""."""
    folders = folders_in(root)
    named = f"{root.name.removesuffix(FOLDER_SUFFIX)}-"
    if root.name.endswith(FOLDER_SUFFIX) and any(
        folder.name.startswith(named) for folder in folders
    ):
        return named
    names = [folder.name for folder in folders if _is_like_a_repository(folder)]
    if len(names) <= max(1, len(folders) / 2):
        return ""
    words = zip(*(name.split("-")[:-1] for name in names), strict=False)
    return "".join(f"{same[0]}-" for same in takewhile(lambda column: len(set(column)) == 1, words))
