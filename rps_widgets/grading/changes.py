"""Makes sure that no mark comes from a file that changed while the bots were being played."""

import re
from collections.abc import Iterable
from pathlib import Path

from rps_widgets.common.text import printable
from rps_widgets.course.downloads.file_names import files_below
from rps_widgets.course.downloads.hand_in import HandIn
from rps_widgets.runner.seeds import fingerprint
from rps_widgets.runner.snapshot import CHANGED, Snapshot, files_of


class ChangeWatch:
    """Create it before the download is copied. `shared` are the files that all marks depend on."""

    def __init__(self, download: Path | None, shared: Iterable[Path]) -> None:
        self._download = download or Path()
        # Jupyter saves a notebook by itself, also while that notebook is checking its own file.
        is_watched = download and download.is_file() and download.suffix != ".ipynb"
        self._shared = Snapshot([*shared, *([self._download] if is_watched else [])])
        self._originals = Snapshot(files_below(download) if download and download.is_dir() else [])
        self._copies: dict[HandIn, Snapshot] = {}

    def add_copies(self, hand_ins: Iterable[HandIn]) -> None:
        for hand_in in hand_ins:
            files = files_below(hand_in.folder) if hand_in.folder else files_of(hand_in.bot)
            self._copies[hand_in] = Snapshot(set(files) - {self._download.resolve()})
            hand_in.checksum = fingerprint(
                *sorted(map(str, self._copies[hand_in].digests.values()))
            )

    def changed_hand_ins(self) -> dict[HandIn, str]:
        """Return a message for each changed hand-in. Raise `ValueError` for a shared file."""
        if shared := self._shared.changed():
            raise ValueError(
                printable(f"{shared[0].name!r} {CHANGED}, so no marks were given: run it again")
            )
        originals, messages = self._originals.changed(), {}
        for hand_in, copy in self._copies.items():
            own = copy.changed() + [file for file in originals if self._is_from(hand_in, file)]
            if own:
                messages[hand_in] = printable(f"{own[0].name} {CHANGED}: grade it again.")
        return messages

    def _is_from(self, hand_in: HandIn, original: Path) -> bool:
        """Return whether a file of the download was copied for a hand-in, perhaps renamed."""
        if self._originals.digests[original] not in self._copies[hand_in].digests.values():
            return False
        # Students may have equal files, but in every layout the path has the student's id.
        path = original.relative_to(self._download).as_posix()
        has_id = re.search(rf"(?<![^\W_]){re.escape(hand_in.id)}(?![^\W_])", path)
        return bool(has_id) or (not hand_in.folder and path in hand_in.bot.files)
