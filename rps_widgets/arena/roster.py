"""Reads a tournament's entrants, among which may be a learning system's download."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

from rps_widgets import bots
from rps_widgets.common.signals import temporary_folder
from rps_widgets.common.text import printable
from rps_widgets.course.names import named_bots
from rps_widgets.course.starter import Handout
from rps_widgets.course.systems.reading import is_download, read_download
from rps_widgets.course.systems.recognition import read_students
from rps_widgets.runner.backends import limited_reading
from rps_widgets.runner.entrants import Gatherer, tidy
from rps_widgets.runner.records import Entrant, MatchSettings

File = str | os.PathLike[str]


class Roster:
    """A download is unpacked into a temporary folder, which stays until `close`."""

    def __init__(self, entrants: object, gradebook: File | None, assignment: str | None) -> None:
        if not isinstance(gradebook, str | os.PathLike | None):
            raise TypeError(f"gradebook must be the path of a CSV file, not {gradebook!r:.60}")
        self._given = _listed(entrants)
        self._gradebook = Path(gradebook).expanduser() if gradebook else None
        self._assignment = assignment
        self._folders = ExitStack()
        self.downloads = {
            place: path
            for place, path in enumerate(map(_as_path, self._given))
            if path and (is_download(path) or (gradebook and path.is_dir()))
        }
        if gradebook and not self.downloads:
            raise ValueError("a gradebook was given, but no download or folder of submissions")
        self.passed_over: dict[str, str] = {}

    def confined(self, settings: MatchSettings) -> MatchSettings:
        """Return the settings with the downloads and the gradebook hidden from the bots."""
        private = filter(None, [*self.downloads.values(), self._gradebook])
        return settings._replace(private_paths=(*settings.private_paths, *map(str, private)))

    def read(self, settings: MatchSettings, against: object = ()) -> list[list[Entrant]]:
        """Return the entrants and the opponents, as their files are now."""
        gatherer, given = Gatherer(), list(self._given)
        self.passed_over = {}
        with ExitStack() as folders, limited_reading(self.confined(settings)):
            for place, source in self.downloads.items():
                given[place] = self._students(source, folders.enter_context(temporary_folder()))
            groups = gatherer.gather(given, against)
            self.close()
            self._folders = folders.pop_all()
        self.passed_over |= gatherer.passed_over
        return groups

    def close(self) -> None:
        self._folders.close()

    def _students(self, source: Path, workspace: Path) -> list[Entrant]:
        found = read_download(source, workspace, Handout(), self._assignment, self._gradebook)
        book = read_students(self._gradebook, found.assignment) if self._gradebook else None
        self.passed_over |= {tidy(name): printable(why) for name, why in found.passed_over.items()}
        return named_bots(found.hand_ins, book)


def _listed(entrants: object) -> list[object]:
    if isinstance(entrants, list | tuple | set | Iterator) and not callable(entrants):
        return list(entrants)
    return [entrants]


def _as_path(given: object) -> Path | None:
    if isinstance(given, str) and given.strip().lower() in bots.names():
        return None
    return Path(given).expanduser() if isinstance(given, str | os.PathLike) else None
