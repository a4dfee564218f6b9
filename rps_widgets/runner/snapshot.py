"""Finds the files that entrants came from, and notices those that change during a run."""

import hashlib
from collections.abc import Iterable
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


def source_paths(entrants: Iterable[Entrant]) -> tuple[str, ...]:
    """Return the files and folders that the entrants came from."""
    return tuple(
        one.folder if one.owns_folder else str(Path(one.folder, one.origin))
        for one in entrants
        if one.folder
    )


def _digest(file: Path) -> bytes | None:
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "blake2b").digest()
    except OSError:
        return None
