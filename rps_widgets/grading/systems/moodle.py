"""Moodle's download has Full Name_PARTICIPANT_assignsubmission_file, as a folder or a prefix."""

import re
import shutil
from collections.abc import Iterator
from pathlib import Path

from rps_widgets.grading.downloads.hand_in import HandIn, System

ENTRY = re.compile(
    r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_(?P<plugin>[a-z]+)(?:_(?P<file>.*))?"
)


def is_moodle(files: list[Path]) -> bool:
    return any(ENTRY.fullmatch(file.name) for file in files)


def feedback_path(name: str, id: str) -> str:
    """Moodle splits the folder's name at its underscores, and takes the second part as the id."""
    safe_name = re.sub(r'[_/\\:*?"<>|]', " ", name).lstrip(".")
    return f"{safe_name}_{id}_assignsubmission_file_/feedback.html"


def hand_ins(files: list[Path], target: Path) -> Iterator[HandIn]:
    found: dict[str, HandIn] = {}
    for file in files:
        if not (parts := ENTRY.fullmatch(file.name)):
            continue
        id = parts["id"] or parts["name"]  # the default group has no id
        folder = target / id
        if id not in found:
            folder.mkdir(parents=True)
            own_name = f"{file.name}/feedback.html" if file.is_dir() else ""
            path = own_name or feedback_path(parts["name"], id)
            found[id] = HandIn(System.MOODLE, id, parts["name"], folder, path)
        if parts["plugin"] == "onlinetext":
            found[id].doubts.append("It has online text, which only a person can read.")
        if file.is_dir():
            shutil.copytree(file, folder, dirs_exist_ok=True)
            shutil.rmtree(file)
        else:
            file.rename(folder / (parts["file"] or "file"))
    yield from found.values()
