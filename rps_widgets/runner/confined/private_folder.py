"""The temporary folder of one worker."""

import errno
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from rps_widgets.runner.confined.usage import disk_use
from rps_widgets.runner.confined.worker.main import OWN_COPY, OWN_TEMP
from rps_widgets.runner.records import Entrant


class PrivateFolder:
    """It holds a copy of the entrant's files, and a place for its temporary ones."""

    def __init__(self, parent: Path, entrant: Entrant) -> None:
        self._folder = TemporaryDirectory(dir=parent, ignore_cleanup_errors=True)
        self.path = self._folder.name
        own_copy, own_temp = Path(self.path, OWN_COPY), Path(self.path, OWN_TEMP)
        self.writable = (str(own_copy), str(own_temp)) if entrant.cells else ()
        if self.writable:
            own_temp.mkdir()
            _copy_files(entrant, own_copy)
        self._at_start = disk_use(self.path)

    def growth(self) -> tuple[int, int]:
        """Return how many files and bytes the bot has added."""
        files, size = disk_use(self.path) if self.writable else self._at_start
        return files - self._at_start[0], size - self._at_start[1]

    def remove(self) -> None:
        with suppress(RecursionError):
            self._folder.cleanup()


def _copy_files(entrant: Entrant, folder: Path) -> None:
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
