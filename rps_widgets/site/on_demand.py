"""Fetches NumPy, or another part that no game needs at first, when an import asks for it."""

import json
import sys
import zlib
from collections.abc import Callable
from importlib import invalidate_caches
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

from rps_widgets.widgets.errors import DownloadError

INDEX = "on_demand.json"  # for each module, the archive that holds it
FOLDER = Path("/site-packages")  # by this name, a traceback tells a library from a student's file
PURPOSES = {"numpy.bin": ("Hard", "the champion")}  # what needs an archive, and what it holds
USUAL_PURPOSE = ("this page", "a part of Python")
GZIP = 16 + zlib.MAX_WBITS  # tells zlib the format

# Takes an archive's name and title, and returns its bytes, which are empty if the download failed.
# It returns None for an archive that this worker is not meant to have.
Download = Callable[[str, str], bytes | None]
# Unpacks a zip into `FOLDER`. It is JavaScript's, since a bot's Python may not write there.
Unzip = Callable[[bytes], object]


class OnDemandFinder:
    """Comes last in `sys.meta_path`, so it is asked only for a module that is not here yet."""

    def __init__(self, download: Download, unzip: Unzip) -> None:
        self._download, self._unzip = download, unzip
        self._archives: dict[str, str] = json.loads(Path(__file__).with_name(INDEX).read_bytes())
        self._unpacked: set[str] = set()

    def find_spec(self, name: str, *_where: object) -> ModuleSpec | None:
        archive = self._archives.get(name)
        if archive is None:
            return None
        parent = [str(FOLDER.joinpath(*name.split(".")[:-1]))]
        # An archive that is here may have brought the module too.
        if archive not in self._unpacked and not PathFinder.find_spec(name, parent):
            self._unpack(archive)
        return PathFinder.find_spec(name, parent)

    def _unpack(self, archive: str) -> None:
        needed_by, title = PURPOSES.get(archive, USUAL_PURPOSE)
        if (data := self._download(archive, title)) is None:
            return
        try:
            self._unzip(zlib.decompress(data, GZIP))
        except Exception as error:  # a login page of a hotel's network is no archive either
            need = f"{needed_by} needs one visit online, to fetch {title}"
            raise DownloadError(f"{need}: connect, and try again") from error
        self._unpacked.add(archive)
        invalidate_caches()


def install(download: Download, unzip: Unzip) -> None:
    invalidate_caches()  # files have been unpacked since the last import
    sys.meta_path.append(OnDemandFinder(download, unzip))
