"""Chooses the attempt that counts, where a student has handed in several times."""

import shutil
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from rps_widgets.course.downloads.entries import Entries, grouped, move_into
from rps_widgets.course.downloads.file_names import (
    files_below,
    is_archive,
    is_script,
    restore_folder,
)
from rps_widgets.course.downloads.hand_in import HandIn
from rps_widgets.runner.submissions.folders import is_code

Order = datetime | int | str | None  # None if it is not known when the attempt was made


class HandInAttempt(NamedTuple):
    label: str  # its time or its version, as the learning system wrote it
    order: Order
    entries: dict[Path, str | None]  # its folders and files, each file with its original name


def attempts_by_time(own: Entries, order_of: Callable[[str], Order]) -> list[HandInAttempt]:
    return [
        HandInAttempt(
            time, order_of(time), {entry: parts["file"] for entry, parts in entries.items()}
        )
        for time, entries in grouped(own, "time").items()
    ]


def keep_last_attempt(hand_in: HandIn, attempts: list[HandInAttempt]) -> None:
    """Fill the hand-in's folder with the last attempt that holds code, and with later uploads.

    A report that is handed in after the bot does not take the bot back.
    """
    assert hand_in.folder
    hand_in.folder.mkdir(parents=True, exist_ok=True)
    is_order_known = all(attempt.order is not None for attempt in attempts)
    if is_order_known:
        attempts = sorted(attempts, key=lambda attempt: attempt.order or 0)
    scratch = hand_in.folder.with_name(f".{hand_in.folder.name}")
    folders = {
        attempt.label: _gathered(attempt, scratch / str(n)) for n, attempt in enumerate(attempts)
    }
    labels = list(folders)
    with_code = (
        label for label in reversed(labels) if len(labels) > 1 and _holds_code(folders[label])
    )
    kept = next(with_code, labels[-1])
    if not is_order_known and next(with_code, None):
        times = " and ".join(labels)
        hand_in.doubts.append(f"The order of {times} is not known: keep only the last attempt.")
    else:
        earlier = labels[: labels.index(kept)] if is_order_known else []
        later = [label for label in labels if label not in (*earlier, kept)]
        for label in (kept, *later):
            _add_files(folders[label], hand_in.folder)
        hand_in.attempts = _note(kept, earlier, later)
    shutil.rmtree(scratch)


def _gathered(attempt: HandInAttempt, folder: Path) -> Path:
    for entry, name in attempt.entries.items():
        move_into(folder, entry, name)
    return folder


def _holds_code(folder: Path) -> bool:
    """Look into a copy, with its archives unpacked. One that cannot be unpacked may hold code."""
    if any(map(is_code, files_below(folder))):
        return True
    copy = shutil.copytree(folder, folder.with_name("unpacked"))
    _, failed = restore_folder(copy)
    has_code = any(map(is_code, files_below(copy)))
    shutil.rmtree(copy)
    return has_code or bool(failed)


def _add_files(source: Path, folder: Path) -> None:
    """Move the files over. Newer data replaces older data, but nothing replaces the code."""
    for entry in source.iterdir():
        older = folder / entry.name
        is_data = (
            entry.is_file() and older.is_file() and not (is_archive(older) or is_script(older))
        )
        if is_data or not older.exists():
            entry.replace(older)


def _note(kept: str, earlier: list[str], later: list[str]) -> str:
    notes = []
    if earlier:
        notes.append(f"The attempt of {kept} replaces that of {' and '.join(earlier)}.")
    if later:
        notes.append(f"No code came with {' and '.join(later)}, so the code of {kept} counts.")
    return " ".join(notes)
