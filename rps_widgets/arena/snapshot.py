"""Notices files that change while bots are being played."""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from rps_widgets.arena.records import Entrant

CHANGED = "changed during the run"


class Snapshot:
    def __init__(self, files: Iterable[Path]) -> None:
        self.digests = {file: _digest(file) for file in files}

    def changed(self) -> list[Path]:
        """Return the files that are different now, or gone."""
        return [file for file, digest in self.digests.items() if _digest(file) != digest]


def files_of(entrant: Entrant) -> list[Path]:
    return [Path(entrant.folder, name) for name in entrant.files]


def _digest(file: Path) -> bytes | None:
    try:
        with file.open("rb") as content:
            return hashlib.file_digest(content, "blake2b").digest()
    except OSError:
        return None
