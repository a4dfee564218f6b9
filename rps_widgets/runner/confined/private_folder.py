"""The temporary folder of one worker."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from rps_widgets.runner.confined.usage import disk_use
from rps_widgets.runner.confined.worker.main import OWN_COPY, OWN_TEMP
from rps_widgets.runner.records import Entrant
from rps_widgets.runner.snapshot import copy_files


class PrivateFolder:
    """It holds a copy of the entrant's files, and a place for its temporary ones."""

    def __init__(self, parent: Path, entrant: Entrant) -> None:
        self._folder = TemporaryDirectory(dir=parent, ignore_cleanup_errors=True)
        self.path = self._folder.name
        own_copy, own_temp = Path(self.path, OWN_COPY), Path(self.path, OWN_TEMP)
        self.writable = (str(own_copy), str(own_temp)) if entrant.cells else ()
        if self.writable:
            own_temp.mkdir()
            copy_files(entrant, own_copy)
        self.forget_growth()

    def own_files(self) -> dict[str, bytes]:
        """Return the copy by path, for a worker that cannot see this computer's files."""
        files = filter(Path.is_file, Path(self.path, OWN_COPY).rglob("*"))
        return {file.relative_to(self.path).as_posix(): file.read_bytes() for file in files}

    def forget_growth(self) -> None:
        self._at_start = disk_use(self.path)

    def growth(self) -> tuple[int, int]:
        """Return how many files and bytes the bot has added."""
        files, size = disk_use(self.path) if self.writable else self._at_start
        return files - self._at_start[0], size - self._at_start[1]

    def remove(self) -> None:
        with suppress(RecursionError):
            self._folder.cleanup()
