"""Finds and copies the entrants' files, and notices those that change during a run."""

import errno
import hashlib
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from rps_widgets.runner.records import Entrant

CHANGED = "changed during the run"


class Snapshot:
    def __init__(self, files: Iterable[Path]) -> None:
        self.digests = {file: _digest(file) for file in files}

    def changed(self) -> list[Path]:
        """Return the files that are different now, or gone."""
        return [file for file, digest in self.digests.items() if _digest(file) != digest]


def files_of(entrant: Entrant) -> list[Path]:
    return [Path(entrant.folder, name) for name in entrant.files]


def copy_files(entrant: Entrant, folder: Path) -> None:
    """Copy the entrant's files, and add those that its notebook writes."""
    home = (folder / entrant.path).parent
    home.mkdir(parents=True, exist_ok=True)
    for name in entrant.files:
        with suppress(FileNotFoundError):  # another machine lacks them, and a bot may need none
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(Path(entrant.folder, name), folder / name)
    for name, text in entrant.written:
        try:
            (home / name).write_text(text, encoding="utf-8")
        except (OSError, ValueError) as error:  # a notebook may name a file that cannot exist
            if getattr(error, "errno", None) == errno.ENOSPC:
                raise


def source_paths(entrants: Iterable[Entrant]) -> tuple[str, ...]:
    """Return the files and folders that the entrants came from."""
    return tuple(
        entrant.folder if entrant.owns_folder else str(Path(entrant.folder, entrant.origin))
        for entrant in entrants
        if entrant.folder
    )


def _digest(file: Path) -> bytes | None:
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "blake2b").digest()
    except OSError:
        return None
