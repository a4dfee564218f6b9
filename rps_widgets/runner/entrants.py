"""Turns what a teacher hands in into entrants, each with a name of its own."""

import os
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import CodeType

from rps_widgets import bots
from rps_widgets.common.text import printable
from rps_widgets.runner.records import Entrant, built_in
from rps_widgets.runner.seeds import fingerprint
from rps_widgets.runner.submissions.folders import (
    SharedFolder,
    links_in,
    read_file,
    read_own_folder,
)
from rps_widgets.runner.submissions.sources import SUFFIXES
from rps_widgets.runner.submissions.submission import Starter

MAX_ENTRANTS = 500
MAX_NAME_LENGTH = 100


class Gatherer:
    def __init__(self, starter: Starter = None) -> None:
        self._starter = starter
        self.passed_over: dict[str, str] = {}
        """The files and folders that are not entrants, each with the reason."""

    def gather(self, *groups: object) -> list[list[Entrant]]:
        """Return the entrants of each group, with no name used twice among them all."""
        found = [list(self._entrants_in(group)) for group in groups]
        everyone = [entrant for group in found for entrant in group]
        if len(everyone) > MAX_ENTRANTS:
            raise ValueError(f"there are {len(everyone)} entrants, but the limit is {MAX_ENTRANTS}")
        named = iter(_with_unique_names(everyone))
        return [[next(named) for _ in group] for group in found]

    def _entrants_in(self, given: object, is_named: bool = False) -> Iterator[Entrant]:
        if isinstance(given, Entrant):
            yield given
        elif isinstance(given, str) and (name := given.strip().lower()) in bots.names():
            yield built_in(name)
        elif isinstance(given, str | os.PathLike):
            yield from map(finalized, self._at(Path(given).expanduser(), is_named))
        elif callable(given) or isinstance(given, bots.Bot) or hasattr(given, "learn"):
            yield _from_object(given)
        elif isinstance(given, Mapping):
            for key, bot in given.items():
                entrants = self._entrants_in(bot, is_named=True)
                yield from (entrant._replace(name=tidy(str(key))) for entrant in entrants)
        elif isinstance(given, Iterable):
            for item in given:
                yield from self._entrants_in(item)
        else:
            raise TypeError(
                f"{given!r:.60} is not a folder, a file, a bot's name, a function or a bot"
            )

    def _at(self, path: Path, is_named: bool) -> list[Entrant]:
        if path.is_dir():
            return [read_own_folder(path, self._starter)] if is_named else self._class_in(path)
        if not path.exists():
            raise FileNotFoundError(
                f"{str(path)!r} is not a file, folder or built-in bot ({', '.join(bots.names())})"
            )
        if path.suffix.lower() not in SUFFIXES:
            raise ValueError(f"{str(path)!r} is not a .py or .ipynb file")
        return [read_file(path, self._starter)]

    def _class_in(self, folder: Path) -> list[Entrant]:
        """Read a folder in which each script, notebook and subfolder may be one student's."""
        shared = SharedFolder(folder)
        entrants = []
        links = (link.relative_to(folder).as_posix() for link in links_in(folder))
        reasons = {tidy(link): "it is a link" for link in links}
        for name in shared.names:
            if why := shared.why_no_entrant(name):
                reasons[tidy(name)] = printable(why)
            elif (folder / name).is_dir():
                entrants.append(read_own_folder(folder / name))
            else:
                entrants.append(shared.entrant(name))
        if not entrants:
            seen = "".join(f"; {name}: {why}" for name, why in list(reasons.items())[:5])
            raise ValueError(
                f"the folder {str(folder)!r} holds no .py or .ipynb file to play{seen}"
            )
        self.passed_over |= reasons
        return entrants


def one_entrant(bot: object, starter: Starter = None) -> Entrant:
    """Return the entrant of one bot. A folder is then one submission, and not a class."""
    (entrants,) = Gatherer(starter).gather({"": bot})
    if len(entrants) != 1:
        raise TypeError(f"{bot!r:.60} is not a single bot")
    return entrants[0]._replace(name=Path(entrants[0].origin).stem)


def finalized(entrant: Entrant) -> Entrant:
    """Make a file-based entrant's texts safe to show, and copy its folder to its candidates."""
    fields = "name", "folder", "files", "owns_folder"
    shared = {field: getattr(entrant, field) for field in fields}
    code = (cell.source.split() for cell in entrant.cells if cell.statements != ())
    return _printable(entrant)._replace(
        name=tidy(entrant.name),
        problem=printable(entrant.problem),
        fingerprint=fingerprint(*code),
        candidates=tuple(_printable(bot._replace(**shared)) for bot in entrant.candidates),
    )


def _printable(bot: Entrant) -> Entrant:
    return bot._replace(origin=tidy(bot.origin), played=printable(bot.played))


def _from_object(bot: object) -> Entrant:
    # This is imported late, because a folder of files needs no cloudpickle.
    from rps_widgets.runner.loading.pickling import pickled

    name = tidy(getattr(bot, "__name__", type(bot).__name__))
    try:
        return Entrant(name, name, pickle_data=pickled(bot), fingerprint=code_fingerprint(bot))
    except Exception as error:  # pickling runs the object's own code, which may raise anything
        problem = (
            f"{name}: it cannot be copied to a worker ({error}). "
            "It must not use a widget, an open file or a lock that was made outside it."
        )
        return Entrant(name, name, problem=printable(problem))


def code_fingerprint(bot: object) -> str:
    """Return a hash of the bot's code that ignores its name and its cell's file name."""
    parts = (bot, *(getattr(bot, name, None) for name in ("choose", "move", "__call__", "func")))
    codes = [code for part in parts if (code := getattr(part, "__code__", None))]
    return fingerprint(*((code.co_code, code.co_names, _plain_constants(code)) for code in codes))


def _plain_constants(code: CodeType) -> list[object]:
    return [value for value in code.co_consts if type(value) in (str, int, float, tuple)]


def tidy(name: str) -> str:
    # macOS stores "ë" as two characters, and people type it as one.
    return printable(unicodedata.normalize("NFC", name).strip())[:MAX_NAME_LENGTH]


def _with_unique_names(entrants: list[Entrant]) -> Iterator[Entrant]:
    """Rename those that share a name: by their folders, by their files' endings, or by a number."""
    submitted = Counter(entrant.name for entrant in entrants if not entrant.built_in)
    folders: dict[str, set[str]] = defaultdict(set)
    for entrant in entrants:
        folders[entrant.name].add(Path(entrant.folder).name)
    taken: set[str] = set()
    for entrant in entrants:
        name = entrant.name
        if entrant.built_in and name in submitted:
            name = f"{name} (built-in)"
        elif entrant.folder and not entrant.owns_folder and submitted[name] > 1:
            each_in_its_own = len(folders[name] - {"", name}) == submitted[name]
            name = tidy(Path(entrant.folder).name) if each_in_its_own else entrant.origin
        unique, number = name, 1
        while unique in taken:
            number += 1
            unique = f"{name} ({number})"
        taken.add(unique)
        yield entrant._replace(name=unique)
